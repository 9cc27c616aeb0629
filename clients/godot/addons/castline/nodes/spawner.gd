class_name CastlineSpawner
extends Node
## Keeps one instance of a scene for each actor, projectile and area that the player can see.
##
## The instances are added to this node's parent, and so share its transform. Before an instance
## enters the tree, each of its nodes that has a `room` property is given the room. Such a node is
## also given the `actor` or the `object_uid`, if it has that property. This sets up the bodies and
## the animators, and works for your own scripts too.
##
## The spawner compares the instances with the room's state on every frame. It therefore also
## follows a resume, a rematch and a change of kind.

## An actor's instance has entered the tree.
signal spawned(actor: String, instance: Node)
## An actor's instance is about to be freed, because the actor has left or is out of sight.
signal despawned(actor: String, instance: Node)

const _NearestRoom := preload("nearest_room.gd")

## The spawner runs after the room and before other nodes, so that none draws an actor who is gone.
const _PRIORITY := -50

## The room to follow. The default is the nearest one in the tree.
@export var room: CastlineRoom
## The scene for an actor whose kind is not in [member kind_scenes]. With none, nothing is spawned.
@export var actor_scene: PackedScene
## The scene for each kind of actor.
@export var kind_scenes: Dictionary[String, PackedScene] = {}
## The scene for a projectile or an area that is not in [member object_scenes].
@export var object_scene: PackedScene
## The scene for each projectile and area, by its name in the game file.
@export var object_scenes: Dictionary[String, PackedScene] = {}

## By actor's id or object's uid, the `node`, which may be null, and what it was `made_for`.
var _instances := {}


func _init() -> void:
	process_priority = _PRIORITY


func _process(_delta: float) -> void:
	var wanted := {}
	room = _NearestRoom.of(self, room)
	if room != null:
		var match_id := room.match_id
		for actor in room.actors:
			wanted[actor] = [match_id, room.kind(actor)]
		if object_scene or object_scenes:
			for shown in room.objects:
				wanted[shown.uid] = [match_id, shown.name]
				if shown.get("replaces") in _instances:
					_hand_over(shown.replaces, shown.uid)
	for key: Variant in _instances.keys():
		if wanted.get(key) != _instances[key].made_for:
			_remove(key)
	for key: Variant in wanted:
		if key not in _instances:
			_add(key, wanted[key])


## Returns an actor's instance, or null if it has none.
func instance_of(actor: String) -> Node:
	var node: Variant = _instances.get(actor, {}).get("node")
	return node if is_instance_valid(node) else null


func _add(key: Variant, made_for: Array) -> void:
	var is_actor := key is String
	var scene: PackedScene = (kind_scenes if is_actor else object_scenes).get(
		made_for[1], actor_scene if is_actor else object_scene
	)
	var instance := scene.instantiate() if scene else null
	_instances[key] = {"node": instance, "made_for": made_for}
	if instance == null:
		return
	_bind(instance, key)
	get_parent().add_child(instance)
	if is_actor:
		spawned.emit(key, instance)


func _bind(instance: Node, key: Variant) -> void:
	for node: Node in [instance] + instance.find_children("*", "", true, false):
		if "room" in node:
			node.set("room", room)
			node.set("actor" if key is String else "object_uid", key)


## Has a predicted projectile's instance, with any trail that it has drawn, follow the server's.
func _hand_over(predicted_uid: int, uid: int) -> void:
	_instances[uid] = _instances[predicted_uid]
	_instances.erase(predicted_uid)
	if is_instance_valid(_instances[uid].node):
		_bind(_instances[uid].node, uid)


func _remove(key: Variant) -> void:
	var instance: Variant = _instances[key].node
	_instances.erase(key)
	if is_instance_valid(instance):
		if key is String:
			despawned.emit(key, instance)
		# The instance's scripts would otherwise run once more, and find no state to read.
		instance.process_mode = PROCESS_MODE_DISABLED
		instance.queue_free()
