extends RefCounted
## The client's copy of a room's state.
##
## The mirror starts from the welcome message, and each tick's events keep it up to date. It does no
## I/O and reads no clock.

const _Actor := preload("actor.gd")
const _Fields := preload("fields.gd")
const _Unpacker := preload("../wire/unpacker.gd")
const _Walls := preload("walls.gd")

## What a room holds until the server has welcomed the player.
const NO_WELCOME := {
	"game": {"tick_rate": 1, "space": null, "names": {}},
	"tick": 0,
	"ack": null,
	"has_actor": false,
	"room": {"variables": {}, "cues": [], "result": null},
	"actors": [],
}

var game: Dictionary
var actors: Dictionary[String, _Actor] = {}
var walls: _Walls
var tick: int
## The `seq` of the latest command that the server has dealt with, or 0.
var ack := 0
## The id of the player's own actor. It is empty once that actor despawns, even if a new actor
## takes the same id.
var own := ""
## The state that belongs to no actor: `variables`, `cues`, `result`, and any `phase` and `ends`.
var room: Dictionary

## The projectiles and areas, by uid. Each was at its `x` and `y` on its `tick`.
var _objects: Dictionary[int, Dictionary] = {}
## The actors that have despawned on this tick. One pass over the room clears references to them.
var _gone := {}
var _unpacker: _Unpacker


func _init(welcome := NO_WELCOME) -> void:
	game = welcome.game
	tick = welcome.tick
	if welcome.ack != null:
		ack = welcome.ack
	if welcome.has_actor:
		own = welcome.actor
	room = welcome.room
	walls = _Walls.new(welcome)
	for shown: Dictionary in room.get("objects", []):
		_objects[shown.uid] = shown.merged({"tick": tick})
	_unpacker = _Unpacker.new(game.names, welcome.get("numbers", {}), _playing_before)
	_take_states(welcome.actors)


## Applies a tick, and returns its events unpacked.
func apply(message: Dictionary) -> Array[Dictionary]:
	tick = message.tick
	if message.get("ack") != null:
		ack = message.ack
	var events: Array[Dictionary] = []
	for packed: Variant in message.events:
		var event := _unpacker.unpack(tick, packed)
		if event:
			_apply(event)
			events.append(event)
	_forget_gone()
	_take_states(message.get("actors", []))
	return events


## Returns the player's own actor, or null if there is none.
func own_actor() -> _Actor:
	return actors.get(own)


## Returns the uids of the projectiles and areas, in order.
func object_uids() -> Array[int]:
	var uids := _objects.keys()
	uids.sort()
	return uids


## Returns one projectile or area at a moment, or an empty dictionary if it has ended.
func object(uid: int, at: float) -> Dictionary:
	var shown: Dictionary = _objects.get(uid, {}).duplicate()
	if shown:
		var seconds: float = (at - shown.tick) / game.tick_rate
		shown.x += shown.vx * seconds
		shown.y += shown.vy * seconds
		shown.erase("tick")
	return shown


func _apply(event: Dictionary) -> void:
	match event.event:
		"despawn":
			actors.erase(event.actor)
			_gone[event.actor] = true
			if own == event.actor:
				own = ""
		# After a spawn, the id stands for a new actor.
		"spawn" when _gone.has(event.actor):
			_forget_gone()
		"object" when event.change == "ended":
			_objects.erase(event.uid)
		"object":
			_objects[event.uid] = _without(event, ["event", "actor", "change"])
		"wall":
			walls.apply(event)
		"variable":
			room.variables[event.variable] = event.value
		"room_phase":
			room.merge(_Fields.picked(event, ["phase", "ends"]), true)
		"result":
			room.result = _without(event, ["event", "actor"])
		"cue" when event.actor == null:
			room.cues = _Fields.with_cue(room.cues, event)
		# An actor that appeared on this tick is not here yet. Its state follows the tick's events.
		_ when event.get("actor") != null and event.actor in actors:
			actors[event.actor].apply(event)


func _forget_gone() -> void:
	if _gone.is_empty():
		return
	for actor: _Actor in actors.values():
		actor.forget(_gone)
	for shown: Dictionary in _objects.values():
		if _gone.has(shown.source):
			shown.source = null
	_gone.clear()


func _take_states(states: Array) -> void:
	for state: Dictionary in states:
		var id: String = state.actor
		if id in actors:
			actors[id].take_state(state, tick)
		else:
			actors[id] = _Actor.new(game, state, id == own, tick)


func _playing_before(clip_event: Dictionary) -> Dictionary:
	var actor: _Actor = actors.get(clip_event.actor)
	if actor == null or clip_event.controller not in actor.controllers:
		return {}
	return actor.controllers[clip_event.controller].playing_on(clip_event.layer, clip_event.tick)


static func _without(event: Dictionary, keys: Array) -> Dictionary:
	var fields := event.duplicate(true)
	for key: String in keys:
		fields.erase(key)
	return fields
