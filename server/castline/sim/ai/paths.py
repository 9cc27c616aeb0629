"""A room's pathfinders, and the walks that `go_to` commands have begun in it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final
from zlib import crc32

from castline.game.geometry.walls import Walls
from castline.game.paths.pathfinder import Pathfinder
from castline.game.specs.game import Game
from castline.game.specs.space import Point
from castline.protocol import limits
from castline.protocol.motion import KEY_INPUTS, STICK_INPUTS
from castline.sim.ai.detours import Detours
from castline.sim.ai.walker import Walker
from castline.sim.saved_fields import Saved
from castline.sim.space.body import Body

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.space.space import Space

_WALKING_INPUTS: Final = (*STICK_INPUTS, *KEY_INPUTS)


class Paths:
    """What one room needs for paths.

    All rooms of a game share the pathfinders for its fixed walls. A room has its own while other walls stand in it.
    """

    __slots__ = ("space", "sent", "due", "work", "_own", "_walls", "_walls_id", "detours")
    DERIVED: Final = ("work", "_own", "_walls", "_walls_id", "detours")

    def __init__(self, space: Space) -> None:
        self.space = space
        self.sent: dict[int, Walker] = {}  # The walks of the actors that commands have sent somewhere, by spawn order.
        self.due: dict[int, int] = {}  # The tick on which each of those walks is next steered.
        # The work that each sent actor's searches took in the last `steer`, by id, for the host to charge.
        self.work: dict[str, int] = {}
        self._own: dict[float, Pathfinder] = {}
        self._walls: Walls | None = None  # The walls that `_walls_id` was worked out for.
        self._walls_id = 0
        self.detours = Detours()

    def pathfinder(self, radius: float) -> Pathfinder:
        spec, walls = self.space.spec, self.space.walls
        kept = spec.pathfinders if walls is spec.walls else self._own
        pathfinder = kept.get(radius)
        if pathfinder is None:
            pathfinder = kept[radius] = Pathfinder(spec.low, spec.high, walls, radius)
        elif pathfinder.walls is not walls:
            pathfinder.change_walls(walls)
        return pathfinder

    def walls_id(self) -> int:
        """Return a number that tells the walls that stand now from other sets, and is the same in a loaded room."""
        walls = self.space.walls
        if walls is not self._walls:
            changing = [] if walls.base is None else [wall for line in walls.lines for wall in line]
            numbers = [float(value) for wall in changing for value in (wall.ax, wall.ay, wall.bx, wall.by, wall.radius)]
            self._walls, self._walls_id = walls, crc32(repr(numbers).encode())
        return self._walls_id

    def is_followed_by(self, actor: Actor) -> bool:
        """Return whether paths steer an actor, because it was sent somewhere or is a bot that finds its way."""
        is_finding = actor.bot is not None and any(rule.finds_paths for rule in actor.kind.rules)
        return is_finding or actor.order in self.sent

    def send(self, body: Body, goal: Point) -> None:
        """Let go of the actor's walking keys, and have it walk to a point from this tick on."""
        actor = body.actor
        for name in _WALKING_INPUTS:
            actor.actions.replace(actor.actions.inputs[name], 0.0)
        walker = self.sent[actor.order] = Walker(actor)
        walker.goal, self.due[actor.order] = goal, actor.room.tick
        if actor.bot is not None:
            actor.bot.stop_moving()

    def cancel(self, actor: Actor) -> None:
        """End the walk that a command began, if the actor is on one. The actor must be awake."""
        if actor.order in self.sent:
            del self.sent[actor.order], self.due[actor.order]
            for name in STICK_INPUTS:
                # A value that the player has just sent stands.
                if not (source := actor.actions.inputs[name]).line:
                    actor.actions.replace(source, 0.0)

    def note_displaced(self, actor: Actor) -> None:
        """Have a sent actor steered at the next chance, because something other than its walk has moved its body."""
        if actor.order in self.due:
            actor.room.wake(actor)
            self.due[actor.order] = actor.room.tick

    def steer(self) -> None:
        """Steer the actors that were sent somewhere. A player who moves the stick takes over."""
        room = self.space.room
        self.work.clear()
        for order in sorted(self.sent):
            walker = self.sent[order]
            actor, body = walker.actor, walker.actor.body
            if body is None or actor.is_dead or _is_steered_by_hand(actor):
                room.wake(actor)
                self.cancel(actor)
            elif (
                self.due[order] <= room.tick
                or any(actor.actions.inputs[name].line for name in STICK_INPUTS)  # The player let go only now.
                or walker.speed != walker.speed_now(body)
                or walker.walls_id != self.walls_id()
            ):
                room.wake(actor)
                pathfinder = walker.pathfinder(body)
                work_before = pathfinder.work
                self.due[order] = walker.walk_on(body)
                if pathfinder.work > work_before:
                    self.work[actor.id] = pathfinder.work - work_before
                if walker.is_done(body, walker.goal):
                    walker.stop()
                    self.cancel(actor)

    def save(self) -> list[Saved]:
        return [
            {"actor": walker.actor.id, "due": self.due[order], **walker.save()} for order, walker in self.sent.items()
        ]

    def load(self, saved: list[Saved]) -> None:
        for fields in saved:
            actor = self.space.room.actors[fields["actor"]]
            self.sent[actor.order], self.due[actor.order] = Walker(actor), fields["due"]
            self.sent[actor.order].load(fields)


def cut_ground_for_bots(game: Game) -> None:
    """Cut the cells that a game's rooms share for bots that find their way, so that no tick has to."""
    spec, work_left = game.space, limits.PATH_WORK_AT_START
    for kind in game.kinds.values():
        if spec is not None and kind.body is not None and any(rule.finds_paths for rule in kind.rules):
            radius = kind.body.radius
            if radius not in spec.pathfinders:
                pathfinder = spec.pathfinders[radius] = Pathfinder(spec.low, spec.high, spec.walls, radius)
                pathfinder.cut_all(work_left)
                work_left -= pathfinder.work


def _is_steered_by_hand(actor: Actor) -> bool:
    """Return whether a walking key has been pressed on this tick. A key that is let go does not count."""
    actions = actor.actions
    return bool(actions.waiting) and any(any(actions.inputs[name].line) for name in _WALKING_INPUTS)
