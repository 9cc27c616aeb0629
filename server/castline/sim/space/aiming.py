"""Works out where a run is aimed, at the moment that it starts."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING, Final

from castline.game.geometry.angles import direction, heading
from castline.game.specs.space import Point
from castline.sim.skills.blockers import range_of

if TYPE_CHECKING:
    from castline.sim.skills.skill import Run
    from castline.sim.space.body import Body

# An aim stops just short of a wall, so that rounding cannot put the point on the far side.
_SHORT_OF_WALL: Final = 0.999


def aim_run(body: Body, run: Run, point: Point | None) -> None:
    """Set the run's aim, and turn the body that way if it may turn. `point` is the `at` of the use, if any."""
    body.read_stick()
    aim, target = run.state.aim, run.target.body if run.target else None
    facing = body.wanted_facing()
    if aim == "point":
        point = run.point = _within_reach(body, run, point or ((target.x, target.y) if target else None), facing)
    elif aim == "target":
        point = (target.x, target.y) if target else None
    if point is not None:
        facing = heading(point[0] - body.x, point[1] - body.y, facing)
    elif aim == "movement" and body.stick_angle is not None:
        facing = body.stick_angle
    if aim == "movement" or (aim == "direction" and point is not None):
        run.angle = facing
    body.turn(facing)


def _within_reach(body: Body, run: Run, point: Point | None, facing: float) -> Point:
    """Limit an aimed point by the skill's range, by walls if the skill needs line of sight, and by the bounds.

    With no point, aim straight ahead at full range.
    """
    reach = None if run.state.range is None else range_of(body.actor, run.state.range, run.target)
    if point is None:
        dx, dy = (component * (reach or 0.0) for component in direction(facing))
    else:
        dx, dy = point[0] - body.x, point[1] - body.y
    distance = sqrt(dx * dx + dy * dy)
    share = 1.0 if reach is None or distance <= reach else reach / distance
    if run.state.line_of_sight and (free := body.space.walls.clearance(body.x, body.y, dx * share, dy * share)) < 1:
        share *= free * _SHORT_OF_WALL
    (left, bottom), (right, top) = body.space.spec.low, body.space.spec.high
    return min(max(body.x + dx * share, left), right), min(max(body.y + dy * share, bottom), top)
