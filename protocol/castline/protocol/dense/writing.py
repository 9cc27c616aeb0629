"""Puts pieces together into dense ticks, for clients that have all been sent the same forms."""

from collections.abc import Callable
from typing import Final

import msgpack

from castline.protocol.dense import layout

_pack: Final[Callable[[object], bytes]] = msgpack.Packer().pack
_BYTES: Final = [bytes([value]) for value in range(256)]
NO_ACTOR: Final = _pack(None)


class FormTable:
    """The forms that one audience has been sent, each with its number."""

    __slots__ = ("numbers",)

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}

    def define(self, parts: list[bytes], form: bytes) -> int:
        """Return a form's number. If the form is new, first append its definition to `parts`."""
        number = self.numbers.get(form, -1)
        if number < 0:
            if len(self.numbers) >= layout.MOST_FORMS:
                self.numbers.clear()  # The numbers are given out again, and clients replace the old forms.
            number = self.numbers[form] = len(self.numbers)
            parts += _BYTES[layout.NEW_FORM], _pack(number), form
        return number


def head(number: int, has_actor: bool) -> bytes:
    """Return the bytes that begin an entry with the form of this number."""
    flag = layout.HAS_ACTOR if has_actor else 0
    if number < layout.SHORT_FORMS:
        return _BYTES[flag + number]
    beyond = number - layout.SHORT_FORMS
    return _BYTES[flag + layout.SHORT_FORMS + beyond // 256] + _BYTES[beyond % 256]


def tick_start(tick: int, last_heard: int, ack: int | None) -> bytes:
    """Return the bytes that begin a tick, for a client that has heard the tick `last_heard` or a later one."""
    flags, rest = tick % layout.TICK_CYCLE, b""
    if tick - last_heard >= layout.TICK_CYCLE:
        flags, rest = flags + layout.HAS_TICK, _pack(tick)
    if ack is not None:
        return _BYTES[flags + layout.HAS_ACK] + rest + _pack(ack)
    return _BYTES[flags] + rest


def whole_event(packed: object) -> bytes:
    """Return an entry that needs no form, for an event that only one client of an audience is sent."""
    return _BYTES[layout.WHOLE_EVENT] + _pack(packed)


def whole_state(state: object) -> bytes:
    return _BYTES[layout.WHOLE_STATE] + _pack(state)
