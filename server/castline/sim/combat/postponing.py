"""The outcomes that must wait until a settle has no other effects left to land.

A summon, a respawn, a change of kind, a grant, a wall and a `clear` change which actors, skills, walls and objects
there are. The stages of a tick and the rounds of a settle are walking through those, so such an outcome is only noted
as its effect lands. `flow/postponed.py` carries it out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.expressions.nodes import Values
from castline.game.specs.effects import Effect
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.outcomes import Outcome
from castline.sim.life import life_of

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class Postponed(Outcome):
    """One effect that has landed and has yet to be carried out. It is dropped if its receiver's life ends first."""

    __slots__ = ("life", "effect", "own", "target", "origin", "is_choice")

    def __init__(
        self, receiver: Actor | None, effect: Effect, own: Values, target: Actor | None, origin: Origin
    ) -> None:
        super().__init__(receiver)
        self.life = life_of(receiver)
        self.effect = effect
        self.own = own.copy()
        self.target = life_of(target)
        self.origin = origin
        self.is_choice = False  # Whether a player's `choose` asked for this change of kind.

    def apply(self) -> None:
        self.origin.room.postponed.append(self)

    def rehearse(self) -> None:
        """The later effects of the blow have nothing to see yet."""
