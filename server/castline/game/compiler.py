"""Compiles a checked game file into what runs."""

from collections.abc import Iterable
from typing import Any

from castline.game import specs
from castline.game.callbacks import Code
from castline.game.compiled_parts import compile_call, compile_match, compile_rule, effects_of, stats_of
from castline.game.expressions import Expression
from castline.game.fields import CASTING
from castline.game.models.actors import ActionModel, ActivatorsModel, KindModel
from castline.game.models.controllers import ANY, AssetModel, LayerModel
from castline.game.models.game import GameModel
from castline.game.models.skills import HOLD, SCRIPT, SkillModel, StateModel
from castline.game.parser import parse
from castline.protocol import limits
from castline.protocol.clips import Clip
from castline.protocol.clock import EPSILON, ticks

# Under the right hand first, since the left is on WASD in most games.
_SPARE_KEYS = (*(f"Key{letter}" for letter in "JKLUIOHNMPYB"), *(f"Digit{digit}" for digit in "1234567890"))


def compile_game(model: GameModel, code: Code, source: dict[str, Any]) -> specs.Game:
    return _Compiler(model).game(code, source)


class _Compiler:
    def __init__(self, model: GameModel) -> None:
        self._model = model
        stats = [stat for kind in model.actors.values() for stat in kind.stats]
        variables = [variable for asset in model.controllers.values() for variable in asset.variables]
        self._readers = dict.fromkeys([CASTING, *stats, *variables], specs.REPORT)
        self._watched_variables: set[str] = set()
        self._sites = 0
        self._restless_sites = 0
        self._skills = {name: self._skill(name, skill) for name, skill in model.skills.items()}
        self._assets = {name: self._asset(name, asset) for name, asset in model.controllers.items()}

    def game(self, code: Code, source: dict[str, Any]) -> specs.Game:
        model = self._model
        for hook in code.hooks.get("stat", ()):
            self._watch([stat for stat in self._readers if hook.takes({"stat": stat})], specs.HOOKS)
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
            watched_variables=frozenset(self._watched_variables),
            has_bots=any(kind.rules for kind in kinds.values()),
            has_fates=any(kind.fates for kind in kinds.values()),
            match=compile_match(model.room, model.tick_rate),
            compositions={name: compile_call(step) for name, step in model.scripts.items()},
            code=code,
            source=source,
        )

    def _watched(self, source: str | float, reader: int) -> Expression:
        """Parses an expression that a sleeping actor must wake for."""
        self._sites += 1
        parsed = parse(source, self._sites)
        self._watched_variables.update(parsed.room_values)
        if parsed.is_random or parsed.kinds or any(it not in self._model.room.variables for it in parsed.room_values):
            self._restless_sites += 1
        self._watch(parsed.own_stats, reader)
        self._watch(parsed.target_stats, specs.WATCHERS)
        return parsed.expression

    def _watch(self, stats: Iterable[str], reader: int) -> None:
        for stat in stats:
            self._readers[stat] |= reader

    def _ticks(self, seconds: float) -> int:
        return ticks(seconds, self._model.tick_rate)

    def _skill(self, name: str, model: SkillModel) -> specs.SkillSpec:
        before = self._restless_sites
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
            is_restless=self._restless_sites > before,
        )

    def _state(self, skill: str, index: int, model: StateModel) -> specs.StateSpec:
        rate, clip = self._model.tick_rate, model.animation
        active: float | str = model.active
        self._watch(model.cost, specs.BLOCKERS)
        return specs.StateSpec(
            skill=skill,
            id=model.id,
            index=index,
            windup=self._ticks(model.windup),
            active=0 if isinstance(active, str) else self._ticks(active),
            holds=active == HOLD,
            awaits_script=active == SCRIPT,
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
            script=compile_call(model.script) if model.script else None,
            while_casting=effects_of(model.while_casting, rate),
            on_start=effects_of(model.on_start, rate),
            on_active=effects_of(model.on_active, rate),
            on_end=effects_of(model.on_end, rate),
            on_interrupt=effects_of(model.on_interrupt, rate),
        )

    def _asset(self, name: str, model: AssetModel) -> specs.Asset:
        variables = {
            variable: specs.StatSpec(start, -limits.NUMBER, limits.NUMBER)
            for variable, start in model.variables.items()
        }
        before = self._restless_sites
        layers = tuple(self._layer(layer) for layer in model.layers)
        return specs.Asset(name, model.skeleton, variables, layers, is_restless=self._restless_sites > before)

    def _layer(self, model: LayerModel) -> specs.LayerSpec:
        clips = {
            name: Clip(name, float(clip.length), clip.loop and clip.length > EPSILON, float(clip.speed))
            for name, clip in model.clips.items()
        }
        leaving: dict[str, list[specs.Transition]] = {source: [] for source in (ANY, *clips)}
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
            from_any=tuple(leaving[ANY]),
            from_clip={name: tuple(leaving[name]) for name in clips},
        )

    def _kind(self, name: str, model: KindModel) -> specs.Kind:
        actions = tuple(_action(action, written, model.activators) for action, written in model.actions.items())
        self._watch(model.interrupt_stats, specs.SETTLE | specs.BLOCKERS)
        before = self._restless_sites
        return specs.Kind(
            name=name,
            stats=stats_of(model.stats),
            interrupt_stats=tuple(model.interrupt_stats),
            counters=tuple(
                specs.Counter(self._watched(it.when, specs.SETTLE), effects_of(it.effects, self._model.tick_rate))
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
            scripts=tuple(map(compile_call, model.scripts)),
            rules=tuple(compile_rule(rule, self._model) for rule in model.ai),
            fates=tuple(
                specs.Fate(command, self._watched(fate.when, specs.SETTLE), self._ticks(fate.after))
                for command, fate in (("respawn", model.respawn), ("despawn", model.despawn))
                if fate
            ),
            is_restless=self._restless_sites > before,
        )


def _action(name: str, model: ActionModel, activators: ActivatorsModel) -> specs.ActionSpec:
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
