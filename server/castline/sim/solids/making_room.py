"""Finds a free place for a body that has turned up inside another: by a spawn, a revival or the like."""

from __future__ import annotations

from heapq import heappop, heappush
from math import sqrt
from typing import TYPE_CHECKING, Final

from castline.game.specs.space import Point
from castline.protocol import limits
from castline.sim.solids.solid import Solid

if TYPE_CHECKING:
    from castline.sim.space.space import Space

_ROW: Final = sqrt(0.75)  # The distance between the rows of a honeycomb whose points are 1 apart.
_NEIGHBOURS: Final = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


class Search:
    """The points of a honeycomb that can be reached from its middle without crossing a wall, nearest first.

    A crowd that spawns on one point shares one search, so that no point is tried twice.
    """

    __slots__ = ("_space", "_x", "_y", "_spacing", "_frontier", "_seen")

    def __init__(self, space: Space, x: float, y: float, spacing: float) -> None:
        self._space = space
        self._x = x
        self._y = y
        self._spacing = spacing
        self._frontier = [(0, 0, 0)]  # Each is a point's squared distance in spacings, its column and its row.
        self._seen = {(0, 0)}

    def next_point(self) -> Point | None:
        if not self._frontier:
            return None
        _, column, row = heappop(self._frontier)
        x, y = self._point(column, row)
        for across, up in _NEIGHBOURS:
            if (column + across, row + up) not in self._seen:
                to_x, to_y = self._point(column + across, row + up)
                # A slim circle is used, because the honeycomb may not line up with a passage that the body fits.
                if self._space.walls.clearance(x, y, to_x - x, to_y - y, self._spacing / 4) >= 1:
                    a, b = column + across, row + up
                    self._seen.add((a, b))
                    heappush(self._frontier, (a * a + a * b + b * b, a, b))
        return x, y

    def _point(self, column: int, row: int) -> Point:
        return self._x + (column + row / 2) * self._spacing, self._y + row * _ROW * self._spacing


def make_room(space: Space, newcomers: list[Solid]) -> None:
    """Let bodies begin to block, and move each that overlaps another to a free place nearby.

    The newcomer is the one that moves, unless it stands more firmly than all that it overlaps.
    """
    space.crowds.forget()
    for solid in newcomers:
        space.grid.remove(solid.body)
    displaced: list[Solid] = []
    for solid in sorted(newcomers, key=_precedence):
        others = _overlapped(space, solid, solid.body.x, solid.body.y)
        if others and solid.firmness() <= max([other.firmness() for other in others]):
            displaced.append(solid)
            continue
        for other in others:
            space.grid.remove(other.body)
        displaced += others
        _admit(space, solid, False)
    searches: dict[tuple[float, float, float], Search] = {}
    for solid in displaced:
        body = solid.body
        point = _just_outside(space, solid) or _nearest_free(space, solid, searches)
        if point is not None:
            shove = body.shove
            body.teleport(point, None)
            body.shove = shove
        _admit(space, solid, point is None)


def _precedence(solid: Solid) -> tuple[int, float, str]:
    return -solid.firmness(), -solid.mass, solid.id


def _id(solid: Solid) -> str:
    return solid.id


def _admit(space: Space, solid: Solid, is_squeezed: bool) -> None:
    solid.blocks, solid.is_squeezed = True, is_squeezed
    space.grid.update(solid.body)
    if is_squeezed:
        solid.body.request_update()


def _overlapped(space: Space, solid: Solid, x: float, y: float) -> list[Solid]:
    """Return the bodies that this body would overlap at a point, in order of id."""
    found: list[Solid] = []
    for body in space.grid.around(x, y, solid.radius):
        other = body.solid
        if other is not None:
            dx, dy, reach = body.x - x, body.y - y, solid.radius + other.radius - solid.slack(other)
            if dx * dx + dy * dy < reach * reach and solid.is_blocked_by(other):
                found.append(other)
    found.sort(key=_id)
    return found


def _fits(space: Space, solid: Solid, x: float, y: float) -> bool:
    is_within_bounds = space.within_bounds(x, y, solid.radius) == (x, y)
    return is_within_bounds and not space.walls.overlap(x, y, solid.radius) and not _overlapped(space, solid, x, y)


def _just_outside(space: Space, solid: Solid) -> Point | None:
    """Return the point straight out from one of the bodies that this body overlaps, if there is room there."""
    body = solid.body
    for other in _overlapped(space, solid, body.x, body.y):
        dx, dy = body.x - other.body.x, body.y - other.body.y
        if distance := sqrt(dx * dx + dy * dy):
            out = (solid.radius + other.radius) / distance - 1.0
            x, y = body.x + dx * out, body.y + dy * out
            if _fits(space, solid, x, y) and space.walls.clearance(body.x, body.y, dx * out, dy * out) >= 1:
                return x, y
    return None


def _nearest_free(space: Space, solid: Solid, searches: dict[tuple[float, float, float], Search]) -> Point | None:
    x, y, spacing = solid.body.x, solid.body.y, solid.radius
    # A small body in a huge one takes longer strides, or it would use up its tries before it was out.
    for other in _overlapped(space, solid, x, y):
        spacing = max(spacing, other.radius / 8)
    if (x, y, spacing) not in searches:
        searches[x, y, spacing] = Search(space, x, y, spacing)
    search = searches[x, y, spacing]
    for _ in range(limits.FREE_PLACE_TRIES):
        point = search.next_point()
        if point is None or _fits(space, solid, point[0], point[1]):
            return point
    return None
