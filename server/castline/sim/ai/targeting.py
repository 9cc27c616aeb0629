"""Picks the target for one of a bot's rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING

from castline.game.specs.game import Rule
from castline.sim.bounds import clamp
from castline.sim.skills.skill import Skill
from castline.sim.space.body import Body
from castline.sim.space.hits import is_tangible

if TYPE_CHECKING:
    from castline.sim.actor import Actor


def best_targets(actor: Actor, rule: Rule, skill: Skill | None) -> list[Actor | None]:
    """Return the candidates that tie for best: highest by the rule's `prefer`, and then nearest."""
    # Skip the search if no target could make the rule apply.
    if skill is not None and skill.run is None and not skill.step and actor.skills.cooldowns.get(skill.spec.id):
        return []
    if not rule.asks_of_target and not actor.evaluate(rule.when, None):
        return []
    best: list[Actor | None] = []
    best_rank = -inf, 0.0
    for gap, other in _candidates(actor, rule):
        if best and rule.prefer is None and -gap < best_rank[1]:
            break
        if _may_pick(actor, rule, other) and (skill is None or _is_unblocked(actor, skill, other)):
            rank = clamp(actor.evaluate(rule.prefer, other)) if rule.prefer else 0.0, -gap
            if rank > best_rank:
                best, best_rank = [], rank
            if rank == best_rank:
                best.append(other)
    return best


def _candidates(actor: Actor, rule: Rule) -> Iterator[tuple[float, Actor | None]]:
    """Yield each candidate with its distance, nearest first.

    A bot with a body considers only actors with bodies, unless the rule names a kind that has none.
    """
    body, within = actor.body, inf if rule.within is None else rule.within
    if rule.target in ("current", "self", "summoner"):
        one = actor if rule.target == "self" else actor.target if rule.target == "current" else actor.summoner
        gap = one.body.gap(body.x, body.y) if body and one and one.body else 0.0
        if gap <= within and (one is not None or (rule.within is None and rule.target == "current")):
            yield gap, one
    elif body is None or (rule.kind is not None and actor.room.game.kinds[rule.kind].body is None):
        yield from ((0.0, other) for other in sorted(_all_matching(actor, rule), key=attrgetter("order")))
    else:
        yield from _in_widening_rings(body, rule, within)


def _in_widening_rings(body: Body, rule: Rule, within: float) -> Iterator[tuple[float, Actor]]:
    """Yield the candidates nearest first, searching outwards in rings so that the caller can stop early.

    Once a ring holds more bodies than the whole room has candidates, as it does for one of a horde that hunts a few
    heroes, the candidates are listed instead.
    """
    grid, x, y, inner, outer = body.space.grid, body.x, body.y, -1.0, min(within, body.space.spec.cell)
    population = _population(body.actor, rule)
    while inner < within:
        bodies = grid.around(x, y, outer)
        if len(bodies) >= min(population, grid.size):
            outer, others = within, _all_matching(body.actor, rule)
        else:
            # Most of the bodies are outside the ring, and leaving those out first spares a visit to their actors.
            others = _matching(body.actor, rule, [near.actor for near in bodies if inner < near.gap(x, y) <= outer])
        ring = [
            (gap, other.order, other)
            for other in others
            if other.body and inner < (gap := other.body.gap(x, y)) <= outer
        ]
        yield from ((gap, other) for gap, _, other in sorted(ring))
        inner, outer = outer, min(within, outer * 2.5)


def _population(actor: Actor, rule: Rule) -> int:
    """Return how many actors `_all_matching` has to visit."""
    room = actor.room
    if rule.target in ("enemy", "ally"):
        allies = len(room.census.of_side(actor.side))
        return allies if rule.target == "ally" else len(room.actors) - allies
    return len(room.actors if rule.kind is None else room.census.of_kind(rule.kind))


def _all_matching(actor: Actor, rule: Rule) -> list[Actor]:
    room = actor.room
    if rule.target == "enemy":
        return room.census.not_of_side(actor.side)
    if rule.target == "ally":
        return _matching(actor, rule, room.census.of_side(actor.side))
    return _matching(actor, rule, room.actors.values() if rule.kind is None else room.census.of_kind(rule.kind))


def _matching(actor: Actor, rule: Rule, found: Iterable[Actor]) -> list[Actor]:
    """Return the actors that are of the side or kind that the rule asks for."""
    side = actor.side
    if rule.target == "enemy":
        return [other for other in found if other.side != side]
    if rule.target == "ally":
        return [other for other in found if other.side == side and other is not actor]
    return [other for other in found if other is not actor and rule.kind in (None, other.kind.name)]


def _may_pick(actor: Actor, rule: Rule, other: Actor | None) -> bool:
    if other is not None and not (is_tangible(other) and actor.room.sight.sees(actor.side, other, actor)):
        return False
    if rule.leash is not None and other is not None and not _is_within_leash(actor, other, rule.leash):
        return False
    return not rule.asks_of_target or actor.evaluate(rule.when, other) != 0


def _is_within_leash(actor: Actor, other: Actor, leash: float) -> bool:
    post = None if actor.bot is None else actor.bot.moves.post
    return post is None or other.body is None or other.body.gap(*post) <= leash


def _is_unblocked(actor: Actor, skill: Skill, target: Actor | None) -> bool:
    blockers = actor.skills.blockers(skill, target)
    # A use during a combo is buffered and plays the next step, to which the cooldown does not apply.
    goes_on = skill.run is not None and skill.spec.id in skill.run.state.next
    return not blockers or (goes_on and blockers == ["cooldown"])
