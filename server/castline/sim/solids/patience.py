"""Tracks how long a solid bot has been getting nowhere, and lets it wait behind those of its crowd who have arrived.

This is what brings a crowd to rest round a goal that only a few can reach.
"""

from math import sqrt
from typing import Final

from castline.sim.solids.solid import Solid
from castline.sim.solids.surrounding import NEAR, is_on_crowded_side, near_target, share_of_ring

AHEAD: Final = 0.1  # A body is ahead of a bot if the cosine of its angle to the bot's direction is above this.
CLOSE: Final = 0.3  # A bot counts a body or a wall as touching it within this share of its own radius.
SLOW: Final = 0.4  # A bot is getting nowhere while it makes less than this share of the progress that it wants.

_PATIENCE: Final = 1.0  # The seconds of getting nowhere after which a bot may wait.
_PAUSE: Final = 0.3  # The seconds for which a bot holds off after it was pushed back, so that it does not jostle.
_SAME_WAY: Final = 0.9  # A bot stops waiting when it wants to turn by an angle whose cosine is below this.
# Near its target or beside a firm body, a bot that goes round others or holds off has this many times the patience.
_EXTRA_PATIENCE: Final = 5
_POINTLESS: Final = 0.5  # The seconds of patience that a bot loses on seeing that it can find no better place.
_SECOND_ROW: Final = 4  # A bot squeezes in only from within this many of its radii of its target.
# Each of these two is a share of the ring round a target that a bot and the bodies already there would fill.
_FULL: Final = 0.85  # Up to this, a bot may find a gap by going round.
_ROOMY: Final = 0.75  # Up to this, a bot that has found no gap can squeeze in without pushing another out.
_GOLDEN_RATIO: Final = 1.618033988749895


def is_out_of_patience(bot: Solid) -> bool:
    return bot.stalled >= _PATIENCE * bot.body.space.tick_rate


def is_squeezing_in(bot: Solid) -> bool:
    """Return whether a bot that is out of patience pushes on for a while, because its target has room round it."""
    if bot.queue_place or bot.stalled >= 2 * _PATIENCE * bot.body.space.tick_rate:
        return False
    target = near_target(bot, _SECOND_ROW)
    return target is not None and share_of_ring(bot, target) <= _ROOMY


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
    return place if has_left and has_right and not is_squeezing_in(bot) else 0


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
        if not is_out_of_patience(bot):
            bot.stalled += _patience_lost_going_round(bot, tick)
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


def _patience_lost_going_round(bot: Solid, tick: int) -> int:
    """Return the ticks of patience that a bot loses on this tick, on which it goes round others or holds off."""
    target = near_target(bot, NEAR)
    if target is None and not any(other.is_firm for other in bot.near):
        return 1
    if tick % _EXTRA_PATIENCE:
        return 0
    if target is None or share_of_ring(bot, target) <= _FULL or is_on_crowded_side(bot, target):
        return 1
    return int(_POINTLESS * bot.body.space.tick_rate)


def _lose_patience(bot: Solid, tick_rate: int) -> None:
    if bot.stalled < 2 * _PATIENCE * tick_rate:
        bot.stalled += 1


def _is_beside_own_crowd(bot: Solid) -> bool:
    return any(not other.is_walking and bot.is_in_crowd_of(other) for other in bot.near)
