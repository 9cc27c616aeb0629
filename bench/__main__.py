"""Compares Castline with Colyseus under the same load, and prints medians, ratios and whether each target is met."""

import argparse
import platform
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Final

import uvloop

from bench.harness.chart import chart
from bench.harness.measure import PLAYERS_PER_ROOM, Figures, measure, take_cores
from bench.harness.servers import COLYSEUS_FOLDER, DUEL, Castline, Colyseus, Floor, Server, compiled_build
from castline.game.read.document import read_document

# A server that uses nearly all of its core cannot show how much CPU it needs, so a ratio with it would be wrong.
_SATURATED_CORES: Final = 0.9
_CONTENDERS: Final = ("compiled", "uncompiled", "no-journal", "predicting", "Colyseus", "floor")
_LOW_SEND_RATE: Final = "send-rate-10"  # This is the compiled build with a changed game, so it runs only if asked for.
_ACK_TARGET_MS: Final = 1000 / 30 + 10  # An input may wait one whole tick, and 10 ms are allowed for handling it.


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--rooms", type=int, default=64)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=30, help="measured in each run")
    parser.add_argument("--warm-up", type=float, default=10)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=(*_CONTENDERS, _LOW_SEND_RATE),
        default=_CONTENDERS,
        help="these lines, with no verdicts",
    )
    parser.add_argument("--build", type=Path, help="a compiled build to use again")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the medians in")
    options = parser.parse_args()
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout.strip()
    if int(node[1:].split(".")[0]) < 22:
        parser.error(f"this needs Node 22, not {node}")
    if not (COLYSEUS_FOLDER / "node_modules").exists():
        subprocess.run(["npm", "ci"], cwd=COLYSEUS_FOLDER, check=True)
    build = compiled_build(options.build) if {"compiled", "predicting", _LOW_SEND_RATE} & {*options.only} else None
    core, rooms = take_cores(), options.rooms
    servers: dict[str, Callable[[], Server]] = {
        "compiled": lambda: Castline(core, build=build),
        _LOW_SEND_RATE: lambda: Castline(core, build=build, game={**read_document(DUEL).data, "send_rate": 10}),
        "uncompiled": lambda: Castline(core),
        "no-journal": lambda: Castline(core, "--no-journal"),
        "predicting": lambda: Castline(core, build=build, predicts=True),
        "Colyseus": lambda: Colyseus(core),
        "floor": lambda: Floor(core),
    }
    print(f"Python {platform.python_version()}, Node {node}, {platform.machine()}")
    while True:
        medians = _compare({name: servers[name] for name in options.only}, rooms, options)
        if max(figures.cpu for figures in medians.values()) <= _SATURATED_CORES or rooms == 1:
            break
        rooms //= 2
        print(f"\nA server passed {_SATURATED_CORES} of its core, so the rooms are halved for all.")
    if options.chart:
        options.chart.write_text(chart(medians, rooms * PLAYERS_PER_ROOM))
    judged = [name for name in _CONTENDERS if name != "predicting"]  # Colyseus does nothing like it.
    return _judge(*(medians[name] for name in judged)) if medians.keys() >= {*judged} else 0


def _compare(servers: dict[str, Callable[[], Server]], rooms: int, options: argparse.Namespace) -> dict[str, Figures]:
    print(f"\n{rooms * PLAYERS_PER_ROOM} clients in {rooms} rooms, {options.seconds:g} s a run")
    titles = ("cores", "MB", "bytes/s", "frames/s", "ticks/s", "hurt", "load CPU", "ack p99")
    print(" " * 20 + "".join(f"{title:>9}" for title in titles))
    results: dict[str, list[Figures]] = {name: [] for name in servers}
    for run in range(options.runs):
        for name, start in servers.items():
            results[name].append(uvloop.run(measure(start(), rooms, options.warm_up, options.seconds, run)))
            _print_row(f"{name} {run + 1}", results[name][-1])
    medians = {
        name: Figures(*map(statistics.median, zip(*map(astuple, runs), strict=True))) for name, runs in results.items()
    }
    for name, median in medians.items():
        _print_row(f"{name} median", median)
    for name in [name for name in results if name != "Colyseus"] if "Colyseus" in results else ():
        ratios = [ours.cpu / theirs.cpu for ours, theirs in zip(results[name], results["Colyseus"], strict=True)]
        print(f"{name}: {min(ratios):.2f}x to {max(ratios):.2f}x the CPU of the Colyseus run in the same turn")
    return medians


def _print_row(name: str, figures: Figures) -> None:
    formats = (".3f", ".1f", ".0f", ".1f", ".2f", ".0%", ".2f", ".1f")
    cells = (f"{value:9{spec}}" for value, spec in zip(astuple(figures), formats, strict=True))
    print(f"{name:20}{''.join(cells)}", flush=True)


def _judge(compiled: Figures, uncompiled: Figures, no_journal: Figures, colyseus: Figures, floor: Figures) -> int:
    """Print whether each target is met, and return the exit code."""
    cpu, uncompiled_cpu = compiled.cpu / colyseus.cpu, uncompiled.cpu / colyseus.cpu
    memory = compiled.memory / colyseus.memory
    sent = compiled.bytes / colyseus.bytes
    journal_cost = uncompiled.cpu / no_journal.cpu - 1
    ack = compiled.ack_ms
    slowest = min(compiled.ticks, uncompiled.ticks)
    verdicts = {
        f"CPU         {cpu:.2f}x Colyseus, target at most 0.85x": cpu <= 0.85,
        f"uncompiled  {uncompiled_cpu:.2f}x Colyseus, target at most 1.3x": uncompiled_cpu <= 1.3,
        f"memory      {memory:.2f}x Colyseus, target at most 0.6x": memory <= 0.6,
        f"journal     {journal_cost:+.1%} CPU uncompiled, target at most +10%": journal_cost <= 0.1,
        f"bytes       {sent:.2f}x Colyseus, target at most 1x": sent <= 1,
        f"ack         {ack:.1f} ms at the 99th percentile, target at most {_ACK_TARGET_MS:.1f}": ack <= _ACK_TARGET_MS,
        # The rate comes from two readings of a room's tick number, which can be off by a tick or two, so 29.9 passes.
        f"ticks       {slowest:.2f} a second in the slowest room, target 30": slowest >= 29.9,
    }
    print(f"\nfloor       {floor.cpu / colyseus.cpu:.2f}x Colyseus")
    for figure, met in verdicts.items():
        print(f"{figure}: {'met' if met else 'MISSED'}")
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
