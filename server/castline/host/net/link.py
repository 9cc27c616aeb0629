"""The interface through which the host writes to a WebSocket, and the framing of what it writes.

There are two implementations. `DirectLink` is the fast one that `castline serve` uses, and `PlainLink` works under any
ASGI server.
"""

import struct
from typing import Final, Protocol

from castline.host.net.outlet import Outlet

_FINAL_TEXT: Final = 0x81
_FINAL_BINARY: Final = 0x82
_TEXT_HEADS: Final = [bytes((_FINAL_TEXT, size)) for size in range(126)]
_BINARY_HEADS: Final = [bytes((_FINAL_BINARY, size)) for size in range(126)]


class Link(Protocol):
    """One client's WebSocket, which accepts whole frames and never makes the writer wait.

    When a link is closed or lost, it calls its session's `dropped` at once. The host writes nothing to it after that.
    """

    outlet: Outlet | None  # A link that has its own socket lets the ticks' frames be written straight to it.

    def write(self, frame: bytes, /) -> None: ...

    def backlog(self) -> int:
        """Returns the number of bytes that have been written and not yet sent."""

    def ping(self) -> bool:
        """Sends a WebSocket ping. Returns False if this link cannot, so that a silent client may still be alive."""

    def close(self, code: int, cause: str) -> None:
        """Sends a close frame after the pending frames. `cause` is the label that the metrics count."""

    def abort(self, cause: str) -> None:
        """Drops the connection at once, with no close frame."""


def frame(payload: bytes, is_binary: bool) -> bytes:
    """Wraps a payload in a WebSocket frame. A server's frames are not masked, so many clients can share one."""
    opcode, size = _FINAL_BINARY if is_binary else _FINAL_TEXT, len(payload)
    if size < 126:
        return (_BINARY_HEADS if is_binary else _TEXT_HEADS)[size] + payload
    if size < 65536:
        return struct.pack("!BBH", opcode, 126, size) + payload
    return struct.pack("!BBQ", opcode, 127, size) + payload


def unframe(data: bytes) -> bytes | str:
    """Returns the payload of a frame that `frame` made: bytes for a binary frame, and a string for a text frame."""
    payload = data[{126: 4, 127: 10}.get(data[1], 2) :]
    return payload if data[0] == _FINAL_BINARY else payload.decode()
