"""The decorators that register hooks. Each decorates a function `hook(ctx, event)`.

A decorator's arguments are filters. Each takes one name or several, and a filter that is left out matches everything.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import TypeAdapter

from castline.game.code.callbacks import Callback, Hook, Message, loading
from castline.sim.code.scripting.context import Context
from castline.sim.code.scripting.events import (
    ActionEvent,
    ActorEvent,
    AnswerEvent,
    ClipEvent,
    ClipMarkEvent,
    ControllerEvent,
    DeathEvent,
    HitEvent,
    MessageEvent,
    Phase,
    PhaseEvent,
    PlayerEvent,
    RoomPhaseEvent,
    SkillEvent,
    StatEvent,
    StatusEvent,
    ZoneEvent,
)

_E = TypeVar("_E")
_Names = str | Iterable[str] | None
_Decorator = Callable[[Callable[[Context, _E], object]], Callable[[Context, _E], object]]


def _hook(moment: str, **filters: Any) -> _Decorator[Any]:
    if any(map(callable, filters.values())):
        raise TypeError("a hook's decorator needs its brackets, as in @on_spawn()")
    given = {
        what: (names,) if isinstance(names, str) else tuple(names)
        for what, names in filters.items()
        if names is not None
    }

    def register(function: Callable[[Context, Any], object]) -> Callable[[Context, Any], object]:
        if code := loading.get():
            callback = Callback(getattr(function, "__name__", moment), function)
            code.hooks.setdefault(moment, []).append(Hook(moment, given, callback))
        return function

    return register


def on_action(action: _Names = None, *, kind: _Names = None) -> _Decorator[ActionEvent]:
    """Call the hook when an action is triggered, on every tick that it is pressed, and when it is released.

    The actor does not sleep while such a hook is hearing a held key.
    """
    return _hook("action", action=action, kind=kind)


def on_phase(
    skill: _Names = None, phase: Phase | Iterable[Phase] | None = None, *, state: _Names = None, kind: _Names = None
) -> _Decorator[PhaseEvent]:
    """Call the hook when a skill's run enters a phase."""
    return _hook("phase", skill=skill, phase=phase, state=state, kind=kind)


def on_skill_added(skill: _Names = None, *, kind: _Names = None) -> _Decorator[SkillEvent]:
    """Call the hook when an actor gains a skill. The skills that an actor spawns with do not count."""
    return _hook("skill_added", skill=skill, kind=kind)


def on_skill_removing(skill: _Names = None, *, kind: _Names = None) -> _Decorator[SkillEvent]:
    """Call the hook just before an actor loses a skill, while the skill can still be read."""
    return _hook("skill_removing", skill=skill, kind=kind)


def on_stat(stat: _Names = None, *, kind: _Names = None) -> _Decorator[StatEvent]:
    """Call the hook when a stat's value has changed."""
    return _hook("stat", stat=stat, kind=kind)


def on_hit(skill: _Names = None, *, kind: _Names = None) -> _Decorator[HitEvent]:
    """Call the hook when an actor has been hit. `ctx.actor` is the victim."""
    return _hook("hit", skill=skill, kind=kind)


def on_status(status: _Names = None, *, kind: _Names = None) -> _Decorator[StatusEvent]:
    """Call the hook when a status is applied, changed, ended or resisted. `ctx.actor` is the status's bearer."""
    return _hook("status", status=status, kind=kind)


def on_zone_enter(zone: _Names = None, *, kind: _Names = None) -> _Decorator[ZoneEvent]:
    """Call the hook when an actor has entered a zone, after the zone's `on_enter` effects."""
    return _hook("zone_enter", zone=zone, kind=kind)


def on_zone_exit(zone: _Names = None, *, kind: _Names = None) -> _Decorator[ZoneEvent]:
    """Call the hook when an actor has left a zone, or has died or is despawning in it."""
    return _hook("zone_exit", zone=zone, kind=kind)


def on_enter(
    clip: _Names = None, *, layer: _Names = None, controller: _Names = None, kind: _Names = None
) -> _Decorator[ClipEvent]:
    """Call the hook when an animation layer enters a clip."""
    return _hook("clip_enter", clip=clip, layer=layer, controller=controller, kind=kind)


def on_leave(
    clip: _Names = None, *, layer: _Names = None, controller: _Names = None, kind: _Names = None
) -> _Decorator[ClipEvent]:
    """Call the hook when an animation layer leaves a clip. The event holds the ActiveClip from just before."""
    return _hook("clip_leave", clip=clip, layer=layer, controller=controller, kind=kind)


def on_state(
    clip: _Names = None, *, layer: _Names = None, controller: _Names = None, kind: _Names = None
) -> _Decorator[ClipEvent]:
    """Call the hook on each update of an animation controller, once for the clip of each layer.

    An actor that matches such a hook never sleeps, which costs CPU.
    """
    return _hook("clip_state", clip=clip, layer=layer, controller=controller, kind=kind)


def on_clip_event(
    name: _Names = None, *, clip: _Names = None, layer: _Names = None, controller: _Names = None, kind: _Names = None
) -> _Decorator[ClipMarkEvent]:
    """Call the hook when a clip plays past one of its `events`."""
    return _hook("clip_event", name=name, clip=clip, layer=layer, controller=controller, kind=kind)


def on_update(controller: _Names = None, *, kind: _Names = None) -> _Decorator[ControllerEvent]:
    """Call the hook on each update of an animation controller.

    An actor that matches such a hook never sleeps, which costs CPU.
    """
    return _hook("controller_update", controller=controller, kind=kind)


def on_spawn(kind: _Names = None) -> _Decorator[ActorEvent]:
    """Call the hook when an actor has spawned."""
    return _hook("spawn", kind=kind)


def on_respawn(kind: _Names = None) -> _Decorator[ActorEvent]:
    """Call the hook when an actor has respawned."""
    return _hook("respawn", kind=kind)


def on_death(kind: _Names = None) -> _Decorator[DeathEvent]:
    """Call the hook when an actor has died by its kind's `dies_when`."""
    return _hook("death", kind=kind)


def on_revive(kind: _Names = None) -> _Decorator[DeathEvent]:
    """Call the hook when an effect has revived a dead actor."""
    return _hook("revive", kind=kind)


def on_despawn(kind: _Names = None) -> _Decorator[ActorEvent]:
    """Call the hook just before an actor despawns, while the actor can still be read."""
    return _hook("despawn", kind=kind)


def on_player_join(kind: _Names = None) -> _Decorator[PlayerEvent]:
    """Call the hook when a player joins, after the player's actor has spawned."""
    return _hook("join", kind=kind)


def on_player_leave(kind: _Names = None) -> _Decorator[PlayerEvent]:
    """Call the hook when a player leaves, before the player's actor despawns.

    If the actor had already despawned, `ctx.has_actor` is false.
    """
    return _hook("leave", kind=kind)


def on_player_drop(kind: _Names = None) -> _Decorator[PlayerEvent]:
    """Call the hook when a player loses its connection. The player will either resume or leave."""
    return _hook("drop", kind=kind)


def on_player_resume(kind: _Names = None) -> _Decorator[PlayerEvent]:
    """Call the hook when a player who dropped is connected again."""
    return _hook("resume", kind=kind)


def on_answer(service: _Names = None) -> _Decorator[AnswerEvent]:
    """Call the hook when a call that was made with `ctx.ask` has been answered, or has failed.

    `ctx.actor` is the actor that asked. If that actor has gone, or the room asked, `ctx.has_actor` is false.
    """
    return _hook("answer", service=service)


def on_room_phase(room_phase: _Names = None) -> _Decorator[RoomPhaseEvent]:
    """Call the hook when the match has entered a phase, after the phase's `on_start` effects. It has no actor."""
    return _hook("room_phase", room_phase=room_phase)


def on_message(
    name: str, shape: type | None = None, *, per_second: float = 5, kind: _Names = None
) -> _Decorator[MessageEvent]:
    """Let players send a message with this name, at most `per_second` times a second, and call the hook for each.

    The message's data must fit `shape` strictly, which is a dataclass or a pydantic model. The hook gets the data as a
    dict. With no shape, the message carries no data. Players can send only the names that some hook declares.
    """
    hook = _hook("message", name=name, kind=kind)
    if not per_second > 0:
        raise ValueError("per_second must be above 0")
    if code := loading.get():
        message = Message(shape, None if shape is None else TypeAdapter(shape), per_second)
        if code.messages.setdefault(name, message) != message:
            raise ValueError(f"the message {name!r} already has another shape or rate")
    return hook
