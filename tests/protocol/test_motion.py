"""The walking and wall collision that the server and the clients' prediction share."""

import json
import math
import random

import pytest

from castline.game.geometry.angles import direction, heading
from castline.protocol.motion import Wall, step, walk
from tests.protocol import leaning
from tests.protocol.walking import PATH, trips


def test_the_vectors_are_what_the_step_gives():
    assert json.loads(PATH.read_text(encoding="utf-8"))["trips"] == trips()


def test_a_body_slides_along_a_wall_and_comes_to_rest_in_a_corner():
    steps = next(trip for trip in trips() if trip["name"] == "into a corner")["steps"]
    assert steps[12][2:4] == [0, pytest.approx(20 * 0.6 / math.hypot(1, 0.6), abs=1e-3)]
    assert steps[-1][2:] == pytest.approx([0, 0, 5.5, 5.5], abs=1e-4)


def _crosses(wall, x, y, to_x, to_y):
    def side(ax, ay, bx, by, px, py):
        return (bx - ax) * (py - ay) - (by - ay) * (px - ax)

    ends = wall.ax, wall.ay, wall.bx, wall.by
    return side(*ends, x, y) * side(*ends, to_x, to_y) < 0


@pytest.mark.parametrize("seed", range(60))
def test_no_stick_takes_a_body_into_a_wall_out_of_its_pen_or_past_its_speed(seed):
    dice = random.Random(seed)
    radius, speed, rate = dice.choice([0.01, 0.5, 1]), dice.choice([1, 6, 60, 5000]), dice.choice([1, 30, 120])
    turns = sorted(120 * corner + dice.uniform(-25, 25) for corner in range(3))
    corners = [(30 * math.cos(math.radians(turn)), 30 * math.sin(math.radians(turn))) for turn in turns]
    pen = [Wall(*corners[index - 1], *corners[index], 0) for index in range(3)]
    inside = [Wall(*(dice.uniform(-9, 9) for _ in range(4)), dice.choice([0, 0.4])) for _ in range(6)]
    walls = pen + [wall for wall in inside if math.hypot(*wall.offset(0, 0)) > radius + wall.radius]
    x = y = 0.0
    for _ in range(12):
        stick = dice.uniform(-2, 2), dice.uniform(-2, 2)
        for _ in range(100):
            vx, vy = step(walls, x, y, *walk(*stick, speed), radius, rate)
            assert math.hypot(vx, vy) <= speed * (1 + 1e-9)
            assert not any(_crosses(wall, x, y, x + vx / rate, y + vy / rate) for wall in pen)
            x, y = x + vx / rate, y + vy / rate
            assert all(math.hypot(*wall.offset(x, y)) >= radius + wall.radius - 0.003 for wall in walls)


def test_our_own_trigonometry_agrees_with_the_c_librarys():
    for hundredths in range(-72000, 72000, 37):
        degrees = hundredths / 100
        x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        assert direction(degrees) == pytest.approx((x, y), abs=1e-9)
        assert heading(7 * x, 7 * y) == hundredths % 36000 / 100
    assert [direction(degrees) for degrees in (0, 90, 180, 270)] == [(1, 0), (0, 1), (-1, 0), (0, -1)]


def test_the_vectors_of_walks_among_solid_bodies_are_what_a_room_gives():
    assert json.loads(leaning.PATH.read_text(encoding="utf-8")) == json.loads(json.dumps(leaning.vectors()))
