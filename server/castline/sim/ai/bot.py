"""Plays an actor by its kind's `ai` rules.

A bot only sets its target, aims, presses keys and asks to use skills. So costs, cooldowns and stuns apply to it just as
they do to a player.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from castline.game.specs.game import Rule
from castline.protocol.clock import ticks
from castline.sim.ai.moves import Moves, face
from castline.sim.ai.targeting import best_targets
from castline.sim.bounds import clamp
from castline.sim.dice import pick
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.skills.activators import Order
from castline.sim.skills.skill import Request, Skill

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_SAVED: Final = ("laps", "holds")


class Bot:
    """The player of one actor that no client controls."""

    __slots__ = ("actor", "laps", "holds", "moves", "due", "_rule_ticks")
    DERIVED: Final = ("due", "_rule_ticks")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.laps = [1] * len(actor.kind.rules)  # For each rule, which multiple of its period is next.
        # The keys that are held. Each is the tick of its release, the skill, and the input or None.
        self.holds: list[list[Any]] = []
        self.moves = Moves(actor)
        self.due = 0
        self._rule_ticks: list[int] = []  # The tick on which each rule is next tried.
        self._schedule_rules()

    def _schedule_rules(self) -> None:
        self._rule_ticks = [self._next_rule_tick(index) for index in range(len(self.laps))]
        self._plan()

    def think(self) -> None:
        """Try the rules that are due. Move by the first movement rule that applies, and use at most one skill."""
        actor, tick = self.actor, self.actor.room.tick
        self._release_due_keys()
        choices: list[tuple[float, Rule, Skill, Actor | None]] = []
        due_moves: list[int] = []
        if self.moves.home is None and actor.body is not None:
            self.moves.begin_at(actor.body.x, actor.body.y)
        for index, rule in enumerate(actor.kind.rules):
            if self._rule_ticks[index] > tick:
                continue
            while self._rule_ticks[index] <= tick:
                self.laps[index] += 1
                self._rule_ticks[index] = self._next_rule_tick(index)
            skill = actor.skills.skills.get(rule.skill or "")
            if actor.room.match.phase.is_frozen:
                continue
            if rule.skill is None:
                due_moves.append(index)
            elif skill is not None and self._is_free(skill) and (targets := best_targets(self.actor, rule, skill)):
                target = targets[int(actor.room.dice.random() * len(targets))]
                if (weight := clamp(actor.evaluate(rule.weight, target))) > 0:
                    choices.append((weight, rule, skill, target))
        if (body := actor.body) is not None and actor.order not in body.space.paths.sent:
            if due_moves:
                self.moves.choose(body, due_moves)
            elif self.moves.arrives <= tick:
                self.moves.go_on(body)
        if choices:
            self._act(*self._pick(choices))
        self._plan()

    def stop_moving(self) -> None:
        """Forget the move in progress, because a command has taken the stick."""
        self.moves.forget()
        self._plan()

    def _plan(self) -> None:
        due = self.moves.arrives
        for tick in self._rule_ticks:
            due = min(due, tick)
        for hold in self.holds:
            due = min(due, hold[0])
        self.due = due

    def _next_rule_tick(self, index: int) -> int:
        actor = self.actor
        return actor.spawned + ticks(self.laps[index] * actor.kind.rules[index].every, actor.room.game.tick_rate)

    # Choosing

    def _is_free(self, skill: Skill) -> bool:
        """Return whether a use of the skill could start or wait, as far as its run and its channels go."""
        if skill.request is not None or any(hold[1] == skill.spec.id for hold in self.holds):
            return False
        if skill.run is not None:
            return skill.run.state.input_buffer > 0 and not skill.spec.toggle
        state, holders = skill.state(self.actor.room.tick), self.actor.skills.holders
        rivals = [holders[channel] for channel in state.occupies if channel in holders]
        if state.on_conflict == "preempt":
            return all(rival.priority < state.priority for rival in rivals)
        return not rivals or state.on_conflict == "queue"

    def _pick(self, choices: list[tuple[float, Rule, Skill, Actor | None]]) -> tuple[Rule, Skill, Actor | None]:
        """Draw one of the choices at random, in proportion to their weights."""
        return choices[pick(self.actor.room.dice.random(), [choice[0] for choice in choices])][1:]

    # Acting

    def _act(self, rule: Rule, skill: Skill, target: Actor | None) -> None:
        """Use a skill on a target by pressing its key, or by a `use` order if it has no key."""
        actor, name = self.actor, skill.spec.id
        face(actor, target)
        action = actor.activators.action_for(skill)
        if action is None:
            actor.activators.orders.append(Order(name, Request(target)))
        else:
            actor.actions.send(action.inputs[0], 1.0)
        if action is not None or not skill.spec.toggle:
            self.holds.append([actor.room.tick + rule.hold, name, action.spec.inputs[0] if action else None])
        self._release_due_keys()

    def _release_due_keys(self) -> None:
        actor = self.actor
        for ends, skill, name in self.holds:
            if ends <= actor.room.tick and name is None:
                actor.activators.orders.append(Order(skill, None))
            elif ends <= actor.room.tick:
                actor.actions.send(actor.actions.inputs[name], 0.0)
        self.holds = [hold for hold in self.holds if hold[0] > actor.room.tick]

    # Snapshots

    def save(self) -> Saved:
        return {**save_fields(self, _SAVED), **self.moves.save()}

    def load(self, saved: Saved) -> None:
        load_fields(self, _SAVED, saved)
        self.moves.load(saved)
        self._schedule_rules()
