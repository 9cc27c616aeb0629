"""Runs a real headless Godot."""

import asyncio
import os
import shutil
import subprocess
from contextlib import asynccontextmanager

import pytest

from tests.support.games import ROOT
from tests.support.serving import PATIENCE

SOURCE = ROOT / "clients" / "godot"
# One worker runs all these tests, so that the project is imported once.
MARKS = [
    pytest.mark.skipif(not shutil.which("godot") and not os.environ.get("CI"), reason="needs Godot 4"),
    pytest.mark.any_build,
    pytest.mark.xdist_group("godot"),
]


def godot(project, *arguments):
    """Returns the command that runs Godot on a project, with its settings and caches kept beside the project."""
    homes = [f"XDG_{what}_HOME={project.parent / 'home'}" for what in ("CONFIG", "DATA", "CACHE")]
    return ["env", *homes, "godot", "--headless", "--no-header", "--path", str(project), *map(str, arguments)]


def run(command):
    return subprocess.run(command, capture_output=True, text=True, timeout=4 * PATIENCE, check=False)


def player(project, function, file="players"):
    return godot(project, "--script", "tests/run.gd", "--", file, function)


@asynccontextmanager
async def running(*command):
    """Runs a command, and yields a function that waits for its next lines. The command must then end by itself."""
    process = await asyncio.create_subprocess_exec(*map(str, command), stdout=subprocess.PIPE)

    async def says(count=1):
        async with asyncio.timeout(PATIENCE):
            return [(await process.stdout.readline()).decode().strip() for _ in range(count)]

    try:
        yield says
        assert await asyncio.wait_for(process.wait(), PATIENCE) == 0
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
