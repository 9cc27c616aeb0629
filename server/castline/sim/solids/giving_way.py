"""Decides who gives way when solid bodies meet.

Sharing every push by mass would wedge two equal bots in a doorway for ever, and would keep a crowd churning round a
goal that only a few can reach. So bots have manners, which players' bodies do not:

- A bot *steps aside* from a body that is in its way, and goes round those of its own crowd who have stopped
  (`steering.py`).
- Of two bots that walk, one *gives way* and takes the whole push. Within a crowd that is the one behind, and between
  crowds it is the one of lower *rank*.
- A bot that has been getting nowhere runs out of *patience*. It stops pushing its crowd, and waits behind it
  (`patience.py`). It is more patient while there may be a better place for it round its target (`surrounding.py`).

A *crowd* is the bots that have the same goal. A player who was sent to a point counts as a bot here.
"""

from typing import Final

from castline.protocol import limits
from castline.sim.solids.patience import is_out_of_patience, is_squeezing_in, is_wedged
from castline.sim.solids.solid import Solid

_SECONDS_PER_DRAW: Final = 2  # How often bots draw new ranks.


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
        if a.wants_to_stand() != b.wants_to_stand():
            return 0.0 if a.wants_to_stand() else 1.0
    elif has_manners(a, b):
        return 1.0 if (a.ux + b.ux) * nx + (a.uy + b.uy) * ny > 0.0 else 0.0
    elif _leaves_alone(a, b):
        return 1.0
    elif _leaves_alone(b, a):
        return 0.0
    return b.mass / (a.mass + b.mass)


def _leaves_alone(bot: Solid, other: Solid) -> bool:
    """Return whether a bot does not push a body that stands still.

    A bot that has stopped passes no push on to its target, and one that has given up pushes none of its own crowd.
    """
    if not bot.is_steered or not other.wants_to_stand():
        return False
    if bot.wants_to_stand():
        return bot.body.actor.target is other.body.actor
    return bot.is_walking and is_out_of_patience(bot) and bot.is_in_crowd_of(other) and not is_squeezing_in(bot)
