"""The C# client, built with the .NET SDK, against the vectors and real servers."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from castline.client import join
from castline.protocol.packing import PHASES
from tests.client.csharp import DOTNET_MARKS, PACKAGE, build, dotnet
from tests.host.net.test_proxy import NGINX, proxying
from tests.protocol.predicting import random_case
from tests.support.clustering import spare_port
from tests.support.games import KITS, ROOT
from tests.support.generators.games import SEEDS
from tests.support.kit_matches import (
    check_dense_ticks_are_used_where_a_server_has_them,
    check_game_and_version_are_stated,
    check_seat_passes_between_processes,
    check_versus_is_played_to_a_rematch,
    kit_match,
    output_of,
)
from tests.support.serving import PATIENCE, castline, next_event

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework><UseAppHost>false</UseAppHost>
    <InvariantGlobalization>true</InvariantGlobalization>
  </PropertyGroup>
  <ItemGroup><Reference Include="{library}" /></ItemGroup>
</Project>"""

pytestmark = [*DOTNET_MARKS, pytest.mark.any_build]
needs_mono = pytest.mark.skipif(
    not (shutil.which("mcs") and NGINX) and not os.environ.get("CI"), reason="needs mono-devel and nginx"
)


def without_blanks(value):
    """Drop null and empty values, because a C# class has an empty member where the server omits a field."""
    if isinstance(value, dict):
        return {key: without_blanks(item) for key, item in value.items() if item not in (None, [], {})}
    return list(map(without_blanks, value)) if isinstance(value, list) else value


@pytest.fixture(scope="module")
def mono_player(built):
    program, source = built / "MonoPlayer.exe", Path(__file__).with_name("MonoPlayer.cs")
    references = [f"-r:{built / 'Castline.dll'}", "-r:Facades/netstandard.dll"]
    subprocess.run(["mcs", f"-out:{program}", *references, source], check=True)
    return program


def test_with_no_interference_the_prediction_equals_the_server_in_new_games(built, tmp_path, monkeypatch):
    path = tmp_path / "games.json"
    path.write_text(json.dumps({"cases": [random_case(1000 + seed, 120) for seed in SEEDS]}), encoding="utf-8")
    monkeypatch.setenv("CASTLINE_PREDICTION_VECTORS", str(path))
    ran = dotnet(built / "Castline.Tests.dll", "--only", "PredictorTests")
    assert ran.returncode == 0, ran.stdout


def test_its_own_tests_pass(built):
    ran = dotnet(built / "Castline.Tests.dll")
    assert ran.returncode == 0, ran.stdout


@pytest.mark.parametrize("name", KITS)
async def test_it_plays_a_kit_and_ends_with_what_its_seat_is_shown(name, built):
    async with kit_match(name) as (url, check):
        check(json.loads(await output_of("dotnet", built / "Castline.Tests.dll", url)), without_blanks)


async def test_a_saved_seat_is_resumed_by_a_new_process(built, server):
    await check_seat_passes_between_processes(server, "dotnet", built / "Castline.Tests.dll")


async def test_dense_ticks_are_used_where_a_server_has_them(built, monkeypatch):
    command = ["dotnet", built / "Castline.Tests.dll"]
    await check_dense_ticks_are_used_where_a_server_has_them(monkeypatch, lambda url: output_of(*command, url, "Ana"))


async def test_it_chooses_gets_ready_and_plays_on_into_a_rematch(built):
    await check_versus_is_played_to_a_rematch("dotnet", built / "Castline.Tests.dll", "--rematch")


async def test_a_join_states_its_game_and_version(built):
    await check_game_and_version_are_stated("dotnet", built / "Castline.Tests.dll", "--versions")


async def test_the_manuals_example_runs_and_a_misspelt_skill_fails_to_compile(built, server, tmp_path):
    page = (ROOT / "docs" / "guides" / "csharp-client.md").read_text(encoding="utf-8")
    files = dict(re.findall(r'title="(.+?)"\n(.*?)^```', page, re.DOTALL | re.MULTILINE))
    (tmp_path / "Sounds.cs").write_text(files["Sounds.cs"])
    listening = 'Sounds.Listen(room, sound => Console.WriteLine($"play {sound}"), Console.WriteLine);\n'
    source = files["Join.cs"].replace("for (;", f"{listening}for (;")
    castline("types", ROOT / "examples" / "duel.yaml", "--only", "csharp", cwd=tmp_path).check_returncode()
    (tmp_path / "Join.csproj").write_text(PROJECT.format(library=built / "Castline.dll"))
    shutil.copy(PACKAGE / "Build~" / "nuget.config", tmp_path)
    (tmp_path / "Join.cs").write_text(source.replace("Skills.Slash", "Skills.Slsh"))
    assert "'Slsh'" in build(tmp_path, tmp_path / "out").stdout
    (tmp_path / "Join.cs").write_text(source.replace(":8000", f":{server.port}"))
    assert build(tmp_path, tmp_path / "out").returncode == 0
    printed = await output_of("dotnet", tmp_path / "out" / "Join.dll")
    lines = printed.splitlines()
    lines.remove("play slash1")
    assert lines == [f"slash1 {phase.title()}" for phase in PHASES[:-1]]


@needs_mono
@pytest.mark.parametrize("scheme", ["ws", "wss"])
async def test_on_mono_nagle_is_off_and_a_paused_game_lets_go_of_its_keys(
    scheme, mono_player, server, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))  # Mono keeps a user's certificates here.
    async with (
        proxying(tmp_path, "nginx.conf", port := spare_port(), castline=server),
        join(server.ws(), spectate=True) as other,
        server.admin() as admin,
    ):
        await output_of("cert-sync", "--user", tmp_path / "authority.pem")
        url = f"{scheme}://localhost:{port if scheme == 'wss' else server.port}/v1/rooms/arena/ws"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        player = await asyncio.create_subprocess_exec("mono", mono_player, url, **pipes)
        try:
            assert await asyncio.wait_for(player.stdout.readline(), PATIENCE) == b"nodelay 1\n"
            assert await asyncio.wait_for(player.stdout.readline(), PATIENCE) == b"Active ahead of Idle\n"
            await next_event(other, "action", action="guard", released=True)
            player.stdin.write(b"\n")
            await next_event(other, "action", action="guard", triggered=True)
            await admin.close_room("arena")
            assert await asyncio.wait_for(player.stdout.readline(), PATIENCE) == b"closed\n"
        finally:
            with suppress(ProcessLookupError):
                player.kill()
            await player.wait()


@needs_mono
async def test_on_mono_a_socket_that_cannot_be_opened_says_why(mono_player, server, tmp_path):
    async with proxying(tmp_path, "nginx.conf", port := spare_port(), castline=server):
        for url, words in (
            (f"ws://127.0.0.1:{spare_port()}/", "refused"),
            (f"ws://127.0.0.1:{server.port}/arena", "403"),
            (f"wss://127.0.0.1:{port}/v1/rooms/arena/ws", "CERTIFICATE_VERIFY_FAILED"),
        ):
            assert re.match(f"cannot open .*{words}", await output_of("mono", mono_player, url), re.DOTALL)


def test_the_unity_guide_shows_the_sample_that_the_tests_run():
    page = (ROOT / "docs" / "guides" / "unity.md").read_text(encoding="utf-8")
    source = re.search(r'title="KeyboardPlayer.cs"\n(.*?)^```', page, re.DOTALL | re.MULTILINE)[1]
    assert source == (PACKAGE / "Samples~" / "Keyboard" / "KeyboardPlayer.cs").read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 20


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="needs Node 22")
async def test_the_webgl_plugin_opens_joins_and_closes_and_has_each_function_that_csharp_imports(server):
    plugin = PACKAGE / "Unity" / "WebGL" / "CastlineSockets.jslib"
    printed = await output_of("node", Path(__file__).with_name("webgl_plugin.mjs"), server.ws(), plugin)
    assert printed.split() == ["-2", "true", "-1", "-1006"]
    imported = re.findall(r"extern \w+ (\w+)\((.*)\)", plugin.with_name("WebGLTransport.cs").read_text())
    defined = re.findall(r"(\w+): function \((.*)\)", plugin.read_text())
    assert len(imported) == 5
    assert [(name, listed.count(",")) for name, listed in imported] == [
        (name, listed.count(",")) for name, listed in defined
    ]


def test_unity_would_find_a_meta_file_for_each_asset_and_nothing_that_il2cpp_cannot_run():
    folders = [PACKAGE / "Runtime", PACKAGE / "Unity"]
    assets = [*folders, *(path for folder in folders for path in folder.rglob("*") if path.suffix != ".meta")]
    guids = {path.with_name(f"{path.name}.meta").read_text().split()[3] for path in assets}
    assert len(guids) == len(assets) > 30
    source = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.glob("Runtime/**/*.cs"))
    assert re.findall(r"\b(?:Reflection|Activator|Expressions|dynamic|typeof|GetType)\b", source) == []
