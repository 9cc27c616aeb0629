"""Events and shown state as plain data, and what is removed from a state before other players are shown it.

The events are defined in `protocol/schema/events.py`. This module re-exports the tables that are generated from there.
"""

from collections.abc import Collection
from math import floor
from typing import Any, Final

from castline.protocol.generated.fields import (
    DIAGNOSTIC_EVENTS,
    EVENT_FIELDS,
    MOTION_FIELDS,
    OBJECT_FIELDS,
    PUBLIC_SKILL_FIELDS,
    REFERENCES,
    ROOM_STATE_FIELDS,
    SHOWN_TO_ALL,
    SHOWN_TO_OWNER,
    STATE_FIELDS,
    STATUS_FIELDS,
)

__all__ = [
    "DIAGNOSTIC_EVENTS",
    "EVENT_FIELDS",
    "MOTION_FIELDS",
    "OBJECT_FIELDS",
    "REFERENCES",
    "ROOM_STATE_FIELDS",
    "SHOWN_TO_ALL",
    "SHOWN_TO_OWNER",
    "STATE_FIELDS",
    "STATUS_FIELDS",
    "Event",
    "Number",
    "State",
    "plain_number",
    "public_skill",
    "public_state",
    "without_stats",
    "without_tick",
]

Event = dict[str, Any]
State = dict[str, Any]
# Code compiled by mypyc converts an int that is annotated as `float`, and the number would then be sent as `1.0`.
Number = int | float

_LARGEST_QUICKLY_ROUNDED: Final = 1e6


def plain_number(value: float) -> Number:
    """Return a whole number as an int, which is shorter in JSON and in MessagePack."""
    whole = int(value)
    return whole if whole == value else value


def in_millionths(value: float) -> Number:
    """Return `plain_number(round(value, 6))`, and avoid `round`, which goes by way of text, unless it is a near tie."""
    if abs(value) < _LARGEST_QUICKLY_ROUNDED:
        millionths = floor(value * 1e6 + 0.5)
        if abs(value * 1e6 - millionths) < 0.499:
            return plain_number(millionths / 1e6)
    return plain_number(round(value, 6))


def without_tick(event: Event) -> Event:
    """Copy an event as MessagePack carries it in map form, where the enclosing message gives the tick."""
    fields = event.copy()
    fields.pop("tick", None)
    return fields


def public_state(state: State, private_stats: Collection[str] = ()) -> State:
    """Return what players other than the actor's owner are shown of its state."""
    shown = {**state, "skills": {name: public_skill(skill) for name, skill in state["skills"].items()}}
    return without_stats(shown, private_stats) if private_stats else shown


def without_stats(state: State, stats: Collection[str]) -> State:
    """Copy an actor's state, leaving out the values and maxima of these stats."""
    shown = state.copy()
    for part in ("stats", "maxima"):
        if part in state:
            shown[part] = {stat: value for stat, value in state[part].items() if stat not in stats}
    return shown


def public_skill(skill: dict[str, Any]) -> dict[str, Any]:
    """Return what players other than the actor's owner are shown of one of its skills."""
    shown: dict[str, Any] = {field: skill[field] for field in PUBLIC_SKILL_FIELDS if field in skill}
    if skill["phase"] == "idle":
        # The state of an idle skill is the next step of its combo, which only the owner may know.
        shown.pop("state", None)
    return shown
