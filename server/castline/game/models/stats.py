"""The models for actors' stats and the room's variables."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from castline.game.expressions.parser import parse
from castline.game.models.fields import (
    CASTING,
    Formula,
    Model,
    Period,
    Seconds,
    StatValue,
    number_or_formula,
    shorthand,
)
from castline.protocol import limits


class VariableModel(Model):
    """A number that belongs to the room, such as a score. Every client is shown it."""

    start: StatValue = 0
    """The value with which the room starts."""
    min: StatValue = -limits.NUMBER
    """The lowest value that the variable can have. The default is no limit."""
    max: StatValue = limits.NUMBER
    """The highest value that the variable can have. The default is no limit."""

    @model_validator(mode="after")
    def _min_is_not_above_max(self) -> Self:
        if not isinstance(self.max, str) and self.min > self.max:
            raise ValueError(f"'min' ({self.min:g}) is above 'max' ({self.max:g})")
        return self


class RegenModel(Model):
    """Regeneration, which adds to a stat's base periodically until the base reaches its `max`.

    An `add` that begins with a minus sign is a decay, which goes on until the base reaches its `min`.
    """

    add: Formula
    """The amount that is added each time. An amount that begins with a minus sign makes a decay."""
    every: Period = 1
    """The time between additions."""
    after: Seconds = 0
    """How long regeneration pauses each time the base is lowered. A decay pauses each time the base is raised."""


def _number_or_max(value: Any, as_number: ValidatorFunctionWrapHandler) -> Any:
    """Read `start: max` as the largest number allowed, which is later clamped to the stat's `max`."""
    return limits.NUMBER if value == "max" else as_number(value)


def _own_stats_only(source: Any) -> Any:
    parsed = parse(source)
    others = parsed.target_stats, parsed.room_values, parsed.kinds, parsed.members, parsed.statuses, parsed.groups
    if any(others) or parsed.is_random or parsed.other_actors or parsed.phases or parsed.zones:
        raise ValueError("a 'max' may read only the actor's own stats")
    return source


class StatModel(VariableModel):
    """A number that an actor has, such as health or mana.

    A stat has a base, which costs and lasting effects change, and temporary modifiers. Its value is the base with the
    modifiers applied. Both the base and the value are kept between `min` and `max`.
    """

    start: Annotated[StatValue, WrapValidator(_number_or_max, json_schema_input_type=float | bool | Literal["max"])] = 0
    """The base with which the actor spawns. `start: max` starts the stat full."""
    min: StatValue = -limits.NUMBER
    """The lower limit. The default is no limit."""
    max: Annotated[
        StatValue,
        WrapValidator(number_or_formula, json_schema_input_type=float | str),
        AfterValidator(_own_stats_only),
    ] = limits.NUMBER
    """The upper limit. It may be an expression of the actor's other stats, as long as the `max` of each of those is a
    number. The default is no limit.
    """
    regen: RegenModel | None = None
    """Makes the stat regenerate or decay over time."""
    keep: bool = False
    """If true, the stat's base survives a respawn and a change of kind, as a score should. The result also lists it for
    a player who has left.
    """
    private: bool = False
    """If true, the stat is sent only to the actor's own player. This then holds for the stat of this name in every
    kind.
    """
    announce: bool = False
    """If true, each effect that changes the base gives an `effect` event, which says who changed it, with which skill
    and by how much. This then holds for the stat of this name in every kind.
    """

    @model_validator(mode="after")
    def _can_start_full(self) -> Self:
        if self.start == self.max == limits.NUMBER and "max" not in self.model_fields_set:
            raise ValueError("'start: max' needs a 'max' to start at, as in {start: max, max: 100}")
        return self


def _no_chains(stats: dict[str, StatModel]) -> dict[str, StatModel]:
    """Refuse a `max` that reads `casting`, or reads a stat whose own `max` is an expression."""
    for name, stat in stats.items():
        for read in parse(stat.max).own_stats:
            if read == CASTING:
                raise ValueError(
                    f"the 'max' of {name!r} cannot read the built-in stat {CASTING!r}; use a stat of your own"
                )
            if read in stats and isinstance(stats[read].max, str):
                raise ValueError(
                    f"the 'max' of {name!r} reads {read!r}, whose own 'max' is an expression too; make one of the two "
                    "a number"
                )
    return stats


Variable = Annotated[VariableModel, shorthand("start", VariableModel | float | bool)]
Stat = Annotated[StatModel, shorthand("start", StatModel | float | bool)]
NO_CHAINS = AfterValidator(_no_chains)
