"""The words that the schema is written in: types, fields, records, events and commands.

A `doc` is one or more plain sentences. It becomes a comment in each language and a cell in the manual, so it holds no
link; `see` names the page of the manual that says more.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .layouts import Layout


class Audience(Enum):
    """Who is sent an event or a field. Each value is the manual's wording."""

    ALL = "all"
    OWNER = "the owner"
    CHOSEN = "all, or the players chosen"
    SERVER = "no client"
    LOG = "the log"
    SENDER = "the command's sender"

    @property
    def has_clients(self) -> bool:
        return self in (Audience.ALL, Audience.OWNER, Audience.CHOSEN)


class Scalar(Enum):
    """A type with no parts. Each value is the manual's wording."""

    TEXT = "text"
    ACTOR = "actor id"
    WHOLE = "whole number"
    TICK = "tick"
    NUMBER = "number"
    FLAG = "boolean"
    TRUE = "true"  # For an optional field that is either true or absent.
    ANY = "anything"


TEXT, ACTOR, WHOLE, TICK = Scalar.TEXT, Scalar.ACTOR, Scalar.WHOLE, Scalar.TICK
NUMBER, FLAG, TRUE, ANY = Scalar.NUMBER, Scalar.FLAG, Scalar.TRUE, Scalar.ANY


@dataclass(frozen=True)
class GameName:
    """Text that names one of the game's skills, stats or the like. TypeScript checks it with `castline types`."""

    what: str
    # Files that an earlier `castline types` wrote have no such names, and TypeScript must then accept any text.
    may_be_unlisted: bool = False


SKILL, STAT, STATUS_NAME, ACTION, KIND = map(GameName, ("skill", "stat", "status", "action", "kind"))
STATE, CLIP, LAYER, VARIABLE, CUSTOM, ROOM_PHASE, TEAM, OBJECT = (
    GameName(what, may_be_unlisted=True)
    for what in ("state", "clip", "layer", "variable", "custom", "phase", "team", "object")
)


@dataclass(frozen=True)
class Choice:
    """Text from a fixed list. A client skips an event in which such a field has a value that the client does not know.

    Use `TEXT` where clients should be handed new values as they are, such as the reasons for a refusal. A choice with
    a `name` gets a type of its own in each client.
    """

    values: Sequence[str]
    name: str | None = None
    doc: str = ""


@dataclass(frozen=True)
class Nullable:
    """A value of one type, or null."""

    of: Type


@dataclass(frozen=True)
class ListOf:
    """A list of any length."""

    of: Type


@dataclass(frozen=True)
class MapOf:
    """A map whose keys are not known in advance."""

    of: Type
    key: Type = TEXT


@dataclass(frozen=True)
class Vector:
    """A list of fixed length, in which each position has a label."""

    name: str
    doc: str
    of: Type
    labels: Sequence[str]


@dataclass(frozen=True)
class Either:
    """A value of any one of several types."""

    options: Sequence[Type]


@dataclass(frozen=True)
class Checked:
    """A value in a command that has limits. `alias` names the pydantic type in `castline.protocol.values`."""

    alias: str
    wording: str


@dataclass(frozen=True)
class Field:
    """One key of a map. An `optional` field may be absent, and `default` is what its absence means."""

    name: str
    type: Type
    doc: str
    optional: bool = False
    default: int | None = None
    audience: Audience = Audience.ALL
    see: str | None = None


@dataclass(frozen=True)
class Record:
    """A map with known keys. A record among the `parts` lends its fields, and a later field overrides an earlier."""

    name: str
    doc: str
    parts: Sequence[Field | Record]

    @property
    def fields(self) -> dict[str, Field]:
        fields: dict[str, Field] = {}
        for part in self.parts:
            fields |= part.fields if isinstance(part, Record) else {part.name: part}
        return fields

    @property
    def required(self) -> list[str]:
        return [name for name, field in self.fields.items() if not field.optional]

    def made_optional(self, *, but: Collection[str]) -> list[Field]:
        return [field if name in but else replace(field, optional=True) for name, field in self.fields.items()]


@dataclass(frozen=True)
class Forms:
    """A map that takes one of several shapes, which the value of a `Choice` field tells apart."""

    name: str
    doc: str
    forms: Sequence[Record]

    @property
    def fields(self) -> dict[str, Field]:
        """The fields of all the forms, for languages without unions. A field that any form lacks is optional."""
        merged: dict[str, Field] = {}
        for name in dict.fromkeys(name for form in self.forms for name in form.fields):
            versions = [form.fields[name] for form in self.forms if name in form.fields]
            is_optional = len(versions) < len(self.forms) or any(version.optional for version in versions)
            merged[name] = replace(versions[0], type=_widest([field.type for field in versions]), optional=is_optional)
        return merged


Type = Scalar | GameName | Choice | Nullable | ListOf | MapOf | Vector | Either | Checked | Record | Forms

COMMON_FIELDS = ("tick", "event", "actor")


@dataclass(frozen=True)
class Event:
    """One type of event. Its `parts` are the fields that it has besides the `COMMON_FIELDS`.

    An event with several shapes lists them as `forms` instead. An event with no `packed` layout travels as a map in
    MessagePack too, which suits all but the frequent events.
    """

    name: str
    audience: Audience
    doc: str
    parts: Sequence[Field | Record] = ()
    forms: Sequence[Record] = ()
    packed: Sequence[Layout] = ()
    may_be_of_room: bool = False  # Whether `actor` may be null.
    see: str | None = None

    @property
    def shapes(self) -> Sequence[Record]:
        return self.forms or [Record(pascal_case(self.name), self.doc, self.parts)]

    @property
    def fields(self) -> dict[str, Field]:
        fields = Forms(self.name, self.doc, self.shapes).fields
        return {name: field for name, field in fields.items() if name not in COMMON_FIELDS}

    @property
    def choices(self) -> dict[str, list[str | None]]:
        """The values that each `Choice` field may have. None stands for null or absent."""
        choices: dict[str, list[str | None]] = {}
        for name, field in self.fields.items():
            if isinstance(choice := without_null(field.type), Choice):
                may_be_null = field.optional or isinstance(field.type, Nullable)
                choices[name] = [*choice.values, None] if may_be_null else [*choice.values]
        return choices

    def members(self, field: str) -> list[str]:
        return [value for value in self.choices[field] if value is not None]


@dataclass(frozen=True)
class Command:
    """One type of command. A field whose audience is `SERVER` cannot be given by a player over the socket."""

    name: str
    doc: str
    shares: Sequence[Record] = ()
    own: Sequence[Field] = ()
    see: str | None = None

    @property
    def record(self) -> Record:
        do = Field("do", Choice([self.name]), "")
        return Record(pascal_case(self.name), self.doc, [*self.shares, do, *self.own])


def pascal_case(name: str) -> str:
    return name.title().replace("_", "")


def without_null(type_: Type) -> Type:
    return type_.of if isinstance(type_, Nullable) else type_


def types_within(type_: Type) -> Iterator[Type]:
    """Yield every type that a value of this type can contain, each before whatever contains it, and then the type."""
    inner: Sequence[Type]
    match type_:
        case Nullable() | ListOf() | Vector():
            inner = [type_.of]
        case MapOf():
            inner = [type_.key, type_.of]
        case Either():
            inner = type_.options
        case Record():
            inner = [field.type for field in type_.fields.values()]
        case Forms():
            inner = type_.forms
        case _:
            inner = []
    for part in inner:
        yield from types_within(part)
    yield type_


def _widest(types: Sequence[Type]) -> Type:
    """Return the type that admits a value of any of these versions of one field."""
    choices = [type_ for type_ in types if isinstance(type_, Choice)]
    if any(choice != choices[0] for choice in choices):
        return Choice(list(dict.fromkeys(value for choice in choices for value in choice.values)))
    return next((type_ for type_ in types if isinstance(type_, Nullable)), types[0])
