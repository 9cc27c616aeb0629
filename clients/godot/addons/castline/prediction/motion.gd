extends RefCounted
## Moves a circular body for one tick, sliding it along walls, exactly as the server does.

const _Wall := preload("wall.gd")

## How many wall contacts are resolved in one tick.
const MOST_SLIDES := 3
## How far a body may overlap a wall. This is twice what rounding can cause in one tick.
const DEEPEST_OVERLAP := 0.003


## Returns the velocity for a position of the stick. A diagonal is no faster than a straight line.
static func walk(stick: PackedFloat64Array, speed: float) -> PackedFloat64Array:
	var scale := speed / maxf(1.0, _Wall.length(stick[0], stick[1]))
	return [truncate(stick[0] * scale), truncate(stick[1] * scale)]


## Returns the velocity that a body really has on this tick, after walls have stopped or turned it.
static func step(
	walls: Array[_Wall],
	x: float,
	y: float,
	velocity: PackedFloat64Array,
	radius: float,
	rate: float
) -> PackedFloat64Array:
	var dx := velocity[0] / rate
	var dy := velocity[1] / rate
	var moved_x := 0.0
	var moved_y := 0.0
	for slide in MOST_SLIDES:
		var share := 1.0
		var hit_wall: _Wall = null
		for wall in walls:
			var contact := wall.contact(x + moved_x, y + moved_y, dx, dy, radius)
			if contact < share:
				share = contact
				hit_wall = wall
		if hit_wall == null and slide == 0:
			return velocity
		moved_x += dx * share
		moved_y += dy * share
		if hit_wall == null:
			break
		dx *= 1.0 - share
		dy *= 1.0 - share
		var away := hit_wall.offset(x + moved_x, y + moved_y)
		var distance := _Wall.length(away[0], away[1])
		if distance == 0.0:
			distance = 1.0
		# Remove the part of the move that leads into the wall, and undo any overlap from rounding.
		var overlap := maxf(0.0, radius + hit_wall.radius - distance)
		var push_out := overlap - (dx * away[0] + dy * away[1]) / distance
		dx += push_out * away[0] / distance
		dy += push_out * away[1] / distance
	var full_speed := _Wall.length(velocity[0], velocity[1])
	var moved := _Wall.length(moved_x, moved_y)
	var scale := full_speed / moved if moved * rate > full_speed else rate
	var vx := truncate(moved_x * scale)
	var vy := truncate(moved_y * scale)
	# In a narrow corner, one wall could push the body through the other, so the body stops.
	for wall in walls:
		var gap := wall.gap(x + vx / rate, y + vy / rate)
		if gap < radius - DEEPEST_OVERLAP and gap < wall.gap(x, y):
			return [0.0, 0.0]
	return [vx, vy]


## Rounds a velocity towards zero to a thousandth.
static func truncate(velocity: float) -> float:
	return int(velocity * 1000.0 * (1.0 + 1e-12)) / 1000.0
