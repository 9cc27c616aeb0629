"""A game file in format 2 and a snapshot of version 2 keep opening. Never rewrite their files in tests/stored/."""

import json
import sqlite3
from contextlib import closing
from math import dist

from castline.game.loading import load_game
from castline.sim.state.saving import load
from castline.sim.state.shown import actor_state, room_state
from tests.support.faults.crashing import recording_of, start
from tests.support.games import ROOT, do, duel

STORED = ROOT / "tests" / "stored"


def assert_holds(state, stored_state):
    """Compare only the fields that were stored, since a later release may show more."""
    assert {key: state[key] for key in stored_state} == stored_state


def test_a_fight_that_was_saved_in_version_2_opens_whole_and_plays_on():
    stored = json.loads((STORED / "snapshot-2.json").read_text(encoding="utf-8"))
    room = load(load_game(STORED / "game-2.yaml").game, stored["snapshot"])
    for actor, stored_state in zip(room.actors.values(), stored["states"], strict=True):
        assert_holds(actor_state(actor), stored_state)

    while room.tick < 45:
        room.step([do("place", at=[-5, 0])] if room.tick == 25 else [])
    assert {actor.id: actor.values["hp"] for actor in room.actors.values()} == {
        "mark": 91,  # The arrow of an archer who has left flew 9 from where it was launched.
        "ana": 100,
        "bo": 70,  # The bomb is its giver's, so it hurts its bearer.
        "cy": 68,  # The beam pulsed twice, and broke when `ana` was placed out of range.
        "di": 100,  # This hero was dead in the snapshot, and has respawned.
    }


def test_a_phase_with_a_summon_and_a_stand_in_that_was_saved_in_version_2_plays_on():
    snapshot = json.loads((STORED / "snapshot-2-phases.json").read_text(encoding="utf-8"))
    room = load(load_game(STORED / "game-2-phases.yaml").game, snapshot)
    ana, bo = actor_state(room.actors["ana"]), actor_state(room.actors["bo"])
    assert (ana["kind"], ana["data"], list(ana["skills"])) == ("witch", {"skin": "gold"}, ["chop"])
    assert bo["seat"]["is_bot"]

    events = [event for _ in range(38) for event in room.step()]
    ends = [(event["tick"], event["event"]) for event in events if event["event"] in ("despawn", "skill", "result")]
    assert ends == [(22, "despawn"), (32, "skill"), (41, "result")]
    assert [(entry["actor"], entry["stats"]) for entry in room.match.result["left"]] == [("bo", {"gold": 7})]


def assert_the_world_plays_on(room):
    """The room is on a Tiled map with a closed door, a skill's wall, a taken pickup and three walks under way."""
    events, guard_heights = [], []
    while room.tick < 100:
        events += room.step([do("place", "bo", at=[1, 5])] if room.tick == 20 else [])
        guard_heights.append(room.actors["gus"].body.y)
    walls = [(event["name"], event["change"]) for event in events if event["event"] == "wall"]
    made = [(event["tick"], event["x"]) for event in events if event["event"] == "object" and event["change"] == "made"]
    assert walls == [("fence", "down"), ("gate", "down")]  # The gate opens when `ana` has walked round to the plate.
    assert made[0] == (31, 1)  # The herb that `bo` took before the snapshot comes back.
    assert (
        room.actors["bo"].values["visits"] == 11
    )  # This hero was in the shrine, and leaves it without entering again.
    # The spark had bounced, and its chain jumps from one dummy to the other.
    assert [room.actors[name].values["hp"] for name in ("ana", "post", "mast")] == [70, 40, 45]
    ana, rex = room.actors["ana"].body, room.actors["rex"].body
    assert dist((ana.x, ana.y), (7, 1)) < 0.01
    assert dist((rex.x, rex.y), (14, 4.5)) < 1
    assert min(guard_heights) < 1.5 < 7.5 < max(guard_heights)


def test_a_world_that_was_saved_in_version_2_opens_whole_and_plays_on():
    stored = json.loads((STORED / "snapshot-2-world.json").read_text(encoding="utf-8"))
    room = load(load_game(STORED / "game-2-world.yaml").game, stored["snapshot"])
    assert_holds(room_state(room), stored["room"])
    for actor, stored_state in zip(room.actors.values(), stored["states"], strict=True):
        assert_holds(actor_state(actor), stored_state)
    assert_the_world_plays_on(room)


async def test_a_journal_of_that_world_opens_without_its_files_and_keeps_its_recording(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal.db")) as db:
        db.executescript((STORED / "journal-1-world.sql").read_text(encoding="utf-8"))
    server = start(tmp_path, duel())
    room, recording = server.host.rooms["arena"].room, await recording_of(server)
    server.host.stop()
    walls = [event["name"] for tick in recording["ticks"] for event in tick["events"] if event["event"] == "wall"]
    assert (recording["is_whole"], walls) == (True, ["gate", "fence"])
    assert_the_world_plays_on(room)
