"""Cooldowns, charges and rates of fire."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, Any

from castline.game.expressions.nodes import Expression
from castline.game.specs.game import BLOCKERS, SkillSpec
from castline.protocol import limits
from castline.protocol.clock import NEVER, ticks
from castline.protocol.generated.compact import CooldownEvent
from castline.sim.bounds import clamp
from castline.sim.saved_fields import Saved, load_fields

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class Cooldowns:
    """One actor's cooldowns. They are kept by skill name, so removing a skill and adding it back resets nothing."""

    __slots__ = ("actor", "timers", "spent", "beats")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.timers: dict[str, tuple[int, int]] = {}  # The ticks on which each cooldown started and ends.
        self.spent: dict[str, list[int]] = {}  # For each skill, the ticks on which its spent charges come back.
        # For each skill with a `rate`, the fractional tick on which its next use is due.
        self.beats: dict[str, float] = {}

    def get(self, skill: str) -> tuple[int, int] | None:
        """Return the start and end ticks of the skill's cooldown, or None if the skill is ready."""
        timer = self.timers.get(skill)
        return timer if timer is not None and self.actor.room.tick < timer[1] else None

    def charges(self, spec: SkillSpec) -> dict[str, Any]:
        spent = self.spent.get(spec.id, ())
        return {"charges": (spec.charges or 0) - len(spent), "recharged": spent[0] if spent else None}

    def begin(self, spec: SkillSpec, target: Actor | None) -> None:
        """Start the cooldowns of a skill and of the skills in its groups. A cooldown is never shortened."""
        actor, tick = self.actor, self.actor.room.tick
        ends = {spec.id: self._own_end(spec, target)}
        for name in spec.groups:
            group = actor.room.game.cooldown_groups[name]
            until = tick + self._ticks(group.duration, target)
            ends |= {member: max(until, ends.get(member, 0)) for member in group.skills}
        for skill, until in ends.items():
            if until > max(tick, self.timers[skill][1] if skill in self.timers else 0):
                self.timers[skill] = tick, until
                if skill in actor.skills.skills:
                    actor.room.events.append(CooldownEvent(actor.room.tick, actor.id, skill, until))

    def announce_kept(self, spec: SkillSpec) -> None:
        """Tell clients of the cooldown and charges of a skill that has just been added."""
        if timer := self.get(spec.id):
            self.actor.emit("cooldown_kept", {"skill": spec.id, "started": timer[0], "ends": timer[1]})
        if spec.charges:
            self._announce_charges(spec.id)

    def expire(self, tick: int) -> None:
        for name in list(self.timers):
            if self.timers[name][1] <= tick:
                del self.timers[name]
                self.actor.dirty |= BLOCKERS
        for name in list(self.spent):
            if self.spent[name][0] <= tick:
                self.spent[name] = [back for back in self.spent[name] if back > tick]
                if not self.spent[name]:
                    del self.spent[name]
                self._announce_charges(name)

    def reset(self) -> None:
        actor = self.actor
        for name in actor.skills.skills:
            if self.get(name):
                actor.room.events.append(CooldownEvent(actor.room.tick, actor.id, name, actor.room.tick))
        spent, self.timers, self.spent, self.beats = self.spent, {}, {}, {}
        for name in spent:
            self._announce_charges(name)
        actor.dirty |= BLOCKERS

    def plan(self) -> int:
        due = NEVER
        for _, ends in self.timers.values():
            if ends < due:
                due = ends
        for spent in self.spent.values():
            due = min(due, spent[0])
        return due

    def _own_end(self, spec: SkillSpec, target: Actor | None) -> int:
        """Record a use, and return the tick from which the skill's own rate, cooldown or charges allow the next."""
        room = self.actor.room
        if spec.rate is not None:
            # A use can only happen on a whole tick. If it is less than a tick late, the next use is timed from when
            # this one was due, so that the average rate is exact.
            beat = self.beats.get(spec.id, 0.0)
            period = room.game.tick_rate / clamp(self.actor.evaluate(spec.rate, target), 1 / limits.SECONDS)
            beat = self.beats[spec.id] = (beat if room.tick - beat < 1 else room.tick) + period
            return max(room.tick + 1, ceil(beat - 0.001))
        length = 0 if spec.cooldown is None else self._ticks(spec.cooldown, target)
        if not spec.charges or not length:
            return room.tick + length
        spent = self.spent.setdefault(spec.id, [])
        spent.append((spent[-1] if spent else room.tick) + length)
        self._announce_charges(spec.id)
        return spent[0] if len(spent) >= spec.charges else 0

    def _ticks(self, seconds: Expression, target: Actor | None) -> int:
        return ticks(clamp(self.actor.evaluate(seconds, target), 0, limits.SECONDS), self.actor.room.game.tick_rate)

    def _announce_charges(self, name: str) -> None:
        if skill := self.actor.skills.skills.get(name):
            self.actor.emit("charges", {"skill": name, **self.charges(skill.spec)})

    def save(self) -> Saved:
        timers = {name: list(timer) for name, timer in self.timers.items()}
        return {"cooldowns": timers, "spent": self.spent, "beats": self.beats}

    def load(self, saved: Saved) -> None:
        self.timers = {name: (started, ends) for name, (started, ends) in saved["cooldowns"].items()}
        load_fields(self, ("spent", "beats"), saved)
