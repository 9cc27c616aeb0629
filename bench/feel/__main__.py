"""Plays the souls and shooter kits over a 200 ms round trip, with prediction on and off, and prints a table."""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
from contextlib import AsyncExitStack
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import uvloop
from ruamel.yaml import YAML

from bench.feel.proxy import start_proxy
from bench.feel.trials import LAPS, TRIALS, Frame, keys_for, seconds_for
from bench.harness.servers import BENCH, Castline

_HERE: Final = Path(__file__).parent
_ROUND_TRIP_SECONDS: Final = 0.2
_JITTERS: Final = (0, 0.03)
_FRAME_SECONDS: Final = 0.016  # This does not divide a tick, so the keys fall all over the tick.

Setting = tuple[str, float, bool]  # The kit, the jitter, and whether the client predicts skills.


def _without_bots(kit: str) -> dict[str, Any]:
    """Return a kit's game with no spawners, so that nothing but the player's own keys acts on the player."""
    game: dict[str, Any] = YAML(typ="safe").load(BENCH.parent / "examples" / kit / "game.yaml")
    del game["room"]["spawns"]
    return game


def _command(client: str, folder: str) -> list[str]:
    if client == "typescript":
        return ["node", "--no-warnings", str(_HERE / "player.ts")]
    build = ["dotnet", "build", str(_HERE), "--configuration", "Release", "--output", folder, "--disable-build-servers"]
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    built = subprocess.run(build, env=os.environ | quiet, capture_output=True, text=True, check=False)
    if built.returncode:
        raise RuntimeError(f"the C# player did not build:\n{built.stdout}")
    return ["dotnet", f"{folder}/Player.dll"]


async def _play(client: str, command: list[str], ports: dict[tuple[str, float], int], laps: int) -> dict[Setting, Any]:
    """Play every setting at once in one process, each in a room of its own."""
    settings = [(kit, jitter, predict) for kit, jitter in ports for predict in (False, True)]
    seats = [
        {
            "url": f"ws://127.0.0.1:{ports[kit, jitter]}/v1/rooms/{client}-{number}/ws",
            "predict": predict,
            "keys": keys_for(kit, laps),
        }
        for number, (kit, jitter, predict) in enumerate(settings)
    ]
    plan = {"seconds": seconds_for(laps), "frame": _FRAME_SECONDS, "seats": seats}
    player = await asyncio.create_subprocess_exec(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    printed, _ = await player.communicate(json.dumps(plan).encode())
    if player.returncode:
        raise RuntimeError(f"the {client} player failed")
    return dict(zip(settings, json.loads(printed), strict=True))


def _print_table(client: str, played: dict[Setting, Any]) -> bool:
    """Print one client's figures, and return whether its medians with no jitter meet the targets."""
    columns = list(product(_JITTERS, (False, True)))
    titles = [
        f"{'on' if predict else 'off'}{f', {jitter * 1000:g} ms jitter' * bool(jitter)}" for jitter, predict in columns
    ]
    print(f"\n{client + ': median (worst)':40}{''.join(f'{title:>20}' for title in titles)}   target")
    are_met = True
    for trial in TRIALS:
        readings = {}
        for column in columns:
            seen = played[trial.kit, *column]
            readings[column] = trial.readings(seen["pressed"], [Frame(*frame) for frame in seen["frames"]])
        cells = [f"{statistics.median(r):.{trial.digits}f} ({max(r):.{trial.digits}f})" for r in readings.values()]
        is_met = statistics.median(readings[0, True]) <= trial.target
        are_met &= is_met
        row = "".join(f"{cell:>20}" for cell in cells)
        print(f"{trial.name:40}{row}   {trial.target:g}: {'met' if is_met else 'MISSED'}")
    # A busy machine holds frames up, and every figure with them.
    gaps = [later[0] - frame[0] for seen in played.values() for frame, later in pairwise(seen["frames"])]
    print(f"frames took {statistics.median(gaps) * 1000:.0f} ms, and at worst {max(gaps) * 1000:.0f} ms")
    return are_met


async def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.feel", description=__doc__)
    parser.add_argument("--client", choices=("typescript", "csharp"), help="Measure only this client.")
    parser.add_argument("--laps", type=int, choices=range(1, 31), default=9, metavar="N", help="Tries of each figure.")
    arguments = parser.parse_args()
    clients = [arguments.client] if arguments.client else ["typescript", "csharp"]
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        commands = {client: _command(client, folder) for client in clients}
        ports = {}
        for kit, core in zip(LAPS, sorted(os.sched_getaffinity(0)) * len(LAPS), strict=False):
            server = Castline(core, "--allow-guests", game=_without_bots(kit))
            stack.callback(server.stop)
            await server.wait_until_up()
            for jitter in _JITTERS:
                proxy = await start_proxy(server.port, _ROUND_TRIP_SECONDS, jitter)
                stack.callback(proxy.close)
                ports[kit, jitter] = proxy.sockets[0].getsockname()[1]
        played = await asyncio.gather(*(_play(client, commands[client], ports, arguments.laps) for client in clients))
    verdicts = [_print_table(client, seen) for client, seen in zip(clients, played, strict=True)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(uvloop.run(main()))
