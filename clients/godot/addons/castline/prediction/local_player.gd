extends RefCounted
## Sends the player's commands, and shows their outcome before the server has answered.
##
## Movement inputs are timed, so that the client knows which server tick will run each one. When new
## information moves the predicted position, the difference is kept as a drawing offset that fades
## out, so that the body glides instead of jumping.

const _Clock := preload("clock.gd")
const _Connection := preload("../wire/connection.gd")
const _Controller := preload("../mirror/controller.gd")
const _Mirror := preload("../mirror/mirror.gd")
const _Prediction := preload("prediction.gd")
const _Skills := preload("skills.gd")
const _Wall := preload("wall.gd")

## A movement input that would arrive later than this fraction of the way through a tick is held
## back. Jitter could push it past the end of the tick.
const LATEST_SAFE_FRACTION := 0.6
## An input that is held back is sent so as to arrive this far into the next tick.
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

var _connection: _Connection
var _clock: _Clock
var _seen_tick: Callable
var _mirror := _Mirror.new()
var _prediction := _Prediction.new(_mirror)
## What is added to the predicted position to hide corrections, as it was on the tick `at`.
var _offset := {"x": 0.0, "y": 0.0, "at": 0.0}
var _held_back: Array[_Prediction._Change] = []
## The server tick that should run the movement inputs that are held back.
var _steering_tick := 0


## [param seen_tick] gives the tick at which other actors are being drawn.
func _init(connection: _Connection, clock: _Clock, seen_tick: Callable) -> void:
	_connection = connection
	_clock = clock
	_seen_tick = seen_tick
	connection.pressed_again.connect(_on_pressed_again)


## Starts predicting afresh from a welcome's state, keeping the held movement inputs. The aim is
## kept too, unless the match is a new one, in which the server has no aim for the player.
func restart(mirror: _Mirror, is_new_match: bool) -> void:
	var kept_aim := {} if is_new_match else _prediction.aim
	_mirror = mirror
	flush_steering()
	windups = []
	_prediction = _Prediction.new(mirror)
	_prediction.aim = kept_aim
	for held in _connection.held:
		# The connection has already sent this input again. A `seq` of 0 lets any ack confirm it.
		if held in _Prediction.STEERING_INPUTS:
			_prediction.steer(held, _connection.held[held], _landing_tick()).seq = 0


## Sends the movement inputs that were held back, once they will arrive safely inside their tick.
func poll() -> void:
	if _held_back and _clock.arrival() >= _steering_tick - 1 + EARLIEST_SAFE_FRACTION:
		flush_steering()


## Applies a tick to the mirror, reconciles the prediction, and returns the tick's events.
func apply_tick(message: Dictionary) -> Array[Dictionary]:
	var before := _before_change()
	var events := _mirror.apply(message)
	_prediction.reconcile()
	windups = windups.filter(func(windup: Dictionary) -> bool: return windup.seq > _mirror.ack)
	var jump := _smooth(before)
	if jump > SMALLEST_CORRECTION:
		corrected += jump
	return events


## Sends an input. A movement input is predicted, and a press may start a windup.
func input(name: String, value: float) -> void:
	var own := _mirror.own_actor()
	var was_on: bool = _connection.held.get(name, 0.0) != 0.0
	var skills: Array[String] = []
	if own:
		skills = _Skills.triggered_by(_mirror.game, own.fields, name)
	if own and _mirror.game.space and name in _Prediction.STEERING_INPUTS and skills.is_empty():
		_steer(name, value)
		return
	var seq := send_in_order({"type": "input", "input": name, "value": value})
	if value != 0.0 and not was_on:
		for skill in skills:
			guess_windup(skill, seq)


func aim(fields: Dictionary) -> int:
	_prediction.aim = fields
	return _connection.command(_with_ticks({"type": "aim"}.merged(fields)))


## Sends a command after any movement inputs that are being held back, and returns its `seq`.
func send_in_order(command: Dictionary) -> int:
	flush_steering()
	return _connection.command(_with_ticks(command))


## Shows a skill as starting, if nothing known would stop it, until the server acks [param seq].
func guess_windup(skill: String, seq: int) -> void:
	var own := _mirror.own_actor()
	if own == null or not _connection.is_up:
		return
	var now := _clock.now()
	var state := _Skills.ready_state(_mirror.game, own.state(floori(now)), skill, windups)
	if state:
		var before := _before_change()
		windups.append(
			{"skill": skill, "state": state, "seq": seq, "began": now, "lands": _landing_tick()}
		)
		_smooth(before)


func flush_steering() -> void:
	for change in _held_back:
		var command := {"type": "input", "input": change.input, "value": change.value}
		change.seq = _connection.command(_with_ticks(command))
	_held_back.clear()


## Returns where to draw the body: its predicted pose, plus what remains of the smoothing offset.
func pose() -> Dictionary:
	var now := _clock.now()
	var drawn := _unsmoothed_pose(now, _clock.arrival())
	if drawn:
		drawn.x += _offset.x * _offset_remaining(now)
		drawn.y += _offset.y * _offset_remaining(now)
	return drawn


## Returns what each layer of a controller is playing, with the animations of the windups.
func clips(controller: String) -> Array[Dictionary]:
	var own := _mirror.own_actor()
	var now := _clock.now()
	var playing := own.controllers[controller].playing(now)
	var layers := own.controllers[controller].layers()
	for windup in windups:
		var state := _Skills.state_info(_mirror.game, windup.skill, windup.state)
		var animation: Dictionary = state.get("animation", {})
		if (
			not animation
			or (
				own.controller_name(animation.controller if animation.controller else "")
				!= controller
			)
		):
			continue
		for index in layers.size():
			var layer: Dictionary = layers[index]
			if layer.name != animation.layer or animation.clip not in layer.clips:
				continue
			var clip: Dictionary = layer.clips[animation.clip]
			var entered := _Controller.NO_CLIP.duplicate()
			entered.actionclip = animation.clip
			entered.playback_time = clip.length if clip.speed < 0 else 0.0
			entered.previous = playing[index].actionclip
			entered.previous_time = playing[index].playback_time
			entered.transition_duration = animation.fade
			entered["weight"] = playing[index].weight
			var seconds: float = maxf(0.0, now - windup.began) / _mirror.game.tick_rate
			playing[index] = _Controller.advanced(layer, entered, seconds)
	return playing


## Predicts that an input which the server has let go of stays off until it is pressed again.
func _on_pressed_again(name: String, value: float, seq: int) -> void:
	# A movement input that is being held back may be newer than this press, and is predicted
	# already.
	if name in _Prediction.STEERING_INPUTS and _held_back.is_empty():
		var before := _before_change()
		_prediction.release(name)
		_prediction.steer(name, value, _landing_tick()).seq = seq
		_smooth(before)


## Predicts a movement input at once, and sends it when it will arrive safely inside a known tick.
func _steer(name: String, value: float) -> void:
	if _held_back.is_empty():
		_steering_tick = floori(_clock.arrival() + 1.0 - LATEST_SAFE_FRACTION) + 1
	var before := _before_change()
	_held_back.append(_prediction.steer(name, value, _steering_tick))
	_smooth(before)
	poll()


## Adds the tick that the player was looking at, to which the server rewinds other bodies, and the
## tick after which a press lapses.
func _with_ticks(command: Dictionary) -> Dictionary:
	var game := _mirror.game
	if game.space:
		command["seen"] = _seen_tick.call()
	# Before the first welcome, the client does not know the server's tick.
	if _Connection.is_press(command) and game.has("name"):
		var seconds := _clock.latency + _Connection.LAPSE_SECONDS
		command["expires"] = floori(_clock.unstopped() + seconds * game.tick_rate)
	return command


## Returns the server tick that should run a command sent now.
func _landing_tick() -> int:
	return floori(_clock.arrival()) + 1


## Returns the predicted pose, or the pose that the server reported if no prediction is possible.
func _unsmoothed_pose(now: float, arrival: float) -> Dictionary:
	var own := _mirror.own_actor()
	if own == null:
		return {}
	var predicted := _prediction.pose(arrival, windups) if _connection.is_up else {}
	return predicted if predicted else own.trail.at(now)


## Returns the fraction of the smoothing offset that has not faded yet.
func _offset_remaining(now: float) -> float:
	return exp(-absf(now - _offset.at) / _mirror.game.tick_rate / SMOOTHING_SECONDS)


## Notes the moment and the predicted pose, for [method _smooth] to compare with after a change.
func _before_change() -> Dictionary:
	var now := _clock.now()
	var arrival := _clock.arrival()
	return {"now": now, "arrival": arrival, "pose": _unsmoothed_pose(now, arrival)}


## Adds any jump in the predicted position to the smoothing offset, so that the body is still drawn
## where it was. Returns the length of the jump.
func _smooth(before: Dictionary) -> float:
	var after := _unsmoothed_pose(before.now, before.arrival)
	if before.pose.is_empty() or after.is_empty():
		return 0.0
	var dx: float = before.pose.x - after.x
	var dy: float = before.pose.y - after.y
	var jump := _Wall.length(dx, dy)
	var remaining := _offset_remaining(before.now)
	_offset = {"x": _offset.x * remaining + dx, "y": _offset.y * remaining + dy, "at": before.now}
	if (
		jump
		> LARGEST_SMOOTHED_RADII * _mirror.game.kinds[_mirror.own_actor().fields.kind].body.radius
	):
		_offset.x = 0.0
		_offset.y = 0.0
	return jump
