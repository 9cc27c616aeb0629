"""Keeps a room's objects. An effect creates a projectile or an area, which then hits actors by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.expressions.nodes import Values
from castline.game.expressions.rounding import floor
from castline.game.geometry.angles import as_facing, fan
from castline.game.specs.effects import AreaSpec, ObjectEffect, PickupSpec, ProjectileSpec
from castline.game.specs.shapes import sized, sizes_of
from castline.protocol import limits
from castline.protocol.clock import ticks
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Origin
from castline.sim.life import Stance, life_of, load_life
from castline.sim.objects import projectiles
from castline.sim.objects.pickups import Pickups
from castline.sim.objects.world_object import Object
from castline.sim.saved_fields import Saved
from castline.sim.space import hits

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.space import Space


class Objects:
    """All the projectiles, areas and pickups in one room."""

    __slots__ = ("space", "room", "live", "last_uid", "pickups", "_warned")
    DERIVED: Final = ("_warned",)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.room = space.room
        self.live: dict[int, Object] = {}
        self.last_uid = 0
        self.pickups = Pickups(self) if self.room.game.pickups else None
        self._warned = -1  # The tick of the last warning about the limit, which is given once a tick.

    @property
    def is_busy(self) -> bool:
        """Whether any object needs the next tick. A pickup that lies untouched needs none."""
        pickups = self.pickups
        return bool(self.live) if pickups is None else len(self.live) > len(pickups.lying) or pickups.is_busy

    def make(self, effect: ObjectEffect, own: Values, target: Actor | None, origin: Origin, on: Actor | None) -> None:
        """Create an object or a fan of them, at the actor `on` if one is given. Each first acts on the next tick."""
        spec = self.room.game.objects[effect.name]
        is_thrown = isinstance(spec, ProjectileSpec) and on is None
        stance = origin.stance(target) if is_thrown else hits.centre(origin, target, on)
        if stance is None:
            return
        if isinstance(spec, PickupSpec):
            if self.pickups is not None and self._check_limit(effect.name):
                self.pickups.drop(spec, stance[0], stance[1])
            return
        turn = effect.turn if isinstance(spec, ProjectileSpec) else spec.shape.turn
        for place_in_fan in _fan_of(spec, effect, own, target, origin):
            if not self._check_limit(effect.name):
                return
            turned = clamp(turn.evaluate(own, target, origin), -limits.WORLD, limits.WORLD) if turn else 0.0
            aimed = stance[0], stance[1], as_facing(stance[2] + turned + place_in_fan)
            self._make_one(spec, aimed, own, target, origin, on)

    def _make_one(
        self,
        spec: ProjectileSpec | AreaSpec,
        stance: Stance,
        own: Values,
        target: Actor | None,
        origin: Origin,
        on: Actor | None,
    ) -> None:
        room, sizes = self.room, _sizes(spec, own, target, origin)
        if isinstance(spec, ProjectileSpec) and 0 in sizes:
            return
        maker = origin.maker()
        kept = Origin(room, maker, maker, origin.blame(None)[1])
        if maker is not origin.owner and origin.given_values is not None:
            own = origin.given_values
        kept.held, kept.stacks, kept.strength = origin.held, origin.stacks, origin.strength
        kept.amount, kept.is_reaction = origin.amount, origin.is_reaction
        made = self.add(spec, kept, own, stance)
        made.aimed_at, made.sizes = life_of(target), sizes
        if isinstance(spec, ProjectileSpec):
            projectiles.launch(made, spec, stance[2], on)
        else:
            seconds = clamp(spec.duration.evaluate(own, target, origin), 0, limits.SECONDS)
            made.ends = room.tick + max(1, spec.after + ticks(seconds, room.game.tick_rate))
        made.announce("made")

    def add(self, spec: ProjectileSpec | AreaSpec, origin: Origin, own: Values, stance: Stance) -> Object:
        """Put an object in the room. The caller sets its end, and then announces it."""
        self.last_uid += 1
        made = Object(self.last_uid, spec, origin, own, None, stance[0], stance[1], stance[2], self.room.tick)
        self.live[made.uid] = made
        return made

    def remove(self, world_object: Object) -> None:
        del self.live[world_object.uid]
        world_object.announce("ended")

    def end(self, world_object: Object) -> None:
        """Remove an object, and queue its `on_end` effects."""
        self.remove(world_object)
        if on_end := world_object.spec.on_end:
            origin = world_object.origin.at((world_object.x, world_object.y, world_object.facing), ())
            target = life_of(world_object.seen_target())
            self.room.queue += [(effect, world_object.own, target, origin) for effect in on_end]

    def clear(self, names: tuple[str, ...]) -> None:
        """Carry out a `clear` of projectiles, areas or pickups. No `on_end` effects are given."""
        for world_object in list(self.live.values()):
            spec = world_object.spec
            sort = "projectiles" if isinstance(spec, ProjectileSpec) else "areas"
            if sort in names and not isinstance(spec, PickupSpec):
                self.remove(world_object)
        if self.pickups is not None and "pickups" in names:
            self.pickups.reset()

    def advance(self) -> None:
        tick = self.room.tick
        for world_object in list(self.live.values()):
            spec = world_object.spec
            if world_object.started == tick or isinstance(spec, PickupSpec):
                continue
            if isinstance(spec, ProjectileSpec):
                projectiles.advance(self, world_object, spec)
            elif self._run_area(world_object, spec) or world_object.ends <= tick:
                self.end(world_object)
        if self.pickups is not None:
            self.pickups.advance()

    def _run_area(self, area: Object, spec: AreaSpec) -> bool:
        """Run an area for one tick, and return whether it has used up its `max_victims`.

        An area without `every` hits each actor once. An area with `every` starts afresh at each pulse.
        """
        tick, armed = self.room.tick, area.started + spec.after
        if spec.every is None:
            if tick >= armed:
                self._hit_in_area(area, spec)
            return len(area.struck) - area.jumps == spec.blow.max_victims
        while (due := armed + ticks(area.pulses * spec.every, self.space.tick_rate)) <= tick and (
            due < area.ends or not area.pulses
        ):
            area.pulses, area.struck, area.jumps = area.pulses + 1, [], 0
            self._hit_in_area(area, spec)
        return False

    def _hit_in_area(self, area: Object, spec: AreaSpec) -> None:
        shape = sized(spec.shape, area.sizes)
        if touches := hits.touched(self.space, shape, (area.x, area.y, area.facing), None, area.struck):
            blow, here = spec.blow, area.here()
            victims = hits.chosen(blow, touches, area.own, area.target, here, len(area.struck) - area.jumps)
            for victim in victims:
                area.struck.append(victim.order)
                self.room.queue.append((blow, area.own, victim.life, area.here()))
            if blow.chain is not None:
                area.jumps += hits.run_chains(blow, victims, area.struck, area.own, area.target, here)

    def _check_limit(self, name: str) -> bool:
        limit = self.room.limits.objects
        if len(self.live) >= limit and self._warned != self.room.tick:
            self._warned = self.room.tick
            message = f"a {name!r} was not made: the limit is {limit:,} projectiles and areas in a room"
            self.room.emit("warning", None, {"message": message})
        return len(self.live) < limit

    def save(self) -> Saved:
        saved = {"last_uid": self.last_uid, "live": [world_object.save() for world_object in self.live.values()]}
        return saved if self.pickups is None else {**saved, "pickups": self.pickups.save()}

    def load(self, saved: Saved) -> None:
        room, self.last_uid = self.room, saved["last_uid"]
        for fields in saved["live"]:
            owner = load_life(room, fields["owner"])
            assert owner is not None
            origin = Origin(room, owner, owner)
            uid, spec, target = fields["uid"], room.game.objects[fields["name"]], load_life(room, fields["target"])
            self.live[uid] = Object(uid, spec, origin, fields["own"], target, 0.0, 0.0, 0.0, 0)
            self.live[uid].load(fields)
            if "sizes" not in fields:  # A snapshot of version 1 is of a game whose sizes are all plain numbers.
                self.live[uid].sizes = _sizes(spec, fields["own"], None, origin)
        if self.pickups is not None:
            self.pickups.load(saved["pickups"])


def _sizes(spec: ProjectileSpec | AreaSpec, own: Values, target: Actor | None, origin: Origin) -> list[float]:
    if isinstance(spec, AreaSpec):
        return sizes_of(spec.shape, own, target, origin)
    return [clamp(size.evaluate(own, target, origin), 0, limits.WORLD) for size in (spec.speed, spec.range)]


def _fan_of(
    spec: ProjectileSpec | AreaSpec, effect: ObjectEffect, own: Values, target: Actor | None, origin: Origin
) -> list[float]:
    """Return the degrees by which each of an effect's objects is turned from the aim."""
    count, spread = spec.fan(effect) if isinstance(spec, ProjectileSpec) else (None, None)
    if count is None:
        return [0.0]
    size = int(floor(clamp(count.evaluate(own, target, origin), 0, limits.FAN)))
    return fan(size, None if spread is None else clamp(spread.evaluate(own, target, origin), 0, 360))
