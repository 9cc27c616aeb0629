"""Writes one match to the journal as it is played."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, Final

import msgpack

from castline.host.journal.batch import Chapter, Match, seal
from castline.host.journal.chapters import ChapterWriter
from castline.host.journal.journal import Journal
from castline.host.replication.report import TickReport
from castline.protocol.clock import NEVER
from castline.protocol.emitted import Emitted
from castline.sim.room import Room

_pack: Final = msgpack.Packer().pack
_FEWEST_ACTORS: Final = 16  # A smaller room counts as this size, so that it does not take snapshots too often.


class Recorder:
    """Records one match. Its commands go to the tail for recovery, and with their events to chapters for recordings.

    The events are stored rather than simulated again later, so that a recording shows what players were really sent,
    even after the game or the server has changed.
    """

    __slots__ = (
        "row",
        "room",
        "seq",
        "chapters",
        "first_id",
        "next_snapshot",
        "chapter",
        "_journal",
        "_entries",
        "_events",
    )

    def __init__(self, journal: Journal, row: Match, room: Room, packed_names: bytes) -> None:
        self.row = row
        self.room = room
        self.seq = 0  # Counts this match's records in the tail, so that recovery notices a missing one.
        self.chapters = 0  # How many chapters have been finished.
        self.first_id = 0  # The id of this match's first row in the tail since its snapshot, or 0 if there is none.
        self.next_snapshot = NEVER  # The tick on which a snapshot falls due.
        self.chapter = ChapterWriter(packed_names)
        self._journal = journal
        self._entries: list[bytes] = []  # The encoded ticks that are yet to be added to the tail.
        self._events = 0  # How many events and commands there have been since the snapshot.

    def record(
        self,
        commands: Sequence[Mapping[str, Any]],
        events: list[Emitted],
        seqs: list[tuple[int, int]],
        players: list[tuple[int, dict[str, Any] | None]],
        report: TickReport,
    ) -> None:
        """Records the tick that has just run. `commands` must not include those that failed.

        `seqs` and `players` are the tick's changes to the roster, which recovery passes to `Roster.replay`.
        """
        room = self.room
        if self.next_snapshot == NEVER:
            self.next_snapshot = room.tick + self._journal.settings.snapshot_seconds * room.game.tick_rate
        if commands or players:
            self._entries.append(_pack((room.tick, commands, seqs, players)))
        elif not events:
            return
        self._journal.dirty[self] = None
        self.add_to_chapter(commands, events, report)
        if self._events > self._journal.settings.snapshot_events * max(_FEWEST_ACTORS, len(room.actors)):
            self.next_snapshot = room.tick

    def add_to_chapter(
        self, commands: Sequence[Mapping[str, Any]], events: list[Emitted], report: TickReport | None = None
    ) -> None:
        """Adds the tick that has just run to the recording, but not to the tail. Recovery calls this as it replays."""
        if commands or events:
            self.chapter.add(self.room.tick, commands, events, report)
            self._events += len(events) + len(commands)
            # A chapter may end between two snapshots. After a crash, recovery replays the ticks since the snapshot and
            # writes its own chapters over any such chapter.
            if len(self.chapter.data) > self._journal.settings.chapter_bytes:
                self._end_chapter()

    def flush_commands(self) -> None:
        """Moves the ticks that were recorded since the last call into the pending batch, as one row of the tail."""
        journal = self._journal
        self.seq += 1
        journal.last_id += 1
        self.first_id = self.first_id or journal.last_id
        record = seal(_pack((self.seq, self.room.tick)) + b"".join(self._entries))
        journal.pending.tail.append((journal.last_id, self.row.match, record))
        self._entries = []

    def take_snapshot_turn(self) -> bool:
        """Uses up one of the snapshots that the journal allows in this beat. Returns False if none was left."""
        self._journal.snapshots_left -= 1
        return self._journal.snapshots_left >= 0

    def snapshot(self, saved: dict[str, Any]) -> None:
        """Stores `saved` as the match's snapshot, after which its earlier rows in the tail are no longer needed."""
        self._reset_tail()
        record = _pack({**saved, "seq": self.seq, "chapters": self.chapters, "after": self._journal.last_id})
        self._journal.pending.snapshots[self.row.match] = seal(record)

    def close(self) -> None:
        """Finishes the last chapter and deletes the snapshot, so that the room will not be recovered."""
        self._reset_tail()
        self._journal.pending.snapshots[self.row.match] = None
        self._journal.recorders.pop(self.row.match, None)

    def leave(self) -> None:
        """Stops recording and deletes nothing, because the match goes on at another server."""
        self._journal.dirty.pop(self, None)
        self._journal.recorders.pop(self.row.match, None)

    def _end_chapter(self) -> None:
        if self.chapter.data:
            self._journal.pending.chapters.append(
                Chapter(self.row.match, self.chapters, time.time(), self.chapter.take())
            )
            self.chapters += 1

    def _reset_tail(self) -> None:
        self._end_chapter()
        self._journal.dirty.pop(self, None)
        self._entries, self._events, self.first_id, self.next_snapshot = [], 0, 0, NEVER
