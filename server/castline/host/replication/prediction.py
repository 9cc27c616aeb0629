"""Tells a player who predicts the rules of that player's own actor, and the state from which to play them.

Only a seat that asked for them in its `join` has a `PredictionFeed`. The feed looks at the actor on the ticks on which
the actor was awake, and sends the entries of the state that changed. So a sleeping actor costs no bytes.
"""

from collections.abc import Callable
from typing import Any, Final

import msgpack

from castline.game.prediction.rules import Rules
from castline.host.served_game import ServedGame
from castline.sim.actor import Actor
from castline.sim.state.predicting import Parts, outside_values, prediction_state, rules_key

_pack: Final[Callable[[object], bytes]] = msgpack.Packer().pack


class PredictionFeed:
    """What one seat has been told for its predictor."""

    __slots__ = ("_served_game", "_key", "_rules", "_sent", "_outside")

    def __init__(self, served_game: ServedGame) -> None:
        self._served_game = served_game
        self._key: object = None
        self._rules: Rules | None = None
        # Each part is kept packed. As maps and lists it would be spread over memory that has left the CPU's cache.
        self._sent: dict[str, bytes] = {}
        self._outside: list[float] = []

    def next_message(self, actor: Actor, was_awake: bool) -> dict[str, Any] | None:
        """Returns the `prediction` message that brings the seat up to date, or None if nothing has changed."""
        rules = self._rules
        if rules is not None and rules.trees.outside:
            # A change to a value outside the actor need not wake the actor.
            outside, self._outside = self._outside, outside_values(actor, rules.trees.outside)
            was_awake = was_awake or outside != self._outside
        if rules is not None and not was_awake:
            return None
        message: dict[str, Any] = {"type": "prediction", "tick": actor.room.tick}
        key = rules_key(actor)
        if rules is None or key != self._key:
            rules = self._rules = self._served_game.rules_of(actor)
            self._key, self._sent, message["rules"] = key, {}, rules.data
        message["state"] = changes = self._catch_up(prediction_state(actor, rules))
        return message if changes else None

    def _catch_up(self, state: Parts) -> Parts:
        """Notes `state` as sent, and returns the entries that differed, part by part. One that has gone is None."""
        changes: Parts = {}
        for name, part in state.items():
            now, sent = _pack(part) if part else b"", self._sent.get(name, b"")
            if now != sent:
                self._sent[name] = now
                before: dict[str, Any] = msgpack.unpackb(sent) if sent else {}
                changed = {key: value for key, value in part.items() if before.get(key) != value}
                for key in before:
                    if key not in part:
                        changed[key] = None
                if changed:
                    changes[name] = changed
        return changes
