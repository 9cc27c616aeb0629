extends RefCounted
## Decides when the predicted actor's skills may start, wait or be interrupted. Skills are named by
## their ids here.

const _Actor := preload("actor.gd")
const _Numbers := preload("numbers.gd")
const _Runs := preload("runs.gd")

var runs: _Runs

var _actor: _Actor
var _rules: Dictionary[String, Dictionary]
var _running: Dictionary
var _requests: Dictionary
var _next_age := 0


func _init(actor: _Actor) -> void:
	runs = _Runs.new(actor)
	_actor = actor
	_rules = actor.skills
	_running = actor.state.runs
	_requests = actor.state.requests
	for request: Dictionary in _requests.values():
		_next_age = maxi(_next_age, request.age + 1)


## Returns the index of the state that is running, or else of the state that a use would start.
func step_of(id: String) -> int:
	if id in _running:
		return _running[id].step
	var combo: Dictionary = _actor.state.combos.get(id, {})
	return combo.step if combo and _actor.tick <= combo.ends else 0


## Returns the ticks that are left of the skill's cooldown.
func cooldown_left(id: String) -> int:
	return maxi(0, _actor.state.cooldowns.get(id, [0, 0])[1] - _actor.tick)


## Returns why a state cannot start now. The server answers for whatever the rules leave out.
func blockers(id: String, step: int, target: Variant) -> Array:
	var skill := _rules[id]
	var state: Dictionary = skill.states[step]
	var gap := runs.body.gap_to(target) if state.range != null and _actor.rules.body else -1.0
	var is_too_far := gap >= 0.0 and _Numbers.is_below(maxf(0.0, _actor.evaluate(state.range)), gap)
	var found := {
		"blocked": _actor.holds(skill.blocked) or _actor.holds(state.breaks_when),
		"cooldown": step == 0 and cooldown_left(id) > 0,
		"cost": _price(state).any(_lacks),
		"requires": not _actor.holds(state.requires),
		"range": state.aim == "target" and (target == null or is_too_far),
		"line_of_sight": false,
	}
	for told: String in _actor.state.blockers.get(id, []):
		if told in skill.server_blockers:
			found[told] = true
	return found.keys().filter(func(name: String) -> bool: return found[name])


## Returns whether the skill could start now with no wait, which is when a held key repeats it.
func is_ready(id: String) -> bool:
	if id in _running or id in _requests or _holders(_state_of(id), []):
		return false
	return blockers(id, step_of(id), _actor.state.actor.target).is_empty()


## Asks to use a skill, and returns whether it started or was left waiting.
func use(id: String, target: Variant, point: Variant) -> bool:
	var state := _state_of(id)
	var request := {"stopped": false, "target": target, "point": point}
	if state.aim == "point" and point == null:
		request.point = _actor.state.actor.aim_at
	if id not in _running or _yields(id, id):
		return _try(id, request)
	var run: Dictionary = _running[id]
	if _rules[id].toggle and not run.stopped and run.phase != "recovery":
		runs.stop(_rules[id], run)
		return false
	return state.input_buffer > 0 and _wait(id, request, "buffered", state.input_buffer)


func stop(id: String) -> void:
	if id in _requests:
		_requests[id].stopped = true
	if id in _running:
		runs.stop(_rules[id], _running[id])


## Tries again each waiting request that no longer has to wait.
func serve() -> void:
	var line := []
	for id: String in _requests:
		if _rules[id].cuts_in or id not in _running:
			line.append(_serving_order(id) + [id])
	line.sort()
	for place: Array in line:
		var id: String = place[-1]
		var request: Dictionary = _requests.get(id, {})
		if request and _can_serve(id, request):
			_requests.erase(id)
			_try(id, request)


## Interrupts each skill that an interrupt stat or its `breaks_when` stops. Returns whether any run
## ended.
func interrupt_blocked() -> bool:
	var is_cut := false
	for id in _rules:
		var is_running := id in _running
		if not is_running and id not in _requests and id not in _actor.state.combos:
			continue
		var can_break: bool = is_running and _running[id].phase != "recovery"
		if (
			(can_break and _actor.holds(_state_of(id).breaks_when))
			or _actor.holds(_rules[id].blocked)
		):
			is_cut = is_cut or is_running
			_interrupt(id)
	return is_cut


func _state_of(id: String) -> Dictionary:
	return _rules[id].states[step_of(id)]


func _interrupt(id: String) -> void:
	if id in _actor.state.combos:
		_actor.state.combos[id].step = 0
	if id in _running:
		runs.cut_short(_rules[id], _running[id])
	_requests.erase(id)


## Returns pairs of a stat and how much of it the state costs.
func _price(state: Dictionary) -> Array:
	return state.cost.map(
		func(part: Array) -> Array: return [part[0], _Numbers.limited(_actor.evaluate(part[1]))]
	)


func _lacks(part: Array) -> bool:
	return _Numbers.is_below(minf(_actor.base(part[0]), _actor.evaluate(part[0])), part[1])


## Returns the skills, besides the yielding ones, whose runs hold channels that the state needs.
func _holders(state: Dictionary, yielding: Array) -> Array:
	var holding: Array = state.occupies.map(_actor.holder)
	return _rules.keys().filter(
		func(id: String) -> bool: return id in holding and id not in yielding
	)


## Returns whether a run of [param running] has a cancel window open for the skill [param wanted].
func _yields(running: String, wanted: String) -> bool:
	if running not in _running:
		return false
	var run: Dictionary = _running[running]
	var elapsed: int = _actor.tick - run.started
	var speed: float = run.speed
	for window: Dictionary in _state_of(running).cancels:
		if (
			window.into == wanted
			and window.phase == run.phase
			and elapsed >= _actor.ticks(window.after / speed)
		):
			if (
				window["for"] == null
				or elapsed <= _actor.ticks((window.after + window["for"]) / speed)
			):
				return true
	return false


## Returns the skills whose runs a use of this skill would cancel.
func _yielding_to(id: String) -> Array:
	return _rules.keys().filter(_yields.bind(id))


## Returns the step of [param wanted] with which the running skill's combo goes on, or -1.
func _next_step(running: String, wanted: String) -> int:
	for next: Array in _state_of(running).next:
		if next[0] == wanted:
			return next[1]
	return -1


## Returns the step that a use of the skill would start.
func _step_to_start(id: String, yielding: Array) -> int:
	for other: String in yielding:
		if _next_step(other, id) >= 0:
			return _next_step(other, id)
	return 0 if id in yielding else step_of(id)


func _can_serve(id: String, request: Dictionary) -> bool:
	var yielding := _yielding_to(id)
	var step := _step_to_start(id, yielding)
	var state: Dictionary = _rules[id].states[step]
	if id in _running and id not in yielding:
		return false
	if request.waiting == "buffered":
		return true
	if _rules[id].cooldown_window and step == 0 and cooldown_left(id):
		return false
	return state.on_conflict != "queue" or _holders(state, yielding).is_empty()


## The next step of a combo goes first. Then come higher priority, buffered before queued, and older
## before newer.
func _serving_order(id: String) -> Array:
	var after: Array = _actor.state.combos.get(id, {}).get("after", [""])
	var gives_way: bool = (
		after[0] in _rules and _rules[after[0]].states[after[1]].interruptible_transition
	)
	var is_buffered: bool = _requests[id].waiting == "buffered"
	var goes_on := is_buffered and step_of(id) > 0 and not gives_way
	return [int(not goes_on), -_state_of(id).priority, int(not is_buffered), _requests[id].age]


## Starts the skill, leaves the use waiting or refuses it. Returns false only if it was refused.
func _try(id: String, request: Dictionary) -> bool:
	var skill := _rules[id]
	if not skill.predicted:
		return false
	var yielding := _yielding_to(id)
	var step := _step_to_start(id, yielding)
	var state: Dictionary = skill.states[step]
	var price := _price(state)
	var blocking := blockers(id, step, request.target)
	var queue_window: int = state.queue_window if state.on_conflict == "queue" else 0
	if blocking:
		var left := cooldown_left(id)
		var may_wait: bool = blocking == ["cooldown"] and left <= skill.cooldown_window
		return may_wait and _wait(id, request, "queued", maxi(left, queue_window))
	var holders := _holders(state, yielding)
	if holders and state.on_conflict == "queue":
		return _wait(id, request, "queued", queue_window)
	for holder: String in holders:
		if state.on_conflict != "preempt" or _state_of(holder).priority >= state.priority:
			return false
	for holder: String in holders:
		_interrupt(holder)
	_requests.erase(id)
	for other: String in yielding:
		if other in _running and _next_step(other, id) >= 0:
			runs.finish_early(_rules[other], _running[other])
		else:
			_interrupt(other)
	runs.start(skill, step, request, price)
	return true


## Queues or buffers a use. It replaces any earlier request, and keeps that one's place in line.
func _wait(id: String, request: Dictionary, waiting: String, window: int) -> bool:
	var age: int = _requests.get(id, request).get("age", _next_age)
	_next_age = maxi(_next_age, age + 1)
	_requests[id] = {"waiting": waiting, "age": age, "closes": _actor.tick + window}.merged(request)
	return true
