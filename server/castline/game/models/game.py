"""The model for the top level of a game file, and the JSON Schema that is made from it."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from castline.game.expressions.constants import NO_CONSTANTS, Constants
from castline.game.models.actors import KindModel
from castline.game.models.controllers import AssetModel
from castline.game.models.fields import (
    AS_NUMBER,
    CASTING,
    PASSABLE,
    ConstantName,
    ConstantValue,
    Duration,
    KindName,
    Model,
    Name,
    Scope,
    TableName,
    Text,
    Unique,
    death_stat,
    declared,
    dig,
    frozen_stat,
    keys_of,
    one_or_more,
    scope_of,
    unused_stat,
)
from castline.game.models.match.pickups import PickupModel
from castline.game.models.match.room import RoomModel
from castline.game.models.scripts import Step
from castline.game.models.sheets import SheetModel
from castline.game.models.skills import SkillModel
from castline.game.models.space import AreaModel, ProjectileModel, SpaceModel, TeamModel, middles_of
from castline.game.models.statuses import StatusModel
from castline.game.problems import quote
from castline.protocol import limits
from castline.protocol.motion import KEY_INPUTS, STICK_INPUTS


def _format(value: Any) -> int:
    if isinstance(value, bool) or value not in (1, "1", 2, "2"):
        raise ValueError(f"this version of Castline reads formats 1 and 2, not {quote(value)}")
    return int(value)


def _within_tick_rate(send_rate: int, info: ValidationInfo) -> int:
    if send_rate > (tick_rate := info.data.get("tick_rate", send_rate)):
        raise ValueError(f"a room cannot send more often than it ticks; give at most the tick_rate, {tick_rate}")
    return send_rate


def _refuse_fraction(value: Any) -> Any:
    if isinstance(value, float):
        raise ValueError('put this version in quotes, as in "1.10", or it is read as a number, and 1.10 becomes 1.1')
    return value


def _as_map(value: Any) -> Any:
    """Read a list of team names as a map of teams that have all the defaults."""
    return dict.fromkeys(_names_in(value)) if isinstance(value, list) else value


_CONSTANT_VALUE = TypeAdapter[float](ConstantValue)

# Maps a category of the scope to the top-level key under which its names are declared.
_SECTIONS = {
    "skill": "skills",
    "controller asset": "controllers",
    "kind": "actors",
    "status": "statuses",
    "projectile": "projectiles",
    "area": "areas",
    "pickup": "pickups",
    "cooldown group": "cooldown_groups",
}


class GameModel(Model):
    """The top level of a game file.

    A top-level key that begins with `x-` is skipped, so it is a place to keep YAML anchors.
    """

    format: Annotated[Literal[1, 2], BeforeValidator(_format)]
    """The version of the file's defaults. Use 2 for a new game.

    The format selects the defaults of a few keys, and nothing else. Every key works in both formats.
    """
    name: Name
    """The game's name, which is shown to clients and reported with each match's result. On a server with several games,
    rooms and match requests choose a game by this name.
    """
    version: Annotated[Name, BeforeValidator(_refuse_fraction)] | None = None
    """Your own label for this version of the game, such as `"1.4"`. A client that says it was built for another version
    is refused with `wrong_version`. A client that states no version is admitted.
    """
    tick_rate: Annotated[int, Field(ge=1, le=120), AS_NUMBER] = 30
    """How many times a second each room runs a tick."""
    send_rate: Annotated[int, Field(ge=5), AS_NUMBER, AfterValidator(_within_tick_rate)] | None = None
    """How many times a second each room writes to its clients. A lower rate saves the server's CPU and adds delay.
    Clients still get every tick, several at a time. The default is `tick_rate`.
    """
    player: KindName | None = None
    """The kind of actor that a joining player gets. The default is the first kind."""
    bindings: dict[Annotated[Name, declared("input")], list[Name]] = {}
    """Maps each input to its default keys and buttons, as in `cast: [KeyQ, Mouse0]`. The server only passes these on to
    clients.

    An input that is not listed gets a free key, from `KeyJ` on. A body's movement gets WASD, the arrow keys, and a
    gamepad's `Axis0` and `Axis1`.
    """
    code: Text | None = None
    """The path of a Python file with scripts and hooks, relative to the game file."""
    include: Annotated[list[Text | SheetModel], one_or_more(Text | SheetModel)] = []
    """Other files that hold parts of the game. An entry is the path of a YAML file, or a map such as
    `{actors: monsters.csv}` for a spreadsheet. Paths are relative to the file that names them.

    An included YAML file takes any key of a game file, even `include`. The including file's own keys are merged over
    it. Two files that are included side by side may not define the same name differently.
    """
    constants: dict[ConstantName, ConstantValue] = {}
    """Named numbers, as in `reach: 2`. A constant may stand in any expression, and wherever a key takes a number. It
    may not have the name of a stat.
    """
    tables: dict[TableName, Annotated[list[ConstantValue], Field(min_length=1)]] = {}
    """Named lists of numbers, as in `cleave: [15, 22, 35]`. An expression reads an entry as `cleave[rank]`. The index
    counts from 1 and is rounded down, and an index beyond either end reads the entry at that end.
    """
    room: RoomModel = RoomModel.model_construct()
    """What each room does by itself: its variables, spawns, scripts and endings."""
    scripts: dict[Name, Step] = {}
    """Scripts that are composed from steps in the game file instead of being written in Python, by name."""
    channels: Unique[Name] = []
    """The names of the parts of an actor that its skills compete for, such as `hands` or `legs`. Only one run at a time
    can hold each channel.
    """
    tags: Unique[Name] = []
    """The labels that hits, effects and statuses may carry, such as `fire`. Immunities, cleanses and reactions select
    by these labels.
    """
    teams: Annotated[
        dict[Name, TeamModel], BeforeValidator(_as_map, json_schema_input_type=dict[str, TeamModel] | list[Name])
    ] = {}
    """The teams, by name. A list of names gives teams that have all the defaults.

    An actor's team is the one that its spawn, join or ticket names, or else its kind's `team`. A player who has neither
    is put on the joinable team with the fewest players. An actor with no team is everyone's enemy.
    """
    space: SpaceModel = SpaceModel.model_construct()
    """The arena in which bodies move: its bounds, its walls and how far bodies see."""
    cooldown_groups: dict[Name, Duration] = {}
    """Maps the name of each cooldown group to its cooldown. Using any skill in a group puts all of the group's skills
    on that cooldown.
    """
    skills: dict[Name, SkillModel] = {}
    """The skills, by id. A kind lists the skills that its actors have."""
    statuses: dict[Name, StatusModel] = {}
    """The statuses, by id. The `status` effect gives one to an actor."""
    projectiles: dict[Name, ProjectileModel] = {}
    """The projectiles, by name. The `launch` effect fires one."""
    areas: dict[Name, AreaModel] = {}
    """The areas, by name. The `area` effect makes one. An area may not have the same name as a projectile."""
    pickups: dict[Name, PickupModel] = {}
    """The pickups, by name. A pickup may not have the same name as a projectile or an area."""
    controllers: dict[Name, AssetModel] = {}
    """The controller assets, which are animation state machines, by name. A kind's `controllers` say which assets its
    actors play.
    """
    actors: Annotated[dict[Name, KindModel], Field(min_length=1)]
    """The kinds of actor, by name. A game needs at least one."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        """Add every game-wide name to `scope`, and drop the `x-` keys, which only hold YAML anchors."""
        scope["format"] = ["2" if data.get("format") in (2, "2") else "1"]
        kinds, assets = _maps_in(data.get("actors")), _maps_in(data.get("controllers"))
        stats = [stat for kind in kinds for stat in keys_of(kind.get("stats"))]
        variables = [variable for asset in assets for variable in keys_of(asset.get("variables"))]
        variables += [trigger for asset in assets for trigger in _names_in(asset.get("triggers"))]
        built_in = [death_stat(keys_of(kind.get("stats"))) for kind in kinds if kind.get("dies_when") is not None]
        if any(phase.get("frozen") for phase in _maps_in(dig(data, "room", "phases"))):
            built_in.append(frozen_stat([*stats, *variables]))
        scope["stat"] = dict.fromkeys([*stats, *variables, CASTING, *built_in])
        scope["read-only stat"] = [CASTING, *(stat for stat in built_in if stat not in (*stats, *variables))]
        scope["constant"] = _constants_in(data.get("constants"), data.get("tables"))
        scope["input"] = dict.fromkeys(name for kind in kinds for name in _inputs_in(kind.get("actions")))
        scope["channel"] = dict.fromkeys(_names_in(data.get("channels")))
        scope["room variable"] = dict.fromkeys(keys_of(dig(data, "room", "variables")))
        scope["zone"] = middles_of(dig(data, "space", "zones"), scope)
        points = dig(data, "space", "points")
        scope["point"] = points if isinstance(points, dict) else {}
        scope["phase"] = dict.fromkeys(keys_of(dig(data, "room", "phases")))
        layers = [layer for asset in assets if isinstance(listed := asset.get("layers"), list) for layer in listed]
        scope["layer"] = dict.fromkeys(str(dig(layer, "name")) for layer in layers)
        scope["clip of any layer"] = dict.fromkeys(clip for layer in layers for clip in keys_of(dig(layer, "clips")))
        for what, key in _SECTIONS.items():
            scope[what] = dict.fromkeys(keys_of(data.get(key)))
        for skill in scope["skill"]:
            states = dig(data, "skills", skill, "states")
            scope[f"state of {skill}"] = (
                [str(dig(state, "id")) for state in states] if isinstance(states, list) else [skill]
            )
        scope["tag"] = dict.fromkeys(_names_in(data.get("tags")))
        scope["team"] = dict.fromkeys(keys_of(_as_map(data.get("teams"))))
        scope["status or tag"] = dict.fromkeys([*scope["status"], *scope["tag"]])
        scope["team or kind"] = dict.fromkeys([*scope["team"], *scope["kind"]])
        scope["space"] = [name for name in scope["kind"] if "body" in keys_of(data["actors"][name])]
        if scope["space"]:
            scope["input"] = dict.fromkeys([*scope["input"], *STICK_INPUTS, *KEY_INPUTS])
        # A file with no `room` is read as if it had an empty one, which takes the defaults of the file's format.
        return {"room": None} | {key: value for key, value in data.items() if not key.startswith("x-")}

    def frozen_stats(self) -> tuple[str, ...]:
        """Return the built-in stat that a frozen phase sets, or nothing if the game has no such phase."""
        if not any(phase.frozen for phase in self.room.phases.values()):
            return ()
        return (frozen_stat(self._declared_stats()),)

    def passable_stats(self) -> tuple[str, ...]:
        """Return the built-in stat that shows when a solid body blocks nobody, or nothing if no kind needs it."""
        if not any(kind.body is not None and kind.body.is_solid_at_times() for kind in self.actors.values()):
            return ()
        return (unused_stat(PASSABLE, self._declared_stats()),)

    def _declared_stats(self) -> list[str]:
        stats = [stat for kind in self.actors.values() for stat in kind.stats]
        return [*stats, *(name for asset in self.controllers.values() for name in asset.starts())]

    def player_kinds(self) -> list[str]:
        """Return the kind that players start with, and then the others that they may choose."""
        chosen = [kind for phase in self.room.phases.values() for kind in phase.choose]
        return list(dict.fromkeys([self.player or next(iter(self.actors)), *chosen]))

    @field_validator("areas")
    @classmethod
    def _names_differ(cls, areas: dict[str, AreaModel], info: ValidationInfo) -> dict[str, AreaModel]:
        for name in areas:
            if name in scope_of(info)["projectile"]:
                raise ValueError(
                    f"{name!r} is a projectile too, and an area cannot share its name; rename one of the two"
                )
        return areas

    @field_validator("pickups")
    @classmethod
    def _pickups_fit(cls, pickups: dict[str, PickupModel], info: ValidationInfo) -> dict[str, PickupModel]:
        for name in pickups:
            if name in scope_of(info)["projectile"] or name in scope_of(info)["area"]:
                raise ValueError(f"{name!r} names a projectile or an area too; rename one of the two")
        if sum(len(pickup.at) for pickup in pickups.values()) > limits.PICKUP_POINTS:
            raise ValueError(f"the pickups are over the limit of {limits.PICKUP_POINTS:,} points in all")
        return pickups


# The next functions read unvalidated data. They skip whatever has the wrong type, and validation reports it.


def _constants_in(numbers: Any, tables: Any) -> Constants:
    """Read the constants and tables. A wrong value counts as 1, so that it is not reported at each of its uses too."""

    def number(written: Any) -> float:
        try:
            return _CONSTANT_VALUE.validate_python(written)
        except ValidationError:
            return 1.0

    if not numbers and not tables:
        return NO_CONSTANTS
    lists = {name: tables[name] if isinstance(tables[name], list) and tables[name] else [1] for name in keys_of(tables)}
    return Constants(
        {name: number(numbers[name]) for name in keys_of(numbers)},
        {name: list(map(number, entries)) for name, entries in lists.items()},
    )


def _maps_in(data: Any) -> list[dict[str, Any]]:
    return [data[key] for key in keys_of(data) if isinstance(data[key], dict)]


def _names_in(data: Any) -> list[str]:
    return [str(name) for name in data] if isinstance(data, list) else []


def _inputs_in(actions: Any) -> list[str]:
    inputs = []
    for name in keys_of(actions):
        listed = actions[name].get("inputs") if isinstance(actions[name], dict) else None
        inputs += [name] if listed is None else _names_in(listed)
    return inputs


def json_schema() -> dict[str, Any]:
    """Return the JSON Schema of a game file, which editors use for completion."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **GameModel.model_json_schema(),
        "title": "Castline game",
        "patternProperties": {"^x-": {"description": "Skipped: a place for YAML anchors."}},
    }
