"""Compiles the arena with its doors and zones, and teams and bodies."""

from collections.abc import Iterable, Mapping
from statistics import median_low

from castline.game.compile.dependencies import Dependencies
from castline.game.compile.effects import effects_of, formula, optional_formula
from castline.game.expressions.nodes import Constant
from castline.game.expressions.parser import parse
from castline.game.geometry.angles import as_facing
from castline.game.geometry.distances import EDGE
from castline.game.geometry.regions import Regions
from castline.game.geometry.walls import Walls
from castline.game.models.actors import KindModel
from castline.game.models.game import GameModel
from castline.game.models.space import BodyModel, SpawnPointModel, TeamModel, WallModel, ZoneModel
from castline.game.specs import game as specs
from castline.game.specs.space import Barrier, BodySpec, Point, SolidSpec, SpaceSpec, Start, Team
from castline.game.specs.zones import Zone, ZoneMap
from castline.protocol.clock import ticks
from castline.protocol.motion import Wall

# The width of a grid cell, as a multiple of the median radius of the kinds' bodies.
_RADII_PER_CELL = 10
_CLOCKS = ("time", "phase_time", "phase_left")  # The `room.` values that change on every tick.


def points_of(written: Iterable[list[float]]) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in written)


def compile_teams(game: GameModel) -> dict[str, Team]:
    return {name: Team(name, _starts(team), team.joinable, team.size) for name, team in game.teams.items()}


def _starts(team: TeamModel) -> tuple[Start, ...]:
    def start(condition: str | float, model: TeamModel | SpawnPointModel) -> Start:
        facing = team.facing if model.facing is None else model.facing
        return Start(formula(condition), points_of(model.at), model.zone, None if facing is None else as_facing(facing))

    return *(start(other.condition, other) for other in team.spawn_points), start(True, team)


def compile_body(game: GameModel, kind: KindModel, dependencies: Dependencies) -> BodySpec | None:
    if (body := kind.body) is None:
        return None
    stopped_by = kind.interrupt_stats if body.stopped_by is None else body.stopped_by
    return BodySpec(
        radius=body.radius,
        speed=formula(body.speed),
        points=points_of(body.at),
        moves_with=body.moves_with,
        turns_with=body.turns_with,
        stopped_by=tuple(dict.fromkeys([*kind.death_stats(), *stopped_by, *game.frozen_stats()])),
        locks_on=body.locks_on,
        intangible=optional_formula(body.intangible, False),
        sight=dependencies.track_unless(game.space.sight if body.sight is None else body.sight, None, specs.REPORT),
        detects=float(body.detects),
        is_sent_to_all=body.always_sent is True,
        is_sent_to_allies=body.always_sent == "allies",
        solid=_solid(game, kind, body, dependencies) if body.solid else None,
    )


def _solid(game: GameModel, kind: KindModel, body: BodyModel, dependencies: Dependencies) -> SolidSpec:
    passable = game.passable_stats() if body.is_solid_at_times() else ()
    return SolidSpec(
        when=dependencies.track_unless(body.solid if isinstance(body.solid, str) else None, None, specs.REPORT),
        unless=dependencies.track_unless(body.intangible or None, None, specs.REPORT),
        mass=float(body.mass),
        passes_allies=body.passes_allies,
        passable_stat=next(iter(passable), None),
        passable_by=(*kind.death_stats(), *passable),
    )


def compile_space(
    game: GameModel, kinds: Iterable[specs.Kind], skills: Mapping[str, specs.SkillSpec]
) -> SpaceSpec | None:
    """Compile the arena, with its bounds as four more walls. Return None if no kind has a body."""
    bodies = [kind.body for kind in kinds if kind.body]
    if not bodies:
        return None
    written, cell = game.space, median_low(body.radius for body in bodies) * _RADII_PER_CELL
    (left, right), (bottom, top) = map(sorted, zip(*written.bounds, strict=True))
    fixed = [(wall, _segments(wall)) for wall in written.walls if wall.condition is None]
    lines = [*(line for _, line in fixed), _segments(WallModel.model_construct(box=written.bounds))]
    opaque = [line for wall, line in fixed if not wall.see_through]
    doors = [
        (wall, parse(wall.condition, site)) for site, wall in enumerate(written.walls, 1) if wall.condition is not None
    ]
    aimed = [state for skill in skills.values() for state in skill.states if state.needs_reach]
    return SpaceSpec(
        low=(left, bottom),
        high=(right, top),
        walls=Walls(lines, cell, filled=[line for wall, line in fixed if wall.is_filled()]),
        points={name: points_of(points) for name, points in written.points.items()},
        pathfinders={},
        opaque_walls=Walls(opaque, cell) if written.walls_block_sight else None,
        doors=tuple(
            (Barrier(uid, wall.name, _segments(wall), wall.is_filled(), wall.see_through), condition.expression)
            for uid, (wall, condition) in enumerate(doors, 1)
        ),
        has_restless_doors=any(
            condition.is_random or any(name in _CLOCKS for name in condition.room_values) for _, condition in doors
        ),
        zones=ZoneMap([_zone(name, zone) for name, zone in written.zones.items()], cell),
        cell=cell,
        widest=max(body.radius for body in bodies) + EDGE,
        max_rewind=ticks(written.max_rewind, game.tick_rate),
        ranges=tuple(sorted({state.range.value for state in aimed if isinstance(state.range, Constant)})),
        has_varying_ranges=any(skill.varying_ranges for skill in skills.values()),
        needs_line_of_sight=any(state.line_of_sight for state in aimed),
        has_solids=any(body.solid is not None for body in bodies),
        has_fog=written.walls_block_sight or any(body.sight is not None for body in bodies),
        interest=None if written.interest is None else float(written.interest),
    )


def _segments(wall: WallModel) -> list[Wall]:
    return [Wall(a[0], a[1], b[0], b[1], float(wall.radius)) for a, b in wall.pieces()]


def _zone(name: str, model: ZoneModel) -> Zone:
    region = Regions([part.region() for part in model.parts]) if model.parts else model.region()
    return Zone(name, region, effects_of(model.on_enter), effects_of(model.on_exit))
