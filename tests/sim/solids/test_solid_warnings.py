"""`castline check` warns of keys that cannot work on a body as solid as its kind says."""

from pathlib import Path

import pytest

from castline.game.loading import load_game
from castline.game.read.document import Document
from tests.sim.solids.crowds import solid
from tests.support.games import hero_game

CLOSE_IN = {"ai": [{"approach": 0.4, "target": "enemy"}]}
BITE = {"skills": {"bite": {"range": 0.4}}}


@pytest.mark.parametrize(
    ("hero", "keys", "place"),
    [
        ({"body": {"mass": 2}}, {}, "actors.hero.body.mass"),
        ({"body": {"passes_allies": True}}, {}, "actors.hero.body.passes_allies"),
        (solid(mass=2, speed=0), {}, "actors.hero.body.mass"),
        (solid() | CLOSE_IN, {}, "actors.hero.ai[0].approach"),
        (solid(), BITE, "skills.bite.range"),
        (solid(mass=2, radius=0.3) | CLOSE_IN, BITE, None),
        ({"body": {"speed": 3}} | CLOSE_IN, BITE, None),
    ],
)
def test_a_key_that_cannot_work_is_pointed_out(hero, keys, place):
    warnings = map(str, load_game(Document(Path("game.yaml"), hero_game(hero, **keys))).warnings)
    found = [warning for warning in warnings if "solid" in warning or "pushed" in warning]
    assert [f" {place}: " in warning for warning in found] == ([True] if place else [])
