"""Tests what interest sends and leaves out. tests/client/test_mirror.py checks the mirror on random games."""

import pytest

from castline.client import join
from castline.client._mirror import Mirror
from castline.protocol import limits
from castline.protocol.codecs import DENSE, JSON, MESSAGEPACK
from tests.support.games import do, game_of
from tests.support.hosting import FakeServer, ticket
from tests.support.serving import next_event, serving, until

HURT = [{"stat": "hp", "add": -1}]
SKILLS = {
    "snipe": {"hit": {"ray": 100, "effects": HURT}},
    "lob": {"on_active": [{"launch": "stone"}]},
    "zap": {"on_active": [{"launch": "spark"}]},
}
GAME = {
    "format": 2,
    "name": "plain",
    "teams": ["red", "blue"],
    "space": {"interest": 15},
    "player": "hero",
    "actors": {
        "hero": {"team": "red", "body": {"always_sent": "allies"}, "stats": {"hp": {"start": 9, "announce": True}}},
        "orc": {"team": "blue", "body": {}, "skills": list(SKILLS), "activators": {"buttons": list(SKILLS)}},
        "dragon": {"body": {"always_sent": True}},
        "weather": {},
    },
    "skills": SKILLS,
    "projectiles": {
        "stone": {"speed": 30, "range": 100, "effects": HURT},
        "spark": {"speed": 9000, "range": 40, "effects": HURT},
    },
}


class Table:
    """A room with one client, whose mirror is kept up to date."""

    def __init__(self, game=GAME, codec=DENSE, **join):
        self.server = FakeServer(game_of(game))
        self.hosted = self.server.host.rooms.open("arena", seed=0)
        self.hosted.inbox.order(do("spawn", "orc", kind="orc", at=[50, 0], facing=180))
        self.client = self.server.join(codec=codec, **join)
        self.mirror = Mirror(self.client.welcome)

    def play(self, *commands, ticks=1):
        """Runs these commands and some ticks, and returns the events that the client heard."""
        for command in commands:
            self.hosted.inbox.order(command)
        self.server.tick(count=ticks)
        self.client.session.silent_sweeps = 0
        heard = []
        for message in self.client.take():
            if isinstance(message, dict) and message["type"] == "welcome":
                self.mirror = Mirror(message)
            else:
                heard += [message] if "error" in message else self.mirror.apply(message)
        return heard


def test_an_actor_on_the_edge_comes_once_and_goes_only_from_farther_out():
    table = Table()
    moves = [table.play(do("place", "orc", at=[x, 0])) for x in (15.6, 15.5, 16, 15, 17.7, 17.8, 16)]
    changes = [[event["event"] for event in heard if event.get("by_sight")] for heard in moves]
    assert changes == [[], ["spawn"], [], [], [], ["despawn"], []]


def test_the_marked_the_bodiless_and_the_target_are_sent_from_afar():
    table = Table()
    far = {"at": [90, 90]}
    table.play(
        do("spawn", "friend", kind="hero", **far),
        do("spawn", "rival", kind="hero", team="blue", **far),
        do("spawn", "boss", kind="dragon", **far),
        do("spawn", "rain", kind="weather"),
    )
    assert set(table.mirror.actors) == {"guest-1", "friend", "boss", "rain"}
    table.play(do("target", "guest-1", target="orc"))
    assert table.mirror.actors["guest-1"].state(table.mirror.tick)["target"] == "orc"


@pytest.mark.parametrize("codec", [JSON, MESSAGEPACK, DENSE])
def test_a_blow_from_outside_shows_who_struck_it_for_two_seconds(codec):
    table = Table(codec=codec)
    heard = table.play(do("use", "orc", skill="snipe"), ticks=30)
    assert [(event["event"], event["source"]) for event in heard if "source" in event] == [
        ("hit", "orc"),
        ("effect", "orc"),
    ]
    assert "orc" in table.mirror.actors
    table.play(ticks=35)
    assert "orc" not in table.mirror.actors


def test_a_projectile_from_outside_appears_at_the_edge_and_one_that_lands_at_once_is_still_shown():
    table = Table()
    made, ended = [event for event in table.play(do("use", "orc", skill="lob"), ticks=60) if "uid" in event]
    assert (made["change"], made["x"], made["source"], ended["change"]) == ("made", 15, None, "ended")
    table.play(ticks=70)
    shots = [event for event in table.play(do("use", "orc", skill="zap"), ticks=5) if "uid" in event]
    assert table.mirror.objects(table.mirror.tick) == []
    assert [(event["change"], round(event["x"])) for event in shots] == [("made", 10), ("ended", 10)]


def test_a_spectator_is_sent_the_whole_room_until_it_follows_an_actor():
    table = Table(spectate=True)
    table.play(do("spawn", "other", kind="orc", at=[0, 0]))
    held = []
    for actor in ("orc", "other", "nobody", 7, None):
        table.client.send(type="follow", actor=actor)
        errors = [event["error"] for event in table.play(ticks=10) if "error" in event]
        held.append([*sorted(table.mirror.actors), *errors])
    assert held == [["orc"], ["other"], ["other", "unknown_actor"], ["other", "invalid"], ["orc", "other"]]


def test_spectators_over_the_limit_of_followers_are_sent_the_whole_room_until_a_place_is_free():
    table = Table(spectate=True)
    table.play(do("spawn", "other", kind="orc", at=[0, 0]))
    watching = [table.server.join(spectate=True, follow="orc") for _ in range(limits.FOLLOWING_SPECTATORS + 1)]
    assert [len(client.welcome["actors"]) for client in watching] == [1] * limits.FOLLOWING_SPECTATORS + [2]
    held = []
    for _ in range(2):
        table.client.send(type="follow", actor="orc")
        table.play(ticks=10)
        held.append(sorted(table.mirror.actors))
        watching.pop(0).abort()
    assert held == [["orc", "other"], ["orc"]]


def test_a_follow_that_cannot_be_an_id_does_not_spoil_a_resume():
    table = Table()
    table.client.abort()
    assert table.server.join(resume=table.client.welcome["resume"], follow="").actor == "guest-1"


def test_following_shows_nothing_that_the_side_cannot_see():
    table = Table(GAME | {"space": {"interest": 15, "sight": 20}}, follow="orc")
    table.client.send(type="follow", actor="orc")
    assert [event["error"] for event in table.play(do("use", "orc", skill="snipe"), ticks=5) if "error" in event] == [
        "unknown_actor"
    ]
    assert list(table.mirror.actors) == ["guest-1"]


def test_clients_who_need_the_same_censored_event_share_its_bytes():
    table = Table()
    others = [table.server.join(codec=DENSE, ticket=ticket(spectate=True, sub=name), follow="near") for name in "ab"]
    table.play(do("spawn", "near", kind="dragon", at=[0, 5]), do("place", "orc", at=[50, 0]))
    table.hosted.inbox.order(do("use", "orc", skill="snipe"))
    events = table.hosted.room.advance(table.hosted.inbox.take()[0])
    report = table.hosted.publisher.prepare(events)
    assert all(other.welcome["type"] == "welcome" for other in others)
    assert [event.source for event in report.events if event.event == "hit"] == ["orc", None]


async def test_a_follower_goes_on_following_after_it_resumes():
    async with serving(game_of(GAME)) as server, join(server.ws()) as ana, server.admin() as admin:
        await admin.command("arena", "spawn", actor="orc", kind="orc", at=[50, 0])
        async with join(server.ws(), spectate=True, follow=ana.actor) as watcher:
            assert watcher.actors == [ana.actor]
            await watcher.follow("orc")
            await until(lambda: watcher.actors == ["orc"])
            for wrong in ("nobody", ""):
                await watcher.follow(wrong)
                await next_event(watcher, "error")
            watcher._connection._socket.transport.abort()
            await next_event(watcher, "resumed")
            assert watcher.actors == ["orc"]
