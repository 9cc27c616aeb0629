"""The types of the values in commands, each with the limits that pydantic enforces."""

from typing import Annotated, Final

from pydantic import BeforeValidator, ConfigDict, Field, PlainValidator, TypeAdapter

from castline.protocol import limits

ID_PATTERN: Final = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
ID_RULE: Final = "1 to 64 letters, digits, '_', '-' and '.', starting with a letter or digit"
# Control characters would let a name write to a terminal or forge a line in a log.
PRINTABLE_PATTERN: Final = r"^[^\x00-\x1f\x7f-\x9f]*$"
STRICT: Final = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


def _flag_as_number(value: object) -> object:
    return float(value) if isinstance(value, bool) else value


Id = Annotated[str, Field(pattern=ID_PATTERN)]
Name = Annotated[str, Field(max_length=limits.NAME_CHARS, pattern=PRINTABLE_PATTERN)]
Labels = Annotated[dict[Name, Name], Field(max_length=limits.LABELS)]
PlayerName = Annotated[str, Field(max_length=limits.PLAYER_NAME_CHARS, pattern=PRINTABLE_PATTERN)]
PlayerId = Annotated[str, Field(min_length=1, max_length=limits.PLAYER_ID_CHARS)]
Seconds = Annotated[float, Field(ge=0, le=limits.SECONDS)]
InputValue = Annotated[float, Field(ge=-1, le=1), BeforeValidator(_flag_as_number)]
Point = Annotated[list[Annotated[float, Field(ge=-limits.WORLD, le=limits.WORLD)]], Field(min_length=2, max_length=2)]
_AS_POINT: Final = TypeAdapter[list[float]](Point, config=STRICT)
_AS_NAME: Final = TypeAdapter[str](Name, config=STRICT)


def _point_or_name(value: object) -> list[float] | str:
    """Validate a value as the one type that it seems to be, so that an error is not given once for each type."""
    return _AS_NAME.validate_python(value) if isinstance(value, str) else _AS_POINT.validate_python(value)


PointOrName = Annotated[list[float] | str, PlainValidator(_point_or_name, json_schema_input_type=Point | Name)]
Degrees = Annotated[float, Field(ge=-limits.WORLD, le=limits.WORLD)]
StatValue = Annotated[
    float,
    Field(strict=True, allow_inf_nan=False, ge=-limits.NUMBER, le=limits.NUMBER),
    BeforeValidator(_flag_as_number),
]
SeenTick = Annotated[float, Field(ge=-limits.NUMBER, le=limits.NUMBER)]
ControllerFps = Annotated[int, Field(ge=0, le=120)]
ControllerSpeed = Annotated[float, Field(ge=0.01, le=5)]
Uid = Annotated[int, Field(ge=0, le=limits.NUMBER)]
