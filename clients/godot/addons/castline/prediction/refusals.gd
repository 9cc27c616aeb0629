extends RefCounted
## Works out whether a press of a skill's key would be refused, and why.
##
## The server reports a skill's blockers. It does not report busy channels, because those change
## with every use. The client works them out from the running skills and the game's description.

const _Skills := preload("skills.gd")

const PHASES := ["windup", "active", "recovery"]
const BLOCKER_MESSAGES := {
	"cooldown": "Cooling down",
	"requires": "Its conditions are not met",
	"range": "The target is too far away",
	"line_of_sight": "A wall is in the way",
}

var _game: Dictionary
var _actor: Dictionary
var _skill: String
var _tick: int


## One instance judges one use of [param skill] on [param tick].
func _init(game: Dictionary, actor: Dictionary, skill: String, tick: int) -> void:
	_game = game
	_actor = actor
	_skill = skill
	_tick = tick


## Returns why the use would neither start the skill nor wait long enough to start it, if so.
func refusal() -> Dictionary:
	var current: Dictionary = _actor.skills.get(_skill, {})
	var state := _Skills.state_info(_game, _skill, current.get("state"))
	if state.is_empty():
		return _because("unknown_skill", "You do not have this skill")
	var info: Dictionary = _game.skills[_skill]
	var invalid := _invalid_action()
	if invalid:
		return invalid
	var free := _gives_way(_skill)
	if free > _tick:
		var is_switched_off: bool = info.has("toggle") and current.phase != "recovery"
		var is_buffered: bool = free <= _tick + state.get("input_buffer", 0)
		return {} if is_switched_off or is_buffered else _because("running", "In use")
	var blockers: Array = current.get("blockers", [])
	var cooled: int = current.cooldown.ends if current.get("cooldown") else _tick
	var is_queued: bool = (
		blockers == ["cooldown"] and cooled <= _tick + info.get("cooldown_window", 0)
	)
	if blockers and not is_queued:
		return _blocker(current, state)
	return _busy_channel(
		state, maxi(_tick + state.get("queue_window", 0), cooled if is_queued else 0)
	)


## Returns the refusal if the skill's key does nothing, because its action's `states` do not hold.
func _invalid_action() -> Dictionary:
	var action: Variant = _Skills.actions_for(_game, _actor, _skill).pop_front()
	var wanted: Dictionary = _game.kinds[_actor.kind].get("action_states", {}).get(action, {})
	for stat: String in wanted:
		if (_actor.stats.get(stat, 0) != 0) != wanted[stat]:
			return _because("blocked", ("Needs %s" if wanted[stat] else "Blocked: %s") % stat, stat)
	return {}


## Puts the skill's first blocker into words.
func _blocker(current: Dictionary, state: Dictionary) -> Dictionary:
	var reason: String = current.blockers[0]
	if current.has("message"):
		return _because(reason, current.message)
	if reason == "blocked":
		for stat: String in _game.kinds[_actor.kind].interrupt_stats:
			if _actor.stats.get(stat) and stat not in _game.skills[_skill].get("ignores", []):
				# The stat that a frozen phase sets gains a `_` if the game has taken its name.
				var is_frozen := stat.rstrip("_") == "room_frozen"
				var message := "Not during this phase" if is_frozen else "Blocked: " + stat
				return _because(reason, message, stat)
	if reason == "cost" and state.get("cost"):
		return _unpaid(state.cost)
	if reason == "range" and _actor.target == null:
		return _because(reason, "Needs a target")
	return _because(reason, BLOCKER_MESSAGES.get(reason, "Not now"))


func _unpaid(cost: Dictionary) -> Dictionary:
	var computed := []
	for stat: String in cost:
		if cost[stat] == null:
			computed.append(stat)
		elif _actor.stats.get(stat, 0) < cost[stat]:
			var amount := str(cost[stat]).trim_suffix(".0")
			var message := "No %s left" % stat if amount == "1" else "Needs %s %s" % [amount, stat]
			return _because("cost", message, stat)
	return _because("cost", "Not enough " + " or ".join(computed if computed else cost.keys()))


## Returns the refusal if a channel that [param state] needs will still be held after
## [param latest].
func _busy_channel(state: Dictionary, latest: int) -> Dictionary:
	for channel: String in state.occupies:
		var holder: Variant = _actor.channels.get(channel)
		if holder == null:
			continue
		var rank: int = _Skills.state_info(_game, holder.skill, holder.state).get("priority", 0)
		var preempts: bool = state.has("preempts") and rank < state.get("priority", 0)
		if not preempts and _gives_way(holder.skill) > latest:
			return _because("channel_busy", "Busy with " + _game.skills[holder.skill].name, channel)
	return {}


## Returns the first tick, from now on, on which a running skill has ended or can be cancelled into
## the wanted one. Phases end before uses are tried, so a use on a last tick sees the next phase.
func _gives_way(running: String) -> float:
	var run: Dictionary = _actor.skills.get(running, {})
	if run.get("phase") not in PHASES:
		return _tick
	var state := _Skills.state_info(_game, running, run.state)
	var lengths: Dictionary = state.get("lengths", {})
	var start: float = _tick if run.started == null else run.started
	var end: float = INF if run.ends == null else run.ends
	# Clients are not told a run's speed, but the length of its current phase shows it.
	var stretch: float = (
		(end - start) / lengths[run.phase] if lengths.get(run.phase) and end < INF else 1.0
	)
	for phase: String in PHASES.slice(PHASES.find(run.phase)):
		if phase != run.phase:
			start = end
			end += roundf(lengths.get(phase, 0) * stretch)
		var opening := INF
		for cancel: Dictionary in state.get("cancels", []):
			var first := maxf(_tick, start + cancel.opens * stretch)
			var closes: float = INF if cancel.closes == null else start + cancel.closes * stretch
			if cancel.during == phase and _skill in cancel.into and first <= minf(end - 1, closes):
				opening = minf(opening, first)
		if opening < INF:
			return opening
	return end


static func _because(reason: String, message: String, cause := "") -> Dictionary:
	var because := {"reason": reason, "message": message}
	if cause:
		because["cause"] = cause
	return because
