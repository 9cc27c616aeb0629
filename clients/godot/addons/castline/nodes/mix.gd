extends RefCounted
## Makes an [AnimationTree] show given animations at given times and weights.
##
## Each layer is a chain of slots, and a slot plays one animation. Each slot is blended over those
## before it by its share of their weight, which gives their weighted mean. The layer's chain is
## then blended over the layers below, or added to them.
##
## An animation stays in its slot, and reaches its next time by playing at the right speed. Seeking
## on every frame would call a method track's functions, and restart a sound, on every frame.

const INNER_TREE := &"Castline"
## An animation that has to move further than this in one frame seeks instead.
const LONGEST_STEP_SECONDS := 0.25
## The tree is never advanced by less, because the speeds are found by dividing by this time.
const SHORTEST_FRAME_SECONDS := 0.001

var _tree: AnimationTree
var _graph := AnimationNodeBlendTree.new()
## The path of the graph's parameters in the tree.
var _prefix := "parameters/"
var _layers: Array[_Layer] = []
var _last_base := []
var _has_warned := false


class _Slot:
	## The start of the names of the slot's nodes.
	var name: String
	var player := AnimationNodeAnimation.new()
	## The position in the animation, or INF while the slot is free.
	var time := INF
	## The paths of its parameters in the tree.
	var speed_path: StringName
	var blend_path: StringName


class _Layer:
	var name: String
	var slots: Array[_Slot] = []
	var is_additive: bool
	## The node that puts this layer over those below.
	var over: AnimationNodeSync
	## The animations and the mask for which that node's filter was set.
	var filtered_for := []
	var filtered: Array[NodePath] = []


func _init(tree: AnimationTree) -> void:
	_tree = tree
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	var root := tree.tree_root as AnimationNodeBlendTree
	if root and root.has_node(INNER_TREE):
		# The root is a resource, which every instance of the scene would otherwise share.
		root = root.duplicate(true)
		_graph = root.get_node(INNER_TREE)
		_prefix += INNER_TREE + "/"
		tree.tree_root = root
	else:
		tree.tree_root = _graph


## Shows one frame. Each layer has a `weight`, a `mask`, `is_additive`, and `motions` that each have
## an `animation`, a `time` and a `weight`.
func show(layers: Array[Dictionary], delta: float) -> void:
	# The first layer has nothing below it, so it holds its last pose while it is empty.
	if layers[0].motions:
		_last_base = layers[0].motions
	elif _last_base:
		layers[0].motions = _last_base
	else:
		return
	var seconds := maxf(delta, SHORTEST_FRAME_SECONDS)
	for layer in layers:
		layer.motions = _without_sprite_fades(layer.motions)
	if not _has_room_for(layers):
		_rebuild(layers)
	for index in _layers.size():
		var layer := _layers[index]
		var motions: Array = layers[index].motions
		var total := _play(layer, motions, seconds)
		if index > 0:
			var amount := "/add_amount" if layer.is_additive else "/blend_amount"
			_tree.set(_prefix + layer.name + amount, layers[index].weight * minf(total, 1.0))
			_filter(layer, motions, layers[index].mask)
	_tree.advance(seconds)


## Keeps only the first motion if its tracks jump from key to key, as a sprite's frames do. Mixing
## two frame numbers would show a third frame.
func _without_sprite_fades(motions: Array) -> Array:
	if motions.size() < 2:
		return motions
	var animation := _tree.get_animation(motions[0].animation)
	var has_frames := false
	for track in animation.get_track_count():
		var type := animation.track_get_type(track)
		if type == Animation.TYPE_ROTATION_3D:
			return motions
		if type == Animation.TYPE_VALUE and ":frame" in String(animation.track_get_path(track)):
			has_frames = true
	return [motions[0].merged({"weight": 1.0}, true)] if has_frames else motions


func _has_room_for(layers: Array[Dictionary]) -> bool:
	if layers.size() != _layers.size():
		return false
	for index in layers.size():
		var has_slots: bool = layers[index].motions.size() <= _layers[index].slots.size()
		if not has_slots or layers[index].is_additive != _layers[index].is_additive:
			return false
	return true


## Builds the graph again. Every layer has at least the two slots that a cross-fade takes.
func _rebuild(layers: Array[Dictionary]) -> void:
	for node_name in _graph.get_node_list():
		if node_name != &"output":
			_graph.remove_node(node_name)
	var earlier := _layers
	var below := ""
	_layers = []
	for index in layers.size():
		var layer := _Layer.new()
		layer.name = "layer%d" % index
		layer.is_additive = layers[index].is_additive
		var count: int = earlier[index].slots.size() if index < earlier.size() else 2
		var chain := ""
		for number in maxi(count, layers[index].motions.size()):
			var slot := _Slot.new()
			slot.name = "%s_slot%d" % [layer.name, number]
			slot.speed_path = _prefix + slot.name + "_speed/scale"
			slot.blend_path = _prefix + slot.name + "/blend_amount"
			# A tree refuses to run while one of its nodes has no animation.
			slot.player.animation = layers[0].motions[0].animation
			_add(slot.name + "_play", slot.player, [])
			_add(slot.name + "_speed", AnimationNodeTimeScale.new(), [slot.name + "_play"])
			_add(slot.name + "_seek", AnimationNodeTimeSeek.new(), [slot.name + "_speed"])
			if chain:
				_add(slot.name, AnimationNodeBlend2.new(), [chain, slot.name + "_seek"])
			chain = slot.name if chain else slot.name + "_seek"
			layer.slots.append(slot)
		if below:
			layer.over = ClassDB.instantiate(
				"AnimationNodeAdd2" if layer.is_additive else "AnimationNodeBlend2"
			)
			layer.over.filter_enabled = true
			_add(layer.name, layer.over, [below, chain])
		below = layer.name if below else chain
		_layers.append(layer)
	_graph.connect_node(&"output", 0, below)
	# The tree keeps the values that parameters of the same names had before.
	for layer in _layers:
		for slot: _Slot in layer.slots.slice(1):
			_tree.set(slot.blend_path, 0.0)


func _add(node_name: String, node: AnimationNode, inputs: Array[String]) -> void:
	if node is AnimationNodeSync:
		# An input goes on playing while its weight is zero, so that its time stays known.
		node.sync = true
	_graph.add_node(node_name, node)
	for index in inputs.size():
		_graph.connect_node(node_name, index, inputs[index])


## Moves each of a layer's motions to its time, and returns the sum of their weights.
func _play(layer: _Layer, motions: Array, seconds: float) -> float:
	var assigned := _assign(layer.slots, motions)
	var total := 0.0
	for slot in layer.slots:
		var motion: Dictionary = assigned.get(slot, {})
		if motion.is_empty() and slot.time == INF:
			continue
		var step := _step(slot, motion) if motion else 0.0
		if step == INF:
			slot.player.animation = motion.animation
			_tree.set(_prefix + slot.name + "_seek/seek_request", motion.time)
		_tree.set(slot.speed_path, 0.0 if step == INF else step / seconds)
		slot.time = motion.get("time", INF)
		var weight: float = motion.get("weight", 0.0)
		total += weight
		if slot != layer.slots[0]:
			_tree.set(slot.blend_path, weight / total if weight else 0.0)
	return total


## Gives each motion the slot that was already playing it, or else a free slot.
func _assign(slots: Array[_Slot], motions: Array) -> Dictionary[_Slot, Dictionary]:
	var assigned: Dictionary[_Slot, Dictionary] = {}
	var newcomers := []
	for motion: Dictionary in motions:
		var index := slots.find_custom(
			func(slot: _Slot) -> bool: return slot not in assigned and _step(slot, motion) != INF
		)
		if index >= 0:
			assigned[slots[index]] = motion
		else:
			newcomers.append(motion)
	for slot in slots:
		if slot not in assigned and newcomers:
			assigned[slot] = newcomers.pop_front()
	return assigned


## Returns how far a slot must play to reach a motion's time, or INF if it has to seek.
func _step(slot: _Slot, motion: Dictionary) -> float:
	if slot.time == INF or slot.player.animation != motion.animation:
		return INF
	var animation := _tree.get_animation(motion.animation)
	var step: float = motion.time - slot.time
	if animation.loop_mode == Animation.LOOP_LINEAR:
		step = wrapf(step, -animation.length / 2.0, animation.length / 2.0)
	var longest_step_back := minf(LONGEST_STEP_SECONDS, animation.length / 2.0)
	return step if step <= LONGEST_STEP_SECONDS and step >= -longest_step_back else INF


## Lets a layer move only the tracks that its animations have, within its mask.
func _filter(layer: _Layer, motions: Array, mask: Array) -> void:
	var names := motions.map(func(motion: Dictionary) -> StringName: return motion.animation)
	if layer.filtered_for == [names, mask]:
		return
	layer.filtered_for = [names, mask]
	# Godot's importers replace the colon in a name such as `mixamorig:Spine`.
	var bones := mask.map(func(bone: String) -> String: return bone.validate_node_name())
	for path in layer.filtered:
		layer.over.set_filter_path(path, false)
	layer.filtered.clear()
	for animation_name: StringName in names:
		var animation := _tree.get_animation(animation_name)
		for track in animation.get_track_count():
			var path := animation.track_get_path(track)
			if mask.is_empty() or _is_within(path, bones):
				layer.over.set_filter_path(path, true)
				layer.filtered.append(path)
	if names and mask and layer.filtered.is_empty() and not _has_warned:
		_has_warned = true
		push_warning("Castline: %s moves no bone within the mask %s" % [names, mask])


## Returns whether a track moves one of these bones or nodes, or one below them.
func _is_within(path: NodePath, mask: Array) -> bool:
	var node := _tree.get_node(_tree.root_node).get_node_or_null(
		path.get_concatenated_names() as String
	)
	var bone: int = node.find_bone(path.get_concatenated_subnames()) if node is Skeleton3D else -1
	while bone >= 0:
		if node.get_bone_name(bone).validate_node_name() in mask:
			return true
		bone = node.get_bone_parent(bone)
	while node != null and String(node.name) not in mask:
		node = node.get_parent()
	return node != null
