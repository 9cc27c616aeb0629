"""Cuts packed events into forms and bodies."""

from collections.abc import Callable, Iterable
from typing import Any, Final

import msgpack

from castline.protocol.dense.layout import (
    ANY_VALUE,
    ARRAY_FORM,
    INT16,
    INT24,
    MAP_FORM,
    MARK_FORM,
    SPAWN_FORM,
    THOUSANDTHS,
    UINT16,
)
from castline.protocol.generated.dense import CHOICE_WORDS, ITEM_ROLES, REPEATING_CODES
from castline.protocol.generated.fields import REFERENCES
from castline.protocol.generated.packers import SPAWN
from castline.protocol.packing import CASTING_MARKS, Names

_pack: Final[Callable[[object], bytes]] = msgpack.Packer().pack
_SMALL_NUMBERS: Final = [_pack(number) for number in range(256)]
_MOST_REMEMBERED: Final = 2048  # This is for each code, and bounds the memory that a cutter takes.
_MOST_RECENT: Final = 16_384
_SMALL_ROOM: Final = 32  # Whole events are remembered only for actors' numbers and marks below these two.
_SMALL_MARK: Final = 1024
_IN_FORM: Final = -1  # This stands in for the way in which a hole is written, for a value that needs no hole.
_LARGEST_IN_THOUSANDTHS: Final = 2_000_000

_Piece = tuple[bytes, bytes]  # An event's form and body.


class CutEvent:
    """An event in three encoded parts: its actor, its form, and the values for that form's holes."""

    __slots__ = ("actor", "form", "body")

    def __init__(self, actor: bytes, form: bytes, body: bytes) -> None:
        self.actor = actor
        self.form = form
        self.body = body


class Cutter:
    """Cuts the events of one game. All of the game's rooms share it, and it remembers the pieces that repeat."""

    __slots__ = ("_words", "_press_step", "_block_step", "_marks", "_arrays", "_recent")

    def __init__(self, names: Names, words: Iterable[str]) -> None:
        """`words` are the texts that may go into forms. Other text, such as a player's name, would seldom repeat."""
        self._words = {*words, *CHOICE_WORDS}
        self._press_step = -2 * len(names["actions"])
        self._block_step = 2 * len(names["channels"]) + CASTING_MARKS
        self._marks: dict[int, bytes] = {}
        self._arrays: dict[int, dict[object, _Piece]] = {code: {} for code in REPEATING_CODES}
        # Small rooms give the same few events over and over, actor and all. These are cut with a single look-up.
        self._recent: dict[object, CutEvent] = {}

    def cut(self, event: Any) -> CutEvent:
        """Cut a packed event. The result may be shared, so it must not be changed."""
        if isinstance(event, tuple):
            recurs = event[1] is not None and event[1] < _SMALL_ROOM and event[0] in self._arrays
        else:
            recurs = isinstance(event, int) and -_SMALL_MARK < event < _SMALL_MARK
        if not recurs:
            return self._cut_afresh(event)
        cut = self._recent.get(event)
        if cut is None:
            if len(self._recent) >= _MOST_RECENT:
                self._recent.clear()
            cut = self._recent[event] = self._cut_afresh(event)
        return cut

    def _cut_afresh(self, event: Any) -> CutEvent:
        if isinstance(event, int):
            step = self._press_step if event < 0 else self._block_step
            number = (event + 1) // step if event < 0 else event // step
            return CutEvent(_encode(number), self._mark_form(event - number * step, step), b"")
        if isinstance(event, tuple):
            form, body = self._array_piece(event)
            return CutEvent(_encode(event[1]), form, body)
        form, body = self._cut_map(MAP_FORM, event)
        return CutEvent(_pack(event["actor"]), form, body)

    def _mark_form(self, first: int, step: int) -> bytes:
        form = self._marks.get(first)
        if form is None:
            form = self._marks[first] = _pack((MARK_FORM, first, step))
        return form

    def _array_piece(self, event: tuple[Any, ...]) -> _Piece:
        code = event[0]
        remembered = self._arrays.get(code)
        if remembered is None:
            return self._cut_map(SPAWN_FORM, event[2]) if code == SPAWN else self._cut_array(event)
        # A target or a source is left out of what is remembered, since a large room would seldom repeat one.
        position: int = REPEATING_CODES[code]
        reference = _encode(event[position]) if position and event[position] is not None else b""
        items = list(event)
        items[1] = None
        if reference:
            items[position] = 0
        key = tuple(items)
        piece = remembered.get(key)
        if piece is None:
            if len(remembered) >= _MOST_REMEMBERED:
                remembered.clear()
            form, body = self._cut_array(key)
            # The reference is the first hole, and the 0 that stood in for it took one byte.
            remembered[key] = piece = form, body[1:] if reference else body
        return piece[0], reference + piece[1] if piece[1] else reference

    def _cut_array(self, event: tuple[Any, ...]) -> _Piece:
        roles, template = ITEM_ROLES[event[0]], list(event)
        form: list[object] = [ARRAY_FORM, template]
        body: list[bytes] = []
        template[1] = None
        for position in range(2, len(event)):
            role, value = roles[position - 2], event[position]
            if role == "name" or value is None:
                continue
            way = self._way_for(value) if role == "value" else _way_for_whole(role, value)
            if way != _IN_FORM:
                template[position] = None
                form += position, way
                body.append(_written(way, value))
        return _pack(form), b"".join(body)

    def _cut_map(self, form_type: int, event: dict[str, Any]) -> _Piece:
        template = event.copy()
        form: list[object] = [form_type, template]
        body: list[bytes] = []
        for field, value in event.items():
            if field == "actor" and form_type == MAP_FORM:
                template[field] = None
            elif field != "event" and value is not None:
                # An actor's id stays out of forms even if it is one of the game's words, as forms outlive sight.
                way = ANY_VALUE if field == "actor" or field in REFERENCES else self._way_for(value)
                if way != _IN_FORM:
                    template[field] = None
                    form += field, way
                    body.append(_written(way, value))
        return _pack(form), b"".join(body)

    def _way_for(self, value: object) -> int:
        if isinstance(value, str):
            return _IN_FORM if value in self._words else ANY_VALUE
        if value in (0, 1):
            return _IN_FORM
        if isinstance(value, float) and abs(value) < _LARGEST_IN_THOUSANDTHS and round(value * 1000) / 1000 == value:
            return THOUSANDTHS
        return ANY_VALUE


def _way_for_whole(role: str, value: Any) -> int:
    if role == "position":
        return INT24 if -(1 << 23) <= value < 1 << 23 else ANY_VALUE
    if role == "velocity":
        return _IN_FORM if value == 0 else INT16 if -(1 << 15) <= value < 1 << 15 else ANY_VALUE
    if role == "facing":
        return UINT16 if 0 <= value < 1 << 16 else ANY_VALUE
    return ANY_VALUE


def _written(way: int, value: Any) -> bytes:
    if way == ANY_VALUE:
        return _encode(value)
    if way == THOUSANDTHS:
        return _pack(round(value * 1000))
    whole: int = value
    return (whole & 0xFFFFFF).to_bytes(3, "big") if way == INT24 else (whole & 0xFFFF).to_bytes(2, "big")


def _encode(value: object) -> bytes:
    return _SMALL_NUMBERS[value] if type(value) is int and 0 <= value < 256 else _pack(value)


def texts_in(data: object) -> set[str]:
    """Collect every key and every text in plain data."""
    if isinstance(data, dict):
        return texts_in(list(data)) | texts_in(list(data.values()))
    if isinstance(data, list | tuple):
        return {text for item in data for text in texts_in(item)}
    return {data} if isinstance(data, str) else set()
