extends "suite.gd"
## Tests a room against a fake server: its clock, events, resuming and errors.

const FakeServer := preload("fake_server.gd")

const ME := "guest-1"

static var duel := welcome_of("duel").merged({"tick": 100}, true)

var server := FakeServer.new(self)
var room := server.room


func test_a_room_that_has_not_joined_is_empty() -> void:
	room.input("attack")
	room.leave()
	same([room.actor, room.actors, room.game, room.result, room.objects], ["", [], {}, {}, []])
	same([room.state(), room.pose(), room.clips(), room.cooldown("dash")], [{}, {}, [], 1])
	same([room.is_online, room.tick, server.links, server.heard], [false, 0, [], []])
	check(is_nan(await room.ping()))


func test_a_command_before_the_welcome_is_sent_after_it() -> void:
	server.begin_join({"name": "ana"})
	room.input("run", true)
	server.say(duel)
	same(server.link.sent[0], {"type": "join", "heartbeat": true, "prediction": 1, "name": "ana"})
	same(server.link.sent[1], {"type": "input", "input": "run", "value": 1, "seq": 1})


func test_cooldowns_and_clips_go_on_between_ticks_and_jitter_does_not_move_the_clock() -> void:
	server.join(duel)
	var clip := {"event": "clip", "actor": ME, "controller": "body", "actionclip": "smash"}
	clip.merge({"playback_time": 0, "transition_duration": 0.1, "blend_time": 0})
	var cooldown := {"event": "cooldown", "actor": ME, "skill": "dash", "ends": 130}
	server.say_tick(100, [cooldown, clip.merged(room.clips()[0])])
	server.wait(50)
	same([room.cooldown("dash"), room.clips()[0].blend], [0.05, 0.5])
	server.wait(150)
	server.say_tick(103)
	same(room.now, 106)
	server.wait(810)
	same([room.cooldown("dash"), room.state().skills.dash.cooldown], [1, null])


func test_the_clock_steps_back_after_a_stall_of_the_server() -> void:
	server.join(duel)
	server.wait(1000)
	server.say_tick(101)
	same(room.now, 130, "one late tick may be jitter")
	server.say({"type": "pong", "id": server.link.sent[-1].id, "tick": 101})
	same(room.now, 101)


func test_a_held_action_comes_once_on_every_tick() -> void:
	server.join(duel)
	var heard := []
	var note := func(event: Dictionary) -> void:
		if event.actor == ME:
			heard.append([event.tick, event.pressed])
	room.on("action", note)
	var action := {"event": "action", "actor": ME, "action": "run"}
	server.wait(34)
	server.say_tick(101, [action.merged({"pressed": true})])
	server.wait(366)
	server.say_tick(112, [action.merged({"pressed": false})])
	server.wait(300)
	same(heard, range(101, 113).map(func(tick: int) -> Array: return [tick, tick < 112]))


func test_a_resume_backs_off_and_sends_what_was_not_run_and_what_is_held() -> void:
	server.join(duel)
	room.input("run")
	room.input("guard")
	room.input("guard", 0)
	room.use("dash")
	var waits := []
	for attempt in range(1, 8):
		server.drop()
		var began := server.milliseconds
		while server.links.size() == attempt:
			server.wait(10)
		waits.append(server.milliseconds - began)
	check(waits[0] <= 60 and waits[6] >= 1000 and waits.max() <= 2010, str(waits))
	room.target("ana")
	server.say(duel.merged({"ack": 3}, true))
	same(server.link.sent[0].resume, duel.resume)
	same(server.link.commands(), ["ping #4", "target #5", "run=1.0 #6"], "the use has lapsed")
	same(server.heard, ["dropped", "resumed"])


func test_held_keys_are_pressed_again_after_a_release_or_a_lapse() -> void:
	server.join(duel)
	room.input("run")
	room.input("guard")
	room.input("guard", 0)
	same(server.link.sent[-2].expires, 130)
	server.wait(60000, 60000)
	server.say({"type": "released"})
	for seq: int in [1, 2, 4]:
		server.say({"type": "lapsed", "seq": seq})
	same(server.link.commands().slice(3), ["run=1.0 #4", "run=1.0 #5"])


func test_a_resume_names_the_last_followed_actor_that_was_not_refused() -> void:
	server.join(duel)
	room.follow("ana")
	var seq := room.follow("nobody")
	server.say({"type": "error", "error": "unknown_actor", "message": "", "seq": seq})
	server.drop(1006)
	server.wait(100)
	server.say(duel)
	same(server.link.sent[0].follow, "ana")


func test_moved_is_followed_with_the_same_ticket_or_token() -> void:
	server.begin_join({"ticket": "T"})
	for url: String in ["ws://second", "ws://third"]:
		server.say({"type": "moved", "url": url}, 1000)
		server.say(duel)
	server.drop(1012)
	server.wait(60)
	var joins := []
	for link in server.links:
		joins.append(
			[link.url.get_slice("/", 2), link.sent[0].get("ticket", link.sent[0].get("resume"))]
		)
	same(joins, [["first", "T"], ["second", "T"], ["third", duel.resume], ["first", duel.resume]])


func test_servers_that_keep_passing_the_room_on_are_given_up() -> void:
	server.begin_join()
	for hop in 9:
		server.say({"type": "moved", "url": "ws://next"}, 1000)
	logged("keep passing the room on")
	same([server.links.size(), server.heard], [9, ["closed"]])


func test_a_refusal_says_what_to_do_and_a_kick_is_final() -> void:
	var endings := []
	room.closed.connect(
		func(error: String, message: String) -> void: endings.append([error, message])
	)
	server.begin_join()
	server.say({"type": "error", "error": "room_full", "message": "full"}, 1008)
	server.join(duel)
	server.say({"type": "error", "error": "kicked", "message": "go"}, 1008)
	server.wait(5000, 500)
	same([endings, server.links.size()], [[["room_full", "full"], ["kicked", "go"]], 2])


func test_bad_input_is_named_and_sends_nothing() -> void:
	server.join(duel)
	same(room.join("ws://other", {"nmae": "ana"}), ERR_INVALID_PARAMETER)
	logged("no option 'nmae'")
	same(room.join("ws://other", {"version": 2}), ERR_INVALID_PARAMETER)
	logged("'version' must be of type String")
	same(room.send("chat", {"text": "x".repeat(5000)}), 0)
	logged("at most 4096 bytes")
	same(room.send("chat", {"from": self}), 0)
	logged("only numbers, text")
	same(room.aim({"at": Vector3.ONE}), 0)
	logged("aim() takes a Vector2 `at` or an `angle`")
	room.input("run", NAN)
	logged("from -1 to 1")
	same([room.is_online, server.link.commands()], [true, []])


func test_a_silent_link_is_given_up_but_not_after_a_frozen_minute() -> void:
	server.join(duel)
	server.wait(60000, 60000)
	server.say_tick(1900)
	same([room.is_online, room.tick], [true, 1900])
	server.wait(5100, 100)
	same([room.is_online, server.links[0].closed_with], [false, 4000])


func test_a_saved_seat_is_asked_for_again_and_a_disconnect_keeps_the_seat() -> void:
	server.begin_join({"resume": "saved", "name": "ignored"})
	server.drop(1013)
	server.wait(60)
	server.say(duel.merged({"ack": 41}, true))
	same(
		server.link.sent[0], {"type": "join", "heartbeat": true, "prediction": 1, "resume": "saved"}
	)
	same([room.target(""), room.resume_token], [42, duel.resume])
	room.disconnect_from_room()
	same(server.link.closed_with, 4000)


func test_a_handler_may_join_another_room_and_a_freed_room_leaves() -> void:
	server.join(duel)
	room.on("rain", func(_event: Dictionary) -> void: room.join("ws://second"))
	server.say_tick(101, [{"event": "rain", "actor": ME}, {"event": "snow", "actor": ME}])
	server.poll()
	server.say(duel)
	same([server.links[0].closed_with, server.link.url, room.tick], [1000, "ws://second", 100])
	check("snow" not in server.heard)
	room.free()
	same(server.link.closed_with, 1000)


func test_a_change_to_a_returned_state_does_not_reach_the_mirror() -> void:
	server.join(duel)
	room.state().stats.hp = 1
	same(room.state().stats.hp, 100)


func test_a_ping_measures_a_round_trip() -> void:
	server.join(duel)
	var trips := []
	var measure := func() -> void: trips.append(await room.ping())
	measure.call()
	server.wait(80)
	server.say({"type": "pong", "id": server.link.sent[-1].id})
	same([trips, room.latency], [[0.08], 0.08])
