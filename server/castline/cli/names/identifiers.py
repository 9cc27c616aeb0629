"""Helpers for C# and GDScript, in which each of a game's names becomes a constant in a class."""

from typing import Final

from castline.cli.names.gathering import names_of
from castline.game.specs.game import Game

_PLURALS: Final = {"status": "Statuses", "custom": "CustomEvents"}


def groups_of(game: Game) -> dict[str, list[str]]:
    """Return the game's names, by the name of the class that holds their constants."""
    return {_PLURALS.get(what, f"{what.title()}s"): listed for what, listed in names_of(game).items()}


def unique(word: str, taken: set[str]) -> str:
    """Lengthen an identifier until it is not in `taken`, and add it there."""
    while word in taken:
        word += "_"
    taken.add(word)
    return word
