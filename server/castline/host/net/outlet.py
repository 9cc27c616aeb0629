"""Writes a tick's frames straight to the sockets, and leaves to the event loop only what a socket cannot take at once.

A frame may go past the transport only while the transport holds no earlier bytes. So every other write to the socket
goes through its `Outlet`, which then knows to ask the transport before the next frame. A write that fails is handed to
the transport too, which meets the same error and closes the connection in the usual way.
"""

import asyncio
import sys

from castline.host.net.sending import send_each


class Outlet:
    """The writing end of one socket."""

    __slots__ = ("descriptor", "_transport", "_is_clear")

    def __init__(self, transport: asyncio.Transport) -> None:
        # Only the transport can write TLS, and a socket on Windows is not a file descriptor.
        is_plain = sys.platform != "win32" and transport.get_extra_info("sslcontext") is None
        self.descriptor: int = transport.get_extra_info("socket").fileno() if is_plain else -1
        self._transport = transport
        self._is_clear = False  # Whether the transport is known to hold no bytes.

    def write(self, data: bytes) -> None:
        self._is_clear = False
        self._transport.write(data)

    def is_clear(self) -> bool:
        """Whether a frame may be written to the descriptor now."""
        if not self._is_clear and self.descriptor >= 0:
            self._is_clear = self._transport.get_write_buffer_size() == 0
        return self._is_clear

    def forget_descriptor(self) -> None:
        """Must be called before the transport closes the socket, since a new connection may get the same number."""
        self.descriptor, self._is_clear = -1, False


class Writes:
    """Frames that are about to be written together. Each outlet gets at most one, and nothing else until `finish`."""

    __slots__ = ("_outlets", "_descriptors", "_frames")

    def __init__(self) -> None:
        self._outlets: list[Outlet] = []
        self._descriptors: list[int] = []
        self._frames: list[bytes] = []

    def add(self, outlet: Outlet, frame: bytes) -> None:
        if outlet.is_clear():
            self._outlets.append(outlet)
            self._descriptors.append(outlet.descriptor)
            self._frames.append(frame)
        else:
            outlet.write(frame)

    def finish(self) -> None:
        if self._frames:
            for index, sent in send_each(self._descriptors, self._frames):
                self._outlets[index].write(self._frames[index][sent:])
