extends RefCounted
## Sends the player's commands, and shows their outcome before the server has answered.
##
## Commands are timed, so that the client knows which server tick will run each one. When new
## information moves the predicted position, the difference is kept as a drawing offset that fades
## out, so that the body glides instead of jumping.
##
## All the ticks that a frame brings count as one such change, and so do all of its commands. A slow
## frame therefore costs no more prediction than a quick one.

const _Clock := preload("clock.gd")
const _Connection := preload("../wire/connection.gd")
const _Forecast := preload("forecast.gd")
const _Mirror := preload("../mirror/mirror.gd")
const _Outlook := preload("outlook.gd")
const _Skills := preload("skills.gd")
const _Walking := preload("../predictor/walking.gd")
const _Wall := preload("wall.gd")

## A command that would arrive later than this fraction of the way through a tick is held back.
## Jitter could push it past the end of the tick.
const LATEST_SAFE_FRACTION := 0.6
## A command that is held back is sent so as to arrive this far into the next tick.
const EARLIEST_SAFE_FRACTION := 0.15
## The time constant of the exponential fade of a correction.
const SMOOTHING_SECONDS := 0.08
## A correction of more than this many body radii is shown at once, like a teleport.
const LARGEST_SMOOTHED_RADII := 8
## The server rounds positions, so a smaller difference than this is no misprediction.
const SMALLEST_CORRECTION := 1e-3

## The skills that are expected to start, whose commands the server has not acknowledged yet.
var windups: Array[Dictionary] = []
## The total distance by which the server's ticks have moved the predicted position.
var corrected := 0.0
## While this is false nothing is predicted, and the actor is shown as the server has it.
var predicts := true
var forecast: _Forecast

var _connection: _Connection
var _clock: _Clock
var _seen_tick: Callable
var _mirror := _Mirror.new()
## What is added to the predicted position to hide corrections, as it was on the tick `at`.
var _offset := {"x": 0.0, "y": 0.0, "at": 0.0}
## While a change has not been smoothed yet: the `now`, `arrival` and `pose` from before the change,
## and whether it `is_servers`.
var _before := {}


## [param seen_tick] gives the tick at which other actors are being drawn.
func _init(connection: _Connection, clock: _Clock, seen_tick: Callable) -> void:
	_connection = connection
	_clock = clock
	_seen_tick = seen_tick
	forecast = _Forecast.new(_mirror)
	connection.pressed_again.connect(_on_pressed_again)


## Starts predicting afresh from the state that a welcome has brought.
func restart(mirror: _Mirror) -> void:
	_mirror = mirror
	_before = {}
	windups = []
	forecast = _Forecast.new(mirror)
	forecast.expect(_connection.unacked(), _landing_tick())


## Applies a tick to the mirror, reconciles the prediction, and returns the tick's events.
func apply_tick(message: Dictionary) -> Array[Dictionary]:
	_begin_change(true)
	var events := _mirror.apply(message)
	forecast.catch_up()
	_clock.record_lateness(forecast.lateness())
	forecast.expect(_connection.unacked(), _landing_tick())
	windups = windups.filter(func(windup: Dictionary) -> bool: return windup.seq > _mirror.ack)
	return events


## Sends an input, and returns whether it is bound to a skill. A press may start a windup.
func input(name: String, value: float) -> bool:
	var own := _mirror.own_actor()
	var was_on: bool = _connection.held.get(name, 0.0) != 0.0
	var seq := send({"type": "input", "input": name, "value": value})
	var skills: Array[String] = []
	if own:
		skills = _Skills.triggered_by(_mirror.game, own.fields, name)
	if value != 0.0 and not was_on:
		for skill in skills:
			guess_windup(skill, seq)
	return not skills.is_empty()


## Walks to a point, or stops for none. The server lets go of the walking keys, so the client does
## too.
func go_to(at: Array) -> int:
	if at.is_empty():
		return send({"type": "go_to", "at": null})
	for name in _Walking.WALKING_INPUTS:
		if _connection.held.get(name):
			input(name, 0.0)
	return send({"type": "go_to", "at": at})


## Sends a command that bears on the prediction, and returns its `seq`.
func send(command: Dictionary) -> int:
	_begin_change(false)
	var arrival := _clock.arrival()
	var lands := _closed_tick(arrival) + 1 if is_predicting() else _landing_tick()
	var wait := lands - 1 + EARLIEST_SAFE_FRACTION - arrival if is_predicting() else 0.0
	_connection.hold_back(wait / _mirror.game.tick_rate)
	var seq := _connection.command(_with_ticks(command))
	forecast.expect(_connection.unacked(), lands)
	return seq


func is_predicting() -> bool:
	return predicts and _connection.is_up and forecast.rules and _mirror.own_actor() != null


## Returns what the predictor expects now, or null while nothing is predicted.
func outlook() -> _Outlook:
	return forecast.outlook(_closed_tick(_clock.arrival())) if is_predicting() else null


## Lists a skill as starting, if nothing known would stop it, until the server acks [param seq].
func guess_windup(skill: String, seq: int) -> void:
	var is_predicted := func(rule: Dictionary) -> bool: return rule.id == skill and rule.predicted
	if not is_predicting() or not forecast.rules.skills.any(is_predicted):
		return
	var now := _clock.now()
	var state := _Skills.ready_state(
		_mirror.game, _mirror.own_actor().state(floori(now)), skill, windups
	)
	if state:
		windups.append(
			{"skill": skill, "state": state, "seq": seq, "began": now, "lands": _landing_tick()}
		)


## Returns where to draw the body: its predicted pose, plus what remains of the smoothing offset.
func pose() -> Dictionary:
	settle()
	var now := _clock.now()
	var drawn := _unsmoothed_pose(now, _clock.arrival())
	if drawn:
		drawn.x += _offset.x * _offset_remaining(now)
		drawn.y += _offset.y * _offset_remaining(now)
	return drawn


## Adds any jump in the predicted position to the smoothing offset, so that the body is still drawn
## where it was before the latest change.
func settle() -> void:
	var before := _before
	_before = {}
	var after := _unsmoothed_pose(before.now, before.arrival) if before.get("pose") else {}
	if after.is_empty():
		return
	var dx: float = before.pose.x - after.x
	var dy: float = before.pose.y - after.y
	var jump := _Wall.length(dx, dy)
	var remaining := _offset_remaining(before.now)
	_offset = {"x": _offset.x * remaining + dx, "y": _offset.y * remaining + dy, "at": before.now}
	if jump > LARGEST_SMOOTHED_RADII * _mirror.own_actor().body_info().radius:
		_offset.x = 0.0
		_offset.y = 0.0
	if before.is_servers and jump > SMALLEST_CORRECTION:
		corrected += jump


func _on_pressed_again() -> void:
	_begin_change(false)
	forecast.expect(_connection.unacked(), _landing_tick())


## Adds the tick that the player was looking at, to which the server rewinds other bodies, and the
## tick after which a press lapses.
func _with_ticks(command: Dictionary) -> Dictionary:
	var game := _mirror.game
	if game.space and command.type not in ["target", "go_to"]:
		command["seen"] = _seen_tick.call()
	# Before the first welcome, the client does not know the server's tick.
	if _Connection.is_press(command) and game.has("name"):
		var seconds := _clock.latency + _Connection.LAPSE_SECONDS
		command["expires"] = floori(_clock.unstopped() + seconds * game.tick_rate)
	return command


## Returns the last tick that a command given at this moment can no longer safely reach.
static func _closed_tick(arrival: float) -> int:
	return floori(arrival + 1.0 - LATEST_SAFE_FRACTION)


## Returns the server tick that should run a command sent now.
func _landing_tick() -> int:
	return floori(_clock.arrival()) + 1


## Returns the predicted pose, or the pose that the server reported if no prediction is possible.
func _unsmoothed_pose(now: float, arrival: float) -> Dictionary:
	var own := _mirror.own_actor()
	if own == null or own.body_info().is_empty():
		return {}
	var expected := outlook()
	var predicted := expected.pose(arrival, _closed_tick(arrival) + 1) if expected else {}
	return predicted if predicted else own.trail.at(now)


## Returns the fraction of the smoothing offset that has not faded yet.
func _offset_remaining(now: float) -> float:
	return exp(-absf(now - _offset.at) / _mirror.game.tick_rate / SMOOTHING_SECONDS)


## Notes the moment and the predicted pose, unless a change of the same kind has begun already.
func _begin_change(is_servers: bool) -> void:
	if _before.get("is_servers") != is_servers:
		settle()
		var now := _clock.now()
		var arrival := _clock.arrival()
		var was := _unsmoothed_pose(now, arrival)
		_before = {"now": now, "arrival": arrival, "pose": was, "is_servers": is_servers}
