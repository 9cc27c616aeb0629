"""What the Godot addon shows of the player's own skills at 200 ms. These are the other clients' tests."""

import pytest

from tests.client.prediction import test_predicted_play as shared
from tests.client.godot.running import MARKS, player

pytestmark = MARKS


@pytest.fixture(autouse=True)
def _play_through_godot(project, monkeypatch):
    monkeypatch.setattr("tests.client.prediction.lockstep.PLAYER", player(project, "play", "in_step"))


def test_a_random_game_is_shown_as_the_server_will_have_it():
    shared.test_what_is_shown_is_what_the_server_will_have_except_for_one_round_trip_after_an_interference(seed=0)


def test_prediction_can_be_turned_off():
    shared.test_prediction_can_be_turned_off("option")


# Each run of Godot is slow, so the two tests above take one of their cases. The others are taken as they are.
globals().update(
    (name, test)
    for name, test in vars(shared).items()
    if name.startswith("test_") and not name.startswith(("test_what_is_shown", "test_prediction_can"))
)
