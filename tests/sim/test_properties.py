"""Properties that hold for any game and any commands. Set CASTLINE_TEST_SEEDS for a longer search.

Each seed chooses the game, the commands and the room's own dice.
"""

import json

import pytest

from castline.protocol.events import EVENT_FIELDS
from castline.sim.room import Room
from castline.sim.state.saving import load, save
from castline.sim.state.shown import actor_state, room_state
from tests.support.games import game_of
from tests.support.generators.seeds import ALL_SEEDS, KIT_SEEDS, game_for

TICKS = 250
PHASE_AFTER = {None: "requested", "requested": "windup", "windup": "active", "active": "recovery", "recovery": "idle"}

for_any_game = pytest.mark.parametrize("seed", ALL_SEEDS)


def game_and_commands(seed):
    random_game = game_for(seed)
    return game_of(random_game.data), random_game.commands(TICKS)


def states(room):
    return [actor_state(actor) for actor in room.actors.values()]


@for_any_game
def test_a_channel_never_has_two_holders(seed):
    game, plan = game_and_commands(seed)
    room, holders = Room(game, seed), {}
    for commands in plan:
        for event in room.step(commands):
            if event["event"] == "phase":
                state = next(spec for spec in game.skills[event["skill"]].states if spec.id == event["state"])
                for channel in state.occupies:
                    if event["phase"] == "requested":
                        assert (event["actor"], channel) not in holders
                        holders[event["actor"], channel] = {"skill": state.skill, "state": state.id}
                    elif event["phase"] in ("idle", "interrupted"):
                        del holders[event["actor"], channel]
        shown = {
            (actor["actor"], name): holder
            for actor in states(room)
            for name, holder in actor["channels"].items()
            if holder
        }
        assert shown == holders


@for_any_game
def test_every_run_goes_through_its_phases_on_time_and_ends(seed):
    game, plan = game_and_commands(seed)
    room, runs = Room(game, seed), {}
    for tick in range(TICKS + 20 * game.tick_rate):
        let_go = [{"do": do, "actor": actor} for actor in room.actors for do in ("release_inputs", "cancel_script")]
        for event in room.step(plan[tick] if tick < TICKS else let_go):
            if event["event"] != "phase":
                continue
            began, phase, ends = runs.pop((event["actor"], event["skill"]), (tick, None, None))
            if event["phase"] == "interrupted":
                assert phase is not None
                continue
            # Cancelling into the next step of a combo ends a run early, as idle.
            if event["phase"] != "idle" or not game.skills[event["skill"]].states[0].cancels:
                assert event["phase"] == PHASE_AFTER[phase]
                assert ends in (None, tick)
            if event["phase"] != "idle":
                runs[event["actor"], event["skill"]] = began, event["phase"], event["ends"]
    # Any run that is still going began after the keys were released, through a `repeat` timer, a bot or game code.
    assert room.match.is_over or all(began >= TICKS for began, _, _ in runs.values())


@for_any_game
def test_blends_and_playback_times_stay_in_range(seed):
    game, plan = game_and_commands(seed)
    room = Room(game, seed)
    for commands in plan:
        room.step(commands)
        for controller in (shown for state in states(room) for shown in state["controllers"].values()):
            for index, layer in enumerate(controller["layers"]):
                clip = game.assets[controller["asset"]].layers[index].clips.get(layer["actionclip"])
                assert 0 <= layer["blend"] <= 1
                assert 0 <= layer["playback_time"] <= (clip.length if clip else 0)


@for_any_game
def test_a_saved_room_plays_on_as_the_original_does(seed):
    game, plan = game_and_commands(seed)
    room, copy = Room(game, seed), Room(game, seed)
    for tick, commands in enumerate(plan):
        assert copy.step(commands) == room.step(commands)
        if tick % (seed % 7 + 1) == 0:
            copy = load(game, json.loads(json.dumps(save(copy))))
            assert json.dumps(states(copy)) == json.dumps(states(room))
            assert room_state(copy) == room_state(room)


@for_any_game
def test_sleeping_gives_the_same_events_as_waking_everyone(seed):
    game, plan = game_and_commands(seed)
    sleeping, waking = Room(game, seed), Room(game, seed, sleeps=False)
    for commands in plan:
        assert sleeping.step(commands) == waking.step(commands)
        assert sleeping.queue == []  # A snapshot would lose an effect that waited for the next tick.
    assert states(sleeping) == states(waking)


@pytest.mark.parametrize("seed", [seed for seed in ALL_SEEDS if seed % 2 and seed not in KIT_SEEDS])
def test_every_script_that_starts_stops_once_and_is_finished_once(seed):
    game, plan = game_and_commands(seed)
    room = Room(game, seed)
    events = [event for commands in plan for event in room.step(commands)] + room.close()
    changes = [event for event in events if event["event"] == "script"]
    started = [event["uid"] for event in changes if event["change"] == "started"]
    assert sorted(started) == sorted(event["uid"] for event in changes if event["change"] != "started")
    with_finish = [
        event for event in changes if event["change"] == "started" and event["script"] in ("Busy", "Listener")
    ]
    assert len(with_finish) == sum(event.get("name") == "finished" for event in events) > 0
    # The game's code divides by zero and gives bad commands on purpose. Any other exception is a bug in the server.
    faults = [event["message"] for event in events if event["event"] == "warning" and " raised " in event["message"]]
    assert [fault for fault in faults if "ZeroDivisionError" not in fault and "Refusal" not in fault] == []


@for_any_game
def test_a_failed_command_changes_nothing(seed):
    game, plan = game_and_commands(seed)
    room, spared = Room(game, seed), Room(game, seed)
    for commands in plan:
        events = room.step(commands)
        failed = [event["command"] for event in events if event["event"] == "error"]
        kept = [command for index, command in enumerate(commands) if index not in failed]
        assert spared.step(kept) == [event for event in events if event["event"] != "error"]
        assert all(set(event) <= {"tick", "event", "actor", *EVENT_FIELDS[event["event"]]} for event in events)
