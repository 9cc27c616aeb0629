"""A bot reaches every point that its body can reach, and gets as near as it can to any other.

Whether a point can be reached is worked out here with no mesh. Two walls are *joined* if the body does not fit between
them. Two points are cut off from each other if a ring of joined walls crosses the line between them an odd number of
times.
"""

import json
import math
import random
from itertools import combinations, islice, pairwise

import pytest

from castline.game.geometry.walls import Walls
from castline.game.paths.pathfinder import Pathfinder
from castline.protocol.motion import Wall
from castline.sim.room import Room
from castline.sim.state.saving import load, save
from tests.support.games import do, game_of, hero_game, zigzag
from tests.support.generators.games import SEEDS

HALF = 10  # Half of the arena's width.


def side_of(start, end, point):
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def crosses(a, b, c, d):
    return (side_of(a, b, c) > 0) != (side_of(a, b, d) > 0) and (side_of(c, d, a) > 0) != (side_of(c, d, b) > 0)


def nearest_points(wall, other):
    """Return the point of each wall's segment that is nearest to the other's."""
    a, b, c, d = (wall.ax, wall.ay), (wall.bx, wall.by), (other.ax, other.ay), (other.bx, other.by)
    if crosses(a, b, c, d) and abs(wall.ux * other.uy - wall.uy * other.ux) > 1e-9:
        share = side_of(c, d, a) / (side_of(c, d, a) - side_of(c, d, b))
        return [(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)] * 2

    def foot(segment, point):
        offset = segment.offset(*point)
        return point[0] - offset[0], point[1] - offset[1]

    pairs = [(end, foot(other, end)) for end in (a, b)] + [(foot(wall, end), end) for end in (c, d)]
    return min(pairs, key=lambda pair: math.dist(*pair))


def joints(walls, radius):
    """Return, for each wall, the walls that it is joined to, with a line to each that runs within the two walls."""
    found = {wall: [] for wall in walls}
    for wall, other in combinations(walls, 2):
        near, far = nearest_points(wall, other)
        if math.dist(near, far) < wall.radius + other.radius + 2 * radius:
            line = [(wall.ax, wall.ay), near, far, (other.ax, other.ay)]
            found[wall].append((other, line))
            found[other].append((wall, line))
    return found


def can_reach(joined, start, goal):
    parities = {}
    for first in joined:
        waiting = [] if first in parities else [first]
        parities.setdefault(first, 0)
        while waiting:
            wall = waiting.pop()
            for other, line in joined[wall]:
                parity = (parities[wall] + sum(crosses(start, goal, *piece) for piece in pairwise(line))) % 2
                if other not in parities:
                    parities[other] = parity
                    waiting.append(other)
                elif parities[other] != parity:
                    return False
    return True


def random_point(dice):
    return [dice.uniform(-HALF, HALF), dice.uniform(-HALF, HALF)]


def fence(dice, radius):
    """Return lines and pillars that run across the arena. Most gaps are just too narrow, and a few just wide enough."""
    (x, y), angle, walls = random_point(dice), dice.choice([0, math.pi / 4, dice.uniform(0, math.pi)]), []
    along = -3 * HALF
    while along < 3 * HALF:
        thickness, length = dice.choice([(0, 5), (0.2, 4), (0.5, 0), (2.5, 0)])
        ends = [along + thickness, along + thickness + length]
        points = [[x + end * math.cos(angle), y + end * math.sin(angle)] for end in ends]
        if min(max(map(abs, point)) for point in points) < HALF + 4:
            walls.append(
                {"line": points, "radius": thickness} if length else {"pillar": points[0], "radius": thickness}
            )
        along = ends[1] + thickness + 2 * radius + dice.choice([-0.01, -0.01, -0.2, 0.001, 0.02])
    return walls


def clutter(dice):
    (x, y), dx, dy = random_point(dice), dice.uniform(-4, 4), dice.uniform(-4, 4)
    shape = dice.choice(["line", "box", "pillar"])
    if shape == "pillar":
        return {"pillar": [x, y], "radius": dice.uniform(0.1, 2)}
    return {shape: [[x, y], [x + dx, y + dy]], "radius": dice.choice([0, 0.3])}


def arena(dice):
    radius = dice.choice([0.1, 0.4, 0.5, 0.9])
    walls = [wall for _ in range(dice.randint(1, 3)) for wall in fence(dice, radius)]
    walls += [clutter(dice) for _ in range(dice.randint(0, 8))]
    return radius, {"bounds": [[-HALF, -HALF], [HALF, HALF]], "walls": walls}


def game_with(space, dice, radius, *rules):
    body = {"radius": radius, "speed": dice.choice([7, 12, 40])}
    actors = {"bot": {"body": body, "ai": list(rules)}}
    return game_of({"format": 2, "name": "maze", "tick_rate": 10, "space": space, "actors": actors})


def free_point(dice, walls, radius):
    while True:
        point = random_point(dice)
        if all(wall.gap(*point) > radius for wall in walls):
            return point


def walk(room, goal):
    """Send the bot to a point, and return where it stops."""
    body = room.actors["ana"].body
    room.step([do("go_to", at=goal)])
    for _ in range(600):
        if not room.space.paths.sent:
            return body.x, body.y
        room.step()
    raise AssertionError(f"the bot is stuck at {body.x, body.y}")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk_ends_at_its_goal_or_else_at_the_nearest_point_that_can_be_reached(seed):
    dice = random.Random(seed)
    radius, space = arena(dice)
    game = game_with(space, dice, radius)
    walls = game.space.walls.all
    joined = joints(walls, radius)
    for _ in range(4):
        start, goal = free_point(dice, walls, radius), free_point(dice, walls, radius)
        room = Room(game)
        room.step([do("spawn", kind="bot", at=start)])
        missed = math.dist(walk(room, goal), goal)
        if can_reach(joined, start, goal):
            assert missed < 0.01
        else:
            # The mesh may keep off a round wall by this much.
            nearer = missed - 0.25 * radius - 0.01
            points = [point for _ in range(40) if math.dist(point := free_point(dice, walls, radius), goal) < nearer]
            assert missed > 0.01
            assert not any(can_reach(joined, start, point) for point in points)


@pytest.mark.parametrize("seed", SEEDS)
def test_bots_that_share_a_search_all_arrive_and_a_loaded_room_with_no_kept_search_plays_the_same(seed):
    dice = random.Random(seed)
    radius, space = arena(dice)
    rule = {"approach": 0.05, "target": "any", "when": "target.speed == 0"}
    actors = {
        "bot": {"body": {"radius": radius, "speed": 9}, "stats": {"speed": 9}, "ai": [rule]},
        "flag": {"body": {"radius": 0.01}, "stats": {"speed": 0}},
    }
    data = {"format": 2, "name": "maze", "tick_rate": 10, "space": space, "actors": actors}
    room = Room(game_of(data))
    walls = room.space.walls.all
    joined, (goal, *starts) = joints(walls, radius), [free_point(dice, walls, radius) for _ in range(6)]
    room.step([do("spawn", "flag", kind="flag", at=goal)])
    for index, start in enumerate(starts[:3]):
        room.step([do("spawn", f"bot-{index}", kind="bot", at=start)])
    for _ in range(8):
        room.step()
    copy = load(game_of(data), json.loads(json.dumps(save(room))))
    late = [do("spawn", f"bot-{index}", kind="bot", at=starts[index]) for index in (3, 4)]
    for tick in range(120):
        assert room.step([] if tick else late) == copy.step([] if tick else late)
    for index, start in enumerate(starts):
        body = room.actors[f"bot-{index}"].body
        if can_reach(joined, start, goal):
            assert math.dist((body.x, body.y), goal) < 1  # The last step may overshoot by up to 0.9.


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_pathfinder_whose_walls_have_changed_answers_as_a_new_one_does(seed):
    dice = random.Random(seed)
    radius, space = arena(dice)
    spec = game_with(space, dice, radius).space
    doors = [[Wall(*random_point(dice), *random_point(dice), 0.1)] for _ in range(6)]
    kept = Pathfinder(spec.low, spec.high, spec.walls, radius)
    preparations = []
    for _ in range(4):
        walls = Walls([door for door in doors if dice.random() < 0.5], spec.cell, spec.walls)
        kept.change_walls(walls)
        for _ in range(3):
            question = (*random_point(dice), *random_point(dice), dice.random() < 0.5)
            assert kept.path(*question) == Pathfinder(spec.low, spec.high, walls, radius).path(*question)
            # A preparation is spread over ticks, so it goes on after other questions and after a change of walls.
            preparations.append(kept.prepare(*random_point(dice), *random_point(dice)))
            for preparation in preparations:
                list(islice(preparation, 3))


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_search_over_its_limit_gives_the_straight_line_whatever_was_asked_before(is_shared):
    spec = game_of(hero_game({"body": {}}, space=zigzag(40))).space
    kept = Pathfinder(spec.low, spec.high, spec.walls, 0.5, most_steps=60)
    for x, is_found in [(79, False), (5, True), (79, False), (200, False), (5, True)]:
        work_before = kept.work
        path = kept.path(1, 1, x, 1, is_shared)
        assert path == Pathfinder(spec.low, spec.high, spec.walls, 0.5, most_steps=60).path(1, 1, x, 1, is_shared)
        assert (len(path) > 1, path[-1]) == (is_found, (x, 1))
    assert kept.work - work_before <= 60
    assert len(Pathfinder(spec.low, spec.high, spec.walls, 0.5).path(1, 1, 79, 1, is_shared)) > 39
