"""Writes and reads the bytes of a chapter, which is one part of a match's recording.

A chapter is a run of MessagePack arrays. There are three kinds, which are told apart by their length:

    [tick, commands, events]
        A tick in plain form.
    [names, numbers]
        The tables of names and of actors' numbers that are needed to unpack the packed ticks that follow.
    [tick, commands, packed events, previous clips, other events]
        A tick in packed form. A packed `clip` event omits the clip that was playing before, so those clips are
        listed separately. The other events are those that no client was sent unchanged, each with its position.

When clients have just been sent a tick in packed form, that form costs far less to store than the plain one.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

import msgpack

from castline.host.journal.batch import unpack_all
from castline.host.replication.report import TickReport
from castline.protocol.emitted import Emitted, as_maps
from castline.protocol.packing import Packer
from castline.protocol.unpacking import Unpacker

_packer: Final = msgpack.Packer()
_pack: Final = _packer.pack
_header: Final = _packer.pack_array_header


class ChapterWriter:
    """Builds a match's current chapter in `data`, one tick at a time."""

    __slots__ = ("data", "_names", "_packer")

    def __init__(self, packed_names: bytes) -> None:
        self.data = bytearray()
        self._names = packed_names
        self._packer: Packer | None = None  # The packer whose tables were last written to this chapter.

    def add(
        self, tick: int, commands: Sequence[Mapping[str, Any]], events: list[Emitted], report: TickReport | None
    ) -> None:
        """Appends a tick. It is stored packed if `report` has packed events and the chapter has their tables."""
        packer, packed = report.packed if report and report.packed else (None, [])
        if report is None or packer is None or packer is not self._packer:
            self.data += _pack((tick, commands, as_maps(events)))
            self._packer = packer
            if packer is not None:
                self.data += _header(2) + self._names + _pack(packer.numbers)
            return
        if report.altered:
            packed = [event for index, event in enumerate(packed) if index not in report.altered]
        self.data += _pack((tick, commands, packed, packer.left_clips, report.unshown))

    def take(self) -> bytes:
        """Returns the finished chapter and begins an empty one."""
        data, self.data, self._packer = bytes(self.data), bytearray(), None
        return data


def read_ticks(chapter: bytes) -> Iterator[dict[str, Any]]:
    """Yields each tick of a chapter with its commands and its events, as the room gave them."""
    left_clips: list[Any] = []
    for entry in unpack_all(chapter):
        if len(entry) == 2:
            unpacker = Unpacker(entry[0], entry[1], lambda tick, actor, controller, layer: left_clips.pop(0))
            continue
        tick, commands, events, *rest = entry
        if rest:
            left_clips[:] = rest[0]
            events = [unpacker.unpack(tick, packed) for packed in events]
            for position, event in rest[1]:
                events.insert(position, event)
        yield {"tick": tick, "commands": commands, "events": events}
