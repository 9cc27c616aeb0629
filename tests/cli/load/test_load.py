"""Runs `castline load` against real servers on loopback."""

import asyncio
import json

import pytest

from castline.cli.load.tally import Histogram
from tests.support.games import KITS, kit, quick_versus
from tests.support.hosting import KEY
from tests.support.kit_matches import knock_out_blue
from tests.support.serving import TOKEN, castline, serving, until

pytestmark = pytest.mark.any_build


def load(url, *flags, **variables):
    flags = ["--players", 6, "--room-size", 4, "--seconds", 2, "--presses", 10, *flags]
    return asyncio.create_task(asyncio.to_thread(castline, "load", url, *flags, **variables))


def welcomed_seats(server):
    return [seat for room in server.host.rooms.values() for seat in room.seating.seats if seat.is_welcomed]


@pytest.mark.parametrize("name", KITS)
async def test_bots_play_any_game_and_leave(name):
    async with serving(kit(name)) as server:
        loading = load(server.http, "--json")
        await until(lambda: len(welcomed_seats(server)) == 6)
        rooms = list(server.host.rooms.values())
        await until(lambda: any(actor.player and actor.values["casting"] for actor in rooms[0].room.actors.values()))
        ran = await loading
        await until(lambda: not any(room.roster.players for room in rooms))
    report = json.loads(ran.stdout)
    assert (ran.returncode, len(rooms), report["errors"], report["lost"]) == (0, 2, {}, {})
    assert report["commands"] > 20
    assert min(report["ack_ms"]["median"], report["tick_gap_ms"]["median"], report["bytes_per_second"]) > 0
    by_kind = report["bytes_per_second_by_kind"]
    assert {"action", "phase", "motion", "other"} <= by_kind.keys()
    assert sum(by_kind.values()) == pytest.approx(report["bytes_per_second"], abs=2)
    assert "1 of 2 s: 6 playing" in ran.stderr


@pytest.mark.parametrize("secrets", [{}, {"CASTLINE_TICKET_SECRET": KEY, "CASTLINE_ADMIN_TOKEN": TOKEN}])
async def test_bots_play_the_named_game(secrets):
    async with serving([kit("souls"), shooter := kit("shooter")]) as server:
        loading = load(server.http, "--game", shooter.name, "--seconds", 1, **secrets)
        await until(lambda: len(welcomed_seats(server)) == 6)
        assert [room.room.game for room in server.host.rooms.values()] == [shooter] * 2
        assert (await loading).returncode == 0


async def test_a_load_with_tickets_creates_and_closes_its_rooms_and_reports_resumes_and_lost_seats(server):
    server.host.allow_guests = False
    loading = load(server.http, "--seconds", 4, CASTLINE_TICKET_SECRET=KEY, CASTLINE_ADMIN_TOKEN=TOKEN)
    await until(
        lambda: len(welcomed_seats(server)) == 6 and all(seat.player.received > 8 for seat in welcomed_seats(server))
    )
    dropped, kicked, *_ = welcomed_seats(server)
    dropped.link.abort("test")
    async with server.admin() as admin:
        await admin.kick(next(iter(server.host.rooms)), kicked.player.id)
    ran = await loading
    assert (ran.returncode, server.host.rooms) == (1, {})
    assert "1 resumes" in ran.stdout
    assert "LOST          1 x 'kicked: an admin has removed you" in ran.stdout


@pytest.mark.parametrize("secrets", [{}, {"CASTLINE_TICKET_SECRET": KEY, "CASTLINE_ADMIN_TOKEN": TOKEN}])
async def test_bots_fill_the_seats_of_a_lobby_and_get_ready_for_each_rematch(secrets):
    fighters = {}

    def observe(hosted, events):
        knock_out_blue(hosted, events)
        if hosted.room.match.phase.name == "fight":
            seated = hosted.room.match.seats.actors()
            fighters.setdefault(hosted.name, {}).setdefault(hosted.row.match, [(a.player, a.kind.name) for a in seated])

    async with serving(quick_versus(countdown=0.3), observer=observe) as server:
        ran = await load(server.http, "--json", "--seconds", 4, **secrets)
    report = json.loads(ran.stdout)
    assert (ran.returncode, report["lost"], report["resumes"]) == (0, {}, 0)
    assert set(report["errors"]) <= {"room_closed"}  # A command may be on its way as a match ends.
    assert [len(matches) > 1 for matches in fighters.values()] == [True] * 3
    first_fighters = [fighter for matches in fighters.values() for fighter in next(iter(matches.values()))]
    assert [player is not None for player, _ in first_fighters] == [True] * 6
    assert len({kind for _, kind in first_fighters}) > 1


async def test_the_reason_why_bots_cannot_join_is_named(server, unused_tcp_port):
    server.host.allow_guests = False
    causes = {
        server.http: "admits no guests",
        f"{server.http}/nothing": "not a WebSocket",
        f"http://127.0.0.1:{unused_tcp_port}": "cannot open",
        "127.0.0.1:8000": "must be like http://",
    }
    for url, cause in causes.items():
        ran = await load(url)
        assert (ran.returncode, cause in ran.stderr) == (2, True), ran.stderr


def test_percentiles():
    histogram = Histogram()
    for milliseconds in range(1, 201):
        histogram.add(milliseconds / 1000 + 1e-9)
    assert (histogram.summary(), Histogram().milliseconds(0.5)) == ({"median": 100, "p99": 198, "max": 200}, None)
