extends RefCounted
## The client's copy of the walls: those that always stand, the closed doors, and those that effects
## have put up.

const _Fields := preload("fields.gd")
const _Wall := preload("../prediction/wall.gd")

const WALL_FIELDS := ["uid", "name", "segments", "filled", "team", "ends"]
## A search for nearby walls looks this much further, so that its result serves for many frames.
const SPARE_REACH := 3.0

## The closed doors and the walls that effects have put up, in order of `uid`.
var standing: Array

var _fixed: Array[_Wall] = []
## The fixed walls that are within `reach` of the `x` and `y` of [member _searched].
var _nearby: Array[_Wall] = []
var _searched := {"x": 0.0, "y": 0.0, "reach": -INF}


func _init(welcome: Dictionary) -> void:
	standing = welcome.room.get("walls", [])
	if welcome.game.space:
		_fixed.assign(welcome.game.space.walls.map(_Wall.new))


func apply(event: Dictionary) -> void:
	var wall := _Fields.picked(event, WALL_FIELDS) if event.change == "up" else {}
	standing = _Fields.with_item(standing, event.uid, wall)


## Returns the segments within [param reach] of a point that stand on a tick, in the server's order.
## The tick may be in the future.
func near(x: float, y: float, reach: float, tick: int) -> Array[_Wall]:
	if _Wall.length(x - _searched.x, y - _searched.y) + reach > _searched.reach:
		_searched = {"x": x, "y": y, "reach": reach + SPARE_REACH}
		_nearby = _within(_fixed, x, y, _searched.reach)
	var walls := _nearby.duplicate()
	for wall: Dictionary in standing:
		if wall.ends == null or tick < wall.ends:
			walls.append_array(wall.segments.map(_Wall.new))
	return _within(walls, x, y, reach)


static func _within(walls: Array[_Wall], x: float, y: float, reach: float) -> Array[_Wall]:
	return walls.filter(func(wall: _Wall) -> bool: return wall.gap(x, y) <= reach)
