"""Writes a game's names as C# constants."""

import json
import re
from collections.abc import Iterator
from typing import Final

from castline.cli.names.identifiers import groups_of, unique
from castline.game.specs.game import Game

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


def csharp_lines(game: Game) -> Iterator[str]:
    yield from ("namespace Castline.Names", "{")
    if game.version is not None:
        constant = f"public const string Version = {json.dumps(game.version)};"
        yield from ("    public static class BuiltFor", "    {", f"        {constant}", "    }")
    for group, listed in groups_of(game).items():
        yield from (f"    public static class {group}", "    {")
        taken = {group, *_INHERITED_MEMBERS}
        for name in listed:
            # A JSON string is also a valid C# string literal.
            yield f"        public const string {_identifier(name, taken)} = {json.dumps(name)};"
        yield "    }"
    yield "}"


def _identifier(name: str, taken: set[str]) -> str:
    """Make a PascalCase C# identifier that is not yet in `taken`, and add it there."""
    # A C# identifier may hold letters and decimal digits, and only from Unicode's Basic Multilingual Plane.
    plain = "".join(char if (char.isalpha() or char.isdecimal()) and char <= "\uffff" else " " for char in name)
    word = "".join(part[0].upper() + part[1:] for part in plain.split())
    return unique(word if re.match(r"\D", word) else f"_{word}", taken)
