extends RefCounted
## Runs the state machine of one animation layer of the predicted actor, and plays runs' clips on
## it. A transition is a dictionary of its rules, and an empty one stands for none.

const _Actor := preload("actor.gd")
const _Numbers := preload("numbers.gd")

## A time within this many seconds of a boundary has reached the boundary.
const EPSILON := 1e-6
const FASTEST_CLIP := 1000.0

var _actor: _Actor
var _rule: Dictionary
var _layer: Dictionary


func _init(actor: _Actor, rule: Dictionary) -> void:
	_actor = actor
	_rule = rule
	_layer = actor.state.layers["%s/%s" % [rule.controller, rule.name]]


## Plays a run's clip if that belongs on this layer, and returns whether it did. A null
## [param fade] is the clip's own.
func play(skill: Dictionary, run: Dictionary, fade: Variant = null) -> bool:
	var animation: Variant = skill.states[run.step].animation
	if not animation or animation.controller != _rule.controller or animation.layer != _rule.name:
		return false
	var lengths: Dictionary = run.lengths
	var seconds: float = (lengths.windup + lengths.active + lengths.recovery) / _actor.tick_rate
	var speed: float = (
		animation.seconds / seconds if animation.seconds != null and seconds else run.speed
	)
	var blend: float = animation.fade if fade == null else fade
	_enter(animation.clip, 0.0, blend, null, maxf(1e-4, _rounded(speed, 1e4)))
	_layer.skill = skill.id
	return true


## Has the next update take the layer off the clip of a run that has ended.
func end_run(skill: Dictionary, run: Dictionary) -> void:
	if _layer.skill == skill.id:
		var animation: Variant = skill.states[run.step].animation
		_layer.skill = null
		_layer.hand_back = animation.fade if animation else 0.0


## Passes the clip's events and takes at most one transition. Returns the triggers that it uses up.
func update() -> Array:
	var clip := _clip(_layer.clip)
	if clip.is_empty() or (_rule.fps and _frame_of(_actor.tick) == _frame_of(_actor.tick - 1)):
		return []
	_pass_events(clip)
	if _layer.entered == _actor.tick:
		return []
	if not _is_blending():
		_layer.by = null
	var by: Dictionary = {} if _layer.by == null else _rule.transitions[_layer.by]
	var way := _way_from_any(clip)
	if way and way.to == clip.name and (way.to_self == "stay" or is_same(way, by)):
		return []
	if way.is_empty():
		way = _way_out(clip, by)
	if way.is_empty():
		return [] if _layer.hand_back == null else _hand_back(_layer.hand_back)
	var fade: float = way.duration
	if way.relative:
		var rate := absf(clip.speed * _layer.speed)
		fade = _rounded(fade * clip.length / (rate if rate else 1.0), 1e6)
	_enter(way.to, way.offset, fade, _rule.transitions.find_custom(is_same.bind(way)))
	return way.triggers


func _clip(name: Variant) -> Dictionary:
	for clip: Dictionary in _rule.clips:
		if clip.name == name:
			return clip
	return {}


func _frame_of(tick: int) -> int:
	return floori(tick * _rule.fps / _actor.tick_rate)


## Returns the seconds on the controller's clock since the layer entered its clip.
func _elapsed() -> float:
	return (_actor.tick - _layer.entered) * _rule.speed / _actor.tick_rate


func _is_blending() -> bool:
	return _elapsed() + EPSILON < _layer.fade


func _way_from_any(clip: Dictionary) -> Dictionary:
	for way: Dictionary in _rule.transitions:
		var is_skipped: bool = way.to == clip.name and way.to_self == "skip"
		if way.from == null and not is_skipped and _actor.holds(way["when"]):
			return way
	return {}


## Returns the open transition out of the clip, or a rival of the one that is blending now.
func _way_out(clip: Dictionary, by: Dictionary) -> Dictionary:
	var rival := {}
	for index: int in by.get("rivals", []):
		if rival.is_empty() and _actor.holds(_rule.transitions[index]["when"]):
			rival = _rule.transitions[index]
	if (not _layer.interruptible and _is_blending()) or (rival and by.rivals_first):
		return rival
	var progress: float = _layer.travelled + absf(_elapsed() * clip.speed * _layer.speed)
	for way: Dictionary in _rule.transitions:
		if way.from != clip.name:
			continue
		var exit: float = 0.0 if way.exit_time == null else way.exit_time
		# On a loop, an exit time within one lap comes round again on every lap.
		if clip.loop and way.exit_time != null and exit <= 1.0:
			exit += floorf((_layer.looked + EPSILON) / clip.length - exit) + 1.0
		if progress + EPSILON >= exit * clip.length and _actor.holds(way["when"]):
			return way
	_layer.looked = progress
	return rival


## Fades to another run's clip, or else to where the entry clip leads, or else to the entry clip.
func _hand_back(fade: float) -> Array:
	for id in _actor.skills:
		if id in _actor.state.runs and play(_actor.skills[id], _actor.state.runs[id], fade):
			return []
	for way: Dictionary in _rule.transitions:
		if (
			way.from == _rule.entry
			and way.exit_time == null
			and way.to
			and _actor.holds(way["when"])
		):
			_enter(way.to, way.offset, fade, null)
			return way.triggers
	_enter(_rule.entry, 0.0, fade, null)
	return []


## Enters a clip, and takes the layers that follow this one along.
func _enter(name: Variant, start: float, fade: float, by: Variant, run_speed := 1.0) -> void:
	var clip := _clip(name)
	var length: float = clip.get("length", 0.0)
	var factor := _Numbers.limited(
		_actor.evaluate(clip.get("factor", 1)), -FASTEST_CLIP, FASTEST_CLIP
	)
	var speed := _rounded(run_speed * factor, 1e4)
	var led := _leaders_laps(name)
	if not is_nan(led) and clip.get("speed"):
		speed = led * length / clip.speed
	var rate: float = clip.get("speed", 0.0) * speed
	var offset := length - start if rate < 0.0 else start
	var entered := {"clip": name, "offset": offset, "fade": fade, "speed": speed, "by": by}
	_layer.merge(entered, true)
	_layer.merge({"entered": _actor.tick, "travelled": start, "looked": start}, true)
	_layer.merge({"skill": null, "hand_back": null}, true)
	_layer.interruptible = by == null or _rule.transitions[by].interruptible
	# This starts just short of the offset, so that a clip event which is exactly there still
	# passes.
	_layer.heard = offset + (2.0 if rate < 0.0 else -2.0) * EPSILON
	_actor.emit("clip", entered.merged({"controller": _rule.controller, "layer": _rule.name}))
	for other: Dictionary in _actor.rules.layers:
		if other.controller == _rule.controller and other.follows == _rule.name:
			var follower := new(_actor, other)
			var scale: float = follower._clip(name).get("length", 0.0) / length if length else 1.0
			follower._enter(name, start * scale, fade, null)


## Returns the laps a second of the layer that this one follows, or NAN unless it plays this clip.
func _leaders_laps(name: Variant) -> float:
	for other: Dictionary in _actor.rules.layers:
		if other.controller == _rule.controller and other.name == _rule.follows:
			var leader := new(_actor, other)
			var clip := leader._clip(name)
			if leader._layer.clip == name and clip.get("length"):
				return float(clip.speed) * leader._layer.speed / clip.length
	return NAN


func _pass_events(clip: Dictionary) -> void:
	var way := -1.0 if clip.speed * _layer.speed < 0.0 else 1.0
	var since: float = way * _layer.heard
	_layer.heard = _layer.offset + _elapsed() * clip.speed * _layer.speed
	var passed := []
	for index: int in clip.events.size():
		var occurs: float = way * clip.events[index].at
		if clip.loop:
			occurs += (floorf((since + EPSILON - occurs) / clip.length) + 1.0) * clip.length
		if occurs > since + EPSILON and occurs <= way * _layer.heard + EPSILON:
			passed.append([occurs, index])
	passed.sort()
	for pair: Array in passed:
		var moment: Dictionary = clip.events[pair[1]]
		var fields := {"controller": _rule.controller, "layer": _rule.name, "clip": clip.name}
		_actor.emit("clip_event", fields.merged({"name": moment.name, "value": moment.value}))


static func _rounded(value: float, scale: float) -> float:
	return _Numbers.nearest(value * scale) / scale
