"""`castline types` writes a game's names as TypeScript, C# and GDScript, so that a compiler catches a misspelt name."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from castline.game.loading import load_game
from castline.game.problems import FileError
from castline.game.specs.game import Game

TYPESCRIPT_FILE: Final = "castline-game.ts"
CSHARP_FILE: Final = "CastlineGame.cs"
GDSCRIPT_FILE: Final = "castline_game.gd"

_HEAD: Final = "// Written by `castline types`. Run it again when the game changes."
_PLURALS: Final = {"status": "Statuses"}
# Every C# class has these members, so a constant cannot take one of their names.
_INHERITED_MEMBERS: Final = (
    "Equals",
    "ToString",
    "GetType",
    "GetHashCode",
    "ReferenceEquals",
    "MemberwiseClone",
    "Finalize",
)
# GDScript's keywords, and Godot's own types, that have no lower-case letter. A constant cannot take these names.
_GDSCRIPT_WORDS: Final = ("_", "PI", "TAU", "INF", "NAN", "AABB", "RID", "OS", "IP", "JSON", "JSONRPC", "UPNP")


def run(path: Path, folder: Path, languages: Iterable[str]) -> int:
    writers = {
        "typescript": (TYPESCRIPT_FILE, _typescript),
        "csharp": (CSHARP_FILE, _csharp),
        "gdscript": (GDSCRIPT_FILE, _gdscript),
    }
    try:
        game = load_game(path).game
        folder.mkdir(parents=True, exist_ok=True)
        for language in languages:
            file, lines = writers[language]
            (folder / file).write_text("\n".join(lines(game)) + "\n", encoding="utf-8")
            print(f"Wrote {folder / file}")
    except FileError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"cannot write to {folder}: {error.strerror}; choose another --out", file=sys.stderr)
        return 1
    return 0


def _names(game: Game) -> dict[str, list[str]]:
    kinds = game.kinds.values()
    found: dict[str, Iterable[str]] = {
        "skill": game.skills,
        "button": (skill for kind in kinds for skill in kind.buttons),
        "input": (name for kind in kinds for name in kind.inputs),
        "action": (action.name for kind in kinds for action in kind.actions),
        "stat": game.readers,
        "status": game.statuses,
        "kind": game.kinds,
        "message": game.code.messages,
    }
    return {what: list(dict.fromkeys(names)) for what, names in found.items()}


def _typescript(game: Game) -> Iterator[str]:
    yield from (_HEAD, "", "/** For `join<GameNames>(url)`. */", "export interface GameNames {")
    for what, listed in _names(game).items():
        yield f"  {what}: {' | '.join(map(json.dumps, listed)) or 'never'};"
    yield "}"
    if game.version is not None:
        yield from ("", "/** For `join(url, { version })`. */", f"export const version = {json.dumps(game.version)};")


def _csharp(game: Game) -> Iterator[str]:
    yield from (_HEAD, "", "namespace Castline.Names", "{")
    if game.version is not None:
        constant = f"public const string Version = {json.dumps(game.version)};"
        yield from ("    public static class BuiltFor", "    {", f"        {constant}", "    }")
    for what, listed in _names(game).items():
        group = _PLURALS.get(what, f"{what.title()}s")
        yield from (f"    public static class {group}", "    {")
        taken = {group, *_INHERITED_MEMBERS}
        for name in listed:
            # A JSON string is also a valid C# string literal.
            yield f"        public const string {_identifier(name, taken)} = {json.dumps(name)};"
        yield "    }"
    yield "}"


def _gdscript(game: Game) -> Iterator[str]:
    groups = {_PLURALS.get(what, f"{what.title()}s"): listed for what, listed in _names(game).items()}
    yield from (_HEAD.replace("//", "#"), "class_name CastlineGame", "")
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
    return _unique(word if word.isidentifier() else f"_{word}", taken)


def _identifier(name: str, taken: set[str]) -> str:
    """Make a PascalCase C# identifier that is not yet in `taken`, and add it there."""
    # A C# identifier may hold letters and decimal digits, and only from Unicode's Basic Multilingual Plane.
    plain = "".join(char if (char.isalpha() or char.isdecimal()) and char <= "\uffff" else " " for char in name)
    word = "".join(part[0].upper() + part[1:] for part in plain.split())
    return _unique(word if re.match(r"\D", word) else f"_{word}", taken)


def _unique(word: str, taken: set[str]) -> str:
    while word in taken:
        word += "_"
    taken.add(word)
    return word
