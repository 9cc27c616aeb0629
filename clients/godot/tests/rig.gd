extends Node3D
## A model with three bones, `hips`, `spine` and `arm`, whose animations turn bones about Z.

var skeleton := Skeleton3D.new()
var player := AnimationPlayer.new()
var library := AnimationLibrary.new()
var animator := CastlineAnimator.new()
## How often a method track has called [method step].
var steps := 0


func _init(room: CastlineRoom) -> void:
	skeleton.name = "Skeleton"
	for bone: String in ["hips", "spine", "arm"]:
		var index := skeleton.add_bone(bone)
		skeleton.set_bone_parent(index, index - 1)
	player.add_animation_library("", library)
	animator.room = room
	for child: Node in [skeleton, player, animator]:
		add_child(child)


## Adds an animation in which each bone turns steadily from one angle to another, in degrees.
func animate(title: String, length: float, turns: Dictionary) -> Animation:
	var animation := Animation.new()
	animation.length = length
	for bone: String in turns:
		var track := animation.add_track(Animation.TYPE_ROTATION_3D)
		animation.track_set_path(track, "Skeleton:" + bone)
		for end in 2:
			var turn := Quaternion(Vector3.BACK, deg_to_rad(turns[bone][end]))
			animation.rotation_track_insert_key(track, end * length, turn)
	library.add_animation(title, animation)
	return animation


func angle(bone: String) -> float:
	return rad_to_deg(skeleton.get_bone_pose_rotation(skeleton.find_bone(bone)).get_euler().z)


func step() -> void:
	steps += 1
