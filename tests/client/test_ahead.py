"""What the Python client does between ticks and ahead of the server, and how it follows a room that moves."""

import json

import pytest
from websockets.asyncio.server import serve

from castline.client import CastlineError, join
from castline.client._clock import ServerClock
from tests.support.faults.delaying import delayed
from tests.support.games import KITS, game_of, hero_game
from tests.support.hosting import FakeClock, ticket
from tests.support.kit_matches import kit_match
from tests.support.serving import next_event, serving, until


def test_the_clock_follows_the_least_delayed_tick_and_stops_when_the_link_does():
    seconds = FakeClock()
    clock, readings = ServerClock(0, 10, seconds), []
    for passed, tick in ((0.25, None), (0.25, 3), (0.1, 7), (9, None)):
        seconds.now += passed
        if tick is not None:
            clock.hear(tick)
        readings.append(clock.now())
    assert readings == pytest.approx([2.5, 5, 7, 22])


@pytest.mark.parametrize(
    ("arrivals", "reading"),
    [
        ([(3, 1), (0.11, 2)], 2),  # The server has stalled.
        ([(3, 1), (0, 15), (0, 30)], 30),  # The link has stalled.
        ([(0.5, 1)], 5),  # One tick was slow.
        ([(1, 0), (1, 0)], 15),  # The room is paused.
    ],
)
def test_the_clock_steps_back_only_after_a_stall_of_the_server(arrivals, reading):
    seconds = FakeClock()
    clock = ServerClock(0, 10, seconds)
    for passed, tick in arrivals:
        seconds.now += passed
        clock.now()
        clock.hear(tick)
    assert clock.now() == pytest.approx(reading)


def test_a_pong_confirms_a_stall_of_a_quiet_room():
    seconds = FakeClock()
    clock = ServerClock(0, 10, seconds)
    seconds.now += 3
    assert clock.hear(1)
    clock.hear_pong(1, sent=seconds.now - 1)
    assert clock.now() == 15
    clock.hear_pong(1, sent=seconds.now)
    assert clock.now() == pytest.approx(1)


async def test_a_windup_shows_before_the_answer_and_goes_with_it(server):
    async with delayed(server.port, 0.15) as far, join(far.ws()) as room:
        for name in ("smash", "attack"):
            seq = await room.input(name)
        assert ([windup["state"] for windup in room.windups], room.clips()[0]["actionclip"]) == (["smash"], "smash")
        assert room.state()["skills"]["smash"]["phase"] == "idle"
        await until(lambda: room.ack == seq)
        assert (room.windups, 0 <= room.cooldown("smash") < 1, room.cooldown("dash")) == ([], True, 1)
        await until(lambda: room.latency >= 0.14)


@pytest.mark.parametrize("speed", [2, "haste"])
async def test_a_windup_leaves_a_blend_tree_and_plays_at_its_skills_speed_as_the_servers_run_will(speed):
    blend = {"by": 0.25, "motions": {"walk": {"at": 0}, "run": {"at": 1}}}
    layer = {"name": "base", "clips": {"move": {"loop": True, "blend": blend}, "swing": {"length": 600}}}
    hero = {"stats": {"haste": 2}, "controllers": {"body": "moves"}, "activators": {"buttons": ["swing"]}}
    swing = {"windup": 600, "speed": speed, "animation": {"layer": "base", "clip": "swing", "fade": 600}}
    game = game_of(hero_game(hero, skills={"swing": swing}, controllers={"moves": {"layers": [layer]}}))
    async with serving(game) as server, join(server.ws()) as room:
        await room.use("swing")
        assert room.windups
        guessed = room.clips()[0]
        for shown in (guessed, await next_event(room, "clip", actionclip="swing")):
            assert (shown["playback_speed"], shown["previous_weights"]) == (2, {"walk": 0.75, "run": 0.25})


async def test_a_held_action_comes_once_on_every_tick_and_a_handler_that_raises_stops_no_other(server, caplog):
    async with join(server.ws()) as room:
        heard = []
        room.on("action", lambda event: event["triggered"] and 1 / 0)
        stop = room.on("action", heard.append)
        await room.input("run")
        await until(lambda: len(heard) > 20)
        stop()
        ticks = [event["tick"] for event in heard]
        assert ticks == list(range(ticks[0], ticks[-1] + 1))
        assert [(event["pressed"], "repeated" in event) for event in heard[:2]] == [(True, False), (True, True)]
    assert "ZeroDivisionError" in caplog.text


async def test_it_follows_moved_with_its_ticket_and_resumes_through_the_first_address(server):
    joins = []

    async def signpost(socket):
        joins.append(json.loads(await socket.recv()))
        await socket.send(json.dumps({"type": "moved", "url": far.ws()}))

    server.host.rooms.open("arena")
    async with delayed(server.port, 0) as far, serve(signpost, "127.0.0.1", 0) as first:
        url, heard = f"ws://127.0.0.1:{first.sockets[0].getsockname()[1]}", []
        async with join(url, ticket=ticket(), encoding="json") as room:
            room.on("*", lambda event: heard.append(event["event"]))
            far.cut()
            await next_event(room, "resumed")
    assert [sorted({"ticket", "resume"} & set(message)) for message in joins] == [["ticket"], ["resume"]]
    assert [name for name in heard if name in ("dropped", "resumed", "closed")] == ["dropped", "resumed", "closed"]


async def test_errors_say_what_to_do_and_a_message_that_is_too_large_costs_no_seat(server):
    with pytest.raises(CastlineError, match="make the room over REST"):
        await join(server.ws(), ticket=ticket()).__aenter__()
    async with join(server.ws()) as room:
        with pytest.raises(CastlineError, match="send less data"):
            await room.send("chat", text="x" * 5000)
        await room.input("dash")
        await next_event(room, "cooldown")


@pytest.mark.parametrize("name", KITS)
async def test_it_plays_a_kit_and_ends_with_what_its_seat_is_shown(name):
    async with kit_match(name) as (url, check), join(url) as room:
        actions = list(room.state()["actions"])
        for turn in range(20):
            await room.target(room.actors[turn % len(room.actors)])
            await room.aim(angle=40 * turn)
            await room.move(0 if turn % 4 else 1, 0 if turn % 6 else -0.5)
            for value in (1, 0):
                seq = await room.input(actions[turn % len(actions)], value)
                await until(lambda seq=seq: room.ack == seq)
        tick = room._mirror.tick
        states = [room.state(actor, tick=tick) for actor in room.actors]
        check({"tick": tick, "states": states, "objects": room._mirror.objects(tick)})
