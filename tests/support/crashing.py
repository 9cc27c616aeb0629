"""A host on a fake clock with a real journal, which can be left as a crash would leave it."""

import asyncio
import json
import shutil

from castline.host.journal.journal import Journal
from castline.protocol.limits import ServerLimits
from tests.support.hosting import FakeServer


def start(folder, game=None, **limits):
    server = FakeServer(game, journal=Journal(folder, ServerLimits(**limits)), **limits)
    server.folder = folder
    server.host.start()
    server.host.loop.stop()  # the test turns the clock
    return server


async def play(server, seconds):
    """Lets each commit land before the clock moves on."""
    for _ in range(round(seconds * 10)):
        server.wait(0.1)
        await server.host.journal.commit()
    await asyncio.sleep(0)


async def crash(server):
    """Returns a folder with what is on the disk now."""
    await server.host.journal.read(lambda store: None)
    copy = server.folder.with_name(server.folder.name + "+")
    shutil.copytree(server.folder, copy, ignore=shutil.ignore_patterns("*-shm"))
    server.host.stop()
    return copy


async def recording_of(server, room="arena"):
    parts = await server.host.results.recording(room, None, server.host.rooms.get(room))
    return json.loads("".join([part async for part in parts]))
