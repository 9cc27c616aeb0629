"""A spatial hash, which finds the bodies near a place without visiting every body in the room."""

from math import floor
from typing import ClassVar, Final, Generic, TypeVar

from castline.game.specs.space import SpaceSpec
from castline.protocol import limits

Cell = tuple[int, int]

# Cells are grouped in square blocks, this many to a side. A search looks up a few blocks and indexes their cells.
_BLOCK: Final = 8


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


class _Block(Generic[_B]):
    """The cells of one block, column after column. A cell is None until a body has been in it."""

    __slots__ = ("left", "bottom", "cells", "size")

    def __init__(self, left: int, bottom: int) -> None:
        self.left = left  # The column and the row of the block's first cell.
        self.bottom = bottom
        self.cells: list[list[_B] | None] = [None] * (_BLOCK * _BLOCK)
        self.size = 0  # The number of bodies in the block.

    def collect(self, found: list[_B], left: int, right: int, bottom: int, top: int) -> None:
        """Add to `found` the bodies of those of the block's cells that lie within these columns and rows."""
        lowest, highest = max(bottom - self.bottom, 0), min(top - self.bottom, _BLOCK - 1)
        for column in range(max(left - self.left, 0), min(right - self.left, _BLOCK - 1) + 1):
            for place in range(column * _BLOCK + lowest, column * _BLOCK + highest + 1):
                if (bodies := self.cells[place]) is not None:
                    for body in bodies:
                        found.append(body)


class Grid(Generic[_B]):
    """The bodies of one room, filed in square cells by the positions of their centres."""

    __slots__ = ("size", "_side", "_widest", "_blocks", "_block_count", "_occupied")
    DERIVED: Final = ("_side", "_widest", "_blocks", "_block_count", "_occupied")

    def __init__(self, spec: SpaceSpec) -> None:
        self.size = 0  # The number of bodies in the grid.
        self._side = spec.cell
        self._widest = spec.widest
        # The blocks that hold any body, by column and then by row. A pair as the key would cost a tuple per look-up.
        self._blocks: dict[int, dict[int, _Block[_B]]] = {}
        self._block_count = 0
        self._occupied = 0  # The number of cells that hold any body.

    def update(self, body: _B) -> None:
        column, row, cell = floor(body.x / self._side), floor(body.y / self._side), body.cell
        if cell is None or column != cell[0] or row != cell[1]:
            self.remove(body)
            body.cell, self.size = (column, row), self.size + 1
            block, place = self._block_for(column, row), column % _BLOCK * _BLOCK + row % _BLOCK
            block.size += 1
            if (bodies := block.cells[place]) is None:
                bodies = block.cells[place] = []
            if not bodies:
                self._occupied += 1
            body.index = len(bodies)
            bodies.append(body)

    def remove(self, body: _B) -> None:
        if body.cell is not None:
            column, row = body.cell
            block = self._block_for(column, row)
            bodies = block.cells[column % _BLOCK * _BLOCK + row % _BLOCK] or []
            last = bodies.pop()  # The last body fills the gap, so that a crowded cell need not be searched.
            if last is not body:
                bodies[body.index], last.index = last, body.index
            elif not bodies:
                self._occupied -= 1
            block.size -= 1
            if not block.size:
                self._drop_block(column // _BLOCK, row // _BLOCK)
            body.cell, self.size = None, self.size - 1

    def _block_for(self, column: int, row: int) -> _Block[_B]:
        """Return the block that has a cell, and make the block if there is none."""
        across, up = column // _BLOCK, row // _BLOCK
        if (blocks := self._blocks.get(across)) is None:
            blocks = self._blocks[across] = {}
        if (block := blocks.get(up)) is None:
            block = blocks[up] = _Block(across * _BLOCK, up * _BLOCK)
            self._block_count += 1
        return block

    def _drop_block(self, across: int, up: int) -> None:
        self._block_count -= 1
        del self._blocks[across][up]
        if not self._blocks[across]:
            del self._blocks[across]

    def around(self, x: float, y: float, reach: float) -> list[_B]:
        """Return every body that has any part within `reach` of a point, and perhaps some that are farther.

        The order depends on how the bodies have moved and does not survive a save, so callers must sort the result.
        """
        side, reach = self._side, min(reach, 4 * limits.WORLD) + self._widest
        left, right = floor((x - reach) / side), floor((x + reach) / side)
        bottom, top = floor((y - reach) / side), floor((y + reach) / side)
        found: list[_B] = []
        self._collect(found, left, right, bottom, top)
        return found

    def along(self, x: float, y: float, dx: float, dy: float, reach: float) -> list[_B]:
        """Return the bodies near the segment from (x, y) to (x + dx, y + dy), on the same terms as `around`."""
        side, span = self._side, max(abs(dx), abs(dy))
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
            first, last = floor((middle - spread) / side), floor((middle + spread) / side)
            if is_steep:
                self._collect(found, first, last, column, column)
            else:
                self._collect(found, column, column, first, last)
        return found

    def _collect(self, found: list[_B], left: int, right: int, bottom: int, top: int) -> None:
        """Add to `found` the bodies of the cells that lie within these columns and rows."""
        first, last, lowest, highest = left // _BLOCK, right // _BLOCK, bottom // _BLOCK, top // _BLOCK
        # For a wide search, it is quicker to scan the blocks that exist than to look up every block in the square.
        if (last - first + 1) * (highest - lowest + 1) > self._block_count + 4:
            for of_column in self._blocks.values():
                for each in of_column.values():
                    each.collect(found, left, right, bottom, top)
            return
        for across in range(first, last + 1):
            if (blocks := self._blocks.get(across)) is not None:
                for up in range(lowest, highest + 1):
                    if (block := blocks.get(up)) is not None:
                        block.collect(found, left, right, bottom, top)
