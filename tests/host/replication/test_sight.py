"""Tests that nothing which a client may not see is in the bytes that it is sent.

tests/client/test_mirror.py checks the same property on random games.
"""

import pytest

from castline.client._mirror import Mirror
from castline.protocol.codecs import JSON, MESSAGEPACK
from tests.support.games import do, game_of, hero_game, kit
from tests.support.hosting import FakeServer, ticket


def room_with_hidden_foe(codec=JSON, **join):
    """Sets up a MOBA room with the blue player `guest-1` in mid-lane, and the red actor `foe` hidden by the fog."""
    server = FakeServer(kit("moba"))
    hosted = server.host.rooms.open("arena", seed=0)
    # The kit spawns its own bots only if these ids are free, so placeholders keep those bots out of the test.
    for bot in ("blue-bot", "red-bot"):
        hosted.inbox.order(do("spawn", bot, kind="champion", team=bot[:-4], at=[-29 if "blue" in bot else 29, 9]))
    hosted.inbox.order(do("join", "foe", team="red", at=[14, 8]))
    server.tick()
    client = server.join(codec=codec, **join)
    hosted.inbox.order(do("place", "guest-1", at=[0, 0]))
    server.tick()
    return server, hosted, client


@pytest.mark.parametrize("codec", [JSON, MESSAGEPACK])
def test_the_bytes_are_the_same_whatever_an_unseen_enemy_does(codec):
    def bytes_sent(script):
        server, hosted, client = room_with_hidden_foe(codec, snapshots=True)
        for tick in range(50):
            for command in script.get(tick, ()):
                hosted.inbox.order(command)
            server.tick()
        return client.frames

    busy = {
        1: [do("input", "foe", input="right", value=1), do("set_stats", "foe", stats={"gold": 777, "hp": 9})],
        5: [do("use", "foe", skill="frost", at=[25, 0]), do("use", "foe", skill="vanish")],
        20: [do("use", "foe", skill="vanish"), do("input", "foe", input="right", value=0)],
        25: [do("place", "foe", at=[1, 0]), do("use", "foe", skill="barrier"), do("target", "foe", target="guest-1")],
    }
    seen = {**busy, 30: [do("use", "foe", skill="attack")]}
    assert bytes_sent(busy) == bytes_sent({}) != bytes_sent(seen)


def test_an_actor_comes_into_sight_with_its_state_but_not_its_private_stats_and_goes_again():
    server, hosted, client = room_with_hidden_foe()
    mirror, foe_states = Mirror(client.welcome), []
    for x in (9, 12):
        hosted.inbox.order(do("place", "foe", at=[x, 0]))
        server.tick()
        events = [event for tick in client.take("tick") for event in mirror.apply(tick)]
        assert [event["event"] for event in events if event.get("by_sight")] == ["spawn" if x == 9 else "despawn"]
        foe_states.append("foe" in mirror.actors and mirror.actors["foe"].state(mirror.tick))
    assert (foe_states[0]["body"]["x"], {"hp", "mana", "gold"} & set(foe_states[0]["stats"]), foe_states[1]) == (
        9,
        {"hp"},
        False,
    )
    assert mirror.actors["guest-1"].state(mirror.tick)["stats"]["mana"] == 300


def test_targeting_an_unseen_actor_gives_the_same_error_as_a_missing_actor():
    server, _, client = room_with_hidden_foe()
    for name in ("foe", "fox"):
        client.send(type="target", target=name)
        client.send(type="use", skill="attack", target=name)
    server.tick()
    errors = [(error["error"], error["message"].replace("fox", "foe")) for error in client.take("error")]
    assert errors == [("unknown_actor", "the room has no actor 'foe'")] * 4


def test_a_guest_cannot_spy_by_spectating_and_a_spectator_with_a_ticket_sees_all():
    server, hosted, _ = room_with_hidden_foe()
    spy, caster = server.join(spectate=True), server.join(ticket=ticket(spectate=True))
    assert [[state["actor"] for state in seat.welcome["actors"]] for seat in (spy, caster)] == [
        [],
        list(hosted.room.actors),
    ]
    assert not any("gold" in state["stats"] for state in caster.welcome["actors"])


def test_a_ticket_names_the_team_and_a_player_cannot_place_itself():
    server, _, client = room_with_hidden_foe()
    welcome = server.join(ticket=ticket(team="red")).welcome
    assert {state["team"] for state in welcome["actors"]} == {"red"}
    client.send(type="place", at=[5, 5])
    assert client.take("error")[0]["error"] == "invalid"


def test_the_bytes_are_the_same_whatever_an_enemy_does_behind_a_wall_or_with_a_wall_that_is_out_of_sight():
    def bytes_sent(*commands):
        space = {"sight": 20, "walls_block_sight": True, "walls": [{"line": [[3, -9], [3, 9]]}]}
        server = FakeServer(game_of(hero_game({"body": {"speed": 1}}, space=space)))
        hosted = server.host.rooms.open("arena", seed=0)
        hosted.inbox.order(do("spawn", "foe", kind="hero", at=[6, 0]))
        client = server.join()
        client.take()
        for command in commands:
            hosted.inbox.order(command)
        for _ in range(20):
            server.tick()
        return client.frames

    def wall(offset):
        return do("apply", "foe", effects=[{"wall": {"length": 2, "offset": offset}, "for": 1}])

    assert bytes_sent(do("input", "foe", input="up", value=1), wall(30)) == bytes_sent() != bytes_sent(wall(5))


def test_the_bytes_are_the_same_whether_or_not_a_chain_jumps_on_to_an_unseen_actor():
    def bytes_sent(lurker_x):
        server = FakeServer(game_of(hero_game({"body": {}}, space={"sight": 5})))
        hosted = server.host.rooms.open("arena", seed=0)
        hosted.inbox.order(do("spawn", "foe", kind="hero", at=[3, 0]))
        hosted.inbox.order(do("spawn", "lurker", kind="hero", at=[lurker_x, 0]))
        client = server.join()
        hosted.inbox.order(do("apply", "guest-1", effects=[{"hit": {"ray": 3, "chain": {"jumps": 1, "within": 9}}}]))
        server.tick()
        return client.frames

    assert b'"hit"' in b"".join(bytes_sent(9))
    assert bytes_sent(9) == bytes_sent(50)
    assert b'"chain"' in b"".join(bytes_sent(5))
