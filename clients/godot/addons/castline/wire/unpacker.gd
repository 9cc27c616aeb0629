extends RefCounted
## Turns the packed events of one room back into dictionaries, in the order in which they were sent.
##
## A rare event is a map, a frequent event is an array, and the most frequent events are marks. An
## array holds a code, the actor's number and the fields, and the generated decoder reads it. A mark
## is a whole event in one integer, which this script expands to an array. The manual's page on the
## socket protocol defines all three forms.

const _Decoder := preload("../generated/decoder.gd")
const _Lookup := preload("lookup.gd")

## The stat `casting` has a mark for each of the values 0, 1 and 2.
const CASTING_MARKS := 3
## The flags of an `action` that is triggered, pressed and valid.
const PRESS := 11
## The flags of an `action` that is released and valid.
const RELEASE := 12

var _lookup: _Lookup
var _playing: Callable
## By actor number, the index of the skill's state that the actor last requested.
var _requested_states := {}


## [param playing] takes a `clip` event, and returns what that layer was playing until the event.
## It reads the mirror, so apply each event to the mirror before unpacking the next.
func _init(names: Dictionary, numbers: Dictionary, playing: Callable) -> void:
	_lookup = _Lookup.new(names, numbers)
	_playing = playing


## Returns an empty dictionary for a code, or a value of an enumerated field, that this version
## does not know.
func unpack(tick: int, packed: Variant) -> Dictionary:
	var event: Dictionary
	if packed is Dictionary:
		event = {"tick": tick}.merged(packed, true)
	else:
		event = _follow_array(tick, packed if packed is Array else _mark_as_array(packed))
	var choices: Dictionary = _Decoder.CHOICES.get(event.get("event"), {})
	for field: String in choices:
		if event.get(field) not in choices[field]:
			return {}
	return event


## Unpacks an array, and remembers what later events will refer to.
func _follow_array(tick: int, packed: Array) -> Dictionary:
	var event := _Decoder.decode_array(tick, packed, _lookup)
	match packed[0]:
		_Decoder.SPAWN:
			_lookup.actors[packed[1]] = event.actor
		_Decoder.DESPAWN:
			_lookup.actors.erase(packed[1])
		_Decoder.PHASE_REQUESTED:
			_requested_states[packed[1]] = packed[2]
		_Decoder.CLIP:
			_complete_clip(event)
	return event


## A negative mark is a press or a release, and each actor has two for each action. Of the other
## marks, each actor has a block: two for each channel, which say that the channel is free or held,
## and then those of the stat `casting`.
@warning_ignore("integer_division")
func _mark_as_array(mark: int) -> Array:
	var tables := _lookup.tables
	if mark < 0:
		var pair := (-1 - mark) >> 1
		var actions: int = tables.actions.size()
		var flags := RELEASE if (-1 - mark) & 1 else PRESS
		return [_Decoder.ACTION, pair / actions, pair % actions, flags]
	var channel_marks: int = 2 * tables.channels.size()
	var number := mark / (channel_marks + CASTING_MARKS)
	var slot := mark % (channel_marks + CASTING_MARKS)
	if slot >= channel_marks:
		return [_Decoder.STAT, number, tables.stats.find("casting"), slot - channel_marks]
	return [
		_Decoder.CHANNEL, number, slot >> 1, _requested_states.get(number) if slot & 1 else null
	]


## Fills in the fields that a `clip` array omits.
func _complete_clip(event: Dictionary) -> void:
	var previous: Dictionary = _playing.call(event)
	event["previous"] = previous.get("actionclip")
	event["previous_time"] = previous.get("playback_time", 0.0)
	event["blend"] = 0.0 if event.transition_duration else 1.0
	if previous.has("playback_speed"):
		event["previous_speed"] = previous.playback_speed
