extends RefCounted
## One player's session with a room, which may span many sockets.
##
## The server keeps a dropped player's place in the room, called a seat, for a while. Each welcome
## carries a resume token for that seat. After a drop, the client reconnects with exponential
## backoff and joins with the token. The new welcome holds the room's whole state.
##
## Each command has a sequence number, `seq`, and is kept until the server's `ack` reaches that
## number. After a resume the client sends the unacknowledged commands again, so none is lost or run
## twice. It also sends the inputs that are still held, which the server released at the drop.
##
## A press or a use lapses if it is held up, so that it does not fire seconds after the player gave
## it. The client drops a stale one instead of sending it again. One that is already on its way
## carries `expires`, by which the server drops it.
##
## Nothing happens between two calls of [method poll].

signal received(message: Dictionary)
## The server had let go of inputs that are still held, and new commands have pressed them again.
signal pressed_again
## The socket was lost, and the connection has started trying to resume.
signal dropped
## The session is over for good. [param failure] has an `error` and a `message`, and is empty if the
## room closed or the player left.
signal ended(failure: Dictionary)

const _Expander := preload("expander.gd")
const _MessagePack := preload("message_pack.gd")
const _Socket := preload("socket.gd")

const NORMAL_CLOSE := 1000
## Resuming is pointless after a normal close, a refusal or kick, and a message that was too large.
const FINAL_CLOSES: Array[int] = [NORMAL_CLOSE, 1008, 1009]
## The code with which the client closes a socket and keeps the seat.
const GIVING_UP_CLOSE := 4000
const LARGEST_MESSAGE_BYTES := 4096
const MOST_UNACKED_COMMANDS := 1000
const KEPT_FOLLOWS := 16
const SILENCE_TIMEOUT_SECONDS := 5.0
const WELCOME_TIMEOUT_SECONDS := 10.0
## No frame counts as more silence than this, so that a frozen game is not taken for a dead link.
const LONGEST_FRAME_SECONDS := 1.0
const MOST_REDIRECTS := 8
const DEFAULT_RESUME_SECONDS := 30.0
const FIRST_BACKOFF_SECONDS := 0.05
const LONGEST_BACKOFF_SECONDS := 2.0
## A press that is this much later than usual is no longer what the player wants.
const LAPSE_SECONDS := 1.0
## What a developer can do about each of these error codes from the server.
const ADVICE := {
	"unauthorized": "get a new ticket from your backend, or start the server with --allow-guests",
	"unknown_room": "make the room over REST before signing a ticket for it",
	"server_full": "try again later, or on another server",
	"rate_limited": "wait a second before trying again",
}

## True from a welcome until that socket is lost.
var is_up := false
var is_over := false
## The latest value of each input that the player has set.
var held: Dictionary[String, float] = {}
## The token with which to resume. It is empty while the player has no seat.
var token: String

var _url: String
var _options: Dictionary
var _seconds: Callable
var _new_socket: Callable
var _socket: _Socket
var _socket_url: String
var _expander: _Expander
var _has_opened := false
var _was_welcomed := false
var _seq := 0
## The commands that await their ack. Each has its `message`, and the time when it was `given`.
var _unacked: Array[Dictionary] = []
## The actor of each recent `follow` that was not refused, by its `seq`. Each join names the last.
var _follows: Dictionary[int, String] = {}
## The error in the latest message, if it was one. A server says why just before it closes a socket.
var _close_reason := {}
## The commands that wait for the time [member _flush_at] before they are sent.
var _held_back: Array[PackedByteArray] = []
var _flush_at := INF
var _polled_at: float
var _silent_seconds := 0.0
var _redirects := 0
var _retry_at := INF
var _give_up_at := INF
var _backoff := FIRST_BACKOFF_SECONDS
## The backoff has dice of its own, so that it takes no number from a game's seeded sequence.
var _dice := RandomNumberGenerator.new()


## The first socket is opened by the first [method poll].
func _init(url: String, options: Dictionary, seconds: Callable, new_socket: Callable) -> void:
	_url = url
	_options = options
	_seconds = seconds
	_new_socket = new_socket
	token = options.get("resume", "")
	_follows[0] = options.get("follow", "")
	_polled_at = _seconds.call()
	_retry_at = _polled_at


## Reads what has arrived, and does whatever has fallen due.
func poll() -> void:
	var now: float = _seconds.call()
	_silent_seconds += minf(now - _polled_at, LONGEST_FRAME_SECONDS)
	_polled_at = now
	if now >= _flush_at:
		_flush()
	if now >= _retry_at:
		_open(_url)
	var socket := _socket
	if socket == null:
		return
	var messages := socket.receive()
	if socket.is_open() and not _has_opened:
		_has_opened = true
		send(_join_message())
	for bytes in messages:
		_receive(_expander.decode(bytes))
		# A redirect or a game's handler may have replaced or closed the socket.
		if socket != _socket:
			return
	var code := socket.close_code()
	if code != 0:
		var failure := _failure("disconnected", "the link closed with code %d" % code)
		_lose_socket(code, failure if _has_opened else _unreachable())
	elif _silent_seconds > (SILENCE_TIMEOUT_SECONDS if is_up else WELCOME_TIMEOUT_SECONDS):
		var failure := _failure("disconnected", "the server has fallen silent")
		_lose_socket(GIVING_UP_CLOSE, failure if _has_opened else _unreachable())


## Ends the session. The close code tells the server whether to keep the seat.
func close(keeps_seat: bool) -> void:
	_flush()
	_discard_socket(GIVING_UP_CLOSE if keeps_seat else NORMAL_CLOSE)
	_end({})


## Numbers a command, sends it and returns its `seq`, or 0 if the command cannot be sent. A command
## given while resuming is sent after the next welcome.
func command(fields: Dictionary) -> int:
	var message := fields.merged({"seq": _seq + 1})
	var bytes := _MessagePack.encode(message)
	if bytes.is_empty():
		push_error("Castline: a message may hold only numbers, text, arrays and dictionaries")
		return 0
	# The server disconnects a player for good over an oversized message.
	if bytes.size() > LARGEST_MESSAGE_BYTES:
		push_error("Castline: a message may take at most %d bytes" % LARGEST_MESSAGE_BYTES)
		return 0
	_seq += 1
	_unacked.append({"message": message, "given": _seconds.call()})
	if _unacked.size() > MOST_UNACKED_COMMANDS:
		_unacked.pop_front()
	if message.type == "input":
		held[message.input] = message.value
	if is_up:
		_held_back.append(bytes)
	if _flush_at == INF:
		_flush()
	return _seq


## Sends a `follow`, and returns its `seq`. An empty id ends the following.
func follow(actor_id: String) -> int:
	var fields := {"type": "follow", "actor": null}
	if actor_id:
		fields.actor = actor_id
	var seq := command(fields)
	if seq != 0:
		_follows[seq] = actor_id
	if _follows.size() > KEPT_FOLLOWS:
		_follows.erase(_follows.keys()[0])
	return seq


## Returns the commands that await their ack, oldest first.
func unacked() -> Array:
	return _unacked.map(func(waiting: Dictionary) -> Dictionary: return waiting.message)


## Has the commands from now on wait for this long, unless they wait already. With no time to wait,
## those that are waiting are sent at once.
func hold_back(seconds: float) -> void:
	if seconds <= 0.0:
		_flush()
	elif _flush_at == INF:
		_flush_at = _seconds.call() + seconds


## Sends a message once, with no `seq`. The message is lost if the socket is down.
func send(message: Dictionary) -> void:
	if _socket != null:
		_socket.send(_MessagePack.encode(message))


## Returns whether a command is a `use`, or an `input` that is not a release. Only these lapse.
static func is_press(fields: Dictionary) -> bool:
	return fields.type == "use" or (fields.type == "input" and fields.value != 0.0)


func _flush() -> void:
	for bytes in _held_back:
		_socket.send(bytes)
	_held_back.clear()
	_flush_at = INF


## Opens a new socket in place of any current one.
func _open(url: String) -> void:
	_discard_socket(GIVING_UP_CLOSE)
	_retry_at = INF
	_close_reason = {}
	_has_opened = false
	_socket_url = url
	_expander = _Expander.new()
	_socket = _new_socket.call()
	if not _socket.open(url, _options.get("tls")):
		_lose_socket(_Socket.BROKEN, _unreachable())


## With `heartbeat`, the server releases the player's inputs when the room's pings stop.
func _join_message() -> Dictionary:
	var message := {"type": "join", "heartbeat": true}
	var keys := ["snapshots", "prediction", "game", "version"]
	if _follows and _follows.values()[-1]:
		message["follow"] = _follows.values()[-1]
	if token:
		message["resume"] = token
	else:
		keys += ["ticket"] if _options.get("ticket") else ["name", "spectate"]
	for key: String in keys:
		if _options.get(key):
			message[key] = _options[key]
	return message


func _receive(message: Dictionary) -> void:
	_silent_seconds = 0.0
	_close_reason = {}
	match message.get("type"):
		"welcome":
			_take_welcome(message)
		"moved":
			_follow_redirect(message.url)
		"released":
			_press_again(held.keys())
		"lapsed":
			_take_lapse(message.seq)
		"tick":
			_acknowledge(message.get("ack"))
		"error":
			var advice: String = "; " + ADVICE[message.error] if message.error in ADVICE else ""
			_close_reason = _failure(message.error, message.message + advice)
			_follows.erase(message.get("seq", -1))
	if is_up:
		received.emit(message)


## Stores the new resume token, then resends the unacknowledged commands and the held inputs.
func _take_welcome(welcome: Dictionary) -> void:
	_held_back.clear()
	token = welcome.resume
	is_up = true
	_was_welcomed = true
	_give_up_at = INF
	_backoff = FIRST_BACKOFF_SECONDS
	_redirects = 0
	# A new process that joins with a saved token numbers its commands from the server's count.
	if welcome.ack != null:
		_seq = maxi(_seq, welcome.ack)
	_acknowledge(welcome.ack)
	var resent_inputs := []
	for waiting in _unacked:
		# A ping takes a stale command's place, so that the ack still reaches its `seq`.
		if is_press(waiting.message) and _seconds.call() - waiting.given > LAPSE_SECONDS:
			waiting.message = {"type": "ping", "id": 0, "seq": waiting.message.seq}
		send(waiting.message)
		if is_press(waiting.message):
			resent_inputs.append(waiting.message.get("input"))
	for input in held:
		if held[input] != 0.0 and input not in resent_inputs:
			command({"type": "input", "input": input, "value": held[input]})


## Sends again those of the inputs that the player is still holding.
func _press_again(inputs: Array) -> void:
	for input: String in inputs:
		if held[input] != 0.0:
			command({"type": "input", "input": input, "value": held[input]})
	pressed_again.emit()


## Sends a lapsed press again if it is the last word on its input.
func _take_lapse(seq: int) -> void:
	var last_seqs := {}
	for waiting in _unacked:
		last_seqs[waiting.message.get("input")] = waiting.message.seq
	_press_again(
		held.keys().filter(func(input: String) -> bool: return last_seqs.get(input) == seq)
	)


func _acknowledge(ack: Variant) -> void:
	while ack != null and _unacked and _unacked[0].message.seq <= ack:
		_unacked.pop_front()


## Joins again at another address, which a cluster names when another server has the room.
func _follow_redirect(url: String) -> void:
	_redirects += 1
	if _redirects > MOST_REDIRECTS:
		_lose_socket(
			GIVING_UP_CLOSE, _failure("unreachable", "the servers keep passing the room on")
		)
	else:
		_open(url)
		_mark_dropped()


## Ends the session, or schedules an attempt to resume it. The backoff is randomised, so that the
## clients of a restarted server do not all come back at once.
func _lose_socket(code: int, cause: Dictionary) -> void:
	var failure := _close_reason if _close_reason else cause
	var now: float = _seconds.call()
	_discard_socket(GIVING_UP_CLOSE)
	_redirects = 0
	_give_up_at = minf(_give_up_at, now + _options.get("resume_for", DEFAULT_RESUME_SECONDS))
	if code == NORMAL_CLOSE and _was_welcomed:
		_end({})
	elif not token or code in FINAL_CLOSES or failure.error == "room_failed" or now >= _give_up_at:
		_end(failure)
	else:
		_retry_at = now + _backoff * _dice.randf_range(0.5, 1.0)
		_backoff = minf(_backoff * 2.0, LONGEST_BACKOFF_SECONDS)
		_mark_dropped()


func _mark_dropped() -> void:
	if is_up:
		is_up = false
		dropped.emit()


func _discard_socket(code: int) -> void:
	if _socket != null:
		_socket.close(code)
	_socket = null
	# These have not been acknowledged, so a resume sends them.
	_held_back.clear()
	_silent_seconds = 0.0


func _end(failure: Dictionary) -> void:
	if not is_over:
		is_over = true
		is_up = false
		_retry_at = INF
		ended.emit(failure)


func _unreachable() -> Dictionary:
	var advice := "check that the server is up and the address is like ws://HOST:PORT/v1/rooms/ROOM/ws"
	return _failure("unreachable", "cannot open %s; %s" % [_socket_url, advice])


static func _failure(error: String, message: String) -> Dictionary:
	return {"error": error, "message": message}
