"""The specs for the arena, teams and bodies."""

from dataclasses import dataclass
from typing import Any

from castline.game.expressions.nodes import Expression
from castline.game.geometry.walls import Walls
from castline.game.paths.pathfinder import Pathfinder
from castline.game.specs.zones import ZoneMap
from castline.protocol.motion import Wall

Point = tuple[float, float]


@dataclass(slots=True, eq=False)
class SolidSpec:
    """How a kind's body blocks others. It does so while `when` holds and `unless` does not, and either may be None."""

    when: Expression | None
    unless: Expression | None
    mass: float
    passes_allies: bool
    # The built-in stat that is 1 while those expressions keep the body from blocking, as clients cannot evaluate them.
    passable_stat: str | None
    passable_by: tuple[str, ...]  # That stat and the one for death, of those that the kind has.


@dataclass(slots=True, eq=False)
class BodySpec:
    """The size, movement and sight of a kind's body. `points` are where the body may spawn."""

    radius: float
    speed: Expression
    points: tuple[Point, ...]
    moves_with: str | None
    turns_with: str | None
    stopped_by: tuple[str, ...]
    locks_on: bool
    intangible: Expression | None
    sight: Expression | None
    detects: float
    is_sent_to_all: bool  # This and the next say whom the body is sent to from beyond their interest.
    is_sent_to_allies: bool
    solid: SolidSpec | None


@dataclass(slots=True, eq=False)
class Start:
    """The points or the zone in which a team's members spawn while a condition holds, and the way that they face."""

    condition: Expression
    points: tuple[Point, ...]
    zone: str | None
    facing: float | None


@dataclass(slots=True, eq=False)
class Team:
    """A team, with the places at which its members spawn."""

    name: str
    starts: tuple[Start, ...]  # The first whose condition holds is used. The condition of the last always holds.
    is_joinable: bool
    size: int | None  # The most players that the team may have.


@dataclass(slots=True, eq=False)
class Barrier:
    """A wall that stands only some of the time: a door, or a wall that an effect has put up."""

    uid: int
    name: str | None
    segments: list[Wall]
    is_filled: bool
    is_see_through: bool

    def shown(self) -> dict[str, Any]:
        segments = [shown_segment(wall) for wall in self.segments]
        return {
            "uid": self.uid,
            "name": self.name,
            "segments": segments,
            **({"filled": True} if self.is_filled else {}),
        }


def shown_segment(wall: Wall) -> list[float]:
    return [wall.ax, wall.ay, wall.bx, wall.by, wall.radius]


@dataclass(slots=True, eq=False)
class SpaceSpec:
    """The arena, and the facts about the whole game that collision and range checks need."""

    low: Point  # The bottom left corner.
    high: Point  # The top right corner.
    walls: Walls  # The walls that always stand.
    points: dict[str, tuple[Point, ...]]  # The named points.
    pathfinders: dict[float, Pathfinder]  # For the fixed walls, by radius. Each is made when it is first needed.
    opaque_walls: Walls | None  # Those of them that block sight, or None if walls never do in this game.
    doors: tuple[tuple[Barrier, Expression], ...]  # Each door, with the condition under which it stands.
    has_restless_doors: bool  # Whether a door's condition can change on a tick on which nothing else happens.
    zones: ZoneMap
    cell: float  # The width of a cell in the grid that finds nearby bodies.
    widest: float  # The largest radius of any body, plus the distance within which a shape still touches it.
    max_rewind: int
    ranges: tuple[float, ...]  # The fixed ranges of the skills that aim at a target, in ascending order.
    has_varying_ranges: bool
    needs_line_of_sight: bool
    has_solids: bool
    has_fog: bool  # Whether any body's sight is limited, by distance or by walls.
    interest: float | None
