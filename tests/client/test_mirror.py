"""A client's mirror holds the state that the client may see and no more, whenever it joined and in each encoding."""

import json

import pytest

from castline.client._mirror import Mirror
from castline.protocol.codecs import DENSE, JSON, MESSAGEPACK
from castline.sim.state.shown import room_state
from tests.protocol.promises import HEARD_AFTER_A_CHANGE_OF_KIND, HEARD_BY_ALL, HEARD_BY_OWNER
from tests.support.compare import differences
from tests.support.games import game_of
from tests.support.generators.games import ACTORS
from tests.support.generators.seeds import ALL_SEEDS, COMBAT_SEEDS, KIT_SEEDS, MATCH_SEEDS, game_for
from tests.support.hosting import FakeServer, ticket
from tests.support.seeing import Interest, Sees

TICKS = 120


def named_in(value):
    """List the ids of all the actors that a message or an event mentions."""
    if isinstance(value, dict):
        names = [item for key, item in value.items() if key in ("actor", "target", "source") and item is not None]
        return [
            *names,
            *value.get("numbers", ()),
            *named_in([item for key, item in value.items() if key not in ("game", "result", "data")]),
        ]
    return [name for item in value for name in named_in(item)] if isinstance(value, list) else []


def is_at_end_of_loop(game, difference):
    """Times are sent to six decimals, so at the very end of a looping clip only one side may have wrapped."""
    path, _, times = difference.partition(": ")
    clips = [clip for asset in game.assets.values() for layer in asset.layers for clip in layer.clips.values()]
    if not path.endswith(("playback_time", "previous_time")):
        return False
    one, other = map(float, times.split(" != "))
    return any(clip.loop and abs(abs(one - other) - clip.length) < 1e-5 for clip in clips)


class Viewer:
    """A client with a mirror, which is checked after every tick."""

    def __init__(self, server, codec, **join):
        self.client = server.connect(codec=codec)
        self.client.send(type="join", **join)
        self.is_trusted = "ticket" in join
        self.mirror = self.own = self.side = self.before = None
        self.predicted = {}
        self.interest = Interest(join.get("follow"))

    def check(self, room, events):
        """Check the client against the tick that has just run, even if the client was sent nothing on that tick."""
        self.client.session.silent_sweeps = 0
        heard, messages, own = [], self.client.take(), self.own
        predictions = [message for message in messages if isinstance(message, dict) and message["type"] == "prediction"]
        messages = [message for message in messages if message not in predictions]
        for message in messages:
            if isinstance(message, dict) and message["type"] == "welcome":
                self.mirror, self.before = Mirror(message), None
                self.interest.start(message["actor"] if message["has_actor"] else None)
                self.own = own = message["actor"] if message["actor"] in room.actors else None
                self.side = room.actors[self.own].side if self.own else None
            elif isinstance(message, list) or message["type"] == "tick":
                heard += self.mirror.apply(message)
        due = self._due(room, events) if self.before else []
        sees = self._sees(room)
        self._check_prediction_hides(room, sees, predictions)
        self.is_limited = self.interest.narrow(sees, self.mirror, events) or room.game.hides_actors
        if self.before and not self.is_limited:
            assert differences(heard, due) == []
        elif self.before:
            self._check_events_in_sight(sees, events, heard, due)
        self._check_nothing_hidden(room, sees, events, [*messages, *heard], own)
        self._check_state(room, sees)
        self.before = sees

    def _sees(self, room):
        if self.side is not None or self.is_trusted:
            return Sees(room, [] if self.is_trusted else [self.side], self.own)
        return Sees(room, [actor.side for actor in room.actors.values() if actor.player], spots_hidden=False)

    def _check_prediction_hides(self, room, sees, messages):
        """Check that the predictor's state names no actor that is out of sight, and no other actor's private stat."""
        for message in messages:
            for part, changes in message["state"].items():
                self.predicted[part] = self.predicted.get(part, {}) | changes
            if "rules" in message:
                self.predicted = message["state"]
        if self.own in room.actors:
            parts = [self.predicted.get(part) for part in ("runs", "requests")]
            assert set(named_in([self.predicted.get("actor"), *parts])) <= set(sees.actors)
            assert not {f"target.{stat}" for stat in room.game.private_stats} & self.predicted.get("stats", {}).keys()

    def _check_state(self, room, sees):
        shown = {part: value for part, value in room_state(room).items() if part not in ("objects", "walls")}
        assert {**self.mirror.room, "result": None} == {**shown, "result": None}
        assert bool(self.mirror.room["result"]) == bool(shown["result"])
        assert differences(self.mirror.objects(room.tick), sees.object_states()) == []
        assert self.mirror.walls() == sees.wall_states()
        held = list(self.mirror.actors)
        assert sorted(held) == sorted(sees.actors) if self.is_limited else held == sees.actors
        for name in sees.actors:
            found = differences(self.mirror.actors[name].state(room.tick), sees.state(name))
            assert [place for place in found if not is_at_end_of_loop(room.game, place)] == []

    def _check_events_in_sight(self, sees, events, heard, due):
        """Check that the client heard every event of the actors that stayed in sight for the whole tick."""
        spawned = {event["actor"] for event in events if event["event"] == "spawn"}
        steady = set(sees.actors) & set(self.before.actors) - spawned

        def of_steady(some):
            kept = [event for event in some if event["event"] != "chain" or event["target"] in steady]
            return [{**event, "source": None, "target": None} for event in kept if event["actor"] in steady]

        assert differences(of_steady(heard), of_steady(due)) == []

    def _check_nothing_hidden(self, room, sees, events, received, own):
        heard = [item for item in received if isinstance(item, dict) and "event" in item]
        for event in heard:
            assert event.get("stat") not in room.game.private_stats or event["actor"] == own
        if self.is_limited and not room.match.is_over:
            held = set(self.before.actors if self.before else ())
            vanished = [event for event in heard if event.get("by_sight") and event["event"] == "despawn"]
            gone = held & {event["actor"] for event in events if event["event"] == "despawn"}
            rest = [item for item in received if item not in vanished]
            text = json.loads(json.dumps(rest).replace('"event": "despawn", "actor"', '"event": "despawn", "was"'))
            assert set(named_in(text)) <= {*sees.actors, *gone, self.mirror.welcome["actor"]}
            assert {event["actor"] for event in vanished} <= held

    def _due(self, room, events):
        """List the events that this client should be sent, if sight hides nothing."""
        due, secrets, transformed = [], room.game.private_stats, set()

        def public(actor):
            stats = {stat: value for stat, value in actor["stats"].items() if stat not in secrets}
            return {**actor, "stats": stats, "player": actor["player"] if room.game.source["format"] == 1 else None}

        for event in events:
            if "was" in event:
                transformed.add(event["actor"])
            elif event["event"] == "despawn":
                transformed.discard(event["actor"])
            elif event["actor"] in transformed and event["event"] not in HEARD_AFTER_A_CHANGE_OF_KIND:
                continue
            if event["event"] == "result":
                shown = {field: value for field, value in event.items() if field != "private"}
                due.append(shown | {key: list(map(public, event[key])) for key in event.keys() & {"actors", "left"}})
            elif event["event"] in HEARD_BY_OWNER or event.get("stat") in secrets:
                due += [event] * (event["actor"] == self.own)
            elif event["event"] in HEARD_BY_ALL or (
                event["event"] == "custom" and self.own in event.get("to", [self.own])
            ):
                due.append({field: value for field, value in event.items() if field != "to"})
            if event["event"] == "despawn" and event["actor"] == self.own:
                self.own = None
        return due


@pytest.mark.parametrize("seed", ALL_SEEDS)
async def test_a_client_that_joins_at_any_tick_mirrors_all_that_it_may_see_and_is_sent_nothing_else(seed):
    steps, random_game = [], game_for(seed)
    server = FakeServer(game_of(random_game.data), observer=lambda hosted, events: steps.append(events))
    dice = random_game.dice
    hosted = server.host.rooms.open("arena", seed)
    viewers = [
        Viewer(server, DENSE, prediction=1),
        Viewer(server, MESSAGEPACK if seed % 2 else JSON, snapshots=seed % 3 == 0),
    ]
    for commands in random_game.commands(TICKS, [*ACTORS[:2], "guest-1", "guest-2"]):
        if dice.random() < 0.1:
            late, is_trusted = {"spectate": True, "snapshots": dice.random() < 0.2}, dice.random() < 0.3
            for codec in (DENSE, JSON if seed % 2 else MESSAGEPACK):
                vouched = {"ticket": ticket(sub=f"{dice.random()}", spectate=True)} if is_trusted else {}
                viewers.append(Viewer(server, codec, **late, **vouched))
            while len(viewers) > 4:
                viewers.pop(2).client.close(1000)
        answers = [hosted.inbox.submit(command) for command in commands]
        server.tick()
        assert all(answer.exception() or answer.result() == hosted.room.tick for answer in answers)
        for viewer in viewers:
            viewer.check(hosted.room, steps[-1])
        if hosted.is_done:
            break


@pytest.mark.parametrize("seed", [*COMBAT_SEEDS, *KIT_SEEDS[:4], *MATCH_SEEDS])
async def test_a_client_under_interest_mirrors_all_that_is_near_through_following_and_resuming(seed):
    steps, random_game = [], game_for(seed)
    dice, data = random_game.dice, random_game.data
    data["space"] = {**data.get("space", {}), "interest": dice.choice([1, 2, 3])}
    for kind in data["actors"].values():
        if "body" in kind:
            kind["body"] = {**kind["body"], "always_sent": dice.choice([False, False, False, "allies", True])}
    server = FakeServer(game_of(data), observer=lambda hosted, events: steps.append(events))
    hosted = server.host.rooms.open("arena", seed)
    watching = {"ticket": ticket(spectate=True), "follow": "guest-1"}
    viewers = [
        Viewer(server, DENSE),
        Viewer(server, JSON if seed % 2 else MESSAGEPACK),
        Viewer(server, DENSE, **watching),
    ]
    for tick, commands in enumerate(random_game.commands(TICKS, [*ACTORS[:2], "guest-1", "guest-2"])):
        viewer = dice.choice(viewers)
        if tick % 10 == 9 and viewer.own:
            viewer.client.close(4000)
            viewers[viewers.index(viewer)] = Viewer(server, viewer.client.codec, resume=viewer.mirror.welcome["resume"])
        elif tick % 10 == 4 and (viewer.own or viewer.is_trusted):
            viewer.interest.follows = dice.choice([None, *viewer.before.in_sight])
            viewer.client.send(type="follow", actor=viewer.interest.follows)
        for command in commands:
            hosted.inbox.order(command)
        server.tick()
        for viewer in viewers:
            viewer.check(hosted.room, steps[-1])
        if hosted.is_done:
            break


def test_unknown_events_codes_and_fields_are_skipped():
    server = FakeServer()
    mirror = Mirror(server.join(codec=MESSAGEPACK).welcome)
    hp = mirror.welcome["game"]["names"]["stats"].index("hp")
    events = mirror.apply([9, [[99, 0, "new"], {"event": "weather"}, [4, 0, hp, 55, None, "extra"]], None, [], "more"])
    assert [event["event"] for event in events] == ["weather", "stat"]
    assert mirror.actors["guest-1"].state(9)["stats"]["hp"] == 55
