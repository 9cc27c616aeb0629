"""Interest: in a large room, a client is sent only what is near its body, and what it must always know.

Interest saves bytes and hides nothing on purpose. It narrows what the side's sight has already let through, so it can
never show a client more than sight does.

Every client has a view of its own, so offering each event to each view would cost events times clients. `Interests`
keeps the reverse index instead, from an actor to the few views that hold it.
"""

from math import floor
from typing import Final

from castline.game.geometry.distances import EDGE, is_gap_within, is_within
from castline.host.replication.report import TickReport
from castline.host.replication.view import View, came_into_view, last_spawns, left_view
from castline.host.seats.seat import Seat
from castline.protocol import limits
from castline.protocol.clock import ticks
from castline.protocol.emitted import Emitted, without_unknown
from castline.protocol.events import Event
from castline.sim.actor import Actor
from castline.sim.life import Side, living
from castline.sim.objects.world_object import Object
from castline.sim.room import Room
from castline.sim.space.space import Space

_BLOWS: Final = frozenset(("hit", "effect", "death", "revive"))


class InterestView(View):
    """What one seat is sent. The view is centred on the actor that the seat follows, or else on the seat's own."""

    __slots__ = ("seat", "own", "follows", "has_centre", "x", "y", "opponents")

    def __init__(self, seat: Seat, own: Actor | None) -> None:
        super().__init__()
        self.seat = seat
        self.own = own
        self.follows = seat.follows  # The id that the seat followed on the latest tick.
        # The centre stays where it last was once neither actor is in the side's sight.
        self.has_centre = False
        self.x = self.y = 0.0
        self.opponents: dict[Actor, int] = {}  # The other parties to recent blows, with the tick when each lapses.

    def reaches(self, x: float, y: float, radius: float, reach: float) -> bool:
        return is_gap_within(x - self.x, y - self.y, radius, reach)


class Interests:
    """The interest views of the seats that share one side's `sight`, which is None in a game that hides nothing.

    On each tick the router calls `begin`, then `offer` for each event that the side may see, and then `end`.
    """

    __slots__ = (
        "sight", "views", "_room", "_space", "_reach", "_leaving_reach", "_viewers", "_spawns", "_for_all",
        "_for_allies", "_object_strips", "_wide_objects", "_surveyed", "_is_resting",
    )  # fmt: skip

    def __init__(self, room: Room, space: Space, reach: float, sight: View | None) -> None:
        self.sight = sight
        self.views: dict[Seat, InterestView] = {}
        self._room = room
        self._space = space
        self._reach = reach
        self._leaving_reach = reach * limits.INTEREST_LEAVING_FACTOR
        self._viewers: dict[str, list[InterestView]] = {}  # The views whose clients know of an actor, by its id.
        self._spawns: dict[str | None, Emitted] = {}  # The spawns that bring actors to the side on this tick.
        self._is_resting = False  # Whether no view can change on this tick.
        # `_survey` works out the rest once in a tick, for all the views.
        self._surveyed = -2
        self._for_all: dict[str, Actor] = {}
        self._for_allies: dict[Side, dict[str, Actor]] = {}
        self._object_strips: dict[int, list[Object]] = {}
        self._wide_objects: list[Object] = []

    def view_for(self, seat: Seat, own: Actor | None) -> InterestView:
        view = self.views.get(seat)
        if view is None:
            view = self.views[seat] = InterestView(seat, own)
            self._survey()
            self._add_actors(view, self._recentre(view))
            view.objects = self._wanted_objects(view)
            for name in view.actors:
                self._show(view, name)
        return view

    def remove(self, view: InterestView) -> None:
        del self.views[view.seat]
        for name in view.actors:
            self._hide(view, name)

    def begin(self, report: TickReport, events: list[Emitted], is_played: bool) -> None:
        """Works out what each view holds now, and gives it the actors that entered or left it.

        `offer` shows or hides an actor that spawns or despawns, or that enters or leaves the side's sight.
        """
        for view in self.views.values():
            view.indexes, view.fresh = [], {}
        self._is_resting = not is_played and not any(
            view.opponents or view.follows != view.seat.follows for view in self.views.values()
        )
        if self._is_resting:
            return
        tick, visible = self._room.tick, self._visible_actors()
        by_sight = [] if self.sight is None else self.sight.indexes
        self._spawns = spawns = last_spawns([report.events[index] for index in by_sight] + events)
        self._survey()
        self._note_blows(events)
        for view in self.views.values():
            view.follows, view.known_objects = view.seat.follows, view.objects
            tied = self._recentre(view)
            view.objects = self._wanted_objects(view)
            for actor in self._drop_actors(view, tied):
                if visible.get(actor.id) is actor:
                    self._hide(view, actor.id)
                    view.indexes.append(report.add_made(left_view(tick, actor.id)))
            for actor in self._add_actors(view, tied):
                if actor.id not in spawns:
                    self._show(view, actor.id)
                    view.fresh[actor.id] = None
                    view.indexes.append(report.add_made(came_into_view(tick, actor)))
        for index in by_sight:
            self.offer(report, index)

    def offer(self, report: TickReport, index: int) -> None:
        """Gives the report's event at `index` to the views that it concerns."""
        event = report.events[index]
        name, actor = event.event, event.actor
        if (addressee := report.private.get(index)) is not None:
            if (view := self.views.get(addressee)) is not None:
                shown = view.censored(event) if view.knows(actor) else view.without_actor(event)
                view.indexes.append(report.index_of(shown, index))
        elif name == "object":
            _give(report, index, self._viewers_of_object(report, event.as_map()))
        elif actor is None:
            _give(report, index, list(self.views.values()))
        else:
            if name == "spawn":
                self._note_spawn(actor, event)
            if (viewers := self._viewers.get(actor)) is not None:
                _give(report, index, viewers)
                if name == "despawn":
                    for view in viewers.copy():
                        self._hide(view, actor)

    def end(self, report: TickReport) -> None:
        """Gives each view the objects that entered or left it."""
        if self._is_resting:
            return
        for view in self.views.values():
            for event in view.end(self._room.tick):
                view.indexes.append(report.add_made(event))

    # What is in view

    def _visible_actors(self) -> dict[str, Actor]:
        return self._room.actors if self.sight is None else self.sight.actors

    def _survey(self) -> None:
        """Lists the actors that are sent at any distance, and files the objects in strips as wide as a view's reach."""
        room, visible, side = self._room, self._visible_actors(), self._leaving_reach
        if self._surveyed == room.tick:
            return
        self._surveyed, self._for_all, self._for_allies = room.tick, {}, {}
        for kind, members in room.census.kinds.items():
            body = room.game.kinds[kind].body
            if body is None or body.is_sent_to_all:
                self._for_all |= {actor.id: actor for actor in members if actor.id in visible}
            elif body.is_sent_to_allies:
                for actor in members:
                    if actor.id in visible:
                        self._for_allies.setdefault(actor.side, {})[actor.id] = actor
        self._object_strips, self._wide_objects = {}, []
        for obj in (self._space.objects.live if self.sight is None else self.sight.objects).values():
            if obj.radius() > side / 2:
                self._wide_objects.append(obj)
            else:
                self._object_strips.setdefault(floor(obj.x / side), []).append(obj)

    def _subjects(self, view: InterestView) -> list[Actor]:
        """Returns the seat's own actor and then the actor that it follows, leaving out one that the side cannot see."""
        visible, own = self._visible_actors(), view.own
        subjects = [own] if own is not None and visible.get(own.id) is own else []
        if view.seat.follows is not None and (followed := visible.get(view.seat.follows)) is not None:
            subjects.append(followed)
        return subjects

    def _note_blows(self, events: list[Emitted]) -> None:
        """Holds in view, for a while, whoever struck a view's own or followed actor, or was struck by it."""
        blows = [event for event in events if event.event in _BLOWS and event.source is not None]
        if not blows:
            return
        room, visible = self._room, self._visible_actors()
        until = room.tick + ticks(limits.INTEREST_BLOW_SECONDS, room.game.tick_rate)
        views: dict[str, list[InterestView]] = {}
        for view in self.views.values():
            for subject in self._subjects(view):
                views.setdefault(subject.id, []).append(view)
        for event in blows:
            for one, other in (event.actor, event.source), (event.source, event.actor):
                if one is not None and other is not None and one in views and other in visible:
                    for view in views[one]:
                        view.opponents[visible[other]] = until

    def _recentre(self, view: InterestView) -> list[dict[str, Actor]]:
        """Moves the view's centre, and returns the groups of actors that belong in the view at any distance."""
        visible = self._visible_actors()
        if view.opponents:
            view.opponents = {actor: until for actor, until in view.opponents.items() if until > self._room.tick}
        groups, involved = [self._for_all], list(view.opponents)
        for subject in self._subjects(view):
            involved += _with_targets(subject)
            if subject.side in self._for_allies:
                groups.append(self._for_allies[subject.side])
            if subject.body is not None:
                view.has_centre, view.x, view.y = True, subject.body.x, subject.body.y
        if not view.has_centre and view.seat.follows is None:
            return [visible]  # A player who has never had a body has no place to be near.
        groups.append({actor.id: actor for actor in involved if visible.get(actor.id) is actor})
        return groups

    def _drop_actors(self, view: InterestView, tied: list[dict[str, Actor]]) -> list[Actor]:
        """Takes out of the view the actors that no longer belong in it, and returns them."""
        dropped = []
        for actor in view.actors.values():
            body = actor.body
            if body is not None and view.has_centre and view.reaches(body.x, body.y, body.radius, self._leaving_reach):
                stays = not actor.is_gone and (self.sight is None or actor.id in self.sight.actors)
            else:
                stays = any(group.get(actor.id) is actor for group in tied)
            if not stays:
                dropped.append(actor)
        for actor in dropped:
            del view.actors[actor.id]
        return dropped

    def _add_actors(self, view: InterestView, tied: list[dict[str, Actor]]) -> list[Actor]:
        """Puts in the view the actors that belong in it and are not there yet, and returns them."""
        held, added = view.actors, []
        if view.has_centre:
            for body in self._space.grid.around(view.x, view.y, self._reach):
                if view.reaches(body.x, body.y, body.radius, self._reach):
                    name = body.actor.id
                    if name not in held and (self.sight is None or name in self.sight.actors):
                        held[name] = body.actor
                        added.append(body.actor)
        for group in tied:
            for name, actor in group.items():
                if name not in held:
                    held[name] = actor
                    added.append(actor)
        return added

    def _wanted_objects(self, view: InterestView) -> dict[int, Object]:
        strips, side = self._object_strips, self._leaving_reach
        candidates = self._wide_objects.copy()
        if not view.has_centre:
            candidates += [obj for objects in strips.values() for obj in objects]
            return {obj.uid: obj for obj in candidates} if view.seat.follows is None else {}
        if strips:
            reach = 1.5 * side + EDGE  # An object in a strip has a radius of at most half a side.
            for strip in range(floor((view.x - reach) / side), floor((view.x + reach) / side) + 1):
                if (objects := strips.get(strip)) is not None:
                    for obj in objects:
                        if is_within(obj.x - view.x, obj.y - view.y, reach):
                            candidates.append(obj)
        return {
            obj.uid: obj
            for obj in candidates
            if view.reaches(obj.x, obj.y, obj.radius(), side if obj.uid in view.objects else self._reach)
        }

    # What the clients know

    def _show(self, view: InterestView, actor: str) -> None:
        view.shown.add(actor)
        self._viewers.setdefault(actor, []).append(view)

    def _hide(self, view: InterestView, actor: str) -> None:
        view.shown.remove(actor)
        self._viewers[actor].remove(view)
        if not self._viewers[actor]:
            del self._viewers[actor]

    def _note_spawn(self, actor: str, event: Emitted) -> None:
        """Shows a new actor to the views that want it. An actor that changed kind needs only a new state."""
        is_new = self._spawns.get(actor) is event
        for view in self.views.values():
            if actor in view.actors and (is_new or actor in view.shown):
                view.fresh[actor] = None
                if is_new:
                    self._show(view, actor)

    def _viewers_of_object(self, report: TickReport, event: Event) -> list[InterestView]:
        """Returns the views that get an object's event, and updates their `known_objects` to match."""
        uid, views = event["uid"], self.views.values()
        if event["change"] == "ended":
            return self._viewers_of_end(report, event)
        if event["change"] == "made":
            for view in views:
                if uid in view.objects:
                    view.known_objects[uid] = view.objects[uid]
        return [view for view in views if uid in view.known_objects]

    def _viewers_of_end(self, report: TickReport, event: Event) -> list[InterestView]:
        uid, has_landed, viewers = event["uid"], "by_sight" not in event, []
        x: float = event.get("x", 0.0)
        y: float = event.get("y", 0.0)
        for view in self.views.values():
            if uid in view.known_objects:
                del view.known_objects[uid]
                viewers.append(view)
            elif has_landed and view.has_centre and view.reaches(x, y, 0, self._reach):
                # A fast shot can come from outside and land within one tick, and its impact is still to be drawn.
                made = without_unknown({**event, "change": "made", "by_sight": True}, view.shown)
                view.indexes.append(report.add_made(made))
                viewers.append(view)
        return viewers


def _with_targets(actor: Actor) -> list[Actor]:
    """Returns an actor, its target, and the targets of the skills that it is running."""
    found = [actor] if actor.target is None else [actor, actor.target]
    for skill in actor.skills.skills.values():
        if skill.run is not None and (target := living(skill.run.aimed_at)) is not None:
            found.append(target)
    return found


def _give(report: TickReport, index: int, views: list[InterestView]) -> None:
    """Adds an event to these views. The views that need the same censored copy share it, so it is encoded once."""
    event = report.events[index]
    if event.target is None and event.source is None:
        for view in views:
            view.indexes.append(index)
        return
    # The index of the event as each view needs it, by whether the view knows its target and its source.
    places = {(True, True): index}
    for view in views:
        known = view.knows(event.target), view.knows(event.source)
        if known not in places:
            places[known] = report.add_altered(event.masked(view.shown))
        view.indexes.append(places[known])
