"""Runs a real Redis and a cluster of servers on it, either in this process or as subprocesses behind a relay."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from collections import defaultdict
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from itertools import count, pairwise

import httpx
import pytest
import redis

from castline.host.cluster.connection import PREFIX
from castline.host.lease import LeaseSettings
from tests.support.hosting import KEY
from tests.support.serving import PATIENCE, TOKEN, Address, server_process, serving, until, until_answered

SECRETS = {"CASTLINE_ADMIN_TOKEN": TOKEN, "CASTLINE_TICKET_SECRET": KEY}
GENERATION = "first"


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


class Redis:
    """A `redis-server` process on a spare port, which keeps its data on disk so that it can be killed and restarted."""

    def __init__(self, folder):
        if not shutil.which("redis-server") and not os.environ.get("CI"):
            pytest.skip("needs redis-server")
        self.folder, self.port = folder / "redis", spare_port()
        self.folder.mkdir()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis("127.0.0.1", self.port, retry=None)

    def __enter__(self):
        self.start()
        # Begin with a generation that is already open, so that no test waits out the first seconds of a new cluster.
        self.client.hset(f"{PREFIX}generation", mapping={"id": GENERATION, "opens": 0})
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        flags = f"--bind 127.0.0.1 --port {self.port} --appendonly yes --appendfsync always".split()
        self.process = subprocess.Popen(["redis-server", *flags], cwd=self.folder, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(redis.ConnectionError):
                return self.client.ping()
            time.sleep(0.01)
        raise AssertionError("Redis did not start")

    def kill(self, loses_data=False):
        self.client.close()
        self.process.kill()
        self.process.wait()
        if loses_data:
            shutil.rmtree(self.folder / "appendonlydir")


@asynccontextmanager
async def members(store, *games, **limits):
    """Starts a server in this process for each game, and waits until they know each other. None stands for the duel."""
    async with AsyncExitStack() as stack:
        # The servers share the test's event loop, which a busy machine may hold up for longer than the usual lease.
        options = {"lease": LeaseSettings(plays_on_for=PATIENCE, expires_after=2 * PATIENCE), **limits}
        servers = [await stack.enter_async_context(serving(game, redis=store.url, **options)) for game in games]
        await until(lambda: all(len(server.host.directory.urls()) == len(games) for server in servers))
        yield servers


class Relay(Address):
    """A TCP proxy that passes connections in turn to the ports that `ports()` lists, and skips any that refuse.

    While `is_connected` is cleared, the relay holds all bytes back, as a network partition would.
    """

    def __init__(self, ports):
        self.ports = ports
        self.is_connected = asyncio.Event()
        self.is_connected.set()
        self._turns, self._writers = count(), []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        super().__init__(self._server.sockets[0].getsockname()[1])
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        self.is_connected.set()
        for writer in self._writers:
            writer.transport.abort()
        await asyncio.sleep(0.01)

    async def _link(self, reader, writer):
        self._writers.append(writer)
        ports, turn = self.ports(), next(self._turns)
        for number in range(turn, turn + len(ports)):
            with suppress(OSError):
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", ports[number % len(ports)])
                self._writers.append(far_writer)
                await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))
                break
        writer.close()

    async def _carry(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                await self.is_connected.wait()
                if not writer.is_closing():
                    writer.write(data)
        writer.close()


class Cluster:
    """Several `castline serve` processes on one Redis.

    Admins and players connect to `front`, a relay that acts as a load balancer and avoids the servers in `hidden`. Each
    server reaches Redis through a relay of its own, `server.link`, so that a test can cut that server off.
    """

    def __init__(self, store, size=3, **variables):
        self.redis, self._size, self._folder = store, size, store.folder.parent
        self.servers, self.hidden, self._all, self._numbers = [], set(), [], count()
        self._variables, self._stack = SECRETS | variables, AsyncExitStack()

    async def __aenter__(self):
        self.front = Relay(lambda: [server.port for server in self.servers if server not in self.hidden])
        await self._stack.enter_async_context(self.front)
        self.admin = await self._stack.enter_async_context(self.front.admin(timeout=3, retry_for=2 * PATIENCE))
        try:
            await asyncio.gather(*(self.add() for _ in range(self._size)))
            await asyncio.sleep(1.1)  # Each server fetches the list of servers once a second.
        except BaseException:
            await self._stack.aclose()
            raise
        return self

    async def __aexit__(self, *exception):
        await self._stack.aclose()

    async def add(self):
        link = await self._stack.enter_async_context(Relay(lambda: [self.redis.port]))
        (folder := self._folder / f"server-{next(self._numbers)}").mkdir()
        starting = server_process("--redis", f"redis://127.0.0.1:{link.port}", cwd=folder, **self._variables)
        server = await asyncio.to_thread(self._stack.enter_context(ExitStack()).enter_context, starting)
        server.link, server.ended = link, float("inf")
        self._all.append(server)

        async def listed():
            return next(
                (peer["server"] for peer in await admin.servers() if peer["url"] == server.http and peer["alive"]), ""
            )

        async with server.admin(retry_for=PATIENCE) as admin:
            server.id = await until_answered(listed)
        self.servers.append(server)
        return server

    async def end(self, server, how=signal.SIGKILL):
        server.process.send_signal(how)
        await until(lambda: server.process.poll() is not None)
        server.ended = time.time()
        self.servers.remove(server)

    async def is_ready(self):
        async with httpx.AsyncClient() as http:
            return all([(await http.get(f"{server.http}/readyz")).is_success for server in self.servers])

    async def owner(self, room):
        name = (await self.admin.room(room))["server"]
        return next(server for server in self._all if server.id == name)

    def lines(self, server):
        """The complete lines of a server's log, parsed from JSON."""
        return [json.loads(line) for line in server.log.read_text().split("\n")[:-1]]

    def tracebacks(self):
        return [line for server in self._all for line in self.lines(server) if "traceback" in line]

    def ownership_spans(self):
        """Reads from the logs who ran each room when, as a sorted list of (start, end, server) for each room."""
        by_room = defaultdict(list)
        for server in self._all:
            began = {}
            for line in (entry for entry in self.lines(server) if entry["logger"] == "castline.ownership"):
                if line["runs"]:
                    began.setdefault(line["room"], line["at"])
                elif line["room"] in began:
                    by_room[line["room"]].append((began.pop(line["room"]), line["at"], server.id))
            for room, start in began.items():
                by_room[room].append((start, server.ended, server.id))
        return {room: sorted(spans) for room, spans in by_room.items()}

    def overlaps(self):
        """Lists the cases in which two servers ran one room at the same time."""
        pairs = [(room, *pair) for room, spans in self.ownership_spans().items() for pair in pairwise(spans)]
        return [(room, one, other) for room, one, other in pairs if one[2] != other[2] and other[0] < one[1]]
