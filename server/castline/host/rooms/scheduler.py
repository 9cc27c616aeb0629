"""Decides when each room ticks, and keeps a room that fails from harming the others.

A room that has no players and nothing to do goes idle: it is taken off the loop and costs almost no CPU. Its tick
number is still moved on once a second, so that its timers and clips stand where they would have stood. Any request for
the room wakes it, and so does the approach of its next timer.

A guest's room that nobody is connected to is abandoned. It too is taken off the loop, even if its bots have plenty to
do, because anyone can open such rooms by the hundred. Its game stands still and its tick number stays the same. It runs
a tick only for a request, or when the server has a deadline in it, such as the end of a grace period.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Final

from castline.game.code.callbacks import Overrun
from castline.host.lease import Lease
from castline.host.loop import Job, TickLoop
from castline.host.rooms.hosted_room import HostedRoom, RoomState
from castline.host.watchdog import Watchdog

log = logging.getLogger("castline")

# A room goes idle only after this long without play or a request, so that it does not go on and off the loop.
_QUIET_SECONDS: Final = 5
# An idle room is woken when its next work is this near, which is longer than the second between two sweeps. It is also
# the most that an idle room catches up by. A longer gap is a stall of the server, which no room makes up for.
_LOOKAHEAD_SECONDS: Final = 2
# Time in an abandoned room is counted in these beats and not by the clock, so that a stall uses up no grace period.
_BEATS_PER_SECOND: Final = 10


@dataclass(slots=True)
class _Schedule:
    job: Job  # The job is cancelled while the room is idle or abandoned.
    woken_on: int  # The tick on which the room was added, or last left the idle state.
    idle_clock: float = 0.0  # While the room is idle, this is the time of its current tick.


class Scheduler:
    """Runs a host's rooms on the tick loop, and calls back when one is done or has failed."""

    def __init__(
        self,
        loop: TickLoop,
        lease: Lease,
        watchdog: Watchdog,
        on_done: Callable[[HostedRoom], None],
        on_failure: Callable[[HostedRoom], None],
    ) -> None:
        self._loop = loop
        self._lease = lease
        self._watchdog = watchdog
        self._on_done = on_done
        self._on_failure = on_failure
        self._schedules: dict[HostedRoom, _Schedule] = {}
        self._beat = 0
        # For each abandoned room, the beat on which it stopped and the beat of its next deadline.
        self._abandoned: dict[HostedRoom, tuple[int, int]] = {}
        loop.every(1, self._sweep)
        loop.every(_BEATS_PER_SECOND, self._wake_abandoned)

    def add(self, hosted: HostedRoom) -> None:
        hosted.ran_at = self._loop.clock()
        job = self._loop.every(hosted.room.game.tick_rate, partial(self._tick, hosted), partial(self._send, hosted))
        self._schedules[hosted] = _Schedule(job, hosted.room.tick)

    def remove(self, hosted: HostedRoom) -> None:
        self.wake(hosted)
        self._loop.cancel(self._schedules.pop(hosted).job)

    def load_of(self, hosted: HostedRoom) -> float:
        """The part of the loop's load that closing a room would free."""
        job = self._schedules[hosted].job
        return 0.0 if job.is_cancelled else job.busy.load(self._loop.clock())

    def discount(self, hosted: HostedRoom) -> None:
        """Takes `load_of` a room that is about to close out of the loop's load."""
        if not (job := self._schedules[hosted].job).is_cancelled:
            self._loop.discount(job)

    def run_now(self, hosted: HostedRoom) -> None:
        """Runs one whole tick out of turn."""
        self._attempt(hosted, hosted.tick)
        self._send(hosted)

    def survives(self, hosted: HostedRoom, work: Callable[[], None]) -> bool:
        """Runs work that may call game code, under the watchdog. Logs the error and returns False if the work fails."""
        try:
            self._watchdog.run(work)
        except (Exception, Overrun):
            _log_failure(hosted)
            return False
        return True

    # Suspending

    def suspend(self, hosted: HostedRoom) -> bool:
        """Saves a room and stops it. Returns False if the room has closed, or if the lease allows no last tick."""
        if hosted in self._schedules and hosted.state is not RoomState.SUSPENDED and not self._lease.has_lapsed():
            self.wake(hosted)
            # A last tick answers every command that was accepted, and leaves no player saved half joined.
            self._tick(hosted)
            self._send(hosted)
            self.wake(hosted)  # That tick may have left the room abandoned, but a suspended room stays on the loop.
            if hosted in self._schedules and self.survives(hosted, hosted.persistence.snapshot):
                hosted.state = RoomState.SUSPENDED
        return hosted in self._schedules and hosted.state is RoomState.SUSPENDED

    def unsuspend(self, hosted: HostedRoom) -> None:
        """Lets a room go on after a hand-over came to nothing. Its next turn resumes it, if the lease still holds."""
        hosted.state = RoomState.PAUSED

    # Idle and abandoned rooms

    def wake(self, hosted: HostedRoom) -> None:
        if hosted.state is RoomState.IDLE:
            self.catch_up(hosted)
        elif hosted.state is RoomState.ABANDONED:
            beats = self._beat - self._abandoned.pop(hosted)[0]
            hosted.bring_deadlines_forward(beats * hosted.room.game.tick_rate // _BEATS_PER_SECOND)
        else:
            return
        hosted.state = RoomState.RUNNING
        self.add(hosted)

    def catch_up(self, hosted: HostedRoom) -> None:
        """Moves an idle room's tick number on to the present, without waking the room."""
        if hosted.state is not RoomState.IDLE:
            return
        room, schedule, now = hosted.room, self._schedules[hosted], self._loop.clock()
        since = max(schedule.idle_clock, now - _LOOKAHEAD_SECONDS)
        ticks_passed = int((now - since) * room.game.tick_rate)
        room.skip_idle(room.tick + ticks_passed)
        schedule.idle_clock = since + ticks_passed / room.game.tick_rate

    def _may_idle(self, hosted: HostedRoom) -> bool:
        room, tick_rate = hosted.room, hosted.room.game.tick_rate
        quiet_ticks = room.tick - max(room.played, self._schedules[hosted].woken_on)
        if quiet_ticks < _QUIET_SECONDS * tick_rate:
            return False
        return hosted.next_work() > room.tick + _LOOKAHEAD_SECONDS * tick_rate

    def _sweep(self) -> None:
        for hosted in list(self._schedules):
            if hosted.is_halted:
                hosted.publisher.repeat_tick()
            elif hosted.state is RoomState.IDLE:
                self.catch_up(hosted)
                if not self._may_idle(hosted):
                    self.wake(hosted)
            elif self._may_idle(hosted):
                schedule = self._schedules[hosted]
                self._loop.cancel(schedule.job)
                hosted.state, schedule.idle_clock = RoomState.IDLE, self._loop.clock()

    def _abandon(self, hosted: HostedRoom) -> None:
        beats = ceil(hosted.ticks_to_deadline() * _BEATS_PER_SECOND / hosted.room.game.tick_rate)
        if beats > 1:
            self._loop.cancel(self._schedules[hosted].job)
            hosted.state = RoomState.ABANDONED
            self._abandoned[hosted] = self._beat, self._beat + beats

    def _wake_abandoned(self) -> None:
        if self._abandoned and not self._lease.has_lapsed():
            self._beat += 1
            for hosted in [hosted for hosted, (_, due) in self._abandoned.items() if due <= self._beat]:
                self.wake(hosted)

    # The two halves of a tick

    def _tick(self, hosted: HostedRoom) -> None:
        now = self._loop.clock()
        if hosted.state is RoomState.SUSPENDED or self._lease.has_lapsed():
            hosted.miss_tick()
            return
        if hosted.state is RoomState.PAUSED:
            hosted.resume()
        hosted.ran_at = now
        self._attempt(hosted, hosted.tick)

    def _send(self, hosted: HostedRoom) -> None:
        if hosted.is_halted:
            return
        if hosted in self._schedules:
            try:
                hosted.send()  # This calls no game code, so it needs no watchdog.
            except Exception:
                _log_failure(hosted)
                self._give_up(hosted)
        if hosted.state is RoomState.DONE and hosted in self._schedules:
            self._on_done(hosted)
        elif hosted.is_abandoned and hosted in self._schedules:
            self._abandon(hosted)

    def _attempt(self, hosted: HostedRoom, work: Callable[[], None]) -> None:
        if hosted in self._schedules and not self.survives(hosted, work):
            self._give_up(hosted)

    def _give_up(self, hosted: HostedRoom) -> None:
        self.survives(hosted, hosted.room.abandon)
        self._on_failure(hosted)


def _log_failure(hosted: HostedRoom) -> None:
    log.exception("room %s failed on tick %d", hosted.name, hosted.room.tick, extra={"room": hosted.name})
