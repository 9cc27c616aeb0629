"""The models for the shapes of hits, areas and raised walls. Each is placed by a point and a direction of aim."""

from typing import Annotated, Self

from pydantic import Field, WrapValidator, model_validator

from castline.game.models.fields import (
    AS_NUMBER,
    CoordinateFormula,
    Formula,
    Length,
    LengthFormula,
    Model,
    Name,
    SizeFormula,
    number_or_formula,
)

SHAPES = ("circle", "cone", "box", "ray")

_Opening = Annotated[float, Field(gt=0, le=360), AS_NUMBER]


class ConeModel(Model):
    """A sector of a circle, centred on the direction of aim."""

    radius: SizeFormula
    """How far the cone reaches from its tip."""
    angle: Annotated[_Opening, WrapValidator(number_or_formula, json_schema_input_type=_Opening | str)]
    """The angle from one edge of the cone to the other, in degrees."""


class BoxModel(Model):
    """A rectangle whose length runs along the direction of aim."""

    length: SizeFormula
    """How far the box reaches along the direction of aim."""
    width: SizeFormula
    """The size of the box from side to side."""


class ShapeKeys(Model):
    """The keys that give a hit or an area its one shape, and place that shape."""

    circle: SizeFormula | None = None
    """Makes the shape a circle with this radius."""
    cone: ConeModel | None = None
    """Makes the shape a cone, as in `{radius: 2, angle: 90}`."""
    box: BoxModel | None = None
    """Makes the shape a rectangle, as in `{length: 4, width: 1}`."""
    ray: SizeFormula | None = None
    """Makes the shape a ray of this length. A ray stops at its first victim, unless `max_victims` allows more."""
    offset: CoordinateFormula = 0
    """How far ahead the shape begins, along the direction of aim."""
    turn: Formula = 0
    """The number of degrees to add to the direction of aim, anticlockwise."""
    through_walls: bool = False
    """If true, walls give no cover against the shape."""

    @model_validator(mode="after")
    def _is_one_shape(self) -> Self:
        if sum(getattr(self, shape) is not None for shape in SHAPES) != 1:
            raise ValueError("this needs exactly one shape: 'circle', 'cone', 'box' or 'ray'")
        return self


class BarrierModel(Model):
    """A straight wall that the `wall` effect puts up. It stops bodies, hits and projectiles of every side."""

    length: LengthFormula
    """The length of the wall. With 0 and a `radius`, the wall is a pillar."""
    radius: Length = 0
    """How far the wall extends from its line."""
    offset: CoordinateFormula | None = None
    """How far the wall's middle is moved along the aim. The default is 0, or just clear of the owner's body if the wall
    would be put on that body.
    """
    turn: Formula = 0
    """How many degrees the wall is turned about its middle, anticlockwise. With 90, it lies along the aim."""
    name: Name | None = None
    """A name by which clients can tell what sort of wall to draw."""
    see_through: bool = False
    """If true, the wall does not block sight, even in a space that has `walls_block_sight`."""
