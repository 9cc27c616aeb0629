"""Decides which hooks to call, and when.

Most of what hooks listen for happens in the middle of a stage, where a hook's commands could change the very lists that
the stage is walking. So the call is queued in `noted`, and is made at the next settle. Some calls are queued by the
rules, and others are found by scanning the tick's events.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from castline.game.code.callbacks import Hook
from castline.game.code.plain import plain
from castline.game.specs.game import HOOKS
from castline.protocol.events import Event, plain_number
from castline.sim.actor import Actor
from castline.sim.animation.controllers import ActionController
from castline.sim.animation.layer import Layer
from castline.sim.code.calls import Calls
from castline.sim.room_base import RoomBase
from castline.sim.skills.actions import ActionState

_MOMENTS_OF_EVENTS: Final = ("phase", "spawn", "join", "respawn", "death", "revive", "hit", "status")


class Hooks:
    """The game's hooks for one room, and the calls to them that are waiting."""

    __slots__ = ("room", "calls", "table", "noted", "changed_actors", "_scanned", "_last_noted", "_noted_for")
    DERIVED: Final = ("table", "noted", "changed_actors", "_scanned", "_last_noted", "_noted_for")

    def __init__(self, room: RoomBase, calls: Calls) -> None:
        self.room = room
        self.calls = calls
        self.table = room.game.code.hooks
        # The queued work, by serial number. An item returns whether it ran any game code.
        self.noted: dict[int, Callable[[], bool]] = {}
        self._last_noted = 0
        # The serial numbers of the work that concerns each actor. Some of that work may have run already.
        self._noted_for: dict[Actor | None, list[int]] = {}
        # The actors with a changed stat that some hook listens to, by spawn order.
        self.changed_actors: dict[int, Actor] = {}
        self._scanned = 0  # How many of this tick's events have been scanned for hooks.

    def begin_tick(self) -> None:
        self._scanned = 0
        self.calls.begin_tick()

    def note(self, actor: Actor | None, work: Callable[[], bool]) -> None:
        """Queue work for the next settle, after the hooks for any events that have already happened."""
        self.scan_events()
        self._queue(actor, work)

    def _queue(self, actor: Actor | None, work: Callable[[], bool]) -> None:
        self._last_noted += 1
        self.noted[self._last_noted] = work
        self._noted_for.setdefault(actor, []).append(self._last_noted)

    def run_noted(self) -> bool:
        """Run one round of the queued work, and return whether any game code ran."""
        self.scan_events()
        if self.changed_actors:
            self._note_stats()
        if not self.noted:
            self._noted_for.clear()
            return False
        self.calls.round += 1
        ran = False
        for number in list(self.noted):
            # A despawn removes its actor's work from the queue in mid-round.
            if (work := self.noted.pop(number, None)) is not None:
                ran |= work()
        return ran

    def run_noted_for(self, actor: Actor) -> None:
        """Run the queued work of one actor now, because the actor is about to despawn."""
        self.scan_events()
        self._note_stats_of(actor)
        own = [self.noted.pop(number) for number in self._noted_for.pop(actor, []) if number in self.noted]
        for work in own:
            work()

    def call_now(self, moment: str, actor: Actor | None, fields: Event) -> None:
        if moment in self.table:
            event = {"tick": self.room.tick, "actor": actor.id if actor else None, **fields}
            self._call(self._matching(moment, actor, event), actor, event)

    def hears_action(self, actor: Actor, action: ActionState) -> bool:
        return bool(self._matching("action", actor, {"action": action.spec.name}))

    def note_clip(self, moment: str, controller: ActionController, layer: Layer, now: float) -> None:
        actor = controller.actor
        if layer.active.clip is not None:
            facts = {"controller": controller.name, "layer": layer.spec.name, "clip": layer.active.clip.name}
            if hooks := self._matching(moment, actor, facts):
                self._note_hooks(hooks, actor, {"event": moment, **facts, **layer.active.fields(now)})

    def note_event(self, moment: str, actor: Actor, fields: Event) -> None:
        if hooks := self._matching(moment, actor, fields):
            self._note_hooks(hooks, actor, {"event": moment, **fields})

    def note_update(self, controller: ActionController, now: float) -> None:
        for layer in controller.layers.values():
            self.note_clip("clip_state", controller, layer, now)
        facts = {"event": "controller_update", "controller": controller.name}
        if controller.asset and (hooks := self._matching("controller_update", controller.actor, facts)):
            self._note_hooks(hooks, controller.actor, facts)

    def hears_updates(self, controller: ActionController) -> bool:
        facts = {"controller": controller.name}
        if controller.asset and self._matching("controller_update", controller.actor, facts):
            return True
        return any(
            self._matching("clip_state", controller.actor, {**facts, "layer": name, "clip": layer.active.clip.name})
            for name, layer in controller.layers.items()
            if layer.active.clip is not None
        )

    def _matching(self, moment: str, actor: Actor | None, facts: dict[str, Any]) -> list[Hook]:
        if moment not in self.table:
            return []
        facts = {"kind": actor.kind.name if actor else None, **facts}
        return [hook for hook in self.table[moment] if hook.takes(facts)]

    def _note_hooks(self, hooks: list[Hook], actor: Actor, fields: Event) -> None:
        self.note(actor, partial(self._call, hooks, actor, {"tick": self.room.tick, "actor": actor.id, **fields}))

    def _call(self, hooks: list[Hook], actor: Actor | None, event: Event) -> bool:
        calls, ran = self.calls, False
        for hook in hooks:
            if not (actor and actor.is_gone) and calls.admits(hook.callback, actor):
                calls.call(hook.callback, actor, None, plain(event) if "data" in event else dict(event))
                ran = True
        return ran

    def scan_events(self) -> None:
        """Queue the hooks for the events that have been emitted since the last scan."""
        if not self.table:
            return
        events, start = self.room.events, self._scanned
        self._scanned = len(events)
        for emitted in events[start:]:
            name = emitted.event
            moment = "skill_added" if name == "skill" and emitted.as_map()["change"] == "added" else name
            if moment in self.table and (moment in _MOMENTS_OF_EVENTS or moment == "skill_added"):
                event = emitted.as_map()
                actor = self.room.actors.get(event["actor"])
                if actor is not None and (hooks := self._matching(moment, actor, event)):
                    self._queue(actor, partial(self._call, hooks, actor, event))

    def _note_stats(self) -> None:
        for order in sorted(self.changed_actors):
            self._note_stats_of(self.changed_actors[order])

    def _note_stats_of(self, actor: Actor) -> None:
        if self.changed_actors.pop(actor.order, None) is None or actor.is_gone:
            return
        readers = self.room.game.readers
        for stat, value in actor.stats.values.items():
            if readers[stat] & HOOKS and (previous := actor.heard_stats.get(stat, 0.0)) != value:
                actor.heard_stats[stat] = value
                facts = {"event": "stat", "stat": stat, "value": plain_number(value)}
                if hooks := self._matching("stat", actor, facts):
                    self._note_hooks(hooks, actor, {**facts, "previous": plain_number(previous)})
