"""The walls that change, together called barriers: doors, and the walls that effects put up for a time.

Barriers change only between the stages of a tick. Doors are tested before the actors take their turns, and again at
the tick's end. An effect's wall goes up once its settle has nothing else to land, so it stops no blow of that settle.
Each change gives the space a new set of `walls`, and puts out the bodies that a new wall has closed on.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final

from castline.game.expressions.nodes import Values
from castline.game.geometry.angles import direction
from castline.game.geometry.distances import gap_to_circle
from castline.game.geometry.walls import Walls, bounding_box
from castline.game.geometry.way_out import way_out
from castline.game.specs.effects import WallEffect
from castline.game.specs.game import BLOCKERS
from castline.game.specs.space import Barrier, Point
from castline.protocol import limits
from castline.protocol.clock import NEVER, ticks
from castline.protocol.motion import DEEPEST, Wall, shown_position
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Origin
from castline.sim.life import Side
from castline.sim.saved_fields import Saved
from castline.sim.space import hits

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.body import Body
    from castline.sim.space.space import Space

# The gap that a wall leaves in front of its owner, so that rounding cannot move the owner.
_CLEAR_OF_OWNER: Final = 0.01


@dataclass(slots=True, eq=False)
class Standing:
    """A barrier that stands now. A door has no side, and never ends by itself."""

    barrier: Barrier
    side: Side | None
    ends: int

    def shown(self) -> dict[str, Any]:
        team = self.side if isinstance(self.side, str) else None
        return {**self.barrier.shown(), "team": team, "ends": None if self.ends == NEVER else self.ends}

    def save(self) -> Saved:
        return {**self.shown(), "side": self.side, "see_through": self.barrier.is_see_through}


class Barriers:
    """The barriers of one room."""

    __slots__ = ("space", "room", "standing", "last_uid", "due", "is_used", "_risen", "_has_changed", "_warned")
    DERIVED: Final = ("due", "is_used", "_risen", "_has_changed", "_warned")

    def __init__(self, space: Space) -> None:
        self.space = space
        self.room = space.room
        self.standing: dict[int, Standing] = {}  # By uid. Doors have the first uids.
        self.last_uid = len(space.spec.doors)
        self.is_used = bool(space.spec.doors)  # Whether the game has doors, or an effect's wall stands.
        self.due = 0 if self.is_used else NEVER  # The next tick that the barriers need, even if nothing else happens.
        self._risen: list[Barrier] = []  # The barriers that have gone up since the last `commit`.
        self._has_changed = False
        self._warned = -1  # The tick of the last warning about the limit, which is given once a tick.

    def update(self) -> bool:
        """Open and close the doors, and take down the walls whose time is up. Return whether anything changed."""
        tick, match = self.room.tick, self.room.match
        for door, condition in self.space.spec.doors:
            is_closed = match.evaluate(condition) != 0
            if is_closed and door.uid not in self.standing:
                self._raise(Standing(door, None, NEVER))
            elif not is_closed and door.uid in self.standing:
                self._lower(door.uid)
        if self.due <= tick:
            for uid in [uid for uid, standing in self.standing.items() if standing.ends <= tick]:
                self._lower(uid)
            self._plan()
        return self.commit()

    def put_up(self, effect: WallEffect, own: Values, target: Actor | None, origin: Origin, on: Actor | None) -> None:
        """Put up an effect's wall, at the actor `on` if one is given. It blocks nothing until the next `commit`."""
        stance = hits.centre(origin, target, on)
        lasts = ticks(clamp(effect.duration.evaluate(own, target, origin), 0, limits.SECONDS), self.space.tick_rate)
        half = clamp(effect.length.evaluate(own, target, origin), 0, limits.WORLD) / 2
        if stance is None or not lasts or not (half or effect.radius) or not self._check_limit():
            return
        x, y, aim = stance
        turn = clamp(effect.turn.evaluate(own, target, origin), -limits.WORLD, limits.WORLD)
        owner, offset = origin.owner.living, 0.0
        if effect.offset is not None:
            offset = clamp(effect.offset.evaluate(own, target, origin), -limits.WORLD, limits.WORLD)
        elif owner is not None and (body := owner.body) is not None and not gap_to_circle(body.x - x, body.y - y, 0.0):
            offset = body.radius + effect.radius + half * abs(direction(turn)[1]) + _CLEAR_OF_OWNER
        (ahead_x, ahead_y), (along_x, along_y) = direction(aim), direction(aim + turn + 90)
        x, y, dx, dy = x + ahead_x * offset, y + ahead_y * offset, along_x * half, along_y * half
        ax, ay, bx, by = [shown_position(value) for value in (x - dx, y - dy, x + dx, y + dy)]
        self.last_uid += 1
        barrier = Barrier(
            self.last_uid, effect.name, [Wall(ax, ay, bx, by, effect.radius)], False, effect.is_see_through
        )
        self._raise(Standing(barrier, origin.maker().side, self.room.tick + lasts))

    def clear(self) -> None:
        """Take down every wall that an effect has put up."""
        for uid in self._raised():
            self._lower(uid)

    def commit(self) -> bool:
        """Make the changes so far count for movement, hits and sight. Return whether there were any."""
        if not self._has_changed:
            return False
        risen, self._risen, self._has_changed = self._risen, [], False
        self._rebuild()
        space = self.space
        near = {body.actor.order: body for barrier in risen for body in self._bodies_near(barrier)}
        for order in sorted(near):
            body = near[order]
            if (point := self.free_point(body, body.x, body.y)) != (body.x, body.y):
                body.teleport(point, None)
        if space.spec.needs_line_of_sight:
            for actor in self.room.actors.values():
                if actor.body is not None and actor.target is not None:
                    actor.body.reach = None
                    self.room.wake(actor)
                    actor.mark(BLOCKERS)
        return True

    def free_point(self, body: Body, x: float, y: float) -> Point:
        """Return (x, y), or else the nearest free point if a body there would be in a barrier or in a filled wall.

        A solid body that can walk is kept out of every wall. A statue may be meant to stand partly in one.
        """
        walls, solid = self.space.walls, body.solid
        if (
            walls.is_filled_at(x, y)
            or (walls.base is not None and walls.cuts_into(x, y, body.radius))
            or (solid is not None and not solid.is_fixed() and walls.overlap(x, y, body.radius - DEEPEST))
        ):
            return self.way_out(body, x, y)
        return x, y

    def way_out(self, body: Body, x: float, y: float) -> Point:
        """Return the nearest point at which a body is clear of all walls, or (x, y) if there is none."""
        return way_out(self.space.walls, x, y, body.radius, direction(body.facing + 180)) or (x, y)

    def _bodies_near(self, barrier: Barrier) -> list[Body]:
        left, bottom, right, top = bounding_box(barrier.segments)
        reach = max(right - left, top - bottom) + barrier.segments[0].radius
        return self.space.grid.around((left + right) / 2, (bottom + top) / 2, reach)

    def _raise(self, standing: Standing) -> None:
        self.standing[standing.barrier.uid], self._has_changed = standing, True
        self._risen.append(standing.barrier)
        self.room.emit("wall", None, {"change": "up", **standing.shown()})

    def _lower(self, uid: int) -> None:
        self._has_changed = True
        self.room.emit("wall", None, {"change": "down", **self.standing.pop(uid).shown()})

    def _raised(self) -> list[int]:
        return [uid for uid, standing in self.standing.items() if standing.side is not None]

    def _rebuild(self) -> None:
        """Give the space the walls that stand now. Clients put them in the same order, which is that of their uids."""
        space, spec = self.space, self.space.spec
        self.standing = {uid: self.standing[uid] for uid in sorted(self.standing)}
        barriers = [standing.barrier for standing in self.standing.values()]
        lines = [barrier.segments for barrier in barriers]
        filled = [barrier.segments for barrier in barriers if barrier.is_filled]
        space.walls = Walls(lines, spec.cell, spec.walls, filled) if lines else spec.walls
        if spec.opaque_walls is not None:
            opaque = [barrier.segments for barrier in barriers if not barrier.is_see_through]
            space.opaque_walls = Walls(opaque, spec.cell, spec.opaque_walls) if opaque else spec.opaque_walls
        self._plan()
        if spec.doors:
            self.due = self.room.tick + 1  # A door's condition may read what this change brings about.

    def _plan(self) -> None:
        spec = self.space.spec
        self.is_used = bool(spec.doors or self.standing)
        ends = [standing.ends for standing in self.standing.values()]
        self.due = self.room.tick + 1 if spec.has_restless_doors else min(ends, default=NEVER)

    def _check_limit(self) -> bool:
        has_room = len(self._raised()) < limits.RAISED_WALLS
        if not has_room and self._warned != self.room.tick:
            self._warned = self.room.tick
            message = f"a wall was not put up: the limit is {limits.RAISED_WALLS} walls from effects in a room"
            self.room.emit("warning", None, {"message": message})
        return has_room

    def save(self) -> Saved:
        """Return the snapshot's entry for the barriers. A room that never had any has no such entry."""
        standing = [standing.save() for standing in self.standing.values()]
        return {"barriers": {"last_uid": self.last_uid, "standing": standing}} if self.last_uid else {}

    def load(self, saved: Saved) -> None:
        if "barriers" not in saved:
            return
        self.last_uid = saved["barriers"]["last_uid"]
        for fields in saved["barriers"]["standing"]:
            uid = fields["uid"]
            if fields["side"] is None:
                self.standing[uid] = Standing(self.space.spec.doors[uid - 1][0], None, NEVER)
            else:
                segments = [Wall(*segment) for segment in fields["segments"]]
                barrier = Barrier(uid, fields["name"], segments, False, fields["see_through"])
                self.standing[uid] = Standing(barrier, fields["side"], fields["ends"])
        self._rebuild()
