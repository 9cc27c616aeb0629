"""Imports the Python that a game file names, and finds the mistakes in it before any room runs."""

import ast
import inspect
import os
import traceback
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from castline.game.code.callbacks import SCRIPT_METHODS, Callback, Code, loading, summary
from castline.game.code.importing import GamePackage
from castline.game.models.fields import dig
from castline.game.problems import Problem, quote, suggest, unknown
from castline.game.read.document import Document
from castline.game.specs.game import Game
from castline.protocol.packing import PHASES


def load_code(document: Document) -> tuple[Code | None, list[Problem]]:
    """Import the game's code, and return it with its problems. The code is None if the import failed."""
    code, written = Code(), dig(document.data, "code")
    if not isinstance(written, str):
        return code, []
    path = (document.path.parent / written.replace("\\", "/")).absolute()
    if path.suffix != ".py" or not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
        return None, [
            document.problem(
                ["code"], f"there is no Python file {_display_path(path)!r}; give a path from the game file's folder"
            )
        ]
    token = loading.set(code)
    try:
        GamePackage(path, code.sources).run()
    except (Exception, SystemExit) as error:
        return None, [_import_problem(error, path, code.sources)]
    finally:
        loading.reset(token)
    return code, list(_signature_problems(code))


def _display_path(path: Path | str) -> str:
    """Return a path as errors show it, which is relative to the working directory where possible."""
    path = Path(path)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _import_problem(error: BaseException, main: Path, files: Collection[Path]) -> Problem:
    """Report an error from an import at the innermost line of the game's own files."""
    if isinstance(error, SyntaxError):
        message = f"{type(error).__name__}: {error.msg}"
        if "'utf-8' codec can't decode" in message:
            message = "the file is not UTF-8 text; save it as UTF-8"
        return Problem(_display_path(error.filename or main), error.lineno, message)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in files]
    if not frames:
        return Problem(_display_path(main), None, summary(error))
    return Problem(_display_path(frames[-1].filename), frames[-1].lineno, summary(error))


def _problem_at(function: Callable[..., Any], message: str) -> Problem:
    source = getattr(inspect.unwrap(function), "__code__", None)
    return (
        Problem(_display_path(source.co_filename), source.co_firstlineno, message)
        if source
        else Problem("code", None, message)
    )


def _signature_problems(code: Code) -> Iterator[Problem]:
    for script in code.scripts.values():
        for method, callback in script.methods.items():
            yield from _check_signature(callback, SCRIPT_METHODS[method], "self, ")
    for hooks in code.hooks.values():
        for hook in hooks:
            yield from _check_signature(hook.callback, ("ctx", "event"), "")


def _check_signature(callback: Callback, parameters: tuple[str, ...], self_prefix: str) -> Iterator[Problem]:
    function = callback.function
    if (
        inspect.iscoroutinefunction(function)
        or inspect.isgeneratorfunction(function)
        or inspect.isasyncgenfunction(function)
    ):
        yield _problem_at(
            function, f"{callback.name} must be a plain function, with no 'async' or 'yield': a tick cannot wait"
        )
    try:
        inspect.signature(function).bind(*parameters)
    except (TypeError, ValueError):
        yield _problem_at(
            function, f"{callback.name} has the wrong parameters; it must take ({self_prefix}{', '.join(parameters)})"
        )


def filter_problems(game: Game) -> Iterator[Problem]:
    """Find the hook filters that name something the game lacks. Otherwise such a hook would silently never run."""
    kinds, layers = game.kinds.values(), [layer for asset in game.assets.values() for layer in asset.layers]
    known: dict[str, Collection[str]] = {
        "kind": game.kinds,
        "action": [action.name for kind in kinds for action in kind.actions],
        "skill": game.skills,
        "state": [state.id for skill in game.skills.values() for state in skill.states],
        "phase": PHASES,
        "room_phase": game.match.phases,
        "zone": game.space.zones.by_name if game.space else (),
        "status": game.statuses,
        "stat": game.readers,
        "controller": [controller.name for kind in kinds for controller in kind.controllers],
        "layer": [layer.name for layer in layers],
        "clip": [clip for layer in layers for clip in layer.clips],
    }
    clip_events = [event.name for layer in layers for extras in layer.extras.values() for event in extras.events]
    for hook in (hook for hooks in game.code.hooks.values() for hook in hooks):
        known["name"] = clip_events if hook.moment == "clip_event" else game.code.messages
        # Services are named in a server's settings, so the server checks these names when it starts.
        known["service"] = hook.filters.get("service", ())
        for what, names in hook.filters.items():
            for name in names:
                if name not in known[what]:
                    yield _problem_at(
                        hook.callback.function, f"{hook.callback.name}: {unknown(what, name, known[what])}"
                    )


def unasked_services(code: Code) -> Iterator[Problem]:
    """Warn of each `on_answer` filter that names a service which the code never asks, as a misspelling would."""
    hooks = code.hooks.get("answer", ())
    nodes = [node for source in code.sources.values() for node in ast.walk(ast.parse(source))] if hooks else []
    asked: set[str] = set()
    for call in (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "ask"):
        if not (call.args and isinstance(call.args[0], ast.Constant)):
            return  # The code works the name out as it runs, so it may ask any service.
        asked.add(str(call.args[0].value))
    for hook in hooks:
        for name in hook.filters.get("service", ()):
            if name not in asked:
                advice = suggest(name, sorted(asked)) if asked else "call it with ctx.ask"
                message = f"{hook.callback.name}: nothing asks the service {quote(name)}; {advice}"
                yield replace(_problem_at(hook.callback.function, message), severity="warning")
