"""Measures what a horde of solid bots costs when it finds its way round walls, against a release that had neither."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from bench.harness.servers import BENCH, compiled_build, compiled_release
from castline.cli.serving.serve import GC_THRESHOLDS

RELEASE: Final = "c2fa45c"
_MOST_AGAINST_RELEASE: Final = 4
_MOST_GROWTH: Final = 12


def _play(build: Path, scale: int, heroes: int, is_solid: bool, finds_paths: bool) -> dict[str, float]:
    room = {
        "scale": scale,
        "heroes": heroes,
        "is_solid": is_solid,
        "finds_paths": finds_paths,
        "collect_at": GC_THRESHOLDS,
        "has_huge_pages": (build / "castline/cli/serving/huge_pages.py").exists(),
    }
    command = [sys.executable, str(BENCH / "harness" / "horde_room.py"), json.dumps(room)]
    output = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(build)}, stdout=subprocess.PIPE, check=True)
    figures: dict[str, float] = json.loads(output.stdout)
    return figures


def _print_row(name: str, figures: dict[str, float], peer: dict[str, float], target: int | None = None) -> bool:
    ratio = figures["cores"] / peer["cores"]
    is_met = target is None or ratio <= target
    verdict = "" if target is None else f"{target}x, {'met' if is_met else 'MISSED'}"
    cells = f"{figures['cores']:.3f} | {figures['slowest_ms']:.0f} | {figures['median_gap']:.1f} | {ratio:.1f}x"
    print(f"| {name} | {cells} | {verdict} |", flush=True)
    return is_met


def measure(release: Path, build: Path, runs: int, grows: bool) -> bool:
    rooms = {
        "the release: straight, and through each other": (release, False, False),
        "straight, and through each other": (build, False, False),
        "round walls, and through each other": (build, False, True),
        "round walls, and solid": (build, True, True),
    }
    # The rooms take turns, so that a busy spell of the machine slows them all alike.
    laps = [[_play(folder, 1, 4, *options) for folder, *options in rooms.values()] for _ in range(runs)]
    medians = [sorted(room, key=lambda run: run["cores"])[runs // 2] for room in zip(*laps, strict=True)]
    old, horde = medians[0], medians[-1]
    print("| bots | cores | slowest tick, ms | median distance to a hero at the end | ratio | target |")
    print("|---|---|---|---|---|---|")
    verdicts = [
        _print_row(f"500, {name}", figures, old, _MOST_AGAINST_RELEASE if figures is horde else None)
        for name, figures in zip(rooms, medians, strict=True)
    ]
    for heroes in (4, 40) if grows else ():
        figures = _play(build, 10, heroes, True, True)
        verdicts.append(_print_row(f"5,000 after {heroes} heroes, against the 500", figures, horde, _MOST_GROWTH))
    return all(verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.horde", description=__doc__)
    parser.add_argument("--build", type=Path, help="a folder with a compiled build; the default compiles this checkout")
    parser.add_argument("--release", type=Path, help=f"the same for the release; the default compiles {RELEASE}")
    parser.add_argument("--runs", type=int, default=3, help="how often to play each room of 500")
    parser.add_argument("--no-growth", action="store_true", help="leave out the rooms of 5,000")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        release = options.release.resolve() if options.release else compiled_release(RELEASE, Path(folder))
        sys.exit(not measure(release, compiled_build(options.build), options.runs, not options.no_growth))


if __name__ == "__main__":
    main()
