extends "../predictor/world.gd"
## Answers the predictor's questions about walls and other bodies, from what the mirror holds. One
## instance serves one run of the predictor.

const _Blink := preload("blink.gd")
const _Mirror := preload("../mirror/mirror.gd")
const _Motion := preload("motion.gd")
const _Neighbours := preload("neighbours.gd")
const _Wall := preload("wall.gd")

## Solid bodies count if the body could reach them within this time.
const NEIGHBOURHOOD_SECONDS := 1.5

var _mirror: _Mirror
var _radius: float
var _rate: float
var _neighbours: _Neighbours


func _init(mirror: _Mirror) -> void:
	_mirror = mirror
	_radius = mirror.own_actor().body_info().get("radius", 0.0)
	_rate = mirror.game.tick_rate


func slide(
	x: float, y: float, velocity: PackedFloat64Array, tick: int, shove: Dictionary
) -> PackedFloat64Array:
	var speed := _Wall.length(velocity[0], velocity[1])
	if speed == 0.0:
		return velocity
	var walls := _mirror.walls.near(x, y, 4.0 * _radius + speed / _rate, tick)
	if shove.get("through_bodies"):
		return _Motion.step(walls, x, y, velocity, _radius, _rate)
	if _neighbours == null:
		_neighbours = _Neighbours.new(_mirror, speed, 2.0 * _radius + speed * NEIGHBOURHOOD_SECONDS)
	if shove.get("skill") == null:
		return _neighbours.step(walls, x, y, velocity)
	var alone := _Motion.step(walls, x, y, velocity, _radius, _rate)
	var share := _neighbours.share_of_dash(x, y, alone[0] / _rate, alone[1] / _rate)
	if share < 1.0:
		shove.ends = tick
	return [alone[0] * share, alone[1] * share]


func land(x: float, y: float, move: PackedFloat64Array, tick: int) -> PackedFloat64Array:
	var walls := _mirror.walls.near(x, y, 2.0 * _radius + _Wall.length(move[0], move[1]), tick)
	return _Blink.landing(walls, _mirror.game.space.walls, [x, y], move, _radius)


func body(actor: String) -> Dictionary:
	if actor not in _mirror.actors:
		return {}
	var at := _mirror.actors[actor].trail.latest(_mirror.tick)
	return at.merged({"radius": _mirror.actors[actor].body_info().radius}) if at else {}
