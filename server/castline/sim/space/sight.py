"""Decides which actors each side can see, for fog of war and stealth.

A team shares its sight, and an actor with no team is a side by itself. Fog hides a body that is outside the `sight` of
every member. A hidden actor is seen only within a member's `detects` range. Where walls block sight, a member sees a
body only if the body is in the open, by the rule that gives cover from hits.
"""

from __future__ import annotations

from collections.abc import Collection
from math import inf
from typing import TYPE_CHECKING, Final

from castline.game.geometry.cover import is_in_sight, is_partly_shown
from castline.game.geometry.distances import EDGE, is_gap_within, is_within
from castline.game.models.fields import CASTING
from castline.sim.bounds import clamp
from castline.sim.life import Side

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.room_base import RoomBase

_SMALL_SIDE: Final = 8  # For a side of at most this many members, asking each one is quicker than searching the grid.


class Sight:
    """The tests of what each side of one room sees."""

    __slots__ = ("room", "_has_fog", "_max_sight", "_max_detects", "_is_loose")
    DERIVED: Final = ("_max_sight", "_max_detects", "_is_loose")

    def __init__(self, room: RoomBase) -> None:
        self.room = room
        self._has_fog = room.game.space is not None and room.game.space.has_fog
        # No body has a greater `sight` or `detects` than these. They bound a search of the grid.
        self._max_sight = self._max_detects = 0.0
        self._is_loose = False  # Whether a body has left or lost some sight since the bounds were last exact.

    def add(self, actor: Actor) -> None:
        if self.room.game.hides_actors:
            self.look(actor)

    def remove(self, actor: Actor) -> None:
        self._is_loose |= actor.body is not None

    def look(self, actor: Actor) -> None:
        """Evaluate whether the actor is hidden and how far it sees.

        This happens only at its spawn and at the end of a tick, so that visibility does not depend on a stage that is
        half done.
        """
        kind = actor.kind
        actor.is_hidden = kind.hidden is not None and actor.evaluate(kind.hidden, None) != 0
        if kind.body is not None:
            before = actor.sight
            actor.sight = inf if kind.body.sight is None else clamp(actor.evaluate(kind.body.sight, None), 0)
            self._is_loose |= actor.sight < before <= self._max_sight
            self._max_sight = max(self._max_sight, actor.sight)
            self._max_detects = max(self._max_detects, kind.body.detects)

    def tighten_bounds(self) -> None:
        """Work the bounds out afresh, so that a far-seeing actor widens searches only for as long as it sees far."""
        if self._is_loose:
            self._is_loose = False
            self._max_sight = self._max_detects = 0.0
            for actor in self.room.actors.values():
                if actor.body is not None:
                    self._max_sight = max(self._max_sight, actor.sight)
                    self._max_detects = max(self._max_detects, actor.body.spec.detects)

    def drop_lost_targets(self) -> None:
        """Clear the targets of actors, runs and waiting requests, where their side can no longer see the target."""
        for actor in self.room.actors.values():
            if actor.target is not None and not self.sees(actor.side, actor.target, actor):
                self.room.wake(actor)
                actor.set_target(None)
            if actor.skills.line or actor.values[CASTING]:
                actor.skills.drop_lost_targets()

    def sees(self, side: Side, other: Actor, likeliest: Actor | None = None) -> bool:
        """Return whether a side sees an actor. `likeliest` is a member to try before searching, which saves time."""
        body = other.body
        if other.side == side or not (other.is_hidden or (self._has_fog and body is not None)):
            return True
        for guess in (other.spotter, likeliest):
            if guess is not None and guess.side == side and not guess.is_gone and _spots(guess, other):
                return True
        if body is not None:
            for member in self._members_near(side, body.x, body.y, body.radius, other.is_hidden):
                if _spots(member, other):
                    other.spotter = member
                    return True
        return False

    def covers(self, side: Side, x: float, y: float, radius: float, through_walls: bool = False) -> bool:
        """Return whether the side sees any part of a circle, such as a projectile."""
        if not self._has_fog:
            return True
        for member in self._members_near(side, x, y, radius, False):
            body = member.body
            if body is not None and member.sight > 0 and is_gap_within(x - body.x, y - body.y, radius, member.sight):
                walls = None if through_walls else body.space.opaque_walls
                if walls is None or is_partly_shown(walls, body.x, body.y, x, y, radius):
                    return True
        return False

    def _members_near(self, side: Side, x: float, y: float, radius: float, is_hidden: bool) -> Collection[Actor]:
        members, space = self.room.census.of_side(side), self.room.space
        if space is None or len(members) <= _SMALL_SIDE:
            return members
        reach = radius + (self._max_detects if is_hidden else self._max_sight) + EDGE
        # Leaving out the bodies that are too far spares a visit to their actors.
        near = space.grid.around(x, y, reach)
        return [body.actor for body in near if is_within(body.x - x, body.y - y, reach) and body.actor.side == side]


def _spots(viewer: Actor, other: Actor) -> bool:
    eye, body = viewer.body, other.body
    if eye is None or body is None:
        return False
    reach = eye.spec.detects if other.is_hidden else viewer.sight
    if reach <= 0 or not is_gap_within(body.x - eye.x, body.y - eye.y, body.radius, reach):
        return False
    walls = eye.space.opaque_walls
    return walls is None or is_in_sight(walls, eye.x, eye.y, body.x, body.y, body.radius)
