"""The game file as it is written. The docstrings become the JSON Schema's descriptions, which editors show."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from castline.game.fields import (
    AS_NUMBER,
    CASTING,
    ActionName,
    Formula,
    Model,
    Name,
    NewStatName,
    Period,
    Scope,
    Seconds,
    SkillName,
    StatName,
    StatValue,
    Text,
    Unique,
    VariableName,
    WritableStatName,
    declared,
    keys_of,
    shorthand,
    unique_by,
)
from castline.game.problems import quote
from castline.protocol import limits

ANY = "any"
EXIT = "exit"
HOLD = "hold"


class EffectModel(Model):
    """Changes a stat: by one of add, set and multiply."""

    stat: WritableStatName
    add: Formula | None = None
    set: Formula | None = None
    multiply: Formula | None = None
    duration: Seconds | None = Field(None, alias="for")
    """Makes it a modifier that lasts this many seconds; with `every`, says for how long it repeats."""
    every: Period | None = None
    """Adds to the base once every this many seconds."""
    condition: Formula = Field(True, alias="if")
    """Nothing happens unless this holds as the effect lands."""
    to: Literal["self", "target"] = "self"

    def operation(self) -> tuple[str, str | float]:
        return self._operations()[0]

    def _operations(self) -> list[tuple[str, str | float]]:
        written = ("add", self.add), ("set", self.set), ("multiply", self.multiply)
        return [(operation, amount) for operation, amount in written if amount is not None]

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if len(self._operations()) != 1:
            raise ValueError("an effect takes exactly one of 'add', 'set' and 'multiply'")
        if self.every is not None and (self.add is None or self.duration is None):
            raise ValueError("'every' goes with 'add', and with a 'for' that says how long it repeats")
        if self.set is not None and self.duration is not None:
            raise ValueError("'set' changes the base for good, so it takes no 'for'; use 'add' or 'multiply'")
        return self


def _lasts_with_run(effect: EffectModel) -> EffectModel:
    if effect.set is not None or effect.duration is not None or effect.to != "self":
        raise ValueError("'while_casting' takes only 'add' or 'multiply' on its owner, with no 'for'")
    return effect


def _seconds_or_hold(value: Any, as_seconds: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(value, str) and value.isalpha():
        if value != HOLD:
            raise ValueError(f"must be seconds or 'hold', not {quote(value)}")
        return value
    return as_seconds(value)


class AnimationModel(Model):
    """The clip that a run enters."""

    layer: Name
    clip: Name
    fade: Seconds = 0
    """Seconds to blend in, and to blend out when the run has ended."""
    controller: Name | None = None
    """The actor's first, if not given."""


class StateKeys(Model):
    windup: Seconds = 0
    active: Annotated[Seconds, WrapValidator(_seconds_or_hold, json_schema_input_type=Seconds | Literal["hold"])] = 0
    """Seconds, or `hold` to last until the skill is stopped."""
    recovery: Seconds = 0
    occupies: Unique[Annotated[Name, declared("channel")]] = []
    """The channels that a run holds."""
    on_conflict: Literal["deny", "queue", "preempt"] = "deny"
    """What a use does when one of its channels is held."""
    priority: Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER), AS_NUMBER] = 0
    queue_window: Seconds = 0.5
    """How long a queued request waits."""
    input_buffer: Seconds = 0
    """How long a use made while this state runs is remembered."""
    combo_window: Seconds = 0.5
    """How long the skill stays on the next state once this one is idle."""
    interruptible_transition: bool = False
    """Whether a higher priority may cut in after this state."""
    cost: dict[WritableStatName, Formula] = {}
    """Taken from the base at the start, and never refunded."""
    requires: Formula = True
    animation: AnimationModel | None = None
    while_casting: list[Annotated[EffectModel, AfterValidator(_lasts_with_run)]] = []
    """Modifiers that last as long as the run."""
    on_start: list[EffectModel] = []
    on_active: list[EffectModel] = []
    on_end: list[EffectModel] = []
    on_interrupt: list[EffectModel] = []


class StateModel(StateKeys):
    """One step of a combo. A key given here replaces the skill's whole."""

    id: Name


class SkillModel(StateKeys):
    name: Text | None = None
    icon: Text | None = None
    description: Text | None = None
    cooldown: Seconds = 0
    """Counted from the start of the first state."""
    ignores: Unique[StatName] = []
    """Interrupt stats that neither block nor interrupt it."""
    auto_repeat: bool = False
    """A key that is held starts it whenever it can."""
    states: Annotated[list[StateModel], Field(min_length=1), unique_by("id")] | None = None
    """The steps of a combo."""

    def resolved_states(self, skill: str) -> list[StateModel]:
        inherited = {key: getattr(self, key) for key in StateKeys.model_fields}
        return [
            state.model_copy(update={key: inherited[key] for key in inherited if key not in state.model_fields_set})
            for state in self.states or [StateModel.model_construct(id=skill)]
        ]


class ClipModel(Model):
    length: Seconds = 0
    loop: bool = False
    speed: Annotated[float, Field(ge=0, le=1000), AS_NUMBER] = 1


class TransitionModel(Model):
    source: Annotated[Name, declared("clip", ANY)] = Field(alias="from")
    """A clip of this layer, or `any`."""
    to: Annotated[Name, declared("clip", EXIT)]
    """A clip of this layer, or `exit`."""
    when: Formula = True
    exit_time: Annotated[float, Field(ge=0, le=limits.SECONDS), AS_NUMBER] | None = None
    """How far the clip must have played, in clip lengths."""
    duration: Seconds = 0
    """Seconds of blend."""
    offset: Seconds = 0
    """Seconds into the new clip at which it starts."""
    interruptible: bool = False
    name: Name | None = None

    @model_validator(mode="after")
    def _any_has_no_exit_time(self) -> Self:
        if self.source == ANY and self.exit_time is not None:
            raise ValueError("a transition from 'any' takes no 'exit_time'")
        return self


def _clip_name(name: str) -> str:
    if name in (ANY, EXIT):
        raise ValueError(f"{name!r} has its own meaning in transitions, so it cannot name a clip")
    return name


class LayerModel(Model):
    name: Name
    weight: Annotated[float, Field(ge=0, le=limits.NUMBER), AS_NUMBER] = 1
    entry: Annotated[Name, declared("clip")] | None = None
    """The first clip, if not given."""
    clips: Annotated[dict[Annotated[Name, AfterValidator(_clip_name)], ClipModel], Field(min_length=1)]
    transitions: list[TransitionModel] = []

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        scope["clip"] = dict.fromkeys(keys_of(data.get("clips")))
        return data

    def entry_clip(self) -> str:
        return self.entry or next(iter(self.clips))


class AssetModel(Model):
    """An animation state machine."""

    skeleton: Name | None = None
    """If given, it fits only kinds with the same one."""
    variables: dict[VariableName, StatValue] = {}
    """Stats that an actor gets, if it lacks them, when this is connected."""
    layers: Annotated[list[LayerModel], unique_by("name")] = []


class StatModel(Model):
    start: StatValue = 0
    min: StatValue = -limits.NUMBER
    max: StatValue = limits.NUMBER

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"'min' ({self.min:g}) is above 'max' ({self.max:g})")
        return self


class CounterModel(Model):
    """Fires when its condition goes from false to true."""

    when: Formula
    effects: list[EffectModel] = []


class ActionModel(Model):
    inputs: Unique[Name] | None = None
    """The action's own name, if not given."""
    states: dict[StatName, bool] = {}
    """The action is valid while each stat is non-zero (true) or zero (false)."""
    stat: WritableStatName | None = None
    """A stat that follows the action's value."""


class RepeatModel(Model):
    skill: SkillName
    every: Period
    stop_after: Seconds | None = None


class ActivatorsModel(Model):
    keys: dict[SkillName, ActionName] = {}
    """Skill to action."""
    slots: list[ActionName] = []
    """The nth action uses the actor's nth skill."""
    buttons: Unique[SkillName] = []
    """The skills that a player may name in `use` and `stop`."""
    repeat: list[RepeatModel] = []


class ControllerModel(Model):
    asset: Annotated[Name, declared("controller asset")] | None = None
    fps: Annotated[int, Field(ge=0, le=120), AS_NUMBER] = 0
    """Updates a second; 0 is every tick."""
    speed: Annotated[float, Field(ge=0.01, le=5), AS_NUMBER] = 1
    enabled: bool = True


class KindModel(Model):
    """A kind of actor."""

    stats: dict[NewStatName, Annotated[StatModel, shorthand("start", StatModel | float | bool)]] = {}
    interrupt_stats: Unique[StatName] = []
    """While one is non-zero, it blocks and interrupts every skill that does not ignore it."""
    counters: list[CounterModel] = []
    actions: dict[Name, ActionModel] = {}
    skills: Unique[SkillName] = []
    activators: ActivatorsModel = ActivatorsModel.model_construct()
    skeleton: Name | None = None
    controllers: dict[Name, Annotated[ControllerModel, shorthand("asset", ControllerModel | str)]] = {}

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        scope["action"] = dict.fromkeys(keys_of(data.get("actions")))
        return data


def _format(value: Any) -> int:
    if isinstance(value, bool) or value not in (1, "1"):
        raise ValueError(f"this version of Castline reads format 1, not {quote(value)}")
    return 1


class GameModel(Model):
    """A Castline game."""

    format: Annotated[Literal[1], BeforeValidator(_format)]
    name: Name
    tick_rate: Annotated[int, Field(ge=1, le=120), AS_NUMBER] = 30
    player: Annotated[Name, declared("kind")] | None = None
    """The kind that a joining player gets; the first, if not given."""
    bindings: dict[Annotated[Name, declared("input")], list[Name]] = {}
    """Input to keys and buttons: defaults for clients."""
    channels: Unique[Name] = []
    skills: dict[Name, SkillModel] = {}
    controllers: dict[Name, AssetModel] = {}
    actors: Annotated[dict[Name, KindModel], Field(min_length=1)]

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        kinds, assets = _maps_in(data.get("actors")), _maps_in(data.get("controllers"))
        stats = [stat for kind in kinds for stat in keys_of(kind.get("stats"))]
        variables = [variable for asset in assets for variable in keys_of(asset.get("variables"))]
        scope["stat"] = dict.fromkeys([*stats, *variables, CASTING])
        scope["input"] = dict.fromkeys(name for kind in kinds for name in _inputs_in(kind.get("actions")))
        scope["channel"] = dict.fromkeys(_names_in(data.get("channels")))
        for what, key in ("skill", "skills"), ("controller asset", "controllers"), ("kind", "actors"):
            scope[what] = dict.fromkeys(keys_of(data.get(key)))
        return {key: value for key, value in data.items() if not key.startswith("x-")}


# These read data that is not checked yet, so they pass over whatever has the wrong shape.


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
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **GameModel.model_json_schema(),
        "title": "Castline game",
        "patternProperties": {"^x-": {"description": "Skipped: a place for YAML anchors."}},
    }
