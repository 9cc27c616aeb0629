"""Works out each type of effect, and passes its outcome on to be applied.

An effect is *given* by its owner, and *lands* when it takes effect, either at once or in the next settle. Throughout
the simulation, `own` is the owner's stats as they were when the effect was given.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.expressions.nodes import Values
from castline.game.specs.effects import (
    Blow,
    CleanseEffect,
    ClearEffect,
    DrawEffect,
    Effect,
    Effects,
    EmitEffect,
    GrantEffect,
    HitEffect,
    ObjectEffect,
    PlayersEffect,
    RebirthEffect,
    ShoveEffect,
    StatEffect,
    StatusEffect,
    SummonEffect,
    WallEffect,
)
from castline.protocol import limits
from castline.protocol.events import plain_number
from castline.protocol.generated.compact import HitEvent
from castline.sim.bounds import clamp
from castline.sim.combat import giving
from castline.sim.combat.damage import StatChange
from castline.sim.combat.death import is_frozen
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.outcomes import Outcome, Revival, TimedChange, VariableChange
from castline.sim.combat.postponing import Postponed
from castline.sim.combat.reactions import is_immune, lets_hit_land
from castline.sim.dice import pick
from castline.sim.life import life_of, shown_id
from castline.sim.objects import projectiles
from castline.sim.space import hits, shoves

if TYPE_CHECKING:
    from castline.sim.actor import Actor


def land(effect: Effect, own: Values, target: Actor | None, origin: Origin) -> None:
    """Carry out an effect, unless its receiver is missing or its condition is false."""
    to, room = effect.to, origin.room
    receiver = None if to == "room" else origin.receiver(to, target)
    if receiver is None and to != "room" and not (to == "self" and _needs_no_owner(effect)):
        return
    if room.rounds.rehearsal is not None:
        room.rounds.rehearsal.catch_up()
    if effect.condition is not None and not effect.condition.evaluate(own, target, origin):
        if isinstance(effect, RebirthEffect):
            _give_followers(effect, own, target, origin)
        return
    outcome = None
    if isinstance(effect, StatEffect):
        outcome = _change_number(effect, receiver, own, target, origin)
    elif isinstance(effect, HitEffect):
        hits.strike(effect, own, target, origin, None if to == "self" else receiver)
    elif isinstance(effect, ObjectEffect):
        assert room.space is not None
        room.space.objects.make(effect, own, target, origin, None if to == "self" else receiver)
    elif isinstance(effect, WallEffect):
        outcome = Postponed(None if to == "self" else receiver, effect, own, target, origin)
    elif isinstance(effect, DrawEffect):
        for drawn in _draw(effect, own, target, origin):
            land(drawn, own, target, origin)
    elif receiver is not None:
        room.wake(receiver)
        outcome = _land_on(receiver, effect, own, target, origin)
    else:
        outcome = _land_on_room(effect, own, target, origin)
    if outcome is not None:
        room.rounds.carry_out(outcome)


def _needs_no_owner(effect: Effect) -> bool:
    """Return whether an effect lands even though its owner has despawned.

    A hit, an object or a wall needs only a place, so a projectile still explodes then. A draw may hold such effects.
    """
    return isinstance(effect, HitEffect | ObjectEffect | WallEffect | DrawEffect)


def _draw(effect: DrawEffect, own: Values, target: Actor | None, origin: Origin) -> Effects:
    """Return the effects of the entry that is drawn. There are none if no weight is above 0."""
    weighted = [(clamp(weight.evaluate(own, target, origin)), effects) for weight, effects in effect.chances]
    possible = [chance for chance in weighted if chance[0] > 0]
    return possible[pick(origin.room.dice.random(), [weight for weight, _ in possible])][1] if possible else ()


def _change_number(
    effect: StatEffect, actor: Actor | None, own: Values, target: Actor | None, origin: Origin
) -> Outcome | None:
    """Work out a change to a stat of the actor, or to a room variable if `actor` is None."""
    stat, room, tags = effect.stat, origin.room, origin.tags + effect.tags
    if actor is None:
        return VariableChange(room.match, stat, effect.operation, clamp(effect.amount.evaluate(own, target, origin)))
    if stat not in actor.stats.bases or (tags and is_immune(actor, tags)):
        return None
    if actor.is_dead and effect.revives:
        room.rounds.carry_out(Revival(actor))
    elif actor.is_dead and is_frozen(actor, stat):
        return None
    amount = clamp(effect.amount.evaluate(own, target, origin))
    room.wake(actor)
    if effect.duration is not None:
        seconds = clamp(effect.duration.evaluate(own, target, origin), 0, limits.SECONDS)
        return TimedChange(actor, effect, amount, seconds, origin)
    # A stat is traced only if some rule cares who changed it. Any other stat can often take this short cut.
    if effect.operation == "add" and room.rounds.rehearsal is None and stat not in room.game.traced:
        actor.stats.add_to_base(stat, amount)
        return None
    change = StatChange(actor, stat, effect.operation, amount, origin, tags)
    if effect.operation == "add" and amount:
        change.meet_reactions()
    return change


def _land_on(actor: Actor, effect: Effect, own: Values, target: Actor | None, origin: Origin) -> Outcome | None:
    """Work out an effect that needs a receiver. Hits and statuses check immunity for themselves."""
    if isinstance(effect, Blow):
        _land_blow(actor, effect, own, origin)
    elif isinstance(effect, StatusEffect):
        return giving.work_out(effect, actor, own, target, origin)
    elif is_immune(actor, origin.tags + effect.tags):
        if isinstance(effect, RebirthEffect):
            _give_followers(effect, own, target, origin)
    elif isinstance(effect, CleanseEffect):
        if actor.is_dead and effect.revives:
            actor.room.rounds.carry_out(Revival(actor))
        return giving.Cleansing(actor, effect.names)
    elif isinstance(effect, ShoveEffect):
        return shoves.work_out(effect, actor, own, target, origin)
    elif isinstance(effect, EmitEffect):
        _emit(actor, effect, own, target, origin)
    elif isinstance(effect, SummonEffect | RebirthEffect | GrantEffect | ClearEffect):
        return Postponed(actor, effect, own, target, origin)
    else:
        raise NotImplementedError(f"nothing lands an effect of the type {type(effect).__name__}")
    return None


def _land_on_room(effect: Effect, own: Values, target: Actor | None, origin: Origin) -> Outcome | None:
    if isinstance(effect, PlayersEffect):
        source = None if origin is origin.room.match.world else origin.maker()
        for actor in origin.room.match.seats.actors():
            origin.room.queue_effects(effect.effects, actor.origin_from(source, origin.skill), actor.life)
    elif isinstance(effect, EmitEffect):
        _emit(None, effect, own, target, origin)
    else:
        return Postponed(None, effect, own, target, origin)
    return None


def _emit(actor: Actor | None, effect: EmitEffect, own: Values, target: Actor | None, origin: Origin) -> None:
    source, skill = origin.blame(actor)
    numbers = {key: plain_number(clamp(formula.evaluate(own, target, origin))) for key, formula in effect.data}
    data: dict[str, object] = {**numbers, **effect.text}
    origin.room.emit("custom", actor, {"name": effect.name, "data": data, "source": shown_id(source), "skill": skill})


def _give_followers(effect: RebirthEffect, own: Values, target: Actor | None, origin: Origin) -> None:
    """Give the effects that were listed after a respawn or a `become`, when its `if` or an immunity has stopped it."""
    for follower in effect.followers:
        if follower.is_immediate or not effect.is_immediate:
            land(follower, own, target, origin)
        else:
            origin.room.queue.append((follower, own.copy(), life_of(target), origin))


def _land_blow(victim: Actor, blow: Blow, own: Values, origin: Origin) -> None:
    # The victim may have died since the hit was tested.
    lands = (blow.revives or not victim.is_dead) and _announce_hit(victim, origin)
    if origin.contact is not None and origin.room.space is not None:
        projectiles.resume(origin.room.space.objects, origin.contact, victim)
    for effect in blow.effects if lands else ():
        land(effect, own, victim, origin)


def _announce_hit(victim: Actor, origin: Origin) -> bool:
    """Run the victim's `hit_by` reactions, emit the `hit` event, and return whether the hit lands."""
    lands = lets_hit_land(victim, origin)
    source, skill = origin.blame(victim)
    outcome = "landed" if lands else "cancelled"
    victim.room.events.append(HitEvent(victim.room.tick, victim.id, shown_id(source), skill, outcome))
    return lands
