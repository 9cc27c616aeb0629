extends "suite.gd"
## Tests the prediction of the player's own movement, and the interpolation of other actors.

const FakeServer := preload("fake_server.gd")
const Motion := preload("../addons/castline/prediction/motion.gd")
const Wall := preload("../addons/castline/prediction/wall.gd")

const ME := "guest-1"
const SPEED := 6.0
const RATE := 30.0
const ONE_WAY := 75
const FRAME := 5

static var shooter := welcome_of("shooter")

var server := FakeServer.new(self)
var room := server.room

## The simulated server's side of the walk. A test can make it disagree with the prediction.
var _speed := SPEED
var _body: Dictionary
var _keys := {"left": 0.0, "right": 0.0, "up": 0.0, "down": 0.0}
var _walls: Array[Wall] = []
var _tick: int
var _began: int
var _ack: Variant
## The messages on their way in each direction, each after the time at which it arrives.
var _upward := []
var _downward := []


func test_a_walk_begins_on_the_next_frame_wherever_in_a_tick_the_key_goes_down() -> void:
	_join_from_afar()
	for lap in 7:
		var before := _position()
		room.input("right")
		_play(15)
		check(_position().x > before.x + 0.005, "lap %d" % lap)
		_play(60)
		room.input("right", 0)
		_play(530)


func test_walking_in_the_open_and_along_a_wall_needs_no_correction_and_never_jumps() -> void:
	_join_from_afar()
	for turn in 60:
		room.input(["left", "up", "right", "down", "left"][turn % 5], turn < 55 and turn % 3 != 0)
		for frame in 4 + turn % 7:
			var before := _position()
			_play(15)
			check(_position().distance_to(before) < SPEED * 0.015 * 1.6)
	_play(1000)
	same(room.corrected, 0.0, "", 0.0)
	same(_position(), Vector2(_body.x, _body.y), "", 1e-3)


func test_a_guess_that_the_server_does_not_bear_out_is_put_right_smoothly() -> void:
	_join_from_afar()
	var start := _position()
	var farthest := 0.0
	_speed = 0.0
	room.input("right")
	_play(100)
	room.input("right", 0)
	for frame in 90:
		var before := _position()
		_play(15)
		check(_position().distance_to(before) < 0.15)
		farthest = maxf(farthest, _position().x - start.x)
	check(farthest > 0.4 and room.corrected > 0.4)
	same(_position(), start, "", 1e-3)


func test_another_body_is_shown_two_ticks_late_and_commands_say_so() -> void:
	_join_beside_bo({})
	var motion := {"event": "motion", "actor": "bo", "y": 0, "vy": 0, "facing": 10}
	server.wait(100)
	server.say_tick(103, [motion.merged({"x": 0.2, "vx": 6})])
	var shown := []
	for frame in range(1, 9):
		server.wait(25)
		if frame == 4:
			server.say_tick(106, [motion.merged({"x": 0.6, "vx": 0})])
		shown.append(room.pose("bo").x)
	same(shown, [0, 0.1, 0.25, 0.4, 0.55, 0.6, 0.6, 0.6])
	room.use("fire")
	same(server.link.sent[-1].seen, 107)


func test_another_actors_clip_and_its_event_wait_for_the_interpolation() -> void:
	_join_beside_bo({"interpolation": 0.2})
	server.wait(100)
	var was := room.clips("bo")[0]
	var clip := {"event": "clip", "actor": "bo", "controller": "body", "actionclip": "die"}
	server.say_tick(103, [clip.merged(was)])
	server.wait(190)
	same([room.clips("bo")[0].actionclip, server.heard], [was.actionclip, []])
	server.wait(20)
	same([room.clips("bo")[0].actionclip, server.heard], ["die", ["clip"]])


func test_the_aim_outlasts_a_resume_but_not_the_start_of_a_new_match() -> void:
	server.join(shooter)
	var spawned: float = room.pose().facing
	room.aim({"at": _position() + Vector2(0, 2)})
	server.say(shooter)
	same(room.pose().facing, 90)
	server.say(shooter.merged({"match": "next"}, true))
	same(room.pose().facing, spawned)


func _position() -> Vector2:
	var pose := room.pose()
	return Vector2(pose.x, pose.y)


func _join_beside_bo(options: Dictionary) -> void:
	var body := {"x": 0, "y": 0, "vx": 0, "vy": 0, "facing": 350}
	var bo: Dictionary = shooter.actors[0].merged({"actor": "bo", "body": body}, true)
	server.join(shooter.merged({"tick": 100, "actors": shooter.actors + [bo]}, true), options)


func _join_from_afar() -> void:
	server.join(shooter)
	_walls.assign(shooter.game.space.walls.map(Wall.new))
	_body = room.state().body
	_tick = shooter.tick
	# The welcome took one network delay to arrive, so the server's clock started that much earlier.
	_began = server.milliseconds - ONE_WAY
	_play(1200)


## Runs the client and a server that is [constant ONE_WAY] milliseconds away.
func _play(duration: int) -> void:
	for passed in range(0, duration, FRAME):
		for message in server.link.sent:
			_upward.append([server.milliseconds + ONE_WAY, message])
		server.link.sent.clear()
		server.milliseconds += FRAME
		if server.milliseconds - _began >= (_tick + 1 - shooter.tick) * 1000.0 / RATE:
			_step_server()
		while _upward and _upward[0][0] <= server.milliseconds:
			var message: Dictionary = _upward.pop_front()[1]
			if message.type == "ping":
				_reply({"type": "pong", "id": message.id})
			elif message.type == "input":
				_keys[message.input] = message.value
				_ack = message.seq
		while _downward and _downward[0][0] <= server.milliseconds:
			server.say(_downward.pop_front()[1])
		server.poll()


func _step_server() -> void:
	var stick := Motion.walk([_keys.right - _keys.left, _keys.up - _keys.down], _speed)
	var velocity := Motion.step(_walls, _body.x, _body.y, stick, 0.45, RATE)
	var has_changed: bool = velocity[0] != _body.vx or velocity[1] != _body.vy
	_body.merge({"vx": velocity[0], "vy": velocity[1]}, true)
	_body.x += _body.vx / RATE
	_body.y += _body.vy / RATE
	_tick += 1
	var events := [_body.merged({"event": "motion", "actor": ME})] if has_changed else []
	if events or _ack != null or _tick % 15 == 0:
		_reply({"type": "tick", "tick": _tick, "events": events, "ack": _ack})
	_ack = null


func _reply(message: Dictionary) -> void:
	_downward.append([server.milliseconds + ONE_WAY, message])
