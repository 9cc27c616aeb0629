"""Serves a kit for a client in any language to play, and checks the client's final state against the server's."""

import asyncio
import json
from contextlib import asynccontextmanager

from castline.protocol.codecs import CODECS, DENSE, MESSAGEPACK
from tests.support.compare import differences
from tests.support.games import game_of, hero_game, kit, quick_versus
from tests.support.seeing import Sees
from tests.support.serving import PATIENCE, serving, until

PLAYER = "guest-1"


@asynccontextmanager
async def kit_match(name, game=None):
    """Yields the room's socket address, and a function that checks a client's final `tick`, `states` and `objects`.

    They must equal what the player was allowed to see on that tick. The player must also have walked and used a skill.
    """
    shown = {}

    def observe(hosted, events):
        room = hosted.room
        if player := room.actors.get(PLAYER):
            if not shown:  # On the first tick, move the player to where the fighting is.
                hosted.inbox.order(
                    {"do": "place", "actor": PLAYER, "at": {"moba": [11, 0], "raid": [0, 2]}.get(name, [1, 1])}
                )
            sees = Sees(room, [player.side], PLAYER)
            shown[room.tick] = json.loads(
                json.dumps([{actor: sees.state(actor) for actor in sees.actors}, sees.object_states()])
            )

    def check(final_report, tidy=lambda value: value):
        states = {state["actor"]: state for state in final_report["states"]}
        assert differences(tidy([states, final_report["objects"]]), tidy(shown[final_report["tick"]])) == []
        history = [by_actor[PLAYER] for by_actor, _ in shown.values()]
        assert len({(state["body"]["x"], state["body"]["y"]) for state in history}) > 3, "it must have walked"
        assert any(
            state["stats"]["casting"] or any(skill["cooldown"] for skill in state["skills"].values())
            for state in history
        )

    async with serving(game or kit(name), observer=observe) as server:
        yield server.ws(), check


async def check_dense_ticks_are_used_where_a_server_has_them(monkeypatch, play):
    """Has `play(url)` join a server, and then one that lacks dense ticks as an older release does."""
    codecs = []

    def observe(hosted, events):
        codecs.extend(seat.codec for seat in hosted.seating.seats)

    for expected in (DENSE, MESSAGEPACK):
        codecs.clear()
        async with serving(observer=observe) as server:
            await play(server.ws())
        assert set(codecs) == {expected}
        monkeypatch.delitem(CODECS, DENSE.subprotocol, raising=False)


async def check_seat_passes_between_processes(server, *command):
    """Runs a client twice. Given a name and any resume token, it must print its name, its match and its new token."""
    saved = []
    for name in ("Ana", "Anna"):
        shown_name, match, *saved = (await output_of(*command, server.ws(), name, *saved)).split()
        hosted = server.host.rooms["arena"]
        await until(lambda: not server.host.rooms["arena"].seating.seats)
        assert (shown_name, match, hosted.roster.count(spectators=False)) == (name, hosted.row.match, 1)
        assert {actor.id: actor.name for actor in hosted.room.actors.values()} == {PLAYER: name}


async def check_game_and_version_are_stated(*command):
    """Runs a client that joins as a guest for each game and version, and prints the room's game or the refusal."""
    games = [game_of(hero_game(name="lobby")), game_of(hero_game(name="caves", version="2.0"))]
    async with serving(games) as server:
        tries = ["caves", "1.0", "caves", "2.0", "lobby", "2.0"]
        printed = await output_of(*command, server.ws(), *tries)
    assert printed.splitlines() == ["wrong_version", "caves 2.0", "wrong_game"]


def knock_out_blue(hosted, events):
    """An observer for the versus kit, which knocks the blue fighter out as each fight starts."""
    if any(event["event"] == "room_phase" and event["phase"] == "fight" for event in events):
        (blue,) = (actor for actor in hosted.room.match.seats.actors() if actor.team == "blue")
        hosted.inbox.order({"do": "set_stats", "actor": blue.id, "stats": {"hp": 0}})


async def check_versus_is_played_to_a_rematch(*command):
    """Runs a client that tries to walk in the lobby, chooses, gets ready, and gets ready again in the rematch."""
    async with serving(quick_versus(countdown=0.4), observer=knock_out_blue) as server:
        printed = await output_of(*command, server.ws())
        async with server.admin() as admin:
            result = await admin.result("arena")
    assert printed.splitlines() == [
        "joined in select as brawler",
        "frozen: walked 0, guessed 0 skills, Not during this phase",
        "brawler became archer with shoot volley dodge",
        "ready",
        *["countdown for 12 ticks", "fight for 1350 ticks", "pause for 6 ticks"] * 2,
        f"red wins in {result['match']}",
        "rematch in select as archer, with no result",
        "ready",
        "countdown for 12 ticks",
    ]


async def output_of(*command, cwd=None):
    """Runs a command, which must succeed, and returns its standard output."""
    process = await asyncio.create_subprocess_exec(*map(str, command), stdout=asyncio.subprocess.PIPE, cwd=cwd)
    try:
        output, _ = await asyncio.wait_for(process.communicate(), 2 * PATIENCE)
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0, output
    return output.decode()
