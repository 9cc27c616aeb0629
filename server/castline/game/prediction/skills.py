"""Writes a skill as rules, and notes each part of it that a client has to leave to the server."""

from collections.abc import Collection

from castline.game.expressions.nodes import Expression
from castline.game.prediction.effects import EffectRules, Rule
from castline.game.prediction.trees import Tree, Trees, Unknowable, all_of, any_of, number
from castline.game.specs.effects import Effects
from castline.game.specs.game import ControllerSpec, Kind, SkillSpec, StateSpec
from castline.protocol import limits

_PHASES = ("windup", "active", "recovery")
# A phase or a cooldown whose length the client cannot know lasts this long, which is until the server says otherwise.
_UNTIL_TOLD = int(limits.SECONDS)


class SkillRules:
    """Writes one skill of one actor. `gaps` then says which parts of the skill are not predicted, and why."""

    def __init__(self, skill: SkillSpec, kind: Kind, controllers: Collection[ControllerSpec], trees: Trees) -> None:
        self._skill = skill
        self._kind = kind
        self._controllers = controllers
        self._trees = trees
        self._game = trees.game
        self._server_blockers: dict[str, None] = {}
        self.gaps: dict[str, None] = {}

    def write(self, owned: Collection[str]) -> Rule:
        """Return the skill's rule. It names no skill other than those in `owned`."""
        skill = self._skill
        groups = [self._game.cooldown_groups[name] for name in skill.groups]
        rate = self._tree(skill.rate, "rate", None)
        has_unknown_rate = skill.rate is not None and rate is None
        return {
            "id": skill.id,
            "predicted": skill.is_predicted,
            "blocked": any_of(
                self._trees.stat(stat) for stat in self._kind.interrupt_stats if stat not in skill.ignores
            ),
            "cooldown": _UNTIL_TOLD if has_unknown_rate else self._tree(skill.cooldown, "cooldown", _UNTIL_TOLD) or 0,
            "rate": rate,
            "charges": skill.charges or 0,
            "groups": [
                [self._tree(group.duration, "cooldown group", _UNTIL_TOLD) or 0, member]
                for group in groups
                for member in group.skills
                if member in owned
            ],
            "cooldown_window": skill.cooldown_window,
            "auto_repeat": skill.auto_repeat,
            "toggle": skill.toggle,
            "cuts_in": skill.cuts_in,
            "states": [self._state(state, owned) for state in skill.states],
            "server_blockers": list(self._server_blockers),
        }

    def _tree(self, expression: Expression | None, part: str, otherwise: Tree | None, blocker: str = "") -> Tree | None:
        """Return the tree of an expression, or `otherwise` if a client cannot know its value.

        A skill that has opted out keeps all of its expressions to itself. `blocker` is the blocker that the client
        takes from the server in place of an expression that it does not have.
        """
        if expression is None:
            return None
        try:
            if self._skill.is_predicted:
                return self._trees.of(expression)
        except Unknowable as unknown:
            self.gaps[f"its {part} reads {unknown}"] = None
        if blocker:
            self._server_blockers[blocker] = None
        return otherwise

    def _state(self, state: StateSpec, owned: Collection[str]) -> Rule:
        timing, tick_rate = state.timing, self._game.tick_rate
        lengths: dict[str, Tree | None] = {phase: number(state.lengths[phase] / tick_rate) for phase in _PHASES}
        speed = None if timing is None else self._tree(timing.speed, "'speed'", None)
        for phase, seconds in timing.seconds.items() if timing else ():
            lengths[phase] = _UNTIL_TOLD if speed is None else self._tree(seconds, phase, _UNTIL_TOLD)
        if state.awaits_script:
            lengths["active"] = _UNTIL_TOLD
        if state.script is not None:
            self.gaps["it runs a script"] = None
        costs = [[stat, self._tree(amount, "cost", None, "cost")] for stat, amount in state.cost]
        return {
            "id": state.id,
            "lengths": lengths,
            "speed": 1 if speed is None else speed,
            "held_phase": state.held_phase,
            "min_hold": state.min_hold,
            "max_hold": number(state.max_hold),
            "occupies": list(state.occupies),
            "on_conflict": state.on_conflict,
            "priority": state.priority,
            "queue_window": state.queue_window,
            "input_buffer": state.input_buffer,
            "combo_window": state.combo_window,
            "interruptible_transition": state.interruptible_transition,
            "next": [[skill, step] for skill, step in state.next.items() if skill in owned],
            "cancels": [
                {"into": skill, "phase": window.phase, "after": window.after, "for": window.duration}
                for window in state.cancels
                for skill in window.into
                if skill in owned
            ],
            "cost": [[self._trees.stat(str(stat)), amount] for stat, amount in costs if amount is not None],
            "requires": all_of(
                self._tree(need.expression, "'requires'", 1, "requires") or 0 for need in state.requires
            ),
            "breaks_when": any_of(
                self._tree(cause.expression, "'breaks_when'", 0, "blocked") or 0 for cause in state.breaks_when
            ),
            **self._reach(state),
            "pace": state.pace,
            "every": state.every,
            "animation": self._animation(state),
            "effects": self._effects(state),
        }

    def _reach(self, state: StateSpec) -> Rule:
        if state.needs_reach and state.line_of_sight:
            self._server_blockers["line_of_sight"] = None
        if state.needs_reach and not self._trees.has_body:
            self._server_blockers["range"] = None
        return {"aim": state.aim, "range": self._tree(state.range, "range", None, "range" if state.needs_reach else "")}

    def _animation(self, state: StateSpec) -> Rule | None:
        """Return the clip that a run plays, or None if the actor does not have that clip on a running controller."""
        if (animation := state.animation) is None:
            return None
        found = next((each for each in self._controllers if animation.controller in (None, each.name)), None)
        layers = found.asset.layers if found and found.asset and found.enabled else ()
        clip = next((layer.clips.get(animation.clip) for layer in layers if layer.name == animation.layer), None)
        if found is None or clip is None:
            return None
        is_open_ended = state.held_phase is not None or state.awaits_script or clip.loop
        is_stretched = state.timing is not None and state.timing.fits_clip and not is_open_ended and clip.speed
        return {
            "controller": found.name,
            "layer": animation.layer,
            "clip": clip.name,
            "fade": animation.fade,
            "seconds": clip.length / abs(clip.speed) / found.speed if is_stretched else None,
        }

    def _effects(self, state: StateSpec) -> dict[str, list[Rule]]:
        lists: dict[str, Effects] = {
            "while_casting": state.while_casting,
            **{f"while_{phase}": effects for phase, effects in state.while_in.items()},
            "on_start": state.on_start,
            "on_active": state.on_active,
            "on_pulse": state.on_pulse,
            "on_end": state.on_end,
            "on_interrupt": state.on_interrupt,
        }
        written = {}
        for key, effects in lists.items() if self._skill.is_predicted else ():
            reasons: list[str] = []
            if rules := EffectRules(self._trees).of(effects, reasons, is_held=key.startswith("while_")):
                written[key] = rules
            self.gaps |= dict.fromkeys(f"its {key!r} {reason}" for reason in reasons)
        return written
