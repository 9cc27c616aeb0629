"""One connection of a player to a room, and the messages with which the server ends a connection."""

from collections.abc import Callable
from typing import Any

from castline.host.net.link import Link, frame
from castline.host.net.outlet import Writes
from castline.host.replication.view import View
from castline.host.seats.roster import Player
from castline.protocol.codecs import Codec
from castline.protocol.errors import Refusal
from castline.protocol.messages import SERVICE_RESTART


def error_message(refusal: Refusal, seq: int | None = None) -> dict[str, Any]:
    message = {"type": "error", **refusal.fields()}
    return message if seq is None else {**message, "seq": seq}


def send_refusal(link: Link, codec: Codec, refusal: Refusal, code: int) -> None:
    """Sends an error message, and closes the link with `code`."""
    link.write(frame(codec.encode(error_message(refusal)), codec.is_binary))
    link.close(code, refusal.error)


def send_redirect(link: Link, codec: Codec, url: str) -> None:
    """Tells the client that its room is at `url`, on another server, and closes the link."""
    link.write(frame(codec.encode({"type": "moved", "url": url}), codec.is_binary))
    link.close(SERVICE_RESTART, "moved")


class Seat:
    """One connection of a player, with what has been sent on it. A player who reconnects gets a new seat."""

    __slots__ = (
        "link", "write", "codec", "player", "actor", "snapshots", "ack", "acked", "own_frame", "welcome_size",
        "generation", "handled", "is_confirmed", "view", "on_welcome", "_before_welcome", "_behind_welcome",
        "_held_frames", "_unsent", "follows", "predicts", "_resends_after", "_outlet", "_is_direct",
    )  # fmt: skip

    def __init__(self, link: Link, codec: Codec, player: Player, snapshots: bool) -> None:
        self.link = link
        self.write: Callable[[bytes], None] = link.write
        self._outlet = link.outlet
        self._is_direct = True  # Whether `write` is the link's own, and not one of the buffers below.
        self.codec = codec
        self.player = player
        self.actor = player.actor  # A spectator has no actor.
        self.snapshots = snapshots
        self.predicts = False  # Whether the client has asked for the rules with which to predict its actor.
        self.view: View | None = None  # In a game with sight or interest, this is the view of the seat's audience.
        self.follows: str | None = None  # The id of the actor on which the client has asked to centre its interest.
        self.ack: int | None = None  # The `seq` to acknowledge in the next tick's frame.
        self.acked: int | None = None  # The last `seq` that was acknowledged.
        self.own_frame = b""  # This tick's frame for this seat alone, if it cannot use its audience's shared frame.
        self.welcome_size = 0  # The bytes of the welcome and of the frames that waited for it, or 0 until then.
        self.on_welcome: Callable[[], None] | None = None  # This is called once, after the welcome is written.
        player.issued += 1
        self.generation = player.issued  # The number of the resume token in this seat's welcome.
        # Commands up to this `seq` came on an earlier connection, and must not run again.
        self.handled = player.received
        self._resends_after: int | None = None  # The `ack` in the latest welcome, if that was not the seat's first.
        self.is_confirmed = False  # Whether a message has come since the welcome, which shows that the welcome arrived.
        # Replies to messages that came right behind the join wait here for the welcome. A client would take an error
        # that came before its welcome for a refusal of the join.
        self._before_welcome: list[dict[str, Any]] = []
        self._behind_welcome: list[bytes] | None = None  # The frames that wait while the welcome is unwritten.
        self._held_frames: list[bytes] | None = None
        # A write costs about as much for several frames as for one. So if the seat is sent predictions beside its
        # ticks, or its game sends less often than it ticks, frames wait here for `flush`.
        self._unsent: list[bytes] | None = None

    @property
    def is_welcomed(self) -> bool:
        return self.welcome_size > 0 and self._held_frames is None

    @property
    def has_unsent_frames(self) -> bool:
        return bool(self._unsent)

    def takes_snapshot(self) -> bool:
        """Whether to send a snapshot now. A client with unsent bytes waiting would only fall further behind."""
        return self.snapshots and self._behind_welcome is None and not self.link.backlog()

    def hold(self) -> None:
        """Buffers the welcome and every later frame until `release`, while the seat is being stored."""
        self.flush()
        self._held_frames = []
        self._choose_writer()

    def release(self) -> None:
        frames, self._held_frames = self._held_frames, None
        self._choose_writer()
        if frames and self.player.seat is self:
            for data in frames:
                self.link.write(data)

    def write_among(self, writes: Writes, data: bytes) -> None:
        """Does what `write` does, but leaves the system call to `writes` if it can."""
        if self._is_direct and self._outlet is not None:
            writes.add(self._outlet, data)
        else:
            self.write(data)

    def flush(self, writes: Writes | None = None) -> None:
        if not self._unsent:
            return
        if self._outlet is None:
            for data in self._unsent:
                self.link.write(data)
        elif writes is None:
            self._outlet.write(b"".join(self._unsent))
        else:
            writes.add(self._outlet, b"".join(self._unsent))
        self._unsent.clear()

    def enter_audience(self, view: View | None, waits_for_flush: bool) -> None:
        """Buffers every frame from now until `welcome`, which writes those frames behind the welcome."""
        self._unsent = [] if waits_for_flush else None
        self.view, self._behind_welcome = view, []
        self._resends_after = self.player.received if self.welcome_size else None
        self._choose_writer()

    def leave_audience(self) -> None:
        """Forgets the frames of a match that has been replaced, so that none can follow the next match's welcome."""
        self.flush()
        self.view, self._behind_welcome, self.own_frame = None, None, b""
        self._choose_writer()

    def _choose_writer(self) -> None:
        buffer = self._held_frames if self._behind_welcome is None else self._behind_welcome
        if buffer is None:
            buffer = self._unsent
        self._is_direct = buffer is None
        self.write = self.link.write if buffer is None else buffer.append

    def is_resent(self, seq: int) -> bool:
        """Whether this command has come before on the same socket.

        A client answers any welcome by sending the commands after its `ack` again. If the welcome is that of a new
        match on an open socket, the first copies of those commands were on their way, and have arrived too.
        """
        if self._resends_after is not None and seq <= self._resends_after:
            self._resends_after = None  # The client has begun to number its commands afresh.
        return self._resends_after is not None and seq <= self.player.received

    def acknowledge(self, seq: int) -> None:
        """Has the next tick's frame acknowledge `seq`, unless that was the last number acknowledged."""
        self.ack = None if seq == self.acked else seq

    def send(self, message: dict[str, Any]) -> None:
        """Sends a message that is not part of a tick, such as a pong or an error."""
        if not self.welcome_size:
            self._before_welcome.append(message)
        elif self.player.seat is self:
            self.write(frame(self.codec.encode(message), self.codec.is_binary))
            self.flush()

    def welcome(self, data: bytes) -> None:
        """Writes the welcome's frame, and then the replies and the ticks that have waited for it."""
        frames, self._behind_welcome = self._behind_welcome or [], None
        self._choose_writer()
        self.welcome_size = len(data) + sum(map(len, frames))
        self.write(data)
        while self._before_welcome:
            self.send(self._before_welcome.pop(0))
        for later_frame in frames:
            self.write(later_frame)
        self.flush()
        on_welcome, self.on_welcome = self.on_welcome, None
        if on_welcome is not None:
            on_welcome()

    def dismiss(self, refusal: Refusal, code: int) -> None:
        self.flush()
        send_refusal(self.link, self.codec, refusal, code)
