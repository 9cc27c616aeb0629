"""How bots chase, flee, patrol and go home among walls, and how a command sends an actor to a point."""

import json
import math
from itertools import pairwise
from operator import ne

import pytest

from castline.game.problems import FileError
from castline.sim.state.saving import load, save
from tests.support.games import Play, do

SCREEN = {"line": [[2, -4], [2, 4]]}
CELL = {"box": [[4, -2], [8, 2]]}
CHASE = {"approach": 0.5, "target": "hero"}


def yard(*rules, walls=(SCREEN,), body=None, hero_at=(6, 0), at=(0, 0), hero=None, **keys):
    """Return a room on tick 1 in which the bot `rex` has these rules. The only hero is Ana."""
    beast = {"body": {"speed": 5, **(body or {})}, "ai": list(rules)}
    actors = {"hero": {"body": {"speed": "pace"}, "stats": {"pace": 5, "hp": 1}, **(hero or {})}, "beast": beast}
    play = Play(**{"format": 2, "actors": actors, "space": {"walls": list(walls)}, **keys})
    commands = [do("despawn", "bo"), do("place", at=list(hero_at)), do("spawn", "rex", kind="beast", at=list(at))]
    return play.at(1, *commands)


def track(play, ticks, actor="rex"):
    return [play.at(play.room.tick + 1).position(actor) for _ in range(ticks)]


def is_at(play, point, actor="rex", within=0.01):
    return math.dist(play.position(actor), point) <= within


# Chasing


@pytest.mark.parametrize(
    ("format", "key", "arrives"),
    [(2, {}, True), (1, {}, False), (1, {"pathfinding": True}, True), (2, {"pathfinding": False}, False)],
)
def test_the_format_selects_whether_a_bot_goes_round_and_the_key_overrides_it(format, key, arrives):
    assert is_at(yard(CHASE | key, format=format).at(60), (6, 0), within=1) == arrives


def test_the_way_round_is_the_shorter_one():
    points = track(yard(CHASE, at=(0, -1)), 60)
    assert min(y for _, y in points) == pytest.approx(-4.5, abs=0.01)
    assert sum(map(math.dist, points, points[1:])) < 10


def test_a_bot_passes_a_pillar_beside_a_long_wall_on_the_open_side():
    walls = [{"line": [[-9, 0.7], [9, 0.7]]}, {"pillar": [0, -0.1], "radius": 0.5}]
    space = {"walls": walls, "bounds": [[-20, -20], [20, 20]]}
    assert is_at(yard({"go_to": [9, 0]}, body={"radius": 0.4}, at=(-3, 0), space=space).at(35), (9, 0), within=0.4)


def test_a_bot_in_range_behind_a_wall_still_goes_round_and_stops_as_soon_as_it_has_a_line():
    x, y = yard({"approach": 20, "target": "hero"}).at(60).position("rex")
    assert abs(y) > 4
    assert x < 3


@pytest.mark.parametrize(("radius", "goes_through"), [(0.4995, True), (0.5, True), (0.501, False)])
def test_a_bot_takes_a_gap_only_if_the_gap_is_as_wide_as_its_body(radius, goes_through):
    walls = [{"box": [[2, 0.5], [4, 9]]}, {"box": [[2, -0.5], [4, -9]]}]
    play = yard(CHASE, walls=walls, body={"radius": radius}, at=(0, 3), hero_at=(7, -3))
    assert (max(abs(y) for _, y in track(play, 90)) < 9) == goes_through
    assert is_at(play, (7, -3), within=1)


@pytest.mark.parametrize("speed", [1.7, 5, 23])
@pytest.mark.parametrize(("radius", "solid"), [(0.4995, False), (0.5, False), (0.5, True)])
def test_a_bot_turns_the_corners_of_a_corridor_that_just_fits_its_body(speed, radius, solid):
    walls = [
        {"line": [[0, 9], [0, 1], [2, 1], [2, 4], [6, 4], [6, 9]]},
        {"line": [[0, -9], [0, 0], [3, 0], [3, 3], [6, 3], [6, -9]]},
    ]
    space = {"walls": walls, "bounds": [[-9, -9], [9, 9]]}
    play = yard({"go_to": [8, 0]}, body={"speed": speed, "radius": radius, "solid": solid}, at=(-3, 2), space=space)
    assert is_at(play.at(150), (8, 0), within=2)


def test_with_no_way_in_a_bot_waits_at_the_nearest_point():
    play = yard(CHASE, walls=[CELL], hero_at=(7, 0.5)).at(60)
    assert is_at(play, (8.5, 0.5))
    assert play.at(90).seen("motion", actor="rex")[-1] < 60


def test_a_wide_bot_comes_to_a_small_target_that_stands_against_a_wall():
    play = yard({"approach": 0.1, "target": "hero"}, body={"radius": 2}, at=(-3, 0), hero_at=(2.5, 0))
    assert is_at(play.at(90), (4, 0))


@pytest.mark.parametrize(
    ("walls", "at"),
    [([SCREEN], (2, 0)), ([{"pillar": [0, 0], "radius": 2}], (0, 0)), ([SCREEN] * 40, (0, 0))],
    ids=["spawned on a wall", "spawned in a pillar", "one wall forty times"],
)
def test_a_bot_arrives_in_an_awkward_arena(walls, at):
    assert is_at(yard(CHASE, walls=walls, at=at).at(60), (6, 0), within=1.01)


def test_a_bot_that_is_bound_for_a_point_outside_the_bounds_stops_at_the_edge():
    space = {"bounds": [[-9, -9], [9, 9]], "walls": [SCREEN]}
    assert is_at(yard({"go_to": [50, 1]}, space=space).at(60), (8.5, 1))


def test_a_horde_shares_its_searches():
    play = yard(CHASE)
    play.at(2, *[do("spawn", f"rex-{index}", kind="beast", at=[-index / 4, index % 5 - 2]) for index in range(40)])
    play.at(12)
    pathfinder = play.room.space.paths.pathfinder(0.5)
    assert all(actor.bot.moves.walker.path for actor in play.room.actors.values() if actor.bot)
    assert 0 < len(pathfinder._searches) <= 2


def test_walls_at_the_far_ends_of_an_unbounded_arena_need_few_cells():
    far = [{"line": [[x, -9e5], [x + 7, 9e5]]} for x in range(100, 130, 3)]
    play = yard({"go_to": [200, 0]}, walls=far, body={"speed": 1e5, "radius": 0.1})
    assert play.at(400).position("rex")[0] > 128
    assert play.room.space.paths.pathfinder(0.1)._mesh.cells_made < 2000


# Doors


def with_door(*walls, is_shut):
    door = {"line": [[2, -1], [2, 1]], "while": "room.shut"}
    posts = [{"line": [[2, 1], [2, 9]]}, {"line": [[2, -1], [2, -9]]}]
    rule = {"go_to": [6, 0]}
    return yard(rule, walls=[door, *posts, *walls], at=(-8, 0), room={"variables": {"shut": is_shut}})


def test_a_bot_on_the_way_round_turns_to_a_door_that_opens():
    play = with_door(is_shut=1).at(12, {"do": "set_variables", "variables": {"shut": 0}})
    assert max(abs(y) for _, y in track(play, 50)) < 5
    assert is_at(play, (6, 0), within=0.5)


def test_a_bot_goes_round_a_door_that_shuts():
    play = with_door(is_shut=0).at(12, {"do": "set_variables", "variables": {"shut": 1}})
    assert max(abs(y) for _, y in track(play, 80)) > 9
    assert is_at(play, (6, 0), within=0.5)


def test_a_bot_that_waits_at_a_shut_door_goes_in_when_it_opens_even_in_a_loaded_room():
    play = with_door({"line": [[2, 9], [20, 9], [20, -9], [2, -9]]}, is_shut=1).at(60)
    assert is_at(play, (1.5, 0))
    play.at(62, {"do": "set_variables", "variables": {"shut": 0}})
    play.room = load(play.room.game, json.loads(json.dumps(save(play.room))))
    assert is_at(play.at(90), (6, 0), within=0.5)


# Fleeing


def test_a_bot_flees_out_of_a_dead_end_and_past_its_target():
    pen = {"line": [[3, 2], [-2, 2], [-2, -2], [3, -2]]}
    play = yard({"retreat": 8, "target": "hero"}, walls=[pen], hero_at=(1, 1)).at(60)
    assert 8.49 < math.dist(play.position("rex"), (1, 1)) < 9.1


def test_a_bot_that_cannot_get_far_enough_stays_in_the_farthest_corner():
    play = yard({"retreat": 20, "target": "hero"}, walls=[CELL], at=(6, 0), hero_at=(5, 1))
    assert is_at(play.at(30), (7.5, -1.5))


def test_a_bot_flees_from_a_target_on_its_very_own_point():
    assert not is_at(yard({"retreat": 3, "target": "hero"}, walls=[], hero_at=(0, 0)).at(30), (0, 0), within=3.4)


# Patrols, leashes and home


def visits(points, stops):
    """Return the index of each stop that a track comes to, in order."""
    found = [index for point in points for index, stop in enumerate(stops) if math.dist(point, stop) <= 0.51]
    return [index for at, index in enumerate(found) if at == 0 or found[at - 1] != index]


@pytest.mark.parametrize("pathfinding", [True, False])
def test_a_patrol_visits_its_points_in_turn_without_standing_still(pathfinding):
    stops = [[-4, 0], [-4, 4], [0, 4]]
    points = track(yard({"patrol": stops, "pathfinding": pathfinding}), 70)
    assert visits(points, stops)[:5] == [0, 1, 2, 0, 1]
    assert all(map(math.dist, points[6:], points[7:]))


def test_a_patrol_waits_at_each_point_and_passes_on_from_one_that_it_cannot_reach():
    points = track(yard({"patrol": [[5, 0], [0, 0]], "wait": 2}, walls=[CELL], hero_at=(20, 0)), 45)
    assert sum(math.dist(point, (3.5, 0)) < 0.01 for point in points) == 21
    assert math.dist(points[-1], (0, 0)) <= 0.5


def test_solid_guards_keep_up_a_patrol_whose_point_is_taken():
    stops = [[-6, 0], [6, 0]]
    post = {"body": {"solid": True, "radius": 1}}
    play = yard({"patrol": stops}, body={"solid": True}, hero=post)
    play.at(2, *[do("spawn", f"rex-{index}", kind="beast", at=[0, index]) for index in range(1, 5)])
    play.at(200)
    for guard in ("rex", "rex-4"):
        sides = [x > 0 for x, _ in track(play, 120, guard) if abs(x) > 3]
        assert sum(map(ne, sides, sides[1:])) >= 2


def test_a_bot_on_a_leash_walks_back_round_the_wall_and_drops_its_target():
    play = yard(CHASE | {"leash": 8}).at(50)
    assert is_at(play, (6, 0), within=1)
    play.at(51, do("place", at=[9, 0])).at(100)
    assert is_at(play, (0, 0), within=0.5)
    assert play.state("rex")["target"] is None


def test_a_leash_is_tied_where_the_bot_left_its_patrol():
    play = yard(CHASE | {"leash": 3}, {"patrol": [[0, 0], [40, 0]]}, walls=[], hero_at=(20, 3)).at(60)
    assert is_at(play, (20, 3), within=1)
    assert play.at(61, do("place", at=[20, 30])).at(105).position("rex")[0] > 30


def test_a_bot_on_a_leash_that_is_shut_out_goes_back_when_the_door_opens():
    space = {"bounds": [[-9, -4], [30, 4]], "walls": [SCREEN | {"while": "room.time > 2 and room.time < 5"}]}
    play = yard(CHASE | {"leash": 10}, space=space).at(22, do("place", at=[25, 0]))
    assert is_at(play.at(48), (2.5, 0))
    assert is_at(play.at(70), (0, 0), within=0.5)


@pytest.mark.parametrize(("chases", "patrols"), [(0.1, 0.5), (0.5, 1), (1, 0.5)])
def test_rules_with_different_periods_do_not_break_off_each_others_walks(chases, patrols):
    rules = CHASE | {"within": 30, "every": chases}, {"patrol": [[-40, 0], [0, 0]], "every": patrols}
    for hero_x, step in ((28, 0.5), (50, -0.5)):
        points = track(yard(*rules, walls=[], hero_at=(hero_x, 0)).at(12), 30)
        assert [b[0] - a[0] for a, b in pairwise(points)] == pytest.approx([step] * 29, abs=0.01)


def test_home_is_where_the_bot_last_spawned():
    play = yard({"go_to": "home"}).at(2, do("place", "rex", at=[6, 0]))
    assert is_at(play.at(50), (0, 0), within=0.5)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"go_to": [0, 0], "wait": 1}, "this rule has no 'patrol'"),
        ({"patrol": [[0, 0], [1, 1]], "leash": 3}, "put it on the 'approach' rule"),
        ({"patrol": [[0, 0], [1, 1]], "go_to": "home"}, "exactly one of"),
        ({"patrol": [[0, 0]]}, "patrol: needs at least 2 entries"),
        ({"go_to": "hom"}, "hom"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, message):
    with pytest.raises(FileError, match=message):
        yard(rule)


# The command


def sent(**keys):
    """Return a room in which Ana has been sent from behind the wall to the origin on tick 2."""
    return yard(at=(-20, 0), **keys).at(2, do("go_to", at=[0, 0]))


@pytest.mark.parametrize("format", [1, 2])
def test_a_sent_actor_stops_on_the_point_and_then_costs_nothing(format):
    play = sent(format=format).at(40)
    assert is_at(play, (0, 0), "ana", within=0.002)
    assert play.room.next_work() > 1000


def test_a_sent_actor_does_not_overshoot_when_its_speed_changes():
    play = sent().at(20, do("set_stats", stats={"pace": 0})).at(30, do("set_stats", stats={"pace": 40}))
    assert min(x for x, _ in track(play, 20, "ana")) > -0.01
    assert is_at(play, (0, 0), "ana")


@pytest.mark.parametrize("effect", [{"dash": 6, "for": 0.2}, {"blink": 6}])
def test_an_actor_that_is_carried_past_its_point_turns_back_at_once(effect):
    play = yard(walls=[], at=(-20, 0)).at(2, do("go_to", at=[11, 0])).at(3, do("apply", effects=[effect]))
    assert max(x for x, _ in track(play, 20, "ana")) <= 12.51
    assert is_at(play, (11, 0), "ana")


@pytest.mark.parametrize(
    "command",
    [do("go_to", at=None), do("release_inputs"), do("respawn"), do("set_stats", stats={"hp": 0})],
    ids=lambda command: command["do"],
)
def test_a_walk_is_ended_by(command):
    play = sent(hero={"dies_when": "hp <= 0"}).at(5, command)
    stopped = play.position()
    assert play.at(40).position() == stopped
    assert not play.room.space.paths.sent


@pytest.mark.parametrize("key", ["move_x", "right"])
def test_a_walking_key_takes_over_on_the_same_tick(key):
    play = sent().at(5, do("input", input=key, value=1)).at(20)
    assert play.seen("motion", "vx", "vy")[-1] == (5, 5, 0)


def test_a_key_that_was_held_at_the_click_neither_steers_nor_ends_the_walk_when_it_is_let_go():
    play = yard(at=(-20, 0)).at(2, do("input", input="move_x", value=1), do("input", input="up", value=1))
    play.at(4, do("go_to", at=[0, 0])).at(6, do("input", input="move_x", value=0), do("input", input="up", value=0))
    points = track(play, 5, "ana")
    assert all(map(math.dist, points, points[1:]))
    assert is_at(play.at(50), (0, 0), "ana")


def test_a_sent_bot_goes_back_to_its_rules_when_it_arrives():
    play = yard({"go_to": "home"}).at(2, do("go_to", "rex", at=[6, 0]))
    assert any(math.dist(point, (6, 0)) < 0.01 for point in track(play, 40))
    assert is_at(play.at(80), (0, 0), within=0.5)


def test_a_walk_to_a_point_that_a_solid_body_stands_on_ends_beside_that_body():
    play = yard(at=(0, 0), body={"solid": True, "speed": 0}, hero={"body": {"speed": 5, "solid": True}})
    play.at(2, do("go_to", at=[0, 0])).at(80)
    assert is_at(play, (0, 0), "ana", within=1.1)
    assert not play.room.space.paths.sent


def test_game_code_sends_an_actor(code):
    source = """
        @on_spawn("hero")
        def set_off(ctx, event):
            ctx.actor.go_to((0, 3))
    """
    assert is_at(Play({"body": {"speed": 5}}, code=code(source)).at(20), (0, 3), "ana")


def test_an_actor_with_no_body_cannot_be_sent():
    assert Play().at(1, do("go_to", at=[0, 0])).seen("error", "error") == [(1, "not_allowed")]
