"""Fans of projectiles, and projectiles that bounce or are reflected."""

import random

import pytest

from castline.protocol import limits
from tests.sim.yards import HURT, cast, give, hurt, refusal
from tests.support.games import do

MIRROR = {"hit_by": "any", "reflect": True}
BLAST = [{"hit": {"circle": 1, "hits": "everyone", "effects": [{"stat": "hp", "add": -10}]}}]


def shooting(*walls, **shot):
    space = {"bounds": [[-20, -20], [20, 20]], "walls": list(walls)}
    return {"space": space, "projectiles": {"shot": {"speed": 10, "range": 12, "effects": HURT} | shot}}


def objects(play, change, *fields):
    return [found[1:] for found in play.seen("object", *fields, actor=None, change=change)]


@pytest.mark.parametrize(
    ("keys", "facings"),
    [
        ({"count": 3}, [350, 0, 10]),
        ({"count": 4, "spread": 90}, [315, 345, 15, 45]),
        ({"count": 4, "spread": 360}, [0, 90, 180, 270]),
        ({"count": 2, "spread": 20, "turn": 90}, [80, 100]),
        ({"count": "hp / 60", "spread": 40}, [0]),
        ({"count": "-hp"}, []),
        ({"count": "hp * 100"}, list(range(limits.FAN))),
    ],
)
def test_a_fan_is_centred_on_the_aim(keys, facings):
    assert objects(give(cast(shooting()), {"launch": "shot"} | keys, ticks=0), "made", "facing") == [
        (f,) for f in facings
    ]


@pytest.mark.parametrize(("keys", "facings"), [({}, [330, 0, 30]), ({"count": 2}, [330, 30]), ({"count": 1}, [0])])
def test_a_projectile_may_have_a_fan_of_its_own_which_a_launch_overrides(keys, facings):
    play = give(cast(shooting(count=3, spread=60)), {"launch": "shot"} | keys, ticks=0)
    assert [facing for (facing,) in objects(play, "made", "facing")] == facings


def test_each_projectile_of_a_fan_draws_its_own_turn_and_hits_by_itself():
    play = give(cast(shooting(), near=[1, 0]), {"launch": "shot", "count": 5, "spread": 0, "turn": "random() * 9"})
    assert len(set(objects(play, "made", "facing"))) == 5
    assert hurt(play) == {"near": 5}


@pytest.mark.parametrize("speed", [3, 10, 1000])
@pytest.mark.parametrize("radius", [0, 0.5])
def test_a_bounce_keeps_the_angle_and_the_length_of_the_path(speed, radius):
    play = cast(shooting({"line": [[3, -3], [7, 1]]}, speed=speed, radius=radius, bounces=1))
    ((x, y),) = objects(give(play, {"launch": "shot"}, ticks=50), "ended", "x", "y")
    turns_at = 6 - radius * 2**0.5
    assert (x, y) == pytest.approx((turns_at, 12 - turns_at), abs=0.01)


@pytest.mark.parametrize("speed", [10, 1000])
@pytest.mark.parametrize(("bounces", "x"), [(0, 1), (1, -1), (4, 1), (9, 0)])
def test_a_wall_stops_a_projectile_that_has_no_bounces_left(speed, bounces, x):
    play = cast(shooting({"box": [[-1, -1], [1, 1]]}, speed=speed, bounces=bounces))
    assert objects(give(play, {"launch": "shot"}), "ended", "x") == [(pytest.approx(x, abs=0.01),)]


@pytest.mark.parametrize("speed", [10, 1000])
def test_a_projectile_hits_round_a_corner_and_clients_are_told_of_the_turn(speed):
    play = cast(shooting({"line": [[3, -3], [7, 1]]}, speed=speed, bounces=1), hidden=[6, 4], behind=[8, 0])
    assert hurt(give(play, {"launch": "shot"})) == {"hidden": 1}
    assert objects(play, "changed", "vx", "vy") == ([(0, 10)] if speed == 10 else [])


@pytest.mark.parametrize("radius", [0, 0.3])
def test_no_bounce_takes_a_projectile_out_of_a_closed_room(radius):
    dice, room = random.Random(0), {"line": [[-3, -2], [4, -2], [4, 2], [-3, 2], [-9, 0], [-3, -2]]}
    play = cast(shooting(room, {"pillar": [2, 0.5], "radius": 0.4}, speed="hp", range=150, radius=radius, bounces=200))
    for turn in [0, 90, 180, 26.57, *(dice.uniform(0, 360) for _ in range(20))]:
        play.at(play.room.tick + 1, do("set_stats", stats={"hp": dice.choice([40, 170, 900])}))
        give(play, {"launch": "shot", "turn": turn}, ticks=40)
    places = objects(play, "changed", "x", "y") + objects(play, "ended", "x", "y")
    assert len(places) > 200
    assert all(play.room.space.walls.shut_in(x, y, 15, 15) for x, y in places)


@pytest.mark.parametrize("speed", [10, 1000])
def test_a_reflected_projectile_flies_back_as_the_reflectors_own(speed):
    play = cast(shooting(speed=speed, on_end=BLAST), {"reactions": [MIRROR]}, mirror=[9, 0])
    assert hurt(give(play, {"launch": "shot"})) == {"ana": 11}
    assert play.seen("hit", "source", "outcome", actor="mirror")[0][1:] == ("ana", "cancelled")
    assert {source for _, source in play.seen("hit", "source")} == {"mirror"}
    assert objects(play, "changed", "uid", "source", "facing") == [(1, "mirror", 180)]


def test_a_reflecting_reaction_ignores_hits_that_are_not_projectiles():
    play = cast(shooting(), {"reactions": [MIRROR]}, mirror=[3, 0])
    assert hurt(give(play, {"hit": {"ray": 5, "effects": HURT}})) == {"mirror": 1}


@pytest.mark.parametrize("speed", [10, 1000])
def test_a_projectile_that_is_not_reflected_flies_as_if_there_were_no_reaction(speed):
    def outcome(reactions):
        keys = shooting(speed=speed, max_victims=3, on_end=BLAST)
        play = give(cast(keys, {"reactions": reactions}, one=[3.2, 0], two=[3.4, 0], far=[30, 0]), {"launch": "shot"})
        return hurt(play), play.seen("hit", actor="two"), play.seen("object", "change", "x", actor=None)

    assert outcome([MIRROR | {"if": "hp < 0"}]) == outcome([])


def test_a_piercing_projectile_spares_those_behind_a_reflector():
    keys = shooting(speed=1000, max_victims=5) | {"statuses": {"mirror": {"reactions": [MIRROR]}}}
    play = cast(keys, before=[3, 0], mirror=[5, 0], behind=[7, 0])
    play.at(2, do("apply", "mirror", effects=[{"status": "mirror"}]))
    assert hurt(give(play, {"launch": "shot"})) == {"before": 2, "ana": 1}


def test_one_charge_reflects_one_of_two_projectiles_that_arrive_together():
    once = {"reactions": [MIRROR | {"effects": [{"status": "mirror", "stacks": -1}]}]}
    play = cast(shooting() | {"statuses": {"mirror": once}}, mirror=[5, 0])
    play.at(2, do("apply", "mirror", effects=[{"status": "mirror"}]))
    assert hurt(give(play, {"launch": "shot", "count": 2, "spread": 0})) == {"ana": 1, "mirror": 1}


def test_a_reflected_homing_projectile_follows_its_old_owner():
    play = cast(shooting(homing=720), {"reactions": [MIRROR]}, mirror=[6, 0])
    give(play, {"launch": "shot"}, ticks=2).at(5, do("place", at=[2, 5]))
    assert hurt(play.at(30)) == {"ana": 1}


def test_two_mirrors_do_not_keep_a_projectile_for_ever():
    play = cast(shooting(speed=100), {"reactions": [MIRROR]}, left=[-3, 0], right=[3, 0])
    give(play, {"launch": "shot"}, ticks=0).at(3, do("despawn")).at(200)
    assert len(objects(play, "changed", "uid")) == limits.REFLECTIONS
    assert not play.room.space.objects.live


def test_misuse_is_explained():
    def using(effect):
        return refusal(**shooting(), skills={"fire": {"on_active": [effect]}})

    assert "needs a 'count'" in using({"launch": "shot", "spread": 30})
    assert "equal to 360" in using({"launch": "shot", "count": 1000})
    assert "'count' does not work" in using({"dash": 3, "count": 2})
    assert "use a 'blink'" in using({"dash": 3, "through_walls": True})
    assert "cannot have 'bounces'" in refusal(**shooting(bounces=1, through_walls=True))
    assert "needs 'hit_by'" in refusal({"reactions": [{"damaged": "hp", "reflect": True}]})
