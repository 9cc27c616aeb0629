"""Saves a room as plain data between two ticks, and loads it again.

Each part of a room has its own `save` and `load`, next to the code that changes it. Only facts are saved. A class
lists in `DERIVED` the slots that a snapshot need not restore: caches, alarms and dirty flags, which are worked out
again, and whatever is the same between any two ticks. A test fails on any other slot that does not come back.

The keys of a snapshot are a stored format. A new key must be optional in `load`, so that old snapshots still open. Any
other change needs a new version, and a step in `upgrading.py`.
"""

from typing import Final

from castline.game.specs.game import Game
from castline.protocol.limits import RoomLimits
from castline.sim.actor import Actor
from castline.sim.lifecycle import keep_awake_if_restless
from castline.sim.room import Room
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.state.changes import take_as_reported
from castline.sim.state.upgrading import from_version_1

SAVE_VERSION: Final = 2

_SAVED: Final = ("seed", "max_actors", "tick", "animated", "spawns", "uids", "runs_code")


def save(room: Room) -> Saved:
    """Return a snapshot of the room. The snapshot shares lists and maps with the room, so encode it before a step."""
    return {
        "version": SAVE_VERSION,
        **save_fields(room, _SAVED),
        "dice": f"{room.dice.state:x}",
        "match": room.match.save(),
        "actors": [actor.save() for actor in room.actors.values()],
        **room.scripts.save(),
        "objects": room.space.objects.save() if room.space else None,
        **({"walks": room.space.paths.save()} if room.space and room.space.paths.sent else {}),
        **(room.space.barriers.save() if room.space else {}),
    }


def load(game: Game, saved: Saved, room_limits: RoomLimits | None = None) -> Room:
    """Rebuild a room of the game that it was saved from. The room takes over the lists and maps in `saved`."""
    if saved.get("version") == 1:
        from_version_1(saved)
    if saved.get("version") != SAVE_VERSION:
        raise ValueError(f"the room was saved as version {saved.get('version')}; this reads version {SAVE_VERSION}")
    room = Room(game, limits=room_limits)
    load_fields(room, _SAVED, saved)
    room.runs_code |= room.code.has_hooks
    room.dice.state = int(saved["dice"], 16)
    room.match.load(saved["match"])
    if room.space is not None:
        room.space.barriers.load(saved)  # The actors' blockers depend on the walls.
    for fields in saved["actors"]:
        kind, summoner = game.kinds[fields["kind"]], room.actors.get(fields.get("summoner"))
        room.add(Actor(room, fields["id"], kind, fields["name"], fields["order"], fields.get("team"), summoner))
    for fields in saved["actors"]:
        room.actors[fields["id"]].load(fields)
    for actor in room.actors.values():
        room.sight.add(actor)
    for actor in room.actors.values():
        take_as_reported(actor)
        keep_awake_if_restless(actor)
        actor.wake_dirty()
    if room.space is not None:
        room.space.objects.load(saved["objects"])
        room.space.paths.load(saved.get("walks", []))
    room.scripts.load(saved)
    return room
