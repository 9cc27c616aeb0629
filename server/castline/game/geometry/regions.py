"""The shapes of zones: whether one holds a point, and whether a straight move touches it."""

from collections.abc import Sequence
from itertools import pairwise

from castline.game.geometry.distances import EDGE
from castline.game.geometry.walls import encloses
from castline.protocol.motion import Wall


class Region:
    """A polygon, or a circle if there is only one point. The edge is part of the region."""

    __slots__ = ("points", "radius", "left", "bottom", "right", "top", "_sides")

    def __init__(self, points: Sequence[tuple[float, float]], radius: float) -> None:
        self.points = points
        self.radius = radius
        reach = radius + EDGE
        self.left, self.right = min(x for x, _ in points) - reach, max(x for x, _ in points) + reach
        self.bottom, self.top = min(y for _, y in points) - reach, max(y for _, y in points) + reach
        self._sides = [Wall(a[0], a[1], b[0], b[1], radius) for a, b in pairwise([*points, points[0]])]

    def contains(self, x: float, y: float) -> bool:
        if not (self.left <= x <= self.right and self.bottom <= y <= self.top):
            return False
        return encloses(self._sides, x, y) or any(side.gap(x, y) <= EDGE for side in self._sides)

    def is_crossed(self, x: float, y: float, dx: float, dy: float) -> bool:
        """Return whether the move (dx, dy) from a point outside the region touches the region."""
        if not self.is_near(min(x, x + dx), min(y, y + dy), max(x, x + dx), max(y, y + dy)):
            return False
        # The reach is less than that of `contains`, so that a body that has just left does not seem to come back.
        return any(side.contact(x, y, dx, dy, EDGE / 2) <= 1 for side in self._sides)

    def point_at(self, across: float, up: float) -> tuple[float, float]:
        """Turn two random numbers from 0 to 1 into a point that is usually in the region.

        A polygon's point is taken from the part of a level line that is inside it, so that a thin or bent polygon is
        not missed. The point for a circle may be anywhere in its bounding box.
        """
        y = self.bottom + (self.top - self.bottom) * up
        cuts = self._cuts(y)
        span, share = divmod(across * (len(cuts) // 2), 1.0)
        start, end = cuts[2 * int(span)], cuts[2 * int(span) + 1]
        return start + (end - start) * share, y

    def middle(self) -> tuple[float, float]:
        """Return the middle of the widest stretch of the region at half its height. Even a bent polygon holds it."""
        y = (self.bottom + self.top) / 2
        cuts = self._cuts(y)
        widest = max(range(0, len(cuts), 2), key=lambda index: cuts[index + 1] - cuts[index])
        return round((cuts[widest] + cuts[widest + 1]) / 2, 6), round(y, 6)

    def _cuts(self, y: float) -> list[float]:
        """Return where a level line enters and leaves the polygon, or the circle's bounding box."""
        return sorted(
            side.ax + (y - side.ay) * (side.bx - side.ax) / (side.by - side.ay)
            for side in self._sides
            if (side.ay > y) != (side.by > y)
        ) or [self.left, self.right]

    def is_near(self, left: float, bottom: float, right: float, top: float) -> bool:
        """Return whether the region's bounding box overlaps a rectangle."""
        return self.left <= right and self.right >= left and self.bottom <= top and self.top >= bottom


class Regions(Region):
    """Several regions that count as one. The points and the radius are those of the first."""

    __slots__ = ("parts",)

    def __init__(self, parts: Sequence[Region]) -> None:
        super().__init__(parts[0].points, parts[0].radius)
        self.parts = parts

    def contains(self, x: float, y: float) -> bool:
        return any(part.contains(x, y) for part in self.parts)

    def is_crossed(self, x: float, y: float, dx: float, dy: float) -> bool:
        return any(part.is_crossed(x, y, dx, dy) for part in self.parts)

    def point_at(self, across: float, up: float) -> tuple[float, float]:
        """Pick a part, each with the same chance, and then a point in it."""
        index, share = divmod(across * len(self.parts), 1.0)
        return self.parts[int(index)].point_at(share, up)

    def is_near(self, left: float, bottom: float, right: float, top: float) -> bool:
        return any(part.is_near(left, bottom, right, top) for part in self.parts)
