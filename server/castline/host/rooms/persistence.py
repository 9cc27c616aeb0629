"""Keeps one room in the journal, so that the room can be recovered after a crash or on another server."""

from collections.abc import Mapping, Sequence
from typing import Any

from castline.host.journal.batch import Match
from castline.host.journal.journal import Journal
from castline.host.journal.recorder import Recorder
from castline.host.replication.report import TickReport
from castline.host.rooms.settings import RoomSettings, Setup
from castline.host.seats.roster import Roster
from castline.host.served_game import ServedGame
from castline.protocol.clock import NEVER
from castline.protocol.emitted import Emitted
from castline.sim.room import Room
from castline.sim.state.saving import save


class Persistence:
    """Decides what the journal is told of one match, and when. `recovery.py` reads the same data back."""

    __slots__ = ("recorder", "_journal", "_served_game", "_row", "_settings", "_room", "_roster")

    def __init__(
        self, journal: Journal, served_game: ServedGame, row: Match, settings: RoomSettings, room: Room, roster: Roster
    ) -> None:
        # With no data folder and no Redis, the journal keeps only the match's row, for its result.
        self.recorder = Recorder(journal, row, room, served_game.packed_names) if journal.backend else None
        self._journal = journal
        self._served_game = served_game
        self._row = row
        self._settings = settings
        self._room = room
        self._roster = roster

    @property
    def next_snapshot(self) -> int:
        """The tick on which a snapshot falls due."""
        return NEVER if self.recorder is None else self.recorder.next_snapshot

    def bring_snapshot_forward(self, ticks: int) -> None:
        if self.recorder is not None and self.recorder.next_snapshot != NEVER:
            self.recorder.next_snapshot -= ticks

    def store_all(self) -> None:
        """Puts the game, the match's row and a snapshot in the next commit, which is all that recovery needs."""
        journal = self._journal
        journal.pending.games[self._served_game.digest] = self._served_game.stored
        journal.pending.matches[self._row.match] = self._row
        if self.recorder is not None:
            journal.recorders[self._row.match] = self.recorder
            self.snapshot()

    def record_tick(
        self,
        commands: Sequence[Mapping[str, Any]],
        events: list[Emitted],
        seqs: list[tuple[int, int]],
        report: TickReport,
    ) -> None:
        """Records the tick that has just run. `seqs` pairs a player's number with the `seq` of a command that ran."""
        room, roster, recorder = self._room, self._roster, self.recorder
        if room.played == room.tick or roster.changed:
            changed_players = roster.take_changes() if roster.changed else []
            if recorder is not None:
                recorder.record(commands, events, seqs, changed_players, report)
        if recorder is not None and recorder.next_snapshot <= room.tick and recorder.take_snapshot_turn():
            self.snapshot()

    def snapshot(self) -> None:
        if self.recorder is None:
            return
        settings = self._settings
        self.recorder.snapshot(
            {
                "row": self._row,
                "settings": {"max_players": settings.max_players, "made_by_guest": settings.closes_when_empty},
                "labels": settings.setup.labels,
                "variables": settings.setup.variables,
                "data": settings.setup.data,
                "is_guest_room": settings.is_guest_room,
                "is_one_of_several": settings.is_one_of_several,
                "code": self._served_game.code_digest,
                "roster": self._roster.save(),
                "room": save(self._room),
            }
        )


def settings_in(snapshot: Mapping[str, Any]) -> RoomSettings:
    stored, labels = snapshot["settings"], snapshot.get("labels")
    return RoomSettings(
        stored["max_players"],
        Setup(labels, snapshot.get("variables", {}), snapshot.get("data", {})),
        closes_when_empty=stored["made_by_guest"],
        # In a snapshot that lacks this key, labels never changed, and a guest's room had none.
        is_guest_room=snapshot.get("is_guest_room", stored["made_by_guest"] and labels is None),
        is_one_of_several=snapshot.get("is_one_of_several", False),
    )
