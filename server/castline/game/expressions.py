"""What an expression is once parsed. Every value is a float, and evaluating one never raises."""

from collections.abc import Callable
from math import isfinite

Values = dict[str, float]


class World:
    """What an expression reads besides stats."""

    __slots__ = ()

    def room_value(self, name: str) -> float:
        raise NotImplementedError

    def count(self, kind: str, where: "Expression") -> float:
        raise NotImplementedError

    def random(self, site: int) -> float:
        """At site 0, a fresh draw. Any other gives one value a tick, however often it is asked."""
        raise NotImplementedError


class Expression:
    __slots__ = ()

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        raise NotImplementedError


class Constant(Expression):
    __slots__ = ("value",)

    def __init__(self, value: float) -> None:
        self.value = value

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return self.value


class OwnStat(Expression):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return own.get(self.name, 0.0)


class TargetStat(Expression):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return 0.0 if target is None else target.get(self.name, 0.0)


class HasTarget(Expression):
    __slots__ = ()

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return 0.0 if target is None else 1.0


class RoomValue(Expression):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return world.room_value(self.name)


class Count(Expression):
    __slots__ = ("kind", "where")

    def __init__(self, kind: str, where: Expression) -> None:
        self.kind = kind
        self.where = where

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return world.count(self.kind, self.where)


class Random(Expression):
    __slots__ = ("site",)

    def __init__(self, site: int) -> None:
        self.site = site

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return world.random(self.site)


class Unary(Expression):
    __slots__ = ("operation", "operand")

    def __init__(self, operation: Callable[[float], float], operand: Expression) -> None:
        self.operation = operation
        self.operand = operand

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return float(self.operation(self.operand.evaluate(own, target, world)))


class Binary(Expression):
    __slots__ = ("operation", "left", "right")

    def __init__(self, operation: Callable[[float, float], float], left: Expression, right: Expression) -> None:
        self.operation = operation
        self.left = left
        self.right = right

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        return float(self.operation(self.left.evaluate(own, target, world), self.right.evaluate(own, target, world)))


class Chain(Expression):
    """Comparisons in a row, such as `0 < hp <= 30`. Each operand is evaluated once."""

    __slots__ = ("first", "links")

    def __init__(self, first: Expression, links: list[tuple[Callable[[float, float], bool], Expression]]) -> None:
        self.first = first
        self.links = links

    def evaluate(self, own: Values, target: Values | None, world: World) -> float:
        left = self.first.evaluate(own, target, world)
        for holds, operand in self.links:
            right = operand.evaluate(own, target, world)
            if not holds(left, right):
                return 0.0
            left = right
        return 1.0


def divide(left: float, right: float) -> float:
    return left / right if right else 0.0


def both(left: float, right: float) -> float:
    return 1.0 if left and right else 0.0


def either(left: float, right: float) -> float:
    return 1.0 if left or right else 0.0


def floor(value: float) -> float:
    return value // 1.0 if isfinite(value) else value
