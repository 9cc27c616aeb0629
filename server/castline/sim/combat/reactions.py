"""Runs reactions and tests immunities.

A *reaction* is a rule of a kind or a status that responds when its actor deals or takes damage, heals, is healed or is
hit. It may scale the amount, cancel it, or give effects of its own, as thorns and life steal do. Damage that comes from
a reaction can still be scaled, but it sets off no more effects. So two actors with thorns cannot loop.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.specs.effects import HIT_BY, DrawEffect, Effect, Effects, Reaction, StatEffect
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Cause, Origin
from castline.sim.combat.status import Status
from castline.sim.life import life_of, living

if TYPE_CHECKING:
    from castline.sim.actor import Actor

# The effects with which a reaction responds, their context, and the other party, who is their target.
Response = tuple[Effects, Origin, "Actor | None"]


def is_immune(actor: Actor, labels: tuple[str, ...]) -> bool:
    """Return whether the actor is immune to any of these tags or status names."""
    for label in labels:
        if label in actor.kind.immune:
            return True
        for status in actor.statuses.held:
            if label in status.spec.immune and status.acts:
                return True
    return False


def of_giver(
    giver: Actor,
    key: tuple[str, str],
    size: float,
    receiver: Actor,
    origin: Origin,
    tags: tuple[str, ...],
    responses: list[Response],
) -> float:
    """Run the `damages` or `heals` reactions of an actor, and return the amount that is left."""
    for reaction, status in _matching(giver, key, tags):
        size = _react(reaction, _context(giver, status, size, origin.skill), giver, receiver, False, responses)
    return size


def of_receiver(
    receiver: Actor,
    key: tuple[str, str],
    size: float,
    cause: Cause,
    origin: Origin,
    tags: tuple[str, ...],
    responses: list[Response],
) -> float:
    """Run the reactions of an actor to something that comes in, and return the amount that is left."""
    source, skill = cause
    is_own_blow = key[0] != "healed" and source is not None and source.order == receiver.order
    for reaction, status in _matching(receiver, key, tags):
        if size and (origin.contact is not None or not reaction.reflects):
            context = _context(receiver, status, size, skill)
            context.source, context.source_place, context.blames_source = source, origin.comes_from(receiver), True
            size = _react(reaction, context, receiver, living(source), is_own_blow, responses)
            if reaction.reflects and not size and origin.contact is not None:
                origin.contact.is_reflected = True
    return size


def may_reflect(actor: Actor, tags: tuple[str, ...]) -> bool:
    """Return whether the actor has a reaction that reflects a projectile with these tags, if its condition holds."""
    return any(reaction.reflects for reaction, _ in _matching(actor, (HIT_BY, ""), tags))


def lets_hit_land(actor: Actor, origin: Origin) -> bool:
    """Run the victim's `hit_by` reactions, and return False if one of them cancels the hit, as a parry does."""
    if not (actor.kind.reactions or actor.statuses.held):
        return True
    responses: list[Response] = []
    lands = of_receiver(actor, (HIT_BY, ""), 1.0, origin.blame(actor), origin, origin.tags, responses) != 0
    for effects, context, other in () if origin.is_reaction else responses:
        actor.room.queue_effects(effects, context, life_of(other))
    return lands


def _matching(actor: Actor, key: tuple[str, str], tags: tuple[str, ...]) -> list[tuple[Reaction, Status | None]]:
    """Return the reactions that match a trigger: first the kind's, and then each status's, oldest status first."""
    found: list[tuple[Reaction, Status | None]] = []
    for status in (None, *actor.statuses.held):
        for reaction in (actor.kind.reactions if status is None else status.spec.reactions).get(key, ()):
            if (status is None or status.acts) and (not reaction.tags or any(tag in tags for tag in reaction.tags)):
                found.append((reaction, status))
    return found


def _context(actor: Actor, status: Status | None, amount: float, skill: str | None) -> Origin:
    """Return the context in which one of the actor's reactions is evaluated."""
    context = actor.origin(skill)
    context.amount, context.is_reaction = amount, True
    if status is not None:
        context.status, context.status_uid = status.spec.id, status.uid
        context.stacks, context.strength = float(status.stacks), status.strength
    return context


def _react(
    reaction: Reaction, context: Origin, actor: Actor, other: Actor | None, is_own_blow: bool, responses: list[Response]
) -> float:
    """Apply one reaction and return the amount that is left. The reaction's effects are added to `responses`."""
    own = actor.values
    if reaction.condition is not None and not reaction.condition.evaluate(own, other, context):
        return context.amount
    context.heals_as_owner = reaction.heals_as_bearer
    if reaction.spends:
        spent = (effect.stat for effect in reaction.spends if isinstance(effect, StatEffect) and effect.to == "self")
        context.unspent = {stat: own[stat] for stat in spent if stat in own}
        actor.room.rounds.owe((_sparing_owner(reaction.spends) if is_own_blow else reaction.spends, context, other))
    if reaction.effects:
        responses.append((_sparing_owner(reaction.effects) if is_own_blow else reaction.effects, context, other))
    if reaction.cancels:
        return 0.0
    if reaction.factor is None:
        return context.amount
    return clamp(context.amount * reaction.factor.evaluate(own, other, context), 0)


def _sparing_owner(effects: Effects) -> Effects:
    """Leave out the effects that strike back, for a blow that the reaction's own actor gave."""
    kept = [effect for effect in effects if effect.to not in ("source", "target")]
    return tuple(_draw_sparing_owner(effect) if isinstance(effect, DrawEffect) else effect for effect in kept)


def _draw_sparing_owner(draw: DrawEffect) -> Effect:
    chances = tuple((weight, _sparing_owner(effects)) for weight, effects in draw.chances)
    return DrawEffect(draw.to, draw.condition, draw.tags, draw.is_immediate, chances, draw.may_take)
