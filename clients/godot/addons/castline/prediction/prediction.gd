extends RefCounted
## Client-side prediction and reconciliation of the player's own movement.
##
## The client keeps a list of its changes to the movement inputs, each with the server tick that is
## expected to run it. To predict, it starts from the last position that the server confirmed and
## replays those inputs with the server's own movement code, up to the moment at which a command
## sent now would arrive. No predicted position is stored, so the next tick corrects a wrong one.

const _Mirror := preload("../mirror/mirror.gd")
const _Motion := preload("motion.gd")
const _Skills := preload("skills.gd")
const _Wall := preload("wall.gd")

## The inputs that move a body: the two axes of a stick, and four direction keys.
const STEERING_INPUTS: Array[String] = ["move_x", "move_y", "left", "right", "down", "up"]
const LONGEST_PREDICTION_SECONDS := 2

## The player's latest aim, which may have an `at` or an `angle`.
var aim := {}

var _mirror: _Mirror
var _walls: Array[_Wall] = []
var _changes: Array[_Change] = []


## One movement input taking a new value.
class _Change:
	var input: String
	var value: float
	## The server tick that runs the change. This is an estimate until the change is acknowledged.
	var tick: int
	var is_acked := false
	## The sequence number of the change's command, or -1 while the command is being held back.
	var seq := -1


func _init(mirror: _Mirror) -> void:
	_mirror = mirror
	if mirror.game.space:
		for info: Array in mirror.game.space.walls:
			_walls.append(_Wall.new(info))


## Records a change that the server should run on [param tick]. The sender sets the result's `seq`.
func steer(input: String, value: float, tick: int) -> _Change:
	var change := _Change.new()
	change.input = input
	change.value = value
	change.tick = _effective_tick(change, tick, _changes)
	_changes.append(change)
	return change


## Forgets the changes to an input so far, because the server has let go of that input.
func release(input: String) -> void:
	_changes = _changes.filter(func(change: _Change) -> bool: return change.input != input)


## Updates each change's tick after a server tick, and drops those that newer ones have replaced.
func reconcile() -> void:
	var tick := _mirror.tick
	var reconciled: Array[_Change] = []
	for change in _changes:
		if not change.is_acked:
			change.is_acked = change.seq >= 0 and change.seq <= _mirror.ack
			var earliest := tick if change.is_acked else maxi(change.tick, tick + 1)
			change.tick = _effective_tick(change, earliest, reconciled)
		if change.tick <= tick:
			reconciled = reconciled.filter(
				func(earlier: _Change) -> bool: return earlier.input != change.input
			)
		reconciled.append(change)
	_changes = reconciled


## Predicts the pose at the tick [param arrival]. The pose is empty if the player has no body, if
## something else is moving the body, or if only the server can evaluate its speed.
func pose(arrival: float, windups: Array[Dictionary]) -> Dictionary:
	var own := _mirror.own_actor()
	var body := own.trail.latest(_mirror.tick) if own else {}
	if body.is_empty():
		return {}
	var state := own.fields
	var info: Dictionary = _mirror.game.kinds[state.kind].body
	if info.speed == null:
		return {}
	var full_speed := maxf(
		0.0, state.stats.get(info.speed, 0) if info.speed is String else info.speed
	)
	if _Wall.length(body.vx, body.vy) > full_speed + 1e-6:
		return {}
	var x: float = body.x
	var y: float = body.y
	var rate: float = _mirror.game.tick_rate
	var until := minf(arrival, _mirror.tick + LONGEST_PREDICTION_SECONDS * rate)
	var reach: float = info.radius * 2.0 + full_speed * (until - _mirror.tick + 1) / rate
	var walls: Array[_Wall] = _walls.filter(
		func(wall: _Wall) -> bool: return wall.gap(x, y) <= reach
	)
	for tick in range(_mirror.tick + 1, ceili(until) + 1):
		var wanted := _Motion.walk(_stick(tick), full_speed * _pace(state, info, windups, tick))
		var velocity := _Motion.step(walls, x, y, wanted, info.radius, rate)
		# The last tick counts only in part, so that the body moves smoothly between ticks.
		var seconds := minf(1.0, until - tick + 1) / rate
		x += velocity[0] * seconds
		y += velocity[1] * seconds
	return {"x": x, "y": y, "facing": _facing(state, info, x, y, body.facing)}


## Returns the first tick, from [param tick] on, at which a change can follow the earlier ones. The
## server presses or releases an input at most once a tick, so a quick tap lasts for a whole tick.
static func _effective_tick(change: _Change, tick: int, earlier: Array[_Change]) -> int:
	for index in range(earlier.size() - 1, -1, -1):
		var last := earlier[index]
		if last.input == change.input:
			return maxi(tick, last.tick + int((last.value == 0.0) != (change.value == 0.0)))
	return tick


## Returns the direction that the stick and the direction keys add up to on a tick.
func _stick(tick: float) -> PackedFloat64Array:
	var held := {"move_x": 0.0, "move_y": 0.0, "left": 0.0, "right": 0.0, "down": 0.0, "up": 0.0}
	for change in _changes:
		if change.tick <= tick:
			held[change.input] = change.value
	return [held.move_x + held.right - held.left, held.move_y + held.up - held.down]


## Returns the share of its speed that the body has, given the skill that holds or is about to hold
## the movement channel.
func _pace(state: Dictionary, info: Dictionary, windups: Array[Dictionary], tick: int) -> float:
	if _is_stopped(state, info):
		return 0.0
	for run: Variant in [state.channels.get(info.moves_with)] + windups:
		if run and run.get("lands", tick) <= tick:
			var running := _Skills.state_info(_mirror.game, run.skill, run.state)
			if info.moves_with in running.occupies:
				return running.get("pace", 1.0)
	return 1.0


## Predicts the facing from the locked-on target, else the aim, else the direction of walking.
func _facing(state: Dictionary, info: Dictionary, x: float, y: float, was: float) -> float:
	if state.channels.get(info.turns_with) or _is_stopped(state, info):
		return was
	if info.locks_on and state.target != null and state.target in _mirror.actors:
		var target := _mirror.actors[state.target].trail.latest(_mirror.tick)
		if target:
			return _heading(target.x - x, target.y - y)
	if aim.has("at"):
		return _heading(aim.at[0] - x, aim.at[1] - y)
	var stick := _stick(INF)
	return aim.get("angle", _heading(stick[0], stick[1]) if stick[0] or stick[1] else was)


static func _is_stopped(state: Dictionary, info: Dictionary) -> bool:
	return info.stopped_by.any(func(stat: String) -> bool: return state.stats.get(stat, 0) != 0)


static func _heading(x: float, y: float) -> float:
	return fposmod(rad_to_deg(atan2(y, x)), 360.0)
