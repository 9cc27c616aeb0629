"""Spawns, respawns and despawns actors, and changes their kind."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Final

from castline.game.specs.game import COUNTED, Kind
from castline.game.specs.space import Point
from castline.protocol import limits
from castline.protocol.commands import ID_PATTERN
from castline.protocol.errors import Refusal
from castline.sim.actor import Actor
from castline.sim.ai.bot import Bot
from castline.sim.animation.controllers import ActionController
from castline.sim.room_base import RoomBase
from castline.sim.saved_fields import Saved
from castline.sim.seats import standing_of
from castline.sim.skills.skill import Skill
from castline.sim.state.changes import take_as_reported

_NO_LOADOUT: Final[Saved] = {"stats": {}, "skills": []}


@dataclass(frozen=True, slots=True)
class Arrival:
    """The options of one spawn, which set the new actor apart from others of its kind."""

    name: str | None = None
    team: str | None = None
    at: Point | None = None
    facing: float | None = None
    player: str | None = None
    stats: Mapping[str, float] | None = None
    skills: Sequence[str] = ()
    data: Saved | None = None
    private_data: Saved | None = None
    kept: Mapping[str, float] | None = None  # The kept stats of a player who has been in this match before.
    is_seated: bool = False  # Set for a bot that fills a seat. A player is always seated.
    summoner: Actor | None = None


def unused_id(room: RoomBase, kind: str) -> str:
    """Make up an id such as `goblin-7`. If the kind's name would not make a valid id, `actor` takes its place."""
    stem = kind if re.fullmatch(ID_PATTERN, f"{kind}-{limits.NUMBER:.0f}") else "actor"
    return next(name for number in count(room.spawns + 1) if (name := f"{stem}-{number}") not in room.actors)


def check_id_is_free(room: RoomBase, actor_id: str) -> None:
    if actor_id in room.actors:
        raise Refusal("actor_exists", f"the room already has an actor {actor_id!r}")


def spawn(room: RoomBase, actor_id: str, kind: Kind, arrival: Arrival) -> Actor:
    """Add an actor to the room, or raise Refusal if its id is taken or the room is full."""
    check_id_is_free(room, actor_id)
    if len(room.actors) >= room.max_actors:
        raise Refusal("room_full", f"the room is at its limit of {room.max_actors} actors")
    team = arrival.team or (kind.team if arrival.summoner is None else None)
    actor = Actor(room, actor_id, kind, arrival.name, room.spawns, team, arrival.summoner)
    room.add(actor)
    room.spawns += 1
    actor.player, actor.data = arrival.player, arrival.data or None
    actor.private_data = arrival.private_data or None
    actor.is_seated = arrival.is_seated or arrival.player is not None
    if arrival.stats or arrival.skills or (arrival.player is not None and room.game.match.has_rematches):
        actor.loadout = {"kind": kind.name, "stats": dict(arrival.stats or {}), "skills": list(arrival.skills)}
    actor.emit("spawn", actor.introduction())
    _equip(actor, arrival.kept)
    if actor.body is not None:
        actor.body.home = arrival.at
        actor.body.reset()
        actor.body.teleport(None, arrival.facing)
    room.sight.add(actor)
    _set_going(actor, arrival.kept)
    return actor


def become(actor: Actor, kind: Kind) -> None:
    """Begin an actor's next life as another kind. Clients are sent it as a spawn with the id that it already has."""
    room = actor.room
    _interrupt_and_discard_effects(actor, "respawned")
    room.code.cancel_scripts(actor)
    if actor.is_gone:  # A script's `finish` may have despawned the actor.
        return
    _leave_zones(actor)
    actor.statuses.reset()
    room.code.scan_events()
    was, kept, actions, body = actor.kind.name, actor.stats.kept(), actor.actions, actor.body
    actor.life.end()
    if room.space is not None:
        room.space.remove(actor)
    room.sight.remove(actor)
    actor.take_parts_of(kind)
    room.census.change_kind(actor, was)
    actor.emit("spawn", {**actor.introduction(), "was": was})
    _equip(actor, kept)
    actor.actions.take_over(actions)
    if actor.body is not None and body is not None:
        actor.body.take_over(body)
    elif actor.body is not None:
        actor.body.reset()
    for watcher in actor.watchers:
        watcher.wake_dirty()
    if room.game.hides_actors:
        room.sight.look(actor)
    if actor.player is not None and actor.id in room.match.players:
        room.match.players[actor.id] = {**room.match.players[actor.id], "kind": kind.name}
    _set_going(actor, kept)


def _equip(actor: Actor, kept: Mapping[str, float] | None) -> None:
    """Give an actor that has just taken on its kind a bot, animation controllers, and its starting stats and skills."""
    room, kind = actor.room, actor.kind
    actor.bot = Bot(actor) if kind.rules and actor.player is None else None
    for spec in kind.controllers:
        room.uids += 1
        actor.controllers.append(controller := ActionController(actor, spec, room.uids))
        controller.connect(spec.asset)
    loadout = actor.loadout if actor.loadout is not None and actor.loadout["kind"] == kind.name else _NO_LOADOUT
    actor.stats.start_at({stat: start for stat, start in loadout["stats"].items() if stat in actor.stats.bases})
    if kept:
        actor.stats.take_over(kept)
    actor.timers.reset()
    for name in loadout["skills"]:
        actor.skills.skills.setdefault(name, Skill(room.game.skills[name], ""))


def _set_going(actor: Actor, kept: Mapping[str, float] | None) -> None:
    take_as_reported(actor)
    # A recording knows only each kind's starting stats, so the stats that were kept are reported as changes.
    for stat in kept or ():
        if stat in actor.kind.stats:
            actor.reported_stats[stat] = actor.kind.stats[stat].start
    keep_awake_if_restless(actor)
    actor.room.recount()
    actor.wake_dirty()
    _start_scripts(actor)


def keep_awake_if_restless(actor: Actor) -> None:
    """Keep the actor from sleeping if its kind, skills or animation assets read a value such as `random()`."""
    by_skill = any(skill.spec.is_restless for skill in actor.skills.skills.values())
    by_asset = any(controller.asset is not None and controller.asset.is_restless for controller in actor.controllers)
    if actor.kind.is_restless or by_skill or by_asset:
        actor.room.keep_awake(actor)
    if actor.room.game.zone_readers & COUNTED:
        assets = [controller.asset for controller in actor.controllers if controller.asset is not None]
        by_skill = any(skill.spec.counts_in_zones for skill in actor.skills.skills.values())
        if actor.kind.counts_in_zones or by_skill or any(asset.counts_in_zones for asset in assets):
            actor.room.wake_for_counts(actor)


def respawn(actor: Actor) -> None:
    """Begin an actor's next life. It keeps its id, its player, its target, its skills and the keys that are held."""
    _interrupt_and_discard_effects(actor, "respawned")
    actor.room.code.cancel_scripts(actor)
    if not actor.is_gone:  # A script's `finish` may have despawned the actor.
        _leave_zones(actor)
        actor.reset()
        _start_scripts(actor)


def despawn(actor: Actor) -> None:
    """Remove an actor from its room. Despawn hooks run first, while they can still read the actor."""
    if actor.is_leaving:
        return
    room, actor.is_leaving = actor.room, True
    room.wake(actor)
    _interrupt_and_discard_effects(actor, "despawned")
    _leave_zones(actor)
    if room.runs_code:
        room.code.before_despawn(actor)
    if actor.summons:
        for summon in reversed(all_summons(actor)):
            despawn(summon)
    if actor.summoner is not None:
        actor.summoner.summons.remove(actor)
        room.match.expiries.pop(actor.id, None)
    if actor.player is not None:
        room.match.backend.last_stats[actor.id] = room.match.backend.final_stats(actor.id)
    if actor.player is not None and actor.id in room.match.players and room.match.spec.lists_leavers:
        room.match.seats.fallen[actor.id] = standing_of(actor)
    actor.set_target(None)
    room.remove(actor)
    actor.is_gone = True
    actor.life.end()
    for watcher in list(actor.watchers):
        room.wake(watcher)
        watcher.set_target(None)
    actor.drop_other_lives()
    actor.emit("despawn", {})
    room.code.scan_events()


def all_summons(actor: Actor) -> list[Actor]:
    """Return an actor's summons and theirs in turn, each after its summoner."""
    found, index = actor.summons.copy(), 0
    while index < len(found):
        found += found[index].summons
        index += 1
    return found


def despawn_expired(room: RoomBase) -> None:
    for actor_id, tick in list(room.match.expiries.items()):
        if tick <= room.tick and actor_id in room.match.expiries:
            despawn(room.actors[actor_id])


def respawn_or_despawn_if_due(actor: Actor) -> None:
    """Respawn or despawn the actor if the countdown of one of its kind's rules ends on this tick."""
    if not actor.is_gone and actor.room.tick in actor.fate_ticks:
        fate = actor.kind.fates[actor.fate_ticks.index(actor.room.tick)]
        (respawn if fate.command == "respawn" else despawn)(actor)


def _interrupt_and_discard_effects(actor: Actor, reason: str) -> None:
    """Interrupt all of the actor's skills, and discard the effects that their `on_interrupt` queues."""
    queued = len(actor.room.queue)
    actor.skills.interrupt_all(reason)
    del actor.room.queue[queued:]


def _leave_zones(actor: Actor) -> None:
    """Take an actor whose life is about to end out of its zones, and wake the actors that may be counting it."""
    room = actor.room
    if room.space is not None and room.space.zones is not None:
        room.space.zones.leave_all(actor)
        room.recount()


def _start_scripts(actor: Actor) -> None:
    for call in actor.kind.scripts:
        actor.room.code.start_script_soon(actor, call)
