"""The fast path: a socket that the host reads and writes with no task, queue or await in between.

This is the only file that leans on uvicorn's insides. The handshake still goes through the ASGI app, whose route finds
this object in its scope and attaches a session.
"""

import asyncio
import socket
from collections.abc import Mapping
from typing import Any, Final, cast

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]

from castline.host.session import Session
from castline.protocol import limits
from castline.protocol.messages import SERVICE_RESTART

HttpProtocol = H11Protocol  # unlike httptools, it bounds the size of a request's headers
EXTENSION: Final = "castline.direct"

# A flood is parsed this many bytes at a time, with the throttle asked in between.
_SLICE: Final = 1024
_SHORT_HEADER: Final = 6  # with the mask
_MASKED: Final = 0x80
_WHOLE: Final = (0x82, 0x81)  # a final frame, binary or text


def request_marker(protocol: object) -> object:
    """While an HTTP connection waits for a request's headers, a value that stays the same; otherwise None."""
    if not isinstance(protocol, HttpProtocol):
        return None
    cycle = protocol.cycle
    return "first" if cycle is None else cycle if cycle.response_complete else None


class DirectSocket(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._session: Session | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._unparsed = 0  # bytes of a frame that the parser has begun

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.write = self.transport.write
        self.backlog = self.transport.get_write_buffer_size

    async def run_asgi(self) -> None:
        self.scope["extensions"][EXTENSION] = {"link": self}
        await super().run_asgi()

    def attach(self, session: Session) -> None:
        self._session = session
        if self.disconnected or self.close_sent or self.transport.is_closing():
            self._end_session()
            return
        connection = self.transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.SEND_BUFFER_BYTES)
        # The route now returns, which frees all that FastAPI held for it. uvicorn closes no socket that has a timer.
        self.close_timer = self.loop.call_later(0, cast(dict[str, Any], self.scope).clear)
        while not self.queue.empty() and session.is_open:  # sent ahead of the handshake's answer
            early: Mapping[str, Any] = self.queue.get_nowait()
            session.receive(early.get("bytes") or (early.get("text") or "").encode())

    def ping(self) -> bool:
        self.conn.send_ping(b"")
        self._flush()
        return True

    def close(self, code: int, cause: str) -> None:
        if not self.close_sent:
            # The parser runs ahead of the session, and may have closed already over a later frame.
            if self.conn.close_sent is None:
                self.conn.send_close(code)
            self._linger(cause)

    def abort(self, cause: str) -> None:
        self._end_session(cause)
        self.transport.abort()

    def shutdown(self) -> None:
        if self._session is None:
            super().shutdown()
        else:
            self.close(SERVICE_RESTART, "restarting")

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_session()
        if self._deadline is not None:
            self._deadline.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        session = self._session
        if session is None:
            super().data_received(data)
            return
        session.quiet = 0
        size = len(data) - _SHORT_HEADER
        if self.close_sent:
            self._await_goodbye(data)
        elif 0 < size < 126 and data[1] == _MASKED + size and data[0] in _WHOLE and not (self._unparsed or self.frames):
            # Nearly every read is exactly one short message, which is not worth the parser's generators.
            session.receive(apply_mask(data[_SHORT_HEADER:], data[2:_SHORT_HEADER]))
            self._is_held_up(session, 1, b"", 0)
        else:
            self._read(session, data, 0)

    def _read(self, session: Session, data: bytes, start: int) -> bool:
        """Whether it got to the end without being held up."""
        while start < len(data) and not self.close_sent:
            self.conn.receive_data(piece := data[start : start + _SLICE])
            start += _SLICE
            self._unparsed += len(piece)
            frames = self.conn.events_received()
            for frame in frames:
                if isinstance(frame, Frame) and not self.close_sent:
                    self._unparsed -= _SHORT_HEADER + len(frame.data) + (2 if len(frame.data) > 125 else 0)
                    self._handle(session, frame)
            if self.conn.parser_exc is not None and not self.close_sent:
                self._linger()
            if self._is_held_up(session, len(frames), data, start):
                return False
        return True

    def _is_held_up(self, session: Session, messages: int, data: bytes, start: int) -> bool:
        wait = session.throttle.spend(messages)
        if wait and not self.close_sent:
            self.transport.pause_reading()
            self.loop.call_later(wait, self._read_on, session, data, start)
            return True
        return False

    def _read_on(self, session: Session, data: bytes, start: int) -> None:
        session.quiet = 0
        if self._read(session, data, start) and not self.transport.is_closing():
            self.transport.resume_reading()

    def _handle(self, session: Session, frame: Frame) -> None:
        opcode = frame.opcode
        if opcode is Opcode.BINARY or opcode is Opcode.TEXT or opcode is Opcode.CONT:
            if frame.fin and not self.frames:
                session.receive(bytes(frame.data))
                return
            if frame.data:
                self.frames.append(bytes(frame.data))
            if frame.fin:
                fragments, self.frames = self.frames, []
                session.receive(b"".join(fragments))
        elif opcode is Opcode.PING:
            self._flush()
        elif opcode is Opcode.CLOSE:
            self._linger()
            self.transport.close()

    def _flush(self) -> None:
        self.write(b"".join(self.conn.data_to_send()))

    def _linger(self, cause: str | None = None) -> None:
        """Sends the close frame and keeps reading, since closing over unread bytes would reset the link and lose it."""
        self._end_session(cause)
        self._flush()
        if self.conn.parser_exc is not None and self.transport.can_write_eof():
            self.transport.write_eof()
        self._deadline = self.loop.call_later(limits.CLOSE_SECONDS, self.transport.abort)

    def _await_goodbye(self, data: bytes) -> None:
        if len(data) <= _SLICE:  # more than that is a flood, and the deadline ends it
            self.conn.receive_data(data)
            self.conn.events_received()
        if self.conn.close_rcvd is not None:
            self.transport.close()

    def _end_session(self, cause: str | None = None) -> None:
        if self._session is not None:
            self.close_sent = True
            goodbye = self.conn.close_sent  # ours, or the echo of the client's
            self._session.dropped(goodbye.code if goodbye else None, cause)
