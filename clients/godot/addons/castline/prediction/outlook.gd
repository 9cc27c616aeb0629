extends RefCounted
## One run of the predictor: what it expects, from the last tick that the server sent.
##
## Ticks are played only as they are needed, because each costs much more in GDScript than it does
## in a compiled language.

const _Actor := preload("../predictor/actor.gd")
const _Mirror := preload("../mirror/mirror.gd")
const _Predictor := preload("../predictor/predictor.gd")
const _Surroundings := preload("surroundings.gd")

## Something that happens within this long of when it was expected is the same thing, early or late.
const RETIMING_SECONDS := 0.3
## A phase that would last longer than this has no known end. It waits for the server.
const LONGEST_KNOWN_SECONDS := 50_000
const AT_REST := {"x": 0.0, "y": 0.0, "vx": 0.0, "vy": 0.0, "facing": 0.0}

var rules: Dictionary
## The last tick that is shown.
var horizon: int
## What has been predicted so far, which may go past the horizon.
var events: Array[Dictionary]

var _mirror: _Mirror
var _predictor: _Predictor
var _commands: Dictionary
var _first_tick: int
## The body at the end of each tick, from the first on.
var _bodies: Array[Dictionary] = []
## The predictor's own state at the end of each tick, from the horizon on.
var _states: Dictionary[int, Dictionary] = {}
var _shown := {}


## [param commands] has the commands that each tick should run, by tick.
func _init(mirror: _Mirror, all_rules: Dictionary, state: Dictionary, commands: Dictionary) -> void:
	rules = all_rules
	horizon = mirror.tick
	_mirror = mirror
	_commands = commands
	_first_tick = mirror.tick
	_states[horizon] = state
	_bodies.append(mirror.own_actor().trail.latest(horizon).merged(AT_REST))
	_predictor = _Predictor.new(rules, state, _bodies[0], horizon, _Surroundings.new(mirror))
	events = _predictor.actor.events


## Moves the horizon on to a tick that is not before it.
func advance(tick: int) -> void:
	if tick > horizon:
		horizon = tick
		_shown = {}
		_play_to(horizon)


## Plays a little past the horizon, so that an event which is only delayed is among the events.
func look_ahead() -> void:
	_play_to(_farthest())


## Returns the body's pose at the moment [param arrival], or nothing if the body is not predicted.
## The facing is that of [param aiming_tick], so that the body follows the mouse with no delay.
func pose(arrival: float, aiming_tick: int) -> Dictionary:
	if rules.body == null:
		return {}
	var moment := clampf(arrival, _first_tick, _farthest())
	var body := _body_on(ceili(moment))
	var early: float = (ceilf(moment) - moment) / rules.tick_rate
	var facing: float = _body_on(clampi(aiming_tick, _first_tick, _farthest())).facing
	return {"x": body.x - body.vx * early, "y": body.y - body.vy * early, "facing": facing}


## Returns the server's state of the actor, with the skills, the channels and the stats that skills
## cost as they are predicted for the horizon. The result is shared, so do not change it.
func shown_state() -> Dictionary:
	if _shown:
		return _shown
	_shown = _mirror.own_actor().state(horizon)
	var around := _Surroundings.new(_mirror)
	var predictor := _Predictor.new(rules, _states[horizon], _body_on(horizon), horizon, around)
	var actor := predictor.actor
	for skill: Dictionary in rules.skills:
		if skill.predicted and skill.id in _shown.skills:
			_shown.skills[skill.id] = _skill_state(skill, _shown.skills[skill.id], predictor)
			_show_costs(skill, actor)
	for channel: String in _shown.channels:
		var holder := actor.holder(channel)
		_shown.channels[channel] = null
		if holder:
			_shown.channels[channel] = {"skill": holder, "state": actor.running_state(holder).id}
	return _shown


func _farthest() -> int:
	return horizon + ceili(RETIMING_SECONDS * rules.tick_rate)


func _body_on(tick: int) -> Dictionary:
	_play_to(tick)
	return _bodies[tick - _first_tick]


func _play_to(last: int) -> void:
	var actor := _predictor.actor
	while actor.tick < last:
		_predictor.step(_commands.get(actor.tick + 1, []))
		_bodies.append(actor.body.duplicate())
		if actor.tick >= horizon:
			_states[actor.tick] = actor.state.duplicate(true)


func _show_costs(skill: Dictionary, actor: _Actor) -> void:
	for state: Dictionary in skill.states:
		for cost: Array in state.cost:
			if cost[0] in _shown.stats:
				_shown.stats[cost[0]] = actor.evaluate(cost[0])


func _skill_state(skill: Dictionary, confirmed: Dictionary, predictor: _Predictor) -> Dictionary:
	var state := predictor.actor.state
	var run: Dictionary = state.runs.get(skill.id, {})
	var step := predictor.skills.step_of(skill.id)
	var blockers := predictor.skills.blockers(skill.id, step, state.actor.target)
	var cooldown: Array = state.cooldowns.get(skill.id, [0, 0])
	var has_end: bool = (
		run.get("held") != null and run.ends - horizon < LONGEST_KNOWN_SECONDS * rules.tick_rate
	)
	var shown := {
		"state": skill.states[step].id,
		"phase": run.get("phase", "idle"),
		"started": run.get("started"),
		"ends": run.ends if has_end else null,
		"target": run.get("target"),
		"cooldown": null,
		"blockers": blockers,
		"waiting": state.requests.get(skill.id, {}).get("waiting"),
	}
	if cooldown[1] > horizon:
		shown.cooldown = {"started": cooldown[0], "ends": cooldown[1]}
	if confirmed.has("message") and blockers.slice(0, 1) == confirmed.blockers.slice(0, 1):
		shown["message"] = confirmed.message
	if skill.charges > 0:
		var spent: Array = state.spent.get(skill.id, []).filter(
			func(back: int) -> bool: return back > horizon
		)
		shown["charges"] = skill.charges - spent.size()
		shown["recharged"] = spent.pop_front()
	if run.is_empty() and step > 0:
		shown["combo_ends"] = state.combos[skill.id].ends
	return shown
