"""Rooms of solid bodies, which check after every tick that no body is inside a wall or another body."""

from itertools import combinations
from math import hypot

from castline.sim.room import Room
from tests.support.games import do, game_of


def overlaps(room):
    """Return the ids of each two bodies that should block each other and yet overlap."""
    actors = [actor for actor in room.actors.values() if actor.body and _is_solid(actor)]
    return [
        (a.id, b.id)
        for a, b in combinations(actors, 2)
        if hypot(a.body.x - b.body.x, a.body.y - b.body.y) < _closest(a.body.radius, b.body.radius)
        and not (a.side == b.side and (a.body.spec.solid.passes_allies or b.body.spec.solid.passes_allies))
    ]


def _closest(radius, other_radius):
    return radius + other_radius - 0.01 * min(radius, other_radius) - 1e-9


def _is_solid(actor):
    solid, shove = actor.body.spec.solid, actor.body.shove
    return solid and not any(actor.values[stat] for stat in solid.passable_by) and not (shove and shove.through_bodies)


def in_walls(room):
    """Return the ids of the bodies that have sunk into a wall by more than rounding allows."""
    bodies = [actor.body for actor in room.actors.values() if actor.body]
    return [body.actor.id for body in bodies if room.space.walls.overlap(body.x, body.y, body.radius - 0.003)]


def solid(**body):
    return {"body": {"solid": True, "speed": 3, **body}}


def stick(actor, x, y=0):
    return [do("input", actor, input="move_x", value=x), do("input", actor, input="move_y", value=y)]


class Crowd:
    """A room of format 2. Each spawn is an id, a kind and a point."""

    def __init__(self, kinds, spawns, walls=(), seed=0, **keys):
        space = {"bounds": [[-20, -20], [20, 20]], "walls": list(walls)}
        self.room = Room(game_of({"format": 2, "name": "crowd", "actors": kinds, "space": space, **keys}), seed)
        self.events = []
        self.run(1, *[do("spawn", actor, kind=kind, at=list(at)) for actor, kind, at in spawns])

    def run(self, ticks, *commands, until=lambda: False):
        """Give the commands and run for some ticks, or until a condition holds."""
        for tick in range(ticks):
            events = self.room.step(() if tick else commands)
            self.events += events
            assert [event for event in events if event["event"] == "error"] == []
            assert (overlaps(self.room), in_walls(self.room)) == ([], []), f"tick {self.room.tick}"
            if until():
                break
        return self

    def at(self, actor):
        body = self.room.actors[actor].body
        return body.x, body.y

    def last_motion(self):
        return max(event["tick"] for event in self.events if event["event"] == "motion")
