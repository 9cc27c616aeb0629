"""Finds the points at which a body may spawn, where those depend on a condition or are drawn from a zone."""

from __future__ import annotations

from typing import TYPE_CHECKING
from zlib import crc32

from castline.game.specs.space import Point, Team
from castline.protocol import limits
from castline.sim.dice import keyed

if TYPE_CHECKING:
    from castline.sim.space.space import Space


def team_start(space: Space, team: Team, radius: float, actor_id: str) -> tuple[tuple[Point, ...], float | None]:
    """Return the points at which a member of a team may spawn now, and the angle that it then faces."""
    start = next(start for start in team.starts if space.room.match.evaluate(start.condition))
    return start.points if start.zone is None else (point_in_zone(space, start.zone, radius, actor_id),), start.facing


def point_in_zone(space: Space, zone: str, radius: float, actor_id: str) -> Point:
    """Draw a point of a zone that has room for a body. Failing that, the walls leave room there, or any point will do.

    The draw does not roll the room's dice, so a command that is refused after it has changed nothing.
    """
    region, keys = space.spec.zones.by_name[zone].region, (space.room.seed, space.room.tick, crc32(actor_id.encode()))
    found, is_clear_of_walls = region.points[0], False
    for draw in range(limits.SPREAD_DRAWS):
        drawn = region.point_at(keyed(*keys, draw, 0), keyed(*keys, draw, 1))
        x, y = space.within_bounds(drawn[0], drawn[1], radius)
        if not region.contains(x, y):
            continue
        if not space.walls.overlap(x, y, radius) and not space.walls.is_filled_at(x, y):
            found, is_clear_of_walls = (x, y), True
            # Making room among solid bodies afterwards could put the newcomer outside the zone.
            if not any(body.solid and body.gap(x, y) < radius for body in space.grid.around(x, y, radius)):
                break
        elif not is_clear_of_walls:
            found = x, y
    return found
