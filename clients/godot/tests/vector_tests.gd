extends "suite.gd"
## Checks decoding, the mirror and movement against what the server recorded in protocol/vectors.

const Expander := preload("../addons/castline/wire/expander.gd")
const Mirror := preload("../addons/castline/mirror/mirror.gd")
const Motion := preload("../addons/castline/prediction/motion.gd")
const Neighbours := preload("../addons/castline/prediction/neighbours.gd")
const Refusals := preload("../addons/castline/prediction/refusals.gd")
const Wall := preload("../addons/castline/prediction/wall.gd")


func test_each_match_gives_the_expected_events_and_states() -> void:
	var matches := 0
	for file in DirAccess.get_files_at("res://vectors"):
		var recorded := vectors(file.get_basename())
		if recorded.has("steps"):
			_play_match(file.get_basename(), recorded.steps, "msgpack")
			_play_match(file.get_basename(), recorded.steps, "dense")
			matches += 1
	check(matches >= 7)


func test_the_rare_parts_of_dense_ticks_expand_to_the_expected_packed_ticks() -> void:
	var expander := Expander.new()
	for case: Dictionary in vectors("dense").frames:
		var message := expander.decode(case.frame.hex_decode())
		if case.get("packed"):
			# Comparing the text also checks the order of the keys.
			var parts := [message.tick, message.events, message.ack, message.actors]
			same(str(parts).replace(".0", ""), str(case.packed).replace(".0", ""), case.why)


func test_what_a_newer_server_adds_is_skipped() -> void:
	var welcome := welcome_of("moba")
	var newer := vectors("newer")
	for case: Dictionary in newer.skipped:
		var mirror := Mirror.new(welcome)
		var before := [mirror.own_actor().state(10), _objects(mirror, 10)]
		same(mirror.apply({"tick": 10, "events": [case.event]}), [], case.why)
		same([mirror.own_actor().state(10), _objects(mirror, 10)], before, case.why)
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


func test_a_walk_among_solid_bodies_stays_within_a_hundredth_of_the_servers() -> void:
	var recorded := vectors("leaning")
	for trip: Dictionary in recorded.trips:
		var mirror := Mirror.new(recorded.welcome.merged({"actors": trip.actors}, true))
		var neighbours := Neighbours.new(mirror, 4.0, 9.0)
		var at := Vector2.ZERO
		for step: Array in trip.steps:
			var walls := mirror.walls.near(at.x, at.y, 3.0, 0)
			var velocity := neighbours.step(walls, at.x, at.y, Motion.walk(step.slice(0, 2), 4.0))
			at += Vector2(velocity[0], velocity[1]) / mirror.game.tick_rate
			same(at, Vector2(step[2], step[3]), trip.name, 0.01)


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


func _play_match(title: String, steps: Array, encoding: String) -> void:
	var expander := Expander.new()
	var mirror := Mirror.new(expander.decode(steps[0][encoding][0].hex_decode()))
	for step: Dictionary in steps.slice(1):
		var where := "%s in %s on tick %d" % [title, encoding, step.tick]
		var events := []
		var expected := []
		for frame: String in step[encoding]:
			events += mirror.apply(expander.decode(frame.hex_decode()))
		for frame: String in step.json:
			expected += JSON.parse_string(frame).events
		same(events, expected, where)
		if step.has("states"):
			var ids := mirror.actors.keys()
			ids.sort()
			var states := []
			for id: String in ids:
				states.append(mirror.actors[id].state(step.tick))
			same([states, _objects(mirror, step.tick)], [step.states, step.objects], where)
			same(mirror.walls.standing, step.get("walls", []), where)
	same(mirror.ack, 80, title)


static func _objects(mirror: Mirror, tick: int) -> Array:
	return mirror.object_uids().map(mirror.object.bind(tick))
