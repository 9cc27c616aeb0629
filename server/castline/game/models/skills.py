"""Skills and their states."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from castline.game.fields import (
    AS_NUMBER,
    Formula,
    Model,
    Name,
    Seconds,
    StatName,
    Text,
    Unique,
    WritableStatName,
    declared,
    unique_by,
)
from castline.game.models.effects import EffectModel
from castline.game.models.scripts import Step
from castline.game.problems import quote
from castline.protocol import limits

HOLD = "hold"
SCRIPT = "script"


def _lasts_with_run(effect: EffectModel) -> EffectModel:
    if effect.set is not None or effect.duration is not None or effect.to != "self":
        raise ValueError("'while_casting' takes only 'add' or 'multiply' on its owner, with no 'for'")
    return effect


def _seconds_or_word(value: Any, as_seconds: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(value, str) and value.isalpha():
        if value not in (HOLD, SCRIPT):
            raise ValueError(f"must be seconds, 'hold' or 'script', not {quote(value)}")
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
    active: Annotated[
        Seconds, WrapValidator(_seconds_or_word, json_schema_input_type=Seconds | Literal["hold", "script"])
    ] = 0
    """Seconds; or `hold`, to last until the skill is stopped; or `script`, to last as long as its script."""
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
    script: Step | None = None
    """Runs for as long as the run; with `active: script`, from the start of that phase, which it ends."""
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

    @model_validator(mode="after")
    def _has_its_scripts(self) -> Self:
        if any(str(state.active) == SCRIPT and state.script is None for state in self.resolved_states("")):
            raise ValueError("'active: script' needs a 'script' to wait for")
        return self

    def resolved_states(self, skill: str) -> list[StateModel]:
        inherited = {key: getattr(self, key) for key in StateKeys.model_fields}
        return [
            state.model_copy(update={key: inherited[key] for key in inherited if key not in state.model_fields_set})
            for state in self.states or [StateModel.model_construct(id=skill)]
        ]
