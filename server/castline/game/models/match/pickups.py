"""The model for pickups, which lie in the arena until a body walks over them."""

from typing import Self

from pydantic import Field, ValidationInfo, model_validator

from castline.game.models.effects import EffectModel
from castline.game.models.fields import Formula, Model, Seconds, Size, check_has_space
from castline.game.models.points import Points


class PickupModel(Model):
    """Something that lies in the arena, such as a health pack, and is taken by the first body that touches it.

    The room puts one at each point of `at`, and the `drop` effect leaves one behind.
    """

    at: Points = []
    """The points at which the room puts one each."""
    radius: Size = 0.5
    """The radius of the circle that a body must touch."""
    condition: Formula = Field(True, alias="if")
    """An actor takes the pickup only if this holds for that actor, as in `hp < 100` or `is(heroes)`."""
    effects: list[EffectModel] = []
    """The effects that are applied to the actor who takes the pickup. That actor is their owner."""
    after: Seconds = 0
    """How long after the room's start the pickup first appears at the points of `at`."""
    duration: Seconds | None = Field(None, alias="for")
    """How long the pickup lies there if nobody takes it. The default is until it is taken."""
    respawn: Seconds | None = None
    """How long after it has gone the pickup comes back to its point of `at`. The default is never."""

    @model_validator(mode="after")
    def _has_points_if_timed(self, info: ValidationInfo) -> Self:
        check_has_space(info)
        for key in ("after", "respawn"):
            if key in self.model_fields_set and getattr(self, key) is not None and not self.at:
                raise ValueError(f"{key!r} says when the pickup appears at the points of 'at', so it needs an 'at'")
        return self
