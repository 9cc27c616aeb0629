"""A simulated room together with what serving it takes.

    players and admins -> CommandInbox -> Room.advance -> Publisher   -> sockets
                                                       -> Persistence -> journal

A tick has two halves. `tick` steps the room and encodes its frames, and `send` writes those frames to the sockets. The
loop runs the first half of many rooms before the second half of any.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Final

from castline.host.journal.batch import Match
from castline.host.journal.journal import Journal
from castline.host.replication.publisher import Publisher
from castline.host.rooms.inbox import CommandInbox, Senders
from castline.host.rooms.persistence import Persistence
from castline.host.rooms.settings import RoomSettings
from castline.host.seats.roster import Player, Roster
from castline.host.seats.seat import error_message
from castline.host.seats.seating import Seating
from castline.host.served_game import ServedGame
from castline.host.telemetry.metrics import Metrics
from castline.protocol import limits
from castline.protocol.emitted import Emitted, MapEvent, as_maps
from castline.protocol.errors import Refusal
from castline.protocol.events import Event
from castline.protocol.limits import ServerLimits
from castline.sim.room import Room

log = logging.getLogger("castline")

# An observer is called at the end of each tick with the room and all of the tick's events, whoever may see them.
TickObserver = Callable[["HostedRoom", list[Event]], None]

_NEWS_FOR_BACKEND: Final = frozenset(("join", "leave", "ask", "answer", "notice"))


class RoomState(Enum):
    """Whether a room ticks, and if not, why."""

    RUNNING = auto()
    IDLE = auto()  # The room has no players and nothing to do, so the scheduler has taken it off the loop.
    ABANDONED = auto()  # Nobody is connected to this guest's room, so it is off the loop and its game stands still.
    PAUSED = auto()  # The server's lease has lapsed, so another server may be about to take the room.
    SUSPENDED = auto()  # The room has been saved for the next start or for another server, and must not change.
    DONE = auto()  # The match is over, or the room has been empty for too long. It closes after this tick's frames.


@dataclass(frozen=True, slots=True)
class Services:
    """What a host lends to each of its rooms."""

    limits: ServerLimits
    journal: Journal
    metrics: Metrics
    observer: TickObserver | None = None
    tell_backend: TickObserver | None = None  # This is given only the events that may concern the backend.


class HostedRoom:
    """One open room of a server. `room` is its simulation, and `row` describes its match in the journal."""

    def __init__(
        self, services: Services, served_game: ServedGame, row: Match, room: Room, settings: RoomSettings
    ) -> None:
        self.name = row.room
        self.settings = settings
        self.state = RoomState.RUNNING
        self.roster = Roster()
        self.inbox = CommandInbox()
        self.ran_at = 0.0  # The loop's clock at the last tick, for the cluster's log of who ran a room when.
        self._services = services
        self._is_guest_room = settings.is_guest_room
        self._has_refused_input = False
        self._begin_match(served_game, row, room)

    def _begin_match(self, served_game: ServedGame, row: Match, room: Room) -> None:
        services, roster = self._services, self.roster
        self.served_game = served_game
        self.row = row
        self.room = room
        self.publisher = Publisher(served_game, row.match, room, roster.owners, services.metrics)
        self.persistence = Persistence(services.journal, served_game, row, self.settings, room, roster)
        self.seating = Seating(room, roster, self.inbox, self.publisher, self.settings.max_players, services.limits)
        self._last_occupied = room.tick
        self._logged_warnings: set[str] = set()

    @property
    def labels(self) -> dict[str, str] | None:
        """The room's labels at this moment. From tick 0 on the simulation holds them, since commands change them."""
        return self.settings.setup.labels if self.room.tick < 0 else self.room.match.labels

    @property
    def is_halted(self) -> bool:
        """Whether the room may not tick at present, though it is still open."""
        return self.state is RoomState.PAUSED or self.state is RoomState.SUSPENDED

    @property
    def is_done(self) -> bool:
        return self.state is RoomState.DONE

    def finish_recovery(self, players_return_at_once: bool) -> None:
        """Readies a room that has been loaded from the journal, and whose players are therefore all disconnected."""
        self.seating.await_returns(keeps_inputs=players_return_at_once)
        self._last_occupied = self.room.tick
        self.persistence.store_all()

    def restart(self, served_game: ServedGame, row: Match, room: Room) -> None:
        """Begins a new match with the same players, after a reload or as a rematch."""
        self.inbox.refuse_all(Refusal("room_closed", "the room has started a new match"))
        self.seating.carry_over_to(room)
        self.settings = replace(self.settings, setup=replace(self.settings.setup, labels=self.labels))
        self.state = RoomState.RUNNING
        self._begin_match(served_game, row, room)
        self.persistence.store_all()
        self.seating.rejoin_all()

    def store_after_tick(self) -> None:
        """Stores the whole room once its next tick has run, when no player is half joined."""
        self.inbox.after_tick(lambda tick: self.persistence.store_all())

    def play(self, player: Player, command: dict[str, Any], seq: int | None) -> None:
        """Queues a player's command. Raises Refusal if a halted room has queued as many as it will."""
        if self.is_halted and len(self.inbox.commands) >= limits.PAUSED_COMMANDS:
            self._has_refused_input = True
            raise Refusal("paused", "the room is paused, and too many commands are already waiting; try again later")
        self.inbox.play(player, command, seq)

    # Ticking

    def next_work(self) -> int:
        """The first tick on which anything can happen, if no command comes before it."""
        if self.roster.players or self.settings.closes_when_empty or not self.inbox.is_empty:
            return self.room.tick + 1
        return min(self.room.next_work(), self.persistence.next_snapshot)

    def tick(self) -> None:
        room, roster = self.room, self.roster
        if roster.next_departure <= room.tick:
            self.seating.remove_departed()
        commands, senders = self.inbox.take()
        if room.tick < 0:
            commands += self.settings.setup.commands(room.game)
        events = room.advance(commands)
        if roster.players or (roster.holds and self.seating.promised()):
            self._last_occupied = room.tick
        elif self.settings.closes_when_empty:
            empty_ticks = room.tick - self._last_occupied
            if empty_ticks >= limits.EMPTY_ROOM_SECONDS * room.game.tick_rate:
                self.state = RoomState.DONE
        if room.space is not None and room.space.paths.work:
            self._charge_for_paths(room.space.paths.work)
        self._distribute(commands, senders, events)
        if self._services.observer is not None:
            self._services.observer(self, as_maps(events))

    def send(self) -> None:
        """Writes the tick's frames. No socket may be read between `tick` and this call, or seats could have changed."""
        self.publisher.send()
        if self.room.match.is_over:
            self.state = RoomState.DONE

    def finish_scripts(self) -> None:
        """Runs a last tick that only ends the running scripts, so that their clean-up code runs and is heard."""
        if self.room.scripts.running:
            self.inbox.refuse_all(Refusal("room_closed", f"the room {self.name!r} was closed"))
            closing: list[Mapping[str, Any]] = [{"do": "close"}]
            self._distribute(closing, {}, self.room.advance(closing))
            self.send()

    # Standing still

    @property
    def is_abandoned(self) -> bool:
        """Whether this is a guest's room that nobody is connected to, and that has no command to run."""
        return self._is_guest_room and not self.publisher.has_seats and self.inbox.is_empty

    def ticks_to_deadline(self) -> int:
        """How long an abandoned room may stand still before it must remove a player, take a snapshot or close."""
        deadline = min(self.roster.next_departure, self.persistence.next_snapshot)
        if not self.roster.players:
            deadline = min(deadline, self._last_occupied + limits.EMPTY_ROOM_SECONDS * self.room.game.tick_rate)
        return deadline - self.room.tick

    def bring_deadlines_forward(self, ticks: int) -> None:
        """Accounts for the time that the room stood still, since its deadlines are tick numbers."""
        self.roster.bring_departures_forward(ticks)
        self.persistence.bring_snapshot_forward(ticks)
        if not self.roster.players:
            self._last_occupied -= ticks

    # Pausing

    def miss_tick(self) -> None:
        """Takes the place of a tick that the room may not run."""
        if self.state is not RoomState.SUSPENDED:
            self.state = RoomState.PAUSED
        self.inbox.withdraw_admin_commands()

    def resume(self) -> None:
        self.state = RoomState.RUNNING
        if self._has_refused_input:
            # One of the refused commands may have released a key, which would otherwise stay held.
            for player in self.roster.players.values():
                self.seating.release_inputs(player)
                if player.seat is not None:
                    player.seat.send({"type": "released"})
            self._has_refused_input = False

    # What follows a step

    def _distribute(self, commands: list[Mapping[str, Any]], senders: Senders, events: list[Emitted]) -> None:
        """Passes a step's outcome to the log, the players, the journal and the admins who wait for it."""
        seqs = []
        for player, seq in senders.values():
            player.is_arriving = False
            if seq is not None:
                player.seq = seq
                seqs.append((player.number, seq))
        failures: dict[int, Event] = {}
        news: list[Event] = []
        for emitted in events:
            if not isinstance(emitted, MapEvent):
                continue
            name, event = emitted.event, emitted.fields
            if name == "warning":
                self._log_warning(event)
            elif name == "rename":
                self.roster.note_name(event["actor"], event["name"])
            elif name in _NEWS_FOR_BACKEND:
                news.append(event)
            elif name == "error":
                failures[event["command"]] = event
                if event["command"] in senders:
                    self._tell_sender(event, *senders[event["command"]])
        if failures:
            # A command that failed has changed nothing, so neither it nor its error is broadcast or recorded.
            commands = [command for index, command in enumerate(commands) if index not in failures]
            events = [event for event in events if event.event != "error"]
        report = self.publisher.prepare(events)
        self.persistence.record_tick(commands, events, seqs, report)
        if news and self._services.tell_backend is not None:
            self._services.tell_backend(self, news)
        self.inbox.answer(self.room.tick, failures)

    def _charge_for_paths(self, work_by_actor: dict[str, int]) -> None:
        """Charges players for their searches, and ends a walk that searched again while its player was over the limit.

        A dash or a door makes a walk search again with no new `go_to`, so holding that command back is not enough.
        """
        share_of_tick = limits.PATH_WORK_PER_SECOND / self.room.game.tick_rate
        for actor, work in work_by_actor.items():
            if (player := self.roster.owners.get(actor)) is not None:
                if work > share_of_tick and player.path_limit.spend(self.ran_at, 0) > 0:
                    self.inbox.order({"do": "go_to", "actor": actor, "at": None})
                player.path_limit.spend(self.ran_at, work)
        work_by_actor.clear()

    def _log_warning(self, warning: Event) -> None:
        """Logs each warning once in a match, since a fault in a game tends to repeat on every tick."""
        subject = warning.get("callback") or warning["message"]
        if subject not in self._logged_warnings:
            self._logged_warnings.add(subject)
            log.warning("room %s, tick %d: %s", self.name, warning["tick"], warning["message"])

    def _tell_sender(self, error: Event, player: Player, seq: int | None) -> None:
        refusal = Refusal(error["error"], error["message"])
        self._services.metrics.refusals[refusal.error] += 1
        if error["do"] == "join":
            self.seating.refuse_arrival(player, error["actor"], refusal)
        elif player.seat is not None:
            player.seat.send(error_message(refusal, seq))
