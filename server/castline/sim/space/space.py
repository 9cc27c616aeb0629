"""The space stage of a tick, in which bodies move, hits are tested and projectiles fly."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, Final

from castline.game.expressions.rounding import is_below
from castline.game.specs.game import BLOCKERS
from castline.game.specs.space import Point, SpaceSpec
from castline.protocol.generated.compact import MotionEvent
from castline.protocol.motion import shown_position
from castline.sim.ai.paths import Paths
from castline.sim.bounds import clamp
from castline.sim.life import Life
from castline.sim.objects.objects import Objects
from castline.sim.skills.blockers import out_of_reach, range_of
from castline.sim.skills.runs import origin_of
from castline.sim.skills.skill import ACTIVE, Run
from castline.sim.solids.solids import Solids
from castline.sim.space import hits
from castline.sim.space.barriers import Barriers
from castline.sim.space.body import Body
from castline.sim.space.crowds import Crowds
from castline.sim.space.grid import Grid
from castline.sim.space.zones import Zones

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.room_base import RoomBase


class Space:
    """The bodies and objects of one room.

    A body keeps moving while its actor sleeps. Movement wakes an actor only when it changes something that the actor's
    rules read, such as whether the target is in range.
    """

    __slots__ = (
        "room", "spec", "walls", "tick_rate", "grid", "crowds", "objects", "to_update", "changed", "swings", "tethers",
        "fastest", "_period_fastest", "_period_ends", "solids", "paths", "opaque_walls", "barriers", "zones",
    )  # fmt: skip
    DERIVED: Final = ("to_update", "changed", "swings", "tethers", "fastest", "_period_fastest", "_period_ends")

    def __init__(self, room: RoomBase, spec: SpaceSpec) -> None:
        self.room = room
        self.spec = spec
        # The walls that stand now. The set is replaced when a wall goes up or comes down, so `is` detects a change.
        self.walls = spec.walls
        self.opaque_walls = spec.opaque_walls  # Those of them that block sight, if walls do in this game.
        self.tick_rate = room.game.tick_rate
        self.grid: Grid[Body] = Grid(spec)
        self.crowds = Crowds(self.grid, spec)
        self.objects = Objects(self)
        self.solids = Solids(self) if spec.has_solids else None
        self.paths = Paths(self)
        self.barriers = Barriers(self)
        self.zones = Zones(self) if spec.zones.by_name else None
        self.to_update: dict[int, Body] = {}  # The bodies that may move or turn on the next tick, by spawn order.
        self.changed: dict[int, Body] = {}  # The bodies whose motion may have to be reported.
        # The runs with a `hit` that have been in their active phase since the last hit test.
        self.swings: list[tuple[Life, Run]] = []
        self.tethers: list[tuple[Life, Run]] = []  # The runs that break if their targets go out of reach.
        # An upper bound on any body's speed as far back as a hit can rewind. A search for past positions is widened by
        # it. Time is cut into periods that are longer than a rewind, and the bound covers this period and the last.
        self.fastest = 0.0
        self._period_fastest = 0.0
        self._period_ends = 0

    @property
    def is_busy(self) -> bool:
        return bool(self.to_update or self.swings or self.tethers or self.objects.is_busy or self.paths.sent)

    def remove(self, actor: Actor) -> None:
        if actor.body is not None:
            self.crowds.adjust(actor.body, -1)
            self.grid.remove(actor.body)
            self.paths.cancel(actor)
            self.to_update.pop(actor.order, None)
            self.changed.pop(actor.order, None)

    def within_bounds(self, x: float, y: float, radius: float) -> Point:
        """Return the nearest point to (x, y) at which a body of this radius is inside the bounds."""
        (left, bottom), (right, top) = self.spec.low, self.spec.high
        return clamp(x, left + radius, right - radius), clamp(y, bottom + radius, top - radius)

    def note_velocity(self, vx: float, vy: float) -> None:
        if self.room.tick >= self._period_ends:
            self._begin_period()
        self._period_fastest = max(self._period_fastest, abs(vx) + abs(vy))
        self.fastest = max(self.fastest, self._period_fastest)

    def play(self, awake: list[Actor]) -> None:
        for actor in awake:
            if actor.body is not None:
                actor.body.read_stick()
                self.to_update[actor.order] = actor.body
        if self.room.tick >= self._period_ends:
            self._begin_period()
        if self.solids is not None:
            self.solids.refresh(awake)
        if self.to_update:
            self._move()
            if self.zones is not None:
                for order in sorted(self.to_update):
                    if (body := self.to_update[order]).vx or body.vy:
                        self.zones.follow(body)
        if self.tethers:
            self.break_tethers()
        if self.swings:
            self._test_hits()
        if self.objects.live or self.objects.pickups is not None:
            self.objects.advance()

    def break_tethers(self) -> None:
        """Interrupt the runs whose targets have left their range or line of sight, or are no longer there."""
        room = self.room
        self.tethers = [(life, run) for life, run in self.tethers if run.phase in run.state.tethered_phases]
        self.tethers.sort(key=_run_order)
        room.looks.are_kept = True
        for life, run in self.tethers:
            if (actor := life.living) is not None and out_of_reach(actor, run.state, run.target):
                room.wake(actor)
                actor.skills.interrupt(actor.skills.skills[run.state.skill], "broken")
        room.looks.end_stage()

    def report(self) -> None:
        """Emit a `motion` event for each body that was placed, or whose velocity or facing changed."""
        room = self.room
        for order in sorted(self.changed):
            body = self.changed[order]
            if (motion := (body.vx, body.vy, body.facing)) != body.reported:
                x, y, placed = shown_position(body.x), shown_position(body.y), None if body.reported else True
                room.events.append(MotionEvent(room.tick, body.actor.id, x, y, body.vx, body.vy, body.facing, placed))
                body.reported = motion
        self.changed = {}

    def _begin_period(self) -> None:
        tick, length = self.room.tick, self.spec.max_rewind + 1
        # If a whole period has gone by without this stage, nothing has moved in it.
        self.fastest = self._period_fastest if tick < self._period_ends + length else 0.0
        self._period_fastest, self._period_ends = 0.0, tick + length
        for body in self.to_update.values():
            self.note_velocity(body.vx, body.vy)

    def _move(self) -> None:
        self.crowds.forget()
        bodies = [self.to_update[order] for order in sorted(self.to_update)]
        for body in bodies:
            body.plan_walk()
        for body in bodies:
            if body.shove is not None and body.shove.is_blink:
                body.blink(body.shove)
        if self.solids is not None:
            bodies = self.solids.move(bodies)
        else:
            for body in bodies:
                body.move()
        # Bodies turn after all have moved, so that none faces its target's old position.
        self.to_update = {body.actor.order: body for body in bodies if body.update_facing()}
        if self.spec.ranges or self.spec.has_varying_ranges or self.spec.needs_line_of_sight:
            for body in bodies:
                if body.vx or body.vy:
                    self._check_reach(body.actor)
                    for watcher in body.actor.watchers:
                        if watcher.body is not None and not (watcher.body.vx or watcher.body.vy):
                            self._check_reach(watcher)

    def _check_reach(self, actor: Actor) -> None:
        """Wake the actor to recompute its blockers if its target has crossed any skill's range, or if their line of
        sight has changed.
        """
        body, other = actor.body, actor.target.body if actor.target else None
        if body is not None and other is not None:
            gap, is_clear = (
                other.gap(body.x, body.y),
                self.spec.needs_line_of_sight and other.has_line_to(body.x, body.y),
            )
            varying = _varying_ranges(actor, gap) if self.spec.has_varying_ranges else None
            if (reach := (bisect_left(self.spec.ranges, gap), is_clear, varying)) != body.reach:
                body.reach = reach
                self.room.wake(actor)
                actor.mark(BLOCKERS)

    def _test_hits(self) -> None:
        self.swings.sort(key=_run_order)
        for life, run in self.swings:
            actor = life.living
            # An active phase that lasts no time still gets one hit test.
            if actor is not None and run.state.hit is not None and (run.phase == ACTIVE or run.struck is None):
                run.struck = run.struck or []
                hits.strike(run.state.hit, actor.values, run.target, origin_of(actor, run), None, run)
        self.swings = [swing for swing in self.swings if swing[1].phase == ACTIVE]


def _varying_ranges(actor: Actor, gap: float) -> list[tuple[float, bool]]:
    """Return each of the actor's ranges that is an expression, and whether a target at `gap` is beyond it.

    The range is part of the answer, because it may have changed since the last answer was cached.
    """
    skills = actor.skills.skills.values()
    ranges = [range_of(actor, written, actor.target) for skill in skills for written in skill.spec.varying_ranges]
    return [(reach, is_below(reach, gap)) for reach in ranges]


def _run_order(entry: tuple[Life, Run]) -> tuple[int, str]:
    return entry[0].order, entry[1].state.skill
