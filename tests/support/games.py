"""Helpers that build small games, and step a room through them tick by tick."""

from functools import cache
from pathlib import Path

from castline.game.loading import load_game
from castline.game.read.document import Document, read_document
from castline.sim.room import Room
from castline.sim.state.shown import actor_state

ROOT = Path(__file__).parents[2]
DUEL = ROOT / "examples" / "duel.yaml"
ARENA = ROOT / "examples" / "arena" / "game.yaml"
# In these kits a player fights from the first tick.
KITS = {name: ROOT / "examples" / name / "game.yaml" for name in ("souls", "moba", "shooter", "raid")}
DUNGEON = ROOT / "examples" / "dungeon" / "game.yaml"
VERSUS = ROOT / "examples" / "versus" / "game.yaml"
PAYLOAD = ROOT / "examples" / "payload" / "game.yaml"


@cache
def kit(name):
    return load_game(KITS[name]).game


def quick_versus(countdown=0.2, pause=0.2):
    """Load the versus kit with these seconds between its rounds."""
    phases = {"countdown": {"for": countdown}, "pause": {"for": pause}}
    return game_of(merged(read_document(VERSUS).data, {"room": {"phases": phases}}))


def game_of(data):
    return load_game(Document(Path("game.yaml"), data)).game


def duel():
    return load_game(DUEL).game


def hero_game(hero=None, **keys):
    """Return the data of a game that runs at ten ticks a second and has one kind, `hero`.

    `keys` are added to the top level, and `hero` to the kind. The kind has every skill unless `hero` lists its own.
    """
    kind = {"skills": list(keys.get("skills", ())), **(hero or {})}
    return {"format": 1, "name": "test", "tick_rate": 10, "actors": {"hero": kind}, **keys}


def zigzag(turns):
    """Return a space that is one long corridor, which runs up and down from (1, 1) to (2 * turns - 1, 1)."""
    walls = [{"line": [[2 * turn, turn % 2 * 2], [2 * turn, 4 + turn % 2 * 2]]} for turn in range(1, turns)]
    return {"bounds": [[0, 0], [2 * turns, 6]], "walls": walls}


def merged(base, more):
    """Lay `more` over `base`. Maps are merged at every depth, and any other value is replaced."""
    if not (isinstance(base, dict) and isinstance(more, dict)):
        return more
    return base | {key: merged(base.get(key), value) for key, value in more.items()}


def do(command, actor="ana", **fields):
    """Build a command, which is for the actor `ana` unless another is named."""
    return {"do": command, "actor": actor, **fields}


def turns_of_last_tick(room):
    """Return the tick and id of each actor that was awake on the tick that has just run."""
    return [(room.tick, actor.id) for actor in room.last_awake] if room.played == room.tick else []


class Play:
    """A room of a `hero_game`, in which the heroes `ana` and `bo` spawned on tick 0. It keeps every event."""

    def __init__(self, hero=None, *, limits=None, seed=0, **keys):
        self.room = Room(game_of(hero_game(hero, **keys)), seed, limits=limits)
        self.turns = []  # The tick and id of each actor that was awake on a tick run by `at`.
        self.events = self.room.step([do("spawn", kind="hero"), do("spawn", "bo", kind="hero")])

    def at(self, tick, *commands):
        """Run the room up to and including `tick`, and give the commands on that tick."""
        assert tick > self.room.tick
        while self.room.tick < tick:
            self.events += self.room.step(commands if self.room.tick == tick - 1 else ())
            self.turns += turns_of_last_tick(self.room)
        return self

    def seen(self, event, *fields, actor="ana", **where):
        """Return the tick and the named fields of each matching event. With no fields, return only the ticks."""
        where = {"event": event, "actor": actor, **where}
        found = [
            candidate for candidate in self.events if all(candidate.get(key) == value for key, value in where.items())
        ]
        return [
            (match["tick"], *(match.get(field) for field in fields)) if fields else match["tick"] for match in found
        ]

    def said(self, name=None):
        """Return the tick and name of each custom event. Given a name, return the tick and data of those events."""
        found = [event for event in self.events if event["event"] == "custom" and name in (None, event["name"])]
        return [(event["tick"], *(event["data"].values() if name else [event["name"]])) for event in found]

    def warnings(self):
        return [event["message"] for event in self.events if event["event"] == "warning"]

    def state(self, actor="ana"):
        return actor_state(self.room.actors[actor])

    def stat(self, name, actor="ana"):
        return self.state(actor)["stats"][name]

    def position(self, actor="ana"):
        body = self.state(actor)["body"]
        return body["x"], body["y"]

    def layer(self, index=0, controller="body"):
        return self.state()["controllers"][controller]["layers"][index]
