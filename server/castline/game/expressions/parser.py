"""Parses expressions by recursive descent, with Python's operator precedence."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from castline.game.expressions import nodes as ast
from castline.game.expressions import rounding
from castline.game.expressions.constants import NO_CONSTANTS, Constants, WithConstants
from castline.game.expressions.nodes import Expression
from castline.game.problems import UnknownName, quote
from castline.protocol import limits

RESERVED_WORDS: Final = ("and", "or", "not", "true", "false", "target")

_BODY_BUILT_INS: Final = ("x", "y", "facing", "moving", "velocity", "angle")
_OTHER_ACTOR_BUILT_INS: Final = (*_BODY_BUILT_INS, "distance", "line_of_sight", "enemy", "ally")
BUILT_INS: Final = {
    "self": (*_BODY_BUILT_INS, "held", "amount", "stacks", "strength", "jumps"),
    "target": _OTHER_ACTOR_BUILT_INS,
    "source": _OTHER_ACTOR_BUILT_INS,
    "summoner": _OTHER_ACTOR_BUILT_INS,
}

_NUMBER: Final = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# A name may contain any non-ASCII character, because \w leaves out the vowel signs of many writing systems.
_TOKEN: Final = re.compile(rf"{_NUMBER}|(?:\w|[^\x00-\x7f\s])+|[<>=!]=|&&|\|\||\*\*|\S")

_Operations = dict[str, Callable[[float, float], float]]
_OR: Final[_Operations] = {"or": ast.either}
_AND: Final[_Operations] = {"and": ast.both}
_SUM: Final[_Operations] = {"+": rounding.add, "-": rounding.subtract}
_PRODUCT: Final[_Operations] = {"*": operator.mul, "/": ast.divide}
_FOLDS: Final[_Operations] = {"min": min, "max": max}
_SIGNS: Final[dict[str, Callable[[float], float]]] = {"-": operator.neg, "+": operator.pos}
_FUNCTIONS: Final[dict[str, Callable[[float], float]]] = {"abs": abs, "floor": rounding.floor}
FUNCTION_NAMES: Final = (*_FOLDS, *_FUNCTIONS, "count", "random", "has", "is", "in")
_COMPARISONS: Final[dict[str, Callable[[float, float], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
# Maps a token that designers often write by mistake to the advice that its error message gives.
_ADVICE: Final = {
    "&&": "write 'and'",
    "||": "write 'or'",
    "!": "write 'not'",
    "=": "to compare, write '=='",
    ",": "a decimal takes a point, not a comma",
    "%": "write a percentage as a decimal, such as 0.5",
    "\N{EN DASH}": "write a plain '-'",
    "\N{MINUS SIGN}": "write a plain '-'",
    "in": "to test for a zone, write in(ZONE) or target.in(ZONE)",
    "AND": "write 'and'",
    "OR": "write 'or'",
}


@dataclass(frozen=True, slots=True)
class Parsed:
    """A parsed expression, with the names that it reads. Validation and dependency tracking use those names."""

    expression: Expression
    own_stats: tuple[str, ...] = ()
    target_stats: tuple[str, ...] = ()
    room_values: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # The kinds that count() is called on.
    counted_stats: tuple[str, ...] = ()  # The stats that are read inside a count().
    is_random: bool = False
    members: tuple[tuple[str, str], ...] = ()  # (who, name) for built-in values and a source's or summoner's stats.
    statuses: tuple[tuple[str, str], ...] = ()  # (who, name) for each status or tag in a has().
    groups: tuple[str, ...] = ()  # The teams and kinds that is() is called on.
    zones: tuple[tuple[str, str], ...] = ()  # (who, zone) for each in() outside a count().
    counted_zones: tuple[tuple[str, str], ...] = ()  # The same for each in() inside a count().
    phases: tuple[str, ...] = ()  # The phases that room.is() is called on.
    other_actors: tuple[str, ...] = ()  # Which of "target" and "source" are read outside a count().
    counted_actors: tuple[str, ...] = ()  # Which of them are read inside a count().
    constants: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()

    def is_fixed(self) -> bool:
        """Return whether the expression reads nothing but numbers, constants and tables, so that it never changes."""
        return self == Parsed(self.expression, constants=self.constants, tables=self.tables)


def parse(source: str | float, site: int = 0) -> Parsed:
    """Parse an expression. Raises ValueError, with a message worded for the designer.

    A non-zero `site` identifies the expression within its game, and makes each `random()` in it keep one value for a
    whole tick.
    """
    if not isinstance(source, str):
        return Parsed(ast.Constant(float(source)))
    if len(source) > limits.EXPRESSION_CHARS:
        raise ValueError(f"the expression is over the limit of {limits.EXPRESSION_CHARS:,} characters; shorten it")
    constants = source.constants if isinstance(source, WithConstants) else NO_CONSTANTS
    return _parse_text(str(source), site if "random" in source else 0, constants)


@lru_cache(maxsize=1024)
def _parse_text(source: str, site: int, constants: Constants) -> Parsed:
    return _Parser(source, site, constants).parse()


class _Parser:
    def __init__(self, source: str, site: int, constants: Constants) -> None:
        self._constants = constants
        self._source = source
        self._site = site
        self._tokens: list[str] = _TOKEN.findall(source)
        self._position = 0
        self._depth = 0
        self._own_stats: list[str] = []
        self._target_stats: list[str] = []
        self._room_values: list[str] = []
        self._kinds: list[str] = []
        self._counted_stats: list[str] = []
        self._members: list[tuple[str, str]] = []
        self._statuses: list[tuple[str, str]] = []
        self._groups: list[str] = []
        self._zones: list[tuple[str, str]] = []
        self._counted_zones: list[tuple[str, str]] = []
        self._phases: list[str] = []
        self._other_actors: list[str] = []
        self._counted_actors: list[str] = []
        self._named_constants: list[str] = []
        self._tables: list[str] = []
        self._is_counting = False
        self._is_random = False

    def parse(self) -> Parsed:
        if len(self._tokens) > limits.EXPRESSION_TOKENS:
            raise ValueError(
                f"the expression is over the limit of {limits.EXPRESSION_TOKENS} names and operators; shorten it"
            )
        expression = self._disjunction()
        if self._peek():
            raise self._unexpected("an operator")
        return Parsed(
            expression,
            own_stats=tuple(self._own_stats),
            target_stats=tuple(self._target_stats),
            room_values=tuple(self._room_values),
            kinds=tuple(self._kinds),
            counted_stats=tuple(self._counted_stats),
            is_random=self._is_random,
            members=tuple(self._members),
            statuses=tuple(self._statuses),
            groups=tuple(self._groups),
            zones=tuple(self._zones),
            counted_zones=tuple(self._counted_zones),
            phases=tuple(self._phases),
            other_actors=tuple(self._other_actors),
            counted_actors=tuple(self._counted_actors),
            constants=tuple(self._named_constants),
            tables=tuple(self._tables),
        )

    def _disjunction(self) -> Expression:
        return self._left_to_right(_OR, self._conjunction)

    def _conjunction(self) -> Expression:
        return self._left_to_right(_AND, self._negation)

    def _negation(self) -> Expression:
        if self._accept("not"):
            return ast.Unary(operator.not_, self._nested(self._negation))
        first = self._sum()
        links = []
        while self._peek() in _COMPARISONS:
            links.append((_COMPARISONS[self._take()], self._sum()))
        return ast.Chain(first, links) if links else first

    def _sum(self) -> Expression:
        return self._left_to_right(_SUM, self._product)

    def _product(self) -> Expression:
        return self._left_to_right(_PRODUCT, self._signed)

    def _signed(self) -> Expression:
        if self._peek() in _SIGNS:
            return ast.Unary(_SIGNS[self._take()], self._nested(self._signed))
        return self._atom()

    def _atom(self) -> Expression:
        if self._accept("("):
            inner = self._nested(self._disjunction)
            self._expect(")")
            return inner
        if re.fullmatch(_NUMBER, self._peek()):
            return ast.Constant(float(self._take()))
        if self._peek() in ("true", "false"):
            return ast.Constant(float(self._take() == "true"))
        name = self._name("a number, a stat or '('")
        if self._accept("("):
            return self._call(name)
        if self._accept("."):
            self._note_actor(name)
            return self._member(name, self._name("a stat"))
        if name == "target":
            self._note_actor(name)
            return ast.HasTarget()
        if self._accept("["):
            return self._lookup(name)
        if name in self._constants:
            self._named_constants.append(name)
            return ast.Constant(self._constants[name])
        return self._own_stat(name)

    def _lookup(self, table: str) -> Expression:
        if table not in self._constants.tables:
            raise UnknownName("table", table, self._constants.tables)
        self._tables.append(table)
        index = self._nested(self._disjunction)
        self._expect("]")
        return ast.Lookup(self._constants.tables[table], index)

    def _note_actor(self, who: str) -> None:
        if who in ("target", "source"):
            (self._counted_actors if self._is_counting else self._other_actors).append(who)

    def _own_stat(self, stat: str) -> Expression:
        (self._counted_stats if self._is_counting else self._own_stats).append(stat)
        return ast.OwnStat(stat)

    def _member(self, owner: str, stat: str) -> Expression:
        if owner in BUILT_INS and stat in ("has", "is") and self._accept("("):
            return self._has_or_is(owner, stat)
        if owner in BUILT_INS and stat == "in" and self._accept("("):
            return self._in_zone(owner)
        if owner in ("source", "summoner") or stat in BUILT_INS.get(owner, ()):
            self._members.append((owner, stat))
            return ast.Member(owner, stat)
        if owner == "self":
            return self._own_stat(stat)
        if owner == "target":
            (self._counted_stats if self._is_counting else self._target_stats).append(stat)
            return ast.TargetStat(stat)
        if owner == "room" and stat == "is" and self._accept("("):
            self._phases.append(self._loose_name("a phase"))
            self._expect(")")
            return ast.Is("room", self._phases[-1])
        if owner == "room":
            self._room_values.append(stat)
            return ast.RoomValue(stat)
        raise UnknownName("prefix", owner, (*BUILT_INS, "room"))

    def _has_or_is(self, who: str, function: str) -> Expression:
        """Parse the arguments of has() or is(), whose opening bracket has been consumed."""
        name, given_by = self._loose_name("a status or a tag" if function == "has" else "a team or a kind"), None
        if function == "has" and self._accept(","):
            if self._peek() not in BUILT_INS:
                raise self._unexpected("self, target or source")
            given_by = self._take()
            self._note_actor(given_by)
        self._expect(")")
        if function == "is":
            self._groups.append(name)
            return ast.Is(who, name)
        self._statuses.append((who, name))
        return ast.Has(who, name, given_by)

    def _in_zone(self, who: str) -> Expression:
        """Parse the argument of in(). The name is taken as it is written, since a map may name a zone `2nd floor`."""
        first = self._position
        while self._peek() not in (",", ")", ""):
            self._take()
        if self._position == first:
            raise self._unexpected("a zone")
        tokens = list(_TOKEN.finditer(self._source))
        zone = self._source[tokens[first].start() : tokens[self._position - 1].end()].strip("'\"")
        self._expect(")")
        (self._counted_zones if self._is_counting else self._zones).append((who, zone))
        return ast.InZone(who, zone)

    def _loose_name(self, wanted: str) -> str:
        """Parse a name that need not be an identifier, such as `fire-bolt`, by joining tokens up to `,` or `)`."""
        name = self._name(wanted)
        while self._peek() not in (",", ")", ""):
            name += self._take()
        return name

    def _count(self) -> Expression:
        if self._is_counting:  # Each level of nesting would multiply the work by the number of actors.
            raise ValueError(f"count() cannot hold another count(), in {quote(self._source)}")
        kind = self._loose_name("a kind")
        self._kinds.append(kind)
        self._is_counting = True
        where = self._nested(self._disjunction) if self._accept(",") else ast.Constant(1.0)
        self._is_counting = False
        self._expect(")")
        return ast.Count(kind, where)

    def _call(self, name: str) -> Expression:
        if name == "count":
            return self._count()
        if name in ("has", "is"):
            return self._has_or_is("self", name)
        if name == "in":
            return self._in_zone("self")
        if name == "random":
            self._expect(")")
            self._is_random = True
            # The token's position gives each random() in the expression its own site. Site 0 stays 0.
            return ast.Random(self._site and self._site * limits.EXPRESSION_TOKENS + self._position)
        if name not in _FUNCTIONS and name not in _FOLDS:
            raise UnknownName("function", name, FUNCTION_NAMES)
        arguments = [self._nested(self._disjunction)]
        while self._accept(","):
            arguments.append(self._nested(self._disjunction))
        self._expect(")")
        if name in _FUNCTIONS:
            if len(arguments) != 1:
                raise ValueError(f"{name}() takes one value, in {quote(self._source)}")
            return ast.Unary(_FUNCTIONS[name], arguments[0])
        if len(arguments) < 2:
            raise ValueError(f"{name}() takes two values or more, in {quote(self._source)}")
        folded = arguments[0]
        for argument in arguments[1:]:
            folded = ast.Binary(_FOLDS[name], folded, argument)
        return folded

    def _left_to_right(self, operations: _Operations, operand: Callable[[], Expression]) -> Expression:
        left = operand()
        while self._peek() in operations:
            left = ast.Binary(operations[self._take()], left, operand())
        return left

    def _nested(self, rule: Callable[[], Expression]) -> Expression:
        """Apply a grammar rule one level deeper, enforcing the limit on nesting."""
        self._depth += 1
        if self._depth > limits.EXPRESSION_DEPTH:
            raise ValueError(f"the expression is nested deeper than the limit of {limits.EXPRESSION_DEPTH} levels")
        inner = rule()
        self._depth -= 1
        return inner

    def _name(self, wanted: str) -> str:
        if not self._peek().isidentifier() or self._peek() in ("and", "or", "not"):
            raise self._unexpected(wanted)
        return self._take()

    def _peek(self) -> str:
        return self._tokens[self._position] if self._position < len(self._tokens) else ""

    def _take(self) -> str:
        self._position += 1
        return self._tokens[self._position - 1]

    def _accept(self, token: str) -> bool:
        return self._peek() == token and bool(self._take())

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise self._unexpected(repr(token))

    def _unexpected(self, wanted: str) -> ValueError:
        token = self._peek()
        message = f"expected {wanted} but found {quote(token) if token else 'the end'}, in {quote(self._source)}"
        return ValueError(f"{message}; {_ADVICE[token]}" if token in _ADVICE else message)
