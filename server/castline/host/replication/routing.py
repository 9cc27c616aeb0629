"""Who is sent what, whatever the encoding.

Four rules hide things from a client, and all of them are applied here:

- The protocol gives each type of event an audience: everyone, only the actor's owner, or no client at all.
- A game's private stats are shown only to the owner of the actor that has them.
- Parts of a match's result are for the backend alone.
- In a game that hides actors, each side has a `SightView`, and is told nothing of an actor that it cannot see.

In a game with `interest`, what these rules let through is then narrowed to what is near each client.
"""

from collections.abc import Collection
from typing import Final

from castline.host.replication.interest import Interests
from castline.host.replication.report import TickReport
from castline.host.replication.view import View
from castline.host.replication.visibility import SEES_ALL, SEES_COMMON, SightView
from castline.host.seats.roster import Player
from castline.host.seats.seat import Seat
from castline.protocol.emitted import Emitted, MapEvent
from castline.protocol.events import SHOWN_TO_ALL, SHOWN_TO_OWNER, Event, State, public_state, without_stats
from castline.protocol.generated.compact import EffectEvent, StatEvent
from castline.sim.life import Side
from castline.sim.room import Room
from castline.sim.state.shown import actor_state, room_state

# Until a tick ends, a client holds the old state of an actor that has changed kind, and events of the new kind would
# not fit that state. The whole new state follows the tick, so only these events of the actor need to be sent.
_NOT_IN_A_STATE: Final = frozenset(("spawn", "despawn", "hit", "effect", "death", "revive", "respawn", "custom"))


class Router:
    """Decides which events and which parts of the state each seat of one room may have."""

    __slots__ = ("room", "_owners", "_sights", "_interests")

    def __init__(self, room: Room, owners: dict[str, Player]) -> None:
        self.room = room
        self._owners = owners
        self._sights: dict[Side, SightView] = {}
        self._interests: dict[SightView | None, Interests] = {}

    # Views

    def side_of(self, player: Player) -> Side | None:
        """The side whose view the player gets, or None in a game where everyone sees every actor."""
        if not self.room.game.hides_actors:
            return None
        actor = self.room.actors.get(player.actor or "")
        if actor is not None and self.is_owner(player, actor.id):
            return actor.side
        return SEES_ALL if player.actor is None and not player.is_guest else SEES_COMMON

    def has_own_view(self, seat: Seat) -> bool:
        """Whether interest applies to a seat, which it does if the seat has an actor or follows one."""
        space = self.room.game.space
        has_centre = seat.follows is not None or self.is_owner(seat.player, seat.actor or "")
        return space is not None and space.interest is not None and has_centre

    def view_for(self, seat: Seat) -> View | None:
        room, side = self.room, self.side_of(seat.player)
        if side is not None and side not in self._sights:
            self._sights[side] = SightView(room, side)
        sight = None if side is None else self._sights[side]
        if room.space is None or room.space.spec.interest is None or not self.has_own_view(seat):
            return sight
        if sight not in self._interests:
            self._interests[sight] = Interests(room, room.space, room.space.spec.interest, sight)
        own = room.actors.get(seat.actor or "") if self.is_owner(seat.player, seat.actor or "") else None
        return self._interests[sight].view_for(seat, own)

    def keep_views(self, in_use: Collection[View | None]) -> None:
        """Drops every other view, since a view costs time on each tick."""
        for interests in self._interests.values():
            for view in [view for view in interests.views.values() if view not in in_use]:
                interests.remove(view)
        self._interests = {sight: interests for sight, interests in self._interests.items() if interests.views}
        self._sights = {side: view for side, view in self._sights.items() if view in in_use or view in self._interests}

    def may_see(self, seat: Seat, actor: str) -> bool:
        """Whether an actor is in the room and in the sight of a welcomed seat's side, however far away it is."""
        sights = [sight for sight in self._sights.values() if self._looks_through(seat, sight)]
        return actor in (sights[0].actors if sights else self.room.actors)

    # States

    def is_owner(self, player: Player, actor: str) -> bool:
        return self._owners.get(actor) is player

    def actors_in(self, view: View | None) -> Collection[str]:
        return self.room.actors if view is None else view.actors

    def actor_state(self, report: TickReport, actor: str, view: View | None, viewer: Seat | None) -> State:
        """An actor's state as a view shows it. The private parts are left out unless `viewer` owns the actor."""
        state = self.owners_state(report, actor, view)
        return state if viewer is not None and self.is_owner(viewer.player, actor) else self.for_others(state)

    def owners_state(self, report: TickReport, actor: str, view: View | None) -> State:
        """An actor's state as a view shows it, with its private parts. Later ticks do not change the result."""
        if actor not in report.states:
            report.states[actor] = actor_state(self.room.actors[actor])
        state = report.states[actor]
        return state if view is None else view.state(state)

    def for_others(self, state: State) -> State:
        return public_state(state, self.room.game.private_stats)

    def room_state(self, view: View | None) -> State:
        state = room_state(self.room)
        if state["result"]:
            state["result"] = self._public_result(state["result"])
        for sight in self._sights.values():
            interests = self._interests.get(sight)
            if "walls" in state and (view is sight or (interests is not None and view in interests.views.values())):
                state = sight.walls.room_state(state)
        return state if view is None else view.room_state(state)

    # Events

    def route(self, events: list[Emitted]) -> TickReport:
        """Sorts a tick's events by audience, and leaves in each view the indexes of the events that it gets."""
        report = TickReport()
        if not self._sights and not self._interests:
            for event in events:
                self._sort(report, event)
            return report
        sights, groups = list(self._sights.values()), list(self._interests.values())
        # Sight cannot have changed on a tick when nothing happened.
        is_played = self.room.played == self.room.tick
        for sight in sights:
            sight.fresh = {}
            sight.indexes = [report.add_made(event) for event in sight.begin(self.room, events)] if is_played else []
        for interests in groups:
            interests.begin(report, events, is_played)
        report.unfiltered = unfiltered = []
        for event in events:
            first = len(report.events)
            self._sort(report, event)
            for index in range(first, len(report.events)):
                unfiltered.append(index)
                self._offer_to_views(report, index, sights)
        for sight in sights if is_played else ():
            for made in sight.end(self.room.tick):
                self._give(report, report.add_made(made), sight)
        for interests in groups:
            interests.end(report)
        return report

    def greetings(self, report: TickReport, customs: list[int], seat: Seat) -> list[Event]:
        """The custom events that a new seat gets from a tick that it was not yet in an audience for.

        The welcome's states stand in for that tick's other events. No state holds a custom event, so without these a
        join hook could not greet the player. `customs` has the indexes of the report's custom events.
        """
        greetings = []
        for index in customs:
            event, addressee = report.events[index].as_map(), report.private.get(index)
            is_public = addressee is None and index not in report.altered
            if not (is_public or addressee is seat):
                continue
            view = self.view_for(seat)
            if view is None:
                greetings.append(event)
            elif event["actor"] is None or event["actor"] in view.actors:
                greetings.append(view.masked(event))
            elif addressee is seat:
                greetings.append(view.masked({**event, "actor": None}))
        return greetings

    def _sort(self, report: TickReport, event: Emitted) -> None:
        """Adds an event to the report by its audience: every seat, only the actor's owner, or no client."""
        name = event.event
        if report.transformed and event.actor in report.transformed and name not in _NOT_IN_A_STATE:
            self._withhold(report, event.as_map())
        elif name in SHOWN_TO_OWNER or self._tells_private_stat(event):
            if (owner := self._owners.get(event.actor or "")) and owner.seat:
                report.private[len(report.events)] = owner.seat
                report.events.append(event)
            else:
                self._withhold(report, event.as_map())
        elif not isinstance(event, MapEvent):
            report.events.append(event)
        elif (name in SHOWN_TO_ALL and name != "result") or (name == "custom" and "to" not in event.fields):
            report.events.append(event)
            self._note_arrival_or_departure(report, event.fields)
        else:
            self._withhold(report, event.fields)

    def _tells_private_stat(self, event: Emitted) -> bool:
        secrets = self.room.game.private_stats
        return bool(secrets) and isinstance(event, (StatEvent, EffectEvent)) and event.stat in secrets

    def _note_arrival_or_departure(self, report: TickReport, event: Event) -> None:
        if event["event"] == "spawn":
            report.spawned[event["actor"]] = None
            if "was" in event:
                report.transformed.add(event["actor"])
        elif event["event"] == "despawn":
            report.spawned.pop(event["actor"], None)
            report.transformed.discard(event["actor"])
            # A later actor may be given the same id, and it must not be taken for this player's.
            self._owners.pop(event["actor"], None)

    def _withhold(self, report: TickReport, event: Event) -> None:
        """Keeps an event from clients in its present form.

        A result is sent without its private parts. A custom event with addressees is sent only to their owners, and
        without the list of addressees.
        """
        place_in_tick = len(report.events) - len(report.altered) + len(report.unshown)
        report.unshown.append((place_in_tick, event))
        if event["event"] == "result":
            report.add_made(self._public_result(event))
        for actor in event.get("to", ()):
            if (owner := self._owners.get(actor)) and owner.seat:
                without_addressees = {field: value for field, value in event.items() if field != "to"}
                report.private[report.add_made(without_addressees)] = owner.seat

    def _offer_to_views(self, report: TickReport, index: int, sights: list[SightView]) -> None:
        """Lets each side take the report's event at `index` as it is, take a censored copy, or pass it over."""
        if not sights:
            self._interests[None].offer(report, index)
        event, addressee = report.events[index], report.private.get(index)
        for sight in sights:
            if addressee is not None and not self._looks_through(addressee, sight):
                continue
            if (shown := sight.admit(event, addressee is not None)) is not None:
                self._give(report, report.index_of(shown, index), sight)

    def _looks_through(self, seat: Seat, sight: SightView) -> bool:
        return seat.view is sight or (sight in self._interests and seat in self._interests[sight].views)

    def _give(self, report: TickReport, index: int, sight: SightView) -> None:
        sight.indexes.append(index)
        if (interests := self._interests.get(sight)) is not None:
            interests.offer(report, index)

    def _public_result(self, result: Event) -> Event:
        """Returns a result without what is for the backend alone: `private`, private stats and hidden player ids."""
        game = self.room.game
        hidden: State = {} if game.match.shows_player_ids else {"player": None}
        shown = {field: value for field, value in result.items() if field != "private"}
        for field in ("actors", "left"):
            if field in result:
                shown[field] = [without_stats(actor, game.private_stats) | hidden for actor in result[field]]
        return shown
