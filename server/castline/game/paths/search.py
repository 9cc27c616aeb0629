"""Spreads through a mesh from a source, nearest first, and notes the way back from every portal that it crosses.

One search serves every body that is bound for its source, as a flow field does. It stops as soon as it can answer the
question at hand, and goes on from there for the next question. It crosses the portals in the same order however often
it stops, so no answer depends on the questions before it.

A way is measured as a taut string, and not from the middle of one cell to the next, so the shapes of the cells hardly
show in it. Each portal is crossed once only, so a way may be a little longer than the shortest.
"""

from __future__ import annotations

from heapq import heappop, heappush
from math import inf
from typing import Final

from castline.game.paths.mesh import Cell, Point, Portal, Spot, distance

_CROSSED: Final = -1.0
_IN_LINE: Final = 1e-8  # A point that is about this near to a line is on the line.


class Way:
    """How a search came through one portal into a cell.

    The string last bent at (x, y), which is `length` from the source. From there it runs straight to any point between
    the rays through a left and a right corner, and bends at one of those corners to reach any other point.
    """

    __slots__ = ("portal", "before", "rank", "x", "y", "length", "left_x", "left_y", "right_x", "right_y")

    def __init__(self, portal: Portal, before: Way | None, x: float, y: float, length: float) -> None:
        self.portal = portal
        self.before = before
        self.rank = 0.0  # No point is nearer to the source by this way. The search takes the lowest rank first.
        self.x = x
        self.y = y
        self.length = length
        self.left_x = portal.left_x
        self.left_y = portal.left_y
        self.right_x = portal.right_x
        self.right_y = portal.right_y

    def through(self, portal: Portal) -> Way:
        """Return the way that goes on through a portal of this way's cell."""
        way = Way(portal, self, self.x, self.y, self.length)
        left_x, left_y, right_x, right_y = self.left_x, self.left_y, self.right_x, self.right_y
        if way._bend(left_x, left_y, 1.0) or way._bend(right_x, right_y, -1.0):
            last = self.portal
            left_x, left_y, right_x, right_y = last.left_x, last.left_y, last.right_x, last.right_y
            if way._bend(left_x, left_y, 1.0) or way._bend(right_x, right_y, -1.0):
                return way
        if _clear_turn(way.x, way.y, left_x, left_y, portal.left_x, portal.left_y) > 0:
            way.left_x, way.left_y = left_x, left_y
        if _clear_turn(way.x, way.y, right_x, right_y, portal.right_x, portal.right_y) < 0:
            way.right_x, way.right_y = right_x, right_y
        return way

    def _bend(self, x: float, y: float, side: float) -> bool:
        """Bend at a corner on the left (1) or the right (-1) if the corner hides the whole portal."""
        portal = self.portal
        left = side * _clear_turn(self.x, self.y, x, y, portal.left_x, portal.left_y)
        right = side * _clear_turn(self.x, self.y, x, y, portal.right_x, portal.right_y)
        if left < 0 or right < 0 or left + right == 0:
            return False
        self.length += distance(self.x, self.y, x, y)
        self.x, self.y = x, y
        return True

    def length_to(self, x: float, y: float) -> float:
        """Return the length of the string from the source to a point in this way's cell."""
        portal, from_x, from_y, length = self.portal, self.x, self.y, self.length
        for is_last in (False, True):
            left_x, left_y = (portal.left_x, portal.left_y) if is_last else (self.left_x, self.left_y)
            right_x, right_y = (portal.right_x, portal.right_y) if is_last else (self.right_x, self.right_y)
            if _clear_turn(from_x, from_y, left_x, left_y, x, y) > 0:
                length, from_x, from_y = length + distance(from_x, from_y, left_x, left_y), left_x, left_y
            elif _clear_turn(from_x, from_y, right_x, right_y, x, y) < 0:
                length, from_x, from_y = length + distance(from_x, from_y, right_x, right_y), right_x, right_y
            else:
                break
        return length + distance(from_x, from_y, x, y)

    def portals(self) -> list[Portal]:
        """Return the portals from this way's cell back to the source."""
        portals: list[Portal] = []
        way: Way | None = self
        while way is not None:
            portals.append(way.portal)
            way = way.before
        return portals


class Search:
    """One search from a source. With `towards`, it heads for that spot and is good for no other."""

    __slots__ = ("source", "size", "_towards", "_ways", "_ranks", "_waiting", "_offers")

    def __init__(self, source: Spot, towards: Spot | None) -> None:
        self.source = source
        self.size = 0  # How many portals have been crossed.
        self._towards = towards
        self._ways: dict[Cell, list[Way]] = {}  # The ways into each cell, in the order in which they were found.
        self._ranks: dict[int, float] = {}  # The best rank that each pair of portals has been offered.
        self._waiting: list[tuple[float, int, Way]] = []
        self._offers = 0  # Of two ways with one rank, the one that was offered first is taken first.
        for portal in source.cell.portals():
            self._offer(Way(portal, None, source.x, source.y, 0.0), 0.0)

    def way_to(self, spot: Spot) -> Way | None:
        """Return the best way into a spot's cell, or None if the search finds none within its limit."""
        best: Way | None = None
        least = inf
        for way in self._ways.get(spot.cell, []):
            if (length := max(way.rank, way.length_to(spot.x, spot.y))) < least:
                best, least = way, length
        while (found := self.advance(least)) is not None:
            if found.portal.cell is spot.cell and (length := max(found.rank, found.length_to(spot.x, spot.y))) < least:
                best, least = found, length
        return best

    def advance(self, below: float) -> Way | None:
        """Cross the next portal and return the way through it, unless its rank is not below `below`."""
        waiting, ranks, mesh = self._waiting, self._ranks, self.source.cell.tile.mesh
        while waiting and waiting[0][0] < below and self.size < mesh.most_steps:
            way = heappop(waiting)[2]
            if ranks[way.portal.pair] != _CROSSED:
                ranks[way.portal.pair] = _CROSSED
                self.size += 1
                mesh.work += 1
                cell = way.portal.cell
                self._ways.setdefault(cell, []).append(way)
                for portal in cell.portals():
                    if ranks.get(portal.pair, inf) > way.rank:
                        self._offer(way.through(portal), way.rank)
                return way
        return None

    def _offer(self, way: Way, at_least: float) -> None:
        portal, towards = way.portal, self._towards
        to_x, to_y = (way.x, way.y) if towards is None else (towards.x, towards.y)
        x, y = _best_crossing(portal, way.x, way.y, to_x, to_y)
        rank = way.length + distance(way.x, way.y, x, y) if way.before is None else way.before.length_to(x, y)
        if towards is not None:
            rank += distance(x, y, to_x, to_y)
        way.rank = rank = rank if rank > at_least else at_least
        if rank < self._ranks.get(portal.pair, inf):
            self._ranks[portal.pair] = rank
            self._offers += 1
            heappush(self._waiting, (rank, self._offers, way))


def _best_crossing(portal: Portal, x: float, y: float, to_x: float, to_y: float) -> Point:
    """Return the point of a portal by which the walk from one point to another is shortest."""
    start_x, start_y = portal.left_x, portal.left_y
    dx, dy = portal.right_x - start_x, portal.right_y - start_y
    along, to_along = (x - start_x) * dx + (y - start_y) * dy, (to_x - start_x) * dx + (to_y - start_y) * dy
    off, to_off = abs((x - start_x) * dy - (y - start_y) * dx), abs((to_x - start_x) * dy - (to_y - start_y) * dx)
    if off > 0:
        along += (to_along - along) * off / (off + to_off)
    squared = dx * dx + dy * dy
    share = 0.0 if along <= 0 else 1.0 if along >= squared else along / squared
    return start_x + dx * share, start_y + dy * share


def taut_line(x: float, y: float, portals: list[Portal], to_x: float, to_y: float) -> list[Point]:
    """Return where a taut string bends, and then its end. It runs backwards through the portals, as a way home does."""
    points: list[Point] = []
    left_x = right_x = x
    left_y = right_y = y
    index = left_index = right_index = 0
    while index <= len(portals):
        next_left_x = next_right_x = to_x
        next_left_y = next_right_y = to_y
        if index < len(portals):
            portal = portals[index]
            next_left_x, next_left_y = portal.right_x, portal.right_y
            next_right_x, next_right_y = portal.left_x, portal.left_y
        # The string can run straight from (x, y) to any point between the rays through the left and the right point.
        if _turn(x, y, left_x, left_y, next_right_x, next_right_y) > 0:
            x, y, index = left_x, left_y, left_index
        elif _turn(x, y, right_x, right_y, next_left_x, next_left_y) < 0:
            x, y, index = right_x, right_y, right_index
        else:
            if _turn(x, y, left_x, left_y, next_left_x, next_left_y) <= 0:
                left_x, left_y, left_index = next_left_x, next_left_y, index
            if _turn(x, y, right_x, right_y, next_right_x, next_right_y) >= 0:
                right_x, right_y, right_index = next_right_x, next_right_y, index
            index += 1
            continue
        points.append((x, y))
        left_x = right_x = x
        left_y = right_y = y
        index += 1
    points.append((to_x, to_y))
    return points


def _turn(x: float, y: float, via_x: float, via_y: float, to_x: float, to_y: float) -> float:
    """Return a number that is positive if the last point is left of the ray from the first through the second."""
    return (via_x - x) * (to_y - y) - (via_y - y) * (to_x - x)


def _clear_turn(x: float, y: float, via_x: float, via_y: float, to_x: float, to_y: float) -> float:
    """Return `_turn`, or 0 if the points are in line but for rounding.

    Portals often lie on one line. Without this, rounding could bend the string at the far end of such a portal.
    """
    dx, dy, to_dx, to_dy = via_x - x, via_y - y, to_x - x, to_y - y
    turn = dx * to_dy - dy * to_dx
    return turn if abs(turn) > _IN_LINE * (abs(dx) + abs(dy) + abs(to_dx) + abs(to_dy)) else 0.0
