extends RefCounted
## The actor that is being predicted: its stats and statuses, and the expressions that read them.
## The other parts of the predictor change its [member state] and [member body] in place.

const _Numbers := preload("numbers.gd")
const _World := preload("world.gd")

var rules: Dictionary
var state: Dictionary
var body: Dictionary
var world: _World
## What the predictor expects to happen.
var events: Array[Dictionary] = []
var tick: int
var tick_rate: float
## The last tick on which the body has had its move.
var last_moved: int
## The rules of each skill by its id, in the order in which the skills take their turns.
var skills: Dictionary[String, Dictionary] = {}


## [param from] and [param motion] are the actor's at the end of [param at]. They are copied.
func _init(
	all_rules: Dictionary, from: Dictionary, motion: Dictionary, at: int, around: _World
) -> void:
	rules = all_rules
	state = from.duplicate(true)
	body = motion.duplicate()
	world = around
	tick = at
	tick_rate = rules.tick_rate
	last_moved = at
	for skill: Dictionary in rules.skills:
		skills[skill.id] = skill


func emit(event: String, fields: Dictionary) -> void:
	events.append({"tick": tick, "event": event}.merged(fields))


func ticks(seconds: float) -> int:
	return _Numbers.ticks(seconds, tick_rate)


## Returns the id of the running skill that holds a channel, which is empty if none does.
func holder(channel: Variant) -> String:
	for id: String in state.runs:
		if channel in running_state(id).occupies:
			return id
	return ""


## Returns the rules of the state that a running skill is in.
func running_state(id: String) -> Dictionary:
	return skills[id].states[state.runs[id].step]


## [param locals] has the values that only an effect has, such as `self.held`.
func evaluate(tree: Variant, locals := {}) -> float:
	if tree is String:
		return _read(tree, locals)
	if tree is not Array:
		return tree
	if tree[0] == "has":
		var stacks := 0.0
		for status: Dictionary in state.actor.statuses:
			if tree[1] in status.labels:
				stacks += status.stacks
		return stacks
	var operands := PackedFloat64Array()
	for index in range(1, tree.size()):
		operands.append(evaluate(tree[index], locals))
	return _Numbers.operate(tree[0], operands)


func holds(tree: Variant) -> bool:
	return evaluate(tree) != 0.0


func base(stat: String) -> float:
	return state.stats[stat][0] if stat in state.stats else 0.0


## Sets a stat's base, and starts or stops its regeneration and its trigger's window.
func set_base(stat: String, wanted: float) -> void:
	if stat not in state.stats:
		return
	var entry: Array = state.stats[stat]
	var before: float = entry[0]
	var after := _Numbers.fit(wanted, entry)
	entry[0] = after
	for regen: Dictionary in rules.regens:
		if regen.stat != stat:
			continue
		var is_set_back: bool = after > before if regen.drains else after < before
		if entry.size() > 1 and after == entry[1 if regen.drains else 2]:
			state.regens.erase(stat)
		elif stat not in state.regens or (regen.after and is_set_back):
			state.regens[stat] = [tick + regen.after, 0]
	var window := trigger_window(stat)
	if window >= 0 and after != 0.0:
		state.lapses[stat] = tick + window
	else:
		state.lapses.erase(stat)


func add_to_base(stat: String, amount: float) -> void:
	set_base(stat, _Numbers.add(base(stat), _Numbers.limited(amount)))


## Returns -1 for a stat that is no trigger.
func trigger_window(stat: String) -> int:
	for trigger: Array in rules.triggers:
		if trigger[0] == stat:
			return trigger[1]
	return -1


## Regenerates stats, and ends the triggers and statuses whose time is up.
func run_timers() -> void:
	for regen: Dictionary in rules.regens:
		while regen.stat in state.regens:
			var timer: Array = state.regens[regen.stat]
			if timer[0] + ticks((timer[1] + 1) * regen.every) > tick:
				break
			timer[1] += 1
			add_to_base(regen.stat, evaluate(regen.add))
	for stat: String in state.lapses.keys():
		if state.lapses[stat] <= tick:
			set_base(stat, 0.0)
	release("")


## Adds or renews a status. With a [param held_by], the status lasts until that holder is released.
func give_status(effect: Dictionary, locals: Dictionary, held_by: String) -> void:
	var statuses: Array = state.actor.statuses
	var index := statuses.find_custom(
		func(old: Dictionary) -> bool: return old.status != null and old.status == effect.status
	)
	var status := {"status": effect.status, "labels": effect.labels, "tags": effect.tags}
	status.merge({"stacks": 0, "ends": -1, "holders": [], "modifiers": []})
	if index >= 0:
		status = statuses[index]
	# A renewal does not build on the modifiers that it replaces.
	var replaced: Array = status.modifiers
	status.modifiers = []
	var added := floorf(_Numbers.tidy(evaluate(effect.stacks, locals)))
	var stacks := minf(effect.max_stacks, status.stacks + added)
	var own := locals.merged(
		{"self.stacks": stacks, "self.strength": evaluate(effect.strength, locals)}
	)
	var is_timed := effect["for"] != null and held_by.is_empty()
	var seconds := evaluate(effect["for"], own) if is_timed else INF
	if stacks <= 0.0 or not seconds > 0.0:
		status.modifiers = replaced
		return
	var ends := tick + ticks(seconds) if is_timed else _Numbers.NEVER
	if held_by:
		status.holders.append(held_by)
	else:
		status.ends = maxi(status.ends, ends) if effect.keeps_best else ends
	status.stacks = stacks
	status.modifiers = effect.modifiers.map(
		func(rule: Array) -> Array:
			return [rule[0], rule[1], _Numbers.limited(evaluate(rule[2], own))]
	)
	if index < 0:
		statuses.append(status)


## Lets go of the statuses that a holder kept on, and ends those that nothing holds and whose time
## is up.
func release(held_by: String) -> void:
	var kept := []
	for status: Dictionary in state.actor.statuses:
		while held_by in status.holders:
			status.holders.erase(held_by)
		if status.holders or status.ends > tick:
			kept.append(status)
	state.actor.statuses = kept


## Ends the statuses that have any of these labels, or all for null. A run's own modifier stays.
func cleanse(labels: Variant) -> void:
	var kept := []
	for status: Dictionary in state.actor.statuses:
		var is_named: bool = (
			labels == null or status.tags.any(func(tag: String) -> bool: return tag in labels)
		)
		if not is_named or (status.labels.is_empty() and status.holders):
			kept.append(status)
	state.actor.statuses = kept


func _read(name: String, locals: Dictionary) -> float:
	if name in state.stats:
		return _value(name, state.stats[name])
	match name:
		"self.x", "self.y", "self.facing":
			return body[name.trim_prefix("self.")]
		"self.velocity":
			return sqrt(body.vx * body.vx + body.vy * body.vy)
		"self.moving":
			return float(body.vx != 0 or body.vy != 0)
	return locals.get(name, 0.0)


func _value(stat: String, entry: Array) -> float:
	var added := 0.0
	var factor := 1.0
	for status: Dictionary in state.actor.statuses:
		for modifier: Array in status.modifiers:
			if modifier[0] == stat and modifier[1] == "multiply":
				factor *= modifier[2]
			elif modifier[0] == stat:
				added = _Numbers.add(added, modifier[2])
	if added == 0.0 and factor == 1.0:
		return entry[0]
	return _Numbers.fit(_Numbers.tidy(_Numbers.add(entry[0], added) * factor), entry)
