"""An actor: its parts, and what it needs to sleep."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from castline.game.expressions import Expression, Values
from castline.game.specs import (
    BLOCKERS,
    HOOKS,
    REPORT,
    SETTLE,
    TRANSITIONS,
    WATCHERS,
    Animation,
    Effect,
    Kind,
    StateSpec,
)
from castline.protocol.clock import NEVER
from castline.protocol.events import Event
from castline.sim.actions import Actions
from castline.sim.activators import Activators
from castline.sim.bot import Bot
from castline.sim.controllers import ActionController
from castline.sim.skills import SkillController
from castline.sim.stats import Stats
from castline.sim.world import ActorWorld

if TYPE_CHECKING:
    from castline.sim.room import Room

EVERYTHING: Final = SETTLE | BLOCKERS | TRANSITIONS | REPORT


class Actor:
    __slots__ = (
        "room", "id", "kind", "name", "order", "spawned", "target", "watchers", "stats", "actions", "skills",
        "activators", "controllers", "counters_held", "reported_stats", "reported_holders", "reported_target",
        "stale", "awake", "alarm", "world", "bot", "player", "is_leaving", "is_gone", "state", "heard_stats",
        "fate_ticks",
    )  # fmt: skip

    def __init__(self, room: Room, actor_id: str, kind: Kind, name: str | None, order: int) -> None:
        self.room = room
        self.id = actor_id
        self.kind = kind
        self.name = name
        self.order = order
        self.spawned = room.tick
        self.world = ActorWorld(room, order)
        self.target: Actor | None = None
        self.watchers: list[Actor] = []  # the actors that target this one
        self.stats = Stats(self)
        self.actions = Actions(self)
        self.skills = SkillController(self)
        self.activators = Activators(self)
        self.controllers: list[ActionController] = []
        self.counters_held = [False] * len(kind.counters)
        self.reported_stats: Values = {}
        self.reported_holders: dict[str, StateSpec] = {}
        self.reported_target: Actor | None = None
        self.stale = 0  # the stages that must look at it again, as the bits in `specs`
        self.awake = False
        self.alarm = NEVER
        self.bot: Bot | None = None
        self.player: str | None = None
        self.is_leaving = False  # while code hears of its despawn
        self.is_gone = False
        self.state: dict[str, Any] = {}  # game code's own
        self.heard_stats: Values = {}  # as hooks were last told
        self.fate_ticks = [NEVER] * len(kind.fates)

    def emit(self, event: str, fields: Event) -> None:
        self.room.events.append({"tick": self.room.tick, "event": event, "actor": self.id, **fields})

    def target_values(self) -> Values | None:
        return None if self.target is None else self.target.stats.values

    def evaluate(self, expression: Expression, target: Actor | None) -> float:
        return expression.evaluate(self.stats.values, None if target is None else target.stats.values, self.world)

    def give(self, effects: tuple[Effect, ...], target: Actor | None) -> None:
        for effect in effects:
            if effect.to == "self":
                self.stats.land(effect, self.stats.values, None if target is None else target.stats.values)
            elif target is not None or effect.to == "room":
                self.room.queue.append((effect, self.stats.values.copy(), target))

    def set_target(self, target: Actor | None) -> None:
        if self.target is not None:
            self.target.watchers.remove(self)
        self.target = target
        if target is not None:
            target.watchers.append(self)
        self.mark(EVERYTHING)

    def forget(self, gone: Actor) -> None:
        """Drops an actor that has despawned as the target of anything."""
        if self.target is gone:
            self.room.wake(self)
            self.set_target(None)
        skills = self.skills.skills.values()
        requests = [*(skill.request for skill in skills), *(order.request for order in self.activators.orders)]
        for request in requests:
            if request is not None and request.target is gone:
                request.target = None
        for skill in skills:
            if skill.run is not None and skill.run.target is gone:
                skill.run.target = None

    def controller(self, name: str | None) -> ActionController | None:
        """With no name, its first."""
        for controller in self.controllers:
            if name is None or controller.name == name:
                return controller
        return None

    def controller_for(self, animation: Animation | None) -> ActionController | None:
        return None if animation is None else self.controller(animation.controller)

    def test_counters(self) -> list[tuple[Effect, ...]]:
        """The effects of those that hold now and did not at their last test. It also times a respawn or despawn."""
        firing = []
        for index, counter in enumerate(self.kind.counters):
            holds = self.evaluate(counter.when, self.target) != 0
            if holds and not self.counters_held[index]:
                firing.append(counter.effects)
            self.counters_held[index] = holds
        for index, fate in enumerate(self.kind.fates):
            if not self.evaluate(fate.when, self.target):
                self.fate_ticks[index] = NEVER
            elif self.fate_ticks[index] == NEVER:
                self.fate_ticks[index] = self.room.tick + max(1, fate.after)
        return firing

    def stat_changed(self, name: str) -> None:
        readers = self.room.game.readers[name]
        self.mark(readers)
        if readers & HOOKS:
            self.room.hooks.restatted[self.order] = self
        if readers & WATCHERS:
            for watcher in self.watchers:
                watcher.mark(EVERYTHING)

    def mark(self, stages: int) -> None:
        self.stale |= stages
        if stages & SETTLE:
            self.room.unsettled = True

    def rouse(self) -> None:
        """Wakes it with nothing taken on trust, so that every stage looks at all of it."""
        self.room.wake(self)
        self.mark(EVERYTHING)
        self.stats.due = self.skills.due = self.room.tick
        self.actions.active = list(self.actions.states)

    def plan(self) -> int:
        """The next tick on which it does anything unasked."""
        due = min(self.stats.due, self.skills.plan(), self.activators.plan())
        if self.stale:
            return self.room.tick + 1
        if self.bot is not None:
            due = min(due, self.bot.due)
        if self.fate_ticks:
            due = min(due, *self.fate_ticks)
        for controller in self.controllers:
            if controller.due < due:
                due = controller.due
        return max(due, self.room.tick + 1)
