"""Changes the base of a stat by way of reactions and shields, and credits whoever did so."""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.expressions import rounding
from castline.protocol.events import in_millionths
from castline.protocol.generated.compact import EffectEvent
from castline.sim.combat import reactions
from castline.sim.combat.effect_context import Origin
from castline.sim.combat.giving import Giving
from castline.sim.combat.outcomes import NumberChange, Outcome
from castline.sim.combat.reactions import Response
from castline.sim.life import life_of, living, shown_id

if TYPE_CHECKING:
    from castline.sim.actor import Actor


class StatChange(NumberChange):
    """A change to the base of an actor's stat. An `add` below 0 is damage, and one above 0 is healing."""

    __slots__ = (
        "receiver", "origin", "tags", "cause", "was_stopped", "absorbed", "has_met_shields", "givers_responses",
        "receivers_responses",
    )  # fmt: skip

    def __init__(
        self, actor: Actor, stat: str, operation: str, amount: float, origin: Origin, tags: tuple[str, ...]
    ) -> None:
        super().__init__(actor, stat, operation, amount, actor.stats.bases[stat])
        self.receiver = actor
        self.origin = origin
        self.tags = tags
        self.cause = origin.blame(actor, self.wanted() > 0)
        self.was_stopped = False  # Whether reactions left nothing of the amount.
        self.absorbed = 0.0
        self.has_met_shields = False
        self.givers_responses: list[Response] = []
        self.receivers_responses: list[Response] = []

    def meet_reactions(self) -> None:
        """Let the giver's reactions scale an `add`, and then the receiver's."""
        actor, giver, origin, tags = self.receiver, living(self.cause[0]), self.origin, self.tags
        harms, size = self.amount < 0, abs(self.amount)
        if giver is not None and (giver.kind.reactions or giver.statuses.held) and not (harms and giver is actor):
            key = "damages" if harms else "heals", self.name
            size = reactions.of_giver(giver, key, size, actor, origin, tags, self.givers_responses)
        if actor.kind.reactions or actor.statuses.held:
            key = "damaged" if harms else "healed", self.name
            size = reactions.of_receiver(actor, key, size, self.cause, origin, tags, self.receivers_responses)
        self.amount, self.was_stopped = -size if harms else size, not size

    def use_up(self) -> None:
        statuses = self.receiver.statuses
        if not self.has_met_shields and statuses.held and self.operation == "add" and self.amount < 0:
            left = statuses.absorb(self.name, -self.amount)
            self.absorbed, self.amount = -self.amount - left, -left
        self.has_met_shields = True

    def takes_from(self, earlier: Outcome) -> bool:
        return isinstance(earlier, Giving) and earlier.spec.shields == self.name

    def apply(self) -> None:
        self.use_up()
        stats = self.receiver.stats
        before = stats.bases[self.name]
        stats.set_base(self.name, self.result(before))
        self.real = stats.bases[self.name] - before
        if self.real:
            self.receiver.sources.note(self.name, self.real > 0, self.cause)
        self.conclude(self.real)

    def rehearse(self) -> None:
        amount = self.amount
        self.apply()
        self.amount, self.absorbed, self.has_met_shields = amount, 0.0, False

    def conclude(self, change: float) -> None:
        """Announce the change that was really made, and queue the effects of the reactions to it.

        A stat with `announce` gives its event even if shields or reactions stopped all of the damage.
        """
        actor, room = self.receiver, self.receiver.room
        if self.name in room.game.announced and (change or self.absorbed or self.was_stopped):
            event = EffectEvent(
                room.tick,
                actor.id,
                source=shown_id(self.cause[0]),
                skill=self.cause[1],
                status=self.origin.status,
                stat=self.name,
                amount=in_millionths(change),
                absorbed=in_millionths(self.absorbed),
                tags=list(dict.fromkeys(self.tags)),
            )
            room.events.append(event)
        if self.origin.is_reaction:
            return
        # The giver's effects get the real change, so life steal gains nothing from overkill.
        for effects, context, other in self.givers_responses if change else ():
            context.amount = rounding.tidy(abs(change))
            room.queue_effects(effects, context, life_of(other))
        for effects, context, other in self.receivers_responses:
            room.queue_effects(effects, context, life_of(other))
