extends RefCounted
## One WebSocket to a server.
##
## Outside a browser, [WebSocketPeer] throws away the messages in its queue as soon as it reads the
## server's close. The last messages matter most: a match's result, the reason for a refusal, or
## the address that a room has moved to. The queue is therefore one message long, so that the peer
## reads no further until each message has been taken.
##
## A browser cannot be told to stop reading. There the queue is long, and it can overflow while a
## hidden page draws no frames. The socket then reports itself broken, and the session resumes.

## A server chooses the first of these that it knows.
const SUBPROTOCOLS := ["castline.v2.msgpack", "castline.v1.msgpack"]
## The close code of a socket that broke, or that never opened.
const BROKEN := 1006
## The largest message that can be received. Godot's default of 64 KiB is less than a big welcome.
const BUFFER_BYTES := 16 * 1024 * 1024
const MOST_QUEUED_IN_A_BROWSER := 4096

var _peer := WebSocketPeer.new()
var _has_overflowed := false


## Returns false if the address is malformed. [param tls] may be null.
func open(url: String, tls: TLSOptions) -> bool:
	_peer.supported_protocols = SUBPROTOCOLS
	_peer.inbound_buffer_size = BUFFER_BYTES
	_peer.outbound_buffer_size = BUFFER_BYTES
	_peer.max_queued_packets = MOST_QUEUED_IN_A_BROWSER if OS.has_feature("web") else 1
	return _peer.connect_to_url(url, tls) == OK


## Returns the messages that have arrived since the last call.
func receive() -> Array[PackedByteArray]:
	var messages: Array[PackedByteArray] = []
	_peer.poll()
	_has_overflowed = _peer.get_available_packet_count() >= MOST_QUEUED_IN_A_BROWSER - 1
	var size := 0
	while _peer.get_available_packet_count() > 0:
		messages.append(_peer.get_packet())
		size += messages[-1].size()
		_peer.poll()
	if _has_overflowed or (messages.size() > 2 and size * 2 > BUFFER_BYTES):
		_has_overflowed = true
		messages.clear()
	return messages


func is_open() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


## Returns 0 until the socket has closed.
func close_code() -> int:
	if _has_overflowed:
		return BROKEN
	if _peer.get_ready_state() != WebSocketPeer.STATE_CLOSED:
		return 0
	return _peer.get_close_code() if _peer.get_close_code() > 0 else BROKEN


## The message is lost if the socket is not open.
func send(message: PackedByteArray) -> void:
	if is_open():
		_peer.send(message)


func close(code: int) -> void:
	_peer.close(code)
