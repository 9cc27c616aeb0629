"""Moves the solid bodies of a room, so that none overlaps another or a wall.

A tick has three steps.

1. Each body that wants to move slides along the walls, and round the bodies that cannot be pushed.
2. Bodies that would run into each other share the push (`contacts.py`, `giving_way.py`). In a crowd the result is only
   approximate, because the number of passes is fixed.
3. The bodies move one at a time, those in front first, and each stops at whatever is still in its way (`moving.py`).
   So an error in the second step can slow a body, but never presses it into anything.

A body that turns up inside another does not take these steps to get out. It is put in a free place at once
(`making_room.py`). Bodies are taken in order of id or of position, so the order in which they joined decides nothing.
Only the bodies that move, and those beside them, cost anything.
"""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING, Final

from castline.sim.solids import moving, patience, steering
from castline.sim.solids.contacts import Contacts
from castline.sim.solids.making_room import make_room
from castline.sim.solids.solid import Solid

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.body import Body
    from castline.sim.space.space import Space


class Solids:
    """The solid bodies of one room."""

    __slots__ = ("space", "_unsure")
    DERIVED: Final = ("_unsure",)

    def __init__(self, space: Space) -> None:
        self.space = space
        self._unsure: list[Solid] = []  # The bodies that may have begun to block without their actors being awake.

    def note_placed(self, solid: Solid) -> None:
        """Have a body that was put somewhere checked for overlaps before it blocks again."""
        solid.blocks = False
        solid.stalled = solid.queue_place = 0
        self._unsure.append(solid)

    def refresh(self, awake: list[Actor]) -> None:
        """Work out which of these actors' bodies block now, and make room for those that have begun to."""
        solids = self._unsure
        for actor in awake:
            if actor.body is not None and actor.body.solid is not None:
                solids.append(actor.body.solid)
        newcomers: dict[str, Solid] = {}
        for solid in solids:
            if solid.body.cell is None:
                continue
            if not solid.should_block():
                solid.blocks = solid.is_squeezed = False
            elif not solid.blocks:
                newcomers[solid.id] = solid
        if newcomers:
            make_room(self.space, list(newcomers.values()))
        self._unsure = []

    def move(self, bodies: list[Body]) -> list[Body]:
        """Move these bodies for one tick, and return them with the bodies that they pushed, in spawn order."""
        space, tick_rate = self.space, self.space.tick_rate
        movers: list[Solid] = []
        for body in bodies:
            solid = body.solid
            if solid is None:
                body.move()
            elif not solid.blocks:
                if body.shove is not None and body.shove.through_bodies:
                    self._unsure.append(solid)
                body.move()
            elif _take_wish(solid):
                movers.append(solid)
        contacts = Contacts(space)
        if movers:
            movers.sort(key=_id)
            _plan(movers, contacts, tick_rate)
            contacts.share_pushes()
            moving.move_all(contacts.met, tick_rate)
        for body in bodies:
            if body.solid is not None and body.solid.blocks and not body.solid.is_met:
                body.advance(0.0, 0.0)
        pushed: list[Body] = []
        for solid in contacts.met:
            body = solid.body
            if solid.is_steered and (solid.is_walking or solid.queue_place):
                patience.note_progress(solid, tick_rate)
            elif solid.is_steered and solid.is_pushed:
                patience.note_jostled(solid, tick_rate)
            if (body.vx != 0.0 or body.vy != 0.0) and body.actor.order not in space.to_update:
                pushed.append(body)
        for solid in contacts.met:
            solid.end_tick()
        self._retry_squeezed(bodies)
        return sorted(bodies + pushed, key=_spawn_order) if pushed else bodies

    def _retry_squeezed(self, bodies: list[Body]) -> None:
        """Once a second, look again for a place for each body that had none."""
        if self.space.room.tick % self.space.tick_rate == 0:
            for body in bodies:
                if body.solid is not None and body.solid.is_squeezed:
                    self.note_placed(body.solid)


def _take_wish(solid: Solid) -> bool:
    """Note the velocity that a body's stick or shove asks for, and return whether it has any."""
    shove = solid.body.shove
    vx, vy = solid.body.take_velocity()
    if vx == 0.0 and vy == 0.0:
        solid.queue_place = 0
        return False
    speed = sqrt(vx * vx + vy * vy)
    solid.wish_x = solid.vx = vx
    solid.wish_y = solid.vy = vy
    solid.ux, solid.uy = vx / speed, vy / speed
    solid.is_walking = shove is None
    solid.is_dashing = shove is not None and shove.skill is not None
    return True


def _plan(movers: list[Solid], contacts: Contacts, tick_rate: int) -> None:
    """Find each mover's neighbours, and the move that it would make if no body could be pushed."""
    # Shoved bodies come last, because a fast body widens the search for every body after it.
    movers = [solid for solid in movers if solid.is_walking] + [solid for solid in movers if not solid.is_walking]
    for solid in movers:
        contacts.meet(solid)
    for solid in movers:
        contacts.widen(solid, (solid.vx * solid.ux + solid.vy * solid.uy) / tick_rate)
    for solid in movers:
        is_bot_walking = solid.is_steered and solid.is_walking
        solid.next_place = patience.place_in_queue(solid) if is_bot_walking else 0
    for solid in movers:
        patience.take_place(solid)
    for solid in movers:
        if solid.queue_place == 0:
            if solid.is_steered and solid.is_walking:
                steering.step_aside(solid)
                if solid.pause:
                    solid.pause -= 1
                    solid.vx = solid.vy = 0.0
            moving.slide(solid, tick_rate)
    for solid, share in [(solid, moving.share_of_dash(solid)) for solid in movers if solid.is_dashing]:
        if share < 1.0:
            solid.dx, solid.dy, solid.is_pushed = solid.dx * share, solid.dy * share, True
            solid.body.shove = None


def _id(solid: Solid) -> str:
    return solid.id


def _spawn_order(body: Body) -> int:
    return body.actor.order
