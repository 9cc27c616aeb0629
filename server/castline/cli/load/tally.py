"""Collects the load test's measurements. Times go into histograms, so a longer test needs no more memory."""

from collections import Counter, deque
from dataclasses import dataclass, field
from math import ceil
from typing import Final

# Bytes are counted by the name of their event, or under one of these two.
WHOLE_STATES: Final = "states"
OTHER_BYTES: Final = "other"


class Histogram:
    """A set of durations, counted in buckets of a tenth of a millisecond."""

    def __init__(self) -> None:
        self.counts = Counter[int]()

    def add(self, seconds: float) -> None:
        self.counts[int(seconds * 10_000)] += 1

    def milliseconds(self, share: float) -> float | None:
        """Return a percentile, such as the 99th for a `share` of 0.99, or None if nothing has been measured."""
        left = max(1, ceil(self.counts.total() * share))
        for tenths, count in sorted(self.counts.items()):
            if (left := left - count) <= 0:
                return tenths / 10
        return None

    def summary(self) -> dict[str, float | None]:
        return {"median": self.milliseconds(0.5), "p99": self.milliseconds(0.99), "max": self.milliseconds(1)}


class UnackedCommands:
    """The commands that one player has sent and the server has not yet acknowledged."""

    def __init__(self) -> None:
        self.sent = deque[tuple[int, float]]()  # Each entry is a command's sequence number and the time it was sent.

    def acknowledge(self, ack: int, now: float, into: Histogram) -> None:
        """Drop every command up to the sequence number `ack`, and add the round-trip time of each to `into`."""
        while self.sent and self.sent[0][0] <= ack:
            into.add(now - self.sent.popleft()[1])


@dataclass(slots=True)
class Tally:
    """The measurements of one load test, which all its bots add to."""

    ack_times: Histogram = field(default_factory=Histogram)
    # A gap counts only between consecutively numbered ticks, since the server sends nothing for a tick with no events.
    tick_gaps: Histogram = field(default_factory=Histogram)
    # A wait lasts from the last tick heard on a dropped connection to the welcome on the next connection.
    resume_waits: Histogram = field(default_factory=Histogram)
    bytes_received: int = 0
    bytes_by_kind: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)

    def all_bytes_by_kind(self) -> list[tuple[str, int]]:
        """List the kinds with their bytes, the largest first. The bytes add up to `bytes_received`."""
        rest = self.bytes_received - self.bytes_by_kind.total()
        return (self.bytes_by_kind + Counter({OTHER_BYTES: rest})).most_common()
