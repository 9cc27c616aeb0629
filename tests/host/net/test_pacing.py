"""Tests that one player's commands cost the others a bounded amount, and that no command is lost to that bound."""

import json

import pytest
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from castline.protocol import limits
from tests.support.games import game_of, hero_game, kit
from tests.support.hosting import FakeServer
from tests.support.serving import serving, until

TICK_RATE = 30
MOST_IN_A_TICK = limits.SKILL_COMMANDS_PER_SECOND * (limits.MESSAGE_BURST_SECONDS + 2 / TICK_RATE)
SLOW_LINK_BYTES_PER_SECOND = 2_000_000 / 8


def guard_game(tick_rate=TICK_RATE):
    hero = {"activators": {"buttons": ["guard"]}, "actions": {"jump": {}}}
    return game_of(hero_game(hero, skills={"guard": {"active": "hold"}}, tick_rate=tick_rate))


def toggle(seq, skill="guard"):
    return {"type": "stop" if seq % 2 else "use", "skill": skill, "seq": seq}


def test_a_flood_of_use_and_stop_leaves_room_on_another_players_slow_link():
    server = FakeServer(kit("souls"))
    ana, bo = server.join(), server.join()
    bo.take()
    for seq in range(1800):
        ana.send(**toggle(seq, "block"))
        if seq % 30 == 29:
            server.tick()
    assert sum(map(len, bo.frames)) / 2 < SLOW_LINK_BYTES_PER_SECOND / 2


def test_commands_over_the_limit_run_later_in_order_and_delay_only_their_sender():
    server = FakeServer(guard_game())
    ana, bo = server.join(), server.join()
    for seq in range(100):
        ana.send(**toggle(seq))
    ana.send(type="ping", id="behind")
    bo.send(**toggle(0))
    assert ana.session.delay_after(0) > 0.4
    server.tick()
    assert (bo.take()[-1]["ack"], ana.take("pong")) == (0, [])
    server.wait(0.7)
    messages = ana.take()
    acks = [message["ack"] for message in messages if "ack" in message]
    assert (acks == sorted(acks), acks[-1]) == (True, 99)
    assert [message["id"] for message in messages if message["type"] != "tick"] == ["behind"]
    assert ana.session.delay_after(0) == 0


def test_a_flood_of_go_to_is_paced_and_its_last_point_counts():
    server = FakeServer(game_of(hero_game({"body": {"speed": 50}}, tick_rate=TICK_RATE)))
    ana = server.join()
    for seq in range(30):
        ana.send(type="go_to", at=[seq, 0], seq=seq)
    hosted = server.host.rooms.get("arena")
    assert len(hosted.inbox.commands) == limits.GO_TO_COMMANDS_PER_SECOND
    server.wait(1)
    assert hosted.room.actors[ana.actor].body.x == pytest.approx(29, abs=0.01)
    assert [message["ack"] for message in ana.take() if "ack" in message][-1] == 29


def test_a_resume_brings_no_new_allowance_and_leaves_the_waiting_commands_to_be_sent_again():
    server = FakeServer(guard_game())
    client, bo = server.join(), server.join()
    for _ in range(TICK_RATE):
        first = 0 if client.welcome["ack"] is None else client.welcome["ack"] + 1
        for seq in range(first, first + 30):
            client.send(**toggle(seq))
        client = server.join(resume=client.welcome["resume"])
    run = client.welcome["ack"] + 1
    assert limits.SKILL_COMMANDS_PER_SECOND <= run <= limits.SKILL_COMMANDS_PER_SECOND + MOST_IN_A_TICK
    assert bo.closed is None


@pytest.mark.parametrize("tick_rate", [10, 30, 60])
@pytest.mark.parametrize("frames_in_a_packet", [1, 12])
def test_a_player_who_sends_on_each_of_120_frames_a_second_never_waits(tick_rate, frames_in_a_packet):
    server = FakeServer(guard_game(tick_rate))
    ana = server.join()
    player = server.host.rooms["arena"].roster.players[1]
    for seq in range(600):
        ana.send(type="input", input="jump", value=seq % 2)
        ana.send(**toggle(seq))
        assert (player.received, ana.session.delay_after(2)) == (seq, 0)
        if seq % frames_in_a_packet == 0:
            server.wait(frames_in_a_packet / 120)
    assert ana.take("error") == []


@pytest.mark.parametrize("plain", [False, True])
async def test_a_flood_over_a_real_socket_is_spread_over_ticks_and_loses_nothing(plain):
    starts = []

    def count_starts(hosted, events):
        starts.append(sum(event.get("phase") == "requested" for event in events))

    async with (
        serving(guard_game(), plain, observer=count_starts) as server,
        connect(server.ws(), max_queue=None) as ws,
    ):
        await ws.send('{"type": "join"}')
        await ws.recv()
        frames = (Frame(Opcode.TEXT, json.dumps(toggle(seq)).encode()) for seq in range(300))
        began = server.host.loop.clock()
        ws.transport.write(b"".join(frame.serialize(mask=True) for frame in frames))
        await until(lambda: sum(starts) == 150)
        # A busy machine can only make this take longer.
        assert server.host.loop.clock() - began > (300 - MOST_IN_A_TICK) / limits.SKILL_COMMANDS_PER_SECOND
