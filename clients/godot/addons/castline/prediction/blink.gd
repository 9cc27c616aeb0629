extends RefCounted
## Finds where a blink lands.

const _Motion := preload("motion.gd")
const _Wall := preload("wall.gd")


## Returns the farthest point of a blink at which a body has room. [param fixed] describes the walls
## that always stand, of which the last four are the arena's sides.
static func landing(
	walls: Array[_Wall],
	fixed: Array,
	from: PackedFloat64Array,
	move: PackedFloat64Array,
	radius: float
) -> PackedFloat64Array:
	var inside := 1.0
	for side: Array in fixed.slice(-4):
		inside = minf(inside, _Wall.new(side).contact(from[0], from[1], move[0], move[1], radius))
	var shares := [inside]
	for wall in walls:
		var share := wall.contact(from[0], from[1], move[0], move[1], radius)
		if share < inside:
			shares.append(share)
	shares.sort()
	shares.reverse()
	for share: float in shares:
		var to: PackedFloat64Array = [from[0] + move[0] * share, from[1] + move[1] * share]
		var is_clear := func(wall: _Wall) -> bool:
			return wall.gap(to[0], to[1]) >= radius - _Motion.DEEPEST_OVERLAP
		if walls.all(is_clear) and not _is_shut_in(fixed, to, from):
			return to
	return from


## Returns whether [param to] is inside a closed line of walls that [param from] is outside of.
static func _is_shut_in(fixed: Array, to: PackedFloat64Array, from: PackedFloat64Array) -> bool:
	var line := []
	for wall: Array in fixed:
		if line and (line[-1][2] != wall[0] or line[-1][3] != wall[1]):
			line = []
		line.append(wall)
		if line[0][0] == wall[2] and line[0][1] == wall[3]:
			if _encloses(line, to) and not _encloses(line, from):
				return true
			line = []
	return false


static func _encloses(line: Array, point: PackedFloat64Array) -> bool:
	var is_inside := false
	for wall: Array in line:
		if (wall[1] > point[1]) != (wall[3] > point[1]):
			var x: float = (
				wall[0] + (point[1] - wall[1]) * (wall[2] - wall[0]) / (wall[3] - wall[1])
			)
			is_inside = is_inside != (point[0] < x)
	return is_inside
