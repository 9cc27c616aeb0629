extends "suite.gd"
## Plays on real servers, and prints what happens for the Python tests to check.

const Rig := preload("rig.gd")

var room := CastlineRoom.new()


func _init() -> void:
	add_child(room)


## Plays for a few seconds, then prints the client's state as JSON.
func play_a_kit(url: String) -> void:
	room.on("error", _on_error)
	await _join(url, {"name": "Ана"})
	var actions: Array = room.state().actions.keys()
	for turn in 30:
		var action: String = actions[turn % actions.size()]
		room.target(room.actors[turn % room.actors.size()])
		room.aim({"angle": turn * 40})
		room.move(0.0 if turn % 4 else 1.0, 0.0 if turn % 6 else -0.5)
		room.input(action)
		await get_tree().create_timer(0.07).timeout
		for actor in room.actors:
			check(
				room.pose(actor).has("x") and room.clips(actor).size() == room.layers(actor).size()
			)
		room.input(action, 0)
	# One last press makes the server send a tick. The state is printed as of that tick.
	room.input(actions[0])
	var tick: int = (await _next("action")).tick
	var states := Array(room.actors.map(room.state.bind(tick)))
	var mirror := room._session.mirror
	var objects := mirror.object_uids().map(mirror.object.bind(tick))
	var report := {"tick": tick, "states": states, "objects": objects}
	print(JSON.stringify(report, "", false, true))


## Joins or resumes, takes a name, prints its resume token and disconnects.
func keep_a_seat(url: String, display_name: String, token := "") -> void:
	await _join(url, {"resume": token})
	room.rename(display_name)
	await _next("rename")
	print(room.state().name, " ", room.match_id, " ", room.resume_token)
	room.disconnect_from_room()


## Joins, and leaves as the node is freed.
func come_and_go(url: String) -> void:
	await _join(url)


## Joins once for each game and version, and prints the room's game or the refusal.
func state_a_version(url: String, ...tries: Array) -> void:
	room.closed.connect(
		func(error: String, _message: String) -> void: printraw(error + "\n" if error else "")
	)
	room.joined.connect(_print_game_and_disconnect)
	for index in range(0, tries.size(), 2):
		room.join(url, {"game": tries[index], "version": tries[index + 1]})
		await room.closed


## Plays the versus kit from its lobby into a rematch.
func play_a_rematch(url: String) -> void:
	await _join(url)
	print("joined in %s as %s" % [room.phase, room.kind()])
	room.event.connect(_narrate_versus.bind(room.match_id))
	var start: float = room.pose().x
	var walked := 0.0
	room.move(1, 0)
	room.use("punch")
	var guessed := room.windups.size()
	for frame in 12:
		await get_tree().process_frame
		walked = maxf(walked, room.pose().x - start)
	var why: String = room.refusal("punch").message
	print("frozen: walked %d, guessed %d skills, %s" % [ceili(walked), guessed, why])
	room.move(0, 0)
	room.choose("archer")
	await room.closed


## Holds the guard, and then says what it knows each time that its connection changes.
func stay(url: String) -> void:
	await _join(url)
	room.input("guard")
	await _next("action")
	print("guards")
	while true:
		var event: Dictionary = await room.event
		if event.event in ["dropped", "resumed", "result"]:
			print(event.event)
		elif event.event == "closed":
			print("closed: %s, after %s" % [event.error, room.result.get("outcome")])
			return


## Prints why a join fails, or else how many actors the welcome had.
func count_actors(url: String, authority := "") -> void:
	var options := {}
	if authority:
		var certificate := X509Certificate.new()
		certificate.load(authority)
		options["tls"] = TLSOptions.client(certificate)
	room.joined.connect(func() -> void: print(room.actors.size(), " actors"))
	room.join(url, options)
	print(": ".join(await room.closed))


## Swings in the duel, and prints the arm's angle beside the clip on each frame of the blend.
func swing(url: String) -> void:
	var rig := Rig.new(room)
	rig.animate("idle", 1.0, {"arm": [0, 0]})
	rig.animate("slash1", 1.0, {"arm": [80, 80]})
	rig.animator.animations = {"rest": &""}
	add_child(rig)
	await _join(url)
	room.input("attack")
	await _next("clip")
	while room.clips()[0].blend < 1.0:
		var earliest: float = room.clips()[0].blend
		rig.animator._process(0.0)
		print(JSON.stringify([earliest, rig.angle("arm") / 80.0, room.clips()[0].blend]))
		await get_tree().process_frame


func _join(url: String, options := {}) -> void:
	room.join(url, options)
	await room.joined


func _next(event_name: String) -> Dictionary:
	var event := {}
	while event.get("event") != event_name:
		event = await room.event
	return event


func _on_error(event: Dictionary) -> void:
	# The actor that the script targeted may have gone out of sight before the command arrived.
	check(event.error == "unknown_actor", event.message)


func _print_game_and_disconnect() -> void:
	print(room.game.name, " ", room.game.version)
	room.disconnect_from_room()


func _narrate_versus(event: Dictionary, first_match: String) -> void:
	match event.event:
		"error":
			print(event.message)
		"spawn" when event.actor == room.actor:
			var skills := " ".join(room.state().skills.keys())
			print("%s became %s with %s" % [event.was, event.kind, skills])
			room.set_ready()
		"seat" when event.actor == room.actor and event.ready:
			print("ready")
		"room_phase":
			print("%s for %d ticks" % [event.phase, event.ends - event.tick if event.ends else 0])
			if room.match_id != first_match:
				room.leave()
		"result":
			print("%s in %s" % [event.outcome, room.match_id])
		"resumed":
			var how := "resumed" if room.match_id == first_match else "rematch"
			var outcome: String = room.result.get("outcome", "no result")
			print("%s in %s as %s, with %s" % [how, room.phase, room.kind(), outcome])
			room.set_ready()
