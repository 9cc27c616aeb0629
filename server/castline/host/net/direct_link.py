"""The fast link, which reads and writes a WebSocket's transport with no task, queue or await in between."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any, Final, cast

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import Protocol, Side

from castline.host.net.outlet import Outlet
from castline.host.net.session import Session
from castline.protocol import limits
from castline.protocol.messages import NOT_UTF8, SERVICE_RESTART

# A large read is parsed this many bytes at a time, and the session's rate limit is checked after each slice.
_SLICE_BYTES: Final = 1024
_SHORT_HEADER: Final = 6  # A client's frame of under 126 bytes has 2 bytes of header and 4 of mask.
_MASKED: Final = 0x80
# These are the first bytes of unfragmented frames: the FIN bit together with an opcode.
_WHOLE_BINARY: Final = 0x82
_WHOLE_TEXT: Final = 0x81
_WHOLE_PONG: Final = 0x8A
_PING: Final = b"\x89\x00"
_unmask: Final[Callable[[bytes, bytes], bytes]] = apply_mask


class DirectLink:
    """A link that is itself the asyncio protocol of its socket.

    It adds itself to uvicorn's set of `connections`, so that uvicorn still closes it and waits for it at shutdown.
    """

    __slots__ = (
        "write", "backlog", "_session", "_has_ended", "_partial_frame_bytes", "_fragments", "_transport",
        "_connections", "_parser", "_close_timer", "_is_text", "outlet",
    )  # fmt: skip

    def __init__(self, transport: asyncio.Transport, connections: set[object]) -> None:
        outlet = Outlet(transport)
        self.outlet: Outlet | None = outlet
        self.write: Callable[[bytes], None] = outlet.write
        self.backlog: Callable[[], int] = transport.get_write_buffer_size
        self._session: Session | None = None
        self._has_ended = False
        self._partial_frame_bytes = 0  # How many bytes the parser holds of a frame that is not yet complete.
        self._fragments: list[bytes] | None = None
        self._is_text = False  # Whether the message that the parser is reading began with a text frame.
        self._transport = transport
        self._connections = connections
        self._parser: Protocol | None = None  # This is made on demand, since most sockets need none until they close.
        self._close_timer: asyncio.TimerHandle | None = None
        connection = transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.SEND_BUFFER_BYTES)
        connections.add(self)
        transport.set_protocol(cast(Any, self))

    def attach(self, session: Session) -> None:
        self._session = session

    # The `Link` interface

    def ping(self) -> bool:
        self.write(_PING)
        return True

    def close(self, code: int, cause: str) -> None:
        if not self._has_ended:
            # The parser reads ahead of the session, and may already have begun to close because of a later frame.
            if (parser := self._ensure_parser()).close_sent is None:
                parser.send_close(code)
            self._begin_closing(cause)

    def abort(self, cause: str) -> None:
        self._end_session(cause)
        self._transport.abort()

    # The methods that uvicorn and asyncio call

    def shutdown(self) -> None:
        self.close(SERVICE_RESTART, "restarting")

    def retire(self, within: float) -> None:
        """Ignores uvicorn's request to wind the connection down, because the host drains its rooms itself."""

    def pause_writing(self) -> None:
        """Does nothing. The session checks the backlog, and drops a client that falls too far behind."""

    def resume_writing(self) -> None:
        """Does nothing, since writing is never paused."""

    def eof_received(self) -> None:
        """Returns None, which tells asyncio to close the transport."""

    def connection_lost(self, error: BaseException | None) -> None:
        assert self.outlet is not None
        self.outlet.forget_descriptor()
        self._connections.discard(self)
        if self._close_timer is not None:
            self._close_timer.cancel()
        self._end_session(None)
        self._session = None

    def data_received(self, data: bytes) -> None:
        session, size = self._session, len(data) - _SHORT_HEADER
        if session is None or self._has_ended:
            self._read_until_close_frame(data)
            return
        session.silent_sweeps = 0
        # Nearly every read is exactly one short, whole frame. Such a frame is unmasked here, which is much cheaper than
        # running the parser.
        is_short = (
            0 <= size < 126 and data[1] == _MASKED + size and not self._partial_frame_bytes and self._fragments is None
        )
        if not is_short or (data[0] != _WHOLE_BINARY and data[0] != _WHOLE_TEXT and data[0] != _WHOLE_PONG):
            self._read(session, data, 0)
            return
        if data[0] != _WHOLE_PONG:
            self._deliver(session, _unmask(data[_SHORT_HEADER:], data[2:_SHORT_HEADER]), data[0] == _WHOLE_TEXT)
        self._pause_if_over_limit(session, 1, b"", 0)

    def _ensure_parser(self) -> Protocol:
        if self._parser is None:
            self._parser = Protocol(Side.SERVER, max_size=limits.MESSAGE_BYTES)
        return self._parser

    def _read(self, session: Session, data: bytes, start: int) -> bool:
        """Parses `data` from `start` on. Returns False if the rate limit paused reading, and True otherwise."""
        while start < len(data) and not self._has_ended:
            parser = self._ensure_parser()
            parser.receive_data(piece := data[start : start + _SLICE_BYTES])
            start += _SLICE_BYTES
            self._partial_frame_bytes += len(piece)
            frames = parser.events_received()
            for frame in frames:
                if isinstance(frame, Frame) and not self._has_ended:
                    self._partial_frame_bytes -= _SHORT_HEADER + len(frame.data) + (2 if len(frame.data) > 125 else 0)
                    self._handle(session, frame)
            if parser.parser_exc is not None and not self._has_ended:
                self._begin_closing(None)
            if self._pause_if_over_limit(session, len(frames), data, start):
                return False
        return True

    def _pause_if_over_limit(self, session: Session, messages: int, data: bytes, start: int) -> bool:
        """Charges `messages` to the session's rate limit, and returns whether reading had to be paused.

        After the pause, parsing goes on from `start` in `data`.
        """
        wait = session.delay_after(messages)
        if wait and not self._has_ended:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(wait, self._resume_reading, session, data, start)
            return True
        return False

    def _resume_reading(self, session: Session, data: bytes, start: int) -> None:
        session.silent_sweeps = 0
        if self._read(session, data, start) and not self._transport.is_closing():
            self._transport.resume_reading()

    def _handle(self, session: Session, frame: Frame) -> None:
        opcode = frame.opcode
        if opcode is Opcode.BINARY or opcode is Opcode.TEXT or opcode is Opcode.CONT:
            if opcode is not Opcode.CONT:
                self._is_text = opcode is Opcode.TEXT
            fragments = self._fragments or []
            if frame.data:
                fragments.append(bytes(frame.data))
            self._fragments = None if frame.fin else fragments
            if frame.fin:
                self._deliver(session, b"".join(fragments), self._is_text)
        elif opcode is Opcode.PING:
            self._flush()
        elif opcode is Opcode.CLOSE:
            self._begin_closing(None)
            self._transport.close()

    def _deliver(self, session: Session, payload: bytes, is_text: bool) -> None:
        """Passes a whole message to the session. RFC 6455 requires a close instead, if its text is not UTF-8."""
        if is_text and not payload.isascii():
            try:
                payload.decode()
            except UnicodeDecodeError:
                self.close(NOT_UTF8, "bad_frame")
                return
        session.receive(payload)

    def _flush(self) -> None:
        """Sends the control frames that the parser has queued, such as a pong or a close frame."""
        if data := b"".join(self._ensure_parser().data_to_send()):
            self.write(data)

    def _begin_closing(self, cause: str | None) -> None:
        """Ends the session and sends the close frame, but keeps reading for up to `CLOSE_SECONDS`.

        Closing a socket that has unread bytes resets the TCP connection, and the client could lose the close frame.
        """
        self._end_session(cause)
        self._flush()
        if self._ensure_parser().parser_exc is not None and not self._transport.is_closing():
            self._transport.write_eof()
        self._close_timer = asyncio.get_running_loop().call_later(limits.CLOSE_SECONDS, self._transport.abort)

    def _read_until_close_frame(self, data: bytes) -> None:
        parser = self._ensure_parser()
        # A larger read is a flood and is not worth parsing. The close timer will end that connection.
        if len(data) <= _SLICE_BYTES:
            parser.receive_data(data)
            parser.events_received()
        if parser.close_rcvd is not None:
            self._transport.close()

    def _end_session(self, cause: str | None) -> None:
        self._has_ended = True
        if self._session is not None:
            # The close frame that was sent is either the server's own or its echo of the client's.
            close_frame = self._parser.close_sent if self._parser else None
            self._session.dropped(int(close_frame.code) if close_frame else None, cause)
