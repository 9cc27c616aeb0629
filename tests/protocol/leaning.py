"""Writes protocol/vectors/leaning.json: `python -m tests.protocol.leaning`."""

import json

from castline.game.description import describe
from castline.sim.room import Room
from castline.sim.state.shown import actor_state, room_state
from tests.support.games import ROOT, do, game_of, hero_game

PATH = ROOT / "protocol" / "vectors" / "leaning.json"
SOLID = {"solid": True}
KINDS = {
    "hero": {"team": "red", "body": SOLID | {"speed": 4, "mass": 2}},
    "statue": {"body": SOLID | {"radius": 0.7}},
    "crate": {"body": SOLID | {"speed": 1, "mass": 3}},
    "rooted": {"stats": {"pace": 0}, "body": SOLID | {"speed": "pace"}},
    "ghost": {"stats": {"faint": 1}, "body": SOLID | {"intangible": "faint > 0"}},
    "corpse": {"stats": {"hp": 0}, "dies_when": "hp <= 0", "body": SOLID},
    "pet": {"team": "red", "body": SOLID | {"passes_allies": True}},
    "smoke": {"body": {}},
}
GAME = hero_game(actors=KINDS, teams=["red"], space={"bounds": [[-9, -9], [4, 9]]}, tick_rate=20)


def trip(game, name, others, sticks):
    """Walk the hero from (0, 0) in a real room. Each step holds the stick's position, and the position that results."""
    room = Room(game)
    spawns = [do("spawn", f"other{index}", kind=kind, at=at) for index, (kind, at) in enumerate(others)]
    room.step([do("spawn", kind="hero"), *spawns])
    states, body, steps = [actor_state(actor) for actor in room.actors.values()], room.actors["ana"].body, []
    for x, y in sticks:
        room.step([do("input", input="move_x", value=x), do("input", input="move_y", value=y)])
        steps.append([x, y, body.shown()["x"], body.shown()["y"]])
    return {"name": name, "actors": states, "steps": steps}


def vectors():
    game, east = game_of(GAME), [[1, 0]] * 20
    passable = [("ghost", [1, 0.1]), ("corpse", [1.5, 0]), ("pet", [2, 0.2]), ("smoke", [2.5, 0])]
    trips = [
        trip(game, "straight into a statue", [("statue", [2, 0])], east[:10] + [[-1, 0]] * 2),
        trip(game, "round a statue", [("statue", [2, 0.4])], east),
        trip(game, "into the gap between two statues", [("statue", [2, 0.8]), ("statue", [2, -0.7])], east),
        trip(game, "round a body whose speed is 0 for now", [("rooted", [1.5, -0.3])], east),
        trip(game, "behind a crate", [("crate", [1.1, 0])], east),
        trip(game, "past a crate", [("crate", [1.5, 0.4])], east),
        trip(game, "behind a crate that meets a wall", [("crate", [3.2, 0])], east + east[:5]),
        trip(game, "through bodies that block nobody", passable, east),
    ]
    welcome = {"game": describe(game), "tick": 0, "ack": None, "actor": "ana", "has_actor": True}
    return {"format": 1, "welcome": welcome | {"room": room_state(Room(game))}, "trips": trips}


if __name__ == "__main__":
    PATH.write_text(json.dumps(vectors(), separators=(",", ":")) + "\n", encoding="utf-8")
