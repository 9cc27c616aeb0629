"""Describes an actor or a room as plain data, between two ticks.

This is the full view, which an actor's player and admins get. The host removes what other players may not see.
"""

from typing import Any

from castline.protocol.clips import controller_state
from castline.protocol.clock import NEVER
from castline.protocol.events import State, plain_number
from castline.sim.actor import Actor
from castline.sim.animation.controllers import ActionController
from castline.sim.life import shown_id
from castline.sim.room_base import RoomBase
from castline.sim.seats import seat_of
from castline.sim.skills.skill import IDLE, Skill
from castline.sim.state.changes import maxima


def actor_state(actor: Actor) -> State:
    holders = {channel: {"skill": state.skill, "state": state.id} for channel, state in actor.skills.holders.items()}
    return {
        "actor": actor.id,
        "kind": actor.kind.name,
        **({} if actor.name is None else {"name": actor.name}),
        "target": actor.target.id if actor.target else None,
        "stats": {stat: plain_number(value) for stat, value in actor.stats.values.items()},
        "actions": {action.spec.name: {"pressed": action.pressed} for action in actor.actions.states},
        "channels": {channel: holders.get(channel) for channel in actor.room.game.channels},
        "skills": {name: skill_state(actor, skill) for name, skill in actor.skills.skills.items()},
        "controllers": {controller.name: controller_shown(controller) for controller in actor.controllers},
        "cues": actor.room.code.cues(actor),
        **({} if actor.team is None else {"team": actor.team}),
        **({"body": actor.body.shown()} if actor.body else {}),
        **({"statuses": [status.shown() for status in actor.statuses.held]} if actor.room.game.statuses else {}),
        **({"maxima": maxima(actor)} if actor.kind.maxima else {}),
        **({"seat": seat_of(actor)} if actor.is_seated and actor.room.game.match.shows_seats else {}),
        **({"data": actor.data} if actor.data else {}),
    }


def room_state(room: RoomBase) -> State:
    state = {"variables": room.match.shown_variables(), "cues": room.code.cues(None), "result": room.match.result}
    if room.game.match.phases:
        state |= room.match.phase.shown()
    if room.space is None:
        return state
    if room.space.barriers.standing:
        state["walls"] = [standing.shown() for standing in room.space.barriers.standing.values()]
    return {**state, "objects": [world_object.shown() for world_object in room.space.objects.live.values()]}


def skill_state(actor: Actor, skill: Skill) -> dict[str, Any]:
    run, state = skill.run, skill.state(actor.room.tick)
    cooldown = actor.skills.cooldowns.get(state.skill)
    shown: dict[str, Any] = {
        "state": state.id,
        "phase": run.phase if run else IDLE,
        "started": run.started if run else None,
        "ends": run.ends if run and run.ends != NEVER and not run.is_held else None,
        "target": shown_id(run.aimed_at) if run else None,
        "cooldown": {"started": cooldown[0], "ends": cooldown[1]} if cooldown else None,
        "blockers": actor.skills.blockers(skill, actor.target).copy(),
        "waiting": skill.request.waiting if skill.request else None,
    }
    if (message := actor.skills.message_for(shown["blockers"], skill)) is not None:
        shown["message"] = message
    if skill.spec.charges:
        shown |= actor.skills.cooldowns.charges(skill.spec)
    if run is None and state.index:
        shown["combo_ends"] = skill.step_ends
    return shown


def controller_shown(controller: ActionController) -> dict[str, Any]:
    layers = [(name, layer.spec.weight, layer.active) for name, layer in controller.layers.items()]
    asset = controller.asset.name if controller.asset else None
    return controller_state(controller.uid, asset, controller.clock, layers, controller.room.animated)
