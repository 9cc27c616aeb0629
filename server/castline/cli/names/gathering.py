"""Lists every name that a client's code may have to spell."""

import ast
from collections.abc import Iterable, Iterator
from typing import Final

from castline.game.specs.game import Game

# For each method that sends a custom event, the position of the event's name among its arguments.
_EMITTERS: Final = {"emit": 0, "emit_to": 1}


def names_of(game: Game) -> dict[str, list[str]]:
    """Return the game's names, by what they name. `custom` has only the names that are written out in full."""
    kinds, layers = game.kinds.values(), [layer for asset in game.assets.values() for layer in asset.layers]
    found: dict[str, Iterable[str]] = {
        "skill": game.skills,
        "button": (skill for kind in kinds for skill in kind.buttons),
        "input": (name for kind in kinds for name in kind.inputs),
        "action": (action.name for kind in kinds for action in kind.actions),
        "stat": game.readers,
        "status": game.statuses,
        "kind": game.kinds,
        "message": game.code.messages,
        "state": (state.id for skill in game.skills.values() for state in skill.states),
        "clip": (clip for layer in layers for clip in layer.clips),
        "layer": (layer.name for layer in layers),
        "variable": game.match.variables,
        "custom": (*_emitted_by_effects(game.source), *(name for name in _emitted_by_code(game) if name is not None)),
        "phase": game.match.phases,
        "team": game.teams,
        "object": game.objects,
    }
    return {what: list(dict.fromkeys(names)) for what, names in found.items()}


def computes_custom_names(game: Game) -> bool:
    """Say whether the game's code works out the name of any custom event as it runs."""
    return None in _emitted_by_code(game)


def _emitted_by_effects(written: object) -> Iterator[str]:
    if isinstance(written, dict) and isinstance(name := written.get("emit"), str):
        yield name
    if isinstance(written, dict | list):
        for part in written.values() if isinstance(written, dict) else written:
            yield from _emitted_by_effects(part)


def _emitted_by_code(game: Game) -> Iterator[str | None]:
    """Yield the name that each call of `emit` or `emit_to` gives, or None where that is not plain text."""
    for source in game.code.sources.values():
        for call in ast.walk(ast.parse(source)):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr in _EMITTERS:
                name = next(iter(call.args[_EMITTERS[call.func.attr] :]), None)
                yield name.value if isinstance(name, ast.Constant) and isinstance(name.value, str) else None
