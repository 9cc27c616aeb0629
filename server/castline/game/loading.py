"""Loads a game: reads its file, includes and map, imports its code, and then validates, compiles and lints it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from castline.game.code.callbacks import READY_SCRIPTS, Code
from castline.game.code.loading import filter_problems, load_code, unasked_services
from castline.game.compile.compiler import compile_game
from castline.game.maps.loading import with_map
from castline.game.models.fields import dig, keys_of
from castline.game.models.game import GameModel
from castline.game.problems import FileError, Problem
from castline.game.read.clip_timing import with_clip_timing
from castline.game.read.document import Document, read_document
from castline.game.read.extending import dropped_stat_keys, recased_stats, with_inheritance
from castline.game.read.including import with_includes
from castline.game.read.key_order import defaults_by_order
from castline.game.read.lint import lint
from castline.game.read.validation import validate
from castline.game.specs.game import Game


@dataclass(frozen=True, slots=True)
class LoadedGame:
    """A game that is ready to run, and the warnings about its file."""

    game: Game
    warnings: list[Problem]


class _AnyName(tuple[str, ...]):
    """A collection that claims to contain every name, which turns off the check of names against it."""

    def __contains__(self, name: object) -> bool:
        return True


def load_game(source: Path | Document, running: Code | None = None, *, checks_names: bool = True) -> LoadedGame:
    """Load a game from a file or from a document. Raises FileError with the errors of both the file and its code.

    The game's code is imported, unless `running` gives code that is already loaded. With `checks_names=False`, the
    file and the code need not agree: a hook may filter on a name that the file lacks, and the file may name a script
    that the code lacks.
    """
    gathered, included = with_includes(read_document(source) if isinstance(source, Path) else source)
    gathered, map_files, map_warnings = with_map(gathered)
    document = with_inheritance(gathered)
    code, problems = load_code(document) if running is None else (running, [])
    composed = keys_of(dig(document.data, "scripts"))
    if code is None or not checks_names:
        # A failed import is already reported, so do not add an error for each use of a script.
        scripts: Collection[str] = _AnyName()
    else:
        scripts = dict.fromkeys([*code.scripts, *composed, *READY_SCRIPTS])
        clashes = [name for name in composed if name in code.scripts]
        problems += [
            document.problem(
                ("scripts", name), "the game's Python code also has a script of this name; rename one of the two"
            )
            for name in clashes
        ]
    model = validate(GameModel, document, problems + _skeleton_mismatches(document), {"script": scripts})
    assert code is not None
    model = with_clip_timing(model, document)
    game = compile_game(model, code, {key: value for key, value in gathered.data.items() if not key.startswith("x-")})
    game.included = (*included, *map_files)
    if checks_names and (problems := list(filter_problems(game))):
        raise FileError(problems)
    findings = [*lint(model, code), *dropped_stat_keys(document), *recased_stats(document)]
    if isinstance(source, Path) and source.suffix.lower() == ".json":
        findings += defaults_by_order(model)
    # Drop the warnings about included controllers. An imported Animator often has states that only the client's code
    # plays, and the designer is not meant to edit an imported file anyway.
    findings = [
        (location, message)
        for location, message in findings
        if location[0] != "controllers" or document.locate(location).path == document.path
    ]
    warnings = document.in_order([*document.problems_at(findings, "warning"), *map_warnings])
    return LoadedGame(game, [*warnings, *unasked_services(code)])


def _skeleton_mismatches(document: Document) -> list[Problem]:
    """Find the controllers whose asset is for a different skeleton than their kind has.

    This reads the raw data, so that these errors are listed even when other errors keep the model from being built.
    """
    problems = []
    for kind in keys_of(kinds := dig(document.data, "actors")):
        for name in keys_of(controllers := dig(kinds, kind, "controllers")):
            asset = dig(controllers, name, "asset") or controllers[name]
            needs, has = dig(document.data, "controllers", asset, "skeleton"), dig(kinds, kind, "skeleton")
            if needs is not None and str(needs) != str(has):
                own = "none" if has is None else repr(has)
                message = (
                    f"the asset {asset!r} is for the skeleton {needs!r}, but this kind has {own}; give the kind that "
                    "'skeleton', or use another asset"
                )
                problems.append(document.problem(("actors", kind, "controllers", name), message))
    return problems
