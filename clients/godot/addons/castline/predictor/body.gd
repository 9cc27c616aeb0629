extends RefCounted
## Walks, turns, aims and dashes the predicted body, and launches its projectiles. A point is an
## array of two numbers, or null.

const _Actor := preload("actor.gd")
const _Motion := preload("../prediction/motion.gd")
const _Numbers := preload("numbers.gd")
const _Wall := preload("../prediction/wall.gd")

const FARTHEST := _Numbers.FARTHEST
const WIDEST_FAN := 360
## The degrees between neighbours in a fan that has no `spread`.
const USUAL_FAN_STEP := 10.0

var _actor: _Actor
var _body: Dictionary
## The body's rules, which are empty if it cannot be predicted.
var _rule: Dictionary


func _init(actor: _Actor) -> void:
	_actor = actor
	_body = actor.body
	_rule = actor.rules.body if actor.rules.body else {}


## Returns the distance from the actor's centre to the edge of another body, or -1 if not known.
func gap_to(other: Variant) -> float:
	var found := _actor.world.body(other) if other else {}
	return maxf(0.0, _distance_to([found.x, found.y]) - found.radius) if found else -1.0


## Moves the body for one tick, by its shove if it has one or else by walking, and then turns it.
func move() -> void:
	_actor.last_moved = _actor.tick
	if _rule.is_empty():
		return
	var shoved: Variant = _actor.state.actor.shove
	var velocity: PackedFloat64Array = [0.0, 0.0]
	if shoved and _actor.tick <= shoved.ends and _actor.state.actor.walk:
		_actor.state.actor.walk.due = _actor.tick
	if not shoved or _actor.tick > shoved.ends:
		velocity = _actor.world.slide(_body.x, _body.y, _walk(), _actor.tick, {})
	elif shoved.is_blink:
		var jump := [shoved.vx / _actor.tick_rate, shoved.vy / _actor.tick_rate]
		var landing := _actor.world.land(_body.x, _body.y, jump, _actor.tick)
		_body.x = landing[0]
		_body.y = landing[1]
	else:
		velocity = _actor.world.slide(_body.x, _body.y, [shoved.vx, shoved.vy], _actor.tick, shoved)
	_body.vx = velocity[0]
	_body.vy = velocity[1]
	_body.x += velocity[0] / _actor.tick_rate
	_body.y += velocity[1] / _actor.tick_rate
	_turn(_wanted_facing())


## Fixes where a new run is aimed, and turns the body that way. Until then, the run's `point` is the
## `at` of the use.
func aim_run(state: Dictionary, run: Dictionary) -> void:
	var point: Variant = run.point
	var facing := _wanted_facing()
	if state.aim == "target":
		point = _place_of(run.target)
	elif state.aim == "point":
		point = _within_reach(state, point if point else _place_of(run.target), facing)
	if point:
		facing = _heading_to(point, facing)
	elif state.aim == "movement":
		facing = _stick_heading(facing)
	run.point = point if state.aim == "point" else null
	run.angle = null
	if state.aim == "movement" or (state.aim == "direction" and point):
		run.angle = facing
	_turn(facing)


## Starts a shove. A dash or a blink belongs to its skill and stops at the run's goal, and a push
## does neither.
func shove(skill: Dictionary, run: Dictionary, effect: Dictionary, locals: Dictionary) -> void:
	var state: Dictionary = skill.states[run.step]
	var is_push: bool = effect.do == "push"
	var distance := _within(effect.distance, locals, -FARTHEST, FARTHEST)
	var gap := gap_to(run.target) if state.aim == "target" else -1.0
	if not is_push and run.point:
		distance = minf(distance, _distance_to(run.point))
	elif not is_push and gap >= 0.0:
		distance = minf(distance, maxf(0.0, gap - _rule.get("radius", 0.0)))
	var length := maxi(1, _actor.ticks(_actor.evaluate(effect["for"], locals)))
	var started := _velocity(_aim_of(state, run), distance * _actor.tick_rate / length)
	# A shove that begins after this tick's move makes its first move on the next tick.
	started.merge({"ends": _actor.last_moved + length, "skill": null if is_push else skill.id})
	started.merge({"through_bodies": effect.through_bodies, "is_blink": effect.do == "blink"})
	_actor.state.actor.shove = started


## Evaluates a `launch` effect, and returns the callable that launches its projectiles.
func prepare_launch(
	state: Dictionary, run: Dictionary, effect: Dictionary, locals: Dictionary
) -> Callable:
	var speed := _within(effect.speed, locals, 0.0, FARTHEST)
	var reach := _within(effect.range, locals, 0.0, FARTHEST)
	var turn := _within(effect.turn, locals, -FARTHEST, FARTHEST)
	var count := floori(_Numbers.tidy(_within(effect.count, locals, 0.0, WIDEST_FAN)))
	var width := USUAL_FAN_STEP * (count - 1)
	if effect.spread != null:
		width = _within(effect.spread, locals, 0.0, 360.0)
	return func() -> void:
		for index in count if speed and reach else 0:
			var facing := _Numbers.as_facing(
				_aim_of(state, run) + turn + _fanned(index, count, width)
			)
			var fields := {"name": effect.name, "through_walls": effect.through_walls}
			fields.merge({"x": _body.x, "y": _body.y, "facing": facing})
			fields["ends"] = _actor.tick + _actor.ticks(reach / speed)
			_actor.emit("launch", fields.merged(_velocity(facing, speed)))


static func _fanned(index: int, count: int, width: float) -> float:
	if count < 2:
		return 0.0
	return index * 360.0 / count if width >= 360.0 else index * width / (count - 1) - width / 2.0


func _within(tree: Variant, locals: Dictionary, low: float, high: float) -> float:
	return _Numbers.limited(_actor.evaluate(tree, locals), low, high)


func _walk() -> PackedFloat64Array:
	if _actor.holds(_rule.stopped):
		return [0.0, 0.0]
	var speed := _Numbers.limited(_actor.evaluate(_rule.speed), 0.0, FARTHEST)
	var holder := _actor.holder(_rule.moves_with)
	return _Motion.walk(_stick(), speed * (_actor.running_state(holder).pace if holder else 1.0))


static func _velocity(degrees: float, speed: float) -> Dictionary:
	var unit := _Numbers.direction(degrees)
	return {"vx": _Motion.truncate(unit[0] * speed), "vy": _Motion.truncate(unit[1] * speed)}


func _distance_to(point: Array) -> float:
	return _Wall.length(point[0] - _body.x, point[1] - _body.y)


func _heading_to(point: Array, otherwise: float) -> float:
	return _Numbers.heading(point[0] - _body.x, point[1] - _body.y, otherwise)


func _place_of(other: Variant) -> Variant:
	var found := _actor.world.body(other) if other else {}
	if found:
		return [found.x, found.y]
	return null


func _stick() -> PackedFloat64Array:
	var x := _input("move_x") + _input("right") - _input("left")
	return [x, _input("move_y") + _input("up") - _input("down")]


func _input(name: String) -> float:
	return _actor.state.inputs[name][0] if name in _actor.state.inputs else 0.0


func _stick_heading(otherwise: float) -> float:
	var stick := _stick()
	return _Numbers.heading(stick[0], stick[1], otherwise)


## Returns the angle to face: towards a locked-on target, else the aim, else the way of walking.
func _wanted_facing() -> float:
	var own: Dictionary = _actor.state.actor
	var point: Variant = _place_of(own.target) if _rule.get("locks_on") else null
	if point or own.aim_at:
		return _heading_to(point if point else own.aim_at, _body.facing)
	return _stick_heading(_body.facing) if own.aim_angle == null else own.aim_angle


func _turn(facing: float) -> void:
	if _rule and not _actor.holds(_rule.stopped) and not _actor.holder(_rule.turns_with):
		_body.facing = facing


## Pulls an aimed point in to the skill's range and to the bounds. No point means straight ahead.
func _within_reach(state: Dictionary, point: Variant, facing: float) -> Variant:
	if _rule.is_empty():
		return null
	var has_range := state.range != null
	var reach := _Numbers.limited(_actor.evaluate(state.range), 0.0, FARTHEST) if has_range else 0.0
	var unit := _Numbers.direction(facing)
	var dx: float = point[0] - _body.x if point else unit[0] * reach
	var dy: float = point[1] - _body.y if point else unit[1] * reach
	var distance := _Wall.length(dx, dy)
	var share := reach / distance if has_range and distance > reach else 1.0
	var x := _Numbers.limited(_body.x + dx * share, _rule.bounds[0][0], _rule.bounds[1][0])
	return [x, _Numbers.limited(_body.y + dy * share, _rule.bounds[0][1], _rule.bounds[1][1])]


## Returns the direction in which a run's effects act at this moment.
func _aim_of(state: Dictionary, run: Dictionary) -> float:
	var point: Variant = _place_of(run.target) if state.aim == "target" else null
	if point or run.point:
		return _heading_to(point if point else run.point, _body.facing)
	return _body.facing if run.angle == null else run.angle
