"""The arithmetic of ticks and of animation controllers' clocks."""

import random

import pytest

from castline.protocol.clock import Clock, ticks
from castline.protocol.events import in_millionths, plain_number


@pytest.mark.parametrize(("seconds", "expected"), [(0, 0), (1e-9, 1), (0.1, 3), (0.7, 21), (0.101, 4), (0.0333334, 1)])
def test_ticks_round_up_but_not_over_a_rounding_error(seconds, expected):
    assert ticks(seconds, 30) == expected


@pytest.mark.parametrize("fps", [0, 1, 7, 24, 30, 120])
def test_the_next_and_last_updates_are_those_that_stepping_finds(fps):
    clock = Clock(30, 0, fps, 1, True)
    due = [tick for tick in range(100) if clock.is_due(tick)]
    for tick in range(1, 60):
        assert clock.next_due(tick) == min(update for update in due if update >= tick)
        assert clock.last_sync(tick) == max(update for update in due if update <= tick)


def test_the_quick_rounding_of_shown_numbers_equals_pythons_own():
    dice = random.Random(0)
    ties = [(dice.randrange(-(10**9), 10**9) + 0.5) / 1e6 for _ in range(2000)]
    others = [dice.uniform(-1, 1) * 10 ** dice.randrange(-8, 12) for _ in range(5000)]
    for value in [0.0, -1e-9, 2.0, 1 / 128, *ties, *others]:
        assert repr(in_millionths(value)) == repr(plain_number(round(value, 6)))
