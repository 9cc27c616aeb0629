"""Carries out the commands by which the server brings news to game code: answers, drops and resumes."""

from castline.game.problems import quote
from castline.protocol import commands
from castline.protocol.errors import Refusal
from castline.sim.backend.payload import payload
from castline.sim.room_base import RoomBase


def answer(room: RoomBase, command: commands.Answer) -> None:
    backend, number, service = room.match.backend, command.get("call"), command.get("service")
    call = backend.find(number, service)
    if call is None:
        which = ("" if number is None else f" {number}") + ("" if service is None else f" to {quote(service)}")
        raise Refusal("unknown_call", f"no call{which} is waiting for an answer")
    outcome = {"data": payload(command.get("data") or {}), "error": command.get("error")}
    backend.waiting.remove(call)
    actor = room.actors.get(call["actor"] or "")
    # The actor that asked may have gone, and another may have taken its id.
    actor = actor if actor is not None and actor.order == call["order"] else None
    asked = {field: call[field] for field in ("actor", "service", "call", "player", "request")}
    event = room.emit("answer", None, {**asked, **outcome})
    room.code.call_hooks("answer", actor, event)
    if call["script"] is not None:
        room.code.deliver_to(call["script"], event)


def change_connection(room: RoomBase, command: commands.Drop | commands.Resume) -> None:
    actor_id, is_drop, dropped = command["actor"], command["do"] == "drop", room.match.dropped
    if actor_id not in room.match.players:
        raise Refusal("unknown_actor", f"the room has no player {actor_id!r}")
    if (actor_id in dropped) == is_drop:
        raise Refusal("not_allowed", f"the player of {actor_id!r} has {'already' if is_drop else 'not'} dropped")
    if is_drop:
        dropped.append(actor_id)
    else:
        dropped.remove(actor_id)
    event = room.emit(command["do"], None, {"actor": actor_id, **room.match.players[actor_id]})
    room.code.call_hooks(command["do"], room.match.seats.players_actor(actor_id), event)
