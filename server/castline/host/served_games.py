"""The games that a server gives to its new rooms. Each is known by the `name` in its game file.

A room keeps the game file that it began with. It also *follows* one of the served games, which gives the room its
Python code after a restart, and by whose name the matchmaker finds the room. A room follows the game of its own name.

The only game of a server may be renamed, and its open rooms then follow the first game. That would be wrong for a room
whose game was one of several and has been removed, so such a room follows no game.
"""

from collections.abc import Iterator, Sequence

from typing_extensions import TypedDict

from castline.game.problems import quote, unknown
from castline.game.specs.game import Game
from castline.host.served_game import ServedGame
from castline.protocol.errors import Refusal
from castline.sim.ai.paths import cut_ground_for_bots


class GameSummary(TypedDict):
    """One game of a server. `digest` is the start of a hash of the game file, which changes with every edit."""

    name: str
    version: str | None
    digest: str


class ServedGames:
    """The current version of each game of one server, in the order in which the games were given."""

    def __init__(self, games: Sequence[Game]) -> None:
        """Raises ValueError if there is no game, or if two have the same name."""
        check_names(games)
        self._by_name = {game.name: ServedGame(game) for game in games}
        for game in games:
            cut_ground_for_bots(game)

    def __iter__(self) -> Iterator[ServedGame]:
        return iter(self._by_name.values())

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @property
    def first(self) -> ServedGame:
        """The game that is meant where none is named."""
        return next(iter(self))

    @property
    def are_several(self) -> bool:
        return len(self._by_name) > 1

    def find(self, name: str | None) -> ServedGame:
        """Returns the game of this name, or the first game for None. Raises Refusal."""
        if name is None:
            return self.first
        if name not in self._by_name:
            raise Refusal("unknown_game", unknown("game", name, self._by_name))
        return self._by_name[name]

    def followed_by(self, name: str, is_one_of_several: bool) -> ServedGame | None:
        """Returns the game that a room follows, given the name in the room's own game file."""
        return self._by_name.get(name, None if is_one_of_several else self.first)

    def summaries(self) -> list[GameSummary]:
        return [
            {"name": served.game.name, "version": served.game.version, "digest": served.digest[:12]} for served in self
        ]

    def replace(self, name: str | None, game: Game) -> ServedGame:
        """Puts a new version in the place of a game. Raises Refusal if that would rename one game of several."""
        old_name = self.find(name).game.name
        if game.name != old_name and self.are_several:
            raise Refusal(
                "invalid_game",
                f"the game {old_name!r} is now named {game.name!r}; to rename one of several games, restart the server",
            )
        served = ServedGame(game)
        self._by_name = self._by_name | {game.name: served} if self.are_several else {game.name: served}
        return served


def check_names(games: Sequence[Game]) -> None:
    """Raises ValueError unless a server could run these games together."""
    names = [game.name for game in games]
    if not names:
        raise ValueError("a server needs at least one game")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"two of the games are named {name!r}; give each game file a 'name' of its own")


def fits_version(game: Game, version: str | None) -> bool:
    """Whether a client that was built for `version` may play the game. It may if either of them states no version."""
    return version is None or game.version in (None, version)


def check_version(game: Game, version: str | None) -> None:
    """Raises Refusal if a client that was built for `version` may not play the game."""
    if not fits_version(game, version):
        raise Refusal(
            "wrong_version",
            f"the client is built for version {quote(version)} of {game.name!r}, but version {game.version!r} is "
            "played here",
        )
