"""Decides who gives way when solid bodies meet.

Sharing every push by mass would wedge two equal bots in a doorway for ever, and would keep a crowd churning round a
goal that only a few can reach. So bots have manners, which players' bodies do not:

- A bot *steps aside* from a body that is in its way, and goes round those of its own crowd who have stopped.
- Of two bots that walk, one *gives way* and takes the whole push. Within a crowd that is the one behind, and between
  crowds it is the one of lower *rank*.
- A bot that has been getting nowhere runs out of *patience*. It stops pushing its crowd, and waits behind it.

A *crowd* is the bots that have the same goal. A player who was sent to a point counts as a bot here.
"""

from math import sqrt
from typing import Final

from castline.protocol import limits
from castline.protocol.motion import cut
from castline.sim.solids.solid import Solid

# Each of these is the cosine of an angle to the direction in which a bot walks.
_IN_THE_WAY: Final = 0.7
_AHEAD: Final = 0.1
_TURNING_BACK: Final = -0.6
_SAME_WAY: Final = 0.9

_CLOSE: Final = 0.3  # A bot counts a body or a wall as touching it within this share of its own radius.
_SLOW: Final = 0.4  # A bot is getting nowhere while it makes less than this share of the progress that it wants.
_PATIENCE: Final = 1.0  # The seconds of getting nowhere after which a bot may wait.
_PAUSE: Final = 0.3  # The seconds for which a bot holds off after it was pushed back, so that it does not jostle.
_NEAR: Final = 7  # In a bot's radii, which is about three rows of bots.
_TURNS: Final = 3  # A bot that is still blocked after turning from this many bodies is hemmed in.
# A bot that goes round others, or holds off, has this many times the patience while it is near its target.
_ROUNDING_PATIENCE: Final = 5
_GOLDEN_RATIO: Final = 1.618033988749895
_SECONDS_PER_DRAW: Final = 2


def note_goal(solid: Solid) -> None:
    """Note whether the server steers a body, and if so, its goal."""
    actor = solid.body.actor
    walker = solid.body.space.paths.sent.get(actor.order)
    if walker is None and actor.bot is not None:
        walker = actor.bot.moves.walker
    solid.is_steered = walker is not None
    if walker is not None:
        # Bots look at a moving target on different ticks, so the points that they aim at differ.
        if walker.goal_radius > 0.0 and actor.target is not None and actor.target.body is not None:
            solid.goal_x, solid.goal_y = actor.target.body.x, actor.target.body.y
        else:
            solid.goal_x, solid.goal_y = walker.goal


def rank_of(bot: Solid, way_x: float, way_y: float) -> float:
    """Return a bot's rank among bots of other crowds. (way_x, way_y) is the room's right of way.

    Beside a wall a whole crowd has one rank, by its goal, so that one crowd clears a gap while the other backs off. In
    the open that crowd would sweep the other along, so there each bot draws a rank, and the crowds filter through each
    other. So does a bot that was waiting at its goal, which has no need to hold a gap, and one that is wedged.
    """
    body = bot.body
    if bot.queue_x == 0.0 and bot.queue_y == 0.0 and not is_wedged(bot):
        for wall in bot.walls:
            if wall.gap(body.x, body.y) < 2 * bot.radius:
                return 4 * limits.WORLD + bot.goal_x * way_x + bot.goal_y * way_y
    draws = body.space.room.tick // (_SECONDS_PER_DRAW * body.space.tick_rate)
    return 1.0 + (bot.lot * (draws + 1) + way_x) % 1.0


def has_manners(a: Solid, b: Solid) -> bool:
    """Return whether one of two bodies takes a whole push. Bots of unlike mass do so only once both are stuck."""
    are_walking_bots = a.is_steered and b.is_steered and a.is_walking and b.is_walking
    return are_walking_bots and (a.mass == b.mass or (a.stalled > 0 and b.stalled > 0))


def share_of_push(a: Solid, b: Solid, nx: float, ny: float) -> float:
    """Return the share of a push between two bodies that the first takes. (nx, ny) points from it to the second."""
    if a.is_firm != b.is_firm:
        return 0.0 if a.is_firm else 1.0
    if a.is_firm:
        if _is_still(a) != _is_still(b):
            return 0.0 if _is_still(a) else 1.0
    elif has_manners(a, b):
        return 1.0 if (a.ux + b.ux) * nx + (a.uy + b.uy) * ny > 0.0 else 0.0
    elif _leaves_alone(a, b):
        return 1.0
    elif _leaves_alone(b, a):
        return 0.0
    return b.mass / (a.mass + b.mass)


def _is_still(solid: Solid) -> bool:
    return solid.wish_x == 0.0 and solid.wish_y == 0.0


def is_same_crowd(a: Solid, b: Solid) -> bool:
    return a.is_steered and b.is_steered and a.goal_x == b.goal_x and a.goal_y == b.goal_y


def is_out_of_patience(bot: Solid) -> bool:
    return bot.stalled >= _PATIENCE * bot.body.space.tick_rate


def is_wedged(bot: Solid) -> bool:
    return bot.body.vx == 0.0 and bot.body.vy == 0.0 and bot.pause == 0 and is_out_of_patience(bot)


def _leaves_alone(bot: Solid, other: Solid) -> bool:
    """Return whether a bot does not push a body that stands still.

    A bot that has stopped passes no push on to its target, and one that has given up pushes none of its own crowd.
    """
    if not bot.is_steered or not _is_still(other):
        return False
    if _is_still(bot):
        return bot.body.actor.target is other.body.actor
    return bot.is_walking and is_out_of_patience(bot) and is_same_crowd(bot, other)


def step_aside(bot: Solid) -> None:
    """Turn a bot's velocity away from the bodies that stand in its way or come towards it, apart from its target."""
    body, ux, uy, left = bot.body, bot.ux, bot.uy, 0.0
    if not is_out_of_patience(bot) and _walk_round(bot):
        return
    for other in bot.near:
        if other.ux * ux + other.uy * uy > 0.0 or other.body.actor is body.actor.target:
            continue
        if is_same_crowd(bot, other) and (other.is_walking or is_out_of_patience(bot)):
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
    """Steer a bot along the edge of those of its crowd who stand in its way, and return whether there is such a way.

    A pack then surrounds its target, where it would otherwise heap up on the side that it came from.
    """
    body, ux, uy = bot.body, bot.ux, bot.uy
    # A bot that is already going round keeps to its side, or it would dither between two bodies.
    drift, speed = body.vy * ux - body.vx * uy, bot.wish_x * ux + bot.wish_y * uy
    side = 0.0 if abs(drift) < _SLOW * speed else 1.0 if drift > 0.0 else -1.0
    has_turned = False
    for _ in range(_TURNS):
        for other in bot.near:
            x, y = other.body.x - body.x, other.body.y - body.y
            distance = sqrt(x * x + y * y)
            is_ahead = x * ux + y * uy > _AHEAD * distance and distance < bot.radius * (1.0 + _CLOSE) + other.radius
            if is_ahead and not other.is_walking and is_same_crowd(bot, other):
                if side == 0.0:
                    side = 1.0 if y * ux - x * uy < 0.0 else -1.0
                ux, uy, has_turned = -y * side / distance, x * side / distance, True
                break
        else:
            if has_turned:
                bot.is_going_round = True
                if ux * body.vx + uy * body.vy < _TURNING_BACK * speed:
                    bot.stalled += int(_PAUSE * body.space.tick_rate)  # The bot is in a pocket, and would dither there.
                bot.vx, bot.vy = cut(ux * speed), cut(uy * speed)
            return has_turned
    return False


def place_in_queue(bot: Solid) -> int:
    """Return how many bodies a walking bot waits behind, or 0 if it should walk on.

    It waits while it is hemmed in on both sides and one of those ahead has arrived, or waits nearer the front. Every
    queue therefore ends at a bot that has arrived, and two bots never wait for each other.
    """
    if bot.queue_place and bot.ux * bot.queue_x + bot.uy * bot.queue_y < _SAME_WAY:
        bot.stalled = 0
    if not is_out_of_patience(bot):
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
        if is_same_crowd(bot, other):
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
    if bot.is_going_round or bot.pause:
        if not is_out_of_patience(bot) and (tick % _ROUNDING_PATIENCE == 0 or not _is_near_target(bot)):
            bot.stalled += 1
    elif progress < _SLOW:
        _lose_patience(bot, tick_rate)
    elif bot.stalled == 0:
        bot.queue_x = bot.queue_y = 0.0
    elif not _is_beside_own_crowd(bot):
        bot.stalled -= 1
    if progress < 0.0 and bot.has_met_bots and not bot.is_going_round:
        bot.pause = int(_PAUSE * tick_rate)


def _is_near_target(bot: Solid) -> bool:
    target = bot.body.actor.target
    return (
        target is not None and target.body is not None and target.body.gap(bot.body.x, bot.body.y) < _NEAR * bot.radius
    )


def _lose_patience(bot: Solid, tick_rate: int) -> None:
    if bot.stalled < 2 * _PATIENCE * tick_rate:
        bot.stalled += 1


def _is_beside_own_crowd(bot: Solid) -> bool:
    return any(not other.is_walking and is_same_crowd(bot, other) for other in bot.near)


def note_jostled(bot: Solid, tick_rate: int) -> None:
    """Wear down a bot that its own crowd pushes off its goal, so that it does not push its way back for ever."""
    for other in bot.near:
        if is_same_crowd(bot, other):
            _lose_patience(bot, tick_rate)
