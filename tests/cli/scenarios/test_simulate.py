"""Tests `castline simulate`: its timeline, its JSON output and its exit codes."""

import json

import pytest
from typer.testing import CliRunner

from castline.cli.main import app
from tests.support.games import DUEL, ROOT
from tests.support.serving import castline

CASES = sorted((ROOT / "tests" / "cases").rglob("*.yaml"))
SLASH = f"""\
game: {json.dumps(str(DUEL))}
ticks: 30
commands:
  - {{tick: 0, do: spawn, actor: ana, kind: knight}}
  - {{tick: 3, do: input, actor: ana, input: attack, value: 1}}
  - {{tick: 5, do: use, actor: ana, skill: guard}}
  - {{tick: 6, do: input, actor: ana, input: attack, value: 0}}
  - {{tick: 20, do: use, actor: ana, skill: slash}}
"""


@pytest.fixture
def simulate(tmp_path):
    def simulate(source, *flags):
        (path := tmp_path / "test.yaml").write_text(source, encoding="utf-8")
        return CliRunner().invoke(app, ["simulate", *flags, str(path)], catch_exceptions=False)

    return simulate


def test_every_case_passes():
    result = castline("simulate", *CASES)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count(".yaml: passed") == len(CASES) > 0


def test_the_timeline_has_a_lane_for_each_channel_and_layer_and_says_why(simulate):
    lines = simulate(SLASH).stdout.splitlines()
    lanes = {" ".join(line.split()[:-1]): line.split()[-1] for line in lines if line.strip()}
    assert lanes["attack key"] == "...^^^........................"
    assert lanes["guard asks"] == ".....?????????????............"
    assert lanes["weapon"] == "...<<<<<<###>>>>>>############"
    assert lanes["body.base"] == "===///============///========="
    assert "    20  ana: slash refused (channel_busy): the channel weapon is held" in lines


def test_the_timeline_tells_of_doors_and_raised_walls():
    path = ROOT / "examples" / "payload" / "scenarios" / "barricade.yaml"
    lines = CliRunner().invoke(app, ["simulate", str(path)]).stdout.splitlines()
    assert "     0  room: the door town gate closes" in lines
    assert "     9  room: the wall barricade goes up, until tick 129" in lines


def test_json_prints_only_events(simulate):
    events = [json.loads(line) for line in simulate(SLASH, "--json").stdout.splitlines()]
    assert events[0] == {"tick": 0, "event": "spawn", "actor": "ana", "kind": "knight"}


@pytest.mark.parametrize(
    ("more", "code", "words"),
    [
        ("expect: [{tick: 9, event: phase, phase: active, ends: 12.00001}]", 0, ""),
        ("expect: [{tick: 8, event: phase, phase: active}]", 1, "there, tick is 9, not 8"),
        ("never: [{event: request, outcome: refused}]", 1, "test.yaml:9: error: never[0]"),
        ("never: [{event: request, outcom: refused}]", 2, "did you mean 'outcome'?"),
        ("never: [{event: requests}]", 2, "did you mean 'request'?"),
        ("never: [{tick: 30, event: phase}]", 0, "never reached"),
        ("  - {tick: 1, do: spwan, actor: bo}", 2, "did you mean 'spawn'?"),
        ("  - {tick: soon, do: look, actor: ana}", 2, "must be a whole number"),
        ("  - {tick: 1, do: look, actor: bo}\nexpect: [{event: error, error: unknown_actor}]", 0, ""),
        ("expect: {tick: 1}", 2, "must be a list"),
    ],
)
def test_the_exit_code_and_standard_error_say_what_went_wrong(simulate, more, code, words):
    result = simulate(SLASH + more)
    assert result.exit_code == code
    assert words in result.stderr if words else not result.stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("game: gone.yaml\nticks: 1", "gone.yaml: the file cannot be read"),
        ("ticks: 1\ngame:\n  format: 1\n  name: x\n  actors: {a: {skills: [b]}}", "test.yaml:5: error"),
        (DUEL.read_text(encoding="utf-8"), "this is a game, not a scenario"),
    ],
    ids=["missing", "inline", "swapped"],
)
def test_a_wrong_game_exits_2(simulate, source, words):
    result = simulate(source)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
