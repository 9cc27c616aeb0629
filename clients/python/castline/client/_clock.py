"""Estimates the server's current tick from the times at which its ticks arrive.

Each arrival gives an offset between the server's ticks and the local clock. Network delay only ever makes a tick late,
so the largest recent offset, which is that of the least delayed tick, is the best estimate.

A server that has stalled skips the time that it lost, so all its later ticks look late. One late tick may only be
jitter, and after a stalled link the late ticks come in one burst. So the clock steps back only once ticks have kept
coming late for a moment, or a ping that was sent after the first of them has confirmed it.
"""

import time
from collections import deque
from collections.abc import Callable
from typing import Final

# The server sends a tick at least once a second. After this long with none, the link has stalled and the clock stops.
_LONGEST_GUESS_SECONDS: Final = 1.5
_REMEMBERED_SECONDS: Final = 2
_LATE_SECONDS: Final = 0.25  # A server catches up by itself on a shorter stall than this.
_CONFIRMING_SECONDS: Final = 0.1


class ServerClock:
    """The client's estimate of one room's tick."""

    def __init__(self, tick: int, tick_rate: int, seconds: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._tick_rate = tick_rate
        self._heard = tick
        self._latest = float(tick)
        # The time and offset of recent arrivals, as a sliding-window maximum: the first has the largest offset.
        self._arrivals: deque[tuple[float, float]] = deque()
        self._late_since: float | None = None
        self._add_arrival(tick)

    def now(self) -> float:
        """Return the tick, with its fraction, whose events would be arriving about now."""
        most = self._heard + _LONGEST_GUESS_SECONDS * self._tick_rate
        self._latest = max(self._latest, self._heard, min(self.unstopped(), most))
        return self._latest

    def unstopped(self) -> float:
        """Return what `now` would be if it ran on through a silence."""
        return self._seconds() * self._tick_rate + self._arrivals[0][1]

    def hear(self, tick: int) -> bool:
        """Record that a tick has just arrived. Return whether it is the first late one, which calls for a ping."""
        was_on_time = self._late_since is None
        if tick == self._heard:  # A paused room repeats its tick, and the clock stays stopped meanwhile.
            self._add_arrival(tick)
        else:
            self._judge(tick, self._seconds() - _CONFIRMING_SECONDS)
        return was_on_time and self._late_since is not None

    def hear_pong(self, tick: int, sent: float) -> None:
        """Record the tick in a pong, whose ping was sent at the local time `sent`."""
        if self._late_since is not None and self._late_since <= sent:
            self._judge(tick, sent)

    def _judge(self, tick: int, confirmed_until: float) -> None:
        """Take a tick, and step back if ticks have been late since the local time `confirmed_until`."""
        if tick >= self.now() - _LATE_SECONDS * self._tick_rate:
            self._late_since = None
        elif self._late_since is None:
            self._late_since = self._seconds()
        elif self._late_since <= confirmed_until:
            self._arrivals.clear()
            self._latest, self._late_since = float(tick), None
        self._add_arrival(tick)

    def _add_arrival(self, tick: int) -> None:
        self._heard = tick
        arrived, arrivals = self._seconds(), self._arrivals
        offset = tick - arrived * self._tick_rate
        while arrivals and arrivals[-1][1] <= offset:
            arrivals.pop()
        while arrivals and arrivals[0][0] <= arrived - _REMEMBERED_SECONDS:
            arrivals.popleft()
        arrivals.append((arrived, offset))
