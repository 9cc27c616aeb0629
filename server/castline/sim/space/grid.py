"""A spatial hash, which finds the bodies near a place without visiting every body in the room."""

from math import floor
from typing import ClassVar, Final, Generic, TypeVar

from castline.game.specs.space import SpaceSpec
from castline.protocol import limits

Cell = tuple[int, int]


class Occupant:
    """What the grid knows of a body: its position, and where it is filed."""

    __slots__ = ("x", "y", "cell", "index")
    DERIVED: ClassVar[tuple[str, ...]] = ("index",)

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.cell: Cell | None = None
        self.index = 0  # The body's place in its cell's list.


_B = TypeVar("_B", bound=Occupant)


class Grid(Generic[_B]):
    """The bodies of one room, filed in square cells by the positions of their centres."""

    __slots__ = ("size", "_side", "_widest", "_columns", "_occupied")
    DERIVED: Final = ("_side", "_widest", "_columns", "_occupied")

    def __init__(self, spec: SpaceSpec) -> None:
        self.size = 0  # The number of bodies in the grid.
        self._side = spec.cell
        self._widest = spec.widest
        # The bodies of each occupied cell, by column and then by row. A pair as the key would cost a tuple per look-up.
        self._columns: dict[int, dict[int, list[_B]]] = {}
        self._occupied = 0  # The number of cells that hold any body.

    def update(self, body: _B) -> None:
        column, row, cell = floor(body.x / self._side), floor(body.y / self._side), body.cell
        if cell is None or column != cell[0] or row != cell[1]:
            self.remove(body)
            body.cell, self.size = (column, row), self.size + 1
            bodies = self._columns.setdefault(column, {}).setdefault(row, [])
            if not bodies:
                self._occupied += 1
            body.index = len(bodies)
            bodies.append(body)

    def remove(self, body: _B) -> None:
        if body.cell is not None:
            column, row = body.cell
            cells = self._columns[column]
            bodies = cells[row]
            last = bodies.pop()  # The last body fills the gap, so that a crowded cell need not be searched.
            if last is not body:
                bodies[body.index], last.index = last, body.index
            elif not bodies:
                self._occupied -= 1
                del cells[row]
                if not cells:
                    del self._columns[column]
            body.cell, self.size = None, self.size - 1

    def around(self, x: float, y: float, reach: float) -> list[_B]:
        """Return every body that has any part within `reach` of a point, and perhaps some that are farther.

        The order depends on how the bodies have moved and does not survive a save, so callers must sort the result.
        """
        side, columns, reach = self._side, self._columns, min(reach, 4 * limits.WORLD) + self._widest
        left, right = floor((x - reach) / side), floor((x + reach) / side)
        bottom, top = floor((y - reach) / side), floor((y + reach) / side)
        found: list[_B] = []
        # For a wide search, it is quicker to scan the occupied cells than every cell in the square.
        if (right - left + 1) * (top - bottom + 1) > self._occupied:
            for column, cells in columns.items():
                if left <= column <= right:
                    for row, bodies in cells.items():
                        if bottom <= row <= top:
                            found += bodies
            return found
        for column in range(left, right + 1):
            if (of_column := columns.get(column)) is not None:
                for row in range(bottom, top + 1):
                    if (of_cell := of_column.get(row)) is not None:
                        found += of_cell
        return found

    def along(self, x: float, y: float, dx: float, dy: float, reach: float) -> list[_B]:
        """Return the bodies near the segment from (x, y) to (x + dx, y + dy), on the same terms as `around`."""
        side, columns, span = self._side, self._columns, max(abs(dx), abs(dy))
        if span <= side or (span + 2 * reach) * (side + 2 * reach) > side * side * self._occupied:
            return self.around(x + dx / 2, y + dy / 2, span / 2 + reach)
        # Walk along the longer axis, one column of cells at a time.
        if is_steep := abs(dy) > abs(dx):
            x, y, dx, dy = y, x, dy, dx
        reach, slope = reach + self._widest, dy / dx
        found: list[_B] = []
        spread = reach + (side / 2 + reach) * abs(slope)
        for column in range(floor((min(x, x + dx) - reach) / side), floor((max(x, x + dx) + reach) / side) + 1):
            middle = y + ((column + 0.5) * side - x) * slope
            for row in range(floor((middle - spread) / side), floor((middle + spread) / side) + 1):
                cells = columns.get(row if is_steep else column)
                if cells is not None and (bodies := cells.get(column if is_steep else row)) is not None:
                    found += bodies
        return found
