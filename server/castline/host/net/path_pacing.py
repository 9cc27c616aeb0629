"""Decides when a player's `go_to` may reach the room, so that no player can fill the server's time with paths.

The work of a path is counted in steps of a search, and is charged to the player. A player who is over the limit has to
wait. The dearest work is cutting new ground into cells, and a tick cannot stop halfway through that. So the ground that
a `go_to` will need is cut beforehand, a little at a time between the ticks.

All of this changes only the tick on which a command runs, and never what the command does.
"""

from collections.abc import Iterator
from typing import Any, Final

from castline.host.rate_limit import RateLimit
from castline.host.seats.roster import Player
from castline.protocol import limits
from castline.protocol.commands import parse_command
from castline.protocol.errors import Refusal
from castline.sim.room import Room

_SLICES_PER_SECOND: Final = 30


class PathPacer:
    """The preparation of one connection's `go_to` commands, which it takes one at a time."""

    __slots__ = ("_preparation", "_slice_limit")

    def __init__(self) -> None:
        self._preparation: Iterator[int] | None = None
        self._slice_limit = RateLimit(1 / (limits.PATH_WORK_AT_A_TIME * _SLICES_PER_SECOND), 1 / _SLICES_PER_SECOND)

    @property
    def has_begun(self) -> bool:
        return self._preparation is not None

    def is_ready(self, room: Room, player: Player, at: Any, now: float) -> bool:
        """Prepares some more of a player's `go_to`, and returns whether the command may now go to the room."""
        if self._preparation is None:
            if player.is_arriving and room.space is not None:
                return False  # The ground to prepare depends on where the player's actor will appear.
            if not player.go_to_limit.try_spend(now):
                return False
            self._preparation = _preparation(room, player, at)
        work = 0
        while self._preparation is not None:
            wait = player.path_limit.spend(now, work) + self._slice_limit.spend(now, work)
            if wait > 0:
                return False
            if (work := next(self._preparation, -1)) < 0:
                self._preparation = None
        return True


def _preparation(room: Room, player: Player, at: Any) -> Iterator[int] | None:
    """Returns the preparation for a `go_to`, or None if the command only stops a walk or will be refused."""
    actor = room.actors.get(player.actor or "")
    if at is None or actor is None or (body := actor.body) is None:
        return None
    try:
        parse_command({"do": "go_to", "actor": actor.id, "at": at})
    except Refusal:
        return None
    return body.space.paths.pathfinder(body.radius).prepare(body.x, body.y, float(at[0]), float(at[1]))
