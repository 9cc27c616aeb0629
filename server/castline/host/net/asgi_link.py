"""The WebSocket route, and the link that it uses when the app is embedded in an ASGI server other than Castline's."""

import asyncio
import logging
from collections import deque
from typing import Final

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from castline.host.net.link import unframe
from castline.host.net.outlet import Outlet
from castline.host.net.session import Session, Sessions
from castline.host.net.upgrade import EXTENSION
from castline.host.seats.admission import Caller, identify_caller
from castline.protocol import limits
from castline.protocol.codecs import CODECS, JSON
from castline.protocol.messages import TOO_BIG

log = logging.getLogger("castline")

# ASGI servers raise one of these for a write to a client that has gone. RuntimeError is for a write after its close.
_CLIENT_HAS_GONE: Final = (OSError, WebSocketDisconnect, RuntimeError)


def socket_routes(sessions: Sessions) -> APIRouter:
    router = APIRouter()

    # The route takes an empty name and a name with a slash too, so that the client is told what is wrong with the name.
    # A browser shows a page nothing of a refused handshake.
    @router.websocket("/v1/rooms/{room:path}/ws")
    async def play(websocket: WebSocket, room: str) -> None:
        subprotocol = next((name for name in websocket.scope.get("subprotocols", ()) if name in CODECS), None)
        await websocket.accept(subprotocol)
        extension = websocket.scope.get("extensions", {}).get(EXTENSION)
        direct = extension and extension["take_over"]()
        link = direct or PlainLink(websocket)
        session = Session(sessions, room, link, CODECS[subprotocol] if subprotocol else JSON, _caller(websocket))
        link.attach(session)
        if extension and direct:
            if early_data := extension["early_data"]():
                direct.data_received(early_data)
        else:
            try:
                await link.serve()
            finally:
                session.dropped()

    return router


def _caller(websocket: WebSocket) -> Caller:
    """Identifies the client. For a trusted proxy, the ASGI server has already applied X-Forwarded-For."""
    address = websocket.client.host if websocket.client else "unknown"
    return identify_caller(address, "x-forwarded-for" in websocket.headers, websocket.headers.get("origin"))


async def _receive(websocket: WebSocket, session: Session) -> bytes | None:
    """Returns the next message's payload. If the client has gone, it tells the session and returns None."""
    message = await websocket.receive()
    if message["type"] == "websocket.disconnect":
        session.dropped(message.get("code"))
        return None
    return message.get("bytes") or (message.get("text") or "").encode()


class PlainLink:
    """A link that uses only standard ASGI calls, and so works under any ASGI server.

    Frames wait in a queue, which a writer task empties. ASGI has no way to send a ping, so detecting a dead client is
    left to the ASGI server.
    """

    _session: Session
    outlet: Outlet | None = None

    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self._outbox: deque[bytes] = deque()
        self._backlog = 0
        self._close_code: int | None = None
        self._has_work = asyncio.Event()
        self._ended = asyncio.Event()

    def attach(self, session: Session) -> None:
        self._session = session

    def write(self, frame: bytes) -> None:
        self._outbox.append(frame)
        self._backlog += len(frame)
        self._has_work.set()

    def backlog(self) -> int:
        return self._backlog

    def ping(self) -> bool:
        return False

    def close(self, code: int, cause: str) -> None:
        self._session.dropped(code, cause)
        self._close_code = code
        self._has_work.set()
        asyncio.get_running_loop().call_later(limits.CLOSE_SECONDS, self._ended.set)

    def abort(self, cause: str) -> None:
        self._session.dropped(None, cause)
        self._ended.set()

    async def serve(self) -> None:
        """Reads and writes until the connection ends."""
        tasks = [asyncio.create_task(work) for work in (self._read(), self._write(), self._ended.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception) and not isinstance(outcome, _CLIENT_HAS_GONE):
                    log.error("a socket failed", exc_info=outcome)

    async def _read(self) -> None:
        while (payload := await _receive(self._websocket, self._session)) is not None:
            if not self._session.is_open:
                continue
            if len(payload) > limits.MESSAGE_BYTES:
                self.close(TOO_BIG, "too_big")
            else:
                self._session.receive(payload)
                await asyncio.sleep(self._session.delay_after(1))

    async def _write(self) -> None:
        while self._outbox or self._close_code is None:
            if not self._outbox:
                self._has_work.clear()
                await self._has_work.wait()
                continue
            frame = self._outbox.popleft()
            payload = unframe(frame)
            await self._websocket.send(
                {"type": "websocket.send", "text" if isinstance(payload, str) else "bytes": payload}
            )
            self._backlog -= len(frame)
        await self._websocket.close(self._close_code)
