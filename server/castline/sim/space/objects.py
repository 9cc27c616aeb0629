"""Projectiles and areas, together called objects. An effect creates one, and it then hits actors by itself."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import ceil
from typing import TYPE_CHECKING, Any, Final

from castline.game.expressions.nodes import Values
from castline.game.geometry.angles import as_facing, between, direction, heading
from castline.game.specs.effects import AreaSpec, ObjectEffect, ProjectileSpec
from castline.game.specs.shapes import shown_shape, sized, sizes_of
from castline.game.specs.space import Point
from castline.protocol import limits
from castline.protocol.clock import ticks
from castline.protocol.motion import cut, shown_position
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Origin
from castline.sim.life import Life, life_of, living, load_life, save_life, shown_id
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.space import hits
from castline.sim.space.flight import Flight

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.space import Space

# A projectile stops just short of a wall, so that rounding cannot put its blast on the far side.
_SHORT_OF_WALL: Final = 0.999

_SAVED: Final = ("x", "y", "facing", "started", "ends", "vx", "vy", "pulses", "struck", "launch", "sizes")
_SAVED_ORIGIN: Final = ("skill", "held", "stacks", "strength", "amount", "is_reaction")


@dataclass(slots=True, eq=False)
class Object:
    """One projectile or area in a room. It carries on if its owner despawns."""

    uid: int
    spec: ProjectileSpec | AreaSpec
    origin: Origin
    own: Values  # The owner's stats, as they were when the effect was given.
    aimed_at: Life | None
    x: float
    y: float
    facing: float
    started: int
    ends: int = 0
    vx: float = 0.0
    vy: float = 0.0
    pulses: int = 0  # How many times an area has pulsed, or how many victims a projectile has hit.
    struck: list[int] = field(default_factory=list)  # The spawn orders of the actors that it must not hit again.
    launch: Point | None = None  # Where a projectile was launched, if its distances are measured from there.
    # What the spec's expressions gave as the object was made: a projectile's speed and range, or an area's `sizes_of`.
    sizes: list[float] = field(default_factory=list)

    @property
    def target(self) -> Actor | None:
        return living(self.aimed_at)

    def radius(self) -> float:
        """Return the radius of a circle that contains the whole object."""
        spec = self.spec
        if isinstance(spec, ProjectileSpec):
            return spec.radius
        shape = sized(spec.shape, self.sizes)
        return shape.length + abs(shape.offset)

    def shown(self) -> dict[str, Any]:
        side, spec = self.origin.side, self.spec
        shown: dict[str, Any] = {
            "uid": self.uid,
            "name": self.spec.name,
            "source": shown_id(self.origin.owner),
            "team": side if isinstance(side, str) else None,
            "x": shown_position(self.x),
            "y": shown_position(self.y),
            "vx": self.vx,
            "vy": self.vy,
            "facing": self.facing,
            "started": self.started,
            "ends": self.ends,
        }
        if isinstance(spec, AreaSpec) and self.sizes:
            shown["region"] = shown_shape(sized(spec.shape, self.sizes))
        return shown

    def here(self) -> Origin:
        """Return the context for a hit made at the object's current position."""
        origin = self.origin.at((self.x, self.y, self.facing), self.spec.blow.tags)
        origin.is_shot, origin.measures_from = isinstance(self.spec, ProjectileSpec), self.launch
        return origin

    def save(self) -> Saved:
        return {
            **save_fields(self, ("uid", "own", *_SAVED)),
            "name": self.spec.name,
            "target": save_life(self.aimed_at),
            "owner": save_life(self.origin.owner),
            "origin": save_fields(self.origin, _SAVED_ORIGIN),
        }


class Objects:
    """All the projectiles and areas in one room."""

    __slots__ = ("space", "room", "live", "last_uid", "_warned")
    DERIVED: Final = ("_warned",)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.room = space.room
        self.live: dict[int, Object] = {}
        self.last_uid = 0
        self._warned = -1  # The tick of the last warning about the limit, which is given once a tick.

    def make(self, effect: ObjectEffect, own: Values, target: Actor | None, origin: Origin, on: Actor | None) -> None:
        """Create a projectile or an area, at the actor `on` if one is given. The object first acts on the next tick."""
        room, spec = self.room, self.room.game.objects[effect.name]
        is_thrown = isinstance(spec, ProjectileSpec) and on is None
        stance = origin.stance(target) if is_thrown else hits.centre(origin, target, on)
        if stance is None or not self._check_limit(effect.name):
            return
        turn = effect.turn if isinstance(spec, ProjectileSpec) else spec.shape.turn
        facing = as_facing(
            stance[2] + (clamp(turn.evaluate(own, target, origin), -limits.WORLD, limits.WORLD) if turn else 0)
        )
        sizes = _sizes(spec, own, target, origin)
        if isinstance(spec, ProjectileSpec) and 0 in sizes:
            return
        maker = origin.maker()
        kept = Origin(room, maker, maker, origin.blame(None)[1])
        if maker is not origin.owner and origin.given_values is not None:
            own = origin.given_values
        kept.held, kept.stacks, kept.strength = origin.held, origin.stacks, origin.strength
        kept.amount, kept.is_reaction = origin.amount, origin.is_reaction
        self.last_uid += 1
        made = self.live[self.last_uid] = Object(
            self.last_uid, spec, kept, own, life_of(target), *stance[:2], facing, room.tick
        )
        made.sizes = sizes
        if isinstance(spec, ProjectileSpec):
            made.ends = room.tick + max(1, ceil(_flight_seconds(made) * room.game.tick_rate - 0.001))
            made.struck += [on.order] if on else []
            made.launch = (made.x, made.y) if spec.measures_from_launch else None
            _set_heading(made, facing)
        else:
            seconds = clamp(spec.duration.evaluate(own, target, origin), 0, limits.SECONDS)
            made.ends = room.tick + max(1, spec.after + ticks(seconds, room.game.tick_rate))
        self._announce(made, "made")

    def clear(self, projectiles: bool, areas: bool) -> None:
        """Remove the projectiles, the areas or both, without their `on_end` effects."""
        for world_object in list(self.live.values()):
            if projectiles if isinstance(world_object.spec, ProjectileSpec) else areas:
                del self.live[world_object.uid]
                self._announce(world_object, "ended")

    def advance(self) -> None:
        tick = self.room.tick
        for world_object in list(self.live.values()):
            if world_object.started == tick:
                continue
            spec = world_object.spec
            is_spent = (
                self._fly(world_object, spec)
                if isinstance(spec, ProjectileSpec)
                else self._run_area(world_object, spec)
            )
            if is_spent or world_object.ends <= tick:
                del self.live[world_object.uid]
                self._announce(world_object, "ended")
                if spec.on_end:
                    origin = world_object.origin.at((world_object.x, world_object.y, world_object.facing), ())
                    target = life_of(self._seen_target(world_object))
                    self.room.queue += [(effect, world_object.own, target, origin) for effect in spec.on_end]

    def _seen_target(self, world_object: Object) -> Actor | None:
        """Return the object's target if its side can see that actor, so that the object gives no hidden actor away."""
        target, origin = world_object.target, world_object.origin
        return target if target is not None and self.room.sight.sees(origin.side, target, origin.owner.living) else None

    def _fly(self, projectile: Object, spec: ProjectileSpec) -> bool:
        """Move a projectile for one tick, and return whether a wall or its last victim stopped it."""
        space, tick_rate, walls = self.space, self.space.tick_rate, self.space.walls
        has_turned = spec.homing > 0 and self._steer(projectile, spec)
        x, y, age = projectile.x, projectile.y, self.room.tick - projectile.started - 1
        flight = Flight(spec, projectile.sizes[0], x, y, projectile.facing, age, tick_rate)
        dx, dy = flight.dx, flight.dy
        # The part of this tick's move that is still within the projectile's range.
        share = min(1.0, _flight_seconds(projectile) * tick_rate - age)
        free = flight.clearance(walls)
        is_stopped = free < share
        share = free * _SHORT_OF_WALL if is_stopped else share
        touches: list[hits.Touch] = []
        for body in space.grid.along(x, y, dx, dy, flight.reach() + space.fastest / tick_rate):
            if body.actor.order not in projectile.struck and (contact := flight.contact(body, share, walls)) <= share:
                touches.append((contact, body.actor.order, body))
        if touches:
            contacts, allowed = {order: contact for contact, order, _ in touches}, spec.blow.max_victims
            for victim in hits.chosen(
                spec.blow, touches, projectile.own, projectile.target, projectile.here(), projectile.pulses
            ):
                contact = contacts[victim.order]
                projectile.x, projectile.y = x + dx * contact, y + dy * contact
                projectile.pulses += 1
                self._queue_blow(projectile, victim)
            if projectile.pulses == allowed:
                return True
        projectile.x, projectile.y = x + dx * share, y + dy * share
        if has_turned and not is_stopped and projectile.ends > self.room.tick:
            self._announce(projectile, "changed")
        return is_stopped

    def _steer(self, projectile: Object, spec: ProjectileSpec) -> bool:
        """Steer a projectile towards its target, and return whether it turned."""
        target = self._seen_target(projectile)
        if target is None or target.body is None:
            return False
        most = spec.homing / self.space.tick_rate
        turn = between(
            projectile.facing, heading(target.body.x - projectile.x, target.body.y - projectile.y, projectile.facing)
        )
        facing = as_facing(projectile.facing + clamp(turn, -most, most))
        has_turned = facing != projectile.facing
        _set_heading(projectile, facing)
        return has_turned

    def _run_area(self, area: Object, spec: AreaSpec) -> bool:
        """Run an area for one tick, and return whether it has used up its `max_victims`.

        An area without `every` hits each actor once. An area with `every` starts afresh at each pulse.
        """
        tick, armed = self.room.tick, area.started + spec.after
        if spec.every is None:
            if tick >= armed:
                self._hit_in_area(area, spec)
            return len(area.struck) == spec.blow.max_victims
        while (due := armed + ticks(area.pulses * spec.every, self.space.tick_rate)) <= tick and (
            due < area.ends or not area.pulses
        ):
            area.pulses, area.struck = area.pulses + 1, []
            self._hit_in_area(area, spec)
        return False

    def _hit_in_area(self, area: Object, spec: AreaSpec) -> None:
        shape = sized(spec.shape, area.sizes)
        if touches := hits.touched(self.space, shape, (area.x, area.y, area.facing), None, area.struck):
            for victim in hits.chosen(spec.blow, touches, area.own, area.target, area.here(), len(area.struck)):
                self._queue_blow(area, victim)

    def _queue_blow(self, world_object: Object, victim: Actor) -> None:
        world_object.struck.append(victim.order)
        self.room.queue.append((world_object.spec.blow, world_object.own, victim.life, world_object.here()))

    def _check_limit(self, name: str) -> bool:
        limit = self.room.limits.objects
        if len(self.live) >= limit and self._warned != self.room.tick:
            self._warned = self.room.tick
            message = f"a {name!r} was not made: the limit is {limit:,} projectiles and areas in a room"
            self.room.emit("warning", None, {"message": message})
        return len(self.live) < limit

    def _announce(self, world_object: Object, change: str) -> None:
        self.room.emit("object", None, {"change": change, **world_object.shown()})

    def save(self) -> Saved:
        return {"last_uid": self.last_uid, "live": [world_object.save() for world_object in self.live.values()]}

    def load(self, saved: Saved) -> None:
        room, self.last_uid = self.room, saved["last_uid"]
        for fields in saved["live"]:
            owner = load_life(room, fields["owner"])
            assert owner is not None
            origin = Origin(room, owner, owner)
            load_fields(origin, _SAVED_ORIGIN, fields["origin"])
            uid, spec, target = fields["uid"], room.game.objects[fields["name"]], load_life(room, fields["target"])
            self.live[uid] = Object(uid, spec, origin, fields["own"], target, 0.0, 0.0, 0.0, 0)
            if "sizes" not in fields:  # A snapshot of version 1 is of a game whose sizes are all plain numbers.
                self.live[uid].sizes = _sizes(spec, fields["own"], None, origin)
            load_fields(self.live[uid], _SAVED, fields)


def _sizes(spec: ProjectileSpec | AreaSpec, own: Values, target: Actor | None, origin: Origin) -> list[float]:
    if isinstance(spec, AreaSpec):
        return sizes_of(spec.shape, own, target, origin)
    return [clamp(size.evaluate(own, target, origin), 0, limits.WORLD) for size in (spec.speed, spec.range)]


def _flight_seconds(projectile: Object) -> float:
    speed, distance = projectile.sizes
    return min(distance / speed, float(limits.SECONDS))


def _set_heading(projectile: Object, facing: float) -> None:
    (ux, uy), speed = direction(facing), projectile.sizes[0]
    projectile.facing, projectile.vx, projectile.vy = facing, cut(ux * speed), cut(uy * speed)
