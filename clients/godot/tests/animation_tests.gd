extends "suite.gd"
## Tests what the animator does to a skeleton's bones, against a fake server.

const FakeServer := preload("fake_server.gd")
const Rig := preload("rig.gd")

const DEGREES := 0.01

static var recorded := welcome_of("animator")

var guard := recorded.duplicate(true)
var arms: Dictionary = guard.game.controllers.Guard.layers[1]
var server := FakeServer.new(self)
var room := server.room
var rig := Rig.new(room)


func _init() -> void:
	rig.animate("Idle", 2.0, {"hips": [0, 0], "arm": [10, 10]})
	rig.animate("Walk", 1.0, {"hips": [0, 40], "arm": [30, 30]})
	rig.animate("swing", 1.0, {"hips": [20, 20], "arm": [50, 90]})
	rig.animate("Block", 1.0, {"hips": [-30, -30], "spine": [-20, -20], "arm": [-50, -50]})


func test_a_bone_in_mid_blend_is_between_its_two_clips() -> void:
	_start()
	var fade := {"previous": "Move", "previous_weights": {"Idle": 1}, "transition_duration": 0.4}
	_enter(0, fade.merged({"actionclip": "Swing"}))
	_show(100)
	same(rig.angle("arm"), lerpf(10, 54, 0.25), "", DEGREES)
	_show(100)
	same([rig.angle("hips"), rig.angle("arm")], [10, lerpf(10, 58, 0.5)], "", DEGREES)
	_show(240)
	same(rig.angle("arm"), 67.6, "", DEGREES)


func test_a_blend_trees_motions_keep_in_step_and_fade_together() -> void:
	_start()
	var weights := {"Idle": 0.25, "Walk": 0.75}
	_enter(0, {"actionclip": "Move", "playback_time": 1.9, "weights": weights})
	_show(0)
	same([rig.angle("hips"), rig.angle("arm")], [28.5, 25], "", DEGREES)
	_show(200)
	same(rig.angle("hips"), 1.5, "the clip has wrapped", DEGREES)
	var fade := {"previous": "Move", "previous_weights": weights, "transition_duration": 0.2}
	_enter(0, fade.merged({"actionclip": "Swing"}))
	_show(100)
	same(rig.angle("arm"), lerpf(25, 54, 0.5), "", DEGREES)


func test_a_layer_moves_only_the_bones_in_its_mask() -> void:
	arms["mask"] = ["spine"]
	_start()
	_enter(1, {"actionclip": "Block", "weight": 0.5})
	_show(10)
	same([rig.angle("hips"), rig.angle("arm")], [0, -20], "", DEGREES)
	same(rig.angle("spine"), -10, "only the layer has a track for this bone", DEGREES)
	_enter(1, {"actionclip": "Block", "weight": 0})
	_show(10)
	same([rig.angle("spine"), rig.angle("arm")], [0, 10], "", DEGREES)


func test_an_additive_layer_adds_its_movement_since_its_first_frame() -> void:
	arms["mode"] = "additive"
	rig.animate("Block", 1.0, {"arm": [-50, 30]})
	_start()
	_enter(1, {"actionclip": "Block", "weight": 0.5})
	_show(250)
	same([rig.angle("hips"), rig.angle("arm")], [0, 10 + 0.5 * 20], "", DEGREES)


func test_a_motion_with_a_negative_speed_plays_backwards() -> void:
	guard.game.controllers.Guard.layers[0].clips.Move["motions"] = {"Walk": -1}
	_start()
	_enter(0, {"actionclip": "Move", "weights": {"Walk": 1}})
	_show(500)
	same(rig.angle("hips"), 30, "", DEGREES)


func test_a_tree_keeps_its_own_nodes_around_the_inner_tree() -> void:
	var tree := AnimationTree.new()
	var graph := AnimationNodeBlendTree.new()
	var flinch := AnimationNodeAnimation.new()
	flinch.animation = "Block"
	graph.add_node("Castline", AnimationNodeBlendTree.new())
	graph.add_node("flinch", flinch)
	graph.add_node("mine", AnimationNodeBlend2.new())
	graph.connect_node("mine", 0, "Castline")
	graph.connect_node("mine", 1, "flinch")
	graph.connect_node("output", 0, "mine")
	tree.tree_root = graph
	rig.add_child(tree)
	tree.anim_player = tree.get_path_to(rig.player)
	tree.set("parameters/mine/blend_amount", 0.5)
	add_child(rig)
	server.join(guard)
	_enter(0, {"actionclip": "Swing"})
	_show(250)
	same(rig.angle("arm"), lerpf(60, -50, 0.5), "", DEGREES)
	same(graph.get_node("Castline").get_node_list().size(), 1, "the shared resource is untouched")


func test_a_method_track_is_called_once_and_a_missing_animation_is_named_once() -> void:
	var swing := rig.library.get_animation("swing")
	var track := swing.add_track(Animation.TYPE_METHOD)
	swing.track_set_path(track, ".")
	swing.track_insert_key(track, 0.3, {"method": "step", "args": []})
	rig.player.callback_mode_method = AnimationMixer.ANIMATION_CALLBACK_MODE_METHOD_IMMEDIATE
	_start()
	_enter(0, {"actionclip": "Swing"})
	var counts := []
	for frame in 7:
		_show(80)
		counts.append(rig.steps)
	same(counts, [0, 0, 0, 1, 1, 1, 1])
	_enter(0, {"actionclip": "Hurt"})
	_show(10)
	_show(10)
	logged("no animation 'Hurt'")
	same(rig.angle("hips"), 20, "the last pose stays", DEGREES)


func test_a_sprites_frames_are_not_mixed() -> void:
	var sprite := Sprite2D.new()
	sprite.name = "Sprite"
	sprite.hframes = 10
	rig.add_child(sprite)
	for frame: int in [2, 8]:
		var animation := rig.animate("Hurt" if frame == 2 else "Kneel", 1.0, {})
		var track := animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(track, "Sprite:frame")
		animation.value_track_set_update_mode(track, Animation.UPDATE_DISCRETE)
		animation.track_insert_key(track, 0.0, frame)
	_start()
	_enter(0, {"actionclip": "Kneel", "previous": "Hurt", "transition_duration": 0.2})
	_show(100)
	same(sprite.frame, 8)


func test_what_a_clip_has_no_track_for_goes_back_to_how_it_was() -> void:
	var cape := Node3D.new()
	cape.name = "Cape"
	cape.position = Vector3(0, 2, 0)
	rig.add_child(cape)
	var swing := rig.library.get_animation("swing")
	swing.track_set_path(swing.add_track(Animation.TYPE_POSITION_3D), "Cape")
	swing.position_track_insert_key(2, 0.0, Vector3(4, 2, 0))
	swing.track_set_path(swing.add_track(Animation.TYPE_VALUE), "Cape:scale")
	swing.track_insert_key(3, 0.0, Vector3(3, 3, 3))
	_start()
	same([cape.position, cape.scale], [Vector3(0, 2, 0), Vector3.ONE])
	var fade := {"previous": "Move", "previous_weights": {"Idle": 1}, "transition_duration": 0.2}
	_enter(0, fade.merged({"actionclip": "Swing"}))
	_show(100)
	same([cape.position, cape.scale], [Vector3(2, 2, 0), Vector3(2, 2, 2)])
	check(not rig.player.has_animation("RESET"))


func _start() -> void:
	add_child(rig)
	server.join(guard)
	_show(0)
	same(rig.angle("arm"), 10, "", DEGREES)


func _enter(layer: int, fields: Dictionary) -> void:
	var clip := room.clips()[layer]
	clip.erase("weights")
	clip.merge(
		{"event": "clip", "actor": room.actor, "controller": "body", "playback_time": 0}, true
	)
	server.say_tick(roundi(room.now), [clip.merged(fields, true)])


func _show(milliseconds: int) -> void:
	server.wait(milliseconds)
	rig.animator._process(milliseconds / 1000.0)
