"""What a solid body has besides its circle, and when two solid bodies block each other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final
from zlib import crc32

from castline.game.expressions.nodes import Constant
from castline.game.specs.game import REPORT
from castline.game.specs.space import SolidSpec
from castline.protocol.motion import Wall
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.space.body import Body

_SLACK: Final = 0.01  # As a share of the smaller radius.

# How firmly a body stands. Only a loose body can be pushed by another body.
LOOSE: Final = 0
ROOTED: Final = 1  # The body's speed is an expression that is 0 for now.
FIXED: Final = 2  # The body's speed is the number 0.

_SAVED: Final = ("blocks", "is_squeezed", "stalled", "pause", "queue_place", "queue_x", "queue_y")


class Solid:
    """The solid side of one body. The slots from `span` on are working values, which last for one tick."""

    __slots__ = (
        "body", "spec", "id", "radius", "mass", "blocks", "is_squeezed", "stalled", "queue_place", "queue_x", "queue_y",
        "span", "near", "walls", "wish_x", "wish_y", "ux", "uy", "vx", "vy", "dx", "dy", "is_met", "is_firm",
        "is_walking", "is_steered", "is_dashing", "is_pushed", "is_fenced", "is_moved", "next_place",
        "goal_x", "goal_y", "rank", "pause", "lot", "has_met_bots", "is_going_round",
    )  # fmt: skip
    DERIVED: Final = (
        "id", "radius", "mass", "span", "near", "walls", "wish_x", "wish_y", "ux", "uy", "vx", "vy", "dx", "dy",
        "is_met", "is_firm", "is_walking", "is_steered", "is_dashing", "is_pushed", "is_fenced", "is_moved",
        "next_place", "goal_x", "goal_y", "rank", "lot", "has_met_bots", "is_going_round",
    )  # fmt: skip

    def __init__(self, body: Body, spec: SolidSpec) -> None:
        self.body = body
        self.spec = spec
        self.id = body.actor.id
        self.lot = crc32(self.id.encode()) / 2**32  # A fraction from which a bot's ranks are drawn.
        self.radius = body.radius
        self.mass = spec.mass
        self.blocks = False  # Whether the body is in others' way. It is not while dead or intangible.
        self.is_squeezed = False  # Whether the body overlaps another because no free place was found for it.
        self.stalled = 0  # Roughly, for how many ticks a bot has been getting nowhere.
        self.pause = 0  # The ticks for which a bot that was pushed back holds off.
        self.queue_place = 0  # For a bot that waits, how many bodies are between it and its goal. Otherwise 0.
        self.queue_x = 0.0  # With `queue_y`, the direction in which the bot was walking when it began to wait.
        self.queue_y = 0.0
        self.span = 0.0  # How far the body may move on this tick without meeting any body that is not in `near`.
        self.near: list[Solid] = []
        self.walls: list[Wall] = []
        self.wish_x = 0.0  # With `wish_y`, the velocity that the body's stick or shove asks for.
        self.wish_y = 0.0
        self.ux = 0.0  # With `uy`, the direction of that velocity.
        self.uy = 0.0
        self.vx = 0.0  # With `vy`, the velocity that walls and firm bodies leave it.
        self.vy = 0.0
        self.dx = 0.0  # With `dy`, the move that it is to make, once it has pushed and been pushed.
        self.dy = 0.0
        self.is_met = False  # Whether the working values are in use.
        self.is_firm = False
        self.is_walking = False
        self.is_steered = False  # Whether the server chooses the body's way, and so may vary it.
        self.is_dashing = False
        self.is_pushed = False
        self.is_fenced = False  # Whether the walls near the body are among this tick's contacts.
        self.is_moved = False
        self.has_met_bots = False  # Whether the bot has pushed, or been pushed by, another that walks.
        self.is_going_round = False
        self.next_place = 0  # What `queue_place` is about to become.
        self.goal_x = 0.0  # With `goal_y`, where a steered body is bound. Bodies with the same goal are one crowd.
        self.goal_y = 0.0
        self.rank = 0.0  # The rank that the body has taken on from a bot that is pushing it back.

    def should_block(self) -> bool:
        """Return whether the body is to block now, and keep the stat that tells clients so up to date."""
        spec, actor, shove = self.spec, self.body.actor, self.body.shove
        if spec.passable_stat is not None:
            is_solid = spec.when is None or actor.evaluate(spec.when, None) != 0
            is_passable = not is_solid or (spec.unless is not None and actor.evaluate(spec.unless, None) != 0)
            if is_passable != bool(actor.values[spec.passable_stat]):
                actor.room.wake(actor)
                actor.values[spec.passable_stat] = float(is_passable)
                actor.mark(REPORT)
            if is_passable:
                return False
        return not actor.is_dead and (shove is None or not shove.through_bodies)

    def firmness(self) -> int:
        speed, actor = self.body.spec.speed, self.body.actor
        if isinstance(speed, Constant):
            return LOOSE if speed.value > 0 else FIXED
        return LOOSE if actor.evaluate(speed, actor.target) > 0 else ROOTED

    def is_fixed(self) -> bool:
        """Return whether the firmness is FIXED. No expression is evaluated, so the actor may be asleep."""
        speed = self.body.spec.speed
        return isinstance(speed, Constant) and speed.value <= 0

    def is_blocked_by(self, other: Solid) -> bool:
        if not other.blocks or other is self:
            return False
        lets_pass = self.spec.passes_allies or other.spec.passes_allies
        return not lets_pass or self.body.actor.side != other.body.actor.side

    def wants_to_stand(self) -> bool:
        return self.wish_x == 0.0 and self.wish_y == 0.0

    def is_in_crowd_of(self, other: Solid) -> bool:
        return self.is_steered and other.is_steered and self.goal_x == other.goal_x and self.goal_y == other.goal_y

    def slack(self, other: Solid) -> float:
        """Return how far two bodies may sink into each other. Without any slack, a packed crowd would lock."""
        return _SLACK * (self.radius if self.radius < other.radius else other.radius)

    def end_tick(self) -> None:
        self.near.clear()
        self.span = self.wish_x = self.wish_y = self.ux = self.uy = self.vx = self.vy = self.dx = self.dy = 0.0
        self.rank, self.has_met_bots, self.is_going_round = 0.0, False, False
        self.is_met = self.is_walking = self.is_dashing = self.is_pushed = self.is_fenced = self.is_moved = False

    def save(self) -> Saved:
        return save_fields(self, _SAVED)

    def load(self, saved: Saved) -> None:
        load_fields(self, _SAVED, saved)
