extends RefCounted
## The subset of MessagePack that the protocol uses.
##
## Every value starts with a tag byte, which gives its type. A small integer, or the size of a short
## string, array or map, is part of the tag itself.

const LONGEST_SHORT_TEXT := 31
const LONGEST_SHORT_COLLECTION := 15


static func decode(bytes: PackedByteArray) -> Variant:
	return read(stream_of(bytes))


static func stream_of(bytes: PackedByteArray) -> StreamPeerBuffer:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	stream.data_array = bytes
	return stream


## Encodes what JSON could hold. A vector or a packed array becomes an array. Returns no bytes if
## the value holds anything else, such as a node.
static func encode(value: Variant) -> PackedByteArray:
	var stream := stream_of([])
	return stream.data_array if _write(stream, value) else PackedByteArray()


## Reads the next value.
static func read(stream: StreamPeerBuffer) -> Variant:
	var tag := stream.get_u8()
	if tag < 0x80:
		return tag
	if tag < 0x90:
		return _read_map(stream, tag - 0x80)
	if tag < 0xa0:
		return _read_array(stream, tag - 0x90)
	if tag < 0xc0:
		return stream.get_utf8_string(tag - 0xa0)
	if tag >= 0xe0:
		return tag - 0x100
	return _read_long(stream, tag)


## Reads a value of which the tag gives only the type.
static func _read_long(stream: StreamPeerBuffer, tag: int) -> Variant:
	var value: Variant = null
	match tag:
		0xc0:
			pass
		0xc2, 0xc3:
			value = tag == 0xc3
		0xca:
			value = stream.get_float()
		0xcb:
			value = stream.get_double()
		0xcc, 0xcd, 0xce:
			value = _read_unsigned(stream, 1 << (tag - 0xcc))
		0xcf:
			# Godot's integers are signed, so the largest unsigned ones fit only in a float.
			var bits := stream.get_64()
			value = bits
			if bits < 0:
				value = bits + pow(2, 64)
		0xd0:
			value = stream.get_8()
		0xd1:
			value = stream.get_16()
		0xd2:
			value = stream.get_32()
		0xd3:
			value = stream.get_64()
		0xd9, 0xda, 0xdb:
			value = stream.get_utf8_string(_read_unsigned(stream, 1 << (tag - 0xd9)))
		0xdc, 0xdd:
			value = _read_array(stream, _read_unsigned(stream, 2 << (tag - 0xdc)))
		0xde, 0xdf:
			value = _read_map(stream, _read_unsigned(stream, 2 << (tag - 0xde)))
		_:
			push_error("Castline: the _MessagePack type 0x%x is not part of the protocol" % tag)
	return value


static func _read_unsigned(stream: StreamPeerBuffer, size: int) -> int:
	if size == 1:
		return stream.get_u8()
	return stream.get_u16() if size == 2 else stream.get_u32()


static func _read_array(stream: StreamPeerBuffer, size: int) -> Array:
	var items := []
	for index in mini(size, stream.get_available_bytes()):
		items.append(read(stream))
	return items


static func _read_map(stream: StreamPeerBuffer, size: int) -> Dictionary:
	var map := {}
	for index in mini(size, stream.get_available_bytes()):
		var key: Variant = read(stream)
		map[key] = read(stream)
	return map


## Returns whether the value could be written.
static func _write(stream: StreamPeerBuffer, value: Variant) -> bool:
	match typeof(value):
		TYPE_NIL:
			stream.put_u8(0xc0)
		TYPE_BOOL:
			stream.put_u8(0xc3 if value else 0xc2)
		TYPE_INT when value >= -32 and value < 128:
			stream.put_8(value)
		TYPE_INT:
			stream.put_u8(0xd3)
			stream.put_64(value)
		TYPE_FLOAT:
			stream.put_u8(0xcb)
			stream.put_double(value)
		TYPE_STRING, TYPE_STRING_NAME:
			var utf8 := String(value).to_utf8_buffer()
			_write_size(stream, utf8.size(), 0xa0, LONGEST_SHORT_TEXT, 0xdb)
			stream.put_data(utf8)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return _write(stream, [value.x, value.y])
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return _write(stream, [value.x, value.y, value.z])
		TYPE_DICTIONARY:
			_write_size(stream, value.size(), 0x80, LONGEST_SHORT_COLLECTION, 0xdf)
			return value.keys().all(
				func(key: Variant) -> bool:
					return _write(stream, str(key)) and _write(stream, value[key])
			)
		# The packed arrays follow the plain array in Godot's list of types.
		var type when type >= TYPE_ARRAY:
			_write_size(stream, value.size(), 0x90, LONGEST_SHORT_COLLECTION, 0xdd)
			return Array(value).all(func(item: Variant) -> bool: return _write(stream, item))
		_:
			return false
	return true


## A size that does not fit in the tag takes 32 bits, since the shorter forms would save little.
static func _write_size(
	stream: StreamPeerBuffer, size: int, short_tag: int, longest_short: int, long_tag: int
) -> void:
	if size <= longest_short:
		stream.put_u8(short_tag + size)
	else:
		stream.put_u8(long_tag)
		stream.put_u32(size)
