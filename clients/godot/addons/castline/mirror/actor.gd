extends RefCounted
## The client's copy of one actor, which events keep up to date.

const _Controller := preload("controller.gd")
const _Fields := preload("fields.gd")
const _Trail := preload("trail.gd")

const STATUS_FIELDS := [
	"uid", "status", "source", "stacks", "strength", "shield", "started", "ends"
]

var controllers: Dictionary[String, _Controller] = {}
var trail: _Trail
## The actor's state, except for the controllers and the body, which change with time.
var fields: Dictionary

var _game: Dictionary
var _is_own: bool
## Recent copies of the controllers, so that clips can be drawn at the same past moment as the body.
## Each has a `name`, and the `controller` as it was `until` a tick changed it.
var _past: Array[Dictionary] = []


func _init(game: Dictionary, given: Dictionary, is_own: bool, tick: int) -> void:
	_game = game
	_is_own = is_own
	take_state(given, tick)


## Replaces the actor's whole state. Its recent past is kept, so that nothing jumps.
func take_state(given: Dictionary, tick: int) -> void:
	for name in controllers:
		_about_to_change(name, tick)
	controllers.clear()
	fields = given.duplicate(true)
	for name: String in fields.controllers:
		controllers[name] = _Controller.new(_game, fields.controllers[name])
	var is_new := trail == null
	# An actor that has changed kind may have lost its body.
	if is_new or not given.has("body"):
		trail = _Trail.new(_game.tick_rate)
	if given.has("body"):
		trail.add(tick, given.body, is_new)
	fields.erase("controllers")
	fields.erase("body")


## Returns the description of the actor's body, or nothing if its kind has none.
func body_info() -> Dictionary:
	var info: Variant = _game.kinds[fields.kind].body
	return info if info else {}


## Returns the description of how solid the body is, or nothing while other bodies pass through it.
func solidity() -> Dictionary:
	var solid: Dictionary = body_info().get("solid", {})
	for stat: String in solid.get("unless", []):
		if fields.stats.get(stat):
			return {}
	return solid


## Returns [param name], or the name of the first controller if [param name] is empty.
func controller_name(name: String) -> String:
	return controllers.keys()[0] if name.is_empty() and controllers else name


## Returns a controller as it was at a recent moment, or null if there is none of that name.
func controller_at(name: String, tick: float) -> _Controller:
	for copy in _past:
		if copy.name == name and tick < copy.until:
			return copy.controller
	return controllers.get(name)


## Returns the state that the server would show at the end of a tick, if no further event came.
func state(tick: int) -> Dictionary:
	var shown := fields.duplicate(true)
	for name: String in shown.skills:
		_age_skill(name, shown.skills[name], tick)
	shown["controllers"] = {}
	for name in controllers:
		shown.controllers[name] = controllers[name].state(tick)
	var body := trail.latest(tick)
	if body:
		shown["body"] = body
	return shown


## Clears every reference to actors that have despawned. The server sends no events for that.
func forget(gone: Dictionary) -> void:
	for part: Dictionary in [fields] + fields.skills.values():
		if gone.has(part.target):
			part.target = null
	for status: Dictionary in fields.get("statuses", []):
		if gone.has(status.source):
			status.source = null


func apply(event: Dictionary) -> void:
	match event.event:
		"motion":
			trail.add(event.tick, event, event.get("placed", false))
		"action":
			fields.actions[event.action] = {"pressed": event.pressed}
		"channel":
			fields.channels[event.channel] = event.holder.duplicate() if event.holder else null
		"stat":
			fields.stats[event.stat] = event.value
			if event.has("max"):
				fields.get_or_add("maxima", {})[event.stat] = event.max
		"target":
			fields.target = event.target
		"seat":
			fields["seat"] = _Fields.picked(event, ["ready", "is_bot"])
		"rename":
			fields["name"] = event.name
		"cue":
			fields.cues = _Fields.with_cue(fields.cues, event)
		"status":
			var status := _Fields.picked(event, STATUS_FIELDS) if event.has("stacks") else {}
			fields["statuses"] = _Fields.with_item(fields.get("statuses", []), event.uid, status)
		"clip" when event.controller in controllers:
			_about_to_change(event.controller, event.tick).enter(event.tick, event)
		"mix" when event.controller in controllers:
			_about_to_change(event.controller, event.tick).remix(event.tick, event)
		"controller" when event.controller in controllers:
			_about_to_change(event.controller, event.tick).configure(event.tick, event)
		"skill" when event.change == "removing":
			fields.skills.erase(event.skill)
		"skill":
			var unused := {"cooldown": null, "blockers": [], "waiting": null}
			fields.skills[event.skill] = _idle(event.skill).merged(unused)
		_ when fields.skills.has(event.get("skill")):
			_apply_to_skill(fields.skills[event.skill], event)


## Returns a controller that [param tick] will change, after keeping a copy to draw the past from.
func _about_to_change(name: String, tick: int) -> _Controller:
	var controller := controllers[name]
	while _past and _past[0].until < tick - _Trail.KEPT_SECONDS * _game.tick_rate:
		_past.pop_front()
	if not _is_own and controller_at(name, tick - 1) == controller:
		var copy := _Controller.new(_game, controller.state(controller.synced))
		_past.append({"name": name, "until": tick, "controller": copy})
	return controller


func _apply_to_skill(skill: Dictionary, event: Dictionary) -> void:
	match event.event:
		"phase":
			skill.erase("combo_ends")
			if event.phase == "idle" or event.phase == "interrupted":
				skill.merge(_idle(event.skill), true)
			else:
				skill.merge(_Fields.picked(event, ["state", "phase", "ends", "target"]), true)
				skill.started = event.tick
			if event.phase == "requested":
				skill["waiting"] = null
		"request":
			skill["waiting"] = event.waiting
		"cooldown":
			skill["cooldown"] = {"started": event.tick, "ends": event.ends}
		"cooldown_kept":
			skill["cooldown"] = _Fields.picked(event, ["started", "ends"])
		"combo":
			skill["state"] = event.state
			_Fields.put(skill, "combo_ends", event.ends)
		"charges":
			skill.merge(_Fields.picked(event, ["charges", "recharged"]), true)
		"blockers":
			skill["blockers"] = event.blockers.duplicate()
			_Fields.put(skill, "message", event.get("message"))


func _idle(skill: String) -> Dictionary:
	var first: String = _game.skills[skill].states[0].id if skill in _game.skills else skill
	return {"state": first, "phase": "idle", "started": null, "ends": null, "target": null}


## Brings a copy of a skill's state up to a tick, and leaves in it what this client may be shown.
## The server sends no event when a cooldown or a combo window runs out.
func _age_skill(name: String, skill: Dictionary, tick: int) -> void:
	if not _is_own:
		for key: String in ["cooldown", "blockers", "waiting", "combo_ends"]:
			skill.erase(key)
		if skill.phase == "idle":
			skill.erase("state")
	if skill.get("cooldown") and tick >= skill.cooldown.ends:
		skill.cooldown = null
	if tick > skill.get("combo_ends", tick):
		skill.erase("combo_ends")
		skill.merge(_idle(name), true)
