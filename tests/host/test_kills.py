"""kill -9 at random moments, under load. CASTLINE_TEST_KILLS=100 is the long run."""

import asyncio
import json
import os
import random
from contextlib import AsyncExitStack, ExitStack

import pytest

from castline.cli.recording import Recording
from castline.client import join
from castline.game.loading import load_game
from castline.sim.room import Room
from castline.sim.state import actor_state
from tests.support.games import DUEL
from tests.support.hosting import KEY
from tests.support.serving import PATIENCE, TOKEN, served, until

ROUNDS = int(os.environ.get("CASTLINE_TEST_KILLS", "3"))
ROUNDS_A_FOLDER = 10  # each check reads whole recordings, which grow
ROOMS = [f"room-{number}" for number in range(4)]
PLAYERS_A_ROOM = 4
SECRETS = {"CASTLINE_ADMIN_TOKEN": TOKEN, "CASTLINE_TICKET_SECRET": KEY}


async def mash(player, dice):
    while True:
        await player.target(dice.choice([it for it in player.actors if it != "tally"]))
        key = dice.choice(["attack", "attack", "run", "guard", "dash", "smash"])
        for value in (1, 0):
            await player.input(key, value)
            await asyncio.sleep(dice.uniform(0.02, 0.2))


async def count(admin, room, answered):
    """Each write is sent again, with its key, until it is answered."""
    while True:
        await admin.command(room, "apply", "tally", effects=[{"stat": "guarding", "add": 1}])
        answered[room] += 1


class Replay:
    """Plays a room's recording from tick 0, a little further each time."""

    def __init__(self):
        self.room, self.seen = None, []

    def check(self, recording, shown):
        assert recording.is_whole
        assert recording.ticks[: len(self.seen)] == self.seen, "what had been stored has changed"
        self.room = self.room or Room(load_game(DUEL).game, recording.seed)
        ticks = {it["tick"]: it for it in recording.ticks[len(self.seen) :]}
        while self.room.tick < shown["tick"]:
            tick = ticks.get(self.room.tick + 1, {"commands": [], "events": []})
            assert self.room.step(tick["commands"]) == tick["events"]
        assert json.loads(json.dumps([actor_state(it) for it in self.room.actors.values()])) == shown["actors"]
        self.seen = [it for it in recording.ticks if it["tick"] <= shown["tick"]]


@pytest.mark.parametrize("first", range(0, ROUNDS, ROUNDS_A_FOLDER))
async def test_no_answered_write_is_lost_and_every_room_equals_its_replay(tmp_path, first):
    rounds = min(ROUNDS_A_FOLDER, ROUNDS - first)
    dice, answered, replays = random.Random(first), dict.fromkeys(ROOMS, 0), {room: Replay() for room in ROOMS}
    with ExitStack() as processes:
        server = processes.enter_context(served(cwd=tmp_path, **SECRETS))
        async with AsyncExitStack() as stack:
            admin, players = await stack.enter_async_context(server.admin(retry_for=PATIENCE)), []
            for room in ROOMS:
                await admin.create_room(room)
                await admin.command(room, "spawn", "tally", kind="knight")
                for number in range(PLAYERS_A_ROOM):
                    seat = join(server.ws(room), ticket=await admin.ticket(room, f"p{number}"))
                    players.append(await stack.enter_async_context(seat))
            work = [count(admin, room, answered) for room in ROOMS]
            tasks = [
                asyncio.create_task(it) for it in (*work, *(mash(it, random.Random(dice.random())) for it in players))
            ]
            for _ in range(rounds):
                await asyncio.sleep(dice.uniform(0.05, 2))
                processes.close()
                starting = served("--port", server.port, cwd=tmp_path, **SECRETS)
                await asyncio.to_thread(processes.enter_context, starting)
                for room in ROOMS:
                    least, shown = answered[room], await admin.room(room)
                    # One more may have been done and not yet answered. Any beyond that would have been done twice.
                    assert least <= shown["actors"][0]["stats"]["guarding"] <= answered[room] + 1
                    assert len(shown["actors"]) == 1 + PLAYERS_A_ROOM
                    replays[room].check(Recording.model_validate(await admin.recording(room)), shown)
                await until(lambda: all(player.is_connected for player in players))
            assert [task.exception() for task in tasks if task.done()] == []
            for task in tasks:
                task.cancel()
    print(f"{rounds} kills, {sum(answered.values())} answered writes")
    assert min(answered.values()) > 0
    assert '"error"' not in server.log.read_text()
