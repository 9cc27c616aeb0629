"""Waits between tries."""

import random
import time
from collections.abc import Iterator
from typing import Final

_FIRST: Final = 0.05
_LONGEST: Final = 2.0


def backoff(seconds: float) -> Iterator[float]:
    """Until so long after the first. They are random, so that a server's clients do not all come back at once."""
    deadline, delay = time.monotonic() + seconds, _FIRST
    while time.monotonic() < deadline:
        yield random.uniform(delay / 2, delay)
        delay = min(delay * 2, _LONGEST)
