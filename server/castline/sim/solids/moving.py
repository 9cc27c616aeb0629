"""Moves solid bodies one at a time, each only as far as walls and the other bodies allow."""

from math import sqrt
from typing import Final

from castline.protocol.motion import DEEPEST, Wall, circle_contact, cut
from castline.sim.solids.patience import is_out_of_patience
from castline.sim.solids.solid import Solid

_NUDGES: Final = 4  # How many times the end of a move is nudged out of the bodies that it would overlap.
_CREEPING: Final = 0.02  # A push that would move a body by less than this many of its radii a second moves nothing.
_CREEPING_BOT: Final = 0.3  # The same, for a bot that has long been getting nowhere.
# A dash slides past a body that it meets at a cosine below this, as a roll along a row of enemies does.
_GLANCING: Final = 0.25


def slide(solid: Solid, tick_rate: int) -> None:
    """Slide a body's velocity along the walls, and round the firm bodies as if they were pillars.

    Clients predict a player's walk with the same walls and pillars.
    """
    body, walls = solid.body, solid.walls
    for other in solid.near:
        if other.is_firm and other.wants_to_stand() and not solid.is_dashing:
            walls = [*walls, Wall(other.body.x, other.body.y, other.body.x, other.body.y, other.radius)]
    if walls:
        solid.vx, solid.vy = body.slide(walls, solid.vx, solid.vy)
    solid.dx, solid.dy = solid.vx / tick_rate, solid.vy / tick_rate


def share_of_dash(solid: Solid) -> float:
    """Return the share of its move that a dash makes before it runs into a body, or 1 if it runs into none."""
    body, share, length = solid.body, 1.0, sqrt(solid.dx * solid.dx + solid.dy * solid.dy)
    for other in solid.near:
        x, y, reach = other.body.x - body.x, other.body.y - body.y, solid.radius + other.radius
        dx, dy = other.dx - solid.dx, other.dy - solid.dy
        when = circle_contact(x, y, dx, dy, reach) if x * dx + y * dy < 0.0 else 1.0
        if when < share and (x + dx * when) * solid.dx + (y + dy * when) * solid.dy > _GLANCING * reach * length:
            share = when
    return share


def move_all(solids: list[Solid], tick_rate: int) -> None:
    """Move each body, after those that are about to get out of its way."""
    waiting: list[Solid] = []
    for first in solids:
        if first.is_moved:
            continue
        first.is_moved = True
        waiting.append(first)
        while waiting:
            leader = _leader_of(waiting[-1])
            if leader is None:
                _move(waiting.pop(), tick_rate)
            else:
                leader.is_moved = True
                waiting.append(leader)


def _leader_of(solid: Solid) -> Solid | None:
    """Return a body that is in this body's way, and that has still to move on in the same direction."""
    body, dx, dy = solid.body, solid.dx, solid.dy
    for other in solid.near:
        if not other.is_moved:
            x, y = other.body.x - body.x, other.body.y - body.y
            is_leading = x * dx + y * dy > 0.0 and x * other.dx + y * other.dy > 0.0
            if is_leading and circle_contact(x, y, -dx, -dy, solid.radius + other.radius) < 1.0:
                return other
    return None


def _move(solid: Solid, tick_rate: int) -> None:
    body, vx, vy = solid.body, solid.vx, solid.vy
    if solid.dx == 0.0 and solid.dy == 0.0:
        body.advance(0.0, 0.0)
        return
    if _nudge(solid) or solid.is_pushed:
        length = sqrt(solid.dx * solid.dx + solid.dy * solid.dy)
        is_stuck = (
            solid.is_walking and is_out_of_patience(solid) and solid.dx * solid.ux + solid.dy * solid.uy < length / 2
        )
        if length * tick_rate < (_CREEPING_BOT if is_stuck else _CREEPING) * solid.radius:
            body.advance(0.0, 0.0)
            return
        scale = tick_rate * solid.span / length if length > solid.span else float(tick_rate)
        vx, vy = cut(solid.dx * scale), cut(solid.dy * scale)
        if solid.walls:
            vx, vy = body.slide(solid.walls, vx, vy)
    share = _free_share(solid, vx / tick_rate, vy / tick_rate)
    if share < 1.0:
        vx, vy = cut(vx * share), cut(vy * share)
        # The body had slid along the walls, so a part of its move may cut a corner that the whole did not.
        for wall in solid.walls:
            gap = wall.gap(body.x + vx / tick_rate, body.y + vy / tick_rate)
            if gap < solid.radius - DEEPEST and gap < wall.gap(body.x, body.y):
                vx = vy = 0.0
    body.advance(vx, vy)


def _nudge(solid: Solid) -> bool:
    """Shift the end of a body's move out of the bodies that it would overlap, and return whether it was shifted."""
    body, is_nudged = solid.body, False
    for _ in range(_NUDGES):
        is_clear = True
        for other in solid.near:
            from_x, from_y = body.x - other.body.x, body.y - other.body.y
            x, y, slack = from_x + solid.dx, from_y + solid.dy, solid.slack(other)
            squared, reach = x * x + y * y, solid.radius + other.radius - slack / 2
            if squared < reach * reach and x * from_x + y * from_y > 0.0:
                before, distance = sqrt(from_x * from_x + from_y * from_y), sqrt(squared)
                if distance < before:
                    # A body that is already deep in another is only kept from going deeper.
                    out = (reach + slack / 4 if before > reach - slack else before) / distance - 1.0
                    solid.dx += x * out
                    solid.dy += y * out
                    is_clear = False
        if is_clear:
            break
        is_nudged = True
    return is_nudged


def _free_share(solid: Solid, dx: float, dy: float) -> float:
    """Return the share of a move that keeps the body out of every other. This alone guarantees that none overlap."""
    body, share = solid.body, 1.0
    for other in solid.near:
        x, y = body.x - other.body.x, body.y - other.body.y
        if x * dx + y * dy < 0.0:
            reach = solid.radius + other.radius - solid.slack(other)
            if circle_contact(x, y, dx, dy, reach) < 1.0:
                # The move stops well short of the limit, which leaves the body some slack to slide in.
                when = circle_contact(x, y, dx, dy, solid.radius + other.radius)
                if when < share:
                    share = when
    return share
