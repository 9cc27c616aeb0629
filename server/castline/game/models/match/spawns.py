"""The model for the actors that a room spawns by itself."""

import re
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from castline.game.models.effects import EffectModel
from castline.game.models.fields import (
    AS_NUMBER,
    KindName,
    Length,
    Model,
    Name,
    Period,
    RoomFormula,
    Scope,
    Seconds,
    TeamName,
    declared,
)
from castline.game.models.points import Points, with_zone_for_at
from castline.game.problems import quote
from castline.protocol import limits
from castline.protocol.commands import ID_PATTERN, ID_RULE


def _actor_id(name: str) -> str:
    if not re.fullmatch(ID_PATTERN, name):
        raise ValueError(f"an actor's id is {ID_RULE}, not {quote(name)}")
    return name


class SpawnModel(Model):
    """A batch of actors that the room spawns by itself, once or periodically."""

    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {"through_walls": False}

    kind: KindName
    """The kind of actor to spawn."""
    actor: Annotated[Name, AfterValidator(_actor_id)] | None = None
    """A fixed id for a single actor. Nothing spawns while an actor has this id. The default is a new id of the form
    `KIND-N`.
    """
    count: RoomFormula = 1
    """How many actors each batch has. It does not go with `actor`."""
    team: TeamName | None = None
    """The team that the actors are on. The default is their kind's `team`."""
    at: Points = []
    """The points at which the actors spawn. Of several points, the least crowded is used. The name of a zone is short
    for `zone`. The default is the `at` of their team, or else of their body.
    """
    zone: Annotated[Name, declared("zone")] | None = None
    """A zone in which to spawn the actors, each at a random point that the walls leave free. It does not go with `at`
    or `spread`.
    """
    spread: Length = 0
    """Each actor is placed at random up to this far from its spawn point, along each axis."""
    through_walls: bool = True
    """Whether `spread` may put an actor at a point that has no clear line to `at`."""
    after: Seconds = 0
    """How long after the room's start the first batch spawns."""
    every: Period | None = None
    """The time between batches. Without this key, there is only one batch."""
    times: Annotated[int, Field(ge=1, le=limits.NUMBER), AS_NUMBER] | None = None
    """How many batches to spawn. It goes with `every`. The default is no limit."""
    condition: RoomFormula = Field(True, alias="if")
    """A batch that comes due while this is false is skipped, and does not count towards `times`."""
    variables: dict[Annotated[Name, declared("room variable")], RoomFormula] = {}
    """The room variables to set just before each batch, each to the value of its expression."""
    effects: list[EffectModel] = []
    """The effects that are applied to each new actor."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        return with_zone_for_at(data, scope)

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.actor is not None and self.count != 1:
            raise ValueError("'actor' gives the id of one actor, so it takes no 'count'; remove one of the two keys")
        if self.zone is not None and (self.at or self.spread):
            raise ValueError("'zone' says where the actors spawn, so it takes no 'at' or 'spread'; remove one of them")
        if self.times is not None and self.every is None:
            raise ValueError("'times' needs an 'every', which is the number of seconds between two spawns")
        return self
