"""The Godot addon against real servers."""

import asyncio
import json
import os
import re

import msgpack
import pytest
from websockets.asyncio.client import connect

from castline.game.loading import load_game
from castline.sim.state.shown import actor_state
from tests.client.godot.running import MARKS, player, run, running
from tests.host.net.test_proxy import NGINX, proxying
from tests.support.clustering import members, spare_port
from tests.support.games import DUNGEON, game_of, hero_game, kit
from tests.support.kit_matches import (
    check_game_and_version_are_stated,
    check_seat_passes_between_processes,
    check_versus_is_played_to_a_rematch,
    kit_match,
    output_of,
)
from tests.support.serving import PATIENCE, serving, until

pytestmark = MARKS


def is_guarding(server):
    """Tells whether the player has its seat, and its held key has kept or raised its guard there."""
    hosted = server.host.rooms["arena"]
    return hosted.seating.seats and actor_state(hosted.room.actors["guest-1"])["actions"]["guard"]["pressed"]


@pytest.mark.parametrize("name", ["moba", "shooter"])
async def test_it_plays_a_kit_and_ends_with_what_its_seat_is_shown(name, project):
    async with kit_match(name) as (url, check):
        check(json.loads(await output_of(*player(project, "play_a_kit"), url)))


async def test_a_saved_seat_is_resumed_by_a_new_process(project, server):
    await check_seat_passes_between_processes(server, *player(project, "keep_a_seat"))


async def test_a_room_that_is_freed_gives_up_its_seat(project):
    async with serving(grace=10 * PATIENCE) as server:
        await output_of(*player(project, "come_and_go"), server.ws())
        await until(lambda: not server.host.rooms["arena"].room.actors.get("guest-1"))


async def test_a_bone_follows_the_blend_of_a_real_swing(project, server):
    frames = [json.loads(line) for line in (await output_of(*player(project, "swing"), server.ws())).splitlines()]
    assert any(0 < share < 1 for _, share, _ in frames)
    assert [frame for frame in frames if not frame[0] - 1e-4 <= frame[1] <= frame[2] + 1e-4] == []


async def test_it_chooses_gets_ready_and_plays_on_into_a_rematch(project):
    await check_versus_is_played_to_a_rematch(*player(project, "play_a_rematch"))


async def test_a_join_states_its_game_and_version(project):
    await check_game_and_version_are_stated(*player(project, "state_a_version"))


async def test_it_resumes_through_a_restart_and_hears_the_result_that_comes_with_the_close(project, tmp_path):
    port = spare_port()
    first = serving(data_dir=tmp_path, port=port)
    server = await first.__aenter__()
    async with running(*player(project, "stay"), server.ws()) as says:
        try:
            assert await says() == ["guards"]
        finally:
            await first.__aexit__(None, None, None)
        assert await says() == ["dropped"]
        async with serving(data_dir=tmp_path, port=port) as server:
            assert await says() == ["resumed"]
            await until(lambda: is_guarding(server))
            server.host.rooms["arena"].inbox.order({"do": "end", "outcome": "draw"})
            assert await says(2) == ["result", "closed: <null>, after draw"]


async def test_it_follows_its_room_from_server_to_server(project, store):
    async with members(store, None, None) as servers, servers[0].admin() as admin:
        await admin.create_room("arena")
        other, owner = sorted(servers, key=lambda server: len(server.host.rooms))
        async with running(*player(project, "stay"), other.ws()) as says:
            assert await says() == ["guards"]
            owner.host.drain()
            assert await says(2) == ["dropped", "resumed"]
            await until(lambda: is_guarding(other))
            other.host.rooms["arena"].inbox.order({"do": "end", "outcome": "draw"})


async def test_a_welcome_over_64_kib_arrives_and_a_kick_says_why(project):
    hero = {"stats": {f"a_stat_with_a_long_name_{number}": number for number in range(40)}}
    spawns = [{"kind": "hero", "actor": f"extra-{number}"} for number in range(100)]
    async with serving(game_of(hero_game(hero, room={"spawns": spawns}))) as server, server.admin() as admin:
        await admin.create_room("arena")
        await until(lambda: len(server.host.rooms["arena"].room.actors) == 100)
        async with connect(server.ws(), subprotocols=["castline.v1.msgpack"]) as socket:
            await socket.send(msgpack.packb({"type": "join", "spectate": True}))
            assert len(await socket.recv()) > 100_000
        async with running(*player(project, "count_actors"), server.ws()) as says:
            assert await says() == ["101 actors"]
            (guest,) = (actor for actor in server.host.rooms["arena"].room.actors if actor.startswith("guest"))
            await admin.kick("arena", guest)
            assert (await says())[0].startswith("kicked: ")


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="needs nginx")
async def test_it_joins_over_tls_and_only_with_a_trusted_certificate(project, server, tmp_path):
    async with proxying(tmp_path, "nginx.conf", port := spare_port(), castline=server), server.admin() as admin:
        command = [*player(project, "count_actors"), f"wss://localhost:{port}/v1/rooms/arena/ws"]
        assert (await asyncio.to_thread(run, command)).stdout.count("unreachable: cannot open wss://localhost") == 1
        async with running(*command, tmp_path / "authority.pem") as says:
            assert (await says())[0].endswith(" actors")
            await admin.kick("arena", "guest-1")
            assert (await says())[0].startswith("kicked: ")


async def test_a_server_that_is_down_gets_an_error_that_says_what_to_do(project):
    printed = await output_of(*player(project, "count_actors"), f"ws://127.0.0.1:{spare_port()}/")
    assert re.match("unreachable: .* check that the server is up", printed)


async def test_the_guides_scenes_walk_and_fight(project):
    async with serving(kit("souls")) as server:
        script = (project / "main.gd").read_text()
        (project / "main.gd").write_text(script.replace(":8000", f":{server.port}"))
        printed = await output_of(*player(project, "follow_the_guide", "scenes"))
    assert len(script.splitlines()) <= 20
    assert "guest-1 hits hollow" in printed.splitlines()


async def test_the_demo_plays_the_dungeon(project):
    async with serving(load_game(DUNGEON).game) as server:
        printed = await output_of(*player(project, "play_the_demo", "scenes"), server.ws())
    assert printed.splitlines() == ["Crypt", "Firebolt", "one instance showed the firebolt"]
