"""An actor's stats, and the effects that land on them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from castline.game.expressions import Values, World
from castline.game.fields import CASTING
from castline.game.specs import Effect, StatSpec
from castline.protocol import limits
from castline.protocol.clock import NEVER, ticks

if TYPE_CHECKING:
    from castline.sim.actor import Actor


@dataclass(slots=True, eq=False)
class Modifier:
    stat: str
    multiplies: bool
    amount: float
    ends: int
    skill: str | None  # for `while_casting`, the skill whose run it lasts for


@dataclass(slots=True, eq=False)
class Periodic:
    stat: str
    amount: float
    landed: int
    every: float
    times: int
    done: int
    due: int


def clamp(value: float, low: float = -limits.NUMBER, high: float = limits.NUMBER) -> float:
    if value != value:  # NaN, from a sum or product that overflowed
        value = 0.0
    # Adding 0.0 turns -0.0 into 0.0.
    return (low if value < low else high if value > high else value) + 0.0


def amount_of(effect: Effect, own: Values, target: Values | None, world: World) -> float | None:
    """None where its `if` does not hold."""
    if effect.condition is not None and not effect.condition.evaluate(own, target, world):
        return None
    return clamp(effect.amount.evaluate(own, target, world))


def changed_by(effect: Effect, amount: float, base: float) -> float:
    return amount if effect.operation == "set" else base + amount if effect.operation == "add" else base * amount


class Stats:
    __slots__ = ("actor", "specs", "bases", "values", "modifiers", "periodics", "due")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.specs: dict[str, StatSpec] = {}
        self.bases: Values = {}
        self.values: Values = {}
        self.modifiers: list[Modifier] = []
        self.periodics: list[Periodic] = []
        self.due = NEVER
        self.declare(actor.kind.stats)
        self.values[CASTING] = 0.0

    def declare(self, specs: dict[str, StatSpec]) -> None:
        """Adds those that the actor lacks."""
        for name, spec in specs.items():
            if name not in self.values:
                self.specs[name] = spec
                self.bases[name] = self.values[name] = clamp(spec.start, spec.low, spec.high)

    def start_at(self, starts: Mapping[str, float]) -> None:
        """Now, and at each respawn."""
        for name, start in starts.items():
            spec = self.specs[name] = replace(self.specs[name], start=start)
            self.bases[name] = self.values[name] = clamp(start, spec.low, spec.high)

    def count_casting(self, change: float) -> None:
        self.values[CASTING] += change
        self.actor.stat_changed(CASTING)

    def set_base(self, name: str, base: float) -> None:
        spec = self.specs.get(name)
        if spec is not None:
            self.bases[name] = clamp(base, spec.low, spec.high)
            self._refresh(name)

    def add_to_base(self, name: str, amount: float) -> None:
        self.set_base(name, self.bases.get(name, 0.0) + amount)

    def land(self, effect: Effect, own: Values, target: Values | None, skill: str | None = None) -> None:
        """`own` is the stats of the effect's owner. With `skill`, it is a modifier until that skill's run ends."""
        name = effect.stat
        amount = amount_of(effect, own, target, self.actor.world) if name in self.bases else None
        if amount is None:
            return
        multiplies = effect.operation == "multiply"
        if skill is not None:
            self.modifiers.append(Modifier(name, multiplies, amount, NEVER, skill))
            self._refresh(name)
        elif effect.every is not None or effect.lasts is not None:
            self._land_timed(effect, amount)
        else:
            self.set_base(name, changed_by(effect, amount, self.bases[name]))

    def reset(self) -> None:
        """To the values that it spawned with. No run may be under way."""
        self.modifiers, self.periodics, self.due = [], [], NEVER
        for name, spec in self.specs.items():
            self.set_base(name, spec.start)

    def end_run(self, skill: str) -> None:
        self._remove([modifier for modifier in self.modifiers if modifier.skill == skill])

    def run_timers(self, tick: int) -> None:
        tick_rate = self.actor.room.game.tick_rate
        for periodic in self.periodics:
            while periodic.due <= tick and periodic.done < periodic.times:
                self.add_to_base(periodic.stat, periodic.amount)
                periodic.done += 1
                periodic.due = periodic.landed + ticks((periodic.done + 1) * periodic.every, tick_rate)
        self.periodics = [periodic for periodic in self.periodics if periodic.done < periodic.times]
        self._remove([modifier for modifier in self.modifiers if modifier.ends <= tick])
        self.due = min([NEVER, *(it.due for it in self.periodics), *(it.ends for it in self.modifiers)])

    def _land_timed(self, effect: Effect, amount: float) -> None:
        room = self.actor.room
        if len(self.modifiers) + len(self.periodics) >= limits.TIMED_EFFECTS:
            message = f"an effect on {effect.stat!r} was dropped: the limit is {limits.TIMED_EFFECTS} timed effects"
            self.actor.emit("warning", {"message": message})
        elif effect.every is not None and effect.times:
            due = room.tick + ticks(effect.every, room.game.tick_rate)
            self.periodics.append(Periodic(effect.stat, amount, room.tick, effect.every, effect.times, 0, due))
            self.due = min(self.due, due)
        elif effect.lasts:
            ends = room.tick + effect.lasts
            self.modifiers.append(Modifier(effect.stat, effect.operation == "multiply", amount, ends, None))
            self.due = min(self.due, ends)
            self._refresh(effect.stat)

    def _remove(self, modifiers: list[Modifier]) -> None:
        for modifier in modifiers:
            self.modifiers.remove(modifier)
            self._refresh(modifier.stat)

    def _refresh(self, name: str) -> None:
        # A loop, because sum() rounds differently from one Python version to the next.
        added, factor = 0.0, 1.0
        for modifier in self.modifiers:
            if modifier.stat == name:
                if modifier.multiplies:
                    factor *= modifier.amount
                else:
                    added += modifier.amount
        spec = self.specs[name]
        self.values[name] = clamp((self.bases[name] + added) * factor, spec.low, spec.high)
        # Even where the value is the same, since a cost reads the base.
        self.actor.stat_changed(name)
