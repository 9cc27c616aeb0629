"""Sends a room's ticks to its seats, and welcomes the seats that are new."""

from typing import Any, Final

from castline.game.problems import quote
from castline.host.net.link import frame
from castline.host.net.outlet import Writes
from castline.host.rate_limit import RateLimit
from castline.host.replication.encoders import encoder_for
from castline.host.replication.frames import Encoder
from castline.host.replication.interest import InterestView
from castline.host.replication.prediction import PredictionFeed
from castline.host.replication.report import TickReport
from castline.host.replication.routing import Router
from castline.host.replication.welcomes import SharedState, Welcome
from castline.host.seats.roster import Player
from castline.host.seats.seat import Seat
from castline.host.served_game import ServedGame
from castline.host.telemetry.metrics import Metrics
from castline.protocol import limits
from castline.protocol.clock import is_frame
from castline.protocol.codecs import Codec
from castline.protocol.emitted import Emitted
from castline.protocol.errors import Refusal
from castline.protocol.events import Event
from castline.sim.actor import Actor
from castline.sim.life import Side
from castline.sim.room import Room

_WELCOME_BURST_SECONDS: Final = 0.5  # A room may build this many seconds' worth of welcomes at once.
_USUAL_TICK_RATE: Final = 30


class Publisher:
    """The sending side of one room. Its `Router` decides who is sent what, and its encoders turn that into bytes."""

    __slots__ = (
        "_served_game", "_room", "_metrics", "_router", "_encoders", "_joining", "_report", "_state_limit",
        "_next_build", "_encoding", "_unwritten", "_tick_share", "_skips_sends",
        "_has_predicting_seats", "_match", "_feeds", "_followers",
    )  # fmt: skip

    def __init__(
        self, served_game: ServedGame, match: str, room: Room, owners: dict[str, Player], metrics: Metrics
    ) -> None:
        self._match = match
        self._served_game = served_game
        self._room = room
        self._metrics = metrics
        self._router = Router(room, owners)
        self._encoders: dict[Codec, Encoder] = {}
        # The seats whose welcomes are not built, and which are in no audience yet. Each has its greetings so far.
        self._joining: dict[Seat, list[Event]] = {}
        self._report: TickReport | None = None
        tick_rate = room.game.tick_rate
        self._state_limit = RateLimit(tick_rate / limits.WELCOME_STATES_PER_SECOND, _WELCOME_BURST_SECONDS * tick_rate)
        self._next_build = 0.0  # The first tick on which the state may be built for welcomes again.
        self._encoding: list[SharedState] = []  # These still have states to encode, and the oldest is first.
        self._unwritten: dict[Seat, Welcome] = {}
        self._feeds: dict[Seat, PredictionFeed] = {}
        self._followers: set[Seat] = set()  # The spectators who follow an actor.
        self._has_predicting_seats = False
        self._skips_sends = room.game.send_rate < tick_rate
        # A game with longer ticks does more on each, so that its clients wait no longer for their welcomes.
        self._tick_share = max(1, _USUAL_TICK_RATE // tick_rate)

    @property
    def has_seats(self) -> bool:
        return bool(self._encoders) or bool(self._joining)

    def add(self, seat: Seat) -> None:
        """Takes on a seat. It is welcomed at the end of the next tick, or later if many are joining."""
        seat.leave_audience()
        self._joining[seat] = []
        self.set_followed(seat, seat.follows)

    def remove(self, seat: Seat) -> None:
        """Stops sending to a seat, and drops the audience, the encoder and the view that only this seat used."""
        self._followers.discard(seat)
        if seat in self._joining:
            del self._joining[seat]
            return
        self._unwritten.pop(seat, None)
        self._feeds.pop(seat, None)
        audiences, view = self._encoders[seat.codec].audiences, seat.view
        audiences[view].seats.remove(seat)
        if not audiences[view].seats:
            del audiences[view]
            self._drop_unused_views()
        if not audiences:
            del self._encoders[seat.codec]

    def follow(self, seat: Seat, actor: str | None) -> None:
        """Centres a seat's interest on an actor, or with None on its own. Raises Refusal for an unseen actor."""
        router, has_audience = self._router, seat not in self._joining
        if has_audience and actor is not None and not router.may_see(seat, actor):
            raise Refusal("unknown_actor", f"the room has no actor {quote(actor)}")
        self.set_followed(seat, actor)
        # A spectator who starts or stops following changes audience. A new welcome does that at a bounded pace.
        if has_audience and router.has_own_view(seat) != isinstance(seat.view, InterestView):
            self.remove(seat)
            self.add(seat)

    def set_followed(self, seat: Seat, actor: str | None) -> None:
        """Notes whom a seat follows. Each follower has a view of its own, so only so many spectators may follow."""
        self._followers.discard(seat)
        is_spectator = seat.actor is None
        seat.follows = None if is_spectator and len(self._followers) >= limits.FOLLOWING_SPECTATORS else actor
        if is_spectator and seat.follows is not None:
            self._followers.add(seat)

    def remove_all(self) -> None:
        self._followers = set()
        self._encoders, self._joining, self._unwritten, self._feeds = {}, {}, {}, {}
        self._drop_unused_views()

    def prepare(self, events: list[Emitted]) -> TickReport:
        """Routes and encodes a tick's events, ready for `send`. The journal reuses the packed events in the report."""
        report = self._router.route(events)
        if self._feeds:
            self._queue_predictions()
        for encoder in self._encoders.values():
            encoder.build(report)
        # Only a welcome needs the report later. Freeing it at once lets the next room reuse cached memory.
        self._report = report if self._joining else None
        return report

    def send(self) -> None:
        writes = Writes()
        for encoder in self._encoders.values():
            for audience in encoder.audiences.values():
                self._metrics.sent_bytes += audience.send(writes)
        if self._skips_sends or self._has_predicting_seats:
            room = self._room
            if is_frame(room.tick, room.game.send_rate, room.game.tick_rate) or room.match.is_over:
                self._flush(writes)
        writes.finish()
        if self._report is not None:
            report, self._report = self._report, None
            self._build_welcomes(report)
        if self._encoding:
            self._encode_states()
        if self._unwritten:
            self._write_welcomes()

    def repeat_tick(self) -> None:
        """Sends an empty tick with an unchanged number, so that the clients of a halted room keep their links."""
        for encoder in self._encoders.values():
            codec = encoder.codec
            empty_tick = frame(codec.join_tick(self._room.tick, [], None, []), codec.is_binary)
            for audience in encoder.audiences.values():
                for seat in audience.seats:
                    if seat.is_welcomed:
                        seat.write(empty_tick)
        self._flush(None)

    def _flush(self, writes: Writes | None) -> None:
        for encoder in self._encoders.values():
            for audience in encoder.audiences.values():
                for seat in audience.seats:
                    seat.flush(writes)

    def _queue_predictions(self) -> None:
        """Gives each predicting seat its actor's changes, which `send` writes ahead of the tick that made them.

        This is done before any socket is written, while the actors are still in the CPU's cache.
        """
        room = self._room
        if room.played == room.tick:
            awake = set(room.last_awake)
            for seat, feed in self._feeds.items():
                if (actor := self._own_actor(seat)) is not None:
                    self._send_prediction(seat, feed.next_message(actor, actor in awake))

    def _send_prediction(self, seat: Seat, message: dict[str, Any] | None) -> None:
        if message is not None:
            data = frame(seat.codec.encode(message), seat.codec.is_binary)
            self._metrics.sent_bytes += len(data)
            seat.write(data)

    def _own_actor(self, seat: Seat) -> Actor | None:
        return self._room.actors.get(seat.actor or "") if self._router.is_owner(seat.player, seat.actor or "") else None

    def _drop_unused_views(self) -> None:
        self._router.keep_views({view for encoder in self._encoders.values() for view in encoder.audiences})

    # Welcomes. `welcomes.py` explains their pace.

    def _build_welcomes(self, report: TickReport) -> None:
        router, tick = self._router, self._room.tick
        customs = [index for index, event in enumerate(report.events) if event.event == "custom"]
        built: dict[tuple[Codec, Seat | Side | None], SharedState] = {}
        is_encoding = bool(self._encoding)
        for seat, greetings in list(self._joining.items()):
            key = seat.codec, seat if router.has_own_view(seat) else router.side_of(seat.player)
            if key not in built and tick >= self._next_build and not is_encoding:
                shared = built[key] = self._build_state(seat, report)
                self._encoding.append(shared)
                self._next_build = tick + self._state_limit.spend(tick, len(shared.unencoded))
            # A player who has to wait is in the game already, so its greetings are kept for it.
            if key in built or seat.actor is not None:
                greetings.extend(router.greetings(report, customs, seat))
            if key in built:
                self._add_to_audience(seat, built[key], report)
        self._drop_unused_views()

    def _build_state(self, seat: Seat, report: TickReport) -> SharedState:
        if seat.codec not in self._encoders:
            self._encoders[seat.codec] = encoder_for(seat.codec, self._router, self._served_game)
        encoder, view = self._encoders[seat.codec], self._router.view_for(seat)
        if view not in encoder.audiences:
            encoder.audiences[view] = encoder.new_audience(view)
        return SharedState(encoder, encoder.audiences[view], report, self._served_game.description, self._match)

    def _add_to_audience(self, seat: Seat, shared: SharedState, report: TickReport) -> None:
        codec = seat.codec
        seat.enter_audience(shared.audience.view, self._skips_sends or seat.predicts)
        self._has_predicting_seats |= seat.predicts
        shared.audience.seats.append(seat)
        self._unwritten[seat] = Welcome(seat, shared, self._router, report)
        if seat.predicts and seat.actor is not None:
            feed = self._feeds[seat] = PredictionFeed(self._served_game)
            if (actor := self._own_actor(seat)) is not None:
                self._send_prediction(seat, feed.next_message(actor, True))
        if greetings := self._joining.pop(seat):
            seat.write(frame(codec.join_tick(self._room.tick, codec.encode_each(greetings), None, []), codec.is_binary))

    def _encode_states(self) -> None:
        allowance = limits.WELCOME_STATES_PER_TICK * self._tick_share
        for shared in self._encoding:
            allowance -= shared.encode(allowance)
        self._encoding = [shared for shared in self._encoding if shared.unencoded]

    def _write_welcomes(self) -> None:
        """Writes this tick's share of the welcomes. Players go first, since their actors are already in play."""
        written = 0
        for seat in sorted(self._unwritten, key=lambda seat: seat.actor is None):
            if written >= limits.WELCOME_BYTES_PER_TICK * self._tick_share:
                break
            # A welcome spends a ticket, and a commit that fails at once may have dismissed a later seat of this list.
            if (welcome := self._unwritten.get(seat)) is not None and welcome.is_ready:
                del self._unwritten[seat]
                data = welcome.to_frame()
                self._metrics.sent_bytes += len(data)
                seat.welcome(data)
                written += seat.welcome_size
