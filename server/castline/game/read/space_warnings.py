"""Finds likely mistakes in a game's doors and zones."""

from collections.abc import Iterator

from castline.game.models.game import GameModel
from castline.game.models.space import SpaceModel, ZoneModel
from castline.game.read.document import Finding


def space_warnings(game: GameModel) -> Iterator[Finding]:
    space = game.space
    yield from _wall_warnings(space)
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
