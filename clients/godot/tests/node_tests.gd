extends "suite.gd"
## Tests the spawner, the bodies and the input node against a fake server.

const Bindings := preload("../addons/castline/nodes/bindings.gd")
const FakeServer := preload("fake_server.gd")

static var moba := welcome_of("moba")

var server := FakeServer.new(self)
var room := server.room


func test_the_spawner_follows_arrivals_departures_kinds_and_resumes() -> void:
	var spawner := CastlineSpawner.new()
	var seen := []
	spawner.room = room
	spawner.actor_scene = _packed(CastlineBody2D.new())
	spawner.kind_scenes = {"minion": _packed(CastlineBody3D.new())}
	spawner.spawned.connect(func(actor: String, _node: Node) -> void: seen.append("+" + actor))
	spawner.despawned.connect(func(actor: String, _node: Node) -> void: seen.append("-" + actor))
	add_child(spawner)
	var own := _own()
	var alone := moba.merged({"actors": [own]}, true)
	var body := {"x": 2, "y": 3, "vx": 0, "vy": 0, "facing": 90}
	var bo := own.merged({"actor": "bo", "body": body}, true)
	server.join(alone)
	server.say_tick(moba.tick, [], null, [bo])
	await _frame()
	var flat: Node2D = spawner.instance_of("bo")
	same([flat.position, flat.transform.x], [Vector2(64, -96), Vector2.UP])
	server.say_tick(moba.tick, [], null, [bo.merged({"kind": "minion"}, true)])
	await _frame()
	var solid: Node3D = spawner.instance_of("bo")
	same([solid.position, solid.basis * Vector3.MODEL_FRONT], [Vector3(2, 0, -3), Vector3.FORWARD])
	server.say(alone)
	await _frame()
	same(seen, ["+guest-1", "+bo", "-bo", "+bo", "-bo"])
	check(not is_instance_valid(solid) and spawner.instance_of("bo") == null)


func test_a_projectile_gets_an_instance_that_flies_until_it_ends() -> void:
	var spawner := CastlineSpawner.new()
	spawner.room = room
	spawner.object_scene = _packed(CastlineBody2D.new())
	add_child(spawner)
	server.join(moba)
	var bolt := {"event": "object", "actor": null, "uid": 99, "name": "bolt", "source": null}
	bolt.merge({"x": 1, "y": 0, "vx": 10, "vy": 0, "facing": 0})
	server.say_tick(moba.tick, [bolt.merged({"change": "made"})])
	await _frame()
	var instance: Node2D = get_child(-1)
	server.wait(100)
	await _frame()
	same(instance.position, Vector2(64, 0))
	server.say_tick(moba.tick + 3, [bolt.merged({"change": "ended"})])
	await _frame()
	check(not is_instance_valid(instance))


func test_a_body_aims_at_the_mouse_once() -> void:
	var camera := Camera3D.new()
	var body := CastlineBody3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)
	body.room = room
	body.aims_at_mouse = true
	add_child(body)
	server.join(moba)
	for frame in 3:
		server.wait(40)
		await _frame()
	same(server.link.commands(), ["aim #1"])
	var at: Array = server.link.sent[-1].at
	var on_screen := camera.unproject_position(Vector3(at[0], 0, -at[1]))
	same(on_screen, get_viewport().get_mouse_position(), "", 0.1)


func test_actions_and_the_games_bindings_are_sent_as_inputs() -> void:
	InputMap.add_action("fire")
	var input := await _join_with_input({"bolt": &"fire"})
	Input.action_press("fire")
	press(KEY_Q, true)
	await _frame()
	press(KEY_E, true)
	press(KEY_E, false)
	await _frame()
	_tilt(0.6)
	await _frame()
	input.process_mode = PROCESS_MODE_DISABLED
	server.wait(50)
	var sent := ["bolt=1.0 #1", "frost=1.0 #2", "frost=0.0 #3", "move_y=-0.5 #4", "move_y=0.0 #5"]
	same(server.link.commands(), sent + ["bolt=0.0 #6"])
	press(KEY_Q, false)
	_tilt(0.0)
	await _frame()


func test_a_letter_that_is_typed_into_a_text_box_is_not_sent() -> void:
	await _join_with_input({})
	var box := LineEdit.new()
	add_child(box)
	box.grab_focus()
	press(KEY_E, true)
	await _frame()
	press(KEY_E, false)
	same([box.text, server.link.commands()], ["E", []])


func test_a_browsers_names_for_keys_are_understood() -> void:
	var keys := {"KeyJ": KEY_J, "Digit1": KEY_1, "ArrowLeft": KEY_LEFT, "Space": KEY_SPACE}
	keys.merge({"ShiftLeft": KEY_SHIFT, "ControlRight": KEY_CTRL, "BracketLeft": KEY_BRACKETLEFT})
	keys.merge({"Numpad4": KEY_KP_4, "NumpadAdd": KEY_KP_ADD, "Backquote": KEY_QUOTELEFT})
	keys.merge({"Quote": KEY_APOSTROPHE, "F5": KEY_F5, "Enter": KEY_ENTER, "Comma": KEY_COMMA})
	Bindings.add_action("all", "none", keys.keys() + ["Hyperspace"])
	logged("no key 'Hyperspace'")
	var bound := InputMap.action_get_events("all")
	same(bound.map(func(key: InputEventKey) -> int: return key.physical_keycode), keys.values())


func _exit_tree() -> void:
	InputMap.load_from_project_settings()


func _own() -> Dictionary:
	return moba.actors.filter(func(state: Dictionary) -> bool: return state.actor == moba.actor)[0]


func _join_with_input(actions: Dictionary[String, StringName]) -> CastlineInput:
	var input := CastlineInput.new()
	input.room = room
	input.actions = actions
	add_child(input)
	server.join(moba)
	await _frame()
	return input


## Waits until every node has processed a frame.
func _frame() -> void:
	await get_tree().process_frame
	await get_tree().process_frame


static func _tilt(downwards: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = JOY_AXIS_LEFT_Y
	event.axis_value = downwards
	Input.parse_input_event(event)


static func _packed(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
