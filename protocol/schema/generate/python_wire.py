"""Writes the Python code that packs events into arrays and unpacks them.

The packers run for every event of every tick. They are straight-line code, which mypyc compiles well.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..description import TABLES
from ..events import EVENTS
from ..layouts import (
    ActorNumber,
    Bits,
    Constant,
    Derived,
    Index,
    Item,
    Layout,
    Member,
    Reading,
    Row,
    Scaled,
    ThisTick,
    TicksSince,
    TicksUntil,
    Value,
    WholeEvent,
    fields_of,
    left_out,
    packed_fields,
    readings,
)
from ..terms import Event, Field, ListOf, Nullable, Record, without_null
from .common import indented
from .python import FOLDER, formatted
from .python_compact import COMPACT, class_name

_PACKED = [event for event in EVENTS if event.packed]
_MARGIN = "    "


def files() -> dict[str, str]:
    return formatted({f"{FOLDER}/packers.py": _packers(), f"{FOLDER}/unpackers.py": _unpackers()})


def _packers() -> Iterator[str]:
    yield '"""The codes of packed events, and the code that packs each event into its array."""'
    yield "from typing import Any, Final"
    yield "from castline.protocol.emitted import Emitted"
    yield "from castline.protocol.events import Event, without_tick"
    yield f"from castline.protocol.generated.compact import {', '.join(map(class_name, COMPACT))}"
    for event in _PACKED:
        yield from (f"{layout.label(event).upper()}: Final = {layout.code}" for layout in event.packed)
    yield "class ArrayPacker:"
    yield '    """Packs the events of one room. Its subclass `Packer` adds marks and numbers the actors."""\n'
    yield "    def __init__(self, indexes: dict[str, dict[Any, int]], numbers: dict[Any, int]) -> None:"
    yield "        self.numbers = numbers"
    yield from (f"        self._{table.name} = indexes[{table.name!r}]" for table in TABLES)
    yield "    def _pack(self, event: Emitted) -> object:"
    yield from indented(_dispatch(), 2 * _MARGIN)
    for event in _PACKED:
        held_as = class_name(event) if event in COMPACT else "Event"
        yield f"    def _pack_{event.name}(self, event: {held_as}) -> object:"
        yield from indented(_pack_event(event), 2 * _MARGIN)


def _dispatch() -> Iterator[str]:
    for event in _PACKED:
        if event in COMPACT:
            yield f"if isinstance(event, {class_name(event)}):"
            yield f"    return self._pack_{event.name}(event)"
    for event in _PACKED:
        if event not in COMPACT:
            yield f"if event.event == {event.name!r}:"
            yield f"    return self._pack_{event.name}(event.as_map())"
    yield "return without_tick(event.as_map())"


def _field(event: Event, name: str) -> str:
    """Write the expression for a field that is present, in an event that is either an object or a map."""
    return f"event.{name}" if event in COMPACT else f"event[{name!r}]"


def _has(event: Event, name: str, is_present: bool = True) -> str:
    if event in COMPACT:
        return f"event.{name} is {'not ' if is_present else ''}None"
    return f"{name!r} {'' if is_present else 'not '}in event"


def _pack_event(event: Event) -> Iterator[str]:
    selectors = dict.fromkeys(name for layout in event.packed for name in layout.when)
    yield from (f"{name}: str = {_field(event, name)}" for name in selectors)
    for layout in event.packed:
        conditions = [f"{name} == {value!r}" for name, value in layout.when.items()]
        conditions += [_has(event, name, is_present=False) for name in left_out(event, layout)]
        if not conditions:
            yield from _pack_layout(event, layout)
            return
        yield f"if {' and '.join(conditions)}:"
        yield from indented(_pack_layout(event, layout), _MARGIN)
    yield f"return without_tick({'event.as_map()' if event in COMPACT else 'event'})"


def _pack_layout(event: Event, layout: Layout) -> Iterator[str]:
    fields = {} if layout.is_whole_event else packed_fields(event, layout)
    numbered = _field(event, layout.numbered)
    number = f"self.numbers[{numbered}]" if layout.numbered == "actor" else f"self.numbers.get({numbered})"
    head = [layout.label(event).upper(), number, *(_pack_item(event, item, fields, ()) for item in layout.items)]
    if layout.tail:
        first = fields[fields_of(layout.tail[0])[0]]
        tail = [_pack_item(event, item, fields, layout.tail) for item in layout.tail]
        conditions = [_has(event, first.name)] if first.optional else []
        conditions += [f"{_field(event, first.name)} is not None"] if isinstance(first.type, Nullable) else []
        yield f"if {' and '.join(conditions)}:"
        yield f"    return {', '.join([*head, *tail])}"
    yield f"return {', '.join(head)}"


def _pack_item(event: Event, item: Item, fields: dict[str, Field], tail: Sequence[Item]) -> str:
    """Write the expression for one item. Within a `tail`, every field is present and the first is not null."""
    match item:
        case WholeEvent():
            return "without_tick(event)"
        case Row():
            return f"self._{item.table.name}[{', '.join(_field(event, name) for name in item.table.columns)}]"
        case Bits():
            flags = [f"{1 << bit} * {_field(event, name)}" for bit, name in enumerate(item.fields)]
            return " + ".join(flags).removeprefix("1 * ")
    field = fields[item.field]
    may_be_absent = field.optional and not tail
    may_be_null = may_be_absent or (isinstance(field.type, Nullable) and item not in tail[:1])
    present, type_ = _field(event, field.name), without_null(field.type)
    value = f"event.get({field.name!r})" if may_be_absent and event not in COMPACT else present
    match item:
        case Value():
            return value
        case ActorNumber():
            return f"self.numbers.get({value})"
        case Index() if isinstance(type_, ListOf):
            packed = f"[self._{item.table.name}[name] for name in {present}]"
        case Index() if isinstance(type_, Record):
            packed = f"self._{item.table.name}[{present}]"
        case Index():
            return f"self._{item.table.name}.get({value})" if may_be_null else f"self._{item.table.name}[{value}]"
        case Member():
            packed = f"{tuple(event.members(field.name))}.index({present})"
        case Scaled():
            packed = f"round({present} * {item.steps})"
        case TicksUntil():
            packed = f"{present} - {_field(event, 'tick')}"
        case TicksSince():
            packed = f"{_field(event, 'tick')} - {present}"
    return f"None if {value} is None else {packed}" if may_be_null else packed


def _unpackers() -> Iterator[str]:
    layouts = [(event, layout) for event in _PACKED for layout in event.packed]
    longest = max(2 + len(layout.items) + len(layout.tail) for _, layout in layouts)
    yield '"""The code that turns each packed array back into the event that JSON carries."""'
    yield "from collections.abc import Callable"
    yield "from typing import Any, Final"
    yield "from castline.protocol.events import Event"
    yield "# Items that are missing from the end of an array stand for null."
    yield f"_PADDING: Final = [None] * {longest}"
    yield "def _member(values: tuple[str, ...], position: int) -> str | int:"
    yield '    """Return the value at a position. An unknown position stays a number, so the event is skipped."""'
    yield "    return values[position] if 0 <= position < len(values) else position"
    yield "class ArrayUnpacker:"
    yield '    """Unpacks the arrays of one room. Its subclass `Unpacker` adds marks and tracks the actors."""\n'
    yield "    def __init__(self, names: dict[str, list[Any]], actors: dict[int | None, str]) -> None:"
    yield "        self._names = names"
    yield "        self._actors = actors"
    methods = ", ".join(f"{layout.code}: self._unpack_{layout.label(event)}" for event, layout in layouts)
    yield f"        self._unpackers: dict[int, Callable[[int, list[Any]], Event]] = {{{methods}}}"
    yield "    def _unpack_array(self, tick: int, packed: list[Any]) -> Event | None:"
    yield "        unpack = self._unpackers.get(packed[0])"
    yield "        return None if unpack is None else unpack(tick, packed + _PADDING)"
    for event, layout in layouts:
        yield f"    def _unpack_{layout.label(event)}(self, tick: int, packed: list[Any]) -> Event:"
        yield from indented(_unpack_layout(event, layout), 2 * _MARGIN)


def _unpack_layout(event: Event, layout: Layout) -> Iterator[str]:
    if layout.is_whole_event:
        yield "return {'tick': tick, **packed[2]}"
        return
    found = [reading for reading in readings(event, layout) if not _is_left_absent(reading)]
    actor = "self._actors.get(packed[1], '')" if layout.numbered == "actor" else "None"
    entries = ["'tick': tick", f"'event': {event.name!r}", f"'actor': {actor}"]
    entries += [f"{reading.field.name!r}: {_read(event, reading)}" for reading in found if reading.guard is None]
    guarded = [reading for reading in found if reading.guard is not None]
    yield f"{'event: Event =' if guarded else 'return'} {{{', '.join(entries)}}}"
    for guard, group in groupby(guarded, lambda reading: reading.guard):
        yield f"if packed[{guard}] is not None:"
        yield from (f"    event[{reading.field.name!r}] = {_read(event, reading)}" for reading in group)
    if guarded:
        yield "return event"


def _is_left_absent(reading: Reading) -> bool:
    """A required field that the client derives is given a placeholder, which keeps the keys in the server's order."""
    return isinstance(reading.item, Derived) and reading.field.optional


def _read(event: Event, reading: Reading) -> str:
    item, value, type_ = reading.item, f"packed[{reading.position}]", without_null(reading.field.type)
    match item:
        case Constant():
            return repr(item.value)
        case ThisTick():
            return "tick"
        case Derived():
            return "None"
        case Value() | WholeEvent():
            return value
        case ActorNumber():
            return f"self._actors.get({value})"
        case Row():
            return f"self._names[{item.table.name!r}][{value}][{reading.part}]"
        case Bits():
            return f"bool({value} & {1 << reading.part})"
        case Index() if isinstance(type_, ListOf):
            read = f"[self._names[{item.table.name!r}][index] for index in {value}]"
        case Index() if isinstance(type_, Record):
            read = f"dict(zip({tuple(item.table.columns)}, self._names[{item.table.name!r}][{value}], strict=False))"
        case Index():
            read = f"self._names[{item.table.name!r}][{value}]"
        case Member():
            read = f"_member({tuple(event.members(item.field))}, {value})"
        case Scaled():
            read = f"{value} / {item.steps}"
        case TicksUntil():
            read = f"tick + {value}"
        case TicksSince():
            read = f"tick - {value}"
    return f"None if {value} is None else {read}" if isinstance(reading.field.type, Nullable) else read
