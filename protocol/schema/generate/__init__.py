"""Turns the schema into source files and into the manual's tables.

Each language has a module of its own, and a `_wire` module beside it where the code for packed events is long. A
module's `files()` returns the whole text of its files, by their paths from the repository's root. To add a language,
write such a module and list it in `_WRITERS`.
"""

from . import csharp, csharp_wire, dense, gdscript, manual, python, python_compact, python_wire, typescript
from .common import ROOT, stale_among

__all__ = ["ROOT", "generated_files", "stale_files"]

_WRITERS = (
    python.files,
    python_compact.files,
    python_wire.files,
    dense.files,
    typescript.files,
    csharp.files,
    csharp_wire.files,
    gdscript.files,
    manual.files,
)


def generated_files() -> dict[str, str]:
    return {path: text for files in _WRITERS for path, text in files().items()}


def stale_files() -> dict[str, str]:
    return stale_among(generated_files())
