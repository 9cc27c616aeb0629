"""A snapshot restores every slot of every part of a room, unless the part's class lists the slot in `DERIVED`."""

import json
from collections import defaultdict
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from types import GetSetDescriptorType, MemberDescriptorType

import pytest

import castline.sim
from castline.sim.room import Room
from castline.sim.state.saving import load, save
from tests.support.games import Play, do, duel, game_of
from tests.support.generators.seeds import COMBAT_SEEDS, MATCH_SEEDS, game_for

PLAIN = (type(None), bool, int, float, str)


def is_part(value):
    return type(value).__module__.startswith("castline.sim.")


@cache
def slots_of(part_type):
    """Return the slots of a class. They are members in plain Python, and getters and setters when compiled."""
    kinds = (MemberDescriptorType, GetSetDescriptorType)
    found = (item for base in part_type.__mro__ for item in vars(base).items())
    return {name for name, slot in found if isinstance(slot, kinds) and not name.startswith("__")}


@cache
def derived_of(part_type):
    return {name for base in part_type.__mro__ for name in vars(base).get("DERIVED", ())}


def is_writable(part, name):
    """Tell a slot from a read-only property, which looks just like a slot once its class is compiled."""
    try:
        setattr(part, name, getattr(part, name))
    except AttributeError:
        return False
    return True


def in_key_order(mapping):
    """Return a map's items sorted by key. A key may be an actor, which sorts by its id."""
    return sorted(mapping.items(), key=lambda item: str(getattr(item[0], "id", item[0])))


class Comparison:
    """Walks rooms side by side with their loaded copies."""

    def __init__(self):
        self.lost = set()  # The slots that differed in a copy.
        self.seen = defaultdict(set)  # The values that each slot has had.
        self.types = set()

    def add(self, room, saved):
        self._compare(room, load(room.game, json.loads(json.dumps(saved))), "", set())
        return self

    def _compare(self, original, copy, slot, visited):
        if is_part(original) and type(copy) is type(original):
            self._compare_parts(original, copy, visited)
        elif isinstance(original, dict) and isinstance(copy, dict) and len(original) == len(copy):
            self._compare(in_key_order(original), in_key_order(copy), slot, visited)
        elif isinstance(original, list | tuple) and isinstance(copy, list | tuple) and len(original) == len(copy):
            for item, copied in zip(original, copy, strict=True):
                self._compare(item, copied, slot, visited)
        elif original != copy and (isinstance(original, (*PLAIN, dict, list, tuple)) or copy is None):
            self.lost.add(slot)

    def _compare_parts(self, original, copy, visited):
        if id(original) in visited:
            return
        visited.add(id(original))
        part_type = type(original)
        self.types.add(part_type)
        for name in slots_of(part_type) - derived_of(part_type):
            if not is_writable(copy, name):
                continue
            slot, value = f"{part_type.__name__}.{name}", getattr(original, name)
            if isinstance(value, PLAIN):
                self.seen[slot].add(value)
            elif isinstance(value, dict | list | tuple | set) and not value:
                self.seen[slot].add("empty")
            else:
                self.seen[slot] |= {"filled", "linked"}
            self._compare(value, getattr(copy, name), slot, visited)

    def unvaried(self):
        """Return the slots that were always empty or always had one value, which no comparison can vouch for."""
        return {slot for slot, values in self.seen.items() if len(values) < 2}


def room_after_a_reaction():
    """Return a room with what random games seldom have: a weaker status, and tagged effects from a reaction."""
    effects = [{"area": "pool"}, {"stat": "hp", "add": 1, "every": 1, "for": 9, "tags": "fire"}]
    effects.append({"stat": "hp", "add": 1, "for": 9, "tags": "fire"})
    thorns = {"stacking": "strongest", "reactions": [{"damaged": "hp", "effects": effects}]}
    hero, pool = {"body": {}, "stats": {"hp": 9}}, {"circle": 1, "for": 9}
    play = Play(hero, tags=["fire"], statuses={"thorns": thorns}, areas={"pool": pool})
    given = [{"status": "thorns"}, {"status": "thorns", "strength": 2}, {"stat": "hp", "add": -1}]
    return play.at(1, do("apply", effects=given)).room


def room_with_a_queue():
    """Return a room in which bots wait behind each other in a corridor, two share a closet, and two jostle."""
    body, walls = {"speed": 3, "solid": True}, [{"box": [[-9, -0.5], [9, 0.5]]}, {"box": [[0, 2], [1, 3]]}]
    play = Play({"body": body | {"at": [[0.5, 2.5]]}, "ai": [{"go_to": [8.5, 0.1]}]}, space={"walls": walls})
    play.at(1, *[do("spawn", f"bot{x}", kind="hero", at=[x, 0]) for x in (5, 6, 7, 8)])
    play.at(60, do("spawn", "cy", kind="hero", at=[-5, 0]), do("spawn", "di", kind="hero", at=[-3, 0]))
    play.at(
        61, do("go_to", "di", at=[-8, 0]), do("apply", "bot5", effects=[{"dash": 1, "for": 9, "through_bodies": True}])
    )
    return play.at(68).room


def room_after_a_reflection():
    """Return a room with a projectile that has been reflected, and an area whose chain has jumped."""
    coil = {"ray": 2, "for": 9, "chain": {"jumps": 1, "within": 2}}
    hero = {"body": {}, "reactions": [{"hit_by": "any", "reflect": True}]}
    play = Play(
        hero,
        projectiles={"shot": {"speed": 9, "range": 9}},
        areas={"coil": coil, "trap": {"circle": 3, "effects": [{"blink": 1}]}},
    )
    places = do("place", "bo", at=[2, 0]), do("spawn", "cy", kind="hero", at=[2, 2])
    return (
        play.at(1, *places, do("apply", effects=[{"launch": "shot"}, {"area": "coil"}]))
        .at(3, do("apply", effects=[{"area": "trap"}]))
        .at(4)
        .room
    )


def room_with_a_lost_target():
    """Return a room with a run whose target has gone behind a wall, and an area whose chain has jumped."""
    coil = {"circle": 3, "for": 9, "chain": {"jumps": 1, "within": 3}}
    keys = {"skills": {"zap": {"windup": 9}}, "areas": {"coil": coil}, "space": {"walls_block_sight": True}}
    play = Play({"body": {}}, **keys).at(1, do("place", "bo", at=[3, 0]), do("spawn", "cy", kind="hero", at=[5, 0]))
    play.at(2, do("use", skill="zap", target="bo"), do("apply", effects=[{"area": "coil"}]))
    return play.at(4, do("apply", effects=[{"wall": 9, "for": 9}])).room


def room_with_a_detour():
    """Return a room in which a bot has got stuck on a statue in a doorway, and is on its way round the wall."""
    actors = {
        "hero": {"body": {"solid": True}},
        "bot": {"body": {"solid": True, "speed": 2}, "ai": [{"go_to": [4, 0]}]},
    }
    space = {"walls": [{"line": [[0, side * 0.7], [0, side * 9]]} for side in (1, -1)]}
    play = Play(actors=actors, space=space, format=2)
    return play.at(1, do("despawn", "bo"), do("spawn", "rex", kind="bot", at=[-1, 0])).at(25).room


# The comparison takes long to make, so one worker runs all the tests that use it.
shares_the_comparison = pytest.mark.xdist_group("comparison")


@pytest.fixture(scope="module")
def comparison():
    comparison = Comparison()
    for seed in (*range(COMBAT_SEEDS[0], COMBAT_SEEDS[0] + 40), *range(MATCH_SEEDS[0], MATCH_SEEDS[0] + 12)):
        random_game = game_for(seed)
        room = Room(game_of(random_game.data), seed, max_actors=50 + seed % 2)
        for commands in random_game.commands(120):
            room.step(commands)
            if room.tick % 12 == 11:
                comparison.add(room, save(room))
    ended = Play().at(1, do("join", "cy", name="Cy"), {"do": "end", "private": {"loot": 1}}).room
    reacted = room_after_a_reaction()
    for room in (room_with_a_queue(), room_after_a_reflection(), room_with_a_lost_target(), room_with_a_detour()):
        comparison.add(room, save(room))
    return comparison.add(ended, save(ended)).add(reacted, save(reacted))


@shares_the_comparison
def test_every_slot_comes_back_from_a_snapshot_or_is_declared_as_derived(comparison):
    assert comparison.lost == set()


@shares_the_comparison
def test_the_sample_rooms_vary_every_slot_that_is_not_declared_as_derived(comparison):
    assert not comparison.unvaried(), f"vary or declare these: {sorted(comparison.unvaried())}"


@shares_the_comparison
def test_the_sample_rooms_reach_every_class_that_saves_itself(comparison):
    modules = [import_module(found.name) for found in walk_packages(castline.sim.__path__, "castline.sim.")]
    classes = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
    assert {part_type for part_type in classes if hasattr(part_type, "save")} <= comparison.types


@shares_the_comparison
def test_only_real_slots_are_declared_as_derived(comparison):
    assert [part_type for part_type in comparison.types if derived_of(part_type) - slots_of(part_type)] == []


def test_the_comparison_notices_a_slot_that_is_not_saved():
    room = Play({"stats": {"hp": {"start": 1, "max": 9, "regen": {"add": 1}}}}).room
    saved = save(room)
    del saved["actors"][0]["regens"]
    assert Comparison().add(room, saved).lost == {"Timers.regens"}


def test_a_save_of_another_version_is_refused():
    with pytest.raises(ValueError, match="saved as version 99"):
        load(duel(), {**save(Room(duel())), "version": 99})
