"""Checks that the game files and scenarios of a past release still load and pass."""

import pytest

from castline.game.description import describe
from castline.game.loading import load_game
from tests.release.releases import scenarios_in
from tests.support.games import Play
from tests.support.serving import castline


def test_its_game_files_load_with_no_error(release):
    examples = release.source / "examples"
    games = [*examples.glob("*.yaml"), *examples.glob("*/game.yaml")]
    assert games
    for game in games:
        assert load_game(game).game.kinds  # Loading raises FileError, which lists every error in the file.


def test_its_scenarios_pass(release):
    scenarios = scenarios_in(release.source)
    simulated = castline("simulate", "--quiet", *scenarios)
    assert simulated.returncode == 0, simulated.stdout + simulated.stderr
    assert simulated.stdout.count(": passed") == len(scenarios) > 0


@pytest.mark.parametrize("name", ["jumps", "in", "passable", "home", "chain", "wall", "summoner", "dead"])
def test_a_stat_may_have_a_name_that_has_since_gained_a_meaning(name):
    stats = {name: 3, "left": {"start": 9, "max": f"self.{name}"}}
    play = Play({"stats": stats, "body": {"speed": f"self.{name}", "intangible": f"{name} > 5"}})
    assert play.state()["stats"] == {name: 3, "left": 3, "casting": 0}
    assert describe(play.room.game)["kinds"]["hero"]["body"]["speed"] == name
