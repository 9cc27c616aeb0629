"""Compiles a checked game file into what runs."""

from collections.abc import Iterable
from math import floor
from typing import Any

from pydantic import TypeAdapter, ValidationError

from castline.game import models, specs
from castline.game.document import format_location
from castline.game.expressions import Expression
from castline.game.fields import CASTING, ReadOnlyStat
from castline.game.parser import parse
from castline.game.problems import UnknownName
from castline.game.validation import complaints
from castline.protocol import limits
from castline.protocol.clips import Clip
from castline.protocol.clock import EPSILON, ticks
from castline.protocol.errors import Refusal

# Under the right hand first, since the left is on WASD in most games.
_SPARE_KEYS = (*(f"Key{letter}" for letter in "JKLUIOHNMPYB"), *(f"Digit{digit}" for digit in "1234567890"))
_EFFECTS = TypeAdapter(list[models.EffectModel])


def compile_game(model: models.GameModel) -> specs.Game:
    return _Compiler(model).game()


def compile_effects(game: specs.Game, data: list[dict[str, Any]]) -> tuple[specs.Effect, ...]:
    """For the `apply` command."""
    try:
        return _effects(_EFFECTS.validate_python(data, context={"stat": game.readers}), game.tick_rate)
    except ValidationError as error:
        fault = error.errors()[0]
        message = f"{format_location(['effects', *fault['loc']])}: {next(complaints(fault))}"
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, UnknownName) and cause.what == "stat":
            raise Refusal("unknown_stat", message) from None
        raise Refusal("read_only" if isinstance(cause, ReadOnlyStat) else "invalid", message) from None


def _effects(effects: Iterable[models.EffectModel], tick_rate: int) -> tuple[specs.Effect, ...]:
    return tuple(_effect(effect, tick_rate) for effect in effects)


def _effect(model: models.EffectModel, tick_rate: int) -> specs.Effect:
    operation, amount = model.operation()
    seconds, every = model.duration, model.every
    return specs.Effect(
        stat=model.stat,
        operation=operation,
        amount=parse(amount).expression,
        condition=None if model.condition is True else parse(model.condition).expression,
        to_target=model.to == "target",
        lasts=None if seconds is None or every else ticks(seconds, tick_rate),
        every=every,
        times=floor((seconds + EPSILON) / every) if seconds and every else 0,
    )


class _Compiler:
    def __init__(self, model: models.GameModel) -> None:
        self._model = model
        stats = [stat for kind in model.actors.values() for stat in kind.stats]
        variables = [variable for asset in model.controllers.values() for variable in asset.variables]
        self._readers = dict.fromkeys([CASTING, *stats, *variables], specs.REPORT)
        self._skills = {name: self._skill(name, skill) for name, skill in model.skills.items()}
        self._assets = {name: self._asset(name, asset) for name, asset in model.controllers.items()}

    def game(self) -> specs.Game:
        model = self._model
        kinds = {name: self._kind(name, kind) for name, kind in model.actors.items()}
        player = kinds[model.player or next(iter(kinds))]
        return specs.Game(
            name=model.name,
            tick_rate=model.tick_rate,
            player=player,
            bindings=_bindings(model.bindings, player.inputs),
            channels=tuple(model.channels),
            skills=self._skills,
            assets=self._assets,
            kinds=kinds,
            readers=self._readers,
            watches_targets=any(readers & specs.WATCHERS for readers in self._readers.values()),
        )

    def _watched(self, source: str | float, reader: int) -> Expression:
        """Parses an expression that a sleeping actor must wake for."""
        parsed = parse(source)
        self._watch(parsed.own_stats, reader)
        self._watch(parsed.target_stats, specs.WATCHERS)
        return parsed.expression

    def _watch(self, stats: Iterable[str], reader: int) -> None:
        for stat in stats:
            self._readers[stat] |= reader

    def _ticks(self, seconds: float) -> int:
        return ticks(seconds, self._model.tick_rate)

    def _skill(self, name: str, model: models.SkillModel) -> specs.SkillSpec:
        states = tuple(self._state(name, index, state) for index, state in enumerate(model.resolved_states(name)))
        return specs.SkillSpec(
            id=name,
            name=name if model.name is None else model.name,
            icon=model.icon,
            description=model.description,
            cooldown=self._ticks(model.cooldown),
            ignores=tuple(model.ignores),
            auto_repeat=model.auto_repeat,
            states=states,
            has_own_blockers=model.cooldown > 0 or any(state.cost or state.requires for state in states),
        )

    def _state(self, skill: str, index: int, model: models.StateModel) -> specs.StateSpec:
        rate, clip = self._model.tick_rate, model.animation
        holds = isinstance(model.active, str)
        self._watch(model.cost, specs.BLOCKERS)
        return specs.StateSpec(
            skill=skill,
            id=model.id,
            index=index,
            windup=self._ticks(model.windup),
            active=0 if holds else self._ticks(model.active),
            holds=holds,
            recovery=self._ticks(model.recovery),
            occupies=tuple(model.occupies),
            on_conflict=model.on_conflict,
            priority=model.priority,
            queue_window=self._ticks(model.queue_window),
            input_buffer=self._ticks(model.input_buffer),
            combo_window=self._ticks(model.combo_window),
            interruptible_transition=model.interruptible_transition,
            cost=tuple((stat, self._watched(amount, specs.BLOCKERS)) for stat, amount in model.cost.items()),
            requires=None if model.requires is True else self._watched(model.requires, specs.BLOCKERS),
            animation=specs.Animation(clip.controller, clip.layer, clip.clip, float(clip.fade)) if clip else None,
            while_casting=_effects(model.while_casting, rate),
            on_start=_effects(model.on_start, rate),
            on_active=_effects(model.on_active, rate),
            on_end=_effects(model.on_end, rate),
            on_interrupt=_effects(model.on_interrupt, rate),
        )

    def _asset(self, name: str, model: models.AssetModel) -> specs.Asset:
        variables = {
            variable: specs.StatSpec(start, -limits.NUMBER, limits.NUMBER)
            for variable, start in model.variables.items()
        }
        return specs.Asset(name, model.skeleton, variables, tuple(self._layer(layer) for layer in model.layers))

    def _layer(self, model: models.LayerModel) -> specs.LayerSpec:
        clips = {
            name: Clip(name, float(clip.length), clip.loop and clip.length > EPSILON, float(clip.speed))
            for name, clip in model.clips.items()
        }
        leaving: dict[str, list[specs.Transition]] = {source: [] for source in (models.ANY, *clips)}
        for transition in model.transitions:
            leaving[transition.source].append(
                specs.Transition(
                    name=transition.name or f"{transition.source}->{transition.to}",
                    source=transition.source,
                    to=clips.get(transition.to),
                    when=self._watched(transition.when, specs.TRANSITIONS),
                    exit_time=transition.exit_time,
                    duration=float(transition.duration),
                    offset=float(transition.offset),
                    interruptible=transition.interruptible,
                )
            )
        return specs.LayerSpec(
            name=model.name,
            weight=float(model.weight),
            entry=clips[model.entry_clip()],
            clips=clips,
            from_any=tuple(leaving[models.ANY]),
            from_clip={name: tuple(leaving[name]) for name in clips},
        )

    def _kind(self, name: str, model: models.KindModel) -> specs.Kind:
        actions = tuple(_action(action, written, model.activators) for action, written in model.actions.items())
        self._watch(model.interrupt_stats, specs.SETTLE | specs.BLOCKERS)
        return specs.Kind(
            name=name,
            stats={stat: specs.StatSpec(float(it.start), it.min, it.max) for stat, it in model.stats.items()},
            interrupt_stats=tuple(model.interrupt_stats),
            counters=tuple(
                specs.Counter(self._watched(it.when, specs.SETTLE), _effects(it.effects, self._model.tick_rate))
                for it in model.counters
            ),
            inputs=tuple(dict.fromkeys(name for action in actions for name in action.inputs)),
            actions=actions,
            skills=tuple(self._skills[skill] for skill in model.skills),
            buttons=tuple(model.activators.buttons),
            repeats=tuple(
                specs.Repeat(it.skill, it.every, None if it.stop_after is None else self._ticks(it.stop_after))
                for it in model.activators.repeat
            ),
            skeleton=model.skeleton,
            controllers=tuple(
                specs.ControllerSpec(controller, self._assets.get(it.asset or ""), it.fps, float(it.speed), it.enabled)
                for controller, it in model.controllers.items()
            ),
        )


def _action(name: str, model: models.ActionModel, activators: models.ActivatorsModel) -> specs.ActionSpec:
    return specs.ActionSpec(
        name=name,
        inputs=(name,) if model.inputs is None else tuple(model.inputs),
        states=tuple(model.states.items()),
        stat=model.stat,
        keys=tuple(skill for skill, action in activators.keys.items() if action == name),
        slots=tuple(slot for slot, action in enumerate(activators.slots) if action == name),
    )


def _bindings(written: dict[str, list[str]], inputs: Iterable[str]) -> dict[str, list[str]]:
    taken = {key for keys in written.values() for key in keys}
    spare = ([key] for key in _SPARE_KEYS if key not in taken)
    return {name: written[name] if name in written else next(spare, []) for name in inputs} | written
