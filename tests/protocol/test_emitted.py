"""Frequent events travel as objects, and a censored object says just what a censored map would."""

from castline.protocol.emitted import MapEvent
from castline.protocol.events import REFERENCES
from castline.sim.room import Room
from protocol.schema.generate.python_compact import COMPACT
from tests.support.games import game_of
from tests.support.generators.seeds import ALL_SEEDS, game_for


def emitted_events():
    for seed in ALL_SEEDS[:: len(ALL_SEEDS) // 6]:
        random_game = game_for(seed)
        room = Room(game_of(random_game.data))
        for commands in random_game.commands(120):
            yield from room.advance(commands)


def test_an_event_that_has_a_class_is_never_a_map_and_is_censored_like_one():
    compact, seen = {event.name for event in COMPACT}, set()
    for event in emitted_events():
        fields = event.as_map()
        assert isinstance(event, MapEvent) == (event.event not in compact)
        assert (event.tick, event.event, event.actor) == (fields["tick"], fields["event"], fields["actor"])
        assert (event.target, event.source) == (fields.get("target"), fields.get("source"))
        assert event.masked({event.target, event.source}).as_map() == fields
        assert event.masked(set()).as_map() == {
            field: None if field in REFERENCES else value for field, value in fields.items()
        }
        seen.add(event.event)
    assert seen >= compact
