"""Expands dense ticks to packed ticks."""

from collections.abc import Callable
from typing import Any

import msgpack

from castline.protocol.codecs import MESSAGEPACK
from castline.protocol.dense import layout
from castline.protocol.generated.packers import SPAWN

# This is told of each event or state that is read, with whether it is a state and with the bytes that it took.
OnEntry = Callable[[Any, bool, int], None]


class Expander:
    """Decodes the messages of one MessagePack socket, in either subprotocol. It must be given all of them, in order."""

    def __init__(self, on_entry: OnEntry | None = None) -> None:
        self._on_entry = on_entry
        self._forms: dict[int, list[Any]] = {}
        self._tick = 0
        self._data = b""
        self._position = 0
        self._unpacker: Any = None  # This reads the values of the current tick that are longer than two bytes.

    def decode(self, payload: bytes) -> Any:
        """Return a message as `castline.v1.msgpack` would have carried it."""
        if payload and payload[0] < layout.FIRST_OTHER_MESSAGE:
            return self._expand(payload)
        message = MESSAGEPACK.decode(payload)
        if isinstance(message, list):
            self._tick = message[0]
            self._report_entries(message)
        elif isinstance(message, dict) and message.get("type") == "welcome":
            self._tick, self._forms = message["tick"], dict(enumerate(message.pop("forms", ())))
        return message

    def _report_entries(self, tick: list[Any]) -> None:
        if self._on_entry is not None:
            for event in tick[1]:
                self._on_entry(event, False, len(MESSAGEPACK.encode(event)))
            for state in tick[3] if len(tick) > 3 else ():
                self._on_entry(state, True, len(MESSAGEPACK.encode(state)))

    def _expand(self, data: bytes) -> list[Any]:
        self._data, self._position, self._unpacker = data, 1, None
        flags = data[0]
        self._tick = self._value() if flags & layout.HAS_TICK else self._tick + (flags - self._tick) % layout.TICK_CYCLE
        ack = self._value() if flags & layout.HAS_ACK else None
        events: list[Any] = []
        states: list[Any] = []
        actor, start = None, self._position
        while self._position < len(data):
            head = self._byte()
            number = head % layout.HAS_ACTOR
            if number == layout.NEW_FORM:
                number = self._value()
                self._forms[number] = self._value()
                continue
            if number >= layout.WHOLE_STATE:
                is_state, entry = number == layout.WHOLE_STATE, self._value()
            else:
                if number >= layout.SHORT_FORMS:
                    number = layout.SHORT_FORMS + 256 * (number - layout.SHORT_FORMS) + self._byte()
                if head >= layout.HAS_ACTOR:
                    actor = self._value()
                form = self._forms[number]
                is_state, entry = form[0] == layout.STATE_FORM, self._fill(form, actor)
            (states if is_state else events).append(entry)
            if self._on_entry is not None:
                self._on_entry(entry, is_state, self._position - start)
                start = self._position
        if states:
            return [self._tick, events, ack, states]
        return [self._tick, events] if ack is None else [self._tick, events, ack]

    def _fill(self, form: list[Any], actor: Any) -> Any:
        form_type: int = form[0]
        if form_type == layout.MARK_FORM:
            return form[1] + form[2] * actor
        if form_type == layout.STATE_FORM:
            return _changed(form[1], self._value(), form[2])
        event = form[1].copy()
        for index in range(2, len(form), 2):
            event[form[index]] = self._hole(form[index + 1])
        if form_type == layout.SPAWN_FORM:
            return [SPAWN, actor, event]
        event[1 if form_type == layout.ARRAY_FORM else "actor"] = actor
        return event

    def _hole(self, way: int) -> Any:
        if way == layout.ANY_VALUE:
            return self._value()
        if way == layout.THOUSANDTHS:
            return self._value() / 1000
        start = self._position
        self._position += 3 if way == layout.INT24 else 2
        return int.from_bytes(self._data[start : self._position], "big", signed=way != layout.UINT16)

    def _byte(self) -> int:
        self._position += 1
        return self._data[self._position - 1]

    def _value(self) -> Any:
        """Read one MessagePack value. Nearly all are small whole numbers, which need no call to the library."""
        tag = self._byte()
        if tag < 0x80:
            return tag
        if tag == 0xCC:
            return self._byte()
        if self._unpacker is None:
            self._unpacker = msgpack.Unpacker(read_size=len(self._data), max_buffer_size=0)
            self._unpacker.feed(self._data)
        self._unpacker.read_bytes(self._position - 1 - self._unpacker.tell())
        value = self._unpacker.unpack()
        self._position = self._unpacker.tell()
        return value


def _changed(old: Any, change: Any, words: list[str]) -> Any:
    """Apply a change to a part of a state. The result shares its unchanged parts with `old`."""
    if not isinstance(change, list):
        return change[layout.AS_IT_IS] if isinstance(change, dict) else change
    pairs = list(zip(change[::2], change[1::2], strict=True))
    if isinstance(old, list):
        items = old.copy()
        for position, inner in pairs:
            items[position : position + 1] = [_changed(old[position] if position < len(old) else None, inner, words)]
        return items
    fields = old.copy() if isinstance(old, dict) else {}
    for word, inner in pairs:
        key = words[word] if isinstance(word, int) else word
        if inner == {}:
            del fields[key]
        else:
            fields[key] = _changed(fields.get(key), inner, words)
    return fields
