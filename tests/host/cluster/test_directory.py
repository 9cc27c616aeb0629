"""Tests that servers which share a Redis act as one, whichever of them is asked."""

import asyncio
import json

import httpx
import pytest
from websockets.asyncio.client import connect

from castline.client import CastlineError, join
from tests.support.clustering import members
from tests.support.games import duel, game_of, hero_game
from tests.support.serving import PATIENCE, TOKEN, next_event, until

pytestmark = pytest.mark.any_build

AUTH = {"Authorization": f"Bearer {TOKEN}"}


def owner_of(room, servers):
    """Returns the server that runs the room, and one that does not."""
    (owner,) = [server for server in servers if room in server.host.rooms]
    return owner, next(server for server in servers if server is not owner)


async def test_any_server_answers_any_call_and_new_rooms_are_spread(store):
    async with members(store, None, None, None) as servers, servers[0].admin() as first, servers[1].admin() as second:
        for number in range(6):
            await first.create_room(f"room.{number}")
        # The spread need not be even, because a server's count of its rooms reaches the others a little late.
        assert all(len(server.host.rooms) for server in servers)
        for number in range(6):
            await second.command(f"room.{number}", "spawn", "dummy", kind="knight")
            assert (await first.actor(f"room.{number}", "dummy"))["stats"]["hp"] == 100
            assert (await second.recording(f"room.{number}"))["ticks"]
        assert [room["room"] async for room in second.rooms()] == [f"room.{number}" for number in range(6)]
        async with httpx.AsyncClient(base_url=servers[2].http, headers=AUTH) as http:
            page = (await http.get("/v1/rooms", params={"limit": 4})).json()
            assert (len(page["rooms"]), page["next"]) == (4, "room.3")
            assert (await http.get("/v1/rooms/room.0", headers={"Authorization": "Bearer no"})).status_code == 401
            assert (await http.post("/v1/rooms", content=b"[")).status_code in (400, 422)
        assert {(peer["url"], peer["alive"]) for peer in await first.servers()} == {
            (server.http, True) for server in servers
        }
        for admin in (first, second):
            with pytest.raises(CastlineError, match="already a room"):
                await admin.create_room("room.0")
        await first.close_room("room.1")
        for admin in (first, second):
            with pytest.raises(CastlineError, match="no room"):
                await admin.room("room.1")
            assert (await admin.recording("room.1"))["room"] == "room.1"
        await second.create_room("room.1")


async def test_a_name_that_is_asked_for_everywhere_at_once_makes_one_room(store):
    async def create(server):
        async with httpx.AsyncClient(base_url=server.http, headers=AUTH) as http:
            return (await http.post("/v1/rooms", json={"room": "arena"})).status_code

    async def visit(server):
        async with join(server.ws("lobby")) as room:
            await until(lambda: len(room.actors) == 6)
            await asyncio.sleep(0.3)

    async with members(store, None, None, None) as servers:
        assert sorted(await asyncio.gather(*map(create, servers * 2))) == [201, *[409] * 5]
        await asyncio.gather(*map(visit, servers * 2))
        assert sum("arena" in server.host.rooms for server in servers) == 1


async def test_a_socket_at_the_wrong_server_is_moved_and_its_ticket_is_used_once(store):
    async with members(store, None, None) as servers, servers[0].admin() as admin:
        await admin.create_room("arena")
        (owner, other), ticket = owner_of("arena", servers), await admin.ticket("arena", "ana")
        async with connect(other.ws()) as ws:
            await ws.send(json.dumps({"type": "join", "ticket": ticket}))
            assert json.loads(await ws.recv()) == {"type": "moved", "url": owner.ws()}
        async with join(other.ws(), ticket=ticket) as room:
            owner.host.drain()
            await next_event(room, "resumed")
            assert (list(owner.host.rooms), list(other.host.rooms)) == ([], ["arena"])
            with pytest.raises(CastlineError, match="has been used"):
                async with join(owner.ws(), ticket=ticket):
                    pass


async def test_an_idempotency_key_holds_across_servers_and_a_move(store):
    async with members(store, None, None) as servers, httpx.AsyncClient(headers=AUTH) as http:

        async def post(server, path, key, **body):
            return (await http.post(f"{server.http}/v1/{path}", json=body, headers={"Idempotency-Key": key})).json()

        made = [await post(server, "rooms", "make") for server in servers]
        assert made[0] == made[1]
        owner, other = owner_of(name := made[0]["room"], servers)
        spawn = (f"rooms/{name}/commands", "spawn")
        first = await post(other, *spawn, do="spawn", actor="dummy", kind="knight")
        owner.host.drain()
        await until(lambda: name in other.host.rooms)
        assert await post(owner, *spawn, do="spawn", actor="dummy", kind="knight") == first
        assert (await post(other, *spawn, do="spawn", actor="twin", kind="knight"))["error"] == "key_reused"


async def test_a_room_is_handed_over_mid_skill_and_mid_blend(store):
    async with members(store, None, None) as servers, servers[0].admin() as admin:
        await admin.create_room("arena")
        owner, other = owner_of("arena", servers)
        async with join(owner.ws(), ticket=await admin.ticket("arena", "ana")) as room:
            await room.input("guard")
            await next_event(room, "phase", skill="guard", phase="active")
            began = await admin.set_state("arena", room.actor, "base", "smash", transition_time=60)
            owner.host.drain()
            await next_event(room, "resumed")
            shown = await admin.room("arena")
            (ana,) = shown["actors"]
            assert (shown["server"], ana["skills"]["guard"]["phase"]) == (other.host.directory.id, "active")
            blend = ana["controllers"]["body"]["layers"][0]["blend"]
            assert blend == pytest.approx((shown["tick"] - began) / 30 / 60, abs=0.001)
            events = [event for tick in (await admin.recording("arena"))["ticks"] for event in tick["events"]]
            assert [event["phase"] for event in events if event["event"] == "phase" and event["skill"] == "guard"][
                -1
            ] == "active"


async def test_a_room_keeps_its_game_file_on_a_server_with_another(store):
    async with members(store, game_of(hero_game({"stats": {"hp": 7}})), duel()) as (old, new), new.admin() as admin:
        while not old.host.rooms:
            await admin.create_room()
        (name,) = old.host.rooms
        old.host.drain()
        await until(lambda: name in new.host.rooms)
        await admin.command(name, "spawn", "ana", kind="hero")
        assert (await admin.actor(name, "ana"))["stats"]["hp"] == 7
        await admin.create_room("fresh")
        await admin.command("fresh", "spawn", "bo", kind="knight")


@pytest.mark.parametrize("unable", [1, 2])
async def test_a_room_that_one_server_cannot_run_is_kept_only_if_none_can(store, unable, caplog):
    def refuse(*arguments, **options):
        raise ValueError("saved by a newer Castline")

    async with members(store, None, None, None) as servers, servers[0].admin(retry_for=PATIENCE) as admin:
        await admin.create_room("arena")
        await admin.command("arena", "spawn", "dummy", kind="knight")
        owner, _ = owner_of("arena", servers)
        others = [server for server in servers if server is not owner]
        for server in others[:unable]:
            server.host.rooms.take_over = refuse
        ownership = owner.cluster.member.ownership
        await ownership.hand_over(owner.host.rooms["arena"], {"server": others[0].host.directory.id})
        owner.host.rooms.take_over = refuse
        if unable == 1:
            assert (await admin.room("arena"))["server"] == others[1].host.directory.id
        else:
            await until(lambda: any("arena" in server.host.rooms.kept for server in servers))
            assert "cannot be run (saved by a newer Castline), so it is kept" in caplog.text
