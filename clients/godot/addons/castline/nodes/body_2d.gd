class_name CastlineBody2D
extends Node2D
## A 2D node that stands where the room draws an actor's body, a projectile or an area.
##
## The room's y axis points up and Godot's points down, so this node flips it.

const _Follower := preload("follower.gd")
const _NearestRoom := preload("nearest_room.gd")

## The room to follow. The default is the nearest one in the tree.
@export var room: CastlineRoom
## The id of the actor to follow. Empty is the player's own. A [CastlineSpawner] sets it.
@export var actor := ""
## How many pixels one of the room's units is.
@export var pixels_per_unit := 32.0
## Whether the node turns with the body. Draw the sprite facing right.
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


## Returns the point of the room that is under the mouse.
func mouse_point() -> Vector2:
	var pixels := transform * get_local_mouse_position()
	return Vector2(pixels.x, -pixels.y) / pixels_per_unit


## Returns whether there was a pose to take.
func _place() -> bool:
	room = _NearestRoom.of(self, room)
	var pose := _Follower.pose(room, actor, object_uid)
	if pose:
		position = Vector2(pose.x, -pose.y) * pixels_per_unit
		if turns:
			rotation_degrees = -pose.facing
	return not pose.is_empty()
