"""Kinds of actor."""

from typing import Annotated, Any

from pydantic import Field

from castline.game.fields import (
    AS_NUMBER,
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
    Unique,
    WritableStatName,
    declared,
    keys_of,
    shorthand,
)
from castline.game.models.effects import EffectModel, Stat
from castline.game.models.scripts import Step

CURRENT = "current"
SELF = "self"
ANYONE = "any"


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


class FateModel(Model):
    when: Formula
    after: Seconds = 0
    """For how long the condition must go on holding."""


class RuleModel(Model):
    """Something that a bot may do. Of the rules that are due and possible, one is picked by weight."""

    skill: SkillName
    target: Annotated[Name, declared("kind", CURRENT, SELF, ANYONE)] = CURRENT
    """A kind to choose among; or `any` other actor, the `current` target, or `self`."""
    when: Formula = True
    """Tested with each candidate as `target`."""
    prefer: Formula = 0
    """The candidate for which this is highest is chosen; at random on a tie."""
    every: Period = 0.5
    weight: Formula = 1
    hold: Seconds = 0
    """How long the key stays down."""


class KindModel(Model):
    """A kind of actor."""

    stats: dict[NewStatName, Stat] = {}
    interrupt_stats: Unique[StatName] = []
    """While one is non-zero, it blocks and interrupts every skill that does not ignore it."""
    counters: list[CounterModel] = []
    actions: dict[Name, ActionModel] = {}
    skills: Unique[SkillName] = []
    activators: ActivatorsModel = ActivatorsModel.model_construct()
    skeleton: Name | None = None
    controllers: dict[Name, Annotated[ControllerModel, shorthand("asset", ControllerModel | str)]] = {}
    scripts: list[Step] = []
    """Started as it spawns."""
    ai: list[RuleModel] = []
    """Plays any actor of this kind that is not a player's."""
    respawn: Annotated[FateModel, shorthand("when", FateModel | str)] | None = None
    """When it starts afresh, keeping its id and its player."""
    despawn: Annotated[FateModel, shorthand("when", FateModel | str)] | None = None

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        scope["action"] = dict.fromkeys(keys_of(data.get("actions")))
        return data
