"""What the players press, and how each figure is read from the frames that they saw.

A player is given its keys as `[seconds, input, value]`. It prints the moment at which it really gave each, and a
`Frame` for every frame. A key is given just after a frame is read, so no figure can be less than one frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, inf
from typing import Final, NamedTuple

Key = tuple[float, str, int]

LAP_SECONDS: Final = 6.507  # This outlasts the rocket's cooldown, and starts each lap at another point of a tick.
_WARM_UP_SECONDS: Final = 3
_MOVED_UNITS: Final = 0.02


class Frame(NamedTuple):
    """What a client showed of its own actor at one moment. The clip is that of the first layer."""

    time: float
    x: float
    y: float
    clip: str
    clip_time: float
    objects: int
    corrected: float


def _tap(at: float, name: str) -> list[Key]:
    return [(at, name, 1), (at + 0.08, name, 0)]


# The knight rolls from rest, swings twice, cancels into a roll, and runs back with a roll on the way.
LAPS: Final = {
    "souls": [
        *_tap(0, "roll"), *_tap(1.5, "light"), *_tap(2.2, "light"), *_tap(2.7, "roll"),
        (4, "left", 1), *_tap(4.5, "roll"), (5.45, "left", 0), *_tap(5.8, "right"),
    ],
    "shooter": _tap(0, "rocket"),
}  # fmt: skip


def keys_for(kit: str, laps: int) -> list[Key]:
    return [(seconds_for(lap) + at, name, value) for lap in range(laps) for at, name, value in LAPS[kit]]


def seconds_for(laps: int) -> float:
    return _WARM_UP_SECONDS + laps * LAP_SECONDS


def _wait_for(is_shown: Callable[[Frame, Frame], bool]) -> Callable[[float, list[Frame]], float]:
    """Make a reading of the milliseconds until a frame differs from the first in the way that `is_shown` tests."""
    return lambda key, frames: next(((f.time - key) * 1000 for f in frames[1:] if is_shown(frames[0], f)), inf)


def _has_moved(first: Frame, frame: Frame) -> bool:
    return hypot(frame.x - first.x, frame.y - first.y) > _MOVED_UNITS


def _clip_setback(_: float, frames: list[Frame]) -> float:
    """Return the most milliseconds by which the roll's clip fell behind the wall clock from one frame to the next."""
    setbacks = [
        (later.time - earlier.time) - (later.clip_time - earlier.clip_time)
        for earlier, later in pairwise(frames)
        # Near its end the clip stands still, and that is no setback.
        if earlier.clip == later.clip == "roll" and later.clip_time < 0.5
    ]
    return max(0, max(setbacks, default=inf) * 1000)


@dataclass(frozen=True)
class Trial:
    """One row of the table. `read` is given the time of the key, and the frames from the last one before that key."""

    name: str
    kit: str
    key_at: float  # When the key goes down, in seconds from the start of a lap.
    target: float
    read: Callable[[float, list[Frame]], float]
    seconds: float = 0.9
    digits: int = 0

    def readings(self, pressed: list[float], frames: list[Frame]) -> list[float]:
        """Return the figure for each lap."""
        lap = LAPS[self.kit]
        index = [at for at, _, _ in lap].index(self.key_at)
        readings = []
        for key in pressed[index :: len(lap)]:
            before = [frame for frame in frames if frame.time <= key][-1]
            readings.append(self.read(key, [f for f in frames if before.time <= f.time <= key + self.seconds]))
        return readings


TRIALS: Final = (
    Trial("a roll moves the body, ms", "souls", 0, 70, _wait_for(_has_moved)),
    Trial("a second swing shows, ms", "souls", 2.2, 70, _wait_for(lambda _, frame: frame.clip == "backslash")),
    Trial("a cancel into a roll shows, ms", "souls", 2.7, 70, _wait_for(lambda _, frame: frame.clip == "roll")),
    Trial("a rocket appears, ms", "shooter", 0, 70, _wait_for(lambda first, frame: frame.objects > first.objects)),
    Trial("the roll's clip jumps back, ms", "souls", 0, 5, _clip_setback, digits=1),
    Trial(
        "correction after a running roll, units", "souls", 4.5, 0.05,
        lambda _, frames: frames[-1].corrected - frames[0].corrected, digits=2,
    ),
)  # fmt: skip
