"""Compiles skills, their states and their cooldown groups."""

from castline.game.compile.dependencies import Dependencies
from castline.game.compile.effects import effects_of, formula, hit_of, optional_formula
from castline.game.compile.parts import compile_call
from castline.game.expressions.nodes import Constant
from castline.game.models.game import GameModel
from castline.game.models.skills import HOLD, SCRIPT, ConditionModel, SkillModel, StateModel
from castline.game.specs import game as specs
from castline.protocol.clock import NEVER, ticks

_TIMED_PHASES = ("windup", "active", "recovery")


def compile_skills(game: GameModel, dependencies: Dependencies) -> dict[str, specs.SkillSpec]:
    return _SkillCompiler(game, dependencies).compile()


def cooldown_groups(game: GameModel) -> dict[str, specs.CooldownGroup]:
    members: dict[str, list[str]] = {group: [] for group in game.cooldown_groups}
    for name, skill in game.skills.items():
        for group in skill.cooldown_groups:
            members[group].append(name)
    return {
        name: specs.CooldownGroup(formula(duration), tuple(members[name]))
        for name, duration in game.cooldown_groups.items()
    }


def _tethered_phases(model: StateModel) -> tuple[str, ...]:
    last = "active" if model.checks_reach == "always" else model.held_phase() if model.checks_reach == "hold" else None
    return () if last is None else _TIMED_PHASES[: _TIMED_PHASES.index(last) + 1]


class _SkillCompiler:
    """Compiles all the skills together, because a state's `next` and `cancel` may refer to other skills."""

    def __init__(self, game: GameModel, dependencies: Dependencies) -> None:
        self._game = game
        self._dependencies = dependencies
        self._states = {name: skill.resolved_states(name) for name, skill in game.skills.items()}
        windows = (window for states in self._states.values() for state in states for window in state.cancel)
        self._cancelling_skills = {skill for window in windows for skill in window.into}

    def compile(self) -> dict[str, specs.SkillSpec]:
        return {name: self._skill(name, skill) for name, skill in self._game.skills.items()}

    def _ticks(self, seconds: float) -> int:
        return ticks(seconds, self._game.tick_rate)

    def _skill(self, name: str, model: SkillModel) -> specs.SkillSpec:
        untracked_before, counts_before = self._dependencies.untracked_count, self._dependencies.zone_counts
        states = tuple(self._state(name, index, state) for index, state in enumerate(self._states[name]))
        cools = bool(model.cooldown or model.cooldown_groups) or model.rate is not None
        return specs.SkillSpec(
            id=name,
            name=name if model.name is None else model.name,
            icon=model.icon,
            description=model.description,
            data=model.data,
            cooldown=optional_formula(model.cooldown, 0),
            charges=model.charges,
            rate=optional_formula(model.rate),
            groups=tuple(model.cooldown_groups),
            cools=cools,
            cooldown_window=self._ticks(model.cooldown_window),
            varying_ranges=tuple(
                state.range
                for state in states
                if state.needs_reach and state.range is not None and not isinstance(state.range, Constant)
            ),
            ignores=tuple(model.ignores),
            auto_repeat=model.auto_repeat,
            toggle=model.toggle,
            is_predicted=model.predict,
            states=states,
            cuts_in=name in self._cancelling_skills,
            has_own_blockers=cools
            or any(state.cost or state.requires or state.breaks_when or state.needs_reach for state in states),
            is_restless=self._dependencies.untracked_count > untracked_before,
            counts_in_zones=self._dependencies.zone_counts > counts_before,
        )

    def _state(self, skill: str, index: int, model: StateModel) -> specs.StateSpec:
        dependencies, clip = self._dependencies, model.animation
        dependencies.track_stats(model.cost, specs.BLOCKERS)
        written = [getattr(model, phase) for phase in _TIMED_PHASES]
        written = [0.0 if length in (HOLD, SCRIPT) else length for length in written]
        has_formula = any(isinstance(length, str) for length in written)
        is_ranged = model.range is not None or model.line_of_sight
        aim = model.aim or ("target" if is_ranged else "direction")
        lasting = {phase: effects_of(getattr(model, f"while_{phase}")) for phase in _TIMED_PHASES}
        return specs.StateSpec(
            skill=skill,
            id=model.id,
            index=index,
            lengths={
                phase: 0 if has_formula else self._ticks(length)
                for phase, length in zip(_TIMED_PHASES, written, strict=True)
            },
            timing=(
                specs.Timing(
                    dict(zip(_TIMED_PHASES, map(formula, written), strict=True)), formula(model.speed), has_formula
                )
                if has_formula or model.speed != 1
                else None
            ),
            held_phase=model.held_phase(),
            min_hold=self._ticks(model.min_hold),
            max_hold=NEVER if model.max_hold is None else self._ticks(model.max_hold),
            awaits_script=str(model.active) == SCRIPT,
            occupies=tuple(model.occupies),
            on_conflict=model.on_conflict,
            priority=model.priority,
            queue_window=self._ticks(model.queue_window),
            input_buffer=self._ticks(model.input_buffer),
            combo_window=self._ticks(model.combo_window),
            interruptible_transition=model.interruptible_transition,
            next=self._next(skill, index, model),
            cancels=tuple(
                specs.CancelWindow(tuple(window.into), window.during, window.after, window.duration)
                for window in model.cancel
            ),
            cost=tuple((stat, dependencies.track(amount, specs.BLOCKERS)) for stat, amount in model.cost.items()),
            requires=() if model.requires is True else self._conditions(model.requires, specs.BLOCKERS, True),
            breaks_when=(
                self._conditions(model.breaks_when, specs.SETTLE | specs.BLOCKERS, False) if model.breaks_when else ()
            ),
            aim=aim,
            range=(
                dependencies.track_unless(model.range, None, specs.BLOCKERS)
                if aim == "target" and isinstance(model.range, str)
                else optional_formula(model.range)
            ),
            line_of_sight=model.line_of_sight,
            needs_reach=aim == "target",
            tethered_phases=_tethered_phases(model) if is_ranged and aim == "target" else (),
            pace=float(model.pace),
            hit=hit_of(model.hit) if model.hit else None,
            every=model.every,
            animation=specs.Animation(clip.controller, clip.layer, clip.clip, float(clip.fade)) if clip else None,
            script=compile_call(model.script) if model.script else None,
            while_casting=effects_of(model.while_casting),
            while_in={phase: effects for phase, effects in lasting.items() if effects},
            on_start=effects_of(model.on_start),
            on_active=effects_of(model.on_active),
            on_pulse=effects_of(model.on_pulse),
            on_end=effects_of(model.on_end),
            on_interrupt=effects_of(model.on_interrupt),
        )

    def _conditions(
        self, written: str | float | list[ConditionModel], reader: int, is_actors_target: bool
    ) -> tuple[specs.Condition, ...]:
        if not isinstance(written, list):
            written = [ConditionModel.model_construct(condition=written)]
        return tuple(
            specs.Condition(
                self._dependencies.track(model.condition, reader, is_actors_target=is_actors_target), model.message
            )
            for model in written
        )

    def _next(self, skill: str, index: int, model: StateModel) -> dict[str, int]:
        """Map each skill to the index of the state that it plays if it is used next in the combo."""
        if model.next is None:
            return {skill: index + 1} if index + 1 < len(self._states[skill]) else {}
        indexes = {name: [other.id for other in self._states[name]].index(state) for name, state in model.next.items()}
        # Index 0 is left out, because a skill starts from its first state anyway.
        return {name: step for name, step in indexes.items() if step}
