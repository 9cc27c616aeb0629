"""The fixed-rate loop that runs every room's ticks and the server's other periodic work.

All of a server's periodic jobs share one asyncio timer. The deadline of a job's nth run is computed from the moment
when the loop was made, and not from the previous run, so lateness never adds up. After a short stall a job catches up
on the runs that it missed. After a stall longer than `CATCH_UP_SECONDS` it skips them.
"""

import asyncio
import gc
import heapq
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from math import ceil, exp, inf
from typing import Final

from castline.host.telemetry.metrics import Histogram
from castline.protocol import limits

log = logging.getLogger("castline")

# Each period is divided into this many evenly spaced lanes, and a new job goes into the emptiest lane. Sockets are read
# between lanes, so a player's input never waits for all the rooms to tick.
_LANES: Final = 4
# The event loop's timers have a resolution of a millisecond and may fire that much early. A job whose deadline is
# within this many seconds therefore counts as due.
_TIMER_SLACK: Final = 0.001
# The time constant of the moving average behind `TickLoop.load`.
_LOAD_SECONDS: Final = 2


class BusyTime:
    """A moving average of the fraction of time that is spent on some work."""

    __slots__ = ("_seconds", "_at")

    def __init__(self) -> None:
        self._seconds = 0.0  # The seconds of work, decayed exponentially up to the time `_at`.
        self._at = -inf

    def load(self, now: float) -> float:
        return self._decayed(now) / _LOAD_SECONDS

    def add(self, seconds: float, now: float) -> None:
        # The time is capped, so that a process which was frozen in the middle of a job does not seem overloaded.
        self._seconds, self._at = self._decayed(now) + min(seconds, limits.STEP_SECONDS), now

    def subtract(self, other: "BusyTime", now: float) -> None:
        self._seconds, self._at = max(0.0, self._decayed(now) - other._decayed(now)), now

    def _decayed(self, now: float) -> float:
        return self._seconds * exp((self._at - now) / _LOAD_SECONDS)


@dataclass(slots=True, eq=False)
class Job:
    """Work that the loop runs `rate` times a second. A room's job also has an `output`, which sends its frames."""

    work: Callable[[], None]
    output: Callable[[], None] | None
    rate: int
    lane: int
    beat: int = 0  # The number of the job's next run, counted in periods from the loop's origin.
    is_cancelled: bool = False
    busy: BusyTime = field(default_factory=BusyTime)  # This is counted only for a job that has an output.


class TickLoop:
    """Runs jobs at fixed rates, and measures how busy they keep the server.

    `start` drives the loop from an asyncio timer. A test can instead pass a fake clock and call `run_due` itself.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._origin = clock()
        self._heap: list[tuple[float, int, Job]] = []
        self._order = count()
        self._lane_sizes = [0] * _LANES
        self._timer: asyncio.TimerHandle | None = None
        # These two histograms cover only the jobs that have an output, which are the rooms' ticks.
        self.durations = Histogram()
        self.lateness = Histogram()
        self._busy = BusyTime()

    @property
    def load(self) -> float:
        """The fraction of the last few seconds that was spent running jobs, from 0 to about 1."""
        return self._busy.load(self.clock())

    def discount(self, job: Job) -> None:
        """Takes a job's share out of `load` at once. Otherwise the share of a cancelled job takes seconds to fade."""
        self._busy.subtract(job.busy, self.clock())

    def every(self, rate: int, work: Callable[[], None], output: Callable[[], None] | None = None) -> Job:
        """Adds a job that runs `rate` times a second.

        When several jobs are due together, the loop calls every `work` before any `output`. An output makes system
        calls, which would evict the simulation from the CPU's caches if they came between two rooms' ticks. Jobs with
        no output run last, so that none of them finds a room that has ticked and has yet to send that tick.
        """
        job = Job(work, output, rate, self._lane_sizes.index(min(self._lane_sizes)))
        self._lane_sizes[job.lane] += 1
        self._start_from(job, self.clock())
        if self._timer is not None:
            self.start()
        return job

    def cancel(self, job: Job) -> None:
        job.is_cancelled = True
        self._lane_sizes[job.lane] -= 1

    def run_due(self) -> float:
        """Runs each job that is due, and returns the next deadline.

        A job runs only once in a call, however far behind it is, so that sockets are read between the ticks of a
        catch-up.
        """
        # A large room's tick or snapshot makes many objects and frees them all at its end. A garbage collection in the
        # middle would find nothing, and would take them for old objects and so bring on a long, full collection.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return self._run_due()
        finally:
            if was_collecting:
                gc.enable()

    def _run_due(self) -> float:
        now, heap, due = self.clock(), self._heap, []
        while heap and heap[0][0] <= now + _TIMER_SLACK:
            due.append(heapq.heappop(heap))
        began = now
        for deadline, _, job in due:
            if job.output is not None and not job.is_cancelled:
                self._run(job, deadline, now)
                ended = self.clock()
                self.lateness.observe(max(0.0, began - deadline))
                self.durations.observe(ended - began)
                job.busy.add(ended - began, ended)
                began = ended
        for _, _, job in due:
            if job.output is not None and not job.is_cancelled:
                _run_and_log_errors(job.output)
                ended = self.clock()
                job.busy.add(ended - began, ended)
                began = ended
        for deadline, _, job in due:
            if job.output is None and not job.is_cancelled:
                self._run(job, deadline, now)
        ended = self.clock()
        self._busy.add(ended - now, ended)
        return heap[0][0] if heap else inf

    def start(self, delay: float = 0.0) -> None:
        self.stop()
        self._timer = asyncio.get_running_loop().call_later(delay, self._on_timer)

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _on_timer(self) -> None:
        self._timer = None
        self.start(min(max(self.run_due() - self.clock(), 0.0), 1.0))

    def _run(self, job: Job, deadline: float, now: float) -> None:
        """Schedules the job's next run, and does the work that was due at `deadline`."""
        if now - deadline > limits.CATCH_UP_SECONDS:
            self._start_from(job, now + _TIMER_SLACK)
        else:
            job.beat += 1
            self._push(job)
        _run_and_log_errors(job.work)

    def _start_from(self, job: Job, now: float) -> None:
        """Schedules the job for its first deadline at or after `now`, and skips any earlier runs."""
        job.beat = ceil((now - self._origin) * job.rate - job.lane / _LANES)
        self._push(job)

    def _push(self, job: Job) -> None:
        deadline = self._origin + (job.beat + job.lane / _LANES) / job.rate
        heapq.heappush(self._heap, (deadline, next(self._order), job))


def _run_and_log_errors(run: Callable[[], None]) -> None:
    try:
        run()
    except Exception:
        log.exception("a job on the tick loop failed")
