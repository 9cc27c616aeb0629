"""Works out what a client may know by brute force, with none of the server's code for sight, interest or secrecy."""

from itertools import permutations
from math import hypot, inf

from castline.game.geometry.cover import flank, is_clear, is_in_the_open
from castline.sim.state.shown import actor_state, room_state
from tests.protocol.promises import PUBLIC_SKILL_FIELDS


def _reach(actor):
    return inf if actor.body.spec.sight is None else max(0, actor.evaluate(actor.body.spec.sight, None))


def _is_hidden(actor):
    return actor.kind.hidden is not None and actor.evaluate(actor.kind.hidden, None) != 0


def _is_near(viewer, x, y, radius, reach):
    # The manual says that distances are rounded to a millionth.
    return reach > 0 and round(hypot(viewer.body.x - x, viewer.body.y - y) - radius, 6) <= reach


def _shows_a_part(walls, x, y, to_x, to_y, radius):
    if (distance := hypot(x - to_x, y - to_y)) <= radius:
        return True
    nearest = to_x + (x - to_x) * radius / distance, to_y + (y - to_y) * radius / distance
    points = [nearest, *flank(x, y, to_x, to_y, radius), *flank(x, y, to_x, to_y, -radius)]
    return any(is_clear(walls, x, y, *point) for point in points)


def _shown_to_others(state, private_stats):
    shown = {**state, "skills": {}}
    for name, skill in state["skills"].items():
        fields = PUBLIC_SKILL_FIELDS if skill["phase"] == "idle" else ("state", *PUBLIC_SKILL_FIELDS)
        shown["skills"][name] = {field: skill[field] for field in fields}
    for part in state.keys() & {"stats", "maxima"}:
        shown[part] = {stat: value for stat, value in state[part].items() if stat not in private_stats}
    return shown


class Sees:
    """The actors and objects that every one of `sides` can see. With no sides, that is everything.

    `own` is the actor whose private state is shown. Without `spots_hidden`, a hidden actor is never seen.
    """

    def __init__(self, room, sides, own=None, spots_hidden=True):
        self.room, self.own = room, own
        sides = sides if room.game.hides_actors else []
        self.actors = [
            name
            for name, actor in room.actors.items()
            if all(self._sees(side, actor) for side in sides) and (spots_hidden or not _is_hidden(actor))
        ]
        self.in_sight = self.actors
        live = room.space.objects.live.values() if room.space else ()
        self.objects = [thing.uid for thing in live if all(self._sees_object(side, thing) for side in sides)]
        standing = room.space.barriers.standing.values() if room.space else ()
        self.walls = [wall for wall in standing if all(self._sees_wall(side, wall) for side in sides)]

    def _members(self, side):
        return [actor for actor in self.room.actors.values() if actor.side == side]

    def _sees(self, side, actor):
        if actor.side == side or not (_is_hidden(actor) or self.room.game.space.has_fog):
            return True
        return any(
            self._is_unwalled(member, is_in_the_open, actor.body.x, actor.body.y, actor.body.radius)
            and _is_near(
                member,
                actor.body.x,
                actor.body.y,
                actor.body.radius,
                member.body.spec.detects if _is_hidden(actor) else _reach(member),
            )
            for member in self._members(side)
        )

    def _sees_object(self, side, thing):
        if thing.origin.side == side or not self.room.game.space.has_fog:
            return True
        return any(
            _is_near(member, thing.x, thing.y, thing.radius(), _reach(member))
            and self._is_unwalled(member, _shows_a_part, thing.x, thing.y, thing.radius())
            for member in self._members(side)
        )

    def _is_unwalled(self, viewer, shows, *circle):
        """Apply one of the rules of cover, which have tests of their own, to every wall that blocks sight."""
        space = self.room.space
        if space.spec.opaque_walls is None:
            return True
        barriers = [wall.barrier for wall in space.barriers.standing.values() if not wall.barrier.is_see_through]
        walls = [*space.spec.opaque_walls.all, *(wall for barrier in barriers for wall in barrier.segments)]
        return shows(walls, viewer.body.x, viewer.body.y, *circle)

    def _sees_wall(self, side, wall):
        if wall.side in (None, side) or not self.room.game.space.has_fog:
            return True
        ((ax, ay, bx, by, radius),) = wall.shown()["segments"]
        circle = (ax + bx) / 2, (ay + by) / 2, hypot(bx - ax, by - ay) / 2 + radius
        return any(_is_near(member, *circle, _reach(member)) for member in self._members(side))

    def wall_states(self):
        return [wall.shown() for wall in self.walls]

    def masked(self, value):
        """Copy plain data, with null in place of every reference to an actor that is out of sight."""
        if isinstance(value, dict):
            return {
                key: None if key in ("target", "source") and item not in self.actors else self.masked(item)
                for key, item in value.items()
            }
        return [self.masked(item) for item in value] if isinstance(value, list) else value

    def state(self, name):
        state = actor_state(self.room.actors[name])
        return self.masked(state if name == self.own else _shown_to_others(state, self.room.game.private_stats))

    def object_states(self):
        return [
            self.masked(state) for state in room_state(self.room).get("objects", ()) if state["uid"] in self.objects
        ]


class Interest:
    """What the manual says that interest must send one client, and the most that it may send."""

    def __init__(self, follows):
        self.follows = follows
        self.start(None)

    def start(self, own):
        self.own, self.centre, self.blows = own, None, {}
        self.applies = own is not None or self.follows is not None
        self.is_new = True

    def narrow(self, sees, mirror, events):
        """Check that the mirror holds what it must and no more than it may, and narrow `sees` to that.

        Return whether interest applies to the client.
        """
        room = sees.room
        reach = room.game.space and room.game.space.interest
        if not (reach and self.applies):
            return False
        if any(event["event"] == "despawn" and event["actor"] == self.own for event in events) and not self.is_new:
            self.own = None
        subjects = [room.actors[name] for name in (self.own, self.follows) if name in sees.actors]
        self.centre = next(((one.body.x, one.body.y) for one in reversed(subjects) if one.body), self.centre)
        for event in () if self.is_new else events:
            if event["event"] in ("hit", "effect", "death", "revive"):
                for one, other in permutations((event["actor"], event["source"])):
                    if one in [subject.id for subject in subjects] and other in sees.actors:
                        self.blows[room.actors[other]] = room.tick
        self.is_new = False
        tied = [actor for actor, tick in self.blows.items() if room.tick - tick < 2 * room.game.tick_rate]
        for subject in subjects:
            aims = [skill.run.aimed_at for skill in subject.skills.skills.values() if skill.run]
            tied += [subject, subject.target, *(life.living for life in aims if life)]

        def is_within(thing, radius, factor):
            if self.centre is None:
                return self.follows is None
            return round(hypot(thing.x - self.centre[0], thing.y - self.centre[1]) - radius, 6) <= reach * factor

        def is_wanted(actor, factor):
            marked = actor.body is None or room.game.source["actors"][actor.kind.name]["body"].get("always_sent")
            is_ally = any(actor.side == subject.side for subject in subjects)
            is_marked = is_ally if marked == "allies" else marked
            return is_marked or actor in tied or is_within(actor.body, actor.body.radius, factor)

        must, may = ({name for name in sees.actors if is_wanted(room.actors[name], wide)} for wide in (1, 1.15))
        assert (must - set(mirror.actors), set(mirror.actors) - may) == (set(), set())
        things = [room.space.objects.live[uid] for uid in sees.objects]
        must, may = ({one.uid for one in things if is_within(one, one.radius(), wide)} for wide in (1, 1.15))
        sees.actors, sees.objects = list(mirror.actors), [shown["uid"] for shown in mirror.objects(room.tick)]
        assert must <= set(sees.objects) <= may
        return True
