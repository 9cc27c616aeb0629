"""Works out where each tile and object of a map lies in the arena, and which of them are walls.

Tiled measures in pixels, down from the map's top left corner. The arena measures in tiles, up from the bottom left.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Final

from pytiled_parser import ObjectLayer, Tile, Tileset, tiled_object

from castline.game.maps.figures import Figure, Transform, placing, rectangle
from castline.game.maps.tiled_files import Layer, MapObject, TiledFiles, collides, plain_name, reading
from castline.game.problems import quote
from castline.protocol import limits

# The top bits of a tile's `gid` say how the tile is flipped, and the rest are its number.
_FLIPS_X: Final = 1 << 31
_FLIPS_Y: Final = 1 << 30
_SWAPS_AXES: Final = 1 << 29
_NUMBER: Final = (1 << 28) - 1


@dataclass(slots=True)
class Feature:
    """One object of a map, or those tiles of a layer that all collide or all do not."""

    names: tuple[str, ...]  # The names of its groups and its layer, and then its own name if it is an object.
    collides: bool  # Whether the map itself makes it a wall.
    figures: list[Figure]  # The shapes that it has as a wall.
    name: str = ""
    outline: Figure | None = None  # The shape that an object has as a zone or as points.


@dataclass(slots=True)
class _Tile:
    """One tile of a tileset, as a `gid` flips it. The figures are in pixels from the picture's top left corner."""

    tileset: Tileset
    width: float
    height: float
    figures: list[Figure]
    collides: bool


def features_of(files: TiledFiles, named: set[str]) -> Iterator[Feature]:
    """Yield a map's features. Tiles that do not collide are left out, unless their layer is among the `named`."""
    (_, rows), (tile_width, tile_height) = files.size, files.tile_size
    to_arena = Transform(xx=1 / tile_width, yy=-1 / tile_height, dy=rows)
    if named and not files.tilesets:
        # A map that a script wrote may have no tileset. The game says where the walls are, so plain tiles will do.
        files.tilesets.append(Tileset("", tile_width, tile_height, tile_count=0, columns=0, firstgid=1))
    for layer in files.layers:
        in_layer = Transform(dx=layer.offset[0], dy=layer.offset[1]).then(to_arena)
        with reading(files.path, f"the layer {quote(layer.names[-1])}"):
            found = list(_tile_features(files, layer, in_layer, layer.collides or not named.isdisjoint(layer.names)))
            drawn = [entry for entry in layer.objects if not isinstance(entry.parsed, tiled_object.Text)]
            found += [_object_feature(entry, layer, in_layer) for entry in drawn]
            for feature in found:
                _check_within_world(feature)
        yield from found


def _check_within_world(feature: Feature) -> None:
    for figure in feature.figures if feature.outline is None else [*feature.figures, feature.outline]:
        if not all(abs(x) <= limits.WORLD and abs(y) <= limits.WORLD for x, y in figure.points):
            what = f"the object {quote(feature.name)}" if feature.name else "a shape"
            raise ValueError(f"{what} is not within the limit of {limits.WORLD:,.0f} tiles from the map's corner")


def _tile_features(files: TiledFiles, layer: Layer, in_layer: Transform, is_wanted: bool) -> Iterator[Feature]:
    width, height = files.tile_size
    tiles = {gid: _tile(files.tilesets, gid) for gid in sorted(set().union(*layer.rows)) if gid & _NUMBER}
    in_cell = {gid: _in_cell(tile, width, height) for gid, tile in tiles.items()}
    # Each tile is a whole cell or has its own shapes, and collides or does not. Neighbours that are alike form a run.
    sorts = {
        gid: (gid if tile.figures else 0, layer.collides or tile.collides)
        for gid, tile in tiles.items()
        if is_wanted or tile.collides
    }
    found: dict[bool, list[Figure]] = {True: [], False: []}
    for row, gids in enumerate(layer.rows if sorts else ()):
        column = 0
        for sort, run in groupby(gids, sorts.get):
            length = len(list(run))
            if sort is not None:
                shapes, count = (in_cell[sort[0]], length) if sort[0] else ([rectangle(width * length, height)], 1)
                for cell in range(column, column + count):
                    placed = Transform(dx=cell * width, dy=row * height).then(in_layer)
                    found[sort[1]] += [figure.moved(placed) for figure in shapes]
            column += length
        if len(found[True]) + len(found[False]) > limits.MAP_SHAPES:
            raise ValueError(f"its tiles are over the limit of {limits.MAP_SHAPES:,} collision shapes")
    return (Feature(layer.names, does_collide, figures) for does_collide, figures in found.items() if figures)


def _in_cell(tile: _Tile, width: float, height: float) -> list[Figure]:
    """Return a tile's figures from its cell's top left corner. A picture stands on the cell's bottom left corner."""
    scale_x, scale_y = (width / tile.width, height / tile.height) if tile.tileset.tile_render_size == "grid" else (1, 1)
    offset_x, offset_y = tile.tileset.tile_offset or (0, 0)
    standing = Transform(dx=offset_x, dy=offset_y - tile.height).then(Transform(xx=scale_x, yy=scale_y, dy=height))
    return [figure.moved(standing) for figure in tile.figures]


def _tile(tilesets: list[Tileset], gid: int) -> _Tile:
    number = gid & _NUMBER
    tileset = next((tileset for tileset in reversed(tilesets) if tileset.firstgid <= number), None)
    if tileset is None:
        raise ValueError(f"it uses the tile {number}, which is in none of the map's tilesets")
    tile = (tileset.tiles or {}).get(number - tileset.firstgid) or Tile(id=0)
    width, height = tile.width or tileset.tile_width, tile.height or tileset.tile_height
    if min(width, height) <= 0:
        raise ValueError(f"the tiles of the tileset {quote(tileset.name)} have no size")
    flip = Transform()
    if gid & _SWAPS_AXES:
        flip, width, height = Transform(0, 1, 1, 0), height, width
    if gid & _FLIPS_X:
        flip = flip.then(Transform(xx=-1, dx=width))
    if gid & _FLIPS_Y:
        flip = flip.then(Transform(yy=-1, dy=height))
    drawn = tile.objects.tiled_objects if isinstance(tile.objects, ObjectLayer) else []
    shapes = [_figure(shape).moved(_placing(shape).then(flip)) for shape in drawn]
    figures = [figure for figure in shapes if figure.form != "point"]
    return _Tile(tileset, width, height, figures, bool(figures or collides(tile.properties)))


def _object_feature(entry: MapObject, layer: Layer, in_layer: Transform) -> Feature:
    parsed, does_collide = entry.parsed, layer.collides
    placed, name = _placing(parsed).then(in_layer), plain_name(parsed.name)
    if isinstance(parsed, tiled_object.Tile):
        tile = _tile(entry.tilesets, int(parsed.gid))
        placed = _stretching(tile, parsed).then(placed)
        figures = [figure.moved(placed) for figure in tile.figures or [rectangle(tile.width, tile.height)]]
        outline = Figure("point", (placed.of(tile.width / 2, tile.height / 2),))
        does_collide = does_collide or tile.collides
    else:
        outline = _figure(parsed).moved(placed)
        figures = [] if outline.form == "point" else [outline]
    if entry.collides is not None:
        does_collide = entry.collides
    return Feature((*layer.names, name), does_collide, figures, name, outline)


def _stretching(tile: _Tile, parsed: tiled_object.Tile) -> Transform:
    """Return the transform that gives a tile the size of its object, with its tileset's anchor at the origin."""
    alignment = tile.tileset.alignment if tile.tileset.alignment not in (None, "unspecified") else "bottomleft"
    across = 0.0 if "left" in str(alignment) else 1.0 if "right" in str(alignment) else 0.5
    down = 0.0 if "top" in str(alignment) else 1.0 if "bottom" in str(alignment) else 0.5
    offset_x, offset_y = tile.tileset.tile_offset or (0, 0)
    anchored = Transform(dx=offset_x - across * tile.width, dy=offset_y - down * tile.height)
    width, height = parsed.size
    return anchored.then(Transform(xx=width / tile.width or 1.0, yy=height / tile.height or 1.0))


def _placing(parsed: tiled_object.TiledObject) -> Transform:
    return placing(parsed.coordinates.x, parsed.coordinates.y, parsed.rotation)


def _figure(parsed: tiled_object.TiledObject) -> Figure:
    """Return the shape of an object that is not a tile, in pixels from the object's origin."""
    width, height = parsed.size
    if isinstance(parsed, tiled_object.Polygon | tiled_object.Polyline):
        points = tuple((x, y) for x, y in parsed.points)
        is_closed = isinstance(parsed, tiled_object.Polygon) and len(points) > 2
        return Figure("polygon" if is_closed else "line" if len(points) > 1 else "point", points)
    if isinstance(parsed, tiled_object.Point | tiled_object.Text) or not (width or height):
        return Figure("point", ((0.0, 0.0),))
    if not (width and height):
        return Figure("line", ((0.0, 0.0), (width, height)))
    if isinstance(parsed, tiled_object.Ellipse):
        return Figure("ellipse", ((width / 2, height / 2), (width, height / 2), (width / 2, height)))
    return rectangle(width, height)
