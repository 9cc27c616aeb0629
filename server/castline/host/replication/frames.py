"""Turns a routed tick into WebSocket frames.

Encoding is the costly part, so each event is encoded once for each codec, and a frame is put together from those
pieces. Most seats are then written the very same frame. A seat gets a frame of its own only on a tick that has
something for that seat alone: an ack, an owner's event, or its own actor's state.
"""

from collections.abc import Iterable
from typing import Any, Final

from castline.host.net.link import frame
from castline.host.replication.report import TickReport
from castline.host.replication.routing import Router
from castline.host.replication.view import View
from castline.host.seats.seat import Seat
from castline.protocol.clock import is_frame
from castline.protocol.codecs import Codec
from castline.protocol.packing import Packer

# A client that joins with `snapshots` is sent every actor's whole state this often.
_SNAPSHOTS_PER_SECOND: Final = 10
# Ticks without events are not sent, except this often, so that clients keep their clocks and know the link is up.
_HEARTBEATS_PER_SECOND: Final = 2


class Encoder:
    """Encodes a room's events for all the audiences that use one codec."""

    __slots__ = ("codec", "router", "packer", "audiences")

    def __init__(self, codec: Codec, router: Router, indexes: dict[str, dict[Any, int]]) -> None:
        self.codec = codec
        self.router = router
        self.packer = Packer(indexes, router.room.actors) if codec.is_binary else None
        self.audiences: dict[View | None, Audience] = {}

    def build(self, report: TickReport) -> None:
        pieces = self.codec.encode_each(report.events if self.packer is None else self.packer.pack(report.events))
        if self.packer is not None:
            report.packed = self.packer, pieces
        for audience in self.audiences.values():
            audience.build(report, pieces)


class Audience:
    """The seats that share a codec and a view, and so share most of their frames. With no view they see every actor."""

    __slots__ = ("codec", "view", "seats", "_router", "_packer", "_last_sent", "_shared_frame", "_public_states")

    def __init__(self, encoder: Encoder, view: View | None) -> None:
        self.codec = encoder.codec
        self.view = view
        self.seats: list[Seat] = []
        self._router = encoder.router
        self._packer = encoder.packer
        self._last_sent = encoder.router.room.tick
        self._shared_frame = b""
        self._public_states: dict[str, bytes] = {}  # A cache of this tick's encoded states, by actor.

    def build(self, report: TickReport, pieces: list[bytes]) -> None:
        """Makes the tick's frames from `pieces`, which has the encoded form of each of the report's events."""
        codec, room = self.codec, self._router.room
        tick, tick_rate = room.tick, room.game.tick_rate
        private, view = report.private, self.view
        chosen, new_actors = (report.unfiltered, report.spawned) if view is None else (view.indexes, view.fresh)
        indexes = range(len(pieces)) if chosen is None else chosen
        is_all = chosen is None and not private
        public = pieces if is_all else [pieces[index] for index in indexes if index not in private]
        self._shared_frame = b""
        if public or tick - self._last_sent >= tick_rate // _HEARTBEATS_PER_SECOND:
            self._last_sent = tick
            states = self._encode_states(report, new_actors, None) if new_actors else []
            self._shared_frame = frame(codec.join_tick(tick, public, None, states), codec.is_binary)
        is_snapshot = is_frame(tick, _SNAPSHOTS_PER_SECOND, tick_rate)
        addressees = set(private.values())
        snapshot_frame = b""  # All the spectators who want a snapshot, and nothing else of their own, share this frame.
        for seat in self.seats:
            if seat in addressees:
                # This seat's private events are merged with the public events in the order in which they happened.
                # For example, the server sends only the owner a `request` event when a skill has to wait, and sends
                # everyone a `phase` event when the skill starts. A client shows the skill as waiting from the first
                # event until the second. If the two were swapped, it would show the skill as waiting for ever.
                events = [pieces[index] for index in indexes if private.get(index, seat) is seat]
                self._build_own(seat, report, events, new_actors, is_snapshot)
            elif is_snapshot and seat.actor is None and seat.ack is None and seat.takes_snapshot():
                if not snapshot_frame:
                    self._build_own(seat, report, public, new_actors, is_snapshot)
                    snapshot_frame = seat.own_frame
                seat.own_frame = snapshot_frame
            elif seat.ack is not None or (is_snapshot and seat.snapshots) or (new_actors and seat.actor in new_actors):
                self._build_own(seat, report, public, new_actors, is_snapshot)
        self._public_states.clear()

    def send(self) -> int:
        """Writes each seat its frame, and returns the number of bytes written."""
        shared = self._shared_frame
        sent = len(shared) * len(self.seats)
        for seat in self.seats:
            if seat.own_frame:
                seat.write(seat.own_frame)
                sent += len(seat.own_frame) - len(shared)
                seat.own_frame = b""
            elif shared:
                seat.write(shared)
        return sent

    def _build_own(
        self, seat: Seat, report: TickReport, events: list[bytes], actors: Iterable[str], is_snapshot: bool
    ) -> None:
        if is_snapshot and seat.takes_snapshot():
            actors = self._router.actors_in(self.view)
        states = self._encode_states(report, actors, seat) if actors else []
        payload = self.codec.join_tick(self._router.room.tick, events, seat.ack, states)
        seat.own_frame = frame(payload, self.codec.is_binary)
        if seat.ack is not None:
            seat.acked, seat.ack = seat.ack, None

    def _encode_states(self, report: TickReport, actors: Iterable[str], viewer: Seat | None) -> list[bytes]:
        encoded = []
        for actor in actors:
            if viewer is not None and viewer.actor == actor:
                encoded.append(self.codec.encode(self._router.actor_state(report, actor, self.view, viewer)))
                continue
            if actor not in self._public_states:
                self._public_states[actor] = self.codec.encode(self._router.actor_state(report, actor, self.view, None))
            encoded.append(self._public_states[actor])
        return encoded
