"""Moves a round body for one tick, sliding it along any walls that it meets.

Each client predicts its player's walk with a port of this module, and protocol/vectors/motion.json checks that every
port gives the same bits. Only + - * / and sqrt are used, since every platform rounds those alike.
"""

from collections.abc import Iterable, Sequence
from math import inf, sqrt
from typing import Final

# Packed events carry motion as whole numbers, with this many steps to a unit or a degree. The simulation itself cuts
# velocities to their steps, so a client extrapolates with the exact velocity. Positions are rounded only when shown.
VELOCITY_STEPS: Final = 1000
POSITION_STEPS: Final = 100_000
FACING_STEPS: Final = 100

STICK_INPUTS: Final = ("move_x", "move_y")
KEY_INPUTS: Final = ("left", "right", "down", "up")

# The most walls that a body can slide along within one tick.
_SLIDES: Final = 3
# A move that closes on a wall by less than this counts as parallel to the wall.
_GRAZING: Final = 1e-12
# The furthest that a body may sink into a wall. Cutting a velocity to its steps can cause half of this in one tick.
DEEPEST: Final = 0.003


class Wall:
    """A capsule that blocks bodies: every point within `radius` of the line segment from a to b."""

    __slots__ = ("ax", "ay", "bx", "by", "radius", "length", "ux", "uy")

    def __init__(self, ax: float, ay: float, bx: float, by: float, radius: float) -> None:
        self.ax, self.ay, self.bx, self.by, self.radius = ax, ay, bx, by, radius
        self.length = length = sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
        self.ux, self.uy = ((bx - ax) / length, (by - ay) / length) if length else (1.0, 0.0)

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """Return the vector to (x, y) from the nearest point on the wall's line segment."""
        x, y = x - self.ax, y - self.ay
        along = x * self.ux + y * self.uy
        along = 0.0 if along < 0 else self.length if along > self.length else along
        return x - along * self.ux, y - along * self.uy

    def gap(self, x: float, y: float) -> float:
        """Return the distance from (x, y) to the wall's surface, which is negative inside the wall."""
        ox, oy = self.offset(x, y)
        return sqrt(ox * ox + oy * oy) - self.radius

    def contact(self, x: float, y: float, dx: float, dy: float, radius: float) -> float:
        """Return the fraction of the move (dx, dy) after which a circle touches the wall, or above 1 for a miss."""
        reach = radius + self.radius
        ox, oy = self.offset(x, y)
        if ox * dx + oy * dy >= -_GRAZING:
            return inf
        if ox * ox + oy * oy <= reach * reach:
            return 0.0
        x, y = x - self.ax, y - self.ay
        side, closing = y * self.ux - x * self.uy, dx * self.uy - dy * self.ux
        if side < 0:
            side, closing = -side, -closing
        if closing > 0:
            share = max(0.0, side - reach) / closing
            if 0 <= (x + share * dx) * self.ux + (y + share * dy) * self.uy <= self.length:
                return share
        far_x, far_y = x - self.length * self.ux, y - self.length * self.uy
        return min(circle_contact(x, y, dx, dy, reach), circle_contact(far_x, far_y, dx, dy, reach))


def circle_contact(x: float, y: float, dx: float, dy: float, reach: float) -> float:
    """Return the fraction of the move (dx, dy) that brings (x, y) within `reach` of (0, 0), or above 1 for a miss."""
    outside, closing = x * x + y * y - reach * reach, -(x * dx + y * dy)
    if outside <= 0:
        return 0.0
    spare = closing * closing - (dx * dx + dy * dy) * outside
    return outside / (closing + sqrt(spare)) if closing > 0 and spare >= 0 else inf


def first_contact(
    walls: Iterable[Wall], x: float, y: float, dx: float, dy: float, radius: float
) -> tuple[float, Wall | None]:
    """Return the fraction of the move (dx, dy) that a circle can make, and the wall that stops it, if any does."""
    share, met = 1.0, None
    for wall in walls:
        contact = wall.contact(x, y, dx, dy, radius)
        if contact < share:
            share, met = contact, wall
    return share, met


def walk(x: float, y: float, speed: float) -> tuple[float, float]:
    """Return the velocity that a stick at (x, y) asks for. A diagonal is no faster than a straight walk."""
    length = sqrt(x * x + y * y)
    scale = speed / length if length > 1 else speed
    return cut(x * scale), cut(y * scale)


def cut(velocity: float) -> float:
    """Round a velocity to `VELOCITY_STEPS`, towards 0 so that rounding never makes a body faster."""
    return int(velocity * VELOCITY_STEPS * (1 + 1e-12)) / VELOCITY_STEPS


def step(
    walls: Sequence[Wall], x: float, y: float, vx: float, vy: float, radius: float, tick_rate: int
) -> tuple[float, float]:
    """Return the velocity that a body really has on this tick, once it has slid along the walls in its way.

    The caller then moves the body by that velocity divided by `tick_rate`.
    """
    dx, dy, moved_x, moved_y = vx / tick_rate, vy / tick_rate, 0.0, 0.0
    for slide in range(_SLIDES):
        share, wall = first_contact(walls, x + moved_x, y + moved_y, dx, dy, radius)
        if wall is None and slide == 0:
            return vx, vy
        moved_x, moved_y = moved_x + dx * share, moved_y + dy * share
        if wall is None:
            break
        dx, dy = dx * (1 - share), dy * (1 - share)
        ox, oy = wall.offset(x + moved_x, y + moved_y)
        distance = sqrt(ox * ox + oy * oy) or 1.0
        # Drop the part of the move that points into the wall, and push the body out by as far as it has sunk in.
        back = max(0.0, radius + wall.radius - distance) - (dx * ox + dy * oy) / distance
        dx, dy = dx + back * ox / distance, dy + back * oy / distance
    most, moved = sqrt(vx * vx + vy * vy), sqrt(moved_x * moved_x + moved_y * moved_y)
    scale = most / moved if moved * tick_rate > most else tick_rate
    vx, vy = cut(moved_x * scale), cut(moved_y * scale)
    # Between two walls that form a wedge, being pushed out of one wall could carry the body through the other.
    # The body stops instead.
    for wall in walls:
        gap = wall.gap(x + vx / tick_rate, y + vy / tick_rate)
        if gap < radius - DEEPEST and gap < wall.gap(x, y):
            return 0.0, 0.0
    return vx, vy


def shown_position(value: float) -> float:
    return round(value * POSITION_STEPS) / POSITION_STEPS
