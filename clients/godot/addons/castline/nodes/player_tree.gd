extends RefCounted
## Makes an [AnimationTree] that stands in for an [AnimationPlayer], which cannot mix by weight.

const TRANSFORM_PROPERTIES := {
	Animation.TYPE_POSITION_3D: ^"position",
	Animation.TYPE_ROTATION_3D: ^"quaternion",
	Animation.TYPE_SCALE_3D: ^"scale",
}


## Stops the player, and adds to [param parent] a tree that has the player's animations.
static func add_to(parent: Node, player: AnimationPlayer) -> AnimationTree:
	var tree := AnimationTree.new()
	var model := player.get_node(player.root_node)
	parent.add_child(tree)
	tree.root_node = tree.get_path_to(model)
	tree.root_motion_track = player.root_motion_track
	tree.callback_mode_method = player.callback_mode_method
	# The unnamed library is copied, because it gains an animation and other scenes may share it.
	var unnamed := AnimationLibrary.new()
	for library in player.get_animation_library_list():
		if library.is_empty():
			unnamed = player.get_animation_library(library).duplicate()
		else:
			tree.add_animation_library(library, player.get_animation_library(library))
	if not unnamed.has_animation(&"RESET"):
		unnamed.add_animation(&"RESET", _current_pose(player, model))
	tree.add_animation_library(&"", unnamed)
	player.active = false
	return tree


## Returns an animation that holds the present value of each property that the player animates.
## Where a clip has no track, a tree takes the value from RESET, and would otherwise take zero.
## Bones are left out, because a tree uses their rest pose.
static func _current_pose(player: AnimationPlayer, model: Node) -> Animation:
	var pose := Animation.new()
	var seen := {}
	for animation_name in player.get_animation_list():
		var animation := player.get_animation(animation_name)
		for track in animation.get_track_count():
			var path := animation.track_get_path(track)
			var type := animation.track_get_type(track)
			if seen.has([path, type]):
				continue
			seen[[path, type]] = true
			var value: Variant = _value(model, path, type)
			if value != null:
				var added := pose.add_track(
					Animation.TYPE_VALUE if type == Animation.TYPE_BEZIER else type
				)
				pose.track_set_path(added, path)
				pose.track_insert_key(added, 0.0, value)
	return pose


## Returns null for a bone, and for a track that sets no property.
static func _value(model: Node, path: NodePath, type: Animation.TrackType) -> Variant:
	var node := model.get_node_or_null(NodePath(path.get_concatenated_names()))
	var property := NodePath(path.get_concatenated_subnames())
	if node and type in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]:
		return node.get_indexed(property)
	if node is Node3D and type in TRANSFORM_PROPERTIES and property.is_empty():
		return node.get_indexed(TRANSFORM_PROPERTIES[type])
	return null
