"""One client's side of the socket protocol, with no I/O of its own."""

from typing import Any, Final

from castline.game.problems import listing, quote
from castline.host.host import Host
from castline.host.link import Link
from castline.host.room import HostedRoom
from castline.host.seat import Seat, error_message, send
from castline.protocol import limits
from castline.protocol.clock import EPSILON
from castline.protocol.codecs import Codec
from castline.protocol.errors import Refusal
from castline.protocol.messages import PLAYER_COMMANDS, REFUSED, parse_join, parse_ping, parse_seq

# Silence is counted in sweeps, not seconds, so that a stalled server does not blame its clients.
_SWEEPS_PER_SECOND: Final = 4


class Sessions:
    """Watches every open socket for a join that never comes, silence, and a backlog."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.open: dict[Session, None] = {}
        host.loop.every(_SWEEPS_PER_SECOND, self._sweep)

    def _sweep(self) -> None:
        for session in list(self.open):
            session.sweep()


class Session:
    __slots__ = ("_sessions", "_room_name", "_link", "_codec", "_place", "_age", "_was_behind", "quiet")

    def __init__(self, sessions: Sessions, room_name: str, link: Link, codec: Codec) -> None:
        self._sessions = sessions
        self._room_name = room_name
        self._link = link
        self._codec = codec
        self._place: tuple[HostedRoom, Seat] | None = None
        self._age = 0
        self._was_behind = False
        self.quiet = 0  # sweeps since anything at all arrived
        sessions.open[self] = None

    @property
    def is_open(self) -> bool:
        return self in self._sessions.open

    def receive(self, payload: bytes) -> None:
        if self._place is None:
            self._join(payload)
            return
        room, seat = self._place
        seq = None
        try:
            message = self._decode(payload)
            seq = parse_seq(message.get("seq"))
            if seq is not None:
                seat.acknowledge(seq)
            if message["type"] == "ping":
                seat.send({"type": "pong", "id": parse_ping(message).get("id"), "tick": room.room.tick})
            else:
                room.play(seat, _command(room, seat, message), seq)
        except Refusal as refusal:
            seat.send(error_message(refusal, seq))

    def dropped(self) -> None:
        self._sessions.open.pop(self, None)
        if self._place is not None:
            (room, seat), self._place = self._place, None
            room.leave(seat)

    def sweep(self) -> None:
        if self._place is None:
            self._age += 1
            if self._age > limits.JOIN_SECONDS * _SWEEPS_PER_SECOND:
                self._refuse(Refusal("join_timeout", f"no join message came within {limits.JOIN_SECONDS} s"))
            return
        room, seat = self._place
        # Twice in a row, so that one large tick does not cost a healthy client its seat.
        is_behind = self._link.backlog() > limits.BACKLOG_BYTES + seat.welcome_size
        self.quiet += 1
        if (is_behind and self._was_behind) or self.quiet > limits.SILENCE_SECONDS * _SWEEPS_PER_SECOND:
            self._link.abort()
        elif self.quiet == limits.RELEASE_SECONDS * _SWEEPS_PER_SECOND + 1:
            room.release_inputs(seat)
        elif self.quiet % (limits.PING_SECONDS * _SWEEPS_PER_SECOND) == 0 and not self._link.ping():
            self.quiet = 0
        self._was_behind = is_behind

    def _decode(self, payload: bytes) -> dict[str, Any]:
        message = self._codec.decode(payload)
        if not isinstance(message, dict) or not isinstance(message.get("type"), str):
            raise Refusal("invalid", "a message is a map with a 'type'")
        return message

    def _join(self, payload: bytes) -> None:
        host = self._sessions.host
        try:
            message = self._decode(payload)
            if message["type"] != "join":
                raise Refusal("invalid", 'the first message must be {"type": "join"}')
            join = parse_join(message)
            if join.get("ticket") is not None or join.get("resume") is not None:
                raise Refusal("unauthorized", "this server takes no tickets or resume tokens; join as a guest")
            if not host.allow_guests:
                raise Refusal("unauthorized", "this server admits no guests")
            room = host.rooms.get(self._room_name) or host.open(self._room_name, made_by_guest=True)
            self._place = room, room.join(self._link, self._codec, join)
        except Refusal as refusal:
            self._refuse(refusal)

    def _refuse(self, refusal: Refusal) -> None:
        send(self._link, self._codec, error_message(refusal))
        self._link.close(REFUSED)


def _admit_message(room: HostedRoom, seat: Seat, name: object) -> None:
    game, tick = room.room.game, room.room.tick
    if not isinstance(name, str) or name not in game.code.messages:
        raise Refusal("unknown_message", f"the game has no message {quote(name)}; {listing(game.code.messages)}")
    rate, spent = game.code.messages[name].per_second, max(seat.paces.get(name, tick), tick)
    # A second's worth may come at once.
    if spent - tick > max(0.0, 1 - 1 / rate) * game.tick_rate + EPSILON:
        raise Refusal("rate_limited", f"the message {name!r} may be sent {rate:g} times a second")
    seat.paces[name] = spent + game.tick_rate / rate


def _command(room: HostedRoom, seat: Seat, message: dict[str, Any]) -> dict[str, Any]:
    """Takes only the fields that a client may give; the room checks their values."""
    do = message["type"]
    fields = PLAYER_COMMANDS.get(do)
    if fields is None:
        raise Refusal("invalid", f"unexpected type {quote(do)}; {listing([*PLAYER_COMMANDS, 'ping'])}")
    if seat.actor is None:
        raise Refusal("not_allowed", "a spectator has no actor to command")
    if not room.owns_actor(seat):
        raise Refusal("unknown_actor", "your actor has been despawned")
    if "skill" in fields and isinstance(skill := message.get("skill"), str):
        buttons = room.room.game.player.buttons
        if skill not in buttons:
            raise Refusal("not_allowed", f"the skill {quote(skill)} is not one of your buttons; {listing(buttons)}")
    if do == "message":
        _admit_message(room, seat, message.get("name"))
    command = {"do": do}
    for field in fields:
        if field in message:
            command[field] = message[field]
    return command
