"""A navigation mesh: the cells on which a body of one radius can stand, and the portals between them.

The arena is halved again and again until each tile has few walls. A tile is cut into cells only when a search reaches
it. So a vast arena costs no more than its walls do, and a door changes only the tiles that it touches.
"""

from __future__ import annotations

from math import inf, sqrt
from typing import Final

from castline.game.paths.cells import BOTTOM, HAIR, LEFT, OUTLINE_REACH, RIGHT, TOP, Corner, free_polygons
from castline.protocol.motion import Wall

Point = tuple[float, float]

_WALLS_PER_TILE: Final = 6
# Halving never thins out long walls that run side by side, so a tile may hold this many walls if none ends in it.
_PASSING_WALLS_PER_TILE: Final = 24
_NARROWEST_PORTAL: Final = 1e-6
# Work is counted in steps of a search. These give what the mesh's own work costs in those steps, roughly.
_WORK_PER_CELL: Final = 6
_WALLS_SORTED_PER_STEP: Final = 8
_WALL_PAIRS_PER_STEP: Final = 2


class Portal:
    """The stretch of a cell's edge that leads into `cell`. Its ends are named as seen by a body that goes through."""

    __slots__ = ("cell", "pair", "left_x", "left_y", "right_x", "right_y")

    def __init__(self, cell: Cell, pair: int, left_x: float, left_y: float, right_x: float, right_y: float) -> None:
        self.cell = cell
        self.pair = pair  # A number that only this portal and the one back through the same edge have.
        self.left_x = left_x
        self.left_y = left_y
        self.right_x = right_x
        self.right_y = right_y


class Cell:
    """A convex piece of free ground, within which a body can walk straight from any point to any other."""

    __slots__ = ("tile", "number", "corners", "_portals")

    def __init__(self, tile: Tile, number: int, corners: list[Corner]) -> None:
        self.tile = tile
        self.number = number  # This depends on the order in which tiles were cut, so it must never break a tie.
        self.corners = corners
        self._portals: list[Portal] | None = None

    def portals(self) -> list[Portal]:
        if self._portals is None:
            self._portals = []
            start = self.corners[-1]
            for end in self.corners:
                for edge in self.tile.edges_facing(start.line):
                    if (portal := self._portal_to(edge, start, end)) is not None:
                        self._portals.append(portal)
                start = end
        return self._portals

    def forget_portals(self) -> None:
        self._portals = None

    def _portal_to(self, edge: _Edge, start: Corner, end: Corner) -> Portal | None:
        """Return where this cell's edge overlaps another cell's, which runs the other way along the same line."""
        dx, dy = end.x - start.x, end.y - start.y
        right = edge.end if (edge.end.x - start.x) * dx + (edge.end.y - start.y) * dy > 0 else start
        left = edge.start if (edge.start.x - end.x) * dx + (edge.start.y - end.y) * dy < 0 else end
        if (left.x - right.x) * dx + (left.y - right.y) * dy <= _NARROWEST_PORTAL * sqrt(dx * dx + dy * dy):
            return None
        high = max(self.number, edge.cell.number)
        pair = high * high + min(self.number, edge.cell.number)
        return Portal(edge.cell, pair, left.x, left.y, right.x, right.y)

    def holds(self, x: float, y: float) -> bool:
        start = self.corners[-1]
        for end in self.corners:
            if (end.x - start.x) * (y - start.y) < (end.y - start.y) * (x - start.x):
                return False
            start = end
        return True

    def nearest(self, x: float, y: float) -> Spot:
        """Return the point of the cell that is nearest to (x, y)."""
        if self.holds(x, y):
            return Spot(self, x, y, 0.0)
        best_x, best_y, least = x, y, inf
        start = self.corners[-1]
        for end in self.corners:
            dx, dy = end.x - start.x, end.y - start.y
            along, squared = (x - start.x) * dx + (y - start.y) * dy, dx * dx + dy * dy
            share = 0.0 if along <= 0 else 1.0 if along >= squared else along / squared
            near_x, near_y = start.x + dx * share, start.y + dy * share
            if (away := distance(x, y, near_x, near_y)) < least:
                best_x, best_y, least = near_x, near_y, away
            start = end
        return Spot(self, best_x, best_y, least)


class Spot:
    """A point in a cell, which is `away` from the point that was asked for."""

    __slots__ = ("cell", "x", "y", "away")

    def __init__(self, cell: Cell, x: float, y: float, away: float) -> None:
        self.cell = cell
        self.x = x
        self.y = y
        self.away = away


class _Edge:
    __slots__ = ("cell", "start", "end")

    def __init__(self, cell: Cell, start: Corner, end: Corner) -> None:
        self.cell = cell
        self.start = start
        self.end = end


class Tile:
    """A rectangle of the arena, with the walls that reach into it. It has either two halves or cells of its own."""

    __slots__ = (
        "mesh", "left", "bottom", "right", "top", "walls", "is_halved", "_halves", "_cells", "_edges", "_beyond",
    )  # fmt: skip

    def __init__(self, mesh: Mesh, left: float, bottom: float, right: float, top: float, walls: list[Wall]) -> None:
        self.mesh = mesh
        self.left = left
        self.bottom = bottom
        self.right = right
        self.top = top
        self.walls = self._reaching(walls)
        mesh.work += 1 + len(walls) // _WALLS_SORTED_PER_STEP
        self.is_halved = self._is_crowded()
        self._halves: list[Tile] = []
        self._cells: list[Cell] | None = None
        self._edges: dict[int, list[_Edge]] = {}  # The edges of the tile's cells, by their lines.
        self._beyond: dict[int, list[_Edge]] = {}  # The edges that other tiles have along each side of this tile.

    def _reaching(self, walls: list[Wall]) -> list[Wall]:
        radius = self.mesh.radius
        return [
            wall
            for wall in walls
            if self._meets(wall.ax, wall.ay, wall.bx, wall.by, (wall.radius + radius) * OUTLINE_REACH + HAIR)
        ]

    def _meets(self, x: float, y: float, to_x: float, to_y: float, margin: float) -> bool:
        """Return whether a segment touches the tile, once the tile is grown by `margin`."""
        half_width, half_height = (self.right - self.left) / 2 + margin, (self.top - self.bottom) / 2 + margin
        dx, dy = (to_x - x) / 2, (to_y - y) / 2
        off_x, off_y = x + dx - (self.left + self.right) / 2, y + dy - (self.bottom + self.top) / 2
        return (
            abs(off_x) <= half_width + abs(dx)
            and abs(off_y) <= half_height + abs(dy)
            and abs(off_x * dy - off_y * dx) <= half_width * abs(dy) + half_height * abs(dx)
        )

    def _is_crowded(self) -> bool:
        radius = self.mesh.radius
        if len(self.walls) <= _WALLS_PER_TILE or max(self.right - self.left, self.top - self.bottom) <= 8 * radius:
            return False
        has_end = False
        for wall in self.walls:
            reach = wall.radius + radius
            if self._is_within(wall, reach):
                return False
            has_end = has_end or self.gap(wall.ax, wall.ay) <= reach or self.gap(wall.bx, wall.by) <= reach
        return has_end or len(self.walls) > _PASSING_WALLS_PER_TILE

    def _is_within(self, wall: Wall, reach: float) -> bool:
        """Return whether one grown wall covers the whole tile."""
        if self.right - self.left > 2 * reach and self.top - self.bottom > 2 * reach:
            return False
        return all(wall.gap(x, y) < self.mesh.radius for x in (self.left, self.right) for y in (self.bottom, self.top))

    def gap(self, x: float, y: float) -> float:
        """Return the distance from a point to the tile, which is 0 inside the tile."""
        dx = self.left - x if x < self.left else x - self.right if x > self.right else 0.0
        dy = self.bottom - y if y < self.bottom else y - self.top if y > self.top else 0.0
        return sqrt(dx * dx + dy * dy)

    def halves(self) -> list[Tile]:
        if not self._halves:
            mesh, left, bottom, right, top, walls = self.mesh, self.left, self.bottom, self.right, self.top, self.walls
            if right - left >= top - bottom:
                x = (left + right) / 2
                self._halves = [Tile(mesh, left, bottom, x, top, walls), Tile(mesh, x, bottom, right, top, walls)]
            else:
                y = (bottom + top) / 2
                self._halves = [Tile(mesh, left, bottom, right, y, walls), Tile(mesh, left, y, right, top, walls)]
        return self._halves

    def cells(self) -> list[Cell]:
        if self._cells is None:
            mesh, self._cells = self.mesh, []
            mesh.work += len(self.walls) * len(self.walls) // _WALL_PAIRS_PER_STEP
            for corners in free_polygons(self.left, self.bottom, self.right, self.top, self.walls, mesh.radius):
                mesh.cells_made += 1
                mesh.work += _WORK_PER_CELL
                cell = Cell(self, mesh.cells_made, corners)
                self._cells.append(cell)
                start = corners[-1]
                for end in corners:
                    self._edges.setdefault(start.line, []).append(_Edge(cell, start, end))
                    start = end
        return self._cells

    def edges_facing(self, line: int) -> list[_Edge]:
        """Return the edges of the cells on the other side of a line, which may be one of the tile's own sides."""
        if line > TOP:
            return self._edges.get(line ^ 1, [])
        if line not in self._beyond:
            self._beyond[line] = []
            self.mesh.root._add_edges_along(self, line, self._beyond[line])
        return self._beyond[line]

    def _add_edges_along(self, other: Tile, side: int, edges: list[_Edge]) -> None:
        """Add to `edges` those of this tile's that lie against one side of another tile."""
        if side in (LEFT, RIGHT):
            is_across = self.left < other.left <= self.right if side == LEFT else self.left <= other.right < self.right
            is_beside = self.bottom < other.top and other.bottom < self.top
        else:
            is_across = (
                self.bottom < other.bottom <= self.top if side == BOTTOM else self.bottom <= other.top < self.top
            )
            is_beside = self.left < other.right and other.left < self.right
        if is_across and is_beside:
            if self.is_halved:
                for half in self.halves():
                    half._add_edges_along(other, side, edges)
            elif self.cells():
                edges += self._edges.get(side ^ 1, [])

    def is_clear(self, x: float, y: float, to_x: float, to_y: float, radius: float) -> bool:
        """Return whether a circle can move from one point to another without meeting any of the tile's walls."""
        if not self.walls or not self._meets(x, y, to_x, to_y, HAIR):
            return True
        if self.is_halved:
            halves = self.halves()
            near = 0 if x <= halves[0].right and y <= halves[0].top else 1
            return halves[near].is_clear(x, y, to_x, to_y, radius) and halves[1 - near].is_clear(
                x, y, to_x, to_y, radius
            )
        for wall in self.walls:  # noqa: SIM110 (a generator costs more than the test)
            if wall.contact(x, y, to_x - x, to_y - y, radius) < 1:
                return False
        return True

    def nearest(self, x: float, y: float, best: Spot | None, among: set[Cell] | None) -> Spot | None:
        """Return the tile's nearest spot to a point, or `best` if that is no farther. `among` limits the cells."""
        if best is not None and self.gap(x, y) >= best.away:
            return best
        if among is not None and self._cells is None and not self._halves:
            return best
        if self.is_halved:
            halves = self.halves()
            near = 0 if halves[0].gap(x, y) <= halves[1].gap(x, y) else 1
            return halves[1 - near].nearest(x, y, halves[near].nearest(x, y, best, among), among)
        cells = self.cells() if among is None else [cell for cell in self.cells() if cell in among]
        for cell in cells:
            if cell.holds(x, y):
                return Spot(cell, x, y, 0.0)
        for cell in cells:
            spot = cell.nearest(x, y)
            if best is None or spot.away < best.away:
                best = spot
        return best

    def cells_near(self, x: float, y: float, reach: float) -> list[Cell]:
        """Return the cells within `reach` of a point, and perhaps some that are farther."""
        if self.gap(x, y) > reach:
            return []
        if self.is_halved:
            return [cell for half in self.halves() for cell in half.cells_near(x, y, reach)]
        return self.cells()

    def change(self, gone: set[Wall], added: list[Wall]) -> None:
        """Become what a new tile would be, with the walls in `gone` taken out and those in `added` put last."""
        walls = [wall for wall in self.walls if wall not in gone]
        added = self._reaching(added)
        if len(walls) == len(self.walls) and not added:
            return
        was_halved = self.is_halved
        self.walls = walls + added
        self.is_halved = self._is_crowded()
        if was_halved and self.is_halved:
            for half in self._halves:
                half.change(gone, added)
        else:
            self._halves, self._cells, self._edges, self._beyond = [], None, {}, {}
            self.mesh.root._forget_portals_round(self)

    def _forget_portals_round(self, other: Tile) -> None:
        if (
            self.left <= other.right
            and other.left <= self.right
            and self.bottom <= other.top
            and other.bottom <= self.top
        ):
            for half in self._halves:
                half._forget_portals_round(other)
            self._beyond = {}
            for cell in self._cells or []:
                cell.forget_portals()


class Mesh:
    """The free ground of one arena, for bodies of one radius."""

    __slots__ = ("radius", "most_steps", "cells_made", "work", "root")

    def __init__(self, low: Point, high: Point, walls: list[Wall], radius: float, most_steps: int) -> None:
        self.radius = radius
        self.most_steps = most_steps  # The limit of each search of this mesh.
        self.cells_made = 0
        self.work = 0  # The work done on the mesh so far. It depends on what was kept, so no answer may depend on it.
        self.root = Tile(self, low[0], low[1], high[0], high[1], walls)


def distance(x: float, y: float, to_x: float, to_y: float) -> float:
    return sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))
