"""The compiled form of effects, and of what holds them: hits, statuses, reactions, projectiles and areas."""

from dataclasses import dataclass
from typing import Any, Final

from castline.game.expressions.nodes import Expression

HIT_BY: Final = "hit_by"


@dataclass(slots=True, eq=False)
class Effect:
    """What every effect has. Each subclass is one type of effect, which `sim/combat/effects.py` carries out."""

    to: str  # The receiver: "self", "target", "source", "summoner" or "room".
    condition: Expression | None
    tags: tuple[str, ...]
    is_immediate: bool  # Whether the effect lands as it is given, instead of waiting for the next settle.


Effects = tuple[Effect, ...]


@dataclass(slots=True, eq=False)
class StatEffect(Effect):
    """Changes a stat or a room variable. With a `duration` it is a modifier, or periodic if it also has `every`."""

    stat: str
    operation: str  # "add", "set" or "multiply".
    amount: Expression
    duration: Expression | None
    every: float | None  # The period is in seconds and not in ticks, so that rounding errors do not add up.
    revives: bool


@dataclass(slots=True, eq=False)
class StatusEffect(Effect):
    """Applies a status. A `duration` overrides the status's own."""

    status: str
    duration: Expression | None
    stacks: Expression
    strength: Expression
    may_take: bool  # Whether `stacks` may be negative.


@dataclass(slots=True, eq=False)
class CleanseEffect(Effect):
    """Ends the statuses and timed effects that have any of these names or tags."""

    names: tuple[str, ...]
    revives: bool


@dataclass(slots=True, eq=False)
class ShoveEffect(Effect):
    """Moves a body by a distance over a time."""

    way: str  # "dash", "blink", "push" or "pull".
    distance: Expression
    duration: Expression
    through_bodies: bool


@dataclass(slots=True, eq=False)
class EmitEffect(Effect):
    """Emits a `custom` event, with the values of these expressions and these texts as its data."""

    name: str
    data: tuple[tuple[str, Expression], ...]
    text: dict[str, str]


@dataclass(slots=True, eq=False)
class DrawEffect(Effect):
    """Draws one list of effects at random, in proportion to the lists' weights. Each effect has its own receiver."""

    chances: tuple[tuple[Expression, Effects], ...]
    may_take: bool  # Whether any of the effects may take stacks away.


@dataclass(slots=True, eq=False)
class ObjectEffect(Effect):
    """Launches the projectile, or creates the area or the pickup, that has this name."""

    name: str
    turn: Expression
    count: Expression | None  # The number of projectiles in a fan, or None if the effect does not say.
    spread: Expression | None


@dataclass(slots=True, eq=False)
class WallEffect(Effect):
    """Puts up a straight wall for a time."""

    name: str | None
    length: Expression
    radius: float
    offset: Expression | None
    turn: Expression
    is_see_through: bool
    duration: Expression


@dataclass(slots=True, eq=False)
class PlayersEffect(Effect):
    """Gives effects to the actor in each player's seat, as if that actor had given them to itself."""

    effects: Effects


@dataclass(slots=True, eq=False)
class SummonEffect(Effect):
    """Makes an actor that belongs to the receiver."""

    kind: str
    limit: Expression | None
    duration: Expression | None
    effects: Effects  # These are given to the new actor.


@dataclass(slots=True, eq=False)
class RebirthEffect(Effect):
    """Begins the receiver's next life: as another kind, or by a respawn if `kind` is None."""

    kind: str | None
    followers: Effects  # The later effects of the same list on the same receiver, which land on the new life.


@dataclass(slots=True, eq=False)
class GrantEffect(Effect):
    """Gives the receiver a skill, or takes the skill away."""

    skill: str
    revokes: bool


@dataclass(slots=True, eq=False)
class ClearEffect(Effect):
    """Removes the room's projectiles, areas, pickups, raised walls, summons or actors of some kinds."""

    names: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Blow(Effect):
    """Whom a hit, projectile or area may hit, and what it does to each victim.

    A blow lands on a victim as a single effect, so that a parry cancels all the effects inside it.
    """

    hits: str
    filter: Expression | None
    max_victims: int | None
    prefer: Expression | None
    effects: Effects
    may_take: bool  # Whether any of the effects may take stacks away.
    revives: bool  # Whether any of the effects revives, in which case the blow can hit the dead.
    chain: "Chain | None"


@dataclass(slots=True, eq=False)
class Chain:
    """How a blow jumps on from its victims. The two blows differ only for a blow that hits nobody but its target."""

    jumps: Expression
    within: Expression
    through_walls: bool
    at_allies: Blow  # The blow that jumps from one of its owner's side.
    at_enemies: Blow  # The blow that jumps from anyone else.


@dataclass(slots=True, eq=False)
class Sizing:
    """The expressions that size a shape, for a shape whose size is not the same each time."""

    length: Expression
    width: Expression
    angle: Expression
    offset: Expression


@dataclass(slots=True, eq=False)
class Shape:
    """The region that a hit or an area covers, relative to its position and aim."""

    form: str  # "circle", "cone", "box" or "ray".
    length: float  # The length of a box or ray, or the radius of a circle or cone.
    half_width: float
    edge: tuple[float, float]  # The cosine and sine of half of a cone's angle.
    offset: float
    turn: Expression | None
    through_walls: bool
    sizing: Sizing | None  # If this is set, the sizes above are 0 until `sized` has worked them out.


@dataclass(slots=True, eq=False)
class HitEffect(Effect):
    """Tests a shape once, and lands the blow on each victim."""

    shape: Shape
    blow: Blow


@dataclass(slots=True, eq=False)
class Reaction:
    """A rule that responds to damage, healing or a hit. It may scale or cancel it, and give effects."""

    tags: tuple[str, ...]
    condition: Expression | None
    factor: Expression | None
    cancels: bool
    reflects: bool  # Such a reaction responds only to projectiles, and always cancels.
    spends: Effects  # The effects that use up the reaction's charge. They land as soon as the blow has.
    effects: Effects  # The other effects, which wait for the next settle round.
    heals_as_bearer: bool  # Whether a heal that the effects give their own actor is credited to that actor.


# Reactions by trigger and stat, such as ("damaged", "hp"). For `hit_by`, the stat is "".
Reactions = dict[tuple[str, str], tuple[Reaction, ...]]


@dataclass(slots=True, eq=False)
class StatusSpec:
    """A status that the game defines, such as a poison or a shield."""

    id: str
    name: str
    icon: str | None
    description: str | None
    data: dict[str, Any]
    tags: tuple[str, ...]
    labels: tuple[str, ...]  # The status's id and its tags, any of which a cleanse, an immunity or `has()` may name.
    duration: Expression | None
    stacking: str
    max_stacks: int
    keeps_best: bool  # Whether a renewal keeps the longer time and the larger shield.
    hits_as_giver: bool  # Whether the status's hits, projectiles and areas belong to its giver.
    can_be_used_up: bool  # Whether blows can use the status up, by its shield or by a reaction that spends a charge.
    modifiers: Effects
    grants: tuple[str, ...]
    immune: tuple[str, ...]
    shields: str | None  # The stat whose damage the shield absorbs.
    shield: Expression | None
    reactions: Reactions
    every: float | None
    on_start: Effects
    on_pulse: Effects
    on_end: Effects


@dataclass(slots=True, eq=False)
class ProjectileSpec:
    """A projectile that the game defines."""

    name: str
    blow: Blow
    on_end: Effects
    speed: Expression
    range: Expression
    radius: float
    homing: float
    through_walls: bool
    measures_from_launch: bool
    bounces: int
    count: Expression | None
    spread: Expression | None

    def fan(self, launch: ObjectEffect) -> tuple[Expression | None, Expression | None]:
        """Return the count and the spread of a launch, each of which defaults to the projectile's own."""
        return launch.count or self.count, launch.spread or self.spread


@dataclass(slots=True, eq=False)
class AreaSpec:
    """An area that the game defines, such as a trap or a pool of fire."""

    name: str
    blow: Blow
    on_end: Effects
    shape: Shape
    after: int  # The ticks before the area first hits.
    duration: Expression
    every: float | None


@dataclass(slots=True, eq=False)
class PickupSpec(AreaSpec):
    """A pickup that the game defines. Clients are shown a round area, whose blow says who may take it and for what."""

    points: tuple[tuple[float, float], ...]
    delay: int  # The ticks from the room's start until the pickup first appears at its points.
    lasts: int | None
    respawn: int | None
