"""Tells a player who predicts the rules of that player's own actor, and the state from which to play them.

Only a seat that asked for them in its `join` has a `PredictionFeed`. The feed looks at the actor on the ticks on which
the actor was awake, and sends the entries of the state that changed. So a sleeping actor costs no bytes.
"""

from typing import Any

from castline.game.prediction.rules import Rules
from castline.host.served_game import ServedGame
from castline.sim.actor import Actor
from castline.sim.state.predicting import Parts, outside_values, prediction_state, rules_key


class PredictionFeed:
    """What one seat has been told for its predictor."""

    __slots__ = ("_served_game", "_key", "_rules", "_sent", "_outside")

    def __init__(self, served_game: ServedGame) -> None:
        self._served_game = served_game
        self._key: object = None
        self._rules: Rules | None = None
        self._sent: Parts = {}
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
        state = prediction_state(actor, rules)
        message["state"] = changes = _changes(self._sent, state)
        self._sent = state
        return message if changes else None


def _changes(old: Parts, new: Parts) -> Parts:
    """Returns the entries that differ, part by part. An entry that has gone is None."""
    changes: Parts = {}
    for name, part in new.items():
        before = old.get(name, {})
        if part != before:
            changed = {key: value for key, value in part.items() if before.get(key) != value}
            changes[name] = changed | {key: None for key in before if key not in part}
    return changes
