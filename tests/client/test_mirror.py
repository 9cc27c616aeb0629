"""A client works out the same state as the server shows it, whenever it joined and in both encodings."""

import pytest

from castline.client._mirror import Mirror
from castline.protocol.codecs import JSON, MESSAGEPACK
from castline.protocol.events import SHOWN_TO_ALL, SHOWN_TO_OWNER, public_state
from castline.sim.room import Room
from castline.sim.state import actor_state, room_state
from tests.support.compare import differences
from tests.support.games import game_of
from tests.support.hosting import FakeServer
from tests.support.random_games import ACTORS, SEEDS, RandomGame

TICKS = 120


class Viewer:
    def __init__(self, server, codec, **join):
        self.client = server.connect(codec=codec)
        self.client.send(type="join", **join)
        self.mirror = None
        self.own = None

    def check(self, room, events):
        """Against the tick that has just run, whether or not it was sent anything."""
        self.client.session.quiet = 0
        heard = []
        for message in self.client.take():
            if isinstance(message, dict) and message["type"] == "welcome":
                self.mirror = Mirror(message)
                self.own = message["actor"] if message["actor"] in room.actors else None
            elif isinstance(message, list) or message["type"] == "tick":
                heard += self.mirror.apply(message)
        if self.mirror.welcome["tick"] < room.tick:
            assert differences(heard, self._due(events)) == []
        assert self.mirror.room == room_state(room)
        assert list(self.mirror.actors) == list(room.actors)
        for name, actor in room.actors.items():
            shown = actor_state(actor) if name == self.own else public_state(actor_state(actor))
            assert differences(self.mirror.actors[name].state(room.tick), shown) == []

    def _due(self, events):
        due = []
        for event in events:
            if event["event"] in SHOWN_TO_ALL or (event["event"] in SHOWN_TO_OWNER and event["actor"] == self.own):
                due.append(event)
            elif event["event"] == "custom" and self.own in event.get("to", [self.own]):
                due.append({field: value for field, value in event.items() if field != "to"})
            if event["event"] == "despawn" and event["actor"] == self.own:
                self.own = None
        return due


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_client_that_joins_at_any_tick_mirrors_the_server(seed, monkeypatch):
    steps, step = [], Room.step
    monkeypatch.setattr(Room, "step", lambda *arguments: steps.append(step(*arguments)) or steps[-1])
    random_game = RandomGame(seed)
    server, dice = FakeServer(game_of(random_game.data)), random_game.dice
    hosted = server.host.open("arena")
    viewers = [Viewer(server, MESSAGEPACK), Viewer(server, JSON)]
    for commands in random_game.commands(TICKS, [*ACTORS[:2], "guest-1", "guest-2"]):
        if dice.random() < 0.1:
            late = {"spectate": True, "snapshots": dice.random() < 0.2}
            viewers += [Viewer(server, codec, **late) for codec in (MESSAGEPACK, JSON)]
            while len(viewers) > 6:
                viewers.pop(2).client.close(1000)
        answers = [hosted.submit(command) for command in commands]
        server.tick()
        assert all(answer.exception() or answer.result() == hosted.room.tick for answer in answers)
        for viewer in viewers:
            viewer.check(hosted.room, steps[-1])
        if hosted.is_done:
            break


def test_unknown_events_codes_and_fields_are_skipped():
    server = FakeServer()
    mirror = Mirror(server.join(codec=MESSAGEPACK).welcome)
    hp = mirror.welcome["game"]["names"]["stats"].index("hp")
    events = mirror.apply([9, [[99, 0, "new"], {"event": "weather"}, [4, 0, hp, 55, "extra"]], None, [], "more"])
    assert [event["event"] for event in events] == ["weather", "stat"]
    assert mirror.actors["guest-1"].state(9)["stats"]["hp"] == 55
