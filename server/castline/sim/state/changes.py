"""Compares an actor with what clients were last told, and emits one event for each difference.

This runs once, at the end of a tick. So a value that changes and changes back within a tick gives no event.
"""

from castline.game.specs.game import BLOCKERS, REPORT
from castline.protocol.events import Number, plain_number
from castline.protocol.generated.compact import BlockersEvent, ChannelEvent, StatEvent, TargetEvent
from castline.sim.actor import Actor
from castline.sim.skills.blockers import blockers


def take_as_reported(actor: Actor) -> None:
    """Record the actor's current state as already reported, so that a new or loaded actor emits no change events."""
    actor.reported_stats = actor.stats.values.copy()
    actor.reported_maxima = maxima(actor)
    actor.heard_stats = actor.stats.values.copy()
    actor.reported_holders = actor.skills.holders.copy()
    actor.reported_target = actor.target
    for skill in actor.skills.skills.values():
        skill.blockers = actor.skills.blockers(skill, actor.target)
        skill.message = actor.skills.message_for(skill.blockers, skill)


def maxima(actor: Actor) -> dict[str, Number]:
    """Return the current maximum of each stat whose `max` is an expression."""
    return {stat: plain_number(actor.stats.specs[stat].high) for stat in actor.kind.maxima}


def report(actor: Actor) -> None:
    # A channel changes hands only when a run starts or ends. That changes the `casting` stat, which sets REPORT.
    if actor.dirty & REPORT:
        _report_stats(actor)
        if actor.skills.holders != actor.reported_holders:
            _report_channels(actor)
        if actor.target is not actor.reported_target:
            actor.reported_target = actor.target
            actor.room.events.append(TargetEvent(actor.room.tick, actor.id, actor.target.id if actor.target else None))
    if actor.dirty & BLOCKERS:
        _report_blockers(actor)


def _report_stats(actor: Actor) -> None:
    reported, room, highs = actor.reported_stats, actor.room, actor.reported_maxima
    if highs and highs != (found := maxima(actor)):
        # Forget the reported value of a stat whose maximum moved, so that the loop below reports the stat again.
        for stat in (stat for stat in found if found[stat] != highs[stat]):
            del reported[stat]
        highs = actor.reported_maxima = found
    for stat, value in actor.values.items():
        if reported.get(stat) != value:
            reported[stat] = value
            room.events.append(StatEvent(room.tick, actor.id, stat, plain_number(value), highs.get(stat)))


def _report_channels(actor: Actor) -> None:
    holders, room = actor.skills.holders, actor.room
    for channel in room.game.channels:
        state = holders.get(channel)
        if state is not actor.reported_holders.get(channel):
            room.events.append(ChannelEvent(room.tick, actor.id, channel, (state.skill, state.id) if state else None))
    actor.reported_holders = holders.copy()


def _report_blockers(actor: Actor) -> None:
    tick = actor.room.tick
    for name, skill in actor.skills.skills.items():
        found = blockers(actor, skill.spec, skill.state(tick), actor.target)
        message = actor.skills.message_for(found, skill) if found else None
        if (found is not skill.blockers and found != skill.blockers) or message != skill.message:
            skill.blockers, skill.message = found, message
            actor.room.events.append(BlockersEvent(tick, actor.id, name, found.copy(), message))
