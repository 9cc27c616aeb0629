extends SceneTree
## Runs the tests in one file, or one function of the players. The tests in tests/client/godot call
## it.
##
## Usage: `godot --headless --script tests/run.gd -- FILE [FUNCTION [ARGUMENT]...]`

const Suite := preload("suite.gd")


## Godot logs a script's error and carries on, so a run collects the errors in order to fail.
class Errors:
	extends Logger

	var messages: Array[String] = []
	var has_crashed := false

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(rationale if rationale else code)
		has_crashed = has_crashed or error_type == ERROR_TYPE_SCRIPT


var _errors := Errors.new()


func _initialize() -> void:
	OS.add_logger(_errors)
	Engine.max_fps = 60
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var script: GDScript = load("res://tests/%s.gd" % arguments[0])
	var names := Array(arguments.slice(1, 2))
	if names.is_empty():
		for method in script.get_script_method_list():
			if method.name.begins_with("test_"):
				names.append(method.name)
	var status := int(names.is_empty())
	for method: String in names:
		var suite: Suite = script.new()
		suite.errors = _errors.messages
		root.add_child(suite)
		await suite.callv(method, Array(arguments.slice(2)))
		# A test may end inside a signal of its room, which cannot be freed until the signal
		# returns.
		await process_frame
		suite.free()
		if _errors.messages:
			printerr("FAILED: ", method)
			_errors.messages.clear()
			status = 1
	quit(status)


## A script that has crashed would never answer the `await` above.
func _process(_delta: float) -> bool:
	if _errors.has_crashed:
		quit(1)
	return false


func _finalize() -> void:
	OS.remove_logger(_errors)
