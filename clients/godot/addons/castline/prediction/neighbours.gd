extends RefCounted
## Predicts how the player's body slides round, or pushes, the solid bodies that stand near it.
##
## One instance serves one replay of the player's commands, which may move the bodies. A body that
## walks by itself is left out, because the client cannot know where it will go.

const _Mirror := preload("../mirror/mirror.gd")
const _Motion := preload("motion.gd")
const _Wall := preload("wall.gd")

## Bodies count as touching up to this multiple of their two radii.
const TOUCHING := 1.05
## A body that the player pushes moves at most this multiple of the speed that their masses allow.
const FASTEST_PUSHED := 1.1
## A dash carries on past a body that it meets at less than this cosine.
const GLANCING := 0.25

## Each has an `x`, a `y`, a `radius`, and the `share` of a push that it takes.
var _bodies: Array[Dictionary] = []
var _radius: float
var _rate: float


## Finds the bodies that a walk at [param speed] could meet within [param reach] of the player.
func _init(mirror: _Mirror, speed: float, reach: float) -> void:
	var own := mirror.own_actor()
	var own_solid := own.solidity()
	var from := own.trail.latest(mirror.tick)
	_radius = own.body_info().radius
	_rate = mirror.game.tick_rate
	for id: String in mirror.actors if own_solid else {}:
		var actor := mirror.actors[id]
		var at := actor.trail.latest(mirror.tick)
		var info := actor.body_info()
		if (
			actor == own
			or not at
			or _Wall.length(at.x - from.x, at.y - from.y) > reach + info.radius
		):
			continue
		var solid := actor.solidity()
		var is_ally: bool = own.fields.has("team") and actor.fields.get("team") == own.fields.team
		if not solid or (is_ally and (solid.passes_allies or own_solid.passes_allies)):
			continue
		var its_speed: Variant = (
			actor.fields.stats.get(info.speed, 0) if info.speed is String else info.speed
		)
		var share := 0.0
		if its_speed == null or its_speed > 0:
			share = float(own_solid.mass) / (own_solid.mass + solid.mass)
		if _is_still_or_pushed(at, from, _radius + info.radius, share * speed):
			_bodies.append({"x": at.x, "y": at.y, "radius": info.radius, "share": share})


## Returns the share of a dash's move that the body at (x, y) makes before it runs into another.
func share_of_dash(x: float, y: float, dx: float, dy: float) -> float:
	var share := 1.0
	for body in _bodies:
		var ox: float = body.x - x
		var oy: float = body.y - y
		var reach: float = _radius + body.radius
		var met := _Wall.circle_contact(ox, oy, -dx, -dy, reach) if ox * dx + oy * dy > 0.0 else 1.0
		var directness := (ox - dx * met) * dx + (oy - dy * met) * dy
		if met < share and directness > GLANCING * reach * _Wall.length(dx, dy):
			share = met
	return share


## Returns the velocity that the body at (x, y) really has on this tick, and moves those it pushes.
func step(
	walls: Array[_Wall], x: float, y: float, wanted: PackedFloat64Array
) -> PackedFloat64Array:
	var firm := _with_pillars(walls, func(body: Dictionary) -> bool: return body.share == 0.0)
	var velocity := _Motion.step(firm, x, y, wanted, _radius, _rate)
	var has_pushed := false
	for body in _bodies:
		var ox: float = body.x - x
		var oy: float = body.y - y
		var reach: float = _radius + body.radius
		var met := _Wall.circle_contact(ox, oy, -velocity[0] / _rate, -velocity[1] / _rate, reach)
		if body.share == 0.0 or met > 1.0:
			continue
		# The push is along the line between the two centres at the moment when the bodies touch.
		var nx := ox - velocity[0] / _rate * met
		var ny := oy - velocity[1] / _rate * met
		var length := maxf(_Wall.length(nx, ny), _Wall.GRAZING)
		nx /= length
		ny /= length
		var excess := (
			velocity[0] * nx + velocity[1] * ny - maxf(0.0, ox * nx + oy * ny - reach) * _rate
		)
		if excess <= 0.0:
			continue
		var given: float = excess * body.share
		var others := _with_pillars(
			walls, func(other: Dictionary) -> bool: return not is_same(other, body)
		)
		var moved := _Motion.step(
			others, body.x, body.y, [given * nx, given * ny], body.radius, _rate
		)
		body.x += moved[0] / _rate
		body.y += moved[1] / _rate
		velocity = [velocity[0] - (excess - given) * nx, velocity[1] - (excess - given) * ny]
		has_pushed = true
	if not has_pushed:
		return velocity
	# A wall or a third body may have kept a pushed body from giving way.
	var all := _with_pillars(walls, func(_body: Dictionary) -> bool: return true)
	return _Motion.step(all, x, y, velocity, _radius, _rate)


## Returns the walls, and a pillar for each body that passes the test.
func _with_pillars(walls: Array[_Wall], test: Callable) -> Array[_Wall]:
	var obstacles := walls.duplicate()
	for body: Dictionary in _bodies.filter(test):
		obstacles.append(_Wall.new([body.x, body.y, body.x, body.y, body.radius]))
	return obstacles


## Returns whether a body stands still, or moves as it would if only the player were pushing it.
static func _is_still_or_pushed(
	body: Dictionary, player: Dictionary, reach: float, pushed: float
) -> bool:
	var speed := _Wall.length(body.vx, body.vy)
	var is_touching := _Wall.length(body.x - player.x, body.y - player.y) <= reach * TOUCHING
	var is_leaving: bool = body.vx * (body.x - player.x) + body.vy * (body.y - player.y) > 0.0
	return speed == 0.0 or (is_touching and is_leaving and speed <= pushed * FASTEST_PUSHED)
