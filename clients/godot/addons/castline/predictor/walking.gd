extends RefCounted
## Holds the stick along the path of a `go_to` command.
##
## A client finds no paths. It takes a new command to lead straight to its point, until the server's
## path arrives.

const _Actor := preload("actor.gd")
const _Numbers := preload("numbers.gd")
const _Wall := preload("../prediction/wall.gd")

const STICK: Array[String] = ["move_x", "move_y"]
const WALKING_INPUTS: Array[String] = ["move_x", "move_y", "left", "right", "down", "up"]
## A body this close to a point is there.
const REACHED := 0.002
const SECONDS_BETWEEN_LOOKS := 0.5


## Begins a walk to a point, or with null ends the walk.
static func go_to(actor: _Actor, at: Variant) -> void:
	if at:
		for input in WALKING_INPUTS:
			_replace(actor, input, 0.0)
		actor.state.actor.walk = {"path": [at], "due": actor.tick, "speed": 0.0}
	elif actor.state.actor.walk:
		for input in STICK:
			if _waiting(actor, input).is_empty():
				_replace(actor, input, 0.0)
		actor.state.actor.walk = null


## Points the stick at the next point of the path if that is due. A walking key ends the walk.
static func steer(actor: _Actor) -> void:
	var walk: Variant = actor.state.actor.walk
	if not walk or not actor.rules.body:
		return
	var speed := _Numbers.limited(actor.evaluate(actor.rules.body.speed))
	var is_by_hand := false
	var is_let_go := false
	for input in WALKING_INPUTS:
		for value: float in _waiting(actor, input):
			is_by_hand = is_by_hand or value != 0.0
			is_let_go = is_let_go or input in STICK
	if not is_by_hand and not is_let_go and actor.tick < walk.due and speed == walk.speed:
		return
	while walk.path and _length_to(actor, walk.path[0]) <= REACHED:
		walk.path.pop_front()
	if is_by_hand or walk.path.is_empty():
		go_to(actor, null)
		return
	var next: Array = walk.path[0]
	var size := INF
	walk.speed = speed
	walk.due = _Numbers.NEVER
	if speed > 0.0:
		# The last stretch is walked a little more slowly, so that a tick ends just at the point.
		var exact := _length_to(actor, next) / speed * actor.tick_rate
		var ticks := mini(ceili(exact), ceili(SECONDS_BETWEEN_LOOKS * actor.tick_rate))
		size = _length_to(actor, next) * maxf(1.0, ticks / exact)
		walk.due = actor.tick + ticks
	_replace(actor, "move_x", (next[0] - actor.body.x) / size)
	_replace(actor, "move_y", (next[1] - actor.body.y) / size)


static func _waiting(actor: _Actor, input: String) -> Array:
	return actor.state.inputs.get(input, [0.0]).slice(1)


## Has an input take this value next, in place of any values that wait.
static func _replace(actor: _Actor, input: String, value: float) -> void:
	actor.state.inputs[input] = [actor.state.inputs.get(input, [0.0])[0], value]


static func _length_to(actor: _Actor, point: Array) -> float:
	return _Wall.length(point[0] - actor.body.x, point[1] - actor.body.y)
