"""Tests doors, the walls that effects put up, and walls that block sight."""

import json
from math import cos, hypot, pi, sin
from random import Random

import pytest

from castline.game.geometry.cover import is_in_sight, is_in_the_open
from castline.game.geometry.walls import Walls
from castline.game.geometry.way_out import way_out
from castline.protocol import limits
from castline.protocol.clock import NEVER
from castline.protocol.motion import Wall
from castline.sim.room import Room
from castline.sim.state.saving import load, save
from tests.sim.yards import HURT, cast, give, hurt
from tests.support.games import do, game_of
from tests.support.generators.games import SEEDS
from tests.support.generators.seeds import COMBAT_SEEDS, game_for

GATE = {"line": [[3, -2], [3, 2]], "while": "room.shut"}
WALK = do("input", input="right", value=1)


def shut(value):
    return {"do": "set_variables", "variables": {"shut": value}}


def yard(*walls, space=None, keys=None, **places):
    space = {"walls": list(walls), **(space or {})}
    return cast({"space": space, "room": {"variables": {"shut": 0}}, **(keys or {})}, **places)


def changes(play):
    return play.seen("wall", "change", actor=None)


@pytest.mark.parametrize(
    ("walls", "before", "after"),
    [
        ([GATE], (2.8, 1), (2.5, 1)),
        ([GATE], (3.1, 1), (3.5, 1)),
        ([GATE], (3, 1), (2.5, 1)),  # A tie goes to the side that the body has its back to.
        ([GATE], (2.5, 1), (2.5, 1)),
        ([GATE], (3, 2.3), (3, 2.5)),
        ([GATE | {"radius": 1}], (3.2, 0), (4.5, 0)),
        ([{"box": [[3, -4], [6, 4]], "while": "room.shut"}], (4.6, 0), (6.5, 0)),
        ([{"box": [[3, -4], [6, 4]], "while": "room.shut", "filled": False}], (4.6, 0), (4.6, 0)),
        ([{"pillar": [3, 0], "radius": 2, "while": "room.shut"}], (3, 0), (0.5, 0)),
        # The nearer side has no room, and the body may not pass the second wall.
        ([GATE | {"line": [[3, -9], [3, 9]]}, {"line": [[2.2, -9], [2.2, 9]]}], (2.9, 0), (3.5, 0)),
        # The door's end is nearer, but a wall is there.
        ([GATE | {"radius": 1}, {"line": [[0, 2], [6, 2]]}], (2.9, 1.5), (1.5, 1.5)),
        # The two leaves of a door close together.
        ([GATE, GATE | {"line": [[3, 2], [3, 6]]}], (3.1, 1.9), (3.5, 1.9)),
        # There is no room at all.
        ([GATE, {"box": [[2.4, -0.6], [3.6, 0.6]]}], (3.05, 0), (3.05, 0)),
    ],
)
def test_a_body_in_a_closing_door_is_put_out_to_the_nearest_point_that_has_room(walls, before, after):
    assert yard(*walls, bo=list(before)).at(2, shut(1)).position("bo") == after


def test_a_door_at_the_edge_of_the_arena_puts_nobody_out_of_bounds():
    play = yard(GATE | {"line": [[3, -5], [3, 5]]}, space={"bounds": [[-5, -5], [3.7, 5]]}, bo=[3.1, 0])
    assert play.at(2, shut(1)).position("bo") == (2.5, 0)


def test_a_body_that_is_placed_in_a_closed_door_or_a_filled_block_is_put_out():
    blocks = [{"box": [[x, 10], [x + 2, 20]], "filled": True} for x in (0, 2, 4)]
    play = (
        yard(GATE, *blocks, bo=[0, 5]).at(2, shut(1)).at(3, do("place", at=[3.2, 0]), do("place", "bo", at=[3.5, 15]))
    )
    assert (play.position(), play.position("bo")) == ((3.5, 0), (6.5, 15))


def test_a_door_that_is_put_up_and_moves_a_body_settles_what_the_move_sets_off():
    space = {"zones": {"pit": {"box": [[3.4, -1], [5, 1]], "on_enter": HURT}}}
    assert hurt(yard(GATE, space=space, bo=[3.1, 0]).at(2, shut(1))) == {"bo": 1}


def test_a_door_on_a_clock_moves_in_a_room_where_everyone_sleeps():
    play = yard(GATE | {"while": "2 <= room.time < 3"}).at(40)
    assert changes(play) == [(20, "up"), (30, "down")]
    assert [turn for turn in play.turns if turn[0] > 2] == []


def test_a_room_with_doors_that_wait_has_nothing_to_do():
    assert yard(GATE).at(2, shut(1)).at(5).room.next_work() == NEVER


def test_a_door_follows_the_phase_on_the_tick_on_which_the_phase_starts():
    room = {"phases": {"wait": {"for": 1}, "go": {}}}
    play = cast({"space": {"walls": [GATE | {"while": "room.is(wait)"}]}, "room": room}).at(15)
    assert changes(play) == [(0, "up"), (10, "down")]


@pytest.mark.parametrize("attack", [{"hit": {"ray": 9, "effects": HURT}}, {"launch": "arrow"}])
def test_only_a_closed_door_gives_cover(attack):
    play = yard(GATE, keys={"projectiles": {"arrow": {"speed": 20, "range": 9, "effects": HURT}}}, bo=[6, 0])
    assert hurt(give(play.at(2, shut(1)), attack)) == {}
    assert hurt(give(play.at(20, shut(0)), attack)) == {"bo": 1}


@pytest.mark.parametrize(("is_shut", "lost"), [(0, {"bo": 1}), (1, {})])
def test_a_lag_compensated_hit_meets_the_door_that_stands_now(is_shut, lost):
    play = yard(GATE, keys={"skills": {"shoot": {"hit": {"ray": 9, "effects": HURT}}}}, bo=[6, 0])
    play.at(10, do("input", "bo", input="up", value=1)).at(11, shut(is_shut), do("use", skill="shoot", seen=9))
    assert hurt(play) == lost


def test_a_sleeping_actor_learns_that_a_door_has_hidden_its_target():
    play = yard(GATE, keys={"skills": {"zap": {"range": 9, "line_of_sight": True}}}, bo=[6, 0])
    play.at(2, do("target", target="bo")).at(10, shut(1))
    play.room = load(play.room.game, json.loads(json.dumps(save(play.room))))
    play.at(20, shut(0))
    assert play.seen("blockers", "blockers")[-2:] == [(10, ["line_of_sight"]), (20, [])]


def test_a_raised_wall_stops_a_walk_until_its_time_is_up_and_the_room_then_rests():
    play = give(yard(), {"wall": {"length": 4, "offset": 2}, "for": 2}).at(3, WALK).at(21)
    assert play.position() == (1.5, 0)
    assert play.at(22).position() == (2, 0)
    assert changes(play) == [(2, "up"), (22, "down")]
    assert play.at(23, WALK | {"value": 0}).at(26).room.next_work() == NEVER


def test_an_idle_room_wakes_for_the_end_of_a_raised_wall():
    assert give(yard(), {"wall": 4, "for": 2}).at(5).room.next_work() == 22


@pytest.mark.parametrize(
    ("effect", "segment"),
    [
        ({"wall": 4}, [0.51, -2, 0.51, 2, 0]),
        ({"wall": {"length": 4, "turn": 90, "radius": 0.5}}, [5.01, 0, 1.01, 0, 0.5]),
        ({"wall": {"length": "hp / 50", "offset": -3}}, [-3, -1, -3, 1, 0]),
        ({"hit": {"ray": 9, "effects": [{"wall": {"length": 0, "radius": 1}, "for": 1}]}}, [8, 0, 8, 0, 1]),
    ],
)
def test_a_raised_wall_goes_where_the_effect_says_and_leaves_its_owner_alone(effect, segment):
    play = give(yard(bo=[8, 0]), effect | ({"for": 1} if "wall" in effect else {}))
    assert play.seen("wall", "segments", actor=None) == [(2, [segment])]
    assert play.position() == (0, 0)


def test_a_projectile_puts_up_its_wall_after_its_owner_has_gone():
    seed = {"speed": 10, "range": 5, "on_end": [{"wall": 2, "for": 1}]}
    play = give(yard(keys={"projectiles": {"seed": seed}}), {"launch": "seed"}, ticks=0).at(3, do("despawn")).at(9)
    assert play.seen("wall", "segments", actor=None) == [(7, [[5, -1, 5, 1, 0]])]


def test_a_wall_stops_no_blow_of_its_own_tick():
    skills = {"shield": {"on_active": [{"wall": 4, "for": 1}]}, "shoot": {"hit": {"ray": 9, "effects": HURT}}}
    play = yard(keys={"skills": skills}).at(2, do("spawn", "bo", kind="hero", at=[5, 0], facing=180))
    shot = do("use", "bo", skill="shoot")
    assert hurt(play.at(3, do("use", skill="shield"), shot).at(4, shot)) == {"ana": 1}


def test_clear_takes_down_raised_walls_but_no_door():
    play = give(yard(GATE).at(2, shut(1)), {"wall": 4, "for": 9})
    give(play, {"clear": True, "to": "room"})
    assert play.seen("wall", "change", "uid", actor=None) == [(2, "up", 1), (3, "up", 2), (4, "down", 2)]


def test_walls_beyond_the_limit_are_dropped_with_one_warning():
    play = give(yard(), *[{"wall": 1, "for": 9}] * (limits.RAISED_WALLS + 2))
    assert (len(changes(play)), len(play.warnings())) == (limits.RAISED_WALLS, 1)


def test_a_loaded_room_has_its_walls_and_says_nothing_of_them_again():
    play = give(yard(GATE).at(2, shut(1)), {"wall": {"length": 4, "offset": 2}, "for": 1}).at(4, WALK)
    play.room = load(play.room.game, json.loads(json.dumps(save(play.room))))
    assert (play.at(12).position(), play.at(20).position()) == ((1.5, 0), (2.5, 0))
    assert changes(play) == [(2, "up"), (3, "up"), (13, "down")]


@pytest.mark.parametrize(("keys", "is_seen"), [({}, False), ({"see_through": True}, True)])
@pytest.mark.parametrize("is_door", [True, False])
def test_a_wall_that_comes_between_hides_a_target_unless_it_is_see_through(is_door, keys, is_seen):
    play = yard(GATE | keys, space={"walls_block_sight": True}, bo=[6, 0]).at(2, do("target", target="bo"))
    assert play.state()["target"] == "bo"
    play.at(3, shut(1) if is_door else do("apply", effects=[{"wall": {"length": 9, **keys}, "for": 1}]))
    assert (play.state()["target"] == "bo") == is_seen


@pytest.mark.parametrize("width", [30, 3000])
def test_the_quick_test_of_sight_agrees_with_trying_every_wall(width):
    dice = Random(width)
    points = [(dice.uniform(0, width), dice.uniform(0, width)) for _ in range(60)]
    lines = [[Wall(x, y, x + dice.uniform(0, width / 8), y + 1, dice.choice([0, 0.3]))] for x, y in points[:40]]
    walls = Walls(lines[:9], 5, Walls(lines[9:], 5))
    pairs = [(*eye, *body, 0.8) for eye in points[40:] for body in points[40:]]
    seen = [is_in_sight(walls, *pair) for pair in pairs]
    assert seen == [is_in_the_open(walls.all, *pair) for pair in pairs]
    assert 50 < sum(seen) < 350


@pytest.mark.parametrize("seed", sorted({*SEEDS, 33, 46}))  # In those two, a wall hides the nearest free point.
def test_no_free_point_on_the_same_side_is_nearer_than_the_way_out(seed):
    dice = Random(seed)

    def segment():
        return Wall(*(dice.uniform(-3, 3) for _ in range(4)), dice.choice([0, 0.4]))

    for _ in range(5):
        door, fixed = segment(), Walls([[segment()] for _ in range(dice.randrange(9))], 5)
        walls, x, y = Walls([[door]], 5, fixed), (door.ax + door.bx) / 2 + 0.1, (door.ay + door.by) / 2
        found = None if fixed.overlap(x, y, 0.01) else way_out(walls, x, y, 0.5, (1, 0))
        if found is not None:
            assert not walls.overlap(*found, 0.5)
            assert fixed.clearance(x, y, found[0] - x, found[1] - y) == 1
        reach = 0 if fixed.overlap(x, y, 0.01) else 4 if found is None else hypot(found[0] - x, found[1] - y) - 0.01
        for turn in range(200):
            distance = reach * dice.random()
            dx, dy = distance * cos(turn * pi / 100), distance * sin(turn * pi / 100)
            assert not reach or walls.overlap(x + dx, y + dy, 0.5) or walls.clearance(x, y, dx, dy) < 1


@pytest.mark.parametrize("seed", COMBAT_SEEDS)
def test_no_body_that_has_a_way_out_is_ever_in_a_wall_that_changes(seed):
    random_game = game_for(seed)
    room = Room(game_of(random_game.data), seed)
    for commands in random_game.commands(100):
        room.step(commands)
        walls = room.space.walls
        for body in (actor.body for actor in room.actors.values() if walls.base is not None):
            # A body may sink a little into a wall that it slides along.
            if walls.cuts_into(body.x, body.y, body.radius - 0.004) or walls.is_filled_at(body.x, body.y):
                assert way_out(walls, body.x, body.y, body.radius, (1, 0)) is None, (room.tick, body.actor.id)
