"""Carries out a kind's `dies_when` rule.

Most of what death means follows from the built-in stat `dead`. The compiler adds that stat to the kind's interrupt
stats and to those that stop its body, so clients that predict a walk or grey out a skill need know nothing more.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from castline.game.specs.game import Death
from castline.sim.life import shown_id

if TYPE_CHECKING:
    from castline.sim.actor import Actor


def is_frozen(actor: Actor, stat: str) -> bool:
    """Return whether the actor is dead and the stat is one that decides its death, which must then stay as it is."""
    death = actor.kind.death
    return actor.is_dead and not actor.may_revive and death is not None and stat in death.frozen


def test_all(actors: list[Actor]) -> bool:
    """Kill or revive each actor as its rule says, and return whether any changed. All are tested before any changes."""
    due = [(actor, death) for actor in actors if (death := actor.kind.death) is not None and _is_due(actor, death)]
    for actor, death in due:
        _die_or_revive(actor, death)
    return bool(due)


def _is_due(actor: Actor, death: Death) -> bool:
    may_revive, actor.may_revive = actor.may_revive, False
    if actor.is_dead and not may_revive:
        return False
    return (actor.evaluate(death.when, actor.target) != 0) != actor.is_dead


def _die_or_revive(actor: Actor, death: Death) -> None:
    dies = actor.is_dead = not actor.is_dead
    shifts = death.causes if dies else tuple((stat, not is_rise) for stat, is_rise in death.causes)
    source, skill = cause = actor.sources.behind(shifts)
    actor.stats.set_built_in(death.stat, float(dies))
    actor.sources.note(death.stat, dies, cause)
    actor.timers.restart_regeneration()
    if dies and actor.body is not None:
        actor.body.end_dash(None)
    actor.emit("death" if dies else "revive", {"source": shown_id(source), "skill": skill})
    if actor.body is not None and actor.body.space.zones is not None:
        actor.body.space.zones.update(actor.body)
