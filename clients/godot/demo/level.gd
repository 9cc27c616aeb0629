extends Node2D
## Draws the floor, the walls and the closed doors that the server describes.

const FLOOR := Color(0.14, 0.13, 0.16)
const SLIME := Color(0.3, 0.6, 0.2, 0.35)
const STONE := Color(0.34, 0.33, 0.39)
const DOOR := Color.SADDLE_BROWN
const THINNEST_WALL := 0.12

@export var room: CastlineRoom


func _ready() -> void:
	room.joined.connect(queue_redraw)
	room.resumed.connect(queue_redraw)
	room.on("wall", queue_redraw.unbind(1))


## The node's scale turns the room's units into pixels, and points its y axis up.
func _draw() -> void:
	if not room.game.get("space"):
		return
	var space: Dictionary = room.game.space
	var corners := _points(space.bounds)
	draw_rect(Rect2(corners[0], corners[1] - corners[0]), FLOOR)
	var slime: Dictionary = space.get("zones", {}).get("slime", {})
	for pool: Dictionary in [slime] + slime.get("others", []) if slime else []:
		if pool.radius:
			draw_circle(_points(pool.points)[0], pool.radius, SLIME)
		else:
			_fill(pool.points, SLIME)
	for block: Array in space.get("blocks", []):
		_fill(block, STONE)
	_draw_segments(space.walls, STONE)
	for door: Dictionary in room.walls:
		_draw_segments(door.segments, DOOR)


func _fill(corners: Array, colour: Color) -> void:
	draw_colored_polygon(_points(corners), colour)


func _draw_segments(segments: Array, colour: Color) -> void:
	for segment: Array in segments:
		var ends := _points([segment.slice(0, 2), segment.slice(2, 4)])
		var radius := maxf(segment[4], THINNEST_WALL)
		draw_line(ends[0], ends[1], colour, 2.0 * radius)
		for end in ends:
			draw_circle(end, radius, colour)


static func _points(pairs: Array) -> PackedVector2Array:
	return pairs.map(func(pair: Array) -> Vector2: return Vector2(pair[0], pair[1]))
