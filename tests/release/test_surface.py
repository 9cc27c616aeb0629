"""Checks that no public name, argument, flag, route, event field or game-file key of a past release has gone."""

import pytest

from tests.release.releases import ROOT
from tests.release.surface.listing import LISTERS, broken_promises, surface
from tests.release.tools import needs_dotnet, needs_node

pytestmark = pytest.mark.any_build

MARKS = {"typescript": needs_node, "csharp": needs_dotnet}


@pytest.mark.parametrize("part", [pytest.param(part, marks=MARKS.get(part, ())) for part in LISTERS])
def test_nothing_public_has_gone(release, part):
    before = {line for line in release.surface if line.startswith(f"{part} ")}
    assert before or (part == "godot" and not (release.source / "clients" / "godot").exists())
    assert broken_promises(before, surface(part, source=ROOT, games=release.source)) == []


def test_the_godot_addons_members_are_listed_without_its_private_ones():
    lines = {line.removeprefix("godot ") for line in surface("godot", source=ROOT, games=ROOT)}
    assert {line for line in lines if line.startswith("CastlineRoom.join")} == {
        *("CastlineRoom.join", "CastlineRoom.join(1)", "CastlineRoom.join(2)", "CastlineRoom.join requires 1"),
        "CastlineRoom.joined",
    }
    assert "CastlineSpawner.kind_scenes" in lines
    assert not [line for line in lines if "._" in line]


def test_a_removal_or_a_new_requirement_breaks_a_promise_and_an_addition_does_not():
    before = {"join", "join(url)", "join(name)", "join requires url"}
    now = {"join", "join(url)", "join(key)", "join requires key", "leave", "leave requires why"}
    assert broken_promises(before, now) == ["gone: join(name)", "new: join requires key"]


def test_a_plain_key_may_gain_a_map_form_but_a_map_may_gain_no_required_key():
    before = {"game-file skill", "game-file skill.cost"}
    now = before | {"game-file skill.cost requires stat", "game-file skill requires cost"}
    assert broken_promises(before, now) == ["new: game-file skill requires cost"]
