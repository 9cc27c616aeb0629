"""Compiles reactions, and finds the effects with which a reaction spends its charge.

A reaction's effects normally wait for the next settle round. An effect that uses up what allows the reaction, such as
the last stack of its status, cannot wait, or one charge would stop every blow that lands in the meantime.
"""

from collections.abc import Iterable, Mapping

from castline.game.compile.effects import effects_of, may_be_negative, optional_formula
from castline.game.expressions.parser import parse
from castline.game.models.effects import EffectModel
from castline.game.models.fields import ANY
from castline.game.models.statuses import ReactionModel, StatusModel
from castline.game.specs import effects as specs


def reactions_of(
    models: Iterable[ReactionModel], statuses: Mapping[str, StatusModel], status: str | None = None
) -> specs.Reactions:
    """Compile the reactions of a kind, or of the status that is named by `status`."""
    reactions: specs.Reactions = {}
    for model in models:
        trigger, tags = model.trigger(), tuple(model.tags)
        key = trigger, "" if model.hit_by else getattr(model, trigger)
        if model.hit_by and model.hit_by != ANY:
            tags += (model.hit_by,)
        spending, waiting = _split(model, _Charges(model, statuses, status))
        reaction = specs.Reaction(
            tags=tags,
            condition=optional_formula(model.condition, True),
            factor=optional_formula(model.multiply, 1),
            cancels=model.cancel or model.reflect,
            reflects=model.reflect,
            spends=effects_of(spending),
            effects=effects_of(waiting),
            heals_as_bearer=model.heals_belong_to == "bearer",
        )
        reactions[key] = (*reactions.get(key, ()), reaction)
    return reactions


class _Charges:
    """The stats and statuses that one reaction depends on."""

    def __init__(self, model: ReactionModel, statuses: Mapping[str, StatusModel], status: str | None) -> None:
        condition, factor = parse(model.condition), parse(model.multiply)
        self._statuses = statuses
        self._is_givers = model.trigger() in ("damages", "heals")
        self._reacted_stat = None if model.hit_by else getattr(model, model.trigger())
        self._tested_stats = condition.own_stats
        self._scaling_stats = factor.own_stats
        self._tested = self._labelled(name for who, name in condition.statuses if who == "self")
        self._needed = self._tested | self._labelled(name for who, name in factor.statuses if who == "self")
        self._needed |= {status} if status else set()

    def are_spent_by(self, effect: EffectModel) -> bool:
        if effect.to != "self":
            return False
        if effect.status is not None:
            # Giving a status that `if` tests is how a reaction starts a cooldown of its own.
            return effect.status in (self._needed if may_be_negative(effect.stacks) else self._tested)
        if effect.cleanse is not None:
            return bool(self._needed & self._labelled(effect.cleanse))
        if effect.stat is None or effect.stat == self._reacted_stat:
            return False
        is_gain = effect.add is not None and not may_be_negative(effect.add)
        # A gain that reads the amount, such as life steal, has to wait until the real change is known.
        if is_gain and self._is_givers and ("self", "amount") in parse(effect.add or 0).members:
            return False
        return effect.stat in self._tested_stats or (effect.stat in self._scaling_stats and not is_gain)

    def _labelled(self, labels: Iterable[str]) -> set[str]:
        """Return the statuses that have any of these names or tags."""
        wanted = set(labels)
        return {name for name, status in self._statuses.items() if wanted & {ANY, name, *status.tags}}


def _split(model: ReactionModel, charges: _Charges) -> tuple[list[EffectModel], list[EffectModel]]:
    """Return the effects that land as soon as the blow has, and those that wait for the next round."""
    spending: list[EffectModel] = []
    waiting: list[EffectModel] = []
    for effect in reversed(model.effects):
        # An earlier effect that counts the actor's stacks must still land before any are taken.
        is_early = charges.are_spent_by(effect) or (bool(spending) and _counts_own_stacks(effect))
        (spending if is_early else waiting).insert(0, effect)
    return spending, waiting


def _counts_own_stacks(effect: EffectModel) -> bool:
    written = effect.condition, effect.add, effect.set, effect.multiply, effect.stacks, effect.strength
    sources = (source for source in (*written, *effect.data.values()) if source is not None)
    return any(who == "self" for source in sources for who, _ in parse(source).statuses)
