"""What is wrong with a file, and where."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Literal

_NAMES_LISTED = 12


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int | None
    message: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{where}: {self.severity}: {self.message}"


class FileError(Exception):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


class UnknownName(ValueError):
    """The search for the nearest name is put off until the error is shown, as most of a flood never are."""

    def __init__(self, what: str, name: str, known: Collection[str], others: Iterable[str] = ()) -> None:
        super().__init__(f"unknown {what} {quote(name)}")
        self.what = what
        self.names = (name, *others)
        self.known = known

    def explanations(self) -> Iterator[str]:
        return (unknown(self.what, name, self.known) for name in self.names)


def unknown(what: str, name: str, known: Collection[str]) -> str:
    return f"unknown {what} {quote(name)}; {suggest(name, known)}"


def quote(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def suggest(name: str, known: Collection[str]) -> str:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if close := get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.55):
        return f"did you mean {by_folded[close[0]]!r}?"
    return listing(get_close_matches(name, by_folded.values(), n=_NAMES_LISTED + 1, cutoff=0))


def listing(known: Collection[str]) -> str:
    if not known:
        return "there is none"
    return f"expected one of {', '.join(islice(known, _NAMES_LISTED))}{', ...' if len(known) > _NAMES_LISTED else ''}"
