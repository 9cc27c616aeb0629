"""Compiles the parts of a game that no sleeping actor has to watch: effects, scripts, bots and the match."""

from collections.abc import Iterable, Mapping
from math import floor
from typing import Any

from castline.game import specs
from castline.game.callbacks import READY_PREFIX
from castline.game.models.actors import RuleModel
from castline.game.models.effects import EffectModel, StatModel
from castline.game.models.game import GameModel
from castline.game.models.match import RoomModel, SpawnModel
from castline.game.models.scripts import StepModel
from castline.game.parser import parse
from castline.protocol.clock import EPSILON, ticks


def stats_of(stats: Mapping[str, StatModel]) -> dict[str, specs.StatSpec]:
    return {name: specs.StatSpec(float(it.start), it.min, it.max) for name, it in stats.items()}


def effects_of(effects: Iterable[EffectModel], tick_rate: int) -> tuple[specs.Effect, ...]:
    return tuple(_effect(effect, tick_rate) for effect in effects)


def _effect(model: EffectModel, tick_rate: int) -> specs.Effect:
    operation, amount = model.operation()
    seconds, every = model.duration, model.every
    return specs.Effect(
        stat=model.stat,
        operation=operation,
        amount=parse(amount).expression,
        condition=None if model.condition is True else parse(model.condition).expression,
        to=model.to,
        lasts=None if seconds is None or every else ticks(seconds, tick_rate),
        every=every,
        times=floor((seconds + EPSILON) / every) if seconds and every else 0,
    )


def compile_call(step: StepModel) -> specs.Call:
    def ready(name: str, **args: Any) -> specs.Call:
        return {"script": READY_PREFIX + name, "args": {**step.args, **args}}

    if step.sequence is not None:
        return ready("Sequence", steps=list(map(compile_call, step.sequence)))
    if step.parallel is not None:
        return ready("Parallel", steps=list(map(compile_call, step.parallel)))
    if step.wait is not None:
        return ready("Wait", seconds=step.wait)
    if step.wait_until is not None:
        return ready("WaitUntil", condition=step.wait_until)
    if step.apply is not None:
        return ready("ApplyEffects", effects=[it.model_dump(by_alias=True, exclude_unset=True) for it in step.apply])
    if step.press is not None:
        return ready("PressInput", **step.press.model_dump())
    if step.set_clip is not None:
        return ready("SetClip", **step.set_clip.model_dump())
    return {"script": step.script, "args": dict(step.args)}


def compile_rule(model: RuleModel, game: GameModel) -> specs.Rule:
    names_kind = "target" in model.model_fields_set and model.target in game.actors
    return specs.Rule(
        skill=model.skill,
        target="kind" if names_kind else model.target,
        kind=model.target if names_kind else None,
        when=parse(model.when).expression,
        prefer=parse(model.prefer).expression,
        every=model.every,
        weight=parse(model.weight).expression,
        hold=ticks(model.hold, game.tick_rate),
    )


def compile_match(model: RoomModel, tick_rate: int) -> specs.MatchSpec:
    return specs.MatchSpec(
        variables=stats_of(model.variables),
        scripts=tuple(map(compile_call, model.scripts)),
        spawners=tuple(_spawner(spawn, tick_rate) for spawn in model.spawns),
        endings=tuple((parse(ending.when).expression, ending.outcome) for ending in model.ends_when),
    )


def _spawner(model: SpawnModel, tick_rate: int) -> specs.Spawner:
    return specs.Spawner(
        kind=model.kind,
        actor=model.actor,
        count=parse(model.count).expression,
        after=model.after,
        every=model.every,
        times=model.times,
        condition=parse(model.condition).expression,
        variables=tuple((name, parse(value).expression) for name, value in model.variables.items()),
        effects=effects_of(model.effects, tick_rate),
    )
