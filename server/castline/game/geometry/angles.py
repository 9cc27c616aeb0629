"""Trigonometry that gives the same bits on every machine. Angles are in degrees, anticlockwise from +x.

The C library's `sin` and `atan2` differ between machines, which would break replays, so this module uses Taylor series.
"""

from functools import lru_cache
from math import floor, pi, sqrt
from typing import Final

from castline.protocol.motion import FACING_STEPS

_FAN_STEP: Final = 10.0  # The degrees between neighbours in a fan that has no `spread`.


@lru_cache(maxsize=1024)
def direction(degrees: float) -> tuple[float, float]:
    """Return the unit vector that points at an angle."""
    # The series is accurate only near 0, so take out whole quarter turns, and put them back at the end.
    quarters = floor(degrees / 90 + 0.5)
    radians = (degrees - 90 * quarters) * pi / 180
    square = radians * radians
    sine = radians * (1 - square / 6 * (1 - square / 20 * (1 - square / 42 * (1 - square / 72 * (1 - square / 110)))))
    cosine = sqrt(1 - sine * sine)
    return ((cosine, sine), (-sine, cosine), (-cosine, -sine), (sine, -cosine))[quarters % 4]


def heading(x: float, y: float, otherwise: float = 0.0) -> float:
    """Return the angle of a vector, rounded by `as_facing`. Return `otherwise` if the vector has no length."""
    wide, high = abs(x), abs(y)
    if not wide and not high:
        return otherwise
    slope = high / wide if high < wide else wide / high
    # This is the tangent of half the angle, for which the arctangent series converges faster.
    half = slope / (1 + sqrt(1 + slope * slope))
    square = half * half
    series = 1 - square * (1 / 3 - square * (1 / 5 - square * (1 / 7 - square * (1 / 9 - square / 11))))
    degrees = half * series * 360 / pi
    degrees = degrees if high < wide else 90 - degrees
    degrees = 180 - degrees if x < 0 else degrees
    return as_facing(-degrees if y < 0 else degrees)


def as_facing(degrees: float) -> float:
    """Wrap an angle to the range from 0 up to 360, and round it to the precision that clients are sent."""
    return round(degrees * FACING_STEPS) % (360 * FACING_STEPS) / FACING_STEPS


def fan(count: int, spread: float | None) -> list[float]:
    """Return the turns from the aim of a fan's projectiles, whose first and last are `spread` degrees apart.

    A spread of a whole turn gives an even ring, which starts straight ahead.
    """
    if count < 2:
        return [0.0] * count
    width = _FAN_STEP * (count - 1) if spread is None else spread
    if width >= 360:
        return [index * 360 / count for index in range(count)]
    return [index * width / (count - 1) - width / 2 for index in range(count)]


def between(one: float, other: float) -> float:
    """Return the shorter turn from the angle `one` to the angle `other`, from -180 up to 180.

    The turn is rounded as a facing is, so that it comes out the same for every pair of facings that far apart.
    """
    half_turn = 180 * FACING_STEPS
    return ((round((other - one) * FACING_STEPS) + half_turn) % (2 * half_turn) - half_turn) / FACING_STEPS
