"""All the rooms of a process."""

import logging
import re
import secrets
from collections.abc import Callable
from functools import partial

from castline.game.callbacks import Overrun
from castline.game.problems import quote
from castline.game.specs import Game
from castline.host.loop import Job, TickLoop
from castline.host.results import Results
from castline.host.room import HostedRoom
from castline.host.served import ServedGame
from castline.host.watchdog import Watchdog
from castline.host.webhook import Webhook
from castline.protocol import limits
from castline.protocol.commands import ID_PATTERN, ID_RULE
from castline.protocol.errors import Refusal
from castline.protocol.messages import NORMAL_CLOSE, SERVER_FAULT, SERVICE_RESTART

log = logging.getLogger("castline")


class Host:
    def __init__(
        self, game: Game, *, allow_guests: bool, loop: TickLoop | None = None, webhook: Webhook | None = None
    ) -> None:
        self.served = ServedGame(game)
        self.allow_guests = allow_guests
        self.loop = loop or TickLoop()
        self.rooms: dict[str, HostedRoom] = {}
        self.results = Results(webhook)
        self._jobs: dict[str, Job] = {}
        self._watchdog = Watchdog()
        self._is_started = False

    def start(self) -> None:
        if not self._is_started:
            self._is_started = True
            self.loop.start()
            self._watch_code()

    def stop(self) -> None:
        for room in list(self.rooms.values()):
            self.close(room, code=SERVICE_RESTART)
        self._is_started = False
        self.loop.stop()
        self._watchdog.stop()
        self.results.stop()

    def restart(self, game: Game) -> None:
        """For development: every room starts over with this game, and keeps its clients."""
        self.served = ServedGame(game)
        self._watch_code()
        for room in list(self.rooms.values()):
            self._finish_scripts(room)
            self.loop.cancel(self._jobs[room.name])
            room.restart(self.served)
            room.is_done = False
            self._schedule(room)

    def find(self, name: str) -> HostedRoom:
        room = self.rooms.get(name)
        if room is None:
            raise Refusal("unknown_room", f"there is no room {quote(name)}")
        return room

    def open(
        self,
        name: str | None,
        seed: int | None = None,
        max_players: int = limits.DEFAULT_PLAYERS,
        *,
        made_by_guest: bool = False,
    ) -> HostedRoom:
        name = secrets.token_hex(8) if name is None else name
        if not re.fullmatch(ID_PATTERN, name):
            raise Refusal("invalid", f"a room's name is {ID_RULE}")
        if name in self.rooms:
            raise Refusal("room_exists", f"there is already a room {name!r}")
        if len(self.rooms) >= limits.ROOMS:
            raise Refusal("server_full", f"the server is at its limit of {limits.ROOMS:,} rooms")
        seed = secrets.randbits(32) if seed is None else seed
        room = self.rooms[name] = HostedRoom(name, self.served, seed, max_players, made_by_guest)
        self._schedule(room)
        log.info("room %s opened", name)
        if not made_by_guest:  # a guest's join is part of tick 0
            self._run(room, room.tick)
            self._run(room, room.send)
        return room

    def close(self, room: HostedRoom, refusal: Refusal | None = None, code: int = NORMAL_CLOSE) -> None:
        del self.rooms[room.name]
        self.loop.cancel(self._jobs.pop(room.name))
        if code != SERVER_FAULT:
            self._finish_scripts(room)
        if (result := room.room.match.result) is not None:
            self.results.add({"room": room.name, "match": room.match, "game": room.room.game.name, **result})
        why = "was closed" if result is None else "has played its match to the end"
        room.close(refusal or Refusal("room_closed", f"the room {room.name!r} {why}"), code)
        log.info("room %s closed", room.name)

    def _watch_code(self) -> None:
        if self._is_started and self.served.game.code.sources:
            self._watchdog.start()

    def _schedule(self, room: HostedRoom) -> None:
        tick, send = partial(self._run, room, room.tick), partial(self._run, room, room.send)
        self._jobs[room.name] = self.loop.every(room.room.game.tick_rate, tick, send)

    def _finish_scripts(self, room: HostedRoom) -> None:
        if not self._survives(room, room.finish_scripts):
            self._survives(room, room.room.abandon)

    def _run(self, room: HostedRoom, stage: Callable[[], None]) -> None:
        if self.rooms.get(room.name) is not room:
            return
        if not self._survives(room, stage):
            self._survives(room, room.room.abandon)
            self.close(room, Refusal("room_failed", "the room failed and was closed; see the log"), SERVER_FAULT)
        elif room.is_done and stage == room.send:
            self.close(room)

    def _survives(self, room: HostedRoom, stage: Callable[[], None]) -> bool:
        try:
            self._watchdog.run(stage)
        except (Exception, Overrun):
            log.exception("room %s failed on tick %d", room.name, room.room.tick)
            return False
        return True
