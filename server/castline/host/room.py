"""A room on the clock: its seats, and the commands that wait for its next tick."""

import asyncio
import logging
import secrets
from collections.abc import Mapping
from itertools import count
from typing import Any

from castline.host.audience import Audience, TickReport
from castline.host.link import Link
from castline.host.seat import Seat, error_message
from castline.host.served import ServedGame
from castline.protocol import limits
from castline.protocol.codecs import Codec
from castline.protocol.errors import Refusal
from castline.protocol.events import Event
from castline.protocol.messages import REFUSED, Join
from castline.sim.room import Room

log = logging.getLogger("castline")


class HostedRoom:
    def __init__(self, name: str, served: ServedGame, seed: int, max_players: int, made_by_guest: bool) -> None:
        self.name = name
        self.match = secrets.token_hex(12)  # a name may be used again, and this never is
        self.served = served
        self.room = Room(served.game, seed)
        self.max_players = max_players
        self.seats: list[Seat] = []
        self.is_done = False
        self._made_by_guest = made_by_guest
        self._last_occupied = 0
        self._owners: dict[str, Seat] = {}
        self._audiences: dict[Codec, Audience] = {}
        self._guest_numbers = count(1)
        self._joining: list[Seat] = []
        self._leaving: list[tuple[int, Seat]] = []  # each with the tick after which its actor goes
        self._commands: list[Mapping[str, Any]] = []
        # Who hears of a command's failure, by the command's index.
        self._senders: dict[int, tuple[Seat, int | None]] = {}
        self._answers: dict[int, asyncio.Future[int]] = {}
        self._warned: set[str] = set()
        self._report = TickReport(self.room, [], self._owners)

    @property
    def players(self) -> int:
        return sum(seat.actor is not None for seat in self.seats)

    def join(self, link: Link, codec: Codec, join: Join) -> Seat:
        """The seat is welcomed at the end of the next tick."""
        if join.get("spectate"):
            if len(self.seats) - self.players >= limits.SPECTATORS:
                raise Refusal("room_full", f"the room is at its limit of {limits.SPECTATORS} spectators")
            seat = Seat(link, codec, None, join)
        else:
            if self.players >= self.max_players:
                raise Refusal("room_full", f"the room has its {self.max_players} players; try another, or spectate")
            seat = Seat(link, codec, self._unused_actor_id(), join)
        self.seats.append(seat)
        self._seat(seat)
        return seat

    def restart(self, served: ServedGame) -> None:
        """Begins a new match of another game, with the same clients."""
        self._answer_all(Refusal("room_closed", "the game was reloaded"))
        self.served, self.room, self.match = served, Room(served.game, self.room.seed), secrets.token_hex(12)
        self._owners, self._audiences, self._joining, self._leaving = {}, {}, [], []
        self._commands, self._senders, self._last_occupied = [], {}, 0
        for seat in self.seats:
            seat.paces = {}
            self._seat(seat)

    def _seat(self, seat: Seat) -> None:
        if seat.actor is not None:
            self._owners[seat.actor] = seat
            self.play(seat, {"do": "join", "name": seat.join.get("name")}, None)
        self._joining.append(seat)

    def leave(self, seat: Seat) -> None:
        """Its keys are let go on one tick, where others can see it, and its actor goes on the next."""
        seat.has_left = True
        self.seats.remove(seat)
        if seat in self._joining:
            self._joining.remove(seat)
        else:
            audience = self._audiences[seat.codec]
            audience.seats.remove(seat)
            if not audience.seats:
                del self._audiences[seat.codec]
        self.release_inputs(seat)
        if seat.actor is not None:
            self._leaving.append((self.room.tick + 1, seat))

    def owns_actor(self, seat: Seat) -> bool:
        return seat.actor is not None and self._owners.get(seat.actor) is seat

    def play(self, seat: Seat, command: dict[str, Any], seq: int | None) -> None:
        command["actor"] = seat.actor
        self._senders[len(self._commands)] = seat, seq
        self._commands.append(command)

    def release_inputs(self, seat: Seat) -> None:
        if self.owns_actor(seat):
            self._commands.append({"do": "release_inputs", "actor": seat.actor})

    def submit(self, command: Mapping[str, Any]) -> asyncio.Future[int]:
        """An admin's command. The answer is the tick that ran it, or its Refusal."""
        answer = self._answers[len(self._commands)] = asyncio.get_running_loop().create_future()
        self._commands.append(command)
        return answer

    def tick(self) -> None:
        if self._leaving:
            self._despawn_leavers()
        events = self.room.step(self._commands)
        if self.seats:
            self._last_occupied = self.room.tick
        elif self._made_by_guest:
            empty_for = self.room.tick - self._last_occupied
            self.is_done = empty_for >= limits.EMPTY_ROOM_SECONDS * self.room.game.tick_rate
        self._publish(events)

    def finish_scripts(self) -> None:
        """A last tick, where scripts are running. Commands that wait are not run."""
        if self.room.scripts.running:
            self._answer_all(Refusal("room_closed", f"the room {self.name!r} was closed"))
            self._publish(self.room.close())
            self.send()

    def _publish(self, events: list[Event]) -> None:
        for event in events:
            if "message" in event:
                self._pass_on(event)
        self._commands = []
        self._senders.clear()
        if self._answers:
            self._answer_all(None)
        self._report = TickReport(self.room, events, self._owners)
        for audience in self._audiences.values():
            audience.build(self._report)

    def send(self) -> None:
        """Follows `tick` before any socket is read."""
        for audience in self._audiences.values():
            audience.send()
        while self._joining:
            seat = self._joining[0]
            if seat.codec not in self._audiences:
                self._audiences[seat.codec] = Audience(seat.codec, self.room, self.served.indexes)
            self._audiences[seat.codec].welcome(seat, self._report, self.served.description)
            del self._joining[0]
        if self.room.match.is_over:
            self.is_done = True

    def close(self, refusal: Refusal, code: int) -> None:
        self._answer_all(refusal)
        for seat in list(self.seats):
            seat.dismiss(refusal, code)

    def _unused_actor_id(self) -> str:
        spawning = [command.get("actor") for command in self._commands if command["do"] in ("spawn", "join")]
        ids = (f"guest-{number}" for number in self._guest_numbers)
        return next(actor for actor in ids if actor not in self.room.actors and actor not in spawning)

    def _despawn_leavers(self) -> None:
        while self._leaving and self._leaving[0][0] <= self.room.tick:
            _, seat = self._leaving.pop(0)
            self._commands.append({"do": "leave", "actor": seat.actor})

    def _pass_on(self, event: Event) -> None:
        """A warning goes to the log, and an error to whoever gave the command."""
        if event["event"] == "warning":
            if (subject := event.get("callback") or event["message"]) not in self._warned:
                self._warned.add(subject)
                log.warning("room %s, tick %d: %s", self.name, event["tick"], event["message"])
            return
        refusal = Refusal(event["error"], event["message"])
        if (answer := self._answers.get(event["command"])) and not answer.done():
            answer.set_exception(refusal)
        elif sender := self._senders.get(event["command"]):
            seat, seq = sender
            if event["do"] != "join":
                seat.send(error_message(refusal, seq))
                return
            del self._owners[event["actor"]]
            if not seat.has_left:
                seat.dismiss(refusal, REFUSED)

    def _answer_all(self, refusal: Refusal | None) -> None:
        for answer in self._answers.values():
            if answer.done():
                continue
            if refusal is None:
                answer.set_result(self.room.tick)
            else:
                answer.set_exception(refusal)
        self._answers.clear()
