"""Kills a server with 64 rooms in play, restarts it, and measures how long it takes to recover the rooms."""

import argparse
import asyncio
import statistics
import sys
import time
from typing import Final

import uvloop

from bench.harness.measure import playing, take_cores
from bench.harness.servers import Castline

_ROOMS: Final = 64
_RUNS: Final = 3
_TARGET_SECONDS: Final = 2


async def _seconds_to_answer(server: Castline) -> tuple[float, int]:
    """Start the server, and return the seconds until it lists its rooms and the number of rooms listed."""
    began = time.monotonic()
    server.start()
    await server.wait_until_up()
    rooms = len(await server.ticks())
    return time.monotonic() - began, rooms


async def _run(core: int) -> tuple[float, float]:
    """Return the seconds that a restart with full rooms takes, and how much longer that is than one with no rooms."""
    server = Castline(core)
    await server.wait_until_up()
    server.kill()
    empty, _ = await _seconds_to_answer(server)
    async with playing(server, _ROOMS):
        await asyncio.sleep(12)
        server.kill()
        full, rooms = await _seconds_to_answer(server)
    if rooms != _ROOMS:
        raise RuntimeError(f"only {rooms} rooms came back")
    print(f"from launch to the first answer: {empty:.2f} s with no rooms, {full:.2f} s with {rooms}")
    return full, full - empty


async def main() -> int:
    core = take_cores()
    whole, recovery = map(statistics.median, zip(*[await _run(core) for _ in range(_RUNS)], strict=True))
    is_met = recovery < _TARGET_SECONDS
    print(f"recovery adds {recovery:.2f} s, of {whole:.2f} s in all; target under 2 s: {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m bench.recovery", description=__doc__).parse_args()
    sys.exit(uvloop.run(main()))
