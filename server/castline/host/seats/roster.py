"""The players who have a place in a room, whether connected or not, and the resume tokens that bring them back.

A resume token is `number.generation.signature`. The number is the player's, the generation goes up with each
connection, and the signature is made with a secret key that is stored with the player. A token can be checked from that
key alone, so a new token can be given out without waiting for a commit.

A welcome can be lost on its way, so the client's older tokens stay valid until it sends a message after a newer
welcome.
"""

from __future__ import annotations

import hmac
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

from castline.host.rate_limit import RateLimit
from castline.protocol import limits
from castline.protocol.clock import NEVER
from castline.protocol.errors import Refusal

if TYPE_CHECKING:
    from castline.host.seats.seat import Seat

# The journal stores these fields of a player under these names, so they cannot be renamed.
_SAVED: Final = ("number", "id", "actor", "arrival", "is_guest", "key", "issued", "oldest_good", "seq", "is_leaving")


def _new_skill_limit() -> RateLimit:
    return RateLimit(1 / limits.SKILL_COMMANDS_PER_SECOND, limits.MESSAGE_BURST_SECONDS)


def _new_rename_limit() -> RateLimit:
    return RateLimit(1 / limits.RENAMES_PER_SECOND, limits.RENAME_BURST / limits.RENAMES_PER_SECOND)


def _new_go_to_limit() -> RateLimit:
    return RateLimit(1 / limits.GO_TO_COMMANDS_PER_SECOND, burst=1)


def new_path_limit() -> RateLimit:
    return RateLimit(1 / limits.PATH_WORK_PER_SECOND, limits.PATH_WORK_BURST / limits.PATH_WORK_PER_SECOND)


def _new_lobby_limit() -> RateLimit:
    return RateLimit(1 / limits.LOBBY_COMMANDS_PER_SECOND, limits.MESSAGE_BURST_SECONDS)


@dataclass(slots=True, eq=False)
class Player:
    """A player's or a spectator's place in a room, which outlasts any one connection."""

    number: int  # This is unique in the room, and is never used again.
    id: str  # The `sub` of the player's ticket, or an id that was made up for a guest.
    actor: str | None  # A spectator has no actor.
    arrival: dict[str, Any]  # The fields of the player's `join` command, such as its name and team.
    is_guest: bool
    key: str = field(default_factory=lambda: secrets.token_hex(16))  # This key signs the player's resume tokens.
    issued: int = 0  # The generation of the newest resume token.
    oldest_good: int = 0  # The generation of the oldest resume token that is still valid.
    seq: int | None = None  # The `seq` of the player's last command that has run.
    is_leaving: bool = False  # The player has left or was expelled, and cannot resume.
    seat: Seat | None = None
    received: int = -1  # The highest `seq` that has arrived, whether or not its command has run.
    goes_after: int = NEVER  # The tick after which a disconnected player is removed.
    is_arriving: bool = False  # The player's `join` command has not run yet.
    # The rate limit of each message that the game declares, by the message's name.
    message_limits: dict[str, RateLimit] = field(default_factory=dict)
    # The rate limit of `use` and `stop`. It is kept here and not on the seat, so that reconnecting does not reset it.
    skill_limit: RateLimit = field(default_factory=_new_skill_limit)
    go_to_limit: RateLimit = field(default_factory=_new_go_to_limit)
    path_limit: RateLimit = field(default_factory=new_path_limit)  # This counts the work of the player's paths.
    lobby_limit: RateLimit = field(default_factory=_new_lobby_limit)
    rename_limit: RateLimit = field(default_factory=_new_rename_limit)

    def token(self, generation: int) -> str:
        name = f"{self.number}.{generation}"
        return f"{name}.{hmac.new(self.key.encode(), name.encode(), 'sha256').hexdigest()[:32]}"

    def saved(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAVED}


class Roster:
    """The players of one room, with a record of the changes that the journal has yet to store."""

    def __init__(self) -> None:
        self.players: dict[int, Player] = {}
        self.changed: dict[int, None] = {}  # The numbers of the players who have changed since the last tick.
        # The places that the matchmaker has reserved. Each maps a ticket's `sub` to the time when it expires.
        self.holds: dict[str, int] = {}
        self.held_teams: dict[str, str] = {}  # The team on which a place is reserved, for the holds that have one.
        self.previous_match: str | None = None  # During a rematch, the id of the match that these players last ended.
        self.next_departure = NEVER  # No player is due to be removed before this tick.
        # The player of each actor that a player controls. An actor that is despawned is taken out.
        self.owners: dict[str, Player] = {}
        self._last_number = 0
        self._last_suffixes: dict[str, int] = {}

    def owns_actor(self, player: Player) -> bool:
        return player.is_arriving or (player.actor is not None and self.owners.get(player.actor) is player)

    def unused_id(self, stem: str, is_taken: Callable[[str], bool]) -> str:
        """Makes up an id such as `guest-3`. Numbers only go up, so a newcomer is not taken for a player who left."""
        suffix = self._last_suffixes.get(stem, 0) + 1
        while is_taken(f"{stem}-{suffix}"):
            suffix += 1
        self._last_suffixes[stem] = suffix
        return f"{stem}-{suffix}"

    def count(self, spectators: bool) -> int:
        """Counts either the spectators or the players. It includes the disconnected, but not those who are leaving."""
        return sum((player.actor is None) == spectators and not player.is_leaving for player in self.players.values())

    def add(self, player_id: str, actor: str | None, arrival: dict[str, Any], is_guest: bool) -> Player:
        self._last_number += 1
        player = self.players[self._last_number] = Player(self._last_number, player_id, actor, arrival, is_guest)
        return self.touch(player)

    def remove(self, player: Player) -> None:
        self.players.pop(self.touch(player).number, None)

    def touch(self, player: Player) -> Player:
        """Marks a player as changed, so that the journal stores it with the next tick, and returns the player."""
        self.changed[player.number] = None
        return player

    def note_name(self, actor: str, name: str) -> None:
        """Records an actor's new name for its player, if it has one, so that a restarted match uses that name too."""
        if (player := self.owners.get(actor)) is not None:
            self.touch(player).arrival = {**player.arrival, "name": name}

    def keep_until(self, player: Player, tick: int) -> None:
        player.goes_after = tick
        self.next_departure = min(self.next_departure, tick)

    def bring_departures_forward(self, ticks: int) -> None:
        for player in self.players.values():
            if player.goes_after != NEVER:
                self.keep_until(player, player.goes_after - ticks)

    def departing(self, tick: int) -> list[Player]:
        """Removes and returns the players whose places were to be kept no later than `tick`."""
        gone = [player for player in self.players.values() if player.goes_after <= tick]
        for player in gone:
            self.remove(player)
        self.next_departure = min((player.goes_after for player in self.players.values()), default=NEVER)
        return gone

    def holder_of(self, token: str) -> Player:
        """Returns the player to whom a resume token belongs. Raises Refusal if the token is not valid."""
        number, _, rest = token.partition(".")
        generation = rest.partition(".")[0]
        if token.isascii() and number.isdigit() and generation.isdigit():
            player = self.players.get(int(number))
            is_live = player is not None and not player.is_leaving and int(generation) >= player.oldest_good
            if player and is_live and hmac.compare_digest(token, player.token(int(generation))):
                # A crash may have lost the record that this generation was issued.
                player.issued = max(player.issued, int(generation))
                return player
        raise Refusal(
            "unauthorized",
            "the seat of this resume token is gone, or a newer token has replaced this one; join again as a new player",
        )

    def take_changes(self) -> list[tuple[int, dict[str, Any] | None]]:
        """Returns each changed player's number and saved form, and clears the record. A removed player has None."""
        changed, self.changed = self.changed, {}
        return [(number, self.players[number].saved() if number in self.players else None) for number in changed]

    def save(self) -> dict[str, Any]:
        players = [player.saved() for player in self.players.values()]
        return {
            "last_number": self._last_number,
            "players": players,
            "holds": self.holds,
            "held_teams": self.held_teams,
            "previous_match": self.previous_match,
        }

    def load(self, saved: dict[str, Any]) -> None:
        self._last_number = saved["last_number"]
        self.previous_match = saved.get("previous_match")
        self.holds, self.held_teams = saved.get("holds", {}), saved.get("held_teams", {})
        self.replay([], [(player["number"], player) for player in saved["players"]])

    def replay(self, seqs: list[Any], changes: list[Any]) -> None:
        """Applies one journal record: the `changes` from `take_changes`, and each player's last `seq` that ran."""
        for number, saved in changes:
            self._last_number = max(self._last_number, number)
            if saved is None:
                self.players.pop(number, None)
            else:
                self.players[number] = Player(**saved)
        for number, seq in seqs:
            if number in self.players:
                self.players[number].seq = seq
