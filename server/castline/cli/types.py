"""`castline types` writes a game's names as TypeScript, C# and GDScript, so that a compiler catches a misspelt name."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from castline.cli.names.csharp import csharp_lines
from castline.cli.names.gdscript import gdscript_lines
from castline.cli.names.typescript import typescript_lines
from castline.game.loading import load_game
from castline.game.problems import FileError

_HEAD: Final = "Written by `castline types`. Run it again when the game changes."
# For each language: the file's name, what starts a comment, and the function that writes the file's lines.
_LANGUAGES: Final = {
    "typescript": ("castline-game.ts", "//", typescript_lines),
    "csharp": ("CastlineGame.cs", "//", csharp_lines),
    "gdscript": ("castline_game.gd", "#", gdscript_lines),
}


def run(path: Path, folder: Path, languages: Iterable[str]) -> int:
    try:
        game = load_game(path).game
        folder.mkdir(parents=True, exist_ok=True)
        for language in languages:
            file, comment, lines_of = _LANGUAGES[language]
            lines = [f"{comment} {_HEAD}", "", *lines_of(game)]
            (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
            print(f"Wrote {folder / file}")
    except FileError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"cannot write to {folder}: {error.strerror}; choose another --out", file=sys.stderr)
        return 1
    return 0
