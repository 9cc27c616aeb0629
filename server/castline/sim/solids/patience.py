"""Tracks how long a solid bot has been getting nowhere, and lets it wait behind those of its crowd who have arrived.

This is what brings a crowd to rest round a goal that only a few can reach.
"""

from math import sqrt
from typing import Final

from castline.sim.solids.solid import Solid

AHEAD: Final = 0.1  # A body is ahead of a bot if the cosine of its angle to the bot's direction is above this.
CLOSE: Final = 0.3  # A bot counts a body or a wall as touching it within this share of its own radius.
SLOW: Final = 0.4  # A bot is getting nowhere while it makes less than this share of the progress that it wants.

_PATIENCE: Final = 1.0  # The seconds of getting nowhere after which a bot may wait.
_PAUSE: Final = 0.3  # The seconds for which a bot holds off after it was pushed back, so that it does not jostle.
_SAME_WAY: Final = 0.9  # A bot stops waiting when it wants to turn by an angle whose cosine is below this.
# Near its target or beside a firm body, a bot that goes round others or holds off has this many times the patience.
_EXTRA_PATIENCE: Final = 5
_NEAR: Final = 7  # How near that target must be, in the bot's radii. This is about three rows of bots.
_GOLDEN_RATIO: Final = 1.618033988749895


def is_out_of_patience(bot: Solid) -> bool:
    return bot.stalled >= _PATIENCE * bot.body.space.tick_rate


def is_wedged(bot: Solid) -> bool:
    return bot.body.vx == 0.0 and bot.body.vy == 0.0 and bot.pause == 0 and is_out_of_patience(bot)


def place_in_queue(bot: Solid) -> int:
    """Return how many bodies a walking bot waits behind, or 0 if it should walk on.

    It waits while it is hemmed in on both sides and one of those ahead has arrived, or waits nearer the front. Every
    queue therefore ends at a bot that has arrived, and two bots never wait for each other.
    """
    if bot.queue_place and bot.ux * bot.queue_x + bot.uy * bot.queue_y < _SAME_WAY:
        bot.stalled = 0
    if not is_out_of_patience(bot):
        return 0
    body, ux, uy, close = bot.body, bot.ux, bot.uy, bot.radius * (1.0 + CLOSE)
    target, place, has_left, has_right = body.actor.target, 0, False, False
    for other in bot.near:
        x, y = other.body.x - body.x, other.body.y - body.y
        distance = sqrt(x * x + y * y)
        if distance > close + other.radius or x * ux + y * uy < AHEAD * distance:
            continue
        if other.body.actor is target:
            return 1
        if y * ux - x * uy > 0.0:
            has_left = True
        else:
            has_right = True
        if bot.is_in_crowd_of(other):
            behind = 1 if not other.is_walking else other.queue_place + 1 if other.queue_place else 0
            if behind and (place == 0 or behind < place):
                place = behind
    if place == 0 or 0 < bot.queue_place < place:
        return 0
    if not (has_left and has_right):
        for wall in bot.walls:
            x, y = wall.offset(body.x, body.y)
            if sqrt(x * x + y * y) <= close + wall.radius:
                has_left, has_right = has_left or x * uy - y * ux > 0.0, has_right or x * uy - y * ux <= 0.0
    return place if has_left and has_right else 0


def take_place(bot: Solid) -> None:
    """Begin, go on with or end a bot's wait. All bots decide before any does so, as they read each other's places."""
    if bot.next_place and not bot.queue_place:
        bot.queue_x, bot.queue_y = bot.ux, bot.uy
    bot.queue_place = bot.next_place
    if bot.queue_place:
        bot.is_walking = False
        bot.wish_x = bot.wish_y = bot.ux = bot.uy = bot.vx = bot.vy = 0.0


def note_progress(bot: Solid, tick_rate: int) -> None:
    """Count the ticks on which a bot gets nowhere, and keep it from letting go of its stick as if it had arrived."""
    body, tick = bot.body, bot.body.space.room.tick
    wanted = bot.wish_x * bot.wish_x + bot.wish_y * bot.wish_y
    progress = (body.vx * bot.wish_x + body.vy * bot.wish_y) / wanted if bot.is_walking else 0.0
    # The multiples of the golden ratio are spread evenly, so whole ticks are given back at the rate that they are lost.
    if progress < (tick * _GOLDEN_RATIO) % 1.0 - 0.01 and body.actor.bot is not None:
        body.actor.bot.moves.note_lost_tick()
    if bot.pause or (bot.is_going_round and (body.vx != 0.0 or body.vy != 0.0)):
        if not is_out_of_patience(bot) and (tick % _EXTRA_PATIENCE == 0 or not _is_worth_trying(bot)):
            bot.stalled += 1
    elif progress < SLOW:
        _lose_patience(bot, tick_rate)
    elif bot.stalled == 0:
        bot.queue_x = bot.queue_y = 0.0
    elif not _is_beside_own_crowd(bot):
        bot.stalled -= 1
    if progress < 0.0 and bot.has_met_bots and not bot.is_going_round:
        bot.pause = int(_PAUSE * tick_rate)


def note_jostled(bot: Solid, tick_rate: int) -> None:
    """Wear down a bot that its own crowd pushes off its goal, so that it does not push its way back for ever."""
    for other in bot.near:
        if bot.is_in_crowd_of(other):
            _lose_patience(bot, tick_rate)


def _is_worth_trying(bot: Solid) -> bool:
    if any(other.is_firm for other in bot.near):
        return True
    target = bot.body.actor.target
    return (
        target is not None and target.body is not None and target.body.gap(bot.body.x, bot.body.y) < _NEAR * bot.radius
    )


def _lose_patience(bot: Solid, tick_rate: int) -> None:
    if bot.stalled < 2 * _PATIENCE * tick_rate:
        bot.stalled += 1


def _is_beside_own_crowd(bot: Solid) -> bool:
    return any(not other.is_walking and bot.is_in_crowd_of(other) for other in bot.near)
