"""Saves maps as Tiled does. A test describes a map as JSON, and runs on that and on the same map as XML."""

import json
from xml.etree import ElementTree

import pytest

from castline.game.loading import load_game
from castline.game.problems import FileError

_TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "group": "group", "imagelayer": "imagelayer"}
_LISTS = {"tilesets": "tileset", "tiles": "tile", "objects": "object"}


def _text(value):
    return str(int(value)) if isinstance(value, bool) else str(value)


def as_xml(tag, node):
    element = ElementTree.Element(tag)
    for key, value in node.items():
        if key == "layers":
            element.extend(as_xml(_TAGS[layer["type"]], layer) for layer in value)
        elif key in _LISTS:
            element.extend(as_xml(_LISTS[key], child) for child in value)
        elif key == "properties":
            listed = (entry | {"value": str(entry["value"]).lower()} for entry in value)
            ElementTree.SubElement(element, key).extend(ElementTree.Element("property", entry) for entry in listed)
        elif key == "data":
            stored = {"encoding": node.get("encoding", "csv"), "compression": node.get("compression", "")}
            ElementTree.SubElement(element, key, stored).text = (
                ",".join(map(str, value)) if isinstance(value, list) else value
            )
        elif key in ("polygon", "polyline"):
            ElementTree.SubElement(element, key, points=" ".join(f"{point['x']},{point['y']}" for point in value))
        elif key in ("ellipse", "point"):
            ElementTree.SubElement(element, key)
        elif isinstance(value, dict):
            element.append(as_xml(key, value))
        elif key not in ("type", "encoding", "compression"):
            element.set(key, _text(value))
    return element


class Studio:
    """A folder in which a test saves a map and its other files, and loads a game that uses them."""

    def __init__(self, folder, is_xml):
        self.folder, self.is_xml = folder, is_xml
        self.map = "level.tmx" if is_xml else "level.tmj"

    def save(self, name, node, tag="map", is_xml=None):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        is_xml = self.is_xml if is_xml is None else is_xml
        path.write_text(
            ElementTree.tostring(as_xml(tag, node), "unicode") if is_xml else json.dumps(node), encoding="utf-8"
        )
        return path

    def game_file(self, space=None, **keys):
        game = {"format": 2, "name": "test", "actors": {"hero": {"body": {"radius": 0.25, "speed": 4}}}}
        return self.save("game.yaml", game | {"space": {"from": self.map, **(space or {})}} | keys, is_xml=False)

    def load(self, level, space=None, **keys):
        self.save(self.map, level)
        return load_game(self.game_file(space, **keys))

    def space(self, level, space=None):
        """Return the game's `space`, with the map written into it."""
        return self.load(level, space).game.source["space"]

    def refusal(self, level, space=None, **keys):
        with pytest.raises(FileError) as refused:
            self.load(level, space, **keys)
        return str(refused.value)


@pytest.fixture(params=["xml", "json"])
def studio(request, tmp_path):
    return Studio(tmp_path, request.param == "xml")
