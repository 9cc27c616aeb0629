"""What each command does. Every check comes before any change, so a command that fails changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, Final, TypeVar

from castline.game.compiler import compile_effects
from castline.game.fields import CASTING, ReadOnlyStat
from castline.game.problems import listing, quote
from castline.game.specs import Asset, SkillSpec
from castline.protocol import commands, limits
from castline.protocol.errors import Refusal
from castline.sim.activators import Order
from castline.sim.actor import Actor
from castline.sim.controllers import ActionController
from castline.sim.report import take_as_reported
from castline.sim.skill import Request

if TYPE_CHECKING:
    from castline.sim.room import Room

_T = TypeVar("_T")


def execute(room: Room, command: commands.Command) -> None:
    if command["do"] == "spawn":
        _spawn(room, command)
    else:
        actor = find_actor(room, command["actor"])
        room.wake(actor)
        _HANDLERS[command["do"]](actor, command)


def find_actor(room: Room, actor_id: str) -> Actor:
    actor = room.actors.get(actor_id)
    if actor is None:
        raise Refusal("unknown_actor", f"the room has no actor {quote(actor_id)}")
    return actor


def _unknown(what: str, name: str, known: Collection[str]) -> Refusal:
    # No search for the nearest name: it is slow, and a player can ask for one with every message.
    return Refusal(f"unknown_{what}", f"unknown {what} {quote(name)}; {listing(known)}")


def _find(what: str, name: str, known: Mapping[str, _T]) -> _T:
    if name not in known:
        raise _unknown(what, name, known)
    return known[name]


def _skill(actor: Actor, name: str) -> SkillSpec:
    return _find("skill", name, actor.room.game.skills)


def _target(actor: Actor, target: str | None) -> Actor | None:
    return None if target is None else find_actor(actor.room, target)


def _controller(actor: Actor, name: str | None) -> ActionController:
    controller = actor.controller(name)
    if controller is not None:
        return controller
    if name is None:
        raise Refusal("unknown_controller", f"the kind {actor.kind.name!r} has no controller")
    raise _unknown("controller", name, [controller.name for controller in actor.controllers])


def _asset(controller: ActionController) -> Asset:
    if controller.asset is None:
        raise Refusal("no_asset", f"the controller {controller.name!r} has no asset; connect one with set_controller")
    return controller.asset


def _check_writable(actor: Actor, stat: str) -> None:
    if stat == CASTING:
        raise Refusal("read_only", str(ReadOnlyStat()))
    _find("stat", stat, actor.stats.bases)


def _spawn(room: Room, command: commands.Spawn) -> None:
    if command["actor"] in room.actors:
        raise Refusal("actor_exists", f"the room already has an actor {command['actor']!r}")
    kind = _find("kind", command["kind"], room.game.kinds)
    if len(room.actors) >= limits.ACTORS:
        raise Refusal("room_full", f"the room is at its limit of {limits.ACTORS} actors")
    actor = room.actors[command["actor"]] = Actor(room, command["actor"], kind, command.get("name"), room.spawns)
    room.spawns += 1
    actor.emit("spawn", {"kind": kind.name} if actor.name is None else {"kind": kind.name, "name": actor.name})
    for spec in kind.controllers:
        room.uids += 1
        actor.controllers.append(controller := ActionController(actor, spec, room.uids))
        controller.connect(spec.asset)
    take_as_reported(actor)
    actor.rouse()


def _despawn(actor: Actor, command: commands.Despawn) -> None:
    room = actor.room
    actor.skills.interrupt_all("despawned")
    room.queue = []  # the last settle emptied it, so all that it holds came of those interrupts
    actor.set_target(None)
    room.remove(actor)
    for other in room.actors.values():
        other.forget(actor)
    actor.emit("despawn", {})


def _input(actor: Actor, command: commands.Input) -> None:
    actor.actions.send(_find("input", command["input"], actor.actions.inputs), command["value"])


def _release_inputs(actor: Actor, command: commands.ReleaseInputs) -> None:
    actor.actions.release()
    actor.activators.orders += [Order(skill, None) for skill in actor.skills.skills]


def _set_target(actor: Actor, command: commands.Target) -> None:
    actor.set_target(_target(actor, command["target"]))


def _use(actor: Actor, command: commands.Use) -> None:
    skill = _skill(actor, command["skill"])
    target = _target(actor, command["target"]) if "target" in command else actor.target
    actor.activators.orders.append(Order(skill.id, Request(target)))


def _stop(actor: Actor, command: commands.Stop) -> None:
    actor.activators.orders.append(Order(_skill(actor, command["skill"]).id, None))


def _interrupt(actor: Actor, command: commands.Interrupt) -> None:
    actor.skills.interrupt_all(command.get("reason", "admin"))


def _add_skill(actor: Actor, command: commands.AddSkill) -> None:
    actor.skills.add(_skill(actor, command["skill"]), command.get("instance", ""))


def _remove_skill(actor: Actor, command: commands.RemoveSkill) -> None:
    name, instance = _skill(actor, command["skill"]).id, command.get("instance")
    skill = actor.skills.skills.get(name)
    if skill is None:
        raise Refusal("unknown_skill", f"{actor.id!r} does not have the skill {name!r}")
    if instance is not None and instance not in skill.instances:
        raise Refusal("unknown_skill", f"{actor.id!r} has no instance {instance!r} of the skill {name!r}")
    actor.skills.remove(skill, instance)


def _set_stats(actor: Actor, command: commands.SetStats) -> None:
    for stat in command["stats"]:
        _check_writable(actor, stat)
    for stat, value in command["stats"].items():
        actor.stats.set_base(stat, value)


def _apply(actor: Actor, command: commands.Apply) -> None:
    effects = compile_effects(actor.room.game, command["effects"])
    for effect in effects:
        if not effect.to_target:
            _check_writable(actor, effect.stat)
    actor.give(effects, actor.target)


def _set_state(actor: Actor, command: commands.SetState) -> None:
    controller = _controller(actor, command.get("controller"))
    _asset(controller)
    layer_name, clip_name = command.get("layer"), command.get("clip")
    if not layer_name:
        raise Refusal("no_layer_name", "set_state needs a 'layer'")
    if not clip_name:
        raise Refusal("no_clip_name", "set_state needs a 'clip'")
    layer = _find("layer", layer_name, controller.layers)
    clip = _find("clip", clip_name, layer.spec.clips)
    controller.set_state(layer, clip, command.get("playback_time", 0.0), command.get("transition_time", 0.0))


def _set_controller(actor: Actor, command: commands.SetController) -> None:
    controller = _controller(actor, command.get("controller"))
    asset = None if command["asset"] is None else _find("asset", command["asset"], actor.room.game.assets)
    if asset is not None and not asset.fits(actor.kind):
        message = f"the asset {asset.name!r} is for the skeleton {asset.skeleton!r}, which {actor.id!r} does not have"
        raise Refusal("skeleton_mismatch", message)
    controller.announce(asset)
    controller.connect(asset)
    for stat in asset.variables if asset else ():
        actor.stat_changed(stat)


def _configure(actor: Actor, command: commands.Configure) -> None:
    controller = _controller(actor, command.get("controller"))
    clock = controller.clock
    controller.configure(
        command.get("fps", clock.fps), command.get("speed", clock.speed), command.get("enabled", clock.enabled)
    )


def _restart(actor: Actor, command: commands.Restart) -> None:
    controller = _controller(actor, command.get("controller"))
    controller.restart(_asset(controller))


def _update(actor: Actor, command: commands.Update) -> None:
    controller = _controller(actor, command.get("controller"))
    if command.get("force", False) or controller.clock.is_due(actor.room.tick):
        controller.announce(controller.asset)
        controller.update()


_HANDLERS: Final[dict[str, Callable[[Actor, Any], None]]] = {
    "despawn": _despawn,
    "input": _input,
    "release_inputs": _release_inputs,
    "target": _set_target,
    "use": _use,
    "stop": _stop,
    "interrupt": _interrupt,
    "add_skill": _add_skill,
    "remove_skill": _remove_skill,
    "set_stats": _set_stats,
    "apply": _apply,
    "set_state": _set_state,
    "set_controller": _set_controller,
    "configure": _configure,
    "restart": _restart,
    "update": _update,
}
