extends RefCounted
## Plays the player's own actor on from a state that the server sent, one tick at a time.
##
## This folder is a port of the part of the server's tick that one actor's skills need. It does no
## I/O and reads no clock. The manual's page on the predictor specifies it, and the protocol's
## vectors hold it to the server. Make a new predictor to start again from a newer state.

const _Actor := preload("actor.gd")
const _Numbers := preload("numbers.gd")
const _Skills := preload("skills.gd")
const _Walking := preload("walking.gd")
const _World := preload("world.gd")

const MOST_QUEUED_VALUES := 4

var actor: _Actor
var skills: _Skills


## [param state] and [param body] are the actor's at the end of [param tick]. They are not changed.
func _init(
	rules: Dictionary, state: Dictionary, body: Dictionary, tick: int, world: _World
) -> void:
	actor = _Actor.new(rules, state, body, tick, world)
	skills = _Skills.new(actor)


## Runs the next tick, with the commands that reach the server in time for it.
func step(commands: Array) -> void:
	var orders: Array[Dictionary] = []
	var requests: Dictionary = actor.state.requests
	actor.tick += 1
	for command: Dictionary in commands:
		if command.type not in ["use", "stop"]:
			_take(command)
		elif command.skill in actor.skills:
			orders.append(command.merged({"target": actor.state.actor.target}))
	actor.run_timers()
	_settle()
	for id in actor.skills:
		if id in actor.state.runs:
			skills.runs.advance(actor.skills[id], actor.state.runs[id])
	skills.serve()
	_Walking.steer(actor)
	_run_actions()
	for order in orders:
		if order.type == "use":
			skills.use(order.skill, order.target, order.get("at"))
		else:
			skills.stop(order.skill)
			skills.serve()
	skills.serve()
	for id: String in requests.keys():
		if requests[id].closes <= actor.tick:
			requests.erase(id)
	skills.runs.body.move()
	_settle()
	var triggers := []
	for layer in skills.runs.layers:
		triggers += layer.update()
	for trigger: String in triggers:
		actor.set_base(trigger, 0.0)
	if triggers:
		_settle()


func _take(command: Dictionary) -> void:
	var own: Dictionary = actor.state.actor
	match command.type:
		"input":
			# The first value is the input's own. The waiting values alternate between on and off,
			# and a full line drops one whole tap.
			var line: Array = actor.state.inputs.get_or_add(command.input, [0.0])
			if line.size() > 1 and (line[-1] == 0) == (command.value == 0):
				line.pop_back()
			line.append(command.value)
			if line.size() - 1 > MOST_QUEUED_VALUES:
				line.remove_at(1)
				line.remove_at(1)
		"aim":
			own.aim_at = command.get("at")
			own.aim_angle = null
			if command.get("angle") != null:
				own.aim_angle = _Numbers.as_facing(command.angle)
		"go_to":
			_Walking.go_to(actor, command.at)
		"target":
			own.target = command.target


## Launches the projectiles that wait, and interrupts blocked skills, until neither leads to more.
func _settle() -> void:
	var is_unsettled := true
	while is_unsettled:
		while skills.runs.launches:
			skills.runs.launches.pop_front().call()
		is_unsettled = skills.interrupt_blocked()


## Takes the inputs' next values, and stops and uses the skills of the actions that those release
## and press.
func _run_actions() -> void:
	for values: Array in actor.state.inputs.values():
		# An input flips at most once a tick. If the first waiting value does not flip it, the next
		# is taken too.
		if (
			values.size() > 1
			and (values.pop_front() == 0) == (values[0] == 0)
			and values.size() > 1
		):
			values.pop_front()
	var polled: Array = actor.rules.actions.map(_poll).filter(
		func(action: Dictionary) -> bool: return not action.is_empty()
	)
	for action: Dictionary in polled:
		var stat: Variant = action.rule.stat
		# Releasing the key does not clear a trigger.
		if action.value != action.held.value and stat != null:
			if action.value != 0 or actor.trigger_window(stat) < 0:
				actor.set_base(stat, action.value)
		action.held.value = action.value
	for action: Dictionary in polled:
		while action.is_released and action.held.used:
			skills.stop(action.held.used.pop_front())
	skills.serve()
	for action: Dictionary in polled:
		for id: String in action.rule.skills if action.value != 0 else []:
			var skill: Dictionary = actor.skills.get(id, {})
			if (
				not skill
				or not (action.is_triggered or (skill.auto_repeat and skills.is_ready(id)))
			):
				continue
			var is_used := skills.use(id, actor.state.actor.target, null)
			if is_used and not skill.toggle and id not in action.held.used:
				action.held.used.append(id)


## Returns what an action does on this tick, or nothing for one that is off and was off.
func _poll(rule: Dictionary) -> Dictionary:
	var strongest := 0.0
	for input: String in rule.inputs:
		var value: float = actor.state.inputs[input][0] if input in actor.state.inputs else 0.0
		if absf(value) > absf(strongest):
			strongest = value
	var was: Dictionary = actor.state.actions.get(rule.name, {})
	var is_on := strongest != 0.0
	if was.is_empty() and not is_on:
		return {}
	var valid := actor.holds(rule.valid)
	var held := {"valid": valid, "value": was.get("value", 0.0), "used": was.get("used", [])}
	if is_on:
		actor.state.actions[rule.name] = held
	else:
		actor.state.actions.erase(rule.name)
	return {
		"rule": rule,
		"held": held,
		"value": strongest if valid else 0.0,
		"is_triggered": valid and was.is_empty(),
		"is_released": not was.is_empty() and (not is_on if valid else was.valid),
	}
