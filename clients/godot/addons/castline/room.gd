# gdlint: disable=max-public-methods
class_name CastlineRoom
extends Node
## One player's or spectator's view of a room on a Castline server, and the way to send it commands.
##
## Add the node to the tree and call [method join]. The node reads the socket once a frame, even
## while the tree is paused, and keeps its copy of the state up to date whether or not you listen.
## [codeblock]
## room.join("ws://127.0.0.1:8000/v1/rooms/arena/ws", {"name": "ana"})
## await room.joined
## room.input("attack")
## [/codeblock]
## States and events are dictionaries with the server's field names. Where there is nothing to
## return, a member gives an empty string, array or dictionary. Most commands return a sequence
## number, or `seq`. If the server refuses a command, an `error` event carries its `seq`.

## The server has admitted the player, and the room's state can be read.
signal joined
## Something has happened in the room. The dictionary's `event` field says what.
signal event(event: Dictionary)
## The connection was lost, and the room is trying to resume.
signal dropped
## The room has resumed, or a rematch has begun. Events were missed, but the state is up to date.
signal resumed
## The join has failed, or the session is over. [param error] is a word for your code to test, such
## as `room_full`, and is empty if the room closed or the player left. [param message] is for
## people.
signal closed(error: String, message: String)

# Godot prefers a project's global class, such as `Actor`, to a script's own constant of that name.
# Every private type in this addon therefore starts with an underscore.
const _Refusals := preload("prediction/refusals.gd")
const _Session := preload("session.gd")
const _Socket := preload("wire/socket.gd")

const _OPTION_TYPES := {
	"name": [TYPE_STRING, TYPE_STRING_NAME],
	"ticket": [TYPE_STRING],
	"resume": [TYPE_STRING],
	"spectate": [TYPE_BOOL],
	"game": [TYPE_STRING, TYPE_STRING_NAME],
	"version": [TYPE_STRING, TYPE_STRING_NAME],
	"follow": [TYPE_STRING],
	"predict": [TYPE_BOOL],
	"snapshots": [TYPE_BOOL],
	"resume_for": [TYPE_FLOAT, TYPE_INT],
	"interpolation": [TYPE_FLOAT, TYPE_INT],
	"tls": [TYPE_OBJECT],
}
const _AIM_FIELDS := {"at": "a Vector2 `at`", "angle": "an `angle`", "target": "an id as `target`"}
## The room reads the socket before other nodes process, so that they all draw the same state.
const _PRIORITY := -100

## The id of this player's actor. It is empty for a spectator.
var actor: String:
	get:
		return _text(_session.welcome.get("actor"))
## The ids of all the actors that this player can see, including the player's own.
var actors: Array[String]:
	get:
		return _session.mirror.actors.keys()
## The game's description: its kinds of actor, skills, animation clips, walls and key bindings.
var game: Dictionary:
	get:
		return _session.welcome.get("game", {})
## The secret with which the option `resume` takes this seat back. Each resume replaces it.
var resume_token: String:
	get:
		return _session.connection.token
## The match's id, which changes with a rematch.
var match_id: String:
	get:
		return _text(_session.welcome.get("match"))
## How many ticks the server runs in a second.
var tick_rate: int:
	get:
		return _session.mirror.game.tick_rate
## The server's tick whose events are arriving about now, with a fraction.
var now: float:
	get:
		return _session.clock.now()
## [member now], rounded down to a whole tick.
var tick: int:
	get:
		return floori(now)
## The shortest of the last four round trips to the server, in seconds.
var latency: float:
	get:
		return _session.clock.latency
## The `seq` of the latest command that the server has run or refused, or 0.
var ack: int:
	get:
		return _session.mirror.ack
## False before the join, while the room is reconnecting, and after the session has ended.
var is_online: bool:
	get:
		return _session.connection.is_up
## The phase that the match is in. It is empty if the game has no phases.
var phase: String:
	get:
		return _text(_session.mirror.room.get("phase"))
## The tick on which the phase runs out, or -1 if the phase has no fixed length.
var phase_ends: int:
	get:
		var ends: Variant = _session.mirror.room.get("ends")
		return -1 if ends == null else ends
## The room's variables, such as a score, by name.
var variables: Dictionary:
	get:
		return _session.mirror.room.variables.duplicate()
## The data that the room's scripts publish. An actor's cues are in that actor's state.
var cues: Array:
	get:
		return _session.mirror.room.cues.duplicate()
## How the match ended. It is empty while the match is being played.
var result: Dictionary:
	get:
		return _session.mirror.room.result if _session.mirror.room.result else {}
## The projectiles and areas that this player can see, at their current positions. The player's own
## projectiles that the server has not reported yet are marked `predicted`, and have negative uids.
var objects: Array[Dictionary]:
	get:
		return _session.own.projectiles.objects()
## Whether the player's actor is shown ahead of the server. Each join sets it from its `predict`.
var predicts: bool:
	get:
		return _session.player.predicts
	set(is_on):
		_session.player.predicts = is_on
## The moment, in ticks, at which the player's own actor is shown. It is a round trip after
## [member now] while the actor is predicted.
var predicted_now: float:
	get:
		return _session.clock.arrival() if _session.player.is_predicting() else now
## The closed doors, and the walls in sight that effects have put up. The fixed walls are in the
## `space` of [member game].
var walls: Array:
	get:
		return _session.mirror.walls.standing.duplicate()
## The skills that the player has just used and that are expected to start.
var windups: Array[Dictionary]:
	get:
		return _session.player.windups.duplicate(true)
## The total distance by which the server has corrected this player's predicted position.
var corrected: float:
	get:
		return _session.player.corrected

## Tests replace these two, to step the clock and to play the server.
var _seconds := _read_clock
var _new_socket: Callable = _Socket.new
var _session := _Session.new("", {}, _seconds, _new_socket)
## The callables that [method on] was given, by the name of their event.
var _handlers: Dictionary[String, Array] = {}


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = _PRIORITY
	_session.connection.close(false)


func _notification(what: int) -> void:
	# The internal process also runs for a script that extends this one and has its own `_process`.
	if what == NOTIFICATION_INTERNAL_PROCESS:
		# A handler may join another room. This variable keeps the old session alive until it
		# returns.
		var session := _session
		session.poll()
	elif what == NOTIFICATION_PREDELETE and _session.heard.is_connected(_on_heard):
		_session.heard.disconnect(_on_heard)
		_session.connection.close(false)


## Starts to join the room at [param url], like `ws://HOST:PORT/v1/rooms/ROOM/ws`, after leaving any
## other. Either [signal joined] or [signal closed] follows on a later frame.
## [br][br]
## The options are `name`, `ticket`, `resume`, `spectate`, `game`, `version`, `snapshots`, `follow`,
## `predict`, `resume_for`, `interpolation` and `tls`. With none, the player joins as a guest. A
## wrong option gives [constant ERR_INVALID_PARAMETER], and nothing else happens.
func join(url: String, options := {}) -> Error:
	for key: Variant in options:
		if key not in _OPTION_TYPES:
			var known := ", ".join(_OPTION_TYPES.keys())
			push_error("Castline: join() has no option '%s'; it has %s" % [key, known])
			return ERR_INVALID_PARAMETER
		if typeof(options[key]) not in _OPTION_TYPES[key]:
			var wanted := type_string(_OPTION_TYPES[key][0])
			push_error("Castline: the option '%s' must be of type %s" % [key, wanted])
			return ERR_INVALID_PARAMETER
	leave()
	_session = _Session.new(url.strip_edges(), options.duplicate(), _seconds, _new_socket)
	_session.repeats_held = "action" in _handlers
	_session.joined.connect(_on_joined)
	_session.heard.connect(_on_heard)
	set_process_internal(true)
	return OK


## Leaves the room for good, and the server removes the player's actor. Freeing the node does too.
func leave() -> void:
	_session.connection.close(false)


## Ends this session but keeps its seat, which [member resume_token] can take back for a while.
func disconnect_from_room() -> void:
	_session.connection.close(true)


## Returns an actor's state as the server has it, with no prediction. The default is this player's
## actor, on the current tick. A later tick gives the state as it will be if nothing else happens.
func state(actor_id := "", at_tick := -1) -> Dictionary:
	var mirror := _session.mirror
	if at_tick >= 0 and at_tick < mirror.tick:
		push_error("Castline: tick %d is past; the state is at %d" % [at_tick, mirror.tick])
		return {}
	var id := _or_own(actor_id)
	return mirror.actors[id].state(tick if at_tick < 0 else at_tick) if id in mirror.actors else {}


## Returns the state of this player's actor with its skills, its channels and the stats that its
## skills cost as they are predicted. Everything else is as in [method state].
func predicted_state() -> Dictionary:
	var shown := state()
	if shown:
		for part: String in ["skills", "channels", "stats"]:
			shown[part] = _own_state()[part].duplicate(true)
	return shown


## Returns an actor's kind, which costs less than a copy of its whole [method state].
func kind(actor_id := "") -> String:
	var id := _or_own(actor_id)
	return _session.mirror.actors[id].fields.kind if id in _session.mirror.actors else ""


## Returns the `x`, `y` and `facing` at which to draw an actor's body on this frame. This player's
## actor is predicted, and the others are interpolated slightly in the past.
func pose(actor_id := "") -> Dictionary:
	return _session.pose(_or_own(actor_id))


## Returns what each animation layer of an actor is playing on this frame. The default
## [param controller] is the actor's first.
func clips(actor_id := "", controller := "") -> Array[Dictionary]:
	return _session.clips(_or_own(actor_id), controller)


## Returns the game's description of each layer that [method clips] returns, in the same order.
func layers(actor_id := "", controller := "") -> Array:
	var drawn := _session.drawn_controller(_or_own(actor_id), controller)
	return drawn.layers() if drawn else []


## Returns one of the [member objects] by its `uid`.
func object(uid: int) -> Dictionary:
	return _session.own.projectiles.object(uid)


## Returns how much of a skill's cooldown has passed, from 0 (just started) to 1 (ready).
func cooldown(skill: String) -> float:
	var running: Variant = _own_state().get("skills", {}).get(skill, {}).get("cooldown")
	if running == null or running.ends <= running.started:
		return 1.0
	return clampf(inverse_lerp(running.started, running.ends, predicted_now), 0.0, 1.0)


## Returns why a press of a skill's key would be refused now, as a `reason`, a `message` for the
## player and any `cause`. It is empty if the press would start the skill, at once or from a queue.
func refusal(skill: String) -> Dictionary:
	var own := _own_state()
	var outlook := _session.player.outlook()
	if own.is_empty():
		return {"reason": "unknown_actor", "message": "You have no character"}
	return _Refusals.new(game, own, skill, (outlook.horizon if outlook else tick) + 1).refusal()


## Calls [param handler] with each event of this name, or with every event for `*`. A handler of
## `action` is also called on each tick that an action stays held, with `repeated` set.
func on(event_name: String, handler: Callable) -> void:
	_handlers.get_or_add(event_name, []).append(handler)
	_session.repeats_held = "action" in _handlers


## Removes a handler that [method on] was given. A freed object's handlers go by themselves.
func off(event_name: String, handler: Callable) -> void:
	_handlers.get(event_name, []).erase(handler)
	if not _handlers.get(event_name):
		_handlers.erase(event_name)
	_session.repeats_held = "action" in _handlers


## Presses, moves or releases one of the game's inputs, which keeps its value until it is set again.
## [param value] is from -1 to 1, and 0 or false releases the input.
func input(input_name: String, value: float = 1.0) -> void:
	if absf(value) <= 1.0:
		if _session.player.input(input_name, value):
			_session.announce()
	else:
		push_error("Castline: an input's value is from -1 to 1, not %s" % value)


## Sets the movement stick, which is the inputs `move_x` and `move_y`. Positive [param y] is up.
func move(x: float, y: float) -> void:
	input("move_x", x)
	input("move_y", y)


## Walks to a point of the room, by a path that the server finds. A walking input ends the walk, and
## so does a point that is not finite, such as [constant Vector2.INF].
func go_to(at: Vector2) -> int:
	return _session.player.go_to([at.x, at.y] if at.is_finite() else [])


## Aims `at` a point of the room, or along an `angle` in degrees anticlockwise from +x. With
## neither, the actor faces the way that it walks.
func aim(where := {}) -> int:
	return _send_aimed({"type": "aim"}, where, ["at", "angle"])


## Selects an actor as the player's target. An empty id clears the target.
func target(actor_id: String) -> int:
	return _session.player.send({"type": "target", "target": _id_or_null(actor_id)})


## Asks to be sent what is near an actor, in a game that has `space.interest`. An empty id stops.
func follow(actor_id: String) -> int:
	return _session.connection.follow(actor_id)


## Uses a skill that the actor's kind lists in `buttons`. [param on_what] may give the `target` to
## use it on, or a point to use it `at`.
func use(skill: String, on_what := {}) -> int:
	var seq := _send_aimed({"type": "use", "skill": skill}, on_what, ["at", "target"])
	if seq:
		_session.player.guess_windup(skill, seq)
		_session.announce()
	return seq


## Releases a skill that is being held, such as a guard.
func stop(skill: String) -> int:
	var seq := _session.player.send({"type": "stop", "skill": skill})
	_session.announce()
	return seq


## Sends one of the messages that the game's server code declares. If the message cannot be
## encoded or is over 4,096 bytes, the result is 0.
func send(message_name: String, data := {}) -> int:
	var fields := {"type": "message", "name": message_name, "data": data.duplicate(true)}
	return _session.connection.command(fields)


## Says that this player is ready for the phase to end, or takes that back.
func set_ready(is_ready := true) -> int:
	return _session.connection.command({"type": "ready", "ready": is_ready})


## Turns this player's actor into one of the kinds that the current phase offers.
func choose(kind_name: String) -> int:
	return _session.connection.command({"type": "choose", "kind": kind_name})


## Changes the display name of a guest's actor.
func rename(display_name: String) -> int:
	return _session.connection.command({"type": "rename", "name": display_name})


## Measures one round trip, in seconds. Call it with `await`. It gives NAN if the session ends
## first.
func ping() -> float:
	var session := _session
	var id := session.ping()
	while not session.connection.is_over:
		var pong: Array = await session.ponged
		if pong[0] >= id:
			return pong[1]
	return NAN


func _on_joined() -> void:
	joined.emit()


func _on_heard(heard: Dictionary) -> void:
	for key: String in [heard.event, "*"]:
		for handler: Callable in _handlers.get(key, []).duplicate():
			if handler.is_valid():
				handler.call(heard)
			else:
				off(key, handler)
	event.emit(heard)
	match heard.event:
		"dropped":
			dropped.emit()
		"resumed":
			resumed.emit()
		"closed":
			# A failure that no code hears of would look like a game that hangs.
			if heard.error and not closed.has_connections() and "closed" not in _handlers:
				push_warning("Castline: " + heard.message)
			closed.emit(_text(heard.error), heard.message)


## Returns the predicted state, or the server's while nothing is predicted. It may be shared.
func _own_state() -> Dictionary:
	var outlook := _session.player.outlook()
	return outlook.shown_state() if outlook else state()


## Adds a game's own fields to a command and sends it, unless the predictor could not read them.
func _send_aimed(command: Dictionary, fields: Dictionary, keys: Array) -> int:
	for key: Variant in fields:
		var value: Variant = fields[key]
		if value is Vector2 or value is Vector2i:
			value = [value.x, value.y]
		if key not in keys or not _suits(key, value):
			var takes := " or ".join(
				keys.map(func(known: String) -> String: return _AIM_FIELDS[known])
			)
			push_error("Castline: %s() takes %s, not %s" % [command.type, takes, fields])
			return 0
		command[key] = _id_or_null(_text(value)) if key == "target" else value
	return _session.player.send(command.duplicate(true))


static func _suits(key: String, value: Variant) -> bool:
	if key == "at":
		return value is Array and value.size() == 2 and value.all(_is_number)
	return _is_number(value) if key == "angle" else value == null or value is String


static func _is_number(value: Variant) -> bool:
	return value is int or (value is float and is_finite(value))


func _or_own(actor_id: String) -> String:
	return actor_id if actor_id else actor


static func _id_or_null(actor_id: String) -> Variant:
	if actor_id:
		return actor_id
	return null


static func _text(value: Variant) -> String:
	return "" if value == null else value


static func _read_clock() -> float:
	return Time.get_ticks_usec() / 1e6
