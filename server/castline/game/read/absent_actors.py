"""Finds a `source.` or a `target.` in a place that never has such an actor, where it would always read as 0."""

from collections.abc import Iterator

from castline.game.expressions.parser import Parsed, parse
from castline.game.models.actors import KindModel
from castline.game.models.effects import BlowKeys, EffectModel
from castline.game.models.fields import Model
from castline.game.models.game import GameModel
from castline.game.models.match.phases import BranchModel, PhaseModel
from castline.game.models.match.room import EndingModel
from castline.game.models.match.spawns import SpawnModel
from castline.game.models.scripts import StepModel
from castline.game.models.space import BodyModel, SpaceModel, SpawnPointModel, WallModel
from castline.game.models.statuses import ReactionModel, StatusModel
from castline.game.read.document import Location

# The expressions in these models, at any depth, are evaluated for something that an actor did.
_HAVE_A_SOURCE = (EffectModel, BlowKeys, StatusModel, ReactionModel, StepModel)
# The room evaluates the other expressions in these models, so not even count() has an actor that asks.
_OF_THE_ROOM = (SpawnModel, EndingModel, PhaseModel, BranchModel, WallModel, SpawnPointModel)
# These keys decide who can be a target, so they are evaluated without one.
_WITHOUT_A_TARGET = {
    (KindModel, "hidden"),
    (BodyModel, "intangible"),
    (BodyModel, "solid"),
    (BodyModel, "sight"),
    (SpaceModel, "sight"),
}

_NO_SOURCE = "there is no source here, so 'source.' is always 0; only effects, hits, statuses and reactions have one"
_NO_TARGET = "there is no target here, so 'target.' is always 0; write a stat's bare name to read the actor's own"
_NO_ASKER = "the room evaluates this count(), so no actor is its source, and 'source.' is always 0"


def absent_actors(game: GameModel) -> Iterator[tuple[Location, str]]:
    for location, model, key, parsed in _expressions(game, ()):
        if isinstance(model, _OF_THE_ROOM) and "source" in parsed.counted_actors:
            yield location, _NO_ASKER
        if "source" in parsed.other_actors:
            yield location, _NO_SOURCE
        if "target" in parsed.other_actors and (type(model), key) in _WITHOUT_A_TARGET:
            yield location, _NO_TARGET


def _expressions(model: Model, location: Location) -> Iterator[tuple[Location, Model, str, Parsed]]:
    """Yield each expression under `model` that has no source, with its location, its own model and its key."""
    for key, field in type(model).model_fields.items():
        for place, value in _leaves(getattr(model, key), (*location, field.alias or key)):
            if isinstance(value, Model) and not isinstance(value, _HAVE_A_SOURCE):
                yield from _expressions(value, place)
            elif isinstance(value, str) and (parsed := _as_expression(value)):
                yield place, model, key, parsed


def _leaves(value: object, location: Location) -> Iterator[tuple[Location, object]]:
    if isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(entry, (*location, key))
    else:
        yield location, value


def _as_expression(text: str) -> Parsed | None:
    """Parse text that may mention another actor. Return None for a name or a description, which is no expression."""
    if "source" not in text and "target" not in text:
        return None
    try:
        return parse(text)
    except ValueError:
        return None
