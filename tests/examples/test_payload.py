"""Has bots play the payload kit to its end."""

import pytest

from castline.game.loading import load_game
from castline.sim.room import Room
from tests.support.games import PAYLOAD, do

LONGEST_MATCH_TICKS = 7000


@pytest.mark.any_build
def test_six_bots_play_both_halves_and_the_team_that_got_further_wins():
    loaded = load_game(PAYLOAD)
    assert loaded.warnings == []
    room = Room(loaded.game)
    events = room.step([do("join"), do("ready")]) + room.step([do("leave")])
    while not room.match.is_over and room.tick < LONGEST_MATCH_TICKS:
        events += room.step()
        for body in (actor.body for actor in room.actors.values()):
            # A body may sink a little into a wall that it slides along.
            assert not room.space.walls.overlap(body.x, body.y, body.radius - 0.004), (room.tick, body.actor.id)
    assert [event for event in events if event["event"] in ("warning", "error")] == []
    phases = [event["phase"] for event in events if event["event"] == "room_phase"]
    assert (phases.count("setup"), phases[-1]) == (2, "finish")
    assert {event["name"] for event in events if event["event"] == "wall"} == {"base door", "town gate", "barricade"}
    assert {"hook", "rifle", "hammer", "darts"} <= {event["skill"] for event in events if event["event"] == "hit"}
    red, blue = (room.match.result["variables"][team] for team in ("red", "blue"))
    assert max(red, blue) >= 2  # A cart has passed the checkpoint.
    assert room.match.result["outcome"] == ("red wins" if red > blue else "blue wins" if blue > red else "draw")
