"""Writes the bytes of ticks: plainly for the two subprotocols of version 1, and as dense ticks for version 2."""

from collections.abc import Iterable
from typing import Any

from castline.host.replication.frames import Audience, Encoder
from castline.host.replication.report import TickReport
from castline.host.replication.routing import Router
from castline.host.replication.view import View
from castline.host.seats.seat import Seat
from castline.host.served_game import ServedGame
from castline.protocol.codecs import DENSE, Codec
from castline.protocol.dense.forms import CutEvent
from castline.protocol.dense.writing import NO_ACTOR, FormTable, head, tick_start, whole_event, whole_state
from castline.protocol.events import State


def encoder_for(codec: Codec, router: Router, served_game: ServedGame) -> Encoder:
    return _DenseEncoder(codec, router, served_game) if codec is DENSE else _PlainEncoder(codec, router, served_game)


class _PlainEncoder(Encoder):
    __slots__ = ("pieces",)

    def __init__(self, codec: Codec, router: Router, served_game: ServedGame) -> None:
        super().__init__(codec, router, served_game)
        self.pieces: list[bytes] = []

    def new_audience(self, view: View | None) -> Audience:
        return _PlainAudience(self, view)

    def _encode(self, events: list[Any]) -> None:
        self.pieces = self.codec.encode_each(events)


class _PlainAudience(Audience):
    __slots__ = ("_encoder", "_public")

    def __init__(self, encoder: _PlainEncoder, view: View | None) -> None:
        super().__init__(encoder, view)
        self._encoder = encoder
        self._public: list[bytes] = []

    def _select(self, report: TickReport, new_actors: Iterable[str]) -> bool:
        is_all = self._indexes(report) is None and not report.private
        self._public = self._encoder.pieces if is_all else self._events_for(report, None)
        return bool(self._public)

    def _join(self, report: TickReport, addressee: Seat | None, ack: int | None, states: list[bytes]) -> bytes:
        events = self._public if addressee is None else self._events_for(report, addressee)
        return self.codec.join_tick(self._router.room.tick, events, ack, states)

    def _encode_state(self, state: State) -> bytes:
        return self.codec.encode(state)

    def _events_for(self, report: TickReport, addressee: Seat | None) -> list[bytes]:
        pieces, private = self._encoder.pieces, report.private
        chosen = self._indexes(report)
        indexes = range(len(pieces)) if chosen is None else chosen
        return [pieces[index] for index in indexes if private.get(index, addressee) is addressee]


class _DenseEncoder(Encoder):
    __slots__ = ("packed", "_cuts", "kind_starts", "_cutter")

    def __init__(self, codec: Codec, router: Router, served_game: ServedGame) -> None:
        super().__init__(codec, router, served_game)
        self.packed: list[Any] = []
        self._cuts: list[CutEvent | None] = []
        self.kind_starts = served_game.kind_starts
        self._cutter = served_game.cutter

    def new_audience(self, view: View | None) -> Audience:
        return _DenseAudience(self, view)

    def _encode(self, events: list[Any]) -> None:
        self.packed = events
        self._cuts = [None] * len(events)

    def cut(self, index: int) -> CutEvent:
        """Cuts an event when the first audience asks for it, since under interest most events reach nobody."""
        cut = self._cuts[index]
        if cut is None:
            cut = self._cuts[index] = self._cutter.cut(self.packed[index])
        return cut


class _DenseAudience(Audience):
    """All the seats of this audience must know the same forms, so what only one seat is sent defines no form."""

    __slots__ = ("_encoder", "_forms", "_public", "_private_places")

    def __init__(self, encoder: _DenseEncoder, view: View | None) -> None:
        super().__init__(encoder, view)
        self._encoder = encoder
        self._forms = FormTable()
        self._public = b""  # The entries of this tick that every seat gets.
        self._private_places: list[tuple[int, int]] = []  # Each private event's offset in `_public`, and its index.

    def welcome_fields(self) -> dict[str, bytes]:
        return {"forms": self.codec.join_list(list(self._forms.numbers))}

    def _select(self, report: TickReport, new_actors: Iterable[str]) -> bool:
        encoder, forms, private = self._encoder, self._forms, report.private
        indexes = self._indexes(report)
        parts: list[bytes] = []
        last_actor = NO_ACTOR
        self._private_places.clear()
        for place in range(len(encoder.packed) if indexes is None else len(indexes)):
            index = place if indexes is None else indexes[place]
            if private and index in private:
                parts = [b"".join(parts)]
                self._private_places.append((len(parts[0]), index))
                continue
            cut = encoder.cut(index)
            actor, number = cut.actor, forms.define(parts, cut.form)
            if actor == last_actor:
                parts.append(head(number, False))
            else:
                parts.append(head(number, True))
                parts.append(actor)
                last_actor = actor
            parts.append(cut.body)
        if new_actors:
            for name in new_actors:
                forms.define(parts, encoder.kind_starts[self._router.room.actors[name].kind.name].form)
        self._public = b"".join(parts)
        return bool(self._public)

    def _join(self, report: TickReport, addressee: Seat | None, ack: int | None, states: list[bytes]) -> bytes:
        start, public = tick_start(self._router.room.tick, self._last_sent, ack), self._public
        if addressee is None and not states:
            return start + public
        parts, done = [start], 0
        for offset, index in self._private_places:
            if report.private[index] is addressee:
                parts += public[done:offset], whole_event(self._encoder.packed[index])
                done = offset
        return b"".join([*parts, public[done:], *states])

    def _encode_state(self, state: State) -> bytes:
        start = self._encoder.kind_starts[state["kind"]]
        number = self._forms.numbers.get(start.form)
        return whole_state(state) if number is None else head(number, False) + start.body_of(state)
