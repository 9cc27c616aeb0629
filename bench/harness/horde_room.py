"""Plays one room of the horde benchmark, and prints its figures as JSON.

`bench.horde` runs this file once for each build, so it uses only what the first release of Castline already had.
"""

import gc
import json
import math
import random
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from castline.game.loading import load_game
from castline.sim.room import Room

SECONDS: Final = 20
_TICK_RATE: Final = 30
_TICKS_BETWEEN_TURNS: Final = 45

Point = tuple[float, float]


def _evenly_spread(count: int, side: float) -> list[Point]:
    """Return points in rows that fill a square, which has its centre at the origin."""
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    return [
        (side * ((index % columns + 0.5) / columns - 0.5), side * ((index // columns + 0.5) / rows - 0.5))
        for index in range(count)
    ]


def _outside(blocks: list[Point], x: float, y: float) -> list[float]:
    """Return a point, or the point just above or below the block that it lies in."""
    for block_x, block_y in blocks:
        if abs(x - block_x) < 3.5 and abs(y - block_y) < 1.5:
            return [x, block_y + math.copysign(1.5, y - block_y)]
    return [x, y]


def _game(side: float, blocks: list[Point], is_solid: bool, finds_paths: bool) -> dict[str, Any]:
    body = {"radius": 0.4, "speed": 3, **({"solid": True} if is_solid else {})}
    rule = {"approach": 0.6, "target": "enemy", **({"pathfinding": True} if finds_paths else {})}
    return {
        "format": 1,
        "name": "horde",
        "tick_rate": _TICK_RATE,
        "teams": ["heroes", "beasts"],
        "space": {
            "bounds": [[-side / 2, -side / 2], [side / 2, side / 2]],
            "walls": [{"box": [[x - 3, y - 1], [x + 3, y + 1]]} for x, y in blocks],
        },
        "actors": {
            "hero": {"team": "heroes", "body": {"speed": 4}},
            "beast": {"team": "beasts", "body": body, "ai": [rule]},
        },
    }


def play(
    scale: int, heroes: int, is_solid: bool, finds_paths: bool, collect_at: list[int], has_huge_pages: bool
) -> dict[str, float]:
    """Return the cores that the room used, its slowest tick, and how far the median bot ended from a hero."""
    side, dice = 100 * math.sqrt(scale), random.Random(0)
    blocks = _evenly_spread(48 * scale, side)
    with TemporaryDirectory() as folder:
        path = Path(folder, "horde.json")
        path.write_text(json.dumps(_game(side, blocks, is_solid, finds_paths)), encoding="utf-8")
        game = load_game(path).game
    # Manage memory as the build's own `castline serve` does. The first release has no huge pages.
    if has_huge_pages:
        import_module("castline.cli.serving.huge_pages").use_huge_pages()
    gc.freeze()
    gc.set_threshold(*collect_at)
    room = Room(game, max_actors=500 * scale + heroes)
    room.step(
        [
            {"do": "spawn", "actor": f"{kind}-{number}", "kind": kind, "at": _outside(blocks, *point)}
            for kind, count in (("hero", heroes), ("beast", 500 * scale))
            for number, point in enumerate(_evenly_spread(count, side))
        ]
    )
    seconds = []
    for tick in range(SECONDS * _TICK_RATE):
        commands = []
        for number in range(heroes if tick % _TICKS_BETWEEN_TURNS == 0 else 0):
            angle = dice.uniform(0, math.tau)
            for axis, value in (("move_x", math.cos(angle)), ("move_y", math.sin(angle))):
                commands.append({"do": "input", "actor": f"hero-{number}", "input": axis, "value": value})
        began = time.process_time()
        room.step(commands)
        seconds.append(time.process_time() - began)
    places = [(actor.body.x, actor.body.y) for actor in room.actors.values() if actor.body]
    gaps = sorted(min(math.dist(bot, hero) for hero in places[:heroes]) for bot in places[heroes:])
    return {"cores": sum(seconds) / SECONDS, "slowest_ms": 1000 * max(seconds), "median_gap": gaps[len(gaps) // 2]}


if __name__ == "__main__":
    print(json.dumps(play(**json.loads(sys.argv[1]))))
