"""The predictor's vectors are what the server does, and the TypeScript predictor matches the server in new games."""

import json
import os
import subprocess

import pytest

from tests.client.test_typescript import PACKAGE, TOOLS
from tests.protocol.predicting import PATH, plan_of, random_case, record
from tests.support.generators.games import SEEDS


@pytest.fixture(scope="module")
def cases():
    return json.loads(PATH.read_text(encoding="utf-8"))["cases"]


def test_the_vectors_are_what_the_server_does(cases):
    for case in cases:
        again = json.loads(json.dumps(record(case["source"], plan_of(case))))
        assert {"name": case["name"], **again} == case, "run python -m tests.protocol.predicting"


def test_the_vectors_hold_every_effect_and_event(cases):
    steps = [step for case in cases for step in case["steps"]]
    skills = [skill for step in steps for skill in step.get("message", {}).get("rules", {}).get("skills", [])]
    lists = [effects for skill in skills for state in skill["states"] for effects in state["effects"].values()]
    assert {effect["do"] for effects in lists for effect in effects} >= {
        *("add", "set", "multiply", "status", "cleanse", "dash", "push", "blink", "launch")
    }
    assert any(command["type"] == "go_to" for step in steps for command in step.get("commands", []))
    assert {event["event"] for step in steps for event in step.get("events", [])} == {
        *("phase", "clip", "clip_event", "launch")
    }


@pytest.mark.any_build
@pytest.mark.skipif(not TOOLS.exists() and not os.environ.get("CI"), reason="needs `npm ci` in clients/typescript")
def test_with_no_interference_the_prediction_equals_the_server_tick_for_tick(tmp_path):
    path = tmp_path / "games.json"
    path.write_text(json.dumps({"cases": [random_case(100 + seed, 120) for seed in SEEDS]}), encoding="utf-8")
    command = ["node", "--test", "--test-reporter=tap", "test/predictor.test.ts"]
    settings = os.environ | {"CASTLINE_PREDICTION_VECTORS": str(path)}
    result = subprocess.run(command, cwd=PACKAGE, env=settings, capture_output=True, text=True, check=False)
    assert f"# pass {len(SEEDS)}\n# fail 0" in result.stdout, result.stdout[-4000:]
