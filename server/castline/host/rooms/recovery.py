"""Rebuilds rooms from the journal, by loading each room's snapshot and replaying the commands that followed it.

A room can fail to come back in two ways. If its records are damaged, it is closed. If anything else fails, the fault
lies with today's code, and the room is kept as `kept.py` describes.
"""

import logging
import time
from dataclasses import replace
from functools import partial
from typing import Any

from castline.game.code.callbacks import Overrun
from castline.host.journal.batch import JournalDamage, Match, read_clocks, unseal
from castline.host.journal.store import Stored
from castline.host.rooms.hosted_room import HostedRoom, Services
from castline.host.rooms.kept import KeptRoom, KeptRooms
from castline.host.rooms.persistence import settings_in
from castline.host.rooms.settings import RoomSettings
from castline.host.served_game import ServedGame
from castline.host.served_games import ServedGames
from castline.host.stored_game import missing_later, missing_scripts, stored_game
from castline.host.watchdog import Watchdog
from castline.protocol.emitted import as_maps
from castline.protocol.errors import Refusal
from castline.sim.room import Room
from castline.sim.state.saving import load

log = logging.getLogger("castline")


def recover(services: Services, current: ServedGames, watchdog: Watchdog, kept: KeptRooms) -> list[HostedRoom]:
    """Rebuilds every room that was open when the server last ran. If any is lost, a copy of the journal is kept."""
    journal, stored, began = services.journal, services.journal.stored, time.monotonic()
    recovery = Recovery(services, stored, {served.digest: served for served in current}, current, watchdog)
    rooms, losses, rows = [], [], {row.match: row for row in stored.matches}
    if recovery.are_clocks_damaged:
        losses.append("the record of the rooms' clocks is damaged, so idle rooms may be some ticks behind")
    for match in {**rows, **stored.snapshots}:
        try:
            rooms.append(recovery.room(match, is_live=False))
        except (Exception, Overrun) as error:
            if match not in rows:
                losses.append(f"the room {match!r} cannot be recovered ({error})")
                journal.pending.snapshots[match] = None
            elif isinstance(error, JournalDamage):
                losses.append(f"the room {rows[match].room!r} cannot be recovered ({error})")
                journal.close_unrecovered(rows[match])
            else:
                kept.keep(KeptRoom(rows[match]), error)
                journal.spare(match, recovery.clocks.get(match), recovery.last_id(match))
    if losses:
        journal.set_aside("; ".join(losses))
    if rooms:
        log.info("rooms recovered: %d, in %.2f s", len(rooms), time.monotonic() - began)
    stored.snapshots, stored.tail = {}, []
    # Each recovered room has just taken a new snapshot, so it needs none of the old tail.
    journal.trim_tail(journal.last_id + 1)
    return rooms


class Recovery:
    """Rebuilds rooms from one reading of the store. It adds each game that it has to load to `games`."""

    def __init__(
        self, services: Services, stored: Stored, games: dict[str, ServedGame], current: ServedGames, watchdog: Watchdog
    ) -> None:
        self._services = services
        self._stored = stored
        self._current = current
        self._watchdog = watchdog
        self._games = games
        self._game_errors: dict[str, Exception] = {}  # A game that fails to load is not tried again for each room.
        # The id and the record of each row of the tail, by match.
        self._tails: dict[str, list[tuple[int, bytes]]] = {}
        for number, match, record in stored.tail:
            self._tails.setdefault(match, []).append((number, record))
        clocks = read_clocks(stored.clocks)
        self.clocks, self.are_clocks_damaged = clocks or {}, clocks is None

    def last_id(self, match: str) -> int:
        """The id of a match's last row in the tail, or 0 if it has none."""
        return max((number for number, _ in self._tails.get(match, ())), default=0)

    def room(self, match: str, is_live: bool) -> HostedRoom:
        """Rebuilds one room and readies it for its players to return. Raises whatever `rebuild` raises.

        `is_live` is True for a planned hand-over from another server, and False for a recovery after a crash or a
        restart. In a hand-over the players reconnect within moments, so the keys that they hold stay held. In a
        recovery nobody knows when they will be back, so their keys are released.
        """
        journal = self._services.journal
        chapters_before = len(journal.pending.chapters)
        try:
            hosted, is_replayed_on_changed_code = self._rebuild(match)
            hosted.finish_recovery(players_return_at_once=is_live)
        except BaseException:
            # Nothing of a failed attempt may be stored, since the room is to be tried again with other code.
            del journal.pending.chapters[chapters_before:]
            journal.recorders.pop(match, None)
            raise
        if is_replayed_on_changed_code:
            log.warning("room %s was replayed on changed code, so its last seconds may differ", hosted.name)
        is_current = any(served is hosted.served_game for served in self._current)
        if not is_current and (missing := missing_later(hosted.room.game)):
            names = ", ".join(missing)
            log.warning("room %s goes on, but its game file can start scripts that are gone: %s", hosted.name, names)
        return hosted

    def rebuild(self, match: str) -> HostedRoom:
        """Returns a room as the journal has it. Raises JournalDamage, or any other error if this code cannot run it."""
        return self._rebuild(match)[0]

    def _rebuild(self, match: str) -> tuple[HostedRoom, bool]:
        if match not in self._stored.snapshots:
            raise JournalDamage("its snapshot is missing")
        (saved,) = unseal(self._stored.snapshots[match])
        row = Match(*saved["row"])
        served = self._game(row.game)
        settings = self._settings(saved, served)
        has_code_changed = saved["code"] != served.code_digest
        room = load(served.game, saved["room"])
        if "labels" not in saved["room"]["match"]:  # An earlier release kept the labels only in the settings.
            room.match.labels = settings.setup.labels
        hosted = HostedRoom(self._services, served, row, room, settings)
        hosted.roster.load(saved["roster"])
        if (recorder := hosted.persistence.recorder) is not None:
            recorder.chapters = saved["chapters"]
        replay, replayed_seq = _Replay(hosted, self._watchdog, has_code_changed), saved["seq"]
        last_tick, last_seq = self.clocks.get(match, (-1, 0))
        for record in (record for number, record in self._tails.get(match, ()) if number > saved["after"]):
            (seq, tick), *entries = unseal(record)
            last_seq = max(last_seq, seq)
            if seq == replayed_seq + 1:
                replay.run(entries, tick)
                replayed_seq = seq
        # Records are replayed only while their numbers are consecutive, so a gap or a lost last record shows here.
        if last_seq > replayed_seq:
            raise JournalDamage("some of its commands are missing")
        replay.run([], last_tick)
        if recorder is not None:
            recorder.seq = replayed_seq
        if has_code_changed:
            _check_waiting_steps(room)
        return hosted, has_code_changed and room.played >= 0

    def _settings(self, saved: dict[str, Any], served: ServedGame) -> RoomSettings:
        """Reads a room's settings. Raises Refusal if the room needs the code of a game that is no longer served."""
        settings, game = settings_in(saved), served.game
        if game.name in self._current:
            return replace(settings, is_one_of_several=self._current.are_several)
        if settings.is_one_of_several and game.source.get("code"):
            raise Refusal("unknown_game", f"the game {game.name!r} is not served, and the room needs that game's code")
        return settings

    def _game(self, digest: str) -> ServedGame:
        if digest in self._game_errors:
            raise self._game_errors[digest].with_traceback(None)
        if digest not in self._games:
            try:
                self._games[digest] = stored_game(self._stored, digest, self._current)
            except Exception as error:
                self._game_errors[digest] = error
                raise
            log.info("some rooms keep another game file, %s; new rooms get the current one", digest[:12])
        return self._games[digest]


class _Replay:
    """Runs the ticks of one room again, from its snapshot on."""

    def __init__(self, hosted: HostedRoom, watchdog: Watchdog, has_code_changed: bool) -> None:
        self._hosted = hosted
        self._watchdog = watchdog
        self._has_code_changed = has_code_changed

    def run(self, entries: list[Any], last_tick: int) -> None:
        for tick, commands, seqs, players in entries:
            self._run_without_commands(tick - 1)
            self._watchdog.run(partial(self._step, commands))
            self._hosted.roster.replay(seqs, players)
        self._run_without_commands(last_tick)

    def _run_without_commands(self, until: int) -> None:
        room = self._hosted.room
        while room.tick < until and not room.match.is_over:
            room.skip_idle(until - 1)
            self._watchdog.run(partial(self._step, []))

    def _step(self, commands: list[Any]) -> None:
        """Replays one tick, and adds it to the recording again, since the unfinished chapter was only in memory."""
        events = self._hosted.room.advance(commands)
        # A script that cannot be started only gives a warning or an error. The replay would then go on without what
        # the script did when the players saw it.
        for event in as_maps(events) if self._has_code_changed else ():
            if event["event"] in ("warning", "error") and "unknown script" in event["message"]:
                raise Refusal("unknown_script", event["message"])
        if (recorder := self._hosted.persistence.recorder) is not None:
            recorder.add_to_chapter(commands, [event for event in events if event.event != "error"])


def _check_waiting_steps(room: Room) -> None:
    """Raises Refusal if a sequence that is under way has yet to start a script that the code lacks."""
    steps = [step for script in room.scripts.running.values() for step in script.steps or ()]
    if missing := missing_scripts(room.game, steps):
        raise Refusal("unknown_script", f"a sequence has yet to start scripts that are gone: {', '.join(missing)}")
