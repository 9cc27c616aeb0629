"""Events as a room emits them, which is how they travel through the server until they are encoded.

A frequent event is a small object with one attribute for each field, which compiled code makes and reads without
hashing a key. Those classes are generated from the schema, in `generated/compact.py`. Any other event is a `MapEvent`.
Game code, scenarios and JSON clients get plain maps, from `as_map`.
"""

from collections.abc import Container
from typing import Any

from castline.protocol.events import REFERENCES, Event


class Emitted:
    """One event. The attributes here are all that it takes to decide who is sent most events."""

    event: str = ""
    tick: int = 0
    actor: str | None = None
    # These two name the other actors in the event. They are None if the event has no such field.
    target: str | None = None
    source: str | None = None

    def as_map(self) -> Event:
        raise NotImplementedError

    def masked(self, known: Container[str]) -> "Emitted":
        """Return a copy with null for a target or a source that is not among the `known` actors."""
        return self


class MapEvent(Emitted):
    """An event that has no class of its own. `as_map` gives the very map that it holds, and not a copy."""

    def __init__(self, fields: Event) -> None:
        self.fields = fields
        self.event = fields["event"]
        self.tick = fields["tick"]
        self.actor = fields["actor"]
        self.target = fields.get("target")
        self.source = fields.get("source")

    def as_map(self) -> Event:
        return self.fields

    def masked(self, known: Container[str]) -> Emitted:
        return MapEvent(without_unknown(self.fields, known))


def as_maps(events: list[Emitted]) -> list[Event]:
    return [event.as_map() for event in events]


def without_unknown(part: dict[str, Any], known: Container[str]) -> dict[str, Any]:
    """Copy an event or part of a state, with null for a target or a source that is not among the `known` actors."""
    return part | {field: None for field in REFERENCES if field in part and part[field] not in known}
