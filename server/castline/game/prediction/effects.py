"""Picks out the effects that a client predicts, and writes them as rules.

A client predicts only what a skill does to its own user, and of that only what bears on the other rules: dashes,
projectiles, and changes to the stats and statuses that some tree reads.
"""

from typing import Any

from castline.game.expressions.nodes import Expression
from castline.game.models.fields import ANY
from castline.game.prediction.trees import Tree, Trees, Unknowable
from castline.game.specs import effects as specs

Rule = dict[str, Any]


class Unpredictable(Exception):
    """An effect bears on the prediction, but a client cannot run it. The message says why."""


class EffectRules:
    """Writes the effects of one actor's skills."""

    def __init__(self, trees: Trees) -> None:
        self._trees = trees
        self._game = trees.game

    def of(self, effects: specs.Effects, reasons: list[str], is_held: bool = False) -> list[Rule]:
        """Return the rules for a list of effects, and add to `reasons` why any that matter are left out.

        Pass `is_held` for the effects that last as long as a run or a phase does.
        """
        rules = []
        for effect in filter(self._matters, effects):
            try:
                rules.append({"if": self._tree(effect.condition, 1), **self._rule(effect, is_held)})
                if isinstance(effect, specs.StatusEffect) and self._acts_by_itself(self._game.statuses[effect.status]):
                    reasons.append(f"gives {effect.status!r}, which has effects of its own")
            except Unknowable as unknown:
                reasons.append(f"reads {unknown}")
            except Unpredictable as reason:
                reasons.append(str(reason))
        return rules

    def _matters(self, effect: specs.Effect, is_of_status: bool = False) -> bool:
        if isinstance(effect, specs.DrawEffect):
            return any(self._matters(drawn, is_of_status) for _, effects in effect.chances for drawn in effects)
        if effect.to not in ("self", "source"):
            return False
        match effect:
            case specs.StatEffect():
                return effect.stat in self._trees.stats
            case specs.StatusEffect():
                status = self._game.statuses[effect.status]
                return self._is_read(status) or (not is_of_status and self._acts_by_itself(status))
            case specs.CleanseEffect():
                statuses = (status for status in self._game.statuses.values() if self._is_read(status))
                names = (ANY, *self._game.tags, *(status.id for status in statuses))
                return any(name in names for name in effect.names)
            case specs.ObjectEffect():
                return isinstance(self._game.objects[effect.name], specs.ProjectileSpec)
        return isinstance(effect, specs.ShoveEffect) and effect.way in ("dash", "push", "blink")

    def _is_read(self, status: specs.StatusSpec) -> bool:
        return any(label in self._trees.labels for label in status.labels) or any(map(self._matters, status.modifiers))

    def _acts_by_itself(self, status: specs.StatusSpec) -> bool:
        return any(self._matters(effect, True) for effect in (*status.on_start, *status.on_pulse, *status.on_end))

    def _tree(self, expression: Expression | None, otherwise: int | None = None) -> Tree | None:
        return otherwise if expression is None else self._trees.of(expression, in_effect=True)

    def _rule(self, effect: specs.Effect, is_held: bool) -> Rule:
        if isinstance(effect, specs.DrawEffect):
            raise Unpredictable("draws its effects at random")
        if effect.to == "source":
            raise Unpredictable("has an effect 'to: source'; write 'to: self'")
        match effect:
            case specs.StatEffect():
                return self._modifier(effect) if is_held else self._stat(effect)
            case specs.StatusEffect():
                return self._status(effect)
            case specs.CleanseEffect():
                return {"do": "cleanse", "labels": None if ANY in effect.names else list(effect.names)}
        if not self._trees.has_body:
            raise Unpredictable("needs a body whose speed the client can work out")
        if isinstance(effect, specs.ShoveEffect):
            move = {"distance": self._tree(effect.distance), "for": self._tree(effect.duration)}
            return {"do": effect.way, "through_bodies": effect.through_bodies, **move}
        assert isinstance(effect, specs.ObjectEffect)
        projectile = self._game.objects[effect.name]
        assert isinstance(projectile, specs.ProjectileSpec)
        count, spread = projectile.fan(effect)
        flight = {"turn": effect.turn, "spread": spread, "speed": projectile.speed, "range": projectile.range}
        trees = {key: self._tree(expression) for key, expression in flight.items()}
        trees["count"] = self._tree(count, 1)
        return {"do": "launch", "name": effect.name, "through_walls": projectile.through_walls, **trees}

    def _stat(self, effect: specs.StatEffect) -> Rule:
        if effect.every is not None:
            raise Unpredictable(f"changes {effect.stat!r} periodically")
        if effect.duration is None:
            return {"do": effect.operation, "stat": effect.stat, "amount": self._tree(effect.amount)}
        return self._modifier(effect)

    def _modifier(self, effect: specs.StatEffect) -> Rule:
        """Write a modifier as a status with no name, so that a client has one mechanism for both."""
        modifiers = [[effect.stat, effect.operation, self._tree(effect.amount)]]
        lasting = {"for": self._tree(effect.duration), "stacks": 1, "max_stacks": 1, "strength": 1, "keeps_best": False}
        return {
            "do": "status",
            "status": None,
            "labels": [],
            "tags": list(effect.tags),
            "modifiers": modifiers,
            **lasting,
        }

    def _status(self, effect: specs.StatusEffect) -> Rule:
        status = self._game.statuses[effect.status]
        if effect.may_take:
            raise Unpredictable(f"may take stacks of {status.id!r} away")
        modifiers = []
        for modifier in filter(self._matters, status.modifiers):
            assert isinstance(modifier, specs.StatEffect)
            amount = self._tree(modifier.amount)
            if modifier.condition is not None:
                amount = ["if", self._tree(modifier.condition), amount, int(modifier.operation == "multiply")]
            modifiers.append([modifier.stat, modifier.operation, amount])
        return {
            "do": "status",
            "status": None if status.stacking == "separate" else status.id,
            "labels": list(status.labels),
            "tags": list(status.labels),
            "modifiers": modifiers,
            "for": self._tree(effect.duration or status.duration),
            "stacks": self._tree(effect.stacks),
            "max_stacks": status.max_stacks,
            "strength": self._tree(effect.strength),
            "keeps_best": status.keeps_best,
        }
