"""What a room remembers for the studio's backend: the calls that wait for an answer, and its players' last stats.

A room does no I/O. To call a service, it notes the call here and emits an `ask` event. The server makes the call, and
gives the outcome back as an `answer` command. The waiting calls are saved with the room, so whichever server loads the
room can make them again. `host/backend/calls.py` is the server's half.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from castline.protocol import limits
from castline.protocol.errors import Refusal
from castline.protocol.events import Number, plain_number
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.room_base import RoomBase

_SAVED: Final = ("last_call", "waiting", "notice_second", "notices", "last_stats")


class BackendState:
    """One room's dealings with the backend."""

    __slots__ = ("room", "last_call", "waiting", "notice_second", "notices", "last_stats")

    def __init__(self, room: RoomBase) -> None:
        self.room = room
        self.last_call = 0  # The number of the newest call.
        # The calls that have no answer yet, oldest first. Each has the fields of its `ask` event, the `order` of the
        # actor that asked, and the uid of the `script` that asked.
        self.waiting: list[dict[str, Any]] = []
        self.notice_second = 0  # The second of the match in which the last notice was sent.
        self.notices = 0  # How many notices were sent in that second.
        # The stats with which each player's actor despawned, by the actor's id, until the player leaves.
        self.last_stats: dict[str, dict[str, Number]] = {}

    def save(self) -> Saved:
        return save_fields(self, _SAVED)

    def load(self, saved: Saved) -> None:
        load_fields(self, _SAVED, saved)

    def ask(self, call: dict[str, Any], actor: Actor | None, script: int | None) -> None:
        """Begin to wait for a call's answer. `call` has the fields of an `ask` event."""
        if len(self.waiting) >= limits.WAITING_CALLS:
            raise Refusal("too_many_calls", f"the room is at its limit of {limits.WAITING_CALLS} calls that wait")
        self.last_call = max(self.last_call, call["call"])
        asked = self.room.emit("ask", actor, call)
        self.waiting.append({**asked, "order": actor.order if actor else None, "script": script})

    def find(self, number: int | None, service: str | None) -> dict[str, Any] | None:
        """Return the oldest waiting call that has this number and this service. None matches any."""
        for call in self.waiting:
            if number in (None, call["call"]) and service in (None, call["service"]):
                return call
        return None

    def notify(self, name: str, data: dict[str, Any], actor: Actor | None) -> None:
        second = self.room.tick // self.room.game.tick_rate
        if second != self.notice_second:
            self.notice_second, self.notices = second, 0
        if self.notices >= limits.NOTICES_PER_SECOND:
            raise Refusal("rate_limited", f"a room may send {limits.NOTICES_PER_SECOND} notices in a second")
        self.notices += 1
        self.room.emit("notice", actor, {"name": name, "player": actor.player if actor else None, "data": data})

    def final_stats(self, actor_id: str) -> dict[str, Number]:
        """Return the stats of a player's actor, or those that the actor had when it despawned."""
        if (actor := self.room.match.seats.players_actor(actor_id)) is None:
            return self.last_stats.get(actor_id, {})
        return {stat: plain_number(value) for stat, value in actor.stats.values.items()}
