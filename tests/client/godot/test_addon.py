"""The Godot addon's own tests, which use the vectors and a fake server, and the names that it declares."""

import json
import re

import pytest

from tests.client.godot.running import MARKS, SOURCE, godot, run
from tests.support.games import hero_game
from tests.support.serving import castline

SUITES = sorted(path.stem for path in SOURCE.glob("tests/*_tests.gd"))

pytestmark = MARKS


@pytest.mark.parametrize("suite", SUITES)
def test_its_own_tests_pass(suite, project):
    ran = run(godot(project, "--script", "tests/run.gd", "--", suite))
    assert (ran.returncode, "leaked" in ran.stderr) == (0, False), ran.stderr


def test_no_class_of_a_game_can_hide_a_type_of_the_addon():
    source = "".join(path.read_text(encoding="utf-8") for path in SOURCE.glob("addons/**/*.gd"))
    types = re.findall(r"^(?:class|class_name|enum|const(?= \w+ := preload)) (\w+)", source, re.MULTILINE)
    assert len(types) > 30
    assert [name for name in types if not name.startswith(("_", "Castline"))] == []


def test_with_the_games_types_a_misspelt_name_fails_to_compile(project, tmp_path):
    names = ["fire-ball", "fire_ball", "2nd", "pi", "os", "-", 'say "#\\"', "回避", "🔥", "naïve"]
    (tmp_path / "game.json").write_text(json.dumps(hero_game(skills={name: {} for name in names}, version="1.10")))
    castline("types", tmp_path / "game.json", "--only", "gdscript", cwd=project).check_returncode()
    script = """extends SceneTree
func _init() -> void:
	var skills: GDScript = CastlineGame.Skills
	var values := skills.get_script_constant_map().values()
	print(JSON.stringify([CastlineGame.VERSION, CastlineGame.Skills.FIRE_BALL, values]))
	quit()
"""
    (project / "names.gd").write_text(script)
    ran = run(godot(project, "--script", "names.gd"))
    version, first, values = json.loads(ran.stdout)
    assert (version, first, sorted(values), ran.stderr) == ("1.10", "fire-ball", sorted(names), "")
    (project / "names.gd").write_text(script.replace("FIRE_BALL", "FIRE_BAL"))
    assert '"FIRE_BAL"' in run(godot(project, "--check-only", "--script", "names.gd")).stderr
