"""Runs the game file's `room.spawns`, which bring actors in on timers."""

from castline.game.expressions.rounding import tidy
from castline.game.specs.game import Spawner
from castline.game.specs.space import Point
from castline.protocol import limits
from castline.protocol.errors import Refusal
from castline.sim import lifecycle
from castline.sim.bounds import clamp
from castline.sim.room_base import RoomBase
from castline.sim.space.space import Space
from castline.sim.space.spawn_points import point_in_zone, team_start


def run_spawners(room: RoomBase) -> None:
    """Spawn each batch that is due."""
    match, tick = room.match, room.tick
    for index, spawner in enumerate(match.spec.spawners):
        if match.next_batch(index) <= tick:
            match.batches[index] += _spawn_batch(room, spawner)
            while match.next_batch(index) <= tick:
                match.laps[index] += 1
    match.plan()


def _spawn_batch(room: RoomBase, spawner: Spawner) -> bool:
    """Spawn one batch, or return False if the batch is skipped. A skipped batch does not count towards `times`."""
    match = room.match
    if spawner.actor in room.actors or not match.evaluate(spawner.condition):
        return False
    for name, value in spawner.variables:
        match.set_variable(name, match.evaluate(value))
    for _ in range(int(tidy(clamp(match.evaluate(spawner.count), 0, room.max_actors + 1)))):
        actor_id = spawner.actor or lifecycle.unused_id(room, spawner.kind)
        try:
            arrival = lifecycle.Arrival(team=spawner.team, at=_spawn_point(room, spawner, actor_id))
            actor = lifecycle.spawn(room, actor_id, room.game.kinds[spawner.kind], arrival)
            actor.give(spawner.effects, None, actor.own_origin())
        except Refusal as refusal:
            room.emit("warning", None, {"message": f"a {spawner.kind} was not spawned: {refusal}"})
            break
    return True


def _spawn_point(room: RoomBase, spawner: Spawner, actor_id: str) -> Point | None:
    """Draw a point within the spawner's `spread` at which the walls leave room for the new actor."""
    space, dice, kind = room.space, room.dice, room.game.kinds[spawner.kind]
    if space is not None and spawner.zone is not None:
        return point_in_zone(space, spawner.zone, kind.body.radius if kind.body else 0.0, actor_id)
    if space is None or not (spawner.points or spawner.spread):
        return None
    team, body = room.game.teams.get(spawner.team or kind.team or ""), kind.body
    points = spawner.points or (team_start(space, team, body.radius if body else 0.0, actor_id)[0] if team else ())
    x, y = space.crowds.emptiest(points or (body.points if body else ()))
    for draw in range(limits.SPREAD_DRAWS):
        # The later draws close in on the centre, so that a wide spread still finds room in a narrow corridor.
        spread = spawner.spread * min(1.0, 2 - 2 * draw / limits.SPREAD_DRAWS)
        point = x + spread * (2 * dice.random() - 1), y + spread * (2 * dice.random() - 1)
        if body is None or not spread or has_room(space, point, (x, y), body.radius, spawner.through_walls):
            return point
    return x, y


def has_room(space: Space, point: Point, centre: Point, radius: float, through_walls: bool) -> bool:
    """Return whether a body that is put at a point would be clear of walls, and not cut off from the centre."""
    walls = space.walls
    x, y = space.within_bounds(point[0], point[1], radius)
    from_x, from_y = space.within_bounds(centre[0], centre[1], radius)
    if walls.overlap(x, y, radius) or walls.is_filled_at(x, y):
        return False
    if walls.clearance(from_x, from_y, x - from_x, y - from_y) == 1:
        return True
    return through_walls and not walls.shut_in(x, y, from_x, from_y)
