"""Tests matchmaking, both on a single server and on a cluster of three."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from castline.client import CastlineError, join
from castline.host.cluster.connection import PREFIX
from castline.host.rooms.settings import Setup
from tests.support.clustering import members
from tests.support.games import game_of, hero_game
from tests.support.serving import serving, until

pytestmark = pytest.mark.any_build


@pytest.fixture(params=["alone", "cluster"])
async def servers(request, tmp_path):
    async with AsyncExitStack() as stack:
        if request.param == "alone":
            found = [await stack.enter_async_context(serving(data_dir=tmp_path))]
        else:
            found = await stack.enter_async_context(members(request.getfixturevalue("store"), None, None, None))
        for server in found:
            server.api = await stack.enter_async_context(server.admin())
        yield found


async def test_players_with_the_same_labels_meet_and_play(servers):
    first, last = servers[0].api, servers[-1].api
    ana = await first.join_match({"sub": "ana", "name": "Ana"}, labels={"mode": "duel", "region": "eu"}, max_players=2)
    other = await last.join_match("cy", labels={"mode": "brawl"}, max_players=2)
    # Wait for a heartbeat to report Ana's room to Redis, so that a request with fewer labels can find it.
    await asyncio.sleep(0.6)
    bo = await last.join_match("bo", labels={"mode": "duel"})
    late = await first.join_match("di", labels={"mode": "duel"})
    assert ana["room"] == bo["room"]
    assert len({ana["room"], other["room"], late["room"]}) == 3
    url = servers[-1].ws(ana["room"])
    with pytest.raises(CastlineError, match="full"):
        async with join(url, ticket=await first.ticket(ana["room"], "stranger")):
            pass
    async with join(url, ticket=ana["ticket"]), join(url, ticket=bo["tickets"]["bo"]) as room:
        assert len(room.actors) == 2
        assert (await last.room(ana["room"]))["labels"] == {"mode": "duel", "region": "eu"}


async def test_parties_stay_together_and_no_seat_is_given_out_twice(servers):
    dice = random.Random(1)
    parties = [[f"p{number}-{member}" for member in range(dice.randint(1, 3))] for number in range(40)]
    answers = await asyncio.gather(*(dice.choice(servers).api.join_match(*party, max_players=4) for party in parties))
    assert [list(answer["tickets"]) for answer in answers] == parties
    seats_by_room = Counter(answer["room"] for answer in answers for _ in answer["tickets"])
    assert max(seats_by_room.values()) == 4
    assert len(seats_by_room) <= 1.5 * seats_by_room.total() / 4


async def test_a_seat_that_is_not_taken_is_offered_again_and_asking_twice_holds_one(servers):
    admin = servers[0].api
    await admin.create_room("private")
    await admin.create_room("open", max_players=2, labels={})
    await asyncio.sleep(0.6)
    assert {(await admin.join_match("ana", expires_in=1))["room"] for _ in range(3)} == {"open"}
    assert (await admin.join_match("bo"))["room"] == "open"
    await asyncio.sleep(2.6)
    assert (await admin.join_match("cy"))["room"] == "open"
    assert (await admin.join_match("di"))["room"] not in ("open", "private")


async def test_a_wrong_request_names_its_cause_and_opens_nothing(servers):
    for players, options, cause in [
        ([], {}, "players"),
        (["ana", "ana"], {}, "listed twice"),
        (["ana", "bo"], {"max_players": 1}, "cannot fit"),
        ([{"sub": "ana", "kind": "dragon"}], {}, "dragon"),
        (["ana"], {"labels": {"mode": 3}}, "labels"),
        (["ana"], {"labels": {f"k{number}": "v" for number in range(17)}}, "labels"),
    ]:
        with pytest.raises(CastlineError, match=cause):
            await servers[0].api.join_match(*players, **options)
    assert [room async for room in servers[0].api.rooms()] == []


def game_with(*kinds):
    return game_of(hero_game(actors={kind: {} for kind in kinds}, player=kinds[0]))


async def test_after_a_reload_a_party_is_offered_only_rooms_whose_game_can_take_it(servers):
    admin = servers[0].api
    for server in servers:
        server.host.replace_game(game_with("hero", "squire"))
    old = await admin.join_match("ana")
    await asyncio.sleep(0.6)
    for server in servers:
        server.host.replace_game(game_with("hero", "mage"))
    new = await admin.join_match("bo", {"sub": "cy", "kind": "mage"})
    await asyncio.sleep(0.6)
    assert new["room"] != old["room"]
    assert (await admin.join_match({"sub": "di", "kind": "mage"}))["room"] == new["room"]
    assert (await admin.join_match({"sub": "ed", "kind": "squire"}))["room"] == old["room"]
    with pytest.raises(CastlineError, match="squire"):
        await admin.join_match({"sub": "flo", "kind": "squire"}, {"sub": "gil", "kind": "mage"})


async def test_a_party_finds_its_room_behind_the_fuller_rooms_of_servers_with_an_older_game(store):
    games = [*[game_with("hero")] * 3, game_with("hero", "mage")]
    async with members(store, *games) as servers, servers[0].admin() as admin:
        for number, server in enumerate(servers):
            async with server.host.directory.claiming(name := f"room-{number}"):
                server.host.rooms.open(name, max_players=2 + number, setup=Setup(labels={}))
        await until(lambda: store.client.zcard(f"{PREFIX}free") == 4)
        assert (await admin.join_match({"sub": "ana", "kind": "mage"}))["room"] == "room-3"
