"""Handles `space.from`, by writing what a map holds into the game as bounds, walls, zones and points.

The result no longer names the map, so a room that stores the game does not depend on the map's files.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from castline.game.maps.figures import Figure
from castline.game.maps.outlines import loops_around, with_seams
from castline.game.models.fields import dig, keys_of
from castline.game.problems import FileError, Problem, quote, suggest
from castline.game.read.document import Document, Place, read_document
from castline.game.read.including import with_includes
from castline.game.read.merging import Part, list_of, map_of
from castline.game.specs.zones import zone_meant, zone_name_for
from castline.protocol import limits

if TYPE_CHECKING:
    from castline.game.maps.features import Feature
    from castline.game.maps.tiled_files import TiledFiles

_FROM: Final = ("space", "from")
_WALL_SHAPES: Final = ("line", "box", "pillar")
_ZONE_SHAPES: Final = ("circle", "box", "polygon", "parts")


def with_map(document: Document) -> tuple[Document, list[Path], list[Problem]]:
    """Return the document with its map written in, the paths of the map's files, and warnings. Raises FileError."""
    if dig(document.data, *_FROM) is None:
        return document, [], []
    from castline.game.maps.features import features_of  # Only a game with a map spends the time to import this.

    files, place = _files_of(document), document.locate(_FROM)
    top = Part(document.data, document.top()).entries()
    space = top["space"].entries()
    written = _wall_entries(space.get("walls"))
    named = {name for entry in written if (name := _name_in(entry)) is not None}
    try:
        files.read()
        features = list(features_of(files, named))
        own_walls = [wall for entry in written for wall in _with_figures(entry, features, named, files)]
        fixed = [
            figure for part in features if part.collides and named.isdisjoint(part.names) for figure in part.figures
        ]
        walls = [*own_walls, *(Part(wall, place) for wall in _walls_of(fixed, files))]
    except FileError as error:
        # A problem with a whole file, such as that it is missing, is shown where the map is named.
        raise FileError(
            problem if problem.line else document.problem(_FROM, f"{problem.file}: {problem.message}")
            for problem in error.problems
        ) from None
    del space["from"]
    space.setdefault("bounds", Part([[0, 0], list(files.size)], place))
    space["walls"] = list_of(walls, space["walls"].place if "walls" in space else place)
    space["points"] = _laid_over(_points_of(features), space.get("points"), place)
    asked_for = list(map(zone_name_for, keys_of(dig(document.data, "space", "zones"))))
    space["zones"] = _laid_over(_zones_of(features, named, asked_for), space.get("zones"), place, are_zones=True)
    top["space"] = map_of(space, top["space"].place)
    advice = "give its tiles a true 'collides' property in their tileset, or list a layer's name under 'walls'"
    warnings = [] if walls else [document.problem(_FROM, f"the map has no walls; {advice}", "warning")]
    return replace(document, data=map_of(top, document.top()).value), files.paths, warnings


def map_files_of(path: Path) -> list[Path]:
    """Return the files that a game file's map asks for, even if the map has errors or some of the files are missing."""
    paths: list[Path] = []
    with suppress(FileError):
        document = with_includes(read_document(path))[0]
        if dig(document.data, *_FROM) is not None:
            files = _files_of(document)
            paths = files.paths
            files.read()
    return paths


def _files_of(document: Document) -> "TiledFiles":
    from castline.game.maps.tiled_files import TiledFiles

    name = dig(document.data, *_FROM)
    if not isinstance(name, str) or not name.isprintable():
        raise FileError([document.problem(_FROM, "must be the path of a Tiled map, such as level.tmx")])
    return TiledFiles(document.locate(_FROM).path.parent / name.replace("\\", "/"))


def _wall_entries(walls: Part | None) -> list[Part]:
    if walls is None or walls.value is None:
        return []
    return list(walls.entries().values()) if isinstance(walls.value, list) else [walls]


def _name_in(entry: Part) -> str | None:
    """Return the layer or object that an entry of `walls` names, or None if the entry has a shape of its own."""
    name = entry.value.get("from") if isinstance(entry.value, dict) else entry.value
    return str(name) if type(name) in (str, int) else None


def _with_figures(entry: Part, features: "list[Feature]", named: set[str], files: "TiledFiles") -> list[Part]:
    """Return the walls that an entry of `walls` stands for. Each has the entry's other keys, such as `while`."""
    name, keys = _name_in(entry), entry.entries()
    if name is None:
        return [entry]
    objects = [part for part in features if name in part.names]
    layers = [layer.names[-1] for layer in files.layers]
    if not objects and name not in layers:
        known = [*layers, *(part.name for part in features if part.name)]
        raise _refusal(entry, f"{files.path.name} has no layer or object {quote(name)}; {suggest(name, known)}")
    if objects and not any(part.figures for part in objects):
        raise _refusal(entry, f"{quote(name)} is only a point in {files.path.name}, so it cannot be a wall")
    if not keys.keys().isdisjoint(_WALL_SHAPES):
        raise _refusal(entry, "a wall with 'from' takes its shape from the map, so it has no 'line', 'box' or 'pillar'")
    keys.pop("from", None)
    if "while" in keys:
        keys.setdefault("name", Part(name, entry.place))
    # A door that lies in a layer of walls belongs to its own entry alone, or it could never open.
    own = [part for part in objects if [listed for listed in part.names if listed in named][-1] == name]
    walls = []
    for wall in _walls_of([figure for part in own for figure in part.figures], files):
        merged = Part(wall, entry.place).entries() | keys
        if "pillar" in wall and type(thickness := dig(entry.value, "radius")) in (int, float):
            merged["radius"] = Part(wall["radius"] + thickness, entry.place)
        walls.append(map_of(merged, entry.place))
    return walls


def _refusal(entry: Part, message: str) -> FileError:
    return FileError([entry.place.problem(f"space.walls: {message}")])


def _walls_of(figures: list[Figure], files: "TiledFiles") -> list[dict[str, Any]]:
    """Return the walls that these figures make. Upright rectangles are merged, and a repeated figure counts once."""
    boxes = {figure: figure.box() for figure in figures}
    loops = loops_around(box for box in boxes.values() if box)
    others = [figure.as_wall() for figure, box in boxes.items() if not box]
    pieces = sum(map(len, loops)) + sum(len(wall["line"]) - 1 if "line" in wall else 1 for wall in others)
    if pieces > limits.WALLS:
        message = (
            f"its walls merge into {pieces:,} straight pieces, which is over the limit of {limits.WALLS:,}; use fewer "
            "tiles that stand alone or have collision shapes of their own"
        )
        raise FileError([Problem(str(files.path), None, message)])
    return [*({"line": list(map(list, line)), "filled": True} for line in with_seams(loops)), *others]


def _points_of(features: "list[Feature]") -> dict[str, Any]:
    points: dict[str, list[list[float]]] = {}
    for part in features:
        if part.name and part.outline is not None and part.outline.form in ("point", "line"):
            points.setdefault(part.name, []).extend(part.outline.corners())
    return points


def _zones_of(features: "list[Feature]", named: set[str], asked_for: list[str]) -> dict[str, Any]:
    """Return the named shapes as zones. A shape that is a wall is left out, unless the game lists it under `zones`."""
    shapes: dict[str, list[dict[str, Any]]] = {}
    for part in features:
        name, is_wall = zone_name_for(part.name), part.collides or not named.isdisjoint(part.names)
        is_closed = part.outline is not None and part.outline.form in ("polygon", "ellipse")
        if part.outline is not None and name and is_closed and (name in asked_for or not is_wall):
            shapes.setdefault(name, []).append(part.outline.as_zone())
    return {name: parts[0] if len(parts) == 1 else {"parts": parts} for name, parts in shapes.items()}


def _laid_over(from_map: dict[str, Any], own: Part | None, place: Place, *, are_zones: bool = False) -> Part:
    """Add the game's own zones or points to the map's. A zone that has no shape takes that of the map's zone."""
    if own is not None and own.value is not None and not isinstance(own.value, dict):
        return own  # Validation reports the wrong type.
    entries = Part(from_map, place).entries()
    for written, part in (own.entries() if own else {}).items():
        name = zone_meant(str(written), from_map) if are_zones else written
        has_no_shape = part.value is None or (
            isinstance(part.value, dict) and part.value.keys().isdisjoint(_ZONE_SHAPES)
        )
        if name in entries and isinstance(entries[name].value, dict) and has_no_shape:
            part = map_of(entries[name].entries() | part.entries(), part.place)
        elif has_no_shape and name not in entries:
            raise FileError(
                [part.place.problem(f"space: the map has no shape {quote(name)}; {suggest(name, from_map)}")]
            )
        entries[name] = part
    return map_of(entries, own.place if own else place)
