"""Measures distances so that floating-point error decides nothing.

Two bodies that are 3 apart may measure 2.9999999999999996 in one place and 3.0000000000000004 in another. A range of 3
would then depend on where they stand. So distances are rounded, and shapes reach a hair beyond their edges.
"""

from math import floor, pi, sqrt
from typing import Final

from castline.protocol.motion import FACING_STEPS

# A body this close to a shape touches it. This is above the rounding of a distance, so whatever is in range is reached.
EDGE: Final = 1e-5
# How far a rounded facing can miss the point that it was aimed at, for each unit of distance.
AIM_ERROR: Final = pi / 360 / FACING_STEPS

_STEPS: Final = 1e6
_MOST_STEPS: Final = 1e15


def rounded(distance: float) -> float:
    """Round to a millionth. The result is the same float that the number would be if a game file gave it."""
    steps = distance * _STEPS + 0.5
    # Both forms give the same number. `floor` is several times quicker when compiled, but cannot take an infinity.
    return (float(floor(steps)) if abs(steps) < _MOST_STEPS else steps // 1.0) / _STEPS


def gap_to_circle(dx: float, dy: float, radius: float) -> float:
    """Return the rounded distance to the edge of a circle whose centre is at (dx, dy), or 0 from inside it."""
    gap = sqrt(dx * dx + dy * dy) - radius
    return rounded(gap) if gap > 0 else 0.0


def is_within(dx: float, dy: float, reach: float) -> bool:
    """Return whether (dx, dy) is no longer than `reach`. Nothing is rounded, so this suits only a first, rough test."""
    return dx * dx + dy * dy <= reach * reach


def is_gap_within(dx: float, dy: float, radius: float, reach: float) -> bool:
    """Return `gap_to_circle(dx, dy, radius) <= reach`, and take a square root only if it is a near thing."""
    most = radius + reach
    if not is_within(dx, dy, most + EDGE):
        return False
    return (most > EDGE and is_within(dx, dy, most - EDGE)) or gap_to_circle(dx, dy, radius) <= reach
