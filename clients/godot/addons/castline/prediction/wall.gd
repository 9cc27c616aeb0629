extends RefCounted
## A wall in the shape of a capsule: all the points within [member radius] of a line segment.
##
## This is a port of the server's `castline.protocol.motion`, and must agree with it to the last
## bit, so keep the order of the arithmetic. A [Vector2] holds only 32-bit floats, so a point is a
## pair of plain floats here.

## A move that approaches a wall by less than this counts as parallel to the wall.
const GRAZING := 1e-12

var radius: float

var _ax: float
var _ay: float
## With [member _uy], the unit vector along the segment.
var _ux := 1.0
var _uy := 0.0
var _length: float


## [param info] is `[ax, ay, bx, by, radius]`.
func _init(info: Array) -> void:
	_ax = info[0]
	_ay = info[1]
	radius = info[4]
	_length = length(info[2] - _ax, info[3] - _ay)
	if _length != 0.0:
		_ux = (info[2] - _ax) / _length
		_uy = (info[3] - _ay) / _length


static func length(x: float, y: float) -> float:
	return sqrt(x * x + y * y)


## Returns the vector to (x, y) from the nearest point on the wall's centre line.
func offset(x: float, y: float) -> PackedFloat64Array:
	var px := x - _ax
	var py := y - _ay
	var along := clampf(px * _ux + py * _uy, 0.0, _length)
	return [px - along * _ux, py - along * _uy]


## Returns the distance from (x, y) to the wall's surface, which is negative inside the wall.
func gap(x: float, y: float) -> float:
	var away := offset(x, y)
	return length(away[0], away[1]) - radius


## Returns the fraction of the move (dx, dy) after which a circle that starts at (x, y) touches the
## wall. The result is above 1 if the circle does not touch the wall during the move.
func contact(x: float, y: float, dx: float, dy: float, circle_radius: float) -> float:
	var reach := circle_radius + radius
	var away := offset(x, y)
	if away[0] * dx + away[1] * dy >= -GRAZING:
		return INF
	if away[0] * away[0] + away[1] * away[1] <= reach * reach:
		return 0.0
	var px := x - _ax
	var py := y - _ay
	var side := py * _ux - px * _uy
	var closing := (dx * _uy - dy * _ux) * (-1.0 if side < 0.0 else 1.0)
	if closing > 0.0:
		var share := maxf(0.0, absf(side) - reach) / closing
		var along := (px + share * dx) * _ux + (py + share * dy) * _uy
		if along >= 0.0 and along <= _length:
			return share
	# The circle misses the wall's flat side, but it may still touch one of the rounded ends.
	var far := circle_contact(px - _length * _ux, py - _length * _uy, dx, dy, reach)
	return minf(circle_contact(px, py, dx, dy, reach), far)


## Returns the fraction of the move after which (x, y) comes within [param reach] of the origin.
static func circle_contact(x: float, y: float, dx: float, dy: float, reach: float) -> float:
	var outside := x * x + y * y - reach * reach
	var closing := -(x * dx + y * dy)
	if outside <= 0.0:
		return 0.0
	var discriminant := closing * closing - (dx * dx + dy * dy) * outside
	return (
		outside / (closing + sqrt(discriminant)) if closing > 0.0 and discriminant >= 0.0 else INF
	)
