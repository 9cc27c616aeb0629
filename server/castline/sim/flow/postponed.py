"""Carries out the effects that `combat/postponing.py` has put off."""

from castline.game.specs.effects import ClearEffect, GrantEffect, RebirthEffect, SummonEffect, WallEffect
from castline.sim import lifecycle
from castline.sim.actor import Actor
from castline.sim.combat.postponing import Postponed
from castline.sim.flow import granting, summoning
from castline.sim.life import living
from castline.sim.room_base import RoomBase


def carry_out_all(room: RoomBase) -> None:
    """Carry out what is waiting. Clearing comes first and new lives last, so that neither undoes the others."""
    waiting, room.postponed = room.postponed, []
    for postponed in sorted(waiting, key=_rank):
        effect = postponed.effect
        if isinstance(effect, ClearEffect):
            _clear(room, effect.names)
        elif isinstance(effect, WallEffect) and room.space is not None:
            if (on := living(postponed.life)) is not None or postponed.life is None:
                room.space.barriers.put_up(effect, postponed.own, living(postponed.target), postponed.origin, on)
        elif postponed.life is None or (actor := postponed.life.living) is None:
            continue
        elif isinstance(effect, SummonEffect):
            summoning.summon(actor, effect, postponed)
        elif isinstance(effect, GrantEffect):
            (granting.revoke if effect.revokes else granting.grant)(actor, room.game.skills[effect.skill])
        elif isinstance(effect, RebirthEffect):
            _begin_next_life(actor, effect, postponed)
    if room.space is not None:
        room.space.barriers.commit()
    granting.follow_statuses(room)


def _rank(postponed: Postponed) -> int:
    return 0 if isinstance(postponed.effect, ClearEffect) else 2 if isinstance(postponed.effect, RebirthEffect) else 1


def _clear(room: RoomBase, names: tuple[str, ...]) -> None:
    if room.space is not None:
        room.space.objects.clear(names)
        if "walls" in names:
            room.space.barriers.clear()
    for actor in list(room.actors.values()):
        if not actor.is_seated and (actor.kind.name in names or (actor.summoner is not None and "summons" in names)):
            lifecycle.despawn(actor)


def _begin_next_life(actor: Actor, effect: RebirthEffect, postponed: Postponed) -> None:
    room, old_life = actor.room, actor.life
    room.wake(actor)
    if effect.kind is None:
        lifecycle.respawn(actor)
    else:
        if postponed.is_choice and actor.loadout is not None:
            actor.loadout = {**actor.loadout, "kind": effect.kind}
        lifecycle.become(actor, room.game.kinds[effect.kind])
    if effect.followers and not actor.is_gone:
        origin = postponed.origin.after_rebirth(old_life, actor.life)
        own = actor.values.copy() if origin.owner is actor.life else postponed.own
        target = actor.life if postponed.target is old_life else postponed.target
        room.queue += [(follower, own, target, origin) for follower in effect.followers]
