"""An actor as game code sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any, cast

from castline.protocol.commands import parse_command
from castline.protocol.errors import Refusal
from castline.sim import actor as sim
from castline.sim.code.scripting.events import ActiveClip, ControllerState, Holder, SkillState
from castline.sim.code.scripting.script import Script, as_call
from castline.sim.combat.status import count_stacks
from castline.sim.commands.actor_commands import execute
from castline.sim.commands.lookup import find, plain_field
from castline.sim.room_base import RoomBase
from castline.sim.state.shown import controller_shown, skill_state


class Actor:
    """An actor in the room. Its properties read the current state, and its commands act at once or raise `Refusal`.

    This object is valid only during the callback that obtained it. To remember an actor, keep its `id`.
    """

    __slots__ = ("_actor",)

    def __init__(self, actor: sim.Actor) -> None:
        self._actor = actor

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actor) and other._actor is self._actor

    def __hash__(self) -> int:
        return self._actor.order

    def __repr__(self) -> str:
        return f"<Actor {self.id}>"

    @property
    def id(self) -> str:
        """The actor's id, which is unique among the room's actors."""
        return self._actor.id

    @property
    def kind(self) -> str:
        """The name of the actor's kind in the game file."""
        return self._actor.kind.name

    @property
    def name(self) -> str | None:
        """The display name, or None. A player may have typed it, so do not trust it."""
        return self._actor.name

    @property
    def is_player(self) -> bool:
        """Whether the actor belongs to a player."""
        return self._actor.player is not None

    @property
    def player(self) -> str | None:
        """The player's id, or None if no player controls the actor. It is the ticket's `sub`, or a guest's actor id."""
        return self._actor.player

    @property
    def team(self) -> str | None:
        """The actor's team, or None if it has no team."""
        return self._actor.team

    @property
    def position(self) -> tuple[float, float] | None:
        """The position as (x, y), or None if the actor has no body."""
        body = self._actor.body
        return None if body is None else (body.x, body.y)

    @property
    def facing(self) -> float | None:
        """The direction that the body faces, in degrees anticlockwise from +x, or None if the actor has no body."""
        return None if self._actor.body is None else self._actor.body.facing

    @property
    def target(self) -> Actor | None:
        """The actor's target, or None."""
        return view(self._actor.target)

    @property
    def is_dropped(self) -> bool:
        """Whether the actor's player has lost its connection, and has neither resumed nor left."""
        return self._actor.player is not None and self._actor.id in self._actor.room.match.dropped

    @property
    def summoner(self) -> Actor | None:
        """The actor that summoned this one, or None."""
        return view(self._actor.summoner)

    @property
    def data(self) -> dict[str, Any]:
        """A copy of the `data` that the actor's player joined with, which every client is shown."""
        return deepcopy(self._actor.data or {})

    @property
    def private_data(self) -> dict[str, Any]:
        """A copy of the `private` claim of the ticket that the actor's player joined with, which no client is sent."""
        return deepcopy(self._actor.private_data or {})

    @property
    def stats(self) -> Mapping[str, float]:
        """The value of each stat, with its modifiers. To change one, call `set_stats` or `apply`."""
        return MappingProxyType(self._actor.stats.values)

    @property
    def skills(self) -> list[str]:
        """The ids of the actor's skills, in the order of their slots."""
        return list(self._actor.skills.skills)

    @property
    def state(self) -> dict[str, Any]:
        """Plain data that game code keeps for as long as the actor lives. In the actor's hooks, this is `ctx.state`."""
        return self._actor.room.code.lend_state(self._actor.state, self._actor, None)

    def has(self, status: str) -> int:
        """Return how many stacks of a status the actor has. Given a tag, count the stacks of all statuses with that
        tag.
        """
        game = self._actor.room.game
        find("status", status, dict.fromkeys((*game.statuses, *game.tags)))
        return int(count_stacks(self._actor.statuses.held, status, None))

    def is_in(self, zone: str) -> bool:
        """Return whether the centre of the actor's body is in a zone."""
        space = self._actor.room.game.space
        find("zone", zone, space.zones.by_name if space else {})
        return self._actor.world.is_in("self", zone, None) != 0

    def get_skill(self, skill: str) -> SkillState | None:
        """Return the state of one of the actor's skills, or None if the actor lacks that skill."""
        found = self._actor.skills.skills.get(skill)
        return None if found is None else cast(SkillState, skill_state(self._actor, found))

    def get_channel_holder(self, channel: str) -> Holder | None:
        """Return the skill that holds a channel, or None if the channel is free."""
        find("channel", channel, dict.fromkeys(self._actor.room.game.channels))
        state = self._actor.skills.holders.get(channel)
        return None if state is None else {"skill": state.skill, "state": state.id}

    def get_variable(self, name: str) -> float | None:
        """Return the value of any stat, or None if the actor lacks it. A controller's variables are stats."""
        return self._actor.stats.values.get(name)

    def get_action(self, action: str) -> float:
        """Return the action's value, which is 0 unless the action is pressed."""
        return find("action", action, {state.spec.name: state for state in self._actor.actions.states}).value

    def get_controller(self, controller: str | None = None) -> ControllerState | None:
        """Return the state of the animation controller with this name, or None if there is no such controller.

        With no name, return the state of the actor's first controller.
        """
        found = self._actor.controller(controller)
        return None if found is None else cast(ControllerState, controller_shown(found))

    def get_active_clip(self, layer: int | str = 0, controller: str | None = None) -> ActiveClip | None:
        """Return what an animation layer is playing, or None if there is no layer with that index or name."""
        state = self.get_controller(controller)
        layers = enumerate(state["layers"] if state else ())
        return next((clip for index, clip in layers if layer in (index, clip["layer"])), None)

    def command(self, do: str, **fields: Any) -> None:
        """Give this actor any command, as in `actor.command("configure", speed=2)`."""
        execute(present(self._actor).room, parse_command({"do": do, "actor": self.id, **fields}))

    def input(self, input: str, value: float = 1) -> None:
        """Set one of the actor's inputs to a value from -1 to 1, as a player would. A value of 0 releases the input.

        The value is read in the actor's next input stage.
        """
        self.command("input", input=input, value=value)

    def set_target(self, target: Actor | str | None) -> None:
        """Set the actor's target. None clears the target."""
        self.command("target", target=None if target is None else id_of(target))

    def aim(self, at: Iterable[float] | None = None, angle: float | None = None) -> None:
        """Make the body keep facing the point `at`, or face `angle` degrees. With neither, it faces the way that it
        walks.
        """
        self.command("aim", at=point_as_list(at), angle=angle)

    def go_to(self, at: Iterable[float] | None) -> None:
        """Have the body walk to the point `at`, round any walls. With None, end that walk."""
        self.command("go_to", at=point_as_list(at))

    def place(self, at: Iterable[float] | str | None = None, facing: float | None = None) -> None:
        """Move the body to the point `at`, and turn it to `facing` degrees, at once. Either may be left out.

        `at` may also be the name of one of the space's points.
        """
        self.command("place", at=point_as_list(at), facing=facing)

    def use(self, skill: str, target: Actor | str | None = None, *, at: Iterable[float] | None = None) -> None:
        """Use a skill in the actor's next input stage, on a `target` or aimed `at` a point.

        With no `target`, the skill is used on the actor's current target.
        """
        self.command("use", skill=skill, at=point_as_list(at), **({} if target is None else {"target": id_of(target)}))

    def stop(self, skill: str) -> None:
        """End a skill's hold in the actor's next input stage, as releasing its key would."""
        self.command("stop", skill=skill)

    def interrupt(self, reason: str = "code") -> None:
        """Interrupt all of the actor's running skills, and drop its waiting uses. The `phase` events carry the
        `reason`.
        """
        self.command("interrupt", reason=reason)

    def add_skill(self, skill: str, instance: str = "") -> None:
        """Give the actor a skill. `instance` names whatever granted the skill, such as an item."""
        self.command("add_skill", skill=skill, instance=instance)

    def remove_skill(self, skill: str, instance: str | None = None) -> None:
        """Take back the grant of a skill that `instance` names, or every grant if it is None.

        The actor loses the skill with its last grant.
        """
        self.command("remove_skill", skill=skill, instance=instance)

    def set_stats(self, /, **stats: float) -> None:
        """Set the base values of stats, as in `actor.set_stats(hp=50)`."""
        self.command("set_stats", stats=stats)

    def apply(self, *effects: dict[str, Any]) -> None:
        """Apply effects, written as in the game file, with this actor as their owner."""
        self.command("apply", effects=list(effects))

    def set_state(
        self, layer: str, clip: str, playback_time: float = 0, transition_time: float = 0, controller: str | None = None
    ) -> None:
        """Make an animation layer play a clip, from `playback_time` seconds into the clip.

        The blend takes `transition_time` seconds. With no `controller`, the actor's first controller is used.
        """
        times = {"playback_time": playback_time, "transition_time": transition_time}
        self.command("set_state", controller=controller, layer=layer, clip=clip, **times)

    def run(self, script: Script | type[Script] | str, /, **args: Any) -> int:
        """Start a script on this actor, and return the script's uid. The keywords are added to its `ctx.args`."""
        return run(present(self._actor).room, self._actor, script, args)

    def cancel(self, script: type[Script] | str | int | None = None) -> None:
        """Cancel scripts on this actor.

        A class or a name cancels every script of that name, and a uid cancels that one script. With no argument, all
        are cancelled.
        """
        self.command("cancel_script", **script_selector(script))

    def send(self, name: str, /, **data: Any) -> None:
        """Send a message to `handle` in the actor's scripts, and to any `on_message` hook for that name.

        The keywords become the message's `data`.
        """
        self.command("message", name=name, data=data)

    def respawn(self) -> None:
        """Start the actor afresh, with the same id and player."""
        self.command("respawn")

    def despawn(self) -> None:
        """Remove the actor from the room."""
        self.command("despawn")


def view(actor: sim.Actor | None) -> Actor | None:
    return None if actor is None else Actor(actor)


def present(actor: sim.Actor) -> sim.Actor:
    """Return the actor if game code may command it now, or raise.

    Commands name actors by id, and the id of a despawned actor may have passed to a new one.
    """
    actor.room.code.check_may_act()
    if actor.is_gone:
        raise Refusal("unknown_actor", f"{actor.id!r} has been despawned")
    return actor


def point_as_list(point: Iterable[float] | str | None) -> list[float] | str | None:
    return point if point is None or isinstance(point, str) else list(point)


def id_of(actor: Actor | str) -> str:
    return actor.id if isinstance(actor, Actor) else actor


def run(room: RoomBase, owner: sim.Actor | None, script: Script | type[Script] | str, args: dict[str, Any]) -> int:
    call = as_call(script)
    return room.code.start_script(owner, {**call, "args": plain_field("args", {**call["args"], **args})})


def script_selector(script: type[Script] | str | int | None) -> dict[str, Any]:
    """Return the fields of a `cancel_script` command that select these scripts."""
    return {"uid": script} if isinstance(script, int) else {"script": getattr(script, "__name__", script)}
