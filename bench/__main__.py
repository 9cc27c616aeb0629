"""Runs the servers in turn, and prints medians, ratios and whether each target is met."""

import argparse
import platform
import statistics
import subprocess
import sys
from dataclasses import astuple
from typing import Final

import uvloop

from bench.measure import PLAYERS_PER_ROOM, Figures, measure, take_cores
from bench.servers import PEER, Castline, Colyseus, Unjournalled

# A server that fills its core gives no true ratio.
_SATURATED: Final = 0.9


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--rooms", type=int, default=64)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=30, help="measured in each run")
    parser.add_argument("--warm-up", type=float, default=10)
    options = parser.parse_args()
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout.strip()
    if int(node[1:].split(".")[0]) < 22:
        parser.error(f"this needs Node 22, not {node}")
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "ci"], cwd=PEER, check=True)
    core = take_cores()
    print(f"Python {platform.python_version()}, Node {node}, {platform.machine()}")
    rooms = options.rooms
    while True:
        ours, bare, peer = _compare(core, rooms, options)
        if max(ours.cpu, peer.cpu) <= _SATURATED or rooms == 1:
            return _judge(ours, bare, peer)
        rooms //= 2
        print(f"\nA server passed {_SATURATED} of its core, so the rooms are halved for both.")


def _compare(core: int, rooms: int, options: argparse.Namespace) -> list[Figures]:
    print(f"\n{rooms * PLAYERS_PER_ROOM} clients in {rooms} rooms, {options.seconds:g} s a run")
    print(f"{'':18}{'cores':>8}{'MB':>8}{'bytes/s':>9}{'frames/s':>10}{'ticks/s':>9}{'hurt':>7}{'load cores':>12}")
    results: dict[type[Castline | Colyseus], list[Figures]] = {Castline: [], Unjournalled: [], Colyseus: []}
    for run in range(options.runs):
        for kind, figures in results.items():
            figures.append(uvloop.run(measure(kind(core), rooms, options.warm_up, options.seconds, run)))
            _print_row(f"{kind.name} {run + 1}", figures[-1])
    medians = [Figures(*map(statistics.median, zip(*map(astuple, it), strict=True))) for it in results.values()]
    for kind, median in zip(results, medians, strict=True):
        _print_row(f"{kind.name} median", median)
    return medians


def _print_row(name: str, it: Figures) -> None:
    row = (
        f"{it.cpu:8.3f}{it.memory:8.1f}{it.bytes:9.0f}{it.frames:10.1f}{it.ticks:9.2f}{it.hurt:7.0%}{it.load_cpu:12.2f}"
    )
    print(f"{name:18}{row}", flush=True)


def _judge(ours: Figures, bare: Figures, peer: Figures) -> int:
    cpu, memory = ours.cpu / peer.cpu, ours.memory / peer.memory
    verdicts = {
        f"CPU     {cpu:.2f}x Colyseus, target at most 1.5x": cpu <= 1.5,
        f"memory  {memory:.2f}x Colyseus, target at most 1x": memory <= 1,
        f"journal {ours.cpu / bare.cpu - 1:+.1%} CPU, target at most +10%": ours.cpu <= 1.1 * bare.cpu,
        f"bytes   {ours.bytes / 1000:.2f} KB/s to a client, target at most 2.5": ours.bytes <= 2500,
        # Reading a counter twice can be out by a tick or two.
        f"ticks   {ours.ticks:.2f} a second in the slowest room, target 30": ours.ticks >= 29.9,
    }
    print()
    for figure, met in verdicts.items():
        print(f"{figure}: {'met' if met else 'MISSED'}")
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
