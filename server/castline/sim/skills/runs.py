"""Takes a run from its start, through its phases, to its end.

A *run* is one use of one state of a skill. Its phases are requested, windup, active, recovery and idle, unless it ends
early as interrupted. `SkillController` decides whether a run may start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.specs.effects import Effects, StatEffect, StatusEffect
from castline.game.specs.game import BLOCKERS, SETTLE, StateSpec, Timing
from castline.game.specs.shapes import shown_shape, sized, sizes_of
from castline.protocol import limits
from castline.protocol.clock import NEVER, ticks
from castline.protocol.generated.compact import ComboEvent, PhaseEvent
from castline.sim.bounds import clamp
from castline.sim.combat import giving
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.statuses import modifier_of
from castline.sim.life import shown_id
from castline.sim.skills.blockers import Price
from castline.sim.skills.skill import ACTIVE, IDLE, INTERRUPTED, NEXT_PHASE, REQUESTED, WINDUP, Request, Run, Skill
from castline.sim.space.aiming import aim_run

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_SPEED_RANGE: Final = (0.01, 100)  # The bounds of a run's speed multiplier.


def start(actor: Actor, skill: Skill, state: StateSpec, request: Request, price: Price) -> None:
    """Start a run: take its channels, pay its cost, begin its cooldown and enter its windup."""
    room, tick = actor.room, actor.room.tick
    run = skill.run = Run(state, request, tick)
    actor.skills.note_in_use(skill)
    if state.timing is not None:
        _evaluate_timing(actor, run, state.timing)
    if state.index and skill.after is not None and len(skill.after.next) > 1:
        _close_other_branches(actor, skill.after)
    skill.step = 0
    if actor.body is not None:
        aim_run(actor.body, run, request.point)
        if state.tethered_phases:
            actor.body.space.tethers.append((actor.life, run))
    for channel in state.occupies:
        actor.skills.holders[channel] = state
    actor.stats.count_casting(1)
    if skill.spec.has_own_blockers:
        actor.dirty |= BLOCKERS
    _announce(actor, run, REQUESTED, tick)
    for stat, amount in price:
        actor.stats.add_to_base_for((actor.life, state.skill), stat, -amount)
    if state.index == 0 and skill.spec.cools:
        actor.skills.cooldowns.begin(skill.spec, run.target)
    if state.while_casting:
        _apply_lasting(actor, run, state.while_casting, None)
    if state.on_start:
        _give(actor, run, state.on_start)
    if controller := actor.controller_for(state.animation):
        controller.begin_run(run)
    if state.script is not None and not state.awaits_script:
        run.script = room.code.start_script_soon(actor, state.script, state.skill)
    _enter(actor, skill, run, WINDUP)


def move_on(actor: Actor, skill: Skill, run: Run) -> None:
    """End the run's current phase and enter the next."""
    _leave_phase(actor, run)
    _enter(actor, skill, run, NEXT_PHASE[run.phase])


def stop(actor: Actor, skill: Skill) -> None:
    """End a held phase, once `min_hold` has passed. A stop that comes before that phase is remembered."""
    if (run := skill.run) is not None:
        run.stopped = True
        if run.phase == run.state.held_phase:
            run.ends = run.started + run.state.min_hold
            if run.ends <= actor.room.tick:
                move_on(actor, skill, run)


def finish(actor: Actor, skill: Skill, run: Run) -> None:
    """End the run normally, and open the window for the next steps of its combo."""
    state = run.state
    _end(actor, skill, run, IDLE)
    if state.on_end:
        _give(actor, run, state.on_end)
    for name, step in state.next.items():
        other = actor.skills.skills.get(name)
        if other is not None and other.run is None:
            other.step, other.step_ends, other.after = step, actor.room.tick + state.combo_window, state
            actor.skills.note_in_use(other)
            next_state = other.spec.states[step].id
            actor.room.events.append(ComboEvent(actor.room.tick, actor.id, name, next_state, other.step_ends))
            if other is not skill:
                actor.dirty |= BLOCKERS
                if any(map(actor.values.get, actor.kind.interrupt_stats)):
                    actor.mark(SETTLE)  # This run ignored an interrupt stat, which may reset the other skill's combo.


def finish_early(actor: Actor, skill: Skill, run: Run) -> None:
    """End a run that is cancelled into the next step of its combo. This counts as a normal end."""
    _leave_phase(actor, run)
    finish(actor, skill, run)


def cut_short(actor: Actor, skill: Skill, run: Run, reason: str) -> None:
    """End the run as interrupted."""
    _leave_phase(actor, run)
    _end(actor, skill, run, INTERRUPTED).reason = reason
    if actor.body is not None:
        actor.body.end_dash(run.state.skill)
    if run.state.on_interrupt:
        _give(actor, run, run.state.on_interrupt)


def next_pulse(actor: Actor, run: Run) -> int:
    if run.phase != ACTIVE or run.state.every is None:
        return NEVER
    due = run.started + ticks((run.pulses + 1) * run.state.every / run.speed, actor.room.game.tick_rate)
    return due if due <= run.ends else NEVER


def pulse(actor: Actor, run: Run) -> None:
    while next_pulse(actor, run) <= actor.room.tick:
        run.pulses += 1
        _give(actor, run, run.state.on_pulse)


def yields_to(actor: Actor, run: Run, skill: str) -> bool:
    """Return whether the run has a cancel window open for the named skill."""
    elapsed, tick_rate = actor.room.tick - run.started, actor.room.game.tick_rate
    for window in run.state.cancels:
        is_open = (
            window.phase == run.phase and skill in window.into and elapsed >= ticks(window.after / run.speed, tick_rate)
        )
        if is_open and (
            window.duration is None or elapsed <= ticks((window.after + window.duration) / run.speed, tick_rate)
        ):
            return True
    return False


def origin_of(actor: Actor, run: Run) -> Origin:
    held = actor.room.tick - run.started if run.is_held else run.held
    origin = actor.origin(run.state.skill)
    origin.giver, origin.held = run, held / actor.room.game.tick_rate
    origin.aim, origin.point, origin.angle = run.state.aim, run.point, run.angle
    return origin


def _evaluate_timing(actor: Actor, run: Run, timing: Timing) -> None:
    """Evaluate the run's speed and the lengths of its phases, for a skill whose timing depends on stats."""
    run.speed = clamp(actor.evaluate(timing.speed, run.target), *_SPEED_RANGE)
    tick_rate = actor.room.game.tick_rate
    run.lengths = {
        phase: ticks(clamp(actor.evaluate(seconds, run.target) / run.speed, 0, limits.SECONDS), tick_rate)
        for phase, seconds in timing.seconds.items()
    }


def _close_other_branches(actor: Actor, fork: StateSpec) -> None:
    """Reset the other skills that a combo could have continued with, now that one has been chosen."""
    for name in fork.next:
        other = actor.skills.skills.get(name)
        if other is not None and other.run is None and other.after is fork and other.state(actor.room.tick).index:
            other.step = 0
            actor.dirty |= BLOCKERS
            actor.room.events.append(ComboEvent(actor.room.tick, actor.id, name, other.spec.states[0].id, None))


def _enter(actor: Actor, skill: Skill, run: Run, phase: str) -> None:
    """Enter a phase, and pass straight through any phases that last no time."""
    state, tick = run.state, actor.room.tick
    while phase != IDLE:
        run.phase, run.started = phase, tick
        if phase == state.held_phase:
            run.is_held = not run.stopped
            run.ends = min(NEVER, tick + (state.max_hold if run.is_held else state.min_hold))
        else:
            run.ends = NEVER if state.awaits_script and phase == ACTIVE else tick + run.lengths[phase]
        _announce(actor, run, phase, None if run.is_held or run.ends == NEVER else run.ends)
        if phase in state.while_in and run.ends > tick:
            _apply_lasting(actor, run, state.while_in[phase], phase)
        if phase == ACTIVE:
            _become_active(actor, run)
        if run.ends > tick:
            return
        run.is_held, phase = False, NEXT_PHASE[phase]
    finish(actor, skill, run)


def _become_active(actor: Actor, run: Run) -> None:
    state, room = run.state, actor.room
    if state.on_active:
        _give(actor, run, state.on_active)
    if state.hit is not None and room.space is not None:
        room.space.swings.append((actor.life, run))
    if state.awaits_script and state.script is not None:
        run.script = room.code.start_script_soon(actor, state.script, state.skill)


def _leave_phase(actor: Actor, run: Run) -> None:
    if run.phase == run.state.held_phase:
        run.is_held, run.held = False, actor.room.tick - run.started
    if run.phase in run.state.while_in:
        _remove_lasting(actor, run, run.phase)


def _end(actor: Actor, skill: Skill, run: Run, phase: str) -> PhaseEvent:
    state, skill.run, run.phase = run.state, None, phase
    for channel in state.occupies:
        del actor.skills.holders[channel]
    actor.stats.count_casting(-1)
    if skill.spec.has_own_blockers:
        actor.dirty |= BLOCKERS
    if state.while_casting:
        _remove_lasting(actor, run, None)
    if controller := actor.controller_for(state.animation):
        controller.end_run(state)
    if run.script is not None:
        actor.room.code.cancel_script_of_run(run.script)
    return _announce(actor, run, phase, None)


def _give(actor: Actor, run: Run, effects: Effects) -> None:
    actor.give(effects, run.target, origin_of(actor, run))


def _apply_lasting(actor: Actor, run: Run, effects: Effects, phase: str | None) -> None:
    """Apply modifiers and statuses that last for one phase, or for the whole run if `phase` is None."""
    origin, skill = origin_of(actor, run), run.state.skill
    for effect in effects:
        if isinstance(effect, StatEffect):
            if modifier := modifier_of(effect, actor, actor.values, run.target, origin):
                modifier.skill, modifier.phase = skill, phase
                actor.stats.swap((), [modifier])
        elif effect.condition is None or effect.condition.evaluate(actor.values, run.target, origin):
            assert isinstance(effect, StatusEffect)
            if outcome := giving.work_out(effect, actor, actor.values, run.target, origin, (skill, phase)):
                outcome.apply()


def _remove_lasting(actor: Actor, run: Run, phase: str | None) -> None:
    """Remove the modifiers and statuses that `_apply_lasting` applied for this phase."""
    skill = run.state.skill
    actor.stats.swap(
        [modifier for modifier in actor.stats.modifiers if modifier.skill == skill and modifier.phase == phase]
    )
    if actor.statuses.held:
        actor.statuses.release((skill, phase))


def _announce(actor: Actor, run: Run, phase: str, ends: int | None) -> PhaseEvent:
    event = PhaseEvent(actor.room.tick, actor.id, run.state.skill, run.state.id, phase, shown_id(run.aimed_at), ends)
    if (hit := run.state.hit) is not None and hit.shape.sizing is not None and phase in (WINDUP, ACTIVE):
        sizes = sizes_of(hit.shape, actor.values, run.target, origin_of(actor, run))
        event.region = shown_shape(sized(hit.shape, sizes))
    actor.room.events.append(event)
    return event
