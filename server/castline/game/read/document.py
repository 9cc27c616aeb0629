"""Reads YAML 1.2 into plain data that remembers the line of each entry, so that errors can point to it.

The data is built from the parser's events instead of by the library's loader. A file that is too large or too deeply
nested is therefore refused while it is read, before anything recurses into it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from castline.game.problems import FileError, Problem, quote, suggest
from castline.game.read.text import decode_text, line_at, merge_conflict
from castline.protocol import limits

# The keys and indexes that lead from the top of a document to a value.
Location = Sequence[str | int]
# A message about the value at a location.
Finding = tuple[Location, str]
Severity = Literal["error", "warning"]

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_WHOLE = re.compile(r"[-+]?[0-9]{1,30}")
_OTHER_BASE = re.compile(r"0x[0-9a-fA-F]{1,30}|0o[0-7]{1,30}")
_FRACTION = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_CORE_TAG = "tag:yaml.org,2002:"
_CORE_TAGS = {_CORE_TAG + name for name in ("str", "int", "float", "bool", "null", "map", "seq")}


class _Map(dict[str, Any]):
    """A map that knows the line of each key."""

    lines: dict[str, int]


class _List(list[Any]):
    """A list that knows the line of each item."""

    lines: dict[int, int]


class Place(NamedTuple):
    """Where a value is written. In a spreadsheet, `line` is the row."""

    path: Path
    line: int
    column: str | None = None
    inherited_from: str | None = None  # The definition that has the value, if it got here through `extends`.

    def problem(self, message: str, severity: Severity = "error") -> Problem:
        cell = "" if self.column is None else f"row {self.line}, column {self.column}: "
        origin = "" if self.inherited_from is None else f" (inherited from {self.inherited_from!r})"
        return Problem(str(self.path), self.line, cell + message + origin, severity)


class Merged(dict[str, Any]):
    """A map whose entries come from several places, and that knows the place of each."""

    places: dict[str, Place]


class MergedList(list[Any]):
    """A list whose items come from several places, and that knows the place of each."""

    places: dict[int, Place]


def place_within(node: Any, key: Any, outer: Place) -> Place:
    """Return where an entry of a map or a list is written, given that the map or list is written at `outer`."""
    if isinstance(node, Merged | MergedList):
        place = node.places[key]
        return place._replace(inherited_from=place.inherited_from or outer.inherited_from)
    return outer._replace(line=node.lines[key]) if isinstance(node, _Map | _List) else outer


@dataclass(slots=True)
class Document:
    """The data of one YAML or JSON file, before validation."""

    path: Path
    data: Any
    # Errors that did not stop the file from being read, such as a repeated key.
    problems: list[Problem] = field(default_factory=list)
    first_line: int = 1

    def top(self) -> Place:
        return Place(self.path, self.first_line)

    def line_of(self, location: Location) -> int:
        return self.locate(location).line

    def locate(self, location: Location) -> Place:
        """Return the place of `location`, or of its nearest ancestor that exists."""
        place, node = self.top(), self.data
        for part in location:
            if part not in (node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()):
                break
            place, node = place_within(node, part, place), node[part]
        return place

    def problem(self, location: Location, message: str, severity: Severity = "error") -> Problem:
        where = format_location(location)
        return self.locate(location).problem(f"{where}: {message}" if where else message, severity)

    def problems_at(self, findings: Iterable[Finding], severity: Severity = "error") -> list[Problem]:
        """Return a problem for each finding, up to one more than can be shown.

        A fault that many definitions inherit is reported once, and for the definition that has it if that one is wrong.
        """
        problems: dict[object, Problem] = {}
        for location, message in findings:
            base = self.locate(location).inherited_from
            as_written = (*location[:1], base, *location[2:]) if base else tuple(location)
            if base is None or (as_written, message) not in problems:
                problems[as_written, message] = self.problem(location, message, severity)
            if severity == "error" and len(problems) > limits.PROBLEMS_SHOWN:
                break
        return list(problems.values())

    def in_order(self, problems: Iterable[Problem]) -> list[Problem]:
        """Sort problems by file and then by line, with this document's own file first."""
        return sorted(problems, key=lambda problem: (problem.file != str(self.path), problem.file, problem.line or 0))

    def section(self, key: str) -> "Document":
        """Return the value of a top-level key as a document of its own."""
        return Document(self.path, self.data[key], first_line=self.line_of([key]))


def format_location(location: Location) -> str:
    """Write a location as `skills.bolt.states[0]`, without the "[key]" that pydantic adds for an invalid key."""
    parts = (
        f"[{part}]" if isinstance(part, int) else f".{part if part.isprintable() and len(part) < 80 else quote(part)}"
        for part in location
        if part != "[key]"
    )
    return "".join(parts).removeprefix(".")


def read_document(path: Path) -> Document:
    """Read a YAML or JSON file. Raises FileError."""
    return parse_document(path, read_text(path))


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    """Read a file that is within the limit on size. Raises FileError."""
    try:
        with path.open("rb") as file:
            source = file.read(limit + 1)
    except OSError as error:
        raise FileError([Problem(str(path), None, f"the file cannot be read: {error.strerror}")]) from None
    if len(source) > limit:
        raise FileError([Problem(str(path), None, f"the file is over the limit of {limit:,} bytes")])
    return decode_text(path, source)


def parse_document(path: Path, text: str) -> Document:
    """Parse YAML or JSON that came from `path`. Raises FileError."""
    try:
        return _Builder(path, YAML(typ="safe", pure=True).parse(text)).build()
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        raise FileError([_syntax_problem(path, text, error)]) from None


def _syntax_problem(path: Path, text: str, error: Exception) -> Problem:
    """Explain a YAML error, naming the likely cause where it is a common one, such as a merge conflict."""
    if isinstance(error, ReaderError):
        message = f"this line has the invisible control character U+{ord(text[error.position]):04X}; remove it"
        return Problem(str(path), line_at(text, error.position), message)
    if not isinstance(error, MarkedYAMLError) or error.problem_mark is None:
        return Problem(str(path), None, f"the file is not YAML 1.2: {error}")
    line = error.problem_mark.line + 1
    if conflict := merge_conflict(path, text):
        return conflict
    if fence := re.search(r"^```", text, re.MULTILINE):
        message = "the file has a Markdown code fence; remove the lines of backticks"
        return Problem(str(path), line_at(text, fence.start()), message)
    if comment := re.search(r"^[ \t]*(//|/\*)", text, re.MULTILINE):
        message = f"a comment cannot start with {comment[1]!r}; start it with '#', or remove it"
        return Problem(str(path), line_at(text, comment.start()), message)
    if "\N{NO-BREAK SPACE}" in "".join(text.split("\n")[max(0, line - 2) : line]):
        message = "this line or the one above has a no-break space; replace it with a plain space"
        return Problem(str(path), line, message)
    if "'\\t'" in str(error.problem):
        return Problem(str(path), line, "this line has a tab, which YAML does not allow here; indent with spaces")
    message = f"the file is not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f", {error.context} that starts on line {error.context_mark.line + 1}"
    return Problem(str(path), line, message)


class _Builder:
    """Builds a document from the YAML parser's events, enforcing the limits on size and depth as it goes."""

    def __init__(self, path: Path, stream: Iterator[Any]) -> None:
        self._path = path
        self._stream = stream
        self._problems: list[Problem] = []
        # Each anchor's value, size and nesting depth. An alias counts against the limits as a copy of the value would.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = 0
        self._deepest = 0

    def build(self) -> Document:
        document: Document | None = None
        for event in self._stream:
            if not isinstance(event, events.NodeEvent) or (data := self._node(event, 0)) is None:
                continue
            if document is not None:
                self._stop(
                    event,
                    "a second YAML document starts here; remove the '---' above it, or move it to a file of its own",
                )
            document = Document(self._path, data, self._problems, _line(event))
        if document is None:
            raise FileError([Problem(str(self._path), 1, "the file is empty")])
        return document

    def _node(self, event: Any, depth: int) -> Any:
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                hint = suggest(event.anchor, self._anchors)
                self._stop(event, f"the alias *{event.anchor} has no complete anchor &{event.anchor} above it; {hint}")
            value, size, height = self._anchors[event.anchor]
            self._count(event, size, depth + height)
            return value
        if event.tag not in (None, "!") and str(event.tag) not in _CORE_TAGS:
            self._stop(
                event,
                f"YAML reads {quote(str(event.tag))} as a tag, which has no meaning here; for negation write 'not'",
            )
        size_before, deepest_before, self._deepest = self._size, self._deepest, depth
        self._count(event, 1, depth)
        if isinstance(event, events.ScalarEvent):
            value = _scalar(event)
        elif isinstance(event, events.SequenceStartEvent):
            value = self._list(depth + 1)
        else:
            value = self._map(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _count(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if self._size > limits.FILE_VALUES:
            self._stop(
                event, f"the file is over the limit of {limits.FILE_VALUES:,} values, counting each alias as a copy"
            )
        if depth > limits.FILE_DEPTH:
            self._stop(event, f"the file is nested deeper than the limit of {limits.FILE_DEPTH} levels")

    def _list(self, depth: int) -> _List:
        items = _List()
        items.lines = {}
        while not isinstance(event := next(self._stream), events.SequenceEndEvent):
            items.lines[len(items)] = _line(event)
            items.append(self._node(event, depth))
        return items

    def _map(self, depth: int) -> _Map:
        entries = _Map()
        entries.lines = {}
        written: dict[str, int] = {}
        before: Any = None
        while not isinstance(event := next(self._stream), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                self._stop(event, "a key must be a name, not a list, a map or an alias")
            key, value_event = _text(event), next(self._stream)
            value = self._node(value_event, depth)
            if key == "<<" and not event.style:
                self._merge(event, entries, value)
            elif value is None and _is_decimal_comma(before, event):
                self._note(event, f"{before.value},{key} has a decimal comma; write {before.value}.{key}")
            elif key in written:
                self._note(event, f"the key {quote(key)} is repeated; it is also on line {written[key]}")
            else:
                entries[key] = value
                entries.lines[key] = written[key] = _line(event)
            before = value_event
        return entries

    def _merge(self, event: Any, entries: _Map, sources: Any) -> None:
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, _Map):
                self._stop(event, "'<<' merges only maps; give it the alias of a map, as in '<<: *base'")
            for key, value in source.items():
                entries.setdefault(key, value)
                entries.lines.setdefault(key, source.lines[key])

    def _note(self, event: Any, message: str) -> None:
        self._problems.append(Problem(str(self._path), _line(event), message))

    def _stop(self, event: Any, message: str) -> NoReturn:
        self._note(event, message)
        raise FileError(self._problems)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _text(event: Any) -> str:
    # JSON writes a character beyond U+FFFF as a pair of surrogates, which this round trip joins.
    text = str(event.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text)  # Names that look alike must compare as equal.


def _is_decimal_comma(before: Any, key: Any) -> bool:
    """Detect a decimal comma in a map such as `{windup: 0,5}`, which YAML reads as the value 0 and then a key 5."""
    return (
        isinstance(before, events.ScalarEvent)
        and before.end_mark.index + 1 == key.start_mark.index
        and before.value[-1:].isdigit()
        and key.value[:1].isdigit()
    )


def _scalar(event: Any) -> Any:
    """Convert a scalar by the rules of YAML 1.2, under which `yes` and `no` are text."""
    text = _text(event)
    if event.style or str(event.tag) == _CORE_TAG + "str":
        return text
    if text in _WORDS:
        return _WORDS[text]
    if _WHOLE.fullmatch(text):
        return int(text)
    if _OTHER_BASE.fullmatch(text):
        return int(text, 0)
    if _FRACTION.fullmatch(text):
        return float(text)
    return float(text.replace(".", "")) if _NOT_FINITE.fullmatch(text) else text
