"""Gives out a room's seats, and keeps them for players who drop.

A `Player` is a place in the room, and lasts from the join until the player leaves or the grace period runs out. A
`Seat` is one connection of that player. A player who resumes gets a new seat and keeps the same actor.
"""

import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Final

from castline.host.net.link import Link
from castline.host.replication.publisher import Publisher
from castline.host.rooms.inbox import CommandInbox
from castline.host.seats.roster import Player, Roster
from castline.host.seats.seat import Seat, send_redirect
from castline.host.seats.teams import assign_teams
from castline.host.seats.tickets import Ticket
from castline.protocol.clock import NEVER, ticks
from castline.protocol.codecs import Codec
from castline.protocol.errors import Refusal
from castline.protocol.limits import ServerLimits
from castline.protocol.messages import REFUSED
from castline.sim.flow.joining import check_is_open
from castline.sim.room import Room

# The claims of a ticket that are copied into its player's `join` command.
_ARRIVAL_FIELDS: Final = ("kind", "name", "team", "stats", "skills", "data", "private")


def _arrival(ticket: Ticket) -> dict[str, Any]:
    return {field: ticket.get(field) for field in _ARRIVAL_FIELDS if ticket.get(field) is not None}


class Seating:
    """Turns the comings and goings of one match's players into changes to the roster and commands for the room."""

    def __init__(
        self,
        room: Room,
        roster: Roster,
        inbox: CommandInbox,
        publisher: Publisher,
        max_players: int,
        server_limits: ServerLimits,
    ) -> None:
        self._room = room
        self._roster = roster
        self._inbox = inbox
        self._publisher = publisher
        self._max_players = max_players
        self._limits = server_limits

    @property
    def seats(self) -> list[Seat]:
        return [player.seat for player in self._roster.players.values() if player.seat]

    def promised(self) -> set[str]:
        """The `sub` of each ticket holder who is playing, or for whom the matchmaker is holding a place."""
        self._drop_expired_holds()
        return {*self._roster.holds, *(player.id for player in self._active_players() if not player.is_guest)}

    def _drop_expired_holds(self) -> None:
        now, roster = time.time(), self._roster
        roster.holds = {sub: expires for sub, expires in roster.holds.items() if expires > now}
        roster.held_teams = {sub: team for sub, team in roster.held_teams.items() if sub in roster.holds}

    def free(self) -> int:
        """How many more players fit. A room that is in a closed phase takes none."""
        return 0 if self._room.match.phase.is_closed else self._unclaimed()

    def teams_for(self, party: Sequence[Mapping[str, Any]]) -> list[str | None]:
        """Returns the team of each member of a party, or None to leave that to the room. Raises Refusal."""
        return assign_teams(self._room.game, party, self._team_sizes({member["sub"] for member in party}))

    def _team_sizes(self, without: Collection[str]) -> Counter[str | None]:
        """Counts the players and the held places of each team, leaving out the ticket holders in `without`."""
        self._drop_expired_holds()
        sizes = Counter[str | None](team for sub, team in self._roster.held_teams.items() if sub not in without)
        for player in self._active_players():
            if player.is_guest or player.id not in without:
                actor = self._room.actors.get(player.actor or "")
                sizes[player.arrival.get("team") if actor is None else actor.team] += 1
        return sizes

    def _unclaimed(self) -> int:
        guests = [player for player in self._active_players() if player.is_guest]
        return self._max_players - len(guests) - len(self.promised())

    def _active_players(self) -> list[Player]:
        return [player for player in self._roster.players.values() if player.actor and not player.is_leaving]

    # Coming

    def admit_guest(self, name: str | None, spectates: bool) -> Player:
        self._check_space(spectates)
        guest_id = self._roster.unused_id("spectator" if spectates else "guest", self._is_taken)
        return self._admit(guest_id, None if spectates else guest_id, {"name": name}, is_guest=True)

    def admit_holder(self, ticket: Ticket) -> Player:
        """Admits a ticket's holder. A `sub` that is already here takes its place over, and voids its resume tokens."""
        spectates = bool(ticket.get("spectate"))
        for player in self._roster.players.values():
            if player.id == ticket["sub"] and not player.is_guest and (player.actor is None) == spectates:
                if player.is_leaving:
                    self._check_space(spectates, player.id)
                player.oldest_good, player.seq, player.received = player.issued + 1, None, -1
                return player
        if not spectates and (stand_in := self._room.match.seats.stand_in_for(ticket["sub"])) is not None:
            return self._admit(ticket["sub"], stand_in.id, _arrival(ticket), is_guest=False)
        self._check_space(spectates, ticket["sub"])
        actor = None if spectates else ticket.get("actor") or self._roster.unused_id("player", self._is_taken)
        if actor is not None and self._is_taken(actor):
            raise Refusal("actor_exists", f"the room already has an actor {actor!r}")
        return self._admit(ticket["sub"], actor, _arrival(ticket), is_guest=False)

    def seat(self, player: Player, link: Link, codec: Codec, snapshots: bool) -> Seat:
        """Connects a player, in place of any connection that it has. The welcome follows the next tick."""
        if old_seat := self._unseat(player):
            old_seat.dismiss(Refusal("replaced", "this seat has been taken over by a newer connection"), REFUSED)
        elif player.goes_after != NEVER:
            self._tell_game_code("resume", player)
        player.is_leaving, player.goes_after = False, NEVER
        if player.actor is not None and not player.is_guest:
            self._roster.holds.pop(player.id, None)
        seat = player.seat = Seat(link, codec, self._roster.touch(player), snapshots)
        self._publisher.add(seat)
        return seat

    def carry_over_to(self, room: Room) -> None:
        """Readies the roster for a match that replaces this one, and that counts its ticks afresh at its own rate."""
        roster = self._roster
        roster.owners.clear()
        roster.next_departure = NEVER
        for player in list(roster.players.values()):
            player.message_limits = {}
            if player.is_leaving:
                roster.remove(player)
            elif player.goes_after != NEVER:
                seconds_left = max(0, player.goes_after - self._room.tick) / self._room.game.tick_rate
                roster.keep_until(player, room.tick + max(1, ticks(seconds_left, room.game.tick_rate)))

    def rejoin_all(self) -> None:
        """Joins the roster's players to a match that has just replaced the one in which they were playing."""
        for player in self._roster.players.values():
            if player.seat is not None:
                self._publisher.add(player.seat)
            self._spawn_actor(player)
            if player.seat is None:
                self._tell_game_code("drop", player)

    def await_returns(self, keeps_inputs: bool) -> None:
        """Starts the grace period of each player of a recovered room.

        With `keeps_inputs` the players' keys stay held, so that a move between servers does not interrupt a skill.
        """
        for player in self._roster.players.values():
            actor = self._room.actors.get(player.actor or "")
            if actor is not None and actor.player == player.id:
                self._roster.owners[actor.id] = player
            player.received = -1 if player.seq is None else player.seq
            if not keeps_inputs:
                self.release_inputs(player)
                self._tell_game_code("drop", player)
            self._keep_place(player, player.is_leaving)

    def _admit(self, player_id: str, actor: str | None, arrival: dict[str, Any], is_guest: bool) -> Player:
        game = self._room.game
        if actor is not None and self._roster.held_teams and "team" not in arrival:
            # The room knows nothing of held places, and might give this player one that a party is counting on.
            (team,) = assign_teams(game, [arrival], self._team_sizes({player_id}), always=True)
            arrival = arrival if team is None else {**arrival, "team": team}
        if actor is not None and (game.match.seats or any(team.size for team in game.teams.values())):
            self._remove_leavers_now()
        player = self._roster.add(player_id, actor, arrival, is_guest)
        self._spawn_actor(player)
        return player

    def _remove_leavers_now(self) -> None:
        """Frees the seats of the players who are leaving, ahead of a join that the room would otherwise refuse."""
        for player in list(self._roster.players.values()):
            if player.is_leaving and player.actor is not None:
                self._roster.remove(player)
                self._inbox.order({"do": "leave", "actor": player.actor})

    def _spawn_actor(self, player: Player) -> None:
        if player.actor is not None:
            player.is_arriving = True
            self._roster.owners[player.actor] = player
            self._inbox.play(player, {"do": "join", "player": player.id, **player.arrival}, None)

    def _check_space(self, spectates: bool, sub: str | None = None) -> None:
        """Raises Refusal if the room is full. A ticket holder, who has a `sub`, may take a dropped guest's place."""
        max_spectators = self._limits.max_spectators
        if spectates:
            # The cheap test comes first, since a whole audience may join between two ticks.
            is_full = len(self._roster.players) >= max_spectators and self._roster.count(True) >= max_spectators
        else:
            check_is_open(self._room)
            is_full = self._unclaimed() <= 0 and sub not in self._roster.holds
        if not is_full or (sub is not None and self._let_dropped_guest_go(spectates)):
            return
        if spectates:
            raise Refusal("room_full", f"the room is at its limit of {max_spectators} spectators")
        raise Refusal("room_full", f"the room has its {self._max_players} players; try another, or spectate")

    def _let_dropped_guest_go(self, spectates: bool) -> bool:
        """Ends the grace period of one dropped guest, and returns False if there is none."""
        for player in self._roster.players.values():
            is_dropped = player.seat is None and not player.is_leaving
            if player.is_guest and is_dropped and (player.actor is None) == spectates:
                self._keep_place(player, is_leaving=True)
                return True
        return False

    def _is_taken(self, name: str) -> bool:
        """Whether a new actor or a new guest may not have this id."""
        if name in self._room.actors or name in self._inbox.actors_to_spawn():
            return True
        players = self._roster.players.values()
        return name in [player.actor or player.id for player in players if player.actor or player.is_guest]

    # Going

    def drop(self, seat: Seat, for_good: bool) -> None:
        """Handles a closed socket. Unless the player left `for_good`, its place is kept for the grace period."""
        if seat.player.seat is seat:
            self._unseat(seat.player)
            self._keep_place(seat.player, is_leaving=for_good)
            self._tell_game_code("drop", seat.player)

    def expel(self, player: Player, refusal: Refusal) -> None:
        seat = self._unseat(player)
        self._keep_place(player, is_leaving=True)
        if seat is not None:
            seat.dismiss(refusal, REFUSED)

    def refuse_arrival(self, player: Player, actor: str, refusal: Refusal) -> None:
        """Removes a player whose `join` command has failed, and who therefore never had an actor."""
        self._roster.owners.pop(actor, None)
        self.expel(player, refusal)
        self._roster.remove(player)

    def dismiss_all(self, refusal: Refusal, code: int, moved_to: str | None = None) -> None:
        """Closes every socket and leaves the roster alone, so that a room which was saved still has its players."""
        for seat in self.seats:
            seat.player.seat = None
            if moved_to is None:
                seat.dismiss(refusal, code)
            else:
                seat.flush()
                send_redirect(seat.link, seat.codec, moved_to)
        self._publisher.remove_all()

    def remove_departed(self) -> None:
        """Removes the players whose places have been kept for long enough, together with their actors."""
        for player in self._roster.departing(self._room.tick):
            if player.actor is not None:
                self._inbox.order({"do": "leave", "actor": player.actor})

    def release_inputs(self, player: Player) -> None:
        if self._roster.owns_actor(player):
            self._inbox.order({"do": "release_inputs", "actor": player.actor})

    def release_absent(self) -> None:
        """Releases the keys of every player who is not connected, and who therefore now counts as dropped."""
        for player in self._roster.players.values():
            if player.seat is None:
                self.release_inputs(player)
                self._tell_game_code("drop", player)

    def _tell_game_code(self, change: str, player: Player) -> None:
        """Orders a `drop` or a `resume`. The room refuses one that changes nothing, so hooks hear them in turn."""
        if player.actor is not None and not player.is_leaving and self._room.game.code.sources:
            self._inbox.order({"do": change, "actor": player.actor})

    def _keep_place(self, player: Player, is_leaving: bool) -> None:
        """Sets the tick after which a disconnected player is removed.

        Even a player who is leaving stays for one tick, so that the others see its keys released before its actor goes.
        """
        if is_leaving:
            self._roster.touch(player).is_leaving = True
        grace_ticks = 0 if is_leaving else ticks(self._limits.grace, self._room.game.tick_rate)
        self._roster.keep_until(player, self._room.tick + max(1, grace_ticks))

    def _unseat(self, player: Player) -> Seat | None:
        seat, player.seat = player.seat, None
        if seat is not None:
            self._publisher.remove(seat)
            self.release_inputs(player)
        return seat
