extends Node
## What every file of tests has: checks, and a reader for the protocol's vectors.

const MessagePack := preload("../addons/castline/wire/message_pack.gd")

## The errors and warnings that have been logged during this test. Any that remain fail it.
var errors: Array[String]


func check(is_true: bool, what := "") -> void:
	if not is_true:
		push_error("check failed: " + what)


## Checks that two plain values are equal, where numbers may differ by [param tolerance].
func same(got: Variant, wanted: Variant, what := "", tolerance := 1e-4) -> void:
	var found: Array[String] = []
	_compare(got, wanted, what, tolerance, found)
	check(found.is_empty(), "\n".join(found.slice(0, 5)))


## Checks that the one error which has been logged has these words, and forgives that error.
func logged(words: String) -> void:
	if errors.size() == 1 and words in errors[0]:
		errors.clear()
	else:
		check(false, "expected one error with: " + words)


## Reads a file of vectors. Godot's JSON parser gets the last bit of some numbers wrong, so the
## Python test has rewritten the files as MessagePack.
static func vectors(file: String) -> Dictionary:
	return MessagePack.decode(FileAccess.get_file_as_bytes("res://vectors/%s.msgpack" % file))


## Returns the welcome that a recorded match starts with.
static func welcome_of(file: String) -> Dictionary:
	return MessagePack.decode(vectors(file).steps[0].msgpack[0].hex_decode())


static func press(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.keycode = key
	event.unicode = key
	event.pressed = is_down
	Input.parse_input_event(event)


static func _compare(
	got: Variant, wanted: Variant, path: String, tolerance: float, found: Array[String]
) -> void:
	var numbers := [TYPE_INT, TYPE_FLOAT]
	var is_equal := true
	if got is Dictionary and wanted is Dictionary:
		for key: Variant in got.merged(wanted):
			var inner := "%s.%s" % [path, key]
			_compare(got.get(key, "absent"), wanted.get(key, "absent"), inner, tolerance, found)
	elif got is Array and wanted is Array and got.size() == wanted.size():
		for index: int in got.size():
			_compare(got[index], wanted[index], "%s.%d" % [path, index], tolerance, found)
	elif typeof(got) in numbers and typeof(wanted) in numbers:
		is_equal = absf(got - wanted) <= tolerance
	elif got is Vector3 or got is Vector2:
		is_equal = got.distance_to(wanted) <= tolerance
	else:
		is_equal = [got] == [wanted]
	if not is_equal:
		found.append("%s: %s != %s" % [path, var_to_str(got), var_to_str(wanted)])
