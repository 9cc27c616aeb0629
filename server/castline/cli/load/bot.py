"""The load test's simulated player.

A bot learns its keys and skills from the server's welcome message, so it can play any game without the game file.
"""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from typing import Any, Final

import msgpack

from castline.cli.load.kinds import kind_of
from castline.cli.load.tally import WHOLE_STATES, Tally, UnackedCommands
from castline.cli.load.websocket import ABNORMAL_CLOSE, WebSocketClient
from castline.protocol import limits
from castline.protocol.codecs import DENSE, MESSAGEPACK
from castline.protocol.dense.reading import Expander
from castline.protocol.messages import FINAL_CLOSES, NORMAL_CLOSE
from castline.protocol.motion import KEY_INPUTS

_HOLD_SECONDS: Final = (0.1, 0.4)
_RETARGET_SHARE: Final = 0.1
_TARGETS_KEPT: Final = 64
# A bot waits this long to get ready, so that the others can rejoin after a match before the room closes to them.
_READY_SECONDS: Final = 0.5
_TEMPORARY_ERRORS: Final = ("rate_limited", "too_many_connections")
# A bot closes a silent connection with this code. Unlike a normal close, it makes the server keep the bot's seat.
_GIVING_UP: Final = 4000
_SUBPROTOCOLS: Final = f"{DENSE.subprotocol}, {MESSAGEPACK.subprotocol}"  # An older server takes the second.


class Bot:
    """One simulated player, which presses random keys, times the server's replies, and reconnects when cut off."""

    def __init__(self, url: str, join_fields: Callable[[], dict[str, Any]], presses: float, number: int) -> None:
        self.tally = Tally()
        self.is_playing = False
        self.has_joined = False
        self.loss_reason: str | None = None  # This is set once the bot has lost its seat and will not try again.
        self.tick_rate = 0
        self.seats: int | None = None  # How many players the game's rooms take, if the game says.
        self._url = url
        self._join_fields = join_fields
        self._press_period = 1 / presses
        self._dice = random.Random(number)
        self._socket: WebSocketClient | None = None
        self._resume_token: str | None = None
        self._moved_to: str | None = None
        self._last_error = "", ""
        self._seq = 0
        self._unacked = UnackedCommands()
        self._last_tick = -1
        self._last_heard_at = 0.0
        self._moves: list[dict[str, Any]] = []
        self._targets: list[str] = []
        self._actor: str | None = None
        self._kind = ""
        self._kinds: dict[str, Any] = {}
        self._phases: dict[str, Any] = {}
        self._phase: str | None = None
        self._may_get_ready = False
        self._has_chosen = False
        self._expander = Expander(self._count_entry)
        self._channels = 0

    def allow_ready(self) -> None:
        """Let the bot get ready from now on. A bot that did so at once could start the match without the others."""
        self._may_get_ready = True
        self._get_ready()

    async def play(self) -> None:
        """Play, reconnecting as needed, until the task is cancelled or the bot has lost its seat for good."""
        pressing = asyncio.create_task(self._press_keys())
        try:
            while self.loss_reason is None:
                await self._play_one_connection()
        finally:
            pressing.cancel()
            self.is_playing = False

    async def _play_one_connection(self) -> None:
        url = self._moved_to or self._url
        self._moved_to, self._last_error = None, ("", "")
        socket = self._socket = WebSocketClient(url, _SUBPROTOCOLS, self._receive)
        try:
            await asyncio.wait_for(socket.open(), limits.JOIN_SECONDS)
        except OSError as error:
            if self._resume_token is None and url == self._url:
                self.loss_reason = f"cannot open {url}: {error or 'no answer'}"
            code = ABNORMAL_CLOSE
        else:
            code = await self._join_and_wait_for_close(socket)
        self.is_playing = False
        if self._moved_to is None and self.loss_reason is None:
            await self._after_close(code, *self._last_error)

    async def _join_and_wait_for_close(self, socket: WebSocketClient) -> int:
        """Join the room, wait until the connection closes or falls silent, and return the close code."""
        fields = {"resume": self._resume_token} if self._resume_token else self._join_fields()
        socket.write(msgpack.packb({"type": "join", **fields}))
        try:
            received = -1
            while socket.bytes_received > received and not socket.closed.done():
                received = socket.bytes_received
                await asyncio.wait([socket.closed], timeout=limits.LINK_SILENCE_SECONDS)
            socket.close(_GIVING_UP)
            return socket.closed.result()
        finally:
            socket.close(NORMAL_CLOSE)

    async def _after_close(self, code: int, error: str, message: str) -> None:
        if error == "room_closed":  # The match has ended, so the bot joins the next match as a new player.
            self._resume_token = None
        elif error == "joining_closed" and self.has_joined:
            pass  # The next match has started without this bot, which keeps trying until a later one.
        elif error == "room_failed" or (code in FINAL_CLOSES and error not in _TEMPORARY_ERRORS):
            self.loss_reason = f"{error}: {message}" if error else f"closed with code {code}"
        await asyncio.sleep(self._dice.uniform(0.05, 0.2))

    def _receive(self, payload: bytes) -> None:
        now, tally = time.monotonic(), self.tally
        header_bytes = 2 if len(payload) < 126 else 4
        tally.bytes_received += header_bytes + len(payload)
        message = self._expander.decode(payload)
        if isinstance(message, list):
            # A tick arrives as the array [tick, events, ack, actors' states], whose last two items are optional.
            if message[0] == self._last_tick + 1:
                tally.tick_gaps.add(now - self._last_heard_at)
            self._last_tick, self._last_heard_at = message[0], now
            if len(message) > 2 and message[2] is not None:
                self._unacked.acknowledge(message[2], now, tally.ack_times)
            if len(message) > 3:
                self._take_states(message[3])
            for event in message[1] if self._phases else ():
                if isinstance(event, dict) and event["event"] == "room_phase":
                    self._enter_phase(event["phase"])
        elif message["type"] == "welcome":
            self._on_welcome(message, now)
        elif message["type"] == "moved":
            self._moved_to = message["url"]
        elif message["type"] == "error":
            self._last_error = message["error"], message["message"]
            # A bot does not track which actors have left or are out of sight, so it is bound to target some of them.
            if message["error"] != "unknown_actor":
                tally.errors[message["error"]] += 1

    def _count_entry(self, entry: Any, is_state: bool, size: int) -> None:
        self.tally.bytes_by_kind[WHOLE_STATES if is_state else kind_of(entry, self._channels)] += size

    def _on_welcome(self, welcome: dict[str, Any], now: float) -> None:
        # A rematch's welcome comes while the bot is playing, and is no resume.
        if self._resume_token is not None and not self.is_playing:
            self.tally.resume_waits.add(now - self._last_heard_at)
        self._resume_token, self._last_error = welcome["resume"], ("", "")
        self._unacked = UnackedCommands()
        # No tick number follows -2, so the time from the welcome to the first tick is not counted as a tick gap.
        self._last_tick, self._last_heard_at = -2, now
        self._seq = max(self._seq, welcome["ack"] or 0)
        self.is_playing = self.has_joined = True
        self.tick_rate = welcome["tick_rate"]
        game, self._actor = welcome["game"], welcome["actor"]
        self.seats, self._kinds, self._phases = game.get("seats"), game["kinds"], game.get("phases", {})
        self._channels = len(game["channels"])
        self._targets = []
        self._learn_moves(game["player"])
        self._take_states(welcome["actors"])
        self._pick_target()
        self._enter_phase(welcome["room"].get("phase"))

    def _take_states(self, states: Sequence[dict[str, Any]]) -> None:
        """Note the actors that have appeared. The bot's own actor is among them when it has changed kind."""
        for state in states:
            if state["actor"] == self._actor:
                self._learn_moves(state["kind"])
            else:
                self._targets.append(state["actor"])
        del self._targets[:-_TARGETS_KEPT]

    def _learn_moves(self, kind_name: str) -> None:
        kind, self._kind = self._kinds[kind_name], kind_name
        inputs = [action["inputs"][0] for action in kind["actions"].values() if action["inputs"]]
        self._moves = [{"type": "input", "input": name} for name in (*inputs, *(KEY_INPUTS if kind["body"] else ()))]
        self._moves += [{"type": "use", "skill": name} for name in kind["buttons"]]

    def _enter_phase(self, phase: str | None) -> None:
        """Choose a kind in the first phase that offers any, and get ready in each phase that waits for that."""
        self._phase = phase
        if phase is None:
            return
        if (choices := self._phases[phase]["choose"]) and not self._has_chosen:
            self._has_chosen = True
            if (kind := self._dice.choice(choices)) != self._kind:
                self._send({"type": "choose", "kind": kind})
                self._moves = []  # The old kind's keys would be refused, so the bot waits for its new state.
        asyncio.get_running_loop().call_later(_READY_SECONDS, self._get_ready)

    def _get_ready(self) -> None:
        if self._may_get_ready and self._phase is not None and self._phases[self._phase]["waits_for_ready"]:
            self._send({"type": "ready"})

    def _pick_target(self) -> None:
        if self._targets:
            self._send({"type": "target", "target": self._dice.choice(self._targets)})

    async def _press_keys(self) -> None:
        dice, loop = self._dice, asyncio.get_running_loop()
        await asyncio.sleep(dice.uniform(0, self._press_period))
        while True:
            if self.is_playing and self._moves:
                if dice.random() < _RETARGET_SHARE:
                    self._pick_target()
                move = dice.choice(self._moves)
                if move["type"] == "input":
                    press, release = move | {"value": 1}, move | {"value": 0}
                else:
                    press, release = move, move | {"type": "stop"}
                self._send(press)
                loop.call_later(dice.uniform(*_HOLD_SECONDS), self._send, release)
            await asyncio.sleep(self._press_period * dice.uniform(0.8, 1.2))

    def _send(self, command: dict[str, Any]) -> None:
        if self.is_playing and self._socket is not None:
            self._seq += 1
            self._unacked.sent.append((self._seq, time.monotonic()))
            self._socket.write(msgpack.packb({**command, "seq": self._seq}))
