"""A room, and the stages of its tick.

Only actors that are awake take turns. One wakes for a command, an effect that lands on it, or the alarm that it set
as it went to sleep; its `stale` bits then say which stages have work.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Final

from castline.game.expressions import Values
from castline.game.specs import SETTLE, TRANSITIONS, Effect, Game
from castline.protocol import limits
from castline.protocol.clock import NEVER
from castline.protocol.commands import COMMAND_FIELDS, parse_command
from castline.protocol.errors import Refusal
from castline.protocol.events import Event
from castline.sim.actor import Actor
from castline.sim.commands import execute
from castline.sim.report import report

_SPAWN_ORDER: Final = attrgetter("order")


class Room:
    __slots__ = (
        "game", "seed", "sleeps", "tick", "actors", "spawns", "uids", "events", "queue", "unsettled",
        "_awake", "_in_order", "_alarms",
    )  # fmt: skip

    def __init__(self, game: Game, seed: int = 0, *, sleeps: bool = True) -> None:
        """With `sleeps` off, every actor does every stage in full: the yardstick that sleeping is tested against."""
        self.game = game
        self.seed = seed
        self.sleeps = sleeps
        self.tick = -1  # the last one run
        self.actors: dict[str, Actor] = {}
        self.spawns = 0
        self.uids = 0
        self.events: list[Event] = []
        # Effects for the next settle, each with its owner's stats as they were, and its target.
        self.queue: list[tuple[Effect, Values, Actor]] = []
        self.unsettled = False
        self._awake: list[Actor] = []
        self._in_order = True
        self._alarms: dict[int, dict[int, Actor]] = {}

    def step(self, commands: Sequence[object] = ()) -> list[Event]:
        """Runs one tick. A command that fails gives an `error` event, whose `command` is its index."""
        tick = self.tick = self.tick + 1
        events = self.events = []
        if ringing := self._alarms.pop(tick, None):
            for actor in ringing.values():
                actor.alarm = NEVER
                self.wake(actor)
        for index, command in enumerate(commands):
            self._obey(index, command)
        if not self._awake and self.sleeps:
            return events
        for actor in self._turns():
            if actor.stats.due <= tick:
                actor.stats.run_timers(tick)
        self._settle()
        for actor in self._turns():
            if actor.skills.due <= tick:
                actor.skills.advance()
            if actor.skills.line:
                actor.skills.serve()
        for actor in self._turns():
            actor.activators.run()
        self._settle()
        for actor in self._turns():
            for controller in actor.controllers:
                if controller.due <= tick or actor.stale & TRANSITIONS:
                    controller.animate()
        for actor in self._turns():
            if actor.stale:
                report(actor)
                actor.stale &= SETTLE
            self._sleep(actor, actor.plan())
        self._awake = []
        return events

    def wake(self, actor: Actor) -> None:
        if actor.awake:
            return
        actor.awake = True
        self._awake.append(actor)
        self._in_order = False
        if self.game.watches_targets:
            self._wake_watchers(actor)

    def remove(self, actor: Actor) -> None:
        del self.actors[actor.id]
        self._awake.remove(actor)
        self._sleep(actor, NEVER)

    def warn(self, actor: str | None, message: str) -> None:
        self.events.append({"tick": self.tick, "event": "warning", "actor": actor, "message": message})

    def _obey(self, index: int, command: object) -> None:
        try:
            execute(self, parse_command(command))
        except Refusal as refusal:
            self.events.append(_failure(self.tick, index, command, refusal))
        else:
            self._settle()

    def _settle(self) -> None:
        if not self.queue and not self.unsettled and self.sleeps:
            return
        for _ in range(limits.SETTLE_ROUNDS):
            if not self._settle_round():
                return
        self.queue = []
        message = f"effects still set each other off after {limits.SETTLE_ROUNDS} rounds; the rest were dropped"
        self.warn(None, message)

    def _settle_round(self) -> bool:
        """Whether to go round again."""
        queue, self.queue = self.queue, []
        for effect, own, target in queue:
            self.wake(target)
            target.stats.land(effect, own, target.stats.values)
        turns = self._turns()
        changed = [actor for actor in turns if actor.stale & SETTLE]
        self.unsettled = interrupted = False
        for actor in changed:
            actor.stale &= ~SETTLE
        for actor in changed:
            if actor.skills.interrupt_blocked():
                interrupted = True
        if interrupted:
            changed = turns  # `on_interrupt` may have changed what another actor's counter reads
        firing = [(actor, effects) for actor in changed for effects in actor.test_counters()]
        for actor, effects in firing:
            actor.give(effects, actor.target)
        return interrupted or bool(firing)

    def _turns(self) -> list[Actor]:
        if not self.sleeps:
            for actor in self.actors.values():
                actor.rouse()
        if not self._in_order:
            self._awake.sort(key=_SPAWN_ORDER)
            self._in_order = True
        return self._awake

    def _wake_watchers(self, actor: Actor) -> None:
        """Wakes all whose rules might read a change in this actor, so that nobody has to be woken mid-stage."""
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


def _failure(tick: int, index: int, command: object, refusal: Refusal) -> Event:
    given = command if isinstance(command, dict) else {}
    actor, do = given.get("actor"), given.get("do")
    return {
        "tick": tick,
        "event": "error",
        "actor": actor if isinstance(actor, str) else None,
        "do": do if isinstance(do, str) and do in COMMAND_FIELDS else None,
        **refusal.fields(),
        "command": index,
    }
