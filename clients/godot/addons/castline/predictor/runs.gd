extends RefCounted
## Takes a run from its start, through its phases, to its end, and gives its effects on the way.

const _Actor := preload("actor.gd")
const _Body := preload("body.gd")
const _LayerMachine := preload("layer_machine.gd")
const _Numbers := preload("numbers.gd")

const PHASES: Array[String] = ["windup", "active", "recovery"]

var body: _Body
var layers: Array[_LayerMachine] = []
## Each callable launches a projectile that waits for the next settle.
var launches: Array[Callable] = []

var _actor: _Actor


func _init(actor: _Actor) -> void:
	_actor = actor
	body = _Body.new(actor)
	for rule: Dictionary in actor.rules.layers:
		layers.append(_LayerMachine.new(actor, rule))


func start(skill: Dictionary, step: int, use: Dictionary, price: Array) -> void:
	var state: Dictionary = skill.states[step]
	var speed := _Numbers.limited(_actor.evaluate(state.speed), 0.01, 100.0)
	var run := {"step": step, "phase": "windup", "started": _actor.tick, "ends": _Numbers.NEVER}
	run.merge({"stopped": use.stopped, "target": use.target, "point": use.point, "angle": null})
	run.merge({"lengths": {}, "speed": speed, "held": 0, "pulses": 0})
	for phase in PHASES:
		run.lengths[phase] = _actor.ticks(_actor.evaluate(state.lengths[phase]) / speed)
	_close_combos(skill, step)
	body.aim_run(state, run)
	_actor.state.runs[skill.id] = run
	_actor.add_to_base("casting", 1.0)
	_announce(skill, run, "requested")
	for part: Array in price:
		_actor.add_to_base(part[0], -part[1])
	if step == 0:
		_begin_cooldown(skill.id, _own_cooldown_end(skill))
		for group: Array in skill.groups:
			_begin_cooldown(group[1], _actor.tick + _actor.ticks(_actor.evaluate(group[0])))
	_give(skill, run, "while_casting", skill.id + "/casting")
	_give(skill, run, "on_start")
	for layer in layers:
		layer.play(skill, run)
	_enter(skill, run, 0)


## Gives the run's pulses that are due, and ends its phase if that is due.
func advance(skill: Dictionary, run: Dictionary) -> void:
	var every: Variant = skill.states[run.step].every
	while every != null and run.phase == "active":
		var due: int = run.started + _actor.ticks((run.pulses + 1.0) * every / run.speed)
		if due > mini(_actor.tick, run.ends):
			break
		run.pulses += 1
		_give(skill, run, "on_pulse")
	if run.ends <= _actor.tick:
		_move_on(skill, run)


## Ends a held phase, once `min_hold` has passed. A stop that comes before that phase is remembered.
func stop(skill: Dictionary, run: Dictionary) -> void:
	var state: Dictionary = skill.states[run.step]
	run.stopped = true
	if run.phase == state.held_phase:
		run.ends = run.started + state.min_hold
		if run.ends <= _actor.tick:
			_move_on(skill, run)


## Ends a run that is cancelled into the next step of its combo, which counts as a normal end.
func finish_early(skill: Dictionary, run: Dictionary) -> void:
	_leave_phase(skill, run)
	_finish(skill, run)


func cut_short(skill: Dictionary, run: Dictionary) -> void:
	var own: Dictionary = _actor.state.actor
	_leave_phase(skill, run)
	_end(skill, run, "interrupted")
	if own.shove and own.shove.skill == skill.id:
		own.shove = null
	_give(skill, run, "on_interrupt")


## Resets the skill's combo, and those of the other skills that the combo could have gone on with.
func _close_combos(skill: Dictionary, step: int) -> void:
	var combos: Dictionary = _actor.state.combos
	var fork: Array = combos.get(skill.id, {}).get("after", [])
	for id: String in combos:
		if (
			id == skill.id
			or (step > 0 and id not in _actor.state.runs and combos[id].after == fork)
		):
			combos[id].step = 0


func _begin_cooldown(id: String, ends: int) -> void:
	if ends > maxi(_actor.tick, _actor.state.cooldowns.get(id, [0, 0])[1]):
		_actor.state.cooldowns[id] = [_actor.tick, ends]


## Records a use, and returns the tick from which the skill's rate, cooldown or charges allow more.
func _own_cooldown_end(skill: Dictionary) -> int:
	var tick := _actor.tick
	if skill.rate != null:
		var last: float = _actor.state.beats.get(skill.id, 0.0)
		var rate := _Numbers.limited(_actor.evaluate(skill.rate), 1.0 / _Numbers.LONGEST_SECONDS)
		var beat := (last if tick - last < 1.0 else float(tick)) + _actor.tick_rate / rate
		_actor.state.beats[skill.id] = beat
		return maxi(tick + 1, ceili(beat - 0.001))
	var length := _actor.ticks(_actor.evaluate(skill.cooldown))
	if not skill.charges or length == 0:
		return tick + length
	var returns: Array = _actor.state.spent.get(skill.id, []).filter(
		func(back: int) -> bool: return back > tick
	)
	returns.append((returns[-1] if returns else tick) + length)
	_actor.state.spent[skill.id] = returns
	return returns[0] if returns.size() >= skill.charges else 0


func _move_on(skill: Dictionary, run: Dictionary) -> void:
	_leave_phase(skill, run)
	_enter(skill, run, PHASES.find(run.phase) + 1)


## Enters the phase with this index, and passes straight through any phases that last no time.
func _enter(skill: Dictionary, run: Dictionary, first: int) -> void:
	var state: Dictionary = skill.states[run.step]
	for phase: String in PHASES.slice(first):
		var hold: int = state.min_hold if run.stopped else state.max_hold
		var length: int = hold if phase == state.held_phase else run.lengths[phase]
		run.merge({"phase": phase, "started": _actor.tick, "ends": _actor.tick + length}, true)
		if phase == state.held_phase and not run.stopped:
			run.held = null
		_announce(skill, run, phase)
		if length > 0:
			_give(skill, run, "while_" + phase, skill.id + "/" + phase)
		if phase == "active":
			_give(skill, run, "on_active")
		if length > 0:
			return
		if run.held == null:
			run.held = 0
	_finish(skill, run)


func _leave_phase(skill: Dictionary, run: Dictionary) -> void:
	if run.phase == skill.states[run.step].held_phase:
		run.held = _actor.tick - run.started
	_actor.release(skill.id + "/" + run.phase)


## Ends the run normally, and opens the window for the next steps of its combo.
func _finish(skill: Dictionary, run: Dictionary) -> void:
	var state: Dictionary = skill.states[run.step]
	_end(skill, run, "idle")
	_give(skill, run, "on_end")
	for next: Array in state.next:
		if next[0] not in _actor.state.runs:
			var ends: int = _actor.tick + state.combo_window
			_actor.state.combos[next[0]] = {
				"step": next[1], "ends": ends, "after": [skill.id, run.step]
			}


func _end(skill: Dictionary, run: Dictionary, phase: String) -> void:
	_actor.state.runs.erase(skill.id)
	_actor.add_to_base("casting", -1.0)
	_actor.release(skill.id + "/casting")
	for layer in layers:
		layer.end_run(skill, run)
	_announce(skill, run, phase)


func _announce(skill: Dictionary, run: Dictionary, phase: String) -> void:
	if skill.predicted:
		_actor.emit(
			"phase", {"skill": skill.id, "state": skill.states[run.step].id, "phase": phase}
		)


## Gives one of the state's lists of effects. With a [param holder], they last until it is released.
func _give(skill: Dictionary, run: Dictionary, list: String, holder := "") -> void:
	var state: Dictionary = skill.states[run.step]
	var held: int = _actor.tick - run.started if run.held == null else run.held
	var locals := {"self.held": held / _actor.tick_rate}
	for effect: Dictionary in state.effects.get(list, []):
		if _actor.evaluate(effect["if"], locals) == 0.0:
			continue
		var amount := _actor.evaluate(effect.get("amount", 0), locals)
		match effect.do:
			"add":
				_actor.add_to_base(effect.stat, amount)
			"set":
				_actor.set_base(effect.stat, amount)
			"multiply":
				_actor.set_base(effect.stat, _Numbers.tidy(_actor.base(effect.stat) * amount))
			"status":
				_actor.give_status(effect, locals, holder)
			"cleanse":
				_actor.cleanse(effect.labels)
			"dash", "push", "blink":
				body.shove(skill, run, effect, locals)
			"launch":
				launches.append(body.prepare_launch(state, run, effect, locals))
