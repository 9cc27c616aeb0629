"""The shapes that a map holds, and the transforms that carry them from a tile's pixels to the arena's units."""

from dataclasses import dataclass
from math import sqrt
from typing import Any, Final, NamedTuple

from castline.game.geometry.angles import direction
from castline.game.geometry.distances import rounded
from castline.game.specs.space import Point

Box = tuple[float, float, float, float]  # The left, bottom, right and top of a rectangle.

_ELLIPSE_SIDES: Final = 16


class Transform(NamedTuple):
    """Maps (x, y) to (xx * x + xy * y + dx, yx * x + yy * y + dy)."""

    xx: float = 1.0
    xy: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    def of(self, x: float, y: float) -> Point:
        return self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy

    def then(self, later: "Transform") -> "Transform":
        """Return the transform that does this one first, and `later` second."""
        return Transform(
            later.xx * self.xx + later.xy * self.yx,
            later.xx * self.xy + later.xy * self.yy,
            later.yx * self.xx + later.yy * self.yx,
            later.yx * self.xy + later.yy * self.yy,
            *later.of(self.dx, self.dy),
        )


def placing(x: float, y: float, degrees: float) -> Transform:
    """Return the transform that turns an object about its origin as Tiled does, and moves that origin to (x, y)."""
    cosine, sine = direction(degrees)
    return Transform(cosine, -sine, sine, cosine, x, y)


@dataclass(frozen=True, slots=True)
class Figure:
    """One shape: a "polygon", an open "line", a "point" or an "ellipse".

    An ellipse has three points, which are its centre and an end of each axis, so that any transform keeps it whole.
    """

    form: str
    points: tuple[Point, ...]

    def moved(self, transform: Transform) -> "Figure":
        return Figure(self.form, tuple([transform.of(x, y) for x, y in self.points]))

    def corners(self) -> list[list[float]]:
        """Return the rounded points. An ellipse becomes a polygon."""
        points = self.points
        if self.form == "ellipse":
            (x, y), (ax, ay), (bx, by) = points
            axes = Transform(ax - x, bx - x, ay - y, by - y, x, y)
            points = tuple(axes.of(*direction(360 * side / _ELLIPSE_SIDES)) for side in range(_ELLIPSE_SIDES))
        return [[rounded(x), rounded(y)] for x, y in points]

    def box(self) -> Box | None:
        """Return the figure as a box, if it is a rectangle that is not tilted."""
        if self.form != "polygon" or len(self.points) != 4:
            return None
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = self.corners()
        if ((ay, bx, cy, dx) != (by, cx, dy, ax) and (ax, by, cx, dy) != (bx, cy, dx, ay)) or ax == cx or ay == cy:
            return None
        return min(ax, cx), min(ay, cy), max(ax, cx), max(ay, cy)

    def circle(self) -> tuple[list[float], float] | None:
        """Return the centre and the radius, if the figure is a circle."""
        if self.form != "ellipse":
            return None
        (x, y), (ax, ay), (bx, by) = self.points
        ax, ay, bx, by = ax - x, ay - y, bx - x, by - y
        radius, other = rounded(sqrt(ax * ax + ay * ay)), rounded(sqrt(bx * bx + by * by))
        return ([rounded(x), rounded(y)], radius) if radius == other > 0 and not rounded(ax * bx + ay * by) else None

    def as_wall(self) -> dict[str, Any]:
        """Return the keys with which a game file would give the figure as a wall."""
        if circle := self.circle():
            return {"pillar": circle[0], "radius": circle[1]}
        corners = self.corners()
        return {"line": corners} if self.form == "line" else {"line": [*corners, corners[0]], "filled": True}

    def as_zone(self) -> dict[str, Any]:
        """Return the keys with which a game file would give the figure as a zone."""
        if circle := self.circle():
            return {"circle": circle[1], "at": circle[0]}
        box = self.box()
        return {"box": [list(box[:2]), list(box[2:])]} if box else {"polygon": self.corners()}


def rectangle(width: float, height: float) -> Figure:
    return Figure("polygon", ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height)))
