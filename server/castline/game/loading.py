"""From a game file to a game."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from castline.game.compiler import compile_game
from castline.game.document import Document, read_document
from castline.game.fields import keys_of
from castline.game.lint import lint
from castline.game.models import GameModel
from castline.game.problems import Problem
from castline.game.specs import Game
from castline.game.validation import validate


@dataclass(frozen=True, slots=True)
class LoadedGame:
    game: Game
    warnings: list[Problem]


def load_game(source: Path | Document) -> LoadedGame:
    """Raises FileError with every error in it."""
    document = read_document(source) if isinstance(source, Path) else source
    model = validate(GameModel, document, also=_skeleton_mismatches(document))
    warnings = [document.problem(location, message, "warning") for location, message in lint(model)]
    return LoadedGame(compile_game(model), sorted(warnings, key=lambda warning: warning.line or 0))


def _skeleton_mismatches(document: Document) -> list[Problem]:
    """Reads the raw data, so that these are listed along with any errors that keep the model from being built."""
    problems = []
    for kind in keys_of(kinds := _dig(document.data, "actors")):
        for name in keys_of(controllers := _dig(kinds, kind, "controllers")):
            asset = _dig(controllers, name, "asset") or controllers[name]
            needs, has = _dig(document.data, "controllers", asset, "skeleton"), _dig(kinds, kind, "skeleton")
            if needs is not None and str(needs) != str(has):
                own = "none" if has is None else repr(has)
                message = f"the asset {asset!r} is for the skeleton {needs!r}, but this kind has {own}"
                problems.append(document.problem(("actors", kind, "controllers", name), message))
    return problems


def _dig(data: Any, *keys: object) -> Any:
    for key in keys:
        data = data.get(str(key)) if isinstance(data, dict) else None
    return data
