"""Answers a walker's questions: whether a line is clear, how to get to a point, and how to get away from one."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, sqrt
from operator import attrgetter
from typing import Final

from castline.game.geometry.walls import Walls
from castline.game.paths.cells import MARGIN
from castline.game.paths.mesh import Cell, Mesh, Point, Spot, distance
from castline.game.paths.search import Search, Way, taut_line
from castline.protocol import limits
from castline.protocol.motion import Wall

# Lines are tested for a body that is thinner by this much, so that a body which touches a wall can walk along it.
_SLACK: Final = 1e-4
# Goals within one square of a grid share a search, so a target that moves needs a new search only now and then. For a
# farther body the squares are larger. Their sides are at most this share of the distance, which bounds the detour.
_SQUARE_SHARE: Final = 0.125
_KEPT_SEARCHES: Final = 1024
_KEPT_STEPS_PER_CELL: Final = 32  # A search of a whole mesh takes one or two steps for each cell.
_CELLS_FLOODED_PER_STEP: Final = 4  # A flood visits this many cells in the time of one step of a search.


class _Region:
    """All the cells that a body can walk between. `cells` is None if there are more than a search may visit."""

    __slots__ = ("cells", "asked", "nearest")

    def __init__(self) -> None:
        self.cells: set[Cell] | None = None
        # The last point outside the region that a body was bound for, and the region's nearest spot to that point.
        self.asked: Point | None = None
        self.nearest: Spot | None = None


class Pathfinder:
    """The paths among one set of walls, for bodies of one radius."""

    __slots__ = ("walls", "_radius", "_mesh", "_searches", "_kept_steps", "_regions")

    def __init__(
        self, low: Point, high: Point, walls: Walls, radius: float, most_steps: int = limits.PATH_STEPS
    ) -> None:
        self.walls = walls
        self._radius = radius - _SLACK
        self._mesh = Mesh(low, high, list(walls.all), radius + MARGIN, most_steps)
        self._searches: dict[tuple[int, float, float, float], Search] = {}  # The one that was used last is last.
        self._kept_steps = 0
        self._regions: dict[Cell, _Region] = {}

    @property
    def work(self) -> int:
        """The work done so far, in steps of a search. It is for rate limits only, since it depends on what was kept."""
        return self._mesh.work

    def cut_all(self, most_work: int) -> None:
        """Cut the whole arena into cells ahead of any search, but stop once the work so far is over `most_work`."""
        tiles = [self._mesh.root]
        while tiles and self.work <= most_work:
            tile = tiles.pop()
            if tile.is_halved:
                tiles += tile.halves()
            else:
                for cell in tile.cells():
                    cell.portals()

    def prepare(self, x: float, y: float, to_x: float, to_y: float) -> Iterator[int]:
        """Cut the cells that a path which is not shared will need, in small pieces, and yield the work of each piece.

        The pathfinder may be used between two pieces, and its walls may change.
        """
        before = self.work
        for _ in self._visit_cells_between(x, y, to_x, to_y):
            yield self.work - before
            before = self.work
        yield self.work - before

    def _visit_cells_between(self, x: float, y: float, to_x: float, to_y: float) -> Iterator[None]:
        if self.is_clear(x, y, to_x, to_y):
            return
        start, goal = self._entrance(x, y), self._entrance(to_x, to_y)
        if start is None or goal is None or start.cell is goal.cell or self._is_cut_off(start, goal):
            return
        search = Search(goal, start)
        while (way := search.advance(inf)) is not None:
            if way.portal.cell is start.cell:
                return
            yield None
        # There is no way, so `path` will flood the body's region to find the nearest point.
        found, cells, index = [start.cell], {start.cell}, 0
        while index < len(found) <= self._mesh.most_steps and start.cell not in self._regions:
            self._spread(index, found, cells)
            index += 1
            yield None

    def change_walls(self, walls: Walls) -> None:
        """Follow another set of walls, and keep the tiles that the difference does not touch."""
        old, new = _changing(self.walls), _changing(walls)
        # The order of a tile's walls decides how it is cut, so each wall after the first difference is put in again.
        same = 0
        while same < min(len(old), len(new)) and old[same] is new[same]:
            same += 1
        self._mesh.root.change(set(old[same:]), new[same:])
        self.walls, self._searches, self._kept_steps, self._regions = walls, {}, 0, {}

    def is_clear(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        """Return whether the body can walk straight from one point to another."""
        return self._mesh.root.is_clear(x, y, to_x, to_y, self._radius)

    def path(self, x: float, y: float, to_x: float, to_y: float, is_shared: bool) -> list[Point]:
        """Return the points to walk through. The last is the goal, or else the nearest point that the body can reach.

        `is_shared` says that other bodies may be bound for the same goal, so that the search is worth keeping.
        """
        start, goal = self._entrance(x, y), self._entrance(to_x, to_y)
        if start is None or goal is None:
            return [(to_x, to_y)]
        points = None if self._is_cut_off(start, goal) else self._between(start, goal, is_shared)
        if points is None:
            goal = self._nearest_from(start, goal, to_x, to_y)
            points = None if goal is None else self._between(start, goal, is_shared)
        if points is None or goal is None:
            return [(to_x, to_y)]  # The search is over its limit, so the body walks straight.
        if goal.away > 0:
            # The mesh keeps a little off round corners, where the body itself can get closer.
            share = self.walls.clearance(goal.x, goal.y, to_x - goal.x, to_y - goal.y, self._radius + _SLACK)
            if share * goal.away > 2 * MARGIN:
                points.append((goal.x + (to_x - goal.x) * share, goal.y + (to_y - goal.y) * share))
        return [(start.x, start.y), *points] if start.away > 0 else points

    def escape(self, x: float, y: float, from_x: float, from_y: float, reach: float) -> Point | None:
        """Return the point at `reach` from a threat that is the shortest walk away, or else the farthest there is.

        Return None if the body can walk straight away from the threat.
        """
        straight = _straight_away(x, y, from_x, from_y, reach)
        if self.is_clear(x, y, *straight) or (start := self._entrance(x, y)) is None:
            return None
        search, cell = Search(start, None), start.cell
        way: Way | None = None
        best, least, farthest = (start.x, start.y), inf, distance(from_x, from_y, start.x, start.y)
        while True:
            seen_from = (start.x, start.y) if way is None else (way.x, way.y)
            for to_x, to_y in _points_at(cell, from_x, from_y, reach, *seen_from):
                length = distance(start.x, start.y, to_x, to_y) if way is None else way.length_to(to_x, to_y)
                if length < least:
                    best, least = (to_x, to_y), length
            for corner in cell.corners:
                if least == inf and (away := distance(from_x, from_y, corner.x, corner.y)) > farthest:
                    best, farthest = (corner.x, corner.y), away
            way = search.advance(least)
            if way is None or search.size > limits.RETREAT_STEPS:
                return best
            cell = way.portal.cell

    def _entrance(self, x: float, y: float) -> Spot | None:
        """Return the spot at which a body that stands at a point steps on to the mesh."""
        root = self._mesh.root
        nearest = root.nearest(x, y, None, None)
        if nearest is None or nearest.away == 0 or self.is_clear(x, y, nearest.x, nearest.y):
            return nearest
        # The point is in a nook, and the nearest cell may be beyond a gap that is too narrow.
        reach = 2 * nearest.away + 4 * self._radius
        spots = [cell.nearest(x, y) for cell in root.cells_near(x, y, reach)]
        spots = sorted([spot for spot in spots if spot.away <= reach], key=attrgetter("away"))
        for share in (0.999, 0.99, 0.9, 0.5):
            for spot in spots:
                if root.is_clear(x, y, spot.x, spot.y, self._radius * share):
                    return spot
        return nearest

    def _is_cut_off(self, start: Spot, goal: Spot) -> bool:
        """Return whether an earlier flood has shown that there is no way between two spots."""
        region = self._regions.get(start.cell)
        return region is not None and region.cells is not None and goal.cell not in region.cells

    def _between(self, start: Spot, goal: Spot, is_shared: bool) -> list[Point] | None:
        if start.cell is goal.cell:
            return [(goal.x, goal.y)]
        way = self._shared_way(start, goal) if is_shared else Search(goal, start).way_to(start)
        return None if way is None else taut_line(start.x, start.y, way.portals(), goal.x, goal.y)

    def _shared_way(self, start: Spot, goal: Spot) -> Way | None:
        side, widest = self._radius, _SQUARE_SHARE * distance(start.x, start.y, goal.x, goal.y)
        while 4 * side <= widest:
            side *= 4
        x, y, searches = (goal.x // side + 0.5) * side, (goal.y // side + 0.5) * side, self._searches
        key = goal.cell.number, side, x, y
        search = searches.pop(key, None) or Search(goal.cell.nearest(x, y), None)
        self._kept_steps -= search.size
        way = search.way_to(start)
        self._kept_steps += search.size
        searches[key] = search
        while len(searches) > _KEPT_SEARCHES or self._kept_steps > _KEPT_STEPS_PER_CELL * self._mesh.cells_made:
            self._kept_steps -= searches.pop(next(iter(searches))).size
        return way

    def _nearest_from(self, start: Spot, goal: Spot, x: float, y: float) -> Spot | None:
        """Return the nearest spot to (x, y) that a body can reach, where a search has found no way to `goal`."""
        region = self._regions.get(start.cell) or self._flood(start.cell)
        if region.cells is None or goal.cell in region.cells:
            return None
        if region.asked != (x, y):
            region.asked, region.nearest = (x, y), self._mesh.root.nearest(x, y, None, region.cells)
        return region.nearest

    def _flood(self, first: Cell) -> _Region:
        region, found, cells = _Region(), [first], {first}
        index = 0
        while index < len(found) <= self._mesh.most_steps and found[index] not in self._regions:
            self._spread(index, found, cells)
            index += 1
        if index == len(found):
            region.cells = cells
        for cell in found:
            self._regions[cell] = region
        return region

    def _spread(self, index: int, found: list[Cell], cells: set[Cell]) -> None:
        """Add the new neighbours of `found[index]` to a flood, whose cells are in both `found` and `cells`."""
        if index % _CELLS_FLOODED_PER_STEP == 0:
            self._mesh.work += 1
        for portal in found[index].portals():
            if portal.cell not in cells:
                cells.add(portal.cell)
                found.append(portal.cell)


def _changing(walls: Walls) -> list[Wall]:
    return [] if walls.base is None else [wall for line in walls.lines for wall in line]


def _straight_away(x: float, y: float, from_x: float, from_y: float, reach: float) -> Point:
    """Return where a walk from (x, y) straight away from a threat is at `reach` from the threat."""
    away = distance(from_x, from_y, x, y)
    return (from_x + (x - from_x) * reach / away, from_y + (y - from_y) * reach / away) if away else (x + reach, y)


def _points_at(cell: Cell, x: float, y: float, reach: float, from_x: float, from_y: float) -> list[Point]:
    """Return the points of a cell, at `reach` from (x, y), that may be the nearest such point to (from_x, from_y)."""
    points: list[Point] = []
    straight = _straight_away(from_x, from_y, x, y, reach)
    if cell.holds(*straight):
        points.append(straight)
    corner = cell.corners[-1]
    for end in cell.corners:
        dx, dy, off_x, off_y = end.x - corner.x, end.y - corner.y, corner.x - x, corner.y - y
        squared, along = dx * dx + dy * dy, off_x * dx + off_y * dy
        spare = along * along - squared * (off_x * off_x + off_y * off_y - reach * reach)
        if spare > 0:
            shares = (-along - sqrt(spare)) / squared, (-along + sqrt(spare)) / squared
            points += [(corner.x + dx * share, corner.y + dy * share) for share in shares if 0 <= share <= 1]
        corner = end
    return points
