"""In random scrums, no body is ever inside a wall or another body, and saves, sleep and join order change nothing."""

import json
import random

import pytest

from castline.sim.room import Room
from castline.sim.state.saving import load, save
from tests.sim.solids.crowds import in_walls, overlaps, solid, stick
from tests.support.games import do, game_of
from tests.support.generators.games import SEEDS

TICKS = 60
SCRUM_SEEDS = range(max(2, len(SEEDS) // 5))
# The pen has a funnel, a sharp corner and a pillar, and the thin line along the x axis cuts it in two.
WALLS = [
    {"line": [[-9, 0], [9, 0]]},
    {"line": [[-9, 1], [-2, 3], [-9, 4]]},
    {"line": [[3, 0], [3, 2.4]], "radius": 0.1},
    {"line": [[3, 3.8], [3, 9]]},
    {"pillar": [6, 3], "radius": 0.6},
]


def scrum(seed):
    """Return a game, its spawns, and commands that shove, kill, revive and place bodies in a tight space."""
    dice = random.Random(seed)

    def point():
        return [dice.uniform(-1, 2), dice.uniform(1, 8)]

    def kind():
        speed = dice.choice([0, 2, 3, 3, 9, 25, "3 * hp * (1 - faint)"])
        body = solid(speed=speed, radius=dice.choice([0.1, 0.3, 0.4, 0.7]), mass=dice.choice([1, 1, 0.1, 500]))
        body["body"] |= dice.choice([{}, {}, {"passes_allies": True}, {"intangible": "faint"}])
        ai = dice.choice([[], [{"go_to": dice.choice([[-9, 0], [8, 3]])}], [{"approach": 0.8, "target": "enemy"}]])
        stats = {"hp": 1, "faint": 0}
        return body | {"ai": ai, "stats": stats, "dies_when": "hp <= 0", "team": dice.choice(["red", "blue"])}

    def commands(actor):
        shove = {"for": dice.choice([0, 0.2]), "through_bodies": dice.random() < 0.3}
        effect = dice.choice(
            [
                {dice.choice(["dash", "push"]): dice.choice([2, 30]), **shove},
                {"stat": "faint", "add": 1, "for": 0.3},
                {"stat": "hp", "set": dice.choice([0, 1, 1]), "revives": True},
            ]
        )
        walk, applied = stick(actor, dice.uniform(-1, 1), dice.uniform(-1, 0.5)), [do("apply", actor, effects=[effect])]
        return dice.choice([walk, walk, applied, applied, [do("place", actor, at=point())]])

    kinds = {f"kind{index}": kind() for index in range(5)}
    space = {"bounds": [[-9, -9], [9, 9]], "walls": WALLS}
    data = {"format": dice.choice([1, 2]), "name": "scrum", "tick_rate": dice.choice([10, 30]), "space": space}
    ids = [f"n{index}" for index in range(16)]
    spawns = [do("spawn", actor, kind=dice.choice(list(kinds)), at=dice.choice([[0, 2], point()])) for actor in ids]
    plan = [commands(dice.choice(ids)) for _ in range(TICKS)]
    return game_of(data | {"teams": ["red", "blue"], "actors": kinds}), spawns, plan


def places(room):
    return {actor.id: (actor.body.x, actor.body.y) for actor in room.actors.values()}


@pytest.mark.parametrize("seed", SCRUM_SEEDS)
def test_no_body_is_ever_inside_a_wall_or_another_body(seed):
    game, spawns, plan = scrum(seed)
    room = Room(game, seed)
    for commands in [spawns, *plan, *plan]:
        room.step(commands)
        squeezed = {actor.id for actor in room.actors.values() if actor.body.solid.is_squeezed}
        assert (in_walls(room), overlaps(room), squeezed) == ([], [], set()), f"tick {room.tick}"
        assert min(y for _, y in places(room).values()) > 0


@pytest.mark.parametrize("seed", SCRUM_SEEDS)
def test_saving_sleeping_and_the_order_of_joining_change_nothing(seed):
    game, spawns, plan = scrum(seed)
    room, waking, copy, backwards = Room(game, seed), Room(game, seed, sleeps=False), Room(game, seed), Room(game, seed)
    assert room.step(spawns) == waking.step(spawns) == copy.step(spawns)
    backwards.step(spawns[::-1])
    for commands in plan:
        if room.tick % 7 == 0:
            copy = load(game, json.loads(json.dumps(save(copy))))
        assert room.step(commands) == waking.step(commands) == copy.step(commands)
        backwards.step(commands)
        assert places(backwards) == places(room), f"tick {room.tick}"
