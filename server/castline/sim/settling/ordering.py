"""Puts the events of simultaneous blows in the order of the blows, whatever order they were worked out in."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from castline.protocol.emitted import Emitted

if TYPE_CHECKING:
    from castline.sim.room_base import RoomBase

_T = TypeVar("_T")
_Place = tuple[int, int]  # The index of a blow in its round, and of an outcome in that blow.


class Ordering:
    """Records which outcome gave each event, and each queued effect, of one round."""

    __slots__ = ("_room", "_first_event", "_first_queued", "_event_places", "_queue_places")

    def __init__(self, room: RoomBase) -> None:
        self._room = room
        self._first_event = len(room.events)
        self._first_queued = len(room.queue)
        self._event_places: list[_Place] = []
        self._queue_places: list[_Place] = []

    def file(self, blow: int, step: int) -> None:
        """Record that whatever has been emitted or queued since the last call belongs to this step of this blow."""
        for _ in range(len(self._room.events) - self._first_event - len(self._event_places)):
            self._event_places.append((blow, step))
        for _ in range(len(self._room.queue) - self._first_queued - len(self._queue_places)):
            self._queue_places.append((blow, step))

    def queuer_of(self, position: int) -> int:
        """Return the index of the blow that queued the effect at this position in the room's queue."""
        return self._queue_places[position - self._first_queued][0]

    def restore(self) -> None:
        room = self._room
        if len(self._queue_places) > 1:
            room.queue[self._first_queued :] = _sorted_by(room.queue[self._first_queued :], self._queue_places)
        if len(self._event_places) > 1:
            emitted = room.events[self._first_event :]
            room.events[self._first_event :] = _with_statuses_as_emitted(
                _sorted_by(emitted, self._event_places), emitted
            )


def _sorted_by(items: list[_T], places: list[_Place]) -> list[_T]:
    return [items[index] for index in sorted(range(len(items)), key=places.__getitem__)]


def _with_statuses_as_emitted(events: list[Emitted], emitted: list[Emitted]) -> list[Emitted]:
    """Give each actor's `status` events back their true order, because clients apply them one on top of another."""
    waiting: dict[str | None, list[Emitted]] = {}
    for event in reversed(emitted):
        if event.event == "status":
            waiting.setdefault(event.actor, []).append(event)
    return [waiting[event.actor].pop() if event.event == "status" else event for event in events]
