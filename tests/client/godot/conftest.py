"""The Godot project that these tests share."""

import json
import re
import shutil

import msgpack
import pytest

from tests.client.godot.running import SOURCE, godot, run
from tests.protocol.predicting import random_case
from tests.support.games import ROOT
from tests.support.generators.games import SEEDS

NODE = re.compile(r"(\w+) \(([\w.]+)\)")


def scene(nodes, script=None):
    """Writes a scene as the editor would, from the name and the type of its root and of each child."""
    classes = {}
    for path in SOURCE.glob("addons/**/*.gd"):
        if found := re.search(r"^class_name (\w+)\nextends (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            classes[found[1]] = found[2], path.relative_to(SOURCE).as_posix()
    resources, sections = [], []
    for index, (name, type_) in enumerate(nodes):
        base, path = classes.get(type_, (type_, None if index else script))
        head = f'name="{name}"' + (' parent="."' if index else "")
        if type_.endswith(".glb"):
            resources.append(f'[ext_resource type="PackedScene" path="res://{type_}" id="{name}"]')
            sections.append(f'[node {head} instance=ExtResource("{name}")]')
            continue
        sections.append(f'[node {head} type="{base}"]')
        if path:
            resources.append(f'[ext_resource type="Script" path="res://{path}" id="{name}"]')
            sections.append(f'script = ExtResource("{name}")')
    return "\n".join(["[gd_scene format=3]", *resources, *sections, ""])


def follow_the_guide(folder):
    """Makes the files that the manual's page on Godot has its reader make."""
    page = (ROOT / "docs" / "guides" / "godot.md").read_text(encoding="utf-8")
    shutil.copy(ROOT / re.search(r"Copy the model `(.+?)`", page)[1], folder)
    (folder / "main.gd").write_text(re.search(r'title="main.gd"\n(.*?)^```', page, re.DOTALL | re.MULTILINE)[1])
    titles, *rows = re.search(r"^```text\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[1].splitlines()
    column = titles.index("main.tscn")
    (folder / "knight.tscn").write_text(scene([node for row in rows for node in NODE.findall(row[:column])]))
    (folder / "main.tscn").write_text(scene([node for row in rows for node in NODE.findall(row[column:])], "main.gd"))


def copy_vectors(folder):
    """Rewrites the vectors as MessagePack, with new random games for the predictor."""
    folder.mkdir()
    for path in ROOT.glob("protocol/vectors/*.json"):
        vectors = json.loads(path.read_bytes())
        if path.stem == "prediction":
            vectors["cases"] += [random_case(1000 + seed, 120) for seed in SEEDS[::4]]
        (folder / f"{path.stem}.msgpack").write_bytes(msgpack.packb(vectors))


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """Copies the project, adds what the tests need, and has the editor import it all."""
    folder = tmp_path_factory.mktemp("godot") / "project"
    shutil.copytree(SOURCE, folder, ignore=shutil.ignore_patterns(".godot"))
    copy_vectors(folder / "vectors")
    follow_the_guide(folder)
    # The editor registers these two classes. A game's own `Stats` must not clash with what `castline types` writes.
    (folder / "stats.gd").write_text("class_name Stats\n")
    (folder / "castline_game.gd").write_text("class_name CastlineGame\n")
    imported = run(godot(folder, "--import"))
    assert (imported.returncode, "SCRIPT ERROR" in imported.stderr) == (0, False), imported.stderr
    return folder
