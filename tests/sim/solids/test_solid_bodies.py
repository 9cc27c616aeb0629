"""How two or three solid bodies block, push and make room for each other."""

from math import dist

import pytest

from castline.protocol.clock import NEVER
from castline.sim.room import Room
from tests.sim.solids.crowds import Crowd, in_walls, overlaps, solid, stick
from tests.support.games import do, game_of, hero_game

MORTAL = {"stats": {"hp": 1, "faint": 0, "pace": 3}, "dies_when": "hp <= 0"}


def pair(other, at=(1, 0), hero=None, **keys):
    """Return a room with `ana` at the origin and `bo`, of another kind, to her right."""
    return Crowd({"hero": hero or solid(), "other": other}, [("ana", "hero", (0, 0)), ("bo", "other", at)], **keys)


def given(*effects, actor="ana"):
    return do("apply", actor, effects=list(effects))


@pytest.mark.parametrize(("mass", "pushed"), [(1, 1.5), (2, 1), (0.5, 2), (29, 0.1)])
def test_a_push_is_shared_by_mass(mass, pushed):
    crowd = pair(solid(mass=mass)).run(30, *stick("ana", 1))
    assert crowd.at("bo") == pytest.approx((1 + pushed, 0), abs=0.005)
    assert crowd.at("ana") == pytest.approx((pushed, 0), abs=0.005)


def test_the_heavier_of_two_walkers_gains_ground():
    crowd = pair(solid(mass=3)).run(30, *stick("ana", 1), *stick("bo", -1))
    assert crowd.at("ana") == pytest.approx((-1.5, 0), abs=0.005)


@pytest.mark.parametrize("speed", [0, "pace - 3"])
def test_a_walker_slides_round_a_body_with_no_speed_and_never_moves_it(speed):
    crowd = pair(MORTAL | solid(speed=speed), (1.2, 0.2), solid(mass=1000)).run(60, *stick("ana", 1))
    assert crowd.at("bo") == (1.2, 0.2)
    assert crowd.at("ana")[0] > 4


def test_a_body_is_pushed_once_its_speed_comes_back():
    crowd = pair(MORTAL | solid(speed="pace - 3")).run(10, *stick("ana", 1))
    assert crowd.run(30, given({"stat": "pace", "add": 1}, actor="bo")).at("bo") == pytest.approx((2.5, 0), abs=0.005)


def test_a_body_that_is_pinned_to_a_wall_stops_the_pusher_and_all_is_still():
    crowd = pair(solid(), hero=solid(mass=1000), walls=[{"line": [[3, -5], [3, 5]]}]).run(60, *stick("ana", 1))
    assert [crowd.at("ana")[0], crowd.at("bo")[0]] == pytest.approx([1.5, 2.5], abs=0.01)
    assert crowd.last_motion() < 25


def test_a_push_travels_along_a_row_of_sleeping_bodies():
    crowd = Crowd({"hero": solid()}, [(f"n{x}", "hero", (x, 0)) for x in range(4)]).run(40, *stick("n0", 1))
    assert crowd.at("n3") == pytest.approx((4, 0), abs=0.02)
    assert crowd.run(5, *stick("n0", 0)).room.next_work() == NEVER


@pytest.mark.parametrize(
    ("body", "change", "undo"),
    [
        ({}, {"stat": "hp", "set": 0}, {"stat": "hp", "set": 1, "revives": True}),
        ({"intangible": "faint"}, {"stat": "faint", "set": 1}, {"stat": "faint", "set": 0}),
        ({"solid": "not faint"}, {"stat": "faint", "set": 1}, {"stat": "faint", "set": 0}),
    ],
)
def test_a_body_blocks_nobody_for_a_while_and_then_steps_out_of_whoever_is_there(body, change, undo):
    crowd = pair(MORTAL | solid(**body)).run(8, given(change, actor="bo"), *stick("ana", 1)).run(3, *stick("ana", 0))
    assert (crowd.at("ana"), crowd.at("bo")) == (pytest.approx((0.8, 0)), (1, 0))
    crowd.run(1, given(undo, actor="bo"))
    assert (crowd.at("ana"), crowd.at("bo")) == (pytest.approx((0.8, 0)), pytest.approx((1.8, 0)))


def test_a_sleeping_body_blocks_again_when_its_status_or_a_time_runs_out():
    for intangible in ("has(faded)", "room.time < 1"):
        crowd = pair(solid(intangible=intangible), (5, 0), statuses={"faded": {"for": 1}})
        crowd.run(1, given({"status": "faded"}, actor="bo"), do("place", "bo", at=[0.5, 0]))
        assert crowd.run(20).at("bo") == (0.5, 0)
        assert crowd.run(20).at("bo") == pytest.approx((1, 0))
        assert [event["value"] for event in crowd.events if event.get("stat") == "passable"] == [1, 0]


def test_a_games_own_stat_named_passable_is_left_alone():
    crowd = pair({"stats": {"passable": 7}} | solid(intangible="passable"))
    assert [crowd.room.actors["bo"].values[stat] for stat in ("passable", "passable_")] == [7, 1]


@pytest.mark.parametrize(("team", "passes"), [("red", True), ("blue", False)])
def test_allies_pass_if_either_says_so(team, passes):
    crowd = pair(
        {"team": team} | solid(speed=0, passes_allies=True), hero={"team": "red"} | solid(), teams=["red", "blue"]
    )
    assert crowd.run(30, *stick("ana", 1)).at("ana") == pytest.approx((3 if passes else 0, 0))


def test_a_hidden_body_blocks_and_one_that_is_not_solid_does_not():
    assert pair({"hidden": True} | solid(speed=0)).run(9, *stick("ana", 1)).at("ana") == (0, 0)
    assert pair({"body": {}}).run(30, *stick("ana", 1)).at("ana") == pytest.approx((3, 0))


@pytest.mark.parametrize("seconds", [0, 0.2, 1])
@pytest.mark.parametrize("speed", [0, 3])
def test_a_dash_ends_at_the_first_body_however_fast(seconds, speed):
    crowd = pair(solid(speed=speed, radius=0.1), (5, 0.36)).run(40, given({"dash": 15, "for": seconds}))
    assert (crowd.at("ana"), crowd.at("bo")) == (pytest.approx((4.52, 0), abs=0.001), (5, 0.36))


@pytest.mark.parametrize("aside", [0.99, 1.01])
def test_a_dash_goes_on_past_a_body_that_it_brushes_or_misses(aside):
    assert pair(solid(speed=0), (5, aside)).run(9, given({"dash": 10})).at("ana") == pytest.approx((10, 0), abs=0.3)


def test_two_dashes_meet_in_the_middle():
    crowd = pair(solid(), (9, 0)).run(1, do("place", "bo", facing=180))
    crowd.run(3, given({"dash": 15, "for": 0}), given({"dash": 15, "for": 0}, actor="bo"))
    assert (crowd.at("ana"), crowd.at("bo")) == (pytest.approx((4, 0), abs=0.001), pytest.approx((5, 0), abs=0.001))


@pytest.mark.parametrize(
    ("move", "ends"),
    [({"dash": 8, "through_bodies": True}, 8), ({"dash": 5.3, "through_bodies": True}, 6), ({"blink": 4.8}, 4)],
)
def test_a_move_through_bodies_ends_outside_them(move, ends):
    crowd = pair(solid(), (5, 0)).run(9, given(move))
    assert (crowd.at("ana"), crowd.at("bo")) == (pytest.approx((ends, 0), abs=0.001), (5, 0))


@pytest.mark.parametrize(("speed", "ends"), [(0, 5), (3, 10)])
@pytest.mark.parametrize("seconds", [0, 0.5])
def test_a_knockback_drives_a_loose_body_along_and_stops_at_a_firm_one(speed, ends, seconds):
    skills = {"kick": {"on_active": [{"to": "target", "push": 13, "for": seconds}]}}
    kinds = {"hero": solid() | {"skills": ["kick"]}, "other": solid(speed=speed)}
    crowd = Crowd(kinds, [("ana", "hero", (0, 0)), ("bo", "hero", (1, 0)), ("cy", "other", (5, 0))], skills=skills)
    crowd.run(20, do("use", skill="kick", target="bo"))
    assert (crowd.at("bo"), crowd.at("cy")) == (
        pytest.approx((ends - 1, 0), abs=0.01),
        pytest.approx((ends, 0), abs=0.01),
    )


@pytest.mark.parametrize("speed", [0, 3])
def test_bodies_that_spawn_on_one_point_are_packed_round_it_on_their_side_of_the_wall(speed):
    crowd = Crowd(
        {"hero": solid(speed=speed)}, [(f"n{n}", "hero", (0, 0)) for n in range(40)], [{"line": [[1, -20], [1, 20]]}]
    )
    assert all(x < 1 and dist((x, y), (0, 0)) < 5.5 for x, y in map(crowd.at, crowd.room.actors))
    assert crowd.run(3).room.next_work() == NEVER


@pytest.mark.parametrize(("speed", "moved"), [(3, "bo"), (0, "ana")])
def test_the_newcomer_moves_unless_only_it_has_no_speed(speed, moved):
    crowd = pair(solid(speed=speed), (5, 0)).run(1, do("place", "bo", at=[0, 0]))
    assert [actor for actor in ("ana", "bo") if crowd.at(actor) != (0, 0)] == [moved]


def test_a_tiny_body_gets_out_of_a_huge_one():
    crowd = pair(solid(radius=9, speed=0), (0, 0), solid(radius=0.02))
    assert 9.019 < dist(crowd.at("ana"), (0, 0)) < 10.5


def test_bodies_with_no_room_overlap_until_there_is_some_and_stay_out_of_the_walls():
    room = Room(game_of(hero_game(solid(at=[0, 0]), space={"walls": [{"box": [[-0.6, -0.5], [1.5, 0.5]]}]})))
    room.step([do("spawn", actor, kind="hero") for actor in ("ana", "bo", "cy")])
    assert (overlaps(room), in_walls(room)) == ([("ana", "cy")], [])
    room.step([do("despawn", "bo")])
    for _ in range(10):
        room.step()
    assert (overlaps(room), in_walls(room)) == ([], [])


@pytest.mark.parametrize("wall", [{"line": [[1, -9], [1, 9]]}, {"pillar": [3, 0], "radius": 2}])
def test_a_walker_that_spawns_partly_in_a_wall_is_put_beside_it(wall):
    assert Crowd({"hero": solid()}, [("ana", "hero", (0.9, 0))], [wall]).at("ana") == pytest.approx((0.5, 0))


@pytest.mark.parametrize("is_solid", [True, False])
def test_a_body_that_grows_beside_a_wall_steps_out_of_it(is_solid):
    kinds = {"hero": solid(), "giant": solid(radius=2, solid=is_solid)}
    crowd = Crowd(kinds, [("ana", "hero", (0.5, 0))], [{"line": [[1, -9], [1, 9]]}])
    assert crowd.run(2, do("apply", effects=[{"become": "giant"}])).at("ana") == pytest.approx((-1, 0))
