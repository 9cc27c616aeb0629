"""Finds the solid bodies that could touch on one tick, and shares the pushes between them."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING, Final

from castline.game.geometry.angles import direction
from castline.protocol.motion import circle_contact
from castline.sim.dice import keyed
from castline.sim.solids.giving_way import has_manners, note_goal, rank_of, share_of_push
from castline.sim.solids.patience import is_wedged
from castline.sim.solids.solid import LOOSE, Solid

if TYPE_CHECKING:
    from castline.sim.space.space import Space

_PASSES: Final = 12  # A push travels at least one body further through a crowd with each pass.
_NEGLIGIBLE: Final = 1e-4  # Rounding a velocity can close a gap by this much, so less than this is not a push.
_RANK_STEP: Final = 1e-6  # How much of its rank a push loses with each bot that it is passed on to.
_SPARE_SPAN: Final = 1.5  # A body's span is this many times its move, so that a small push needs no new search.


class Contact:
    """Two bodies, and a line between them that neither may cross unless the other gives way."""

    __slots__ = ("a", "b", "nx", "ny", "gap", "share", "is_ranked", "rank_a", "rank_b")

    def __init__(self, a: Solid, b: Solid) -> None:
        self.a = a
        self.b = b
        self.nx = 0.0  # With `ny`, the unit vector across the line, from a to b.
        self.ny = 0.0
        self.gap = 0.0  # How far the two may close along that vector.
        self.share = 0.0  # The part of any excess that a gives up. The rest is b's.
        self.is_ranked = False  # Whether a difference in rank overrides `share`.
        self.rank_a = 0.0
        self.rank_b = 0.0


class Fence:
    """A wall beside a body that is being pushed, as a line that the body may not cross."""

    __slots__ = ("solid", "nx", "ny", "gap")

    def __init__(self, solid: Solid, nx: float, ny: float, gap: float) -> None:
        self.solid = solid
        self.nx = nx
        self.ny = ny
        self.gap = gap


class Contacts:
    """The bodies that take part in one tick's movement, and the contacts between them."""

    __slots__ = ("space", "met", "pairs", "_fences", "_longest", "_drawn", "_way_x", "_way_y")

    def __init__(self, space: Space) -> None:
        self.space = space
        self.met: list[Solid] = []  # The bodies that move, and those that they could touch.
        self.pairs: list[Contact] = []
        self._fences: list[Fence] = []
        self._longest = 0.0  # The longest span so far.
        self._drawn = 0  # How many of `pairs` have their lines.
        # The room's right of way. A crowd whose goal is further in this direction outranks another.
        self._way_x, self._way_y = direction(360 * keyed(space.room.seed))

    def meet(self, solid: Solid) -> None:
        solid.is_met = True
        solid.is_firm = not solid.is_walking and solid.firmness() != LOOSE
        note_goal(solid)
        solid.next_place = solid.queue_place
        self.met.append(solid)

    def widen(self, solid: Solid, length: float) -> None:
        """Make the body's span cover a move of this length, and pair it with each body that is newly within reach."""
        body, before, span = solid.body, solid.span, length * _SPARE_SPAN
        x, y, radius = body.x, body.y, solid.radius
        found: list[Solid] = []
        for candidate in self.space.grid.around(x, y, radius + span + self._longest):
            other = candidate.solid
            if other is None:
                continue
            dx, dy = candidate.x - x, candidate.y - y
            squared, reach = dx * dx + dy * dy, (radius + other.radius) + (span + other.span)
            if squared >= reach * reach:
                continue
            reach = (radius + other.radius) + (before + other.span)
            if (before + other.span > 0 and squared < reach * reach) or not solid.is_blocked_by(other):
                continue
            # The grid's order does not survive a save, so the bodies are kept in order of position.
            index = len(found)
            found.append(other)
            while index > 0 and _comes_before(other, found[index - 1]):
                found[index] = found[index - 1]
                index -= 1
            found[index] = other
        for other in found:
            if not other.is_met:
                self.meet(other)
            solid.near.append(other)
            other.near.append(solid)
            self.pairs.append(Contact(solid, other))
        solid.span = span
        solid.walls = self.space.walls.near(x, y, span + 2 * radius)
        if span > self._longest:
            self._longest = span

    def share_pushes(self) -> None:
        """Change the bodies' moves until few of them cross a line."""
        for _ in range(_PASSES):
            while self._drawn < len(self.pairs):
                _draw_line(self.pairs[self._drawn], self._way_x, self._way_y)
                self._drawn += 1
            if not self._push_apart():
                return
            for index in range(len(self.met)):
                solid = self.met[index]
                if solid.is_pushed:
                    squared = solid.dx * solid.dx + solid.dy * solid.dy
                    if squared > solid.span * solid.span:
                        self.widen(solid, sqrt(squared))
                    if not solid.is_fenced:
                        self._fence(solid)
            for fence in self._fences:
                solid = fence.solid
                excess = solid.dx * fence.nx + solid.dy * fence.ny - fence.gap
                if excess > 0.0:
                    solid.dx -= excess * fence.nx
                    solid.dy -= excess * fence.ny

    def _push_apart(self) -> bool:
        """Settle each contact in turn, and return whether any needed it."""
        has_pushed = False
        for contact in self.pairs:
            a, b = contact.a, contact.b
            excess = (a.dx - b.dx) * contact.nx + (a.dy - b.dy) * contact.ny - contact.gap
            if excess > _NEGLIGIBLE:
                has_pushed = True
                back = excess * (_ranked_share(contact) if contact.is_ranked else contact.share)
                if back > 0.0:
                    a.dx -= back * contact.nx
                    a.dy -= back * contact.ny
                    a.is_pushed = True
                if back < excess:
                    b.dx += (excess - back) * contact.nx
                    b.dy += (excess - back) * contact.ny
                    b.is_pushed = True
        return has_pushed

    def _fence(self, solid: Solid) -> None:
        solid.is_fenced = True
        reach = solid.span + solid.radius
        for wall in solid.walls:
            ox, oy = wall.offset(solid.body.x, solid.body.y)
            distance = sqrt(ox * ox + oy * oy)
            gap = distance - wall.radius - solid.radius
            if gap < reach and distance > 0.0:
                self._fences.append(Fence(solid, -ox / distance, -oy / distance, gap if gap > 0.0 else 0.0))


def _ranked_share(contact: Contact) -> float:
    """Return the first bot's share of a push, where the one of lower rank takes all of it.

    That bot takes on nearly the pusher's rank, so that its own crowd makes room for it.
    """
    a, b = contact.a, contact.b
    a.has_met_bots = b.has_met_bots = True
    rank_a = a.rank if a.rank > contact.rank_a else contact.rank_a
    rank_b = b.rank if b.rank > contact.rank_b else contact.rank_b
    if rank_a > rank_b:
        b.rank = rank_a - _RANK_STEP
        return 0.0
    if rank_b > rank_a:
        a.rank = rank_b - _RANK_STEP
        return 1.0
    return contact.share


def _comes_before(a: Solid, b: Solid) -> bool:
    if a.body.x != b.body.x:
        return a.body.x < b.body.x
    return a.body.y < b.body.y if a.body.y != b.body.y else a.id < b.id


def _draw_line(contact: Contact, way_x: float, way_y: float) -> None:
    """Draw the line across the place where two bodies would first touch, or else come nearest.

    However fast they are, they cannot pass through each other without crossing this line, and a near miss is no push.
    """
    a, b = contact.a, contact.b
    x, y, reach = b.body.x - a.body.x, b.body.y - a.body.y, a.radius + b.radius
    dx, dy = b.dx - a.dx, b.dy - a.dy
    closing, squared = -(x * dx + y * dy), dx * dx + dy * dy
    nx, ny = x, y
    if closing > 0.0 and squared > 0.0:
        when = circle_contact(x, y, dx, dy, reach)
        if when > 1.0:
            when = closing / squared if closing < squared else 1.0
        nx, ny = x + dx * when, y + dy * when
    length = sqrt(nx * nx + ny * ny)
    if length > 0.0:
        contact.nx, contact.ny = nx / length, ny / length
        gap = x * contact.nx + y * contact.ny - reach
        contact.gap = gap if gap > 0.0 else 0.0
        contact.share = share_of_push(a, b, contact.nx, contact.ny)
        contact.is_ranked = has_manners(a, b)
        if contact.is_ranked and (not a.is_in_crowd_of(b) or (is_wedged(a) and is_wedged(b))):
            contact.rank_a, contact.rank_b = rank_of(a, way_x, way_y), rank_of(b, way_x, way_y)
