"""The base class of the models, and the field types that they share, with error messages worded for a designer.

A game file refers to skills, stats and much else by name. Those names are checked in the same pass as the types, so
that one run finds every error. To allow that, a model's `prepare` collects the names that its raw data declares into a
`Scope`, and pydantic passes the scope to each validator as its context.
"""

import re
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from castline.game.expressions.constants import NO_CONSTANTS, Constants, WithConstants
from castline.game.expressions.fractions import FRACTION_PATTERN, read_fraction
from castline.game.expressions.nodes import World
from castline.game.expressions.parser import BUILT_INS, RESERVED_WORDS, Parsed, parse
from castline.game.problems import UnknownName, quote
from castline.game.specs.zones import zone_meant
from castline.protocol import limits

CASTING = "casting"
# The names of the built-in stat that `dies_when` sets. A kind gets the first that is not among its own stats.
DEATH_STATS = ("dead", "is_dead")
# The built-in stat that is 1 on every actor during a frozen phase.
ROOM_FROZEN = "room_frozen"
PASSABLE = "passable"
ANY = "any"
# The built-in values behind `room.`. A room variable with the same name takes precedence.
ROOM_VALUES = ("time", "players", "bots", "ready", "phase_time", "phase_left")

# Maps a category, such as "skill" or "stat", to the names that the file declares in it. The entry "space" is empty
# unless some kind has a body, and the entry "format" holds the file's format. The entry "constant" is a `Constants`.
Scope = dict[str, Collection[str]]

_DECIMAL_COMMA = re.compile(r"\s*[-+]?[0-9]+,[0-9]+\s*")
_WITH_UNIT = re.compile(r"\s*([0-9]*\.?[0-9]+)\s*(ms|s|secs?|seconds?)\s*", re.IGNORECASE)
_OWN_JUMPS = re.compile(r"\bself\s*\.\s*jumps\b")
_NUMBER_LIKE = re.compile(r"\s*[-+]?[0-9.,]*(e[-+]?[0-9]+)?\s*", re.IGNORECASE)
_FLAG_WORDS = {"yes": "true", "on": "true", "true": "true", "no": "false", "off": "false", "false": "false"}


class ReadOnlyStat(ValueError):
    """Raised when something tries to change a built-in stat, which only the server may set."""

    def __init__(self, stat: str) -> None:
        why = "it counts the skills that are running"
        if stat != CASTING:
            why = "'dies_when' sets it, and a respawn or an effect with 'revives: true' clears it"
        super().__init__(f"{stat!r} is read-only: {why}")


class UnknownKey:
    """Replaces the value of a key that its model lacks, so that the error can suggest one of the `known` keys."""

    def __init__(self, known: Collection[str]) -> None:
        self.known = known


def _finish_descriptions(schema: dict[str, Any], model: type["Model"]) -> None:
    """Prepare the descriptions in a model's JSON Schema for an editor's tooltip.

    A tooltip keeps the line breaks of a docstring, so they are removed. A schema has room for only one default, so the
    description of a key whose default depends on the format gives both.
    """
    for key, default in model.FORMAT_2_DEFAULTS.items():
        entry = schema["properties"][key]
        first, second = (str(value).lower() for value in (entry["default"], default))
        entry["description"] += f"\n\nThe default is `{first}` in format 1, and `{second}` in format 2."
    for entry in (schema, *schema["properties"].values()):
        if "description" in entry:
            entry["description"] = re.sub(r"(?<!\n)\n(?!\n)", " ", entry["description"])


class Model(BaseModel):
    """The base of every model. A model is immutable, and refuses keys that it does not have."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_extra=_finish_descriptions,
    )

    # A field's own default is that of format 1. These are the keys whose default differs in format 2, which is all
    # that a format changes.
    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {}

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        """Return the raw map to validate. A subclass overrides this to adjust the map, or to add names to `scope`."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, data: Any, info: ValidationInfo) -> Any:
        if data is None:
            return cls._format_defaults(info)
        if not isinstance(data, dict):
            return data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        read = cls._format_defaults(info)
        for key, value in cls.prepare(data, scope_of(info)).items():
            if key not in fields:
                read[key] = UnknownKey(fields)
            elif value is None and fields[key].default in ([], {}):
                read[key] = fields[key].default  # YAML reads a heading with nothing under it as null.
            else:
                read[key] = value
        return read

    @classmethod
    def _format_defaults(cls, info: ValidationInfo) -> dict[str, object]:
        return dict(cls.FORMAT_2_DEFAULTS) if cls.FORMAT_2_DEFAULTS and "2" in scope_of(info)["format"] else {}


def scope_of(info: ValidationInfo) -> Scope:
    scope: Scope | None = info.context
    assert scope is not None, "models are read through validate()"
    return scope


def keys_of(data: Any) -> list[str]:
    """Return the keys of unvalidated data, or an empty list if the data is not a map."""
    return list(data) if isinstance(data, dict) else []


def dig(data: Any, *keys: object) -> Any:
    """Follow `keys` through nested maps of unvalidated data. Return None if a key or a map is missing."""
    for key in keys:
        data = data.get(str(key)) if isinstance(data, dict) else None
    return data


def with_constants(source: str | float, scope: Scope) -> str | float:
    """Return an expression in the form in which the loader keeps it. Raises ValueError if it cannot be parsed.

    An expression that names only constants and tables becomes its value, so it works just as that number would.
    """
    if not isinstance(source, str) or not isinstance(constants := scope.get("constant"), Constants):
        return source
    parsed = parse(bound := WithConstants.of(source, constants))
    if not parsed.constants and not parsed.tables:
        return source
    return parsed.expression.evaluate({}, None, World()) if parsed.is_fixed() else bound


def _read_constants(value: Any, info: ValidationInfo) -> Any:
    """Let a key that takes only a number take a constant too, or arithmetic on constants."""
    constants = (info.context or {}).get("constant", NO_CONSTANTS)
    if not isinstance(value, str) or constants is NO_CONSTANTS or _NUMBER_LIKE.fullmatch(value):
        return _refuse_decimal_comma(value)
    try:
        number = with_constants(value, scope_of(info))
    except UnknownName:
        raise
    except ValueError:
        return value  # Text that is no expression gets the plain error for a wrong type.
    if isinstance(number, str) and (stats := parse(number).own_stats) and stats[0] not in scope_of(info)["stat"]:
        raise UnknownName("constant", stats[0], constants)
    return number


def _refuse_decimal_comma(value: Any) -> Any:
    if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value):
        raise ValueError(
            f"{quote(value)} has a comma; write a decimal with a point, and put no separator between thousands"
        )
    return value


def _refuse_bool(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}")
    return _read_constants(value, info)


def _read_seconds(value: Any, info: ValidationInfo) -> Any:
    """Turn a fraction into a number, and refuse a duration that has a unit."""
    if isinstance(value, str) and (match := _WITH_UNIT.fullmatch(value)):
        seconds = float(match[1]) / (1000 if match[2].lower() == "ms" else 1)
        raise ValueError(f"{quote(value)} has a unit; durations are plain seconds, so write {seconds:g}")
    return _refuse_bool(read_fraction(value), info)


def seconds_within(least: float, most: float) -> BeforeValidator:
    """Make the validator for a duration. The bounds are for the JSON Schema, and a `Field` before it enforces them."""
    number, fraction = Annotated[float, Field(ge=least, le=most)], Annotated[str, Field(pattern=FRACTION_PATTERN)]
    return BeforeValidator(_read_seconds, json_schema_input_type=number | fraction)


def _as_text(value: Any) -> Any:
    """Turn a number into text, so that `slots: [1, 2]` names the actions "1" and "2"."""
    return str(value) if type(value) in (int, float) else value


def _printable(name: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise ValueError(f"{quote(name)} has a control character, such as a tab or a line break; remove it")
    return name


def _unique(names: list[Any]) -> list[Any]:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"{quote(name)} is listed twice; remove or rename one of the two")
        seen.add(name)
    return names


def unique_by(field: str) -> AfterValidator:
    """Make a validator that refuses a list in which two models have the same value of `field`."""

    def check(models: list[Model]) -> list[Model]:
        _unique([getattr(model, field) for model in models])
        return models

    return AfterValidator(check)


def declared(what: str, *also: str) -> AfterValidator:
    """Make a validator that accepts only a name declared in the scope's category `what`, or a word in `also`."""

    def check(name: str, info: ValidationInfo) -> str:
        known = scope_of(info)[what]
        if name not in known and name not in also:
            raise UnknownName(what, name, (*known, *also) if also else known)
        return name

    return AfterValidator(check)


def shorthand(key: str, written_as: Any) -> BeforeValidator:
    """Make a validator that reads a bare value as `{key: value}`, so that `hp: 100` means `hp: {start: 100}`.

    `written_as` is the type that the JSON Schema allows for the field.
    """

    def expand(value: Any) -> Any:
        return value if value is None or isinstance(value, dict) else {key: value}

    return BeforeValidator(expand, json_schema_input_type=written_as)


def _stat_name(name: str, what: str = "a stat") -> str:
    if name in RESERVED_WORDS:
        raise ValueError(f"{name!r} is a reserved word in expressions, so it cannot name {what}; rename it")
    if not name.isidentifier():
        raise ValueError(f"{quote(name)} cannot name {what}: use letters, digits and '_', and start with a letter")
    return name


def _table_name(name: str) -> str:
    return _stat_name(name, "a table")


def _constant_name(name: str, info: ValidationInfo) -> str:
    if name in scope_of(info)["stat"]:
        raise ValueError(f"{name!r} is a stat too, and an expression could not tell them apart; rename one")
    return _stat_name(name, "a constant")


def _constant_value(value: Any) -> Any:
    return _refuse_decimal_comma(read_fraction(value))


def writable(name: str, info: ValidationInfo) -> str:
    if name in scope_of(info)["read-only stat"]:
        raise ReadOnlyStat(name)
    return name


def death_stat(own_stats: Collection[str]) -> str:
    """Return the name of the built-in stat that `dies_when` sets, for a kind with these stats of its own."""
    return DEATH_STATS[DEATH_STATS[0] in own_stats]


def frozen_stat(declared_stats: Collection[str]) -> str:
    """Return the name of the built-in stat that a frozen phase sets."""
    return unused_stat(ROOM_FROZEN, declared_stats)


def unused_stat(name: str, declared_stats: Collection[str]) -> str:
    """Return the name for a built-in stat, which gives way to a stat of the game's own."""
    while name in declared_stats:
        name += "_"
    return name


def _expression(source: Any, info: ValidationInfo) -> str | float:
    if isinstance(source, str) and "jumps" in scope_of(info)["stat"]:
        # Games had stats of this name before it was a built-in value, and may read them wherever a stat is allowed.
        source = _OWN_JUMPS.sub("jumps", source)
    source = with_constants(source, scope_of(info))
    if isinstance(source, bool | int | float):
        if not abs(source) <= limits.NUMBER:
            raise ValueError(f"must be a number within ±{limits.NUMBER:g}")
        return float(source)
    if not isinstance(source, str):
        raise ValueError("has no value" if source is None else "must be a number, true, false or an expression")
    check_names(parse(source), scope_of(info))
    return source


def _room_expression(source: Any, info: ValidationInfo) -> str | float:
    return of_the_room(_expression(source, info))


def of_the_room(source: str | float) -> str | float:
    """Check an expression that the room evaluates. There is no actor then, so it may not read an actor's stats."""
    parsed = parse(source)
    for stat in (*parsed.own_stats, *parsed.target_stats, *(name for _, name in parsed.members if not parsed.kinds)):
        raise ValueError(
            f"this expression belongs to the room and not to an actor, so it cannot read the stat {stat!r}; to count "
            f"the actors that have it, write count(KIND, {stat})"
        )
    for _, zone in parsed.zones:
        raise ValueError(
            f"this expression belongs to the room, which has no body to be in {quote(zone)}; to count the actors that "
            f"are there, write count(KIND, in({zone}))"
        )
    return source


def check_names(parsed: Parsed, scope: Scope) -> None:
    """Raise ValueError if an expression uses a name that is not in `scope`, with advice for the common mistakes."""
    stats, variables = scope["stat"], scope["room variable"]
    for name in parsed.room_values:
        if name not in variables and name not in ROOM_VALUES:
            raise UnknownName("room variable", name, (*variables, *ROOM_VALUES))
    for name in parsed.kinds:
        if name not in scope["team or kind"] and name != "players":
            raise UnknownName("kind", name, (*scope["team or kind"], "players"))
    for _, name in parsed.statuses:
        _check_known(name, scope, "status or tag")
    for _, name in (*parsed.zones, *parsed.counted_zones):
        _check_known(zone_meant(name, scope.get("zone", ())), scope, "zone")
    for name in parsed.phases:
        _check_known(name, scope, "phase")
    for name in parsed.groups:
        _check_known(name, scope, "team or kind")
    of_source = tuple(name for who, name in parsed.members if name not in BUILT_INS[who])
    named = parsed.own_stats + parsed.target_stats + parsed.counted_stats + of_source
    unknown = [name for name in dict.fromkeys(named) if name not in stats]
    if unknown and (owners := [f"{who}.{unknown[0]}" for who, names in BUILT_INS.items() if unknown[0] in names]):
        raise ValueError(f"{unknown[0]!r} is not a stat; for the built-in value, write {' or '.join(owners)}")
    if unknown and unknown[0] in variables:
        raise ValueError(f"{unknown[0]!r} is a room variable; write room.{unknown[0]}")
    constants = scope.get("constant", NO_CONSTANTS)
    if unknown and isinstance(constants, Constants) and unknown[0] in constants.tables:
        raise ValueError(f"{unknown[0]!r} is a table; pick one of its entries, as in {unknown[0]}[1]")
    if unknown and unknown[0] in constants:
        raise ValueError(f"{unknown[0]!r} is a constant, so write it with no prefix")
    if unknown and unknown[0].lower() in _FLAG_WORDS:
        raise ValueError(f"{unknown[0]!r} is not a stat; write {_FLAG_WORDS[unknown[0].lower()]}")
    if unknown:
        known = (*stats, *dict.fromkeys(BUILT_INS["self"] + BUILT_INS["target"])) if scope["space"] else stats
        raise UnknownName("stat", unknown[0], (*known, *constants) if constants else known, others=unknown[1:])


def _check_known(name: str, scope: Scope, what: str) -> None:
    if name not in scope[what]:
        raise UnknownName(what, name, scope[what])


def number_or_formula(value: Any, as_number: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    """Validate a value that may be a number or an expression.

    Text that looks like a mistyped number, such as `0,5` or `200ms`, is validated as a number, because that gives the
    more helpful error.
    """
    if not isinstance(value, str) or _NUMBER_LIKE.fullmatch(value) or _WITH_UNIT.fullmatch(value):
        return as_number(value)
    checked = _expression(value, info)
    return checked if isinstance(checked, str) else as_number(checked)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def one_or_more(written_as: Any) -> BeforeValidator:
    """Make a validator that reads a single value as a list, so that `tags: fire` means `tags: [fire]`."""
    return BeforeValidator(_as_list, json_schema_input_type=list[written_as] | written_as)


def check_has_space(info: ValidationInfo) -> None:
    """Raise ValueError unless the game has space, which it does when some kind has a body."""
    if not scope_of(info)["space"]:
        raise ValueError("this needs space, but no actor in the game has a position; give some kind a 'body'")


def flag_or(*words: str) -> WrapValidator:
    """Return a validator for a key that takes true, false or one of these words."""

    def validate(value: Any, as_flag: ValidatorFunctionWrapHandler) -> Any:
        if value in words:
            return value
        try:
            return as_flag(value)
        except ValidationError:
            raise ValueError(f"must be true, false, {', '.join(words)}, not {quote(value)}") from None

    return WrapValidator(validate, json_schema_input_type=bool | Literal[words])


_Item = TypeVar("_Item")
Unique = Annotated[list[_Item], AfterValidator(_unique)]

# In an `Annotated`, put these validators after the `Field` constraints. Otherwise pydantic cannot write the
# constraints into the JSON Schema.
AS_NUMBER = BeforeValidator(_refuse_bool)
AS_TEXT = BeforeValidator(_as_text)

Seconds = Annotated[float, Field(ge=0, le=limits.SECONDS), seconds_within(0, limits.SECONDS)]
Period = Annotated[
    float, Field(ge=limits.SHORTEST_PERIOD, le=limits.SECONDS), seconds_within(limits.SHORTEST_PERIOD, limits.SECONDS)
]
StatValue = Annotated[float, Field(ge=-limits.NUMBER, le=limits.NUMBER), BeforeValidator(_read_constants)]
ConstantValue = Annotated[float, Field(ge=-limits.NUMBER, le=limits.NUMBER), BeforeValidator(_constant_value)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARS), AS_TEXT]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARS), AS_TEXT, AfterValidator(_printable)]
Formula = Annotated[str | float, PlainValidator(_expression, json_schema_input_type=str | float | bool)]
RoomFormula = Annotated[str | float, PlainValidator(_room_expression, json_schema_input_type=str | float | bool)]
Duration = Annotated[Seconds, WrapValidator(number_or_formula, json_schema_input_type=Seconds | str)]
Share = Annotated[float, Field(ge=0, le=1), AS_NUMBER]
Count = Annotated[int, Field(ge=1, le=limits.STACKS), AS_NUMBER]

Coordinate = Annotated[float, Field(ge=-limits.WORLD, le=limits.WORLD), AS_NUMBER]
Length = Annotated[float, Field(ge=0, le=limits.WORLD), AS_NUMBER]
Size = Annotated[float, Field(gt=0, le=limits.WORLD), AS_NUMBER]
# Like `Duration`, these are typed as numbers, but hold the text of an expression that reads more than constants.
CoordinateFormula = Annotated[Coordinate, WrapValidator(number_or_formula, json_schema_input_type=Coordinate | str)]
LengthFormula = Annotated[Length, WrapValidator(number_or_formula, json_schema_input_type=Length | str)]
SizeFormula = Annotated[Size, WrapValidator(number_or_formula, json_schema_input_type=Size | str)]

VariableName = Annotated[Name, AfterValidator(_stat_name)]
ConstantName = Annotated[Name, AfterValidator(_constant_name)]
TableName = Annotated[Name, AfterValidator(_table_name)]
NewStatName = Annotated[VariableName, AfterValidator(writable)]
StatName = Annotated[Name, declared("stat")]
WritableStatName = Annotated[StatName, AfterValidator(writable)]
SkillName = Annotated[Name, declared("skill")]
KindName = Annotated[Name, declared("kind")]
ActionName = Annotated[Name, declared("action")]
ChannelName = Annotated[Name, declared("channel")]
TeamName = Annotated[Name, declared("team")]
Tags = Annotated[Unique[Annotated[Name, declared("tag")]], one_or_more(Name)]
StatusesOrTags = Annotated[Unique[Annotated[Name, declared("status or tag")]], one_or_more(Name)]
