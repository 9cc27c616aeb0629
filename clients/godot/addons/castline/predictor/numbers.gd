extends RefCounted
## The server's arithmetic for stats, durations and angles. Keep the order of each sum, so that the
## results agree.

const LARGEST := 1e15
const LONGEST_SECONDS := 1e7
const FARTHEST := 1e6
## A tick so late that no room reaches it.
const NEVER := 1_000_000_000_000_000


static func limited(value: float, low := -LARGEST, high := LARGEST) -> float:
	return clampf(0.0 if is_nan(value) else value, low, high)


## Rounds to the nearest whole number, with a half going up, where Godot's own goes away from zero.
static func nearest(value: float) -> float:
	return floorf(value + 0.5)


## Rounds a duration up to whole ticks.
static func ticks(seconds: float, tick_rate: float) -> int:
	return (
		maxi(1, ceili(minf(seconds, LONGEST_SECONDS) * tick_rate - 0.001)) if seconds > 0.0 else 0
	)


## Returns whether two numbers differ by no more than a rounding error.
static func is_near(left: float, right: float) -> bool:
	var gap := absf(left - right)
	return gap <= 1e-4 and (gap <= 1e-12 or gap <= 1e-9 * absf(left))


static func is_below(left: float, right: float) -> bool:
	return left < right and not is_near(left, right)


## Returns the whole number that a value is near, or else the value.
static func tidy(value: float) -> float:
	return nearest(value) if is_near(value, nearest(value)) else value


## Adds two numbers. A sum that misses a whole number only by rounding becomes that number.
static func add(left: float, right: float) -> float:
	var total := left + right
	var gap := absf(total - nearest(total))
	var allowed := 1e-8 * minf(absf(left), absf(right)) + 1e-14 * maxf(absf(left), absf(right))
	return nearest(total) if gap <= 1e-4 and gap <= allowed else total


## Limits a value to the bounds in a stat's entry. A value that is near a bound becomes that bound.
static func fit(value: float, entry: Array) -> float:
	var low: float = entry[1] if entry.size() > 1 else -LARGEST
	var high: float = entry[2] if entry.size() > 2 else LARGEST
	if is_near(value, low):
		return low
	return high if is_near(value, high) else limited(value, low, high)


## Wraps an angle to the range from 0 up to 360 degrees, in hundredths.
static func as_facing(degrees: float) -> float:
	return posmod(int(nearest(degrees * 100.0)), 36000) / 100.0


## Returns the unit vector of an angle. The server uses this series, because `sin` differs between
## machines.
static func direction(degrees: float) -> PackedFloat64Array:
	var quarters := floori(degrees / 90.0 + 0.5)
	var radians := (degrees - 90.0 * quarters) * PI / 180.0
	var series := 1.0
	for divisor: float in [110.0, 72.0, 42.0, 20.0, 6.0]:
		series = 1.0 - (radians * radians / divisor) * series
	var sine := radians * series
	var unit: PackedFloat64Array = [sqrt(1.0 - sine * sine), sine]
	for turn in quarters & 3:
		unit = [-unit[1], unit[0]]
	return unit


## Returns the angle of a vector as a facing, or [param otherwise] if the vector has no length.
static func heading(x: float, y: float, otherwise: float) -> float:
	var wide := absf(x)
	var high := absf(y)
	if wide == 0.0 and high == 0.0:
		return otherwise
	var slope := high / wide if high < wide else wide / high
	var half := slope / (1.0 + sqrt(1.0 + slope * slope))
	var series := 0.0
	for divisor: float in [11.0, 9.0, 7.0, 5.0, 3.0, 1.0]:
		series = 1.0 / divisor - half * half * series
	var degrees := half * series * 360.0 / PI
	if high >= wide:
		degrees = 90.0 - degrees
	if x < 0.0:
		degrees = 180.0 - degrees
	return as_facing(-degrees if y < 0.0 else degrees)


## Applies one of the operators of the rules' expressions.
static func operate(operator: String, operands: PackedFloat64Array) -> float:
	var left := operands[0]
	var right := operands[1] if operands.size() > 1 else 0.0
	var value := NAN
	match operator:
		"+":
			value = add(left, right)
		"-":
			value = add(left, -right)
		"*":
			value = left * right
		"/":
			value = left / right if right != 0.0 else 0.0
		"min":
			value = Array(operands).min()
		"max":
			value = Array(operands).max()
		"abs":
			value = absf(left)
		"floor":
			value = floorf(tidy(left))
		"if":
			value = right if left != 0.0 else operands[2]
		"table":
			value = operands[int(limited(floorf(tidy(left)), 1, operands.size() - 1))]
		_:
			value = float(_holds(operator, left, right))
	return value


static func _holds(operator: String, left: float, right: float) -> bool:
	match operator:
		"and":
			return left != 0.0 and right != 0.0
		"or":
			return left != 0.0 or right != 0.0
		"not":
			return left == 0.0
	if is_near(left, right):
		return operator in ["<=", ">=", "=="]
	return operator == "!=" or operator.begins_with("<" if left < right else ">")
