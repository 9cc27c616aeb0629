extends RefCounted
## Turns a game file's `bindings`, which name keys as a browser does, into [InputMap] actions.

const DEAD_ZONE := 0.2
## Godot's names for the keys that a browser names differently, once any `Key`, `Digit` or `Arrow`
## has been taken off.
const KEY_NAMES := {
	"Control": "Ctrl",
	"Quote": "Apostrophe",
	"Backquote": "QuoteLeft",
	"ContextMenu": "Menu",
	"NumpadDecimal": "Kp Period",
}
const MODIFIERS := ["Shift", "Control", "Alt", "Meta"]
const MOUSE_BUTTONS: Array[MouseButton] = [
	MOUSE_BUTTON_LEFT,
	MOUSE_BUTTON_MIDDLE,
	MOUSE_BUTTON_RIGHT,
	MOUSE_BUTTON_XBUTTON1,
	MOUSE_BUTTON_XBUTTON2,
]
## A gamepad's buttons by a browser's numbers.
const PAD_BUTTONS: Dictionary[int, JoyButton] = {
	0: JOY_BUTTON_A,
	1: JOY_BUTTON_B,
	2: JOY_BUTTON_X,
	3: JOY_BUTTON_Y,
	4: JOY_BUTTON_LEFT_SHOULDER,
	5: JOY_BUTTON_RIGHT_SHOULDER,
	8: JOY_BUTTON_BACK,
	9: JOY_BUTTON_START,
	10: JOY_BUTTON_LEFT_STICK,
	11: JOY_BUTTON_RIGHT_STICK,
	12: JOY_BUTTON_DPAD_UP,
	13: JOY_BUTTON_DPAD_DOWN,
	14: JOY_BUTTON_DPAD_LEFT,
	15: JOY_BUTTON_DPAD_RIGHT,
	16: JOY_BUTTON_GUIDE,
}
## A browser counts the triggers as buttons, and Godot as axes.
const TRIGGERS: Dictionary[int, JoyAxis] = {6: JOY_AXIS_TRIGGER_LEFT, 7: JOY_AXIS_TRIGGER_RIGHT}


## Adds an action for these codes. The negative half of a stick's axis goes to [param opposite].
static func add_action(action: StringName, opposite: StringName, codes: Array) -> void:
	for code: String in codes:
		if code.begins_with("Axis"):
			var axis := code.to_int()
			# A gamepad's vertical axes, the odd ones, point down, and the room's y axis points up.
			var positive := -1.0 if axis % 2 else 1.0
			_bind(action, _axis_event(axis, positive))
			_bind(opposite, _axis_event(axis, -positive))
		else:
			var event := _event(code)
			if event:
				_bind(action, event)
			else:
				push_warning("Castline: Godot has no key '%s' for the action %s" % [code, action])


static func _bind(action: StringName, event: InputEvent) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action, DEAD_ZONE)
	# This stands for any keyboard, mouse or gamepad.
	event.device = -1
	InputMap.action_add_event(action, event)


## Returns null for a code that Godot has nothing for.
static func _event(code: String) -> InputEvent:
	var number := code.to_int()
	if code.begins_with("Mouse") and number < MOUSE_BUTTONS.size():
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTONS[number]
		return click
	if code.begins_with("Button") and number in TRIGGERS:
		return _axis_event(TRIGGERS[number], 1.0)
	if code.begins_with("Button") and number in PAD_BUTTONS:
		var button := InputEventJoypadButton.new()
		button.button_index = PAD_BUTTONS[number]
		return button
	return _key_event(code)


static func _key_event(code: String) -> InputEventKey:
	var key := InputEventKey.new()
	var name := code.trim_prefix("Key").trim_prefix("Digit").trim_prefix("Arrow")
	var sideless := name.trim_suffix("Left").trim_suffix("Right")
	if sideless in MODIFIERS:
		key.location = KEY_LOCATION_LEFT if name.ends_with("Left") else KEY_LOCATION_RIGHT
		name = sideless
	name = KEY_NAMES.get(name, name.replace("Numpad", "Kp "))
	key.physical_keycode = OS.find_keycode_from_string(name)
	return null if key.physical_keycode == KEY_NONE else key


static func _axis_event(axis: int, direction: float) -> InputEventJoypadMotion:
	var motion := InputEventJoypadMotion.new()
	motion.axis = axis as JoyAxis
	motion.axis_value = direction
	return motion
