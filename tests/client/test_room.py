"""The Python client's `Room`, against a real server: joining, commands, resuming and leaving."""

import socket
import sys
from pathlib import Path

import pytest

from castline.client import CastlineError, join
from castline.protocol import limits
from tests.support.games import game_of, hero_game
from tests.support.kit_matches import (
    check_dense_ticks_are_used_where_a_server_has_them,
    check_seat_passes_between_processes,
)
from tests.support.serving import next_event, serving, until


async def test_clips_move_on_with_no_message_from_the_server(server):
    async with join(server.ws()) as room, server.admin() as admin:
        tick = await admin.set_state("arena", room.actor, "base", "smash", transition_time=100)
        await next_event(room, "clip", tick=tick)
        server.host.loop.stop()
        first = room.state()["controllers"]["body"]["layers"][0]["blend"]
        await until(lambda: room.state()["controllers"]["body"]["layers"][0]["blend"] > first)
        assert room.state(tick=tick + 1500)["controllers"]["body"]["layers"][0]["blend"] == 0.5
        with pytest.raises(ValueError, match="is past"):
            room.state(tick=0)


async def test_buttons_acks_and_failed_commands():
    game = game_of(hero_game({"activators": {"buttons": ["aim"]}}, skills={"aim": {"active": "hold"}}))
    async with serving(game) as server, join(server.ws()) as room:
        seq = await room.use("aim", room.actor)
        await next_event(room, "phase", phase="active", target=room.actor)
        assert room.ack == seq
        await room.stop("aim")
        await next_event(room, "phase", phase="idle")
        await next_event(room, "error", seq=await room.input("jump"), error="unknown_input")
        with pytest.raises(CastlineError, match="unknown_actor"):
            room.state("nobody")


async def test_a_player_and_an_admin_send_an_actor_round_a_wall():
    game = game_of(hero_game({"body": {"speed": 40}}, space={"walls": [{"line": [[2, -3], [2, 3]]}]}))

    def stands_at(x):
        body = room.state()["body"]
        return (body["x"], body["y"], body["vx"]) == pytest.approx((x, 0, 0), abs=0.01)

    async with serving(game) as server, join(server.ws()) as room, server.admin() as admin:
        await room.go_to((4, 0))
        await until(lambda: stands_at(4))
        await admin.command("arena", "go_to", room.actor, at=[-1, 0])
        await until(lambda: stands_at(-1))


async def test_a_refused_join_raises_the_servers_error(server):
    with pytest.raises(CastlineError) as refused:
        async with join(server.ws(), name="x" * 100):
            pass
    assert (refused.value.error, refused.value.message[:5]) == ("invalid", "name:")


async def test_a_dropped_link_resumes_with_its_keys_and_runs_each_command_once(server):
    async with join(server.ws()) as room, join(server.ws(), spectate=True) as other:
        await room.input("guard")
        await next_event(other, "action", triggered=True)
        await room.input("dash")
        server.host.rooms["arena"].seating.seats[0].link.abort("test")
        await until(lambda: not room.is_connected)
        await room.target(room.actor)
        await next_event(room, "resumed", actor="guest-1")
        await until(lambda: other.state("guest-1")["stats"]["guarding"] and other.state("guest-1")["target"])
        assert await room.ping() > 0
        assert (room.actors, room.is_connected) == (["guest-1"], True)


async def test_keys_that_the_server_released_during_a_pause_are_held_again(server):
    async with join(server.ws()) as room:
        await room.input("guard")
        await room.input("run")
        await room.input("run", 0)
        await next_event(room, "action", action="run", released=True)
        # These sweeps stand for three seconds in which the client's event loop did not run.
        for _ in range(4 * limits.RELEASE_SECONDS + 1):
            server.host.rooms["arena"].seating.seats[0].link._session.sweep()
        await next_event(room, "action", action="guard", released=True)
        await next_event(room, "action", action="guard", triggered=True)
        assert not room.state()["actions"]["run"]["pressed"]


@pytest.mark.parametrize("is_dropped", [True, False])
async def test_a_stale_tap_lapses_but_a_held_key_and_other_commands_do_not(server, monkeypatch, is_dropped):
    # With a negative allowance, every press is stale by the time that it arrives.
    monkeypatch.setattr(limits, "LAPSE_SECONDS", -60)
    async with join(server.ws()) as room:
        heard = []
        room.on("action", lambda event: heard.append(event["action"]))
        if is_dropped:
            server.host.rooms["arena"].seating.seats[0].link.abort("test")
            await until(lambda: not room.is_connected)
        for name, value in (("attack", 1), ("attack", 0), ("guard", 1), ("guard", 0), ("guard", 1)):
            await room.input(name, value)
        await room.target(room.actor)
        await next_event(room, "action", action="guard", triggered=True)
        assert (set(heard), room.state()["target"], room.ack) == ({"guard"}, room.actor, 7)


async def test_a_match_that_ends_gives_no_error(server):
    async with join(server.ws()) as room:
        server.host.rooms["arena"].inbox.order({"do": "end", "outcome": "draw"})
        names = [event["event"] async for event in room.events()]
        assert ("result" in names, "error" in names) == (True, False)


async def test_a_link_that_only_looks_alive_is_replaced(server, monkeypatch):
    monkeypatch.setattr(limits, "LINK_SILENCE_SECONDS", 0.7)
    async with join(server.ws()) as room:
        server.host.rooms["arena"].seating.seats[0].write = lambda frame: None
        await next_event(room, "resumed")


@pytest.mark.parametrize(("grace", "resume_for", "error"), [(0, 30, "unauthorized"), (30, 0, "disconnected")])
async def test_a_seat_that_cannot_be_resumed_raises(grace, resume_for, error):
    async with serving(grace=grace) as server, join(server.ws(), resume_for=resume_for) as room:
        hosted = server.host.rooms["arena"]
        hosted.seating.seats[0].link.abort("test")
        for _ in range(2):
            hosted.tick()
        with pytest.raises(CastlineError, match=error):
            await next_event(room, "nothing")
        with pytest.raises(CastlineError, match=error):
            await room.input("attack")


async def test_leaving_the_block_gives_up_the_seat_at_once(server):
    async with join(server.ws(), spectate=True) as other:
        async with join(server.ws()):
            spawn = await next_event(other, "spawn")
        despawn = await next_event(other, "despawn")
    assert despawn["tick"] - spawn["tick"] < limits.DEFAULTS.grace * 30


async def test_a_saved_seat_is_resumed_by_a_new_process(server):
    await check_seat_passes_between_processes(server, sys.executable, Path(__file__).with_name("keep_a_seat.py"))


async def test_a_seat_that_was_left_cannot_be_resumed(server):
    async with join(server.ws()) as room:
        token = room.resume_token
    with pytest.raises(CastlineError, match="unauthorized"):
        async with join(server.ws(), resume=token):
            pass


@pytest.mark.parametrize("name", ["", "a/b", "a%2Fb", "a%20b"])
async def test_a_name_that_no_room_can_have_is_explained(server, name):
    with pytest.raises(CastlineError, match="invalid: a room's name is 1 to 64"):
        async with join(server.ws(name)):
            pass


async def test_a_wrong_address_says_what_to_check(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for url in f"ws://127.0.0.1:{unused.getsockname()[1]}/", f"ws://127.0.0.1:{server.port}/arena", "arena":
            with pytest.raises(CastlineError, match=r"unreachable.*/v1/rooms/ROOM/ws"):
                async with join(url):
                    pass


async def test_after_a_rematch_the_held_inputs_are_sent_again_and_the_seat_can_be_resumed():
    game = game_of(hero_game({"actions": {"guard": {}}}, room={"rematch": True}))
    async with serving(game) as server, server.admin() as admin, join(server.ws()) as room:
        hosted, first = server.host.rooms["arena"], room.match
        await room.input("guard")
        await until(lambda: hosted.room.tick > 10)
        await admin.command("arena", "end")
        await next_event(room, "resumed")
        await until(lambda: room.state()["actions"]["guard"]["pressed"])
        await room.ping()
        hosted.seating.seats[0].link.abort("test")
        await next_event(room, "resumed")
        assert room.match == hosted.row.match != first


async def test_dense_ticks_are_used_where_a_server_has_them(monkeypatch):
    async def play(url):
        async with join(url) as room:
            await room.input("attack")
            await next_event(room, "phase", phase="windup")

    await check_dense_ticks_are_used_where_a_server_has_them(monkeypatch, play)
