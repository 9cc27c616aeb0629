"""Compiles the `room` section. The room evaluates its own expressions, so none is tracked in `Dependencies`."""

from itertools import starmap

from castline.game.compile.effects import effects_of, formula, optional_formula
from castline.game.compile.parts import compile_call
from castline.game.compile.space import points_of
from castline.game.expressions.parser import parse
from castline.game.models.game import GameModel
from castline.game.models.match.room import RoomModel
from castline.game.models.match.spawns import SpawnModel
from castline.game.specs import game as specs


def compile_match(game: GameModel) -> specs.MatchSpec:
    model = game.room
    spawns = [(spawn, name) for name, phase in model.phases.items() for spawn in phase.spawns]
    has_sizes = any(team.size is not None for team in game.teams.values())
    keeps_stats = any(stat.keep for kind in game.actors.values() for stat in kind.stats.values())
    choices = [kind for phase in model.phases.values() for kind in phase.choose] or game.player_kinds()
    ranked = sorted(model.ends_when, key=lambda ending: -ending.priority)
    return specs.MatchSpec(
        seats=model.seats,
        phases={name: _phase(name, model) for name in model.phases},
        frozen_stat=next(iter(game.frozen_stats()), None),
        bots=model.bots,
        bot_kinds=tuple(kind for kind in dict.fromkeys(choices) if game.actors[kind].ai) or (choices[0],),
        shows_seats=bool(model.phases) or model.bots != "none",
        has_rematches=model.rematch,
        keeps_parties=has_sizes if model.keeps_parties is None else model.keeps_parties,
        lists_leavers=keeps_stats if model.lists_leavers is None else model.lists_leavers,
        shows_player_ids=model.shows_player_ids,
        variables={
            name: specs.StatSpec(float(variable.start), variable.min, variable.max)
            for name, variable in model.variables.items()
        },
        scripts=tuple(map(compile_call, model.scripts)),
        spawners=(*(_spawner(spawn, None) for spawn in model.spawns), *starmap(_spawner, spawns)),
        endings=tuple(specs.Ending(formula(ending.when), ending.outcome, ending.priority) for ending in ranked),
        draws_ties=model.ties == "draw",
    )


def _phase(name: str, room: RoomModel) -> specs.PhaseSpec:
    model, names = room.phases[name], list(room.phases)
    branches = [(formula(branch.condition), branch.to) for branch in model.next]
    if model.outcome is None and name != names[-1]:
        branches.append((formula(True), names[names.index(name) + 1]))
    return specs.PhaseSpec(
        name=name,
        until=optional_formula(model.until),
        duration=optional_formula(model.duration),
        branches=tuple(branches),
        outcome=model.outcome,
        on_start=effects_of(model.on_start),
        on_end=effects_of(model.on_end),
        is_frozen=model.frozen,
        is_closed=model.closed,
        waits_for_ready="ready" in parse(model.until or 0).room_values,
        choices=tuple(model.choose),
        bots=model.bots or room.bots,
        scripts=tuple(map(compile_call, model.scripts)),
    )


def _spawner(model: SpawnModel, phase: str | None) -> specs.Spawner:
    return specs.Spawner(
        kind=model.kind,
        actor=model.actor,
        count=formula(model.count),
        team=model.team,
        points=points_of(model.at),
        zone=model.zone,
        spread=float(model.spread),
        through_walls=model.through_walls,
        after=model.after,
        every=model.every,
        times=model.times,
        condition=formula(model.condition),
        variables=tuple((name, formula(value)) for name, value in model.variables.items()),
        effects=effects_of(model.effects),
        phase=phase,
    )
