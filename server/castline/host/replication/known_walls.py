"""Which doors and raised walls the clients of one side are told of, under fog of war.

Everyone knows of a door. An enemy's raised wall is known within a member's `sight`, even behind another wall, because a
predicted walk round a corner may meet it.
"""

from castline.protocol.events import Event, State
from castline.sim.life import Side
from castline.sim.room_base import RoomBase
from castline.sim.space.barriers import Standing


class KnownWalls:
    """The standing walls that one view shows. On each tick it gets `look`, `admits` for each wall event, and `end`."""

    __slots__ = ("_visible", "_known")

    def __init__(self, room: RoomBase, sides: list[Side]) -> None:
        self._visible: dict[int, Standing] = {}  # The walls in sight at the end of the latest tick, by uid.
        self.look(room, sides)
        self._known = self._visible.copy()  # The walls that the clients know of, as of the event being filtered.

    def look(self, room: RoomBase, sides: list[Side]) -> None:
        standing = room.space.barriers.standing if room.space else {}
        self._visible = {uid: wall for uid, wall in standing.items() if all(_sees(room, side, wall) for side in sides)}

    def admits(self, event: Event) -> bool:
        uid = event["uid"]
        if event["change"] == "down":
            return self._known.pop(uid, None) is not None
        if uid in self._visible:
            self._known[uid] = self._visible[uid]
        return uid in self._visible

    def end(self, tick: int) -> list[Event]:
        """Returns events for the walls that entered or left sight, to be sent after the tick's own events."""
        known, visible = self._known, self._visible
        changes = [("down", wall) for uid, wall in known.items() if uid not in visible]
        changes += [("up", wall) for uid, wall in visible.items() if uid not in known]
        self._known = visible.copy()
        return [
            {"tick": tick, "event": "wall", "actor": None, "change": change, **wall.shown(), "by_sight": True}
            for change, wall in changes
        ]

    def room_state(self, state: State) -> State:
        """Returns the room's state with only the walls that are in sight."""
        walls = [wall for wall in state.get("walls", ()) if wall["uid"] in self._visible]
        return {part: value for part, value in state.items() if part != "walls"} | ({"walls": walls} if walls else {})


def _sees(room: RoomBase, side: Side, wall: Standing) -> bool:
    if wall.side is None or wall.side == side:
        return True
    line = wall.barrier.segments[0]
    x, y = (line.ax + line.bx) / 2, (line.ay + line.by) / 2
    return room.sight.covers(side, x, y, line.length / 2 + line.radius, through_walls=True)
