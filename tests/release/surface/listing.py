"""Lists the public surface of Castline, one name to a line: `python -m tests.release.surface.listing TREE FILE`.

A line begins with the part that it belongs to, such as `cli`. Most lines name something that a user may rely on, and
must stay. A line of the form `X requires Y` names something that a user must supply, so it may go, but an existing X
must not gain one.
"""

import sys
from pathlib import Path

from tests.release.surface import clients, python, server

# Each lister takes the tree with the clients' source, and the tree with the games and scenarios to try the server on.
LISTERS = {
    "python": lambda source, games: python.names(),
    "cli": lambda source, games: server.commands(),
    "game-file": lambda source, games: server.game_file_keys(),
    "rest": lambda source, games: server.routes(games),
    "event": lambda source, games: server.events(games),
    "typescript": lambda source, games: clients.typescript(source),
    "csharp": lambda source, games: clients.csharp(source),
    "godot": lambda source, games: clients.godot(source),
}


def surface(part, source, games):
    return {f"{part} {line}" for line in LISTERS[part](source, games)}


def broken_promises(before, now):
    """Return the lines that have gone, and the requirements that have been added to what was already there."""
    gone = [f"gone: {line}" for line in before - now if " requires " not in line]
    # A key of a game file that took no map before may gain a form that is a map, with required keys of its own.
    maps = {line.rpartition(".")[0] for line in before}
    bound = {line for line in before if not line.startswith("game-file ") or line in maps}
    demands = [f"new: {line}" for line in now - before if line.partition(" requires ")[0] in bound]
    return sorted(gone + demands)


if __name__ == "__main__":
    tree, file = map(Path, sys.argv[1:])
    lines = sorted(line for part in LISTERS for line in surface(part, tree, tree))
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
