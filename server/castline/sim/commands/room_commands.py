"""Carries out the commands that do not need an existing actor, such as `spawn`, `join` and `end`."""

import json
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Final

from pydantic import ValidationError

from castline.game.code.callbacks import Message, summary
from castline.game.models.fields import ReadOnlyStat
from castline.game.read.document import format_location
from castline.game.specs.game import Game, Kind, SkillSpec
from castline.protocol import commands
from castline.protocol.errors import Refusal
from castline.sim import lifecycle
from castline.sim.actor import Actor
from castline.sim.commands import backend_commands
from castline.sim.commands.lookup import find, find_actor, place_of, plain_field
from castline.sim.commands.setting_up import refuse_late_set_up
from castline.sim.flow import joining
from castline.sim.room_base import RoomBase


def _owner(room: RoomBase, actor: str | None) -> Actor | None:
    return None if actor is None else find_actor(room, actor)


def _spawn(room: RoomBase, command: commands.Spawn) -> None:
    lifecycle.spawn(room, command["actor"], find("kind", command["kind"], room.game.kinds), _arrival(room, command))


def _arrival(room: RoomBase, command: commands.Spawn | commands.Join) -> lifecycle.Arrival:
    team = None if (named := command.get("team")) is None else find("team", named, room.game.teams).name
    kind = room.game.kinds.get(command.get("kind") or room.game.player.name)
    at = place_of(room, command.get("at"), command["actor"], kind)
    return lifecycle.Arrival(command.get("name"), team, at, command.get("facing"))


def loadout(game: Game, given: Mapping[str, Any]) -> tuple[Kind, dict[str, float], list[SkillSpec]]:
    """Return the kind, stats and skills that a join or a ticket names, or raise Refusal for an unknown name."""
    kind = find("kind", given.get("kind") or game.player.name, game.kinds)
    if given.get("team") is not None:
        find("team", given["team"], game.teams)
    assets = [controller.asset for controller in kind.controllers if controller.asset]
    for stat in (stats := given.get("stats") or {}):
        find("stat", stat, ChainMap(kind.stats, *(asset.variables for asset in assets)))
        if kind.death is not None and stat == kind.death.stat:
            raise Refusal("read_only", str(ReadOnlyStat(stat)))
    return kind, stats, [find("skill", skill, game.skills) for skill in given.get("skills") or ()]


def _join(room: RoomBase, command: commands.Join) -> None:
    kind, stats, skills = loadout(room.game, command)
    data, private = plain_field("data", command.get("data")), plain_field("private", command.get("private"))
    skill_ids = [skill.id for skill in skills]
    arrival = replace(_arrival(room, command), stats=stats, skills=skill_ids, data=data, private_data=private)
    joining.join(room, command["actor"], command.get("player", command["actor"]), kind, arrival)


def _leave(room: RoomBase, command: commands.Leave) -> None:
    joining.leave(room, command["actor"])


def _set_phase(room: RoomBase, command: commands.SetPhase) -> None:
    room.match.phase.forced = find("phase", command["phase"], room.match.spec.phases)
    room.match.is_watchful = True


def _run_script(room: RoomBase, command: commands.RunScript) -> None:
    call = {"script": command["script"], "args": plain_field("args", command.get("args"))}
    room.code.start_script(_owner(room, command.get("actor")), call)


def _cancel_script(room: RoomBase, command: commands.CancelScript) -> None:
    room.code.cancel_scripts(_owner(room, command.get("actor")), command.get("script"), command.get("uid"))


def _message(room: RoomBase, command: commands.Message) -> None:
    owner, name = _owner(room, command.get("actor")), command["name"]
    data = plain_field("data", command.get("data"))
    if declared := room.game.code.messages.get(name):
        data = _validate_message(declared, data)
    event = {"event": "message", "name": name, "data": data}
    if command.get("script") is None:
        room.code.call_hooks("message", owner, event)
    room.code.deliver(owner, {"tick": room.tick, "actor": command.get("actor"), **event}, command.get("script"))


def _validate_message(declared: Message, data: dict[str, Any]) -> dict[str, Any]:
    """Check a message's data against its declared shape, and return the data with its defaults filled in."""
    shape = declared.adapter
    if shape is None:
        if data:
            raise Refusal("invalid", "data: this message takes none")
        return data
    try:
        # Validate as JSON, because strict mode then still accepts a list for a tuple and a map for a dataclass.
        shaped = shape.dump_python(shape.validate_json(json.dumps(data), strict=True, extra="forbid"), mode="json")
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal("invalid", f"{format_location(['data', *fault['loc']])}: {fault['msg']}") from None
    except Exception as error:  # A validator that the game wrote may raise anything.
        raise Refusal("invalid", f"data: {summary(error)}") from None
    return plain_field("data", shaped)


def _set_variables(room: RoomBase, command: commands.SetVariables) -> None:
    for name in command["variables"]:
        find("variable", name, room.match.variables)
    for name, value in command["variables"].items():
        room.match.set_variable(name, value)


def _set_labels(room: RoomBase, command: commands.SetLabels) -> None:
    room.match.labels = command["labels"]


def _end(room: RoomBase, command: commands.End) -> None:
    data, private = plain_field("data", command.get("data")), plain_field("private", command.get("private"))
    room.match.end(command.get("outcome", "ended"), data, private)


def _close(room: RoomBase, command: commands.Close) -> None:
    room.match.is_closing = room.match.is_watchful = True


ROOM_HANDLERS: Final[dict[str, Callable[[RoomBase, Any], None]]] = {
    "spawn": _spawn,
    "join": _join,
    "leave": _leave,
    "drop": backend_commands.change_connection,
    "resume": backend_commands.change_connection,
    "answer": backend_commands.answer,
    "run_script": _run_script,
    "cancel_script": _cancel_script,
    "message": _message,
    "set_up": refuse_late_set_up,
    "set_labels": _set_labels,
    "set_variables": _set_variables,
    "set_phase": _set_phase,
    "end": _end,
    "close": _close,
}
