"""Opens and closes rooms for ten minutes, and prints the server's memory, descriptors and disk."""

import asyncio
import os
import random
import statistics
import sys
from itertools import count
from pathlib import Path
from typing import Final

import uvloop
from websockets.frames import Opcode

from bench.measure import take_cores
from bench.servers import Castline
from castline.client import Admin

_MINUTES: Final = 10
_AT_ONCE: Final = 16
_GROWTH: Final = 1.05


async def _matches(server: Castline, admin: Admin, numbers: "count[int]") -> None:
    """Rooms end in each of three ways, and players leave in each of two."""
    for number in numbers:
        players = await server.fill_room(number, 4)
        for player in players.values():
            player.play(random.Random(number))
        await asyncio.sleep(2)
        if number % 3 == 0:
            await admin.command(f"room-{number}", "end")
        elif number % 3 == 1:
            await admin.close_room(f"room-{number}")
        for index, player in enumerate(players.values()):
            if index % 2:
                player.write((1000).to_bytes(2), Opcode.CLOSE)
            player.transport.close()


def _usage(server: Castline) -> tuple[float, float, float]:
    disk = sum(path.stat().st_size for path in Path(server.folder.name).iterdir()) / 1e6
    return server.resident_megabytes(), len(os.listdir(f"/proc/{server.process.pid}/fd")), disk  # noqa: PTH208


async def main() -> int:
    # Recordings pile up by design until their retention is over, so it is set to a minute.
    server, numbers, minutes = Castline(take_cores(), "--keep-hours", str(1 / 60)), count(), []
    try:
        await server.wait_until_up()
        async with Admin(server.url, server.token) as admin, asyncio.TaskGroup() as group:
            tasks = [group.create_task(_matches(server, admin, numbers)) for _ in range(_AT_ONCE)]
            print("minute      MB  descriptors  disk MB")
            for minute in range(1, _MINUTES + 1):
                samples = []
                for _ in range(60):
                    await asyncio.sleep(1)
                    samples.append(_usage(server))
                minutes.append([statistics.median(it) for it in zip(*samples, strict=True)])
                print("{:6}{:8.1f}{:13.0f}{:9.1f}".format(minute, *minutes[-1]), flush=True)
            for task in tasks:
                task.cancel()
    finally:
        server.stop()
    is_flat = all(last <= _GROWTH * third for third, last in zip(minutes[2], minutes[-1], strict=True))
    print(f"{next(numbers)} rooms; within 5% of the third minute: {'met' if is_flat else 'MISSED'}")
    return 0 if is_flat else 1


if __name__ == "__main__":
    sys.exit(uvloop.run(main()))
