"""A game with a `send_rate` sends the same ticks as any other, several at a time."""

from itertools import pairwise
from pathlib import Path

import pytest

from castline.client import join
from castline.game.loading import load_game
from castline.game.problems import FileError
from castline.game.read.document import Document
from castline.protocol.codecs import DENSE
from castline.protocol.errors import Refusal
from tests.support.games import game_of, hero_game
from tests.support.hosting import FakeServer
from tests.support.serving import next_event, serving


def served(tick_rate=30, **keys):
    return FakeServer(game_of(hero_game({"actions": {"jump": {}}}, tick_rate=tick_rate, **keys)))


def jump_and_listen(server):
    """Press or release on each of 12 ticks, and return the messages that arrived on each."""
    ana, arrivals = server.join(codec=DENSE), []
    for seq in range(1, 13):
        ana.send(type="input", input="jump", value=seq % 2, seq=seq)
        server.tick()
        arrivals.append(ana.take())
    return arrivals


def test_ticks_arrive_in_bursts_and_are_otherwise_the_same():
    bursts, steady = jump_and_listen(served(send_rate=10)), jump_and_listen(served())
    assert list(map(len, bursts)) == [0, 0, 3] * 4
    assert [tick for burst in bursts for tick in burst] == [tick for (tick,) in steady]


@pytest.mark.parametrize(("tick_rate", "send_rate"), [(30, None), (30, 7), (120, 5), (1, None)])
def test_a_quiet_room_is_heard_about_once_a_second_and_no_less(tick_rate, send_rate):
    server = served(tick_rate=tick_rate, send_rate=send_rate)
    ana, heard_on = server.join(codec=DENSE), [0]
    for tick in range(1, 6 * tick_rate):
        ana.session.silent_sweeps = 0
        server.tick()
        for number, _ in ana.take():
            assert tick - tick_rate / 5 <= number <= tick
            heard_on.append(tick)
    assert 6 <= len(heard_on) <= 8
    assert max(later - earlier for earlier, later in pairwise(heard_on)) <= tick_rate


def test_every_write_ends_with_the_present_tick_so_that_a_clients_clock_is_not_set_late():
    server = served(send_rate=5)
    ana, delays = server.join(codec=DENSE), []
    for tick in range(1, 200):
        ana.session.silent_sweeps = 0
        if tick % 43 == 0:
            ana.send(type="input", input="jump", value=tick % 2, seq=tick)
        server.tick()
        delays += [tick - number for number, *_ in ana.take()[-1:]]
    assert set(delays) == {0}


@pytest.mark.parametrize("interruption", ["ping", "end", "dismiss", "move"])
def test_the_waiting_ticks_go_ahead_of_any_other_message(interruption):
    server = served(send_rate=5)
    ana, hosted = server.join(), server.host.rooms["arena"]
    ana.send(type="input", input="jump", value=1, seq=1)
    server.tick()
    assert ana.frames == []
    if interruption == "ping":
        ana.send(type="ping")
    elif interruption == "end":
        hosted.inbox.order({"do": "end", "outcome": "draw"})
        server.tick()
    else:
        hosted.seating.dismiss_all(Refusal("restarting", ""), 1012, "ws://next" if interruption == "move" else None)
    first, *others = ana.take()
    assert (first["ack"], others != []) == (1, True)


@pytest.mark.parametrize("plain", [False, True])
async def test_a_client_reads_each_tick_of_a_burst_from_a_real_socket(plain):
    game = game_of(hero_game({"actions": {"jump": {}}}, tick_rate=30, send_rate=5))
    async with serving(game, plain=plain) as server, join(server.ws()) as room:
        for value in (1, 0):
            await room.input("jump", value)
        await next_event(room, "action", pressed=True)
        await next_event(room, "action", released=True)


def test_clients_are_told_only_of_a_rate_below_the_tick_rate():
    assert [served(send_rate=rate).join().welcome["game"].get("send_rate") for rate in (10, 30)] == [10, None]


@pytest.mark.parametrize(("send_rate", "words"), [(31, "at most the tick_rate, 30"), (4, "send_rate")])
def test_a_rate_that_cannot_be_kept_is_refused(send_rate, words):
    with pytest.raises(FileError, match=words):
        load_game(Document(Path("game.yaml"), hero_game(tick_rate=30, send_rate=send_rate)))


@pytest.mark.parametrize(("send_rate", "writes"), [(30, 6), (10, 2)])
def test_a_prediction_goes_out_in_one_write_with_its_tick(send_rate, writes):
    server = served(send_rate=send_rate)
    ana = server.join(prediction=1)
    ana.writes = 0
    for seq in range(1, 7):
        ana.send(type="input", input="jump", value=seq % 2, seq=seq)
        server.tick()
    assert ([message["type"] for message in ana.take()], ana.writes) == (["prediction", "tick"] * 6, writes)
