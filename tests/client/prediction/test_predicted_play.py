"""What the TypeScript and C# clients show and announce of their own skills, over a round trip of 200 ms."""

import os
from itertools import pairwise
from math import hypot

import pytest

from castline.game.read.document import read_document
from tests.client.csharp import DOTNET_MARKS
from tests.client.prediction.lockstep import ONE_WAY, lockstep
from tests.client.test_typescript import TOOLS
from tests.support.games import KITS, game_of, hero_game, merged
from tests.support.generators.games import SEEDS
from tests.support.generators.predictable import PredictableGame

pytestmark = [
    pytest.mark.any_build,
    pytest.mark.skipif(not TOOLS.exists() and not os.environ.get("CI"), reason="needs `npm ci` in clients/typescript"),
]

RUN_EVENTS = ("run_predicted", "run_confirmed", "run_retimed", "run_rejected")
STUN = {"do": "apply", "effects": [{"status": "staggered"}]}


@pytest.fixture(autouse=True, params=["typescript", pytest.param("csharp", marks=DOTNET_MARKS)])
def client(request, monkeypatch):
    if request.param == "csharp":
        player = ["dotnet", request.getfixturevalue("built") / "Castline.Tests.dll", "--in-step"]
        monkeypatch.setattr("tests.client.prediction.lockstep.PLAYER", player)


def alone_in(kit, **changes):
    """Load a kit without its bots."""
    return game_of(merged(read_document(KITS[kit]).data, {"room": {"spawns": []}, **changes}))


def souls(**changes):
    whoosh = {"slash": {"events": [{"name": "whoosh", "at": 0.1}]}}
    layer = merged(read_document(KITS["souls"]).data["controllers"]["knight"]["layers"][0], {"clips": whoosh})
    return alone_in("souls", controllers={"knight": {"layers": [layer]}}, **changes)


def first_shown(play, clip):
    return next(frame["at"] for frame in play.frames if frame["clips"][0]["actionclip"] == clip)


def setbacks(play, clip):
    """Return by how many milliseconds the clip fell behind the clock from each frame to the next."""
    shown = [(frame["at"], frame["clips"][0]) for frame in play.frames]
    times = [(at, layer["playback_time"]) for at, layer in shown if layer["actionclip"] == clip]
    playing = [(at, time * 1000) for at, time in times if time < 0.5]
    return [later[0] - earlier[0] - (later[1] - earlier[1]) for earlier, later in pairwise(playing)]


def phases(events):
    return [(event["tick"], event["skill"], event["state"], event["phase"]) for event in events]


def test_a_combo_and_a_cancel_show_at_once_and_each_phase_and_clip_event_is_heard_once():
    with lockstep(souls()) as play:
        for at, key in (10, "light"), (705, "light"), (1225, "roll"):
            play.tap(at, key)
        play.watch(2400)
    assert [first_shown(play, clip) for clip in ("slash", "backslash", "roll")] == [17, 705, 1233]
    assert max(map(abs, setbacks(play, "roll"))) < 2
    assert play.frames[-1]["corrected"] == 0
    assert play.frames[-1]["pose"]["x"] == pytest.approx(play.frames[0]["pose"]["x"] + 3, abs=0.01)
    assert phases(play.hears("own_phase")) == phases(play.hears("phase"))
    assert all(event["predicted"] for event in play.hears("own_phase"))
    early, late = play.hears("own_clip_event", "clip_event")
    assert (early["name"], early["tick"]) == ("whoosh", late["tick"])
    assert late["at"] - early["at"] > ONE_WAY
    assert [(event["event"], event["state"]) for event in play.hears(*RUN_EVENTS)] == [
        (name, state) for state in ("light1", "light2", "roll") for name in ("run_predicted", "run_confirmed")
    ]
    paid = next(frame for frame in play.frames if frame["at"] > 10)["state"]
    assert (paid["stats"]["stamina"], paid["skills"]["light"]["phase"]) == (82, "windup")


def test_a_quiet_room_with_a_send_rate_and_interest_confirms_each_roll_on_its_tick():
    with lockstep(souls(send_rate=5, space={"interest": 15})) as play:
        for at in 10, 3140, 6270:
            play.tap(at, "roll")
        play.call(7400, "look")
        play.run(7500)
    assert [event["event"] for event in play.hears(*RUN_EVENTS)] == ["run_predicted", "run_confirmed"] * 3
    assert play.frames[-1]["corrected"] == 0


def test_a_press_that_is_held_up_is_retimed_and_its_clip_does_not_jump():
    with lockstep(souls()) as play:
        play.extra_delay = 70
        play.tap(10, "light")
        play.watch(1200)
    predicted, retimed = play.hears(*RUN_EVENTS)
    assert (retimed["event"], retimed["run"], retimed["by"]) == ("run_retimed", predicted["run"], 2)
    assert max(setbacks(play, "slash")) < 2
    assert [event["phase"] for event in play.hears("own_phase")] == [event["phase"] for event in play.hears("phase")]
    assert len(play.hears("own_clip_event")) == 1


@pytest.mark.parametrize(
    ("interference", "clip"), [(STUN, "reel"), ({"do": "set_stats", "stats": {"stamina": 0}}, "idle")]
)
def test_a_run_that_the_server_refuses_is_rejected_and_fades_out(interference, clip):
    with lockstep(souls()) as play:
        play.tap(10, "roll")
        play.watch(67)
        play.order(interference)
        play.watch(1200)
    assert [event["event"] for event in play.hears(*RUN_EVENTS)] == ["run_predicted", "run_rejected"]
    layers = [frame["clips"][0] for frame in play.frames if frame["at"] > first_shown(play, "roll")]
    fading = next(layer for layer in layers if layer["actionclip"] != "roll")
    assert (fading["actionclip"], fading["previous"]) == (clip, "roll")
    assert fading["blend"] < 0.4
    assert play.frames[-1]["pose"] == pytest.approx(play.frames[0]["pose"], abs=0.01)
    assert max(abs(later["pose"]["x"] - frame["pose"]["x"]) for frame, later in pairwise(play.frames)) < 0.35


def test_a_rocket_appears_at_once_and_the_servers_takes_its_place_without_a_jump():
    with lockstep(alone_in("shooter")) as play:
        play.tap(10, "rocket")
        play.watch(1600)
    flight = [frame for frame in play.frames if frame["objects"]]
    assert flight[0]["at"] == 17
    assert flight[0]["cooldowns"]["rocket"] < 0.01
    assert [frame["at"] for frame in flight] == list(range(17, flight[-1]["at"] + 1, 16))
    rockets = [rocket for frame in flight for rocket in frame["objects"]]
    assert len(rockets) == len(flight)
    assert rockets[0]["predicted"]
    assert "predicted" not in rockets[-1]
    assert rockets[-1]["replaces"] == rockets[0]["uid"]
    steps = [later["x"] - rocket["x"] for rocket, later in pairwise(rockets[3:])]
    assert 0.6 * 20 * 0.016 < min(steps) <= max(steps) < 1.01 * 20 * 0.016


@pytest.mark.parametrize("how", ["key", "option", "switch"])
def test_prediction_can_be_turned_off(how):
    game = souls(skills={"roll": {"predict": how != "key"}})
    with lockstep(game, predict=how != "option") as play:
        play.call(1, "predicts", how == "key")
        play.tap(10, "roll")
        play.watch(1000)
    assert first_shown(play, "roll") > 2 * ONE_WAY
    assert not play.hears(*RUN_EVENTS)
    assert not any(frame["windups"] for frame in play.frames)
    assert phases(play.hears("own_phase")) == phases(play.hears("phase")) != []


def test_an_attack_out_of_a_blend_tree_keeps_the_trees_weights_and_plays_at_the_skills_speed():
    tree = {"blend": {"by": "pace", "motions": {"walk": {"at": 0, "length": 1}, "run": {"at": 1, "length": 1}}}}
    layer = {"name": "base", "clips": {"move": {"loop": True, **tree}, "cut": {"length": 1}}}
    cut = {"windup": 1, "speed": "1 + pace * 2", "animation": {"layer": "base", "clip": "cut", "fade": 0.3}}
    hero = {"stats": {"pace": 0.25}, "activators": {"buttons": ["cut"]}, "controllers": {"body": "hero"}}
    with lockstep(game_of(hero_game(hero, skills={"cut": cut}, controllers={"hero": {"layers": [layer]}}))) as play:
        play.call(10, "use", "cut")
        play.watch(1200)
    shown = play.frames[1]["clips"][0]
    assert (shown["actionclip"], shown["playback_speed"]) == ("cut", 1.5)
    assert shown["previous_weights"] == {"walk": 0.75, "run": 0.25}
    back = next(frame["clips"][0] for frame in play.frames[2:] if frame["clips"][0]["actionclip"] == "move")
    assert back["weights"] == shown["previous_weights"]


def test_a_clip_whose_speed_the_server_changes_does_not_jump():
    layer = {"name": "base", "clips": {"move": {"length": 9, "loop": True, "speed": "pace"}}}
    hero = {"stats": {"pace": 1}, "controllers": {"body": "hero"}}
    with lockstep(game_of(hero_game(hero, controllers={"hero": {"layers": [layer]}}))) as play:
        play.watch(300)
        play.order({"do": "set_stats", "stats": {"pace": 3}})
        play.watch(1500)
    times = [(frame["at"] / 1000, frame["clips"][0]["playback_time"]) for frame in play.frames]
    speeds = [(later[1] - earlier[1]) / (later[0] - earlier[0]) for earlier, later in pairwise(times)]
    assert 0.99 < min(speeds) <= max(speeds) < 3 * 1.26
    assert speeds[-1] == pytest.approx(3)


def test_each_shot_of_a_held_rifle_is_heard_once_although_the_release_is_late():
    with lockstep(alone_in("shooter")) as play:
        play.call(10, "input", "fire", 1)
        play.run(900)
        play.extra_delay = 150
        play.call(1000, "input", "fire", 0)
        play.watch(1800)
    shots = [event for event in play.hears("own_phase") if event["phase"] == "active"]
    assert len(shots) == 30 - play.states[play.room.tick]["stats"]["ammo"] > 12
    assert phases(shots) == phases(event for event in play.hears("phase") if event["phase"] == "active")
    assert shots[0]["predicted"]
    assert not play.hears("run_rejected")


def test_the_prediction_follows_a_change_of_kind_in_the_middle_of_a_run():
    statue = {"stats": {"stamina": 50}, "skills": ["parry"], "activators": {"buttons": ["parry"]}}
    with lockstep(souls(actors={"statue": statue})) as play:
        play.tap(10, "roll")
        play.watch(300)
        play.order({"do": "apply", "effects": [{"become": "statue"}]})
        play.call(700, "use", "parry")
        play.watch(1200)
    after_use = next(frame for frame in play.frames if frame["at"] >= 700)
    assert (after_use["pose"], after_use["clips"]) == (None, [])
    assert {skill: state["phase"] for skill, state in after_use["state"]["skills"].items()} == {"parry": "active"}
    assert [event["event"] for event in play.hears(*RUN_EVENTS)] == ["run_predicted", "run_confirmed"] * 2


def as_call(command):
    """Return the method of the client's room that gives a command, and its arguments."""
    name, fields = command["do"], {key: value for key, value in command.items() if key not in ("do", "actor")}
    if name in ("use", "aim"):
        return [name, *([fields.pop("skill")] if name == "use" else []), fields]
    return ["goTo" if name == "go_to" else name, *fields.values()]


@pytest.mark.parametrize("seed", SEEDS[: max(4, len(SEEDS) // 3)])
def test_what_is_shown_is_what_the_server_will_have_except_for_one_round_trip_after_an_interference(seed):
    random_game = PredictableGame(seed)
    (_, other), *plan = random_game.commands(100)
    game, disturbed = game_of(random_game.data | {"tick_rate": 20}), set()
    with lockstep(game) as play:
        play.order(other)
        play.run(500)
        for index, commands in enumerate([*plan, *[[]] * 6]):
            # These calls come early in a tick, so the frame shows the tick before the one that will run them.
            play.call(510 + 50 * index, "look")
            for command in commands:
                if command["do"] in ("input", "use", "stop", "aim", "target", "go_to"):
                    play.call(510 + 50 * index, *as_call(command))
                else:
                    play.order(command | {"actor": play.actor})
                    disturbed.update(range(play.room.tick + 1, play.room.tick + 1 + 2 * ONE_WAY // 50))
            play.tick()
    compared = [frame for frame in play.frames[: len(plan)] if int(frame["moment"]) not in disturbed]
    assert len(compared) > len(plan) / 2
    for frame in compared:
        shown, real = frame["state"], play.states[int(frame["moment"])]
        for state in *shown["skills"].values(), *real["skills"].values():
            # A C# class has a null member where the server omits a field.
            for key in [key for key, value in state.items() if value is None or key == "message"]:
                del state[key]
        assert (shown["skills"], shown["channels"]) == (real["skills"], real["channels"]), frame["moment"]
        if "body" in real and frame["corrected"] == 0:
            following = play.states[int(frame["moment"]) + 1]["body"]
            stride = hypot(following["x"] - real["body"]["x"], following["y"] - real["body"]["y"])
            assert hypot(frame["pose"]["x"] - real["body"]["x"], frame["pose"]["y"] - real["body"]["y"]) < stride + 0.2
