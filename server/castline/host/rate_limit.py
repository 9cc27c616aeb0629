"""The rate limit that paces a socket's messages, an address's joins and a player's named messages."""

from math import inf
from typing import Final

# Intervals are added up in floats, so a burst that fits exactly could otherwise be refused by a rounding error.
_ROUNDING: Final = 1e-9


class RateLimit:
    """A leaky bucket. Each use costs `interval` of time, and the user may be up to `burst` of time in debt.

    The caller passes the time in, so it may count in seconds or in ticks.
    """

    __slots__ = ("_interval", "_burst", "_paid_until")

    def __init__(self, interval: float, burst: float) -> None:
        self._interval = interval
        self._burst = max(burst, interval)  # a single use must always fit
        self._paid_until = -inf

    def spend(self, now: float, uses: int) -> float:
        """Charges for uses that have already happened, and returns how long to wait before the next one."""
        paid_until = (self._paid_until if self._paid_until > now else now) + uses * self._interval
        self._paid_until = paid_until
        wait = paid_until - now - self._burst
        return wait if wait > 0 else 0.0

    def try_spend(self, now: float) -> bool:
        """Charges for one use and returns True, or returns False and charges nothing if the use is over the limit."""
        paid_until = max(self._paid_until, now) + self._interval
        if paid_until - now > self._burst + _ROUNDING:
            return False
        self._paid_until = paid_until
        return True

    def take_debt_of(self, other: "RateLimit") -> None:
        """Takes on another limit's debt, if that is the larger."""
        self._paid_until = max(self._paid_until, other._paid_until)

    def is_unused(self, now: float) -> bool:
        """Whether all the debt has been paid off, so that a new RateLimit would behave the same."""
        return self._paid_until <= now
