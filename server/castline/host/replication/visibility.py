"""Fog of war: what the clients of one side are shown, in a game where not every actor can be seen.

A client is told nothing about an actor or an object that its side cannot see, so a modified client has nothing to
reveal. `view.py` says how actors come into sight and leave it.
"""

from typing import Final

from castline.host.replication.known_walls import KnownWalls
from castline.host.replication.view import View, came_into_view, last_spawns, left_view
from castline.protocol.emitted import Emitted, MapEvent
from castline.protocol.events import Event
from castline.sim.actor import Actor
from castline.sim.life import Side
from castline.sim.objects.world_object import Object
from castline.sim.room import Room
from castline.sim.room_base import RoomBase

# These are the sides of viewers who have no actor. A real side is a team's name or an actor's order, which is never
# negative, so these cannot clash with one.
SEES_ALL: Final = -1  # A spectator with a ticket from the studio's backend sees everything.
# Any other viewer sees only what all the players can see. Otherwise a player could cheat by spectating.
SEES_COMMON: Final = -2


class SightView(View):
    """What one side can see of a room. It tracks what the side's clients know, and filters events for them.

    On each tick that was played, the router calls `begin`, then `admit` for each event in order, and then `end`.
    """

    __slots__ = ("side", "walls", "_last_spawns")

    def __init__(self, room: Room, side: Side) -> None:
        super().__init__()
        self.side = side
        self.actors, self.objects = self._visible(room)
        self.walls = KnownWalls(room, self._sides(room))
        self._last_spawns: dict[str | None, Emitted] = {}

    def begin(self, room: Room, events: list[Emitted]) -> list[Event]:
        """Works out what is in sight now, and returns a spawn or despawn for each actor that entered or left sight.

        These events are sent before the tick's own.
        """
        self.fresh, before, self.known_objects = {}, self.actors, self.objects
        self.actors, self.objects = now, _ = self._visible(room)
        self.walls.look(room, self._sides(room))
        self._last_spawns = last_spawns(events)
        self.shown, sight_events = set(before), []
        for name, actor in before.items():
            if name not in now and not actor.is_gone:
                self.shown.remove(name)
                sight_events.append(left_view(room.tick, name))
        for name, actor in now.items():
            if name not in before and name not in self._last_spawns:
                self.shown.add(name)
                self.fresh[name] = None
                sight_events.append(came_into_view(room.tick, actor))
        return sight_events

    def admit(self, event: Emitted, is_addressed: bool) -> Emitted | None:
        """Returns an event as this side may see it: unchanged, as a copy without unseen actors, or None.

        An event about an unseen actor is withheld, unless `is_addressed` says that it is meant for one of this side's
        seats. In that case it is sent without its actor.
        """
        if isinstance(event, MapEvent):
            self._note_spawn(event)
        if not self.knows(event.actor):
            return self.without_actor(event) if is_addressed else None
        return self.censored(event) if not isinstance(event, MapEvent) or self._follows(event) else None

    def _note_spawn(self, event: MapEvent) -> None:
        actor = event.actor
        if event.event != "spawn" or actor is None or actor not in self.actors:
            return
        # A spawn with `was` is a change of kind, which makes no new actor but does need a new state.
        if actor in self.shown if "was" in event.fields else self._last_spawns[actor] is event:
            self.shown.add(actor)
            self.fresh[actor] = None

    def _follows(self, event: MapEvent) -> bool:
        """Returns whether this side gets an event of the room or of an actor in sight, and notes what it tells."""
        name = event.event
        if name == "object":
            return self._shows_object(event.fields)
        if name == "wall":
            return self.walls.admits(event.fields)
        if name == "despawn":
            self.shown.remove(event.fields["actor"])
        # Even without its target, a `chain` would tell that an unseen actor is near.
        return name != "chain" or event.target in self.shown

    def end(self, tick: int) -> list[Event]:
        return super().end(tick) + self.walls.end(tick)

    def _shows_object(self, event: Event) -> bool:
        """Returns whether this side gets an object's event, and updates `known_objects` to match."""
        uid, known = event["uid"], self.known_objects
        if event["change"] == "made" and uid in self.objects:
            known[uid] = self.objects[uid]
        if event["change"] == "ended" and uid in known and self._sees_end(known[uid]):
            del known[uid]
            return True
        return uid in known and uid in self.objects

    def _sees_end(self, obj: Object) -> bool:
        """Whether the place where an object ended is in sight."""
        return all(_sees_object(side, obj) for side in self._sides(obj.origin.room))

    def _sides(self, room: RoomBase) -> list[Side]:
        """Returns the sides that must all see a thing for this view to show it. With no sides, all is shown."""
        if self.side == SEES_COMMON:
            return list(dict.fromkeys(actor.side for actor in room.actors.values() if actor.player is not None))
        return [] if self.side == SEES_ALL else [self.side]

    def _visible(self, room: Room) -> tuple[dict[str, Actor], dict[int, Object]]:
        """Returns the actors and the objects that are in sight now."""
        actors, objects = room.actors.copy(), room.space.objects.live.copy() if room.space else {}
        for side in self._sides(room):
            actors = {
                name: actor for name, actor in actors.items() if actor.side == side or room.sight.sees(side, actor)
            }
            objects = {uid: obj for uid, obj in objects.items() if _sees_object(side, obj)}
        if self.side == SEES_COMMON:
            actors = {name: actor for name, actor in actors.items() if not actor.is_hidden}
        return actors, objects


def _sees_object(side: Side, obj: Object) -> bool:
    return obj.origin.side == side or obj.origin.room.sight.covers(side, obj.x, obj.y, obj.radius())
