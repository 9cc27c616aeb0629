class_name CastlineAnimator
extends Node
## Plays an actor's ActiveClips on an [AnimationPlayer] or an [AnimationTree].
##
## The server decides what plays, so this node sets each animation's time and weight on every frame.
## It shows cross-fades, blend trees, and layers with their `mask` and `mode`. A clip plays the
## animation of the same name, in any letter case and from any library. The animation is stretched
## to the clip's length.
##
## An [AnimationPlayer] is stopped, and only lends its animations. An [AnimationTree] has its root
## replaced. To keep nodes of your own, such as a look-at, make the root a blend tree and put in it
## an empty blend tree named `Castline`. Only that inner tree is then filled.

const _Mix := preload("mix.gd")
const _NearestRoom := preload("nearest_room.gd")
const _PlayerTree := preload("player_tree.gd")

## The room to follow. The default is the nearest one in the tree.
@export var room: CastlineRoom
## The id of the actor to follow. Empty is the player's own. A [CastlineSpawner] sets it.
@export var actor := ""
## The actor's controller to show. Empty is its first.
@export var controller := ""
## What has the animations. The default is the first tree, or else player, under this node's parent.
@export var mixer: AnimationMixer
## The animation for each clip or motion that has another name. An empty name plays nothing.
@export var animations: Dictionary[String, StringName] = {}

var _mix: _Mix
## The animation that was found for each clip or motion.
var _found: Dictionary[String, StringName] = {}


func _ready() -> void:
	for type: String in ["AnimationTree", "AnimationPlayer"]:
		if mixer == null:
			mixer = get_parent().find_children("*", type, true, false).pop_front()
	if mixer == null:
		push_error("Castline: %s has no AnimationPlayer or AnimationTree to drive" % get_path())
	else:
		_mix = _Mix.new(mixer if mixer is AnimationTree else _PlayerTree.add_to(self, mixer))
	set_process(mixer != null)


func _process(delta: float) -> void:
	room = _NearestRoom.of(self, room)
	if room == null:
		return
	var infos := room.layers(actor, controller)
	var clips := room.clips(actor, controller)
	var layers: Array[Dictionary] = []
	for index in clips.size():
		var info: Dictionary = infos[index]
		var motions := _motions(clips[index], info.clips)
		var layer := {"weight": minf(clips[index].weight, 1.0), "motions": motions}
		layer.merge(
			{
				"mask": info.get("mask", []),
				"is_additive": index > 0 and info.get("mode") == "additive"
			}
		)
		# An additive layer adds its movement since its first frame, so that frame is taken off.
		if layer.is_additive:
			var starts := motions.map(
				func(motion: Dictionary) -> Dictionary: return {"time": 0.0}.merged(motion)
			)
			layers.append({"weight": -layer.weight, "motions": starts}.merged(layer))
		layers.append(layer)
	if layers:
		_mix.show(layers, delta)


## Lists the animations that one layer mixes, each with its `time` and its `weight`.
func _motions(clip: Dictionary, infos: Dictionary) -> Array[Dictionary]:
	var motions: Array[Dictionary] = []
	for part: Array in [
		[clip.actionclip, clip.playback_time, clip.blend, clip.get("weights")],
		[clip.previous, clip.previous_time, 1.0 - clip.blend, clip.get("previous_weights")],
	]:
		if part[0] not in infos or part[2] <= 0.0:
			continue
		var length: float = infos[part[0]].length
		var weights: Dictionary = part[3] if part[3] else {part[0]: 1.0}
		for motion: String in weights:
			var animation := _animation_for(motion)
			if animation and weights[motion] > 0.0:
				var share: float = part[1] / length if length > 0.0 else 0.0
				if infos[part[0]].get("motions", {}).get(motion, 1) < 0:
					share = 1.0 - share
				var time := share * mixer.get_animation(animation).length
				motions.append(
					{"animation": animation, "time": time, "weight": part[2] * weights[motion]}
				)
	return motions


func _animation_for(motion: String) -> StringName:
	var wanted: String = animations.get(motion, motion)
	if wanted.is_empty() or mixer.has_animation(wanted):
		return wanted
	if wanted not in _found:
		_found[wanted] = &""
		for animation in mixer.get_animation_list():
			if animation.get_file().nocasecmp_to(wanted) == 0:
				_found[wanted] = animation
		if _found[wanted].is_empty():
			var advice := "add it, or name another in the animator's `animations`"
			push_warning("Castline: %s has no animation '%s'; %s" % [mixer.name, wanted, advice])
	return _found[wanted]
