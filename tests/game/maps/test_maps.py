"""What a Tiled map gives a game, and how a wrong map is explained."""

import gzip
import json
import random
import shutil
import struct
import subprocess
import sys
import zlib
from base64 import b64encode
from pathlib import Path

import pytest
import zstd

from castline.cli.scenarios.scenario import load_scenario
from castline.game.loading import load_game
from castline.game.maps.loading import map_files_of
from castline.game.problems import FileError
from castline.game.read.document import Document
from castline.protocol import limits
from castline.sim.room import Room
from tests.support.games import DUEL, do
from tests.support.serving import serving

pytestmark = pytest.mark.any_build

COLLIDES = [{"name": "collides", "type": "bool", "value": True}]
X, Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
GIDS = {" ": 0, ".": 1, "#": 2, "c": 3}
# The tile `c` collides in its top left corner, for half of its width and a quarter of its height.
CORNER = {"type": "objectgroup", "objects": [{"id": 1, "x": 0, "y": 0, "width": 8, "height": 4}]}
TILESET = {
    "name": "stone",
    "tilewidth": 16,
    "tileheight": 16,
    "tiles": [
        {
            "id": 0,
            "properties": [
                {"name": "collides", "type": "bool", "value": False},
                {"name": "tint", "type": "color", "value": ""},
            ],
        },
        {"id": 1, "properties": COLLIDES},
        {"id": 2, "properties": COLLIDES, "objectgroup": CORNER},
    ],
}


def tiles(*rows, name="ground", **keys):
    data = [GIDS.get(cell, cell) for row in rows for cell in row]
    return {"type": "tilelayer", "name": name, "width": len(rows[0]), "height": len(rows), "data": data} | keys


def things(*objects, name="things", **keys):
    numbered = [{"id": number, "x": 0, "y": 0} | entry for number, entry in enumerate(objects, 1)]
    return {"type": "objectgroup", "name": name, "objects": numbered} | keys


def level(*layers, **keys):
    """Return a map that is as large as its first layer of tiles, or else 10 by 10."""
    size = {key: layers[0].get(key, 10) for key in ("width", "height")}
    tileset = {"tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, **TILESET}]}
    return {"orientation": "orthogonal", "infinite": False, **size, **tileset, "layers": list(layers)} | keys


def path_of(*points):
    return [{"x": x, "y": y} for x, y in points]


def boxes(space):
    """Return the bounding box of each wall."""
    axes = [list(zip(*wall["line"], strict=True)) for wall in space["walls"]]
    return sorted((min(xs), min(ys), max(xs), max(ys)) for xs, ys in axes)


def test_a_tile_is_a_unit_up_from_the_bottom_left_and_neighbours_merge_across_layers(studio):
    hidden = tiles("    ", " #  ", "    ", visible=False)
    space = studio.space(level(tiles("##..", "#...", "...#"), hidden))
    assert space["bounds"] == [[0, 0], [4, 3]]
    assert boxes(space) == [(0, 1, 2, 3), (3, 0, 4, 1)]
    assert [len(wall["line"]) for wall in space["walls"]] == [5, 5]


def test_a_body_slides_along_tiles_and_blinks_between_rooms_but_never_into_the_rock(studio):
    rooms = tiles("###########", "#....###..#", "#....###..#", "###########")
    room = Room(studio.load(level(rooms)).game)
    room.step([do("join", at=[1.5, 2.75]), do("input", input="right", value=1), do("input", input="up", value=1)])
    body = room.actors["ana"].body
    assert [event for _ in range(30) for event in room.step() if event["event"] == "motion"] == []
    room.step([do("release_inputs"), do("aim", angle=0)])
    for distance, x in ((2, 4.75), (4, 8.75), (9, 9.75)):
        room.step([do("apply", effects=[{"blink": distance}])])
        assert body.x == pytest.approx(x)


@pytest.mark.parametrize("seed", range(4))
def test_in_a_random_cave_a_body_walks_to_every_cell_that_it_can_reach_and_enters_no_rock(studio, seed):
    dice = random.Random(2 * seed + studio.is_xml)
    floor = {(x, y) for x in range(1, 11) for y in range(1, 11) if dice.random() < 0.65} | {(5, 5)}
    rows = ["".join("." if (x, y) in floor else "#" for x in range(12)) for y in reversed(range(12))]
    reached = [(5, 5)]
    for x, y in reached:
        reached += sorted({(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & floor - set(reached))
    room = Room(studio.load(level(tiles(*rows)), actors={"hero": {"body": {"radius": 0.4, "speed": 9}}}).game)
    room.step([do("join", at=[5.5, 5.5])])
    body = room.actors["ana"].body
    for x, y in dice.sample(sorted(floor), 12):
        room.step([do("go_to", at=[x + 0.5, y + 0.5])])
        for _ in range(200):
            room.step()
            assert (int(body.x), int(body.y)) in reached
            assert not room.space.walls.overlap(body.x, body.y, 0.39)
        assert ((int(body.x), int(body.y)) == (x, y)) == ((x, y) in reached)


@pytest.mark.parametrize(
    ("compression", "compress"),
    [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", zstd.compress)],
)
def test_every_compression_is_read(studio, compression, compress):
    data = b64encode(compress(struct.pack("<4I", 0, 2 | X, 1, 0))).decode()
    assert boxes(studio.space(level(tiles("  ", "  ", data=data, encoding="base64", compression=compression)))) == [
        (1, 1, 2, 2)
    ]


@pytest.mark.parametrize(
    ("flips", "box"),
    [
        (0, (0, 0.75, 0.5, 1)),
        (X, (0.5, 0.75, 1, 1)),
        (Y, (0, 0, 0.5, 0.25)),
        (DIAGONAL, (0, 0.5, 0.25, 1)),
        (DIAGONAL | X, (0.75, 0.5, 1, 1)),
        (DIAGONAL | Y, (0, 0, 0.25, 0.5)),
    ],
)
def test_a_tiles_own_shape_takes_the_place_of_its_cell_and_flips_with_it(studio, flips, box):
    assert boxes(studio.space(level(tiles([3 | flips])))) == [box]


def test_tiles_that_are_not_square_or_are_larger_than_their_cells(studio):
    # A picture of 16 by 16 pixels stands on a cell of 16 by 8, so its top half is in the cell above.
    assert boxes(studio.space(level(tiles("  #", "c  "), tileheight=8))) == [(0, 1.5, 0.5, 2), (2, 1, 3, 2)]


def test_offsets_of_layers_and_groups_add_up(studio):
    inner = [tiles("#   ", "    ", offsetx=8), things({"name": "start", "point": True}, offsety=8)]
    group = {"type": "group", "name": "house", "offsetx": 16, "offsety": 16, "layers": inner}
    space = studio.space(level(tiles("....", "...."), group, {"type": "imagelayer", "name": "sky"}))
    assert (boxes(space), space["points"]) == ([(1.5, 0, 2.5, 1)], {"start": [[1, 0.5]]})


def test_named_shapes_are_zones_and_named_points_and_lines_are_points(studio):
    box = {"x": 16, "y": 16, "width": 32, "height": 16}
    objects = things(
        {"name": "boss room"} | box,
        {"name": "turned", "rotation": 90} | box,
        {"name": "well", "ellipse": True} | box | {"height": 32},
        {"name": "pond", "ellipse": True} | box,
        {"name": "camp", "x": 16, "y": 144, "polygon": path_of((0, 0), (32, 0), (0, -16))},
        {"name": "route", "x": 16, "y": 160, "polyline": path_of((0, 0), (32, -16))},
        {"name": "Spawn Point", "x": 32, "y": 32, "point": True},
        {"name": "Spawn Point", "x": 48, "y": 32},
        {"name": "chest", "x": 0, "y": 160, "gid": 1, "width": 32, "height": 16},
        {"name": "sign", "text": {"text": "Keep out"}} | box,
        box,
    )
    space = studio.space(level(objects))
    pond = space["zones"].pop("pond")["polygon"]
    assert [(x - 2) ** 2 + (2 * (y - 8.5)) ** 2 for x, y in pond] == pytest.approx([1] * 16, abs=1e-5)
    assert space["zones"] == {
        "boss_room": {"box": [[1, 8], [3, 9]]},
        "turned": {"box": [[0, 7], [1, 9]]},
        "well": {"circle": 1, "at": [2, 8]},
        "camp": {"polygon": [[1, 1], [3, 1], [1, 2]]},
    }
    assert space["points"] == {"route": [[1, 0], [3, 1]], "Spawn Point": [[2, 8], [3, 8]], "chest": [[1, 0.5]]}


def test_shapes_that_share_a_name_are_one_zone_to_which_the_game_adds_effects(studio):
    pools = things(*({"name": "lava", "x": x, "y": 128, "width": 32, "height": 32} for x in (0, 16, 96)))
    space = {"zones": {"lava": {"on_enter": [{"emit": "burnt"}]}}}
    keys = {"room": {"spawns": [{"kind": "hero", "zone": "lava", "count": 12, "after": 3}]}}
    room = Room(studio.load(level(pools), space, **keys).game)
    room.step([do("join", at=[0.5, 1]), do("input", input="right", value=1)])
    burnt = [event["tick"] for _ in range(80) for event in room.step() if event.get("name") == "burnt"]
    assert burnt == [41]
    assert sum(event.get("name") == "burnt" for _ in range(20) for event in room.step()) == 12
    assert {actor.body.x > 5 for actor in room.actors.values() if actor.id != "ana"} == {False, True}


def test_the_game_names_layers_and_objects_as_walls_and_doors(studio):
    fence = {"x": 0, "y": 32, "polyline": path_of((0, 0), (16, 0))}
    post = {"name": "post", "x": 48, "y": 0, "width": 16, "height": 16, "ellipse": True}
    gate = {"name": "gate", "x": 32, "y": 0, "width": 16, "height": 32, "properties": COLLIDES}
    layers = tiles(".   ", "    ", name="Hedge"), things(fence, name="Fences"), things(post, gate)
    walls = ["Hedge", {"from": "Fences", "radius": 0.1}, "post", {"from": "gate", "while": "room.time < 1"}]
    space = studio.space(level(*layers), {"walls": [*walls, {"pillar": [1, 1], "radius": 0.1}]})
    assert space["walls"] == [
        {"line": [[0, 1], [1, 1], [1, 2], [0, 2], [0, 1]], "filled": True},
        {"line": [[0, 0], [1, 0]], "radius": 0.1},
        {"pillar": [3.5, 1.5], "radius": 0.5},
        {"line": [[2, 0], [3, 0], [3, 2], [2, 2], [2, 0]], "filled": True, "while": "room.time < 1", "name": "gate"},
        {"pillar": [1, 1], "radius": 0.1},
    ]
    assert space["zones"] == {}
    room = Room(load_game(studio.folder / "game.yaml").game)
    room.step([do("join", at=[1.5, 0.5]), do("input", input="right", value=1)])
    places = [(room.step(), room.actors["ana"].body.x)[1] for _ in range(60)]
    assert (places[25], places[-1]) == pytest.approx((1.75, 3.75), abs=0.01)


def test_a_door_in_a_layer_of_walls_is_only_a_door(studio):
    layer = things({"name": "gate", "width": 16, "height": 16}, {"x": 16, "width": 16, "height": 16}, name="Walls")
    space = studio.space(level(tiles(".."), layer), {"walls": ["Walls", {"from": "gate", "while": "room.time < 1"}]})
    assert [(wall["line"][0], wall.get("name")) for wall in space["walls"]] == [([1, 0], None), ([0, 0], "gate")]


def test_an_objects_own_property_overrides_its_tile_and_its_layer(studio):
    passable = {"properties": [COLLIDES[0] | {"value": False}]}
    crates = things({"gid": 2, "y": 16}, {"gid": 2, "x": 32, "y": 16} | passable)
    fences = things({"x": 48, "width": 16, "height": 16} | passable, properties=COLLIDES)
    assert boxes(studio.space(level(tiles("...."), crates, fences))) == [(0, 0, 1, 1)]


def test_a_map_from_a_script_needs_no_tileset_and_no_size_for_its_layers(studio):
    layer = {"type": "tilelayer", "name": "rock", "data": [0, 7, 0, 0]}
    written = {"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [layer]}
    assert boxes(studio.space(written, {"walls": ["rock"]})) == [(1, 1, 2, 2)]


@pytest.mark.parametrize(
    ("keys", "tileset", "box"),
    [
        ({}, {}, (2, 8.75, 3, 9)),
        ({"gid": 3 | X}, {}, (3, 8.75, 4, 9)),
        ({"rotation": 90}, {}, (2.75, 7, 3, 8)),
        ({"gid": 2}, {}, (2, 8, 4, 9)),
        ({"gid": 2}, {"objectalignment": "center"}, (1, 7.5, 3, 8.5)),
        ({"gid": 2}, {"tileoffset": {"x": 8, "y": 16}}, (3, 7, 5, 8)),
    ],
)
def test_a_tile_object_collides_as_it_is_stretched_flipped_and_turned(studio, keys, tileset, box):
    crate = things({"gid": 3, "x": 32, "y": 32, "width": 32, "height": 16} | keys)
    assert boxes(studio.space(level(crate, tilesets=[{"firstgid": 1, **TILESET, **tileset}]))) == [box]


@pytest.mark.parametrize("is_xml", [True, False])
def test_tilesets_and_templates_are_read_in_either_format_and_objects_override_templates(studio, is_xml):
    studio.save("art/stone.set", TILESET, "tileset", is_xml)
    crate = {"tileset": {"firstgid": 1, "source": "stone.set"}, "object": {"gid": 2, "width": 16, "height": 16}}
    studio.save("art/crate.tpl", crate, "template", is_xml)
    studio.save(
        "art/well.tpl", {"object": {"name": "well", "ellipse": True, "width": 32, "height": 32}}, "template", is_xml
    )
    objects = things(
        {"template": "art/crate.tpl", "y": 16},
        {"template": "art/crate.tpl", "y": 64, "width": 48},
        {"template": "art/well.tpl", "name": "spring"},
    )
    tilesets = [{"firstgid": 1, **TILESET, "tiles": []}, {"firstgid": 50, "source": "art\\stone.set"}]
    game = studio.load(level({"type": "group", "layers": [objects]}, tiles([0, 0, 0, 51]), tilesets=tilesets)).game
    assert boxes(game.source["space"]) == [(0, 6, 3, 7), (0, 9, 1, 10), (3, 9, 4, 10)]
    assert game.source["space"]["zones"] == {"spring": {"circle": 1, "at": [1, 9]}}
    assert [path.name for path in game.included] == [studio.map, "stone.set", "crate.tpl", "well.tpl"]


def test_named_points_are_spawned_at_by_the_game_and_by_commands(studio):
    named = [("start", 16), ("start", 144), ("den", 80)]
    points = things(*({"name": name, "x": x, "y": 16, "point": True} for name, x in named))
    keys = {"teams": {"red": {"at": "start"}}, "room": {"spawns": [{"kind": "hero", "actor": "rat", "at": ["den"]}]}}
    room = Room(studio.load(level(points), {"points": {"gate": [5, 1]}}, **keys).game)
    room.step([do("join"), do("join", "bo"), do("spawn", "cy", kind="hero", at="gate")])
    places = {name: (actor.body.x, actor.body.y) for name, actor in room.actors.items()}
    assert places == {"rat": (5, 9), "ana": (1, 9), "bo": (9, 9), "cy": (5, 1)}
    (error,) = (
        event for event in room.step([do("place", at="gate"), do("place", at="gat")]) if event["event"] == "error"
    )
    assert (room.actors["ana"].body.y, error["message"]) == (
        1,
        "at: unknown point 'gat'; expected one of start, den, gate",
    )


def test_bots_patrol_a_polyline_and_go_to_a_point_and_spawn_in_a_zone_by_name(studio):
    route = {"name": "route", "x": 16, "y": 144, "polyline": path_of((0, 0), (32, 0))}
    objects = things(
        route, {"name": "den", "x": 80, "y": 16, "point": True}, {"name": "camp", "width": 16, "height": 16}
    )
    rules = {"guard": {"patrol": "route"}, "rat": {"go_to": "den"}}
    actors = {name: {"body": {"speed": 9, "radius": 0.1}, "ai": [rule]} for name, rule in rules.items()}
    spawns = [{"kind": name, "actor": name, "at": "camp"} for name in actors]
    room = Room(studio.load(level(objects), actors=actors, room={"spawns": spawns}).game)
    room.step()
    guard, rat = (actor.body for actor in room.actors.values())
    assert (int(guard.x), int(guard.y)) == (0, 9)
    trail = {(room.step(), (round(guard.x), round(guard.y)))[1] for _ in range(90)}
    assert (trail >= {(1, 1), (3, 1)}, round(rat.x), round(rat.y)) == (True, 5, 9)
    actors["rat"]["ai"] = [{"go_to": "route"}]
    assert "'route' names 2 points" in studio.refusal(level(objects), actors=actors)


def test_the_path_is_relative_to_the_scenario_or_the_included_file_that_has_it(studio):
    studio.save(f"maps/{studio.map}", level(tiles("#..")))
    studio.save("maps/part.yaml", {"space": {"from": studio.map}}, is_xml=False)
    game = {"format": 2, "name": "test", "actors": {"hero": {"body": {}}}}
    for keys in ({"space": {"from": f"maps/{studio.map}"}}, {"include": "maps/part.yaml"}):
        scenario = load_scenario(studio.save("scenario.yaml", {"game": game | keys, "ticks": 1}, is_xml=False))
        assert scenario.game.space.high == (3, 1)


def test_the_stored_game_needs_none_of_the_maps_files(studio):
    game = studio.load(
        level(tiles("#c.", "..."), things({"name": "start", "point": True})), {"bounds": [[0, 0], [9, 9]]}
    ).game
    shutil.rmtree(studio.folder)
    stored = load_game(Document(Path("stored"), json.loads(json.dumps(game.source)))).game
    assert (stored.source, stored.space.high, len(stored.space.walls.all)) == (game.source, (9, 9), 10)


async def test_a_room_keeps_its_map_through_a_restart_after_which_the_map_is_gone(studio):
    data = studio.folder / "data"
    old = studio.load(level(tiles("#.."), things({"name": "start", "x": 40, "y": 8, "point": True}))).game
    async with serving(old, data_dir=data) as server, server.admin() as admin:
        await admin.create_room("kept", labels={})
    (studio.folder / studio.map).unlink()
    new = load_game(studio.game_file({"from": None})).game
    async with serving(new, data_dir=data) as server, server.admin() as admin:
        await admin.command("kept", "spawn", "ana", kind="hero", at="start")
        assert (await admin.actor("kept", "ana"))["body"]["x"] == 2.5
        assert len(server.host.rooms["kept"].room.space.walls.all) == 8


ROOM = level(tiles("#."), things({"name": "start", "point": True}, {"name": "camp", "width": 9, "height": 9}))
BOMB = b64encode(zlib.compress(bytes(10_000_000))).decode()


@pytest.mark.parametrize(
    ("wrong", "space", "words"),
    [
        (ROOM | {"orientation": "isometric"}, {}, "it is isometric, and only orthogonal maps are supported"),
        (ROOM | {"orientation": "hexagonal"}, {}, "it is hexagonal"),
        (ROOM | {"infinite": True}, {}, "it is infinite"),
        (ROOM | {"tilesets": [{"firstgid": 1, "source": "gone.tsx"}]}, {}, "gone.tsx: the file cannot be read"),
        (ROOM | {"tilesets": []}, {}, "the layer 'ground' cannot be read: it uses the tile 1, which is in none"),
        (ROOM | {"tilewidth": 0}, {}, "must be above 0"),
        (level(things({"name": "far", "x": float("nan")})), {}, "the object 'far' is not within the limit"),
        (level(things({"x": "n/a"})), {}, "the layer 'things' cannot be read"),
        (level(things({"template": "gone.tx"})), {}, "names it as a template"),
        (level(tiles("#.", data=[1, 1, 1])), {}, "it holds 3 tiles, but is 2 wide and 1 high"),
        (level(tiles("#.", data=BOMB, encoding="base64", compression="zlib")), {}, "it holds more tiles than"),
        (level(tiles("#.", width=9999, height=9999)), {}, f"over the limit of {limits.MAP_TILES:,} tiles"),
        (level(tiles(*["#." * 40, ".#" * 40] * 20)), {}, "merge into 6,400 straight pieces, which is over the limit"),
        (ROOM, {"from": "gone.tmx"}, "gone.tmx: the file cannot be read"),
        (ROOM, {"from": "game.yaml"}, "the map cannot be read: 'width' is missing"),
        (ROOM, {"from": ["level.tmx"]}, "must be the path of a Tiled map"),
        (ROOM, {"from": None, "walls": ["ground"]}, "so the space needs a 'from'"),
        (ROOM, {"walls": ["grund"]}, "has no layer or object 'grund'; did you mean 'ground'?"),
        (ROOM, {"walls": "start"}, "'start' is only a point"),
        (ROOM, {"walls": [{"from": "camp", "box": [[0, 0], [1, 1]]}]}, "takes its shape from the map"),
        (ROOM, {"walls": [{"from": "camp", "wile": 1}]}, "did you mean 'while'?"),
        (ROOM, {"zones": {"cmap": {"on_enter": []}}}, "has no shape 'cmap'; did you mean 'camp'?"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_wrong_map_is_refused_by_name(studio, wrong, space, words):
    refusal = studio.refusal(wrong, space)
    assert words in refusal
    assert "game.yaml:1: error: space" in refusal


@pytest.mark.parametrize(
    ("keys", "words"), [({"x": "n/a"}, "'x' should be a number"), ({"x": None}, "null"), ({"name": None}, "be text")]
)
def test_a_json_value_of_the_wrong_sort_is_named(studio, keys, words):
    studio.is_xml = False
    assert words in studio.refusal(level(things(keys)))


def test_a_name_whose_accents_are_separate_characters_is_the_same_name(studio):
    space = studio.space(level(things({"name": "de\u0301part ", "point": True})))
    assert list(space["points"]) == ["d\u00e9part"]


@pytest.mark.parametrize("name", ["boss room-2", "boss_room_2"])
def test_a_zone_answers_to_its_name_as_the_map_spells_it(studio, name):
    objects = things({"name": "boss room-2", "width": 32, "height": 32})
    all_in = f"count(hero, in({name}) and in('{name}')) == 3"
    room = {
        "spawns": [{"kind": "hero", "at": name}, {"kind": "hero", "zone": name}],
        "ends_when": [{"when": all_in, "outcome": "in"}],
    }
    game = studio.load(level(objects), {"zones": {name: {"on_enter": [{"emit": "came"}]}}}, room=room).game
    events = Room(game).step([{"do": "spawn", "actor": "ana", "kind": "hero", "at": name}])
    assert [event["event"] for event in events if event["event"] in ("custom", "result")] == ["custom"] * 3 + ["result"]


def test_a_wrong_point_and_a_map_without_walls_are_explained(studio):
    assert "unknown point 'strat'; did you mean 'start'?" in studio.refusal(ROOM, teams={"red": {"at": "strat"}})
    assert "'from' names a map's layer" in studio.refusal(ROOM, {"walls": [{"layer": "camp"}]})
    assert "has no walls; give its tiles a true 'collides'" in str(*studio.load(level(tiles(".."))).warnings)


def test_a_damaged_file_is_refused_and_a_missing_tileset_is_still_watched(studio):
    path = studio.save(studio.map, ROOM | {"tilesets": [{"firstgid": 1, "source": "late.tsx"}]})
    assert [found.name for found in map_files_of(studio.game_file())] == [studio.map, "late.tsx"]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(FileError, match="is not the XML or JSON that Tiled saves"):
        load_game(studio.game_file())


def test_the_formats_of_old_versions_of_tiled_are_read(studio):
    old_xml = """<map width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8">
        <image source="gone.png"/><tile id="0"><properties><property name="collides" value="true"/></properties></tile>
        </tileset><layer width="2" height="1"><data><tile/><tile gid="1"/></data></layer></map>"""
    tileset = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "tileproperties": {"0": {"collides": True}}}
    old_json = json.dumps(level(tiles(" ."), tilesets=[tileset]))
    (studio.folder / studio.map).write_text(old_xml if studio.is_xml else old_json, encoding="utf-8-sig")
    assert boxes(load_game(studio.game_file()).game.source["space"]) == [(1, 0, 2, 1)]


def test_a_game_without_a_map_does_not_import_the_library():
    script = "import sys, pathlib, castline.game.loading as loading; loading.load_game(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", f"{script}; sys.exit('pytiled_parser' in sys.modules)", DUEL], check=True)
