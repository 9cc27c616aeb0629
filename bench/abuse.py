"""512 clients play while others misbehave. Prints the gaps between the players' frames, before and during."""

import asyncio
import os
import statistics
import sys
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import Final

import uvloop
from websockets.frames import Frame, Opcode

from bench.measure import playing, take_cores
from bench.player import Player, connect
from bench.servers import Castline
from castline.protocol.codecs import MESSAGEPACK

_ROOMS: Final = 32
_SECONDS: Final = 30
_CHURNERS: Final = 200
_JOINS_PER_SECOND: Final = 30
_TICK: Final = 1 / 30


class Abusers:
    """Each joins a room in which others play."""

    def __init__(self, port: int) -> None:
        self.tally = Counter[str]()
        self._port = port

    async def joined(self, room: int, **fields: object) -> tuple[Player, bool]:
        player = await connect(self._port, f"/v1/rooms/room-{room}/ws", MESSAGEPACK.subprotocol, MESSAGEPACK.encode)
        player.write(MESSAGEPACK.encode({"type": "join", **fields}))
        return player, MESSAGEPACK.decode(await player.first_message)["type"] == "welcome"

    async def pour(self, player: Player, data: bytes, pause: float, what: str) -> None:
        while not player.is_lost:
            if player.transport.get_write_buffer_size() < 100_000:
                player.transport.write(data)
                self.tally[what] += len(data)
            await asyncio.sleep(pause)

    async def trickle(self, player: Player) -> None:
        for byte in _frame(MESSAGEPACK.encode({"type": "ping", "id": "x" * 100})):
            player.transport.write(bytes([byte]))
            await asyncio.sleep(1)

    async def churn(self, room: int) -> None:
        while True:
            with suppress(OSError):
                player, is_welcome = await self.joined(room)
                self.tally["joins" if is_welcome else "joins refused"] += 1
                player.write((1000).to_bytes(2), Opcode.CLOSE)
                player.transport.close()

    async def start(self) -> list[asyncio.Task[None]]:
        flooder, babbler, trickler, deaf = [(await self.joined(room, snapshots=room == 3))[0] for room in range(4)]
        deaf.transport.pause_reading()
        press = _frame(MESSAGEPACK.encode({"type": "input", "input": "attack", "value": 1}))
        work = [
            self.pour(flooder, press * 1000, 0.01, "bytes of inputs"),
            self.pour(babbler, b"".join(_frame(os.urandom(50)) for _ in range(1000)), 0.01, "bytes of garbage"),
            self.pour(deaf, press, 0.5, "bytes from one that never reads"),
            self.trickle(trickler),
            *(self.churn(number % _ROOMS) for number in range(_CHURNERS)),
        ]
        return [asyncio.create_task(it) for it in work]


def _frame(payload: bytes) -> bytes:
    return Frame(Opcode.BINARY, payload).serialize(mask=True)


async def _gaps(players: list[Player], title: str, server: Castline) -> float:
    for player in players:
        player.arrivals = []
    cpu = server.cpu_seconds()
    await asyncio.sleep(_SECONDS)
    cores, raw, gaps = (server.cpu_seconds() - cpu) / _SECONDS, [], []
    for player in players:
        for (earlier, first), (later, second) in pairwise(player.arrivals or ()):
            raw.append(later - earlier)
            # A tick with nothing to say is not sent, and its silence is no delay.
            gaps.append(later - earlier - (_tick_of(second) - _tick_of(first) - 1) * _TICK)
    gap, with_silence = (statistics.quantiles(it, n=100)[98] for it in (gaps, raw))
    print(
        f"{title}: 99th percentile {gap * 1000:.1f} ms ({with_silence * 1000:.1f} with silent ticks), {cores:.2f} cores"
    )
    return gap


def _tick_of(start: bytes) -> int:
    """After a packed tick's array header comes its number."""
    return start[1] if start[1] < 0x80 else int.from_bytes(start[2 : 2 + 2 ** (start[1] - 0xCC)])


async def main() -> int:
    server = Castline(take_cores(), "--max-joins-per-second", str(_JOINS_PER_SECOND))
    server.join_pause = 1 / _JOINS_PER_SECOND
    async with playing(server, _ROOMS) as players:
        await _gaps(players, "in peace", server)
        abusers = Abusers(server.port)
        tasks = await abusers.start()
        worst = await _gaps(players, "under abuse", server)
        for task in tasks:
            task.cancel()
        lost = sum(player.is_lost for player in players)
    print(dict(abusers.tally), f"{lost} players lost")
    print(
        f"target: under two ticks, {2 * _TICK * 1000:.1f} ms: {'met' if worst < 2 * _TICK and not lost else 'MISSED'}"
    )
    return 0 if worst < 2 * _TICK and not lost else 1


if __name__ == "__main__":
    sys.exit(uvloop.run(main()))
