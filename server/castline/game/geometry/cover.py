"""Decides whether walls hide a round body from a point.

A body is *in the open* if there is a clear line to its centre, or to some part of it on each side of its centre. So the
corner of a wall hides a body as soon as it hides the centre, but a post that is thinner than the body does not.

A body can stick through a wall, since it may be placed against one and may sink in a little as it slides. The part
that sticks through does not count as the body's, or a thin wall would protect nobody who stood close to it.

A function that takes a list of walls considers only those, as `Walls.between` returns them.
"""

from collections.abc import Sequence
from math import sqrt
from typing import Final

from castline.game.geometry.walls import LINE_RADIUS, Walls
from castline.protocol.motion import Wall

# The points that are tried on each side of a body's centre, as fractions of its radius. The outermost comes first.
_FLANK: Final[tuple[float, ...]] = (1.0, 0.75, 0.5, 0.25)


def is_clear(walls: Sequence[Wall], x: float, y: float, to_x: float, to_y: float) -> bool:
    """Return whether the line between two points meets no wall."""
    return _obstacle(walls, x, y, to_x, to_y) is None


def is_in_the_open(walls: Sequence[Wall], x: float, y: float, body_x: float, body_y: float, radius: float) -> bool:
    """Return whether a body is in the open, as seen from (x, y)."""
    obstacle = _obstacle(walls, x, y, body_x, body_y)
    if obstacle is None:
        return True
    if _hides_a_side(obstacle, x, y, body_x, body_y, radius):
        return False
    sides = [flank(x, y, body_x, body_y, radius), flank(x, y, body_x, body_y, -radius)]
    return all(_shows_any(walls, x, y, side, body_x, body_y) for side in sides)


def is_in_sight(walls: Walls, x: float, y: float, body_x: float, body_y: float, radius: float) -> bool:
    """Return what `is_in_the_open` does, but quickly for a body that is far off among many walls."""
    obstacle = walls.obstacle(x, y, body_x, body_y)
    if obstacle is None or _hides_a_side(obstacle, x, y, body_x, body_y, radius):
        return obstacle is None
    return is_in_the_open(walls.between(x, y, body_x, body_y, radius), x, y, body_x, body_y, radius)


def _hides_a_side(wall: Wall, x: float, y: float, body_x: float, body_y: float, radius: float) -> bool:
    """Return whether a wall that hides a body's centre hides one edge too. A shadow has no gaps, so it then hides all
    of that side.
    """
    dx, dy = body_x - x, body_y - y
    scale = radius / (sqrt(dx * dx + dy * dy) or 1.0)
    across_x, across_y = -dy * scale, dx * scale
    return (
        wall.contact(x, y, body_x + across_x - x, body_y + across_y - y, LINE_RADIUS) < 1
        or wall.contact(x, y, body_x - across_x - x, body_y - across_y - y, LINE_RADIUS) < 1
    )


def is_partly_shown(walls: Walls, x: float, y: float, to_x: float, to_y: float, radius: float) -> bool:
    """Return whether any part of a circle, such as an area, can be seen from (x, y)."""
    dx, dy = x - to_x, y - to_y
    distance = sqrt(dx * dx + dy * dy)
    if distance <= radius:
        return True
    points = [(to_x + dx * radius / distance, to_y + dy * radius / distance)]
    if radius:
        points += [*flank(x, y, to_x, to_y, radius), *flank(x, y, to_x, to_y, -radius)]
    return any(walls.obstacle(x, y, point_x, point_y) is None for point_x, point_y in points)


def is_attached(walls: Sequence[Wall], x: float, y: float, body_x: float, body_y: float, radius: float) -> bool:
    """Return whether a point within a body's circle counts as part of it, with no wall to cut the point off."""
    return _leads_to_centre(walls, x, y, body_x, body_y) or is_in_the_open(walls, x, y, body_x, body_y, radius)


def flank(x: float, y: float, body_x: float, body_y: float, radius: float) -> list[tuple[float, float]]:
    """Return points across the left half of a body as seen from (x, y). A negative radius gives the right half."""
    dx, dy = body_x - x, body_y - y
    scale = radius / (sqrt(dx * dx + dy * dy) or 1.0)
    return [(body_x - dy * scale * share, body_y + dx * scale * share) for share in _FLANK]


def _shows_any(
    walls: Sequence[Wall], x: float, y: float, points: list[tuple[float, float]], body_x: float, body_y: float
) -> bool:
    return any(
        is_clear(walls, x, y, point_x, point_y) and _leads_to_centre(walls, point_x, point_y, body_x, body_y)
        for point_x, point_y in points
    )


def _leads_to_centre(walls: Sequence[Wall], x: float, y: float, body_x: float, body_y: float) -> bool:
    # A wall that holds the centre cuts nothing off. A tower may stand on a pillar so that nobody walks through it.
    return all(
        wall.contact(x, y, body_x - x, body_y - y, LINE_RADIUS) >= 1 or wall.gap(body_x, body_y) <= LINE_RADIUS
        for wall in walls
    )


def _obstacle(walls: Sequence[Wall], x: float, y: float, to_x: float, to_y: float) -> Wall | None:
    for wall in walls:
        if wall.contact(x, y, to_x - x, to_y - y, LINE_RADIUS) < 1:
            return wall
    return None
