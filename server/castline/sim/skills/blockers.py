"""Works out why a skill cannot be used now.

A *blocker* is one such reason: "blocked", "cooldown", "cost", "requires", "range" or "line_of_sight". Clients are told
of them so that they can grey out a button. A busy channel is not a blocker, because a use may queue or preempt.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.expressions.nodes import Expression
from castline.game.expressions.rounding import is_below
from castline.game.specs.game import Condition, SkillSpec, StateSpec
from castline.protocol import limits
from castline.sim.bounds import clamp

if TYPE_CHECKING:
    from castline.sim.actor import Actor

Price = list[tuple[str, float]]  # A skill's cost with its expressions evaluated: each stat and its amount.

# A set of blockers is worked out as bits, and there is one shared list for each set.
_NAMES: Final = ("blocked", "cooldown", "cost", "requires", "range", "line_of_sight")
_BLOCKED: Final = 1
_COOLDOWN: Final = 2
_COST: Final = 4
_REQUIRES: Final = 8
_RANGE: Final = 16
_LINE_OF_SIGHT: Final = 32
_LISTS: Final = [[name for bit, name in enumerate(_NAMES) if bits >> bit & 1] for bits in range(2 ** len(_NAMES))]


def blockers(actor: Actor, spec: SkillSpec, state: StateSpec, target: Actor | None) -> list[str]:
    """Return the skill's blockers. A use is refused with the first of them.

    The same blockers always give the very same list, which must not be changed.
    """
    is_blocked = blocking_stat(actor, spec) is not None
    if not spec.has_own_blockers:
        return _LISTS[_BLOCKED if is_blocked else 0]
    found = 0
    if is_blocked or (state.breaks_when and breaking(actor, state, target) is not None):
        found |= _BLOCKED
    if (
        spec.cools
        and state.index == 0
        and spec.id in (cooldowns := actor.skills.cooldowns).timers
        and cooldowns.get(spec.id)
    ):
        found |= _COOLDOWN
    for stat, amount in state.cost:
        if _lacks(actor, stat, amount.evaluate(actor.values, target, actor.world)):
            found |= _COST
            break
    if state.requires and _unmet(actor, state, target) is not None:
        found |= _REQUIRES
    if state.needs_reach:
        found |= out_of_reach(actor, state, target)
    return _LISTS[found]


def message_for(found: list[str], actor: Actor, spec: SkillSpec, state: StateSpec, target: Actor | None) -> str | None:
    """Return the game's own words for the first of the blockers `found`, if that is a condition with a message."""
    condition = None
    if found and found[0] == "requires":
        condition = _unmet(actor, state, target)
    elif found and found[0] == "blocked" and state.breaks_when and blocking_stat(actor, spec) is None:
        condition = breaking(actor, state, target)
    return None if condition is None else condition.message


def breaking(actor: Actor, state: StateSpec, target: Actor | None) -> Condition | None:
    """Return the first condition of the state's `breaks_when` that holds."""
    for condition in state.breaks_when:
        if actor.evaluate(condition.expression, target):
            return condition
    return None


def _unmet(actor: Actor, state: StateSpec, target: Actor | None) -> Condition | None:
    for condition in state.requires:
        if not actor.evaluate(condition.expression, target):
            return condition
    return None


def blocking_stat(actor: Actor, spec: SkillSpec) -> str | None:
    """Return the first interrupt stat, such as `stun`, that is on and that the skill does not ignore."""
    values = actor.values
    for stat in actor.kind.interrupt_stats:
        if values.get(stat) and stat not in spec.ignores:
            return stat
    return None


def price_of(actor: Actor, state: StateSpec, target: Actor | None) -> Price:
    return [(stat, clamp(actor.evaluate(amount, target))) for stat, amount in state.cost]


def lacking(actor: Actor, price: Price) -> str | None:
    """Return the first stat of which the actor has too little to pay the price."""
    return next((stat for stat, amount in price if _lacks(actor, stat, amount)), None)


def _lacks(actor: Actor, stat: str, amount: float) -> bool:
    return is_below(actor.stats.bases.get(stat, 0.0), amount) or is_below(actor.values.get(stat, 0.0), amount)


def range_of(actor: Actor, written: Expression, target: Actor | None) -> float:
    return clamp(actor.evaluate(written, target), 0, limits.WORLD)


def out_of_reach(actor: Actor, state: StateSpec, target: Actor | None) -> int:
    """Return the bits of the blockers "range" and "line_of_sight", which is 0 if the target is within reach."""
    if target is None:
        return _RANGE
    body, other, found = actor.body, target.body, 0
    if body is not None and other is not None:
        if state.range is not None and is_below(range_of(actor, state.range, target), other.gap(body.x, body.y)):
            found |= _RANGE
        if state.line_of_sight and not other.has_line_to(body.x, body.y):
            found |= _LINE_OF_SIGHT
    return found
