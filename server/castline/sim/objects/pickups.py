"""Puts pickups in the arena, gives each to the first body that touches it, and brings it back after a time.

A pickup that nobody touches costs an idle room nothing. Only a move can bring a body to it, and a room in which a body
moves is running anyway.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.geometry.distances import EDGE, rounded
from castline.game.specs.effects import PickupSpec
from castline.protocol import limits
from castline.protocol.clock import NEVER, ticks
from castline.protocol.motion import circle_contact
from castline.sim.combat.effect_context import Origin
from castline.sim.dice import lot
from castline.sim.objects.world_object import Object
from castline.sim.saved_fields import Saved
from castline.sim.space.hits import is_tangible

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.objects.objects import Objects

_DROPPED: Final = -1  # Stands in for the index of a point in `at`, for a pickup that an effect has dropped.


class Pickups:
    """The pickups of one room: those that lie in the arena, and those that are yet to appear."""

    __slots__ = ("objects", "lying", "awaited", "due", "_needs_test")
    DERIVED: Final = ("due", "_needs_test")

    def __init__(self, objects: Objects) -> None:
        self.objects = objects
        self.lying: dict[int, int] = {}  # Maps each pickup's uid to the index of its point in `at`.
        self.awaited: list[tuple[int, str, int]] = []  # The tick, name and point's index of each that will appear.
        self.due = NEVER  # The next tick on which a pickup appears or runs out.
        self._needs_test = True  # Whether a pickup may be taken on the next tick even though nobody moves.
        self._await_all(0)

    @property
    def is_busy(self) -> bool:
        return self._needs_test or self.due <= self.objects.room.tick + 1

    def drop(self, spec: PickupSpec, x: float, y: float) -> None:
        self._put(spec, x, y, _DROPPED)

    def reset(self) -> None:
        """Remove every pickup, and have those with an `at` appear as they did at the room's start."""
        for uid in self.lying:
            self.objects.remove(self.objects.live[uid])
        self.lying = {}
        self._await_all(self.objects.room.tick)

    def advance(self) -> None:
        room, live = self.objects.room, self.objects.live
        self._needs_test = False
        for uid in list(self.lying):
            pickup = live[uid]
            spec = pickup.spec
            assert isinstance(spec, PickupSpec)
            if pickup.started == room.tick:
                self._needs_test = True
            elif (taker := self._taker(pickup, spec)) is not None:
                room.queue_effects(spec.blow.effects, taker.own_origin(), taker.life)
                self._remove(pickup, spec)
            elif pickup.ends <= room.tick:
                self._remove(pickup, spec)
        if self.due <= room.tick:
            for tick, name, index in self.awaited:
                if tick <= room.tick:
                    self._put(room.game.pickups[name], *room.game.pickups[name].points[index], index)
            self.awaited = [entry for entry in self.awaited if entry[0] > room.tick]
            self._plan()

    def _await_all(self, start: int) -> None:
        specs = self.objects.room.game.pickups.values()
        self.awaited = [(start + spec.delay, spec.name, index) for spec in specs for index in range(len(spec.points))]
        self._plan()

    def _plan(self) -> None:
        ends = [self.objects.live[uid].ends for uid in self.lying]
        self.due = min([NEVER, *ends, *[entry[0] for entry in self.awaited]])

    def _put(self, spec: PickupSpec, x: float, y: float, index: int) -> None:
        room = self.objects.room
        nobody = room.match.world.owner
        pickup = self.objects.add(spec, Origin(room, nobody, nobody), {}, (x, y, 0.0))
        lasts = ticks(limits.SECONDS, room.game.tick_rate) if spec.lasts is None else spec.lasts
        pickup.ends = room.tick + max(1, lasts)
        self.lying[pickup.uid], self.due, self._needs_test = index, min(self.due, pickup.ends), True
        pickup.announce("made")

    def _remove(self, pickup: Object, spec: PickupSpec) -> None:
        self.objects.remove(pickup)
        if (index := self.lying.pop(pickup.uid)) != _DROPPED and spec.respawn is not None:
            returns = self.objects.room.tick + max(1, spec.respawn)
            self.awaited.append((returns, spec.name, index))
            self.due = min(self.due, returns)

    def _taker(self, pickup: Object, spec: PickupSpec) -> Actor | None:
        """Return the actor that takes a pickup: of those that may, the first to touch it and then the nearest."""
        space, condition = self.objects.space, spec.blow.filter
        takers: list[tuple[float, float, float, int, Actor]] = []
        for body in space.grid.around(pickup.x, pickup.y, spec.shape.length + space.fastest / space.tick_rate):
            # The body's whole move on this tick is tested, so that a dash cannot skip over the pickup.
            dx, dy, actor = body.vx / space.tick_rate, body.vy / space.tick_rate, body.actor
            reach = spec.shape.length + body.radius + EDGE
            moment = circle_contact(body.x - dx - pickup.x, body.y - dy - pickup.y, dx, dy, reach)
            if moment <= 1:
                self._needs_test = True
                if body.has_line_to(pickup.x, pickup.y):
                    gap, drawn = body.gap(pickup.x, pickup.y), lot(space.room, actor.life)
                    takers.append((rounded(moment), gap, drawn, actor.order, actor))
        for _, _, _, _, actor in sorted(takers):
            if is_tangible(actor) and (
                condition is None or condition.evaluate(actor.values, actor, actor.origin(None))
            ):
                return actor
        return None

    def save(self) -> Saved:
        return {"lying": list(self.lying.items()), "awaited": list(self.awaited)}

    def load(self, saved: Saved) -> None:
        self.lying = {entry[0]: entry[1] for entry in saved["lying"]}
        self.awaited = [(tick, name, index) for tick, name, index in saved["awaited"]]
        self._plan()
