"""The benchmarks' simulated player.

A player decodes only the messages that acknowledge its inputs, so that a thousand players fit on one core.
"""

import asyncio
import random
import time
from collections.abc import Callable
from typing import Any, Final

import msgpack

from castline.cli.load.tally import Histogram, UnackedCommands
from castline.cli.load.websocket import WebSocketClient
from castline.protocol.dense.layout import FIRST_OTHER_MESSAGE, HAS_ACK, HAS_TICK

KEY_WEIGHTS: Final = {"attack": 50, "run": 20, "guard": 15, "dash": 10, "smash": 5}
PRESS_PERIOD: Final = 0.5
HOLD_SECONDS: Final = (0.1, 0.4)

# This first byte marks a MessagePack array of three items, which in `castline.v1.msgpack` is [tick, events, ack].
_TICK_WITH_ACK: Final = 0x93
_LONGEST_TICK_START: Final = 19  # A dense tick begins with a byte, and may go on with a tick and an ack of 9 each.

Encode = Callable[[dict[str, Any]], bytes]


class Player(WebSocketClient):
    """One client of any of the servers, which presses random keys and counts what it receives."""

    def __init__(self, url: str, subprotocol: str | None, encode: Encode) -> None:
        super().__init__(url, subprotocol, self._receive)
        self._loop = asyncio.get_running_loop()
        self._encode = encode
        self._seq = 0
        # Only Castline acknowledges inputs, and it is the only server that is joined with a subprotocol.
        self._unacked = UnackedCommands() if subprotocol else None
        self.first_message: asyncio.Future[bytes] = self._loop.create_future()
        self.key_weights: dict[str, int] = KEY_WEIGHTS
        self.frames = 0
        self.ack_times = Histogram()
        # Set this to a list to record the arrival time and the first byte of each message.
        self.arrivals: list[tuple[float, int]] | None = None

    @property
    def is_lost(self) -> bool:
        return self.closed.done()

    def _receive(self, payload: bytes) -> None:
        self.frames += 1
        if not self.first_message.done():  # The future is also done if the task that awaited it was cancelled.
            self.first_message.set_result(payload)
        if self.arrivals is not None:
            self.arrivals.append((time.monotonic(), payload[0]))
        if self._unacked is None:
            return
        if payload[0] == _TICK_WITH_ACK:
            self._unacked.acknowledge(msgpack.unpackb(payload)[2], time.monotonic(), self.ack_times)
        elif HAS_ACK <= payload[0] < FIRST_OTHER_MESSAGE:
            self._unacked.acknowledge(_ack_in(payload), time.monotonic(), self.ack_times)

    def send(self, **message: Any) -> None:
        self._seq += 1
        if self._unacked is not None:
            self._unacked.sent.append((self._seq, time.monotonic()))
        self.write(self._encode({**message, "seq": self._seq}))

    def play(self, dice: random.Random) -> None:
        """Start pressing a random key every `PRESS_PERIOD` seconds, until the socket closes."""
        first = self._loop.time() + dice.uniform(0, PRESS_PERIOD)
        self._loop.call_at(first, self._press, dice, first)

    def _press(self, dice: random.Random, due: float) -> None:
        if not self.is_lost:
            (key,) = dice.choices(list(self.key_weights), list(self.key_weights.values()))
            self._send_key(key, 1)
            self._loop.call_later(dice.uniform(*HOLD_SECONDS), self._send_key, key, 0)
            self._loop.call_at(due + PRESS_PERIOD, self._press, dice, due + PRESS_PERIOD)

    def _send_key(self, key: str, value: int) -> None:
        self.send(type="input", input=key, value=value)


def _ack_in(dense_tick: bytes) -> int:
    values = msgpack.Unpacker(read_size=_LONGEST_TICK_START)
    values.feed(dense_tick[1:_LONGEST_TICK_START])
    if dense_tick[0] & HAS_TICK:
        values.skip()
    return int(values.unpack())


async def connect(port: int, path: str, subprotocol: str | None, encode: Encode) -> Player:
    player = Player(f"ws://127.0.0.1:{port}{path}", subprotocol, encode)
    await player.open()
    return player
