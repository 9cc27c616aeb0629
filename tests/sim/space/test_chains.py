"""A hit that jumps from victim to victim."""

import pytest

from tests.sim.yards import HURT, cast, give, hurt, refusal
from tests.support.games import do

CHAIN = {"jumps": 2, "within": 3}
ZAP = {"ray": 6, "chain": CHAIN, "effects": HURT}
ROW = {"one": [5, 0], "two": [5, 3], "three": [5, 6], "four": [5, 9]}


def test_each_jump_goes_to_the_nearest_and_never_back():
    play = give(cast(one=[5, 0], far=[5, -2.5], near=[5, 2], last=[5, 5]), {"hit": ZAP})
    assert hurt(play) == {"one": 1, "near": 1, "last": 1}
    jumps = [(event["actor"], event["target"], event["source"]) for event in play.events if event["event"] == "chain"]
    assert jumps == [("one", "near", "ana"), ("near", "last", "ana")]


@pytest.mark.parametrize(("y", "is_reached"), [(3.5, True), (3.501, False)])
def test_a_jump_is_measured_to_the_edge_of_the_next_body(y, is_reached):
    assert ("two" in hurt(give(cast(one=[5, 0], two=[5, y]), {"hit": ZAP}))) == is_reached


@pytest.mark.parametrize("through_walls", [False, True])
def test_a_wall_stops_a_jump(through_walls):
    play = cast({"space": {"walls": [{"line": [[3, 1.5], [7, 1.5]]}]}}, **ROW)
    assert len(hurt(give(play, {"hit": ZAP | {"through_walls": through_walls}}))) == (3 if through_walls else 1)


def test_a_jump_passes_over_allies_the_immune_and_those_that_fail_the_condition():
    keys = {"teams": ["red"], "tags": ["shock"], "statuses": {"rubber": {"immune": "shock"}}}
    play = cast(keys, one=[5, 0], immune=[5, 1.2], spared=[6, 1], foe=[5, 3])
    friend = do("spawn", "friend", kind="mark", at=[5, -1.2], team="red")
    play.at(2, do("despawn"), do("spawn", kind="hero", team="red"), friend)
    play.at(3, do("apply", "immune", effects=[{"status": "rubber"}]))
    assert hurt(give(play, {"hit": ZAP | {"tags": "shock", "if": "target.x < 6"}})) == {"one": 1, "foe": 1}


def test_effects_can_weaken_with_each_jump():
    weakening = ZAP | {
        "chain": CHAIN | {"jumps": "hp / 40"},
        "effects": [{"stat": "hp", "add": "-30 + 10 * self.jumps"}],
    }
    assert hurt(give(cast(**ROW), {"hit": weakening})) == {"one": 30, "two": 20, "three": 10}


def test_a_hit_on_the_target_alone_jumps_to_other_enemies():
    play = cast(**ROW).at(2, do("target", target="two"))
    on_target = {"to": "target", "hit": {"circle": 4, "hits": "target", "chain": CHAIN | {"jumps": 1}, "effects": HURT}}
    assert set(hurt(give(play, on_target))) in ({"two", "one"}, {"two", "three"})


def test_chains_from_several_victims_share_nobody():
    play = cast(left=[2, 1], right=[2, -1], shared=[4, 0], end=[6.5, 0])
    hit = {"circle": 2, "chain": CHAIN, "effects": HURT}
    assert hurt(give(play, {"hit": hit})) == {"left": 1, "right": 1, "shared": 1, "end": 1}


def test_a_long_swing_hits_each_once_and_jumps_do_not_count_towards_its_victims():
    play = cast({"skills": {"zap": {"active": 1, "hit": ZAP | {"max_victims": 2}}}}, **ROW)
    play.at(2, do("use", skill="zap")).at(4, do("place", "two", at=[3, 0]), do("place", "four", at=[2, 0]))
    assert hurt(play.at(6, do("spawn", "late", kind="mark", at=[1, 0])).at(20)) == dict.fromkeys(ROW, 1)


@pytest.mark.parametrize("effect", [{"launch": "bolt"}, {"area": "coil"}])
def test_projectiles_and_areas_chain_too(effect):
    keys = {
        "projectiles": {"bolt": {"speed": 20, "range": 9, "chain": CHAIN, "effects": HURT}},
        "areas": {"coil": ZAP | {"for": 1}},
    }
    assert hurt(give(cast(keys, **ROW), effect)) == {"one": 1, "two": 1, "three": 1}


def test_a_push_goes_away_from_the_last_victim():
    play = give(cast(**ROW), {"hit": ZAP | {"effects": [{"push": 1}]}}).at(9)
    assert [play.position(name) for name in ROW] == [(6, 0), (5, 4), (5, 7), (5, 9)]


def test_a_tie_is_drawn_by_lot():
    def second(seed):
        return max(hurt(give(cast({"seed": seed}, a=[5, 0], up=[5, 2], down=[5, -2]), {"hit": ZAP})))

    assert {second(seed) for seed in range(12)} == {"up", "down"}


@pytest.mark.parametrize(
    ("chain", "words"),
    [({"jumps": 2}, "within"), ({"jumps": 999, "within": 1}, "256"), ({"jumps": "hq", "within": 1}, "hp")],
)
def test_a_wrong_chain_is_explained(chain, words):
    assert words in refusal(skills={"zap": {"hit": ZAP | {"chain": chain}}})
