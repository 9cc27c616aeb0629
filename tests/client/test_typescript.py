"""The TypeScript client against real servers. Its own tests, on a fake clock, are `npm test`."""

import asyncio
import gzip
import json
import os
import re
import subprocess

import pytest

from castline.protocol.packing import PHASES
from tests.support.games import KITS, ROOT, hero_game
from tests.support.kit_matches import (
    check_dense_ticks_are_used_where_a_server_has_them,
    check_game_and_version_are_stated,
    check_seat_passes_between_processes,
    check_versus_is_played_to_a_rematch,
    kit_match,
    output_of,
)
from tests.support.serving import castline

PACKAGE = ROOT / "clients" / "typescript"
TOOLS = PACKAGE / "node_modules" / ".bin"

pytestmark = [
    pytest.mark.skipif(
        not TOOLS.exists() and not os.environ.get("CI"), reason="needs Node 22, and `npm ci` in clients/typescript"
    ),
    pytest.mark.any_build,
    pytest.mark.xdist_group("npm"),
]


def run(*command, cwd):
    return subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=120, check=False)


def example(title):
    page = (ROOT / "docs" / "guides" / "typescript-client.md").read_text(encoding="utf-8")
    return re.search(rf'title="{re.escape(title)}"\n(.*?)^```', page, re.DOTALL | re.MULTILINE)[1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Make a folder outside the checkout, with the package from `npm pack` installed."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    run("npm", "pack", "--pack-destination", folder, cwd=PACKAGE).check_returncode()
    run("npm", "install", "--offline", "--no-audit", *folder.glob("*.tgz"), cwd=folder).check_returncode()
    return folder


@pytest.mark.parametrize("name", KITS)
async def test_it_plays_a_kit_and_ends_with_what_its_seat_is_shown(name):
    async with kit_match(name) as (url, check):
        encoding = "json" if name == "raid" else "msgpack"
        check(json.loads(await output_of("node", "test/play-a-kit.ts", url, encoding, cwd=PACKAGE)))


async def test_a_saved_seat_is_resumed_by_a_new_process(server):
    await check_seat_passes_between_processes(server, "node", PACKAGE / "test" / "keep-a-seat.ts")


async def test_dense_ticks_are_used_where_a_server_has_them(monkeypatch):
    command = ["node", PACKAGE / "test" / "keep-a-seat.ts"]
    await check_dense_ticks_are_used_where_a_server_has_them(monkeypatch, lambda url: output_of(*command, url, "Ana"))


async def test_it_chooses_gets_ready_and_plays_on_into_a_rematch():
    await check_versus_is_played_to_a_rematch("node", PACKAGE / "test" / "play-a-rematch.ts")


async def test_a_join_states_its_game_and_version():
    await check_game_and_version_are_stated("node", PACKAGE / "test" / "state-a-version.ts")


async def test_the_installed_package_joins_in_five_lines(project, server):
    source = example("join.js")
    (project / "join.js").write_text(source.replace(":8000", f":{server.port}"))
    assert len(source.splitlines()) == 5
    printed = await output_of("node", "join.js", cwd=project)
    assert printed.splitlines() == [f"guest-1 slash1 {phase}" for phase in PHASES[:-1]]


async def test_the_manuals_ticket_example_reports_a_refusal_and_the_end_of_a_match(project, server):
    (project / "play.js").write_text(example("play.js"))
    source = """
        import { play } from "./play.js";
        const [url, ticket] = process.argv.slice(1);
        await play(url, "forged", console.log);
        (await play(url, ticket, console.log)).leave();
    """
    async with server.admin() as admin:
        await admin.create_room("arena")
        ticket = await admin.ticket("arena", "ana")
        printed = await output_of("node", "--input-type=module", "-e", source, server.ws(), ticket, cwd=project)
    refused, ended = printed.splitlines()
    assert refused == "Could not join: unauthorized"
    assert ended.startswith("The match is over: the room has closed")


async def test_a_server_that_is_down_gets_an_error_that_says_what_to_do(project, unused_tcp_port):
    source = f'import {{join}} from "@castline/client"; await join("ws://127.0.0.1:{unused_tcp_port}/")'
    ran = await asyncio.to_thread(run, "node", "--input-type=module", "-e", source, cwd=project)
    assert "check that the server is up" in ran.stderr


def complaints(project, source):
    (project / "game.ts").write_text(source)
    flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"]
    return run(TOOLS / "tsc", *flags, "game.ts", cwd=project).stdout


def test_with_the_games_types_a_misspelt_name_fails_to_compile(project):
    assert castline("types", KITS["souls"], "--only", "typescript", cwd=project).returncode == 0
    source = (
        example("game.ts")
        + """
        room.on("phase", ({ state }) => state === "flask");
        room.clips()[0]?.actionclip === "slash";
        room.on("own_phase", ({ state }) => state === "parry");
        room.on("run_rejected", ({ state }) => state === "block");
        room.on("own_clip_event", ({ clip, layer }) => clip === "drink" && layer === "base");
    """
    )
    assert complaints(project, source) == ""
    right = ['"roll"', 'use("flask"', "stats.stamina", '"parried"', '=== "flask"', '"slash"']
    right += ['"parry"', '"block"', '"drink"', '"base"']
    for name in right:
        source = source.replace(name, f"{name[:-2]}zz{name[-1]}")
    assert complaints(project, source).count(": error TS") == len(right)


SHOP_CODE = """
from dataclasses import dataclass, field
from typing import Literal
from castline.api import on_message

@dataclass
class Order:
    item: Literal["sword", "bread"]
    at: tuple[float, float] | None = None
    extras: list["Order"] = field(default_factory=list)

@on_message("buy", Order)
def buy(ctx, event):
    ctx.emit_to(ctx.actor, "bought")

@on_message("wave")
def wave(ctx, event):
    ctx.emit("waved")
"""
SHOP_CLIENT = """
import { type ClipInfo, join, type Names, type Room } from "@castline/client";
import type { GameNames } from "./castline-game.js";

const room = await join<GameNames>("ws://127.0.0.1");
room.send("buy", { item: "sword", at: [1, 2], extras: [{ item: "bread" }] });
room.send("wave");
room.on("custom", ({ name }) => name === "bought" || name === "waved");
room.on("variable", ({ variable }) => variable === "gold");
const gold: number = room.variables.gold;
const player: string | null | undefined = room.result?.actors[0]?.player;
const clip: ClipInfo | undefined = room.game.controllers.any?.layers[0]?.clips.any;
// @ts-expect-error
room.send("buy", { item: "swrod" });
// @ts-expect-error
room.send("buy", { item: "sword", count: 2 });
// @ts-expect-error
room.send("buy");
// @ts-expect-error
room.send("wave", { hand: "left" });
// @ts-expect-error
room.on("custom", ({ name }) => name === "bougth");
// @ts-expect-error
room.variables.glod;

// The first release wrote only these names.
type Earlier = Pick<GameNames, "skill" | "button" | "input" | "action" | "stat" | "status" | "kind" | "message">;
for (const loose of [await join("ws://127.0.0.1"), await join<Earlier>("ws://127.0.0.1")]) loose.variables.anything;
(await join<Earlier>("ws://127.0.0.1")).send("buy", { anything: 1 });
(await join("ws://127.0.0.1")).send("anything");
export const sender = <N extends Names>(any: Room<N>, name: N["message"]) => any.send(name, { anything: 1 });
"""


def test_with_the_games_types_a_messages_data_must_fit_and_earlier_types_still_work(project):
    (project / "shop.py").write_text(SHOP_CODE)
    (project / "shop.json").write_text(json.dumps(hero_game(code="shop.py", room={"variables": {"gold": 0}})))
    assert castline("types", "shop.json", "--only", "typescript", cwd=project).stderr == ""
    assert complaints(project, SHOP_CLIENT) == ""


def test_the_whole_package_is_under_50_kb_gzipped(project):
    files = sorted((project / "node_modules" / "@castline" / "client" / "dist").rglob("*.js"))
    assert 10_000 < len(gzip.compress(b"".join(file.read_bytes() for file in files))) < 50_000
