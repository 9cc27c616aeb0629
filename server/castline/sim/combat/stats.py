"""An actor's stats.

A stat has a *base*, which damage and costs change, and *modifiers*, which are temporary. Its *value* is the base plus
the adding modifiers, times the multiplying ones. Both the base and the value are clamped to the stat's bounds.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Final

from castline.game.expressions import rounding
from castline.game.expressions.nodes import Values
from castline.game.models.fields import CASTING
from castline.game.specs.game import StatSpec
from castline.protocol import limits
from castline.protocol.clock import NEVER
from castline.sim.bounds import clamp, fit
from castline.sim.combat.effect_context import Cause
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_SAVED_MODIFIER: Final = ("stat", "multiplies", "amount", "ends", "skill", "phase", "status", "tags")


class Modifier:
    """A temporary addition to, or multiplier of, the value of one stat."""

    __slots__ = ("stat", "multiplies", "amount", "ends", "skill", "phase", "status", "tags")

    def __init__(self, stat: str, multiplies: bool, amount: float, ends: int = NEVER, tags: Sequence[str] = ()) -> None:
        self.stat = stat
        self.multiplies = multiplies
        self.amount = amount
        self.ends = ends
        # A modifier with no end tick lasts as long as a skill's run, one phase of that run, or the status with this
        # uid.
        self.skill: str | None = None
        self.phase: str | None = None
        self.status: int | None = None
        self.tags = tags


class Stats:
    """The bases, modifiers and current values of one actor's stats."""

    __slots__ = ("actor", "specs", "bases", "values", "modifiers", "set_aside")

    def __init__(self, actor: Actor, values: Values) -> None:
        self.actor = actor
        self.specs: dict[str, StatSpec] = {}
        self.bases: Values = {}
        self.values = values
        self.modifiers: list[Modifier] = []
        self.set_aside: Values = {}  # The kept stats of the actor's earlier kinds, which this kind does not keep.

    def copy(self) -> Stats:
        copy = Stats(self.actor, self.values.copy())
        copy.specs, copy.bases, copy.modifiers = self.specs.copy(), self.bases.copy(), self.modifiers.copy()
        return copy

    def declare_kinds(self) -> None:
        """Add the stats of the actor's kind, and the built-in stats, which have a value but no base."""
        kind = self.actor.kind
        self.declare(kind.stats)
        self.values[CASTING] = 0.0
        if kind.death is not None:
            self.values[kind.death.stat] = 0.0
        if kind.body is not None and kind.body.solid is not None and kind.body.solid.passable_stat is not None:
            self.values[kind.body.solid.passable_stat] = 0.0
        match = self.actor.room.match
        if match.spec.frozen_stat is not None:
            self.values[match.spec.frozen_stat] = float(match.phase.is_frozen)

    def declare(self, specs: dict[str, StatSpec]) -> None:
        """Add each of these stats that the actor does not have yet."""
        for name, spec in specs.items():
            if name not in self.values:
                self.specs[name] = spec
                self.bases[name] = self.values[name] = clamp(spec.start, spec.low, spec.high)

    def start_at(self, starts: Mapping[str, float]) -> None:
        """Set the stats to these values, and make the values the ones that a respawn restores."""
        for name, start in starts.items():
            self.specs[name] = replace(self.specs[name], start=start)
        for name in (*starts, *self.actor.kind.maxima):
            spec = self.update_max(name)
            self.bases[name] = self.values[name] = clamp(spec.start, spec.low, spec.high)

    def kept(self) -> Values:
        """Return the base of each stat that outlasts a life."""
        return self.set_aside | {name: self.bases[name] for name in self.actor.kind.kept}

    def take_over(self, kept: Mapping[str, float]) -> None:
        """Start with the stats that an earlier life kept. A later respawn still restores this kind's own starts."""
        kind = self.actor.kind
        for name in (*kept, *kind.maxima):
            if name in self.bases:
                spec = self.update_max(name)
                self.bases[name] = self.values[name] = clamp(kept.get(name, spec.start), spec.low, spec.high)
        self.set_aside = {name: float(base) for name, base in kept.items() if name not in kind.kept}

    def update_max(self, name: str) -> StatSpec:
        """Evaluate the stat's `max` again if that is an expression, and return the stat's updated spec."""
        spec, formula = self.specs[name], self.actor.kind.maxima.get(name)
        if formula is not None and (high := clamp(self.actor.evaluate(formula, None), spec.low)) != spec.high:
            spec = self.specs[name] = replace(spec, high=high)
        return spec

    def reset(self) -> None:
        """Drop all modifiers, and restore the start of each stat that is not kept. No skill may be running."""
        self.modifiers = []
        kept = {name: self.bases[name] for name in self.actor.kind.kept}
        if (death := self.actor.kind.death) is not None:
            self.set_built_in(death.stat, 0.0)
        for name in (*self.specs, *self.actor.kind.maxima):
            self.set_base(name, kept.get(name, self.specs[name].start))

    def count_casting(self, change: float) -> None:
        """Add to the built-in stat `casting`, which counts the actor's running skills."""
        self.set_built_in(CASTING, self.values[CASTING] + change)

    def set_built_in(self, name: str, value: float) -> None:
        self.actor.room.looks.keep(self.actor)
        self.values[name] = value
        self.actor.stat_changed(name)

    def set_base(self, name: str, base: float) -> None:
        spec = self.specs.get(name)
        if spec is not None:
            before = self.bases[name]
            self.bases[name] = fit(base, spec.low, spec.high)
            if spec.regen is not None:
                self.actor.timers.base_changed(name, before)
            if name in self.actor.room.game.triggers:
                self.actor.timers.trigger_set(name)
            self._refresh(name)

    def add_to_base(self, name: str, amount: float) -> None:
        self.set_base(name, rounding.add(self.bases.get(name, 0.0), amount))

    def set_base_for(self, cause: Cause, name: str, base: float) -> None:
        """Set a base without meeting reactions or shields, and credit the change to `cause`."""
        before = self.bases.get(name, 0.0)
        self.set_base(name, base)
        if name in self.actor.kind.credited and (after := self.bases.get(name, 0.0)) != before:
            self.actor.sources.note(name, after > before, cause)

    def add_to_base_for(self, cause: Cause, name: str, amount: float) -> None:
        self.set_base_for(cause, name, rounding.add(self.bases.get(name, 0.0), amount))

    def swap(self, old: Sequence[Modifier], new: Sequence[Modifier] = (), cause: Cause | None = None) -> None:
        """Remove and add modifiers in one step, and credit the changes to `cause` if one is given.

        If a bonus to maximum health were removed and then added again, health would be clamped in between.
        """
        for modifier in old:
            self.modifiers.remove(modifier)
        self.modifiers += new
        for modifier in (*old, *new):
            before = self.values[modifier.stat]
            self._refresh(modifier.stat)
            if cause is not None and (after := self.values[modifier.stat]) != before:
                self.actor.sources.note(modifier.stat, after > before, cause)

    def values_without(self, status_uids: list[int]) -> Values:
        """Return the stats that these statuses modify, as they would be without the statuses."""
        others = [modifier for modifier in self.modifiers if modifier.status not in status_uids]
        names = [modifier.stat for modifier in self.modifiers if modifier.status in status_uids]
        return {name: self._value(name, others) for name in names}

    def _value(self, name: str, modifiers: list[Modifier]) -> float:
        # This is a loop because sum() rounds differently in different versions of Python.
        added, factor = 0.0, 1.0
        for modifier in modifiers:
            if modifier.stat == name:
                if modifier.multiplies:
                    factor *= modifier.amount
                else:
                    added = rounding.add(added, modifier.amount)
        base, spec = self.bases[name], self.specs[name]
        if not added and factor == 1:
            return clamp(base, spec.low, spec.high)
        return fit(rounding.tidy(rounding.add(base, added) * factor), spec.low, spec.high)

    def _refresh(self, name: str) -> None:
        actor = self.actor
        actor.room.looks.keep(actor)
        self.values[name] = self._value(name, self.modifiers)
        # Mark the stat as changed even if its value is the same, because a skill's cost also reads the base.
        actor.stat_changed(name)
        if name in actor.kind.bounded_by:
            self.clamp_to_maxima(actor.kind.bounded_by[name])

    def clamp_to_maxima(self, names: Sequence[str]) -> None:
        """Evaluate the maxima of these stats again, and clamp the stats to them."""
        for name in names:
            self.update_max(name)
            self.set_base(name, self.bases[name])

    def save(self) -> Saved:
        of_kind = self.actor.kind.stats
        return {
            "bases": self.bases,
            "values": self.values,
            # These are the stats that a ticket started at another value, or that an animation asset declared.
            "starts": {name: spec.start for name, spec in self.specs.items() if spec is not of_kind.get(name)},
            "modifiers": [save_fields(modifier, _SAVED_MODIFIER) for modifier in self.modifiers],
            **({"set_aside": self.set_aside} if self.set_aside else {}),
        }

    def load(self, saved: Saved) -> None:
        self.declare(dict.fromkeys(saved["starts"], StatSpec(0.0, -limits.NUMBER, limits.NUMBER)))
        self.start_at(saved["starts"])
        self.bases, self.set_aside = saved["bases"], saved.get("set_aside", {})
        self.actor.values = self.actor.seen = self.values = saved["values"]
        for name in self.actor.kind.maxima:
            self.update_max(name)
        for fields in saved["modifiers"]:
            self.modifiers.append(modifier := Modifier("", False, 0.0))
            load_fields(modifier, _SAVED_MODIFIER, fields)
