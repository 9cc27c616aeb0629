"""Generates random games and commands from a seed, for the property tests.

The games have few names and short durations, so that their rules interact often. A seed with an odd number also gives
game code, scripts, bots and a match.
"""

import os
import random
from pathlib import Path

from castline.game.expressions.fractions import read_fraction
from tests.support.generators.clips import add_mixing

SEEDS = range(int(os.environ.get("CASTLINE_TEST_SEEDS", "6")))
CHAOS = str(Path(__file__).with_name("chaos.py"))

STATS = ["hp", "mana", "stun", "flag"]
VARIABLES = ["pace", "mood"]
CHANNELS = ["arms", "legs", "head"]
SKILLS = ["a", "b", "c", "d", "e"]
ACTIONS = ["one", "two", "three"]
INPUTS = ["x", "y", "z"]
CLIPS = ["idle", "walk", "hit", "fall"]
LAYERS = ["base", "top"]
ASSETS = ["first", "second"]
KINDS = ["hero", "beast"]
ACTORS = ["ana", "bo", "cy"]


class Dice(random.Random):
    """A seeded random source, with helpers for building parts of a game file."""

    def some(self, items, most=None):
        """Return a random subset of the items, with no more than `most` of them."""
        return self.sample(items, self.randint(0, len(items) if most is None else most))

    def several(self, make, most):
        return [make() for _ in range(self.randint(0, most))]

    def maybe(self, chance=0.5, **makers):
        """Return a dict that has each key with this chance. A key's value comes from calling its maker."""
        return {key: make() for key, make in makers.items() if self.random() < chance}

    def seconds(self):
        return self.choice([0, 0, 0.05, 0.1, 0.2, 0.25, 0.3, 0.5, 0.7, 1.3])

    def period(self):
        return self.choice([0.03, 0.1, "1/4", 0.7, 1.1])

    def flag(self):
        return self.random() < 0.5


class RandomGame:
    """One random game with no space. `data` is its game file."""

    def __init__(self, seed):
        self.has_mixing = seed % 5 in (1, 3)
        self.dice = dice = Dice(seed)
        self.reads_targets = dice.flag()
        self.has_code = seed % 2 == 1
        self.is_restless = seed % 8 == 1
        self.data = {
            "format": dice.choice([1, 2]),
            "name": f"random {seed}",
            "tick_rate": dice.choice([7, 10, 10, 30]),
            "channels": CHANNELS,
            "skills": {name: self._skill() for name in SKILLS},
            "controllers": {name: self._asset(name) for name in ASSETS},
            "actors": {name: self._kind() for name in KINDS},
        }
        if self.has_code:
            self._add_match()

    def _add_match(self):
        dice = self.dice
        for skill in self.data["skills"].values():
            skill |= dice.maybe(0.3, script=self._step)
            if "script" in skill and dice.flag():
                skill["active"] = "script"
        for kind in self.data["actors"].values():
            kind |= dice.maybe(
                0.4,
                scripts=lambda: [self._step()],
                ai=lambda: dice.several(self._rule, 3),
                respawn=lambda: {"when": "hp < 1", "after": dice.seconds()},
                despawn=lambda: {"when": "flag > 2", "after": dice.seconds()},
            )
        spawn = {"kind": "beast", "after": 1, "every": 1.5, "if": "count(beast) < 2", "effects": self._effects()}
        rival = {"when": "room.time > 15 and 2 < room.score < 5", "outcome": "won", "priority": dice.choice([0, 1])}
        self.data |= {
            "code": CHAOS,
            "scripts": {"routine": [{"wait": 0.1}, "Busy", {"apply": self._effects()}]},
            "room": {
                "variables": {"score": {"max": 9}},
                "scripts": ["Busy"],
                "spawns": dice.some([spawn]),
                "ends_when": dice.some(["room.time > 15 and room.score == 3", rival]),
                **dice.maybe(ties=lambda: dice.choice(["first", "draw"])),
            },
        }

    def _step(self):
        dice = self.dice
        ready = [{"wait": dice.seconds()}, {"press": "y"}, {"set_clip": {"layer": "base", "clip": "hit"}}]
        return dice.choice(["Busy", "Both", "routine", ready, {"parallel": [*ready, {"apply": self._effects()}]}])

    def _rule(self):
        dice = self.dice
        return {
            "skill": dice.choice(SKILLS),
            "target": dice.choice(["any", "hero", "self", "current"]),
            **dice.maybe(when=self._condition, prefer=self._stat, every=dice.period, hold=dice.seconds),
        }

    def commands(self, ticks, actors=ACTORS):
        """Return a list of commands for each tick. Some stretches have none, so that actors fall asleep."""
        dice = self.dice
        plan = [[{"do": "spawn", "actor": actor, "kind": dice.choice(KINDS)} for actor in ACTORS]]
        while len(plan) < ticks:
            busy = dice.choice([0, 0.1, 0.4, 0.8])
            for _ in range(dice.randint(3, 20)):
                plan.append(dice.several(lambda: self._command(actors), 5) if dice.random() < busy else [])
        return plan[:ticks]

    def _stat(self):
        if self.has_code and self.dice.random() < 0.15:
            changing = ["(random() * 4)", "room.time", "count(hero, hp > 4)", "room.players"]
            return self.dice.choice(changing) if self.is_restless else "room.score"
        prefix = "target." if self.reads_targets and self.dice.random() < 0.4 else ""
        return prefix + self.dice.choice([*STATS, *VARIABLES, "casting"])

    def _condition(self):
        form = self.dice.choice(["{}", "not {}", "{} > 2", "{} < 5", "{} and not {}", "{} > {}", "{} or target"])
        return form.format(self._stat(), self._stat())

    def _conditions(self):
        """Return a plain condition, or sometimes that condition behind another, each with a message."""
        condition = self._condition()
        if "not" not in condition:
            return condition
        return [{"condition": "not casting", "message": "busy"}, {"condition": condition, "message": condition}]

    def effect(self):
        dice = self.dice
        amount = dice.choice([1, 1, -1, -3, 0.5, 0, f"{self._stat()} - 1"])
        timed = {"for": dice.seconds()}
        what = dice.choice(
            [
                {"add": amount},
                {"set": amount},
                {"multiply": amount},
                {"add": amount, **timed},
                {"add": amount, **timed},
                {"multiply": amount, **timed},
                {"add": amount, "every": dice.period(), **timed},
            ]
        )
        if self.has_code and dice.random() < 0.1:
            return {"to": "room", "stat": "score", "set": "floor(random() * 6)"}
        stat = dice.choice(STATS + VARIABLES)
        what = {"add": 1, **timed} if stat == "stun" else what
        what |= {} if "for" in what else dice.maybe(0.3, revives=lambda: True)
        return {
            "stat": stat,
            **what,
            **dice.maybe(0.4, to=lambda: "target"),
            **dice.maybe(0.2, **{"if": self._condition}),
        }

    def _effects(self):
        return self.dice.several(self.effect, 2)

    def _state(self, chance):
        dice = self.dice
        return {
            **dice.maybe(
                chance,
                windup=dice.seconds,
                active=lambda: dice.choice(["hold", dice.seconds(), dice.seconds()]),
                recovery=dice.seconds,
                occupies=lambda: dice.some(CHANNELS, 2),
                on_conflict=lambda: dice.choice(["deny", "queue", "queue", "preempt"]),
                priority=lambda: dice.randint(0, 2),
                queue_window=dice.seconds,
                input_buffer=dice.seconds,
                combo_window=dice.seconds,
                interruptible_transition=dice.flag,
                animation=lambda: {
                    "layer": dice.choice(LAYERS),
                    "clip": dice.choice(CLIPS),
                    "fade": dice.seconds(),
                    **dice.maybe(0.2, controller=lambda: "face"),
                },
            ),
            **dice.maybe(
                chance / 3,
                cost=lambda: {"mana": dice.choice([1, 2, self._stat()])},
                requires=self._conditions,
                while_casting=lambda: [{"stat": dice.choice(["flag", "pace", "hp"]), "add": 1}],
                on_start=self._effects,
                on_active=self._effects,
                on_end=self._effects,
                on_interrupt=self._effects,
            ),
        }

    def _skill(self):
        dice = self.dice
        return self._state(0.8) | dice.maybe(
            0.4,
            cooldown=dice.seconds,
            ignores=lambda: ["stun"],
            auto_repeat=lambda: True,
            states=lambda: [{"id": f"step{index}", **self._state(0.25)} for index in range(dice.randint(2, 3))],
        )

    def _transition(self):
        dice = self.dice
        source = dice.choice([*CLIPS, *CLIPS, "any"])
        return {
            "from": source,
            "to": dice.choice([*CLIPS * 4, "exit"]),
            **dice.maybe(0.7, when=self._condition, duration=dice.seconds, interruptible=dice.flag),
            **dice.maybe(0.3, offset=dice.seconds),
            **(
                {"when": f"{self._stat()} > 2"}
                if source == "any"
                else dice.maybe(0.6, exit_time=lambda: dice.choice([0, 0.3, 0.5, 1, 1, 2.5]))
            ),
        }

    def _asset(self, name):
        dice = self.dice
        layers = [
            {
                "name": layer,
                "clips": {
                    clip: {"length": dice.seconds(), "loop": dice.flag(), "speed": dice.choice([1, 1, 1, 0.5, 2, 0])}
                    for clip in CLIPS
                },
                "transitions": dice.several(self._transition, 8),
            }
            for layer in LAYERS[: dice.randint(1 + self.has_code, 2)]
        ]
        asset = {"variables": dict.fromkeys(VARIABLES[: ASSETS.index(name) + 1], 0), "layers": layers}
        return add_mixing(asset, self._stat, dice) if self.has_mixing else asset

    def _settings(self):
        dice = self.dice
        return dice.maybe(
            0.35,
            fps=lambda: dice.choice([0, 1, 3, 4, 60]),
            speed=lambda: dice.choice([0.3, 1, 1.5, 5]),
            enabled=lambda: dice.random() < 0.7,
        )

    def _kind(self):
        dice = self.dice
        actions = {
            name: {
                "inputs": [own, *dice.some([other for other in INPUTS if other != own], 1)],
                **dice.maybe(0.4, states=lambda: {dice.choice(["stun", "flag"]): False}, stat=lambda: "pace"),
            }
            for name, own in zip(ACTIONS, INPUTS, strict=True)
        }
        return {
            "stats": {"hp": {"start": 5, "min": 0, "max": 9}, "mana": 12, "stun": 0, "flag": 0},
            "interrupt_stats": ["stun"],
            **dice.maybe(0.4, dies_when=lambda: dice.choice(["hp <= 0", "hp < 2 and not flag"])),
            "counters": dice.several(lambda: {"when": self._condition(), "effects": self._effects()}, 3),
            "actions": actions,
            "skills": dice.sample(SKILLS, 4),
            "activators": {
                "keys": {skill: dice.choice(ACTIONS) for skill in dice.some(SKILLS)},
                "slots": dice.some(ACTIONS),
                "buttons": SKILLS,
                "repeat": dice.several(
                    lambda: (
                        {"skill": dice.choice(SKILLS), "every": read_fraction(dice.period()) * 3}
                        | dice.maybe(stop_after=dice.seconds)
                    ),
                    1,
                ),
            },
            "controllers": {
                name: {"asset": dice.choice(ASSETS), **self._settings()}
                for name in ["body", "face"][: dice.randint(1 + self.has_code, 2)]
            },
        }

    def _command(self, actors):
        dice = self.dice
        skill, instance = {"skill": dice.choice(SKILLS)}, dice.maybe(instance=lambda: dice.choice(["", "ring"]))
        clip = {"layer": dice.choice(LAYERS), "clip": dice.choice(CLIPS)}
        weighted = {
            "input": (30, {"input": dice.choice(INPUTS), "value": dice.choice([0, 0, 0, 1, 1, -0.5])}),
            "use": (25, skill | dice.maybe(0.3, target=lambda: dice.choice(actors))),
            "stop": (8, skill),
            "target": (8, {"target": dice.choice([*actors, None])}),
            "apply": (6, {"effects": self._effects()}),
            "set_stats": (6, {"stats": {dice.choice(["hp", "mana", "flag", "pace"]): dice.choice([0, 0, 1, 3, 9])}}),
            "spawn": (6, {"kind": dice.choice(KINDS)}),
            "despawn": (1, {}),
            "rename": (1, {"name": skill["skill"].upper()}),
            "release_inputs": (1, {}),
            "interrupt": (2, {}),
            "add_skill": (4, skill | instance),
            "remove_skill": (3, skill | instance),
            "set_state": (3, clip | dice.maybe(playback_time=dice.seconds, transition_time=dice.seconds)),
            "set_controller": (1, {"asset": dice.choice([*ASSETS * 2, None])}),
            "configure": (2, self._settings()),
            "restart": (1, {}),
            "update": (2, {"force": dice.flag()}),
        }
        if self.has_code and dice.random() < 0.03:
            return {"do": "answer", **dice.choice([{"data": {"item": 1}}, {"error": "timeout"}])}
        if self.has_code:
            weighted |= {
                "run_script": (4, {"script": dice.choice(["Busy", "Listener", "routine"])}),
                "cancel_script": (1, {}),
                "message": (2, {"name": "poke"}),
                "respawn": (1, {}),
            }
        (name,) = dice.choices(list(weighted), [weight for weight, _ in weighted.values()])
        return {"do": name, "actor": dice.choice(actors), **weighted[name][1]}
