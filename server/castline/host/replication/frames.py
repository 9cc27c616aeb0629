"""Turns a routed tick into WebSocket frames.

Encoding is the costly part, so each event is encoded once for each codec, and a frame is put together from those
pieces. Most seats are then written the very same frame. A seat gets a frame of its own only on a tick that has
something for that seat alone: an ack, an owner's event, or its own actor's state.

This module decides who gets which frame. The subclasses in `encoders.py` write the bytes.
"""

from collections.abc import Iterable
from typing import Any, Final

from castline.host.net.link import frame
from castline.host.net.outlet import Writes
from castline.host.replication.report import TickReport
from castline.host.replication.routing import Router
from castline.host.replication.view import View
from castline.host.seats.seat import Seat
from castline.host.served_game import ServedGame
from castline.protocol.clock import is_frame
from castline.protocol.codecs import Codec
from castline.protocol.emitted import as_maps
from castline.protocol.events import State
from castline.protocol.packing import Packer

# A client that joins with `snapshots` is sent every actor's whole state this often.
_SNAPSHOTS_PER_SECOND: Final = 10
_NOBODY: Final[set[Seat]] = set()


class Encoder:
    """Encodes a room's events for all the audiences that use one codec."""

    __slots__ = ("codec", "router", "packer", "audiences")

    def __init__(self, codec: Codec, router: Router, served_game: ServedGame) -> None:
        self.codec = codec
        self.router = router
        self.packer = Packer(served_game.indexes, router.room.actors) if codec.is_binary else None
        self.audiences: dict[View | None, Audience] = {}

    def new_audience(self, view: View | None) -> "Audience":
        raise NotImplementedError

    def build(self, report: TickReport) -> None:
        if self.packer is None:
            self._encode(as_maps(report.events))
        else:
            packed = self.packer.pack(report.events)
            report.packed = self.packer, packed
            self._encode(packed)
        addressees = set(report.private.values()) if report.private else _NOBODY
        for audience in self.audiences.values():
            audience.build(report, addressees)
        self._encode([])  # Freeing the pieces at once lets the next room reuse memory that is still cached.

    def _encode(self, events: list[Any]) -> None:
        """Encodes each of the tick's events, and keeps the result for the audiences to pick from."""
        raise NotImplementedError


class Audience:
    """The seats that share a codec and a view, and so share most of their frames. With no view they see every actor."""

    __slots__ = (
        "codec", "view", "seats", "_router", "_last_sent", "_longest_silence", "_shared_frame", "_public_states",
    )  # fmt: skip

    def __init__(self, encoder: Encoder, view: View | None) -> None:
        self.codec = encoder.codec
        self.view = view
        self.seats: list[Seat] = []
        self._router = encoder.router
        self._last_sent = encoder.router.room.tick
        # A tick without events is sent only so that clients hear one each second, keep their clocks and know that the
        # link is up. Such a tick falls due early by as many ticks as it may then wait for the game's `send_rate`.
        game = encoder.router.room.game
        self._longest_silence = game.tick_rate - (game.tick_rate - 1) // game.send_rate
        self._shared_frame = b""
        self._public_states: dict[str, bytes] = {}  # A cache of this tick's encoded states, by actor.

    def welcome_fields(self) -> dict[str, bytes]:
        """The encoded fields that a seat's welcome needs, if the seat joins this audience now."""
        return {}

    def build(self, report: TickReport, addressees: set[Seat]) -> None:
        """Makes the tick's frames from the events that were just encoded. `addressees` have private events there."""
        room = self._router.room
        tick, tick_rate = room.tick, room.game.tick_rate
        new_actors = report.spawned if self.view is None else self.view.fresh
        has_news = self._select(report, new_actors) or bool(new_actors)
        skips_sends = room.game.send_rate < tick_rate
        is_written_now = not skips_sends or is_frame(tick, room.game.send_rate, tick_rate)
        is_shared_sent = has_news or (is_written_now and tick - self._last_sent >= self._longest_silence)
        # Clients set their clocks by the ticks that arrive, so ticks that have waited are followed by the present one.
        ends_bursts = skips_sends and is_written_now and not is_shared_sent
        self._shared_frame = b""
        if is_shared_sent:
            states = self._encode_states(report, new_actors, None) if new_actors else []
            self._shared_frame = frame(self._join(report, None, None, states), self.codec.is_binary)
        is_snapshot = is_frame(tick, _SNAPSHOTS_PER_SECOND, tick_rate)
        snapshot_frame = b""  # All the spectators who want a snapshot, and nothing else of their own, share this frame.
        for seat in self.seats:
            if addressees and seat in addressees:
                self._build_own(seat, report, seat, new_actors, is_snapshot)
            elif is_snapshot and seat.actor is None and seat.ack is None and seat.takes_snapshot():
                if not snapshot_frame:
                    self._build_own(seat, report, None, new_actors, is_snapshot)
                    snapshot_frame = seat.own_frame
                seat.own_frame = snapshot_frame
            elif seat.ack is not None or (is_snapshot and seat.snapshots) or (new_actors and seat.actor in new_actors):
                self._build_own(seat, report, None, new_actors, is_snapshot)
            elif ends_bursts and seat.has_unsent_frames:
                self._build_own(seat, report, None, new_actors, False)
        if is_shared_sent:
            self._last_sent = tick
        self._public_states.clear()

    def send(self, writes: Writes) -> int:
        """Writes each seat its frame, and returns the number of bytes written."""
        shared = self._shared_frame
        sent = len(shared) * len(self.seats)
        for seat in self.seats:
            if seat.own_frame:
                seat.write_among(writes, seat.own_frame)
                sent += len(seat.own_frame) - len(shared)
                seat.own_frame = b""
            elif shared:
                seat.write_among(writes, shared)
        return sent

    def _indexes(self, report: TickReport) -> list[int] | None:
        """The indexes of the report's events that this audience's seats may get, or None for all of them."""
        return report.unfiltered if self.view is None else self.view.indexes

    def _select(self, report: TickReport, new_actors: Iterable[str]) -> bool:
        """Picks out the events that the whole audience gets, for `_join`, and returns whether there are any."""
        raise NotImplementedError

    def _join(self, report: TickReport, addressee: Seat | None, ack: int | None, states: list[bytes]) -> bytes:
        """Returns a tick's payload, which also holds the private events of `addressee`.

        Private and public events are merged in the order in which they happened. For example, the server sends only the
        owner a `request` event when a skill has to wait, and sends everyone a `phase` event when the skill starts. A
        client shows the skill as waiting from the first event until the second. If the two were swapped, it would show
        the skill as waiting for ever.
        """
        raise NotImplementedError

    def _encode_state(self, state: State) -> bytes:
        raise NotImplementedError

    def _build_own(
        self, seat: Seat, report: TickReport, addressee: Seat | None, actors: Iterable[str], is_snapshot: bool
    ) -> None:
        if is_snapshot and seat.takes_snapshot():
            actors = self._router.actors_in(self.view)
        states = self._encode_states(report, actors, seat) if actors else []
        seat.own_frame = frame(self._join(report, addressee, seat.ack, states), self.codec.is_binary)
        if seat.ack is not None:
            seat.acked, seat.ack = seat.ack, None

    def _encode_states(self, report: TickReport, actors: Iterable[str], viewer: Seat | None) -> list[bytes]:
        encoded = []
        for actor in actors:
            if viewer is not None and viewer.actor == actor:
                encoded.append(self._encode_state(self._router.actor_state(report, actor, self.view, viewer)))
                continue
            if actor not in self._public_states:
                self._public_states[actor] = self._encode_state(
                    self._router.actor_state(report, actor, self.view, None)
                )
            encoded.append(self._public_states[actor])
        return encoded
