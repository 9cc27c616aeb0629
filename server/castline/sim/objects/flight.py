"""The geometry of a projectile's move on one tick: how far walls let it go, and when it meets each body."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

from castline.game.geometry.angles import direction, heading
from castline.game.geometry.distances import AIM_ERROR, EDGE, rounded
from castline.game.geometry.walls import LINE_RADIUS, Walls
from castline.game.specs.effects import ProjectileSpec, Shape
from castline.protocol.motion import Wall, circle_contact, cut, first_contact
from castline.sim.space.shapes import gets_past_walls

if TYPE_CHECKING:
    from castline.sim.space.body import Body

# If a wall is in the way when a projectile first touches a body, this many later points of their overlap are tried.
_LATER_POINTS: Final = 8
# A projectile that is launched this close to a wall touches it. A body that walks up to a wall may stop this far short.
_TOUCHING: Final = 1e-3
# A projectile may overlap a wall by this much, so that it always passes a wall that it exactly grazes.
_GRAZING: Final = 1e-8


class Flight:
    """One projectile's move on one tick, from (x, y) by (dx, dy). `age` is the number of its earlier moves.

    The move takes up the last `part` of the tick, which is all of the tick unless the projectile has just bounced.
    """

    __slots__ = ("spec", "speed", "x", "y", "dx", "dy", "age", "tick_rate", "part", "_lost_x", "_lost_y")

    def __init__(
        self,
        spec: ProjectileSpec,
        speed: float,
        x: float,
        y: float,
        facing: float,
        age: int,
        tick_rate: int,
        part: float,
    ) -> None:
        ux, uy = direction(facing)
        self.spec, self.speed, self.x, self.y, self.age, self.tick_rate = spec, speed, x, y, age, tick_rate
        dx, dy = cut(ux * speed) / tick_rate, cut(uy * speed) / tick_rate
        self.dx, self.dy, self.part = dx * part, dy * part, part
        # A velocity is rounded down on each axis, so a diagonal shot falls short by this much on every tick.
        self._lost_x, self._lost_y = ux * speed / tick_rate - dx, uy * speed / tick_rate - dy

    def reach(self) -> float:
        """Return how far from this move the edge of a standing body can be, and still be hit."""
        return self.spec.radius + (abs(self._lost_x) + abs(self._lost_y)) * (self.age + 1)

    def clearance(self, walls: Walls) -> tuple[float, Wall | None]:
        """Return the fraction of the move that the walls allow, and the wall that is met there.

        A wall stops the projectile's edge. A wall that the projectile already touches stops only its centre, so that
        someone who stands against a wall can shoot along it.
        """
        x, y, dx, dy, radius = self.x, self.y, self.dx, self.dy, self.spec.radius
        if self.spec.through_walls or not (near := walls.between(x, y, x + dx, y + dy, radius + _TOUCHING)):
            return 1.0, None
        free, met = first_contact(near, x, y, dx, dy, LINE_RADIUS)
        if radius <= LINE_RADIUS:
            return free, met
        # After the launch, only an overlap counts. A move that ended just at a wall must still stop there.
        touching = radius - 2 * _GRAZING if self.age or self.part < 1 else radius + _TOUCHING
        brushed = [wall for wall in near if wall.gap(x, y) < touching]
        ahead = [(wall.contact(x, y, dx, dy, radius - _GRAZING), index) for index, wall in enumerate(near)]
        for share, index in sorted(ahead):
            if share >= free:
                break
            if not walls.continues(near[index], brushed, x + dx * share, y + dy * share):
                return share, near[index]
            brushed.append(near[index])
        return free, met

    def contact(self, body: Body, share: float, walls: Walls) -> float:
        """Return the fraction of the move at which the projectile hits a body, or infinity for a miss.

        The projectile makes only `share` of the move. The test uses its motion relative to the body's, so that fast
        things cannot pass through each other.
        """
        moved_x, moved_y = body.vx / self.tick_rate * self.part, body.vy / self.tick_rate * self.part
        x, y, dx, dy = self.x - body.x + moved_x, self.y - body.y + moved_y, self.dx - moved_x, self.dy - moved_y
        reach = self.spec.radius + body.radius
        if not self._comes_within(reach, x, y, dx, dy, share):
            return inf
        first = min(rounded(min(circle_contact(x, y, dx, dy, reach), _closest_approach(x, y, dx, dy), 1.0)), share)
        at_x, at_y = self.x + self.dx * first, self.y + self.dy * first
        body_x, body_y = body.x - moved_x * (1 - first), body.y - moved_y * (1 - first)
        # A clear line between the centres settles nearly every hit, at less cost than the full test.
        if self.spec.through_walls or walls.clearance(at_x, at_y, body_x - at_x, body_y - at_y) == 1:
            return first
        last = min(share, 1 - min(1.0, circle_contact(x + dx, y + dy, -dx, -dy, reach)))
        for step in range(_LATER_POINTS + 1 if last > first else 1):
            moment = first + (last - first) * step / _LATER_POINTS
            body_x, body_y = body.x - moved_x * (1 - moment), body.y - moved_y * (1 - moment)
            if self._gets_past(walls, moment, body_x, body_y, body.radius):
                return moment
        return inf

    def _gets_past(self, walls: Walls, moment: float, body_x: float, body_y: float, radius: float) -> bool:
        """Return whether the projectile reaches a body that it touches, either straight on or around a post."""
        x, y = self.x + self.dx * moment, self.y + self.dy * moment
        stance = x, y, heading(body_x - x, body_y - y)
        for form in ("ray", "circle"):
            shape = Shape(form, self.spec.radius + EDGE, 0.0, (1.0, 0.0), 0.0, None, False, None)
            if gets_past_walls(walls, shape, stance, body_x, body_y, radius):
                return True
        return False

    def _comes_within(self, reach: float, x: float, y: float, dx: float, dy: float, share: float) -> bool:
        """Return whether the move from (x, y), relative to a body, comes within `reach` of the body's centre.

        What rounding took from the projectile's moves is put back, so that its range is the same in every direction.
        """
        lost_x, lost_y, stride = self._lost_x, self._lost_y, self.speed / self.tick_rate
        x, y, dx, dy = x + lost_x * self.age, y + lost_y * self.age, dx + lost_x, dy + lost_y
        closest = _closest_approach(x, y, dx, dy)
        stray = (stride * (self.age + share) + reach) * AIM_ERROR if closest > share else 0.0
        x, y = x + dx * min(closest, share), y + dy * min(closest, share)
        return x * x + y * y <= (reach + EDGE) * (reach + EDGE) + stray * stray


def _closest_approach(x: float, y: float, dx: float, dy: float) -> float:
    """Return the fraction of the move (dx, dy) that brings (x, y) closest to (0, 0). It may be above 1."""
    square = dx * dx + dy * dy
    return max(0.0, -(x * dx + y * dy) / square) if square else 0.0
