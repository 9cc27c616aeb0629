"""Decides when an actor's skills may start, wait or be interrupted.

A *channel*, such as "arms", is a lock that one running skill holds. A use that needs a busy channel is refused, is
queued, or preempts the holder, as its `on_conflict` says. A use of a skill that is already running may be *buffered*
until the run ends. A run *yields* to a use if it has a cancel window open for that skill.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from castline.game.specs.game import BLOCKERS, SkillSpec, StateSpec
from castline.protocol.clock import NEVER
from castline.protocol.generated.compact import ComboEvent, RequestEvent
from castline.sim.saved_fields import Saved
from castline.sim.skills import runs
from castline.sim.skills.blockers import blockers, blocking_stat, breaking, lacking, message_for, price_of
from castline.sim.skills.cooldowns import Cooldowns
from castline.sim.skills.skill import ACTIVE, BUFFERED, QUEUED, RECOVERY, Request, Skill

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class SkillController:
    """The skills of one actor, with its channels, cooldowns and waiting requests."""

    __slots__ = ("actor", "room", "skills", "holders", "cooldowns", "line", "next_age", "due", "_in_use")
    DERIVED: Final = ("line", "due", "_in_use")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.room = actor.room
        self.skills = {spec.id: Skill(spec, "") for spec in actor.kind.skills}
        self.holders: dict[str, StateSpec] = {}  # The running state that holds each busy channel.
        self.cooldowns = Cooldowns(actor)
        self.line: list[Skill] = []  # The skills that have a queued or buffered request.
        self.next_age = 0  # The next place in line to give to a request.
        self.due = NEVER  # The next tick on which a phase, a window or a cooldown ends.
        # Every skill that has a run or an open combo window, and until `plan` some that had. Visiting the other skills
        # on each tick would make a large room wait for memory.
        self._in_use: list[Skill] = []

    # Adding and removing skills

    def add(self, spec: SkillSpec, instance: str) -> None:
        """Grant a skill. Each `instance` names one reason to have the skill, such as an item that grants it."""
        skill = self.skills.get(spec.id)
        if skill is None:
            self.skills[spec.id] = Skill(spec, instance)
            self.actor.emit("skill", {"skill": spec.id, "change": "added"})
            self.cooldowns.announce_kept(spec)
            self.actor.dirty |= BLOCKERS
            if spec.is_restless:
                self.room.keep_awake(self.actor)
            elif spec.counts_in_zones:
                self.room.wake_for_counts(self.actor)
        elif instance not in skill.instances:
            skill.instances.append(instance)

    def remove(self, skill: Skill, instance: str | None) -> None:
        """Remove one instance of a skill, or all if `instance` is None. The skill goes with its last instance."""
        skill.instances = [kept for kept in skill.instances if instance is not None and kept != instance]
        if not skill.instances:
            self.actor.emit("skill", {"skill": skill.spec.id, "change": "removing"})
            self.interrupt(skill, "removed")
            del self.skills[skill.spec.id]
            self._in_use = [kept for kept in self._in_use if kept is not skill]

    # Blockers and channels

    def blockers(self, skill: Skill, target: Actor | None) -> list[str]:
        return blockers(self.actor, skill.spec, skill.state(self.room.tick), target)

    def message_for(self, found: list[str], skill: Skill) -> str | None:
        """Return the game's own words for the blockers that the skill has with the actor's target."""
        return message_for(found, self.actor, skill.spec, skill.state(self.room.tick), self.actor.target)

    def held_channel(self, state: StateSpec, yielding: Sequence[Skill] = ()) -> str | None:
        """Return the first of the state's channels that is busy, not counting those held by the `yielding` skills."""
        for channel in state.occupies:
            if channel in self.holders and self.skills[self.holders[channel].skill] not in yielding:
                return channel
        return None

    def can_auto_repeat(self, skill: Skill) -> bool:
        """Return whether the skill could start now with no wait. `auto_repeat` asks first, so it is never refused."""
        if skill.run is not None or skill.request is not None:
            return False
        state = skill.state(self.room.tick)
        return self.held_channel(state) is None and not blockers(self.actor, skill.spec, state, self.actor.target)

    def _state_to_start(self, skill: Skill) -> tuple[StateSpec, Sequence[Skill]]:
        """Return the state that a use of the skill would start, and the skills whose runs it would cancel."""
        state = skill.state(self.room.tick)
        if not skill.spec.cuts_in:
            return state, ()
        name, states = skill.spec.id, skill.spec.states
        yielding = [
            other for other in self.skills.values() if other.run and runs.yields_to(self.actor, other.run, name)
        ]
        for other in yielding:
            if other.run is not None and name in other.run.state.next:
                return states[other.run.state.next[name]], yielding
        return states[0] if skill in yielding else state, yielding

    # Requests

    def use(self, name: str, request: Request) -> bool:
        """Ask to use a skill, and return whether it started or was left waiting."""
        skill = self.skills.get(name)
        if skill is None:
            self.room.events.append(RequestEvent(self.room.tick, self.actor.id, name, "refused", None, "unknown_skill"))
            return False
        if self.actor.body is not None and request.point is None and skill.state(self.room.tick).aim == "point":
            request.point = self.actor.body.aim_point
        run = skill.run
        if run is None or (skill.spec.cuts_in and runs.yields_to(self.actor, run, name)):
            return self._try(skill, request)
        if skill.spec.toggle and not run.stopped and run.phase != RECOVERY:
            runs.stop(self.actor, skill)
            return False
        if not run.state.input_buffer:
            return self._refuse(skill, "running")
        return self._wait(skill, request, BUFFERED, run.state.input_buffer)

    def stop(self, name: str) -> None:
        skill = self.skills.get(name)
        if skill is not None:
            if skill.request is not None:
                skill.request.stopped = True
            runs.stop(self.actor, skill)

    def script_stopped(self, name: str, uid: int) -> None:
        """End the active phase of a run that was waiting for this script."""
        skill = self.skills.get(name)
        run = skill.run if skill else None
        if skill and run and run.script == uid and run.state.awaits_script:
            self.room.wake(self.actor)
            runs.move_on(self.actor, skill, run)

    def serve(self) -> None:
        """Try again each waiting request that no longer has to wait."""
        ready = [skill for skill in self.line if skill.run is None or skill.spec.cuts_in]
        if len(ready) > 1:
            ready.sort(key=self._serving_order)
        for skill in ready:
            request = skill.request
            if request is not None and self._can_serve(skill, request):
                self._clear_request(skill)
                self._try(skill, request)

    def close_windows(self) -> None:
        """Refuse the requests that have waited for too long."""
        for skill in list(self.skills.values()):
            request = skill.request
            if request is not None and request.closes <= self.room.tick:
                self._clear_request(skill)
                self._refuse(skill, "queue_timeout" if request.waiting == QUEUED else "buffer_timeout")

    def _can_serve(self, skill: Skill, request: Request) -> bool:
        if skill.run is not None and not skill.spec.cuts_in:
            return False
        state, yielding = self._state_to_start(skill)
        if skill.run is not None and skill not in yielding:
            return False
        if request.waiting == BUFFERED:
            return True
        awaits_cooldown = skill.spec.cooldown_window and state.index == 0 and self.cooldowns.get(skill.spec.id)
        return not awaits_cooldown and (state.on_conflict != "queue" or self.held_channel(state, yielding) is None)

    def _serving_order(self, skill: Skill) -> tuple[bool, int, bool, int]:
        """Return the key by which waiting requests are sorted.

        The next step of a combo goes first, unless the step before allows interruption. Then come higher priority,
        buffered before queued, and older before newer.
        """
        state, request = skill.state(self.room.tick), skill.request
        assert request is not None
        buffered = request.waiting == BUFFERED
        continues_combo = buffered and state.index > 0 and not (skill.after and skill.after.interruptible_transition)
        return not continues_combo, -state.priority, not buffered, request.age

    def _try(self, skill: Skill, request: Request) -> bool:
        """Start the skill, leave the request waiting or refuse it. Return False only if it was refused."""
        actor, spec = self.actor, skill.spec
        state, yielding = self._state_to_start(skill)
        price = price_of(actor, state, request.target) if state.cost else []
        if found := blockers(actor, spec, state, request.target):
            cooldown = self.cooldowns.get(spec.id) if spec.cooldown_window and found == ["cooldown"] else None
            if cooldown and (left := cooldown[1] - self.room.tick) <= spec.cooldown_window:
                return self._wait(
                    skill, request, QUEUED, max(left, state.queue_window * (state.on_conflict == "queue"))
                )
            cause = lacking(actor, price) if found[0] == "cost" else blocking_stat(actor, spec)
            return self._refuse(skill, found[0], cause, message_for(found, actor, spec, state, request.target))
        held = self.held_channel(state, yielding)
        if held is not None:
            if state.on_conflict == "queue":
                return self._wait(skill, request, QUEUED, state.queue_window)
            if state.on_conflict == "preempt":
                held = self._preempt(state, yielding)
            if held is not None:
                return self._refuse(skill, "channel_busy", held)
        if skill.request is not None:
            self._clear_request(skill)
        for other in yielding:
            if other.run is not None and spec.id in other.run.state.next:
                runs.finish_early(actor, other, other.run)
            else:
                self.interrupt(other, "cancelled")
        runs.start(actor, skill, state, request, price)
        return True

    def _preempt(self, state: StateSpec, yielding: Sequence[Skill]) -> str | None:
        """Interrupt the holders of the state's channels.

        If any holder's priority is not lower than the state's, interrupt none of them and return that holder's channel.
        """
        holders = []
        for channel in state.occupies:
            if (holder := self.holders.get(channel)) and self.skills[holder.skill] not in yielding:
                if holder.priority >= state.priority:
                    return channel
                holders.append(holder.skill)
        for name, skill in self.skills.items():
            if name in holders:
                self.interrupt(skill, "preempted")
        return None

    def _wait(self, skill: Skill, request: Request, waiting: str, window: int) -> bool:
        """Queue or buffer a request.

        It replaces any earlier request for the skill, and keeps that one's place in line.
        """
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
        self.room.events.append(RequestEvent(self.room.tick, self.actor.id, skill.spec.id, waiting, waiting))
        return True

    def _refuse(self, skill: Skill, reason: str, cause: str | None = None, message: str | None = None) -> bool:
        room, name, waiting = self.room, skill.spec.id, skill.request.waiting if skill.request else None
        room.events.append(RequestEvent(room.tick, self.actor.id, name, "refused", waiting, reason, cause, message))
        return False

    def _clear_request(self, skill: Skill) -> None:
        skill.request = None
        self.line.remove(skill)

    # Runs

    def note_in_use(self, skill: Skill) -> None:
        """Must be called when a skill gets a run or a combo window."""
        if skill not in self._in_use:
            self._in_use.append(skill)

    def advance(self) -> None:
        """Run the skills stage: give the pulses, and end the phases, combo windows and cooldowns that are due."""
        actor, tick = self.actor, self.room.tick
        for skill in self.skills.values():
            if (run := skill.run) is not None:
                if run.state.every is not None:
                    runs.pulse(actor, run)
                if run.ends <= tick:
                    runs.move_on(actor, skill, run)
            elif skill.step and skill.step_ends < tick:
                skill.step = 0
                actor.dirty |= BLOCKERS
        if self.cooldowns.timers or self.cooldowns.spent:
            self.cooldowns.expire(tick)

    def interrupt(self, skill: Skill, reason: str) -> bool:
        """End the skill's run, drop its waiting request and reset its combo. Return whether there was a run."""
        run, state = skill.run, skill.state(self.room.tick)
        if skill.step:
            skill.step = 0
            self.actor.dirty |= BLOCKERS
        if run is not None:
            runs.cut_short(self.actor, skill, run, reason)
        if skill.request is not None:
            self._clear_request(skill)
            self._refuse(skill, "interrupted")
        if run is None and state.index:
            first = skill.spec.states[0].id
            self.room.events.append(ComboEvent(self.room.tick, self.actor.id, state.skill, first, None))
        return run is not None

    def interrupt_all(self, reason: str) -> None:
        for skill in self.skills.values():
            self.interrupt(skill, reason)

    def interrupt_blocked(self) -> bool:
        """Interrupt each skill that an interrupt stat or its `breaks_when` stops. Return whether any run ended."""
        actor, cut = self.actor, False
        may_be_blocked = any(actor.values.get(stat) for stat in actor.kind.interrupt_stats)
        if not may_be_blocked and not any(skill.run and skill.run.state.breaks_when for skill in self._in_use):
            return False
        for skill in self.skills.values():
            reason, run = blocking_stat(actor, skill.spec) if may_be_blocked or cut else None, skill.run
            if reason is None and run is not None and run.state.breaks_when and run.phase != RECOVERY:
                reason = None if breaking(actor, run.state, run.target) is None else "broken"
            if reason is not None and self.interrupt(skill, reason):
                cut = True
        return cut

    # Sleeping

    def plan(self) -> int:
        """Set `due` to the next tick on which any skill has work, and return that tick."""
        cooldowns = self.cooldowns
        due = cooldowns.plan() if cooldowns.timers or cooldowns.spent else NEVER
        if any(skill.run is None and not skill.step for skill in self._in_use):
            self._in_use = [skill for skill in self._in_use if skill.run is not None or skill.step]
        for skill in self._in_use:
            if (run := skill.run) is not None:
                if run.ends < due:
                    due = run.ends
                if run.state.every is not None:
                    due = min(due, runs.next_pulse(self.actor, run))
            elif skill.step_ends < due:
                due = skill.step_ends + 1
        for skill in self.line:
            assert skill.request is not None
            # No alarm is set for the opening of a cancel window, so a request that could use one is tried on every
            # tick.
            is_ready = skill.spec.cuts_in or self._can_serve(skill, skill.request)
            due = min(due, self.room.tick + 1 if is_ready else skill.request.closes)
        self.due = due
        return due

    # Sight, respawns and snapshots

    def drop_lost_targets(self) -> None:
        """Take away each run's and request's target if the actor's side can no longer see that target."""
        for skill in self.skills.values():
            run, request = skill.run, skill.request
            if run is not None and self._has_lost(run.target):
                run.has_lost_target = True
            if request is not None and self._has_lost(request.target):
                request.aimed_at = None

    def _has_lost(self, target: Actor | None) -> bool:
        return target is not None and not self.room.sight.sees(self.actor.side, target, self.actor)

    def reset(self) -> None:
        self.cooldowns.reset()

    def save(self) -> Saved:
        skills = {name: skill.save() for name, skill in self.skills.items()}
        return {"skills": skills, **self.cooldowns.save(), "next_age": self.next_age}

    def load(self, saved: Saved) -> None:
        room = self.room
        self.skills = {name: Skill(room.game.skills[name], "") for name in saved["skills"]}
        for name, skill in self.skills.items():
            skill.load(saved["skills"][name], room)
        self.line = [skill for skill in self.skills.values() if skill.request]
        self._in_use = list(self.skills.values())
        running = [skill.run for skill in self.skills.values() if skill.run]
        self.holders = {channel: run.state for run in running for channel in run.state.occupies}
        if room.space is not None:
            life = self.actor.life
            room.space.swings += [(life, run) for run in running if run.state.hit and run.phase == ACTIVE]
            room.space.tethers += [
                (life, run) for run in running if self.actor.body and run.phase in run.state.tethered_phases
            ]
        self.cooldowns.load(saved)
        self.next_age = saved["next_age"]
