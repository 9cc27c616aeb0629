"""The part of a room that its actors, commands and game code may use, and the bookkeeping that lets actors sleep.

`Room` adds the stages of a tick to this class. Nothing else in the simulation imports `Room`.

**Sleeping.** Most actors have nothing to do on most ticks, so the stages of a tick visit only the actors that are
awake. At the end of a tick, each of those works out the next tick on which it would do something by itself, such as end
a cooldown (`Actor.plan`). The room sets an alarm for that tick and puts the actor to sleep. A sleeping actor costs
nothing until its alarm rings, a command names it or an effect lands on it. So code that changes an actor from outside
must call `wake` first.

A *restless* actor has a rule that reads something that changes without notice, such as `random()` or `room.time`. The
room wakes it on every tick. An actor whose rule counts the actors in a zone is restless only for the rest of a tick in
which that count may have changed.

Sleeping must never change the game. With `sleeps=False` a room evaluates every actor in full on every tick, and a
property test checks that the two rooms give the same events.
"""

from typing import ClassVar

from castline.game.specs.effects import Effects
from castline.game.specs.game import Game
from castline.protocol.clock import NEVER
from castline.protocol.emitted import Emitted, MapEvent
from castline.protocol.events import Event
from castline.protocol.limits import RoomLimits
from castline.sim.actor import EVERYTHING, Actor
from castline.sim.census import Census
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.postponing import Postponed
from castline.sim.dice import Dice
from castline.sim.game_code import GameCode
from castline.sim.life import Life
from castline.sim.looks import Looks
from castline.sim.match import Match
from castline.sim.settling.rounds import Queued, Rounds
from castline.sim.space.sight import Sight
from castline.sim.space.space import Space


class RoomBase:
    """The state that everything in one room shares.

    This is a class and not a `typing.Protocol`, so that compiled code reads its attributes directly.
    """

    __slots__ = (
        "game", "seed", "max_actors", "limits", "tick", "animated", "actors", "spawns", "uids", "events", "queue",
        "unsettled", "spent_triggers", "runs_code", "dice", "space", "sight", "match", "code", "rounds", "looks",
        "postponed", "regranted", "census", "_awake", "_in_order", "_alarms", "_restless", "_all_dirty",
        "_counting", "_recounting",
    )  # fmt: skip
    DERIVED: ClassVar[tuple[str, ...]] = (
        "limits", "events", "queue", "unsettled", "spent_triggers", "_awake", "_in_order", "_alarms", "_restless",
        "postponed", "regranted", "_all_dirty", "_counting", "_recounting",
    )  # fmt: skip

    code: GameCode

    def __init__(self, game: Game, seed: int, max_actors: int, limits: RoomLimits) -> None:
        self.game = game
        self.seed = seed
        self.max_actors = max_actors
        self.limits = limits
        self.tick = -1  # The tick that is running, or else the last one that ran.
        self.animated = -1  # The last tick whose animation stage is over.
        self.actors: dict[str, Actor] = {}
        self.census = Census()
        self.spawns = 0  # How many actors have spawned, which is the next actor's `order`.
        self.uids = 0  # The last uid that was given to an animation controller.
        self.events: list[Emitted] = []
        self.queue: list[Queued] = []  # The effects that wait for the next settle round.
        self.postponed: list[Postponed] = []  # The effects that wait until the queue is empty.
        self.regranted: dict[int, Actor] = {}  # The actors whose statuses may now grant other skills, by spawn order.
        self.rounds = Rounds(self)
        self.looks = Looks()
        self.unsettled: dict[Actor, None] = {}  # The actors that are marked SETTLE.
        # The triggers that transitions took on this tick. They are cleared only after every layer has seen them.
        self.spent_triggers: list[tuple[Actor, str]] = []
        self.runs_code = bool(game.code.hooks)  # Whether the game has hooks, or the room has ever started a script.
        self.dice = Dice(seed)
        self._awake: list[Actor] = []
        self._in_order = True  # Whether `_awake` is sorted in spawn order, and holds no actor that is gone.
        self._alarms: dict[int, dict[int, Actor]] = {}  # The actors to wake on each tick, by their `order`.
        self._restless: dict[int, Actor] = {}
        # The actors that wait for a `recount`, and those that one has made restless on this tick.
        self._counting: dict[int, Actor] = {}
        self._recounting: dict[int, Actor] = {}
        self._all_dirty = False  # Set from `dirty_all` until any actor's dirty flag is cleared.
        self.space = None if game.space is None else Space(self, game.space)
        self.sight = Sight(self)
        self.match = Match(self)

    def emit(self, event: str, actor: Actor | None, fields: Event) -> Event:
        """Emit an event that has no class of its own. The caller may go on filling in the map that this returns."""
        emitted = {"tick": self.tick, "event": event, "actor": actor.id if actor else None, **fields}
        self.events.append(MapEvent(emitted))
        return emitted

    def queue_effects(self, effects: Effects, origin: Origin, target: Life | None) -> None:
        """Queue effects for the next settle round.

        Effects on the owner are queued too, so that a loop of reactions stops at `SETTLE_ROUNDS` instead of recursing.
        """
        own = origin.owners_values()
        self.queue += [(effect, own, target, origin) for effect in effects]

    def wake(self, actor: Actor) -> None:
        """Give the actor a turn in each of the stages that remain of this tick."""
        if actor.awake:
            return
        actor.awake = True
        self._awake.append(actor)
        self._in_order = False
        if self.game.watches_targets and actor.watchers:
            self._wake_watchers(actor)

    def dirty_all(self) -> None:
        """Wake every actor and set all of its dirty flags."""
        if not self._all_dirty:
            self._all_dirty = True
            for actor in self.actors.values():
                self.wake(actor)
                actor.mark(EVERYTHING)

    def keep_awake(self, actor: Actor) -> None:
        """Treat the actor as restless until it despawns."""
        self._restless[actor.order] = actor
        self._counting.pop(actor.order, None)
        self._recounting.pop(actor.order, None)

    def wake_for_counts(self, actor: Actor) -> None:
        """Have each `recount` wake the actor, until it despawns."""
        if actor.order not in self._restless:
            self._counting[actor.order] = actor

    def recount(self) -> None:
        """Make the actors whose rules count the actors in a zone restless, for the rest of this tick."""
        if self._counting:
            counting, self._counting = self._counting, {}
            self._recounting.update(counting)
            self._restless.update(counting)
            for actor in counting.values():
                actor.wake_dirty()

    def add(self, actor: Actor) -> None:
        self.actors[actor.id] = actor
        self.census.add(actor)

    def remove(self, actor: Actor) -> None:
        """Take an actor out of the room. The actor must be awake."""
        del self.actors[actor.id]
        self.census.remove(actor)
        self._in_order = False
        for by_order in (self._restless, self._counting, self._recounting):
            by_order.pop(actor.order, None)
        self._sleep(actor, NEVER)
        self.sight.remove(actor)
        if self.space is not None:
            self.space.remove(actor)

    def _end_recount(self) -> None:
        for order in self._recounting:
            del self._restless[order]
        self._counting.update(self._recounting)
        self._recounting = {}

    def _wake_watchers(self, actor: Actor) -> None:
        """Wake the actors that target this actor, those that target them, and so on.

        Their rules may read their target's stats. Waking them now means that none has to be woken in mid-stage.
        """
        found = list(actor.watchers)
        while found:
            watcher = found.pop()
            if not watcher.awake:
                watcher.awake = True
                self._awake.append(watcher)
                found += watcher.watchers

    def _sleep(self, actor: Actor, until: int) -> None:
        actor.awake = False
        if until == actor.alarm:
            return
        if actor.alarm != NEVER:
            others = self._alarms[actor.alarm]
            del others[actor.order]
            if not others:
                del self._alarms[actor.alarm]
        actor.alarm = until
        if until != NEVER:
            self._alarms.setdefault(until, {})[actor.order] = actor
