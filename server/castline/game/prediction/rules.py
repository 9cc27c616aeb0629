"""Gathers the rules for one actor, from its kind, the skills that it has now and its controllers' present settings."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from castline.game.prediction.effects import Rule
from castline.game.prediction.layers import layer_rules
from castline.game.prediction.skills import SkillRules
from castline.game.prediction.trees import Trees, Unknowable, all_of, any_of
from castline.game.specs.game import ActionSpec, ControllerSpec, Game, Kind, SkillSpec

# A change to the rules, the state or the predictor that a released client would get wrong needs a new version.
VERSION: Final = 1


class Rules:
    """What a client needs to predict one actor.

    `data` is sent to the actor's owner, and `trees` says what those rules read. `gaps` lists, for each skill, the parts
    that are left to the server.
    """

    def __init__(
        self, game: Game, kind: Kind, skills: Sequence[SkillSpec], controllers: Sequence[ControllerSpec]
    ) -> None:
        self._game = game
        self._kind = kind
        self._skills = skills
        self._controllers = controllers
        self.trees = trees = Trees(game)
        self.gaps: dict[str, list[str]] = {}
        # An effect is included if a tree reads the stat that it changes, and the effect's own trees may then read
        # further stats. So the rules are written again until they read nothing new.
        reads = -1
        while reads != (reads := len(trees.stats) + len(trees.labels)):
            self.data = self._write()
        self.with_server_blockers = frozenset(skill["id"] for skill in self.data["skills"] if skill["server_blockers"])

    def _write(self) -> Rule:
        trees, owned = self.trees, dict.fromkeys(skill.id for skill in self._skills)
        body, skills = self._body(), []
        for skill in self._skills:
            writer = SkillRules(skill, self._kind, self._controllers, trees)
            skills.append(writer.write(owned))
            self.gaps[skill.id] = list(writer.gaps)
        return {
            "version": VERSION,
            "tick_rate": self._game.tick_rate,
            "body": body,
            "skills": skills,
            "layers": [layer for controller in self._controllers for layer in layer_rules(controller, trees)],
            "actions": [self._action(action) for action in self._kind.actions],
            "regens": self._regens(),
            "triggers": [[stat, window] for stat, window in self._game.triggers.items() if stat in trees.stats],
        }

    def _body(self) -> Rule | None:
        """Return the body's rule, or None if the actor has no body or a client cannot know the body's speed."""
        trees, body, space = self.trees, self._kind.body, self._game.space
        if body is not None and space is not None:
            with suppress(Unknowable):
                return {
                    "speed": trees.of(body.speed),
                    "stopped": any_of(map(trees.stat, body.stopped_by)),
                    "radius": body.radius,
                    "moves_with": body.moves_with,
                    "turns_with": body.turns_with,
                    "locks_on": body.locks_on,
                    "bounds": [list(space.low), list(space.high)],
                }
        trees.has_body = False
        return None

    def _action(self, action: ActionSpec) -> Rule:
        names = [skill.id for skill in self._skills]
        by_key = [name for name in action.keys if name in names]
        by_slot = [name for slot, name in enumerate(names) if slot in action.slots and name not in by_key]
        stat = self.trees.stat
        return {
            "name": action.name,
            "inputs": list(action.inputs),
            "valid": all_of(stat(name) if wanted else ["not", stat(name)] for name, wanted in action.states),
            "stat": action.stat,
            "skills": by_key + by_slot,
        }

    def _regens(self) -> list[Rule]:
        rules = []
        for name, stat in self._kind.stats.items():
            if (regen := stat.regen) is not None and name in self.trees.stats:
                with suppress(Unknowable):
                    timing = {"every": regen.every, "after": regen.after, "drains": regen.drains}
                    rules.append({"stat": name, "add": self.trees.of(regen.amount), **timing})
        return rules


def gaps_in(game: Game) -> dict[str, list[str]]:
    """Return, for each skill that clients cannot wholly predict, the reasons why not.

    A skill is judged on each kind that starts with it, and on the players' kind if no kind does. Any other kind that
    has `ai` is taken to be for bots and is passed over, unless a phase offers that kind to players.
    """
    reasons: dict[str, dict[str, None]] = {}
    unowned = dict(game.skills)
    for kind in game.kinds.values():
        for skill in kind.skills:
            unowned.pop(skill.id, None)
    offered = {game.player.name, *(name for phase in game.match.phases.values() for name in phase.choices)}
    for kind in game.kinds.values():
        if kind.name in offered or not kind.rules:
            skills = [*kind.skills, *(unowned.values() if kind is game.player else ())]
            gaps = Rules(game, kind, skills, kind.controllers).gaps
            for skill in skills:
                found = gaps[skill.id] if skill.is_predicted else ["it has 'predict: false'"]
                reasons.setdefault(skill.id, {}).update(dict.fromkeys(found))
    return {skill: list(found) for skill, found in reasons.items() if found}
