extends RefCounted
## A server that sends only what a test tells it to, and the clock of the room that joins it.

const MessagePack := preload("../addons/castline/wire/message_pack.gd")

var room := CastlineRoom.new()
## Every socket that the room has opened.
var links: Array[Link] = []
var link: Link:
	get:
		return links[-1]
var milliseconds := 1000
## The names of the events that the room has emitted.
var heard: Array[String] = []


## Both ends of one socket.
class Link:
	extends "../addons/castline/wire/socket.gd"

	var url: String
	var sent: Array[Dictionary] = []
	## The code with which the client closed the socket.
	var closed_with := 0
	## The code with which the server closed the socket.
	var code := 0
	var inbox: Array[PackedByteArray] = []

	func open(address: String, _tls: TLSOptions) -> bool:
		url = address
		return true

	func receive() -> Array[PackedByteArray]:
		var messages := inbox
		inbox = []
		return messages

	func is_open() -> bool:
		return code == 0

	func close_code() -> int:
		return code

	func send(message: PackedByteArray) -> void:
		sent.append(MessagePack.decode(message))

	func close(close_with: int) -> void:
		closed_with = close_with

	## Returns each command that was sent as its type or input, any value, and its `seq`.
	func commands() -> Array[String]:
		var words: Array[String] = []
		for message in sent:
			if message.has("value"):
				words.append("%s=%s #%d" % [message.input, message.value, message.seq])
			elif message.has("seq"):
				words.append("%s #%d" % [message.type, message.seq])
		return words


func _init(parent: Node) -> void:
	room._seconds = _read_clock
	room._new_socket = _new_link
	room.event.connect(_on_event)
	parent.add_child(room)
	# The room needs its clock for as long as it lives.
	room.set_meta("server", self)


## Starts a join and opens its socket, but leaves the server's answer to the test.
func begin_join(options := {}) -> void:
	room.join("ws://first/v1/rooms/a/ws", options)
	poll()


func join(welcome: Dictionary, options := {}) -> CastlineRoom:
	begin_join(options)
	say(welcome)
	return room


## Delivers a message to the client, and then closes the socket if there is a [param code].
func say(message: Variant, code := 0) -> void:
	link.inbox.append(MessagePack.encode(message))
	link.code = code
	poll()


func say_tick(tick: int, events := [], ack: Variant = null, actors := []) -> void:
	say({"type": "tick", "tick": tick, "events": events, "ack": ack, "actors": actors})


func drop(code := 1006) -> void:
	link.code = code
	poll()


## Advances the clock, with a frame every [param frame] milliseconds.
func wait(duration: int, frame := 10) -> void:
	for passed in range(0, duration, frame):
		milliseconds += mini(frame, duration - passed)
		poll()


func poll() -> void:
	room.notification(Node.NOTIFICATION_INTERNAL_PROCESS)


func _read_clock() -> float:
	return milliseconds / 1000.0


func _new_link() -> Link:
	links.append(Link.new())
	return link


func _on_event(event: Dictionary) -> void:
	heard.append(event.event)
