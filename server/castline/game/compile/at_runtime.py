"""Compiles effects and expressions that arrive while a room runs, from a command or from game code."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from castline.game.compile.effects import effects_of
from castline.game.expressions.nodes import Expression
from castline.game.expressions.parser import parse
from castline.game.models.effects import EffectModel
from castline.game.models.fields import ReadOnlyStat, Scope, check_names, with_constants
from castline.game.problems import UnknownName
from castline.game.read.document import format_location
from castline.game.read.validation import complaints
from castline.game.specs.effects import AreaSpec, Effects, ProjectileSpec
from castline.game.specs.game import Game
from castline.protocol.errors import Refusal

_EFFECTS = TypeAdapter(list[EffectModel])


def compile_effects(game: Game, data: list[dict[str, Any]]) -> Effects:
    """Validate and compile effects against a running game. Raises Refusal with the first error."""
    try:
        return effects_of(_EFFECTS.validate_python(data, context=_scope(game)))
    except ValidationError as error:
        fault = error.errors()[0]
        message = f"{format_location(['effects', *fault['loc']])}: {next(complaints(fault))}"
        raise _refusal(fault.get("ctx", {}).get("error"), message) from None


def compile_expression(game: Game, source: str | float) -> Expression:
    """Validate and compile an expression against a running game. Raises Refusal if it is invalid."""
    try:
        scope = _scope(game)
        check_names(parsed := parse(with_constants(source, scope)), scope)
    except ValueError as error:
        raise _refusal(error, next(error.explanations()) if isinstance(error, UnknownName) else str(error)) from None
    return parsed.expression


def _scope(game: Game) -> Scope:
    """Rebuild, from a compiled game, the scope of names that effects and expressions may use."""
    return {
        "stat": game.readers,
        "read-only stat": game.read_only_stats,
        "room variable": game.match.variables,
        "constant": game.constants,
        "kind": game.kinds,
        "skill": game.skills,
        "phase": game.match.phases,
        "zone": game.space.zones.by_name if game.space else (),
        "tag": game.tags,
        "status": game.statuses,
        "status or tag": (*game.statuses, *game.tags),
        "team or kind": (*game.teams, *game.kinds),
        "projectile": [name for name, spec in game.objects.items() if isinstance(spec, ProjectileSpec)],
        "area": [name for name, spec in game.objects.items() if type(spec) is AreaSpec],
        "pickup": game.pickups,
        "space": ["space"] if game.space else [],
    }


def _refusal(cause: object, message: str) -> Refusal:
    if isinstance(cause, UnknownName) and cause.what == "stat":
        return Refusal("unknown_stat", message)
    return Refusal("read_only" if isinstance(cause, ReadOnlyStat) else "invalid", message)
