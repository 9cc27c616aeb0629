"""Cuts the free ground in a rectangle into convex cells.

A body's centre must stay a radius away from each wall, so each wall is grown by the radius and the body becomes a
point. A grown wall has round ends, and a polygon round it stands in for it. Where two such polygons would close a gap
that the body fits through, each gets one more side, which faces the gap. So no gap is lost, however tight it is.

Walls are grown by a small margin too, so that paths do not scrape them. The walls of a gap that is no wider than the
body are grown by a little less than the radius instead, which leaves a thin cell between them.
"""

from __future__ import annotations

from math import inf, sqrt
from typing import Final

from castline.protocol.motion import Wall

# The lines of a rectangle's sides. Lines are numbered in pairs, so `line ^ 1` is the same line from its other side.
LEFT: Final = 0
RIGHT: Final = 1
BOTTOM: Final = 2
TOP: Final = 3

HAIR: Final = 1e-7  # A point this close to a line is on the line.
MARGIN: Final = 4e-4  # The `radius` of each function here is the body's radius and this much more.
_TIGHT_MARGIN: Final = -5e-5
# A wall's polygon reaches at most this many times as far as the grown wall does, which an octagon's corners do.
OUTLINE_REACH: Final = 1.0825
_DIAGONAL: Final = sqrt(0.5)


class Corner:
    """One corner of a cell. `line` is the line of the edge that runs from here to the next corner."""

    __slots__ = ("x", "y", "line")

    def __init__(self, x: float, y: float, line: int) -> None:
        self.x = x
        self.y = y
        self.line = line


class _Side:
    """One side of a wall's polygon. A point is outside it if its dot product with the normal exceeds `offset`."""

    __slots__ = ("normal_x", "normal_y", "offset", "line")

    def __init__(self, normal_x: float, normal_y: float, offset: float, line: int) -> None:
        self.normal_x = normal_x
        self.normal_y = normal_y
        self.offset = offset
        self.line = line

    def height(self, corner: Corner) -> float:
        return corner.x * self.normal_x + corner.y * self.normal_y - self.offset


def free_polygons(
    left: float, bottom: float, right: float, top: float, walls: list[Wall], radius: float
) -> list[list[Corner]]:
    """Return convex polygons, with their corners anticlockwise, that cover where a body's centre can be."""
    polygons = [
        [Corner(left, bottom, BOTTOM), Corner(right, bottom, RIGHT), Corner(right, top, TOP), Corner(left, top, LEFT)]
    ]
    line = TOP + 1
    for wall in walls:
        sides: list[_Side] = []
        facing_gaps, is_tight = _gaps(wall, walls, radius)
        reach = wall.radius + (radius - MARGIN + _TIGHT_MARGIN if is_tight else radius)
        for x, y in _normals(wall, radius) + facing_gaps:
            offset = max(wall.ax * x + wall.ay * y, wall.bx * x + wall.by * y) + reach
            sides.append(_Side(x, y, offset, line))
            line += 2
        remaining: list[list[Corner]] = []
        for polygon in polygons:
            remaining += _without(polygon, sides)
        polygons = remaining
    return polygons


def _normals(wall: Wall, radius: float) -> list[tuple[float, float]]:
    """Return the directions that the sides of a wall's polygon face. The long sides come first, and cut off most."""
    x, y, reach = wall.ux, wall.uy, wall.radius + radius
    normals = [(-y, x), (y, -x), (x, y), (-x, -y)]
    # A wide pillar gets more sides, so that a body need not keep far from it.
    cosine = sine = _DIAGONAL
    for _ in range(1 if reach <= 3 * radius else 2 if reach <= 12 * radius else 3):
        normals += [(x * cosine - y * sine, x * sine + y * cosine) for x, y in normals]
        cosine, sine = sqrt((1 + cosine) / 2), sqrt((1 - cosine) / 2)
    return normals


def _gaps(wall: Wall, walls: list[Wall], radius: float) -> tuple[list[tuple[float, float]], bool]:
    """Return the directions of the narrow gaps beside a wall, and whether any is too tight for the margin."""
    normals: list[tuple[float, float]] = []
    reach, is_tight = wall.radius + radius, False
    for other in walls:
        if other is not wall:
            dx, dy = _shortest_step(wall, other)
            distance, both = sqrt(dx * dx + dy * dy), reach + other.radius + radius
            if both - 2 * MARGIN + _TIGHT_MARGIN < distance < both * OUTLINE_REACH:
                normals.append((dx / distance, dy / distance))
                is_tight = is_tight or distance < both - _TIGHT_MARGIN
    return normals, is_tight


def _shortest_step(wall: Wall, other: Wall) -> tuple[float, float]:
    """Return the shortest vector from one wall's segment to another's, provided that they do not cross."""
    best, least = (0.0, 0.0), inf
    for end in range(4):
        if end < 2:
            x, y = wall.offset(other.bx, other.by) if end else wall.offset(other.ax, other.ay)
        else:
            x, y = other.offset(wall.bx, wall.by) if end == 3 else other.offset(wall.ax, wall.ay)
            x, y = -x, -y
        if x * x + y * y < least:
            best, least = (x, y), x * x + y * y
    return best


def _without(polygon: list[Corner], sides: list[_Side]) -> list[list[Corner]]:
    """Return the convex pieces of a polygon that lie outside a wall's polygon."""
    pieces: list[list[Corner]] = []
    rest = polygon
    for side in sides:
        lowest, highest = inf, -inf
        for corner in rest:
            height = side.height(corner)
            if height < lowest:
                lowest = height
            if height > highest:
                highest = height
        if lowest > -HAIR:
            return [polygon]  # The wall misses the polygon, so the cuts that were made so far are not needed.
        if highest > HAIR:
            pieces.append(_clipped(rest, side, 1.0, side.line))
            rest = _clipped(rest, side, -1.0, side.line ^ 1)
    return pieces


def _clipped(polygon: list[Corner], side: _Side, sign: float, line: int) -> list[Corner]:
    """Return the part of a polygon that is outside a side, or inside it if `sign` is -1. The new edge is on `line`."""
    kept: list[Corner] = []
    start = polygon[-1]
    start_height = sign * side.height(start)
    for end in polygon:
        end_height = sign * side.height(end)
        if start_height > HAIR or (start_height >= -HAIR and end_height >= -HAIR):
            kept.append(start)
        elif start_height >= -HAIR:
            kept.append(Corner(start.x, start.y, line))
        if (start_height > HAIR and end_height < -HAIR) or (start_height < -HAIR and end_height > HAIR):
            share = start_height / (start_height - end_height)
            x, y = start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share
            kept.append(Corner(x, y, line if start_height > 0 else start.line))
        start, start_height = end, end_height
    return kept
