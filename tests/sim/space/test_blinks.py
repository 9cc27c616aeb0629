"""A blink passes through walls, and lands where there is room."""

import random

import pytest

from tests.sim.yards import HURT, cast, give, hurt
from tests.support.games import do

BOUNDS = [[-10, -10], [10, 10]]


def yard(*walls, **keys):
    return cast({"space": {"bounds": BOUNDS, "walls": list(walls)}, **keys})


@pytest.mark.parametrize(
    ("walls", "distance", "x"),
    [
        ([{"line": [[2, -5], [2, 5]]}], 5, 5),
        ([{"box": [[1, -5], [3, 5]]}], 5, 5),
        ([{"box": [[2, -5], [8, 5]]}], 5, 1.5),
        ([{"line": [[2, -5], [2, 5]]}, {"box": [[4, -5], [8, 5]]}], 5, 3.5),
        ([{"line": [[5.2, -5], [5.2, 5]]}], 5, 4.7),
        ([{"pillar": [5, 0], "radius": 2}], 5, 2.5),
        ([{"box": [[2, -5], [10, 5]]}], 50, 1.5),
        ([], 50, 9.5),
        ([{"line": [[-2, -5], [-2, 5]]}], -4, -4),
    ],
)
def test_a_blink_lands_at_the_farthest_point_that_has_room(walls, distance, x):
    play = give(yard(*walls), {"blink": distance})
    assert play.position() == pytest.approx((x, 0))
    assert play.seen("motion", "placed", "vx")[-1] == (2, True, 0)


def test_a_blink_stops_at_the_aimed_point_and_a_hit_after_it_is_made_there():
    step = {"aim": "direction", "on_active": [{"blink": 6}, {"hit": {"circle": 1, "effects": HURT}}]}
    play = yard(skills={"hop": {"aim": "point", "range": 6, "on_active": [{"blink": 6}]}, "step": step})
    play.at(2, do("use", skill="hop", at=[0, 3]), do("spawn", "mark", kind="mark", at=[7, 3]))
    assert play.position() == (0, 3)
    assert hurt(play.at(3, do("use", skill="step", at=[9, 3]))) == {"mark": 1}


def test_a_body_that_slides_along_a_wall_blinks_along_it_and_walks_on():
    play = yard({"line": [[-9, 1], [9, 1]]}).at(2, do("input", input="up", value=1), do("aim", angle=0)).at(9)
    assert give(play, {"blink": 4}).position() == pytest.approx((4, 0.5), abs=0.003)
    play.at(
        11, do("input", input="up", value=0), do("input", input="right", value=1), do("apply", effects=[{"blink": 1}])
    )
    assert play.at(12).position()[0] == pytest.approx(5.5)


def test_no_blink_ends_in_a_wall_or_out_of_bounds():
    dice = random.Random(0)
    boxes = [[[x, y], [x + 3, y + 2]] for x, y in ((2, 1), (5, 1), (-6, -6), (-10, 8), (-3, 4))]
    play = yard(*({"box": box} for box in boxes), {"line": [[-8, 0], [-2, -3], [8, -7]], "radius": 0.3})
    walls, places = play.room.space.walls, set()
    for _ in range(300):
        play.at(play.room.tick + 1, do("aim", angle=dice.uniform(0, 360)))
        x, y = give(play, {"blink": dice.uniform(0, 15)}).position()
        places.add((x, y))
        assert max(abs(x), abs(y)) < 9.504
        assert not walls.overlap(x, y, 0.496)
        assert not any(low[0] < x < high[0] and low[1] < y < high[1] for low, high in boxes)
    assert len(places) > 200
