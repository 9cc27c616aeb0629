"""Flies projectiles, which home, hit bodies, bounce off walls and may be reflected.

A tick's move is made in legs. A bounce ends one leg and begins the next. So does a victim that has a `reflect`
reaction: reactions run only as a blow lands, so the projectile waits at that victim until the room settles. It is then
either sent back, or makes the rest of its move on the same tick.
"""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, Final

from castline.game.geometry.angles import as_facing, between, direction, heading
from castline.game.specs.effects import ProjectileSpec
from castline.protocol import limits
from castline.protocol.motion import Wall, cut
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Contact, Origin
from castline.sim.combat.reactions import may_reflect
from castline.sim.objects.flight import Flight
from castline.sim.objects.world_object import Object
from castline.sim.space import hits

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.objects.objects import Objects

# A projectile stops just short of a wall, so that rounding cannot put its blast on the far side.
_SHORT_OF_WALL: Final = 0.999


def launch(projectile: Object, spec: ProjectileSpec, facing: float, spared: Actor | None) -> None:
    """Start a projectile's flight from where it is. It will not hit the actor `spared`, at which it starts."""
    room = projectile.origin.room
    projectile.started, projectile.pulses, projectile.bounces = room.tick, 0, 0
    projectile.ends = room.tick + max(1, ceil(_flight_seconds(projectile) * room.game.tick_rate - 0.001))
    projectile.struck = [] if spared is None else [spared.order]
    projectile.launch = (projectile.x, projectile.y) if spec.measures_from_launch else None
    _set_heading(projectile, facing)


def advance(objects: Objects, projectile: Object, spec: ProjectileSpec) -> None:
    _fly(objects, projectile, spec, 1.0, spec.homing > 0 and _steer(projectile, spec))


def resume(objects: Objects, contact: Contact, victim: Actor) -> None:
    """Go on with a projectile that has waited for a victim's reactions. A reflected one becomes the victim's."""
    projectile = objects.live[contact.uid]
    spec, old = projectile.spec, projectile.origin
    assert isinstance(spec, ProjectileSpec)
    if not contact.is_reflected:
        _chain(projectile, spec, victim)
        _fly(objects, projectile, spec, contact.rest, contact.has_turned)
    elif projectile.reflections == limits.REFLECTIONS:
        objects.end(projectile)
    else:
        new = projectile.origin = Origin(old.room, victim.life, victim.life, old.skill)
        new.held, new.stacks, new.strength = old.held, old.stacks, old.strength
        new.amount, new.is_reaction = old.amount, old.is_reaction
        projectile.aimed_at, projectile.reflections = old.owner, projectile.reflections + 1
        launch(projectile, spec, as_facing(projectile.facing + 180), victim)
        projectile.announce("changed")


def _fly(objects: Objects, projectile: Object, spec: ProjectileSpec, rest: float, has_turned: bool) -> None:
    """Move a projectile for the `rest` of this tick, which is a fraction, and end it if anything stops it."""
    tick, tick_rate, walls = objects.room.tick, objects.space.tick_rate, objects.space.walls
    age, is_stopped = tick - projectile.started - 1, False
    in_range = _flight_seconds(projectile) * tick_rate - age  # The ticks of flight that were left as this tick began.
    while rest > 0 and projectile.pulses != spec.blow.max_victims:
        x, y = projectile.x, projectile.y
        flight = Flight(spec, projectile.sizes[0], x, y, projectile.facing, age, tick_rate, rest)
        share = clamp((in_range - (1 - rest)) / rest, 0.0, 1.0)
        free, wall = flight.clearance(walls)
        meets_wall = free < share
        is_stopped = meets_wall and projectile.bounces == spec.bounces
        share = free * _SHORT_OF_WALL if is_stopped else min(free, share)
        if (contact := _hit_bodies(objects, projectile, spec, flight, share)) is not None:
            contact.has_turned = has_turned
            return
        if projectile.pulses == spec.blow.max_victims:
            break
        projectile.x, projectile.y = x + flight.dx * share, y + flight.dy * share
        if wall is None or is_stopped or not meets_wall:
            break
        _bounce(projectile, wall)
        rest, has_turned = rest * (1 - share), True
    if is_stopped or projectile.pulses == spec.blow.max_victims or projectile.ends <= tick:
        objects.end(projectile)
    elif has_turned:
        projectile.announce("changed")


def _hit_bodies(
    objects: Objects, projectile: Object, spec: ProjectileSpec, flight: Flight, share: float
) -> Contact | None:
    """Queue a blow for each victim on one leg. Stop at a victim that may reflect, and return that contact."""
    space, room, blow = objects.space, objects.room, spec.blow
    x, y, dx, dy = flight.x, flight.y, flight.dx, flight.dy
    touches: list[hits.Touch] = []
    for body in space.grid.along(x, y, dx, dy, flight.reach() + space.fastest / space.tick_rate):
        if body.actor.order not in projectile.struck and (met := flight.contact(body, share, space.walls)) <= share:
            touches.append((met, body.actor.order, body))
    if not touches:
        return None
    moments = {order: moment for moment, order, _ in touches}
    victims = hits.chosen(blow, touches, projectile.own, projectile.target, projectile.here(), projectile.pulses)
    if room.game.has_reflections or blow.chain is not None:
        victims = hits.in_fair_order(victims, moments, projectile.origin)
    for victim in victims:
        if victim.order in projectile.struck:  # The chain from an earlier victim has reached this one.
            continue
        moment = moments[victim.order]
        projectile.x, projectile.y = x + dx * moment, y + dy * moment
        projectile.pulses += 1
        projectile.struck.append(victim.order)
        origin = projectile.here()
        room.queue.append((blow, projectile.own, victim.life, origin))
        if room.game.has_reflections and may_reflect(victim, blow.tags):
            origin.contact = Contact(projectile.uid, flight.part * (1 - moment))
            return origin.contact
        _chain(projectile, spec, victim)
    return None


def _chain(projectile: Object, spec: ProjectileSpec, victim: Actor) -> None:
    if spec.blow.chain is not None:
        hits.run_chains(spec.blow, [victim], projectile.struck, projectile.own, projectile.target, projectile.here())


def _bounce(projectile: Object, wall: Wall) -> None:
    """Mirror a projectile's heading in the wall that it touches."""
    away = heading(*wall.offset(projectile.x, projectile.y), projectile.facing + 180)
    projectile.bounces += 1
    _set_heading(projectile, as_facing(2 * away + 180 - projectile.facing))


def _steer(projectile: Object, spec: ProjectileSpec) -> bool:
    """Steer a projectile towards its target, and return whether it turned."""
    target = projectile.seen_target()
    if target is None or target.body is None:
        return False
    most = spec.homing / projectile.origin.room.game.tick_rate
    turn = between(
        projectile.facing, heading(target.body.x - projectile.x, target.body.y - projectile.y, projectile.facing)
    )
    facing = as_facing(projectile.facing + clamp(turn, -most, most))
    has_turned = facing != projectile.facing
    _set_heading(projectile, facing)
    return has_turned


def _flight_seconds(projectile: Object) -> float:
    speed, distance = projectile.sizes
    return min(distance / speed, float(limits.SECONDS))


def _set_heading(projectile: Object, facing: float) -> None:
    (ux, uy), speed = direction(facing), projectile.sizes[0]
    projectile.facing, projectile.vx, projectile.vy = facing, cut(ux * speed), cut(uy * speed)
