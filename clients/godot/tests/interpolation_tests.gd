extends "suite.gd"
## Tests how other actors are drawn in the past.

const FakeServer := preload("fake_server.gd")

const ME := "guest-1"

static var shooter := welcome_of("shooter")

var server := FakeServer.new(self)
var room := server.room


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


func _join_beside_bo(options: Dictionary) -> void:
	var body := {"x": 0, "y": 0, "vx": 0, "vy": 0, "facing": 350}
	var bo: Dictionary = shooter.actors[0].merged({"actor": "bo", "body": body}, true)
	server.join(shooter.merged({"tick": 100, "actors": shooter.actors + [bo]}, true), options)
