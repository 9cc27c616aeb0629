"""A client's place in a room."""

from typing import Any

from castline.host.link import Link, frame
from castline.protocol.codecs import Codec
from castline.protocol.errors import Refusal
from castline.protocol.messages import Join


def error_message(refusal: Refusal, seq: int | None = None) -> dict[str, Any]:
    message = {"type": "error", **refusal.fields()}
    return message if seq is None else {**message, "seq": seq}


def send(link: Link, codec: Codec, message: dict[str, Any]) -> int:
    """Returns its size."""
    data = frame(codec.encode(message), codec.is_binary)
    link.write(data)
    return len(data)


class Seat:
    __slots__ = (
        "link",
        "write",
        "codec",
        "actor",
        "snapshots",
        "ack",
        "acked",
        "own_frame",
        "welcome_size",
        "has_left",
        "join",
        "paces",
        "_early",
    )

    def __init__(self, link: Link, codec: Codec, actor: str | None, join: Join) -> None:
        self.link = link
        self.write = link.write
        self.codec = codec
        self.actor = actor  # None for a spectator
        self.join = join
        self.snapshots = join.get("snapshots", False)
        self.paces: dict[str, float] = {}  # named message -> the tick up to which its allowance is spent
        self.ack: int | None = None  # to go out with the next tick
        self.acked: int | None = None
        self.own_frame = b""  # this tick's, where the shared one will not do
        self.welcome_size = 0
        self.has_left = False
        # Answers to what was sent right behind the join. An error ahead of the welcome would read as a refusal.
        self._early: list[dict[str, Any]] = []

    def acknowledge(self, seq: int) -> None:
        self.ack = None if seq == self.acked else seq

    def send(self, message: dict[str, Any]) -> None:
        if not self.welcome_size:
            self._early.append(message)
        elif not self.has_left:
            send(self.link, self.codec, message)

    def welcome(self, message: dict[str, Any]) -> None:
        self.welcome_size = send(self.link, self.codec, message)
        while self._early:
            self.send(self._early.pop(0))

    def dismiss(self, refusal: Refusal, code: int) -> None:
        send(self.link, self.codec, error_message(refusal))
        self.link.close(code)
