"""An actor's body, and how it walks and turns.

**Lag compensation.** A player sees other bodies as they were a few ticks ago. So each body keeps a short `trail` of its
past motion, and a hit that a player aimed is tested against the others' positions `lag` ticks in the past.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Final

from castline.game.geometry.angles import as_facing, heading
from castline.game.geometry.cover import is_in_the_open
from castline.game.geometry.distances import gap_to_circle
from castline.game.geometry.landing import blink_landing
from castline.game.specs.space import BodySpec, Point
from castline.protocol import limits
from castline.protocol.motion import DEEPEST, KEY_INPUTS, STICK_INPUTS, Wall, shown_position, step, walk
from castline.sim.bounds import clamp
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.solids.solid import Solid
from castline.sim.space.grid import Occupant
from castline.sim.space.spawn_points import team_start

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.space import Space

# A stretch of straight motion: a tick, the position at the end of that tick, and the velocity from then on.
Leg = tuple[int, float, float, float, float]

_JAMMED: Final = 0.7  # A body may be jammed if walls leave it less than this share of its speed.
_SQUEEZE: Final = 0.001  # How much smaller a jammed body's radius becomes for one move.
_FREED: Final = 0.25  # The thinner body's move is used only if it gains this share of the speed.

_SAVED: Final = ("x", "y", "vx", "vy", "facing", "aim_angle", "aim_point", "lag", "home", "trail")
_SAVED_SHOVE: Final = ("vx", "vy", "ticks", "skill", "through_bodies", "is_blink")


@dataclass(slots=True, eq=False)
class Shove:
    """A dash, push or pull in progress. The body does not walk while it lasts."""

    vx: float
    vy: float
    ticks: int  # The ticks that remain.
    # For a dash, the skill that gave it, or "" if no skill did. Interrupting that skill ends the dash.
    skill: str | None
    through_bodies: bool = False
    is_blink: bool = False  # A blink lasts for one tick, on which the body jumps by that tick's move.


class Body(Occupant):
    """The circle that one actor occupies, with its velocity, facing and aim."""

    __slots__ = (
        "actor", "space", "spec", "radius", "vx", "vy", "facing", "aim_angle", "aim_point", "lag", "home",
        "shove", "trail", "reach", "reported", "stick_angle", "_inputs", "solid",
        "_stick", "_speed", "_walk", "_line", "_heading",
    )  # fmt: skip
    DERIVED: ClassVar[tuple[str, ...]] = (
        "radius", "reach", "reported", "stick_angle", "_stick", "_speed", "_walk", "_line", "_heading",
    )  # fmt: skip

    def __init__(self, actor: Actor, space: Space, spec: BodySpec) -> None:
        super().__init__()
        self.actor = actor
        self.space = space
        self.spec = spec
        self.radius = spec.radius
        self.vx = self.vy = self.facing = 0.0
        self.aim_angle: float | None = None
        self.aim_point: Point | None = None
        self.lag = 0.0  # The ticks by which the player's view is behind the server.
        self.home: Point | None = None  # The spawn point that the command gave, if any. A respawn returns there.
        self.shove: Shove | None = None
        self.trail: list[Leg] = []  # The body's recent motion, as far back as `max_rewind`.
        # The cached range band and line of sight to the target. A change wakes the actor to recompute its blockers.
        self.reach: tuple[int, bool, list[tuple[float, bool]] | None] | None = None
        # The velocity and facing that clients were last told of. It is None after a teleport, which is always reported.
        self.reported: tuple[float, float, float] | None = None
        self.stick_angle: float | None = None
        self._inputs = [actor.actions.inputs[name] for name in (*STICK_INPUTS, *KEY_INPUTS)]
        self._stick = self._walk = (0.0, 0.0)
        self._speed = -1.0  # The speed for which the cached velocity `_walk` was computed.
        self._line, self._heading = (0.0, 0.0), 0.0  # The last offset to the faced point, and its cached angle.
        self.solid: Solid | None = None if spec.solid is None else Solid(self, spec.solid)

    def gap(self, x: float, y: float) -> float:
        """Return the distance from a point to the body's edge, or 0 if the point is inside the body."""
        return gap_to_circle(self.x - x, self.y - y, self.radius)

    def has_line_to(self, x: float, y: float) -> bool:
        """Return whether the body is in the open, as seen from a point."""
        walls = self.space.walls.between(x, y, self.x, self.y, self.radius)
        return is_in_the_open(walls, x, y, self.x, self.y, self.radius)

    def position_at(self, tick: float) -> Point:
        """Return where the body was on a past tick, which may be fractional."""
        since, x, y, vx, vy = next((leg for leg in reversed(self.trail) if leg[0] <= tick), self.trail[0])
        seconds = max(0.0, tick - since) / self.actor.room.game.tick_rate
        return x + vx * seconds, y + vy * seconds

    def shown(self) -> dict[str, Any]:
        return {
            "x": shown_position(self.x),
            "y": shown_position(self.y),
            "vx": self.vx,
            "vy": self.vy,
            "facing": self.facing,
        }

    def request_update(self) -> None:
        """Have the next movement stage update this body, even if its actor is asleep."""
        self.space.to_update[self.actor.order] = self

    def place(self, x: float, y: float) -> None:
        """Put the body at rest at a point within the bounds. The trail is cleared, so no hit rewinds to before this."""
        self.space.crowds.adjust(self, -1)
        self.x, self.y = self.space.barriers.free_point(self, *self.space.within_bounds(x, y, self.radius))
        self.vx = self.vy = 0.0
        self.shove = self.reported = None
        self.trail = [(self.actor.room.tick - 1, self.x, self.y, 0.0, 0.0)]
        self.space.grid.update(self)
        self.space.crowds.adjust(self, 1)
        self.space.changed[self.actor.order] = self
        self.request_update()
        self.space.paths.note_displaced(self.actor)
        if self.solid is not None and self.space.solids is not None:
            self.space.solids.note_placed(self.solid)
        if self.space.zones is not None:
            self.space.zones.update(self)

    def teleport(self, point: Point | None, facing: float | None) -> None:
        """Place and turn the body. Its actor, and every actor that targets that actor, is woken and marked dirty."""
        self.place(*(point or (self.x, self.y)))
        if facing is not None:
            self.facing = as_facing(facing)
            self.aim(None, None)
        for actor in (self.actor, *self.actor.watchers):
            actor.wake_dirty()
            if actor.body is not None:
                actor.body.reach = None

    def end_dash(self, skill: str | None) -> None:
        """End a dash that this skill gave, or any dash if `skill` is None."""
        if self.shove is not None and self.shove.skill is not None and skill in (None, self.shove.skill):
            self.shove = None

    # Walking

    def read_stick(self) -> None:
        """Combine the stick's axes and the four direction keys into one direction."""
        along, across, left, right, down, up = self._inputs
        stick = along.value + right.value - left.value, across.value + up.value - down.value
        if stick != self._stick:
            self._stick, self._speed = stick, -1.0
            self.stick_angle = heading(*stick) if stick[0] or stick[1] else None

    def plan_walk(self) -> None:
        """Evaluate the body's speed. All bodies do so before any moves, because a speed may read another's position."""
        if self.shove is None and self.stick_angle is not None and (speed := self._walking_speed()) != self._speed:
            self._speed, self._walk = speed, walk(*self._stick, speed)

    def take_velocity(self) -> Point:
        """Return the velocity that the body wants on this tick: its shove's, which is a tick shorter, or its walk's."""
        if (shove := self.shove) is not None:
            shove.ticks -= 1
            self.space.paths.note_displaced(self.actor)
            self.shove = shove if shove.ticks else None
            return shove.vx, shove.vy
        return (0.0, 0.0) if self.stick_angle is None else self._walk

    def move(self) -> None:
        """Move for one tick, sliding along walls and passing through other bodies."""
        vx, vy = self.take_velocity()
        x, y, space = self.x, self.y, self.space
        if vx or vy:
            tick_rate = space.tick_rate
            if walls := space.walls.near(x, y, (abs(vx) + abs(vy)) / tick_rate + 2 * self.radius):
                vx, vy = self.slide(walls, vx, vy)
        self.advance(vx, vy)

    def slide(self, walls: list[Wall], vx: float, vy: float) -> Point:
        """Return the velocity that the body has once it has slid along these walls.

        Rounding can jam a body in a gap of exactly its own width. A player wiggles the stick to get free. A body that
        follows paths cannot, so it is tried again a little thinner.
        """
        x, y, tick_rate = self.x, self.y, self.space.tick_rate
        slid_x, slid_y = step(walls, x, y, vx, vy, self.radius, tick_rate)
        wanted, progress = vx * vx + vy * vy, slid_x * vx + slid_y * vy
        if progress < _JAMMED * wanted and self.space.paths.is_followed_by(self.actor):
            thin_x, thin_y = step(walls, x, y, vx, vy, self.radius - _SQUEEZE, tick_rate)
            if thin_x * vx + thin_y * vy > progress + _FREED * wanted:
                x, y = x + thin_x / tick_rate, y + thin_y / tick_rate
                if all(wall.gap(x, y) >= self.radius - DEEPEST for wall in walls):
                    return thin_x, thin_y
        return slid_x, slid_y

    def advance(self, vx: float, vy: float) -> None:
        """Move for one tick at a velocity that nothing is in the way of."""
        x, y, space = self.x, self.y, self.space
        if vx or vy:
            self.x, self.y = x + vx / space.tick_rate, y + vy / space.tick_rate
            space.grid.update(self)
        if vx != self.vx or vy != self.vy:
            self._begin_leg(x, y, vx, vy)

    def blink(self, shove: Shove) -> None:
        """Carry out a blink. The body then stands still for this tick's move."""
        dx, dy = shove.vx / self.space.tick_rate, shove.vy / self.space.tick_rate
        self.teleport(blink_landing(self.space.walls, self.x, self.y, dx, dy, self.radius), None)
        self.shove = Shove(0.0, 0.0, 1, None)

    def _walking_speed(self) -> float:
        actor, spec = self.actor, self.spec
        if self._is_stopped():
            return 0.0
        speed = clamp(actor.evaluate(spec.speed, actor.target), 0, limits.WORLD)
        holder = actor.skills.holders.get(spec.moves_with) if spec.moves_with else None
        return speed if holder is None else speed * holder.pace

    def _is_stopped(self) -> bool:
        values = self.actor.values
        for stat in self.spec.stopped_by:  # noqa: SIM110 (a generator costs more than the test)
            if values.get(stat):
                return True
        return False

    def _begin_leg(self, x: float, y: float, vx: float, vy: float) -> None:
        """Record a change of velocity in the trail, and have it reported."""
        actor, space, trail = self.actor, self.space, self.trail
        if actor.room.game.moving_readers and bool(vx or vy) != bool(self.vx or self.vy):
            actor.room.wake(actor)
            actor.changed(actor.room.game.moving_readers)
        self.vx, self.vy = vx, vy
        trail.append((actor.room.tick - 1, x, y, vx, vy))
        while trail[1][0] < actor.room.tick - 1 - space.spec.max_rewind:
            del trail[0]
        space.note_velocity(vx, vy)
        space.changed[actor.order] = self

    # Turning

    def aim(self, angle: float | None, point: Point | None) -> None:
        self.aim_angle, self.aim_point = angle, point
        self.request_update()

    def wanted_facing(self) -> float:
        """Return the angle to face: towards a locked-on target, or else the aim, or else the walking direction."""
        target = self.actor.target
        point = (target.body.x, target.body.y) if self.spec.locks_on and target and target.body else self.aim_point
        if point is not None:
            if (line := (point[0] - self.x, point[1] - self.y)) != self._line:
                self._line, self._heading = line, heading(*line)
            return self._heading if line[0] or line[1] else self.facing
        if self.aim_angle is not None:
            return self.aim_angle
        return self.facing if self.stick_angle is None else self.stick_angle

    def turn(self, facing: float) -> None:
        """Face this way, unless a stat stops the body or a skill holds its `turns_with` channel."""
        if facing != self.facing and not self._is_stopped() and self.spec.turns_with not in self.actor.skills.holders:
            self.actor.room.looks.keep(self.actor)
            self.facing = facing
            self.space.changed[self.actor.order] = self

    def update_facing(self) -> bool:
        """Turn to the wanted facing, and return whether the body needs an update on the next tick too."""
        wanted = self.wanted_facing()
        if wanted != self.facing:
            self.turn(wanted)
            return True
        follows = self.spec.locks_on and self.actor.target is not None
        is_squeezed = self.solid is not None and self.solid.is_squeezed
        return bool(self.vx or self.vy or self.shove) or self.stick_angle is not None or follows or is_squeezed

    # Respawns and snapshots

    def reset(self) -> None:
        """Move to `home`, or else to the emptiest spawn point of the actor's team or kind."""
        actor = self.actor
        team = actor.room.game.teams.get(actor.team or "")
        points, facing = team_start(self.space, team, self.radius, actor.id) if team else ((), None)
        self.teleport(self.home or self.space.crowds.emptiest(points or self.spec.points, self), facing)
        self.space.paths.cancel(actor)
        if actor.bot is not None:
            actor.bot.moves.begin_at(self.x, self.y)

    def take_over(self, old: Body) -> None:
        """Stand and aim as the body of the actor's earlier kind did. A body that has grown steps out of the walls."""
        has_outgrown = self.radius > old.radius and self.space.walls.overlap(old.x, old.y, self.radius)
        self.teleport(self.space.barriers.way_out(self, old.x, old.y) if has_outgrown else (old.x, old.y), old.facing)
        self.aim(old.aim_angle, old.aim_point)
        self.home, self.lag = old.home, old.lag

    def save(self) -> Saved:
        saved = {**save_fields(self, _SAVED), "shove": save_fields(self.shove, _SAVED_SHOVE) if self.shove else None}
        if self.solid is not None:
            saved["solid"] = self.solid.save()
        return saved

    def load(self, saved: Saved) -> None:
        load_fields(self, _SAVED, {**saved, "trail": list(map(tuple, saved["trail"]))})
        self.shove = Shove(**saved["shove"]) if saved["shove"] else None
        self.reported = self.vx, self.vy, self.facing
        if self.solid is not None:
            self.solid.load(saved.get("solid", {}))
        self.space.grid.update(self)
        if self.space.zones is not None:
            self.space.zones.restore(self)
        for leg in self.trail:
            self.space.note_velocity(leg[3], leg[4])
