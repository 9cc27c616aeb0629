"""Works out dashes, pushes and pulls, which move a body at a fixed velocity for a time, and blinks."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING

from castline.game.expressions import rounding
from castline.game.expressions.nodes import Values
from castline.game.geometry.angles import direction
from castline.game.specs.effects import ShoveEffect
from castline.protocol import limits
from castline.protocol.clock import ticks
from castline.protocol.motion import cut
from castline.sim.bounds import clamp
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.outcomes import Outcome
from castline.sim.life import living
from castline.sim.space.body import Body, Shove

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class Shoving(Outcome):
    """Starts moving a body. The new shove replaces any that is in progress."""

    __slots__ = ("body", "distance", "shove")

    def __init__(self, body: Body, distance: float, shove: Shove) -> None:
        super().__init__(body.actor)
        self.body = body
        self.distance = distance
        self.shove = shove

    def apply(self) -> None:
        self.body.shove = self.shove
        self.body.request_update()

    def rehearse(self) -> None:
        """Do nothing, because no effect can tell that a shove has begun until the body moves."""


def work_out(effect: ShoveEffect, actor: Actor, own: Values, target: Actor | None, origin: Origin) -> Shoving | None:
    body, stance, is_dash = actor.body, origin.stance(target), effect.way in ("dash", "blink")
    if body is None or stance is None or (is_dash and actor.is_dead):
        return None
    distance = clamp(effect.distance.evaluate(own, target, origin), -limits.WORLD, limits.WORLD)
    ux, uy = direction(stance[2])
    if is_dash:
        distance = min(distance, _to_goal(body, target, origin))
    else:
        centre = origin.shove_centre(actor, effect.way == "pull")
        if centre is None:
            return None
        dx, dy = body.x - centre[0], body.y - centre[1]
        if apart := sqrt(dx * dx + dy * dy):
            ux, uy = dx / apart, dy / apart
        if effect.way == "pull":
            puller = living(origin.shover(actor, True))
            other_radius = puller.body.radius if puller is not None and puller.body is not None else 0.0
            distance = -min(distance, max(0.0, apart - body.radius - max(body.radius, other_radius)))
    tick_rate = origin.room.game.tick_rate
    length = max(1, ticks(clamp(effect.duration.evaluate(own, target, origin), 0, limits.SECONDS), tick_rate))
    speed = distance * tick_rate / length
    dashes_for = (origin.skill or "") if is_dash else None
    shove = Shove(cut(ux * speed), cut(uy * speed), length, dashes_for, effect.through_bodies, effect.way == "blink")
    return Shoving(body, abs(distance), shove)


def strongest(shovings: list[Shoving]) -> Shoving:
    """Return the longest of several simultaneous shoves on one body, or the average of those that tie."""
    longest = max(shoving.distance for shoving in shovings)
    tied = [shoving.shove for shoving in shovings if rounding.is_near(shoving.distance, longest)]
    quickest = min(shove.ticks for shove in tied)
    tied = [shove for shove in tied if shove.ticks == quickest]
    tied = [shove for shove in tied if shove.is_blink] or tied
    if len(tied) == 1:
        return Shoving(shovings[0].body, longest, tied[0])
    vx = vy = 0.0
    for x, y in sorted((shove.vx, shove.vy) for shove in tied):
        vx, vy = vx + x, vy + y
    through_bodies = all(shove.through_bodies for shove in tied)
    average = Shove(cut(vx / len(tied)), cut(vy / len(tied)), quickest, None, through_bodies, tied[0].is_blink)
    return Shoving(shovings[0].body, longest, average)


def _to_goal(body: Body, target: Actor | None, origin: Origin) -> float:
    """Return how far a dash may go before it reaches the point or the target that it is aimed at."""
    if origin.point is not None:
        dx, dy = origin.point[0] - body.x, origin.point[1] - body.y
        return sqrt(dx * dx + dy * dy)
    if origin.aim == "target" and target is not None and target.body is not None:
        return max(0.0, target.body.gap(body.x, body.y) - body.radius)
    return limits.WORLD
