"""Writes a Python class for each frequent event. `castline/protocol/emitted.py` says what the classes are for."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..events import EVENTS
from ..layouts import Index, Scaled
from ..terms import ACTOR, Event, Field, ListOf, MapOf, Nullable, Record, Scalar, Type, pascal_case, without_null
from .common import indented
from .python import FOLDER, formatted

# A spawn and a despawn stay maps, because the server makes its own for actors that come into view or leave it.
COMPACT = [event for event in EVENTS if event.packed and not event.forms and event.name not in ("spawn", "despawn")]

_MARGIN = "    "
_SCALARS = {Scalar.WHOLE: "int", Scalar.TICK: "int", Scalar.NUMBER: "Number", Scalar.FLAG: "bool", Scalar.TRUE: "bool"}


def files() -> dict[str, str]:
    return formatted({f"{FOLDER}/compact.py": _module()})


def class_name(event: Event) -> str:
    return f"{pascal_case(event.name)}Event"


def _module() -> Iterator[str]:
    yield '"""A class for each frequent event. None in an optional field means that the field is absent."""'
    yield "from collections.abc import Container"
    yield "from castline.protocol.emitted import Emitted"
    yield "from castline.protocol.events import Event, Number"
    for event in COMPACT:
        yield f"class {class_name(event)}(Emitted):"
        yield f'    """{event.doc}"""\n'
        yield f"    event = {event.name!r}"
        for method in _constructor, _as_map, _masked:
            yield from indented(method(event), _MARGIN)


def _arguments(event: Event) -> list[Field]:
    """List an event's fields as its constructor takes them, with those that have defaults last."""
    return sorted(event.fields.values(), key=lambda field: field.optional)


def _constructor(event: Event) -> Iterator[str]:
    fields = _arguments(event)
    arguments = [f"{field.name}: {_annotation(event, field)}{' = None' if field.optional else ''}" for field in fields]
    yield f"def __init__(self, tick: int, actor: str, {', '.join(arguments)}) -> None:"
    yield from (f"    self.{name} = {name}" for name in ("tick", "actor", *(field.name for field in fields)))


def _as_map(event: Event) -> Iterator[str]:
    entries = ["'tick': self.tick", f"'event': {event.name!r}", "'actor': self.actor"]
    leading = list(takewhile(lambda field: not field.optional, event.fields.values()))
    entries += [f"{field.name!r}: {_plain(event, field)}" for field in leading]
    rest = list(event.fields.values())[len(leading) :]
    yield "def as_map(self) -> Event:"
    yield f"    {'event: Event =' if rest else 'return'} {{{', '.join(entries)}}}"
    for field in rest:
        if field.optional:
            yield f"    if self.{field.name} is not None:"
        yield f"{_MARGIN * (1 + field.optional)}event[{field.name!r}] = {_plain(event, field)}"
    if rest:
        yield "    return event"


def _masked(event: Event) -> Iterator[str]:
    fields = _arguments(event)
    references = [field.name for field in fields if without_null(field.type) is ACTOR]
    if references:
        yield "def masked(self, known: Container[str]) -> Emitted:"
        yield from (f"    {name} = self.{name} if self.{name} in known else None" for name in references)
        values = [field.name if field.name in references else f"self.{field.name}" for field in fields]
        yield f"    return {class_name(event)}(self.tick, str(self.actor), {', '.join(values)})"


def _columns(event: Event, field: Field) -> Sequence[str]:
    """Return the columns of the table whose row a field is, if it is one. Such a field is held as a tuple."""
    indexes = [item for item in event.packed[0].items if isinstance(item, Index) and item.field == field.name]
    return indexes[0].table.columns if indexes else ()


def _plain(event: Event, field: Field) -> str:
    """Write the expression for a field's value in the event's map."""
    value = f"self.{field.name}"
    if columns := _columns(event, field):
        entries = ", ".join(f"{name!r}: {value}[{position}]" for position, name in enumerate(columns))
        return f"None if {value} is None else {{{entries}}}"
    return value


def _annotation(event: Event, field: Field) -> str:
    # A compiled `float` needs no object, but it would turn a whole number such as a stat's value into `1.0`.
    is_float = any(isinstance(item, Scaled) and item.field == field.name for item in event.packed[0].items)
    held = "float" if is_float else _type(without_null(field.type))
    if columns := _columns(event, field):
        held = f"tuple[{', '.join('str' for _ in columns)}]"
    return f"{held} | None" if field.optional or isinstance(field.type, Nullable) else held


def _type(type_: Type) -> str:
    match type_:
        case Scalar() if type_ in _SCALARS:
            return _SCALARS[type_]
        case ListOf():
            return f"list[{_type(type_.of)}]"
        case MapOf():
            return f"dict[str, {_type(type_.of)}]"
        case Record():
            return "Event"
    return "str"
