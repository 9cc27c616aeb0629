"""Stats, and the effects that change them."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from castline.game.fields import (
    CASTING,
    Formula,
    Model,
    Name,
    Period,
    ReadOnlyStat,
    Seconds,
    StatValue,
    scope_of,
    shorthand,
)
from castline.game.problems import UnknownName
from castline.protocol import limits


class StatModel(Model):
    start: StatValue = 0
    min: StatValue = -limits.NUMBER
    max: StatValue = limits.NUMBER

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"'min' ({self.min:g}) is above 'max' ({self.max:g})")
        return self


Stat = Annotated[StatModel, shorthand("start", StatModel | float | bool)]


def _changeable(name: str, info: ValidationInfo) -> str:
    what = "room variable" if info.data.get("to") == "room" else "stat"
    if name not in scope_of(info)[what]:
        raise UnknownName(what, name, scope_of(info)[what])
    if name == CASTING:
        raise ReadOnlyStat
    return name


class EffectModel(Model):
    """Changes a stat: by one of add, set and multiply."""

    to: Literal["self", "target", "room"] = "self"
    """With `room`, `stat` names a room variable."""
    stat: Annotated[Name, AfterValidator(_changeable)]
    add: Formula | None = None
    set: Formula | None = None
    multiply: Formula | None = None
    duration: Seconds | None = Field(None, alias="for")
    """Makes it a modifier that lasts this many seconds; with `every`, says for how long it repeats."""
    every: Period | None = None
    """Adds to the base once every this many seconds."""
    condition: Formula = Field(True, alias="if")
    """Nothing happens unless this holds as the effect lands."""

    def operation(self) -> tuple[str, str | float]:
        return self._operations()[0]

    def _operations(self) -> list[tuple[str, str | float]]:
        written = ("add", self.add), ("set", self.set), ("multiply", self.multiply)
        return [(operation, amount) for operation, amount in written if amount is not None]

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if len(self._operations()) != 1:
            raise ValueError("an effect takes exactly one of 'add', 'set' and 'multiply'")
        if self.every is not None and (self.add is None or self.duration is None):
            raise ValueError("'every' goes with 'add', and with a 'for' that says how long it repeats")
        if self.to == "room" and self.duration is not None:
            raise ValueError("a room variable changes for good, so it takes no 'for'")
        if self.set is not None and self.duration is not None:
            raise ValueError("'set' changes the base for good, so it takes no 'for'; use 'add' or 'multiply'")
        return self
