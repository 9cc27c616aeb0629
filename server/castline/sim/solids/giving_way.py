"""Decides who gives way when solid bodies meet.

Sharing every push by mass would wedge two equal bots in a doorway for ever, and would keep a crowd churning round a
goal that only a few can reach. So bots have manners, which players' bodies do not:

- A bot *steps aside* from a body that is in its way and is not walking on.
- Between two bots that walk, one has the *right of way*, and the other takes the whole push.
- A bot that has been getting nowhere *waits* behind those that have arrived, and stops pushing them.
"""

from math import sqrt
from typing import Final

from castline.protocol.motion import cut
from castline.sim.solids.solid import Solid

# Each of these is the cosine of an angle to the direction in which a bot walks.
_IN_THE_WAY: Final = 0.7
_AHEAD: Final = 0.1
_ONCOMING: Final = -0.5
_SAME_WAY: Final = 0.9

_CLOSE: Final = 0.3  # A bot counts a body or a wall as touching it within this share of its own radius.
_SLOW: Final = 0.4  # A bot is getting nowhere while it makes less than this share of the progress that it wants.
_PATIENCE: Final = 1.0  # The seconds of getting nowhere after which a bot may wait.


def share_of_push(a: Solid, b: Solid, nx: float, ny: float, way_x: float, way_y: float) -> float:
    """Return the share of a push between two bodies that the first takes. (nx, ny) points from it to the second."""
    if a.is_firm != b.is_firm:
        return 0.0 if a.is_firm else 1.0
    if a.is_firm:
        if _is_still(a) != _is_still(b):
            return 0.0 if _is_still(a) else 1.0
    elif a.is_steered and b.is_steered and a.is_walking and b.is_walking:
        if a.mass == b.mass or (a.stalled > 0 and b.stalled > 0):
            return 1.0 if _gives_way(a, b, nx, ny, way_x, way_y) else 0.0
    elif _stands_at(a, b):
        return 1.0
    elif _stands_at(b, a):
        return 0.0
    return b.mass / (a.mass + b.mass)


def _is_still(solid: Solid) -> bool:
    return solid.wish_x == 0.0 and solid.wish_y == 0.0


def _stands_at(bot: Solid, other: Solid) -> bool:
    """Return whether a bot has stopped at its target. Those behind it cannot then use it to push that target."""
    return bot.is_steered and bot.body.actor.target is other.body.actor and _is_still(bot) and _is_still(other)


def _gives_way(a: Solid, b: Solid, nx: float, ny: float, way_x: float, way_y: float) -> bool:
    """Return whether the first of two walking bots gives way to the second.

    The one behind gives way. Of two that meet head-on, the lighter does, or else the one that walks against the room's
    right of way. A whole crowd then yields together, instead of each bot winning a contest of its own.
    """
    if a.ux * b.ux + a.uy * b.uy > _ONCOMING:
        return (a.ux + b.ux) * nx + (a.uy + b.uy) * ny > 0.0
    if a.mass != b.mass:
        return a.mass < b.mass
    return (a.ux - b.ux) * way_x + (a.uy - b.uy) * way_y < 0.0


def step_aside(bot: Solid) -> None:
    """Turn a bot's velocity away from the bodies that stand in its way or come towards it, apart from its target."""
    body, ux, uy, left = bot.body, bot.ux, bot.uy, 0.0
    for other in bot.near:
        if other.ux * ux + other.uy * uy > 0.0 or other.body.actor is body.actor.target:
            continue
        x, y = other.body.x - body.x, other.body.y - body.y
        ahead, distance = x * ux + y * uy, sqrt(x * x + y * y)
        if ahead > _IN_THE_WAY * distance:
            urge = (ahead / distance - _IN_THE_WAY) / (1.0 - _IN_THE_WAY)
            left += urge if y * ux - x * uy < 0.0 else -urge
    if left != 0.0:
        scale = 1.0 / sqrt(1.0 + left * left)
        bot.vx, bot.vy = cut((bot.vx - bot.wish_y * left) * scale), cut((bot.vy + bot.wish_x * left) * scale)


def place_in_queue(bot: Solid, tick_rate: int) -> int:
    """Return how many bodies a walking bot waits behind, or 0 if it should walk on.

    It waits while it is hemmed in on both sides and one of those ahead has arrived, or waits nearer the front. Every
    queue therefore ends at a bot that has arrived, and two bots never wait for each other.
    """
    if bot.queue_place and bot.ux * bot.queue_x + bot.uy * bot.queue_y < _SAME_WAY:
        bot.stalled = 0
    if bot.stalled < _PATIENCE * tick_rate:
        return 0
    body, ux, uy, close = bot.body, bot.ux, bot.uy, bot.radius * (1.0 + _CLOSE)
    target, place, has_left, has_right = body.actor.target, 0, False, False
    for other in bot.near:
        x, y = other.body.x - body.x, other.body.y - body.y
        distance = sqrt(x * x + y * y)
        if distance > close + other.radius or x * ux + y * uy < _AHEAD * distance:
            continue
        if other.body.actor is target:
            return 1
        if y * ux - x * uy > 0.0:
            has_left = True
        else:
            has_right = True
        if other.is_steered and not other.is_firm and other.body.actor.target is target:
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
    progress = bot.body.vx * bot.wish_x + bot.body.vy * bot.wish_y
    if progress >= _SLOW * (bot.wish_x * bot.wish_x + bot.wish_y * bot.wish_y):
        if bot.stalled > 0:
            bot.stalled -= 1
    elif bot.stalled < 2 * _PATIENCE * tick_rate:
        bot.stalled += 1
