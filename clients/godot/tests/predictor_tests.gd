extends "suite.gd"
## Holds the predictor to what the server did in protocol/vectors/prediction.json.

const Blink := preload("../addons/castline/prediction/blink.gd")
const Fields := preload("../addons/castline/mirror/fields.gd")
const Motion := preload("../addons/castline/prediction/motion.gd")
const Predictor := preload("../addons/castline/predictor/predictor.gd")
const State := preload("../addons/castline/predictor/state.gd")
const Wall := preload("../addons/castline/prediction/wall.gd")

const TICKS_AHEAD := 12
## Predictions start this many ticks apart, so that three of them cover each tick.
const TICKS_APART := 4
const AT_REST := {"x": 0, "y": 0, "vx": 0, "vy": 0, "facing": 0}


class Arena:
	extends "../addons/castline/predictor/world.gd"

	var walls: Array[Wall] = []
	var fixed: Array
	var others: Dictionary
	var rules: Dictionary

	func slide(
		x: float, y: float, velocity: PackedFloat64Array, _tick: int, _shove: Dictionary
	) -> PackedFloat64Array:
		return Motion.step(walls, x, y, velocity, rules.body.radius, rules.tick_rate)

	func land(x: float, y: float, move: PackedFloat64Array, _tick: int) -> PackedFloat64Array:
		return Blink.landing(walls, fixed, [x, y], move, rules.body.radius)

	func body(actor: String) -> Dictionary:
		return others.get(actor, {})


func test_the_prediction_equals_the_server_until_something_interferes() -> void:
	for case: Dictionary in vectors("prediction").cases:
		var arena := Arena.new()
		arena.walls.assign(case.walls.map(Wall.new))
		arena.fixed = case.walls
		arena.others = case.others
		var known := _known_states(case.steps)
		for start in range(0, known.size(), TICKS_APART):
			arena.rules = known[start].rules
			var body: Dictionary = case.steps[start].get("body", AT_REST)
			var predictor := Predictor.new(arena.rules, known[start].state, body, start, arena)
			for tick in range(start + 1, mini(start + 1 + TICKS_AHEAD, known.size())):
				if case.steps[tick].has("interference") or errors:
					break
				var where := "%s, tick %d from tick %d" % [case.name, tick, start]
				_check_step(predictor, case.steps[tick], known[tick].state, where)


func test_a_blink_crosses_a_box_but_never_lands_inside_it() -> void:
	var box := [[2, -2, 6, -2, 0], [6, -2, 6, 2, 0], [6, 2, 2, 2, 0], [2, 2, 2, -2, 0]]
	var fixed := box + [[-9, -9, 9, -9, 0], [9, -9, 9, 9, 0], [9, 9, -9, 9, 0], [-9, 9, -9, -9, 0]]
	var walls: Array[Wall] = []
	walls.assign(fixed.map(Wall.new))
	var landings := []
	for distance: float in [4, 7, 20]:
		landings.append(Blink.landing(walls, fixed, [0, 0], [distance, 0], 0.5)[0])
	same(landings, [1.5, 7, 8.5])


func _check_step(predictor: Predictor, step: Dictionary, state: Dictionary, where: String) -> void:
	var actor := predictor.actor
	var events: Array = step.get("events", [])
	predictor.step(step.get("commands", []))
	for index in mini(events.size(), actor.events.size()):
		actor.events[index] = Fields.picked(actor.events[index], events[index].keys())
	same([actor.events, actor.body], [events, step.get("body", AT_REST)], where)
	same(_essentials(actor.state, actor.tick), _essentials(state, actor.tick), where)
	actor.events.clear()


## Returns the rules and the state at the end of each tick.
static func _known_states(steps: Array) -> Array[Dictionary]:
	var known: Array[Dictionary] = []
	var latest := {}
	for step: Dictionary in steps:
		var message: Dictionary = step.get("message", {})
		if message.has("rules"):
			latest = {"rules": message.rules, "state": State.empty()}
		State.apply(latest.state, message.get("state", {}))
		known.append({"rules": latest.rules, "state": latest.state.duplicate(true)})
	return known


## Returns the parts of a state that the predictor must get exactly right.
static func _essentials(state: Dictionary, tick: int) -> Dictionary:
	var parts := {}
	for stat: String in state.stats:
		if "." not in stat:
			parts[stat] = state.stats[stat][0]
	for id: String in state.runs:
		parts["run " + id] = [
			state.runs[id].step, state.runs[id].phase, minf(state.runs[id].ends, 1e9)
		]
	for id: String in state.requests:
		parts["request " + id] = [state.requests[id].waiting, state.requests[id].closes]
	for id: String in state.cooldowns:
		if state.cooldowns[id][1] > tick:
			parts["cooldown " + id] = state.cooldowns[id]
	return parts
