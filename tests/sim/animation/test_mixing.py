"""Triggers, interrupted blends, playback speeds, blend trees and clip events."""

import pytest

from tests.support.games import Play, do

CLIPS = {"a": {"length": 1, "loop": True}, "b": {"length": 1}, "c": {"length": 1}}


def play(*transitions, clips=CLIPS, hero=None, layer=None, layers=(), **keys):
    base = {"name": "base", "clips": clips, "transitions": list(transitions), **(layer or {})}
    asset = {"variables": {"u": 0, "v": 0}, "triggers": ["go"], "layers": [base, *layers]}
    return Play({"controllers": {"body": "moves"}, **(hero or {})}, controllers={"moves": asset}, **keys)


def edge(source, to, when=True, **more):
    return {"from": source, "to": to, "when": when, **more}


def give(**stats):
    return do("set_stats", stats=stats)


def base(played):
    return played.state()["controllers"]["body"]["layers"][0]


def entered(played, layer="base"):
    return played.seen("clip", "actionclip", layer=layer)[1:]


def test_a_trigger_is_seen_by_every_layer_and_then_used_up():
    other = {"name": "arms", "clips": CLIPS, "transitions": [edge("a", "c", "go")]}
    played = play(edge("a", "b", "go"), edge("b", "c", "go"), layers=[other]).at(2, give(go=1)).at(20)
    assert (entered(played), entered(played, "arms"), played.state()["stats"]["go"]) == ([(2, "b")], [(2, "c")], 0)


@pytest.mark.parametrize(("tick", "fires"), [(5, []), (6, [(10, "b")])])
def test_a_trigger_waits_only_for_its_window_even_if_its_key_is_let_go(tick, fires):
    played = play(edge("a", "b", "go", exit_time=1), hero={"actions": {"key": {"stat": "go"}}})
    played.at(tick, do("input", input="key", value=1), do("input", input="key", value=0)).at(40)
    assert entered(played) == fires


@pytest.mark.parametrize(
    ("to_self", "later"), [("stay", []), ("skip", [(4, "c"), (5, "b")]), ("restart", [(5, "b"), (8, "b")])]
)
def test_any_may_lead_to_the_current_clip(to_self, later):
    played = play(edge("any", "b", "u", to_self=to_self, duration=0.3, interruptible=True), edge("b", "c", "v"))
    assert entered(played.at(2, give(u=1)).at(4, give(v=1)).at(5 if to_self == "skip" else 9)) == [(2, "b"), *later]


@pytest.mark.parametrize(
    ("interruption", "then"),
    [
        ({}, []),
        ({"interruptible": "source"}, []),
        ({"interruptible": "source", "ordered": False}, [(4, "c")]),
        ({"interruptible": "source_then_destination", "ordered": False}, [(4, "c")]),
        ({"interruptible": "destination_then_source", "ordered": False}, [(4, "a")]),
    ],
)
def test_a_blend_may_be_interrupted_from_either_end(interruption, then):
    played = play(edge("a", "b", "u", duration=1, **interruption), edge("a", "c", "v"), edge("b", "a", "v"))
    assert entered(played.at(2, give(u=1)).at(4, give(v=1))) == [(2, "b"), *then]


def test_a_relative_duration_goes_by_the_clip_that_is_left():
    played = play(edge("any", "b", "u", duration=0.5, relative=True), clips=CLIPS | {"a": {"length": 3, "speed": 2}})
    assert base(played.at(2, give(u=1)))["transition_duration"] == 0.75


def test_a_clip_plays_backwards_or_at_a_stats_speed_and_still_reaches_its_exit_time():
    clips = {"a": {"length": 1, "speed": -2}, "b": {"length": 1, "speed": "u"}, "c": {}}
    played = play(edge("a", "b", exit_time=1), edge("b", "c", exit_time=1), clips=clips)
    times = [
        base(played.at(tick, *commands))["playback_time"]
        for tick, *commands in ([1], [4], [8, give(u=2)], [11, give(u=-1)], [14])
    ]
    assert (times, entered(played.at(30))) == ([0.8, 0.2, 0, 0.6, 0.3], [(5, "b"), (15, "c")])
    assert played.seen("mix", "playback_speed") == [(8, 2), (11, -1)]


def weights(blend, **stats):
    return base(play(clips={"a": {"loop": True, "blend": blend}}).at(1, give(**stats)))["weights"]


def test_a_tree_on_one_axis_mixes_its_neighbours_and_their_lengths():
    blend = {
        "by": "u",
        "motions": {"run": {"at": 3, "length": 1}, "idle": {"at": 0, "length": 4}, "walk": {"at": 1, "length": 2}},
    }
    assert [weights(blend, u=u) for u in (-5, 0.25, 1, 9)] == [
        {"idle": 1},
        {"idle": 0.75, "walk": 0.25},
        {"walk": 1},
        {"run": 1},
    ]
    played = play(clips={"a": {"loop": True, "blend": blend}}).at(1, give(u=2)).at(4)
    assert base(played)["playback_time"] / 4 == pytest.approx(0.1 / 4 + 0.3 / 1.5, abs=1e-4)


def test_a_tree_fades_out_as_it_was_last_mixed():
    blend = {"by": "u", "motions": {"walk": {"at": 1, "length": 2}, "run": {"at": 3, "length": 1}}}
    clips = {"a": {"loop": True, "blend": blend}, "b": {"loop": True}}
    played = play(edge("a", "b", "v", duration=0.5), clips=clips).at(1, give(u=3))
    running = base(played)["playback_speed"]
    leaving = base(played.at(4, give(u=0, v=1)))
    assert (leaving["previous_weights"], leaving["previous_speed"]) == ({"run": 1}, running)
    assert played.seen("mix", "weights") == [(1, {"run": 1})]


@pytest.mark.parametrize("directional", [False, True])
def test_a_tree_on_two_axes_is_exact_at_its_motions_and_even_between_them(directional):
    places = {"idle": [0, 0], "east": [1, 0], "north": [0, 1], "west": [-1, 0], "south": [0, -1]}
    blend = {"by": ["u", "v"], "directional": directional, "motions": {name: {"at": at} for name, at in places.items()}}
    for name, (u, v) in places.items():
        assert weights(blend, u=u, v=v) == {name: 1}
    assert weights(blend, u=-0.5) == {"idle": 0.5, "west": 0.5}
    between = weights(blend, u=-(0.5**0.5), v=0.5**0.5)
    assert between["north"] == between["west"] == pytest.approx(0.5 if directional else 0.3867, abs=1e-3)


def test_a_direct_tree_within_a_tree():
    direct = {"motions": {"x": {"weight": "u"}, "y": {"weight": "v"}}}
    assert weights(direct, u=0.2, v=7) == {"x": 0.2, "y": 1}
    outer = {"by": 0.5, "motions": {"z": {"at": 0}, "tree": {"at": 1, "blend": direct | {"normalize": True}}}}
    assert weights(outer, u=0.1, v=0.3) == {"z": 0.5, "x": 0.125, "y": 0.375}


def test_a_layers_weight_follows_its_expression():
    played = play(layer={"weight": "u / 2"}).at(3, give(u=1)).at(6, give(u=9))
    assert (played.seen("mix", "weight"), base(played)["weight"]) == ([(3, 0.5), (6, 1)], 1)


@pytest.mark.parametrize(
    ("speed", "names"),
    [(1, [(0, "first"), (4, "Hit"), (10, "first")]), (-1, [(0, "first"), (7, "Hit"), (10, "first")])],
)
def test_clip_events_come_once_a_lap_and_reach_hooks(speed, names, code):
    events = [{"name": "Hit", "at": 0.35}, {"name": "first", "at": 0}]
    hook = code("@on_clip_event('Hit')\ndef heard(ctx, event): ctx.emit('heard', clip=event['clip'])")
    played = play(clips={"a": {"length": 1, "loop": True, "speed": speed, "events": events}}, code=hook).at(12)
    assert (played.seen("clip_event", "name"), played.said("heard")[0]) == (names, (names[1][0], "a"))
