"""Finds things that a game file allows but that the designer almost certainly did not intend."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from castline.game.code.callbacks import Code
from castline.game.expressions.nodes import AllOnesWorld, Subject
from castline.game.expressions.parser import parse
from castline.game.models.actors import KindModel
from castline.game.models.controllers import AssetModel, LayerModel
from castline.game.models.effects import EffectModel
from castline.game.models.fields import ANY, CASTING
from castline.game.models.game import GameModel
from castline.game.models.scripts import StepModel
from castline.game.models.skills import AnimationModel, StateModel
from castline.game.problems import suggest
from castline.game.read.absent_actors import absent_actors
from castline.game.read.document import Finding, Location
from castline.game.read.match_warnings import granted_skills, match_warnings
from castline.game.read.space_warnings import space_warnings

# A clip is much longer than its run when it is both this many times as long and this many seconds longer.
_LONG_CLIP_RATIO = 1.5
_LONG_CLIP_SECONDS = 0.25
_EFFECT_KEYS = (
    "while_casting",
    "while_windup",
    "while_active",
    "while_recovery",
    "on_start",
    "on_active",
    "on_pulse",
    "on_end",
    "on_interrupt",
)


@dataclass(frozen=True, slots=True)
class _State:
    """A state of a skill. `model` has the keys inherited from the skill, and `written` has only the state's own."""

    skill: str
    model: StateModel
    written: StateModel | None
    index: int

    def location(self, key: str) -> Location:
        """Return where `key` is written: on the state, or on the skill that the state inherits it from."""
        if self.written and key in self.written.model_fields_set:
            return "skills", self.skill, "states", self.index, key
        return "skills", self.skill, key


def lint(game: GameModel, code: Code) -> list[Finding]:
    """Return the location and message of each warning about a game."""
    states = [
        _State(name, state, skill.states[index] if skill.states else None, index)
        for name, skill in game.skills.items()
        for index, state in enumerate(skill.resolved_states(name))
    ]
    granted = granted_skills(game)
    findings = [
        *_unreached_clips(game, states, code),
        *_unactivated_skills(game, code, granted),
        *_rules_without_skills(game, code, granted),
        *_animations(game, states),
        *_undrainable_bonuses(game, states),
        *_stats_that_kinds_lack(game),
        *_needless_ignores(game),
        *_rates_above_tick_rate(game),
        *_unreached_states(game, states),
        *_needless_always_sent(game),
        *absent_actors(game),
        *match_warnings(game, code),
        *space_warnings(game),
    ]
    return list(dict.fromkeys(findings))


def _steps(game: GameModel, states: list[_State]) -> list[StepModel]:
    """Return every script step in the game, including nested steps."""
    started = [*game.room.scripts, *(step for kind in game.actors.values() for step in kind.scripts)]
    started += [step for phase in game.room.phases.values() for step in phase.scripts]
    of_skills = [state.model.script for state in states if state.model.script]
    return [step for whole in (*game.scripts.values(), *started, *of_skills) for step in whole.steps()]


def _unreached_clips(game: GameModel, states: list[_State], code: Code) -> Iterator[Finding]:
    played: dict[str, list[str]] = {}
    for animation in (*(state.model.animation for state in states), *(step.set_clip for step in _steps(game, states))):
        if animation:
            played.setdefault(animation.layer, []).append(animation.clip)
    for name, asset in game.controllers.items():
        for index, layer in enumerate(asset.layers):
            by_code = filter(code.mentions, layer.clips)
            reached = _reachable(layer, [ANY, layer.entry_clip(), *by_code, *played.get(layer.name, [])])
            for clip in layer.clips:
                if clip not in reached and layer.follows is None:
                    message = (
                        f"nothing reaches the clip {clip!r}, so only the command set_state can play it; add a "
                        "transition to it, or name it in a skill's 'animation'"
                    )
                    yield ("controllers", name, "layers", index, "clips", clip), message


def _reachable(layer: LayerModel, starts: list[str]) -> set[str]:
    leads_to: dict[str, list[str]] = {}
    for transition in layer.transitions:
        leads_to.setdefault(transition.source, []).append(transition.to)
    reached: set[str] = set()
    while starts:
        reached.add(clip := starts.pop())
        starts += leads_to.pop(clip, [])
    return reached


def _named_by_activators(kind: KindModel) -> list[str]:
    activators = kind.activators
    return [
        *activators.keys,
        *activators.buttons,
        *(repeat.skill for repeat in activators.repeat),
        *(rule.skill for rule in kind.ai if rule.skill),
    ]


def _rules_without_skills(game: GameModel, code: Code, granted: set[str]) -> Iterator[Finding]:
    for name, kind in game.actors.items():
        for index, rule in enumerate(kind.ai):
            if rule.skill and rule.skill not in {*kind.skills, *granted} and not code.mentions(rule.skill):
                message = (
                    f"the kind {name!r} does not start with the skill {rule.skill!r}, so its bot cannot use it; "
                    "add it to the kind's 'skills'"
                )
                yield ("actors", name, "ai", index), message


def _unactivated_skills(game: GameModel, code: Code, granted: set[str]) -> Iterator[Finding]:
    kinds = game.actors.values()
    activated = {
        skill for kind in kinds for skill in (*_named_by_activators(kind), *kind.skills[: len(kind.activators.slots)])
    }
    if any(kind.activators.slots for kind in kinds):
        activated |= granted  # A granted skill may take the slot of one that was revoked.
    starting = {skill for kind in kinds for skill in kind.skills}
    has_spare_slot = any(len(kind.activators.slots) > len(kind.skills) for kind in kinds)
    # A skill that is only there to be extended needs no way to be used.
    activated |= {skill.extends for skill in game.skills.values() if skill.extends and skill.extends not in starting}
    for skill in game.skills:
        # A skill that no kind starts with may be meant to fill a spare slot later, through add_skill.
        if skill not in activated and (skill in starting or not has_spare_slot) and not code.mentions(skill):
            message = (
                f"nothing activates the skill {skill!r}; list it in a kind's 'activators', under 'keys', 'buttons' "
                "or 'repeat', or give it a slot"
            )
            yield ("skills", skill), message


def _animations(game: GameModel, states: list[_State]) -> Iterator[Finding]:
    users: dict[str, dict[str, KindModel]] = {}
    for name, kind in game.actors.items():
        for skill in (*kind.skills, *_named_by_activators(kind)):
            users.setdefault(skill, {})[name] = kind
    for state in states:
        if animation := state.model.animation:
            for complaint in _animation_complaints(game, state.model, animation, users.get(state.skill, {})):
                yield state.location("animation"), complaint


def _animation_complaints(
    game: GameModel, state: StateModel, animation: AnimationModel, kinds: dict[str, KindModel]
) -> Iterator[str]:
    if not kinds and (missing := _missing_layer_or_clip(animation, list(game.controllers.values()))):
        yield f"no controller has {missing}"
    for name, kind in kinds.items():
        controller = kind.controllers.get(animation.controller or next(iter(kind.controllers), ""))
        if controller is None:
            wanted = animation.controller
            hint = f" {wanted!r}; {suggest(wanted, kind.controllers)}" if wanted else ""
            yield f"the clip {animation.clip!r} will not play: the kind {name!r} has no controller{hint}"
            continue
        assets = [game.controllers[controller.asset]] if controller.asset else []
        if missing := _missing_layer_or_clip(animation, assets):
            yield f"the controller of the kind {name!r} does not have {missing}"
            continue
        clip = next(layer for layer in assets[0].layers if layer.name == animation.layer).clips[animation.clip]
        if (
            clip.loop
            or not clip.speed
            or isinstance(clip.speed, str)
            or any(isinstance(length, str) for length in (state.windup, state.active, state.recovery))
        ):
            continue
        plays, runs = clip.lap() / abs(clip.speed) / controller.speed, state.windup + state.active + state.recovery
        if plays > runs * _LONG_CLIP_RATIO and plays > runs + _LONG_CLIP_SECONDS:
            yield (
                f"the clip {animation.clip!r} plays for {plays:g} s, much longer than the {runs:g} s run of "
                f"{state.id!r}, and will be cut off; lengthen the skill's phases, or raise the clip's 'speed'"
            )


def _missing_layer_or_clip(animation: AnimationModel, assets: list[AssetModel]) -> str | None:
    """Describe the layer or clip of an animation that none of `assets` has. Return None if one has both."""
    layers = [layer for asset in assets for layer in asset.layers]
    clips = [clip for layer in layers if layer.name == animation.layer for clip in layer.clips]
    if not clips:
        hint = suggest(animation.layer, [layer.name for layer in layers])
        return f"the layer {animation.layer!r} for the clip {animation.clip!r}; {hint}"
    if animation.clip not in clips:
        return f"the clip {animation.clip!r} on the layer {animation.layer!r}; {suggest(animation.clip, clips)}"
    return None


def _effects(game: GameModel, states: list[_State]) -> Iterator[tuple[Location, EffectModel]]:
    for state in states:
        for key in _EFFECT_KEYS:
            for index, effect in enumerate(getattr(state.model, key)):
                yield (*state.location(key), index), effect
        for index, effect in enumerate(state.model.hit.effects if state.model.hit else ()):
            yield (*state.location("hit"), "effects", index), effect
    for name, kind in game.actors.items():
        for number, counter in enumerate(kind.counters):
            for index, effect in enumerate(counter.effects):
                yield ("actors", name, "counters", number, "effects", index), effect


def _direction(effect: EffectModel) -> float:
    """Estimate whether an effect raises its stat (above 0) or lowers it (below 0), taking every stat to be 1."""
    operation, amount = effect.operation()
    parsed = parse(amount)
    target = Subject()
    target.values = dict.fromkeys(parsed.own_stats + parsed.target_stats, 1.0)
    value = parsed.expression.evaluate(target.values, target, AllOnesWorld())
    return {"add": value, "multiply": value - 1, "set": 0.0}[operation]


def _undrainable_bonuses(game: GameModel, states: list[_State]) -> Iterator[Finding]:
    """Find temporary bonuses to a stat that damage lowers. Damage changes only the base, so it never uses them up."""
    modifiers, drained = [], set()
    for location, effect in _effects(game, states):
        if effect.stat is None:
            continue
        if str(location[-2]).startswith("while_") or (effect.duration is not None and effect.every is None):
            modifiers.append((location, effect))
        elif effect.to != "room" and _direction(effect) < 0:
            drained.add(effect.stat)
    for location, effect in modifiers:
        if effect.stat in drained and effect.add is not None and _direction(effect) > 0:
            message = (
                f"this timed bonus on {effect.stat!r} cannot be drained: damage lowers only the stat's base value, "
                "and the bonus stays on top; make the bonus permanent, or keep it in a stat of its own"
            )
            yield location, message


def _stats_that_kinds_lack(game: GameModel) -> Iterator[Finding]:
    frozen_stats = game.frozen_stats()
    for name, kind in game.actors.items():
        assets = [game.controllers[controller.asset] for controller in kind.controllers.values() if controller.asset]
        has = {
            CASTING,
            *kind.death_stats(),
            *frozen_stats,
            *kind.stats,
            *(variable for asset in assets for variable in asset.starts()),
        }
        named: list[tuple[Location, str]] = [
            (("interrupt_stats", index), stat) for index, stat in enumerate(kind.interrupt_stats)
        ]
        for action, model in kind.actions.items():
            named += [(("actions", action, "states", stat), stat) for stat in model.states]
            named += [(("actions", action, "stat"), model.stat)] if model.stat else []
        for location, stat in named:
            if stat not in has:
                message = f"the kind {name!r} has no stat {stat!r}, so this stays at 0; add it to the kind's 'stats'"
                yield ("actors", name, *location), message


def _needless_ignores(game: GameModel) -> Iterator[Finding]:
    interrupting = {stat for kind in game.actors.values() for stat in (*kind.interrupt_stats, *kind.death_stats())}
    interrupting.update(game.frozen_stats())
    for name, skill in game.skills.items():
        for index, stat in enumerate(skill.ignores):
            if stat not in interrupting:
                message = (
                    f"{stat!r} is in no kind's interrupt_stats, so ignoring it does nothing; remove it from 'ignores'"
                )
                yield ("skills", name, "ignores", index), message


def _needless_always_sent(game: GameModel) -> Iterator[Finding]:
    for name, kind in game.actors.items():
        if kind.body and kind.body.always_sent and game.space.interest is None:
            message = "'always_sent' does nothing without 'space.interest', and does not lift the fog of war; remove it"
            yield ("actors", name, "body", "always_sent"), message


def _rates_above_tick_rate(game: GameModel) -> Iterator[Finding]:
    for name, skill in game.skills.items():
        if isinstance(rate := skill.rate, str) and not any(char.isalpha() for char in rate):
            rate = parse(rate).expression.evaluate({}, None, AllOnesWorld())
        if isinstance(rate, float) and rate > game.tick_rate:
            message = (
                f"a skill starts at most once a tick, so this is {game.tick_rate} a second in effect; lower "
                "'rate', or raise 'tick_rate'"
            )
            yield ("skills", name, "rate"), message


def _unreached_states(game: GameModel, states: list[_State]) -> Iterator[Finding]:
    named = {branch for state in states for branch in (state.model.next or {}).items()}
    for before, state in pairwise(states):
        if state.index and before.model.next is not None and (state.skill, state.model.id) not in named:
            message = (
                f"no 'next' leads to the state {state.model.id!r}, so the combo never reaches it; name it in "
                "another state's 'next'"
            )
            yield ("skills", state.skill, "states", state.index), message
