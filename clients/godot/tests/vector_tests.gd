extends "suite.gd"
## Checks decoding, the mirror and movement against what the server recorded in protocol/vectors.

const Connection := preload("../addons/castline/wire/connection.gd")
const Mirror := preload("../addons/castline/mirror/mirror.gd")
const Motion := preload("../addons/castline/prediction/motion.gd")
const Refusals := preload("../addons/castline/prediction/refusals.gd")
const Wall := preload("../addons/castline/prediction/wall.gd")


func test_each_match_gives_the_expected_events_and_states() -> void:
	var matches := 0
	for file in DirAccess.get_files_at("res://vectors"):
		var recorded := vectors(file.get_basename())
		if recorded.has("steps"):
			_play_match(file.get_basename(), recorded.steps)
			matches += 1
	check(matches >= 7)


func test_what_a_newer_server_adds_is_skipped() -> void:
	var welcome := welcome_of("moba")
	var newer := vectors("newer")
	for case: Dictionary in newer.skipped:
		var mirror := Mirror.new(welcome)
		var before := [mirror.own_actor().state(10), mirror.objects(10)]
		same(mirror.apply({"tick": 10, "events": [case.event]}), [], case.why)
		same([mirror.own_actor().state(10), mirror.objects(10)], before, case.why)
		if case.has("known"):
			same(mirror.apply({"tick": 10, "events": [case.known]}).size(), 1, case.why)
	for case: Dictionary in newer.extended:
		var mirror := Mirror.new(welcome)
		same(mirror.apply({"tick": 10, "events": [case.event]}).size(), 1, case.why)
		same(mirror.own_actor().state(10).target, case.target, case.why)


func test_each_walk_is_the_servers_to_the_last_bit() -> void:
	for trip: Dictionary in vectors("motion").trips:
		var walls: Array[Wall] = []
		walls.assign(trip.walls.map(Wall.new))
		var x := 0.0
		var y := 0.0
		for step: Array in trip.steps:
			var wanted := Motion.walk(step.slice(0, 2), trip.speed)
			var velocity := Motion.step(walls, x, y, wanted, trip.radius, trip.tick_rate)
			x += velocity[0] / trip.tick_rate
			y += velocity[1] / trip.tick_rate
			same([velocity[0], velocity[1], x, y], step.slice(2), trip.name, 0.0)


func test_each_press_is_refused_for_the_recorded_reason() -> void:
	var recorded := vectors("refusals")
	for case: Dictionary in recorded.cases:
		for skill: String in case.refusals:
			var refusal := Refusals.new(recorded.game, case.actor, skill, case.tick).refusal()
			same(refusal, case.refusals[skill] if case.refusals[skill] else {}, skill)


func test_message_pack_gives_back_what_went_in() -> void:
	var numbers := [0, 127, 128, -1, -32, -33, 1 << 31, -(1 << 31), 1 << 53, 0.1]
	var value := {
		"numbers": numbers, "text": ["", "ана🙂".repeat(40)], "long": range(70), "no": false
	}
	same(MessagePack.decode(MessagePack.encode(value)), value, "", 0.0)
	var godots := {&"at": Vector2(1, 2), 3: PackedStringArray(["a"])}
	same(MessagePack.decode(MessagePack.encode(godots)), {"at": [1, 2], "3": ["a"]})
	same(MessagePack.decode("cfffffffffffffffff".hex_decode()), pow(2, 64))


func _play_match(title: String, steps: Array) -> void:
	var mirror := Mirror.new(MessagePack.decode(steps[0].msgpack[0].hex_decode()))
	for step: Dictionary in steps.slice(1):
		var where := "%s on tick %d" % [title, step.tick]
		var events := []
		var expected := []
		for frame: String in step.msgpack:
			events += mirror.apply(Connection.as_map(MessagePack.decode(frame.hex_decode())))
		for frame: String in step.json:
			expected += JSON.parse_string(frame).events
		same(events, expected, where)
		if step.has("states"):
			var ids := mirror.actors.keys()
			ids.sort()
			var states := []
			for id: String in ids:
				states.append(mirror.actors[id].state(step.tick))
			same([states, mirror.objects(step.tick)], [step.states, step.objects], where)
	same(mirror.ack, 80, title)
