"""Tests real WebSockets. Each test runs twice: through `DirectLink`, and through `PlainLink`."""

import asyncio
import json
import socket

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from castline.client import CastlineError, join
from castline.host.net.asgi_link import PlainLink
from castline.host.net.direct_link import DirectLink
from castline.protocol import limits
from tests.ci.duelling import play_the_duel
from tests.support.serving import PATIENCE, next_event, serving, until


@pytest.fixture(params=["direct", "plain"])
async def server(request):
    async with serving(plain=request.param == "plain", grace=0) as address:
        address.link_type = PlainLink if request.param == "plain" else DirectLink
        yield address


async def receive(ws, kind):
    """Skips messages until one of type `kind` arrives, and returns that message."""
    async with asyncio.timeout(PATIENCE):
        while (message := json.loads(await ws.recv()))["type"] != kind:
            pass
    return message


async def joined(server, **fields):
    ws = await connect(server.ws(), max_size=None, compression=None)
    await ws.send(json.dumps({"type": "join", **fields}))
    ws.welcome = await receive(ws, "welcome")
    return ws


async def close_code(ws):
    with pytest.raises(ConnectionClosed) as closed:
        await receive(ws, "nothing")
    return closed.value.rcvd and closed.value.rcvd.code


async def test_two_players_fight_and_an_admin_steers_them(server):
    await play_the_duel(server)


async def test_the_server_uses_the_link_that_it_should(server):
    """Catches a change in uvicorn's internals that stops the takeover. The only other symptom is a slower server."""
    async with join(server.ws()) as room:
        (seat,) = server.host.rooms["arena"].seating.seats
        assert type(seat.link) is server.link_type
        if server.link_type is DirectLink:
            assert server.server.server_state.connections == {seat.link}, "uvicorn must have let go of it"
            assert await room.ping() > 0
            buffer = seat.link._transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
            assert buffer <= 2 * limits.SEND_BUFFER_BYTES  # Linux doubles the size that is set.


async def test_snapshots_show_a_forced_blend_rise_to_one(server):
    async with await joined(server, snapshots=True) as ws, server.admin() as admin:
        forced = await admin.set_state("arena", ws.welcome["actor"], "base", "smash", transition_time=0.6)
        blends = {}
        while 1 not in blends.values():
            tick = await receive(ws, "tick")
            if tick["tick"] >= forced and "actors" in tick:
                blends[tick["tick"]] = tick["actors"][0]["controllers"]["body"]["layers"][0]["blend"]
    assert len(blends) >= 6
    assert blends == {tick: pytest.approx(min(1, (tick - forced) / 18), abs=1e-5) for tick in blends}


@pytest.mark.parametrize(
    ("offered", "chosen"),
    [
        (None, None),
        (["castline.v1.json"], "castline.v1.json"),
        (["other", "castline.v1.msgpack"], "castline.v1.msgpack"),
        (["castline.v2.msgpack", "castline.v1.msgpack"], "castline.v2.msgpack"),
    ],
)
async def test_the_subprotocol_picks_the_encoding(server, offered, chosen):
    packed = chosen in ("castline.v1.msgpack", "castline.v2.msgpack")
    async with connect(server.ws(), subprotocols=offered) as ws:
        await ws.send(msgpack.packb({"type": "join"}) if packed else '{"type": "join"}')
        welcome = await ws.recv()
        assert ws.subprotocol == chosen
        assert type(welcome) is (bytes if packed else str)
        assert (msgpack.unpackb if packed else json.loads)(welcome)["actor"] == "guest-1"


async def test_the_tail_of_a_frame_is_never_taken_for_a_frame(server):
    inner = Frame(Opcode.TEXT, b'{"type": "ping", "id": "inner"}').serialize(mask=True)
    async with await joined(server) as ws:
        for piece in bytes([0x82, 0x80 + len(inner), 0, 0, 0, 0]), inner:
            ws.transport.write(piece)
            await asyncio.sleep(0.05)
        await ws.send('{"type": "ping", "id": "after"}')
        assert (await receive(ws, "pong"))["id"] == "after"


async def test_a_message_may_come_in_fragments(server):
    async with await joined(server) as ws:
        await ws.send(['{"type": "pi', "", 'ng", "id": 7}'])
        assert (await receive(ws, "pong"))["id"] == 7
        await asyncio.wait_for(await ws.ping(), PATIENCE)


@pytest.mark.parametrize("size", [limits.MESSAGE_BYTES + 1, 300_000])
async def test_a_frame_over_the_limit_disconnects_only_its_sender(server, size):
    async with join(server.ws()) as other, await joined(server) as ws:
        await ws.send('{"type": "ping"}'.ljust(limits.MESSAGE_BYTES))
        await receive(ws, "pong")
        await ws.send(" " * size)
        assert await close_code(ws) == 1009
        await next_event(other, "despawn", actor=ws.welcome["actor"])


async def test_a_refused_join_gets_an_error_and_then_1008(server):
    async with server.admin() as admin:
        await admin.create_room("arena", max_players=1)
    async with join(server.ws()), connect(server.ws()) as ws:
        await ws.send('{"type": "join"}')
        assert (await receive(ws, "error"))["error"] == "room_full"
        assert await close_code(ws) == 1008


async def test_bytes_that_are_not_a_frame_disconnect_only_their_sender(server):
    async with join(server.ws()) as other, await joined(server) as ws:
        ws.transport.write(b"\xff\xfe not a frame")
        assert await close_code(ws) == 1002
        await next_event(other, "despawn", actor=ws.welcome["actor"])


@pytest.mark.parametrize(
    "pieces", [[b'"\xff"'], [b" " * 200 + b"\xed\xa0\x80"], [b'"', b"\xd0"]], ids=["short", "long", "fragments"]
)
async def test_text_that_is_not_utf8_disconnects_only_its_sender(server, pieces):
    async with join(server.ws()) as other, await joined(server) as ws:
        await ws.send(pieces if len(pieces) > 1 else pieces[0], text=True)
        assert await close_code(ws) == 1007
        await next_event(other, "despawn", actor=ws.welcome["actor"])
        assert server.host.metrics.closes == {"bad_frame": 1}


async def test_a_character_may_be_split_between_fragments_and_binary_need_not_be_utf8(server):
    async with await joined(server) as ws:
        await ws.send([b'{"type": "ping", "id": "\xd0', b'\xaf"}'], text=True)
        assert (await receive(ws, "pong"))["id"] == "Я"
        await ws.send([b"\xff", b"\xfe"])
        assert (await receive(ws, "error"))["error"] == "invalid"


async def test_a_dropped_link_releases_its_keys_and_then_loses_its_actor(server):
    async with join(server.ws(), spectate=True) as other:
        ws = await joined(server)
        await ws.send('{"type": "input", "input": "guard", "value": 1}')
        await next_event(other, "action", triggered=True)
        ws.transport.abort()
        released = await next_event(other, "action", released=True)
        await next_event(other, "despawn", tick=released["tick"] + 1)


async def test_a_flood_is_paced_and_loses_nothing(server):
    count = 600
    messages = (json.dumps({"type": "ping", "id": number}).encode() for number in range(count))
    async with await joined(server) as ws:
        ws.transport.write(b"".join(Frame(Opcode.TEXT, message).serialize(mask=True) for message in messages))
        pongs = [await receive(ws, "pong") for _ in range(count)]
    assert [pong["id"] for pong in pongs] == list(range(count))
    assert pongs[-1]["tick"] > pongs[0]["tick"], "the room went on ticking in between"


async def test_a_client_that_stops_reading_is_dropped_while_others_play_on(server):
    async with join(server.ws()) as other, await joined(server) as ws:
        ws.transport.pause_reading()
        seat = server.host.rooms["arena"].seating.seats[1]
        for _ in range(200):
            seat.send({"type": "padding", "bytes": " " * 100_000})
        await next_event(other, "despawn", actor=ws.welcome["actor"])
        ws.transport.abort()


async def test_a_large_welcome_does_not_count_as_backlog(server):
    hosted = server.host.rooms.open("arena")
    await asyncio.gather(
        *(hosted.inbox.submit({"do": "spawn", "actor": f"a{n}", "kind": "knight"}) for n in range(600))
    )
    async with join(server.ws(), encoding="json") as room:
        assert hosted.seating.seats[0].welcome_size > 2 * limits.DEFAULTS.max_backlog_bytes
        assert len(room.actors) == 601
        await room.input("dash")
        await next_event(room, "cooldown")


async def test_an_exception_in_one_room_closes_that_room_only(server, caplog):
    async with join(server.ws("healthy")) as healthy, join(server.ws("broken")) as broken:
        server.host.rooms["broken"].room.actors[broken.actor].controllers.append(None)
        await broken.input("attack")
        with pytest.raises(CastlineError, match="room_failed"):
            await next_event(broken, "nothing")
        await healthy.input("attack")
        await next_event(healthy, "phase", phase="idle")
        assert list(server.host.rooms) == ["healthy"]
    assert "room broken failed" in caplog.text


async def test_an_exception_in_one_session_is_logged_and_closes_that_socket_only(server, caplog):
    async with join(server.ws()) as other, await joined(server) as ws:
        hosted = server.host.rooms["arena"]
        # The buttons of a player whose actor has yet to spawn are looked up by the kind that the player asked for.
        player = hosted.roster.owners["unspawned"] = hosted.seating.seats[1].player
        player.actor, player.arrival["kind"] = "unspawned", ["not", "hashable"]
        await ws.send('{"type": "use", "skill": "dash"}')
        assert await close_code(ws) == 1011
        assert await other.ping() > 0
    assert "a message to room 'arena' could not be handled" in caplog.text
    assert "TypeError" in caplog.text


async def test_stopping_the_server_closes_sockets_with_1012(server):
    async with await joined(server) as ws:
        server.server.should_exit = True
        assert await close_code(ws) == 1012
    await until(lambda: not server.host.rooms)
