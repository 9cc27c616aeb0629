"""SkillController: owns an actor's skills, and decides by channels which may run together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.specs import BLOCKERS, SkillSpec, StateSpec
from castline.protocol.clock import NEVER
from castline.protocol.events import Event
from castline.sim.skill import (
    ACTIVE,
    BUFFERED,
    IDLE,
    INTERRUPTED,
    NEXT_PHASE,
    QUEUED,
    RECOVERY,
    REQUESTED,
    WINDUP,
    Request,
    Run,
    Skill,
)
from castline.sim.stats import clamp

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class SkillController:
    __slots__ = ("actor", "room", "skills", "holders", "cooldowns", "line", "next_age", "due")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.room = actor.room
        self.skills = {spec.id: Skill(spec, "") for spec in actor.kind.skills}
        self.holders: dict[str, StateSpec] = {}
        # Skill -> started, ends. Kept here because a cooldown outlives its skill's removal.
        self.cooldowns: dict[str, tuple[int, int]] = {}
        self.line: list[Skill] = []  # the skills with a waiting request
        self.next_age = 0
        self.due = NEVER  # when a phase, a window or a cooldown next ends

    # Having skills

    def add(self, spec: SkillSpec, instance: str) -> None:
        skill = self.skills.get(spec.id)
        if skill is None:
            self.skills[spec.id] = Skill(spec, instance)
            self._emit("skill", spec.id, {"change": "added"})
            if cooldown := self.cooldown(spec.id):
                self._emit("cooldown_kept", spec.id, {"started": cooldown[0], "ends": cooldown[1]})
            self.actor.stale |= BLOCKERS
            if spec.is_restless:
                self.room.keep_awake(self.actor)
        elif instance not in skill.instances:
            skill.instances.append(instance)

    def remove(self, skill: Skill, instance: str | None) -> None:
        skill.instances = [kept for kept in skill.instances if instance is not None and kept != instance]
        if not skill.instances:
            self._emit("skill", skill.spec.id, {"change": "removing"})
            self.interrupt(skill, "removed")
            del self.skills[skill.spec.id]

    # What stands in a skill's way

    def cooldown(self, skill: str) -> tuple[int, int] | None:
        cooldown = self.cooldowns.get(skill)
        return cooldown if cooldown is not None and self.room.tick < cooldown[1] else None

    def blocking_stat(self, skill: Skill) -> str | None:
        values = self.actor.stats.values
        for stat in self.actor.kind.interrupt_stats:
            if values.get(stat) and stat not in skill.spec.ignores:
                return stat
        return None

    def blockers(self, skill: Skill, target: Actor | None) -> list[str]:
        state = skill.state(self.room.tick)
        found = []
        if self.blocking_stat(skill) is not None:
            found.append("blocked")
        if skill.spec.cooldown and state.index == 0 and self.cooldown(state.skill):
            found.append("cooldown")
        if state.cost and self._lacking(self._price(state, target)) is not None:
            found.append("cost")
        if state.requires is not None and not self.actor.evaluate(state.requires, target):
            found.append("requires")
        return found

    def held_channel(self, state: StateSpec) -> str | None:
        for channel in state.occupies:
            if channel in self.holders:
                return channel
        return None

    def can_start_unasked(self, skill: Skill) -> bool:
        """The test for `auto_repeat`."""
        return (
            skill.run is None
            and skill.request is None
            and self.held_channel(skill.state(self.room.tick)) is None
            and not self.blockers(skill, self.actor.target)
        )

    def _price(self, state: StateSpec, target: Actor | None) -> list[tuple[str, float]]:
        return [(stat, clamp(self.actor.evaluate(amount, target))) for stat, amount in state.cost]

    def _lacking(self, price: list[tuple[str, float]]) -> str | None:
        stats = self.actor.stats
        for stat, amount in price:
            if min(stats.bases.get(stat, 0.0), stats.values.get(stat, 0.0)) < amount:
                return stat
        return None

    # Requests

    def use(self, name: str, request: Request) -> bool:
        """Whether the skill started or was left waiting."""
        skill = self.skills.get(name)
        if skill is None:
            self._emit("request", name, {"outcome": "refused", "reason": "unknown_skill", "waiting": None})
            return False
        if skill.run is None:
            return self._try(skill, request)
        if not skill.run.state.input_buffer:
            return self._refuse(skill, "running")
        return self._wait(skill, request, BUFFERED, skill.run.state.input_buffer)

    def stop(self, name: str) -> None:
        skill = self.skills.get(name)
        if skill is not None:
            if skill.request is not None:
                skill.request.stopped = True
            self.stop_run(skill)

    def stop_run(self, skill: Skill) -> None:
        run = skill.run
        if run is not None:
            run.stopped = True
            if run.phase == ACTIVE and run.state.holds:
                self._enter(skill, run, RECOVERY)

    def script_stopped(self, name: str, uid: int) -> None:
        skill = self.skills.get(name)
        run = skill.run if skill else None
        if skill and run and run.script == uid and run.state.awaits_script:
            self.room.wake(self.actor)
            self._enter(skill, run, RECOVERY)

    def serve(self) -> None:
        ready = [skill for skill in self.line if skill.run is None]
        if len(ready) > 1:
            ready.sort(key=self._serving_order)
        for skill in ready:
            request = skill.request
            if request is not None and self._can_serve(skill, request):
                self._clear_request(skill)
                self._try(skill, request)

    def close_windows(self) -> None:
        for skill in list(self.skills.values()):
            request = skill.request
            if request is not None and request.closes <= self.room.tick:
                self._clear_request(skill)
                self._refuse(skill, "queue_timeout" if request.waiting == QUEUED else "buffer_timeout")

    def _can_serve(self, skill: Skill, request: Request) -> bool:
        if skill.run is not None:
            return False
        return request.waiting == BUFFERED or self.held_channel(skill.state(self.room.tick)) is None

    def _serving_order(self, skill: Skill) -> tuple[bool, int, bool, int]:
        state, request = skill.state(self.room.tick), skill.request
        assert request is not None
        buffered = request.waiting == BUFFERED
        shielded = buffered and state.index > 0 and not skill.spec.states[state.index - 1].interruptible_transition
        return not shielded, -state.priority, not buffered, request.age

    def _try(self, skill: Skill, request: Request) -> bool:
        state = skill.state(self.room.tick)
        price = self._price(state, request.target) if state.cost else []
        if blockers := self.blockers(skill, request.target):
            cause = self._lacking(price) if blockers[0] == "cost" else self.blocking_stat(skill)
            return self._refuse(skill, blockers[0], cause)
        held = self.held_channel(state)
        if held is not None:
            if state.on_conflict == "queue":
                return self._wait(skill, request, QUEUED, state.queue_window)
            if state.on_conflict == "preempt":
                held = self._preempt(state)
            if held is not None:
                return self._refuse(skill, "channel_busy", held)
        self._start(skill, state, request, price)
        return True

    def _preempt(self, state: StateSpec) -> str | None:
        """Frees the state's channels, or touches nothing and names one whose holder is too strong."""
        holders = []
        for channel in state.occupies:
            if holder := self.holders.get(channel):
                if holder.priority >= state.priority:
                    return channel
                holders.append(holder.skill)
        for name, skill in self.skills.items():
            if name in holders:
                self.interrupt(skill, "preempted")
        return None

    def _wait(self, skill: Skill, request: Request, waiting: str, window: int) -> bool:
        if skill.request is None:
            self.line.append(skill)
        else:
            request.age = skill.request.age
        if request.age < 0:
            request.age = self.next_age
            self.next_age += 1
        request.waiting = waiting
        request.closes = self.room.tick + window
        skill.request = request
        self._emit("request", skill.spec.id, {"outcome": waiting, "waiting": waiting})
        return True

    def _refuse(self, skill: Skill, reason: str, cause: str | None = None) -> bool:
        fields = {"outcome": "refused", "reason": reason, "waiting": skill.request.waiting if skill.request else None}
        if cause is not None:
            fields["cause"] = cause
        self._emit("request", skill.spec.id, fields)
        return False

    def _clear_request(self, skill: Skill) -> None:
        skill.request = None
        self.line.remove(skill)

    # Runs

    def advance(self) -> None:
        tick = self.room.tick
        for skill in self.skills.values():
            run = skill.run
            if run is not None and run.ends <= tick:
                self._enter(skill, run, NEXT_PHASE[run.phase])
            elif run is None and skill.step and skill.step_ends < tick:
                skill.step = 0
                self.actor.stale |= BLOCKERS
        for name in list(self.cooldowns):
            if self.cooldowns[name][1] <= tick:
                del self.cooldowns[name]
                self.actor.stale |= BLOCKERS

    def interrupt(self, skill: Skill, reason: str) -> bool:
        """Whether it cut a run short."""
        run, state = skill.run, skill.state(self.room.tick)
        if skill.step:
            skill.step = 0
            self.actor.stale |= BLOCKERS
        if run is not None:
            self._end(skill, run, INTERRUPTED)["reason"] = reason
            self.actor.give(state.on_interrupt, run.target)
        if skill.request is not None:
            self._clear_request(skill)
            self._refuse(skill, "interrupted")
        if run is None and state.index:
            self._emit("combo", state.skill, {"state": skill.spec.states[0].id, "ends": None})
        return run is not None

    def interrupt_all(self, reason: str) -> None:
        for skill in self.skills.values():
            self.interrupt(skill, reason)

    def end_cooldowns(self) -> None:
        for name in self.skills:
            if self.cooldown(name):
                self._emit("cooldown", name, {"ends": self.room.tick})
        self.cooldowns = {}
        self.actor.stale |= BLOCKERS

    def interrupt_blocked(self) -> bool:
        """Whether it cut any run short."""
        cut = False
        for skill in self.skills.values():
            stat = self.blocking_stat(skill)
            if stat is not None and self.interrupt(skill, stat):
                cut = True
        return cut

    def _start(self, skill: Skill, state: StateSpec, request: Request, price: list[tuple[str, float]]) -> None:
        actor, tick = self.actor, self.room.tick
        if skill.request is not None:
            self._clear_request(skill)
        run = skill.run = Run(state, request.target, request.repeat, request.stopped, tick)
        skill.step = 0
        for channel in state.occupies:
            self.holders[channel] = state
        actor.stats.count_casting(1)
        if skill.spec.has_own_blockers:
            actor.stale |= BLOCKERS
        self._announce(run, REQUESTED, tick)
        for stat, amount in price:
            actor.stats.add_to_base(stat, -amount)
        if state.index == 0 and skill.spec.cooldown:
            self.cooldowns[state.skill] = tick, tick + skill.spec.cooldown
            self._emit("cooldown", state.skill, {"ends": tick + skill.spec.cooldown})
        for effect in state.while_casting:
            actor.stats.land(effect, actor.stats.values, run.target.stats.values if run.target else None, state.skill)
        actor.give(state.on_start, run.target)
        if controller := actor.controller_for(state.animation):
            controller.begin_run(state)
        if state.script is not None and not state.awaits_script:
            run.script = self.room.scripts.start_soon(actor, state.script, state.skill)
        self._enter(skill, run, WINDUP)

    def _enter(self, skill: Skill, run: Run, phase: str) -> None:
        """Enters a phase, and goes on through any of length 0."""
        state, tick = run.state, self.room.tick
        while phase != IDLE:
            if phase == ACTIVE:
                run.ends = NEVER if (state.holds and not run.stopped) or state.awaits_script else tick + state.active
            else:
                run.ends = tick + (state.windup if phase == WINDUP else state.recovery)
            run.phase, run.started = phase, tick
            self._announce(run, phase, None if run.ends == NEVER else run.ends)
            if phase == ACTIVE:
                self.actor.give(state.on_active, run.target)
                if state.awaits_script and state.script is not None:
                    run.script = self.room.scripts.start_soon(self.actor, state.script, state.skill)
            if run.ends > tick:
                return
            phase = NEXT_PHASE[phase]
        self._end(skill, run, IDLE)
        self.actor.give(state.on_end, run.target)
        if state.index + 1 < len(skill.spec.states):
            skill.step, skill.step_ends = state.index + 1, tick + state.combo_window
            self._emit("combo", state.skill, {"state": skill.spec.states[skill.step].id, "ends": skill.step_ends})

    def _end(self, skill: Skill, run: Run, phase: str) -> Event:
        actor, state = self.actor, run.state
        skill.run = None
        for channel in state.occupies:
            del self.holders[channel]
        actor.stats.count_casting(-1)
        if skill.spec.has_own_blockers:
            actor.stale |= BLOCKERS
        if state.while_casting:
            actor.stats.end_run(state.skill)
        if controller := actor.controller_for(state.animation):
            controller.end_run(state)
        if run.script is not None:
            self.room.scripts.cancel_for_run(run.script)
        return self._announce(run, phase, None)

    def _announce(self, run: Run, phase: str, ends: int | None) -> Event:
        event = {
            "tick": self.room.tick,
            "event": "phase",
            "actor": self.actor.id,
            "skill": run.state.skill,
            "state": run.state.id,
            "phase": phase,
            "target": run.target.id if run.target else None,
            "ends": ends,
        }
        self.room.events.append(event)
        return event

    def _emit(self, event: str, skill: str, fields: Event) -> None:
        self.room.events.append(
            {"tick": self.room.tick, "event": event, "actor": self.actor.id, "skill": skill, **fields}
        )

    # Sleeping

    def plan(self) -> int:
        """The next tick on which its skills do anything unasked."""
        due = NEVER
        for skill in self.skills.values():
            if skill.run is not None:
                if skill.run.ends < due:
                    due = skill.run.ends
            elif skill.step:
                due = min(due, skill.step_ends + 1)
            request = skill.request
            if request is not None:
                due = min(due, self.room.tick + 1 if self._can_serve(skill, request) else request.closes)
        for _, ends in self.cooldowns.values():
            if ends < due:
                due = ends
        self.due = due
        return due
