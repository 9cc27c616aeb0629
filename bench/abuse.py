"""Measures whether abusive clients delay the ticks that ordinary players receive.

Each kind of abuse gets a new server on loopback. The gaps between the players' frames are measured twice: first with no
abuse, and then during the abuse.
"""

import argparse
import asyncio
import os
import secrets
import statistics
import sys
from itertools import pairwise
from pathlib import Path
from typing import Final

import uvloop

from bench.harness.abusers import ABUSES, Abuse
from bench.harness.measure import playing, take_cores
from bench.harness.player import KEY_WEIGHTS, Player
from bench.harness.servers import DUEL, Castline
from castline.game.loading import load_game
from castline.protocol.dense.layout import FIRST_OTHER_MESSAGE, TICK_CYCLE

_TICK_SECONDS: Final = 1 / 30


async def _measure_gaps(players: list[Player], title: str, server: Castline, seconds: float) -> float:
    """Print and return the 99th percentile of the time between the ticks that a player receives."""
    for player in players:
        player.arrivals = []
    cpu = server.cpu_seconds()
    await asyncio.sleep(seconds)
    cores, gaps_with_silence, gaps = (server.cpu_seconds() - cpu) / seconds, [], []
    for player in players:
        ticks = [(arrived, byte) for arrived, byte in player.arrivals or () if byte < FIRST_OTHER_MESSAGE]
        for (earlier, first), (later, second) in pairwise(ticks):
            gaps_with_silence.append(later - earlier)
            # The server sends nothing for a tick with no events. Such ticks are not a delay, so they are subtracted.
            silent_ticks = (second - first - 1) % TICK_CYCLE  # A dense tick's first byte has the tick's lowest bits.
            gaps.append(later - earlier - silent_ticks * _TICK_SECONDS)
    gap, with_silence = (statistics.quantiles(samples, n=100)[98] for samples in (gaps, gaps_with_silence))
    print(
        f"{title}: 99th percentile {gap * 1000:.1f} ms ({with_silence * 1000:.1f} with silent ticks), {cores:.2f} cores"
    )
    return gap


async def _withstands(kind: type[Abuse], core: int, options: argparse.Namespace) -> bool:
    """Run one kind of abuse against a new server, print the figures, and return whether the target was met."""
    flags = ["--max-joins-per-second", str(kind.joins_per_second)] if kind.joins_per_second else []
    server = Castline(core, "--allow-guests", *flags, build=options.build, game=kind.game)
    server.join_pause = 1 / kind.joins_per_second if kind.joins_per_second else 0
    keys = KEY_WEIGHTS if kind.game == DUEL else dict.fromkeys(load_game(kind.game).game.player.inputs, 1)
    async with playing(server, options.rooms or kind.rooms) as players:
        for player in players:
            player.key_weights = keys
        await _measure_gaps(players, "in peace", server, options.seconds)
        abuse = kind(server)
        tasks = [asyncio.create_task(work) for work in await abuse.prepare()]
        worst = await _measure_gaps(players, "under abuse", server, options.seconds)
        harm = await abuse.harm()
        for task in tasks:
            task.cancel()
        abuse.disconnect()
        lost = sum(player.is_lost for player in players)
    print(dict(abuse.tally), f"{lost} of {len(players)} players lost", harm or "")
    is_met = worst < 2 * _TICK_SECONDS and not lost and harm is None
    print(f"target: under two ticks, {2 * _TICK_SECONDS * 1000:.1f} ms: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.abuse", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=ABUSES, default=list(ABUSES), help="these kinds of abuse")
    parser.add_argument("--rooms", type=int, help="rooms of 16 ordinary players; each kind has its own default")
    parser.add_argument("--seconds", type=float, default=30, help="measured in peace, and again under abuse")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), help="a compiled build to measure")
    options, core, verdicts = parser.parse_args(), take_cores(), []
    # The servers inherit this secret. They need one to seat a party through the matchmaker.
    os.environ["CASTLINE_TICKET_SECRET"] = secrets.token_hex(32)
    for name in options.only:
        print(f"\n{name}: {ABUSES[name].__doc__}")
        verdicts.append(uvloop.run(_withstands(ABUSES[name], core, options)))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
