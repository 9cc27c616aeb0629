"""A room, and the stages of its tick. docs/explanations/tick.md lists the stages as a game's author sees them.

**Settling.** An effect on another actor does not land when it is given. It waits in `queue`, so that no actor gains
from taking its turn first. To *settle* is to work through the queue in rounds. A round lands the queued effects all at
once (see `settling/`), kills the actors whose `dies_when` holds, interrupts the skills that are now blocked, and fires
the counters that have become true. Any of those may queue more effects for the next round. When a round leaves nothing
to do, the postponed effects are carried out (see `combat/postponing.py`). Last, the game's hooks run, and what they
cause is settled in turn. `RoomLimits` bounds the rounds and the effects, so that rules which set each other off cannot
hang the tick.

Each stage visits only the actors that are awake (see `room_base.py`), in spawn order. `looks.py` keeps that order from
showing in what they read of each other.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import ClassVar, Final

from castline.game.specs.game import SETTLE, TRANSITIONS, Game
from castline.protocol.clock import NEVER
from castline.protocol.commands import COMMAND_FIELDS, parse_command
from castline.protocol.emitted import Emitted, MapEvent, as_maps
from castline.protocol.errors import Refusal
from castline.protocol.events import Event
from castline.protocol.limits import DEFAULTS, RoomLimits
from castline.sim import lifecycle
from castline.sim.actor import Actor
from castline.sim.code.calls import Calls
from castline.sim.code.hooks import Hooks
from castline.sim.code.runner import CodeRunner
from castline.sim.code.scripts import Scripts
from castline.sim.combat import death
from castline.sim.commands.actor_commands import execute, take_plain_input
from castline.sim.commands.setting_up import is_set_up, set_up
from castline.sim.flow import phase_changes
from castline.sim.flow.granting import follow_statuses
from castline.sim.flow.postponed import carry_out_all
from castline.sim.flow.spawning import run_spawners
from castline.sim.room_base import RoomBase
from castline.sim.settling.rounds import Queued
from castline.sim.state.changes import report

_SPAWN_ORDER: Final = attrgetter("order")
# These commands only leave something for a later stage, so a room that was settled before one is still settled.
_DEFERRED_COMMANDS: Final = ("input", "use", "stop", "aim", "go_to")


class Room(RoomBase):
    """One match of a game. The same game, seed and commands always give the same events."""

    __slots__ = ("sleeps", "played", "last_awake", "calls", "hooks", "scripts")
    DERIVED: ClassVar[tuple[str, ...]] = ("sleeps", "played", "last_awake")

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        *,
        sleeps: bool = True,
        max_actors: int = DEFAULTS.max_actors,
        limits: RoomLimits | None = None,
    ) -> None:
        self.sleeps = sleeps  # Only tests turn sleeping off, to have a room to compare a sleeping room with.
        self.played = -1  # The last tick that had anything to do.
        self.last_awake: list[Actor] = []  # The actors that were awake on the tick `played`.
        super().__init__(game, seed, max_actors, limits or RoomLimits())
        self.calls = Calls(self)
        self.hooks = Hooks(self, self.calls)
        self.scripts = Scripts(self, self.calls, self.hooks)
        self.code = CodeRunner(self.calls, self.hooks, self.scripts)

    def step(self, commands: Sequence[object] = ()) -> list[Event]:
        """Run one tick and return its events. A command that fails gives an `error` event that holds its index."""
        return as_maps(self.advance(commands))

    def advance(self, commands: Sequence[object] = ()) -> list[Emitted]:
        """Do what `step` does, and leave the events as they were emitted, which is how the server takes them."""
        if self.match.is_over:
            refusal = Refusal("room_closed", "the match is over")
            return [_failure(self.tick, index, command, refusal) for index, command in enumerate(commands)]
        tick = self.tick = self.tick + 1
        events = self.events
        if self.runs_code:
            self.hooks.begin_tick()
        if tick == 0:
            self._set_up(commands)
            if self.space is not None and self.space.barriers.is_used:
                self.space.barriers.update()  # The first spawns must find the doors in place.
        if due_actors := self._alarms.pop(tick, None):
            for actor in due_actors.values():
                actor.alarm = NEVER
                self.wake(actor)
        if self.match.due <= tick or self.game.has_fates:
            self._run_match_timers()
        has_settled = False
        for index, command in enumerate(commands):
            done = "input" if take_plain_input(self, command) else self._run_command(index, command)
            if done is not None and (not has_settled or self.unsettled or done not in _DEFERRED_COMMANDS):
                self._settle()
                has_settled = True
        if self._awake or events or commands or self._is_busy() or not self.sleeps or self._are_walls_due():
            self.played = tick
            self._run_stages()
            self._report()
        self.animated, self.events = tick, []
        return events

    def close(self) -> list[Event]:
        """Run one last tick, in which every script is cancelled."""
        return [] if self.match.is_over else self.step([{"do": "close"}])

    def skip_idle(self, until: int) -> None:
        """Advance the tick count past the ticks that have nothing to do, but no further than `until`."""
        if (next_work := self.next_work()) > self.tick + 1:
            self.tick = self.animated = max(self.tick, min(until, next_work - 1))

    def next_work(self) -> int:
        """Return the next tick that has anything to do if no command arrives."""
        if self._awake or self._is_busy() or self.match.is_over:
            return self.tick + 1
        pickups = None if self.space is None else self.space.objects.pickups
        walls_due = NEVER if self.space is None else self.space.barriers.due
        return min(
            self.match.due, walls_due, min(self._alarms, default=NEVER), NEVER if pickups is None else pickups.due
        )

    def abandon(self) -> None:
        """Cancel the scripts of a room whose step was cut short, so that each gets its `finish`.

        The room cannot be stepped again.
        """
        self.calls.recover()
        self.match.is_closing = True
        self.scripts.cancel_all()

    def _is_busy(self) -> bool:
        """Return whether something other than an actor needs the next tick: a script, the match or the space."""
        return bool(self.scripts.per_tick) or self.match.is_watchful or (self.space is not None and self.space.is_busy)

    def _are_walls_due(self) -> bool:
        return self.space is not None and self.space.barriers.due <= self.tick

    def _update_walls(self) -> None:
        if self.space is not None and self.space.barriers.is_used and self.space.barriers.update():
            self._settle()

    def _settle_space(self) -> None:
        """Move the doors, and part the solid bodies that overlap. Settle the effects of any zone that they enter."""
        if self.space is None:
            return
        for _ in range(self.limits.settle_rounds):
            self._update_walls()
            if self.space.solids is not None:
                self.space.solids.refresh(self._turns())
            if not (self.queue or self.hooks.noted):
                return
            self._settle()

    def _run_match_timers(self) -> None:
        due_actors = [actor for actor in self._turns() if self.tick in actor.fate_ticks]
        for actor in due_actors:
            lifecycle.respawn_or_despawn_if_due(actor)
        match = self.match
        if due_actors or match.due <= self.tick:
            lifecycle.despawn_expired(self)
            run_spawners(self)
            if self.tick == 0:
                for call in match.spec.scripts:
                    self.code.start_script_soon(None, call)
            self._settle()
            if self.tick == 0 and match.spec.phases:
                phase_changes.start(self, next(iter(match.spec.phases.values())), self._settle)
            match.is_watchful |= match.phase.ends <= self.tick

    def _run_stages(self) -> None:
        """Run the stages that follow the commands: timers, skills, bots, input, scripts, space and animation."""
        tick, looks = self.tick, self.looks
        if due_actors := [actor for actor in self._turns() if actor.timers.due <= tick]:
            self._run_timers(due_actors)
        self._settle()
        self._update_walls()
        if self.space is not None and self.space.tethers:
            self.space.break_tethers()
        looks.are_kept = True
        for actor in self._turns():
            if actor.skills.due <= tick:
                actor.skills.advance()
            if actor.skills.line:
                actor.skills.serve()
        looks.reveal()
        if self.space is not None and self.space.paths.sent:
            self.space.paths.steer()
        if self.game.has_bots:
            for actor in self._turns():
                if actor.bot is not None and actor.bot.due <= tick:
                    actor.bot.think()
        for actor in self._turns_allowing_changes() if self.runs_code else self._turns():
            actor.activators.run()
        looks.end_stage()
        if self.runs_code:
            self.hooks.run_noted()
            self.calls.round = 0
            self.scripts.update()
        if self.space is not None:
            self.space.play(self._turns())
        self._settle()
        for actor in self._turns():
            for controller in actor.controllers:
                if controller.due <= tick or actor.dirty & TRANSITIONS:
                    controller.animate()
            actor.dirty &= ~TRANSITIONS
            self._all_dirty = False
        self.animated = tick
        if self.spent_triggers or self.hooks.noted:
            for actor, trigger in self.spent_triggers:
                if not actor.is_gone:
                    actor.stats.set_base(trigger, 0.0)
            self.spent_triggers = []
            self._settle()

    def _run_timers(self, due_actors: list[Actor]) -> None:
        """Land the periodic effects of all actors as one round, and then run the other timers."""
        periodic: list[Queued] = []
        for actor in due_actors:
            if actor.timers.periodics:
                periodic += actor.timers.due_periodics(self.tick)
        if periodic and not self.rounds.land_all(periodic, self.limits.settle_effects):
            self._drop_excess()
        self.looks.are_kept = True
        for actor in due_actors:
            actor.timers.run(self.tick)
        self.looks.end_stage()

    def _report(self) -> None:
        """Run the last stage, which emits an event for each value that changed and puts the actors to sleep."""
        match = self.match
        if match.is_watchful and match.spec.shows_seats:
            phase_changes.advance(self, self._settle)
        self._settle_space()
        if match.is_watchful and match.must_close():
            self.scripts.cancel_all()
            self._settle()
            self._settle_space()
        while self.scripts.per_tick and not self.scripts.draw():
            self._settle()  # A script failed to draw, and its `finish` may have given commands.
            self._settle_space()
        if self.game.hides_actors:
            for actor in self._turns():
                self.sight.look(actor)
            self.sight.tighten_bounds()
            self.sight.drop_lost_targets()
        if self.space is not None and self.space.changed:
            self.space.report()
        for actor in self._turns():
            if actor.dirty:
                report(actor)
                actor.dirty &= SETTLE | TRANSITIONS
            self._sleep(actor, actor.plan())
        self.last_awake, self._awake = self._awake, []
        self._all_dirty = False
        if self._recounting:
            self._end_recount()
        if match.is_watchful:
            match.report()

    def _set_up(self, commands: Sequence[object]) -> None:
        for index, command in enumerate(commands):
            if is_set_up(command):
                try:
                    set_up(self, parse_command(command))
                except Refusal as refusal:
                    self.events.append(_failure(self.tick, index, command, refusal))

    def _run_command(self, index: int, command: object) -> str | None:
        """Carry out a command and return its name, or return None if it is refused."""
        if self.tick == 0 and is_set_up(command):  # This has run already.
            return None
        try:
            parsed = parse_command(command)
            execute(self, parsed)
        except Refusal as refusal:
            self.events.append(_failure(self.tick, index, command, refusal))
            return None
        return str(parsed["do"])

    def _settle(self) -> None:
        """Settle the queued effects. Then run the hooks that are waiting, and settle whatever they cause."""
        if self.queue or self.unsettled or self.postponed or self.regranted or self._restless or not self.sleeps:
            self._settle_effects()
        if self.runs_code:
            while self.hooks.run_noted():
                self._settle_effects()
            self.calls.round = 0

    def _settle_effects(self) -> None:
        allowance = self.limits.settle_effects
        for _ in range(self.limits.settle_rounds):
            queue, self.queue = self.queue, []
            allowance -= len(queue)
            if queue and not self.rounds.land_all(queue, allowance):
                self._drop_excess()
            if not self._test_rules() and not self.queue:
                if not (self.postponed or self.regranted):
                    return
                allowance -= len(self.postponed)
                carry_out_all(self)
        self._drop_queue(f"effects still set each other off after {self.limits.settle_rounds} rounds")

    def _drop_excess(self) -> None:
        self._drop_queue(f"more than {self.limits.settle_effects:,} effects were to land at once")

    def _drop_queue(self, why: str) -> None:
        follow_statuses(self)
        self.queue, self.postponed = [], []
        self.emit("warning", None, {"message": f"{why}; the rest were dropped"})

    def _test_rules(self) -> bool:
        """Carry out the dirty actors' deaths, interrupts and counters. Return whether there were any."""
        self._wake_restless()
        if not self.unsettled:
            return False
        changed = self._with_unsettled([])
        self.unsettled = {}
        self._all_dirty = interrupted = False
        for actor in changed:
            actor.dirty &= ~SETTLE
        if died := self.game.has_deaths and death.test_all(changed):
            changed = self._with_unsettled(changed)  # Other actors' rules may read `dead`.
        self.looks.are_kept = True
        for actor in changed:
            if actor.skills.interrupt_blocked():
                interrupted = True
        self.looks.reveal()
        if interrupted:
            # An `on_interrupt` effect may have changed a stat that another actor's counter reads.
            changed = self._with_unsettled(changed)
        # Every counter is tested before any fires, so that the order of the actors makes no difference.
        firing = [(actor, counter) for actor in changed for counter in actor.test_counters()]
        for actor, counter in firing:
            actor.fire(counter)
        self.looks.end_stage()
        return died or interrupted or bool(firing)

    def _with_unsettled(self, actors: list[Actor]) -> list[Actor]:
        """Return these actors and those that are marked SETTLE, in spawn order."""
        together = self.unsettled | dict.fromkeys(actors) if actors else self.unsettled
        return sorted([actor for actor in together if not actor.is_gone], key=_SPAWN_ORDER)

    def _wake_restless(self) -> None:
        if self._restless or not self.sleeps:
            for actor in (self._restless if self.sleeps else self.actors).values():
                actor.wake_dirty()

    def _turns(self) -> list[Actor]:
        """Wake the restless actors, and return all that are awake in spawn order."""
        self._wake_restless()
        return self._awake if self._in_order else self._ordered()

    def _turns_allowing_changes(self) -> Iterator[Actor]:
        """Yield the awake actors in spawn order, for a stage in which game code may wake, spawn or despawn actors."""
        turns, index = self._turns(), 0
        while index < len(turns):
            actor = turns[index]
            yield actor
            index = bisect_right(self._ordered(), actor.order, key=_SPAWN_ORDER)

    def _ordered(self) -> list[Actor]:
        if not self._in_order:
            self._awake[:] = sorted([actor for actor in self._awake if not actor.is_gone], key=_SPAWN_ORDER)
            self._in_order = True
        return self._awake


def _failure(tick: int, index: int, command: object, refusal: Refusal) -> Emitted:
    """Return the `error` event for a refused command, which may be malformed in any way."""
    given = command if isinstance(command, dict) else {}
    actor, do = given.get("actor"), given.get("do")
    fields = {
        "tick": tick,
        "event": "error",
        "actor": actor if isinstance(actor, str) else None,
        "do": do if isinstance(do, str) and do in COMMAND_FIELDS else None,
        **refusal.fields(),
        "command": index,
    }
    return MapEvent(fields)
