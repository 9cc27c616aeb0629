extends RefCounted
## The last few seconds of one body's movement, so that the body can be drawn slightly in the past.

const KEPT_SECONDS := 2
## A change of facing is spread over this many ticks.
const TURN_TICKS := 2.0

var _tick_rate: float
var _legs: Array[_Leg] = []


## A stretch of movement in a straight line. The body was at `x` and `y` on `tick`.
class _Leg:
	var x: float
	var y: float
	var vx: float
	var vy: float
	var facing: float
	var tick: int
	## An event gives the velocity that brought the body to its position, so the leg began one tick
	## before the event. A body that was placed jumped, and its leg begins on the event's own tick.
	var began: int


func _init(tick_rate: float) -> void:
	_tick_rate = tick_rate


## Returns the earliest moment that is kept. A body that has just been placed is drawn at that
## moment.
func start() -> float:
	return -INF if _legs.is_empty() else float(_legs[0].began)


func add(tick: int, motion: Dictionary, is_placed: bool) -> void:
	while _legs.size() > 1 and _legs[1].tick < tick - KEPT_SECONDS * _tick_rate:
		_legs.pop_front()
	if is_placed:
		_legs.clear()
	var leg := _Leg.new()
	leg.x = motion.x
	leg.y = motion.y
	leg.vx = motion.vx
	leg.vy = motion.vy
	leg.facing = motion.facing
	leg.tick = tick
	leg.began = tick if is_placed else tick - 1
	_legs.append(leg)


## Returns the motion on a tick, extrapolated from the last velocity. It is empty with no body.
func latest(tick: float) -> Dictionary:
	if _legs.is_empty():
		return {}
	var leg := _legs[-1]
	var seconds := (tick - leg.tick) / _tick_rate
	var x := leg.x + leg.vx * seconds
	var y := leg.y + leg.vy * seconds
	return {"x": x, "y": y, "vx": leg.vx, "vy": leg.vy, "facing": leg.facing}


## Returns the pose at a recent moment, which may lie between two ticks. It is empty with no body.
func at(tick: float) -> Dictionary:
	if _legs.is_empty():
		return {}
	var index := _legs.size() - 1
	while index > 0 and _legs[index].began > tick:
		index -= 1
	var leg := _legs[index]
	var seconds := (maxf(tick, leg.began) - leg.tick) / _tick_rate
	var before := _legs[maxi(0, index - 1)].facing
	var turn := fmod(leg.facing - before + 540.0, 360.0) - 180.0
	var span := TURN_TICKS
	if index + 1 < _legs.size():
		span = clampf(_legs[index + 1].began - leg.began, 1.0, TURN_TICKS)
	var facing := fposmod(before + turn * clampf((tick - leg.began) / span, 0.0, 1.0), 360.0)
	return {"x": leg.x + leg.vx * seconds, "y": leg.y + leg.vy * seconds, "facing": facing}
