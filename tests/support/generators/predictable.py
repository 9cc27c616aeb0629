"""Generates random games that use everything that a client predicts and nothing else, and a player's commands."""

from tests.support.generators.clips import add_mixing
from tests.support.generators.games import INPUTS, KINDS, SKILLS, RandomGame

STATUSES = ["haste", "focus"]
STEERING = ["move_x", "move_y", "left", "up"]
_STATS = ["hp", "mana", "flag", "pace"]


class PredictableGame(RandomGame):
    """A random game in which only the player's own commands decide what the player's actor does."""

    def __init__(self, seed):
        self._has_space = seed % 4 != 3
        self._has_walls = seed % 4 != 2  # A client finds no way round walls, so only a game without them has `go_to`.
        super().__init__(2 * seed)  # A game with an even seed has no code.
        dice, data = self.dice, self.data
        data |= {
            "tables": {"by_hp": [0, 0.5, 1.5, 0.75, 1]},
            "tags": ["buff"],
            "cooldown_groups": {"shared": dice.choice([0.3, "hp / 20"])},
            "statuses": {name: self._status(name) for name in STATUSES},
        }
        if self._has_space:
            walls = [{"line": [[-2, 1], [1, 2], [2, -1]]}, {"pillar": [-2, -2], "radius": 0.7}]
            data["space"] = {"bounds": [[-5, -5], [5, 5]], "walls": walls * self._has_walls}
            data["projectiles"] = {"shot": {"speed": dice.choice([9, "2 + hp"]), "range": "1 + by_hp[hp]"}}
        steps = {name: [state["id"] for state in skill.get("states", [])] for name, skill in data["skills"].items()}
        for skill in data["skills"].values():
            self._add_keys(skill, steps)

    def _add_keys(self, skill, steps):
        dice = self.dice
        window = {"during": lambda: dice.choice(["windup", "active"]), "after": dice.seconds, "for": dice.seconds}
        skill |= dice.maybe(
            0.35,
            next=lambda: {name: dice.choice(steps[name] or [name]) for name in dice.sample(SKILLS, 3)},
            cancel=lambda: [{"into": dice.sample(SKILLS, 3), **dice.maybe(**window)} for _ in range(2)],
            cooldown_groups=lambda: "shared",
            cooldown_window=dice.seconds,
            speed=lambda: dice.choice([0.7, 2, "1 + hp / 9"]),
            recovery=lambda: "hp / 12",
            while_active=lambda: [{"status": "focus"}, {"stat": "pace", "multiply": 2}],
            while_windup=lambda: [{"stat": "flag", "add": 1}],
            on_active=self._effects,
        )
        skill |= dice.maybe(0.15, breaks_when=self._conditions)
        skill |= dice.choice([{}, {}, {"every": dice.period(), "on_pulse": [self.effect()]}])
        skill |= dice.choice([{}, {}, {"cooldown": 0.7, "charges": 2}, {"cooldown": 0, "rate": "2 + hp / 7"}])
        if "states" not in skill and dice.flag():
            holds = {"windup": "hold", "active": 0.2} if dice.flag() else {"active": "hold", "toggle": dice.flag()}
            skill |= holds | dice.maybe(min_hold=lambda: 0.2, max_hold=lambda: 0.7)
        if self._has_space:
            ranged = {"range": dice.choice([3, "hp"]), "checks_reach": "start"}
            skill |= dice.choice([{}, {}, {"aim": "movement"}, ranged, ranged | {"aim": "point"}])
            skill |= dice.maybe(pace=lambda: 0.5)

    def _status(self, name):
        """Return a status. Runs hold `focus`, and a client does not evaluate its modifiers again when one lets go."""
        dice = self.dice
        modifier = {"stat": "pace", "add": "self.strength * self.stacks + pace"}
        varying = {"max_stacks": 2, "modifiers": [modifier | dice.maybe(0.3, **{"if": lambda: "mana > 9"})]}
        return (varying if name == "haste" else {"modifiers": [{"stat": "hp", "multiply": 1.5}]}) | dice.maybe(
            tags=lambda: "buff",
            stacking=lambda: dice.choice(["per_source", "separate"]),
            renewal=lambda: "keep_best",
            **{"for": lambda: dice.choice([0.2, 0.7])},
        )

    def _stat(self):
        others = ["casting", "has(haste)", "has(buff)", "by_hp[hp]", "abs(floor(-mana / 5))", "min(hp, max(mana, 3))"]
        return self.dice.choice([*_STATS, *_STATS, *others, *["self.moving", "self.velocity"] * self._has_space])

    def _condition(self):
        forms = ["{}", "not {}", "{} > 2", "{} <= 5", "{} and not {}", "1 < {} != {}", "{} == 1 or {} >= 4"]
        return self.dice.choice(forms).format(self._stat(), self._stat())

    def effect(self):
        dice = self.dice
        amount = dice.choice([1, -1, -3, 0.5, f"{self._stat()} - 1", "self.held * 3"])
        stat, timed = {"stat": dice.choice(_STATS)}, {"for": dice.seconds()}
        effects = [
            stat | {dice.choice(["add", "set", "multiply"]): amount},
            stat | {dice.choice(["add", "multiply"]): amount} | timed | dice.maybe(tags=lambda: "buff"),
            {"stat": "stun", "add": 1} | timed,
            {"status": dice.choice(STATUSES)} | dice.maybe(0.3, strength=lambda: 2, **{"for": dice.seconds}),
            {"cleanse": dice.choice(["any", "buff", "haste"])},
        ]
        if self._has_space:
            shove = {dice.choice(["dash", "dash", "push"]): dice.choice([1.5, "hp / 2"])} | dice.maybe(
                **{"for": dice.seconds}
            )
            effects += [shove, shove, {"blink": 2.5}]
            if dice.random() < 0.2:
                fan = dice.choice([{}, {}, {"count": "hp / 2"}, {"count": 2, "spread": dice.choice([40, 360])}])
                launch = {"launch": "shot", "turn": dice.choice([0, "hp * 5"])} | fan
                return launch | dice.maybe(**{"if": lambda: "hp > 3"})
        return dice.choice(effects) | dice.maybe(0.2, **{"if": self._condition})

    def _asset(self, name):
        self.has_mixing = False
        asset = super()._asset(name)
        if self.dice.flag():
            asset = add_mixing(asset, lambda: "mood", self.dice)
            for layer in asset["layers"]:
                for clip in layer["clips"].values():
                    clip.pop("blend", None)
        return asset

    def _kind(self):
        dice, kind = self.dice, super()._kind()
        regen = {"add": dice.choice([1, 2, -1, "flag"]), "every": dice.period(), "after": dice.seconds()}
        kind["stats"] |= {"mana": {"start": 12, "min": 0, "max": 14, "regen": regen}, "pace": 0, "mood": 1}
        kind["activators"]["repeat"] = kind["counters"] = []
        kind.pop("dies_when", None)
        if self._has_space:
            speed = dice.choice([3, "2 + pace", "hp / 2"])
            kind["body"] = {"speed": speed, "moves_with": "legs", "turns_with": "head", "locks_on": dice.flag()}
        return kind

    def commands(self, ticks):
        """Return a list of commands for each tick. Now and then one of them is not the player's, such as a stun."""
        dice, places = self.dice, {"ana": [0, 0], "bo": [3, 3]}
        spawns = [
            {"do": "spawn", "actor": actor, "kind": dice.choice(KINDS)} | ({"at": at} if self._has_space else {})
            for actor, at in places.items()
        ]
        plan = [spawns]
        while len(plan) < ticks:
            busy = dice.choice([0.1, 0.4, 0.8])
            for _ in range(dice.randint(3, 20)):
                plan.append(dice.several(self._players_command, 3) if dice.random() < busy else [])
            plan[-1] += dice.some([self._interference()])
        return [[{"actor": "ana"} | command for command in commands] for commands in plan[:ticks]]

    def _players_command(self):
        dice = self.dice
        point = [round(dice.uniform(-6, 6), 2) for _ in range(2)]
        aimed = dice.maybe(0.3, target=lambda: "bo", **({"at": lambda: point} if self._has_space else {}))
        commands = [
            *[{"do": "input", "input": dice.choice(INPUTS), "value": dice.choice([0, 0, 1, 1, -0.5])}] * 6,
            *[{"do": "use", "skill": dice.choice(SKILLS), **aimed}] * 5,
            *[{"do": "stop", "skill": dice.choice(SKILLS)}] * 2,
            {"do": "target", "target": dice.choice(["bo", "bo", None])},
        ]
        if self._has_space:
            commands += [{"do": "input", "input": dice.choice(STEERING), "value": dice.choice([0, 0, 1, -1, 0.4])}] * 4
            commands.append({"do": "aim", **dice.choice([{}, {"at": point}, {"angle": dice.randint(-400, 400)}])})
        if not self._has_walls:
            commands += [{"do": "go_to", "at": dice.choice([None, *[[value / 2 for value in point]] * 4])}] * 2
        return dice.choice(commands)

    def _interference(self):
        dice = self.dice
        return dice.choice(
            [
                *[{"do": "apply", "effects": [{"stat": "stun", "add": 1, "for": 0.3}]}] * 3,
                *[{"do": "set_stats", "stats": {"hp": dice.randint(1, 9), "mana": dice.choice([0, 12]), "flag": 0}}]
                * 4,
                {"do": dice.choice(["add_skill", "remove_skill"]), "skill": dice.choice(SKILLS)},
                {"do": "configure", **self._settings()},
                {"do": dice.choice(["interrupt", "release_inputs"])},
            ]
        )
