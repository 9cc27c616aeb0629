"""Tests a server with several games: choosing a game, and keeping the games apart through reloads and restarts."""

import asyncio
import json
import os
import signal
from contextlib import AsyncExitStack

import httpx
import pytest

from castline.api import create_app
from castline.client import CastlineError, join
from castline.game.loading import load_game
from castline.host.cluster.connection import PREFIX
from tests.support.clustering import SECRETS, members
from tests.support.games import hero_game
from tests.support.serving import PATIENCE, TOKEN, castline, next_event, server_process, serving, until

# Both games have a file and a message of the same name, so only the answer tells whose code a room runs.
pytestmark = pytest.mark.any_build

CODE = """
from castline.api import *

@on_message("ask")
def answer(ctx, event):
    ctx.emit("{name}")
"""


@pytest.fixture
def write(tmp_path):
    """Writes a game in a folder of its own, and returns the path of its file."""

    def write_game(folder, hp=10, has_code=True, **keys):
        (path := tmp_path / folder / "game.yaml").parent.mkdir(exist_ok=True)
        if has_code and not path.exists():
            path.with_name("rules.py").write_text(CODE.format(name=folder))
        code = {"code": "rules.py"} if has_code else {}
        path.write_text(json.dumps(hero_game({"stats": {"hp": hp}}, **{"name": folder, **code, **keys})))
        return path

    return write_game


def games(*paths):
    return [load_game(path).game for path in paths]


async def whose_code(room):
    await room.send("ask")
    return (await next_event(room, "custom"))["name"]


async def refusal(joining):
    with pytest.raises(CastlineError) as caught:
        async with joining:
            pass
    return caught.value


@pytest.fixture(params=["alone", "cluster"])
async def servers(request, write):
    both = games(write("yard"), write("caves", tick_rate=20))
    async with AsyncExitStack() as stack:
        if request.param == "alone":
            found = [await stack.enter_async_context(serving(both))]
        else:
            found = await stack.enter_async_context(members(request.getfixturevalue("store"), both, both))
        for server in found:
            server.api = await stack.enter_async_context(server.admin())
        yield found


async def test_a_room_plays_the_game_that_it_is_asked_for_with_or_else_the_first(servers):
    admin, url = servers[0].api, servers[-1].ws
    assert [game["name"] for game in await admin.games()] == ["yard", "caves"]
    assert [(await admin.game(game=name))["tick_rate"] for name in (None, "caves")] == [10, 20]
    assert (await admin.create_room("plain"))["game"] == "yard"
    assert (await admin.create_room("deep", game="caves"))["game"] == "caves"
    for room, wanted, played in [
        ("plain", None, "yard"),
        ("deep", None, "caves"),
        ("a-guests", None, "yard"),
        ("another-guests", "caves", "caves"),
    ]:
        async with join(url(room), game=wanted) as client:
            assert (client.game["name"], await whose_code(client)) == (played, played)


async def test_a_game_that_the_server_or_the_room_lacks_is_refused_by_name(servers):
    admin, url = servers[0].api, servers[-1].ws
    for call in (admin.create_room(game="cave"), admin.join_match("ana", game="cave"), admin.game(game="cave")):
        with pytest.raises(CastlineError, match=r"unknown_game.*did you mean 'caves'"):
            await call
    with pytest.raises(CastlineError, match="invalid"):
        await admin.join_match("ana", game=["caves"])
    assert (await refusal(join(url("new"), game="cave"))).error == "unknown_game"
    assert [room async for room in admin.rooms()] == []
    await admin.create_room("deep", game="caves")
    ticket = await admin.ticket("deep", "ana")
    assert (await refusal(join(url("deep"), ticket=ticket, game="yard"))).error == "wrong_game"
    async with join(url("deep"), ticket=ticket, game="caves") as ana:
        assert ana.game["name"] == "caves"


async def test_the_matchmaker_seats_a_party_only_in_its_own_game(servers):
    first, last = servers[0].api, servers[-1].api
    caves = (await first.join_match("ana", "bo", game="caves"))["room"]
    yard = (await last.join_match("cy"))["room"]
    if len(servers) > 1:
        await asyncio.sleep(1.2)  # By now the choice of a server to open rooms has lapsed, and only the index is left.
    assert [(await first.room(room))["game"] for room in (caves, yard)] == ["caves", "yard"]
    assert (await first.join_match("di", game="yard"))["room"] == (await first.join_match("ed"))["room"] == yard
    assert (await last.join_match("flo", game="caves"))["room"] == caves


async def test_after_a_crash_each_room_runs_its_own_games_code_in_any_order_of_the_files(write, tmp_path):
    yard, caves = write("yard"), write("caves")
    with server_process(yard, caves, "--allow-guests", cwd=tmp_path, **SECRETS) as first:
        async with join(first.ws("a")) as ana, join(first.ws("b"), game="caves") as bo, first.admin() as admin:
            await admin.set_stats("b", bo.actor, {"hp": 3})
            first.process.kill()
            first.process.wait()
            write("caves", hp=50)  # The room keeps its stored file, which must be loaded with the right code.
            with server_process(caves, yard, "--port", first.port, cwd=tmp_path, **SECRETS):
                await asyncio.gather(next_event(ana, "resumed"), next_event(bo, "resumed"))
                assert [await whose_code(ana), await whose_code(bo)] == ["yard", "caves"]
                assert bo.state()["stats"]["hp"] == 3


async def test_rooms_of_a_removed_game_never_get_another_games_code(write, tmp_path):
    yard, caves, plain, data = write("yard"), write("caves"), write("plain", has_code=False), tmp_path / "data"
    async with serving(games(yard, caves, plain), data_dir=data) as server, server.admin() as admin:
        for name in ("yard", "caves", "plain"):
            await admin.create_room(name, game=name, labels={})
    assert castline("check", caves, yard, "--data-dir", data).returncode == 0
    assert "(caves) would stop until a rollback: the game 'caves' is not served" in (
        castline("check", yard, "--data-dir", data).stdout
    )
    async with serving(games(yard), data_dir=data) as server, server.admin() as admin:
        assert [room["room"] async for room in admin.rooms()] == ["plain", "yard"]
        assert list(server.host.rooms.kept) == ["caves"]
        await admin.close_room("yard")
        assert (await admin.join_match("ana"))["room"] != "plain"
    async with serving(games(yard, caves), data_dir=data) as server, join(server.ws("caves")) as room:
        assert await whose_code(room) == "caves"


async def test_the_only_game_may_be_renamed_and_its_rooms_follow_it(write, tmp_path):
    async with serving(games(write("yard")), data_dir=tmp_path / "data") as server, server.admin() as admin:
        await admin.create_room("arena", labels={})
    async with serving(games(write("court")), data_dir=tmp_path / "data") as server, server.admin() as admin:
        assert (await admin.join_match("ana"))["room"] == "arena"
        async with join(server.ws(), game="court") as room:
            assert await whose_code(room) == "court"


async def test_an_edit_starts_over_only_the_rooms_of_the_edited_game(write, tmp_path):
    with server_process(write("yard"), write("caves"), "--reload", cwd=tmp_path) as server:
        async with join(server.ws("a")) as ana, join(server.ws("b"), game="caves") as bo:
            match = ana.match
            write("caves", name="yard")
            assert "restart the server" in (await next_event(bo, "error", error="invalid_game"))["message"]
            write("caves", hp=777)
            await until(lambda: bo.state()["stats"]["hp"] == 777)
            assert [await whose_code(ana), await whose_code(bo)] == ["yard", "caves"]
            assert (ana.match, ana.state()["stats"]["hp"]) == (match, 10)


async def test_the_route_reloads_one_game_and_a_hangup_reloads_all_that_are_right(write, tmp_path):
    paths = f"{write('old yard')}:{write('caves')}"
    with server_process(cwd=tmp_path, CASTLINE_GAME=paths, **SECRETS) as server:
        async with server.admin() as admin:

            async def versions():
                return [game["version"] for game in await admin.games()]

            write("old yard", version=1), write("caves", version=1)
            await admin.reload_game()
            assert await versions() == ["1", None]
            write("old yard", version=2)
            await admin.reload_game("caves")
            assert await versions() == ["1", "1"]
            write("old yard", name="caves"), write("caves", version=3)
            with pytest.raises(CastlineError, match=r"invalid_game.*restart the server"):
                await admin.reload_game()
            server.process.send_signal(signal.SIGHUP)
            await until(lambda: server.log.read_text().count("just loaded") == 3)
            assert await versions() == ["1", "3"]


async def test_in_a_cluster_a_games_rooms_open_on_and_move_to_the_servers_that_have_it(write, store):
    both = games(write("yard"), write("caves"))
    async with members(store, both[:1], both, both) as (old, *new), old.admin(retry_for=PATIENCE) as admin:
        await admin.create_room("deep", game="caves")
        matched = (await admin.join_match("ana", game="caves"))["room"]
        async with join(old.ws("a-guests"), game="caves") as guest, join(old.ws("deep")) as bo:
            assert not old.host.rooms
            leaving, staying = new if "deep" in new[0].host.rooms else reversed(new)
            leaving.host.drain()
            await next_event(bo, "resumed")
            await until(lambda: sorted(staying.host.rooms) == sorted(["a-guests", "deep", matched]))
            assert [await whose_code(guest), await whose_code(bo)] == ["caves", "caves"]
            await until(lambda: store.client.smembers(f'{PREFIX}label:["caves"]') == {matched.encode()})


async def test_an_embedded_server_takes_a_list_of_games(write):
    app = create_app([write("yard"), write("caves")], admin_token=TOKEN)
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client,
    ):
        assert (await client.get("/v1/game?game=caves")).json()["name"] == "caves"


def test_two_games_of_one_name_are_refused_before_the_server_starts(write, tmp_path):
    ran = castline("serve", write("yard"), write("caves", name="yard"), "--port", 0, cwd=tmp_path)
    assert (ran.returncode, ran.stderr.split(";")[0]) == (1, "two of the games are named 'yard'")


def test_the_variable_may_name_one_file_whose_path_has_the_separator_in_it(tmp_path):
    (path := tmp_path / f"12{os.pathsep}30.yaml").write_text("{format: 2, name: noon, actors: {hero: {}}}")
    with server_process(cwd=tmp_path, CASTLINE_GAME=str(path), **SECRETS) as server:
        headers = {"Authorization": f"Bearer {TOKEN}"}
        assert httpx.get(f"{server.http}/v1/game", headers=headers).json()["name"] == "noon"
