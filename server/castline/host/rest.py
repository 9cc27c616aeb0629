"""The REST routes. Their docstrings are the OpenAPI page."""

import heapq
from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from fastapi import APIRouter, Body, Depends, Query
from fastapi.security import HTTPBearer
from pydantic import Field, with_config
from typing_extensions import TypedDict

from castline.host.guard import guarded_route
from castline.host.host import Host
from castline.host.problems import MEDIA_TYPE, Problem
from castline.host.room import HostedRoom
from castline.protocol import limits
from castline.protocol.commands import STRICT, ClipChange, Command, Id, Interruption, StatValue
from castline.protocol.errors import Refusal
from castline.protocol.events import State
from castline.sim.lookup import find_actor
from castline.sim.state import actor_state, room_state

_ACTOR = "/{room}/actors/{actor}"
_COMMAND_EXAMPLES: dict[str, Any] = {
    "spawn": {"value": {"do": "spawn", "actor": "dummy", "kind": "knight"}},
    "apply": {"value": {"do": "apply", "actor": "dummy", "effects": [{"stat": "stunned", "add": 1, "for": 2}]}},
}


@with_config(STRICT)
class NewRoom(TypedDict, total=False):
    room: Id | None
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] | None
    max_players: Annotated[int, Field(ge=1, le=limits.ACTORS)]


class RoomSummary(TypedDict):
    room: str
    match: Annotated[str, Field(description="Tells apart the rooms that have had this name.")]
    tick: int
    seed: int
    players: int
    spectators: int
    max_players: int


class RoomDetail(RoomSummary):
    actors: list[State]
    variables: dict[str, Any]
    cues: list[dict[str, Any]]


class RoomPage(TypedDict):
    rooms: list[RoomSummary]
    next: Annotated[str | None, Field(description="Pass it as `after` for the next page; null on the last.")]


class Written(TypedDict):
    tick: Annotated[int, Field(description="The tick that ran the command.")]
    code: NotRequired[Annotated[int, Field(description="0, from `set_state`.")]]


def public_routes(host: Host) -> APIRouter:
    router = APIRouter(tags=["server"])

    @router.get("/healthz")
    async def alive() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @router.get("/readyz")
    async def ready() -> dict[str, str]:
        """The game is loaded and the loop is running."""
        return {"status": "ok"}

    @router.get("/v1/game")
    async def get_game() -> dict[str, Any]:
        """Names, clips, the skill bar and key bindings, as a welcome has them."""
        return host.served.description

    return router


def admin_routes(host: Host, admin_token: str) -> APIRouter:
    problem = {"description": "A problem", "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    router = APIRouter(
        prefix="/v1/rooms",
        route_class=guarded_route(admin_token),
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the page's Authorize button
        responses={"4XX": problem, "5XX": problem},
    )

    async def write(room: str, command: Mapping[str, Any]) -> Written:
        tick = await host.find(room).submit(command)
        return {"tick": tick, "code": 0} if command["do"] == "set_state" else {"tick": tick}

    @router.get("", tags=["rooms"])
    async def list_rooms(
        after: str = "", limit: Annotated[int, Query(ge=1, le=limits.ROOMS_PER_PAGE)] = 100
    ) -> RoomPage:
        """By name, a page at a time."""
        names = heapq.nsmallest(limit + 1, (name for name in host.rooms if name > after))
        rooms = [_summary(host.rooms[name]) for name in names[:limit]]
        return {"rooms": rooms, "next": names[limit - 1] if len(names) > limit else None}

    @router.post("", status_code=201, tags=["rooms"])
    async def create_room(body: Annotated[NewRoom | None, Body()] = None) -> RoomSummary:
        """It stays until it is closed. A name and a seed are made up where none is given."""
        body = body or {}
        return _summary(host.open(body.get("room"), body.get("seed"), body.get("max_players", limits.DEFAULT_PLAYERS)))

    @router.get("/{room}", tags=["rooms"])
    async def get_room(room: str) -> RoomDetail:
        """With every actor's state at the end of the last tick."""
        hosted = host.find(room)
        actors, state = [actor_state(actor) for actor in hosted.room.actors.values()], room_state(hosted.room)
        return {**_summary(hosted), "actors": actors, "variables": state["variables"], "cues": state["cues"]}

    @router.get("/{room}/result", tags=["rooms"])
    async def get_result(room: str, match: str | None = None) -> dict[str, Any]:
        """How the last match under this name ended, or the one that `match` names. It outlives the room."""
        if room in host.rooms and match in (None, host.rooms[room].match):
            raise Refusal("not_ended", f"the match in {room!r} is still being played")
        return host.results.find(room, match)

    @router.delete("/{room}", tags=["rooms"])
    async def close_room(room: str) -> RoomSummary:
        """Its clients get the error `room_closed`, then close code 1000."""
        host.close(hosted := host.find(room))
        return _summary(hosted)

    @router.post("/{room}/commands", tags=["rooms"])
    async def give_command(room: str, command: Annotated[Command, Body(openapi_examples=_COMMAND_EXAMPLES)]) -> Written:
        """Any one command. Like every write, it answers once its tick has run."""
        return await write(room, command)

    @router.get(_ACTOR, tags=["actors"])
    async def get_actor(room: str, actor: str) -> State:
        """Its stats, actions, channel holders, skills and ActiveClips."""
        return actor_state(find_actor(host.find(room).room, actor))

    @router.post(f"{_ACTOR}/interrupt", tags=["actors"])
    async def interrupt(room: str, actor: str, body: Annotated[Interruption | None, Body()] = None) -> Written:
        """Cuts every running skill short and drops waiting requests."""
        return await write(room, {"do": "interrupt", "actor": actor, **(body or {})})

    @router.patch(f"{_ACTOR}/stats", tags=["actors"])
    async def set_stats(
        room: str, actor: str, stats: Annotated[dict[str, StatValue], Body(examples=[{"hp": 50}])]
    ) -> Written:
        """Sets the bases."""
        return await write(room, {"do": "set_stats", "actor": actor, "stats": stats})

    @router.post(_ACTOR + "/controllers/{controller}/state", tags=["actors"])
    async def set_state(
        room: str, actor: str, controller: str, body: Annotated[ClipChange | None, Body()] = None
    ) -> Written:
        """Forces a clip on a layer, blending over `transition_time`."""
        return await write(room, {"do": "set_state", "actor": actor, "controller": controller, **(body or {})})

    return router


def _summary(hosted: HostedRoom) -> RoomSummary:
    players = hosted.players
    return {
        "room": hosted.name,
        "match": hosted.match,
        "tick": max(0, hosted.room.tick),
        "seed": hosted.room.seed,
        "players": players,
        "spectators": len(hosted.seats) - players,
        "max_players": hosted.max_players,
    }
