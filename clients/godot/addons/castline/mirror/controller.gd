extends RefCounted
## The client's copy of one animation controller.
##
## The server sends an event when a layer enters a clip, and nothing while the clip plays. The
## client works out the playback position from the controller's clock, with the server's arithmetic.

const _Fields := preload("fields.gd")

## A time within this many seconds of the end of a clip or a blend counts as the end.
const EPSILON := 1e-6
const SETTINGS := ["asset", "fps", "speed", "enabled"]
const NO_CLIP := {
	"actionclip": null,
	"playback_time": 0.0,
	"previous": null,
	"previous_time": 0.0,
	"transition": null,
	"transition_source": null,
	"transition_duration": 0.0,
	"blend_time": 0.0,
	"blend": 1.0,
}

## The last tick on which an event showed that the controller updated.
var synced: int

var _game: Dictionary
var _tick_rate: float
var _uid: int
var _settings: Dictionary
## The tick on which the settings last changed.
var _anchor_tick: int
## What the controller's clock read on that tick, in seconds.
var _anchor_time := 0.0
## For each layer, the last ActiveClip that the server sent.
var _clips: Dictionary[String, Dictionary] = {}
## For each layer, what the controller's clock read when that ActiveClip was sent.
var _entered_at: Dictionary[String, float] = {}


func _init(game: Dictionary, shown: Dictionary) -> void:
	_game = game
	_tick_rate = game.tick_rate
	_uid = shown.uid
	_settings = _Fields.picked(shown, SETTINGS)
	synced = roundi(shown.sync_time * _tick_rate)
	_anchor_tick = synced
	for layer: Dictionary in shown.layers:
		enter(synced, layer)


## Returns what a layer is playing once [param seconds] more have passed on its controller's clock.
static func advanced(layer: Dictionary, was: Dictionary, seconds: float) -> Dictionary:
	var duration: float = was.transition_duration
	var is_blending: bool = was.blend_time + seconds + EPSILON < duration
	var blended: float = seconds if is_blending else duration - was.blend_time
	var speed: float = was.get("playback_speed", 1.0)
	var previous_speed: float = was.get("previous_speed", 1.0)
	var clip := NO_CLIP.duplicate()
	clip["layer"] = layer.name
	clip["weight"] = was.get("weight", layer.weight)
	clip.actionclip = was.actionclip
	clip.playback_time = _position(layer, was.actionclip, was.playback_time, seconds * speed)
	clip.previous = was.previous
	clip.previous_time = _position(layer, was.previous, was.previous_time, blended * previous_speed)
	if is_blending:
		clip.transition = was.transition
		clip.transition_source = was.transition_source
		clip.transition_duration = duration
		clip.blend_time = was.blend_time + seconds
		clip.blend = clip.blend_time / duration
		if was.has("previous_weights"):
			clip["previous_weights"] = was.previous_weights.duplicate()
	if speed != 1.0:
		clip["playback_speed"] = speed
	if previous_speed != 1.0:
		clip["previous_speed"] = previous_speed
	if was.has("weights"):
		clip["weights"] = was.weights.duplicate()
	return clip


## Returns the game's description of each layer of the connected asset.
func layers() -> Array:
	return _game.controllers.get(_settings.asset, {}).get("layers", [])


func configure(tick: int, settings: Dictionary) -> void:
	_anchor_time = _time_at(tick)
	_anchor_tick = tick
	synced = tick
	if settings.asset != _settings.asset:
		_clips.clear()
	_settings = _Fields.picked(settings, SETTINGS)


## Starts the ActiveClip [param clip] on its `layer`.
func enter(tick: int, clip: Dictionary) -> void:
	synced = tick
	_clips[clip.layer] = clip.duplicate(true)
	_entered_at[clip.layer] = _time_at(tick)


## Changes the speed and weights of a layer's clip, which plays on from its current position.
func remix(tick: int, event: Dictionary) -> void:
	var clip := playing_on(event.layer, tick)
	if clip:
		_Fields.put(clip, "playback_speed", event.get("playback_speed"))
		clip.merge(_Fields.picked(event, ["weight", "weights"]), true)
		enter(tick, clip)


## Returns what each layer is playing at a moment that may lie between two ticks. It ignores `fps`,
## to be smooth.
func playing(tick: float) -> Array[Dictionary]:
	var now := _time_at(tick)
	var clips: Array[Dictionary] = []
	for layer: Dictionary in layers():
		var seconds := maxf(0.0, now - _entered_at.get(layer.name, now))
		clips.append(advanced(layer, _clips.get(layer.name, NO_CLIP), seconds))
	return clips


## Returns what one layer is playing, or an empty dictionary if there is no such layer.
func playing_on(layer: String, tick: float) -> Dictionary:
	for clip in playing(tick):
		if clip.layer == layer:
			return clip
	return {}


## Returns the state that the server shows at the end of a tick: that of the last update.
func state(tick: int) -> Dictionary:
	var updated := _last_sync(tick)
	var clips := playing(updated)
	var have_exited := clips.all(func(clip: Dictionary) -> bool: return clip.actionclip == null)
	var shown := {"uid": _uid}.merged(_settings)
	shown["terminated"] = have_exited and not clips.is_empty()
	shown["sync_time"] = updated / _tick_rate
	shown["layers"] = clips
	return shown


## Returns the position in a clip that has played for [param seconds] since it was at [param from].
static func _position(layer: Dictionary, name: Variant, from: float, seconds: float) -> float:
	var clip: Dictionary = layer.clips.get(name, {})
	if clip.is_empty():
		return 0.0
	var time: float = from + seconds * clip.speed
	var length: float = clip.length
	if not clip.loop:
		return clampf(time, 0.0, length)
	return maxf(0.0, time - floorf((time + EPSILON) / length) * length)


func _time_at(tick: float) -> float:
	if not _settings.enabled:
		return _anchor_time
	return _anchor_time + (tick - _anchor_tick) * _settings.speed / _tick_rate


## Returns the last tick, up to this one, on which the controller updated. A low `fps` skips ticks.
func _last_sync(tick: int) -> int:
	if not _settings.enabled:
		return synced
	var fps: float = _settings.fps
	return maxi(synced, ceili(floorf(tick * fps / _tick_rate) * _tick_rate / fps) if fps else tick)
