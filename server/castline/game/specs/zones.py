"""The specs for zones, and the search for the zones near a point."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Final

from castline.game.geometry.regions import Region
from castline.game.specs.effects import Effects

_MAX_CACHED_CELLS: Final = 50_000


def zone_name_for(shape_name: str) -> str:
    """Return the name of the zone that a map's shape becomes, such as `boss_room` for "boss room"."""
    word = re.sub(r"\W+", "_", shape_name)
    return f"_{word}" if word[:1].isdigit() else word


def zone_meant(written: str, zones: Collection[str]) -> str:
    """Return the zone that a name stands for, where the name may be spelt as it is in the map."""
    return zone_name_for(written) if written not in zones and zone_name_for(written) in zones else written


@dataclass(slots=True, eq=False)
class Zone:
    """A named part of the arena, with the effects that it gives."""

    name: str
    region: Region
    on_enter: Effects
    on_exit: Effects


class ZoneMap:
    """All of a game's zones, with a cache of the zones near each grid cell."""

    __slots__ = ("by_name", "_cell", "_near")

    def __init__(self, zones: Sequence[Zone], cell: float) -> None:
        self.by_name = {zone.name: zone for zone in zones}
        self._cell = cell
        self._near: dict[tuple[float, float], list[Zone]] = {}

    def near(self, x: float, y: float, reach: float) -> list[Zone]:
        """Return the zones within `reach` of a point, in the game's order. Some farther zones may be included."""
        cell = self._cell
        if reach > cell / 2:
            return self._within(x - reach, y - reach, 2 * reach)
        key = x // cell, y // cell
        zones = self._near.get(key)
        if zones is None:
            if len(self._near) >= _MAX_CACHED_CELLS:
                self._near.clear()
            zones = self._near[key] = self._within((key[0] - 0.5) * cell, (key[1] - 0.5) * cell, 2 * cell)
        return zones

    def _within(self, left: float, bottom: float, width: float) -> list[Zone]:
        return [
            zone for zone in self.by_name.values() if zone.region.is_near(left, bottom, left + width, bottom + width)
        ]
