extends RefCounted
## Estimates the server's tick between messages, and the round-trip time.
##
## The server skips quiet ticks and the network delays the rest unevenly, so the last tick received
## is too jerky to animate by. Each message gives a sample of the offset between the two clocks.
## Delay can only make that offset smaller, so the largest recent sample is the most accurate.
##
## A server that has stalled skips the time that it lost, so all its later ticks look late. One late
## tick may only be jitter. The clock therefore steps back only once ticks have kept coming late for
## a moment, or a ping that was sent after the first of them has confirmed it.
##
## Godot reads the socket once a frame, so the clock and the round trip may each be up to a frame
## out. The acks show which tick really ran each command, and the clock corrects its lead by those.

## The clock stops this long after the last tick. The server sends a tick at least once a second.
const LONGEST_EXTRAPOLATION_SECONDS := 1.5
const SAMPLE_LIFETIME_SECONDS := 2.0
const ROUND_TRIPS_KEPT := 4
## A tick that is this far behind the clock is late. A server catches up on a shorter stall.
const LATE_SECONDS := 0.25
const CONFIRMING_SECONDS := 0.1
## A command that misses its tick by one moves the lead by this many ticks, up to the limit.
const LEAD_STEP := 0.2
const LARGEST_LEAD_CORRECTION := 0.6

## The round-trip time in seconds. Taking the shortest recent one leaves out jitter.
var latency := 0.0

var _seconds: Callable
var _tick_rate := 0.0
var _last_tick := 0
var _highest_reading := 0.0
## Recent samples, oldest first. A sample is dropped when a newer one has at least as large an
## `offset`, so the first is always the best and the next takes over when it expires.
var _samples: Array[Dictionary] = [{"at": 0.0, "offset": 0.0}]
var _round_trips: Array[float] = []
## The local time since which every tick has been late.
var _late_since := INF
var _lead_correction := 0.0


## [param seconds] reads a monotonic local clock.
func _init(seconds: Callable) -> void:
	_seconds = seconds


## Returns the tick, with a fraction, whose events should be arriving now.
func now() -> float:
	var limit := _last_tick + LONGEST_EXTRAPOLATION_SECONDS * _tick_rate
	_highest_reading = maxf(maxf(_highest_reading, _last_tick), minf(unstopped(), limit))
	return _highest_reading


## Returns what [method now] would be if it ran on through a silence.
func unstopped() -> float:
	return _seconds.call() * _tick_rate + _samples[0].offset


## Returns the tick, with a fraction, that the server will be at when a message sent now reaches it.
func arrival() -> float:
	return now() + maxf(0.0, latency * _tick_rate + _lead_correction)


## Sets the clock to the tick of a welcome, and forgets the earlier samples.
func start(tick: int, tick_rate: float) -> void:
	_tick_rate = tick_rate
	_highest_reading = tick
	_samples.clear()
	_late_since = INF
	_sample(tick)


## Takes a tick that has just arrived. Returns whether it is the first late one, which needs a ping.
func record_tick(tick: int) -> bool:
	var was_on_time := _late_since == INF
	# A paused room repeats its tick, and the clock stays stopped meanwhile.
	if tick == _last_tick:
		_sample(tick)
	else:
		_judge(tick, _seconds.call() - CONFIRMING_SECONDS)
	return was_on_time and _late_since != INF


## Takes a pong, whose ping was sent at the local time [param sent], and any tick that is in it.
func record_pong(sent: float, tick: Variant) -> void:
	_round_trips.append(_seconds.call() - sent)
	_round_trips = _round_trips.slice(-ROUND_TRIPS_KEPT)
	latency = _round_trips.min()
	if tick != null and _late_since <= sent:
		_judge(tick, sent)


## Takes by how many ticks a command ran late. A miss of more than one is the network's doing.
func record_lateness(ticks: int) -> void:
	if absi(ticks) == 1:
		var wanted := _lead_correction + ticks * LEAD_STEP
		_lead_correction = clampf(wanted, -LARGEST_LEAD_CORRECTION, LARGEST_LEAD_CORRECTION)


## Takes a tick, and steps back to it if ticks have been late since [param confirmed_until].
func _judge(tick: int, confirmed_until: float) -> void:
	if tick >= now() - LATE_SECONDS * _tick_rate:
		_late_since = INF
	elif _late_since == INF:
		_late_since = _seconds.call()
	elif _late_since <= confirmed_until:
		start(tick, _tick_rate)
	_sample(tick)


func _sample(tick: int) -> void:
	var at: float = _seconds.call()
	var offset := tick - at * _tick_rate
	_last_tick = tick
	_samples = _samples.filter(
		func(sample: Dictionary) -> bool:
			return sample.offset > offset and sample.at > at - SAMPLE_LIFETIME_SECONDS
	)
	_samples.append({"at": at, "offset": offset})
