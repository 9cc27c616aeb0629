class_name CastlineBody3D
extends Node3D
## A 3D node that stands where the room draws an actor's body, a projectile or an area.
##
## The room is the ground: its x axis is Godot's +X and its y axis is Godot's -Z. The node keeps
## its own height.

const _Follower := preload("follower.gd")
const _NearestRoom := preload("nearest_room.gd")

## The room to follow. The default is the nearest one in the tree.
@export var room: CastlineRoom
## The id of the actor to follow. Empty is the player's own. A [CastlineSpawner] sets it.
@export var actor := ""
## How many metres one of the room's units is.
@export var metres_per_unit := 1.0
## Whether the node turns with the body. The model's front is +Z, as in glTF.
@export var turns := true
## Whether the player aims at the mouse, while this is the player's own body.
@export var aims_at_mouse := false

## The `uid` of a projectile or an area to follow in place of an actor. A [CastlineSpawner] sets it.
var object_uid := 0

var _follower := _Follower.new()


func _ready() -> void:
	_place()


func _process(_delta: float) -> void:
	if _place() and aims_at_mouse and _Follower.is_player(room, actor, object_uid):
		_follower.aim(room, mouse_point())


## Returns the point of the room that is under the mouse, at this node's height. The point is
## [constant Vector2.INF] if there is no camera, or if the mouse is above the horizon.
func mouse_point() -> Vector2:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return Vector2.INF
	var mouse := get_viewport().get_mouse_position()
	var to_parent := transform * global_transform.affine_inverse()
	var origin := to_parent * camera.project_ray_origin(mouse)
	var direction := to_parent.basis * camera.project_ray_normal(mouse)
	var point: Variant = Plane(Vector3.UP, position.y).intersects_ray(origin, direction)
	return Vector2.INF if point == null else Vector2(point.x, -point.z) / metres_per_unit


## Returns whether there was a pose to take.
func _place() -> bool:
	room = _NearestRoom.of(self, room)
	var pose := _Follower.pose(room, actor, object_uid)
	if pose:
		position = Vector3(pose.x * metres_per_unit, position.y, -pose.y * metres_per_unit)
		if turns:
			rotation_degrees.y = pose.facing + 90.0
	return not pose.is_empty()
