"""The state of one projectile, area or pickup. These three are together called objects."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

from castline.game.expressions.nodes import Values
from castline.game.specs.effects import AreaSpec, ProjectileSpec
from castline.game.specs.shapes import shown_shape, sized
from castline.game.specs.space import Point
from castline.protocol.motion import shown_position
from castline.sim.combat.effect_context import Origin
from castline.sim.life import Life, living, save_life, shown_id
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_SAVED: Final = (
    "x", "y", "facing", "started", "ends", "vx", "vy", "pulses", "struck", "jumps", "bounces", "reflections", "launch",
    "sizes",
)  # fmt: skip
_SAVED_ORIGIN: Final = ("skill", "held", "stacks", "strength", "amount", "is_reaction")


@dataclass(slots=True, eq=False)
class Object:
    """One projectile, area or pickup in a room. It carries on if its owner despawns."""

    uid: int
    spec: ProjectileSpec | AreaSpec
    origin: Origin
    own: Values  # The owner's stats, as they were when the effect was given.
    aimed_at: Life | None
    x: float
    y: float
    facing: float
    started: int
    ends: int = 0
    vx: float = 0.0
    vy: float = 0.0
    pulses: int = 0  # How many times an area has pulsed, or how many victims a projectile has hit.
    struck: list[int] = field(default_factory=list)  # The spawn orders of the actors that it must not hit again.
    launch: Point | None = None  # Where a projectile was launched, if its distances are measured from there.
    # What the spec's expressions gave as the object was made: a projectile's speed and range, or an area's `sizes_of`.
    sizes: list[float] = field(default_factory=list)
    jumps: int = 0  # How many of an area's `struck` a chain has jumped to. They do not count towards `max_victims`.
    bounces: int = 0  # How many times a projectile has bounced off a wall.
    reflections: int = 0

    @property
    def target(self) -> Actor | None:
        return living(self.aimed_at)

    def seen_target(self) -> Actor | None:
        """Return the target if the object's side can see that actor, so that the object gives no hidden actor away."""
        target, origin = self.target, self.origin
        is_seen = target is not None and origin.room.sight.sees(origin.side, target, origin.owner.living)
        return target if is_seen else None

    def radius(self) -> float:
        """Return the radius of a circle that contains the whole object."""
        spec = self.spec
        if isinstance(spec, ProjectileSpec):
            return spec.radius
        shape = sized(spec.shape, self.sizes)
        return shape.length + abs(shape.offset)

    def shown(self) -> dict[str, Any]:
        side, spec = self.origin.side, self.spec
        shown: dict[str, Any] = {
            "uid": self.uid,
            "name": self.spec.name,
            "source": shown_id(self.origin.owner),
            "team": side if isinstance(side, str) else None,
            "x": shown_position(self.x),
            "y": shown_position(self.y),
            "vx": self.vx,
            "vy": self.vy,
            "facing": self.facing,
            "started": self.started,
            "ends": self.ends,
        }
        if isinstance(spec, AreaSpec) and self.sizes:
            shown["region"] = shown_shape(sized(spec.shape, self.sizes))
        return shown

    def announce(self, change: str) -> None:
        self.origin.room.emit("object", None, {"change": change, **self.shown()})

    def here(self) -> Origin:
        """Return the context for a hit made at the object's current position."""
        origin = self.origin.at((self.x, self.y, self.facing), self.spec.blow.tags)
        origin.is_shot, origin.measures_from = isinstance(self.spec, ProjectileSpec), self.launch
        return origin

    def save(self) -> Saved:
        return {
            **save_fields(self, ("uid", "own", *_SAVED)),
            "name": self.spec.name,
            "target": save_life(self.aimed_at),
            "owner": save_life(self.origin.owner),
            "origin": save_fields(self.origin, _SAVED_ORIGIN),
        }

    def load(self, saved: Saved) -> None:
        load_fields(self.origin, _SAVED_ORIGIN, saved["origin"])
        load_fields(self, _SAVED, saved)
