"""Notices bodies as they enter and leave zones, wakes the actors that wait for that, and gives the zones' effects.

`in()` needs none of this, because it tests where a body is. What is kept here follows from the bodies' positions, so a
snapshot leaves it out. Each `on_enter` is matched by one `on_exit`, however the actor comes and goes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.specs.zones import Zone

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.body import Body
    from castline.sim.space.space import Space


class Zones:
    """Which zones each body of one room is in. Only a game with zones has one of these."""

    __slots__ = ("space", "room", "_inside", "_entered")
    DERIVED: Final = ("_inside", "_entered")

    def __init__(self, space: Space) -> None:
        self.space = space
        self.room = space.room
        # Both are by spawn order, and leave out the actors that are in no zone.
        self._inside: dict[int, list[Zone]] = {}  # The zones that hold each body's centre.
        self._entered: dict[int, list[Zone]] = {}  # The zones that have given `on_enter`, and owe `on_exit`.

    def follow(self, body: Body) -> None:
        """Deal with a body that has just moved by its velocity. A zone that it crossed is entered and left at once."""
        dx, dy = body.vx / self.space.tick_rate, body.vy / self.space.tick_rate
        near = self.space.spec.zones.near(body.x, body.y, abs(dx) + abs(dy))
        before = self._inside.get(body.actor.order)
        if near or before:
            x, y = body.x - dx, body.y - dy
            inside = [zone for zone in near if zone.region.contains(body.x, body.y)]
            crossed = [
                zone
                for zone in near
                if zone not in inside and not (before and zone in before) and zone.region.is_crossed(x, y, dx, dy)
            ]
            if crossed or inside != (before or []):
                self._arrive(body.actor, inside, crossed)

    def update(self, body: Body) -> None:
        """Deal with a body that has been placed, or whose actor has died or been revived."""
        self._arrive(body.actor, self._at(body), [])

    def leave_all(self, actor: Actor) -> None:
        """Take an actor whose life is about to end out of its zones."""
        self._arrive(actor, [], [])

    def restore(self, body: Body) -> None:
        """Work out where a loaded body is, without giving any effects."""
        if inside := self._at(body):
            self._inside[body.actor.order] = inside
            if not body.actor.is_dead:
                self._entered[body.actor.order] = inside

    def _at(self, body: Body) -> list[Zone]:
        near = [] if body.actor.is_leaving else self.space.spec.zones.near(body.x, body.y, 0.0)
        return [zone for zone in near if zone.region.contains(body.x, body.y)]

    def _arrive(self, actor: Actor, inside: list[Zone], crossed: list[Zone]) -> None:
        room = self.room
        if _replace(self._inside, actor.order, inside) != inside and room.game.zone_readers:
            room.wake(actor)
            actor.changed(room.game.zone_readers)
        if actor.is_dead:
            inside, crossed = [], []
        entered = _replace(self._entered, actor.order, inside)
        # Leaving comes first, so that a zone does not take away the status that its neighbour has just given.
        steps = [(zone, False) for zone in entered if zone not in inside]
        steps += [(zone, enters) for zone in crossed for enters in (True, False)]
        steps += [(zone, True) for zone in inside if zone not in entered]
        for zone, enters in steps:
            origin = actor.origin_from(None, None)
            origin.giver = actor  # The effects are one blow, so they land in order.
            room.queue_effects(zone.on_enter if enters else zone.on_exit, origin, None)
            if room.code.has_hooks:
                room.code.note_event("zone_enter" if enters else "zone_exit", actor, {"zone": zone.name})


def _replace(by_order: dict[int, list[Zone]], order: int, zones: list[Zone]) -> list[Zone]:
    """Set an actor's entry, and return the entry that it had."""
    before = by_order.pop(order, [])
    if zones:
        by_order[order] = zones
    return before
