"""Finds the walls near a point, how far a straight move gets before it meets one, and what they enclose."""

from collections.abc import Sequence
from math import floor
from typing import Final

from castline.protocol.motion import Wall, first_contact

_MAX_CACHED_CELLS: Final = 50_000
# A cell finds its walls among those of its district, which is this many cells wide. So a big map is not searched whole
# for each of its cells.
_DISTRICT: Final = 12
_MOST_STEPS: Final = 64  # A longer line is searched in wider cells.
# A line of sight is given this radius, so that it cannot slip through the joint between two walls.
LINE_RADIUS: Final = 1e-4

_Box = tuple[float, float, float, float, Wall]  # The left, bottom, right and top of a wall, and the wall.


class Walls:
    """A set of wall segments that never changes, with a cache of the segments near each grid cell.

    `lines` holds the segments of each wall, in order. A pillar is one segment, and a box is four. A game has one set
    for its fixed walls. A room in which other walls stand makes a set of those, with the game's set as its `base`.
    `filled` holds those of the lines that are the outlines of solid blocks.
    """

    __slots__ = (
        "lines", "base", "all", "_cell", "_boxes", "_near", "_cached_cells", "_districts", "_line_of", "_blocks",
        "_filled",
    )  # fmt: skip

    def __init__(
        self,
        lines: Sequence[Sequence[Wall]],
        cell: float,
        base: "Walls | None" = None,
        filled: Sequence[Sequence[Wall]] = (),
    ) -> None:
        self.lines = lines
        self.base = base
        own = tuple(wall for line in lines for wall in line)
        self.all: tuple[Wall, ...] = own if base is None else base.all + own
        self._line_of = {wall: line for line in lines for wall in line}
        self._blocks = [line for line in lines if line[0].ax == line[-1].bx and line[0].ay == line[-1].by]
        self._filled = [(*bounding_box(block), block) for block in filled]
        self._cell = cell / 2
        self._boxes: list[_Box] = [
            (
                min(wall.ax, wall.bx) - wall.radius,
                min(wall.ay, wall.by) - wall.radius,
                max(wall.ax, wall.bx) + wall.radius,
                max(wall.ay, wall.by) + wall.radius,
                wall,
            )
            for wall in own
        ]
        # The walls near each cell, by how often the cell's width is doubled, then by column, and then by row.
        self._near: dict[int, dict[int, dict[int, list[Wall]]]] = {}
        self._cached_cells = 0
        self._districts: dict[tuple[float, int, int], list[_Box]] = {}

    def bounds(self) -> Sequence[Wall]:
        """Return the four sides of the arena, which are the last of a game's fixed walls."""
        return self.lines[-1] if self.base is None else self.base.bounds()

    def near(self, x: float, y: float, reach: float) -> list[Wall]:
        """Return the walls within `reach` of a point, in the game's order. Some farther walls may be included."""
        # A cell's list covers half a cell beyond each edge, so use cells at least twice as wide as the reach.
        cell, doublings = self._cell, 0
        while reach > cell / 2:
            cell, doublings = 2 * cell, doublings + 1
        column, row = floor(x / cell), floor(y / cell)
        columns = self._near.get(doublings)
        rows = None if columns is None else columns.get(column)
        walls = None if rows is None else rows.get(row)
        if walls is None:
            if self._cached_cells >= _MAX_CACHED_CELLS:
                self._near, self._districts, self._cached_cells = {}, {}, 0
            left, bottom = (column - 0.5) * cell, (row - 0.5) * cell
            boxes = _overlapping(self._district(cell, column, row), left, bottom, left + 2 * cell, bottom + 2 * cell)
            walls = [box[4] for box in boxes]
            if self.base is not None:
                walls = self.base.near(x, y, reach) + walls
            self._near.setdefault(doublings, {}).setdefault(column, {})[row] = walls
            self._cached_cells += 1
        return walls

    def between(self, x: float, y: float, to_x: float, to_y: float, reach: float) -> list[Wall]:
        """Return the walls within `reach` of the line between two points, on the same terms as `near`."""
        span = max(abs(to_x - x), abs(to_y - y))
        return self.near((x + to_x) / 2, (y + to_y) / 2, span / 2 + reach + LINE_RADIUS)

    def clearance(self, x: float, y: float, dx: float, dy: float, radius: float = 0.0) -> float:
        """Return the fraction of the move (dx, dy) that a circle at (x, y) can make before it touches a wall."""
        walls = self.between(x, y, x + dx, y + dy, radius)
        return first_contact(walls, x, y, dx, dy, max(radius, LINE_RADIUS))[0] if walls else 1.0

    def obstacle(self, x: float, y: float, to_x: float, to_y: float) -> Wall | None:
        """Return a wall that the line between two points meets, if any does. The search works outwards from (x, y)."""
        dx, dy = to_x - x, to_y - y
        span = max(abs(dx), abs(dy))
        steps = min(int(span / (0.99 * self._cell)) + 1, _MOST_STEPS)
        for step in range(steps):
            share = (step + 0.5) / steps
            for wall in self.near(x + dx * share, y + dy * share, span / steps / 2 + 2 * LINE_RADIUS):
                if wall.contact(x, y, dx, dy, LINE_RADIUS) < 1:
                    return wall
        return None

    def continues(self, wall: Wall, others: Sequence[Wall], x: float, y: float) -> bool:
        """Return whether a segment is of the same wall as one of `others`, or joins one where it is nearest to (x, y).

        A long wall is often built of several that abut, and the joints must not catch what slides along it.
        """
        away_x, away_y = wall.offset(x, y)
        return any(
            self._line(other) is self._line(wall) or other.gap(x - away_x, y - away_y) + wall.radius <= LINE_RADIUS
            for other in others
        )

    def overlap(self, x: float, y: float, radius: float) -> bool:
        """Return whether any wall cuts into a circle."""
        return any(wall.gap(x, y) < radius - LINE_RADIUS for wall in self.near(x, y, radius))

    def shut_in(self, x: float, y: float, from_x: float, from_y: float) -> bool:
        """Return whether (x, y) is inside a box or another closed line that the second point is outside of."""
        if self.base is not None and self.base.shut_in(x, y, from_x, from_y):
            return True
        return any(encloses(block, x, y) and not encloses(block, from_x, from_y) for block in self._blocks)

    def fixed(self) -> "Walls":
        return self if self.base is None else self.base

    def filled(self) -> Sequence[Sequence[Wall]]:
        own = [entry[4] for entry in self._filled]
        return own if self.base is None else [*self.base.filled(), *own]

    def is_filled_at(self, x: float, y: float) -> bool:
        """Return whether a point is inside a solid block."""
        for left, bottom, right, top, block in self._filled:
            if left <= x <= right and bottom <= y <= top and encloses(block, x, y):
                return True
        return self.base is not None and self.base.is_filled_at(x, y)

    def cuts_into(self, x: float, y: float, radius: float) -> bool:
        """Return whether a wall that is not in the `base` cuts into a circle."""
        near = _overlapping(self._boxes, x - radius, y - radius, x + radius, y + radius)
        return any(box[4].gap(x, y) < radius - LINE_RADIUS for box in near)

    def _line(self, wall: Wall) -> Sequence[Wall]:
        return self._line_of[wall] if self.base is None or wall in self._line_of else self.base._line(wall)

    def _district(self, cell: float, column: int, row: int) -> list[_Box]:
        """Return the boxes of the walls that are in or beside the district of a cell."""
        key = cell, column // _DISTRICT, row // _DISTRICT
        boxes = self._districts.get(key)
        if boxes is None:
            left, bottom, side = (
                (key[1] * _DISTRICT - 1) * cell,
                (key[2] * _DISTRICT - 1) * cell,
                (_DISTRICT + 2) * cell,
            )
            boxes = self._districts[key] = _overlapping(self._boxes, left, bottom, left + side, bottom + side)
        return boxes


def _overlapping(boxes: list[_Box], left: float, bottom: float, right: float, top: float) -> list[_Box]:
    return [box for box in boxes if box[0] <= right and box[2] >= left and box[1] <= top and box[3] >= bottom]


def bounding_box(line: Sequence[Wall]) -> tuple[float, float, float, float]:
    """Return the left, bottom, right and top of the ends of some segments."""
    xs, ys = [x for wall in line for x in (wall.ax, wall.bx)], [y for wall in line for y in (wall.ay, wall.by)]
    return min(xs), min(ys), max(xs), max(ys)


def encloses(outline: Sequence[Wall], x: float, y: float) -> bool:
    """Return whether a point is inside a closed line, which a ray from it then crosses an odd number of times."""
    is_inside = False
    for wall in outline:
        if (wall.ay > y) != (wall.by > y) and x < wall.ax + (y - wall.ay) * (wall.bx - wall.ax) / (wall.by - wall.ay):
            is_inside = not is_inside
    return is_inside
