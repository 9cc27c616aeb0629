"""Finds likely mistakes in a game's doors, zones and solid bodies."""

from collections.abc import Iterator

from castline.game.models.game import GameModel
from castline.game.models.space import BodyModel, SpaceModel, ZoneModel
from castline.game.read.document import Finding


def space_warnings(game: GameModel) -> Iterator[Finding]:
    space = game.space
    yield from _wall_warnings(space)
    yield from _solid_warnings(game)
    if space.zones and not any(kind.body for kind in game.actors.values()):
        yield ("space", "zones"), "no kind has a 'body', so nothing is ever in a zone"
    for name, zone in space.zones.items():
        yield from _effects_without_receivers(name, zone)


def _wall_warnings(space: SpaceModel) -> Iterator[Finding]:
    for index, wall in enumerate(space.walls):
        if isinstance(wall.condition, float):
            outcome = "is always closed" if wall.condition else "never closes"
            yield ("space", "walls", index, "while"), f"this never changes, so the door {outcome}; read a room variable"
        if wall.see_through and not space.walls_block_sight:
            message = "no wall blocks sight in this game; for the others to, give the space 'walls_block_sight: true'"
            yield ("space", "walls", index, "see_through"), message


def _effects_without_receivers(name: str, zone: ZoneModel) -> Iterator[Finding]:
    for key, effects in ("on_enter", zone.on_enter), ("on_exit", zone.on_exit):
        for index, effect in enumerate(effects):
            if effect.to in ("target", "source"):
                message = (
                    f"a zone's effects have no {effect.to}, so this never lands; leave out 'to', and it goes to the "
                    "actor that enters or leaves"
                )
                yield ("space", "zones", name, key, index), message


def _solid_warnings(game: GameModel) -> Iterator[Finding]:
    for name, kind in game.actors.items():
        if kind.body is not None:
            yield from _needless_solid_keys(name, kind.body)
            if _always_blocks(kind.body):
                yield from _unreachable_distances(game, name, kind.body.radius)


def _needless_solid_keys(name: str, body: BodyModel) -> Iterator[Finding]:
    if not body.solid:
        for key, is_used in (("mass", body.mass != 1), ("passes_allies", body.passes_allies)):
            if is_used:
                yield (
                    ("actors", name, "body", key),
                    f"{key!r} does nothing on a body that is not solid; add 'solid: true'",
                )
    elif body.mass != 1 and body.speed == 0:
        message = "a body with no 'speed' is never pushed, whatever its 'mass'; give it a 'speed' to let others push it"
        yield ("actors", name, "body", "mass"), message


def _always_blocks(body: BodyModel | None) -> bool:
    return body is not None and body.solid == 1 and not body.passes_allies


def _unreachable_distances(game: GameModel, name: str, radius: float) -> Iterator[Finding]:
    """Distances run from a body's centre to its target's edge, so a solid target is never nearer than the radius."""
    kind, solid_kinds = game.actors[name], [other for other in game.actors if _always_blocks(game.actors[other].body)]
    are_players_solid = all(player in solid_kinds for player in game.player_kinds())
    why = f"a solid {name!r} cannot get nearer to a solid target than its own radius of {radius:g}"
    for index, rule in enumerate(kind.ai):
        is_target_solid = rule.target in solid_kinds if rule.target in game.actors else are_players_solid
        if is_target_solid and isinstance(rule.approach, int | float) and rule.approach < radius:
            yield ("actors", name, "ai", index, "approach"), f"{why}, so the bot will keep pushing; raise 'approach'"
    if all(other.body is None or _always_blocks(other.body) for other in game.actors.values()):
        for skill in kind.skills:
            reach = game.skills[skill].range
            if game.skills[skill].aim in (None, "target") and isinstance(reach, int | float) and 0 < reach < radius:
                yield ("skills", skill, "range"), f"{why}, so no target is ever in range; raise 'range'"
