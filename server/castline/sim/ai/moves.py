"""Moves a bot by its rules: towards or away from a target, to a point, round a patrol, or back from a chase."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.geometry.angles import heading
from castline.game.paths.mesh import distance
from castline.game.specs.game import Rule
from castline.game.specs.space import Point
from castline.protocol.clock import NEVER
from castline.sim.ai.targeting import best_targets
from castline.sim.ai.walker import Walker
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.skills.blockers import range_of
from castline.sim.space.body import Body

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_NO_RULE: Final = -1
_SAVED: Final = ("arrives", "home", "post", "has_left_post", "rule", "next_points", "waits_until")


class Moves:
    """Where one bot is going, and where it belongs."""

    __slots__ = (
        "actor", "walker", "arrives", "home", "post", "has_left_post", "rule", "next_points", "waits_until",
    )  # fmt: skip

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.walker = Walker(actor)
        self.arrives = NEVER  # The tick on which to release or turn the stick.
        self.home: Point | None = None  # Where the bot began this life.
        self.post: Point | None = None  # Where a leash is tied: at home, or where the bot last walked to a point.
        self.has_left_post = False  # Set from the start of a chase on a leash until the bot is back.
        self.rule = _NO_RULE  # The index of the rule that is moving the bot.
        self.next_points = [0] * len(actor.kind.rules)  # For each patrol rule, the index of its next point.
        self.waits_until = 0  # The tick on which a patrol goes on from the point that it has reached.

    def begin_at(self, x: float, y: float) -> None:
        self.home = self.post = x, y
        self.has_left_post, self.waits_until = False, 0
        self.next_points = [0] * len(self.next_points)

    def forget(self) -> None:
        self.arrives, self.rule, self.walker.path = NEVER, _NO_RULE, []

    def note_lost_tick(self) -> None:
        """Walk for a tick longer, because other bodies have held the bot up. A path is steered afresh anyway."""
        if self.arrives != NEVER and not self.walker.path:
            self.arrives += 1

    def choose(self, body: Body, due: list[int]) -> None:
        """Steer by the first of the due rules that has somewhere to go, or stop if none has."""
        rules = self.actor.kind.rules
        if self.rule != _NO_RULE and self.rule not in due and any(rule.finds_paths or rule.patrols for rule in rules):
            # A rule with another `every` would otherwise break off the walk each time that it was tried alone.
            due = sorted([*due, self.rule])
        for index in due:
            rule = rules[index]
            if self._walk_by_points(body, index) if rule.gap is None else self._walk_by_target(body, rule):
                self.rule = index
                return
        self.rule, self.arrives = _NO_RULE, self.walker.stop()

    def go_on(self, body: Body) -> None:
        """Steer between two tries of the rules, where the bot has got as far as it was last steered."""
        if self.rule != _NO_RULE and self.actor.kind.rules[self.rule].patrols:
            self._walk_patrol(body, self.rule)
        elif self.walker.path:
            self.arrives = self.walker.walk_on(body)
        else:
            self.arrives = self.walker.stop()

    def _walk_by_points(self, body: Body, index: int) -> bool:
        rule = self.actor.kind.rules[index]
        if not self.actor.evaluate(rule.when, self.actor.target):
            return False
        if rule.patrols:
            self._walk_patrol(body, index)
        else:
            point = rule.points[0] if rule.points else self.home or (body.x, body.y)
            self._walk_to_point(body, rule, point, bool(rule.points))
        self.post, self.has_left_post = (body.x, body.y), False
        return True

    def _walk_patrol(self, body: Body, index: int) -> None:
        rule, tick = self.actor.kind.rules[index], self.actor.room.tick
        if self.waits_until <= tick:
            point = rule.points[self.next_points[index]]
            self._walk_to_point(body, rule, point, True)
            if not self.walker.is_done(body, point):
                return
            self.next_points[index] = (self.next_points[index] + 1) % len(rule.points)
            self.waits_until = tick + rule.wait
            if not rule.wait:
                self._walk_to_point(body, rule, rule.points[self.next_points[index]], True)
                return
        self.walker.stop()
        self.arrives = self.waits_until

    def _walk_to_point(self, body: Body, rule: Rule, point: Point, is_shared: bool) -> None:
        """Walk until the body covers the point."""
        x, y = point
        body.aim(None, None)
        if rule.finds_paths:
            self.arrives = self.walker.walk_to(body, point, 0.0, body.radius, is_shared)
        else:
            self.walker.goal, self.walker.goal_radius = (x, y), 0.0
            length = distance(body.x, body.y, x, y) - body.radius
            self.arrives = self.walker.walk_straight(body, x - body.x, y - body.y, length)

    def _walk_by_target(self, body: Body, rule: Rule) -> bool:
        targets = best_targets(self.actor, rule, None)
        if body.solid is not None and len(targets) > 1:
            # Packed bodies are often equally far apart, and the order in which they joined must not pick among them.
            targets.sort(key=_id)
        other = targets[0].body if targets and targets[0] is not None else None
        if other is None or rule.gap is None:
            return rule.leash is not None and self.has_left_post and self._give_up(body, rule)
        wanted = range_of(self.actor, rule.gap, other.actor)
        if rule.retreats:
            return self._retreat(body, rule, other, wanted)
        self.has_left_post |= rule.leash is not None
        self._approach(body, rule, other, wanted)
        return True

    def _approach(self, body: Body, rule: Rule, other: Body, wanted: float) -> None:
        walker, length = self.walker, other.gap(body.x, body.y) - wanted
        face(self.actor, other.actor)
        if not rule.finds_paths:
            walker.goal, walker.goal_radius = (other.x, other.y), other.radius
            walker.short = other.radius + wanted
            self.arrives = walker.walk_straight(body, other.x - body.x, other.y - body.y, length)
            return
        self.arrives = walker.walk_to(body, (other.x, other.y), other.radius, other.radius + wanted, True)
        if walker.path and not walker.has_arrived:
            body.aim(None, None)  # On a way round, the bot looks where it is going.

    def _retreat(self, body: Body, rule: Rule, other: Body, wanted: float) -> bool:
        length = wanted - other.gap(body.x, body.y)
        if length <= 0:
            return False
        face(self.actor, other.actor)
        if rule.finds_paths:
            pathfinder = body.space.paths.pathfinder(body.radius)
            if (goal := pathfinder.escape(body.x, body.y, other.x, other.y, other.radius + wanted)) is not None:
                self.arrives = self.walker.walk_to(body, goal, 0.0, 0.0, False)
                return True
        dx, dy = body.x - other.x, body.y - other.y
        if rule.finds_paths and not (dx or dy):
            dx = 1.0  # A bot that stands on the very point of its target has no direction to flee in.
        self.arrives = self.walker.walk_straight(body, dx, dy, length)
        return True

    def _give_up(self, body: Body, rule: Rule) -> bool:
        """Walk back to the post, and return whether there is still some way to go."""
        if self.actor.target is not None:
            self.actor.set_target(None)
        post = self.post or (body.x, body.y)
        self._walk_to_point(body, rule, post, False)
        path, space = self.walker.path, body.space
        # A door may open again, so a bot that is shut out waits for its way back.
        is_shut_out = bool(path) and space.walls is not space.spec.walls and distance(*path[0], *post) > body.radius
        self.has_left_post = is_shut_out or not self.walker.is_done(body, post)
        return self.has_left_post

    def save(self) -> Saved:
        return {**save_fields(self, _SAVED), "walker": self.walker.save()}

    def load(self, saved: Saved) -> None:
        load_fields(self, _SAVED, saved)
        if "walker" in saved:
            self.walker.load(saved["walker"])


def face(actor: Actor, target: Actor | None) -> None:
    """Make an actor the bot's target, and aim at it."""
    body = actor.body
    if target is not actor.target:
        actor.set_target(target)
    if body is not None and target is not None and target is not actor and target.body is not None:
        body.aim(heading(target.body.x - body.x, target.body.y - body.y, body.facing), None)


def _id(actor: Actor | None) -> str:
    return "" if actor is None else actor.id
