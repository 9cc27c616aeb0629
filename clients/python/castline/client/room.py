"""Joins a room over its WebSocket."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from itertools import count
from typing import Any, Final, Literal

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.typing import Subprotocol

from castline.client._mirror import Mirror
from castline.client.errors import CastlineError
from castline.protocol import limits
from castline.protocol.codecs import JSON, MESSAGEPACK, Codec
from castline.protocol.events import Event, State
from castline.protocol.messages import NORMAL_CLOSE

_CODECS: Final = {"msgpack": MESSAGEPACK, "json": JSON}
_WELCOME_SECONDS: Final = 10
# The server speaks at least once a second. Past that the link is stalled, and so are the clips.
_LONGEST_GUESS_SECONDS: Final = 1.5


@asynccontextmanager
async def join(
    url: str,
    *,
    name: str | None = None,
    spectate: bool = False,
    snapshots: bool = False,
    encoding: Literal["msgpack", "json"] = "msgpack",
) -> AsyncIterator["Room"]:
    """Joins `ws://HOST:PORT/v1/rooms/ROOM/ws` as a guest, and leaves as the block ends."""
    codec = _CODECS[encoding]
    try:
        socket = await connect(url, subprotocols=[Subprotocol(codec.subprotocol)], compression=None, max_size=None)
    except (OSError, ValueError, WebSocketException) as error:
        advice = "check that the server is up and the address is like ws://127.0.0.1:8000/v1/rooms/ROOM/ws"
        raise CastlineError("unreachable", f"cannot open {url} ({error}); {advice}") from error
    room = Room(socket, codec)
    reader = asyncio.create_task(room._read())
    try:
        await room._join({"type": "join", "name": name, "spectate": spectate, "snapshots": snapshots})
        yield room
    finally:
        await socket.close()
        await reader


class Room:
    """A seat in a room, from `join`. Its state is kept up whether or not `events` is read."""

    _mirror: Mirror

    def __init__(self, socket: ClientConnection, codec: Codec) -> None:
        self._socket = socket
        self._codec = codec
        self._seqs = count(1)
        self._unread: deque[Event] = deque(maxlen=limits.UNREAD_EVENTS)
        self._news = asyncio.Event()
        self._pongs: dict[int, asyncio.Event] = {}
        self._heard_at = 0.0
        self._latest_tick = 0
        self._welcomed = False
        self._closed = False
        self._last_error: CastlineError | None = None

    @property
    def actor(self) -> str | None:
        """The id of this player's actor; None for a spectator."""
        actor: str | None = self._mirror.welcome["actor"]
        return actor

    @property
    def actors(self) -> list[str]:
        """The ids of all the actors in sight."""
        return list(self._mirror.actors)

    @property
    def game(self) -> dict[str, Any]:
        """Names, clips, the skill bar and key bindings."""
        game: dict[str, Any] = self._mirror.welcome["game"]
        return game

    @property
    def tick_rate(self) -> int:
        tick_rate: int = self._mirror.welcome["tick_rate"]
        return tick_rate

    @property
    def tick(self) -> int:
        """The tick that the server is on by now. It is counted on between messages, and never goes back."""
        elapsed = min(time.monotonic() - self._heard_at, _LONGEST_GUESS_SECONDS)
        self._latest_tick = max(self._latest_tick, self._mirror.tick + int(elapsed * self.tick_rate))
        return self._latest_tick

    @property
    def ack(self) -> int | None:
        """The last `seq` that the server has run or refused."""
        return self._mirror.ack

    @property
    def variables(self) -> dict[str, float]:
        """The room's, such as a score."""
        return dict(self._mirror.room["variables"])

    @property
    def cues(self) -> list[dict[str, Any]]:
        """What the room's own scripts show. An actor's are in its state."""
        return list(deepcopy(self._mirror.room["cues"]))

    @property
    def result(self) -> dict[str, Any] | None:
        """How the match ended, once it has."""
        result: dict[str, Any] | None = self._mirror.room["result"]
        return result

    def state(self, actor: str | None = None, *, tick: int | None = None) -> State:
        """An actor's state, by default one's own, with its ActiveClips and cooldowns worked out for now.

        `tick` may name the last tick that was received, or any later one.
        """
        actor = actor or self.actor
        if actor is None or actor not in self._mirror.actors:
            raise CastlineError("unknown_actor", f"no actor {actor!r} is in sight; there are {self.actors}")
        if tick is not None and tick < self._mirror.tick:
            raise ValueError(f"tick {tick} is past: the state has moved on to tick {self._mirror.tick}")
        return self._mirror.actors[actor].state(self.tick if tick is None else tick)

    async def events(self) -> AsyncIterator[Event]:
        """Every event since the join, and an `error` event for each command that failed.

        It ends when the room closes, and raises CastlineError if the link is lost.
        """
        while True:
            while self._unread:
                yield self._unread.popleft()
            if self._closed:
                if self._socket.close_code != NORMAL_CLOSE:
                    raise self._loss()
                return
            await self._next_news()

    async def input(self, input: str, value: float = 1) -> int:
        """Sets an input, from -1 to 1; 0 lets go. Like each command, it returns its `seq`."""
        return await self._command({"type": "input", "input": input, "value": value})

    async def target(self, target: str | None) -> int:
        return await self._command({"type": "target", "target": target})

    async def use(self, skill: str, target: str | None = None) -> int:
        """Uses one of the actor's `buttons`, by default on its own target."""
        return await self._command({"type": "use", "skill": skill} | ({} if target is None else {"target": target}))

    async def stop(self, skill: str) -> int:
        return await self._command({"type": "stop", "skill": skill})

    async def send(self, name: str, /, **data: Any) -> int:
        """Sends one of the messages that the game's code declares."""
        return await self._command({"type": "message", "name": name, "data": data})

    async def ping(self) -> float:
        """The round trip, in seconds."""
        ping, sent = next(self._seqs), time.monotonic()
        pong = self._pongs[ping] = asyncio.Event()
        try:
            await self._send({"type": "ping", "id": ping})
            await pong.wait()
        finally:
            del self._pongs[ping]
        if self._closed:
            raise self._loss()
        return time.monotonic() - sent

    async def _command(self, message: dict[str, Any]) -> int:
        seq = next(self._seqs)
        await self._send({**message, "seq": seq})
        return seq

    async def _send(self, message: dict[str, Any]) -> None:
        try:
            await self._socket.send(self._codec.encode(message), text=not self._codec.is_binary)
        except ConnectionClosed as error:
            raise self._loss() from error

    async def _join(self, message: dict[str, Any]) -> None:
        await self._send(message)
        with suppress(TimeoutError):
            async with asyncio.timeout(_WELCOME_SECONDS):
                while not self._welcomed and not self._closed:
                    await self._next_news()
        if not self._welcomed:
            raise self._loss() if self._closed else CastlineError("unreachable", "the server sent no welcome")

    async def _next_news(self) -> None:
        self._news.clear()
        await self._news.wait()

    async def _read(self) -> None:
        try:
            with suppress(ConnectionClosed):
                while True:
                    self._receive(self._codec.decode(await self._socket.recv(decode=False)))
                    self._news.set()
        finally:
            self._closed = True
            for waiting in (self._news, *self._pongs.values()):
                waiting.set()

    def _receive(self, message: Any) -> None:
        self._last_error = None
        match "tick" if isinstance(message, list) else message.get("type"):
            case "welcome":
                self._mirror, self._welcomed = Mirror(message), True
                self._heard_at, self._latest_tick = time.monotonic(), 0
            case "tick":
                self._unread += self._mirror.apply(message)
                self._heard_at = time.monotonic()
            case "pong" if message["id"] in self._pongs:
                self._pongs[message["id"]].set()
            case "error":
                self._last_error = CastlineError(message["error"], message["message"])
                if self._welcomed:
                    del message["type"]
                    self._unread.append({"tick": self._mirror.tick, "event": "error", "actor": self.actor, **message})

    def _loss(self) -> CastlineError:
        """A server that closes on purpose says why just before."""
        return self._last_error or CastlineError(
            "disconnected", f"the connection closed with code {self._socket.close_code}; join again to play on"
        )
