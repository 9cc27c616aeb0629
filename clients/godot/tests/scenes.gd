extends "suite.gd"
## Plays whole scenes on real servers, by pressing keys.


## Walks the guide's knight to the other, and attacks until a blow lands.
func follow_the_guide() -> void:
	var main: Node = load("res://main.tscn").instantiate()
	var room: CastlineRoom = main.get_node("Room")
	var spawner: CastlineSpawner = main.get_node("Spawner")
	var hitters := []
	var poses := {}
	add_child(main)
	room.on("hit", func(hit: Dictionary) -> void: hitters.append(hit.source))
	await _until(func() -> bool: return spawner.instance_of("hollow") != null)
	var knight: Node3D = spawner.instance_of(room.actor)
	var skeleton: Skeleton3D = knight.find_children("*", "Skeleton3D")[0]
	var start := knight.position
	while room.actor not in hitters:
		var way: Vector3 = spawner.instance_of("hollow").position - knight.position
		press(KEY_D, way.x > 0.3)
		press(KEY_A, way.x < -0.3)
		press(KEY_S, way.z > 0.3)
		press(KEY_W, way.z < -0.3)
		press(KEY_J, way.length() < 2.0 and not Input.is_physical_key_pressed(KEY_J))
		await get_tree().create_timer(0.05).timeout
		poses[range(skeleton.get_bone_count()).map(skeleton.get_bone_pose)] = true
	check(knight.position.distance_to(start) > 2.0, "the knight has walked")
	check(poses.size() > 5, "the skeleton has moved")


## Clicks through the demo's lobby, and casts a firebolt. The demo reads the address itself.
func play_the_demo(_url: String) -> void:
	var demo: Node = load("res://demo/dungeon.tscn").instantiate()
	var room: CastlineRoom = demo.get_node("Room")
	add_child(demo)
	await room.joined
	demo.get_node("Hud/Lobby/Mage").pressed.emit()
	demo.get_node("Hud/Lobby/Ready").pressed.emit()
	await _until(func() -> bool: return room.phase == "crypt" and room.kind() == "mage")
	await get_tree().process_frame
	print(demo.get_node("Hud/Status").text.get_slice(" ", 0))
	print(demo.get_node("Hud/Skills").text.get_slice(" ", 0))
	press(KEY_J, true)
	# On a busy machine a firebolt may be reported before it is drawn, and the key then casts
	# another.
	var predicted := {}
	while true:
		await get_tree().process_frame
		for thing in demo.get_children():
			var uid: Variant = thing.get("object_uid")
			if uid and uid < 0:
				predicted[thing] = uid
			elif uid and room.object(uid).get("replaces", 0) == predicted.get(thing):
				print("one instance showed the firebolt")
				return


func _until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame
