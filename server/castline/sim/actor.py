"""An actor, which ties its parts together, and the dirty flags that spare it needless work.

**Dirty flags.** `Actor.dirty` has one bit for each kind of work that a change can call for: testing counters and
interrupts (SETTLE), recomputing blockers (BLOCKERS), testing animation transitions (TRANSITIONS) and reporting changes
(REPORT). The compiler works out which kinds of work read each stat (`Game.readers`), and a change to the stat sets
those bits. A stage does its work only for the actors whose bit is set, and then clears the bit. Setting too many bits
costs only time, but missing one changes the game.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, Final

from castline.game.expressions.nodes import Expression, Subject, Values
from castline.game.specs.effects import Effects
from castline.game.specs.game import (
    BLOCKERS,
    COUNTED,
    HOOKS,
    REPORT,
    SETTLE,
    TRANSITIONS,
    WATCHERS,
    Animation,
    Counter,
    Kind,
    StateSpec,
)
from castline.protocol.clock import NEVER
from castline.protocol.events import Event, Number
from castline.sim.ai.bot import Bot
from castline.sim.animation.controllers import ActionController
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.effects import land
from castline.sim.combat.sources import Sources
from castline.sim.combat.stats import Stats
from castline.sim.combat.statuses import Statuses
from castline.sim.combat.timers import Timers
from castline.sim.life import Life, Side, life_of, load_life, save_life
from castline.sim.looks import Look
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.skills.actions import Actions
from castline.sim.skills.activators import Activators, Order
from castline.sim.skills.controller import SkillController
from castline.sim.space.body import Body

if TYPE_CHECKING:
    from castline.sim.room_base import RoomBase

EVERYTHING: Final = SETTLE | BLOCKERS | TRANSITIONS | REPORT
_SAVED: Final = ("spawned", "counters_held", "fate_ticks", "player", "state")
_SAVED_IF_SET: Final = ("is_seated", "is_ready", "loadout", "data", "private_data")


class Actor(Subject):
    """One character or thing in a room, with its stats, statuses, skills, body and animation controllers."""

    __slots__ = (
        "room", "id", "kind", "name", "order", "spawned", "target", "watchers", "stats", "actions", "skills",
        "activators", "controllers", "counters_held", "reported_stats", "reported_holders", "reported_target",
        "dirty", "awake", "alarm", "world", "bot", "player", "is_leaving", "is_gone", "state", "heard_stats",
        "fate_ticks", "team", "side", "timers", "statuses", "body", "is_hidden", "sight", "spotter", "reported_maxima",
        "sources", "life", "look", "is_dead", "may_revive", "summoner", "summons", "is_seated", "is_ready", "loadout",
        "data", "private_data",
    )  # fmt: skip
    DERIVED: Final = (
        "world", "watchers", "dirty", "awake", "alarm", "is_leaving", "is_gone", "spotter", "reported_stats",
        "reported_maxima", "reported_holders", "reported_target", "heard_stats", "look", "may_revive",
    )  # fmt: skip

    def __init__(
        self,
        room: RoomBase,
        actor_id: str,
        kind: Kind,
        name: str | None,
        order: int,
        team: str | None,
        summoner: Actor | None,
    ) -> None:
        self.room = room
        self.id = actor_id
        self.kind = kind
        self.name = name
        self.order = order  # The actor's place in spawn order. Unlike an id, it is never used again.
        self.spawned = room.tick
        self.team = team
        self.side: Side = team if team is not None else order if summoner is None else summoner.side
        self.life = Life(self, order, kind.name, self.side)
        self.summoner = summoner
        self.summons: list[Actor] = []  # The actors that this one has summoned, oldest first.
        if summoner is not None:
            summoner.summons.append(self)
            self.life.patron = summoner.life.patron or summoner.life
        self.world = Origin(room, self.life, None)  # The context for conditions, which have no source.
        self.is_dead = False  # Whether the kind's `dies_when` has killed the actor.
        self.may_revive = False  # Set from when a reviving effect lands until `dies_when` is next tested.
        self.target: Actor | None = None
        self.watchers: dict[Actor, None] = {}  # The actors that target this one.
        self.values = self.seen = {}
        self.look: Look | None = None
        self.stats = Stats(self, self.values)
        self.stats.declare_kinds()
        self.sources = Sources(self)
        self.timers = Timers(self)
        self.statuses = Statuses(self)
        self.actions = Actions(self)
        self.skills = SkillController(self)
        self.activators = Activators(self)
        self.controllers: list[ActionController] = []
        self.body = Body(self, room.space, kind.body) if kind.body and room.space else None
        self.is_hidden = False
        self.sight = inf
        self.spotter: Actor | None = None  # The last actor to see this one. Sight checks try that actor first.
        self.counters_held = [False] * len(kind.counters)  # Whether each counter held at its last test.
        # What clients were last told. The report stage sends whatever differs from these four.
        self.reported_stats: Values = {}
        self.reported_maxima: dict[str, Number] = {}
        self.reported_holders: dict[str, StateSpec] = {}
        self.reported_target: Actor | None = None
        self.dirty = 0  # The dirty flags.
        self.awake = False
        self.alarm = NEVER  # The tick on which the room will wake the actor.
        self.bot: Bot | None = None
        self.player: str | None = None
        self.is_seated = False  # Whether the actor is in a player's seat, be it played by that player or by a bot.
        self.is_ready = False
        # The stats and skills that the player joined with, and the kind that the player joined as or chose last.
        self.loadout: Saved | None = None
        self.data: Saved | None = None  # What the player joined with for clients to show, such as a skin.
        self.private_data: Saved | None = None  # What the player joined with for game code alone.
        self.is_leaving = False  # Set when a despawn begins, while hooks can still read the actor.
        self.is_gone = False
        self.state: dict[str, Any] = {}  # Plain data that game code keeps for this actor.
        self.heard_stats: Values = {}  # The values that stat hooks were last told of.
        self.fate_ticks = [NEVER] * len(kind.fates)  # When each of the kind's `respawn` and `despawn` rules is due.

    def emit(self, event: str, fields: Event) -> None:
        self.room.emit(event, self, fields)

    def introduction(self) -> Event:
        """Return the fields of the actor's `spawn` event."""
        fields = ("kind", self.kind.name), ("name", self.name), ("team", self.team)
        return {field: value for field, value in fields if value is not None}

    def evaluate(self, expression: Expression, target: Actor | None) -> float:
        return expression.evaluate(self.values, target, self.world)

    def origin(self, skill: str | None) -> Origin:
        """Return a context for effects of which this actor is both the owner and the source."""
        return Origin(self.room, self.life, self.life, skill)

    def own_origin(self) -> Origin:
        """Return the context for effects that come from a command or a spawn. Those of one round land in order."""
        origin = self.origin(None)
        origin.giver = self
        return origin

    def origin_from(self, source: Life | None, skill: str | None) -> Origin:
        """Return a context in which changes to this actor are credited to `source`, such as the giver of a poison."""
        origin = self.origin(skill)
        origin.source, origin.blames_source = source, True
        return origin

    def give(self, effects: Effects, target: Actor | None, origin: Origin) -> None:
        """Give effects that this actor owns.

        Immediate effects land now, and the rest are queued for the next settle.
        """
        for effect in effects:
            if effect.is_immediate:
                land(effect, self.values, target, origin)
            elif target is not None or effect.to != "target":
                self.room.queue.append((effect, self.values.copy(), life_of(target), origin))
        if self.room.rounds.owed:
            self.room.rounds.spend()

    def set_target(self, target: Actor | None) -> None:
        if self.target is not None:
            del self.target.watchers[self]
        self.target = target
        if target is not None:
            target.watchers[self] = None
        self.mark(EVERYTHING)
        if self.body is not None:
            self.body.reach = None
            self.body.request_update()

    def controller(self, name: str | None) -> ActionController | None:
        """Return the animation controller with this name, or the actor's first controller if `name` is None."""
        for controller in self.controllers:
            if name is None or controller.name == name:
                return controller
        return None

    def controller_for(self, animation: Animation | None) -> ActionController | None:
        return None if animation is None else self.controller(animation.controller)

    def test_counters(self) -> list[Counter]:
        """Return the counters whose conditions have become true since the last test.

        This also starts or cancels the countdown of each `respawn` and `despawn` rule.
        """
        firing, self.sources.untested = [], -1
        for index, counter in enumerate(self.kind.counters):
            holds = self.evaluate(counter.when, self.target) != 0
            if holds and not self.counters_held[index]:
                firing.append(counter)
            self.counters_held[index] = holds
        for index, fate in enumerate(self.kind.fates):
            if not self.evaluate(fate.when, self.target):
                self.fate_ticks[index] = NEVER
            elif self.fate_ticks[index] == NEVER:
                self.fate_ticks[index] = self.room.tick + max(1, fate.after)
        return firing

    def fire(self, counter: Counter) -> None:
        source, skill = self.sources.behind(counter.causes)
        if source is not None and (present := source.present()) is not None:
            source = present.life  # A kill still scores for a killer who has respawned since.
        self.give(counter.effects, self.target, self.origin_from(source, skill))

    def changed(self, readers: int) -> None:
        """Set the dirty flags in `readers`. If WATCHERS is among them, also dirty the actors that target this one."""
        self.mark(readers)
        if readers & WATCHERS:
            for watcher in self.watchers:
                watcher.mark(EVERYTHING)
        if readers & COUNTED:
            self.room.recount()

    def stat_changed(self, name: str) -> None:
        readers = self.room.game.readers[name]
        self.dirty |= readers
        if readers & (SETTLE | WATCHERS | COUNTED):
            self.changed(readers)
        if readers & HOOKS:
            self.room.code.note_stat_change(self)

    def mark(self, stages: int) -> None:
        """Set dirty flags. The caller must already have woken the actor."""
        self.dirty |= stages
        if stages & SETTLE:
            self.room.unsettled[self] = None

    def wake_dirty(self) -> None:
        """Wake the actor and mark all of it dirty, so that every stage evaluates it again."""
        self.room.wake(self)
        self.mark(EVERYTHING)
        self.timers.due = self.skills.due = self.room.tick
        self.actions.active = list(self.actions.states)

    def plan(self) -> int:
        """Return the next tick on which the actor has work of its own. The actor may sleep until then."""
        soonest, due = self.room.tick + 1, self.skills.plan()
        if self.dirty or due <= soonest:
            return soonest
        if self.timers.due < due:
            due = self.timers.due
        if self.actions.waiting or self.actions.active or self.activators.orders or self.kind.repeats:
            due = min(due, self.activators.plan())
        if self.bot is not None:
            due = min(due, self.bot.due)
        for tick in self.fate_ticks:
            due = min(due, tick)
        for controller in self.controllers:
            if controller.due < due:
                due = controller.due
        return due if due > soonest else soonest

    # Each of the methods below passes the work on to the actor's parts.

    def drop_other_lives(self) -> None:
        """Let go of other actors after a despawn, so that a chain of actors that have left cannot stay in memory."""
        self.statuses.held, self.timers.periodics, self.activators.orders, self.spotter = [], [], [], None
        self.sources.reset()

    def release_inputs(self) -> None:
        if self.body is not None:
            self.body.space.paths.cancel(self)
        self.actions.release()
        self.activators.orders += [Order(skill, None) for skill in self.skills.skills]

    def _begin_life(self) -> None:
        patron = self.life.patron
        self.life.end()
        self.life = Life(self, self.order, self.kind.name, self.side)
        self.life.patron = patron
        self.world = Origin(self.room, self.life, None)
        self.is_dead = self.may_revive = False

    def take_parts_of(self, kind: Kind) -> None:
        """Begin a new life with the bare parts of another kind. `lifecycle.become` does the rest."""
        room = self.room
        self.kind, self.spawned = kind, room.tick
        self._begin_life()
        self.values = self.seen = {}
        self.stats = Stats(self, self.values)
        self.stats.declare_kinds()
        self.sources, self.timers = Sources(self), Timers(self)
        self.actions, self.skills, self.activators = Actions(self), SkillController(self), Activators(self)
        self.controllers = []
        self.body = Body(self, room.space, kind.body) if kind.body and room.space else None
        self.sight = inf
        self.counters_held = [False] * len(kind.counters)
        self.fate_ticks = [NEVER] * len(kind.fates)

    def reset(self) -> None:
        """Begin a new life in the state in which the actor spawned, and announce it. No skill may be running."""
        self._begin_life()
        self.statuses.reset()
        self.sources.reset()
        self.stats.reset()
        self.timers.reset()
        if self.body is not None:
            self.body.reset()
        self.actions.reset()
        self.skills.reset()
        self.counters_held = [False] * len(self.counters_held)
        self.fate_ticks = [NEVER] * len(self.fate_ticks)
        self.emit("respawn", {})
        for controller in self.controllers:
            controller.reset()
        self.wake_dirty()

    def save(self) -> Saved:
        return {
            **save_fields(self, ("id", "name", "order", "team", *_SAVED)),
            **{name: value for name, value in save_fields(self, _SAVED_IF_SET).items() if value},
            **({"summoner": self.summoner.id, "patron": save_life(self.life.patron)} if self.summoner else {}),
            "kind": self.kind.name,
            "target": None if self.target is None else self.target.id,
            **self.stats.save(),
            **self.timers.save(),
            **self.sources.save(),
            **self.statuses.save(),
            "body": self.body.save() if self.body else None,
            **self.actions.save(),
            **self.skills.save(),
            **self.activators.save(),
            "bot": self.bot.save() if self.bot else None,
            "controllers": [controller.save() for controller in self.controllers],
        }

    def load(self, saved: Saved) -> None:
        """Restore the actor from its snapshot. The room's other actors must exist by now, as parts refer to them."""
        load_fields(self, (*_SAVED, *_SAVED_IF_SET), saved)
        self.is_seated |= self.player is not None
        self.life.patron = load_life(self.room, saved.get("patron"))
        self.set_target(self.room.actors.get(saved["target"]))
        self.stats.load(saved)
        self.is_dead = self.kind.death is not None and self.values[self.kind.death.stat] != 0
        self.timers.load(saved)
        self.sources.load(saved)
        self.statuses.load(saved)
        if self.body is not None:
            self.body.load(saved["body"])
        self.actions.load(saved)
        self.skills.load(saved)
        self.activators.load(saved)
        if saved["bot"]:
            self.bot = Bot(self)
            self.bot.load(saved["bot"])
        for spec, fields in zip(self.kind.controllers, saved["controllers"], strict=True):
            self.controllers.append(controller := ActionController(self, spec, fields["uid"]))
            controller.load(fields)
