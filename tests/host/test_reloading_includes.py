"""Tests that `serve --reload` watches every file of a game that is a folder."""

from castline.game.loading import load_game
from castline.host.reloader import Reloader
from tests.support.hosting import FakeServer


def test_an_edit_to_any_included_file_reloads_the_game(tmp_path):
    (path := tmp_path / "game.yaml").write_text("{format: 2, name: x, include: parts.yaml}")
    (tmp_path / "parts.yaml").write_text("include: {actors: heroes.csv}")
    (tmp_path / "heroes.csv").write_text("id,stats.hp\nhero,5\n")
    server = FakeServer(load_game(path).game)
    Reloader(server.host, path)

    def kinds_after(name, text):
        (tmp_path / name).write_text(text)
        server.wait(1)
        return {name: kind.stats["hp"].start for name, kind in server.host.served_game.game.kinds.items()}

    assert kinds_after("heroes.csv", "id,stats.hp\nhero,50\n") == {"hero": 50}
    assert kinds_after("parts.yaml", "include: [{actors: heroes.csv}, {actors: rats.csv}]") == {"hero": 50}
    assert kinds_after("rats.csv", "id,stats.hp\nrat,2\n") == {"hero": 50, "rat": 2}, "a missing file is watched too"


def test_an_edit_to_a_map_or_its_tileset_reloads_the_game(tmp_path):
    level = """<map width="{}" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="{}"/>
        <layer width="2" height="1"><data encoding="csv">1,2</data></layer></map>"""
    tileset = """<tileset tilewidth="8" tileheight="8">
        <tile id="{}"><properties><property name="collides" value="true"/></properties></tile></tileset>"""
    (path := tmp_path / "game.yaml").write_text(
        "{format: 2, name: x, space: {from: a.tmx}, actors: {hero: {body: {}}}}"
    )
    (tmp_path / "a.tmx").write_text(level.format(2, "a.tsx"))
    (tmp_path / "a.tsx").write_text(tileset.format(0))
    server = FakeServer(load_game(path).game)
    Reloader(server.host, path)

    def width_and_wall_after(name, text):
        (tmp_path / name).write_text(text)
        server.wait(1)
        space = server.host.served_game.game.space
        return space.high[0], space.walls.all[0].ax

    assert width_and_wall_after("a.tmx", level.format(20, "a.tsx")) == (20, 0)
    assert width_and_wall_after("a.tsx", tileset.format("01")) == (20, 1)
    assert width_and_wall_after("a.tmx", level.format(300, "b.tsx")) == (20, 1)
    assert width_and_wall_after("b.tsx", tileset.format(0)) == (300, 0), "a missing tileset is watched too"
