"""Builds and writes welcomes, at a pace that a burst of joins cannot raise.

A welcome holds every actor's state, so in a large room it costs as much as many ticks. Four rules bound that cost.

- The seats that join an audience on the same tick share one `SharedState`, which is built and encoded once.
- A room builds at most `WELCOME_STATES_PER_SECOND` actors' states for welcomes. Over that rate, new seats wait, and
  then share the state of a later tick.
- The states must all be copied on one tick, but a room encodes only `WELCOME_STATES_PER_TICK` of them on each tick.
- A room writes about `WELCOME_BYTES_PER_TICK` of welcomes on a tick. A seat whose welcome is built and not yet written
  is already in its audience. It buffers the ticks that follow, and they are written behind the welcome.
"""

from collections import deque
from typing import Any

from castline.host.net.link import frame
from castline.host.replication.frames import Audience, Encoder
from castline.host.replication.report import TickReport
from castline.host.replication.routing import Router
from castline.host.seats.seat import Seat
from castline.protocol.events import State


class SharedState:
    """The parts of a welcome that are the same for all the seats that join one audience on one tick."""

    __slots__ = ("audience", "fields", "states", "unencoded", "_router")

    def __init__(
        self, encoder: Encoder, audience: Audience, report: TickReport, description: dict[str, Any], match: str
    ) -> None:
        router, codec, view = encoder.router, encoder.codec, audience.view
        actors = router.actors_in(view)
        self.audience = audience
        self.unencoded: deque[State] = deque([router.owners_state(report, actor, view) for actor in actors])
        self.states: dict[str, bytes] = {}  # The public states that have been encoded so far, by actor.
        self._router = router
        self.fields = {
            "match": codec.encode(match),
            "tick": codec.encode(router.room.tick),
            "tick_rate": codec.encode(router.room.game.tick_rate),
            "game": codec.encode(description),
            "actors": codec.join_list([]),
            "room": codec.encode(router.room_state(view)),
        }
        self.fields |= audience.welcome_fields()
        if (packer := encoder.packer) is not None:
            self.fields["numbers"] = codec.encode({actor: packer.numbers[actor] for actor in actors})

    def encode(self, most: int) -> int:
        """Encodes up to `most` more states, and returns how many it encoded."""
        codec, count = self.audience.codec, min(most, len(self.unencoded))
        for _ in range(count):
            state = self.unencoded.popleft()
            self.states[state["actor"]] = codec.encode(self._router.for_others(state))
        if not self.unencoded:
            self.fields["actors"] = codec.join_list(list(self.states.values()))
        return count


class Welcome:
    """One seat's welcome, as of the tick on which it was built. Its bytes are put together only when it is written."""

    __slots__ = ("_seat", "_shared", "_own_fields", "_own_states")

    def __init__(self, seat: Seat, shared: SharedState, router: Router, report: TickReport) -> None:
        player, actor = seat.player, seat.actor or ""
        has_actor = router.is_owner(player, actor)
        self._seat = seat
        self._shared = shared
        self._own_fields: dict[str, object] = {
            "type": "welcome",
            "actor": seat.actor,
            "has_actor": has_actor,
            "resume": player.token(seat.generation),
            "ack": player.received if player.received >= 0 else None,
        }
        # A player's own actor has private parts, which the shared state of that actor leaves out.
        self._own_states: dict[str, bytes] = {}
        if has_actor and actor in router.actors_in(seat.view):
            self._own_states[actor] = seat.codec.encode(router.actor_state(report, actor, seat.view, seat))

    @property
    def is_ready(self) -> bool:
        return not self._shared.unencoded

    def to_frame(self) -> bytes:
        codec, shared = self._seat.codec, self._shared
        fields = {name: codec.encode(value) for name, value in self._own_fields.items()} | shared.fields
        if self._own_states:
            fields["actors"] = codec.join_list(list((shared.states | self._own_states).values()))
        return frame(codec.join_map(fields), codec.is_binary)
