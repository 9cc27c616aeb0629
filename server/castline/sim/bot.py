"""Plays an actor by its kind's `ai` rules. It only aims and presses keys, so the rules bind it as they do a player."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from castline.game.specs import Rule
from castline.protocol.clock import ticks
from castline.sim.activators import Order
from castline.sim.skill import Request, Skill
from castline.sim.stats import clamp

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class Bot:
    __slots__ = ("actor", "laps", "holds", "due")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.laps = [1] * len(actor.kind.rules)
        self.holds: list[list[Any]] = []  # when to let go, of which skill, on which input if it has one
        self.due = 0
        self.plan()

    def plan(self) -> None:
        self.due = min([*map(self._next_look, range(len(self.laps))), *(hold[0] for hold in self.holds)])

    def think(self) -> None:
        actor, tick = self.actor, self.actor.room.tick
        self._let_go()
        choices: list[tuple[float, Rule, Skill, Actor | None]] = []
        for index, rule in enumerate(actor.kind.rules):
            if self._next_look(index) > tick:
                continue
            while self._next_look(index) <= tick:
                self.laps[index] += 1
            skill = actor.skills.skills.get(rule.skill)
            if skill is not None and self._is_free(skill) and (targets := self._best_targets(rule, skill)):
                target = targets[int(actor.room.dice.random() * len(targets))]
                if (weight := clamp(actor.evaluate(rule.weight, target))) > 0:
                    choices.append((weight, rule, skill, target))
        if choices:
            self._act(*self._pick(choices))
        self.plan()

    def _next_look(self, index: int) -> int:
        actor = self.actor
        return actor.spawned + ticks(self.laps[index] * actor.kind.rules[index].every, actor.room.game.tick_rate)

    def _is_free(self, skill: Skill) -> bool:
        """Whether a use could start or wait, blockers aside."""
        if skill.request is not None or any(hold[1] == skill.spec.id for hold in self.holds):
            return False
        if skill.run is not None:
            return skill.run.state.input_buffer > 0
        state, holders = skill.state(self.actor.room.tick), self.actor.skills.holders
        rivals = [holders[channel] for channel in state.occupies if channel in holders]
        if state.on_conflict == "preempt":
            return all(rival.priority < state.priority for rival in rivals)
        return not rivals or state.on_conflict == "queue"

    def _best_targets(self, rule: Rule, skill: Skill) -> list[Actor | None]:
        actor = self.actor
        candidates: list[Actor | None]
        if rule.target in ("current", "self"):
            candidates = [actor if rule.target == "self" else actor.target]
        else:
            others = (other for other in actor.room.actors.values() if other is not actor)
            candidates = [other for other in others if rule.kind in (None, other.kind.name)]
        ranked = [
            (clamp(actor.evaluate(rule.prefer, it)), it)
            for it in candidates
            if actor.evaluate(rule.when, it) and self._is_unblocked(skill, it)
        ]
        best = max((rank for rank, _ in ranked), default=0.0)
        return [it for rank, it in ranked if rank == best]

    def _is_unblocked(self, skill: Skill, target: Actor | None) -> bool:
        blockers = self.actor.skills.blockers(skill, target)
        # A use that is buffered meets the next step of the combo, which has no cooldown.
        goes_on = skill.run is not None and skill.run.state.index + 1 < len(skill.spec.states)
        return not blockers or (goes_on and blockers == ["cooldown"])

    def _pick(self, choices: list[tuple[float, Rule, Skill, Actor | None]]) -> tuple[Rule, Skill, Actor | None]:
        total = 0.0
        for choice in choices:
            total += choice[0]
        left = self.actor.room.dice.random() * total
        for choice in choices:
            left -= choice[0]
            if left < 0:
                break
        return choice[1:]

    def _act(self, rule: Rule, skill: Skill, target: Actor | None) -> None:
        actor = self.actor
        if target is not actor.target:
            actor.set_target(target)
        action = actor.activators.action_for(skill)
        if action is None:
            actor.activators.orders.append(Order(rule.skill, Request(target)))
        else:
            actor.actions.send(action.inputs[0], 1.0)
        self.holds.append([actor.room.tick + rule.hold, rule.skill, action.spec.inputs[0] if action else None])
        self._let_go()

    def _let_go(self) -> None:
        actor = self.actor
        for ends, skill, name in self.holds:
            if ends <= actor.room.tick and name is None:
                actor.activators.orders.append(Order(skill, None))
            elif ends <= actor.room.tick:
                actor.actions.send(actor.actions.inputs[name], 0.0)
        self.holds = [hold for hold in self.holds if hold[0] > actor.room.tick]
