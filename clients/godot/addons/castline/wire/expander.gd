extends RefCounted
## Decodes the messages of one socket, in either MessagePack subprotocol. It must be given all of
## them, in order.
##
## In a dense tick, an event is sent as the number of a form, which is an event with holes, and the
## values for those holes. The server sends each form once, before its first use. The manual's page
## on the socket protocol defines the format.

## A form's first item says what the form expands to.
enum _Form { ARRAY, MAP, SPAWN, MARK, STATE }
## These are the ways in which the value for a hole is written.
enum _Way { ANY_VALUE, THOUSANDTHS, INT16, INT24, UINT16 }

const _Decoder := preload("../generated/decoder.gd")
const _MessagePack := preload("message_pack.gd")

## A dense tick's first byte holds these two flags and the tick's lowest bits.
const HAS_ACK := 0x40
const HAS_TICK := 0x20
const TICK_CYCLE := 32
## Every other message begins with this byte or a higher one.
const FIRST_OTHER_MESSAGE := 0x80
## Each entry of a tick begins with a head: this flag, and a form's number or one of the last three.
const HAS_ACTOR := 0x80
const SHORT_FORMS := 112
const WHOLE_STATE := 125
const WHOLE_EVENT := 126
const NEW_FORM := 127

var _forms: Dictionary[int, Array] = {}
var _tick := 0


## Returns a message in the form that it has in JSON, except that a tick's events are still packed.
func decode(bytes: PackedByteArray) -> Dictionary:
	var message: Variant
	if bytes and bytes[0] < FIRST_OTHER_MESSAGE:
		message = _expand(_MessagePack.stream_of(bytes))
	else:
		message = _MessagePack.decode(bytes)
	if message is Array:
		var parts: Array = message + [null, null]
		var actors: Array = parts[3] if parts[3] else []
		_tick = parts[0]
		return {
			"type": "tick", "tick": _tick, "events": parts[1], "ack": parts[2], "actors": actors
		}
	if message is not Dictionary:
		return {}
	if message.get("type") == "welcome":
		_tick = message.tick
		_forms.clear()
		for form: Array in message.get("forms", []):
			_forms[_forms.size()] = form
	return message


func _expand(stream: StreamPeerBuffer) -> Array:
	var flags := stream.get_u8()
	_tick = (
		_MessagePack.read(stream) if flags & HAS_TICK else _tick + posmod(flags - _tick, TICK_CYCLE)
	)
	var ack: Variant = _MessagePack.read(stream) if flags & HAS_ACK else null
	var events := []
	var states := []
	var actor: Variant = null
	while stream.get_available_bytes() > 0:
		var head := stream.get_u8()
		var number := head % HAS_ACTOR
		if number == NEW_FORM:
			number = _MessagePack.read(stream)
			_forms[number] = _MessagePack.read(stream)
		elif number >= WHOLE_STATE:
			(events if number == WHOLE_EVENT else states).append(_MessagePack.read(stream))
		else:
			if number >= SHORT_FORMS:
				number = SHORT_FORMS + 256 * (number - SHORT_FORMS) + stream.get_u8()
			if head >= HAS_ACTOR:
				actor = _MessagePack.read(stream)
			var form := _forms[number]
			if form[0] == _Form.STATE:
				states.append(_changed(form[1].duplicate(true), _MessagePack.read(stream), form[2]))
			else:
				events.append(_filled(form, actor, stream))
	return [_tick, events, ack, states]


static func _filled(form: Array, actor: Variant, stream: StreamPeerBuffer) -> Variant:
	if form[0] == _Form.MARK:
		return form[1] + form[2] * actor
	var event: Variant = form[1].duplicate()
	for index in range(2, form.size(), 2):
		event[form[index]] = _hole(form[index + 1], stream)
	if form[0] == _Form.SPAWN:
		return [_Decoder.SPAWN, actor, event]
	if form[0] == _Form.ARRAY:
		event[1] = actor
	else:
		event["actor"] = actor
	return event


static func _hole(way: int, stream: StreamPeerBuffer) -> Variant:
	match way:
		_Way.THOUSANDTHS:
			return _MessagePack.read(stream) / 1000.0
		_Way.INT16:
			return stream.get_16()
		_Way.INT24:
			var high := stream.get_8()
			return high * 0x10000 + stream.get_u16()
		_Way.UINT16:
			return stream.get_u16()
	return _MessagePack.read(stream)


## Applies a change to a part of a state, and returns the new part.
static func _changed(old: Variant, change: Variant, words: Array) -> Variant:
	if change is not Array:
		return change["is"] if change is Dictionary else change
	var part: Variant = old if old is Array or old is Dictionary else {}
	for index in range(0, change.size(), 2):
		var key: Variant = change[index]
		var inner: Variant = change[index + 1]
		if part is Array:
			part.resize(maxi(part.size(), key + 1))
			part[key] = _changed(part[key], inner, words)
			continue
		if key is int:
			key = words[key]
		if inner is Dictionary and inner.is_empty():
			part.erase(key)
		else:
			part[key] = _changed(part.get(key), inner, words)
	return part
