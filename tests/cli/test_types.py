"""Tests `castline types`. Each client's tests check that the generated files compile."""

import json

from tests.support.games import hero_game
from tests.support.serving import castline


def test_names_that_are_no_identifiers_still_give_distinct_constants(tmp_path):
    names = ["fire-ball", "fire_ball", "2nd", "skills", 'say "*/"', "回避"]
    (tmp_path / "game.json").write_text(json.dumps(hero_game(skills=dict.fromkeys(names, {}))))  # noqa: RUF024
    assert castline("types", "game.json", "-o", "made/here", cwd=tmp_path).returncode == 0
    csharp, typescript = (
        (tmp_path / "made/here" / file).read_text(encoding="utf-8") for file in ("CastlineGame.cs", "castline-game.ts")
    )
    constants = [line.split()[3] for line in csharp.splitlines() if " const " in line]
    assert constants[:6] == ["FireBall", "FireBall_", "_2nd", "Skills_", "Say", "回避"]
    assert f"  skill: {' | '.join(map(json.dumps, names))};\n  button: never;" in typescript


def test_a_games_version_becomes_a_constant(tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(hero_game(version="1.10")))
    assert castline("types", "game.json", cwd=tmp_path).returncode == 0
    assert 'export const version = "1.10";' in (tmp_path / "castline-game.ts").read_text()
    assert 'public const string Version = "1.10";' in (tmp_path / "CastlineGame.cs").read_text()


def test_a_wrong_game_or_folder_is_named(tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(hero_game()))
    assert "gone.yaml" in castline("types", "gone.yaml", cwd=tmp_path).stderr
    ran = castline("types", "game.json", "-o", "game.json", cwd=tmp_path)
    assert (ran.returncode, "choose another --out" in ran.stderr) == (1, True)
