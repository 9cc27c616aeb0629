"""Finds where a blink lands. A blink passes through walls, but never ends in one."""

from typing import Final

from castline.game.geometry.walls import Walls
from castline.protocol.motion import first_contact

# A body that walks along a wall may have sunk this far into it, and must still be able to blink along that wall.
_SUNK: Final = 0.003


def blink_landing(walls: Walls, x: float, y: float, dx: float, dy: float, radius: float) -> tuple[float, float]:
    """Return the farthest point of the move (dx, dy) at which a body has room.

    That point is the move's end, or else a point at which the body first touches one of the walls on the way.
    """
    inside = first_contact(walls.bounds(), x, y, dx, dy, radius)[0]
    shares = [wall.contact(x, y, dx, dy, radius) for wall in walls.between(x, y, x + dx, y + dy, radius)]
    for share in sorted([inside, *[share for share in shares if share < inside]], reverse=True):
        to_x, to_y = x + dx * share, y + dy * share
        if not walls.overlap(to_x, to_y, radius - _SUNK) and not walls.shut_in(to_x, to_y, x, y):
            return to_x, to_y
    return x, y
