"""Measures whether one core holds a room of 2,000 souls actors, of which 100 are players on sockets, with interest."""

import argparse
import statistics
import sys
from pathlib import Path
from typing import Final

import uvloop

from bench.crowd import INTEREST, serve
from bench.harness.measure import take_cores
from bench.harness.servers import compiled_build

ACTORS: Final = 2000
PLAYERS: Final = 100
_TICK_RATE: Final = 30
_HELD_TICK_RATE: Final = (
    29.85  # The rate comes from two readings of the tick number, which can be off by a tick or two.
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.big_room", description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=15, help="measured in each run")
    parser.add_argument("--build", type=Path, help="a compiled build to use again")
    options = parser.parse_args()
    build, core = compiled_build(options.build), take_cores()
    print(f"{'':8}{'cores':>9}{'ticks/s':>9}{'ms/tick':>9}{'KB/s':>9}")
    rows = []
    for run in range(options.runs):
        figures = uvloop.run(serve(core, "souls", options.seconds, INTEREST, build, ACTORS, PLAYERS))
        rows.append((figures.cpu, figures.ticks, 1000 * figures.cpu / figures.ticks, figures.bytes / 1000))
        _print_row(f"run {run + 1}", rows[-1])
    _print_row("median", tuple(map(statistics.median, zip(*rows, strict=True))))
    is_met = min(ticks for _, ticks, _, _ in rows) >= _HELD_TICK_RATE
    print(f"{_TICK_RATE} ticks a second in every run: {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


def _print_row(name: str, figures: tuple[float, ...]) -> None:
    print(f"{name:8}{''.join(f'{figure:9.2f}' for figure in figures)}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
