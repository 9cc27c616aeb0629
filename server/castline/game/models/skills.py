"""The models for skills and their states.

A skill has one state, or several that form a combo. A run is one use of one state, and goes through the phases windup,
active and recovery.
"""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from castline.game.models.client_data import ClientData
from castline.game.models.effects import EffectModel, HitModel, RunEffects
from castline.game.models.fields import (
    AS_NUMBER,
    ChannelName,
    Duration,
    Formula,
    LengthFormula,
    Model,
    Name,
    Period,
    Seconds,
    Share,
    SkillName,
    StatName,
    Text,
    Unique,
    WritableStatName,
    check_has_space,
    declared,
    number_or_formula,
    one_or_more,
    scope_of,
    unique_by,
)
from castline.game.models.scripts import Step
from castline.game.problems import UnknownName, quote
from castline.protocol import limits

HOLD = "hold"
SCRIPT = "script"


def until_of(phase: object) -> str | None:
    """Return EVENT if a phase is written as `until EVENT`, and otherwise None."""
    return phase.removeprefix("until ").strip() if isinstance(phase, str) and phase.startswith("until ") else None


def _phase_validator(*words: str) -> WrapValidator:
    """Make the validator for a phase, which takes seconds, an expression, `until EVENT` or one of `words`."""

    def check(value: Any, as_seconds: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        if value in words or until_of(value):
            return value
        is_known = isinstance(value, str) and any(value in scope_of(info)[what] for what in ("stat", "constant"))
        if words and isinstance(value, str) and value.isalpha() and not is_known:
            *choices, last = "seconds", *map(repr, words)
            raise ValueError(f"must be {', '.join(choices)} or {last}, not {quote(value)}")
        return number_or_formula(value, as_seconds, info)

    return WrapValidator(check, json_schema_input_type=Seconds | str)


def _states_exist(branches: dict[str, str], info: ValidationInfo) -> dict[str, str]:
    for skill, state in branches.items():
        if state not in (known := scope_of(info)[f"state of {skill}"]):
            raise UnknownName(f"state of {skill!r}:", state, known)
    return branches


class CancelModel(Model):
    """A window of time in which another skill may cut a run short, as a dodge cancels the end of an attack.

    The run is interrupted with the reason `cancelled`. If the state's `next` names the other skill, the run ends
    normally instead, and the combo goes on.
    """

    into: Annotated[Unique[SkillName], one_or_more(Name)]
    """The skills that may cut the run short. A use of one of them that is already waiting starts when the
    window opens.
    """
    during: Literal["windup", "active", "recovery"] = "recovery"
    """The phase in which the window opens."""
    after: Seconds = 0
    """How long after the start of that phase the window opens."""
    duration: Seconds | None = Field(None, alias="for")
    """How long the window stays open. The default is until the phase ends."""


class AnimationModel(Model):
    """The clip that an actor plays when a run starts."""

    layer: Name
    """The animation layer that plays the clip."""
    clip: Name
    """The name of the clip, which is one of that layer's `clips`."""
    fade: Seconds = 0
    """The time taken to blend into the clip, and to blend out of it once the run has ended."""
    controller: Name | None = None
    """The controller that plays the clip. The default is the actor's first controller."""


class ConditionModel(Model):
    """One condition of a skill's `requires` or `breaks_when`, with the words that explain it to the player."""

    condition: Formula
    """The expression to test."""
    message: Text | None = None
    """What the player is told while this condition keeps the skill from starting, such as `The magazine is full`."""


_FORMULA: TypeAdapter[str | float] = TypeAdapter(Formula)
_CONDITION_LIST = TypeAdapter(Annotated[list[ConditionModel], Field(min_length=1)])


def _conditions(value: Any, info: ValidationInfo) -> str | float | list[ConditionModel]:
    """Validate a plain expression, which stays as it is, or else a condition or a list of conditions."""
    if isinstance(value, dict):
        return [ConditionModel.model_validate(value, context=info.context)]
    if isinstance(value, list):
        return _CONDITION_LIST.validate_python(value, context=info.context)
    return _FORMULA.validate_python(value, context=info.context)


Conditions = Annotated[
    str | float | list[ConditionModel],
    PlainValidator(_conditions, json_schema_input_type=str | float | bool | ConditionModel | list[ConditionModel]),
]


class StateKeys(Model):
    """The keys of a state. A skill takes them too, as the defaults for all of its states."""

    windup: Annotated[Seconds, _phase_validator(HOLD)] = 0
    """The length of the first phase, in which the skill is being prepared.

    With `hold`, the windup charges until the skill is stopped, and expressions read the seconds held as `self.held`.
    With `until NAME`, the phase lasts until the next clip event of that name in `animation`. `until end` waits for the
    end of the clip.

    An expression is evaluated as the run starts, and a clip that does not loop is then stretched to fit the run. A
    fraction such as `4/60` counts as an expression here, unless one of the state's phases has an `until`.
    """
    active: Annotated[Seconds, _phase_validator(HOLD, SCRIPT)] = 0
    """The length of the second phase, in which the skill takes effect. It takes the same forms as `windup`.

    With `hold`, the phase lasts until the skill is stopped, such as by releasing its key. `self.held` counts this hold
    too. Only one of `windup` and `active` may be `hold`. With `script`, the phase lasts as long as the state's
    `script`.
    """
    recovery: Annotated[Seconds, _phase_validator()] = 0
    """The length of the last phase, in which the skill is over but still holds its channels. It takes the same forms as
    `windup`, except for `hold`.
    """
    min_hold: Seconds = 0
    """The shortest time for which a `hold` phase lasts. A stop that comes earlier waits until then."""
    max_hold: Seconds | None = None
    """The time after which a `hold` phase ends by itself. The default is no limit."""
    speed: Formula = 1
    """Makes the run faster or slower. It divides the lengths of the phases, pulses and cancel windows, and multiplies
    the speed of the clip.
    """
    occupies: Unique[ChannelName] = []
    """The channels that a run holds from its start to its end. Two runs of one actor cannot hold the same channel."""
    on_conflict: Literal["deny", "queue", "preempt"] = "deny"
    """What happens to a use when another run holds a channel that it needs. `deny` refuses the use. `queue` makes it
    wait for the channel. `preempt` interrupts the other run if that run's `priority` is lower, and otherwise refuses
    the use.
    """
    priority: Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER), AS_NUMBER] = 0
    """Decides which waiting use starts first, and which runs a use with `on_conflict: preempt` may interrupt. The
    higher number wins.
    """
    queue_window: Seconds = 0.5
    """The longest time for which a queued use waits before it is refused."""
    input_buffer: Seconds = 0
    """How long a use of the skill is remembered if it comes while this state is still running. The use starts when the
    run ends. With 0, such a use is refused.
    """
    combo_window: Seconds = 0.5
    """How long after this state ends a use continues the combo. A later use starts the combo from its first state."""
    interruptible_transition: bool = False
    """Whether a waiting skill of higher priority may start between this state and the next one of the combo."""
    cost: dict[WritableStatName, Formula] = {}
    """Maps each stat to an amount that is taken from its base when the run starts, as in `{mana: 10}`. The skill cannot
    start if the actor has too little. Costs are never refunded.
    """
    requires: Conditions = True
    """A condition that must hold for the run to start, such as `target and target.hp > 0`.

    To tell the player what is missing, write `{condition: ammo < 30, message: The magazine is full}`. In a list of such
    maps, every condition must hold, and the player is told the message of the first that does not.
    """
    animation: AnimationModel | None = None
    """The clip that the actor plays when the run starts."""
    script: Step | None = None
    """A script that lasts as long as the run.

    With `active: script`, the script starts with the active phase instead, and the phase ends when the script does.
    """
    next: Annotated[dict[SkillName, Name], AfterValidator(_states_exist)] | None = None
    """Where the combo goes next. With `next: {heavy: finisher}`, using `heavy` within `combo_window` plays its
    `finisher` state.

    Starting one of the listed skills closes the window for the others. `next: {}` ends the combo. The default is the
    next state in the list.
    """
    cancel: Annotated[list[CancelModel], one_or_more(CancelModel)] = []
    """The windows of time in which other skills may cut the run short."""
    breaks_when: Conditions = False
    """While this holds, the state cannot start, and a run in its windup or active phase is interrupted with the reason
    `broken`. It takes messages as `requires` does. In a list, any one condition is enough.
    """
    aim: Literal["direction", "target", "point", "movement"] | None = None
    """What the body turns towards as the run starts.

    `direction` is the way that the body faces, or towards the use's `at`. `movement` is the way that the stick points.
    `target` is the run's target. `point` is the first that exists of the use's `at`, the point that the actor aims at,
    its target, and straight ahead.

    The default is `target` if there is a `range` or `line_of_sight`, and otherwise `direction`.
    """
    range: LengthFormula | None = None
    """The greatest distance at which the skill works. With `aim: target`, the skill cannot start if its target is
    farther off. With `aim: point`, a point that is farther off is pulled in to this distance. The default is no limit.
    """
    line_of_sight: bool = False
    """If true, walls block the skill. With `aim: target`, the skill cannot start if its target is behind a wall. With
    `aim: point`, a point behind a wall is pulled in to the wall.
    """
    checks_reach: Literal["start", "hold", "always"] = "start"
    """For how long a target must stay within `range` and `line_of_sight`.

    With `start`, the target is tested only as the run starts. With `hold`, a held skill is also interrupted as `broken`
    if its target goes out of reach before the hold is over. With `always`, any skill is interrupted in that way until
    its recovery begins.
    """
    pace: Share = 0
    """The share of its speed that the body keeps while the run holds the body's `moves_with` channel. With 0, the body
    cannot walk.
    """
    hit: HitModel | None = None
    """A hit that is tested on every tick of the active phase, or once if that phase has no length. It lands on each
    victim once per run.
    """
    every: Period | None = None
    """The time between pulses during the active phase. It goes with `on_pulse`."""
    while_casting: RunEffects = []
    """Modifiers and statuses that the skill's user has for as long as the run lasts. Each is an `add`, a `multiply` or
    a `status`, with no `for`.
    """
    while_windup: RunEffects = []
    """Modifiers and statuses that the user has during the windup, written as in `while_casting`."""
    while_active: RunEffects = []
    """Modifiers and statuses that the user has during the active phase, written as in `while_casting`."""
    while_recovery: RunEffects = []
    """Modifiers and statuses that the user has during the recovery, written as in `while_casting`."""
    on_pulse: list[EffectModel] = []
    """The effects that are applied at each multiple of `every` during the active phase."""
    on_start: list[EffectModel] = []
    """The effects that are applied when the run starts, after its cost is paid."""
    on_active: list[EffectModel] = []
    """The effects that are applied when the active phase begins."""
    on_end: list[EffectModel] = []
    """The effects that are applied when the run ends without being interrupted."""
    on_interrupt: list[EffectModel] = []
    """The effects that are applied when the run is interrupted."""


class StateModel(StateKeys):
    """One step of a combo.

    A state takes from its skill each key that it leaves out. A key that the state gives replaces the skill's value
    whole, so lists and maps are never merged.
    """

    id: Name
    """The state's name, which events report and `next` refers to."""

    def held_phase(self) -> str | None:
        """Return the name of the phase that is written as `hold`, if there is one."""
        return next((phase for phase in ("windup", "active") if getattr(self, phase) == HOLD), None)


def _check_state(state: StateModel, info: ValidationInfo) -> None:
    if str(state.active) == SCRIPT and state.script is None:
        raise ValueError("'active: script' lasts until a script ends, so name that script in 'script'")
    if str(state.windup) == str(state.active) == HOLD:
        raise ValueError("only one of 'windup' and 'active' may be 'hold'; give the other a number of seconds")
    if (state.min_hold or state.max_hold is not None) and not state.held_phase():
        raise ValueError("'min_hold' and 'max_hold' limit a held phase, so they need 'windup: hold' or 'active: hold'")
    if state.max_hold is not None and state.min_hold > state.max_hold:
        raise ValueError(f"'min_hold' ({state.min_hold:g}) is above 'max_hold' ({state.max_hold:g})")
    if bool(state.on_pulse) != (state.every is not None):
        raise ValueError(
            "'on_pulse' and 'every' need each other: 'on_pulse' lists the effects, and 'every' is the seconds "
            "between pulses"
        )
    if state.aim in ("direction", "movement") and (state.range is not None or state.line_of_sight):
        raise ValueError(
            "'range' and 'line_of_sight' work only with 'aim: target' or 'aim: point'; remove them, or change 'aim'"
        )
    if state.aim or state.range is not None or state.line_of_sight:
        check_has_space(info)


class SkillModel(StateKeys):
    """Something that an actor can use, such as an attack or a spell.

    Each use is a run, which goes through three phases: windup, active and recovery. A combo lists its steps under
    `states`. A state inherits the skill's timing, cost, effects and other keys, unless it gives its own.
    """

    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {"checks_reach": "hold"}

    extends: Name | None = None
    """Another skill whose keys this one starts from. Maps merge by key, any other value replaces the inherited one,
    and `null` takes an inherited key away.
    """
    name: Text | None = None
    """A name for display, which is passed on to clients. The default is the skill's id."""
    icon: Text | None = None
    """The name or URL of an icon, which is passed on to clients."""
    description: Text | None = None
    """A description for display, which is passed on to clients."""
    data: ClientData = {}
    """Any values that clients need for the skill, such as a sound. The server only passes them on."""
    cooldown: Duration = 0
    """How long after a use starts the skill can be used again. In a combo, only the first state starts the cooldown and
    waits for it. With `charges`, this is the time that each charge takes to come back.
    """
    charges: Annotated[int, Field(ge=1, le=1000), AS_NUMBER] | None = None
    """How many uses the skill can store. Spent charges come back one at a time, each after one `cooldown`."""
    rate: Formula | None = None
    """How many times a second the skill can be used, in place of `cooldown` and `charges`. Fractions of a tick carry
    over, so a held key keeps the exact rate, up to one use a tick.
    """
    cooldown_groups: Annotated[Unique[Annotated[Name, declared("cooldown group")]], one_or_more(Name)] = []
    """The groups that the skill is in, which are names from the top-level `cooldown_groups`. A use puts every skill of
    each group on that group's cooldown.
    """
    cooldown_window: Seconds = 0
    """A use that comes at most this long before the cooldown ends is queued instead of refused."""
    toggle: bool = False
    """If true, a second use ends the skill's hold, and releasing the key does not. Each state then needs a phase that
    is `hold`.
    """
    ignores: Unique[StatName] = []
    """The interrupt stats that neither block nor interrupt this skill."""
    auto_repeat: bool = False
    """If true, holding the key down starts the skill again whenever it can start."""
    predict: bool = True
    """If false, a player's client waits for the server before it shows a use of the skill. The client is then not sent
    the skill's expressions or effects either.
    """
    states: Annotated[list[StateModel], Field(min_length=1), unique_by("id")] | None = None
    """The steps of a combo, in order. The default is one state, whose id is the skill's."""

    @model_validator(mode="after")
    def _keys_agree(self, info: ValidationInfo) -> Self:
        if self.rate is not None and (self.cooldown or self.charges):
            raise ValueError(
                "a skill with a 'rate' cannot also have a 'cooldown' or 'charges'; remove one or the other"
            )
        if self.charges and not self.cooldown:
            raise ValueError("'charges' needs a 'cooldown', which is the time that each charge takes to come back")
        states = self.resolved_states("")
        if self.toggle and not all(state.held_phase() for state in states):
            raise ValueError("'toggle' needs 'active: hold', so that the skill stays on until it is used again")
        for state in states:
            _check_state(state, info)
        return self

    def resolved_states(self, skill: str) -> list[StateModel]:
        """Return the states, each with the keys that it inherits from the skill filled in.

        A skill that lists no states has a single state, whose id is `skill`.
        """
        inherited = {key: getattr(self, key) for key in StateKeys.model_fields}
        return [
            state.model_copy(update={key: inherited[key] for key in inherited if key not in state.model_fields_set})
            for state in self.states or [StateModel.model_construct(id=skill)]
        ]
