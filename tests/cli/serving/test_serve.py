"""Runs `castline serve` and `castline watch` as real processes."""

import asyncio
import json
import os
import pty
import re
import signal
import subprocess
from contextlib import asynccontextmanager

import pytest

from castline.client import join
from castline.host.server import listen
from tests.ci.duelling import play_the_duel
from tests.support.games import DUEL, quick_versus
from tests.support.serving import CASTLINE, PATIENCE, TOKEN, castline, environment, server_process, serving, until

pytestmark = pytest.mark.any_build


async def test_serve_keeps_its_admin_token_across_restarts_and_does_not_print_it(tmp_path):
    kept = tmp_path / ".castline" / "admin-token"
    with server_process(cwd=tmp_path) as server:
        token = kept.read_text().strip()
        await play_the_duel(server, token)
        assert token not in server.greeting
        server.process.send_signal(signal.SIGINT)
        assert await asyncio.to_thread(server.process.wait, PATIENCE) == 0
    assert kept.stat().st_mode & 0o777 == 0o600
    with server_process(cwd=tmp_path) as server:
        async with server.admin(token) as admin:
            assert (await admin.game())["name"] == "duel"


async def test_environment_variables_can_replace_flags(tmp_path):
    variables = {"ALLOW_GUESTS": "1", "TICKET_SECRET": "s" * 32, "ADMIN_TOKEN": TOKEN, "GAME": str(DUEL)}
    with server_process(cwd=tmp_path, **{f"CASTLINE_{name}": value for name, value in variables.items()}) as server:
        await play_the_duel(server)
    assert not (tmp_path / ".castline" / "admin-token").exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["--host", "0.0.0.0"], {}, "nobody could join"),
        ([], {"CASTLINE_TICKET_SECRET": "s" * 31}, "at least 32 bytes"),
        ([], {"CASTLINE_TICKET_SECRET_FILE": "gone"}, "names gone, which cannot be read"),
        (["--trusted-proxies", "nginx"], {}, "addresses and networks"),
        (["gone.yaml"], {}, "gone.yaml: error: the file cannot be read"),
        (["--data-dir", DUEL / "data"], {}, "choose another --data-dir"),
    ],
)
def test_serve_says_why_it_does_not_start(tmp_path, arguments, variables, words):
    result = castline("serve", "--port", 0, *arguments, cwd=tmp_path, **variables)
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_a_port_in_use_is_named(tmp_path):
    with listen("127.0.0.1", 0) as taken:
        result = castline("serve", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert result.returncode == 1
    assert "choose another --host or --port" in result.stderr


async def test_watch_prints_events_into_a_pipe(server):
    url = f"{server.http}/v1/rooms/arena"
    watch = await asyncio.create_subprocess_exec(*CASTLINE, "watch", url, stdout=subprocess.PIPE)
    hosted = await until(lambda: server.host.rooms.get("arena"))
    await until(lambda: hosted.seating.seats[0].welcome_size)
    async with join(server.ws(), name="ana"):
        server.host.rooms.close(hosted)
    printed, _ = await asyncio.wait_for(watch.communicate(), PATIENCE)
    assert (watch.returncode, json.loads(printed.splitlines()[0])["name"]) == (0, "ana")


@asynccontextmanager
async def watched_in_a_terminal(server):
    """Runs `castline watch`, and yields the bytes that it has drawn so far."""
    screen, terminal = pty.openpty()
    drawn = bytearray()
    asyncio.get_running_loop().add_reader(screen, lambda: drawn.extend(os.read(screen, 65536)))
    env = environment(TERM="xterm", COLUMNS="160", NO_COLOR="1")
    watch = await asyncio.create_subprocess_exec(*CASTLINE, "watch", server.ws(), stdout=terminal, env=env)
    try:
        yield drawn
    finally:
        watch.send_signal(signal.SIGINT)
        assert await asyncio.wait_for(watch.wait(), PATIENCE) == 0
        asyncio.get_running_loop().remove_reader(screen)
        os.close(screen)
        os.close(terminal)


async def test_watch_draws_a_live_table_in_a_terminal_and_a_name_stays_text(server):
    async with join(server.ws(), name="[bold]ana") as ana, watched_in_a_terminal(server) as drawn:
        await ana.input("guard")
        await until(lambda: b"guard active" in drawn and b"arms: guard" in drawn and b"[bold]ana" in drawn)


async def test_watch_shows_the_phase_and_the_bots_and_follows_a_rematch():
    async with (
        serving(quick_versus(countdown=600)) as server,
        server.admin() as admin,
        join(server.ws()) as ana,
        watched_in_a_terminal(server) as drawn,
    ):
        await ana.choose("witch")
        await ana.ready()
        await until(lambda: re.search(rb"countdown 5\d\d s", drawn) and b" (bot)" in drawn and ana.tick > 40)
        drawn.clear()
        await admin.command("arena", "end", outcome="red wins")
        await until(lambda: all(words in drawn for words in (b"ends: red wins", b" select", b"guest-1, witch")))
