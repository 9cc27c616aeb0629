"""Writes a game's names as GDScript constants."""

import json
from collections.abc import Iterator
from typing import Final

from castline.cli.names.identifiers import groups_of, unique
from castline.game.specs.game import Game

# GDScript's keywords, and Godot's own types, that have no lower-case letter. A constant cannot take these names.
_GDSCRIPT_WORDS: Final = ("_", "PI", "TAU", "INF", "NAN", "AABB", "RID", "OS", "IP", "JSON", "JSONRPC", "UPNP")


def gdscript_lines(game: Game) -> Iterator[str]:
    groups = groups_of(game)
    yield from ("class_name CastlineGame", "")
    # An inner class may not share its name with a project's own class, such as `Stats`, but a constant may.
    for group in groups:
        yield from ('@warning_ignore("shadowed_global_identifier")', f"const {group} := _{group}")
    if game.version is not None:
        yield from ("", f"const VERSION := {json.dumps(game.version, ensure_ascii=False)}")
    for group, listed in groups.items():
        taken = set(_GDSCRIPT_WORDS)
        constants = [f"const {_constant(name, taken)} := {json.dumps(name, ensure_ascii=False)}" for name in listed]
        yield from ("", "", f"class _{group}:", *(f"\t{line}" for line in constants or ["pass"]))


def _constant(name: str, taken: set[str]) -> str:
    """Make an UPPER_CASE GDScript identifier that is not yet in `taken`, and add it there."""
    plain = "".join(char if f"_{char}".isidentifier() else " " for char in name.upper())
    word = "_".join(plain.split())
    return unique(word if word.isidentifier() else f"_{word}", taken)
