"""Keeps a player connected to a room, and resumes the session when a socket drops.

The server keeps a dropped player's place in the room, called a seat, for a while. Each welcome message carries a resume
token for that seat. After a drop, the client reconnects with exponential backoff and joins with the token. The server
answers with a new welcome, which holds the room's whole state; missed events are not replayed.

Each command has a sequence number, `seq`, and is kept until the server's `ack` reaches that number. After a resume the
client sends the unacknowledged commands again, so none is lost or run twice. A new process that joins
with a saved token has lost count, so it numbers its commands from the `ack` in its welcome.

The client joins with `heartbeat`, and the room's pings are that heartbeat. If the event loop is blocked for a few
seconds, the server releases the player's inputs and sends `released`. The client then sends the held inputs again.

A press or a use lapses if it is held up, so that it does not fire seconds after the player gave it. The client drops a
stale one instead of sending it again. One that is already on its way carries `expires`, by which the server drops it.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from ssl import SSLContext
from typing import Any, Final

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.typing import Subprotocol

from castline.client._backoff import backoff
from castline.client.errors import CastlineError
from castline.protocol import limits
from castline.protocol.codecs import DENSE, MESSAGEPACK, Codec
from castline.protocol.dense.reading import Expander
from castline.protocol.messages import FINAL_CLOSES, NORMAL_CLOSE, is_press

_WELCOME_SECONDS: Final = 10
_MOST_REDIRECTS: Final = 8
_KEPT_FOLLOWS: Final = 16
_KEEP_SEAT_CLOSE: Final = 4000  # The server keeps the seat of a client that closes with any code but the normal one.
_ADVICE: Final = {
    "unauthorized": "get a new ticket from your backend, or start the server with --allow-guests",
    "unknown_room": "make the room over REST before signing a ticket for it",
    "server_full": "try again later, or on another server",
    "rate_limited": "wait a second before trying again",
}


class _TemporaryError(CastlineError):
    """A failure after which another attempt to connect may succeed."""


def _refusal(error: str, message: str) -> CastlineError:
    return CastlineError(error, f"{message}; {_ADVICE[error]}" if error in _ADVICE else message)


class Connection:
    """One player's session with a room, which may span many sockets."""

    _socket: ClientConnection
    _reader: asyncio.Task[None]
    _deliver: Callable[[Any], None]

    def __init__(
        self, url: str, codec: Codec, options: dict[str, Any], resume_for: float, ssl: SSLContext | None
    ) -> None:
        self.is_up = False  # True from a welcome until that socket is lost.
        self.is_over = False
        self.loss: CastlineError | None = None  # Why the session ended, unless the room closed or the player left.
        self._url = url
        self._codec = codec
        self._decode = Expander().decode if codec is DENSE else codec.decode
        self._options = options  # The fields that every `join` message has, whoever is joining.
        self._resume_for = resume_for
        self._tls: dict[str, Any] = {"ssl": ssl} if ssl else {}
        self.token: str | None = None
        self._last_seq = 0
        # Each command that awaits its ack, with the time at which it was given.
        self._unacked: deque[tuple[dict[str, Any], float]] = deque(maxlen=limits.UNACKED_COMMANDS)
        self.held: dict[str, float] = {}  # The latest value of each input that the player has set.
        # The actor and `seq` of the latest `follow` commands that were not refused. Each join states the last.
        self._follows: list[tuple[str | None, int]] = []
        self._pings = count(1)
        self._last_pong = 0
        self.pong_tick: int | None = None  # The server's tick in the latest pong.
        self._changed = asyncio.Event()
        self._parting_error: CastlineError | None = None
        # The address from a `moved` message. Only the next attempt uses it, and later attempts use the first address.
        self._moved_to: str | None = None

    async def open(self, join: dict[str, Any], deliver: Callable[[Any], None]) -> None:
        self._deliver = deliver
        self.token = join.get("resume")
        try:
            await self._join(join)
        except CastlineError as error:
            await self._resume(error)
        self._reader = asyncio.create_task(self._run())

    async def close(self, keeps_seat: bool) -> None:
        self._reader.cancel()
        await asyncio.wait([self._reader])
        # Keep reading while the socket closes, or a full queue of ticks would hold up the server's close frame.
        closing = asyncio.create_task(self._socket.close(_KEEP_SEAT_CLOSE if keeps_seat else NORMAL_CLOSE))
        with suppress(ConnectionClosed):
            async for _ in self._socket:
                pass
        await closing
        if not self._reader.cancelled():
            self._reader.result()

    async def next_change(self) -> None:
        """Wait until a message arrives, or the connection goes up or down."""
        self._changed.clear()
        await self._changed.wait()

    async def command(self, message: dict[str, Any]) -> int:
        """Number a command, send it, and return its `seq`. A command given while resuming is sent afterwards."""
        self._raise_if_over()
        seq = message["seq"] = self._next_seq()
        payload = self._codec.encode(message)  # If this raises, the command must not yet be queued for resending.
        if len(payload) > limits.MESSAGE_BYTES:  # The server would disconnect the player for good.
            raise CastlineError("too_large", f"a message may take at most {limits.MESSAGE_BYTES} bytes; send less data")
        self._unacked.append((message, time.monotonic()))
        if message["type"] == "input":
            self.held[message["input"]] = message["value"]
        elif message["type"] == "follow":
            self._follows = [*self._follows, (message["actor"], seq)][-_KEPT_FOLLOWS:]
        if self.is_up:
            await self._send(payload)
        return seq

    def acknowledge(self, ack: int | None) -> None:
        while ack is not None and self._unacked and self._unacked[0][0]["seq"] <= ack:
            self._unacked.popleft()

    async def ping(self) -> float:
        while True:
            while not self.is_up:
                self._raise_if_over()
                await self.next_change()
            socket, ping, sent = self._socket, next(self._pings), time.monotonic()
            await self._send(self._codec.encode({"type": "ping", "id": ping}))
            while self.is_up and self._socket is socket and self._last_pong < ping:
                await self.next_change()
            if self._last_pong >= ping:
                return time.monotonic() - sent

    def _next_seq(self) -> int:
        self._last_seq += 1
        return self._last_seq

    def _raise_if_over(self) -> None:
        if self.is_over:
            raise self.loss or CastlineError("room_closed", "the room has closed, or was left")

    async def _send(self, payload: bytes) -> None:
        with suppress(ConnectionClosed):  # The reading task will see the close too, and will resume.
            await self._socket.send(payload, text=not self._codec.is_binary)

    async def _join(self, join: dict[str, Any]) -> None:
        """Join the room, following the `moved` messages that a cluster sends when another server has the room."""
        for _ in range(_MOST_REDIRECTS + 1):
            url, self._moved_to = self._moved_to or self._url, None
            if await self._join_at(url, join):
                return
            if self._moved_to is None:
                raise self._why_closed()
        self._moved_to = None
        raise _TemporaryError("unreachable", "the servers keep passing the room on")

    async def _join_at(self, url: str, join: dict[str, Any]) -> bool:
        # An older server does not know dense ticks, and takes the second subprotocol.
        codecs = (DENSE, MESSAGEPACK) if self._codec is DENSE else (self._codec,)
        subprotocols = [Subprotocol(codec.subprotocol) for codec in codecs]
        try:
            self._socket = await connect(
                url, subprotocols=subprotocols, compression=None, max_size=None, ping_interval=None, **self._tls
            )
        # An ImportError means that the environment names a SOCKS proxy. Its text says which package that needs.
        except (OSError, ValueError, ImportError, WebSocketException) as error:
            advice = "check that the server is up and the address is like ws://HOST:PORT/v1/rooms/ROOM/ws"
            raise _TemporaryError("unreachable", f"cannot open {url} ({error}); {advice}") from error
        options = self._options | ({"follow": self._follows[-1][0]} if self._follows else {})
        await self._send(self._codec.encode({"type": "join", "heartbeat": True, **options, **join}))
        self._parting_error = None
        while (message := await self._next_message(_WELCOME_SECONDS)) is not None:
            if isinstance(message, dict) and message.get("type") == "welcome":
                await self._take_welcome(message)
                return True
        return False

    async def _take_welcome(self, welcome: dict[str, Any]) -> None:
        """Resend the unacknowledged commands, and then the held inputs, which the server released at the drop."""
        is_back, self.token = self.token is not None, welcome.get("resume")
        self._last_seq = max(self._last_seq, welcome.get("ack") or 0)
        self._deliver(welcome)
        self.acknowledge(welcome.get("ack"))
        now = time.monotonic()
        for message, given in self._unacked:
            if is_press(message) and now - given > limits.LAPSE_SECONDS:
                # A ping takes the stale command's place, so that the ack still reaches its `seq`.
                seq = message["seq"]
                message.clear()
                message.update(type="ping", id=0, seq=seq)
        resent = {message.get("input") for message, _ in self._unacked if is_press(message)}
        for name, value in self.held.items():
            if value and name not in resent:
                self._unacked.append(({"type": "input", "input": name, "value": value, "seq": self._next_seq()}, now))
        sent = 0
        while waiting := [message for message, _ in self._unacked if message["seq"] > sent]:
            for message in waiting:
                await self._send(self._codec.encode(message))
            sent = waiting[-1]["seq"]
        self.is_up = True
        if is_back:  # The server accepts the old resume token until it gets a message after the new welcome.
            await self._send(self._codec.encode({"type": "ping", "id": 0}))

    async def _next_message(self, seconds: float) -> Any:
        """Return the next message, or None if the socket closes, stays silent for `seconds`, or the room moves."""
        try:
            async with asyncio.timeout(seconds):
                message = self._decode(await self._socket.recv(decode=False))
        except TimeoutError:
            self._socket.transport.abort()
            return None
        except ConnectionClosed:
            return None
        kind = message.get("type") if isinstance(message, dict) else None
        self._parting_error = _refusal(message["error"], message["message"]) if kind == "error" else None
        if kind == "moved":
            self._moved_to = message["url"]
            self._socket.transport.abort()
            return None
        return message

    def _why_closed(self) -> CastlineError:
        """Explain a closed socket. A server that closes one on purpose sends an error just before."""
        code = self._socket.close_code
        error = self._parting_error or CastlineError("disconnected", f"the connection closed with code {code}")
        is_final = code in FINAL_CLOSES or error.error == "room_failed"
        return error if is_final else _TemporaryError(error.error, error.message)

    async def _run(self) -> None:
        try:
            while True:
                await self._listen()
                if self._moved_to is None and self._socket.close_code == NORMAL_CLOSE:
                    return
                why = _TemporaryError("disconnected", "the room has moved") if self._moved_to else self._why_closed()
                if isinstance(why, _TemporaryError):
                    self._deliver({"type": "dropped"})
                await self._resume(why)
        except CastlineError as error:
            self.loss = CastlineError(error.error, error.message)
        finally:
            self.is_up, self.is_over = False, True
            self._deliver({"type": "closed"})
            self._changed.set()

    async def _listen(self) -> None:
        self._changed.set()
        while (message := await self._next_message(limits.LINK_SILENCE_SECONDS)) is not None:
            kind = message.get("type") if isinstance(message, dict) else None
            if kind == "error":
                self._follows = [(actor, seq) for actor, seq in self._follows if seq != message.get("seq")]
            if kind == "pong":
                self._last_pong = max(self._last_pong, message["id"])
                self.pong_tick = message.get("tick")
            elif kind == "released":
                await self._send_held_again()
            elif kind == "lapsed":
                await self._press_again_if_held(message["seq"])
            elif kind == "welcome":  # A rematch or a reload has started a new match, with a new resume token.
                self.is_up = False  # A command that the game gives meanwhile is then sent once, and in its turn.
                await self._take_welcome(message)
            else:
                self._deliver(message)
            self._changed.set()
        self.is_up = False
        self._changed.set()

    async def _send_held_again(self) -> None:
        for name in list(self.held):  # The game may change its inputs while a send waits.
            if value := self.held[name]:
                await self.command({"type": "input", "input": name, "value": value})

    async def _press_again_if_held(self, seq: int) -> None:
        """Send a lapsed press again if it is the last word on its input, which the player is then still holding."""
        latest = {message["input"]: message for message, _ in self._unacked if message["type"] == "input"}
        for name, message in latest.items():
            if message["seq"] == seq:
                await self.command({"type": "input", "input": name, "value": message["value"]})

    async def _resume(self, error: CastlineError) -> None:
        for delay in backoff(self._resume_for):
            if not isinstance(error, _TemporaryError) or self.token is None:
                break
            await asyncio.sleep(delay)
            try:
                return await self._join({"resume": self.token})
            except CastlineError as failure:
                error = failure
        raise error
