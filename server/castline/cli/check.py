"""`castline check`: loads game files, and prints their errors and warnings."""

from pathlib import Path

from castline.game.loading import load_game
from castline.game.prediction.rules import gaps_in
from castline.game.problems import FileError
from castline.game.specs.game import Game


def run(paths: list[Path], data_dir: Path | None = None, redis: str | None = None) -> int:
    games = [game for game in map(_check, paths) if game is not None]
    if len(games) < len(paths):
        return 1
    if data_dir is None and redis is None:
        return 0
    # Trying the open rooms takes most of the server, which a plain check should not spend time importing.
    from castline.cli.serving import open_rooms

    return open_rooms.run(games, data_dir, redis)


def _check(path: Path) -> Game | None:
    """Print a file's problems and a verdict, and return its game unless it has errors."""
    try:
        loaded = load_game(path)
    except FileError as error:
        print(error)
        print(f"{path}: {counted(len(error.problems), 'error')}")
        return None
    for warning in loaded.warnings:
        print(warning)
    game = loaded.game
    parts = [
        counted(len(game.kinds), "kind"),
        counted(len(game.skills), "skill"),
        counted(len(game.assets), "controller"),
    ]
    if game.code.sources:
        hooks = sum(map(len, game.code.hooks.values()))
        parts += [counted(len(game.code.scripts), "script"), counted(hooks, "hook")]
    verdict = f"ok, with {counted(len(loaded.warnings), 'warning')}" if loaded.warnings else "ok"
    print(f"{path}: {verdict} ({', '.join(parts)})")
    for skill, reasons in gaps_in(game).items():
        print(f"{path}: note: clients cannot fully predict the skill {skill!r}: {'; '.join(reasons)}")
    return game


def counted(number: int, noun: str) -> str:
    """Return a count with its noun in the singular or the plural, such as "1 skill" or "4 skills"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
