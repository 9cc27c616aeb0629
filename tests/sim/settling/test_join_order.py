"""In a random brawl with no bots, game code or chance, the order in which the actors joined changes nothing."""

import json

import pytest

from castline.sim.room import Room
from castline.sim.state.shown import actor_state, room_state
from tests.support.games import game_of
from tests.support.generators.combat import TEAMS, RandomCombat
from tests.support.generators.games import KINDS, SKILLS
from tests.support.generators.seeds import COMBAT_SEEDS

TICKS = 100
# The places are symmetrical, so that many hits find their victims at equal distances.
PLACES = {"ana": [0, 0], "bo": [1, 0], "cy": [-1, 0], "di": [0, -1], "ed": [1, -1]}


def without_chance(written):
    """Take out `random()`, and leave each draw with at most one entry that can be drawn."""
    return json.loads(json.dumps(written).replace("random() * 30", "15").replace('[{"weight": 1,', '[{"weight": 0,'))


def brawl(seed):
    """Return a game, the commands that spawn its actors, and commands that make them all act at the same time."""
    generator = RandomCombat(2 * seed)  # An even seed gives no code and no bots.
    dice, data = generator.dice, without_chance(generator.data)
    data["room"] = {"variables": {"score": {"min": 0, "max": 9}}}
    for kind in data["actors"].values():
        kind["stats"]["hp"] |= {"start": 9, "regen": {"add": 2, "every": 0.5, "after": 0.2}}
        kind["body"]["speed"] = dice.choice([3, "target.distance"])
        for counter in kind["counters"]:  # A counter that fired as its actor spawned would hit only the earlier actors.
            counter["when"] = f"room.time > 0 and ({counter['when']})"
    for zone in data["space"]["zones"].values():  # So would a reaction to the zone that an actor spawns in.
        zone["on_enter"] = [effect | {"if": "room.time > 0"} for effect in zone.get("on_enter", ())]
    for skill in data["skills"].values():
        score = {"to": "room", "stat": "score", dice.choice(["add", "add", "set"]): dice.choice([2, "3 - room.score"])}
        skill["on_end"] = [*skill.get("on_end", ()), score, {"to": "target", "stat": "flag", "set": "room.score > 4"}]
    ids = list(PLACES)
    spawns = [
        {"do": "spawn", "actor": actor, "kind": dice.choice(KINDS), "team": dice.choice(TEAMS), "at": place}
        for actor, place in PLACES.items()
    ]
    plan = [[{"do": "target", "actor": actor, "target": dice.choice(ids[:3])} for actor in ids]]
    for commands in without_chance(generator.commands(TICKS, ids)[1:]):
        skill = dice.choice(SKILLS)
        volley = [{"do": "use", "actor": actor, "skill": skill} for actor in ids] if dice.random() < 0.3 else []
        plan.append([command for command in commands if command["do"] not in ("spawn", "despawn")] + volley)
    return game_of(data), spawns, plan


def outcome(room):
    """Return the room's state without the numbers that only count what came first."""
    actors = {actor.id: {**actor_state(actor), "controllers": None} for actor in room.actors.values()}
    objects = sorted(json.dumps({**shown, "uid": None}) for shown in room_state(room)["objects"])
    return actors, objects, room.match.variables


def credits(events):
    told = (event for event in events if event["event"] in ("death", "hit", "effect", "custom"))
    return sorted(json.dumps(event) for event in told)


@pytest.mark.parametrize("seed", COMBAT_SEEDS)
def test_the_order_of_joining_changes_no_outcome(seed):
    game, spawns, plan = brawl(seed)
    rooms = [Room(game, seed) for _ in range(3)]
    for room, order in zip(rooms, (spawns, spawns[::-1], spawns[2:] + spawns[:2]), strict=True):
        room.step(order)
    for commands in plan:
        first, *others = [(credits(room.step(commands)), outcome(room)) for room in rooms]
        for other in others:
            assert other == first, f"tick {rooms[0].tick}"
