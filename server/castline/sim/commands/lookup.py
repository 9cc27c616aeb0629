"""Looks up the names in a command, and raises Refusal for a name that is unknown."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from castline.game.code.plain import NotPlain, plain_map
from castline.game.problems import listing, quote
from castline.game.specs.game import Kind
from castline.game.specs.space import Point
from castline.game.specs.zones import zone_meant
from castline.protocol.errors import Refusal
from castline.sim.actor import Actor
from castline.sim.room_base import RoomBase
from castline.sim.space.spawn_points import point_in_zone

_T = TypeVar("_T")


def find_actor(room: RoomBase, actor_id: str, viewer: Actor | None = None) -> Actor:
    """Return the actor with this id.

    An actor that `viewer` cannot see is refused in the same words as one that does not exist, so that a player cannot
    probe for hidden actors.
    """
    actor = room.actors.get(actor_id)
    if actor is None or (viewer is not None and not room.sight.sees(viewer.side, actor, viewer)):
        raise Refusal("unknown_actor", f"the room has no actor {quote(actor_id)}")
    return actor


def unknown(what: str, name: str, known: Collection[str]) -> Refusal:
    # The message suggests no nearest name. That search is slow, and a player could cause one with every message.
    return Refusal(f"unknown_{what}", f"unknown {what} {quote(name)}; {listing(known)}")


def find(what: str, name: str, known: Mapping[str, _T]) -> _T:
    if name not in known:
        raise unknown(what, name, known)
    return known[name]


def point_of(written: list[float] | None) -> Point | None:
    return None if written is None else (written[0], written[1])


def place_of(room: RoomBase, written: list[float] | str | None, actor_id: str, kind: Kind | None) -> Point | None:
    """Return an actor's point, which is given by its coordinates, by its name or by the name of a zone.

    Of a name's points, the least crowded is used.
    """
    if not isinstance(written, str):
        return point_of(written)
    named = {} if room.space is None else room.space.spec.points
    zones = {} if room.space is None else room.space.spec.zones.by_name
    if room.space is not None and written not in named and (zone := zone_meant(written, zones)) in zones:
        return point_in_zone(room.space, zone, kind.body.radius if kind and kind.body else 0.0, actor_id)
    if room.space is None or written not in named:
        raise Refusal("invalid", f"at: unknown point {quote(written)}; {listing(named)}")
    return room.space.crowds.emptiest(named[written])


def plain_field(field: str, data: dict[str, Any] | None) -> dict[str, Any]:
    """Return a copy of a command's field as plain data, or raise Refusal if it holds anything else."""
    try:
        return plain_map(data or {})
    except NotPlain as fault:
        raise Refusal("invalid", f"{field}: {fault}") from None
