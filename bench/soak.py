"""Looks for leaks: opens and closes rooms for ten minutes, and checks the server's memory, open files and disk use."""

import argparse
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

from bench.harness.measure import take_cores
from bench.harness.servers import Castline
from castline.client import Admin

_MINUTES: Final = 10
_ROOMS_AT_ONCE: Final = 16
_ALLOWED_GROWTH: Final = 1.05


async def _play_matches(server: Castline, admin: Admin, numbers: "count[int]") -> None:
    """Play short matches one after another, ending them in every way that could leak.

    A room is ended by a command, closed over REST, or abandoned. A player leaves with or without a close frame.
    """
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
    """Return the server's memory in MB, its number of open files, and the size of its data folder in MB."""
    disk = sum(path.stat().st_size for path in Path(server.folder.name).iterdir()) / 1e6
    return server.resident_megabytes(), len(os.listdir(f"/proc/{server.process.pid}/fd")), disk  # noqa: PTH208


async def main() -> int:
    # The server keeps the recordings of closed rooms, which would look like a leak, so they expire after a minute here.
    server, numbers, minutes = Castline(take_cores(), "--keep-hours", str(1 / 60)), count(), []
    try:
        await server.wait_until_up()
        async with Admin(server.url, server.token) as admin, asyncio.TaskGroup() as group:
            tasks = [group.create_task(_play_matches(server, admin, numbers)) for _ in range(_ROOMS_AT_ONCE)]
            print("minute      MB  descriptors  disk MB")
            for minute in range(1, _MINUTES + 1):
                samples = []
                for _ in range(60):
                    await asyncio.sleep(1)
                    samples.append(_usage(server))
                minutes.append([statistics.median(column) for column in zip(*samples, strict=True)])
                print("{:6}{:8.1f}{:13.0f}{:9.1f}".format(minute, *minutes[-1]), flush=True)
            for task in tasks:
                task.cancel()
    finally:
        server.stop()
    is_flat = all(last <= _ALLOWED_GROWTH * third for third, last in zip(minutes[2], minutes[-1], strict=True))
    print(f"{next(numbers)} rooms; within 5% of the third minute: {'met' if is_flat else 'MISSED'}")
    return 0 if is_flat else 1


if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m bench.soak", description=__doc__).parse_args()
    sys.exit(uvloop.run(main()))
