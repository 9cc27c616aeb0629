"""Tests the tick loop's scheduling on a fake clock, and the framing of WebSocket messages."""

import gc

import pytest

from castline.host.loop import TickLoop
from castline.host.net.link import frame, unframe
from tests.support.hosting import FakeClock


@pytest.fixture
def clock():
    return FakeClock()


def test_lateness_does_not_add_up(clock):
    loop, runs = TickLoop(clock), []
    loop.every(30, lambda: runs.append(clock.now))
    while len(runs) <= 30 * 600:
        clock.now = loop.run_due() + 0.004
    assert runs[-1] - runs[0] == pytest.approx(600.004)


@pytest.mark.parametrize(("stall", "ticks"), [(0.15, 4), (60, 1)])
def test_a_short_stall_is_caught_up_and_a_long_stall_is_skipped(clock, stall, ticks):
    loop, runs = TickLoop(clock), []
    loop.every(30, lambda: runs.append(clock.now))
    loop.run_due()
    clock.now += stall
    passes = 1
    while loop.run_due() <= clock.now:
        passes += 1
    assert len(runs) - 1 == passes == ticks


def test_jobs_are_spread_over_the_tick_and_work_before_they_output(clock):
    loop, log = TickLoop(clock), []
    for _ in range(8):
        loop.every(10, lambda: log.append("work"), lambda: log.append("output"))
    for _ in range(4):
        clock.now = loop.run_due()
    assert log == ["work", "work", "output", "output"] * 4
    assert clock.now == pytest.approx(100.1)


def test_a_job_that_raises_or_is_cancelled_leaves_the_others_alone(clock, caplog):
    loop, runs = TickLoop(clock), []
    loop.every(10, lambda: 1 / 0)
    loop.cancel(loop.every(10, lambda: runs.append("cancelled")))
    loop.every(10, lambda: runs.append("healthy"))
    while clock.now < 100.29:
        clock.now = loop.run_due()
    assert runs == ["healthy"] * 3
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(("size", "header"), [(125, 2), (126, 4), (65535, 4), (65536, 10)])
def test_frames_use_the_shortest_header(size, header):
    assert len(frame(b"x" * size, True)) == size + header
    assert unframe(frame(b"x" * size, True)) == b"x" * size
    assert unframe(frame(b"x" * size, False)) == "x" * size


@pytest.mark.parametrize("was_collecting", [True, False])
def test_no_garbage_is_collected_within_a_job_and_the_collector_is_left_as_it_was(was_collecting):
    loop, seen = TickLoop(clock := FakeClock()), []
    loop.every(1, lambda: seen.append(gc.isenabled()))
    clock.now += 1
    (gc.enable if was_collecting else gc.disable)()
    try:
        loop.run_due()
        assert (seen, gc.isenabled()) == ([False], was_collecting)
    finally:
        gc.enable()
