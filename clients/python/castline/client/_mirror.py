"""The mirror is the client's copy of a room's state.

It starts from the welcome message, and each tick's events keep it up to date. It does no I/O and reads no clock, so
recorded frames can drive it as well as a socket.
"""

from copy import deepcopy
from typing import Any

from castline.client._actor import MirroredActor, MirroredGame, moved, with_cue
from castline.protocol.events import EVENT_FIELDS, OBJECT_FIELDS, Event, State
from castline.protocol.unpacking import Unpacker

_WALL_FIELDS = tuple(field for field in EVENT_FIELDS["wall"] if field not in ("change", "by_sight"))


class Mirror:
    """All that one client knows of one room."""

    def __init__(self, welcome: dict[str, Any]) -> None:
        self.welcome = welcome
        self.tick: int = welcome["tick"]
        self.ack: int | None = welcome.get("ack")
        self.actors: dict[str, MirroredActor] = {}
        self.room: State = deepcopy(welcome["room"])
        # The projectiles and areas, each with the tick on which it was at its stored position.
        self._objects = {state["uid"]: (state, self.tick) for state in self.room.pop("objects", ())}
        self._walls = {wall["uid"]: wall for wall in self.room.pop("walls", ())}
        # The player's own actor. This is None once that actor despawns, even if a new actor takes the same id.
        self.own: str | None = welcome["actor"] if welcome["has_actor"] else None
        # The actors that have despawned on this tick. All references to them are cleared in one pass over the room.
        self._gone: set[str] = set()
        self._game = MirroredGame(welcome["game"], welcome["tick_rate"])
        self._unpacker = Unpacker(welcome["game"]["names"], welcome.get("numbers", {}), self._playing)
        self._take_states(welcome["actors"])

    def apply(self, message: dict[str, Any] | list[Any]) -> list[Event]:
        """Apply a tick in either encoding, and return its events unpacked."""
        if isinstance(message, list):
            message = dict(zip(("tick", "events", "ack", "actors"), message, strict=False))
        self.tick = message["tick"]
        if message.get("ack") is not None:
            self.ack = message["ack"]
        events = []
        for packed in message["events"]:
            if event := self._unpacker.unpack(self.tick, packed):
                self._apply(event)
                events.append(event)
        self._forget_gone()
        self._take_states(message.get("actors", ()))
        return events

    def objects(self, tick: float) -> list[State]:
        return [moved(*self._objects[uid], tick, self._game.tick_rate) for uid in sorted(self._objects)]

    def walls(self) -> list[State]:
        return [deepcopy(self._walls[uid]) for uid in sorted(self._walls)]

    def _apply(self, event: Event) -> None:
        if event["event"] == "despawn":
            self.actors.pop(event["actor"], None)
            if event["actor"] == self.own:
                self.own = None
            self._gone.add(event["actor"])
        elif event["event"] == "spawn" and event["actor"] in self._gone:
            self._forget_gone()  # From here on, the id stands for a new actor.
        elif event["event"] == "object" and event["change"] == "ended":
            self._objects.pop(event["uid"], None)
        elif event["event"] == "object":
            kept = {field: event[field] for field in OBJECT_FIELDS if field in event}
            self._objects[event["uid"]] = kept, event["tick"]
        elif event["event"] == "wall" and event["change"] == "down":
            self._walls.pop(event["uid"], None)
        elif event["event"] == "wall":
            self._walls[event["uid"]] = {field: deepcopy(event[field]) for field in _WALL_FIELDS if field in event}
        elif event["event"] == "variable":
            self.room["variables"][event["variable"]] = event["value"]
        elif event["event"] == "room_phase":
            self.room.update(phase=event["phase"], ends=event["ends"])
        elif event["event"] == "result":
            self.room["result"] = deepcopy({key: event[key] for key in event if key not in ("event", "actor")})
        elif event["event"] == "cue" and event["actor"] is None:
            self.room["cues"] = with_cue(self.room["cues"], event)
        # An actor that appeared on this tick is not in the mirror yet. Its whole state comes after the tick's events.
        elif actor := self.actors.get(event.get("actor", "")):
            actor.apply(event)

    def _forget_gone(self) -> None:
        if self._gone:
            for actor in self.actors.values():
                actor.forget(self._gone)
            for state, _ in self._objects.values():
                if state["source"] in self._gone:
                    state["source"] = None
            self._gone.clear()

    def _take_states(self, states: list[State]) -> None:
        for state in states:
            self.actors[state["actor"]] = MirroredActor(self._game, state, state["actor"] == self.own, self.tick)

    def _playing(self, tick: int, actor: str, controller: str, layer: str) -> tuple[str | None, float, float]:
        return self.actors[actor].controllers[controller].playing(tick, layer)
