"""Compiles stats, script steps and bot rules.

None of their expressions has to wake a sleeping actor, so none is tracked in `Dependencies`.
"""

import json
from collections.abc import Mapping
from typing import Any

from castline.game.code.callbacks import READY_PREFIX
from castline.game.compile.effects import formula, optional_formula
from castline.game.compile.space import points_of
from castline.game.expressions.parser import parse
from castline.game.models.actors import RuleModel
from castline.game.models.game import GameModel
from castline.game.models.scripts import StepModel
from castline.game.models.stats import RegenModel, StatModel
from castline.game.specs import game as specs
from castline.protocol import limits
from castline.protocol.clock import ticks


def stats_of(stats: Mapping[str, StatModel], tick_rate: int) -> dict[str, specs.StatSpec]:
    return {
        name: specs.StatSpec(
            float(stat.start),
            stat.min,
            limits.NUMBER if isinstance(stat.max, str) else stat.max,
            _regen(stat.regen, tick_rate) if stat.regen else None,
        )
        for name, stat in stats.items()
    }


def _regen(model: RegenModel, tick_rate: int) -> specs.Regen:
    drains = str(model.add).lstrip().startswith("-")
    return specs.Regen(formula(model.add), model.every, ticks(model.after, tick_rate), drains)


def bounded_by(stats: Mapping[str, StatModel]) -> dict[str, tuple[str, ...]]:
    """Map each stat to the stats whose `max` reads it."""
    bounded: dict[str, tuple[str, ...]] = {}
    for name, stat in stats.items():
        for read in dict.fromkeys(parse(stat.max).own_stats):
            bounded[read] = (*bounded.get(read, ()), name)
    return bounded


def compile_call(step: StepModel) -> specs.Call:
    """Compile a step to the name and arguments of a script. A key such as `wait` becomes a built-in script."""

    def built_in(name: str, **args: Any) -> specs.Call:
        return {"script": READY_PREFIX + name, "args": {**step.args, **args}}

    if step.sequence is not None:
        return built_in("Sequence", steps=list(map(compile_call, step.sequence)))
    if step.parallel is not None:
        return built_in("Parallel", steps=list(map(compile_call, step.parallel)))
    if step.wait is not None:
        return built_in("Wait", seconds=step.wait)
    if step.wait_until is not None:
        return built_in("WaitUntil", condition=_as_plain(step.wait_until))
    if step.apply is not None:
        # A `for` is typed as a number, so pydantic would warn of each that is a fraction or another expression.
        effects = [effect.model_dump(by_alias=True, exclude_unset=True, warnings=False) for effect in step.apply]
        return built_in("ApplyEffects", effects=_as_plain(effects))
    if step.press is not None:
        return built_in("PressInput", **step.press.model_dump())
    if step.set_clip is not None:
        return built_in("SetClip", **step.set_clip.model_dump())
    return {"script": step.script, "args": dict(step.args)}


def _as_plain(written: Any) -> Any:
    """Turn each `WithConstants` back into text, because a script's arguments are saved with the room."""
    return json.loads(json.dumps(written))


def compile_rule(model: RuleModel, game: GameModel) -> specs.Rule:
    names_kind = "target" in model.model_fields_set and model.target in game.actors
    return specs.Rule(
        skill=model.skill,
        gap=optional_formula(model.approach if model.retreat is None else model.retreat),
        retreats=model.retreat is not None,
        points=points_of(model.patrol or ([model.go_to] if isinstance(model.go_to, list) else [])),
        patrols=model.patrol is not None,
        wait=ticks(model.wait, game.tick_rate),
        leash=model.leash,
        finds_paths=model.pathfinding,
        within=_range_of(game, model.skill) if model.within is None else model.within,
        asks_of_target="target" in parse(model.when).other_actors,
        target="kind" if names_kind else model.target,
        kind=model.target if names_kind else None,
        when=formula(model.when),
        prefer=optional_formula(model.prefer, 0),
        every=model.every,
        weight=formula(model.weight),
        hold=ticks(model.hold, game.tick_rate),
    )


def _range_of(game: GameModel, skill: str | None) -> float | None:
    """Return the longest range among a skill's states, or None unless every state has a fixed range to a target.

    A bot need not look for targets beyond this distance.
    """
    states = game.skills[skill].resolved_states(skill) if skill else []
    ranges = [state.range for state in states if isinstance(state.range, float) and state.aim in (None, "target")]
    return max(ranges) if states and len(ranges) == len(states) else None
