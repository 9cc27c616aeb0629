"""Turns expressions into the trees that clients evaluate, and notes what those trees read.

A tree is a number, the name of a value, or a list of an operator and its operands. A name is one of the actor's own
stats, or a public value from outside the actor, such as `target.hp`, which the server evaluates and sends beside the
stats. An expression that reads anything else has no tree, because a client cannot know its value.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, Final

from castline.game.expressions import nodes, rounding
from castline.game.expressions.nodes import Expression
from castline.game.specs.game import Game
from castline.protocol import limits
from castline.protocol.events import plain_number

Tree = int | float | str | list[Any]

_OPERATORS: Final[dict[Callable[..., object], str]] = {
    rounding.add: "+", rounding.subtract: "-", operator.mul: "*", nodes.divide: "/", min: "min", max: "max",
    nodes.both: "and", nodes.either: "or", operator.not_: "not", abs: "abs", rounding.floor: "floor",
    operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">=", operator.eq: "==", operator.ne: "!=",
}  # fmt: skip
_OF_EFFECTS: Final = ("held", "stacks", "strength")
_OF_BODY: Final = ("x", "y", "facing", "moving", "velocity")


class Unknowable(Exception):
    """An expression reads something that a client cannot know. The message names that thing."""


class Trees:
    """Makes the trees of one actor's rules, and collects what they read."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.has_body = True  # Whether the client predicts the actor's body, and so knows where that is.
        self.stats: dict[str, None] = {}
        self.labels: dict[str, None] = {}  # The statuses and tags that `has()` asks about.
        self.outside: dict[str, Expression] = {}  # The values from outside the actor, by the names that trees use.

    def of(self, expression: Expression, *, in_effect: bool = False) -> Tree:
        """Return an expression's tree, or raise Unknowable. In an effect of a skill, the source is the actor itself."""
        tree = self._tree(expression, in_effect)
        level = [tree]
        for _ in range(limits.TREE_DEPTH):
            level = [
                operand for node in level if isinstance(node, list) for operand in node if isinstance(operand, list)
            ]
            if len(level) > limits.EXPRESSION_TOKENS:  # A chain of comparisons repeats its operands.
                break
        if level:
            raise Unknowable("too long an expression")
        return tree

    def _tree(self, expression: Expression, in_effect: bool) -> Tree:
        def tree_of(operand: Expression) -> Tree:
            return self._tree(operand, in_effect)

        match expression:
            case nodes.Constant():
                return number(expression.value)
            case nodes.OwnStat():
                return self.stat(expression.name)
            case nodes.Unary(operation=operator.pos):
                return tree_of(expression.operand)
            case nodes.Unary(operation=operator.neg):
                operand = tree_of(expression.operand)
                return -operand if isinstance(operand, int | float) else ["*", -1, operand]
            case nodes.Unary():
                return [_OPERATORS[expression.operation], tree_of(expression.operand)]
            case nodes.Binary():
                return [_OPERATORS[expression.operation], tree_of(expression.left), tree_of(expression.right)]
            case nodes.Chain():
                operands = [tree_of(expression.first), *(tree_of(operand) for _, operand in expression.links)]
                tests = [_OPERATORS[holds] for holds, _ in expression.links]
                return all_of([test, *operands[index : index + 2]] for index, test in enumerate(tests))
            case nodes.Lookup():
                return ["table", tree_of(expression.index), *map(number, expression.table)]
            case nodes.Member():
                return self._member(expression, "self" if in_effect and expression.who == "source" else expression.who)
            case nodes.Has(who="self", given_by=None):
                self.labels[expression.name] = None
                return ["has", expression.name]
        return self._from_outside(expression)

    def stat(self, name: str) -> str:
        self.stats[name] = None
        return name

    def _member(self, member: nodes.Member, who: str) -> Tree:
        name = member.name
        if who == "self" and name in self.game.readers:
            return self.stat(name)
        if who == "self" and name == "amount":
            return 0
        if who == "self" and (name in _OF_EFFECTS or (name in _OF_BODY and self.has_body)):
            return f"self.{name}"
        return self._from_outside(member)

    def _from_outside(self, expression: Expression) -> str:
        name, is_public = self._describe(expression)
        if not is_public:
            raise Unknowable(name)
        self.outside[name] = expression
        return name

    def _describe(self, expression: Expression) -> tuple[str, bool]:
        """Return how a value from outside the actor is written, and whether the server may send it to the owner.

        Values that change on every tick, such as `room.time` and `target.distance`, are not sent either.
        """
        secrets = self.game.private_stats
        match expression:
            case nodes.HasTarget():
                return "self.target", True
            case nodes.TargetStat(name=name):
                return (f"the private stat target.{name}", False) if name in secrets else (f"target.{name}", True)
            case nodes.Member(who=who, name=name):
                is_steady = name in ("enemy", "ally", "moving") and name not in secrets
                return f"{who}.{name}", is_steady and who in ("self", "target")
            case nodes.Has(who=who, name=name, given_by=given_by):
                arguments = name if given_by is None else f"{name}, {given_by}"
                return f"{who}.has({arguments})", who == "target" and given_by in (None, "self")
            case nodes.Is(who=who, name=name):
                return f"{who}.is({name})", who in ("self", "target", "room")
            case nodes.InZone(who=who, zone=zone):
                return f"{who}.in({zone})", who in ("self", "target")
            case nodes.RoomValue(name=name):
                return f"room.{name}", name in self.game.match.variables
            case nodes.Count():
                return "count()", False
            case nodes.Random():
                return "random()", False
        return "a value that only the server has", False


def number(value: float) -> int | float:
    """Return a number in a form that every codec can write. An expression may hold one as large as 1e999."""
    return plain_number(value) if abs(value) < limits.NUMBER else max(-limits.NUMBER, min(value, limits.NUMBER))


def all_of(trees: Iterable[Tree]) -> Tree:
    return _joined("and", list(trees), 1)


def any_of(trees: Iterable[Tree]) -> Tree:
    return _joined("or", list(trees), 0)


def _joined(name: str, trees: list[Tree], if_none: int) -> Tree:
    """Join trees by an operator. The result is balanced, so that a long list does not nest deeply."""
    if len(trees) < 2:
        return trees[0] if trees else if_none
    half = len(trees) // 2
    return [name, _joined(name, trees[:half], if_none), _joined(name, trees[half:], if_none)]
