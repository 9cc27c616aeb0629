extends RefCounted
## Everything that one call of [method CastlineRoom.join] sets up.
##
## A session ties four parts together. The connection holds the socket and resumes when it drops.
## The mirror is the local copy of the server's state. The clock estimates the server's tick. The
## local player sends the player's commands and predicts their outcome.

## An event from the server, or one of the client's own: `error`, `dropped`, `resumed` or `closed`.
signal heard(event: Dictionary)
signal joined
## A pong has arrived, or the session has ended and [param seconds] is NAN.
signal ponged(id: int, seconds: float)

const _Clock := preload("prediction/clock.gd")
const _Connection := preload("wire/connection.gd")
const _Controller := preload("mirror/controller.gd")
const _LocalPlayer := preload("prediction/local_player.gd")
const _Mirror := preload("mirror/mirror.gd")
const _OwnActor := preload("prediction/own_actor.gd")
const _State := preload("predictor/state.gd")

const PING_SECONDS := 1.0
## Held actions are repeated for at most this far back, so that a frozen game gets no flood.
const LONGEST_CATCH_UP_SECONDS := 1
const REPEAT := {
	"triggered": false, "pressed": true, "released": false, "valid": true, "repeated": true
}
## With an `interpolation`, these events of other actors wait until the actor is drawn at their
## tick.
const DELAYED_EVENTS := ["phase", "hit", "motion", "clip", "clip_event", "mix", "controller"]

var connection: _Connection
var clock: _Clock
var mirror := _Mirror.new()
var player: _LocalPlayer
var own: _OwnActor
## The latest welcome. It is empty until the player has joined.
var welcome := {}
## Whether an `action` event is made up for each tick on which an action stays held.
var repeats_held := false

var _seconds: Callable
## How many seconds in the past other actors are drawn, or null for the default.
var _interpolation: Variant
## When each ping that awaits its pong was sent, by id.
var _pings: Dictionary[int, float] = {}
var _last_ping_id := 0
var _last_ping_at := 0.0
var _repeated_through := 0
var _delayed: Array[Dictionary] = []
## The news of the player's actor that is being announced.
var _news: Array[Dictionary] = []


func _init(url: String, options: Dictionary, seconds: Callable, new_socket: Callable) -> void:
	_seconds = seconds
	_interpolation = options.get("interpolation")
	var predicts: bool = options.get("predict", true)
	var wishes := options.merged({"prediction": _State.RULES_VERSION if predicts else 0})
	connection = _Connection.new(url, wishes, seconds, new_socket)
	clock = _Clock.new(seconds)
	player = _LocalPlayer.new(connection, clock, seen_tick)
	player.predicts = predicts
	own = _OwnActor.new(player, clock, seconds)
	connection.received.connect(_on_received)
	connection.dropped.connect(_emit.bind("dropped", {}))
	connection.ended.connect(_on_ended)


func poll() -> void:
	connection.poll()
	player.settle()
	announce()
	_release_delayed(func(event: Dictionary) -> bool: return event.tick <= seen_tick())
	if connection.is_up:
		# Repeats stay a tick behind the clock, so that none precedes a slightly late release.
		_repeat_held(floori(clock.now()) - 1, [])
		if _seconds.call() - _last_ping_at >= PING_SECONDS:
			ping()


## Returns the tick at which other actors are drawn.
func seen_tick() -> float:
	if _interpolation == null:
		var tick_rate: float = mirror.game.tick_rate
		return clock.now() - 1.0 - ceilf(tick_rate / mirror.game.get("send_rate", tick_rate))
	return clock.now() - _interpolation * mirror.game.tick_rate


func pose(id: String) -> Dictionary:
	if id not in mirror.actors:
		return {}
	return player.pose() if id == mirror.own else mirror.actors[id].trail.at(seen_tick())


func clips(id: String, controller: String) -> Array[Dictionary]:
	var drawn := drawn_controller(id, controller)
	if drawn == null:
		return []
	if id == mirror.own:
		return own.clips(mirror.actors[id].controller_name(controller))
	return drawn.playing(_drawn_tick(id))


## Returns an actor's controller as it was at the moment that is being drawn, or null.
func drawn_controller(id: String, controller: String) -> _Controller:
	if id not in mirror.actors:
		return null
	var actor := mirror.actors[id]
	return actor.controller_at(actor.controller_name(controller), _drawn_tick(id))


## Emits the predicted events that have come due.
func announce() -> void:
	_announce(own.news())


## Sends a ping if the socket is up, and returns its id. Any later pong answers a ping that was
## lost.
func ping() -> int:
	_last_ping_id += 1
	_last_ping_at = _seconds.call()
	if connection.is_up:
		_pings[_last_ping_id] = _last_ping_at
		connection.send({"type": "ping", "id": _last_ping_id})
	return _last_ping_id


## Another actor's clips are those of the same past moment as its pose.
func _drawn_tick(id: String) -> float:
	if id == mirror.own or (mirror.game.space == null and _interpolation == null):
		return clock.now()
	return maxf(seen_tick(), mirror.actors[id].trail.start())


func _on_received(message: Dictionary) -> void:
	match message.get("type"):
		"welcome":
			_take_welcome(message)
		"tick":
			_take_tick(message)
		"prediction":
			player.forecast.take(message)
		"pong" when message.id in _pings:
			var sent := _pings[message.id]
			_pings.erase(message.id)
			clock.record_pong(sent, message.get("tick"))
			ponged.emit(message.id, _seconds.call() - sent)
		# A room closes when its match is over, and that is no error.
		"error" when message.error != "room_closed" or mirror.room.result == null:
			message.erase("type")
			_emit("error", message)


## Replaces the whole local state with the one that the server sends on a join and on each resume.
func _take_welcome(message: Dictionary) -> void:
	_release_delayed(func(_event: Dictionary) -> bool: return true)
	var is_resume := not welcome.is_empty()
	welcome = message
	mirror = _Mirror.new(message)
	clock.start(message.tick, message.tick_rate)
	_repeated_through = message.tick
	_pings.clear()
	# Besides measuring the latency, this tells the server that it can revoke the previous token.
	ping()
	player.restart(mirror)
	own.restart(mirror)
	if is_resume:
		_emit("resumed", {})
	else:
		joined.emit()


func _take_tick(message: Dictionary) -> void:
	if clock.record_tick(message.tick):
		ping()
	_repeat_held(message.tick - 1, [])
	var events := player.apply_tick(message)
	# The prediction takes the events in first, so that no handler sees a projectile twice.
	var news := own.confirm(events)
	for event in events:
		# No event of an actor may follow its despawn.
		if event.event == "despawn":
			_release_delayed(func(earlier: Dictionary) -> bool: return earlier.actor == event.actor)
		if _interpolation and event.event in DELAYED_EVENTS and event.actor != welcome.actor:
			_delayed.append(event)
		elif not connection.is_over:
			heard.emit(event)
	_announce(news)
	_repeat_held(message.tick, events)


## A handler may give a command, whose news then comes last.
func _announce(news: Array[Dictionary]) -> void:
	var is_announcing := not _news.is_empty()
	_news.append_array(news)
	while _news and not is_announcing:
		if not connection.is_over:
			heard.emit(_news[0].merged({"actor": welcome.actor}))
		_news.pop_front()


func _release_delayed(is_due: Callable) -> void:
	var waiting := _delayed
	var due: Array[Dictionary] = []
	_delayed = []
	for event in waiting:
		(due if is_due.call(event) else _delayed).append(event)
	for event in due:
		heard.emit(event)


## Emits an `action` event for every held action, on each tick up to [param until] that has not had
## its repeats. An action with a real event in [param received], that tick's events, is left out.
func _repeat_held(until: int, received: Array[Dictionary]) -> void:
	var first := maxi(
		_repeated_through + 1, until - LONGEST_CATCH_UP_SECONDS * mirror.game.tick_rate
	)
	_repeated_through = maxi(_repeated_through, until)
	if not repeats_held or connection.is_over:
		return
	var real := {}
	for event in received:
		if event.event == "action":
			real[[event.actor, event.action]] = true
	for tick in range(first, until + 1):
		for id in mirror.actors:
			var actions: Dictionary = mirror.actors[id].fields.actions
			for action: String in actions:
				if actions[action].pressed and not real.has([id, action]):
					var event := {"tick": tick, "event": "action", "actor": id, "action": action}
					heard.emit(event.merged(REPEAT))


func _on_ended(failure: Dictionary) -> void:
	_release_delayed(func(_event: Dictionary) -> bool: return true)
	ponged.emit(_last_ping_id, NAN)
	_emit("closed", failure.merged({"error": null, "message": "the room has closed, or was left"}))


func _emit(name: String, fields: Dictionary) -> void:
	heard.emit({"tick": mirror.tick, "event": name, "actor": welcome.get("actor")}.merged(fields))
