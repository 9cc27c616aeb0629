"""What an expression reads of its room."""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.expressions import Expression, World
from castline.sim.dice import keyed

if TYPE_CHECKING:
    from castline.sim.room import Room


class ActorWorld(World):
    __slots__ = ("room", "order")

    def __init__(self, room: Room, order: int) -> None:
        """`order` is that of the actor that is asking, and -1 for the room itself."""
        self.room = room
        self.order = order

    def room_value(self, name: str) -> float:
        room = self.room
        if name in room.match.variables:
            return room.match.variables[name]
        return room.tick / room.game.tick_rate if name == "time" else float(len(room.match.players))

    def count(self, kind: str, where: Expression) -> float:
        actors = self.room.actors.values()
        return float(sum(1 for actor in actors if actor.kind.name == kind and actor.evaluate(where, actor.target)))

    def random(self, site: int) -> float:
        room = self.room
        return keyed(room.seed, room.tick, self.order, site) if site else room.dice.random()
