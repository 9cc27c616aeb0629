"""Tests the socket protocol against a host on a fake clock, with no real sockets."""

import msgpack
import pytest

from castline.protocol import limits
from castline.protocol.codecs import MESSAGEPACK
from tests.support.games import do, game_of, hero_game
from tests.support.hosting import FakeServer


@pytest.fixture
def server():
    return FakeServer()


def test_a_guests_join_makes_the_room_and_an_actor(server):
    ana = server.join(name="Ана <b>")
    bo = server.join()
    assert (ana.actor, bo.actor) == ("guest-1", "guest-2")
    assert (bo.welcome["tick"], bo.welcome["tick_rate"], bo.welcome["game"]["name"]) == (1, 30, "duel")
    assert [(state["actor"], state.get("name")) for state in bo.welcome["actors"]] == [
        ("guest-1", "Ана <b>"),
        ("guest-2", None),
    ]
    (tick,) = ana.take()
    assert [event["event"] for event in tick["events"]] == ["spawn", "clip", "clip"]
    assert [state["actor"] for state in tick["actors"]] == ["guest-2"]


async def test_a_guest_never_gets_the_id_of_another_actor(server):
    hosted = server.host.rooms.open("arena")
    hosted.inbox.submit(do("spawn", "guest-1", kind="knight"))
    server.tick()
    hosted.inbox.submit(do("spawn", "guest-2", kind="knight"))
    assert server.join().actor == "guest-3"


def test_only_the_owner_sees_requests_cooldowns_and_blockers(server):
    ana, bo, spectator = server.join(), server.join(), server.join(spectate=True)
    ana.send(type="input", input="dash", value=1)
    server.tick()
    seen = [
        {event["event"] for tick in client.take("tick") for event in tick["events"]} for client in (ana, bo, spectator)
    ]
    assert {"cooldown", "blockers", "phase"} <= seen[0]
    assert seen[1] == seen[2] == {"action", "phase", "stat", "channel"}
    others, own = (state["skills"]["slash"] for state in bo.welcome["actors"])
    assert set(own) - set(others) == {"state", "cooldown", "blockers", "waiting"}


def test_the_ack_is_sent_once_and_only_to_its_sender(server):
    ana, bo = server.join(), server.join()
    ana.take()
    ana.send(type="target", target=None, seq=4)
    ana.send(type="input", input="nope", value=1, seq=5.0)
    server.tick(count=2)
    error, tick = ana.take()
    assert (error["error"], error["seq"], tick["ack"]) == ("unknown_input", 5, 5)
    assert bo.take() == []
    ana.send(type="target", target=None, seq=5)
    server.tick()
    assert ana.take() == []


def test_a_quiet_room_sends_only_heartbeats(server):
    ana = server.join()
    server.tick(count=60)
    assert [(tick["tick"], tick["events"]) for tick in ana.take()] == [(30, []), (60, [])]


def test_snapshots_come_ten_times_a_second(server):
    ana, _ = server.join(snapshots=True), server.join()
    ana.take()
    server.tick(count=30)
    assert [len(tick["actors"]) for tick in ana.take() if "actors" in tick] == [2] * 10


def test_a_client_commands_only_its_own_actor(server):
    ana, bo = server.join(), server.join()
    ana.send(type="input", input="attack", value=True, actor=bo.actor, do="despawn")
    server.tick()
    assert [event["actor"] for event in bo.events("action")] == [ana.actor]


def test_a_client_may_use_or_stop_only_the_skills_that_are_its_buttons():
    skills = {"potion": {"active": "hold"}, "nuke": {}}
    server = FakeServer(game_of(hero_game({"activators": {"buttons": ["potion"]}}, skills=skills)))
    ana = server.join()
    for kind, skill in ("use", "nuke"), ("stop", "nuke"), ("use", "potion"), ("stop", "potion"):
        ana.send(type=kind, skill=skill)
    server.tick()
    first, second, tick = ana.take()
    assert first["error"] == second["error"] == "not_allowed"
    assert [event["phase"] for event in tick["events"]] == ["requested", "windup", "active", "recovery", "idle"]


def test_a_spectator_commands_nothing(server):
    spectator = server.join(spectate=True)
    spectator.send(type="input", input="attack", value=1)
    assert spectator.actor is None
    assert spectator.take("error")[0]["error"] == "not_allowed"


async def test_a_new_actor_with_the_same_id_does_not_belong_to_the_player(server):
    ana, hosted = server.join(), server.host.rooms["arena"]
    for command in do("despawn", ana.actor), do("spawn", ana.actor, kind="knight"), do("use", ana.actor, skill="dash"):
        hosted.inbox.submit(command)
    server.tick()
    assert ana.events("cooldown") == []
    ana.send(type="input", input="attack", value=1)
    assert ana.take("error")[0]["error"] == "unknown_actor"
    ana.close(1000)
    server.tick(count=3)
    assert list(hosted.room.actors) == [ana.actor]


def test_what_is_sent_right_behind_the_join_is_answered_after_the_welcome(server):
    ana = server.connect()
    ana.send(type="join")
    ana.send(type="dance")
    ana.send(type="input", input="guard", value=1, seq=1)
    server.tick(count=2)
    welcome, error, tick = ana.take()
    assert welcome["actors"][0]["actions"]["guard"]["pressed"]
    assert (error["error"], tick["ack"]) == ("invalid", 1)


@pytest.mark.parametrize(
    ("payload", "error", "words"),
    [
        (b"\xff\xfe", "invalid", "not JSON"),
        (b"", "invalid", "not JSON"),
        (b"[" * 4000, "invalid", "not JSON"),
        (b"[1]", "invalid", "a map with a 'type'"),
        (b'{"type": ["input"]}', "invalid", "a map with a 'type'"),
        (b'{"type": "despawn"}', "invalid", "unexpected type 'despawn'"),
        (b'{"type": "join"}', "invalid", "unexpected type 'join'"),
        (b'{"type": "input", "input": "attack", "value": NaN}', "invalid", "finite"),
        (b'{"type": "input", "input": "attack", "value": 1e999}', "invalid", "finite"),
        (b'{"type": "input", "input": "attack", "value": 2}', "invalid", "value: "),
        (b'{"type": "input", "input": "attack", "value": "1"}', "invalid", "value: "),
        (b'{"type": "input", "input": {}, "value": 1}', "invalid", "input: "),
        (b'{"type": "input", "input": "\\ud800", "value": 1}', "invalid", "not JSON"),
        (b'{"type": "input", "input": "atack", "value": 1}', "unknown_input", "expected one of attack"),
        (b'{"type": "input", "input": "attack", "value": 1, "seq": -1}', "invalid", "seq: "),
        (b'{"type": "use", "skill": ["dash"]}', "invalid", "skill: "),
        (b'{"type": "target", "target": "nobody"}', "unknown_actor", "'nobody'"),
        (b'{"type": "ping", "id": NaN}', "invalid", "id: "),
    ],
)
def test_a_bad_message_gets_an_error_and_play_goes_on(server, payload, error, words):
    ana = server.join()
    ana.session.receive(payload)
    server.tick()
    (answer,) = ana.take()
    assert answer["error"] == error
    assert words in answer["message"]
    ana.send(type="input", input="attack", value=1)
    server.tick()
    assert len(ana.events("action")) == 1


@pytest.mark.parametrize(
    "payload",
    [
        b"\xc1",
        b"\x91" * 4000,
        b"\xdd\xff\xff\xff\xff",
        b"\x81\x91\x01\x01",
        b"\x81\xa4type\xa2\xff\xfe",
        msgpack.packb({"type": "ping"}) + b"\x01",
        msgpack.packb({"type": "ping", "x": msgpack.ExtType(5, b"")}),
        msgpack.packb({"type": "ping", "x": msgpack.Timestamp(1)}),
        msgpack.packb({"type": "ping", "id": b"bytes"}),
        msgpack.packb({"type": "input", "input": b"attack", "value": 1}),
        msgpack.packb({"type": "input", "input": "attack", "value": float("nan")}),
    ],
)
def test_bad_messagepack_gets_an_error(server, payload):
    ana = server.join(codec=MESSAGEPACK)
    ana.session.receive(payload)
    server.tick()
    assert [message["error"] for message in ana.take()] == ["invalid"]


@pytest.mark.parametrize(
    ("room", "message", "error"),
    [
        ("arena", {"type": "ping"}, "invalid"),
        ("arena", {"type": "join", "name": "x" * 65}, "invalid"),
        ("arena", {"type": "join", "name": "\x1b[2J"}, "invalid"),
        ("arena", {"type": "join", "spectate": "yes"}, "invalid"),
        ("arena", {"type": "join", "ticket": "abc"}, "unauthorized"),
        ("arena", {"type": "join", "resume": "abc"}, "unknown_room"),
        ("-arena", {"type": "join"}, "invalid"),
        ("arena\n", {"type": "join"}, "invalid"),
    ],
)
def test_a_refused_join_makes_no_room(server, room, message, error):
    client = server.connect(room)
    client.send(**message)
    assert ([reply["error"] for reply in client.take()], client.closed, server.host.rooms) == ([error], 1008, {})


def test_guests_are_refused_where_they_are_not_allowed():
    assert FakeServer(allow_guests=False).join().welcome["error"] == "unauthorized"


def test_a_full_room_still_takes_spectators_and_a_player_once_a_seat_is_free(server):
    server.host.rooms.open("arena", max_players=1)
    ana = server.join()
    assert server.join().welcome["error"] == "room_full"
    assert server.join(spectate=True).welcome["type"] == "welcome"
    ana.close(1000)
    assert server.join().actor == "guest-2"


@pytest.mark.parametrize(
    ("limit", "room", "join", "error"),
    [
        ("max_actors", "arena", {}, "room_full"),
        ("max_spectators", "arena", {"spectate": True}, "room_full"),
        ("max_rooms", "other", {}, "server_full"),
    ],
)
def test_a_limit_refuses_only_the_newcomer(limit, room, join, error):
    server = FakeServer(**{limit: 1})
    first, second = server.join(**join), server.join(room, **join)
    assert (first.closed, second.welcome["error"], second.closed) == (None, error, 1008)


def test_a_join_that_never_comes_is_refused(server):
    client = server.connect()
    server.wait(limits.JOIN_SECONDS - 0.1)
    assert client.closed is None
    server.wait(0.5)
    assert (client.take()[0]["error"], client.closed) == ("join_timeout", 1008)


def test_a_silent_client_is_pinged_then_has_its_keys_released_then_is_dropped(server):
    ana = server.join()
    ana.send(type="input", input="guard", value=1)
    server.wait(2.95)
    assert (ana.pings >= 2, [event["released"] for event in ana.events("action")]) == (True, [False])
    server.wait(0.5)
    assert ([event["released"] for event in ana.events("action")], ana.closed) == ([True], None)
    server.wait(7)
    assert ana.closed == "aborted"


@pytest.mark.parametrize(
    ("heartbeat", "is_paused", "is_released"), [(True, True, True), (True, False, False), (False, True, False)]
)
def test_pongs_keep_a_seat_but_do_not_stand_in_for_a_promised_heartbeat(server, heartbeat, is_paused, is_released):
    ana = server.join(heartbeat=heartbeat)
    ana.send(type="input", input="guard", value=1)
    for _ in range(2 * limits.SILENCE_SECONDS):
        server.wait(1)
        ana.session.silent_sweeps = 0  # This is all that a link does with a pong.
        if not is_paused:
            ana.send(type="ping")
    messages = ana.take()
    events = [event for message in messages for event in message.get("events", ())]
    releases = [event for event in events if event["event"] == "action" and event["released"]]
    assert (len(releases), messages.count({"type": "released"}), ana.closed) == (is_released, is_released, None)


def test_a_press_that_comes_after_its_tick_lapses_and_is_acknowledged_but_a_release_never_does(server):
    ana = server.join()
    server.tick(count=40)
    now = server.host.rooms["arena"].room.tick
    ana.send(type="input", input="run", value=1, expires=now, seq=1)
    ana.send(type="input", input="run", value=0, expires=0, seq=2)
    ana.send(type="input", input="guard", value=1, expires="soon", seq=3)
    ana.send(type="input", input="attack", value=1, expires=now - 1, seq=4)
    ana.send(type="use", skill="dash", expires=now - 1, seq=5)
    server.tick(count=2)
    messages = ana.take()
    answers = [(message.get("error", message["type"]), message["seq"]) for message in messages if "seq" in message]
    actions = [event for message in messages for event in message.get("events", ()) if event["event"] == "action"]
    assert answers == [("invalid", 3), ("lapsed", 4), ("lapsed", 5)]
    assert [(event["action"], event["pressed"]) for event in actions] == [("run", True), ("run", False)]
    assert [message["ack"] for message in messages if message.get("ack")] == [5]


def test_a_client_is_told_when_a_pause_has_cost_it_its_keys(server):
    ana = server.join(heartbeat=True)
    server.host.rooms["arena"].miss_tick()
    for _ in range(limits.PAUSED_COMMANDS + 1):
        ana.send(type="input", input="run", value=1)
    server.tick()
    assert ana.take("released") == [{"type": "released"}]


def test_a_stalled_server_does_not_drop_its_clients_as_silent(server):
    ana = server.join()
    server.clock.now += 60
    server.wait(0.5)
    assert ana.closed is None


def test_a_client_is_dropped_only_if_its_backlog_lasts(server):
    ana, bo = server.join(), server.join()
    ana.waiting_bytes = bo.waiting_bytes = limits.DEFAULTS.max_backlog_bytes + 10_000
    for _ in range(2):
        for client in (ana, bo):
            client.session.sweep()
        bo.waiting_bytes = 0
    assert (ana.closed, bo.closed) == ("aborted", None)


def test_an_empty_guest_room_closes_by_itself_and_an_admins_stays(server):
    server.host.rooms.open("kept")
    server.join().close(1000)
    server.wait(limits.EMPTY_ROOM_SECONDS - 0.2)
    assert list(server.host.rooms) == ["kept", "arena"]
    server.wait(0.4)
    assert list(server.host.rooms) == ["kept"]


def test_leaving_before_the_welcome_leaves_no_actor(server):
    client = server.connect()
    client.send(type="join")
    client.close(1000)
    server.tick(count=2)
    assert (server.host.rooms["arena"].room.actors, client.frames) == ({}, [])


def test_a_command_that_crosses_a_second_welcome_and_is_sent_again_runs_once():
    server = FakeServer()
    ana = server.join()
    ana.send(type="rename", name="one", seq=1)
    server.host.rooms.restart_all()
    server.tick()
    assert ana.take("welcome")[0]["ack"] == 1
    for seq, value in (2, 1), (3, 0), (2, 1), (3, 0):
        ana.send(type="input", input="attack", value=value, seq=seq)
    server.tick(count=5)
    ticks = ana.take()
    actions = [event["pressed"] for tick in ticks for event in tick["events"] if event["event"] == "action"]
    assert (actions, ticks[0]["ack"]) == ([True, False], 3)

    for seq, value in (1, 1), (2, 0):  # A client that numbers its commands afresh is not taken to be repeating them.
        ana.send(type="input", input="attack", value=value, seq=seq)
    server.tick(count=5)
    assert [event["pressed"] for event in ana.events("action")] == [True, False]
