"""The models for the arena, its walls and teams, and the bodies, projectiles and areas in it."""

from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from castline.game.geometry.regions import Region
from castline.game.models.effects import BlowKeys, EffectModel, FanSize, FanSpread, HitModel
from castline.game.models.fields import (
    AS_NUMBER,
    ChannelName,
    Duration,
    Formula,
    Length,
    Model,
    Name,
    Period,
    RoomFormula,
    Scope,
    Seconds,
    Size,
    SizeFormula,
    StatName,
    Text,
    Unique,
    declared,
    dig,
    flag_or,
    keys_of,
    seconds_within,
    shorthand,
)
from castline.game.models.points import Point, Points, as_points, with_zone_for_at
from castline.protocol import limits

_Corners = Annotated[list[Point], Field(min_length=2, max_length=2)]
_ONE_OR_MORE_POINTS = BeforeValidator(as_points, json_schema_input_type=list[Point] | Point)


def outline(corners: list[list[float]]) -> list[list[float]]:
    """Return the points of a closed path around the box that has these two opposite corners."""
    (left, bottom), (right, top) = corners
    return [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]]


class WallModel(Model):
    """An obstacle in the arena. A wall has exactly one of `line`, `box`, `pillar` and `from`.

    Walls stop bodies, hits and projectiles. They block sight only in a space that has `walls_block_sight`.
    """

    line: Annotated[list[Point], Field(min_length=2)] | None = None
    """Makes a wall that runs through these points."""
    box: _Corners | None = None
    """Makes four walls around the box that has these two opposite corners. Unless the box is `filled`, it is
    hollow, and holds in any body that is put inside.
    """
    pillar: Point | None = None
    """Makes a round pillar with its centre at this point. A pillar needs a `radius`."""
    from_map: Name | None = Field(None, alias="from")
    """Makes walls of the layer, the group or the objects that have this name in the space's map."""
    radius: Length = 0
    """How far the wall extends from its line, its box's edge or its pillar's centre."""
    condition: RoomFormula | None = Field(None, alias="while")
    """Makes the wall a door, which stands only while this holds. A body that is in a closing door is put out to the
    nearer side.
    """
    name: Name | None = None
    """A name by which clients can tell the door from others. It goes with `while`."""
    filled: bool | None = None
    """If true, a `box`, or a `line` that ends where it begins, is a solid block. A body that is put inside is put out
    again. The default is true for a `box` that has a `while`, and otherwise false.
    """
    see_through: bool = False
    """If true, the wall does not block sight, even in a space that has `walls_block_sight`."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        for key in ("layer", "object"):
            if key in data:
                raise ValueError(f"{key!r} is not a key of a wall; 'from' names a map's layer or object")
        return data

    def is_filled(self) -> bool:
        return self.box is not None and self.condition is not None if self.filled is None else self.filled

    def pieces(self) -> list[tuple[list[float], list[float]]]:
        """Return the two ends of each straight segment. A pillar is one segment whose ends coincide."""
        return list(pairwise(self.line or (outline(self.box) if self.box else [self.pillar or []] * 2)))

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if self.from_map is not None:  # Loading a map replaces each such wall with the shapes that it names.
            raise ValueError(
                "a wall is a map such as {line: [[0, 0], [4, 0]]}; a name stands for part of a Tiled map, so the space "
                "needs a 'from'"
            )
        if sum(shape is not None for shape in (self.line, self.box, self.pillar)) != 1:
            raise ValueError("a wall takes exactly one of 'line', 'box' and 'pillar'")
        if self.pillar and not self.radius:
            raise ValueError("a pillar needs a 'radius'")
        if self.filled and not self.box and not (self.line and self.line[0] == self.line[-1]):
            raise ValueError("only a closed shape can be 'filled'; use a 'box', or end the 'line' where it begins")
        if self.name is not None and self.condition is None:
            raise ValueError("only a door takes a 'name'; add a 'while' that says when the wall stands")
        return self


class RegionModel(Model):
    """One shape of a zone. It has exactly one of `circle`, `box` and `polygon`."""

    circle: Size | None = None
    """Makes a round zone of this radius, with its centre at `at`."""
    at: Point | None = None
    """The centre of a `circle`. The default is `[0, 0]`."""
    box: _Corners | None = None
    """Makes a rectangular zone that has these two opposite corners."""
    polygon: Annotated[list[Point], Field(min_length=3, max_length=limits.ZONE_CORNERS)] | None = None
    """Makes a zone that has these corners, in order. The shape need not be convex."""

    def shapes(self) -> tuple[object, ...]:
        return self.circle, self.box, self.polygon

    def region(self) -> Region:
        points = self.polygon or (outline(self.box)[:-1] if self.box else [self.at or [0.0, 0.0]])
        return Region(tuple((float(x), float(y)) for x, y in points), float(self.circle or 0))

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if sum(shape is not None for shape in self.shapes()) != 1:
            raise ValueError("a zone takes exactly one of 'circle', 'box' and 'polygon', or several as its 'parts'")
        if self.at is not None and self.circle is None:
            raise ValueError("'at' is the centre of a 'circle'; a 'box' or a 'polygon' is placed by its corners")
        return self


class ZoneModel(RegionModel):
    """A named part of the arena. A zone has exactly one of the shapes `circle`, `box` and `polygon`, or else `parts`.

    A body is in the zone while its centre is inside the shape or on its edge.
    """

    parts: Annotated[list[RegionModel], Field(min_length=1, max_length=limits.ZONES)] | None = None
    """Makes one zone of several shapes, which may overlap or lie apart."""
    on_enter: list[EffectModel] = []
    """The effects that are applied when a living actor's body comes into the zone, by any means. That actor is their
    owner.
    """
    on_exit: list[EffectModel] = []
    """The effects that are applied when an actor that has entered the zone leaves it, dies or despawns."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        if "on_leave" in data:  # The key with the nearest spelling is its opposite, so a guess would mislead.
            raise ValueError("'on_leave' is not a key of a zone; write 'on_exit'")
        if isinstance(data.get("box"), dict):
            raise ValueError("a zone's 'box' takes two opposite corners, such as [[0, 0], [4, 2]], as a wall's does")
        return data

    def shapes(self) -> tuple[object, ...]:
        return *super().shapes(), self.parts


def middles_of(zones: Any, scope: Scope) -> dict[str, list[list[float]]]:
    """Return the middle of each part of each zone, from the data as it is written."""
    middles = {}
    for name in keys_of(zones):
        parts = dig(zones, name, "parts")
        middles[name] = [_middle(part, scope) for part in (parts if isinstance(parts, list) else [dig(zones, name)])]
    return middles


def _middle(written: Any, scope: Scope) -> list[float]:
    shape = {key: dig(written, key) for key in RegionModel.model_fields}
    try:
        return list(RegionModel.model_validate(shape, context=scope).region().middle())
    except ValidationError:
        return [0, 0]  # The error is reported where the zone itself is validated.


class SpaceModel(Model):
    """The arena in which bodies move. It is a plane, on which +x is right and +y is up."""

    from_map: Text | None = Field(None, alias="from")
    """The path of a Tiled map, relative to the file that has this key. The map gives the bounds, and adds to the walls,
    the zones and the points.
    """
    bounds: _Corners = [[-limits.WORLD, -limits.WORLD], [limits.WORLD, limits.WORLD]]
    """Two opposite corners of the arena, such as `[[-20, -20], [20, 20]]`. No body can leave these bounds."""
    walls: list[Annotated[WallModel, shorthand("from", WallModel | Name)]] = []
    """The obstacles in the arena. A bare name is short for a wall's `from`."""
    points: dict[Name, Annotated[list[Point], Field(min_length=1), _ONE_OR_MORE_POINTS]] = {}
    """Named points, as in `start: [2, 3]`. A name may have several points, and can stand for them in an `at`."""
    zones: Annotated[dict[Name, ZoneModel], Field(max_length=limits.ZONES)] = {}
    """The named parts of the arena, such as a capture point. An expression tests a body with `in(NAME)`."""
    walls_block_sight: bool = False
    """If true, a side does not see what is behind a wall, and its players are not sent it."""
    sight: Formula | None = None
    """How far a body sees, unless it has a `sight` of its own. A player is not sent what the player's side cannot see.
    The default is no limit.
    """
    interest: Annotated[float, Field(ge=1, le=limits.WORLD), AS_NUMBER] | None = None
    """A player is sent only what is within this distance of the player's body, and what it must always know. This saves
    bytes in a large room, and changes no rule. The default is no limit.
    """
    max_rewind: Annotated[float, Field(ge=0, le=limits.REWIND_SECONDS), seconds_within(0, limits.REWIND_SECONDS)] = 0.25
    """The limit on lag compensation. A hit finds its victims where the attacker's client showed them, but at most this
    long ago.
    """

    @model_validator(mode="after")
    def _bounds_and_walls_are_valid(self) -> Self:
        if any(low == high for low, high in zip(*self.bounds, strict=True)):
            raise ValueError("'bounds' takes two opposite corners, such as [[-20, -20], [20, 20]]")
        if sum(len(wall.pieces()) for wall in self.walls) > limits.WALLS:
            raise ValueError(f"the walls are over the limit of {limits.WALLS:,} straight pieces")
        if sum(map(len, self.points.values())) > limits.NAMED_POINTS:
            raise ValueError(f"the named points are over the limit of {limits.NAMED_POINTS:,}")
        if sum(len(zone.parts or [zone]) for zone in self.zones.values()) > limits.ZONES:
            raise ValueError(f"the zones are over the limit of {limits.ZONES:,}, counting each of their parts")
        return self


class _StartKeys(Model):
    """Where a team's members spawn."""

    at: Points = []
    """The points at which the team's members spawn, unless their spawn gives others. Of several points, the least
    crowded is used. The name of a zone is short for `zone`.
    """
    zone: Annotated[Name, declared("zone")] | None = None
    """A zone in which the members spawn, each at a random point that the walls leave free. It does not go with `at`."""
    facing: Annotated[float, Field(ge=-360, le=360), AS_NUMBER] | None = None
    """The angle that the team's members face when they spawn, in degrees anticlockwise from +x."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        return with_zone_for_at(data, scope)

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if self.at and self.zone is not None:
            raise ValueError("'zone' says where the members spawn, so it takes no 'at'; remove one of them")
        return self


class SpawnPointModel(_StartKeys):
    """Where a team's members spawn while a condition holds, such as in the second half of a match. It has an `at` or a
    `zone`. Without a `facing`, the team's is used.
    """

    condition: RoomFormula = Field(alias="if")
    """The room evaluates this condition each time that a member spawns or respawns."""

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if not self.at and self.zone is None:
            raise ValueError("this needs an 'at' or a 'zone' that says where the members spawn")
        return self


class TeamModel(_StartKeys):
    """A team of actors, who are each other's allies."""

    spawn_points: list[SpawnPointModel] = []
    """Other places at which the members spawn at times. The first entry whose `if` holds is used instead of `at`."""
    joinable: bool = True
    """Whether a player who joins without a team may be put on this team."""
    size: Annotated[int, Field(ge=1, le=limits.SEATS), AS_NUMBER] | None = None
    """The most players that the team may have. Other actors do not count. The default is no limit."""


class BodyModel(Model):
    """The circle that gives an actor a position, so that it can move and be hit."""

    radius: Annotated[float, Field(ge=limits.SMALLEST_RADIUS, le=limits.WORLD), AS_NUMBER] = 0.5
    """The radius of the circle."""
    speed: Formula = 0
    """The walking speed, in units per second. Clients predict it unless it reads what they cannot know."""
    at: Points = []
    """The points at which the body spawns, unless its spawn or its team gives others. Of several points, the least
    crowded is used. The default is `[0, 0]`.
    """
    moves_with: ChannelName | None = None
    """The channel that walking needs. While a run holds this channel, the body keeps only that run's `pace` of its
    speed, which is 0 unless the skill says otherwise.
    """
    turns_with: ChannelName | None = None
    """The channel that turning needs. While a run holds this channel, the body's facing is locked."""
    stopped_by: Unique[StatName] | None = None
    """The stats that keep the body from walking and turning while they are not 0. The default is the kind's
    `interrupt_stats`.
    """
    locks_on: bool = False
    """If true, the body faces its target whenever it has one."""
    intangible: Formula = False
    """While this holds, nothing hits the body, no bot picks it as a target, and it is not solid."""
    solid: Formula = False
    """While this holds, the body and other solid bodies cannot overlap. A dead or intangible body is not solid."""
    mass: Annotated[float, Field(gt=0, le=limits.NUMBER), AS_NUMBER] = 1
    """How hard a solid body is to push. Of two that press on each other, each gives way in proportion to the other's
    mass. A body whose `speed` is 0 is not pushed by other bodies at all.
    """
    passes_allies: bool = False
    """If true, a solid body and its allies pass through each other."""
    sight: Formula | None = None
    """How far the body sees. The default is the space's `sight`."""
    detects: Length = 0
    """The distance within which the body sees hidden actors."""
    always_sent: Annotated[bool | Literal["allies"], flag_or("allies")] = False
    """If true, `space.interest` does not keep this actor from any player, however far away. With `allies`, it is always
    sent to the players of its own side. Sight still applies.
    """

    def is_solid_at_times(self) -> bool:
        return bool(self.solid) and (isinstance(self.solid, str) or bool(self.intangible))


class ProjectileModel(BlowKeys):
    """Something that flies through the arena and hits the bodies in its path. The `launch` effect fires one.

    A projectile keeps its owner's stats as they were at the launch, outlives that owner, and first acts on the next
    tick.
    """

    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {"distance_from": "launch"}

    speed: SizeFormula
    """How fast the projectile flies, in units per second. An expression is evaluated at the launch."""
    range: SizeFormula
    """The distance after which the projectile stops. An expression is evaluated at the launch."""
    radius: Length = 0
    """The radius of the projectile. With 0, the projectile is a point."""
    homing: Length = 0
    """How fast the projectile turns towards its target, in degrees per second."""
    through_walls: bool = False
    """If true, walls do not stop the projectile."""
    bounces: Annotated[int, Field(ge=0, le=limits.BOUNCES), AS_NUMBER] = 0
    """How many times the projectile bounces off a wall before a wall stops it. Its `range` counts the whole path."""
    count: FanSize = 1
    """How many of the projectile a `launch` fires in a fan, unless the `launch` has a `count` of its own."""
    spread: FanSpread | None = None
    """The degrees from the first projectile of a fan to the last, unless the `launch` has a `spread` of its own. The
    default is 10 degrees between neighbours.
    """
    distance_from: Literal["impact", "launch"] = "impact"
    """Where `target.distance` is measured from in the projectile's `if`, `prefer` and `effects`: the point of `impact`,
    or the point of `launch`.
    """
    on_end: list[EffectModel] = []
    """The effects that are applied where the projectile stops: at its last victim, a wall or the end of its range."""

    @model_validator(mode="after")
    def _meets_walls_if_it_bounces(self) -> Self:
        if self.bounces and self.through_walls:
            raise ValueError("a projectile with 'through_walls' meets no wall, so it cannot have 'bounces'")
        return self


class AreaModel(HitModel):
    """A shape that stays in the arena for a time and hits the bodies in it. The `area` effect makes one.

    An area has exactly one of the shapes `circle`, `cone`, `box` and `ray`. It keeps its owner's stats as they were
    when it was made, outlives that owner, and first acts on the next tick.
    """

    after: Seconds = 0
    """How long the area waits before it starts to hit, which gives players a warning."""
    duration: Duration = Field(0, alias="for")
    """How long the area lasts once `after` has passed. With 0, it lasts for one tick."""
    every: Period | None = None
    """The time between hits on everyone in the area. Without this key, the area hits each victim once, on entry."""
    on_end: list[EffectModel] = []
    """The effects that are applied at the area's centre when the area ends."""
