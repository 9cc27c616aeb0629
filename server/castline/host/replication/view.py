"""The part of a room that some clients are shown, where sight or interest keeps the rest from them.

An actor that comes into view is sent as a `spawn` event with its state, and one that leaves as a `despawn`. Both are
marked `by_sight`, as are the matching events for objects. Where an event or a state names an actor that is out of view
as its target or source, the name is replaced with null.
"""

from collections.abc import Collection
from typing import Any

from castline.protocol.emitted import Emitted, MapEvent, without_unknown
from castline.protocol.events import Event, State
from castline.sim.actor import Actor
from castline.sim.life import life_of, shown_id
from castline.sim.objects.world_object import Object


class View:
    """What some clients know of a room. `SightView` and `InterestView` each have their own rule for what is in view."""

    __slots__ = ("actors", "objects", "indexes", "fresh", "shown", "known_objects")

    def __init__(self) -> None:
        # These two are in view at the end of the latest tick.
        self.actors: dict[str, Actor] = {}
        self.objects: dict[int, Object] = {}
        self.indexes: list[int] = []  # The indexes, in the tick's report, of the events that these clients get.
        self.fresh: dict[str, None] = {}  # The actors whose whole states are sent with this tick.
        # The clients know of these two as of the event that is being filtered.
        self.shown: set[str] = set()
        self.known_objects: dict[int, Object] = {}

    def masked(self, part: dict[str, Any]) -> dict[str, Any]:
        """Returns a copy of an event or of part of a state, with null for any target or source that is out of view."""
        return without_unknown(part, self.actors)

    def censored(self, event: Emitted) -> Emitted:
        """Returns the event itself if the clients know every actor that it refers to, and otherwise a masked copy."""
        return event if self.knows(event.target) and self.knows(event.source) else event.masked(self.shown)

    def knows(self, actor: str | None) -> bool:
        return actor is None or actor in self.shown

    def without_actor(self, event: Emitted) -> Emitted:
        """Returns a copy of an event that is addressed to a client who cannot see the event's actor."""
        return MapEvent(self.masked({**event.as_map(), "actor": None}))

    def state(self, state: State) -> State:
        """Returns an actor's state with every reference to an actor that is out of view replaced by null."""
        shown = self.masked(state) | {"skills": {name: self.masked(skill) for name, skill in state["skills"].items()}}
        return shown | {"statuses": list(map(self.masked, state["statuses"]))} if "statuses" in state else shown

    def room_state(self, state: State) -> State:
        """Returns the room's state with only the objects that are in view."""
        if "objects" not in state:
            return state
        return state | {"objects": [self.masked(shown) for shown in state["objects"] if shown["uid"] in self.objects]}

    def end(self, tick: int) -> list[Event]:
        """Returns events for the objects that entered or left the view, to be sent after the tick's own events.

        An object whose source has just come into view is sent again, because its source had been shown as null.
        """
        events: list[Event] = []
        known, fresh = self.known_objects, self.fresh
        for uid, obj in known.items():
            if uid not in self.objects:
                events.append(_object_event(tick, "ended", {"uid": uid, "name": obj.spec.name, "by_sight": True}))
        for uid, obj in self.objects.items():
            if uid not in known:
                events.append(_object_event(tick, "made", {**self.masked(obj.shown()), "by_sight": True}))
            elif fresh and shown_id(obj.origin.owner) in fresh and obj.started < tick:
                events.append(_object_event(tick, "changed", obj.shown()))
        # An actor that refers to a newly visible actor had that reference shown as null, so its state is sent again.
        if fresh:
            self.fresh = fresh | {name: None for name, actor in self.actors.items() if _names_any(actor, fresh)}
        return events


def came_into_view(tick: int, actor: Actor) -> Event:
    return {"tick": tick, "event": "spawn", "actor": actor.id, **actor.introduction(), "by_sight": True}


def left_view(tick: int, actor: str) -> Event:
    return {"tick": tick, "event": "despawn", "actor": actor, "by_sight": True}


def last_spawns(events: list[Emitted]) -> dict[str | None, Emitted]:
    """Returns each id's last spawn among a tick's events, which is the spawn of the actor that now has the id."""
    return {event.actor: event for event in events if event.event == "spawn" and "was" not in event.as_map()}


def _object_event(tick: int, change: str, fields: dict[str, Any]) -> Event:
    return {"tick": tick, "event": "object", "actor": None, "change": change, **fields}


def _names_any(actor: Actor, names: Collection[str]) -> bool:
    """Whether any of `names` is the actor's target, a running skill's target, or the source of a status."""
    if shown_id(life_of(actor.target)) in names:
        return True
    for skill in actor.skills.skills.values():
        if skill.run is not None and shown_id(skill.run.aimed_at) in names:
            return True
    return any(shown_id(status.source) in names for status in actor.statuses.held)
