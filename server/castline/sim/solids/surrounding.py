"""Looks at the crowd round a bot's target, to tell whether the bot would find a better place by going on round it.

The sums are of whole thousandths, which add up alike in any order. The grid's order does not survive a save.
"""

from __future__ import annotations

from math import pi, sqrt
from typing import TYPE_CHECKING, Final

from castline.sim.solids.solid import Solid

if TYPE_CHECKING:
    from castline.sim.space.body import Body

NEAR: Final = 7  # The bots within this many of their radii of a target surround it. This is about three rows.
_PARTS: Final = 1000
_LOPSIDED: Final = 2  # A side is crowded if it has about this many more bodies than the opposite side.


def near_target(bot: Solid, radii: int) -> Body | None:
    """Return the body of the bot's target, if that is within this many of the bot's radii."""
    body, target = bot.body, bot.body.actor.target
    if target is None or target.body is None or target.body.gap(body.x, body.y) >= radii * bot.radius:
        return None
    return target.body


def share_of_ring(bot: Solid, target: Body) -> float:
    """Return how much of the ring at which an approach ends would be filled, if the bot joined those who are there."""
    player = bot.body.actor.bot
    ring = 0.0 if player is None else player.moves.walker.short
    if ring <= 0.0:
        return 1.0
    filled = int(_PARTS * bot.radius / ring)
    for other in target.space.grid.around(target.x, target.y, ring):
        if other is not target and other.solid is not None and bot.is_blocked_by(other.solid):
            x, y, reach = other.x - target.x, other.y - target.y, ring + other.radius / 2
            if x * x + y * y < reach * reach:
                filled += int(_PARTS * other.radius / ring)
    return filled / (_PARTS * pi)


def is_on_crowded_side(bot: Solid, target: Body) -> bool:
    """Return whether the bot's side of its target has more bodies than the opposite side."""
    side_x, side_y, reach = bot.body.x - target.x, bot.body.y - target.y, target.radius + NEAR * bot.radius
    surplus, apart = 0, side_x * side_x + side_y * side_y
    for other in target.space.grid.around(target.x, target.y, reach):
        x, y = other.x - target.x, other.y - target.y
        squared = x * x + y * y
        if 0.0 < squared < reach * reach and apart > 0.0 and other.solid is not None and bot.is_blocked_by(other.solid):
            surplus += int(_PARTS * (x * side_x + y * side_y) / sqrt(squared * apart))
    return surplus > _PARTS * _LOPSIDED
