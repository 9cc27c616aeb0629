"""Carries out the commands that act on an actor.

Each handler makes all of its checks before it changes anything, so a command that is refused has no effect.
"""

from collections.abc import Callable
from typing import Any, Final

from castline.game.compile.at_runtime import compile_effects
from castline.game.geometry.angles import as_facing
from castline.game.models.fields import ReadOnlyStat
from castline.game.specs.effects import RebirthEffect, StatEffect
from castline.game.specs.game import Asset, SkillSpec
from castline.protocol import commands
from castline.protocol.errors import Refusal
from castline.sim import lifecycle
from castline.sim.actor import Actor
from castline.sim.animation.controllers import ActionController
from castline.sim.bounds import clamp
from castline.sim.combat.death import is_frozen
from castline.sim.combat.effect_context import NOBODY, Origin
from castline.sim.combat.postponing import Postponed
from castline.sim.commands.lookup import find, find_actor, place_of, point_of, unknown
from castline.sim.commands.room_commands import ROOM_HANDLERS
from castline.sim.flow import granting, joining
from castline.sim.room_base import RoomBase
from castline.sim.skills.activators import Order
from castline.sim.skills.skill import Request
from castline.sim.space.body import Body

_NUMBERS: Final = (int, float)


def execute(room: RoomBase, command: Any) -> None:
    """Carry out any command that `parse_command` has checked, or raise Refusal."""
    if handler := _HANDLERS.get(command["do"]):
        actor = find_actor(room, command["actor"])
        room.wake(actor)
        handler(actor, command)
        room.looks.reveal()  # A hook may give a command in mid-stage, and expects every rule to see the result.
        # `seen` is the tick that the player was looking at, which gives the lag for lag compensation.
        if command.get("seen") is not None and actor.body is not None:
            actor.body.lag = clamp(room.tick - command["seen"], 0, actor.body.space.spec.max_rewind)
    else:
        ROOM_HANDLERS[command["do"]](room, command)


def take_plain_input(room: RoomBase, command: Any) -> bool:
    """Carry out a valid `input` command and return True, or return False for anything else.

    Most commands are inputs, and this fast path spares them `parse_command`.
    """
    if type(command) is not dict or len(command) != 4 or command.get("do") != "input":
        return False
    actor_id, name, value = command.get("actor"), command.get("input"), command.get("value")
    if type(actor_id) is not str or type(name) is not str or not isinstance(value, _NUMBERS) or not -1 <= value <= 1:
        return False
    actor = room.actors.get(actor_id)
    if actor is None or (source := actor.actions.inputs.get(name)) is None:
        return False
    room.wake(actor)
    actor.actions.send(source, float(value))
    return True


def _skill(actor: Actor, name: str) -> SkillSpec:
    return find("skill", name, actor.room.game.skills)


def _target(actor: Actor, target: str | None) -> Actor | None:
    return None if target is None else find_actor(actor.room, target, actor)


def _controller(actor: Actor, name: str | None) -> ActionController:
    controller = actor.controller(name)
    if controller is not None:
        return controller
    if name is None:
        raise Refusal(
            "unknown_controller",
            f"the kind {actor.kind.name!r} has no controller; give it one under 'controllers' in the game file",
        )
    raise unknown("controller", name, [controller.name for controller in actor.controllers])


def _asset(controller: ActionController) -> Asset:
    if controller.asset is None:
        raise Refusal("no_asset", f"the controller {controller.name!r} has no asset; connect one with set_controller")
    return controller.asset


def _check_writable(actor: Actor, stat: str) -> None:
    if stat in actor.values and stat not in actor.stats.bases:
        raise Refusal("read_only", str(ReadOnlyStat(stat)))
    find("stat", stat, actor.stats.bases)


def _input(actor: Actor, command: commands.Input) -> None:
    name, inputs = command["input"], actor.actions.inputs
    # A key that was down when the actor changed kind is let go afterwards, and the new kind may not have its input.
    if name not in inputs and not command["value"] and _is_input_of_any_kind(actor, name):
        return
    actor.actions.send(find("input", name, inputs), command["value"])


def _is_input_of_any_kind(actor: Actor, name: str) -> bool:
    return any(name in kind.inputs for kind in actor.room.game.kinds.values())


def _release_inputs(actor: Actor, command: commands.ReleaseInputs) -> None:
    actor.release_inputs()


def _set_target(actor: Actor, command: commands.Target) -> None:
    actor.set_target(_target(actor, command["target"]))


def _rename(actor: Actor, command: commands.Rename) -> None:
    name, players = command["name"], actor.room.match.players
    actor.name = name
    if actor.player is not None and actor.id in players:  # A `leave` hook runs after the player has been removed.
        players[actor.id] = {**players[actor.id], "name": name}
    actor.emit("rename", {"name": name})


def _use(actor: Actor, command: commands.Use) -> None:
    skill = _skill(actor, command["skill"])
    target = _target(actor, command["target"]) if "target" in command else actor.target
    actor.activators.orders.append(Order(skill.id, Request(target, point=point_of(command.get("at")))))


def _body(actor: Actor) -> Body:
    if actor.body is None:
        raise Refusal(
            "not_allowed",
            f"the kind {actor.kind.name!r} has no body, which this command needs; give it a 'body' in the game file",
        )
    return actor.body


def _aim(actor: Actor, command: commands.Aim) -> None:
    angle, point = command.get("angle"), point_of(command.get("at"))
    if angle is not None and point is not None:
        raise Refusal("invalid", "aim takes 'at' or 'angle', not both")
    _body(actor).aim(None if angle is None else as_facing(angle), point)


def _go_to(actor: Actor, command: commands.GoTo) -> None:
    body, point = _body(actor), point_of(command["at"])
    if point is None:
        body.space.paths.cancel(actor)
    else:
        body.space.paths.send(body, point)


def _place(actor: Actor, command: commands.Place) -> None:
    _body(actor).teleport(place_of(actor.room, command.get("at"), actor.id, actor.kind), command.get("facing"))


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
    granting.remove(actor, skill, instance)


def _ready(actor: Actor, command: commands.Ready) -> None:
    joining.make_ready(actor, command.get("ready", True))


def _choose(actor: Actor, command: commands.Choose) -> None:
    phase, name = actor.room.match.phase.spec, command["kind"]
    if phase is None or not phase.choices:
        when = "in this game" if phase is None else f"during {phase.name!r}"
        raise Refusal("not_allowed", f"there is nothing to choose {when}")
    if name not in phase.choices:
        raise unknown("kind", name, phase.choices)
    if not actor.is_seated:
        raise Refusal("not_allowed", f"{actor.id!r} is not a player's actor, and only players choose")
    if name != actor.kind.name:
        choice = Postponed(actor, RebirthEffect("self", None, (), True, name, ()), {}, None, actor.world)
        choice.is_choice = True
        choice.apply()


def _set_stats(actor: Actor, command: commands.SetStats) -> None:
    for stat in command["stats"]:
        _check_writable(actor, stat)
        if is_frozen(actor, stat):
            how = "respawn it, or apply an effect with 'revives: true'"
            raise Refusal("not_allowed", f"{actor.id!r} is dead, so its {stat!r} stays as it is; {how}")
    for stat, value in command["stats"].items():
        actor.stats.set_base_for(NOBODY, stat, value)


def _apply(actor: Actor, command: commands.Apply) -> None:
    apply(actor, command["effects"], actor.target, actor.own_origin())


def apply(actor: Actor, written: list[dict[str, Any]], target: Actor | None, origin: Origin) -> None:
    """Compile effects that are written as in a game file, and give them with the actor as their owner."""
    effects = compile_effects(actor.room.game, written)
    for effect in effects:
        if effect.to == "self" and isinstance(effect, StatEffect):
            _check_writable(actor, effect.stat)
    actor.room.wake(actor)
    actor.give(effects, target, origin)
    actor.room.looks.reveal()


def _set_state(actor: Actor, command: commands.SetState) -> None:
    controller = _controller(actor, command.get("controller"))
    _asset(controller)
    layer_name, clip_name = command.get("layer"), command.get("clip")
    if not layer_name:
        raise Refusal("no_layer_name", "set_state needs a 'layer'")
    if not clip_name:
        raise Refusal("no_clip_name", "set_state needs a 'clip'")
    layer = find("layer", layer_name, controller.layers)
    clip = find("clip", clip_name, layer.spec.clips)
    controller.set_state(layer, clip, command.get("playback_time", 0.0), command.get("transition_time", 0.0))


def _set_controller(actor: Actor, command: commands.SetController) -> None:
    controller = _controller(actor, command.get("controller"))
    asset = None if command["asset"] is None else find("asset", command["asset"], actor.room.game.assets)
    if asset is not None and not asset.fits(actor.kind):
        message = (
            f"the asset {asset.name!r} is for the skeleton {asset.skeleton!r}, which {actor.id!r} does not have; "
            "choose an asset for the skeleton of its kind"
        )
        raise Refusal("skeleton_mismatch", message)
    controller.announce(asset)
    controller.connect(asset)
    for stat in asset.variables if asset else ():
        actor.stat_changed(stat)
    actor.stats.clamp_to_maxima(list(actor.kind.maxima))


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
    "despawn": lambda actor, _: lifecycle.despawn(actor),
    "respawn": lambda actor, _: lifecycle.respawn(actor),
    "rename": _rename,
    "ready": _ready,
    "choose": _choose,
    "input": _input,
    "release_inputs": _release_inputs,
    "target": _set_target,
    "use": _use,
    "stop": _stop,
    "aim": _aim,
    "go_to": _go_to,
    "place": _place,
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
