"""Compiles a validated game file into a `Game`. Kinds are compiled here, and the rest by the neighbouring modules."""

from typing import Any

from castline.game.code.callbacks import Code
from castline.game.compile.assets import compile_asset
from castline.game.compile.causes import causes_of
from castline.game.compile.dependencies import Dependencies
from castline.game.compile.effects import (
    area_of,
    effects_of,
    formula,
    pickup_of,
    projectile_of,
    spends_charges,
    status_of,
)
from castline.game.compile.match import compile_match
from castline.game.compile.parts import bounded_by, compile_call, compile_rule, stats_of
from castline.game.compile.reactions import reactions_of
from castline.game.compile.skills import compile_skills, cooldown_groups
from castline.game.compile.space import compile_body, compile_space, compile_teams
from castline.game.expressions.constants import Constants
from castline.game.models.actors import ActionModel, ActivatorsModel, KindModel
from castline.game.models.fields import CASTING
from castline.game.models.game import GameModel
from castline.game.specs import game as specs
from castline.protocol.clock import ticks
from castline.protocol.motion import KEY_INPUTS, STICK_INPUTS

# The keys given to inputs that have no binding. Right-hand keys come first, because the left hand is usually on WASD.
_SPARE_KEYS = (*(f"Key{letter}" for letter in "JKLUIOHNMPYB"), *(f"Digit{digit}" for digit in "1234567890"))
_STEERING_KEYS = {
    "move_x": ("Axis0",),
    "move_y": ("Axis1",),
    "left": ("KeyA", "ArrowLeft"),
    "right": ("KeyD", "ArrowRight"),
    "down": ("KeyS", "ArrowDown"),
    "up": ("KeyW", "ArrowUp"),
}


def compile_game(model: GameModel, code: Code, source: dict[str, Any]) -> specs.Game:
    """Compile a game. `source` is the game file as plain data, which the game keeps so that rooms can store it."""
    return _GameCompiler(model).game(code, source)


class _GameCompiler:
    def __init__(self, model: GameModel) -> None:
        self._model = model
        self._dependencies = Dependencies(model)
        self._frozen_stats = model.frozen_stats()
        self._skills = compile_skills(model, self._dependencies)
        self._assets = {
            name: compile_asset(name, asset, self._dependencies) for name, asset in model.controllers.items()
        }

    def game(self, code: Code, source: dict[str, Any]) -> specs.Game:
        model, dependencies = self._model, self._dependencies
        for hook in code.hooks.get("stat", ()):
            dependencies.track_stats([stat for stat in dependencies.readers if hook.takes({"stat": stat})], specs.HOOKS)
        kinds = {name: self._kind(name, kind) for name, kind in model.actors.items()}
        player = kinds[model.player or next(iter(kinds))]
        statuses = {
            name: status_of(name, status, reactions_of(status.reactions, model.statuses, name))
            for name, status in model.statuses.items()
        }
        space = compile_space(model, kinds.values(), self._skills)
        stats = [stat for kind in model.actors.values() for stat in kind.stats.items()]
        announced = frozenset(name for name, stat in stats if stat.announce)
        declared = {name for name, _ in stats}.union(*(asset.variables for asset in self._assets.values()))
        death_stats = dict.fromkeys(stat for kind in model.actors.values() for stat in kind.death_stats())
        reactions = [kind.reactions for kind in model.actors.values()]
        reactions += [status.reactions for status in model.statuses.values()]
        pickups = {name: pickup_of(name, pickup, model.tick_rate) for name, pickup in model.pickups.items()}
        return specs.Game(
            name=model.name,
            version=model.version,
            tick_rate=model.tick_rate,
            send_rate=model.send_rate or model.tick_rate,
            player=player,
            bindings=_bindings(model.bindings, [kinds[kind] for kind in model.player_kinds()]),
            channels=tuple(model.channels),
            constants=Constants(model.constants, model.tables),
            skills=self._skills,
            cooldown_groups=cooldown_groups(model),
            tags=tuple(model.tags),
            statuses=statuses,
            objects={
                **{name: projectile_of(name, projectile) for name, projectile in model.projectiles.items()},
                **{name: area_of(name, area, model.tick_rate) for name, area in model.areas.items()},
                **pickups,
            },
            pickups=pickups,
            has_reflections=any(reaction.reflect for listed in reactions for reaction in listed),
            teams=compile_teams(model),
            space=space,
            assets=self._assets,
            # Where several assets have a trigger of the same name, the longest window wins.
            triggers={
                trigger: max(1, self._ticks(asset.trigger_window))
                for asset in sorted(model.controllers.values(), key=lambda asset: asset.trigger_window)
                for trigger in asset.triggers
            },
            kinds=kinds,
            readers=dependencies.readers,
            moving_readers=dependencies.moving,
            zone_readers=dependencies.zones,
            status_readers=dependencies.statuses,
            read_only_stats=(
                CASTING,
                *(stat for stat in death_stats if stat not in declared),
                *model.frozen_stats(),
                *model.passable_stats(),
            ),
            traced=announced.union(
                (stat for kind in kinds.values() for stat in kind.credited),
                (stat for kind in kinds.values() for _, stat in kind.reactions),
                (stat for status in statuses.values() for _, stat in status.reactions),
                (status.shields for status in statuses.values() if status.shields),
            ),
            announced=announced,
            private_stats=frozenset(name for name, stat in stats if stat.private),
            hides_actors=any(kind.hidden for kind in kinds.values()) or bool(space and space.has_fog),
            watches_targets=dependencies.reads_targets(),
            watched_variables=frozenset(dependencies.variables),
            has_bots=any(kind.rules for kind in kinds.values()),
            has_deaths=any(kind.death for kind in kinds.values()),
            has_fates=any(kind.fates for kind in kinds.values()),
            match=compile_match(model),
            compositions={name: compile_call(step) for name, step in model.scripts.items()},
            code=code,
            source=source,
        )

    def _ticks(self, seconds: float) -> int:
        return ticks(seconds, self._model.tick_rate)

    def _kind(self, name: str, model: KindModel) -> specs.Kind:
        actions = tuple(
            _action(action, written, model.activators, self._skills) for action, written in model.actions.items()
        )
        interrupt_stats = tuple(dict.fromkeys([*model.death_stats(), *model.interrupt_stats, *self._frozen_stats]))
        self._dependencies.track_stats(interrupt_stats, specs.SETTLE | specs.BLOCKERS)
        steering = (*STICK_INPUTS, *KEY_INPUTS) if model.body else ()
        untracked_before, counts_before = self._dependencies.untracked_count, self._dependencies.zone_counts
        reactions = reactions_of(model.reactions, self._model.statuses)
        conditions = (*(counter.when for counter in model.counters), model.dies_when or 0)
        return specs.Kind(
            name=name,
            data=model.data,
            stats=stats_of(model.stats, self._model.tick_rate),
            maxima={
                stat: formula(stat_model.max)
                for stat, stat_model in model.stats.items()
                if isinstance(stat_model.max, str)
            },
            bounded_by=bounded_by(model.stats),
            kept=tuple(stat for stat, stat_model in model.stats.items() if stat_model.keep),
            team=model.team,
            body=compile_body(self._model, model, self._dependencies),
            hidden=self._dependencies.track_unless(model.hidden or None, None, specs.REPORT),
            immune=tuple(model.immune),
            reactions=reactions,
            spends_charges=spends_charges(reactions),
            interrupt_stats=interrupt_stats,
            counters=tuple(
                specs.Counter(
                    self._dependencies.track(counter.when, specs.SETTLE),
                    causes_of(counter.when),
                    effects_of(counter.effects),
                )
                for counter in model.counters
            ),
            death=self._death(model),
            credited=frozenset(stat for condition in conditions for stat, _ in causes_of(condition)),
            inputs=tuple(dict.fromkeys([*(name for action in actions for name in action.inputs), *steering])),
            actions=actions,
            skills=tuple(self._skills[skill] for skill in model.skills),
            buttons=tuple(model.activators.buttons),
            repeats=tuple(
                specs.Repeat(
                    repeat.skill, repeat.every, None if repeat.stop_after is None else self._ticks(repeat.stop_after)
                )
                for repeat in model.activators.repeat
            ),
            skeleton=model.skeleton,
            controllers=tuple(
                specs.ControllerSpec(
                    controller,
                    self._assets.get(settings.asset or ""),
                    settings.fps,
                    float(settings.speed),
                    settings.enabled,
                )
                for controller, settings in model.controllers.items()
            ),
            scripts=tuple(map(compile_call, model.scripts)),
            rules=tuple(compile_rule(rule, self._model) for rule in model.ai),
            fates=tuple(
                specs.Fate(command, self._dependencies.track(fate.when, specs.SETTLE), self._ticks(fate.after))
                for command, fate in (("respawn", model.respawn), ("despawn", model.despawn))
                if fate
            ),
            is_restless=self._dependencies.untracked_count > untracked_before,
            counts_in_zones=self._dependencies.zone_counts > counts_before,
        )

    def _death(self, model: KindModel) -> specs.Death | None:
        if model.dies_when is None:
            return None
        when, causes = self._dependencies.track(model.dies_when, specs.SETTLE), causes_of(model.dies_when)
        return specs.Death(when, causes, model.death_stats()[0], frozenset(stat for stat, _ in causes))


def _action(
    name: str, model: ActionModel, activators: ActivatorsModel, skills: dict[str, specs.SkillSpec]
) -> specs.ActionSpec:
    keys = tuple(skill for skill, action in activators.keys.items() if action == name)
    return specs.ActionSpec(
        name=name,
        inputs=(name,) if model.inputs is None else tuple(model.inputs),
        states=tuple(model.states.items()),
        stat=model.stat,
        keys=keys,
        slots=tuple(slot for slot, action in enumerate(activators.slots) if action == name),
        may_repeat=name in activators.slots or any(skills[skill].auto_repeat for skill in keys),
    )


def _bindings(written: dict[str, list[str]], players: list[specs.Kind]) -> dict[str, list[str]]:
    """Return the game file's bindings, with default keys added for each of the players' inputs that has none."""
    taken = {key for keys in written.values() for key in keys}
    if any(kind.body is not None for kind in players):
        written = {name: [key for key in keys if key not in taken] for name, keys in _STEERING_KEYS.items()} | written
    spare = ([key] for key in _SPARE_KEYS if key not in taken)
    inputs = dict.fromkeys(name for kind in players for name in kind.inputs)
    return {name: written[name] if name in written else next(spare, []) for name in inputs} | written
