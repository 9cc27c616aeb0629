"""Turns a solid bot aside from the bodies that are in its way. Its path knows only of walls."""

from math import sqrt
from typing import Final

from castline.protocol.motion import cut
from castline.sim.solids.patience import AHEAD, CLOSE, SLOW, is_out_of_patience
from castline.sim.solids.solid import Solid

# Each of these two is the cosine of an angle to the direction in which a bot walks.
_IN_THE_WAY: Final = 0.7
_TURNING_BACK: Final = -0.6

_TURNS: Final = 3  # A bot that is still blocked after turning from this many bodies is hemmed in.
_DITHERING: Final = 0.3  # The seconds of patience that a bot loses when it has to turn back.
# A bot goes round firm bodies only after this many seconds of getting nowhere, as it may fit between them.
_TRYING_A_GAP: Final = 0.2


def step_aside(bot: Solid) -> None:
    """Turn a bot's velocity away from the bodies that stand in its way or come towards it, apart from its target."""
    body, ux, uy, left = bot.body, bot.ux, bot.uy, 0.0
    if not is_out_of_patience(bot) and _walk_round(bot):
        return
    for other in bot.near:
        if other.ux * ux + other.uy * uy > 0.0 or other.body.actor is body.actor.target:
            continue
        if bot.is_in_crowd_of(other) and (other.is_walking or is_out_of_patience(bot)):
            continue
        x, y = other.body.x - body.x, other.body.y - body.y
        ahead, distance = x * ux + y * uy, sqrt(x * x + y * y)
        if ahead > _IN_THE_WAY * distance:
            urge = (ahead / distance - _IN_THE_WAY) / (1.0 - _IN_THE_WAY)
            left += urge if y * ux - x * uy < 0.0 else -urge
    if left != 0.0:
        scale = 1.0 / sqrt(1.0 + left * left)
        bot.vx, bot.vy = cut((bot.vx - bot.wish_y * left) * scale), cut((bot.vy + bot.wish_x * left) * scale)


def _walk_round(bot: Solid) -> bool:
    """Steer a bot round the firm bodies and those of its crowd that stand in its way, and return whether it can.

    A pack then surrounds its target, where it would otherwise heap up on the side that it came from.
    """
    body, ux, uy = bot.body, bot.ux, bot.uy
    # A bot that is already going round keeps to its side, or it would dither between two bodies.
    drift, speed = body.vy * ux - body.vx * uy, bot.wish_x * ux + bot.wish_y * uy
    side = 0.0 if abs(drift) < SLOW * speed else 1.0 if drift > 0.0 else -1.0
    has_turned, has_tried_gap = False, bot.stalled > _TRYING_A_GAP * body.space.tick_rate
    for _ in range(_TURNS):
        for other in bot.near:
            x, y = other.body.x - body.x, other.body.y - body.y
            distance = sqrt(x * x + y * y)
            is_ahead = x * ux + y * uy > AHEAD * distance and distance < bot.radius * (1.0 + CLOSE) + other.radius
            is_obstacle = other.is_firm and has_tried_gap and other.body.actor is not body.actor.target
            if is_ahead and (is_obstacle or (not other.is_walking and bot.is_in_crowd_of(other))):
                if side == 0.0:
                    # The bot takes the shorter way round, unless that has got it nowhere for half of its patience.
                    has_failed = is_obstacle and 2 * bot.stalled > body.space.tick_rate
                    side = 1.0 if (y * ux - x * uy < 0.0) != has_failed else -1.0
                ux, uy, has_turned = -y * side / distance, x * side / distance, True
                break
        else:
            if has_turned:
                bot.is_going_round = True
                if ux * body.vx + uy * body.vy < _TURNING_BACK * speed:
                    bot.stalled += int(_DITHERING * body.space.tick_rate)
                bot.vx, bot.vy = cut(ux * speed), cut(uy * speed)
            return has_turned
    return False
