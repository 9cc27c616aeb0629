"""Holds an actor's stick so that its body walks to a goal, straight or round walls."""

from __future__ import annotations

from math import ceil, sqrt
from typing import TYPE_CHECKING, Final

from castline.game.geometry.cover import is_in_the_open
from castline.game.paths.mesh import distance
from castline.game.paths.pathfinder import Pathfinder
from castline.game.specs.space import Point
from castline.protocol import limits
from castline.protocol.clock import NEVER
from castline.protocol.motion import STICK_INPUTS
from castline.sim.ai.detours import is_stuck_on_a_body
from castline.sim.bounds import clamp
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.skills.actions import Input
from castline.sim.space.body import Body

if TYPE_CHECKING:
    from castline.sim.actor import Actor

# A body this close to a point is there. Velocities are rounded, so a walk seldom ends exactly where it was aimed.
_REACHED: Final = 0.002
# A walker on a path looks up at least this often, in case it has been pushed or a door has moved.
_SECONDS_BETWEEN_LOOKS: Final = 0.5
_BESIDE: Final = 1.5  # A body is beside another whose edge is within this many radii of its centre.
_SAVED: Final = ("goal", "goal_radius", "short", "is_shared", "path", "walls_id", "speed", "is_detouring")


class Walker:
    """The walk of one actor. Each method that steers returns the tick on which to steer again, or NEVER."""

    __slots__ = (
        "actor", "goal", "goal_radius", "short", "is_shared", "path", "walls_id", "speed", "is_detouring",
        "has_arrived",
    )  # fmt: skip
    DERIVED: Final = ("has_arrived",)

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.goal: Point = 0.0, 0.0
        self.goal_radius = 0.0  # The radius of the body that stands at the goal, if one does.
        self.short = 0.0  # The walk ends this far from the goal, once the goal is in the open.
        self.is_shared = False  # Whether other walkers may be bound for the same goal.
        self.path: list[Point] = []  # The points to walk through, with the next one last. It is empty on a clear line.
        self.walls_id = 0  # Which walls stood when the path was found.
        self.speed = 0.0  # The speed for which the stick was last set.
        self.is_detouring = False  # Whether the path also goes round the solid bodies that have no speed.
        self.has_arrived = False  # Whether the last steering found nowhere left to go.

    def walk_straight(self, body: Body, dx: float, dy: float, length: float) -> int:
        """Hold the stick towards (dx, dy) for as long as `length` takes, whatever is in the way."""
        self.path, self.has_arrived = [], length <= 0
        return self._steer(body, dx, dy, length, False)

    def stop(self) -> int:
        self.path = []
        self._hold_stick(0.0, 0.0)
        return NEVER

    def walk_to(self, body: Body, goal: Point, goal_radius: float, short: float, is_shared: bool) -> int:
        """Walk to a goal round the walls. The path is kept for as long as the goal stays where it is."""
        if goal[0] != self.goal[0] or goal[1] != self.goal[1]:
            self.path = []
        self.goal, self.goal_radius, self.short, self.is_shared = goal, goal_radius, short, is_shared
        return self.walk_on(body)

    def walk_on(self, body: Body) -> int:
        """Steer for the goal if the line to it is clear, and otherwise for the next point of the path."""
        paths = body.space.paths
        pathfinder, (x, y) = self.pathfinder(body), self.goal
        dx, dy = x - body.x, y - body.y
        away = sqrt(dx * dx + dy * dy)
        length = away - self.short
        if self._is_direct(body, pathfinder, length / away if length > 0 else 0.0):
            self.is_detouring = False
            if self.short > 0:
                return self.walk_straight(body, dx, dy, length)
            self.path, self.walls_id = [self.goal], paths.walls_id()
        elif self.walls_id != paths.walls_id() or not self._is_on_path(body, pathfinder):
            self.path = pathfinder.path(body.x, body.y, x, y, self.is_shared)[::-1]
            self.walls_id = paths.walls_id()
            self._skip_ahead(body, pathfinder)
        x, y = self.path[-1]
        length = distance(body.x, body.y, x, y)
        self.has_arrived = length <= _REACHED
        return self._steer(body, x - body.x, y - body.y, 0.0 if self.has_arrived else length, True)

    def pathfinder(self, body: Body) -> Pathfinder:
        """Return the pathfinder to steer by. A walker that is stuck on a body switches to one that avoids bodies."""
        paths, solid = body.space.paths, body.solid
        if solid is None or not (self.is_detouring or is_stuck_on_a_body(body, solid, self.goal)):
            return paths.pathfinder(body.radius)
        self.is_detouring, self.path = True, []  # A body may have gone since the path was found.
        return paths.detours.pathfinder(body, solid, self.goal)

    def _is_direct(self, body: Body, pathfinder: Pathfinder, share: float) -> bool:
        """Return whether the body can walk this share of the line to the goal, and then has the goal in the open."""
        goal_x, goal_y = self.goal
        x, y = body.x + (goal_x - body.x) * share, body.y + (goal_y - body.y) * share
        if share > 0 and not pathfinder.is_clear(body.x, body.y, x, y):
            return False
        if self.short == 0 or pathfinder.is_clear(x, y, goal_x, goal_y):
            return True
        walls = body.space.walls.between(x, y, goal_x, goal_y, self.goal_radius)
        return is_in_the_open(walls, x, y, goal_x, goal_y, self.goal_radius)

    def _is_on_path(self, body: Body, pathfinder: Pathfinder) -> bool:
        if not self.path:
            return False
        if self._skip_ahead(body, pathfinder):
            return True
        x, y = self.path[-1]
        return distance(body.x, body.y, x, y) <= _REACHED or pathfinder.is_clear(body.x, body.y, x, y)

    def _skip_ahead(self, body: Body, pathfinder: Pathfinder) -> bool:
        """Drop each next point that the body has reached or can cut past. Return whether there was any."""
        path, count = self.path, len(self.path)
        while len(path) > 1 and (
            distance(body.x, body.y, *path[-1]) <= _REACHED or pathfinder.is_clear(body.x, body.y, *path[-2])
        ):
            path.pop()
        return len(path) < count

    def is_done(self, body: Body, point: Point) -> bool:
        """Return whether the body has arrived, or has got as near to a point as other solid bodies let it."""
        solid = body.solid
        if self.has_arrived or solid is None or not solid.blocks or len(self.path) > 1:
            return self.has_arrived
        if solid.queue_place:
            return True
        reach = body.radius * _BESIDE
        for other in body.space.grid.around(body.x, body.y, reach):
            is_beside = other is not body and other.gap(body.x, body.y) <= reach
            if is_beside and other.gap(*point) < body.radius and other.solid and solid.is_blocked_by(other.solid):
                return True
        return False

    def speed_now(self, body: Body) -> float:
        return clamp(self.actor.evaluate(body.spec.speed, self.actor.target))

    def _steer(self, body: Body, dx: float, dy: float, length: float, is_exact: bool) -> int:
        """Hold the stick towards (dx, dy). An exact walk eases off so that a tick ends just at `length`."""
        room, size = self.actor.room, sqrt(dx * dx + dy * dy)
        self.speed = speed = self.speed_now(body)
        if length <= 0 or size == 0 or speed <= 0:
            self._hold_stick(0.0, 0.0)
            return NEVER
        exact_ticks = min(length / speed, limits.SECONDS) * room.game.tick_rate
        ticks = ceil(exact_ticks)
        if is_exact:
            longest = ceil(_SECONDS_BETWEEN_LOOKS * room.game.tick_rate)
            if ticks > longest or self.actor.is_dead:  # A corpse never gets there, and must not look on every tick.
                ticks = longest
            else:
                size *= ticks / exact_ticks
        self._hold_stick(dx / size, dy / size)
        return room.tick + ticks

    def _hold_stick(self, x: float, y: float) -> None:
        self._hold(self.actor.actions.inputs[STICK_INPUTS[0]], x)
        self._hold(self.actor.actions.inputs[STICK_INPUTS[1]], y)

    def _hold(self, source: Input, value: float) -> None:
        """Give an input a value. It waits behind those that commands gave, unless that would spoil a timed route."""
        actor = self.actor
        if source.line and not _follows_a_route(actor):
            actor.actions.send(source, value)
        else:
            actor.actions.replace(source, value)

    def save(self) -> Saved:
        return save_fields(self, _SAVED)

    def load(self, saved: Saved) -> None:
        load_fields(self, _SAVED, {**saved, "goal": tuple(saved["goal"]), "path": list(map(tuple, saved["path"]))})


def _follows_a_route(actor: Actor) -> bool:
    is_on_paths = actor.body is not None and actor.body.space.paths.is_followed_by(actor)
    return is_on_paths or any(rule.patrols for rule in actor.kind.rules)
