"""Writes the Godot addon's decoder of packed events."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..events import CLIENT_EVENTS
from ..layouts import (
    ACTOR_POSITION,
    ActorNumber,
    Bits,
    Constant,
    Derived,
    Index,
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
    readings,
)
from ..terms import Event, ListOf, Nullable, Record, without_null
from .common import NOTICE, indented, paragraphs

_FOLDER = "clients/godot/addons/castline/generated"
_MARGIN = "\t"


def files() -> dict[str, str]:
    head = [f"# {NOTICE}", "# gdlint: disable=max-line-length,max-returns"]
    return {f"{_FOLDER}/decoder.gd": "\n".join([*head, *paragraphs(_decoder()), ""])}


def _decoder() -> Iterator[Iterable[str]]:
    layouts = [(event, layout) for event in CLIENT_EVENTS for layout in event.packed]
    yield ["extends RefCounted", "## Turns each packed array back into the event that JSON carries."]
    yield ['const _Lookup := preload("../wire/lookup.gd")']
    yield [f"const {layout.label(event).upper()} := {layout.code}" for event, layout in layouts]
    yield [
        "## The values that each enumerated field of an event may have. Null also stands for an absent field.",
        "const CHOICES := {",
        *(f'\t"{event.name}": {json.dumps(event.choices)},' for event in CLIENT_EVENTS if event.choices),
        "}",
    ]
    longest = max(ACTOR_POSITION + 1 + len(layout.items) + len(layout.tail) for _, layout in layouts)
    yield [
        "",
        "## Returns an empty dictionary for a code that this version does not know.",
        "static func decode_array(tick: int, sent: Array, lookup: _Lookup) -> Dictionary:",
        "\t# The items that were left off the end of the array are read as null.",
        "\tvar packed := sent.duplicate()",
        f"\tpacked.resize({longest})",
        "\tvar event := {}",
        "\tmatch packed[0]:",
        *(line for event, layout in layouts for line in indented(_case(event, layout), 2 * _MARGIN)),
        "\treturn event",
    ]


def _case(event: Event, layout: Layout) -> list[str]:
    label = f"{layout.label(event).upper()}:"
    if layout.is_whole_event:
        return [label, '\tevent = {"tick": tick}.merged(packed[2], true)']
    actor = "lookup.actor(packed[1])" if layout.numbered == "actor" else "null"
    lines = [f'event = {{"tick": tick, "actor": {actor}, "event": "{event.name}"}}']
    sent = [reading for reading in readings(event, layout) if not isinstance(reading.item, Derived)]
    for guard, group in groupby(sent, lambda reading: reading.guard):
        fields = [f'event["{reading.field.name}"] = {_read(event, reading)}' for reading in group]
        lines += fields if guard is None else [f"if packed[{guard}] != null:", *indented(fields, _MARGIN)]
    return [label, *indented(lines, _MARGIN)]


def _read(event: Event, reading: Reading) -> str:
    item, value, type_ = reading.item, f"packed[{reading.position}]", without_null(reading.field.type)
    match item:
        case Constant():
            return json.dumps(item.value)
        case ThisTick():
            return "tick"
        case Value() | WholeEvent() | Derived():
            return value
        case ActorNumber():
            return f"lookup.actor({value})"
        case Row():
            return f'lookup.cell("{item.table.name}", {value}, {reading.part})'
        case Bits():
            return f"({value} & {1 << reading.part}) != 0"
        case Index() if isinstance(type_, ListOf):
            read = f'lookup.names("{item.table.name}", {value})'
        case Index() if isinstance(type_, Record):
            read = f'lookup.record("{item.table.name}", {value}, {json.dumps(item.table.columns)})'
        case Index():
            return f'lookup.name("{item.table.name}", {value})'
        case Member():
            return f"_Lookup.member({json.dumps(event.members(item.field))}, {value})"
        case Scaled():
            read = f"{value} / {float(item.steps)}"
        case TicksUntil():
            read = f"tick + {value}"
        case TicksSince():
            read = f"tick - {value}"
    return f"null if {value} == null else {read}" if isinstance(reading.field.type, Nullable) else read
