"""Starts, joins and queries the servers that are measured: Castline, Colyseus and a minimal server in C."""

import asyncio
import json
import os
import secrets
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import httpx
import msgpack

from bench.harness.player import Player, connect
from castline.client import Admin
from castline.game.prediction.rules import VERSION as PREDICTION_VERSION
from castline.protocol.codecs import DENSE, MESSAGEPACK

BENCH: Final = Path(__file__).parents[1]
COLYSEUS_FOLDER: Final = BENCH / "colyseus"
DUEL: Final = BENCH.parent / "examples" / "duel.yaml"
BUILD: Final = BENCH / ".bench-compiled"

# Colyseus's protocol begins each message with one byte that gives its type.
_JOIN_ROOM: Final = b"\x0a"
_ROOM_DATA: Final = b"\x0d"


class Server(ABC):
    """One server process, pinned to a core and listening on loopback. Creating an instance starts the process."""

    def __init__(self, core: int, *flags: str, build: Path | None = None) -> None:
        """Start the server. If `build` names a folder, Castline is imported from there in place of the installation."""
        self.flags = flags
        self._build_env = {"PYTHONPATH": str(build)} if build else {}
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port: int = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = secrets.token_hex(16)
        # The data folder is inside the project, because /tmp may be a RAM disk, where journal commits are too cheap.
        self.folder = TemporaryDirectory(prefix=".bench-", dir=BENCH)
        self._core = core
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            ["taskset", "--cpu-list", str(self._core), *self.command()],
            env={**os.environ, **self._build_env, "CASTLINE_ADMIN_TOKEN": self.token, "NODE_ENV": "production"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def command(self) -> list[str]: ...

    @abstractmethod
    async def fill_room(self, number: int, players: int) -> dict[str, Player]:
        """Join `players` clients to a new room, and return them by the id of their actor."""

    @abstractmethod
    async def ticks(self) -> list[int]:
        """Return the current tick number of each room."""

    @abstractmethod
    async def hurt(self) -> int:
        """Return how many actors are below full health, which shows that attacks are landing."""

    async def wait_until_up(self) -> None:
        while self.process.poll() is None:
            try:
                _, writer = await asyncio.open_connection("127.0.0.1", self.port)
            except OSError:
                await asyncio.sleep(0.1)
            else:
                writer.close()
                return
        raise RuntimeError(f"{self.name} did not start; try it alone: {' '.join(self.command())}")

    def cpu_seconds(self) -> float:
        """Return the CPU time that the server has used so far, in user and kernel mode, on all its threads."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def stop(self) -> None:
        self.kill()
        self.folder.cleanup()


class Castline(Server):
    """`castline serve`, running a game given as a file or as data."""

    subprotocol = DENSE.subprotocol
    join_pause = 0.0  # `fill_room` waits this many seconds for each player, to stay under a rate limit on joins.

    def __init__(
        self,
        core: int,
        *flags: str,
        build: Path | None = None,
        game: Path | dict[str, Any] = DUEL,
        predicts: bool = False,
    ) -> None:
        """With `predicts`, the players ask for what a client that predicts its skills is sent."""
        self._game = game
        self._join = {"type": "join", **({"prediction": PREDICTION_VERSION} if predicts else {})}
        super().__init__(core, *flags, build=build)

    def command(self) -> list[str]:
        if isinstance(game := self._game, dict):
            (game := Path(self.folder.name) / "game.json").write_text(json.dumps(self._game))
        flags = ["--port", str(self.port), "--data-dir", self.folder.name]
        return [sys.executable, "-m", "castline.cli", "serve", str(game), *flags, *self.flags]

    async def fill_room(self, number: int, players: int) -> dict[str, Player]:
        path = f"/v1/rooms/room-{number}/ws"
        await asyncio.sleep(self.join_pause * players)
        joined = [await connect(self.port, path, self.subprotocol, MESSAGEPACK.encode) for _ in range(players)]
        for player in joined:
            player.write(MESSAGEPACK.encode(self._join))
        return {MESSAGEPACK.decode(await player.first_message)["actor"]: player for player in joined}

    async def ticks(self) -> list[int]:
        async with Admin(self.url, self.token) as admin:
            return [room["tick"] async for room in admin.rooms()]

    async def hurt(self) -> int:
        async with Admin(self.url, self.token) as admin:
            rooms = [await admin.room(room["room"]) async for room in admin.rooms()]
        return sum(actor["stats"]["hp"] < 100 for room in rooms for actor in room["actors"])


class _ReferenceServer(Server):
    """A server that Castline is compared with. It answers a line on standard input with a JSON list of its rooms."""

    async def ticks(self) -> list[int]:
        return [room["tick"] for room in await asyncio.to_thread(self._rooms)]

    async def hurt(self) -> int:
        return sum(room["hurt"] for room in await asyncio.to_thread(self._rooms))

    def _rooms(self) -> list[dict[str, int]]:
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        print(file=self.process.stdin, flush=True)
        rooms: list[dict[str, int]] = json.loads(next(line for line in self.process.stdout if line.startswith("[")))
        return rooms


class Floor(_ReferenceServer):
    """The server in floor.c, which runs no game and so shows what the socket traffic alone costs."""

    def command(self) -> list[str]:
        program = f"{self.folder.name}/floor"
        subprocess.run(["cc", "-O2", "-Wall", "-Werror", "-o", program, BENCH / "floor.c"], check=True)
        return [program, str(self.port)]

    async def fill_room(self, number: int, players: int) -> dict[str, Player]:
        return {f"guest-{index}": await connect(self.port, "/", None, MESSAGEPACK.encode) for index in range(players)}


class Colyseus(_ReferenceServer):
    """The Node server in colyseus/server.js, which runs a minimal duel."""

    def command(self) -> list[str]:
        return ["node", str(COLYSEUS_FOLDER / "server.js"), str(self.port)]

    async def fill_room(self, number: int, players: int) -> dict[str, Player]:
        joined, route = {}, "create/duel"
        async with httpx.AsyncClient(base_url=f"{self.url}/matchmake") as http:
            for _ in range(players):
                seat = (await http.post(route, json={})).raise_for_status().json()
                path = f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}"
                player = joined[seat["sessionId"]] = await connect(self.port, path, None, _encode_for_colyseus)
                await player.first_message
                player.write(_JOIN_ROOM)
                route = f"joinById/{seat['roomId']}"
        return joined


def compiled_build(given: Path | None) -> Path:
    """Return a folder with a compiled build of Castline: the folder given, or else a new build of this checkout."""
    return _compile(BENCH.parent, BUILD) if given is None else given.resolve()


def compiled_release(commit: str, folder: Path) -> Path:
    """Compile an earlier commit of this repository within an empty folder, and return where the build is."""
    source = folder / "source"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", BENCH.parent, source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "--quiet", "--detach", commit], check=True)
    return _compile(source, folder / "build")


def _compile(source: Path, target: Path) -> Path:
    print("Compiling, which takes a minute or two", flush=True)
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade", "--target", str(target)]
    subprocess.run([*command, source], env={**os.environ, "HATCH_BUILD_HOOKS_ENABLE": "1"}, check=True)
    return target


def _encode_for_colyseus(message: dict[str, Any]) -> bytes:
    kind = message.pop("type")
    payload: bytes = _ROOM_DATA + msgpack.packb(kind) + msgpack.packb(message)
    return payload
