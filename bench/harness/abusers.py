"""The kinds of abuse that `bench.abuse` measures. Each is aimed only at the server that the benchmark has started."""

import asyncio
import os
import socket
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress
from itertools import count
from typing import Any, ClassVar, Final

from websockets.frames import Frame, Opcode

from bench.harness.player import Player, connect
from bench.harness.servers import DUEL, Castline
from castline.client import Admin, CastlineError
from castline.protocol.codecs import DENSE, JSON, MESSAGEPACK, Codec

_JOINS_PER_SECOND: Final = 30

Work = Coroutine[Any, Any, None]


class Abuse(ABC):
    """Clients that misbehave while ordinary players play `game` in `rooms` rooms."""

    game = DUEL
    rooms = 32
    joins_per_second: ClassVar[int | None] = None  # Without this limit, the server sets none for loopback.

    def __init__(self, server: Castline) -> None:
        self.tally = Counter[str]()
        self._server = server
        self._clients: list[Player] = []

    @abstractmethod
    async def prepare(self) -> list[Work]:
        """Set the abuse up, and return the work that carries it on until it is cancelled."""

    async def harm(self) -> str | None:
        """Describe any harm that the gaps between ticks do not show. This is called while the abuse goes on."""
        return None

    def disconnect(self) -> None:
        for client in self._clients:
            client.transport.abort()

    async def connect(self, room: str, codec: Codec = DENSE) -> Player:
        client = await connect(self._server.port, f"/v1/rooms/{room}/ws", codec.subprotocol, codec.encode)
        self._clients.append(client)
        return client

    async def join(self, room: str, codec: Codec = DENSE, **fields: object) -> tuple[Player, bool]:
        """Connect to a room, and return the client and whether the server let it join."""
        client = await self.connect(room, codec)
        client.write(codec.encode({"type": "join", **fields}))
        return client, codec.decode(await client.first_message)["type"] == "welcome"

    async def flood(self, client: Player, data: bytes, pause: float, what: str) -> None:
        """Send `data` repeatedly until the server drops the client, and count the bytes under the label `what`."""
        while not client.is_lost:
            if client.transport.get_write_buffer_size() < 100_000:
                client.transport.write(data)
                self.tally[what] += len(data)
            await asyncio.sleep(pause)


class Floods(Abuse):
    """Four clients flood, send garbage, never read and send a byte a second, while 200 join and leave with no pause."""

    joins_per_second = _JOINS_PER_SECOND
    _CHURNERS: Final = 200

    async def prepare(self) -> list[Work]:
        room_count = len(await self._server.ticks())
        flooder, garbage_sender, trickler, non_reader = [
            (await self.join(f"room-{number % room_count}", snapshots=number == 3))[0] for number in range(4)
        ]
        non_reader.transport.pause_reading()
        press = _frame(MESSAGEPACK.encode({"type": "input", "input": "attack", "value": 1}))
        return [
            self.flood(flooder, press * 1000, 0.01, "bytes of inputs"),
            self.flood(garbage_sender, b"".join(_frame(os.urandom(50)) for _ in range(1000)), 0.01, "bytes of garbage"),
            self.flood(non_reader, press, 0.5, "bytes from one that never reads"),
            self._trickle(trickler),
            *(self._churn(f"room-{number % room_count}") for number in range(self._CHURNERS)),
        ]

    async def _trickle(self, client: Player) -> None:
        """Send a message at one byte a second, which leaves the server holding an unfinished frame."""
        for byte in _frame(MESSAGEPACK.encode({"type": "ping", "id": "x" * 100})):
            client.transport.write(bytes([byte]))
            await asyncio.sleep(1)

    async def _churn(self, room: str) -> None:
        while True:
            with suppress(OSError):
                client, is_welcome = await self.join(room)
                self.tally["joins" if is_welcome else "joins refused"] += 1
                client.close(1000)


class _Sink(asyncio.Protocol):
    """Counts a client's bytes and parses none, so that large welcomes do not delay the players in this process."""

    received = 0

    def data_received(self, data: bytes) -> None:
        self.received += len(data)


class JoinBursts(Abuse):
    """170 spectators open sockets to a room of 500 idle actors and all join at once, again and again."""

    _ACTORS: Final = 500
    _SPECTATORS: Final = 170
    _STAY_SECONDS: Final = 3

    async def prepare(self) -> list[Work]:
        async with Admin(self._server.url, self._server.token) as admin:
            await admin.create_room("crowded")
            for first in range(0, self._ACTORS, 20):
                spawns = (admin.command("crowded", "spawn", f"idle-{first + n}", kind="knight") for n in range(20))
                await asyncio.gather(*spawns)
        client, _ = await self.join("crowded", JSON, spectate=True)
        client.close(1000)
        return [self._burst(welcome_size=len(client.first_message.result()))]

    async def harm(self) -> str | None:
        return None if self.tally["welcomed"] and not self.tally["not welcomed"] else "a spectator got no welcome"

    async def _burst(self, welcome_size: int) -> None:
        while True:
            sinks = {await self.connect("crowded", JSON): _Sink() for _ in range(self._SPECTATORS)}
            for client, sink in sinks.items():
                client.transport.set_protocol(sink)
                client.write(JSON.encode({"type": "join", "spectate": True}))
            await asyncio.sleep(self._STAY_SECONDS)
            for client, sink in sinks.items():
                # Welcomes differ a little in size, since their clips' times have more or fewer digits.
                self.tally["welcomed" if sink.received > 0.9 * welcome_size else "not welcomed"] += 1
                client.close(1000)


class AbandonedRooms(Abuse):
    """One address opens guests' rooms of the moba as fast as it may, and drops each link."""

    game = DUEL.parent / "moba" / "game.yaml"
    rooms = 4
    joins_per_second = _JOINS_PER_SECOND

    async def prepare(self) -> list[Work]:
        return [self._open_rooms()]

    async def harm(self) -> str | None:
        async with Admin(self._server.url, self._server.token) as admin:
            try:
                await admin.join_match("ana", "bo")
            except CastlineError as error:
                return f"a party was refused: {error}"
        return None

    async def _open_rooms(self) -> None:
        async with asyncio.TaskGroup() as openings:
            for number in count():
                openings.create_task(self._open_room(f"abandoned-{number}"))
                await asyncio.sleep(1 / _JOINS_PER_SECOND)

    async def _open_room(self, room: str) -> None:
        client, is_welcome = await self.join(room)
        self.tally["rooms opened" if is_welcome else "rooms refused"] += 1
        client.transport.abort()


class SkillFlood(Abuse):
    """One player of souls sends `use` and `stop` 900 times a second, beside a player on a 2 Mbit/s link."""

    game = DUEL.parent / "souls" / "game.yaml"
    rooms = 4
    _LINK_BYTES_PER_SECOND: Final = 2_000_000 / 8
    _slow_client: Player

    async def prepare(self) -> list[Work]:
        flooder, _ = await self.join("small")
        self._slow_client, _ = await self.join("small", JSON)
        # A large receive buffer would hide megabytes of backlog from the server.
        self._slow_client.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32 * 1024)
        pair = b"".join(_frame(MESSAGEPACK.encode({"type": do, "skill": "block"})) for do in ("use", "stop"))
        return [self.flood(flooder, pair * 9, 0.02, "bytes of commands"), self._read_slowly()]

    async def harm(self) -> str | None:
        async with Admin(self._server.url, self._server.token) as admin:
            is_connected = [player["connected"] for player in await admin.players("small")]
        return None if is_connected == [True, True] else "the player on the slow link was dropped"

    async def _read_slowly(self) -> None:
        client, counted = self._slow_client, 0
        while not client.is_lost:
            client.transport.pause_reading()
            fresh, counted = client.bytes_received - counted, client.bytes_received
            self.tally["bytes to the slow link"] += fresh
            await asyncio.sleep(fresh / self._LINK_BYTES_PER_SECOND)
            if not client.transport.is_closing():
                client.transport.resume_reading()
            await asyncio.sleep(0.002)


def _frame(payload: bytes) -> bytes:
    return Frame(Opcode.BINARY, payload).serialize(mask=True)


ABUSES: Final[dict[str, type[Abuse]]] = {
    "floods": Floods,
    "joins": JoinBursts,
    "rooms": AbandonedRooms,
    "skills": SkillFlood,
}
