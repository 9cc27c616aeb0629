"""Finds a solid bot's way round the solid bodies that have no speed, such as a turret that stands in a doorway.

Ordinary paths know only of walls, so that all bots and rooms can share them. A bot that has got stuck on such a body
switches to a pathfinder in which those bodies are pillars, until it has a clear line to its goal. A player who was sent
to a point counts as a bot here.
"""

from __future__ import annotations

from typing import Final

from castline.game.geometry.walls import Walls
from castline.game.paths.pathfinder import Pathfinder
from castline.game.specs.space import Point
from castline.protocol.motion import Wall
from castline.sim.solids.solid import Solid
from castline.sim.space.body import Body

_TOUCHING: Final = 1.5  # A bot is stuck on a body whose edge is within this many radii of its centre.
_KEPT: Final = 16


class Detours:
    """A room's pathfinders that avoid bodies. Bots that avoid the same bodies share one."""

    __slots__ = ("_walls", "_kept")

    def __init__(self) -> None:
        self._walls: Walls | None = None  # The walls that the kept pathfinders were made for.
        self._kept: dict[str, Pathfinder] = {}

    def pathfinder(self, body: Body, solid: Solid, goal: Point) -> Pathfinder:
        space, walls = body.space, body.space.walls
        others = [actor.body for actor in space.room.actors.values() if actor.body is not None]
        others = [other for other in others if _is_obstacle(other, solid, goal)]
        if body.actor.bot is None:  # A player's path would give away the bodies that the player's side cannot see.
            others = [other for other in others if space.room.sight.sees(body.actor.side, other.actor, body.actor)]
        circles = sorted([(other.x, other.y, other.radius) for other in others])
        if walls is not self._walls or len(self._kept) > _KEPT:
            self._walls, self._kept = walls, {}
        key = repr((body.radius, circles))
        if key not in self._kept:
            with_pillars = Walls([[Wall(x, y, x, y, radius)] for x, y, radius in circles], space.spec.cell, walls)
            self._kept[key] = Pathfinder(space.spec.low, space.spec.high, with_pillars, body.radius)
        return self._kept[key]


def is_stuck_on_a_body(body: Body, solid: Solid, goal: Point) -> bool:
    if solid.stalled == 0:
        return False
    reach = _TOUCHING * body.radius
    near = body.space.grid.around(body.x, body.y, reach)
    return any(other.gap(body.x, body.y) <= reach and _is_obstacle(other, solid, goal) for other in near)


def _is_obstacle(other: Body, solid: Solid, goal: Point) -> bool:
    """Return whether a body that nobody can push blocks the bot, and is not what the bot is bound for."""
    is_fixed = other.solid is not None and solid.is_blocked_by(other.solid) and other.solid.is_fixed()
    return is_fixed and other.gap(goal[0], goal[1]) >= solid.radius
