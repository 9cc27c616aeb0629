"""Generates random games with space, statuses and sight, and random commands for the example kits."""

import json
from functools import cache

from castline.game.read.document import read_document
from tests.support.games import KITS
from tests.support.generators.games import ACTORS, SKILLS, Dice, RandomGame
from tests.support.generators.terrain import add_terrain, wall_effect, zone_test

TAGS = ["fire", "ice"]
STATUSES = ["burn", "ward", "mark"]
TEAMS = ["red", "blue"]
FANS = [{}, {}, {"count": 2}, {"count": "min(hp / 2, 3)", "spread": 360}]
STEERING = ["move_x", "move_y", "left", "up"]


def _point(dice, reach):
    return [round(dice.uniform(-reach, reach), 2) for _ in range(2)]


def _spatial_command(dice, reach):
    return dice.choice(
        [
            *[{"do": "input", "input": dice.choice(STEERING), "value": dice.choice([0, 0, 1, -1, 0.4])}] * 6,
            {"do": "aim", "at": _point(dice, reach), "seen": dice.choice([0, None, 1e6])},
            {"do": "aim", "angle": dice.uniform(-400, 400)},
            {"do": "aim"},
            {"do": "go_to", "at": dice.choice([None, *[_point(dice, reach)] * 4])},
            {"do": "place", "at": _point(dice, reach)},
        ]
    )


class RandomCombat(RandomGame):
    """A random game with bodies, hits, statuses, reactions, projectiles and fog added."""

    _depth = 0

    def __init__(self, seed):
        super().__init__(seed)
        dice, skills = self.dice, self.data["skills"]
        self.data |= {
            "constants": {"wide": 1.25},
            "tables": {"by_hp": [0, 0.5, 1.5, 0.75, 1]},
            "tags": TAGS,
            "teams": dict.fromkeys(TEAMS),
            "cooldown_groups": {"shared": dice.choice([0.3, "hp / 20"])},
            "space": {
                "bounds": [[-5, -5], [5, 5]],
                "walls": [
                    {"line": [[-2, 1], [1, 2], [2, -1]]},
                    {"pillar": [-2, -2], "radius": 0.7},
                    {"box": [[3, -4], [4, -2]]},
                ],
                **dice.maybe(0.6, sight=lambda: dice.choice([2, 4, "hp / 2"])),
            },
            "statuses": {name: self._status() for name in STATUSES},
            "projectiles": {"shot": self._projectile()},
            "areas": {"pool": self._area()},
            "pickups": {"gem": self._pickup()},
        }
        add_terrain(self, dice)
        for spawn in self.data.get("room", {}).get("spawns", ()):
            around = {"at": [2, -2], "spread": 3} | dice.maybe(through_walls=dice.flag)
            spawn |= dice.choice([around, around, {"zone": "bend"}])
        if dice.random() < 0.3:
            self.data["statuses"]["mark"] = {"extends": "burn", "max_stacks": 2, "data": {"tint": "red"}}
        states = {
            name: [state["id"] for state in skill.get("states", [{"id": name}])] for name, skill in skills.items()
        }
        for skill in skills.values():
            self._add_combat_keys(skill, states)

    def _add_combat_keys(self, skill, states):
        dice = self.dice
        skill |= dice.maybe(
            0.3,
            next=lambda: {name: dice.choice(states[name]) for name in dice.sample(SKILLS, 2)},
            cancel=lambda: {
                "into": dice.sample(SKILLS, 3),
                "during": dice.choice(["windup", "active", "recovery"]),
                **dice.maybe(after=dice.seconds, **{"for": dice.seconds}),
            },
            cooldown_groups=lambda: "shared",
            cooldown_window=dice.seconds,
            speed=lambda: dice.choice([0.7, 2, "1 + hp / 9"]),
            recovery=lambda: "hp / 12",
            pace=lambda: 0.5,
            checks_reach=lambda: dice.choice(["start", "hold", "always"]),
            while_active=lambda: [{"status": dice.choice(STATUSES)}, {"stat": "flag", "add": 1}],
            while_windup=lambda: [{"status": dice.choice(STATUSES)}],
        )
        skill |= dice.maybe(0.15, breaks_when=self._conditions)
        skill |= dice.maybe(0.6, hit=self._hit, on_active=self._effects)
        ranged = {"range": self._size(3)}
        skill |= dice.choice(
            [{}, {}, {"aim": "movement"}, ranged | {"line_of_sight": dice.flag()}, ranged | {"aim": "point"}]
        )
        skill |= dice.choice([{}, {}, {"every": dice.period(), "on_pulse": [self.effect()]}])
        skill |= dice.choice([{}, {}, {"cooldown": 0.7, "charges": 2}, {"cooldown": 0, "rate": "2 + hp / 7"}])
        if "states" not in skill and dice.flag():
            holds = {"windup": "hold", "active": 0.2} if dice.flag() else {"active": "hold", "toggle": dice.flag()}
            skill |= holds | dice.maybe(min_hold=lambda: 0.2, max_hold=lambda: 0.7)

    def _stat(self):
        dice = self.dice
        if dice.random() > 0.25:
            return super()._stat()
        if dice.random() < 0.25:
            return zone_test(dice, self.reads_targets)
        steady = ["self.moving", "has(burn)", "has(fire, target)", "is(red)", "self.held", "self.amount", "source.hp"]
        theirs = ["target.moving", "target.has(ward)", "target.enemy"] * self.reads_targets
        return dice.choice(steady + theirs + ["target.distance", "self.angle", "self.x"] * (dice.random() < 0.1))

    def effect(self):
        dice = self.dice
        if dice.random() < 0.4:
            return super().effect()
        timed = {"for": dice.seconds}
        what = dice.choice(
            [
                *[{"stat": "hp", "add": dice.choice([-1, -2, 1, "-self.amount"])}] * 3,
                *[
                    {
                        "status": dice.choice(STATUSES),
                        **dice.maybe(0.3, stacks=lambda: dice.choice([2, -1]), strength=self._stat, **timed),
                    }
                ]
                * 3,
                {"cleanse": dice.choice(["any", "fire", "ward"])},
                {dice.choice(["dash", "push", "pull"]): 1.5, **dice.maybe(**timed, through_bodies=dice.flag)},
                {"launch": "shot", "turn": dice.choice([0, "random() * 30"]), **dice.choice(FANS)},
                {"area": "pool"},
                dice.choice([{"blink": dice.choice([1.5, "hp"])}, {"drop": "gem"}]),
                wall_effect(dice),
                {"emit": "noise", "data": {"loud": "hp"}, "text": {"sound": "clang"}},
            ]
        )
        if self._depth < 2 and dice.random() < 0.1:
            what = {"hit": self._hit()}
        elif self._depth < 2 and dice.random() < 0.1:
            what = {"one_of": self._chances()}
        return what | dice.maybe(
            0.4, to=lambda: dice.choice(["target", "source", "self"]), tags=lambda: dice.choice(TAGS)
        )

    def _chances(self):
        self._depth += 1
        chances = [{"weight": weight, "effects": self._effects()} for weight in (1, self._stat())]
        self._depth -= 1
        return chances

    def _size(self, usual):
        """Return a size that is usually a plain number, and otherwise reads a constant, a table or stats."""
        varying = [f"{usual} * by_hp[hp]", f"{usual} * wide + flag", f"{usual} - {self._stat()}", f"{usual} * wide"]
        return self.dice.choice(varying) if self.dice.random() < 0.4 else usual

    def _blow(self):
        dice = self.dice
        self._depth += 1
        effects = [self.effect(), *self._effects()]
        self._depth -= 1
        return {"effects": effects} | dice.maybe(
            0.3,
            hits=lambda: dice.choice(["allies", "others", "everyone", "target"]),
            max_victims=lambda: 2,
            prefer=lambda: "target.hp",
            tags=lambda: "fire",
            through_walls=self.dice.flag,
            chain=lambda: {"jumps": dice.choice([1, "hp / 2"]), "within": self._size(4)},
        )

    def _hit(self):
        size = self._size
        cone, box = {"radius": size(5), "angle": size(120)}, {"length": size(5), "width": size(2)}
        shapes = [{"circle": size(3)}, {"cone": cone}, {"box": box}, {"ray": size(9)}]
        return self.dice.choice(shapes) | self._blow() | self.dice.maybe(0.2, offset=lambda: size(1))

    def _on_end(self):
        """Return `on_end` effects for an object. They create no objects, which would multiply without end."""
        return [{"hit": {"circle": 2, "effects": [{"stat": "hp", "add": -1}, {"push": 1}]}}, {"stat": "mana", "add": 1}]

    def _without_objects(self, blow):
        """Return a copy in which effects that create objects are replaced, so that objects do not multiply."""
        if isinstance(blow, list):
            return [self._without_objects(part) for part in blow]
        if not isinstance(blow, dict):
            return blow
        if "launch" in blow or "area" in blow:
            return {"emit": "x", "if": blow.get("turn", True)} | {
                key: blow[key] for key in ("to", "tags") if key in blow
            }
        return {key: self._without_objects(value) for key, value in blow.items()}

    def _projectile(self):
        dice = self.dice
        flight = {"speed": self._size(dice.choice([3, 40])), "range": self._size(6), "radius": dice.choice([0, 0.5])}
        keys = flight | self._without_objects(self._blow()) | dice.maybe(homing=lambda: 300, on_end=self._on_end)
        return keys if keys.get("through_walls") else keys | dice.maybe(bounces=lambda: 2)

    def _pickup(self):
        dice = self.dice
        placed = {"at": [[0, -1], [3, 2]]} | dice.maybe(0.7, after=dice.seconds, respawn=dice.seconds)
        effects = [{"stat": "hp", "add": 1}, {"status": dice.choice(STATUSES)}]
        return (
            {"effects": effects, "for": dice.choice([1, 3])}
            | dice.choice([{}, placed])
            | dice.maybe(**{"if": self._condition})
        )

    def _area(self):
        dice = self.dice
        timing = dice.maybe(0.6, after=dice.seconds, every=dice.period, on_end=self._on_end, **{"for": dice.seconds})
        return self._without_objects(self._hit()) | timing

    def _reaction(self):
        dice = self.dice
        trigger = dice.choice(
            [
                {"hit_by": "any"},
                {"hit_by": "any", "reflect": True},
                *({key: "hp", "multiply": 0.5} for key in ("damaged", "healed", "damages", "heals")),
            ]
        )
        charges = [
            {"effects": [{"status": dice.choice(STATUSES), "stacks": -1}, *self._effects()]},
            {"if": "mana > 8", "effects": [*self._effects(), {"stat": "mana", "add": -2}]},
        ]
        keys = dice.maybe(0.4, cancel=dice.flag, effects=self._effects, **{"if": self._condition})
        return trigger | self._without_objects(keys | dice.choice([{}, {}, *charges]))

    def _status(self):
        dice = self.dice
        quiet = [{"stat": "hp", "add": "-self.stacks"}, {"to": "source", "stat": "mana", "add": "source.hp"}]
        return dice.choice([{}, {"every": dice.period(), "on_pulse": quiet}]) | dice.maybe(
            tags=lambda: dice.choice(TAGS),
            stacking=lambda: dice.choice(["per_source", "strongest", "separate"]),
            max_stacks=lambda: 3,
            modifiers=lambda: [{"stat": dice.choice(["flag", "pace", "vigour"]), "add": "self.stacks * self.strength"}],
            immune=lambda: dice.choice(["ice", "mark"]),
            shield=lambda: {"stat": "hp", "amount": 2},
            reactions=lambda: [self._reaction()],
            on_start=lambda: [*quiet, {"push": 1}],
            on_end=lambda: dice.choice([quiet, self._on_end()]),
            **{"for": dice.seconds},
        )

    def _rule(self):
        dice = self.dice
        moves = [{"approach": self._size(1)}, {"retreat": self._size(3)}, {"go_to": _point(dice, 4)}]
        moves += [{"go_to": "home"}, {"approach": 0.5, "leash": 3}]
        moves += [{"patrol": [_point(dice, 4) for _ in range(3)], "wait": dice.choice([0, 0.2])}]
        rule = super()._rule() | dice.maybe(target=lambda: dice.choice(["enemy", "ally"]), within=lambda: 4)
        return rule if dice.flag() else rule | {"skill": None, "pathfinding": dice.random() < 0.8} | dice.choice(moves)

    def _kind(self):
        dice, kind = self.dice, super()._kind()
        regen = {"add": dice.choice([1, -1, "flag"]), "every": dice.period(), "after": dice.seconds()}
        kind["stats"] |= {
            "vigour": 0,
            "hp": {"start": 5, "min": 0, "max": dice.choice([9, "9 + vigour"]), "announce": True},
            "mana": {"start": 12, "min": 0, "max": 20, "private": True, "announce": True, "regen": regen},
        }
        body = {"speed": dice.choice([3, "hp / 2"]), "at": [[0, 0], [3, 3]], "moves_with": "legs", "turns_with": "head"}
        kind["body"] = body | dice.maybe(0.3, locks_on=dice.flag, intangible=lambda: "flag > 1", detects=lambda: 1)
        if dice.random() < 0.6:
            kind["body"]["solid"] = dice.choice([True, True, "not has(ward)"])
            kind["body"] |= dice.maybe(0.3, mass=lambda: 3, passes_allies=dice.flag)
        return kind | dice.maybe(
            hidden=lambda: dice.choice(["has(ward)", "flag and not self.moving"]),
            reactions=lambda: [self._reaction()],
            team=lambda: dice.choice(TEAMS),
        )

    def _command(self, actors):
        if self.dice.random() < 0.3:
            return {"actor": self.dice.choice(actors), **_spatial_command(self.dice, 5)}
        if self.dice.random() < 0.01:
            return {"do": "respawn", "actor": self.dice.choice(actors)}
        command = super()._command(actors)
        return (
            command | self.dice.maybe(0.3, at=lambda: _point(self.dice, 5))
            if command["do"] in ("use", "spawn")
            else command
        )


@cache
def _kit_text(path):
    data = read_document(path).data
    return json.dumps({**data, "code": str(path.with_name(data["code"]))} if "code" in data else data)


class KitGame:
    """An example kit with its bots, and players who spawn among the bots and press keys at random."""

    def __init__(self, seed):
        self.dice = Dice(seed)
        self.data = json.loads(_kit_text(list(KITS.values())[seed % len(KITS)]))
        self._player = next(iter(self.data["actors"].values()))

    def commands(self, ticks, actors=ACTORS):
        dice, bots = self.dice, [name for name, kind in self.data["actors"].items() if "ai" in kind]
        teams = [name for name, team in self.data.get("teams", {}).items() if team.get("joinable", True)] or [None]
        first = [{"do": "join", "actor": actor, "at": _point(dice, 5)} for actor in ACTORS]
        for number, kind in enumerate(bots * 2):
            team = None if self.data["actors"][kind].get("team") else teams[number // len(bots) % len(teams)]
            first.append({"do": "spawn", "actor": f"bot{number}", "kind": kind, "team": team, "at": _point(dice, 7)})
        everyone = [command["actor"] for command in first]
        return [first, *(dice.several(lambda: self._command(actors, everyone), 2) for _ in range(ticks - 1))]

    def _command(self, actors, everyone):
        dice = self.dice
        press = {"do": "input", "input": dice.choice(list(self._player["actions"])), "value": dice.choice([0, 1])}
        use = {"do": "use", "skill": dice.choice(self._player["skills"]), "at": _point(dice, 9)}
        target = {"do": "target", "target": dice.choice(everyone)}
        command = dice.choice([press, press, use, target, _spatial_command(dice, 12)])
        return {"actor": dice.choice(actors), **({"do": "respawn"} if dice.random() < 0.01 else command)}
