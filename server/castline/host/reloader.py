"""Loads a changed game file without a restart.

`reload_game` is for production, where SIGHUP or a REST call asks for it, and it affects only new rooms. `Reloader` is
for development. It watches the game's files and restarts the open rooms too. While an edit is wrong, every
client is sent its errors once, as the error `invalid_game`.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from castline.game.loading import load_game
from castline.game.maps.loading import map_files_of
from castline.game.problems import FileError, Problem
from castline.game.read.including import files_included_by
from castline.host.host import Host
from castline.host.seats.seat import Seat, error_message
from castline.protocol.errors import Refusal

log = logging.getLogger("castline")

_POLLS_PER_SECOND: Final = 4


async def reload_game(host: Host, paths: Sequence[Path], name: str | None) -> list[str]:
    """Loads the file of the named game, or of the first, again for new rooms, and returns its warnings.

    `paths` are the files of all the host's games, in the same order.

    The game's Python code is not imported again. If the file has errors or names other code, this raises Refusal and
    the old game stays.
    """
    if not paths:
        raise Refusal("invalid", "this server has no game file to load again")
    served = host.games.find(name)
    running, path = served.game, paths[list(host.games).index(served)]
    try:
        loaded = await asyncio.to_thread(load_game, path, running.code)
        if loaded.game.source.get("code") != running.source.get("code"):
            raise FileError(
                [
                    Problem(
                        str(path),
                        None,
                        "the game file now names other Python code, which a reload cannot load; restart the server",
                    )
                ]
            )
        served = host.replace_game(loaded.game, name)
    except (FileError, Refusal) as error:
        log.error("the changed game is wrong, so the old one stays:\n%s", error)
        raise Refusal("invalid_game", str(error)) from None
    log.info("new rooms get the game that was just loaded from %s, %s", path, served.digest[:12])
    return list(map(str, loaded.warnings))


async def reload_all(host: Host, paths: Sequence[Path]) -> None:
    """Loads every game file again. A file that has errors is logged, and does not hold the other files back."""
    for name in [served.game.name for served in host.games] if host.games.are_several else [None]:
        with suppress(Refusal):
            await reload_game(host, paths, name)


class Reloader:
    """Implements `serve --reload`, which restarts the rooms of one game when any of that game's files is edited."""

    def __init__(self, host: Host, path: Path, name: str | None = None) -> None:
        """`name` says which of the host's games `path` holds. The default is the first."""
        game = host.games.find(name).game
        self._host = host
        self._path = path
        self._name = game.name
        self._files = {path, *game.code.sources, *game.included}
        self._refusal: Refusal | None = None  # The errors of the last edit, until a good one is loaded.
        self._told: set[Seat] = set()
        self._loaded_stamps = self._polled_stamps = self._file_stamps()
        host.loop.every(_POLLS_PER_SECOND, self._poll)

    def _file_stamps(self) -> dict[Path, tuple[int, int]]:
        """Returns the modification time and the size of each watched file that exists."""
        # While the game fails to load, the fix may be in a Python file that the loader has not yet reached.
        neighbours = {path for file in self._files for path in file.parent.glob("*.py")} if self._refusal else set()
        stamps = {}
        for file in self._files | neighbours:
            with suppress(OSError):
                stat = file.stat()
                stamps[file] = stat.st_mtime_ns, stat.st_size
        return stamps

    def _poll(self) -> None:
        # Rooms that were recovered from the journal may have a version of their game from before an edit.
        self._host.rooms.restart_all(only_outdated=True)
        self._load_if_edited()
        if self._refusal is not None:
            self._tell_new_seats(self._refusal)

    def _tell_new_seats(self, refusal: Refusal) -> None:
        rooms = [room for room in self._host.rooms.values() if room.room.game.name == self._name]
        seats = {seat for room in rooms for seat in room.seating.seats}
        for seat in seats - self._told:
            seat.send(error_message(refusal))
        self._told = seats

    def _load_if_edited(self) -> None:
        before, self._polled_stamps = self._polled_stamps, self._file_stamps()
        # A change is loaded only once two polls agree, since an editor may be halfway through saving.
        if self._polled_stamps != before or self._polled_stamps == self._loaded_stamps:
            return
        self._told = set()
        try:
            loaded = load_game(self._path)
            self._name = self._host.replace_game(loaded.game, self._name).game.name
        except Refusal as refusal:
            log.error("%s", refusal)
            self._refusal = refusal
        except FileError as error:
            log.error("the edited game is wrong, so the old one stays:\n%s", error)
            self._files |= {*(Path(problem.file) for problem in error.problems), *files_included_by(self._path)}
            self._files.update(map_files_of(self._path))
            self._refusal = Refusal("invalid_game", str(error))
        else:
            for warning in loaded.warnings:
                log.warning("%s", warning)
            self._files, self._refusal = {self._path, *loaded.game.code.sources, *loaded.game.included}, None
            self._host.rooms.restart_all(only_outdated=True)
            log.info("reloaded %s", self._path)
        # The stamps from before the load are kept, so that a file saved during the load causes another reload.
        self._loaded_stamps = {
            file: self._polled_stamps.get(file, stamp) for file, stamp in self._file_stamps().items()
        }
