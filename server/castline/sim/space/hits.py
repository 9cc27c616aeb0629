"""Finds the actors that a shape or a chain hits, and queues a `Blow` for each, to land in the next settle."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Final

from castline.game.expressions.nodes import Values
from castline.game.expressions.rounding import floor, is_below
from castline.game.geometry.angles import direction, heading
from castline.game.specs.effects import Blow, Chain, HitEffect, Shape
from castline.game.specs.shapes import sized, sizes_of
from castline.protocol import limits
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.reactions import is_immune
from castline.sim.dice import lot
from castline.sim.life import Stance, shown_id
from castline.sim.space.shapes import contact_depth, gets_past_walls

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.skills.skill import Run
    from castline.sim.space.body import Body
    from castline.sim.space.space import Space

# A body that a shape touches. The distance to the contact and the actor's spawn order come first, for sorting.
Touch = tuple[float, int, "Body"]

_TIE_DIGITS: Final = 9  # Distances and preferences that agree to this many decimals are a tie.


def strike(
    hit: HitEffect, own: Values, target: Actor | None, origin: Origin, on: Actor | None, run: Run | None = None
) -> None:
    """Test a hit and queue its blow for each victim.

    The shape is centred on the actor `on`, if one is given. A `run` keeps the spawn orders of its victims, so that a
    swing hits each actor once.
    """
    space, stance = origin.room.space, centre(origin, target, on)
    if space is None or stance is None:
        return
    # Lag compensation applies only to a hit that the player aimed by hand, from the player's own body.
    owner = origin.owner.living
    attacker = owner.body if owner and origin.place is None and origin.aim not in (None, "target") else None
    if hit.shape.turn is not None:
        stance = (
            *stance[:2],
            stance[2] + clamp(hit.shape.turn.evaluate(own, target, origin), -limits.WORLD, limits.WORLD),
        )
    shape = hit.shape if hit.shape.sizing is None else sized(hit.shape, sizes_of(hit.shape, own, target, origin))
    struck = [] if run is None or run.struck is None else run.struck
    if touches := touched(space, shape, stance, attacker, struck):
        placed = origin.at(stance, hit.blow.tags)
        victims = chosen(hit.blow, touches, own, target, placed, len(struck) - (0 if run is None else run.jumps))
        for victim in victims:
            origin.room.queue.append((hit.blow, own.copy(), victim.life, placed))
            struck.append(victim.order)
        if hit.blow.chain is not None:
            jumps = run_chains(hit.blow, victims, struck, own, target, placed)
            if run is not None:
                run.jumps += jumps


def centre(origin: Origin, target: Actor | None, on: Actor | None) -> Stance | None:
    """Return where a shape is placed: on the actor `on`, or else at the aimed point, or else at its origin."""
    stance = origin.stance(target)
    if on is not None:
        return None if on.body is None else (on.body.x, on.body.y, stance[2] if stance else on.body.facing)
    return (*origin.point, stance[2]) if stance and origin.point and origin.place is None else stance


def touched(space: Space, shape: Shape, stance: Stance, attacker: Body | None, spared: Collection[int]) -> list[Touch]:
    """Return the bodies that a shape touches, with each body rewound to where the attacker's player saw it."""
    (x, y, _), (ux, uy), walls = stance, direction(stance[2]), space.walls
    start_x, start_y, length, lag = (
        x + ux * shape.offset,
        y + uy * shape.offset,
        shape.length,
        attacker.lag if attacker else 0,
    )
    slack = space.fastest * lag / space.tick_rate
    if shape.form in ("circle", "cone"):
        near = space.grid.around(start_x, start_y, length + slack)
    else:
        near = space.grid.along(start_x, start_y, ux * length, uy * length, shape.half_width + slack)
    touches: list[Touch] = []
    for body in near:
        bx, by = body.position_at(space.room.tick - lag) if lag and body is not attacker else (body.x, body.y)
        dx, dy = bx - start_x, by - start_y
        depth = contact_depth(shape, dx * ux + dy * uy, abs(dy * ux - dx * uy), body.radius)
        if depth is None or body.actor.order in spared:
            continue
        if shape.through_walls or gets_past_walls(walls, shape, stance, bx, by, body.radius):
            touches.append((depth, body.actor.order, body))
    return touches


def chosen(
    blow: Blow, touches: list[Touch], own: Values, target: Actor | None, origin: Origin, so_far: int
) -> list[Actor]:
    """Return the victims among the touched bodies, best by `prefer` and then nearest first.

    `so_far` is the number of earlier victims, which count towards `max_victims`. Where not all can be hit, a tie is
    settled by lot.
    """
    allowed = [
        (depth, body.actor) for depth, _, body in sorted(touches) if _may_hit(blow, body.actor, own, target, origin)
    ]
    places = len(allowed) if blow.max_victims is None else max(0, blow.max_victims - so_far)
    prefer, is_contest = blow.prefer, places < len(allowed)
    if prefer is not None or is_contest:
        allowed.sort(
            key=lambda entry: (
                0.0 if prefer is None else round(-clamp(prefer.evaluate(own, entry[1], origin)), _TIE_DIGITS),
                round(entry[0], _TIE_DIGITS),
                lot(origin.room, origin.owner, entry[1].life) if is_contest else 0.0,
            )
        )
    return [actor for _, actor in allowed[:places]]


def in_fair_order(actors: list[Actor], distances: dict[int, float], origin: Origin) -> list[Actor]:
    """Sort actors by their distances, which are keyed by spawn order, and settle a tie by lot."""
    return sorted(actors, key=lambda actor: (distances[actor.order], lot(origin.room, origin.owner, actor.life)))


def run_chains(
    blow: Blow, victims: list[Actor], struck: list[int], own: Values, target: Actor | None, origin: Origin
) -> int:
    """Queue a blow for each actor that the chains from these victims reach, and return the number of those actors.

    No chain reaches an actor whose spawn order is in `struck`, and each actor that is reached is added to that list.
    Several chains take turns, one jump at a time.
    """
    chain, here, before = blow.chain, origin.position(), len(struck)
    if chain is None or here is None or not victims:
        return 0
    jumps = int(floor(clamp(chain.jumps.evaluate(own, target, origin), 0, limits.CHAIN_JUMPS)))
    within = clamp(chain.within.evaluate(own, target, origin), 0, limits.WORLD)
    gaps = {victim.order: victim.body.gap(here[0], here[1]) for victim in victims if victim.body is not None}
    tips, spared = in_fair_order(victims, gaps, origin), set(struck)
    for number in range(1, jumps + 1):
        reached: list[Actor] = []
        for tip in tips:
            if tip.body is not None and (victim := _jump(chain, tip.body, within, number, spared, own, origin)):
                reached.append(victim)
                spared.add(victim.order)
                struck.append(victim.order)
        tips = reached
    return len(struck) - before


def _jump(
    chain: Chain, start: Body, within: float, number: int, spared: set[int], own: Values, origin: Origin
) -> Actor | None:
    """Make one jump from a body, and return its victim if it finds one."""
    x, y, room = start.x, start.y, origin.room
    touches: list[Touch] = []
    for body in start.space.grid.around(x, y, within):
        gap, order = body.gap(x, y), body.actor.order
        if order not in spared and not is_below(within, gap) and (chain.through_walls or body.has_line_to(x, y)):
            touches.append((gap, order, body))
    blow = chain.at_allies if start.actor.side == origin.side else chain.at_enemies
    placed = origin.at((x, y, 0.0), blow.tags)
    placed.jumps = float(number)
    for victim in chosen(blow, touches, own, None, placed, 0):
        assert victim.body is not None
        placed.place = x, y, heading(victim.body.x - x, victim.body.y - y)
        room.queue.append((blow, own.copy(), victim.life, placed))
        source, skill = placed.blame(victim)
        start.actor.emit("chain", {"target": victim.id, "source": shown_id(source), "skill": skill})
        return victim
    return None


def is_tangible(actor: Actor, even_if_dead: bool = False) -> bool:
    if actor.is_dead:
        return even_if_dead
    return (
        actor.body is None or actor.body.spec.intangible is None or not actor.evaluate(actor.body.spec.intangible, None)
    )


def _may_hit(blow: Blow, actor: Actor, own: Values, target: Actor | None, origin: Origin) -> bool:
    hits = blow.hits
    if hits in ("enemies", "allies"):
        is_meant = (actor.side == origin.side) == (hits == "allies")
    else:
        is_meant = actor is target if hits == "target" else hits == "everyone" or actor.order != origin.maker().order
    if not is_meant or not is_tangible(actor, blow.revives) or is_immune(actor, blow.tags):
        return False
    return blow.filter is None or blow.filter.evaluate(own, actor, origin) != 0
