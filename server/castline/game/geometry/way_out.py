"""Finds where to put a body that a wall has closed on.

The centre of a body must stay out of each wall's *margin*, which is the wall widened by the body's radius. The edge of
a margin is made of two lines and two circles. So the nearest free point is either the nearest point of one such line
or circle, or a point at which two of them cross. This module lists those points, and picks the best that is free.

If another wall hides such a point from the body, the nearest point in view may lie on the edge of that wall's shadow.
So the points at which that edge crosses the margins are added.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations
from math import sqrt
from typing import Final

from castline.game.geometry.cover import is_clear
from castline.game.geometry.distances import rounded
from castline.game.geometry.walls import LINE_RADIUS, Walls, encloses
from castline.protocol.motion import Wall

Point = tuple[float, float]
_Line = tuple[float, float, float]  # The points (x, y) with nx * x + ny * y = d, as (nx, ny, d).
_Circle = tuple[float, float, float]  # A centre's x and y, and a radius.

# How many of the nearest walls are tried, in turn. The work grows with the square of this.
_NEAREST_WALLS: Final = (6, 32)
_MOST_SHADOWS: Final = 6
_PARALLEL: Final = 1e-9


def way_out(walls: Walls, x: float, y: float, radius: float, behind: Point) -> Point | None:
    """Return the nearest point to (x, y) at which a body is clear of all walls, or None if there is none nearby.

    The body may cross only the walls that it is in, and stays on its own side of those unless that is far longer. A tie
    goes to the point that lies most in the direction `behind`.
    """
    crossable, is_buried = _crossable(walls, x, y, radius), walls.is_filled_at(x, y)
    by_distance = sorted(walls.all, key=lambda wall: wall.gap(x, y))
    dividers = [] if is_buried else [wall for wall in by_distance[: _NEAREST_WALLS[0]] if wall in crossable]

    def cost(point: Point) -> tuple[float, float, float, float]:
        dx, dy = point[0] - x, point[1] - y
        detour = 0.0 if is_clear(dividers, x, y, point[0], point[1]) else 2 * radius
        return rounded(sqrt(dx * dx + dy * dy) + detour), -rounded(dx * behind[0] + dy * behind[1]), dx, dy

    for count in _NEAREST_WALLS:
        # A point that is beyond the margin of a wall that was left out may not be the nearest.
        trusted = by_distance[count].gap(x, y) - radius if count < min(len(by_distance), _NEAREST_WALLS[-1]) else None
        lines, circles = _margins(by_distance[:count], radius)
        waiting = sorted([(cost(point), point) for point in _candidates(lines, circles, x, y, behind)])
        shading: list[Wall] = []
        while waiting:
            point_cost, (to_x, to_y) = heappop(waiting)
            if trusted is not None and point_cost[0] > trusted:
                break
            if walls.overlap(to_x, to_y, radius) or walls.is_filled_at(to_x, to_y):
                continue
            near = [wall for wall in walls.between(x, y, to_x, to_y, 0.0) if wall not in crossable]
            in_the_way = [wall for wall in near if not is_clear([wall], x, y, to_x, to_y)]
            if not in_the_way:
                return to_x, to_y
            if in_the_way[0] not in shading and len(shading) < _MOST_SHADOWS:
                shading.append(in_the_way[0])
                for edge in _shadow_edges(in_the_way[0], x, y):
                    for point in _crossings(edge, lines, circles):
                        heappush(waiting, (cost(point), point))
    return None


def _crossable(walls: Walls, x: float, y: float, radius: float) -> set[Wall]:
    """Return the segments that a body may cross on its way out: those of each changing wall that it is in."""
    fixed = walls.fixed()
    crossable = {wall for wall in fixed.near(x, y, 0.0) if wall.gap(x, y) <= LINE_RADIUS}
    if fixed.is_filled_at(x, y):
        # A block of a map may be one of several that abut, so the way out of one may lead through the others.
        crossable.update(wall for block in fixed.filled() for wall in block)
    blocks = walls.filled()
    for line in () if walls is fixed else walls.lines:
        touched = [wall for wall in line if wall.gap(x, y) < radius - LINE_RADIUS]
        crossable.update(line if line in blocks and (touched or encloses(line, x, y)) else touched)
    return crossable


def _margins(walls: Sequence[Wall], radius: float) -> tuple[list[_Line], list[_Circle]]:
    lines: list[_Line] = []
    circles: list[_Circle] = []
    for wall in walls:
        reach, across = wall.radius + radius, wall.ux * wall.ay - wall.uy * wall.ax
        lines += [(-wall.uy, wall.ux, across + side) for side in (reach, -reach) if wall.length]
        circles += [end for end in ((wall.ax, wall.ay, reach), (wall.bx, wall.by, reach)) if end not in circles]
    return lines, circles


def _candidates(lines: list[_Line], circles: list[_Circle], x: float, y: float, behind: Point) -> Iterator[Point]:
    for index, line in enumerate(lines):
        nx, ny, d = line
        gap = d - nx * x - ny * y
        yield x + nx * gap, y + ny * gap
        yield from _crossings(line, lines[index + 1 :], circles)
    for cx, cy, reach in circles:
        distance = sqrt((x - cx) * (x - cx) + (y - cy) * (y - cy))
        ux, uy = ((x - cx) / distance, (y - cy) / distance) if distance else behind
        yield cx + ux * reach, cy + uy * reach
    for first, (bx, by, b) in combinations(circles, 2):
        ax, ay, a = first
        if apart := sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay)):
            nx, ny = (bx - ax) / apart, (by - ay) / apart
            chord = nx * ax + ny * ay + (apart * apart + a * a - b * b) / (2 * apart)
            yield from _line_meets_circle((nx, ny, chord), first)


def _shadow_edges(wall: Wall, x: float, y: float) -> list[_Line]:
    """Return the lines from (x, y) that just miss each end of a wall, on either side."""
    edges: list[_Line] = []
    for end_x, end_y in ((wall.ax, wall.ay), (wall.bx, wall.by)):
        dx, dy, miss = end_x - x, end_y - y, wall.radius + 2 * LINE_RADIUS
        squared = dx * dx + dy * dy
        if squared > miss * miss:
            along = sqrt(squared - miss * miss)
            for side in (along, -along):
                nx, ny = (dx * miss - dy * side) / squared, (dy * miss + dx * side) / squared
                edges.append((nx, ny, nx * x + ny * y))
    return edges


def _crossings(line: _Line, lines: list[_Line], circles: list[_Circle]) -> list[Point]:
    ax, ay, a = line
    points = [point for circle in circles for point in _line_meets_circle(line, circle)]
    for bx, by, b in lines:
        if abs(cross := ax * by - ay * bx) > _PARALLEL:
            points.append(((a * by - b * ay) / cross, (ax * b - bx * a) / cross))
    return points


def _line_meets_circle(line: _Line, circle: _Circle) -> list[Point]:
    (nx, ny, d), (cx, cy, radius) = line, circle
    gap = d - nx * cx - ny * cy
    if abs(gap) > radius:
        return []
    half = sqrt(radius * radius - gap * gap)
    return [(cx + nx * gap - ny * side, cy + ny * gap + nx * side) for side in (half, -half)]
