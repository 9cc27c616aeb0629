"""Measures a crowded room of each kit (example game) on a real server, then its simulation alone at two sizes."""

import argparse
import asyncio
import gc
import json
import random
import statistics
import sys
import time
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from typing import Any, Final

import uvloop

from bench.harness.measure import take_cores
from bench.harness.player import Player
from bench.harness.servers import BENCH, Castline
from castline.cli.serving.huge_pages import use_huge_pages
from castline.cli.serving.serve import GC_THRESHOLDS
from castline.game.loading import load_game
from castline.game.read.document import Document, read_document
from castline.protocol.motion import KEY_INPUTS
from castline.sim.room import Room

ACTORS: Final = 200
PLAYERS: Final = 16
INTEREST: Final = 15
MOST_KB_PER_SECOND: Final = 10
AREA_PER_ACTOR: Final = 25
ACTORS_PER_PILLAR: Final = 10
BOT_KINDS: Final = {"souls": "hollow", "moba": "rival", "shooter": "drone"}
_WARM_UP_TICKS: Final = 60


def crowded(kit: str, actors: int, bots: int, players: int = PLAYERS) -> dict[str, Any]:
    """Return a kit's game, changed to start with `bots` bots in a square sized for `actors`, and never to end."""
    game: dict[str, Any] = json.loads(json.dumps(read_document(BENCH.parent / "examples" / kit / "game.yaml").data))
    half, dice = sqrt(actors * AREA_PER_ACTOR) / 2, random.Random(0)

    def points(count: int) -> list[list[float]]:
        return [[dice.uniform(-half, half), dice.uniform(-half, half)] for _ in range(count)]

    walls = [{"pillar": point, "radius": 1} for point in points(actors // ACTORS_PER_PILLAR)]
    game["space"] |= {"bounds": [[-half, -half], [half, half]], "walls": walls}
    for place in game.get("teams", {}).values() or [next(iter(game["actors"].values()))["body"]]:
        place["at"] = points(players)
    teams, bot = list(game.get("teams", [None])), game["actors"][BOT_KINDS[kit]]
    # A bot's `go_to` rule sends it to a fixed point when it sees no enemy, which would bunch the whole crowd together.
    bot["ai"] = [rule for rule in bot["ai"] if "go_to" not in rule]
    spawns = [{"kind": BOT_KINDS[kit], "team": team, "count": bots // len(teams), "spread": half} for team in teams]
    game["room"] = {"variables": game["room"].get("variables", {}), "spawns": spawns}
    return game


@dataclass(frozen=True, slots=True)
class ServedFigures:
    """One run on a real server: its CPU in cores, its ticks a second, and the bytes a second sent to each player."""

    cpu: float
    ticks: float
    bytes: float


async def serve(
    core: int,
    kit: str,
    seconds: float,
    interest: int | None,
    build: Path | None,
    actors: int = ACTORS,
    seats: int = PLAYERS,
) -> ServedFigures:
    game = crowded(kit, actors, actors - seats, seats)
    game["space"]["interest"] = interest
    keys = dict.fromkeys([*next(iter(game["actors"].values()))["actions"], *KEY_INPUTS], 1)
    server, players = (
        Castline(core, f"--max-players={seats}", game=game, build=build, predicts=True),
        list[Player](),
    )

    def counters() -> tuple[float, float, int]:
        return time.monotonic(), server.cpu_seconds(), sum(player.bytes_received for player in players)

    try:
        await server.wait_until_up()
        players += (await server.fill_room(0, seats)).values()
        for index, player in enumerate(players):
            player.key_weights = keys
            player.play(random.Random(index))
        await server.ticks()  # The server's first REST answer is slow, and would skew the tick rate if it were timed.
        await asyncio.sleep(3)
        (first,) = await server.ticks()
        before = counters()
        await asyncio.sleep(seconds)
        (last,) = await server.ticks()
        after = counters()
        if any(player.is_lost for player in players):
            raise RuntimeError("the server dropped a client")
    finally:
        for player in players:
            player.transport.abort()
        server.stop()
    elapsed, cpu, received = (end - start for start, end in zip(before, after, strict=True))
    return ServedFigures(cpu / elapsed, (last - first) / elapsed, received / elapsed / seats)


def simulate(kit: str, ticks: int) -> tuple[float, float, float]:
    """Time the simulation alone, for the crowd and for a crowd ten times as large.

    Return the cores that each needs at 30 Hz, and the hits per actor and second in the smaller crowd. The two rooms run
    by turns, 30 ticks at a time, so that noise on the machine affects both alike.
    """
    sizes = ACTORS, 10 * ACTORS
    rooms = [Room(load_game(Document(Path(kit), crowded(kit, size, size))).game) for size in sizes]
    spent, all_hits = [0.0, 0.0], 0
    for start in range(-_WARM_UP_TICKS, ticks, 30):
        for index, room in enumerate(rooms):
            began = time.process_time()
            hits = sum(_hits_in_next_tick(room) for _ in range(30))
            spent[index] += time.process_time() - began if start >= 0 else 0
            all_hits += hits if start >= 0 and index == 0 else 0
    return spent[0] * 30 / ticks, spent[1] * 30 / ticks, all_hits * 30 / ticks / ACTORS


def _hits_in_next_tick(room: Room) -> int:
    """Run a tick as the server does, which collects no garbage until the tick's events have been freed."""
    gc.disable()
    hits = sum(event.event == "hit" for event in room.advance())
    gc.enable()
    return hits


def print_served(core: int, runs: int, seconds: int, build: Path | None) -> bool:
    """Serve each kit's room without and with interest by turns, and return whether every target was met."""
    print(f"{'':9}{'without interest':>18}{'with interest':>18}\n{'':9}{'    cores     KB/s' * 2}  ticks/s")
    is_met = True
    for kit in BOT_KINDS:
        pairs = [
            [uvloop.run(serve(core, kit, seconds, reach, build)) for reach in (None, INTEREST)] for _ in range(runs)
        ]
        whole_cpu, near_cpu = (statistics.median(pair[side].cpu for pair in pairs) for side in (0, 1))
        whole_kb, near_kb = (statistics.median(pair[side].bytes for pair in pairs) / 1000 for side in (0, 1))
        ticks = min(run.ticks for pair in pairs for run in pair)
        misses = {
            "over a third of a core": max(whole_cpu, near_cpu) > 1 / 3,
            "more CPU with interest": near_cpu > whole_cpu,
            "under 30 Hz": ticks < 29.85,
            f"over {MOST_KB_PER_SECOND} KB/s": near_kb > MOST_KB_PER_SECOND,
        }
        verdict = ", ".join(f"MISSED: {what}" for what, is_missed in misses.items() if is_missed)
        is_met = is_met and not verdict
        row = f"{whole_cpu:9.3f}{whole_kb:9.1f}{near_cpu:9.3f}{near_kb:9.1f}{ticks:9.2f}"
        print(f"{kit:9}{row}  {verdict or 'met'}", flush=True)
    return is_met


def print_growth(seconds: int) -> bool:
    """Simulate each kit's room at two sizes, and return whether every target was met."""
    print(f"{'':9}{'hits/s':>8}{'alone':>8}{'x10':>7}{'growth':>8}")
    is_met = True
    for kit in BOT_KINDS:
        small, large, hits = simulate(kit, 30 * seconds)
        is_met = is_met and large <= 12 * small
        verdict = "met" if large <= 12 * small else "MISSED: over 12x"
        print(f"{kit:9}{hits:8.2f}{small:8.3f}{large:7.2f}{large / small:7.1f}x  {verdict}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.crowd", description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=15, help="measured in each run")
    parser.add_argument("--build", type=Path, help="serve with the unpacked wheel in this folder")
    parser.add_argument("--only", choices=("served", "growth"))
    gc.set_threshold(*GC_THRESHOLDS)
    use_huge_pages()
    options, core = parser.parse_args(), take_cores()
    is_served_met = options.only == "growth" or print_served(core, options.runs, options.seconds, options.build)
    is_growth_met = options.only == "served" or print_growth(options.seconds)
    return 0 if is_served_met and is_growth_met else 1


if __name__ == "__main__":
    sys.exit(main())
