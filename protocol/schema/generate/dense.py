"""Writes the tables by which the server cuts events and states for dense ticks. Clients need none of them."""

from collections.abc import Iterator

from castline.protocol.motion import FACING_STEPS, POSITION_STEPS, VELOCITY_STEPS

from ..events import CLIENT_EVENTS
from ..layouts import (
    ACTOR_POSITION,
    Bits,
    Index,
    Item,
    Layout,
    Member,
    Row,
    Scaled,
    TicksSince,
    TicksUntil,
    Value,
    packed_fields,
)
from ..state import ACTOR_STATE
from ..terms import WHOLE, Choice, Event, GameName, ListOf, MapOf, Record, Scalar, types_within, without_null
from .python import FOLDER, formatted

_SCALED_ROLES = {POSITION_STEPS: "position", VELOCITY_STEPS: "velocity", FACING_STEPS: "facing"}


def files() -> dict[str, str]:
    return formatted({f"{FOLDER}/dense.py": _tables()})


def _tables() -> Iterator[str]:
    roles = {
        layout.code: tuple(_role(event, layout, item) for item in (*layout.items, *layout.tail))
        for event in CLIENT_EVENTS
        for layout in event.packed
        if not layout.is_whole_event
    }
    repeating = {
        code: position for code, listed in roles.items() if (position := _reference_position(listed)) is not None
    }
    names = {layout.code: event.name for event in CLIENT_EVENTS for layout in event.packed}
    choices = {value for event in CLIENT_EVENTS for field in event.choices for value in event.members(field)}
    records = [type_ for type_ in types_within(ACTOR_STATE) if isinstance(type_, Record)]
    state_words = tuple(dict.fromkeys(name for record in records for name in record.fields))
    ordered = tuple(name for name, field in ACTOR_STATE.fields.items() if isinstance(field.type, MapOf))
    yield '"""What the server needs to know of the schema in order to write dense ticks."""'
    yield "from typing import Final"
    yield "# For each code, what each item after the actor's number is. A `name` always goes into the form. A `value`"
    yield "# does if it is likely to repeat. Any other item is a hole."
    yield f"ITEM_ROLES: Final[dict[int, tuple[str, ...]]] = {roles}"
    yield "# The arrays of these codes often recur with only another actor, so their pieces are worth remembering."
    yield "# Each code has the position of the array's target or source, or 0 if it has none."
    yield f"REPEATING_CODES: Final[dict[int, int]] = {repeating}"
    yield f"EVENTS_BY_CODE: Final[dict[int, str]] = {names}"
    yield f"CHOICE_WORDS: Final[tuple[str, ...]] = {tuple(sorted(choices))}"
    yield f"STATE_WORDS: Final[tuple[str, ...]] = {state_words}"
    yield "# The fields of an actor's state that are maps with the game's own keys, whose order clients are to keep."
    yield f"ORDERED_STATE_FIELDS: Final[tuple[str, ...]] = {ordered}"


def _reference_position(roles: tuple[str, ...]) -> int | None:
    """Return where an array names another actor, 0 if it names none, or None if its pieces are not to be remembered."""
    holes = [role for role in roles if role != "name"]
    if not set(holes[1:]) <= {"value"} or not set(holes) <= {"actor", "value"}:
        return None
    return ACTOR_POSITION + 1 + roles.index("actor") if "actor" in roles else 0


def _role(event: Event, layout: Layout, item: Item) -> str:
    if isinstance(item, Row | Member | Bits):
        return "name"
    if isinstance(item, Scaled):
        return _SCALED_ROLES.get(item.steps, "other")
    if isinstance(item, TicksUntil | TicksSince):
        # The time that is left of a thing which began earlier is seldom the same twice. A whole duration mostly is.
        return "other" if any(isinstance(each, TicksSince) for each in (*layout.items, *layout.tail)) else "name"
    if not isinstance(item, Index | Value):
        return "actor"
    type_ = without_null(packed_fields(event, layout)[item.field].type)
    if isinstance(item, Index):
        return "other" if isinstance(type_, ListOf) else "name"
    is_plain = isinstance(type_, Scalar | Choice | GameName) and type_ not in (WHOLE, Scalar.ANY, Scalar.ACTOR)
    return "value" if is_plain else "other"
