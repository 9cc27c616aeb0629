"""How crowds of solid bots get through gaps, past each other and round their targets, and come to rest."""

from itertools import pairwise
from math import dist
from random import Random

import pytest

from tests.sim.solids.crowds import Crowd, solid, stick
from tests.support.games import do

BOT = solid(radius=0.4)
KINDS = {"east": BOT | {"ai": [{"go_to": [9, 0]}]}, "west": BOT | {"ai": [{"go_to": [-9, 0]}]}}
PACK = {"hero": solid(), "hound": BOT | {"team": "beasts", "ai": [{"approach": 0.6, "target": "enemy"}]}}


def ranks(kind, count, x, abreast=4):
    """Return the spawns of a block of bots, which stretches from this x away from the middle."""
    away = 1 if x > 0 else -1
    return [(f"{kind}{n}", kind, (x + away * (n // abreast), n % abreast - (abreast - 1) / 2)) for n in range(count)]


def scattered(count, seed):
    dice = Random(seed)
    return [(f"hound{n}", "hound", (dice.uniform(-7, -4), dice.uniform(-1.5, 1.5))) for n in range(count)]


def gap(width, length=0.2):
    return [{"box": [[-length / 2, side * width / 2], [length / 2, side * 20]]} for side in (1, -1)]


def cross(crowd, seconds, beyond=1):
    """Run until every bot is past the middle, and fail if that takes longer than this."""

    def are_across():
        return all(crowd.at(actor)[0] * (1 if actor.startswith("east") else -1) > beyond for actor in bots)

    bots = [actor.id for actor in crowd.room.actors.values() if actor.bot]
    crowd.run(seconds * 30, until=are_across)
    assert are_across()


def about_turns(crowd, actor):
    """Return how often a body's velocity turned by more than a right angle from one event to the next."""
    moves = [event for event in crowd.events if event["event"] == "motion" and event["actor"] == actor]
    return sum(a["vx"] * b["vx"] + a["vy"] * b["vy"] < -0.25 for a, b in pairwise(moves))


def comes_to_rest(crowd, seconds):
    crowd.run(seconds * 30, until=lambda: crowd.room.tick % 10 == 0 and crowd.room.tick > crowd.last_motion() + 70)
    return crowd.room.tick > crowd.last_motion() + 70


@pytest.mark.parametrize("width", [0.85, 1.3])
def test_a_crowd_files_through_a_narrow_gap_without_jitter(width):
    crowd = Crowd(KINDS, ranks("east", 16, -3), gap(width))
    cross(crowd, 10)
    assert sum(about_turns(crowd, actor) for actor in crowd.room.actors) / 16 < crowd.room.tick / 30  # One a second.


@pytest.mark.parametrize(("walls", "seed"), [(gap(0.9), 0), (gap(1.3), 1), (gap(1, 5), 2), ([], 3)])
def test_two_crowds_that_meet_head_on_both_get_past(walls, seed):
    cross(Crowd(KINDS, ranks("east", 8, -4) + ranks("west", 8, 4), walls, seed), 20, beyond=3)


@pytest.mark.parametrize("other", [KINDS["west"], solid(speed=0), solid(mass=1000)])
def test_a_bot_steps_round_a_body_that_is_exactly_in_its_way(other):
    cross(Crowd({"east": KINDS["east"], "other": other}, [("east", "east", (-3, 0)), ("west", "other", (0, 0))]), 4)


def test_a_crowd_in_a_corner_comes_to_rest():
    kinds = {"bot": BOT | {"ai": [{"go_to": [20, 20]}]}}
    assert comes_to_rest(Crowd(kinds, [(f"n{n}", "bot", (16, 16)) for n in range(20)]), 15)


@pytest.mark.parametrize("abreast", [1, 2, 6])
def test_a_pack_surrounds_its_target(abreast):
    crowd = Crowd(PACK, [("ana", "hero", (0, 0)), *ranks("hound", 6, 3, abreast)], teams=["beasts"]).run(240)
    assert max(dist(crowd.at(actor), crowd.at("ana")) for actor in crowd.room.actors) <= 1.101


@pytest.mark.parametrize(("count", "seed"), [(6, 17), (6, 29)])
def test_a_hound_squeezes_in_between_others_who_have_spread_out(count, seed):
    crowd = Crowd(PACK, [("ana", "hero", (0, 0)), *scattered(count, seed)], teams=["beasts"])
    assert comes_to_rest(crowd, 15)
    assert max(dist(crowd.at(actor), crowd.at("ana")) for actor in crowd.room.actors) <= 1.101


def test_hounds_stop_circling_a_target_that_has_no_place_left():
    crowd = Crowd(PACK, [("ana", "hero", (0, 0)), *ranks("hound", 12, 3)], teams=["beasts"])
    assert comes_to_rest(crowd, 20)
    assert crowd.last_motion() < 240
    assert max(dist(crowd.at(actor), crowd.at("ana")) for actor in crowd.room.actors) < 2.5


def test_a_horde_comes_to_rest_without_moving_its_target_and_follows_when_the_target_leaves():
    crowd = Crowd(PACK, [("ana", "hero", (0, 0)), *ranks("hound", 20, 3)], teams=["beasts"])
    assert comes_to_rest(crowd, 20)
    assert dist(crowd.at("ana"), (0, 0)) < 0.3
    crowd.run(150, *stick("ana", -1)).run(150, *stick("ana", 0))
    assert crowd.at("ana")[0] < -8
    assert max(dist(crowd.at(actor), crowd.at("ana")) for actor in crowd.room.actors) < 5


@pytest.mark.parametrize(
    ("statues", "walls"),
    [([-2, -1, 0.1, 1.1, 2.1], []), ([-0.1], [{"line": [[-9, 0.7], [9, 0.7]]}]), ([-0.9, 0.95], gap(2.9))],
    ids=["a row", "one beside a wall", "two with just enough room between"],
)
def test_a_bot_gets_past_statues(statues, walls):
    spawns = [("east", "east", (-3, 0)), *((f"n{index}", "statue", (0, y)) for index, y in enumerate(statues))]
    cross(Crowd({"east": KINDS["east"], "statue": solid(speed=0)}, spawns, walls), 6)


def plugged(*doorways):
    """Return four bots behind a wall with these doorways, with a statue in the one that is straight ahead."""
    ends = [-20, *(y + side * 0.7 for y in doorways for side in (-1, 1)), 20]
    walls = [{"line": [[0, low], [0, high]]} for low, high in zip(ends[::2], ends[1::2], strict=True)]
    kinds = {"east": KINDS["east"], "statue": solid(speed=0), "hero": BOT}
    return Crowd(kinds, [*ranks("east", 4, -3), ("plug", "statue", (0, 0))], walls)


def test_bots_take_another_doorway_when_a_statue_plugs_the_nearest():
    cross(plugged(0, 8), 8)


def test_bots_wait_at_a_plugged_doorway_until_the_statue_goes():
    crowd = plugged(0)
    assert comes_to_rest(crowd, 20)
    cross(crowd.run(1, {"do": "despawn", "actor": "plug"}), 6)


@pytest.mark.parametrize(("doorways", "end"), [((0, 8), (9, 0)), ((0,), (-0.5, 0))])
def test_a_player_who_is_sent_past_a_plugged_doorway_goes_round_or_else_stops(doorways, end):
    crowd = plugged(*doorways).run(1, *(do("despawn", f"east{number}") for number in range(4)))
    crowd.run(1, do("spawn", kind="hero", at=[-3, 0]), do("go_to", at=[9, 0]))
    assert comes_to_rest(crowd, 15)
    assert dist(crowd.at("ana"), end) < 1
    assert not crowd.room.space.paths.sent


def test_a_bot_finds_its_way_out_of_a_pen_of_statues():
    posts = [(0, y) for y in range(-3, 4)] + [(-x, y) for x in range(1, 6) for y in (-3, 3)]
    spawns = [("east", "east", (-2, 0)), *((f"n{index}", "statue", at) for index, at in enumerate(posts))]
    cross(Crowd({"east": KINDS["east"], "statue": solid(speed=0)}, spawns), 15)
