"""Loads and runs scenarios.

A scenario is a test that a designer writes in YAML. It names a game, lists commands to send on given ticks, and lists
events that must and must not follow. It runs in a room with no server.

Scenarios have one command of their own, `look`. It produces a `state` event with the state of an actor or of the room,
so that a scenario can check state as well as events.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Final

from pydantic import Field, TypeAdapter, ValidationError, WithJsonSchema

from castline.game.expressions.fractions import read_fraction
from castline.game.loading import load_game
from castline.game.models.fields import AS_NUMBER, Model, Scope, keys_of
from castline.game.problems import FileError, Problem, unknown
from castline.game.read.document import Document, Location, read_document
from castline.game.read.validation import validate
from castline.game.specs.game import Game
from castline.host.replication.visibility import SightView
from castline.protocol import limits
from castline.protocol.commands import COMMAND_FIELDS
from castline.protocol.errors import Refusal
from castline.protocol.events import EVENT_FIELDS, ROOM_STATE_FIELDS, STATE_FIELDS, Event, public_state
from castline.sim.commands.lookup import find_actor
from castline.sim.room import Room
from castline.sim.state.shown import actor_state, room_state

_FIELDS_BY_COMMAND: Final = {**COMMAND_FIELDS, "look": ("do", "actor", "as")}
_FIELDS_BY_EVENT: Final = {**EVENT_FIELDS, "state": (*STATE_FIELDS, *ROOM_STATE_FIELDS, "as", "withheld")}
_FIELDS_OF_ANY_EVENT: Final = tuple(dict.fromkeys(field for fields in _FIELDS_BY_EVENT.values() for field in fields))
_DURATION_FIELDS: Final = ("playback_time", "transition_time")
_TICK: Final = TypeAdapter[int](Annotated[int, Field(ge=0), AS_NUMBER])


class ScenarioModel(Model):
    """The top level of a scenario file.

    A top-level key that begins with `x-` is skipped, so it is a place to keep YAML anchors.
    """

    game: Annotated[Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]})]
    """The path of the game file, relative to the scenario's folder. The game itself may be written here in place of a
    path.
    """
    ticks: Annotated[int, Field(ge=1, le=limits.SCENARIO_TICKS), AS_NUMBER]
    """How many ticks to run. The first tick is 0."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63), AS_NUMBER] = 0
    """The seed for the room's random numbers."""
    commands: list[dict[str, Any]] = []
    """The commands to send, as in `{tick: 3, do: use, actor: ana, skill: slash}`. Each has the `tick` on which it is
    sent.

    A duration in a command may be a fraction such as `4/60`. A command that fails gives an `error` event, and the
    scenario goes on.
    """
    expect: list[dict[str, Any]] = []
    """Patterns that must each match at least one event, as in `{tick: 18, event: phase, phase: active}`."""
    never: list[dict[str, Any]] = []
    """Patterns that must not match any event."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        return {key: value for key, value in data.items() if not key.startswith("x-")}


@dataclass(frozen=True, slots=True)
class Scenario:
    """A validated scenario with its game loaded. The document supplies line numbers for messages."""

    document: Document
    game: Game
    model: ScenarioModel

    def run(self) -> Iterator[Event]:
        """Play the scenario in a new room, and yield every event."""
        commands: dict[int, list[dict[str, Any]]] = {}
        for written in self.model.commands:
            command = _with_fractions_read(written)
            commands.setdefault(_TICK.validate_python(command.pop("tick")), []).append(command)
        room = Room(self.game, self.model.seed)
        for tick in range(self.model.ticks):
            due = commands.get(tick, [])
            yield from room.step([command for command in due if command["do"] != "look"])
            yield from (
                _look(room, command.get("actor"), command.get("as")) for command in due if command["do"] == "look"
            )

    def warnings(self) -> Iterator[Problem]:
        """Yield a warning for each command or `never` pattern whose tick comes after the scenario's end."""
        for key in ("commands", "never"):
            for index, item in enumerate(getattr(self.model, key)):
                if "tick" in item and _TICK.validate_python(item["tick"]) >= self.model.ticks:
                    message = (
                        f"this is never reached: the scenario ends with tick {self.model.ticks - 1}; raise 'ticks'"
                    )
                    yield self.document.problem((key, index), message, "warning")


def _with_fractions_read(written: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of a command in which each duration that was written as a fraction is a number."""
    command = dict(written)
    for field in _DURATION_FIELDS:
        if field in command:
            with suppress(ValueError):  # The room refuses the text, as it does any other invalid value.
                command[field] = read_fraction(command[field])
    return command


def _look(room: Room, actor_id: object, viewer_id: object) -> Event:
    """Answer a `look` command. With a viewer, the state holds only what that actor's player would be sent."""
    if actor_id is None:
        return {"tick": room.tick, "event": "state", "actor": None, **room_state(room)}
    try:
        viewer = None if viewer_id is None else find_actor(room, str(viewer_id))
        actor = find_actor(room, str(actor_id), viewer)
        state = actor_state(actor)
        if viewer is not None and viewer is not actor:
            withheld = [stat for stat in state["stats"] if stat in room.game.private_stats]
            state = {**SightView(room, viewer.side).state(public_state(state, withheld)), "withheld": withheld}
        return {"tick": room.tick, "event": "state", **state, **({} if viewer is None else {"as": viewer.id})}
    except Refusal as refusal:
        return {"tick": room.tick, "event": "error", "actor": str(actor_id), "do": "look", **refusal.fields()}


def load_scenario(path: Path) -> Scenario:
    """Load a scenario file and its game. Raise FileError with the errors in both."""
    document = read_document(path)
    if "format" in keys_of(document.data) and "game" not in document.data:
        message = "this is a game, not a scenario; a scenario has 'game', 'ticks' and 'commands'"
        raise FileError([document.problem((), message)])
    misspellings = islice(_misspellings(document.data), limits.PROBLEMS_SHOWN + 1)
    problems = [document.problem(location, message) for location, message in misspellings]
    try:
        game = _game_of(document)
    except FileError as error:
        problems += error.problems
    model = validate(ScenarioModel, document, also=problems)
    assert game is not None
    return Scenario(document, game, model)


def _game_of(document: Document) -> Game | None:
    if "game" not in keys_of(document.data):
        return None
    source = document.data["game"]
    if isinstance(source, dict):
        return load_game(document.section("game")).game
    if not isinstance(source, str) or not source.isprintable():
        raise FileError([document.problem(["game"], "must be the path of a game file, or the game itself")])
    try:
        return load_game(document.path.parent / source).game
    except FileError as error:
        # An error such as a missing game file has no line number, so it is reported at the scenario's `game` key.
        raise FileError(
            problem if problem.line else document.problem(["game"], f"{problem.file}: {problem.message}")
            for problem in error.problems
        ) from None


def _misspellings(data: Any) -> Iterator[tuple[Location, str]]:
    """Yield an error for each unknown command, event or field name in a scenario, and for each invalid tick.

    Names are checked here because a `never` pattern with a misspelt field would match nothing, and so always pass. The
    other values in a command are checked by the room, when the command runs.
    """
    for key in ("commands", "expect", "never"):
        items = data.get(key) if isinstance(data, dict) else None
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if isinstance(item, dict):
                faults = _command_faults(item) if key == "commands" else _pattern_faults(item)
                yield from (((key, index, field), message) for field, message in (*faults, *_tick_faults(item)))


def _command_faults(command: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield from ((field, "is missing") for field in ("tick", "do") if field not in command)
    if "do" in command:
        yield from _name_faults(command, "do", "command", _FIELDS_BY_COMMAND, ("tick",))


def _pattern_faults(pattern: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if "event" in pattern:
        yield from _name_faults(pattern, "event", "event", _FIELDS_BY_EVENT, ("tick", "event", "actor"))
    else:
        yield from _field_faults(pattern, ("tick", "event", "actor", *_FIELDS_OF_ANY_EVENT))


def _name_faults(
    item: dict[str, Any], key: str, what: str, fields: dict[str, tuple[str, ...]], common: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    name = str(item[key])
    if name in fields:
        yield from _field_faults(item, (*common, *fields[name]))
    else:
        yield key, unknown(what, name, fields)


def _field_faults(item: dict[str, Any], known: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    return ((field, unknown("key", field, known)) for field in item if field not in known)


def _tick_faults(item: dict[str, Any]) -> Iterator[tuple[str, str]]:
    try:
        _TICK.validate_python(item.get("tick", 0))
    except ValidationError:
        yield "tick", "must be a whole number, 0 or more"
