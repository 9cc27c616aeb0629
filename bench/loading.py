"""Measures how long a game of 300 kinds from a spreadsheet and 300 skills takes to load."""

import argparse
import io
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from ruamel.yaml import YAML

from castline.game.loading import load_game

COUNT: Final = 300
_RUNS: Final = 5
_TARGET_SECONDS: Final = 3

_GAME: Final = """
format: 2
name: bestiary
channels: [hands]
include:
  - skills.yaml
  - {actors: monsters.csv, extends: monster, columns: {HP: [stats.hp.start, stats.hp.max]}}
tables: {scaling: [1, 1.5, 2.25, 3]}
statuses:
  slowed: {for: 2, modifiers: [{stat: pace, multiply: 0.5}]}
actors:
  monster:
    stats: {hp: {start: 10, min: 0, max: 10, announce: true}, mana: 50, power: 1, pace: 3, reach: 1, rank: 1, stun: 0}
    interrupt_stats: [stun]
    dies_when: hp <= 0
    despawn: {when: dead, after: 3}
    body: {speed: pace, moves_with: hands}
"""
# Each skill is written out in full, with numbers of its own, because that is the slowest way to say it.
_SKILL: Final = """
  skill{n}:
    name: Skill {n}
    data: {{sound: sounds/skill{n}.ogg}}
    occupies: [hands]
    cost: {{mana: {n} / 30}}
    cooldown: 2.{n}
    range: reach + 0.{n}
    windup: 0.{n}
    recovery: 0.3
    hit:
      cone: {{radius: reach * 1.{n}, angle: 90}}
      effects:
        - {{stat: hp, add: "-power * scaling[rank] - {n}"}}
        - {{status: slowed, if: target.hp < {n}}}
"""
_HEADER: Final = "id,HP,stats.power,stats.pace,stats.reach,body.radius,data.model,skills,ai\n"
_ROW: Final = (
    "monster{n},{n}0,{n},3.{n},1.{n},0.{n}5,models/monster{n}.glb,skill{n},"
    '"[{{skill: skill{n}, target: enemy}}, {{approach: reach, target: enemy}}]"\n'
)


def write_game(folder: Path) -> Path:
    """Write the game's files, and return the path of the game file."""
    numbers = range(1, COUNT + 1)
    (folder / "skills.yaml").write_text("skills:" + "".join(_SKILL.format(n=number) for number in numbers))
    (folder / "monsters.csv").write_text(_HEADER + "".join(_ROW.format(n=number) for number in numbers))
    (folder / "game.yaml").write_text(_GAME)
    return folder / "game.yaml"


def _cpu_seconds(work: Callable[[], object]) -> float:
    """Loading runs on one thread and waits for nothing, so its CPU time is the time that it takes on an idle core."""
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> int:
    yaml, one_file = YAML(typ="safe", pure=True), io.StringIO()
    with TemporaryDirectory() as folder:
        path = write_game(Path(folder))
        game = load_game(path).game
        yaml.dump(json.loads(json.dumps(game.source)), one_file)
        runs = [
            (_cpu_seconds(lambda: load_game(path)), _cpu_seconds(lambda: yaml.load(one_file.getvalue())))
            for _ in range(_RUNS)
        ]
    loading, parsing = map(statistics.median, zip(*runs, strict=True))
    is_met = loading < _TARGET_SECONDS
    print(f"{len(game.kinds)} kinds and {len(game.skills)} skills load in {loading:.2f} s of CPU")
    print(f"that is {loading / parsing:.2f}x the {parsing:.2f} s in which ruamel.yaml parses the same game as one file")
    print(f"target under {_TARGET_SECONDS} s: {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m bench.loading", description=__doc__).parse_args()
    sys.exit(main())
