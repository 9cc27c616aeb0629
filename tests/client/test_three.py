"""Runs the three.js binding in a real Chromium, against a real server. Its own tests check the poses that it makes."""

import re
import shutil
import subprocess
from contextlib import asynccontextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.async_api import expect

from castline.game.description import describe
from castline.game.loading import load_game
from tests.client.test_typescript import PACKAGE, TOOLS, pytestmark  # noqa: F401 (the marks apply here too)
from tests.support.browsing import chromium, needs_chromium
from tests.support.games import KITS, ROOT, game_of, hero_game
from tests.support.serving import serving, until_answered

EXAMPLE = PACKAGE / "examples" / "three"
# This plays a light attack over a slow link, and notes how far any bone turns between two frames.
SWING = """
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { join } from "@castline/client";
import { bindActor } from "@castline/client/three";
import { slowed } from "./playground/joining/network.ts";

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
window.swing = async (url, options) => {
  const knight = await new GLTFLoader().loadAsync("knight.glb");
  const room = await join(url, { transport: slowed(() => ({ delay: 200, jitter: 0 })) });
  const bound = bindActor(room, room.actor, knight, options);
  const bones = bound.object.getObjectsByProperty("isBone", true);
  const turns = () => (bound.update(), bones.map((bone) => bone.quaternion.clone()));
  await room.ping();
  await room.ping();
  let [before, began] = [turns(), performance.now()];
  const frames = [];
  room.input("light");
  room.input("light", 0);
  while (frames.at(-1)?.phase !== "recovery") {
    await sleep(5);
    const [now, after] = [performance.now(), turns()];
    const degrees = Math.max(...after.map((turn, index) => (turn.angleTo(before[index]) * 180) / Math.PI));
    frames.push({ degrees, seconds: (performance.now() - began) / 1000, phase: room.state().skills.light.phase });
    [before, began] = [after, now];
  }
  return frames;
};
"""
# The knight's sword sweeps at up to 1,000 degrees a second, and the fade into a swing adds as much again.
FASTEST_DEGREES_PER_SECOND = 2000


def bundled(source, folder):
    """Bundle a module as if it were in a project that had installed the client and three.js."""
    aliases = ["--alias:@castline/client=./src/index.ts", "--alias:@castline/client/three=./src/three/index.ts"]
    command = [
        TOOLS / "esbuild",
        "--bundle",
        "--format=esm",
        "--ignore-annotations",
        *aliases,
        f"--outfile={folder / 'main.js'}",
    ]
    subprocess.run(command, input=source, text=True, cwd=PACKAGE, check=True, capture_output=True)


@asynccontextmanager
async def page_of(folder, query=""):
    """Open the example's page with the `main.js` in `folder`, and fail if the page throws or Castline warns."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("main.*"))
    faults = []
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as files:
        Thread(target=files.serve_forever, args=[0.02]).start()
        try:
            async with chromium() as browser:
                page = await browser.new_page(viewport={"width": 320, "height": 200})
                page.on("pageerror", lambda error: faults.append(error))
                page.on("console", lambda message: "Castline:" in message.text and faults.append(message.text))
                await page.goto(f"http://127.0.0.1:{files.server_port}/{query}")
                yield page
        finally:
            files.shutdown()
    assert faults == []


@needs_chromium
@pytest.mark.parametrize("source", ["the guide", "the example"])
async def test_a_knight_walks_and_fights(source, tmp_path):
    heard = []
    guide = (ROOT / "docs" / "guides" / "three.md").read_text(encoding="utf-8")
    code = re.search(r'title="main.js"\n(.*?)^```', guide, re.DOTALL | re.MULTILINE)[1]
    assert len(code.splitlines()) <= 20

    async def is_answered(page, key, **fields):
        # A press lapses if it is made while software rendering holds the page up, so a key is pressed until it works.
        await page.keyboard.press(key, delay=100)
        return any(event.items() >= {"actor": "guest-1", **fields}.items() for event in heard)

    async with serving(load_game(KITS["souls"]).game, observer=lambda _, events: heard.extend(events)) as server:
        guided = code.replace(":8000", f":{server.port}")
        bundled(guided if source == "the guide" else 'import "./examples/three/main.ts";', tmp_path)
        async with page_of(tmp_path, f"?server=127.0.0.1:{server.port}") as page:
            await expect(page.locator("canvas")).to_be_visible()
            await until_answered(lambda: is_answered(page, "KeyD", event="motion", vx=4))
            await until_answered(lambda: is_answered(page, "KeyJ", event="clip", actionclip="slash"))


@needs_chromium
async def test_no_bone_jumps_in_a_predicted_attack_over_a_200_ms_round_trip(tmp_path):
    bundled(SWING, tmp_path)
    async with serving(load_game(KITS["souls"]).game) as server, page_of(tmp_path) as page:
        frames = await page.evaluate("(url) => swing(url)", server.ws())
    assert [frame for frame in frames if frame["degrees"] > FASTEST_DEGREES_PER_SECOND * frame["seconds"] + 1] == []
    assert sum(frame["degrees"] for frame in frames if frame["phase"] == "idle") > 10, "it moves before the answer"


def test_clients_are_told_of_masks_modes_synced_layers_and_motions():
    tree = {"by": "1", "motions": {"walk": {"at": 0, "length": 1}, "back": {"at": 1, "length": 1, "speed": -2}}}
    layers = [
        {"name": "base", "clips": {"move": {"blend": tree}}},
        {"name": "top", "mask": "Spine", "mode": "additive", "follows": "base", "clips": {"move": {}}},
    ]
    game = game_of(hero_game(controllers={"rig": {"layers": layers}}))
    base, top = describe(game)["controllers"]["rig"]["layers"]
    assert (base.keys() & {"mask", "mode", "follows"}, base["clips"]["move"]["motions"]) == (
        set(),
        {"walk": 1, "back": -2},
    )
    assert (top["mask"], top["mode"], top["follows"]) == (["Spine"], "additive", "base")
