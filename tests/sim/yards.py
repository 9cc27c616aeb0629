"""Helpers for tests in which Ana stands at the origin, faces right, and attacks marks that stand around her."""

import pytest

from castline.game.problems import FileError
from tests.support.games import Play, do

HURT = [{"stat": "hp", "add": -1}]


def cast(keys=None, mark=None, **places):
    """Return a room on tick 1, with a mark at each named place. `keys` go into the game, and `mark` into that kind."""
    keys = keys or {}
    hero = {"body": {"speed": 5}, "stats": {"hp": 100}, "skills": list(keys.get("skills", ()))}
    actors = {"hero": hero, "mark": {"body": {"speed": 5}, "stats": {"hp": 100}, **(mark or {})}}
    spawns = [do("spawn", name, kind="mark", at=place) for name, place in places.items()]
    return Play(actors=actors, **keys).at(1, do("despawn", "bo"), *spawns)


def give(play, *effects, ticks=30):
    """Have Ana give the effects, and run the room until every projectile and area has ended or `ticks` have passed."""
    play.at(play.room.tick + 1, do("apply", effects=list(effects)))
    for _ in range(ticks):
        if play.room.space.objects.live:
            play.at(play.room.tick + 1)
    return play


def hurt(play):
    """Return how much hp each actor has lost, for those that have lost any."""
    return {name: 100 - play.stat("hp", name) for name in play.room.actors if play.stat("hp", name) != 100}


def refusal(mark=None, **keys):
    """Return the message with which a game that has these keys is refused."""
    with pytest.raises(FileError) as refused:
        cast(keys, mark)
    return str(refused.value)
