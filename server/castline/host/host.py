"""All the rooms of a process."""

import logging
import re
import secrets
from collections.abc import Callable
from functools import partial

from castline.game.problems import quote
from castline.game.specs import Game
from castline.host.loop import Job, TickLoop
from castline.host.room import HostedRoom
from castline.host.served import ServedGame
from castline.protocol import limits
from castline.protocol.commands import ID_PATTERN, ID_RULE
from castline.protocol.errors import Refusal
from castline.protocol.messages import NORMAL_CLOSE, SERVER_FAULT

log = logging.getLogger("castline")


class Host:
    def __init__(self, game: Game, *, allow_guests: bool, loop: TickLoop | None = None) -> None:
        self.served = ServedGame(game)
        self.allow_guests = allow_guests
        self.loop = loop or TickLoop()
        self.rooms: dict[str, HostedRoom] = {}
        self._jobs: dict[str, Job] = {}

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
        self._jobs[name] = self.loop.every(
            self.served.game.tick_rate, partial(self._run, room, room.tick), partial(self._run, room, room.send)
        )
        log.info("room %s opened", name)
        return room

    def close(self, room: HostedRoom, refusal: Refusal | None = None, code: int = NORMAL_CLOSE) -> None:
        del self.rooms[room.name]
        self.loop.cancel(self._jobs.pop(room.name))
        room.close(refusal or Refusal("room_closed", f"the room {room.name!r} was closed"), code)
        log.info("room %s closed", room.name)

    def _run(self, room: HostedRoom, stage: Callable[[], None]) -> None:
        try:
            stage()
        except Exception:
            log.exception("room %s failed on tick %d", room.name, room.room.tick)
            self.close(room, Refusal("room_failed", "the room failed and was closed; see the log"), SERVER_FAULT)
            return
        if room.is_abandoned:
            self.close(room)
