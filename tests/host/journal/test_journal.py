"""Tests that rooms come back from the journal after a crash, a stop, a change of game or damage to the file."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from castline.host.journal.folder import is_damage
from castline.host.journal.journal import Journal, JournalSettings
from castline.host.journal.store import JournalError
from castline.protocol.codecs import DENSE, MESSAGEPACK
from castline.protocol.errors import Refusal
from castline.sim.room import Room
from castline.sim.state.shown import actor_state
from tests.support.faults.crashing import crash, play, recording_of, start, start_again
from tests.support.games import ROOT, do, duel, game_of, hero_game
from tests.support.generators.seeds import ALL_SEEDS, game_for
from tests.support.hosting import ticket


def states(server, room="arena"):
    return [actor_state(actor) for actor in server.host.rooms[room].room.actors.values()]


def submit(hosted, *commands):
    """Queues admins' commands and ignores their refusals, since some of the random commands are meant to fail."""
    for command in commands:
        hosted.inbox.submit(command).add_done_callback(lambda answer: answer.exception())


@pytest.mark.parametrize("seed", ALL_SEEDS[::5])
async def test_a_room_that_crashes_again_and_again_plays_and_records_as_one_that_does_not(place, seed):
    settings = JournalSettings(snapshot_events=6, chapter_bytes=3000)
    random_game = game_for(seed)
    game, server = game_of(random_game.data), start(place, game_of(random_game.data), settings)
    server.host.rooms.open("arena", seed)
    reference = Room(game, seed)
    expected = reference.step()
    for commands in random_game.commands(120):
        if "arena" not in server.host.rooms:
            break
        hosted = server.host.rooms["arena"]
        while hosted.room.tick < reference.tick:  # A room that was idle at the crash comes back a few ticks behind.
            server.tick()
        submit(hosted, *commands)
        server.tick()
        # This server has no services, so it fails each of the game's calls on the next tick.
        waiting = reference.match.backend.waiting
        failures = [{"do": "answer", "call": call["call"], "error": "unknown_service"} for call in waiting]
        expected += reference.step(failures + commands)
        await server.host.journal.commit()
        if random_game.dice.random() < 0.04:
            server = await start_again(await crash(server), game, settings=settings)
    recorded = [event for tick in (await recording_of(server))["ticks"] for event in tick["events"]]
    server.host.stop()
    assert recorded == [event for event in expected if event["event"] != "error"]


@pytest.mark.parametrize("seed", ALL_SEEDS[::3])
async def test_a_recording_made_of_the_clients_packed_bytes_has_exactly_the_rooms_events(tmp_path, seed):
    observed, random_game, settings = [], game_for(seed), JournalSettings(chapter_bytes=6000)
    if seed % 2:
        random_game.data["space"] = {**random_game.data.get("space", {}), "interest": 2}
    server = start(
        tmp_path / "data", game_of(random_game.data), settings, lambda hosted, events: observed.append(events)
    )
    hosted, clients = server.host.rooms.open("arena", seed), []
    for tick, commands in enumerate(random_game.commands(150, ["ana", "bo", "guest-1"])):
        if tick % 50 == 2:
            clients.append(server.join(codec=MESSAGEPACK if tick == 52 else DENSE))
        elif tick % 50 == 45:
            clients[-1].close(1000)
        submit(hosted, *commands)
        server.tick()
    recorded = [event for tick in (await recording_of(server))["ticks"] for event in tick["events"]]
    assert recorded == [event for events in observed for event in events if event["event"] != "error"]
    server.host.stop()


async def test_a_room_is_back_mid_skill_and_mid_blend_even_if_it_was_idle(place):
    server = start(place)
    blend = do("set_state", layer="base", clip="smash", transition_time=60)
    submit(server.host.rooms.open("arena", max_players=3), do("spawn", kind="knight"), do("use", skill="guard"), blend)
    await play(server, 19)
    server.host.rooms.find("arena")  # Finding the room wakes it, as any request does.
    await play(server, 1)
    before, tick = states(server), server.host.rooms["arena"].room.tick
    server = await start_again(await crash(server))
    hosted = server.host.rooms["arena"]
    assert tick - 10 <= hosted.room.tick <= tick
    server.tick(count=tick - hosted.room.tick)
    assert (states(server), hosted.settings.max_players) == (before, 3)
    assert before[0]["controllers"]["body"]["layers"][0]["blend"] == pytest.approx(1 / 3, abs=0.01)
    server.host.stop()


@pytest.mark.parametrize("is_clean", [True, False])
async def test_players_resume_and_tickets_stay_used(place, is_clean):
    server, signed_ticket = start(place), ticket()
    server.host.rooms.open("arena")
    ana, gone, guest = server.connect(), server.join(), server.join()
    ana.send(type="join", ticket=signed_ticket)
    server.tick()
    assert ana.frames == [], "its welcome waits for the commit"
    await play(server, 0.1)
    token = ana.take()[0]["resume"]
    ana.send(type="input", input="guard", value=1, seq=7)
    gone.close(1000)
    await play(server, 0.2)
    if is_clean:
        server.host.stop()
        assert (ana.take("error")[0]["error"], ana.closed) == ("restarting", 1012)
    server = await start_again(server.folder if is_clean else await crash(server), grace=1)
    back = server.join(resume=token)
    assert (back.actor, back.welcome["ack"], [state["actor"] for state in back.welcome["actors"]]) == (
        "player-1",
        7,
        [guest.actor, "player-1"],
    )
    assert back.welcome["actors"][1]["skills"]["guard"]["phase"] == "recovery"
    assert "has been used" in server.join(ticket=signed_ticket).welcome["message"]
    await play(server, 1.2)
    assert [state["actor"] for state in states(server)] == ["player-1"]
    server.host.stop()


async def test_a_room_keeps_its_game_file_and_a_change_of_code_is_logged(place, code, caplog):
    def game(hp, word):
        return game_of(
            hero_game({"stats": {"hp": hp}}, code=code(f"@on_spawn()\ndef f(ctx, event): ctx.emit({word!r})"))
        )

    server = start(place, game(1, "old"))
    submit(server.host.rooms.open("arena"), do("spawn", kind="hero"))
    await play(server, 0.3)
    server = await start_again(await crash(server), game(2, "new"))
    assert "replayed on changed code" in caplog.text
    submit(server.host.rooms.open("fresh"), do("spawn", kind="hero"))
    submit(server.host.rooms["arena"], do("spawn", "bo", kind="hero"))
    await play(server, 0.3)
    assert [state["stats"]["hp"] for room in ("arena", "fresh") for state in states(server, room)] == [1, 1, 2]
    server.host.stop()


def test_a_second_server_on_one_folder_and_a_newer_format_are_refused(tmp_path):
    journal = Journal(tmp_path)
    with pytest.raises(JournalError, match="another server is using"):
        Journal(tmp_path)
    journal.close()
    with closing(sqlite3.connect(tmp_path / "journal.db")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(JournalError, match="format 99, from a newer Castline"):
        Journal(tmp_path)
    assert list(tmp_path.glob("damaged*")) == []


async def test_a_large_batch_is_stored_by_a_sqlite_that_takes_only_999_variables(tmp_path):
    """That was SQLite's limit before version 3.32."""
    server = start(tmp_path)
    await server.host.journal.read(lambda store: store.db.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999))
    for number in range(120):
        server.host.rooms.open(f"room-{number}")
    await server.host.journal.commit()
    server.host.stop()
    server = start(tmp_path)
    assert len(server.host.rooms) == 120
    server.host.stop()


@pytest.mark.parametrize(
    ("statement", "values", "expected"),
    [
        ("SELECT ?, ?", [1, 2], False),
        ("SELEKT 1", [], False),
        ("SELECT ?", [], False),
        ("SELECT * FROM tail", [], True),
    ],
)
def test_a_statement_that_sqlite_does_not_take_is_no_sign_of_damage(statement, values, expected):
    with closing(sqlite3.connect(":memory:")) as db:
        db.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 1)
        with pytest.raises(sqlite3.Error) as raised:
            db.execute(statement, values)
    assert is_damage(raised.value) is expected


async def crashed_with_rooms(folder, count):
    """Returns the data folder of a crashed server, with everything moved from the write-ahead log into the main file.

    In each room, the last commands set the hp of `a0` to 1 and then to 2. Any other value means a wrong recovery.
    """
    server = start(folder)
    for number in range(count):
        submit(
            server.host.rooms.open(f"room-{number}"), *(do("spawn", f"a{index}", kind="knight") for index in range(4))
        )
    await play(server, 11)
    for hp in (1, 2):
        for hosted in server.host.rooms.values():
            submit(hosted, do("set_stats", "a0", stats={"hp": hp}))
        await play(server, 0.5)
    with closing(sqlite3.connect((folder := await crash(server)) / "journal.db")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return folder


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE snapshots SET record = substr(record, 1, 900) WHERE match = ?1",
        "DELETE FROM snapshots WHERE match = ?1",
        "UPDATE tail SET record = x'00000000c0' WHERE id = (SELECT max(id) FROM tail WHERE match = ?1)",
        "DELETE FROM tail WHERE id = (SELECT max(id) FROM tail WHERE match = ?1)",
    ],
)
async def test_a_damaged_record_loses_only_its_own_room(tmp_path, statement, caplog):
    folder = await crashed_with_rooms(tmp_path / "data", 3)
    with closing(sqlite3.connect(folder / "journal.db")) as db, db:
        db.execute(statement, db.execute("SELECT match FROM matches WHERE room = 'room-1'").fetchone())
    for _ in range(2):
        server = start(folder)
        assert {name: states(server, name)[0]["stats"]["hp"] for name in server.host.rooms} == {
            "room-0": 2,
            "room-2": 2,
        }
        server.host.stop()
    (aside,) = folder.glob("damaged-*")
    assert f"set aside in {aside}, because the room 'room-1' cannot be recovered" in caplog.text


@pytest.mark.parametrize("seed", range(12))
async def test_a_damaged_file_is_kept_and_no_room_comes_back_wrong(tmp_path, seed, caplog):
    path, dice = await crashed_with_rooms(tmp_path / "data", 8) / "journal.db", random.Random(seed)
    data = bytearray(path.read_bytes())
    if seed == 0:
        del data[-9000:]
    else:
        page = 0 if seed == 1 else dice.randrange(1, len(data) // 4096) * 4096
        data[page : page + 4096] = dice.randbytes(4096)
    path.write_bytes(data)
    server = start(path.parent)
    kept = [states(server, name)[0]["stats"]["hp"] for name in server.host.rooms]
    server.host.rooms.open("new")
    await play(server, 0.2)
    server.host.stop()
    assert set(kept) <= {2}
    if len(kept) < 8:
        (aside,) = path.parent.glob("damaged-*/journal.db")
        assert (aside.read_bytes() == data, str(aside.parent) in caplog.text) == (True, True)


async def test_a_bad_page_in_one_snapshot_spares_the_other_rooms(tmp_path):
    path = await crashed_with_rooms(tmp_path / "data", 16) / "journal.db"
    with closing(sqlite3.connect(path)) as db:
        (record,) = db.execute("SELECT record FROM snapshots LIMIT 1").fetchone()
    data = bytearray(path.read_bytes())
    page = data.rindex(record[:40]) // 4096 * 4096
    data[page : page + 4096] = bytes(4096)
    path.write_bytes(data)
    server = start(path.parent)
    # Depending on their size, SQLite keeps the beginnings of up to eight snapshots on one page.
    assert 8 <= len(server.host.rooms) <= 15
    server.host.stop()


@pytest.mark.parametrize("retention", [{"keep_hours": 0}, {"keep_megabytes": 0.00001}])
async def test_retention_takes_recordings_and_results_but_never_an_open_room(place, retention):
    server = start(place, **retention)
    submit(server.host.rooms.open("arena"), do("spawn", kind="knight"))
    submit(server.host.rooms.open("ended"), {"do": "end"})
    await play(server, 0.2)
    # Redis expires a result only by its age, and measures that age on its own clock rather than the test's.
    if isinstance(place, Path) or "keep_megabytes" in retention:
        assert (await server.host.results.result("ended", None))["outcome"] == "ended"
    await play(server, 14)
    if isinstance(place, Path) or "keep_hours" in retention:
        with pytest.raises(Refusal, match="such a match"):
            await server.host.results.result("ended", None)
    assert (await recording_of(server))["is_whole"] is False
    server = await start_again(await crash(server))
    assert len(states(server)) == 1
    server.host.stop()


async def test_a_journal_in_format_1_opens_with_nothing_lost(tmp_path):
    """The files in tests/stored/ were written by the first server to use this format, and must never be rewritten."""
    with closing(sqlite3.connect(tmp_path / "journal.db")) as db:
        db.executescript((ROOT / "tests" / "stored" / "journal-1.sql").read_text(encoding="utf-8"))
    expected = json.loads((ROOT / "tests" / "stored" / "journal-1.json").read_text(encoding="utf-8"))
    server = start(tmp_path, duel())
    pairs = zip(states(server), expected["states"], strict=True)
    assert [{key: state[key] for key in stored_state} for state, stored_state in pairs] == expected["states"]
    assert server.join(resume=expected["resume"]).actor == "guest-1"
    assert (await server.host.results.result("ended", None))["outcome"] == "draw"
    assert (await recording_of(server))["is_whole"] is True
    server.host.stop()


async def test_a_redis_in_format_1_opens_with_nothing_lost(store):
    stored = json.loads((ROOT / "tests" / "stored" / "redis-1.json").read_text(encoding="utf-8"))
    for command in stored["commands"]:
        store.client.execute_command(command[0], *(part.encode("latin-1") for part in command[1:]))
    server = await start_again(store, duel())
    (knight,) = [state for state in states(server) if state["actor"] == "ana"]
    assert (knight["stats"]["hp"], knight["skills"]["guard"]["phase"]) == (41, "active")
    assert server.join(resume=stored["resume"]).actor == "guest-1"
    assert (await server.host.results.result("ended", None))["outcome"] == "ended"
    assert (await recording_of(server))["is_whole"] is True
    server.host.stop()
