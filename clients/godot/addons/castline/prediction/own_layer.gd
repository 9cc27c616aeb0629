extends RefCounted
## One animation layer of the player's actor as it is on the screen, which hides corrections.
##
## If the server starts a clip a little earlier or later than was predicted, the clip plays on from
## where it is, slightly faster or slower, until it is in step. If another clip should be playing,
## the layer fades to that one from whatever is on the screen. That is how a rejected run fades out.
##
## A stay is the time that the layer spends in one `clip`, from its `tick` on. A predicted stay has
## the ActiveClip with which it is `entered`, and the server's stay has the `controller` to ask.

const _Controller := preload("../mirror/controller.gd")
const _Outlook := preload("outlook.gd")

const CORRECTING_FADE_SECONDS := 0.15
## The shares of its speed by which a clip is slowed down or sped up until it is in step.
const SLOWER := 0.1
const FASTER := 0.25
const FARTHEST_OUT_OF_STEP_SECONDS := 0.5

var rule: Dictionary

var _info: Dictionary
var _tick_rate: float
## The latest weights that the server has sent for each blend tree. A client mixes no tree itself.
var _weights := {}
var _shown_stay := {}
var _shown_clip: Dictionary
## The moment at which the stay is shown, in ticks, and the local time at which that was so.
var _moment := 0.0
var _seconds := 0.0
## The blend into the stay: the layer as it was `entered`, and the ticks that have `passed` since.
var _blend := {}


func _init(layer_rule: Dictionary, info: Dictionary, tick_rate: float) -> void:
	rule = layer_rule
	_info = info
	_tick_rate = tick_rate


## Returns what to show at the moment [param arrival]. [param confirmed] is the server's stay as of
## [param last_tick], and [param seconds] is the local time.
func update(
	confirmed: Dictionary, last_tick: int, outlook: _Outlook, arrival: float, seconds: float
) -> Dictionary:
	var passed := (seconds - _seconds) * _tick_rate
	var stays := _stays(confirmed, last_tick, outlook)
	var same := _find_shown(stays)
	if same < 0 and _shown_stay.has("entered"):
		outlook.look_ahead()
		stays = _stays(confirmed, last_tick, outlook)
		same = _find_shown(stays)
	var due := stays.size() - 1
	while due > 0 and stays[due].tick > outlook.horizon:
		due -= 1
	var stay := stays[maxi(same, due)]
	if same >= due:
		var moment: float = _moment + passed + stay.tick - _shown_stay.tick
		moment += _ticks_to_match(_at(stay, moment), _advanced(_shown_clip, passed))
		var farthest := FARTHEST_OUT_OF_STEP_SECONDS * _tick_rate
		moment += clampf(arrival - moment, -SLOWER * passed, FASTER * passed)
		_moment = clampf(moment, arrival - farthest, arrival + farthest)
		if _blend:
			_blend.passed += passed
	else:
		_switch_to(stay, stay.tick >= last_tick, same >= 0, arrival, passed)
	_shown_clip = _blended(_at(stay, _moment))
	_shown_stay = stay
	_seconds = seconds
	return _shown_clip.duplicate()


## Returns a layer that has just entered a clip, in a blend that lasts for [param fade] seconds.
static func _entering(
	outgoing: Dictionary, clip: Variant, offset: float, fade: float
) -> Dictionary:
	var entered := _Controller.NO_CLIP.duplicate()
	entered.actionclip = clip
	entered.playback_time = offset
	entered.previous = outgoing.actionclip
	entered.previous_time = outgoing.playback_time
	entered.transition_duration = fade
	entered["previous_speed"] = outgoing.get("playback_speed", 1.0)
	if outgoing.has("weights"):
		entered["previous_weights"] = outgoing.weights
	return entered


## Returns the layer at a moment of a stay.
func _at(stay: Dictionary, moment: float) -> Dictionary:
	if stay.has("controller"):
		return stay.controller.playing_on(rule.name, moment)
	return _advanced(stay.entered, moment - stay.tick)


func _advanced(clip: Dictionary, ticks: float) -> Dictionary:
	return _Controller.advanced(_info, clip, maxf(0.0, ticks) * rule.speed / _tick_rate)


## Returns by how many ticks to move a clip so that it is where [param shown] is, if its speed has
## changed. The server's change of speed lies a round trip back, so the clip would otherwise jump by
## all it has gained.
func _ticks_to_match(clip: Dictionary, shown: Dictionary) -> float:
	var info: Dictionary = _info.clips.get(clip.actionclip, {})
	var speed: float = clip.get("playback_speed", 1.0)
	var rate: float = info.get("speed", 0.0) * speed * rule.speed / _tick_rate
	if rate == 0.0 or speed == shown.get("playback_speed", 1.0):
		return 0.0
	var gap: float = shown.playback_time - clip.playback_time
	return (wrapf(gap, -info.length / 2.0, info.length / 2.0) if info.loop else gap) / rate


## Lists the server's stay, and then those that are predicted.
func _stays(first: Dictionary, last_tick: int, outlook: _Outlook) -> Array[Dictionary]:
	var stays: Array[Dictionary] = [first]
	var confirmed := _at(first, last_tick)
	if confirmed.has("weights"):
		_weights[confirmed.actionclip] = confirmed.weights
	for event in outlook.events:
		if event.event != "clip" or event.controller != rule.controller or event.layer != rule.name:
			continue
		var entered := _entering(confirmed, event.clip, event.offset, event.fade)
		entered["playback_speed"] = event.speed
		if event.by != null:
			var by: Dictionary = rule.transitions[event.by]
			entered.transition = by.name
			entered.transition_source = by.from if by.from else "any"
		for clip: Dictionary in rule.clips:
			if clip.name == event.clip and (clip.has("weights") or clip.name in _weights):
				entered["weights"] = _weights.get(clip.name, clip.get("weights"))
		stays.append({"clip": event.clip, "tick": event.tick, "entered": entered})
	return stays


## Returns the index of the stay that is on the screen, or -1. Until the server has confirmed that
## stay, its tick may change.
func _find_shown(stays: Array[Dictionary]) -> int:
	var found := -1
	var smallest := INF
	var leeway := 0.5 if _shown_stay.has("controller") else _Outlook.RETIMING_SECONDS * _tick_rate
	for index in stays.size() if _shown_stay else 0:
		var gap := absf(stays[index].tick - _shown_stay.tick)
		if stays[index].clip == _shown_stay.clip and gap <= leeway and gap < smallest:
			found = index
			smallest = gap
	return found


## Starts to show another stay. [param is_new] says that it has only just begun, and [param follows]
## that the last one was right.
func _switch_to(
	stay: Dictionary, is_new: bool, follows: bool, arrival: float, passed: float
) -> void:
	_moment = arrival
	if _shown_stay.is_empty():
		return
	# A clip plays from its start at once, whether its tick is still to come or it is a surprise,
	# such as a flinch.
	if is_new and (not follows or stay.tick > arrival):
		_moment = stay.tick
	var outgoing := _advanced(_shown_clip, passed)
	var start := _at(stay, stay.tick)
	var fade: float = start.transition_duration if is_new else CORRECTING_FADE_SECONDS
	var entered := _entering(outgoing, stay.clip, 0.0, fade)
	if is_new:
		entered.transition = start.transition
		entered.transition_source = start.transition_source
	_blend = {"entered": entered, "passed": 0.0}


## Gives a clip the blend from what was really on the screen, in place of the rules' own blend.
func _blended(clip: Dictionary) -> Dictionary:
	if _blend.is_empty():
		return clip
	var blend := _advanced(_blend.entered, _blend.passed)
	blend.playback_time = clip.playback_time
	clip.erase("previous_weights")
	clip.erase("previous_speed")
	return clip.merged(blend, true)
