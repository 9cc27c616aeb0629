"""Tests that a room which `serve --reload` starts over keeps nothing of the match before."""

import pytest

from castline.game.loading import load_game
from castline.host.reloader import Reloader
from tests.support.hosting import FakeServer

GAME = "{format: 1, name: x, tick_rate: %d, actors: {hero: {actions: {jump: {}}}}}"


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "game.yaml").write_text(GAME % 20)
    return path


def test_a_dropped_player_keeps_only_the_rest_of_its_grace_period(path):
    server = FakeServer(load_game(path).game, grace=4)
    Reloader(server.host, path)
    ana, bo = server.join(), server.join()
    for _ in range(60):
        server.wait(1)
        ana.send(type="ping")
        bo.send(type="ping")
    bo.abort()
    server.wait(1)
    path.write_text(GAME % 5)
    server.wait(2.6)
    room = server.host.rooms["arena"].room
    assert (room.game.tick_rate, list(room.actors)) == (5, [ana.actor, bo.actor])
    server.wait(1)
    assert list(room.actors) == [ana.actor]


def test_a_player_who_has_just_left_is_not_in_the_new_match(path):
    server = FakeServer(load_game(path).game)
    ana, bo = server.join(), server.join()
    server.wait(2)
    bo.close(1000)
    server.host.rooms.restart_all()
    server.tick()
    assert [state["actor"] for state in ana.take("welcome")[0]["actors"]] == [ana.actor]


def test_no_tick_of_the_old_match_follows_the_new_welcome(path):
    server = FakeServer(load_game(path).game)
    Reloader(server.host, path)
    ana = server.join()
    server.wait(2)
    path.write_text(GAME % 5)
    while server.host.rooms["arena"].room.game.tick_rate != 5:
        seq = server.host.rooms["arena"].room.tick
        ana.send(type="input", input="jump", value=0, seq=seq)
        server.clock.now += 0.15  # On a loop that runs this late, the room's tick and the reload fall due together.
        server.host.loop.run_due()
    server.wait(1.5)
    messages = ana.take()
    welcomed = [message["type"] for message in messages].index("welcome")
    assert messages[welcomed - 1]["ack"] == seq, "the old match's last tick is sent too"
    ticks = [message["tick"] for message in messages[welcomed:]]
    assert ticks[0] == 0 < ticks[-1]
    assert max(ticks) <= 5


def test_each_client_is_told_once_of_a_wrong_edit_until_it_is_put_right(path):
    server = FakeServer(load_game(path).game)
    Reloader(server.host, path)
    ana = server.join()
    path.write_text(GAME % 0)
    server.wait(1)
    late = server.connect()
    late.send(type="join")
    server.wait(1)
    for client in ana, late:
        (error,) = client.take("error")
        assert (error["error"], error["message"].startswith(f"{path}:1: error: ")) == ("invalid_game", True)
    path.write_text(GAME % 10)
    server.wait(1)
    assert [message["type"] for message in ana.take() if message["type"] != "tick"] == ["welcome"]
