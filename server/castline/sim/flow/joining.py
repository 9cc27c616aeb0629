"""Seats the players who join, lets them leave, and puts bots in the seats of those who are missing."""

from collections import Counter
from dataclasses import replace

from castline.game.specs.game import Game, Kind
from castline.protocol import limits
from castline.protocol.errors import Refusal
from castline.sim import lifecycle
from castline.sim.actor import Actor
from castline.sim.ai.bot import Bot
from castline.sim.room_base import RoomBase
from castline.sim.seats import seat_of, set_ready, standing_of


def join(room: RoomBase, actor_id: str, player: str, kind: Kind, arrival: lifecycle.Arrival) -> None:
    """Give a player an actor, or raise Refusal. A player whom a bot stands in for takes that actor back."""
    match = room.match
    actor = match.seats.stand_in_for(player)
    if actor is not None and actor.id == actor_id:
        del match.seats.bots[actor_id]
        _hand_over(actor, player)
    else:
        lifecycle.check_id_is_free(room, actor_id)
        team = _free_a_seat(room, arrival.team or kind.team)
        kept = match.seats.left[player]["stats"] if player in match.seats.left else None
        actor = lifecycle.spawn(room, actor_id, kind, replace(arrival, team=team, player=player, kept=kept))
    match.seats.left.pop(player, None)
    entry = match.players[actor_id] = {"player": player, "kind": actor.kind.name, "name": actor.name}
    actor.emit("join", entry)
    match.is_watchful |= match.phase.bots == "fill"


def leave(room: RoomBase, actor_id: str) -> None:
    match = room.match
    entry = match.players.pop(actor_id, None)
    if entry is None:
        raise Refusal("unknown_actor", f"the room has no player {actor_id!r}")
    actor = match.seats.players_actor(actor_id)
    if actor_id in match.dropped:
        match.dropped.remove(actor_id)
    event = room.emit("leave", None, {"actor": actor_id, **entry})
    room.code.call_hooks("leave", actor, event)
    event["stats"] = match.backend.final_stats(actor_id)  # The hooks may have changed the stats.
    fallen = match.seats.fallen.pop(actor_id, {"stats": {}})
    if match.spec.lists_leavers:
        left = match.seats.left
        left[entry["player"]] = {"actor": actor_id, **entry, **(fallen if actor is None else standing_of(actor))}
        if len(left) > limits.LEAVERS:
            del left[next(iter(left))]
    if actor is not None and not actor.is_gone and match.phase.bots != "none":
        match.seats.bots[actor_id] = entry["player"]
        _hand_over(actor, None)
    elif actor is not None:
        lifecycle.despawn(actor)
    match.backend.last_stats.pop(actor_id, None)
    match.is_watchful |= match.phase.bots == "fill"


def fill_seats(room: RoomBase) -> None:
    """Put a bot in each empty seat, if the room has a player and its rules ask for that."""
    match, game = room.match, room.game
    if match.phase.bots != "fill" or not match.players:
        return
    sizes = Counter(actor.team for actor in match.seats.actors())
    while len(match.players) + len(match.seats.bots) < (match.spec.seats or 0) and len(room.actors) < room.max_actors:
        kind = game.kinds[match.spec.bot_kinds[int(room.dice.random() * len(match.spec.bot_kinds))]]
        try:
            team = pick_team(game, kind.team, sizes)
        except Refusal:
            return
        sizes[team] += 1
        actor_id = lifecycle.unused_id(room, "bot")
        match.seats.bots[actor_id] = None
        bot = lifecycle.spawn(room, actor_id, kind, lifecycle.Arrival(team=team, is_seated=True))
        bot.emit("seat", seat_of(bot))  # A recording has no states, so only this event shows that the bot is seated.


def pick_team(game: Game, wanted: str | None, sizes: Counter[str | None], party: int = 1) -> str | None:
    """Return the wanted team, or else the joinable team with the fewest players. Raise Refusal if none has room.

    The team that is listed first wins a tie.
    """
    teams = [game.teams[wanted]] if wanted else [team for team in game.teams.values() if team.is_joinable]
    with_room = [team.name for team in teams if team.size is None or sizes[team.name] + party <= team.size]
    if teams and not with_room:
        which = f"the team {wanted!r} has no" if wanted else "no team has"
        raise Refusal("room_full", f"{which} room for {party} more")
    return min(with_room, key=sizes.__getitem__, default=None)


def check_is_open(room: RoomBase) -> None:
    if room.match.phase.is_closed:
        phase = room.match.phase.name
        raise Refusal("joining_closed", f"the room takes no new players during {phase!r}; try another, or spectate")


def _free_a_seat(room: RoomBase, wanted_team: str | None) -> str | None:
    """Return a new player's team, and remove a bot if the player needs its seat. Raise Refusal if none is free."""
    match, seats = room.match, room.match.spec.seats
    check_is_open(room)
    if seats is not None and len(match.players) >= seats:
        raise Refusal("room_full", f"the room has its {seats} players; try another, or spectate")
    seated = match.seats.actors() if room.game.teams else []
    team = pick_team(room.game, wanted_team, Counter(actor.team for actor in seated if actor.player is not None))
    if bots := match.seats.bots:
        mates = [actor for actor in seated if actor.team == team]
        is_team_full = team is not None and len(mates) == room.game.teams[team].size
        if is_team_full or len(match.players) + len(bots) == seats:
            replaced = [*bots, *(actor.id for actor in mates if actor.player is None)][-1]
            del bots[replaced]
            if (bot := room.actors.get(replaced)) is not None and bot.is_seated and bot.player is None:
                lifecycle.despawn(bot)
    return team


def _hand_over(actor: Actor, player: str | None) -> None:
    """Pass a seated actor to a player, or to a bot if `player` is None. Whatever keys were held are let go."""
    actor.wake_dirty()
    actor.release_inputs()
    actor.player, actor.is_ready = player, False
    actor.bot = Bot(actor) if player is None and actor.kind.rules else None
    actor.emit("seat", seat_of(actor))


def make_ready(actor: Actor, is_ready: bool) -> None:
    if actor.player is None:
        raise Refusal("not_allowed", f"{actor.id!r} is not a player's actor, and only players get ready")
    if actor.room.match.phase.spec is None:
        raise Refusal("not_allowed", "the game has no phases, so nothing waits for players to be ready")
    set_ready(actor, is_ready)
