"""Checks the socket messages that are not commands, and lists the codes with which the server closes a socket.

Fields that this version does not know are skipped, so that a newer client can talk to an older server.
"""

from typing import Annotated, Any, Final, Literal

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from castline.protocol.commands import Name, PlayerName, invalid
from castline.protocol.errors import Refusal
from castline.protocol.generated.commands import PLAYER_COMMANDS as PLAYER_COMMANDS

NORMAL_CLOSE: Final = 1000
NOT_UTF8: Final = 1007
REFUSED: Final = 1008
TOO_BIG: Final = 1009
SERVER_FAULT: Final = 1011
SERVICE_RESTART: Final = 1012
TRY_AGAIN_LATER: Final = 1013
# A client gives up after these close codes. After any other it reconnects, and the server keeps its seat meanwhile.
FINAL_CLOSES: Final = (NORMAL_CLOSE, REFUSED, TOO_BIG)

_LARGEST_SEQ: Final = 2**53  # JavaScript cannot hold every whole number above this one.
_LENIENT: Final = ConfigDict(strict=True, extra="ignore", allow_inf_nan=False)


def _whole_as_text(version: object) -> object:
    return str(version) if type(version) is int else version


# A game file reads `version: 3` as the text "3", so a request may give a whole number too.
Version = Annotated[Name, BeforeValidator(_whole_as_text, json_schema_input_type=Name | int)]


@with_config(_LENIENT)
class Join(TypedDict, total=False):
    """A client's first message, which asks for a seat with a ticket, with a resume token, or as a guest."""

    type: Literal["join"]
    name: PlayerName | None
    spectate: bool
    snapshots: bool
    heartbeat: bool  # The client's game loop sends a message every second, so a gap means that the game is paused.
    prediction: int  # The version of the rules with which the client can predict its own actor.
    ticket: str | None
    resume: str | None
    game: str | None
    version: Version | None  # The version of the game that the client was built for.
    follow: str | None  # Any text will do, because a client that was given a bad id must still be able to resume.


@with_config(_LENIENT)
class Ping(TypedDict, total=False):
    """A request for a `pong` with the same `id`, by which a client measures its round trip."""

    type: Literal["ping"]
    id: Annotated[int, Field(ge=-_LARGEST_SEQ, le=_LARGEST_SEQ)] | float | str | None


@with_config(_LENIENT)
class Follow(TypedDict, total=False):
    """A request to centre the client's interest on an actor, or with null on its own actor again."""

    type: Literal["follow"]
    actor: Name | None


_validate: Final = TypeAdapter[Any](Annotated[Join | Ping | Follow, Field(discriminator="type")]).validate_python


def parse_join(message: dict[str, Any]) -> Join:
    try:
        join: Join = _validate(message)
    except ValidationError as error:
        raise invalid(error.errors()) from None
    return join


def parse_ping(message: dict[str, Any]) -> Ping:
    try:
        ping: Ping = _validate(message)
    except ValidationError:
        raise Refusal("invalid", "id: must be a finite number or text") from None
    return ping


def parse_follow(message: dict[str, Any]) -> Follow:
    try:
        follow: Follow = _validate(message)
    except ValidationError:
        raise Refusal("invalid", "actor: must be an actor's id, or null") from None
    return follow


def parse_seq(seq: object) -> int | None:
    """Check the sequence number that a client may give a command. Raises `Refusal` if it is malformed."""
    if seq is None:
        return None
    # JavaScript's MessagePack writes large whole numbers as floats.
    if (type(seq) is int or (type(seq) is float and seq.is_integer())) and 0 <= seq <= _LARGEST_SEQ:
        return int(seq)
    raise Refusal("invalid", "seq: must be a whole number from 0 to 2^53")


def is_press(command: dict[str, Any]) -> bool:
    """Return whether a command is a `use`, or an `input` that is not a release."""
    return bool(command["type"] == "use" or (command["type"] == "input" and command.get("value")))


def has_lapsed(command: dict[str, Any], tick: int) -> bool:
    """Return whether a press or a use has come after the tick in its `expires`. No other command ever lapses."""
    expires = command["expires"]
    if expires is not None and type(expires) not in (int, float):
        raise Refusal("invalid", "expires: must be the number of a tick")
    return is_press(command) and expires is not None and expires < tick
