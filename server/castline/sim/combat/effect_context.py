"""The context in which an effect is given or an expression is evaluated: who does it, for whom, and from where.

An expression reads stats directly. It asks an `Origin` for everything else, such as `target.distance` or `has(burn)`.
This module is the one place that gives those words their meaning. docs/guides/combat.md has the same rules as a table.

- The *owner* is the actor whose stats a bare name reads, and whom `to: self` reaches.
- The *source* is the owner too, except in a status, a counter and a reaction to something that comes in. There it is
  the actor who gave the status, made the counter true or set the reaction off, and it is credited with what the effects
  do to the owner. Inside `count()` it is the actor that asks. A condition, such as `requires`, has no source.
- The *place* is where a hit, a projectile or an area is. Distances and shoves start there, or else at the owner.
"""

from __future__ import annotations

from collections.abc import Collection
from math import sqrt
from typing import TYPE_CHECKING, Final, cast

from castline.game.expressions.nodes import Expression, Subject, Values, World
from castline.game.geometry.angles import between, heading
from castline.game.specs.zones import zone_meant
from castline.sim.combat.status import count_stacks
from castline.sim.dice import keyed
from castline.sim.life import Life, Side, Stance, life_of, living

if TYPE_CHECKING:
    from castline.game.specs.space import Point
    from castline.sim.actor import Actor
    from castline.sim.looks import Look
    from castline.sim.room_base import RoomBase
    from castline.sim.space.body import Body

Cause = tuple[Life | None, str | None]  # Who is credited with a change, if anyone is, and with which skill.
NOBODY: Final[Cause] = (None, None)


class Contact:
    """A projectile's meeting with a victim that may reflect it. The projectile waits there until its blow lands."""

    __slots__ = ("uid", "rest", "has_turned", "is_reflected")

    def __init__(self, uid: int, rest: float) -> None:
        self.uid = uid
        self.rest = rest  # The fraction of the tick for which the projectile has yet to fly.
        self.has_turned = False  # Whether clients have yet to be told of a turn that it made on this tick.
        self.is_reflected = False


class Origin(World):
    """Where an effect comes from: its owner, and the skill, status, reaction or projectile that gave it."""

    __slots__ = (
        "room", "owner", "source", "side", "skill", "giver", "held", "aim", "point", "angle", "given_values",
        "source_place", "blames_source", "acts_for_source", "heals_as_owner", "status", "status_uid", "stacks",
        "strength", "amount", "is_reaction", "unspent", "place", "tags", "is_shot", "measures_from", "is_counting",
        "jumps", "contact",
    )  # fmt: skip
    # The only origins that are saved belong to projectiles and areas, which leave these slots at their defaults.
    DERIVED: Final = (
        "giver", "aim", "point", "angle", "given_values", "source_place", "blames_source", "acts_for_source",
        "heals_as_owner", "status", "status_uid", "unspent", "place", "tags", "is_shot", "measures_from", "is_counting",
        "jumps", "contact",
    )  # fmt: skip

    def __init__(self, room: RoomBase, owner: Life, source: Life | None, skill: str | None = None) -> None:
        self.room = room
        self.owner = owner
        self.source = source
        self.side: Side = owner.side  # The side that `hits`, `enemy` and `ally` go by.
        self.skill = skill
        # The run or status that gives the effects. What one giver queues for one settle round is a single blow.
        self.giver: object = None
        # These are set when a skill's run gives the effect.
        self.held = 0.0  # The seconds for which the run was held.
        self.aim: str | None = None
        self.point: Point | None = None
        self.angle: float | None = None
        # These are set when a status, a reaction or a counter gives the effect.
        self.given_values: Values | None = None  # The source's stats, as they were when it gave the status.
        self.source_place: Point | None = None  # Where the blow that set off a reaction came from.
        self.blames_source = False  # Whether a change to the owner is credited to the source.
        self.acts_for_source = False  # Whether hits and objects belong to the source.
        self.heals_as_owner = False  # Whether a heal of the owner is the owner's doing, in spite of `blames_source`.
        self.status: str | None = None
        self.status_uid = 0
        self.stacks = 0.0
        self.strength = 0.0
        self.amount = 0.0
        self.is_reaction = False
        self.unspent: Values | None = None  # The stats that a reaction spends, as they were before it did.
        # These are set when a hit, a projectile or an area gives the effect.
        self.place: Stance | None = None
        self.tags: tuple[str, ...] = ()
        self.is_shot = False  # Whether the effects are a projectile's own, and not those of a blast.
        self.measures_from: Point | None = None  # Where `distance` starts, if that is not the place.
        self.jumps = 0.0  # How many jumps a chain has made to reach this victim.
        self.contact: Contact | None = None
        self.is_counting = False  # Whether the owner is an actor that `count()` is testing for the source.

    def at(self, place: Stance | None, tags: tuple[str, ...]) -> Origin:
        """Return a copy of this context for a hit that is made at `place`."""
        copy = Origin(self.room, self.owner, self.source, self.skill)
        copy.held, copy.aim, copy.point, copy.angle = self.held, self.aim, self.point, self.angle
        copy.given_values, copy.source_place, copy.unspent = self.given_values, self.source_place, self.unspent
        copy.blames_source, copy.heals_as_owner = self.blames_source, self.heals_as_owner
        copy.status, copy.status_uid, copy.is_reaction = self.status, self.status_uid, self.is_reaction
        copy.stacks, copy.strength, copy.amount = self.stacks, self.strength, self.amount
        copy.place, copy.tags, copy.acts_for_source = place, tags, self.acts_for_source
        copy.side, copy.jumps = self.maker().side, self.jumps
        return copy

    def after_rebirth(self, old: Life, new: Life) -> Origin:
        """Return a copy of this context in which an actor's new life takes the place of its old one."""
        copy = self.at(self.place, self.tags)
        copy.is_shot, copy.measures_from = self.is_shot, self.measures_from
        copy.owner = new if self.owner is old else self.owner
        copy.source = new if self.source is old else self.source
        return copy

    def owners_values(self) -> Values:
        """Return a copy of the owner's stats, for effects that are queued now."""
        owner = self.owner.living
        values = {} if owner is None else owner.values.copy()
        if self.unspent is not None:
            values.update(self.unspent)
        return values

    # Who

    def receiver(self, to: str, target: Actor | None) -> Actor | None:
        """Return the actor that an effect's `to` names, unless that actor's life is over."""
        if to == "self":
            return self.owner.living
        return target if to == "target" else living(self.source) if to == "source" else self._summoner()

    def _summoner(self) -> Actor | None:
        owner = self.owner.present()
        return None if owner is None else owner.summoner

    def maker(self) -> Life:
        """Return the life that a hit, a projectile or an area belongs to."""
        return self.source if self.acts_for_source and self.source is not None else self.owner

    def blame(self, receiver: Actor | None, is_heal: bool = False) -> Cause:
        """Return who is credited with an effect on `receiver`."""
        if not self.blames_source:
            return self.owner, self.skill
        if self.acts_for_source and (self.place is not None or receiver is None):
            return self.maker(), self.skill
        if receiver is None or receiver is not self.owner.living or (is_heal and self.heals_as_owner):
            return self.owner, None
        return self.source, self.skill

    # Where

    def position(self) -> Point | None:
        stance = self.owner.stance() if self.place is None else self.place
        return None if stance is None else (stance[0], stance[1])

    def stance(self, target: Actor | None) -> Stance | None:
        """Return the position that the effect acts from and the direction of its aim, or None if there is no body."""
        if self.place is not None or (own := self.owner.stance()) is None:
            return self.place
        x, y, facing = own
        if (
            self.aim == "target"
            and target
            and target.body
            and self.room.sight.sees(self.side, target, self.owner.living)
        ):
            return x, y, heading(target.body.x - x, target.body.y - y, facing)
        if self.point is not None:
            return x, y, heading(self.point[0] - x, self.point[1] - y, facing)
        return x, y, facing if self.angle is None else self.angle

    def comes_from(self, receiver: Actor) -> Point | None:
        """Return where an effect on `receiver` comes from, which is what the receiver's reactions face."""
        if self.place is None and self.blames_source and receiver is self.owner.living:
            return self._source_position()
        return self.position()

    def shover(self, receiver: Actor, is_pull: bool) -> Life | None:
        """Return the life that a push goes away from or a pull goes towards, or None if that is a place."""
        is_owner = receiver is self.owner.living
        if self.place is not None:
            return self.owner if is_pull and self.is_shot and not is_owner else None
        return self.source if is_owner and self.blames_source and self.source is not None else self.owner

    def shove_centre(self, receiver: Actor, is_pull: bool) -> Point | None:
        """Return the point that a push goes away from or a pull goes towards. Nothing pulls for a life that is over."""
        shover = self.shover(receiver, is_pull)
        if self.source_place is not None and receiver is self.owner.living:
            return self.source_place
        if shover is not None and is_pull and shover.living is None:
            return None
        stance = None if shover is None else shover.stance()
        return self.position() if stance is None else (stance[0], stance[1])

    def _source_position(self) -> Point | None:
        if self.source_place is not None:
            return self.source_place
        stance = None if self.source is None else self.source.stance()
        return None if stance is None else (stance[0], stance[1])

    # The methods of `World`, which expressions call

    def room_value(self, name: str) -> float:
        match = self.room.match
        return match.variables[name] if name in match.variables else match.built_in(name)

    def count(self, kind: str, where: Expression, own: Values) -> float:
        """Count the actors of a kind, or else of a team. The only other name that a game may count is `players`."""
        is_room = self.owner is self.room.match.world.owner
        counted = Origin(self.room, self.owner, None if is_room else self.owner)
        counted.is_counting, counted.given_values = True, None if is_room else own
        found, asker = 0, self.owner.living
        for actor in self._members_of(kind):
            counted.owner, counted.side = actor.life, actor.side
            if where.evaluate(actor.values if actor is asker else actor.seen, actor.target, counted):
                found += 1
        return float(found)

    def _members_of(self, group: str) -> Collection[Actor]:
        """Return the actors of a kind or of a team, or else those in players' seats."""
        room = self.room
        if group in room.game.kinds:
            return room.census.of_kind(group)
        return room.census.of_side(group) if group in room.game.teams else room.match.seats.actors()

    def random(self, site: int) -> float:
        """Evaluate `random()`.

        A `site` other than 0 identifies a call that may be evaluated any number of times in a tick, as in a condition.
        Such a call hashes the tick instead of rolling the dice, so that an extra evaluation changes nothing.
        """
        room = self.room
        return keyed(room.seed, room.tick, self.owner.order, site) if site else room.dice.random()

    def source_values(self, own: Values) -> Values | None:
        if self.given_values is not None or self.source is None:
            return self.given_values
        if self.source is self.owner:
            return own
        return {} if self.source.living is None else self.source.living.seen

    def summoner_values(self) -> Values | None:
        summoner = self._summoner()
        return None if summoner is None else summoner.seen

    def has(self, who: str, name: str, given_by: str | None, target: Subject | None) -> float:
        actor, giver = living(self._life(who, target)), self._life(given_by, target) if given_by else None
        if actor is None or (given_by and giver is None):
            return 0.0
        look = self._look(actor)
        return count_stacks(actor.statuses.held if look is None else look.statuses, name, giver)

    def is_a(self, who: str, name: str, target: Subject | None) -> float:
        if who == "room":
            return float(self.room.match.phase.name == name)
        life = self._life(who, target)
        return float(life is not None and name in (life.side, life.kind))

    def is_in(self, who: str, zone: str, target: Subject | None) -> float:
        actor = living(self._life(who, target))
        if actor is None or (body := actor.body) is None:
            return 0.0
        zones = body.space.spec.zones.by_name
        return float(zones[zone_meant(zone, zones)].region.contains(body.x, body.y))

    def built_in(self, who: str, name: str, target: Subject | None) -> float:
        if name in self.room.game.readers:  # The game has a stat of this name, but this actor lacks it.
            return 0.0
        if name in ("held", "amount", "stacks", "strength", "jumps"):
            return float(getattr(self, name))
        life = self._life(who, target)
        if life is not None and name in ("enemy", "ally"):
            return float((life.side == self.side) == (name == "ally"))
        if name == "angle":
            return self._angle(who, target)
        actor = living(life)
        return 0.0 if actor is None or actor.body is None else self._of_body(actor.body, name)

    def _life(self, who: str, target: Subject | None) -> Life | None:
        if who == "summoner":
            return life_of(self._summoner())
        return (
            self.owner if who == "self" else self.source if who == "source" else life_of(cast("Actor | None", target))
        )

    def _look(self, actor: Actor) -> Look | None:
        """Return the look that stands in for an actor, or None if the actor is to be read as it is."""
        reader = living(self.source) if self.is_counting else self.owner.living
        return None if actor is reader else actor.look

    def _facing(self, body: Body) -> float:
        look = self._look(body.actor)
        return body.facing if look is None else look.facing

    def _of_body(self, body: Body, name: str) -> float:
        if name == "distance":
            return body.gap(*here) if (here := self.measures_from or self.position()) else 0.0
        if name == "line_of_sight":
            return float(body.has_line_to(*here)) if (here := self.position()) else 0.0
        if name == "moving":
            return float(bool(body.vx or body.vy))
        if name == "velocity":
            return sqrt(body.vx * body.vx + body.vy * body.vy)
        return body.x if name == "x" else body.y if name == "y" else self._facing(body)

    def _angle(self, who: str, target: Subject | None) -> float:
        """Return how many degrees the actor `who` is from straight ahead of the owner.

        For "self", return how far the owner is from straight ahead of its target, which is the test for a backstab.
        """
        viewer = cast("Actor | None", target) if who == "self" else self.owner.living
        spot = self.position() if who == "self" else self._source_position() if who == "source" else None
        if who not in ("self", "source") and (seen := living(self._life(who, target))) and seen.body is not None:
            spot = seen.body.x, seen.body.y
        if viewer is None or viewer.body is None or spot is None:
            return 0.0
        body = viewer.body
        facing = self._facing(body)
        return abs(between(facing, heading(spot[0] - body.x, spot[1] - body.y, facing)))
