"""Pickups that lie in the arena, are dropped, and come back."""

import pytest

from castline.sim.state.saving import load, save
from tests.sim.yards import cast, give, hurt, refusal
from tests.support.games import do

HEAL = [{"stat": "hp", "add": 5}]


def with_pack(mark=None, space=None, seed=0, **keys):
    return cast({"pickups": {"pack": {"at": [5, 0], "effects": HEAL} | keys}, "space": space, "seed": seed}, mark)


def changes(play):
    return play.seen("object", "change", actor=None)


def test_a_pickup_is_taken_and_comes_back_for_whoever_stands_there():
    play = with_pack(respawn=2).at(3, do("place", at=[4, 0])).at(25)
    assert changes(play) == [(0, "made"), (3, "ended"), (23, "made"), (24, "ended")]
    assert play.stat("hp") == 110


def test_without_respawn_it_is_taken_once():
    assert with_pack().at(3, do("place", at=[5, 0])).at(300).stat("hp") == 105


def test_it_appears_late_runs_out_and_comes_back_in_a_room_that_is_otherwise_idle():
    play = with_pack(after=10, respawn=20, **{"for": 5}).at(3)
    room, ticks = play.room, []
    while room.tick < 380:
        room.skip_idle(380)
        ticks.append(room.tick + 1)
        play.events += room.step()
        room = load(room.game, save(room)) if len(ticks) == 4 else room
    assert changes(play) == [(100, "made"), (150, "ended"), (350, "made")]
    assert len(ticks) < 12


def test_an_actor_that_stands_on_it_takes_it_once_the_condition_holds():
    play = with_pack(**{"if": "hp < 100"}).at(2, do("place", at=[5, 0])).at(20)
    assert changes(play) == [(0, "made")]
    assert give(play, {"stat": "hp", "add": -20}, ticks=1).stat("hp") == 85


def test_a_dash_does_not_skip_over_it_but_a_blink_does():
    assert give(with_pack(), {"dash": 10, "for": 0}, ticks=2).stat("hp") == 105
    assert give(with_pack(), {"blink": 10}, ticks=2).stat("hp") == 100


def test_it_is_not_taken_through_a_wall():
    play = with_pack(space={"walls": [{"line": [[4.9, -3], [4.9, 3]]}]})
    assert play.at(2, do("input", input="right", value=1)).at(30).stat("hp") == 100


@pytest.mark.parametrize("mark", [{"dies_when": "hp > 0"}, {"body": {"intangible": True}}])
def test_the_dead_and_the_intangible_take_nothing(mark):
    assert changes(with_pack(mark).at(2, do("spawn", "ghost", kind="mark", at=[5, 0])).at(9)) == [(0, "made")]


def test_one_actor_takes_it_who_is_the_nearest_or_else_drawn_by_lot():
    def takers(seed, x):
        spawns = do("spawn", "left", kind="mark", at=[x, 0]), do("spawn", "right", kind="mark", at=[5.8, 0])
        return tuple(hurt(with_pack(seed=seed).at(2, *spawns).at(5)))

    assert {takers(seed, 4.3) for seed in range(8)} == {("left",)}
    assert {takers(seed, 4.2) for seed in range(8)} == {("left",), ("right",)}


def test_a_dropped_pickup_does_not_come_back():
    loot = {"dies_when": "hp <= 0", "counters": [{"when": "dead", "effects": [{"drop": "pack"}]}], "despawn": "dead"}
    play = with_pack(loot, respawn=1).at(2, do("spawn", "rat", kind="mark", at=[0, 4]))
    play.at(3, do("set_stats", "rat", stats={"hp": 0})).at(9, do("place", at=[0, 4])).at(50)
    assert changes(play) == [(0, "made"), (3, "made"), (9, "ended")]
    assert play.stat("hp") == 105


def test_clearing_pickups_removes_the_dropped_and_restores_the_placed():
    play = with_pack(respawn=100).at(2, do("place", at=[5, 0])).at(3, do("place", at=[0, 0]))
    play.at(
        4,
        do("spawn", "rat", kind="mark", at=[0, 4]),
        do("apply", "rat", effects=[{"drop": "pack"}]),
        do("despawn", "rat"),
    )
    assert [pack.y for pack in give(play, {"clear": "areas"}, ticks=2).room.space.objects.live.values()] == [4]
    assert [pack.x for pack in give(play, {"clear": "pickups"}, ticks=2).room.space.objects.live.values()] == [5]


def test_misuse_is_explained():
    assert "needs an 'at'" in refusal(pickups={"pack": {"respawn": 3}})
    assert "rename one" in refusal(pickups={"pack": {}}, areas={"pack": {"circle": 1}})
    assert "1,024 points" in refusal(pickups={"pack": {"at": [[0, 0]] * 1025}})
    assert "'pack'" in refusal(pickups={"pack": {}}, skills={"leave": {"on_active": [{"drop": "pak"}]}})
