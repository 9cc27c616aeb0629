"""What the Godot addon shows of the player's own skills at 200 ms. These are the other clients' tests."""

import pytest

from tests.client.godot.running import MARKS, player
from tests.client.prediction import test_predicted_play as shared

pytestmark = MARKS


@pytest.fixture(autouse=True)
def _play_through_godot(project, monkeypatch):
    monkeypatch.setattr("tests.client.prediction.lockstep.PLAYER", player(project, "play", "in_step"))


def test_a_random_game_is_shown_as_the_server_will_have_it():
    shared.test_what_is_shown_is_what_the_server_will_have_except_for_one_round_trip_after_an_interference(seed=0)


def test_a_game_that_reads_its_socket_once_a_frame_learns_which_tick_runs_its_commands(monkeypatch):
    # This round trip is measured as most of a frame too long. Uncorrected, that mistimes many of the 48 commands.
    monkeypatch.setattr("tests.client.prediction.lockstep.ONE_WAY", 112)
    with shared.lockstep(shared.souls(), fps=59) as play:
        for turn in range(24):
            key = "left" if turn % 2 else "right"
            play.call(10 + 310 * turn, "input", key, 1)
            play.call(165 + 310 * turn, "input", key, 0)
        play.call(7900, "look")
        play.run(8000)
    stride = 4 / 30
    assert play.frames[-1]["corrected"] < 4 * stride


def test_prediction_can_be_turned_off():
    shared.test_prediction_can_be_turned_off("option")


# Each run of Godot is slow, so two of the shared tests run with one case each, above. The rest run as they are.
globals().update(
    (name, test)
    for name, test in vars(shared).items()
    if name.startswith("test_") and not name.startswith(("test_what_is_shown", "test_prediction_can"))
)
