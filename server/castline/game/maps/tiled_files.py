"""Opens a Tiled map with its tilesets and templates, in XML or JSON, and has `pytiled_parser` decode their parts.

The library's own `parse_map` is not used. It does not say which files it opened, which a reload must watch, and it lets
a JSON template override the object that is made from it.
"""

import json
import unicodedata
import zlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final
from xml.etree import ElementTree

from pytiled_parser import Tile, TileLayer, Tileset, tiled_object
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import properties as json_properties
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import properties as xml_properties
from pytiled_parser.parsers.tmx import tiled_object as xml_object
from pytiled_parser.parsers.tmx import tileset as xml_tileset

from castline.game.problems import FileError, Problem, quote
from castline.game.read.document import read_text
from castline.game.read.text import merge_conflict
from castline.protocol import limits

Node = Any  # An XML element or a JSON object. Both give an attribute with `get`.

_ENCODING: Final = "utf-8"
_LAYER_TAGS: Final = ("layer", "objectgroup", "group")
_BYTES_PER_TILE: Final = 4
# The library requires these attributes, which Tiled leaves out when they have these values or which do not matter here.
_OBJECT_DEFAULTS: Final = {"id": 0, "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "name": "", "visible": 1}
_LAYER_DEFAULTS: Final = {"name": "", "opacity": 1, "visible": 1, "offsetx": 0, "offsety": 0}
_TILESET_DEFAULTS: Final = {"name": "", "tilecount": 0, "columns": 0, "spacing": 0, "margin": 0}
# These parts say only how things look. They are dropped, so that the library cannot stumble over them.
_LOOKS: Final = ("wangsets", "transformations", "grid", "animation")
_FROM_TEMPLATE: Final = ("name", "width", "height", "rotation")


@dataclass(slots=True)
class MapObject:
    """One object of a map, with what its template gives it. `tilesets` are those by which its `gid` is counted."""

    parsed: tiled_object.TiledObject
    collides: bool | None  # None if the object has no such property, and so takes after its tile and its layer.
    tilesets: list[Tileset]


@dataclass(slots=True)
class Layer:
    """One layer of tiles or of objects. `names` are its own name and those of the groups that hold it."""

    names: tuple[str, ...]
    offset: tuple[float, float]
    collides: bool
    rows: list[list[int]]
    objects: list[MapObject]


class TiledFiles:
    """The files of one map. `paths` lists every file that has been asked for, even if reading it failed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.paths: list[Path] = []
        self.size = (0, 0)  # The map's width and height in tiles.
        self.tile_size = (0, 0)  # A tile's width and height in pixels.
        self.tilesets: list[Tileset] = []
        self.layers: list[Layer] = []
        self._roots: dict[Path, Node] = {}
        self._template_tilesets: dict[Path, list[Tileset]] = {}
        self._tiles = 0

    def read(self) -> None:
        """Read the map and all that it names. Raises FileError."""
        root = self._root(self.path, "")
        with reading(self.path, "the map"):
            _check_supported(root)
            self.size = int(_required(root, "width")), int(_required(root, "height"))
            self.tile_size = int(_required(root, "tilewidth")), int(_required(root, "tileheight"))
            if min(*self.size, *self.tile_size) < 1:
                raise ValueError("its size and the size of its tiles must be above 0")
            self.tilesets = self._tilesets(self.path, _children(root, "tilesets", "tileset"))
            self._read_layers(root, Layer((), (0.0, 0.0), False, [], []))

    def _root(self, path: Path, role: str) -> Node:
        """Return the top of a file. `role` says who names the file, for the error if it cannot be read."""
        if path not in self._roots:
            if len(self.paths) >= limits.MAP_FILES:
                raise ValueError(f"it is over the limit of {limits.MAP_FILES} files with its tilesets and templates")
            self.paths.append(path)
            try:
                text = read_text(path, limits.MAP_BYTES).lstrip()
            except FileError as error:
                raise FileError(
                    Problem(fault.file, fault.line, fault.message + role) for fault in error.problems
                ) from None
            self._roots[path] = _parse(path, text)
        return self._roots[path]

    def _tilesets(self, path: Path, entries: list[Node]) -> list[Tileset]:
        tilesets = []
        for entry in entries:
            home, node = path, entry
            if source := entry.get("source"):
                home = _beside(path, source)
                node = self._root(home, f"; {path.name} names it as a tileset")
            with reading(home, "the tileset"):
                tilesets.append(_tileset(node, int(_required(entry, "firstgid"))))
        return sorted(tilesets, key=lambda tileset: tileset.firstgid)

    def _read_layers(self, parent: Node, group: Layer) -> None:
        if len(group.names) > limits.FILE_DEPTH:
            raise ValueError(f"its groups are nested deeper than the limit of {limits.FILE_DEPTH}")
        for node in _children(parent, "layers", *_LAYER_TAGS):
            name, sort = plain_name(node.get("name", "")), node.get("type") if isinstance(node, dict) else node.tag
            offset = group.offset[0] + float(node.get("offsetx", 0)), group.offset[1] + float(node.get("offsety", 0))
            layer = Layer((*group.names, name), offset, group.collides or bool(collides(_properties(node))), [], [])
            self.layers.append(layer)
            with reading(self.path, f"the layer {quote(name)}"):
                if sort == "group":
                    self._read_layers(node, layer)
                elif sort == "objectgroup":
                    layer.objects = [self._object(child) for child in _children(node, "objects", "object")]
                elif sort != "imagelayer":
                    layer.rows = self._rows(node)

    def _rows(self, node: Node) -> list[list[int]]:
        _with_defaults(node, {"width": self.size[0], "height": self.size[1]})
        width, height = int(_required(node, "width")), int(_required(node, "height"))
        self._tiles += abs(width * height)
        if self._tiles > limits.MAP_TILES:
            raise ValueError(f"the map is over the limit of {limits.MAP_TILES:,} tiles, counting those of each layer")
        data = node if isinstance(node, dict) else node.find("data")
        if data is None:
            return []
        text = data["data"] if isinstance(data, dict) else data.text
        if data.get("compression") in ("zlib", "gzip"):
            _check_inflated_size(text, width * height * _BYTES_PER_TILE)
        parsed = _tile_layer(_with_defaults(node, _LAYER_DEFAULTS), data)
        rows = parsed.data or []
        if len(rows) != height or any(len(row) != width for row in rows):
            raise ValueError(f"it holds {sum(map(len, rows)):,} tiles, but is {width} wide and {height} high")
        return [list(map(int, row)) for row in rows]

    def _object(self, node: Node) -> MapObject:
        """Read an object. What the object leaves out comes from its template, if it has one."""
        if not (source := node.get("template")):
            return MapObject(_parse_object(node), collides(_properties(node)), self.tilesets)
        del (node if isinstance(node, dict) else node.attrib)["template"]
        path = _beside(self.path, source)
        root = self._root(path, f"; {self.path.name} names it as a template")
        with reading(path, "the template"):
            (template,) = _children(root, "object", "object")
            if path not in self._template_tilesets:
                self._template_tilesets[path] = self._tilesets(path, _children(root, "tileset", "tileset"))
            inherited = {key: template.get(key) for key in _FROM_TEMPLATE if template.get(key) is not None}
            base = _parse_object(template)
        numbers = {key: value if key == "name" else float(value) for key, value in inherited.items()}
        own = _parse_object(_with_defaults(node, numbers))
        does_collide = collides(_properties(template) | _properties(node))
        if not isinstance(own, tiled_object.Rectangle):  # The object has a tile or a shape of its own.
            return MapObject(own, does_collide, self.tilesets)
        base.coordinates, base.name, base.size, base.rotation = own.coordinates, own.name, own.size, own.rotation
        return MapObject(base, does_collide, self._template_tilesets[path])


def collides(properties: dict[str, Any] | None) -> bool | None:
    """Return whether `collides` is true, or None if there is no such property.

    A property is text unless its type is set, so the text "true" counts too.
    """
    values = [value for name, value in (properties or {}).items() if name.strip().lower() == "collides"]
    return str(values[-1]).strip().lower() in ("true", "1") if values else None


def plain_name(name: object) -> str:
    """Return a name as a game file would spell it, so that names which look alike are equal."""
    return unicodedata.normalize("NFC", str(name)).strip()


@contextmanager
def reading(path: Path, what: str) -> Iterator[None]:
    """Report whatever goes wrong as a FileError. A damaged file gives many types of exception."""
    try:
        yield
    except FileError:
        raise
    except Exception as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise FileError([Problem(str(path), None, f"{what} cannot be read: {cause}")]) from None


def _parse(path: Path, text: str) -> Node:
    try:
        root = ElementTree.fromstring(text) if text.startswith("<") else json.loads(text)
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        problem = Problem(str(path), None, f"the file is not the XML or JSON that Tiled saves: {error}")
        raise FileError([merge_conflict(path, text) or problem]) from None
    if not isinstance(root, dict | ElementTree.Element):
        raise FileError([Problem(str(path), None, "the file is JSON, but not as Tiled saves it")])
    return root


def _check_supported(root: Node) -> None:
    sort = root.get("type", "map") if isinstance(root, dict) else root.tag
    if sort != "map":
        raise ValueError(f"the file holds a {sort}; name the map itself")
    if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
        raise ValueError(f"it is {orientation}, and only orthogonal maps are supported")
    if root.get("infinite") in (True, "1"):
        raise ValueError("it is infinite, and so has no edge for the bounds; turn off Infinite in its Map Properties")


def _check_inflated_size(text: str, expected: int) -> None:
    if len(zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(b64decode(text), expected + 1)) > expected:
        raise ValueError("it holds more tiles than its width and height allow")


def _beside(path: Path, source: str) -> Path:
    return path.parent / source.replace("\\", "/")


def _required(node: Node, key: str) -> Any:
    return node[key] if isinstance(node, dict) else node.attrib[key]


def _children(node: Node, key: str, *tags: str) -> list[Node]:
    """Return what a JSON object has under `key`, or an XML element's children that have one of `tags`."""
    if not isinstance(node, dict):
        return [child for child in node if child.tag in tags]
    found = node.get(key, [])
    return found if isinstance(found, list) else [found]


def _with_defaults(node: Node, defaults: dict[str, Any]) -> Node:
    """Give a node the attributes that it lacks. In JSON, those that it has must be of the same sort as the defaults."""
    for key, value in defaults.items():
        if not isinstance(node, dict):
            node.attrib.setdefault(key, str(value))
        elif isinstance(node.setdefault(key, value), str) != isinstance(value, str) or node[key] is None:
            wanted = "text" if isinstance(value, str) else "a number"
            raise ValueError(f"'{key}' should be {wanted}, not {quote(json.dumps(node[key]))}")
    return node


def _drop(node: Node, keys: tuple[str, ...]) -> None:
    for key in keys:
        if isinstance(node, dict):
            node.pop(key, None)
        else:
            for child in node.findall(key):
                node.remove(child)


def _properties(node: Node) -> dict[str, Any]:
    """Return a node's properties, without its colours, which the library cannot read when they are unset."""
    holder = node.get("properties") if isinstance(node, dict) else node.find("properties")
    if holder is None or isinstance(holder, dict):  # Before version 1.2, Tiled saved JSON properties as a plain map.
        return holder or {}
    holder[:] = [_with_defaults(entry, {"type": "string"}) for entry in holder if entry.get("type") != "color"]
    return dict(json_properties.parse(holder) if isinstance(holder, list) else xml_properties.parse(holder))


def _parse_object(node: Node) -> tiled_object.TiledObject:
    _properties(_with_defaults(node, _OBJECT_DEFAULTS))
    parse: Any = json_object.parse if isinstance(node, dict) else xml_object.parse
    parsed: tiled_object.TiledObject = parse(node, _ENCODING)
    return parsed


def _tile_layer(node: Node, data: Node) -> TileLayer:
    if isinstance(node, dict):
        as_stored: Any = {"compression": "", **node, "encoding": "base64" if isinstance(node["data"], str) else None}
        parsed = json_layer.parse(as_stored, _ENCODING)
    else:
        if data.get("encoding") is None:  # The oldest format has an element for each tile.
            data.text = ",".join(tile.get("gid", "0") for tile in data)
        parsed = xml_layer.parse(node, _ENCODING)
    assert isinstance(parsed, TileLayer)
    return parsed


def _tileset(node: Node, first_gid: int) -> Tileset:
    tiles = node.get("tiles", []) if isinstance(node, dict) else node.findall("tile")
    tiles = list(tiles.values()) if isinstance(tiles, dict) else tiles
    for part in (_with_defaults(node, _TILESET_DEFAULTS), *tiles):
        _drop(part, _LOOKS)
        _properties(part)
        for image in () if isinstance(part, dict) else part.findall("image"):
            _with_defaults(image, {"source": "", "width": 0, "height": 0})
        for shapes in _children(part, "objectgroup", "objectgroup"):
            _with_defaults(shapes, _LAYER_DEFAULTS | {"type": "objectgroup", "draworder": "index"})
            for shape in _children(shapes, "objects", "object"):
                _properties(_with_defaults(shape, _OBJECT_DEFAULTS))
    parse: Any = json_tileset.parse if isinstance(node, dict) else xml_tileset.parse
    tileset: Tileset = parse(node, first_gid, _ENCODING)
    # Before version 1.2, Tiled kept the properties of a JSON tileset's tiles apart from the tiles.
    for number, properties in node.get("tileproperties", {}).items():
        tileset.tiles = tileset.tiles or {}
        tileset.tiles.setdefault(int(number), Tile(id=int(number))).properties = properties
    return tileset
