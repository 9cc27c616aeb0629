class_name CastlineInput
extends Node
## Sends the project's [InputMap] actions to the room, as the game's inputs of the same names.
##
## The inputs for walking are `left`, `right`, `up` and `down`, and the stick's `move_x` and
## `move_y`. An input that has no action gets one, with the keys in the game file's `bindings`.
##
## A press that a [Control] has taken, such as a click on a button or a letter typed into a text
## box, is not sent. All inputs are released while this node is paused or out of the tree.

const _Bindings := preload("bindings.gd")
const _NearestRoom := preload("nearest_room.gd")

## A stick is rounded to this many steps each way, so that a trembling thumb sends little.
const _STICK_STEPS := 16.0
const _AXES := ["move_x", "move_y"]

## The room to send to. The default is the nearest one in the tree.
@export var room: CastlineRoom
## The action for each input whose action has another name, such as `{"left": "move_left"}`.
@export var actions: Dictionary[String, StringName] = {}
## Whether an input that has no action gets one from the game file's `bindings`.
@export var adds_missing_actions := true

## The inputs that the player's kind of actor has, with the value that was last sent for each.
var _sent: Dictionary[String, float] = {}
## The match and the kind for which the inputs were listed.
var _listed_for := []
## The actions whose latest press has not got past the user interface.
var _taken := {}


func _process(_delta: float) -> void:
	room = _NearestRoom.of(self, room)
	if room == null:
		return
	if _listed_for != [room.match_id, room.kind()]:
		_list_inputs()
	for input in _sent:
		_send(input, _strength(_action(input)) - _strength(_opposite(input)))


func _input(event: InputEvent) -> void:
	for input in _sent:
		if _is_press(event, _action(input)):
			_taken[_action(input)] = true


## A press is sent from here, so that a tap which ends within the same frame still counts.
func _unhandled_input(event: InputEvent) -> void:
	for input in _sent:
		if _is_press(event, _action(input)):
			_taken.erase(_action(input))
			if event is not InputEventJoypadMotion and input not in _AXES:
				_send(input, event.get_action_strength(_action(input)))


func _notification(what: int) -> void:
	if what in [NOTIFICATION_PAUSED, NOTIFICATION_DISABLED, NOTIFICATION_EXIT_TREE]:
		_release_all()


func _release_all() -> void:
	for input in _sent:
		_send(input, 0.0)


func _list_inputs() -> void:
	_release_all()
	_sent.clear()
	_listed_for = [room.match_id, room.kind()]
	if room.kind().is_empty():
		return
	var kind: Dictionary = room.game.kinds[room.kind()]
	var inputs: Array = ["left", "right", "up", "down"] + _AXES if kind.body else []
	for action: Dictionary in kind.actions.values():
		inputs += action.inputs
	for input: String in inputs:
		_sent[input] = 0.0
		if adds_missing_actions and not InputMap.has_action(_action(input)):
			_Bindings.add_action(
				_action(input), _opposite(input), room.game.bindings.get(input, [])
			)


func _send(input: String, strength: float) -> void:
	var value := roundf(strength * _STICK_STEPS) / _STICK_STEPS
	if value != _sent[input] and is_instance_valid(room):
		_sent[input] = value
		room.input(input, value)


func _action(input: String) -> StringName:
	return actions.get(input, input)


## An action is never negative, so a second action gives the negative half of an input's range.
func _opposite(input: String) -> StringName:
	return _action(input) + "_negative"


func _strength(action: StringName) -> float:
	var strength := Input.get_action_strength(action) if InputMap.has_action(action) else 0.0
	if strength == 0.0:
		_taken.erase(action)
	return 0.0 if action in _taken else strength


static func _is_press(event: InputEvent, action: StringName) -> bool:
	return InputMap.has_action(action) and event.is_action_pressed(action)
