extends "suite.gd"
## Plays on a fake clock, in step with a server that tests/client/prediction/lockstep.py runs.
##
## Each line of input is one stretch of time, with the messages that arrive and the calls that are
## made in it. Each line of output has what the client sent, heard and showed meanwhile.

const FakeServer := preload("fake_server.gd")

const LONGEST_LINE := 1 << 20
## With no `fps`, the room is polled this often, in milliseconds, and whenever a message arrives.
const POLL := 4

var server := FakeServer.new(self)
var room := server.room

## With this, messages are read and calls are made only at this many frames a second.
var _fps := 0
var _now := 0
var _calls := []
var _output := {"sent": [], "heard": [], "frames": []}


func play(options: String) -> void:
	room.event.connect(
		func(event: Dictionary) -> void: _output.heard.append(event.merged({"at": _now}))
	)
	_fps = JSON.parse_string(options).get("fps", 0)
	server.begin_join({"predict": JSON.parse_string(options).get("predict", true)})
	_note_sent()
	var line := OS.read_string_from_stdin(LONGEST_LINE)
	while line:
		var stretch: Dictionary = _with_integers(JSON.parse_string(line))
		while _now < stretch.until:
			_pass_a_millisecond(stretch)
		print(JSON.stringify(_output, "", false, true))
		_output = {"sent": [], "heard": [], "frames": []}
		line = OS.read_string_from_stdin(LONGEST_LINE)


func _pass_a_millisecond(stretch: Dictionary) -> void:
	_now += 1
	server.milliseconds += 1
	while stretch.arrivals and stretch.arrivals[0][0] <= _now:
		server.link.inbox.append(MessagePack.encode(stretch.arrivals.pop_front()[1]))
	_calls += stretch.calls.filter(func(order: Array) -> bool: return order[0] == _now)
	if _fps and _now * _fps % 1000 >= _fps:
		return
	if _fps or server.link.inbox or _now % POLL == 0:
		server.poll()
	while _calls:
		var order: Array = _calls.pop_front()
		_call(order[1].to_snake_case(), order.slice(2))
	_note_sent()


func _note_sent() -> void:
	while server.link.sent:
		_output.sent.append([_now, server.link.sent.pop_front()])


## Makes a call that is spelt as for the other clients, which have null where this one has less.
func _call(method: String, arguments: Array) -> void:
	match method:
		"predicts":
			room.predicts = arguments[0]
		"look":
			_look()
		"target":
			room.target(arguments[0] if arguments[0] else "")
		"go_to":
			room.go_to(Vector2(arguments[0][0], arguments[0][1]) if arguments[0] else Vector2.INF)
		_:
			room.callv(method, arguments)


func _look() -> void:
	var frame := {"at": _now, "moment": room.predicted_now, "state": room.predicted_state()}
	frame.merge({"pose": room.pose(), "clips": room.clips(), "objects": room.objects})
	frame.merge({"corrected": room.corrected, "windups": room.windups, "cooldowns": {}})
	if frame.pose.is_empty():
		frame.pose = null
	for skill: String in frame.state.skills:
		frame.cooldowns[skill] = room.cooldown(skill)
	_output.frames.append(frame)


## Godot reads every number in JSON as a float, where MessagePack would have carried an integer.
static func _with_integers(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_integers)
	if value is Dictionary:
		for key: String in value:
			value[key] = _with_integers(value[key])
	if value is float and value == floorf(value):
		return int(value)
	return value
