extends RefCounted
## What the predictor asks about the rest of the room. This one is empty, and subclasses fill it.


## Returns the velocity that the body really has on a tick, once walls and bodies have stopped it.
## The shove is empty for a walk. If a body ends the shove, this sets its `ends` to the tick.
func slide(
	_x: float, _y: float, velocity: PackedFloat64Array, _tick: int, _shove: Dictionary
) -> PackedFloat64Array:
	return velocity


## Returns where a blink by this move lands.
func land(x: float, y: float, move: PackedFloat64Array, _tick: int) -> PackedFloat64Array:
	return [x + move[0], y + move[1]]


## Returns the `x`, `y` and `radius` of another actor's body, or nothing if those are not known.
func body(_actor: String) -> Dictionary:
	return {}
