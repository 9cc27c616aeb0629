"""One copy of a status on an actor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from castline.game.expressions.nodes import Values
from castline.game.specs.effects import StatusSpec
from castline.protocol.clock import NEVER
from castline.protocol.events import in_millionths, plain_number
from castline.sim.life import Life, load_life, save_life, shown_id
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.room_base import RoomBase

# The skill whose run keeps a status on, and the phase if the status lasts only for that phase.
Holder = tuple[str, str | None]
NOT_TIMED: Final = -1

_SAVED: Final = ("source_values", "skill", "stacks", "strength", "shield", "started", "expires", "pulses", "acts")


class Status:
    """One copy of a status. It lasts while any run holds it, and until the time that it was given for is up."""

    __slots__ = (
        "uid", "spec", "began", "holders", "source", "source_values", "skill", "stacks", "strength", "shield",
        "started", "expires", "pulses", "acts",
    )  # fmt: skip

    def __init__(self, uid: int, spec: StatusSpec, began: int) -> None:
        self.uid = uid
        self.spec = spec
        self.began = began  # The tick of the first giving, from which pulses are timed.
        self.holders: list[tuple[Holder, int]] = []  # Each run that holds the status, and the stacks that it added.
        self.source: Life | None = None
        self.source_values: Values | None = None
        self.skill: str | None = None
        self.stacks = 0
        self.strength = 1.0
        self.shield = 0.0
        self.started = 0  # The tick of the latest giving.
        self.expires = NOT_TIMED  # The tick on which its time is up. It is NOT_TIMED if only runs have given it.
        self.pulses = 0
        self.acts = True  # False while a stronger copy suppresses this one, with `stacking: strongest`.

    @property
    def ends(self) -> int:
        return NEVER if self.holders else self.expires

    def is_from(self, giver: Life | None) -> bool:
        source = self.source
        return source is giver if source is None or giver is None else source.order == giver.order

    def copy(self) -> Status:
        copy = Status(self.uid, self.spec, self.began)
        copy.holders, copy.source, copy.source_values = self.holders.copy(), self.source, self.source_values
        copy.skill, copy.stacks, copy.strength, copy.shield = self.skill, self.stacks, self.strength, self.shield
        copy.started, copy.expires, copy.pulses, copy.acts = self.started, self.expires, self.pulses, self.acts
        return copy

    def shown(self) -> dict[str, Any]:
        return {
            "uid": self.uid,
            "status": self.spec.id,
            "source": shown_id(self.source),
            "stacks": self.stacks,
            "strength": plain_number(self.strength),
            "shield": in_millionths(self.shield),
            "started": self.started,
            "ends": None if self.ends == NEVER else self.ends,
        }

    def save(self) -> Saved:
        return {
            **save_fields(self, ("uid", "began", *_SAVED)),
            "status": self.spec.id,
            "source": save_life(self.source),
            "holders": [[*holder, stacks] for holder, stacks in self.holders],
        }


def load_status(room: RoomBase, saved: Saved) -> Status:
    status = Status(saved["uid"], room.game.statuses[saved["status"]], saved["began"])
    load_fields(status, _SAVED, saved)
    status.source = load_life(room, saved["source"])
    status.holders = [((skill, phase), stacks) for skill, phase, stacks in saved["holders"]]
    return status


def count_stacks(statuses: list[Status], label: str, giver: Life | None) -> float:
    """Return the total stacks of the statuses with this name or tag, or only of those that `giver` gave."""
    stacks = 0
    for status in statuses:
        if label in status.spec.labels and status.acts and (giver is None or status.is_from(giver)):
            stacks += status.stacks
    return float(stacks)
