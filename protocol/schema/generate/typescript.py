"""Writes the TypeScript client's types and its decoder of packed events, laid out as Biome formats them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..events import CLIENT_EVENTS
from ..layouts import (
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
from ..terms import (
    COMMON_FIELDS,
    VARIABLE,
    Checked,
    Choice,
    Either,
    Event,
    Field,
    Forms,
    GameName,
    ListOf,
    MapOf,
    Nullable,
    Record,
    Scalar,
    Type,
    Vector,
    types_within,
    without_null,
)
from .common import (
    NOTICE,
    WIDTH,
    Named,
    description_types,
    field_doc,
    for_clients,
    indented,
    paragraphs,
    state_types,
    wrapped,
)

_FOLDER = "clients/typescript/src/generated"
_MARGIN = "  "
_SCALARS = {
    Scalar.TEXT: "string",
    Scalar.ACTOR: "string",
    Scalar.WHOLE: "number",
    Scalar.TICK: "number",
    Scalar.NUMBER: "number",
    Scalar.FLAG: "boolean",
    Scalar.TRUE: "true",
    Scalar.ANY: "unknown",
}


def files() -> dict[str, str]:
    modules = {"shapes": _shapes(), "decode": _decoder()}
    return {
        f"{_FOLDER}/{name}.ts": "\n".join([f"// {NOTICE}", *paragraphs(blocks), ""]) for name, blocks in modules.items()
    }


def _shapes() -> Iterator[Iterable[str]]:
    yield ["/** The shapes of the shown state, the game's description and the events. */"]
    yield ['import type { NameOf, Names } from "../types.ts";']
    yield ["type Table<Key extends string, Value> = { [key in Key]?: Value };"]
    yield from map(_declaration, (*state_types(), *description_types()))
    for event in CLIENT_EVENTS:
        yield from map(_payload, event.shapes)
    for name, doc, may_be_of_room in (
        ("ActorEvents", "The fields of each event that always has an `actor`.", False),
        ("RoomEvents", "The fields of each event whose `actor` may be null, which stands for the room.", True),
    ):
        events = [event for event in CLIENT_EVENTS if event.may_be_of_room == may_be_of_room]
        members = [line for event in events for line in _event_member(event)]
        yield [*_comment(doc), f"export interface {name}<N extends Names> {{", *members, "}"]


def _declaration(named: Named) -> list[str]:
    match named:
        case Record():
            head = f"export interface {named.name}{_parameter(named)} {{"
            return [*_comment(named.doc), head, *_members(for_clients(named.fields)), "}"]
        case Forms():
            meaning = " | ".join(map(_type, named.forms))
        case Vector():
            meaning = f"[{', '.join(f'{label}: {_type(named.of)}' for label in named.labels)}]"
            # Games may already assign the bounds to a mutable pair, so only a tuple of numbers is readonly.
            meaning = f"readonly {meaning}" if isinstance(named.of, Scalar) else meaning
        case Choice():
            meaning = _union(named.values)
    return [*_comment(named.doc), f"export type {named.name} = {meaning};"]


def _payload(shape: Record) -> list[str]:
    """Declare the fields of one form of an event, as a type alias, which unlike an interface is also a `Record`."""
    members = _members(field for field in for_clients(shape.fields) if field.name not in COMMON_FIELDS)
    head = f"type {shape.name}Fields{_parameter(shape)} ="
    return [*_comment(shape.doc), *([f"{head} {{", *members, "};"] if members else [f"{head} unknown;"])]


def _event_member(event: Event) -> list[str]:
    forms = [f"{shape.name}Fields{_argument(shape)}" for shape in event.shapes]
    return [*_comment(event.doc, _MARGIN), f"{_MARGIN}{event.name}: {' | '.join(forms)};"]


def _members(fields: Iterable[Field]) -> list[str]:
    lines = []
    for field in fields:
        lines += _comment(field_doc(field), _MARGIN)
        lines.append(f"{_MARGIN}{field.name}{'?' if field.optional else ''}: {_type(field.type)};")
    return lines


def _comment(doc: str, margin: str = "") -> list[str]:
    line = f"{margin}/** {doc} */"
    return [line] if len(line) <= WIDTH else [f"{margin}/**", *wrapped(doc, f"{margin} * "), f"{margin} */"]


def _is_generic(type_: Type) -> bool:
    return any(isinstance(inner, GameName) for inner in types_within(type_))


def _parameter(record: Record) -> str:
    return "<N extends Names = Names>" if _is_generic(record) else ""


def _argument(type_: Type) -> str:
    return "<N>" if _is_generic(type_) else ""


def _union(values: Sequence[str]) -> str:
    return " | ".join(map(json.dumps, values))


def _type(type_: Type) -> str:
    match type_:
        case Scalar():
            return _SCALARS[type_]
        case GameName():
            return f'NameOf<N, "{type_.what}">' if type_.may_be_unlisted else f'N["{type_.what}"]'
        case Choice():
            return type_.name or _union(type_.values)
        case Nullable():
            return f"{_type(type_.of)} | null"
        case ListOf():
            return f"({_type(type_.of)})[]" if " | " in _type(type_.of) else f"{_type(type_.of)}[]"
        case MapOf():
            # An actor has only some of the game's skills and stats, but a room has all of its variables.
            is_partial = _is_generic(type_.key) and type_.key != VARIABLE
            return f"{'Table' if is_partial else 'Record'}<{_type(type_.key)}, {_type(type_.of)}>"
        case Either():
            return " | ".join(map(_type, type_.options))
        case Record() | Forms() | Vector():
            return type_.name + _argument(type_)
        case Checked():
            raise TypeError("only commands have checked values")


def _decoder() -> Iterator[Iterable[str]]:
    layouts = [(event, layout) for event in CLIENT_EVENTS for layout in event.packed]
    yield ["/** Turns each packed array back into the event that JSON carries. */"]
    yield ['import type { Fields, Lookup } from "../wire/unpack.ts";']
    yield [f"export const {layout.label(event).upper()} = {layout.code};" for event, layout in layouts]
    yield [
        "/** The values that each enumerated field of an event may have. Null also stands for an absent field. */",
        "export const CHOICES: Record<string, Record<string, unknown[]>> = {",
        *(line for event in CLIENT_EVENTS if event.choices for line in indented(_choices(event), _MARGIN)),
        "};",
    ]
    yield [
        "/** Returns undefined for a code that this version does not know. */",
        "export function decodeArray(tick: number, packed: unknown[], lookup: Lookup): Fields | undefined {",
        "  switch (packed[0]) {",
        *(line for event, layout in layouts for line in indented(_case(event, layout), 2 * _MARGIN)),
        "    default:",
        "      return undefined;",
        "  }",
        "}",
    ]


def _choices(event: Event) -> list[str]:
    fields = [f"{_MARGIN}{name}: {json.dumps(values)}," for name, values in event.choices.items()]
    return [f"{event.name}: {{", *fields, "},"]


def _case(event: Event, layout: Layout) -> list[str]:
    label = f"case {layout.label(event).upper()}:"
    if layout.is_whole_event:
        return [label, "  return { tick, ...(packed[2] as Fields) };"]
    actor = "lookup.actor(packed[1])" if layout.numbered == "actor" else "null"
    entries = ["tick,", f"actor: {actor},", f'event: "{event.name}",']
    sent = [reading for reading in readings(event, layout) if not isinstance(reading.item, Derived)]
    for guard, group in groupby(sent, lambda reading: reading.guard):
        lines = [f"{reading.field.name}: {_read(event, reading)}," for reading in group]
        entries += lines if guard is None else [f"...(packed[{guard}] != null && {{", *indented(lines, _MARGIN), "}),"]
    return [label, "  return {", *indented(entries, 2 * _MARGIN), "  };"]


def _read(event: Event, reading: Reading) -> str:
    item, value, type_ = reading.item, f"packed[{reading.position}]", without_null(reading.field.type)
    is_nullable = isinstance(reading.field.type, Nullable)
    match item:
        case Constant():
            return json.dumps(item.value)
        case ThisTick():
            return "tick"
        case Value() | WholeEvent() | Derived():
            return f"{value} ?? null" if is_nullable else value
        case ActorNumber():
            return f"lookup.actor({value})"
        case Row():
            return f'lookup.cell("{item.table.name}", {value}, {reading.part})'
        case Bits():
            return f"(Number({value}) & {1 << reading.part}) !== 0"
        case Index() if isinstance(type_, ListOf):
            read = f'({value} as unknown[]).map((index) => lookup.name("{item.table.name}", index))'
        case Index() if isinstance(type_, Record):
            read = f'lookup.record("{item.table.name}", {value}, {json.dumps(item.table.columns)})'
        case Index():
            return f'lookup.name("{item.table.name}", {value})'
        case Member():
            # An unknown position is kept as a number, which is not among the `CHOICES`, so the event is skipped.
            read = f"{json.dumps(event.members(item.field))}[Number({value})] ?? {value}"
            read = f"({read})" if is_nullable else read
        case Scaled():
            read = f"Number({value}) / {item.steps}"
        case TicksUntil():
            read = f"tick + Number({value})"
        case TicksSince():
            read = f"tick - Number({value})"
    return f"{value} == null ? null : {read}" if is_nullable else read
