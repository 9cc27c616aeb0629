"""Writes protocol/vectors/prediction.json from the server's own rules: `python -m tests.protocol.predicting`."""

import json

from castline.game.description import describe
from castline.host.replication.prediction import PredictionFeed
from castline.host.served_game import ServedGame
from castline.sim.room import Room
from tests.support.games import ROOT, game_of
from tests.support.generators.predictable import PredictableGame

PATH = ROOT / "protocol" / "vectors" / "prediction.json"
_PLAYERS_COMMANDS = ("input", "use", "stop", "aim", "target", "go_to")
_FIELDS = {
    "phase": ("skill", "state", "phase"),
    "clip": ("controller", "layer", "actionclip"),
    "clip_event": ("controller", "layer", "clip", "name"),
    "object": ("name", "x", "y", "vx", "vy", "facing", "ends"),
}


def _expected(events, actor):
    """Return the events of a tick that a predictor must give, in the predictor's own terms."""
    disabled = [controller.name for controller in actor.controllers if not controller.clock.enabled]
    for event in events:
        name = event["event"]
        if event.get("controller") in disabled:
            continue
        if name in _FIELDS and (event["actor"] == "ana" or event.get("change") == "made"):
            fields = {"clip" if field == "actionclip" else field: event[field] for field in _FIELDS[name]}
            yield {"event": "launch" if name == "object" else name, **fields}


def _motion(body):
    return {"x": body.x, "y": body.y, "vx": body.vx, "vy": body.vy, "facing": body.facing}


def record(source, plan):
    """Play the commands of `plan` in a game, and return what the player `ana` sends, is sent and should predict."""
    game, steps = game_of(source), []
    room, feed = Room(game), PredictionFeed(ServedGame(game))
    for commands in plan:
        events, actor = room.step(commands), room.actors["ana"]
        message = feed.next_message(actor, room.played == room.tick and actor in room.last_awake)
        step = {
            "commands": [
                {"type" if key == "do" else key: value for key, value in command.items() if key != "actor"}
                for command in commands
                if command["do"] in _PLAYERS_COMMANDS
            ],
            "interference": [command for command in commands if command["do"] not in _PLAYERS_COMMANDS],
            "message": message,
            "body": actor.body and _motion(actor.body),
            "events": list(_expected(events, actor)),
        }
        steps.append({key: value for key, value in step.items() if value})
    other = room.actors["bo"].body
    others = {"bo": {"x": other.x, "y": other.y, "radius": other.radius}} if other else {}
    return {
        "source": source,
        "walls": (describe(game)["space"] or {}).get("walls", []),
        "others": others,
        "steps": steps,
    }


def plan_of(case):
    """Return the commands of a recorded case, so that the case can be played again without its generator."""

    def for_room(command):
        return {"actor": "ana"} | {"do" if key == "type" else key: value for key, value in command.items()}

    return [[*map(for_room, step.get("commands", [])), *step.get("interference", [])] for step in case["steps"]]


def random_case(seed, ticks):
    game = PredictableGame(seed)
    return {"name": f"seed {seed}", **record(game.data, game.commands(ticks))}


if __name__ == "__main__":
    text = json.dumps({"format": 1, "cases": [random_case(seed, 120) for seed in range(12)]}, separators=(",", ":"))
    PATH.write_text(text.replace('{"name":"seed', '\n{"name":"seed') + "\n", encoding="utf-8")
