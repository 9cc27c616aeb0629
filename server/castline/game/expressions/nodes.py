"""The nodes of a parsed expression, and the interfaces through which they read a room.

Every value is a float, with 1 and 0 for true and false. Evaluation never raises: a missing stat or target reads as 0,
and so does a division by zero.
"""

from collections.abc import Callable

from castline.game.expressions.rounding import is_near, tidy

Values = dict[str, float]


class Subject:
    """An actor as an expression sees it, which is only the current values of its stats."""

    __slots__ = ("values", "seen")

    values: Values
    seen: Values  # The values as other actors read them. `sim/looks.py` explains when these differ from `values`.


class World:
    """The interface through which an expression reads everything other than its own and its target's stats.

    An argument named `who` is "self", "target" or "source".
    """

    __slots__ = ()

    def source_values(self, own: Values) -> Values | None:
        """Return the stats that `source.` reads, or None if there is no source."""
        raise NotImplementedError

    def built_in(self, who: str, name: str, target: Subject | None) -> float:
        raise NotImplementedError

    def has(self, who: str, name: str, given_by: str | None, target: Subject | None) -> float:
        raise NotImplementedError

    def summoner_values(self) -> Values | None:
        raise NotImplementedError

    def is_a(self, who: str, name: str, target: Subject | None) -> float:
        raise NotImplementedError

    def is_in(self, who: str, zone: str, target: Subject | None) -> float:
        raise NotImplementedError

    def room_value(self, name: str) -> float:
        raise NotImplementedError

    def count(self, kind: str, where: "Expression", own: Values) -> float:
        raise NotImplementedError

    def random(self, site: int) -> float:
        """Return a number from 0 up to 1. `site` identifies one `random()` in the game file.

        Site 0 draws afresh on each call. Any other site gives the same number throughout a tick, so that the result
        does not depend on how often a condition is evaluated.
        """
        raise NotImplementedError


class AllOnesWorld(World):
    """A world in which every value is 1. The linter uses it to estimate an expression without a room."""

    def source_values(self, own: Values) -> Values:
        return {}

    def summoner_values(self) -> Values:
        return {}

    def built_in(self, who: str, name: str, target: Subject | None) -> float:
        return 1.0

    def has(self, who: str, name: str, given_by: str | None, target: Subject | None) -> float:
        return 1.0

    def is_a(self, who: str, name: str, target: Subject | None) -> float:
        return 1.0

    def is_in(self, who: str, zone: str, target: Subject | None) -> float:
        return 1.0

    def room_value(self, name: str) -> float:
        return 1.0

    def count(self, kind: str, where: "Expression", own: Values) -> float:
        return 1.0

    def random(self, site: int) -> float:
        return 1.0


class Expression:
    """The base class of the nodes of a parsed expression."""

    __slots__ = ()

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        """Return the expression's value for an actor whose stats are `own`."""
        raise NotImplementedError


class Constant(Expression):
    """A number, `true` or `false`."""

    __slots__ = ("value",)

    def __init__(self, value: float) -> None:
        self.value = value

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return self.value


class OwnStat(Expression):
    """One of the actor's own stats, written as `hp` or `self.hp`."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return own.get(self.name, 0.0)


class TargetStat(Expression):
    """One of the target's stats, written as `target.hp`."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return 0.0 if target is None else _values_of(target, own).get(self.name, 0.0)


class Member(Expression):
    """A built-in value such as `target.distance`, or a stat of the source or the summoner.

    If a stat has the same name as a built-in value, the stat is read.
    """

    __slots__ = ("who", "name")

    def __init__(self, who: str, name: str) -> None:
        self.who = who
        self.name = name

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        values: Values | None = own
        if self.who == "source":
            values = world.source_values(own)
        elif self.who == "summoner":
            values = world.summoner_values()
        elif self.who == "target":
            values = None if target is None else _values_of(target, own)
        if values is None:
            return 0.0
        return values[self.name] if self.name in values else world.built_in(self.who, self.name, target)


class Has(Expression):
    """`has(NAME)`: the number of stacks that an actor has of a status, or of all statuses with a tag."""

    __slots__ = ("who", "name", "given_by")

    def __init__(self, who: str, name: str, given_by: str | None) -> None:
        self.who = who
        self.name = name
        self.given_by = given_by

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return world.has(self.who, self.name, self.given_by, target)


class Is(Expression):
    """`is(NAME)`: whether an actor is on a team or of a kind. `room.is(NAME)` tests the room's phase."""

    __slots__ = ("who", "name")

    def __init__(self, who: str, name: str) -> None:
        self.who = who
        self.name = name

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return world.is_a(self.who, self.name, target)


class InZone(Expression):
    """`in(ZONE)`: whether the centre of an actor's body is in a zone."""

    __slots__ = ("who", "zone")

    def __init__(self, who: str, zone: str) -> None:
        self.who = who
        self.zone = zone

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return world.is_in(self.who, self.zone, target)


class HasTarget(Expression):
    """The bare word `target`, which is 1 if there is a target."""

    __slots__ = ()

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return 0.0 if target is None else 1.0


class RoomValue(Expression):
    """`room.NAME`: a room variable, or a built-in value such as `room.time`."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return world.room_value(self.name)


class Count(Expression):
    """`count(KIND, CONDITION)`: the number of actors of a kind for which a condition holds."""

    __slots__ = ("kind", "where")

    def __init__(self, kind: str, where: Expression) -> None:
        self.kind = kind
        self.where = where

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return world.count(self.kind, self.where, own)


class Random(Expression):
    """`random()`: a number from 0 up to 1. `World.random` explains `site`."""

    __slots__ = ("site",)

    def __init__(self, site: int) -> None:
        self.site = site

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return world.random(self.site)


class Lookup(Expression):
    """`cleave[rank]`: an entry of a table. The index counts from 1, is rounded down, and holds at the table's ends."""

    __slots__ = ("table", "index")

    def __init__(self, table: list[float], index: Expression) -> None:
        self.table = table
        self.index = index

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        index = tidy(self.index.evaluate(own, target, world))
        if index >= len(self.table):
            return self.table[-1]
        return self.table[int(index) - 1 if index >= 1 else 0]


class Unary(Expression):
    """An operator or a function with one operand."""

    __slots__ = ("operation", "operand")

    def __init__(self, operation: Callable[[float], float], operand: Expression) -> None:
        self.operation = operation
        self.operand = operand

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return float(self.operation(self.operand.evaluate(own, target, world)))


class Binary(Expression):
    """An operator or a function with two operands. Both are always evaluated, even for `and` and `or`."""

    __slots__ = ("operation", "left", "right")

    def __init__(self, operation: Callable[[float, float], float], left: Expression, right: Expression) -> None:
        self.operation = operation
        self.left = left
        self.right = right

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        return float(self.operation(self.left.evaluate(own, target, world), self.right.evaluate(own, target, world)))


class Chain(Expression):
    """One or more comparisons in a row, such as `0 < hp <= 30`. No operand is evaluated twice."""

    __slots__ = ("first", "links")

    def __init__(self, first: Expression, links: list[tuple[Callable[[float, float], bool], Expression]]) -> None:
        self.first = first
        self.links = links

    def evaluate(self, own: Values, target: Subject | None, world: World) -> float:
        left = self.first.evaluate(own, target, world)
        for holds, operand in self.links:
            right = operand.evaluate(own, target, world)
            if not holds(left, left if is_near(left, right) else right):
                return 0.0
            left = right
        return 1.0


def _values_of(target: Subject, own: Values) -> Values:
    """Return a target's stats. An actor that targets itself reads its own as they are."""
    return own if own is target.values else target.seen


def divide(left: float, right: float) -> float:
    return left / right if right else 0.0


def both(left: float, right: float) -> float:
    return 1.0 if left and right else 0.0


def either(left: float, right: float) -> float:
    return 1.0 if left or right else 0.0
