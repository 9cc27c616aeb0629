"""Runs the scenarios of the kits, the example games that each show one genre.

A scenario's `x-without` key lists changes to the game that take out the mechanic under test. The scenario must pass as
the game is, and fail with those changes, which proves that it really tests the mechanic.
"""

import json
from dataclasses import replace

import pytest

from castline.cli.scenarios.expectations import unmet
from castline.cli.scenarios.scenario import load_scenario
from castline.game.loading import load_game
from castline.game.read.document import Document, read_document
from castline.sim.room import Room
from tests.support.games import DUNGEON, KITS, PAYLOAD, VERSUS, do, kit

SCENARIOS = [
    path for game in (*KITS.values(), DUNGEON, VERSUS, PAYLOAD) for path in sorted(game.parent.glob("scenarios/*.yaml"))
]


def without(game_path, changes):
    """Load a game with changes, which map dotted paths such as `skills.roll.cost` to new values. None removes a key."""
    data = json.loads(json.dumps(read_document(game_path).data))
    for path, value in changes.items():
        *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
        holder = data
        for part in parents:
            holder = holder[part]
        del holder[last]
        if value is not None:
            holder[last] = value
    return load_game(Document(game_path, data)).game


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: f"{path.parents[1].name}/{path.stem}")
def test_a_scenario_passes_with_its_mechanic_and_fails_without(path):
    scenario = load_scenario(path)
    assert scenario.model.expect
    assert scenario.model.never
    assert [str(problem) for problem in (*scenario.warnings(), *unmet(scenario, list(scenario.run())))] == []
    broken = replace(scenario, game=without(path.parents[1] / "game.yaml", scenario.document.data["x-without"]))
    assert list(unmet(broken, list(broken.run())))


@pytest.mark.parametrize("name", KITS)
def test_a_kit_loads_with_no_warning_and_its_bots_fight(name):
    assert load_game(KITS[name]).warnings == []
    room = Room(kit(name))
    events = room.step([do("join")])
    for tick in range(900):
        # The player steps forward now and then, because the bot of souls waits for someone to come near.
        events += room.step([do("input", input="right", value=int(tick % 300 < 40))])
    assert [event for event in events if event["event"] in ("warning", "error")] == []
    assert sum(event["event"] == "effect" and event["amount"] < 0 for event in events) > 10


@pytest.mark.parametrize("kind", ["brawler", "archer", "witch"])
def test_a_bot_of_each_versus_fighter_wins_against_a_player_who_stands_still(kind):
    loaded = load_game(VERSUS)
    assert loaded.warnings == []
    room = Room(loaded.game)
    events = room.step([do("join"), do("join", "bo"), do("choose", "bo", kind=kind), do("ready"), do("ready", "bo")])
    events += room.step([do("leave", "bo")])
    while not room.match.is_over and room.tick < 4000:
        events += room.step()
    assert [event for event in events if event["event"] in ("warning", "error")] == []
    assert room.match.result["outcome"] == "blue wins"
    assert [(entry["player"], entry["kind"]) for entry in room.match.result["left"]] == [("bo", kind)]


def test_the_souls_bot_leaves_newcomers_alone_while_they_stand_still():
    room = Room(kit("souls"))
    joins = [do("join", name) for name in ("ana", "bo", "cy", "di")]
    events = [event for tick in range(900) for event in room.step(joins if tick == 0 else [])]
    assert "hollow" in room.actors
    assert [event for event in events if event["event"] == "hit"] == []
