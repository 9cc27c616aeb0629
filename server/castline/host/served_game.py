"""A compiled game together with the data that the host derives from it for clients and for the journal."""

import json
from dataclasses import replace
from hashlib import sha256
from importlib.metadata import version
from typing import Final

from castline.game.code.callbacks import Code
from castline.game.description import describe
from castline.game.prediction.rules import Rules
from castline.game.specs.game import Game
from castline.protocol.codecs import MESSAGEPACK
from castline.protocol.dense.forms import Cutter, texts_in
from castline.protocol.dense.states import KindStart
from castline.protocol.events import State, public_state
from castline.protocol.packing import index_names
from castline.sim.actor import Actor
from castline.sim.lifecycle import Arrival, spawn
from castline.sim.room import Room
from castline.sim.state.predicting import rules_for, rules_key
from castline.sim.state.shown import actor_state

_KEPT_RULES: Final = 256  # Players may have any mix of skills, so only this many sets of rules are cached.


class ServedGame:
    """One version of a game, with the description, name tables and digests that all of its rooms share."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.description = describe(game)
        self.indexes = index_names(self.description["names"])  # The binary codec sends these numbers in place of names.
        self.packed_names = MESSAGEPACK.encode(self.description["names"])
        self.cutter = Cutter(self.description["names"], texts_in([game.source, self.description]))
        starts = _spawn_states(game)
        self.kind_starts = {kind: KindStart(public_state(start, game.private_stats)) for kind, start in starts.items()}
        # The journal stores this JSON. It includes the description, so that a recording can be drawn on a machine that
        # does not have the game's code.
        self.stored = json.dumps({"game": game.source, "description": self.description, "starts": starts})
        # `digest` identifies the game file. `code_digest` identifies the game's Python and the version of Castline.
        self.digest = sha256(json.dumps(game.source).encode()).hexdigest()
        self.code_digest = sha256(b"\0".join([version("castline").encode(), *game.code.sources.values()])).hexdigest()
        self._rules: dict[object, Rules] = {}

    def rules_of(self, actor: Actor) -> Rules:
        """Returns the rules with which a client predicts an actor. Actors that are alike share them."""
        key = rules_key(actor)
        if key not in self._rules:
            if len(self._rules) >= _KEPT_RULES:
                del self._rules[next(iter(self._rules))]
            self._rules[key] = rules_for(actor)
        return self._rules[key]


def _spawn_states(game: Game) -> dict[str, State]:
    """Returns the state in which each kind of actor spawns. A recording needs these, as no event carries them."""
    room = Room(replace(game, code=Code()), max_actors=len(game.kinds))
    room.tick = room.animated = 0
    return {name: actor_state(spawn(room, name, kind, Arrival())) for name, kind in game.kinds.items()}
