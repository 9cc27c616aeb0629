"""Bodies, shapes and objects, at ten ticks a second."""

import math
import random

import pytest

from castline.game.compile.effects import hit_of
from castline.game.geometry.distances import gap_to_circle, is_gap_within
from castline.game.models.effects import HitModel
from castline.protocol.limits import RoomLimits
from castline.sim.space.hits import touched
from tests.support.games import Play, do

BODY = {"body": {"speed": 5}, "stats": {"hp": 100}}
HURT = [{"stat": "hp", "add": -1}]


def apart(**keys):
    return Play(BODY, **keys).at(1, do("place", "bo", at=[5, 0]))


def press(name, value=1, actor="ana", **fields):
    return do("input", actor, input=name, value=value, **fields)


def test_steady_motion_is_one_event_and_the_actor_sleeps_through_it():
    play = apart().at(2, press("right")).at(41)
    assert (play.seen("motion", "x", "vx")[1:], play.position()) == ([(2, 0.5, 5)], (20, 0))
    assert play.room.actors["ana"].alarm > 10**9


def test_a_diagonal_a_stick_with_keys_and_a_flood_are_no_faster():
    flood = [press(name, value) for _ in range(300) for name in ("move_x", "move_y", "right", "up") for value in (0, 1)]
    play = apart()
    for tick in range(2, 12):
        play.at(tick, *flood)
    assert max(math.hypot(vx, vy) for _, vx, vy in play.seen("motion", "vx", "vy")) == pytest.approx(5, abs=0.002)
    assert math.hypot(*play.position()) <= 5


@pytest.mark.parametrize(
    "command",
    [
        do("aim", at=[math.nan, 0]),
        do("aim", at=[1e300, 0]),
        do("aim", at=[1, 2, 3]),
        do("aim", angle=math.inf),
        do("aim", at=[1, 1], angle=5),
        do("use", skill="go", at=[0, -1e7]),
        press("move_x", 50),
        press("move_x", math.nan),
        press("move_x", seen=math.nan),
    ],
)
def test_an_invalid_aim_or_stick_is_refused_and_moves_nothing(command):
    play = apart(skills={"go": {"aim": "point", "on_active": [{"dash": 9}]}}).at(2, command).at(9)
    assert (play.seen("error", "error"), play.seen("motion")) == ([(2, "invalid")], [0])


def test_no_dash_or_push_goes_through_a_wall_and_no_place_leaves_the_bounds():
    space = {"bounds": [[-9, -9], [9, 9]], "walls": [{"line": [[2, -9], [2, 9]]}]}
    play = apart(space=space).at(2, do("apply", effects=[{"dash": 1e6, "for": 0}])).at(5)
    assert play.position() == pytest.approx((1.5, 0), abs=1e-3)
    assert play.at(6, do("place", at=[-500, 500])).position() == (-8.5, 8.5)


def test_an_interrupt_ends_a_dash_and_a_stun_stops_the_walk_but_not_a_push():
    hero = {**BODY, "stats": {"stun": 0}, "interrupt_stats": ["stun"]}
    play = Play(hero, skills={"go": {"active": 1, "on_active": [{"dash": 10, "for": 1}]}})
    play.at(1, do("use", skill="go"), press("up")).at(4, do("set_stats", stats={"stun": 1})).at(9)
    assert play.position() == (0, 3)
    assert play.at(10, do("apply", effects=[{"push": 3}])).at(20).position() == (0, 6)


def _touches(shape, x, y, radius):
    """Return whether the shape overlaps a circle, by sampling points of the shape instead of using its geometry."""
    if "circle" in shape:
        return math.hypot(x, y) - 4 - radius
    grid = [step / 60 for step in range(61)]
    if "cone" in shape:
        turns = [math.radians(shape["cone"]["angle"] * (share - 0.5)) for share in grid]
        points = [(4 * far * math.cos(turn), 4 * far * math.sin(turn)) for far in grid for turn in turns]
    else:
        points = [(4 * far, ("box" in shape) * 2 * (wide - 0.5)) for far in grid for wide in grid]
    return min(math.hypot(x - px, y - py) for px, py in points) - radius


@pytest.mark.parametrize(
    "shape",
    [
        {"circle": 4},
        {"ray": 4},
        {"box": {"length": 4, "width": 2}},
        *({"cone": {"radius": 4, "angle": angle}} for angle in (50, 270)),
    ],
)
def test_a_shape_touches_the_bodies_that_it_overlaps(shape):
    dice, play = random.Random(0), apart()
    scope = {"space": ["hero"]}
    compiled, bo = hit_of(HitModel.model_validate(shape, context=scope)).shape, play.room.actors["bo"].body
    outcomes = []
    for _ in range(150):
        x, y, turn = dice.uniform(-3, 5), dice.uniform(-3, 3), dice.uniform(0, 2 * math.pi)
        bo.place(50 + x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn))
        if abs(gap := _touches(shape, x, y, 0.5)) > 0.05:
            outcomes.append(bool(touched(play.room.space, compiled, (50, 0, math.degrees(turn)), None, ())))
            assert outcomes[-1] == (gap < 0)
    assert set(outcomes) == {True, False}


def test_the_grid_finds_each_near_body_once_while_bodies_move_and_leave():
    dice, play = random.Random(0), apart()
    play.at(2, *(do("spawn", f"a{number}", kind="hero", at=[0, 0]) for number in range(300)))
    room = play.room
    for spread in (5, 90, 20, 90):
        moves = [do("place", name, at=[dice.uniform(-spread, spread) for _ in "xy"]) for name in room.actors]
        room.step(moves + [do("despawn", name) for name in dice.sample(list(room.actors), 60)])
        bodies = [actor.body for actor in room.actors.values()]
        for reach in (0, 3, 17, 60, math.inf) * 8:
            x, y = dice.uniform(-spread, spread), dice.uniform(-spread, spread)
            found = room.space.grid.around(x, y, reach)
            assert len(found) == len(set(found))
            assert {body for body in bodies if body.gap(x, y) <= reach} <= set(found) <= set(bodies)
            assert all(max(abs(body.x - x), abs(body.y - y)) <= reach + 0.5 + room.space.spec.cell for body in found)


@pytest.mark.parametrize("reach", [0, 1e-7, 3, 15, 1e6])
def test_the_quick_test_of_a_gap_agrees_with_the_rounded_gap(reach):
    for radius in (0, 0.4):
        for beyond in (-1, -2e-5, -6e-7, 0, 4e-7, 6e-7, 2e-5, 1):
            distance = max(0, reach + radius + beyond)
            offset = 0.6 * distance, -0.8 * distance
            assert is_gap_within(*offset, radius, reach) == (gap_to_circle(*offset, radius) <= reach)


def test_the_grid_misses_no_body_along_a_line():
    dice, play = random.Random(0), apart()
    play.at(
        2, *(do("spawn", f"a{number}", kind="hero", at=[dice.uniform(-90, 90) for _ in "xy"]) for number in range(1500))
    )
    bodies, looked_at = [actor.body for actor in play.room.actors.values()], 0
    for _ in range(60):
        x, y, dx, dy = (dice.uniform(-40, 40) for _ in range(4))
        found, reach = play.room.space.grid.along(x, y, dx, dy, 1), 1.5
        looked_at += len(found)
        for body in bodies:
            share = min(1, max(0, ((body.x - x) * dx + (body.y - y) * dy) / (dx * dx + dy * dy)))
            assert body in found or math.hypot(x + share * dx - body.x, y + share * dy - body.y) > reach
    assert looked_at / 60 < len(bodies) / 20


def test_a_projectile_meets_a_body_that_crosses_its_path_within_a_tick_and_a_thin_wall():
    play = apart(
        projectiles={"dot": {"speed": 100, "range": 50, "effects": HURT}},
        space={"walls": [{"line": [[-3, -9], [-3, 9]]}]},
    )
    play.at(2, do("place", "bo", at=[5, -4], facing=90), do("spawn", "cy", kind="hero", at=[-4, 0]))
    shots = [{"launch": "dot"}, {"launch": "dot", "turn": 180}]
    play.at(3, do("apply", effects=shots)).at(4, do("apply", "bo", effects=[{"dash": 8, "for": 0}])).at(20)
    assert (play.seen("hit", actor="bo"), play.seen("hit", actor="cy"), play.position("bo")) == ([4], [], (5, 4))


def test_a_hit_rewinds_no_further_than_max_rewind_and_never_past_a_teleport():
    shot = {"shot": {"hit": {"ray": 20, "effects": HURT}}}

    def hits(after, seen, *more):
        play = apart(skills=shot, space={"max_rewind": 0.5}).at(
            10, press("up", actor="bo"), press("move_y", actor="bo")
        )
        return bool(play.at(10 + after, *more, do("use", skill="shot", seen=seen)).seen("hit", actor="bo"))

    assert [hits(5, seen) for seen in (10, 9.5, -1e9, 11, None, 1e9)] == [True, True, True, False, False, False]
    assert not hits(6, -1e9)
    assert not hits(5, 10, do("place", "bo", at=[5, 9]))


@pytest.mark.parametrize("start", range(10, 17))
def test_a_hit_rewinds_through_a_fast_move_that_has_ended(start):
    play = apart(skills={"jab": {"hit": {"circle": 5, "effects": HURT}}}, space={"max_rewind": 0.5})
    play.at(2, press("up"), press("down")).at(start, do("apply", "bo", effects=[{"dash": 400, "for": 0}]))
    for tick in range(start + 1, start + 4):
        play.at(tick, do("aim", angle=tick))
    assert play.at(start + 4, do("use", skill="jab", seen=start - 1)).seen("hit", actor="bo") == [start + 4]


def test_the_emptiest_point_follows_bodies_that_are_placed_despawn_or_walk_away():
    play = Play({"body": {"speed": 100, "at": [[0, 0], [50, 0]]}})
    joins = [do("join", name) for name in "abc"]
    play.at(1, do("despawn", "bo"), joins[0], do("place", "a", at=[0, 0]), joins[1], joins[2])
    assert [play.position(name) for name in "bc"] == [(50, 0), (50, 0)]
    play.at(2, do("respawn"), press("up", actor="b"), press("up", actor="c")).at(4, do("join", "d"))
    assert [play.position(name) for name in ("ana", "d")] == [(0, 0), (50, 0)]


def test_players_do_not_share_one_of_several_points_that_are_close_together():
    points = [(20, 0), (20, 1.5), (21.5, 0)]
    play = Play({"body": {"at": [list(point) for point in points]}}).at(1, do("join", "cy"))
    assert [play.position(name) for name in ("ana", "bo", "cy")] == points


@pytest.mark.parametrize(
    ("rat", "spawn"), [({"team": "vermin"}, {}), ({}, {"team": "vermin"}), ({"body": {"at": [8, 0]}}, {})]
)
def test_a_spread_with_no_at_is_round_the_spawn_point_of_the_team_or_the_body(rat, spawn):
    room = {"spawns": [{"kind": "rat", "actor": "rat", "spread": 1, **spawn}]}
    play = Play(actors={"hero": {}, "rat": {"body": {}} | rat}, teams={"vermin": {"at": [8, 0]}}, room=room)
    assert play.position("rat") == pytest.approx((8, 0), abs=1)


def test_players_fill_the_smallest_team_and_the_emptiest_point():
    teams = {"red": {"at": [[-9, 0], [-9, 9]]}, "blue": {"at": [9, 0], "facing": 180}, "wild": {"joinable": False}}
    play = Play(BODY, teams=teams).at(
        1, do("join", "a"), do("join", "b"), do("join", "c"), do("join", "d", team="wild")
    )
    assert [(play.state(actor)["team"], *play.position(actor)) for actor in "abcd"] == [
        ("red", -9, 0),
        ("blue", 9, 0),
        ("red", -9, 9),
        ("wild", 0, 0),
    ]
    assert play.at(2, do("join", "e", team="pink")).seen("error", "error", actor="e") == [(2, "unknown_team")]
    assert play.at(3, do("place", "b", at=[0, 5], facing=0), do("respawn", "b")).state("b")["body"]["facing"] == 180
    assert play.position("b") == (9, 0)


def test_a_bot_walks_up_to_the_nearest_enemy_and_stops():
    play = Play({**BODY, "ai": [{"approach": 2, "target": "enemy", "every": 3}]})
    play.at(1, do("despawn", "bo"), do("join", "far", at=[0, -40]), do("join", "near", at=[12.5, 0])).at(70)
    assert (play.state()["target"], play.position()) == ("near", (10, 0))


def test_projectiles_that_launch_projectiles_stop_at_the_limit_with_a_warning():
    spark = {"speed": 10, "range": 1, "hits": "target", "on_end": [{"launch": "spark"}] * 3}
    play = apart(projectiles={"spark": spark}, limits=RoomLimits(objects=50))
    play.at(2, do("apply", effects=[{"launch": "spark"}])).at(12)
    assert len(play.room.space.objects.live) == 50
    assert set(play.warnings()) == {"a 'spark' was not made: the limit is 50 projectiles and areas in a room"}


def test_a_stat_of_the_games_own_wins_over_a_built_in_value():
    effects = [{"stat": "hp", "set": "self.x + 10 * target.distance"}]
    assert (
        apart().at(2, do("place", at=[1, 0]), do("target", target="bo"), do("apply", effects=effects)).stat("hp") == 36
    )
    play = Play({**BODY, "stats": {"hp": 0, "x": 7, "distance": 2}})
    assert play.at(1, do("target", target="bo"), do("apply", effects=effects)).stat("hp") == 27
