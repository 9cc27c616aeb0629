"""Has bots play the dungeon kit to its end."""

from castline.game.loading import load_game
from castline.sim.room import Room
from tests.support.games import DUNGEON, do

PARTY = {"ana": "warrior", "bo": "mage", "cy": "warlock", "di": "warrior"}


def party_in_the_lobby():
    loaded = load_game(DUNGEON)
    assert loaded.warnings == []
    room = Room(loaded.game)
    return room, room.step(
        [step for name in PARTY for step in (do("join", name), do("choose", name, kind=PARTY[name]))]
    )


def test_four_bots_clear_each_room_open_its_door_and_kill_the_lich():
    room, events = party_in_the_lobby()
    events += room.step([do("ready", name) for name in PARTY])
    events += room.step([do("leave", name) for name in PARTY])
    walls = room.game.space.walls
    while not room.match.is_over and room.tick < 6000:
        events += room.step()
        if room.tick % 10 == 0:
            for body in (actor.body for actor in room.actors.values()):
                assert not walls.is_filled_at(body.x, body.y)
                assert not walls.overlap(body.x, body.y, body.radius - 0.01)
            assert not any(walls.is_filled_at(thing.x, thing.y) for thing in room.space.objects.live.values())

    def seen(name, field, **where):
        return [event[field] for event in events if event["event"] == name and where.items() <= event.items()]

    assert seen("warning", "message") + seen("error", "message") == []
    assert room.match.result["outcome"] == "victory"
    assert seen("wall", "name", change="down") == ["hall_door", "crypt_door", "ossuary_door"]
    assert len(seen("chain", "target")) > 5
    assert len(seen("spawn", "actor", kind="skeleton")) > 1
    assert [room.actors[name].values["level"] for name in PARTY] == [4] * 4
    assert any(room.actors[name].values["gold"] for name in PARTY)


def test_the_match_is_lost_when_every_hero_is_dead():
    room, _ = party_in_the_lobby()
    room.step([do("ready", name) for name in PARTY])
    for name in PARTY:
        assert not room.match.is_over
        room.step([do("set_stats", name, stats={"hp": 0})])
    assert room.match.result["outcome"] == "defeat"
