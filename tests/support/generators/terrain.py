"""Generates the doors, zones and raised walls of a random game."""

ZONES = ["well", "strip", "bend"]


def add_terrain(game, dice):
    """Add zones, and sometimes doors and walls that block sight, to the space of a `RandomCombat`."""
    space = game.data["space"]
    shapes = [
        {"circle": 2, "at": [1, 1]},
        {"box": [[-1.02, -5], [-1, 5]]},
        {"polygon": [[-4, -4], [4, -4], [4, 0], [2, 0], [2, -2], [-4, -2]]},
    ]
    # These effects move no body, so that zones do not set each other off for ever.
    given = [
        {"status": "ward"},
        {"cleanse": "ward"},
        {"stat": "hp", "add": -1},
        {"stat": "flag", "add": 1},
        {"emit": "z"},
    ]
    space["zones"] = {
        name: shape | dice.maybe(0.4, on_enter=lambda: dice.sample(given, 2), on_exit=lambda: dice.sample(given, 2))
        for name, shape in zip(ZONES, shapes, strict=True)
    }
    kind = next(iter(game.data["actors"]))
    conditions = [
        f"count({kind}, in(well))",
        f"count({kind}, hp < 5 or self.moving) < 2",
        "floor(room.time) == 2 * floor(room.time / 2)",
        "random() < 0.9",
    ]
    doors = [
        {"line": [[0, -5], [0, 1.6]], "name": "gate"},
        {"box": [[-4.5, 2], [-1, 4]]},
        {"pillar": [3, 3], "radius": 1},
    ]
    for door in dice.sample(doors, dice.choice([0, 0, 1, 3])):
        space["walls"].append(door | {"while": dice.choice(conditions)} | dice.maybe(0.3, see_through=dice.flag))
    game.data["teams"]["red"] = {"spawn_points": [{"if": conditions[2], "at": [[-3, 3], [0, -3]], "facing": 90}]}
    space |= dice.maybe(0.25, walls_block_sight=lambda: True)


def zone_test(dice, reads_targets):
    """Return a part of a condition that waits on a zone."""
    zone = dice.choice(ZONES)
    counts = [
        f"count(red, in({zone}))",
        f"count(blue, in({zone}) and hp > 4 and not has(ward))",
        f"count(players, in({zone}))",
    ]
    return dice.choice([f"in({zone})", *counts, *[f"target.in({zone})"] * reads_targets])


def wall_effect(dice):
    shape = dice.maybe(0.4, radius=lambda: 0.3, offset=lambda: "hp / 4", turn=lambda: 60, see_through=dice.flag)
    return {"wall": {"length": dice.choice([2, "hp"]), **shape}, "for": dice.choice([0.2, 1])}
