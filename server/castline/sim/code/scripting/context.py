"""The `ctx` that every callback is given."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any

from castline.game.compile.at_runtime import compile_effects, compile_expression
from castline.protocol import limits
from castline.protocol.commands import COMMAND_FIELDS, ID_PATTERN, ID_RULE, parse_command
from castline.protocol.errors import Refusal
from castline.sim import actor as sim
from castline.sim import lifecycle
from castline.sim.backend.payload import payload
from castline.sim.code.running_script import RunningScript
from castline.sim.code.scripting.actor import Actor, id_of, point_as_list, present, run, script_selector, view
from castline.sim.code.scripting.events import AnswerEvent
from castline.sim.code.scripting.random import RoomRandom
from castline.sim.code.scripting.script import Script
from castline.sim.combat.effect_context import Origin
from castline.sim.commands import actor_commands as commands
from castline.sim.commands.lookup import find, plain_field
from castline.sim.room_base import RoomBase
from castline.sim.skills.runs import origin_of
from castline.sim.skills.skill import Run


class Context:
    """The `ctx` that every hook and script method is given, through which it reads and changes its room.

    A context is valid only during that one call.
    """

    __slots__ = ("_room", "_actor", "_script")

    def __init__(self, room: RoomBase, actor: sim.Actor | None, script: RunningScript | None) -> None:
        self._room = room
        self._actor = actor
        self._script = script

    # Time and chance

    @property
    def tick(self) -> int:
        """The number of the tick that is running. A room's first tick is 0."""
        return self._room.tick

    @property
    def tick_rate(self) -> int:
        """How many ticks the room runs in a second."""
        return self._room.game.tick_rate

    @property
    def started(self) -> int:
        """The tick on which this script started. A hook has no such value."""
        return self._own_script().started

    @property
    def random(self) -> RoomRandom:
        """A `random.Random` that draws on the room's seed. Use no other source, or the match cannot be replayed."""
        return RoomRandom(self._room.dice)

    # Data

    @property
    def state(self) -> dict[str, Any]:
        """Plain data for the callback to keep, which is saved with the room.

        A script has its own state. A hook gets its actor's state, or the room's if it has no actor.
        """
        owner = self._script or self._actor or self._room.match
        return self._room.code.lend_state(owner.state, self._actor, self._script.uid if self._script else None)

    @property
    def args(self) -> dict[str, Any]:
        """The arguments with which this script was started. A hook has no arguments."""
        script = self._own_script()
        return self._room.code.lend_state(script.args, self._actor, script.uid)

    @property
    def room_state(self) -> dict[str, Any]:
        """Plain data that all of the room's code shares, and clients never see."""
        return self._room.code.lend_state(self._room.match.state, self._actor, None)

    @property
    def room_data(self) -> dict[str, Any]:
        """A copy of the `data` that the room was opened with, which clients never see."""
        return deepcopy(self._room.match.data)

    @property
    def private_result(self) -> dict[str, Any]:
        """Plain data to fill in, which your backend gets as the result's `private`. No client is sent it."""
        return self._room.code.lend_state(self._room.match.private_result, self._actor, None)

    @property
    def labels(self) -> Mapping[str, str] | None:
        """The labels by which the matchmaker finds the room, or None if the room is offered to no party."""
        labels = self._room.match.labels
        return None if labels is None else MappingProxyType(labels)

    @property
    def variables(self) -> Mapping[str, float]:
        """The value of each room variable. To change one, call `set_variables`."""
        return MappingProxyType(self._room.match.variables)

    @property
    def phase(self) -> str | None:
        """The phase that the match is in, or None if the game has no phases. The command `set_phase` changes it."""
        return self._room.match.phase.name

    @property
    def closed_doors(self) -> list[str]:
        """The names of the doors that are closed. A door is a wall that has a `while`."""
        walls = self._room.space.barriers.standing.values() if self._room.space else ()
        return [wall.barrier.name for wall in walls if wall.side is None and wall.barrier.name is not None]

    # Actors

    @property
    def has_actor(self) -> bool:
        """Whether the callback has an `actor`. A script on the room has none."""
        return self._actor is not None

    @property
    def actor(self) -> Actor:
        """The actor that the script runs on, or that the hook is about. Raises `Refusal` if there is none."""
        if self._actor is None:
            raise Refusal("unknown_actor", "this callback is the room's, and has no actor")
        return Actor(self._actor)

    @property
    def target(self) -> Actor | None:
        """The actor's target, or None. In a script that a skill started, this is the target of that skill's run."""
        return view(self._target())

    def get_actor(self, actor: str | None) -> Actor | None:
        """Return the actor with this id, or None if there is no such actor."""
        return None if actor is None else view(self._room.actors.get(actor))

    def actors(self, kind: str | None = None) -> list[Actor]:
        """Return the room's actors, or those of one kind, in spawn order."""
        if kind is not None:
            find("kind", kind, self._room.game.kinds)
        return [Actor(actor) for actor in self._room.actors.values() if kind in (None, actor.kind.name)]

    def players(self) -> list[Actor]:
        """Return the actors that belong to players, in spawn order."""
        return [Actor(actor) for actor in self._room.actors.values() if actor.player is not None]

    def actors_in(self, zone: str, kind: str | None = None) -> list[Actor]:
        """Return the actors whose bodies' centres are in a zone, or those of one kind, in spawn order."""
        find("zone", zone, self._room.space.spec.zones.by_name if self._room.space else {})
        return [actor for actor in self.actors(kind) if actor.is_in(zone)]

    def evaluate(self, expression: str) -> float:
        """Return the value of an expression, written as in the game file, for this callback's `actor` and `target`."""
        compiled = compile_expression(self._room.game, expression)
        if self._actor is None:
            return self._room.match.evaluate(compiled)
        return compiled.evaluate(self._actor.values, self._target(), self._origin(self._actor))

    # Acting

    def command(self, do: str, **fields: Any) -> None:
        """Give any command, by default to this callback's actor. The command acts at once, or raises `Refusal`."""
        self._room.code.check_may_act()
        if self._actor is not None and "actor" not in fields and "actor" in COMMAND_FIELDS.get(do, ()):
            fields["actor"] = present(self._actor).id
        commands.execute(self._room, parse_command({"do": do, **fields}))

    def spawn(
        self,
        kind: str,
        actor: str | None = None,
        name: str | None = None,
        *,
        team: str | None = None,
        at: Iterable[float] | str | None = None,
    ) -> Actor:
        """Spawn an actor of a kind, and return it.

        `actor` is the new actor's id, which is generated if it is left out. `name` is its display name, and `at` is the
        point at which its body starts, or the name of one of the space's points.
        """
        actor = actor or lifecycle.unused_id(self._room, kind)
        self.command("spawn", actor=actor, kind=kind, name=name, team=team, at=point_as_list(at))
        return Actor(self._room.actors[actor])

    def apply(self, *effects: dict[str, Any]) -> None:
        """Apply effects, written as in the game file, with `actor` as their owner and `target` as their target.

        A callback that has no actor may apply only effects with `to: room`.
        """
        if self._actor is not None:
            commands.apply(present(self._actor), list(effects), self._target(), self._origin(self._actor))
            return
        self._room.code.check_may_act()
        compiled = compile_effects(self._room.game, list(effects))
        if any(effect.to != "room" for effect in compiled):
            raise Refusal("unknown_actor", "this callback has no actor, so its effects need 'to: room'")
        self._room.queue += [(effect, {}, None, self._room.match.world) for effect in compiled]

    def set_variables(self, /, **variables: float) -> None:
        """Set room variables, as in `ctx.set_variables(score=1)`."""
        self.command("set_variables", variables=variables)

    def set_labels(self, labels: Mapping[str, str] | None) -> None:
        """Replace all of the room's labels. With None, the matchmaker offers the room to no party."""
        self.command("set_labels", labels=dict(labels) if isinstance(labels, Mapping) else labels)

    def run(self, script: Script | type[Script] | str, /, **args: Any) -> int:
        """Start a script on this callback's actor, or on the room if there is no actor. Return the script's uid.

        The keywords are added to the script's `ctx.args`.
        """
        self._room.code.check_may_act()
        return run(self._room, self._actor and present(self._actor), script, args)

    def cancel(self, script: type[Script] | str | int | None = None) -> None:
        """Cancel scripts on this callback's actor, or on the room if there is no actor.

        A class or a name cancels every script of that name, and a uid cancels that one script. With no argument, all
        are cancelled.
        """
        self.command("cancel_script", **script_selector(script))

    def complete(self) -> None:
        """Complete this script when the callback returns."""
        self._room.code.check_may_act()
        self._own_script().is_complete = True

    def emit(self, name: str, /, **data: Any) -> None:
        """Send every client a `custom` event with this name. The keywords become the event's `data`."""
        self._emit(name, data, {})

    def emit_to(self, players: Actor | str | Iterable[Actor | str], name: str, /, **data: Any) -> None:
        """Send a `custom` event, as `emit` does, but only to the players of these actors."""
        chosen = [players] if isinstance(players, Actor | str) else players
        ids = list(dict.fromkeys(str(id_of(player)) for player in chosen))
        self._emit(name, data, plain_field("players", {"to": ids}))

    def end_match(self, outcome: str = "ended", /, **data: Any) -> None:
        """End the match at the end of this tick, with this outcome. The keywords become the result's `data`."""
        self.command("end", outcome=outcome, data=data)

    # The backend

    def ask(self, service: str, data: dict[str, Any] | None = None, *, timeout: float = 10) -> int:
        """Send `data` to a service of your backend, and return the call's number without waiting.

        On a later tick, the `on_answer` hooks hear the reply or the failure, exactly once. If a script asked, its
        `handle` hears the same. The call fails if the service has not replied within `timeout` seconds.
        """
        number = self._room.match.backend.last_call + 1
        self._ask(service, number, self._actor.player if self._actor else None, data or {}, timeout)
        return number

    def ask_again(self, answer: AnswerEvent, *, timeout: float = 10) -> None:
        """Repeat the call that had this answer, under the same id.

        Use this after a `timeout`. The backend may have acted on the first attempt, and would take a new `ask` for a
        second request.
        """
        backend, number = self._room.match.backend, answer["call"]
        if type(number) is not int or not 1 <= number <= backend.last_call or backend.find(number, None):
            raise Refusal("unknown_call", "only a call that has had its answer can be asked again")
        player = plain_field("player", {"player": answer["player"]})["player"]
        self._ask(answer["service"], number, player, answer["request"], timeout)

    def notify(self, name: str, /, **data: Any) -> None:
        """Post a webhook of the type `game.NAME` to your backend, with the keywords as its data. Nothing comes back."""
        self._room.code.check_may_act()
        self._room.match.backend.notify(_checked_id("a notice's name", name), payload(data), self._actor)

    def _ask(self, service: str, number: int, player: str | None, data: dict[str, Any], timeout: float) -> None:
        self._room.code.check_may_act()
        if type(timeout) not in (int, float) or not 0 < timeout <= limits.CALL_SECONDS:
            raise Refusal("invalid", f"timeout: must be above 0 and at most {limits.CALL_SECONDS} seconds")
        call = {"service": _checked_id("a service's name", service), "call": number, "player": player}
        call |= {"request": payload(data), "timeout": timeout}
        self._room.match.backend.ask(call, self._actor, self._script.uid if self._script else None)

    def _emit(self, name: str, data: dict[str, Any], audience: dict[str, Any]) -> None:
        self._room.code.check_may_act()
        if type(name) is not str or not name.isprintable() or len(name) > limits.NAME_CHARS:
            raise Refusal("invalid", f"an event's name is text of at most {limits.NAME_CHARS} characters")
        self._room.emit("custom", self._actor, {"name": name, "data": plain_field("data", data), **audience})

    def _own_script(self) -> RunningScript:
        if self._script is None:
            raise AttributeError("a hook has no args, start or completion; only a script has")
        return self._script

    def _run(self) -> Run | None:
        actor, script = self._actor, self._script
        skill = actor.skills.skills.get(script.skill) if actor and script and script.skill else None
        return skill.run if skill else None

    def _target(self) -> sim.Actor | None:
        return own.target if (own := self._run()) else self._actor.target if self._actor else None

    def _origin(self, actor: sim.Actor) -> Origin:
        return origin_of(actor, own) if (own := self._run()) else actor.own_origin()


def _checked_id(what: str, name: str) -> str:
    if type(name) is not str or not re.fullmatch(ID_PATTERN, name):
        raise Refusal("invalid", f"{what} is {ID_RULE}")
    return name
