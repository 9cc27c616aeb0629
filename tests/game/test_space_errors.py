"""Tests the errors and warnings for mistakes in doors, raised walls and zones."""

import pytest

from castline.game.problems import FileError
from tests.game.test_match_errors import load

pytestmark = pytest.mark.any_build

LINE = {"line": [[0, 0], [1, 1]]}
WELL = {"zones": {"well": {"circle": 1}}}
HERO = {"body": {}, "stats": {"hp": 1}}


def using(**keys):
    return {"space": WELL, "skills": {"act": keys}}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"space": {"walls": [LINE | {"while": "hp > 0"}]}}, "write count(KIND, hp)"),
        ({"space": WELL | {"walls": [LINE | {"while": "in(well)"}]}}, "write count(KIND, in(well))"),
        ({"space": {"walls": [LINE | {"while": "room.opend"}]}}, "unknown room variable 'opend'"),
        ({"space": {"walls": [LINE | {"name": "gate"}]}}, "add a 'while'"),
        ({"space": {"walls": [LINE | {"filled": True}]}}, "only a closed shape"),
        ({"space": {"zones": {"well": {"at": [0, 0]}}}}, "exactly one of 'circle', 'box'"),
        ({"space": {"zones": {"well": {"box": [[0, 0], [1, 1]], "at": [0, 0]}}}}, "is placed by its corners"),
        ({"space": {"zones": {"well": {"circle": 1, "on_leave": []}}}}, "on_exit"),
        ({"space": WELL, "teams": {"red": {"at": [0, 0], "zone": "well"}}}, "takes no 'at'"),
        ({"teams": {"red": {"spawn_points": [{"if": True}]}}}, "needs an 'at' or a 'zone'"),
        ({"space": WELL, "actors": {"hero": {"stats": {"hp": {"max": "1 + in(well)"}}}}}, "only the actor's own stats"),
        (using(requires="in(wel)"), "did you mean 'well'"),
        (using(requires="count(hero, target.in(wel))"), "did you mean 'well'"),
        (using(requires="in()"), "expected a zone"),
        (using(requires="target in well"), "write in(ZONE) or target.in(ZONE)"),
        (using(on_active=[{"wall": 3}]), "needs a 'for'"),
        (using(on_active=[{"wall": 3, "for": 1, "to": "room"}]), "'wall' needs an actor"),
        ({"space": WELL, "room": {"spawns": [{"kind": "hero", "zone": "wel"}]}}, "did you mean 'well'"),
        ({"space": WELL, "room": {"spawns": [{"kind": "hero", "zone": "well", "spread": 1}]}}, "takes no 'at'"),
    ],
)
def test_a_mistake_is_explained(keys, words):
    with pytest.raises(FileError) as raised:
        load(HERO, **keys)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("hero", "space", "words"),
    [
        (HERO, {"walls": [LINE | {"while": False}]}, "never closes"),
        (HERO, {"walls": [LINE | {"see_through": True}]}, "walls_block_sight: true"),
        (HERO, {"walls": [LINE | {"while": "count(hero, source.hp)"}]}, "no actor is its source"),
        (HERO, {"zones": {"well": {"circle": 1, "on_enter": [{"to": "target", "emit": "x"}]}}}, "have no target"),
        (None, WELL, "nothing is ever in a zone"),
    ],
)
def test_a_likely_mistake_gets_one_warning(hero, space, words):
    (warning,) = load(hero, space=space).warnings
    assert words in str(warning)
