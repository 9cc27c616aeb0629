"""Tests zones: `in()`, the effects of entering and leaving, spawning in a zone, and sleeping."""

import json
import math

import pytest

from castline.game.problems import FileError
from castline.protocol.clock import NEVER
from castline.sim.room import Room
from castline.sim.state.saving import load, save
from tests.support.games import Play, do, game_of, hero_game

HERO = {"body": {"speed": 5, "at": [-9, 0]}, "stats": {"hp": 1}, "dies_when": "hp <= 0"}
WALK = do("input", input="right", value=1)
BENT = {"polygon": [[0, 0], [4, 0], [4, 4], [3, 4], [3, 1], [0, 1]]}


def told(name, shape):
    """Return a zone that announces each entry and exit as an event of the room, such as `+well`."""
    return {
        name: shape
        | {key: [{"emit": sign + name, "to": "room"}] for key, sign in (("on_enter", "+"), ("on_exit", "-"))}
    }


WELL = told("well", {"circle": 2})


def at_the_well(hero=None, **keys):
    return Play(HERO | (hero or {}), space={"zones": WELL}, **keys)


def value(play, expression):
    return play.at(play.room.tick + 1, do("apply", effects=[{"emit": "x", "data": {"v": expression}}])).said("x")[-1][1]


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        ({"circle": 5, "at": [1, 1]}, [[1, 1], [4, 5]], [[4, 5.01], [5.9, 5.9]]),
        ({"box": [[2, 3], [0, 1]]}, [[0, 1], [2, 3], [1, 3], [1, 2]], [[2.01, 2], [1, 0.99]]),
        (BENT, [[0, 0], [3.5, 1], [3, 2], [3.5, 4]], [[2, 2], [2, 4], [-1, 1]]),
    ],
)
def test_a_zone_holds_the_centres_inside_it_and_on_its_edge(shape, inside, outside):
    play = Play(HERO, space={"zones": {"2nd floor-a": shape}})
    for point in (*inside, *outside):
        play.at(play.room.tick + 1, do("place", at=point))
        assert value(play, "in( 2nd floor-a )") == (point in inside), point


def test_in_works_for_a_target_and_in_a_count_and_is_still_a_name_for_a_stat():
    play = at_the_well({"stats": {"hp": 1, "in": 7}}).at(1, do("place", "bo", at=[0, 0]), do("target", target="bo"))
    tests = ["in(well)", "target.in(well)", "count(hero, in(well))", "count(hero, target.in(well))", "in + target.in"]
    assert [value(play, test) for test in tests] == [0, 1, 1, 1, 14]


def test_a_walk_enters_and_leaves_on_the_ticks_on_which_the_centre_crosses_the_edge():
    assert at_the_well().at(1, WALK).at(40).said() == [(14, "+well"), (23, "-well")]


def test_a_fast_body_enters_and_leaves_a_thin_zone_on_one_tick_but_a_blink_jumps_it():
    play = Play(HERO, space={"zones": told("wire", {"box": [[0, -1], [0, 1]]})})
    play.at(1, do("apply", effects=[{"dash": 40, "for": 0.1}]), do("apply", "bo", effects=[{"blink": 40}])).at(5)
    assert (play.said(), play.position("bo")) == ([(1, "+wire"), (1, "-wire")], (31, 0))


def test_a_status_that_two_neighbouring_zones_give_lasts_across_their_border():
    effects = {"on_enter": [{"status": "wet"}], "on_exit": [{"cleanse": "wet"}]}
    zones = {name: {"box": [[x, -1], [x + 3, 1]], **effects} for name, x in (("far", -5.2), ("near", -8.2))}
    play = Play(HERO, space={"zones": zones}, statuses={"wet": {}}).at(1, WALK)
    assert [len(play.at(tick).state()["statuses"]) for tick in (2, 7, 8, 9, 13, 14)] == [1, 1, 1, 1, 1, 0]


DIE, REVIVE = do("set_stats", stats={"hp": 0}), do("apply", effects=[{"stat": "hp", "set": 1, "revives": True}])


@pytest.mark.parametrize(
    ("commands", "signs"),
    [
        ([do("place", at=[1, 0])], ""),
        ([do("place", at=[5, 0])], "-"),
        ([do("despawn")], "-"),
        ([do("respawn")], "-"),
        ([do("apply", effects=[{"become": "hero"}])], "-+"),
        ([DIE], "-"),
        ([DIE, REVIVE], "-+"),
        ([DIE, do("despawn")], "-"),
        ([DIE, do("place", at=[5, 0]), do("place", at=[0, 0]), do("respawn")], "-"),
        ([do("spawn", "cy", kind="hero", at=[0, 0]), do("respawn", "cy")], "+-+"),
    ],
)
@pytest.mark.parametrize("is_reloaded", [False, True])
def test_each_entry_is_matched_by_one_exit(commands, signs, is_reloaded):
    play = at_the_well().at(1, do("place", at=[0, 0]))
    for command in commands:
        if is_reloaded:
            play.room = load(play.room.game, json.loads(json.dumps(save(play.room))))
        play.at(play.room.tick + 1, command)
    assert "".join(name[0] for _, name in play.at(9).said()) == "+" + signs


def test_a_solid_body_that_is_moved_off_another_at_the_end_of_a_tick_leaves_its_zone_on_that_tick():
    hero = {"body": {"solid": True}, "skills": ["restart"]}
    keys = {
        "skills": {"restart": {"on_active": [{"to": "target", "respawn": True}]}},
        "space": {"zones": told("pad", {"circle": 0.1})},
    }
    play = Play(hero, **keys).at(1, do("place", "bo", at=[5, 0]), do("place", at=[0, 0]))
    play.at(5, do("use", skill="restart", target="bo")).at(9)
    assert [said for said in play.said() if said[0] > 1] == [(5, "+pad"), (5, "-pad")]


def test_a_zone_that_kills_credits_nobody():
    pit = {"circle": 2, "on_enter": [{"stat": "hp", "add": -1}]}
    assert Play(HERO, space={"zones": {"pit": pit}}).at(1, do("place", at=[0, 0])).seen("death", "source") == [
        (1, None)
    ]


def test_zones_that_set_each_other_off_do_not_hang_the_room():
    trap = {"circle": 99, "on_enter": [{"respawn": True}]}
    play = Play(HERO, space={"zones": {"trap": trap}}).at(3)
    assert "set each other off" in play.warnings()[0]


@pytest.mark.parametrize("when", ["target.in(well)", "count(hero, in(well) and not dead)"])
def test_an_actor_that_waits_on_a_zone_sleeps_until_a_body_crosses_the_edge(when):
    flag = {"counters": [{"when": when, "effects": [{"emit": "taken"}]}]}
    play = Play(actors={"hero": HERO, "flag": flag}, space={"zones": {"well": {"circle": 2}}})
    play.at(1, do("spawn", "flag", kind="flag"), do("target", "flag", target="ana"), WALK).at(20)
    assert play.said() == [(14, "taken")]
    assert {tick for tick, actor in play.turns if actor == "flag"} <= {1, 2, 14, 15}
    assert {tick for tick, actor in play.turns if actor == "bo"} <= {1}


@pytest.mark.parametrize("command", [DIE, do("despawn"), do("respawn")])
def test_a_sleeping_count_notices_a_death_a_despawn_or_a_respawn(command):
    flag = {"counters": [{"when": "not count(hero, in(well) and not dead)", "effects": [{"emit": "free"}]}]}
    play = Play(actors={"hero": HERO, "flag": flag}, space={"zones": {"well": {"circle": 2}}})
    play.at(1, do("place", at=[0, 0]), do("spawn", "flag", kind="flag")).at(9)
    assert play.room.next_work() == NEVER
    assert play.at(10, command).said() == [(10, "free")]


@pytest.mark.parametrize(
    "shape",
    [{"circle": 3, "at": [2, 2]}, BENT, {"polygon": [[-50, -50], [50, 50], [50, 50.01]]}, {"box": [[0, 0], [0, 9]]}],
)
def test_a_spawn_in_a_zone_spreads_its_actors_over_the_free_part_of_the_zone(shape):
    space = {"zones": {"camp": shape}, "walls": [{"box": [[1, -1], [2.5, 3]], "filled": True}]}
    room = Room(game_of(hero_game(HERO, space=space, room={"spawns": [{"kind": "hero", "count": 40, "zone": "camp"}]})))
    room.step()
    points = {(actor.body.x, actor.body.y) for actor in room.actors.values()}
    assert len(points) == 40
    assert all(actor.world.is_in("self", "camp", None) for actor in room.actors.values())
    assert not any(room.space.walls.overlap(*point, 0.5) for point in points)


def test_a_team_and_a_command_can_name_a_zone_to_spawn_in():
    teams = {"red": {"at": "well", "spawn_points": [{"if": "room.time > 0.25", "at": "far"}], "facing": 90}}
    play = Play(HERO, teams=teams, space={"zones": WELL | told("far", {"circle": 1, "at": [30, 0]})})
    play.at(1, do("join", "cy"), do("join", "di"), do("spawn", "ed", kind="hero", at="far")).at(
        2, do("place", at="far")
    )
    play.at(3, do("respawn", "cy"))
    assert play.said() == [(1, "+well"), (1, "+well"), (1, "+far"), (2, "+far"), (3, "-well"), (3, "+far")]
    assert len({play.position(actor) for actor in ("ana", "cy", "ed")}) == 3
    assert play.state("cy")["body"]["facing"] == 90


def test_game_code_hears_of_zones_and_asks_about_zones_and_doors(code):
    hooks = """
@on_zone_enter("well")
def entered(ctx, event):
    inside = [actor.id for actor in ctx.actors_in(event["zone"])]
    ctx.emit("told", what="enter", is_in=ctx.actor.is_in("well"), inside=inside, doors=ctx.closed_doors)

@on_zone_exit(kind="hero")
def left(ctx, event):
    ctx.emit("told", what="exit", actor=ctx.actor.id, doors=ctx.closed_doors)
"""
    door = {"line": [[5, 0], [5, 1]], "while": "count(hero, in(well))", "name": "gate"}
    play = Play(HERO, code=code(hooks), space={"zones": WELL, "walls": [door]})
    play.at(1, do("place", at=[0, 0])).at(2, do("despawn"))
    assert play.said("told") == [(1, "enter", True, ["ana"], []), (2, "exit", "ana", ["gate"])]


@pytest.mark.parametrize(
    ("shape", "middle"),
    [({"circle": 2, "at": [5, 1]}, (5, 1)), ({"box": [[6, 3], [2, -1]]}, (4, 1)), (BENT, (3.5, 2))],
)
def test_a_zone_stands_for_its_middle_where_a_key_takes_points(shape, middle):
    space = {"zones": {"hill": shape}}
    assert Play(HERO | {"body": {"at": "hill"}}, space=space).position() == middle
    for rule in ({"go_to": "hill"}, {"patrol": ["hill", "hill"]}):
        assert math.dist(Play(HERO | {"ai": [rule]}, space=space).at(60).position(), middle) <= 0.5


def test_solid_bodies_that_spawn_in_a_zone_all_start_inside_it():
    keys = {"space": {"zones": WELL}, "room": {"spawns": [{"kind": "hero", "count": 6, "zone": "well"}]}}
    for seed in range(10):
        room = Room(game_of(hero_game({"body": {"solid": True}}, **keys)), seed)
        room.step()
        assert max(math.hypot(actor.body.x, actor.body.y) for actor in room.actors.values()) <= 2


def test_a_zone_with_the_box_of_a_hit_is_explained():
    with pytest.raises(FileError, match="two opposite corners"):
        Play(HERO | {"ai": [{"go_to": "hill"}]}, space={"zones": {"hill": {"box": {"length": 2, "width": 2}}}})
