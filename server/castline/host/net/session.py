"""The server's side of the socket protocol for one client. It does no I/O itself, and writes through a `Link`.

A session begins by waiting for a `join` message, which `Admission` answers with a seat in a room or with a refusal.
From then on, the session checks each message and queues it as a command for the room.

Each `use` and `stop` makes events for the whole room, so those two commands have a rate limit of their own. A command
over that limit waits in the session, with every later message behind it, and the link stops reading meanwhile. The
sender therefore bears the delay. A waiting command is not acknowledged, so a client that resumes sends it again.
A `go_to` may wait in the same way, for the reasons in `path_pacing.py`.

Timeouts are handled by a sweep over all the sessions, four times a second. They are counted in sweeps and not by the
clock, so that a server which has stalled does not drop its clients for being silent.
"""

import logging
from collections import Counter, deque
from collections.abc import Callable
from typing import Any, Final

from castline.game.prediction.rules import VERSION as PREDICTION_VERSION
from castline.game.problems import listing, quote
from castline.host.host import Host
from castline.host.loop import Job
from castline.host.net.link import Link
from castline.host.net.path_pacing import PathPacer
from castline.host.rate_limit import RateLimit
from castline.host.rooms.hosted_room import HostedRoom
from castline.host.rooms.registry import check_room_name
from castline.host.seats.admission import Admission, Caller
from castline.host.seats.roster import Player, new_path_limit
from castline.host.seats.seat import Seat, error_message, send_redirect, send_refusal
from castline.protocol import limits
from castline.protocol.codecs import Codec
from castline.protocol.errors import Refusal
from castline.protocol.messages import (
    FINAL_CLOSES,
    PLAYER_COMMANDS,
    REFUSED,
    SERVER_FAULT,
    TRY_AGAIN_LATER,
    has_lapsed,
    parse_follow,
    parse_join,
    parse_ping,
    parse_seq,
)

log = logging.getLogger("castline")

_SWEEPS_PER_SECOND: Final = 4
_RETRIES_PER_SECOND: Final = 30  # How often a session tries again to handle the messages that are waiting.
_TEMPORARY_ERRORS: Final = ("rate_limited", "too_many_connections", "restarting", "journal_down")
_CAUSES_BY_CLOSE_CODE: Final[dict[int | None, str]] = {
    1000: "left",
    1001: "went_away",
    1002: "bad_frame",
    1007: "bad_frame",
    1009: "too_big",
}


class Sessions:
    """All the open sessions of a server, which it sweeps for overdue joins, silent clients and backlogs."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.admission = Admission(host)
        self.open: dict[Session, None] = {}
        self._refusals_this_sweep = Counter[str]()  # These are counted by address.
        # What players who have gone still owe for paths, by address. Joining as a new guest does not clear it.
        self.path_debts: dict[str, RateLimit] = {}
        host.loop.every(_SWEEPS_PER_SECOND, self._sweep)

    def may_send_refusal(self, address: str) -> bool:
        """Counts a delayed refusal for an address, and returns whether it may be sent in this sweep.

        A client that reconnects in a tight loop makes a new handshake after each refusal, so refusals are rationed.
        """
        self._refusals_this_sweep[address] += 1
        return self._refusals_this_sweep[address] <= limits.PENALTIES_PER_SECOND / _SWEEPS_PER_SECOND

    def _sweep(self) -> None:
        self._refusals_this_sweep.clear()
        if self.path_debts:
            now = self.host.loop.clock()
            self.path_debts = {address: debt for address, debt in self.path_debts.items() if not debt.is_unused(now)}
        self.admission.sweep()
        for session in list(self.open):
            session.sweep()


class Session:
    """One WebSocket connection, from its handshake until it closes."""

    __slots__ = (
        "_sessions", "_metrics", "_room_name", "_link", "_codec", "_caller", "_pending_refusal", "_is_resuming",
        "_room_and_seat", "_sweeps_without_join", "_early_messages", "_was_behind", "silent_sweeps", "_clock",
        "_message_limit", "_has_heartbeat", "_sweeps_without_message", "_waiting", "_retry_job", "_path_pacer",
        "_waiting_go_tos",
    )  # fmt: skip

    def __init__(self, sessions: Sessions, room_name: str, link: Link, codec: Codec, caller: Caller) -> None:
        host = sessions.host
        self._sessions = sessions
        self._metrics = host.metrics
        self._room_name = room_name
        self._link = link
        self._codec = codec
        self._caller = caller
        # A connection that breaks a limit is refused by a later sweep, which slows a client that keeps retrying.
        self._pending_refusal = sessions.admission.connect(caller)
        self._is_resuming = False
        self._room_and_seat: tuple[HostedRoom, Seat] | None = None
        self._sweeps_without_join = 0
        # While the cluster is asked where the room is, this holds the join and the messages that followed it.
        self._early_messages: list[bytes] | None = None
        self._was_behind = False
        self.silent_sweeps = 0  # The link sets this back to 0 whenever any bytes arrive.
        self._has_heartbeat = False
        self._sweeps_without_message = 0
        self._clock = host.loop.clock
        interval = 1 / host.limits.max_messages_per_second
        self._message_limit = RateLimit(interval, max(limits.MESSAGE_BURST_SECONDS, 2 * interval))
        # These two exist only while messages wait for the player's limit on `use` and `stop`.
        self._waiting: deque[bytes] | None = None
        self._retry_job: Job | None = None
        self._path_pacer: PathPacer | None = None  # This is made for the first `go_to`.
        self._waiting_go_tos = 0  # How many `go_to` commands wait behind the first waiting message.
        sessions.open[self] = None

    @property
    def is_open(self) -> bool:
        return self in self._sessions.open

    def delay_after(self, messages: int) -> float:
        """Counts messages that were read, and returns the seconds to wait before reading more.

        A client that floods is read more slowly and is not refused. It loses no message, and no room is delayed.
        """
        wait = self._message_limit.spend(self._clock(), messages)
        return wait if self._waiting is None else max(wait, len(self._waiting) / limits.SKILL_COMMANDS_PER_SECOND)

    def receive(self, payload: bytes) -> None:
        """Handles one message from the client. A fault of the server's is logged, and closes only this socket."""
        self._metrics.received_bytes += len(payload)
        self._sweeps_without_message = 0
        try:
            self._handle(payload)
        except Exception:
            self._fail()

    def _fail(self) -> None:
        log.exception("a message to room %s could not be handled", quote(self._room_name))
        if self.is_open:
            self._link.close(SERVER_FAULT, "failed")

    def _handle(self, payload: bytes) -> None:
        if self._room_and_seat is None:
            if self._early_messages is None:
                self._join(payload, may_locate=True)
            elif len(self._early_messages) < limits.EARLY_MESSAGES:
                self._early_messages.append(payload)
            else:
                self._refuse(
                    Refusal(
                        "rate_limited",
                        "too many messages came ahead of the welcome; wait for the welcome before you send commands",
                    )
                )
            return
        room, seat = self._room_and_seat
        if not seat.is_confirmed and seat.is_welcomed:
            # A message after the welcome is taken as proof that the client has its new resume token.
            seat.is_confirmed = True
            room.roster.touch(seat.player).oldest_good = seat.generation
        if self._waiting is not None:
            self._waiting.append(payload)
            self._waiting_go_tos += self._is_go_to(payload)
        elif not self._play(room, seat, payload):
            self._waiting = deque([payload])
            self._retry_job = self._sessions.host.loop.every(_RETRIES_PER_SECOND, self._retry_waiting)

    def _retry_waiting(self) -> None:
        waiting = self._waiting
        try:
            while waiting and self._room_and_seat is not None:
                room, seat = self._room_and_seat
                if not self._play(room, seat, waiting[0]):
                    return
                waiting.popleft()
                if waiting and self._waiting_go_tos:
                    self._waiting_go_tos -= self._is_go_to(waiting[0])
        except Exception:
            self._fail()
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self._retry_job is not None:
            self._sessions.host.loop.cancel(self._retry_job)
        self._waiting = None
        self._retry_job = None
        self._waiting_go_tos = 0

    def _is_go_to(self, payload: bytes) -> bool:
        try:
            return bool(self._decode(payload)["type"] == "go_to")
        except Refusal:
            return False

    def _play(self, room: HostedRoom, seat: Seat, payload: bytes) -> bool:
        """Handles a seated client's message. Returns False, having done nothing, if the message has to wait."""
        player, seq = seat.player, None
        try:
            message = self._decode(payload)
            if message["type"] in ("use", "stop") and not player.skill_limit.try_spend(self._clock()):
                return False
            is_replaced = False
            if message["type"] == "go_to":
                pacer = self._path_pacer = self._path_pacer or PathPacer()
                # Waiting commands would pile up behind a held mouse button, so all but the last of them are skipped.
                is_replaced = self._waiting_go_tos > 0 and not pacer.has_begun
                if not is_replaced and not pacer.is_ready(room.room, player, message.get("at"), self._clock()):
                    return False
            if message["type"] in ("ready", "choose", "follow") and not player.lobby_limit.try_spend(self._clock()):
                return False
            seq = parse_seq(message.get("seq"))
            if seq is not None:
                if seat.is_resent(seq):
                    return True
                seat.acknowledge(seq)
                if seq <= seat.handled:
                    raise Refusal(
                        "duplicate", f"seq {seq} was handled before the resume; go on from {seat.handled + 1}"
                    )
                if seq > player.received:
                    player.received = seq
            if message["type"] == "ping":
                seat.send({"type": "pong", "id": parse_ping(message).get("id"), "tick": room.room.tick})
            elif "expires" in message and has_lapsed(message, room.room.tick):
                seat.send({"type": "lapsed", "seq": seq})
            elif message["type"] == "follow":
                room.publisher.follow(seat, parse_follow(message).get("actor"))
            elif not is_replaced:
                room.play(player, _command(room, player, message, self._clock), seq)
        except Refusal as refusal:
            self._metrics.refusals[refusal.error] += 1
            seat.send(error_message(refusal, seq))
        return True

    def dropped(self, code: int | None = None, cause: str | None = None) -> None:
        """Ends the session when its link closes or is lost. A second call does nothing.

        `code` is from the first close frame that either side sent. It decides whether the player has left for good or
        may resume. `cause` is the label for the metrics.
        """
        if not self.is_open:
            return
        del self._sessions.open[self]
        self._stop_waiting()
        self._sessions.admission.disconnect(self._caller)
        self._metrics.closes[cause or _CAUSES_BY_CLOSE_CODE.get(code, "lost")] += 1
        if self._room_and_seat is not None:
            (room, seat), self._room_and_seat = self._room_and_seat, None
            if not seat.player.path_limit.is_unused(self._clock()):
                debts = self._sessions.path_debts
                debts.setdefault(self._caller.address, new_path_limit()).take_debt_of(seat.player.path_limit)
            room.seating.drop(seat, for_good=code in FINAL_CLOSES)

    def sweep(self) -> None:
        """Applies the timeouts, pings a silent client, and drops a client that cannot keep up with its room."""
        if self._room_and_seat is None:
            self._sweeps_without_join += self._early_messages is None
            seconds, refusal = self._sweeps_without_join / _SWEEPS_PER_SECOND, self._pending_refusal
            if seconds > limits.JOIN_SECONDS:
                self._refuse(refusal or Refusal("join_timeout", f"no join message came within {limits.JOIN_SECONDS} s"))
            elif (
                refusal and seconds >= limits.PENALTY_SECONDS and self._sessions.may_send_refusal(self._caller.address)
            ):
                self._refuse(refusal)
            return
        room, seat = self._room_and_seat
        # A client is dropped only if it is behind in two sweeps running, so that one large tick does no harm.
        is_behind = self._link.backlog() > self._sessions.host.limits.max_backlog_bytes + seat.welcome_size
        self.silent_sweeps += 1
        self._sweeps_without_message += 1
        # A socket's own thread answers pings while its game is paused, so pongs do not stand in for a heartbeat.
        idle_sweeps = self._sweeps_without_message if self._has_heartbeat else self.silent_sweeps
        if is_behind and self._was_behind:
            self._link.abort("too_slow")
        elif self.silent_sweeps > limits.SILENCE_SECONDS * _SWEEPS_PER_SECOND:
            self._link.abort("silent")
        elif idle_sweeps == limits.RELEASE_SECONDS * _SWEEPS_PER_SECOND + 1:
            room.seating.release_inputs(seat.player)
            if self._has_heartbeat:
                seat.send({"type": "released"})
        elif self.silent_sweeps % (limits.PING_SECONDS * _SWEEPS_PER_SECOND) == 0 and not self._link.ping():
            self.silent_sweeps = 0
        self._was_behind = is_behind

    def _decode(self, payload: bytes) -> dict[str, Any]:
        message = self._codec.decode(payload)
        if not isinstance(message, dict) or not isinstance(message.get("type"), str):
            raise Refusal("invalid", "a message must be a map with a 'type'")
        return message

    def _join(self, payload: bytes, may_locate: bool) -> None:
        """Handles the first message. With `may_locate`, it first asks the cluster for a room that is not here."""
        try:
            message = self._decode(payload)
            if message["type"] != "join":
                raise Refusal("invalid", 'the first message must be {"type": "join"}')
            join = parse_join(message)
            check_room_name(self._room_name)
            self._is_resuming = join.get("resume") is not None
            self._has_heartbeat = join.get("heartbeat", False)
            admission = self._sessions.admission
            if self._pending_refusal is None and may_locate and admission.must_locate(self._room_name):
                self._early_messages = [payload]
                admission.locate(self._room_name, join, self._on_room_located, self._refuse)
            elif self._pending_refusal is None:
                room, seat = self._room_and_seat = admission.admit(self._room_name, self._link, self._codec, join)
                if not self._is_resuming and (debt := self._sessions.path_debts.get(self._caller.address)) is not None:
                    seat.player.path_limit.take_debt_of(debt)
                room.publisher.set_followed(seat, join.get("follow"))
                seat.predicts = join.get("prediction") == PREDICTION_VERSION
        except Refusal as refusal:
            if self._pending_refusal is None:
                self._refuse(refusal)

    def _on_room_located(self, url: str | None) -> None:
        """Redirects the client to `url`. With no URL, it handles the join and the buffered messages here."""
        early, self._early_messages = self._early_messages or [], None
        if self.is_open and url is not None:
            send_redirect(self._link, self._codec, url)
        elif self.is_open:
            self._join(early[0], may_locate=False)
        for payload in early[1:]:
            if self.is_open:
                self.receive(payload)

    def _refuse(self, refusal: Refusal) -> None:
        if not self.is_open:
            return
        self._metrics.refusals[refusal.error] += 1
        # A client never reconnects after the close code REFUSED. A player who is resuming must not lose its place to a
        # temporary error, so that player is told to try again.
        may_retry = self._is_resuming and refusal.error in _TEMPORARY_ERRORS
        send_refusal(self._link, self._codec, refusal, TRY_AGAIN_LATER if may_retry else REFUSED)


def _check_game_message(room: HostedRoom, player: Player, name: object) -> None:
    """Raises Refusal unless the game declares a message of this name and the player is within its rate limit."""
    game, tick = room.room.game, room.room.tick
    if not isinstance(name, str) or name not in game.code.messages:
        raise Refusal("unknown_message", f"the game has no message {quote(name)}; {listing(game.code.messages)}")
    rate = game.code.messages[name].per_second
    if name not in player.message_limits:
        # The limit counts in ticks, and lets a second's worth of messages come at once.
        player.message_limits[name] = RateLimit(game.tick_rate / rate, burst=game.tick_rate)
    if not player.message_limits[name].try_spend(tick):
        raise Refusal(
            "rate_limited", f"the message {name!r} may be sent only {rate:g} times a second; send it less often"
        )


def _check_rename(player: Player, now: float) -> None:
    if not player.is_guest:
        raise Refusal("not_allowed", "your name comes from your ticket, so only an admin can change it")
    if not player.rename_limit.try_spend(now):
        raise Refusal("rate_limited", "you are changing your name too often; wait a second")


def _command(room: HostedRoom, player: Player, message: dict[str, Any], clock: Callable[[], float]) -> dict[str, Any]:
    """Builds a room command from a client's message, or raises Refusal if the player may not give that command.

    Only the fields that a client may set are copied. The room checks their values.
    """
    do = message["type"]
    fields = PLAYER_COMMANDS.get(do)
    if fields is None:
        raise Refusal("invalid", f"unexpected type {quote(do)}; {listing([*PLAYER_COMMANDS, 'follow', 'ping'])}")
    if player.actor is None:
        raise Refusal("not_allowed", "a spectator has no actor to command; join as a player instead")
    if not room.roster.owns_actor(player):
        raise Refusal("unknown_actor", "your actor has been despawned, so it takes no commands")
    if "skill" in fields and isinstance(skill := message.get("skill"), str):
        game, actor = room.room.game, room.room.actors.get(player.actor)
        buttons = (game.kinds.get(player.arrival.get("kind", ""), game.player) if actor is None else actor.kind).buttons
        if skill not in buttons:
            raise Refusal("not_allowed", f"the skill {quote(skill)} is not one of your buttons; {listing(buttons)}")
    if do == "message":
        _check_game_message(room, player, message.get("name"))
    elif do == "rename":
        _check_rename(player, clock())
    command = {"do": do}
    for field in fields:
        if field in message:
            command[field] = message[field]
    return command
