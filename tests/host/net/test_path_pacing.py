"""Tests that one player's paths take a bounded share of the server, and that the player still gets there."""

import pytest

from castline.protocol import limits
from tests.support.games import game_of, hero_game, zigzag
from tests.support.hosting import FakeServer

TICK_RATE = 30
TURNS = 300
FAR = [2 * TURNS - 1, 1]


def corridor_server(**keys):
    hero = {"body": {"speed": 5, "at": [1, 1]}}
    return FakeServer(game_of(hero_game(hero, space=zigzag(TURNS), tick_rate=TICK_RATE, **keys)))


def paths_of(server):
    return server.host.rooms.get("arena").room.space.paths


def work_of(server):
    return paths_of(server).pathfinder(0.5).work


def use_up_limit(server, client, seconds_over=0):
    player = server.host.rooms.get("arena").roster.owners[client.actor]
    player.path_limit.spend(server.clock(), limits.PATH_WORK_BURST + seconds_over * limits.PATH_WORK_PER_SECOND)


def last_ack(client):
    return [None, *[message["ack"] for message in client.take() if "ack" in message]][-1]


def goals(server):
    return [list(walker.goal) for walker in paths_of(server).sent.values()]


def test_new_ground_is_cut_a_little_at_a_time_before_the_go_to_runs():
    server = corridor_server()
    ana = server.join()
    ana.send(type="go_to", at=FAR, seq=0)
    totals = [0, work_of(server)]
    while not goals(server) and len(totals) < 5 * TICK_RATE:
        server.tick()
        totals.append(work_of(server))
    assert (goals(server), last_ack(ana)) == ([FAR], 0)
    assert totals[-1] > 6 * limits.PATH_WORK_AT_A_TIME
    assert max(map(int.__sub__, totals[1:], totals)) < 3 * limits.PATH_WORK_AT_A_TIME


def test_a_go_to_that_comes_with_the_join_is_prepared_too():
    server = corridor_server()
    ana = server.connect()
    ana.send(type="join")
    ana.send(type="go_to", at=FAR)
    server.tick()
    assert work_of(server) < 3 * limits.PATH_WORK_AT_A_TIME
    server.wait(2)
    assert goals(server) == [FAR]


def test_a_held_button_stays_within_the_limit_and_builds_no_backlog():
    server = corridor_server()
    ana, bo = server.join(), server.join()
    ana.send(type="go_to", at=FAR)
    server.wait(1.5)
    use_up_limit(server, ana)
    work_before, seconds = work_of(server), 2
    for seq in range(15 * seconds):
        ana.send(type="go_to", at=[FAR[0], 1 + seq / 100], seq=seq)
        ana.send(type="aim", angle=seq)
        server.tick(count=2)
    assert 0.5 < (work_of(server) - work_before) / (seconds * limits.PATH_WORK_PER_SECOND) < 1.2
    bo.send(type="go_to", at=[5, 1], seq=0)
    server.tick()
    assert last_ack(bo) == 0
    server.wait(0.7)
    assert (last_ack(ana), goals(server)[0]) == (seq, [FAR[0], 1 + seq / 100])


def test_a_new_guest_takes_over_the_debt_that_its_address_left():
    server = corridor_server()
    ana = server.join()
    use_up_limit(server, ana, seconds_over=2)
    ana.close(1000)
    again = server.join()
    again.send(type="go_to", at=[5, 1], seq=0)
    server.wait(1.5)
    assert last_ack(again) is None
    server.wait(1)
    assert last_ack(again) == 0


@pytest.mark.parametrize(("seconds_over", "goes_on"), [(-1, True), (1, False)])
def test_a_walk_that_searches_again_ends_if_its_player_is_over_the_limit(seconds_over, goes_on):
    server = corridor_server()
    ana = server.join()
    ana.send(type="go_to", at=FAR)
    server.wait(1.5)
    assert goals(server) == [FAR]
    use_up_limit(server, ana, seconds_over)
    server.host.rooms.get("arena").inbox.order({"do": "place", "actor": ana.actor, "at": [41, 1]})
    server.tick(count=3)
    assert bool(goals(server)) == goes_on


@pytest.mark.parametrize("at", [None, "gate", [1], [1e300, 0], [True, {}]])
def test_a_stop_or_a_bad_point_is_answered_at_once_even_over_the_limit(at):
    server = corridor_server()
    ana = server.join()
    use_up_limit(server, ana, seconds_over=5)
    ana.send(type="go_to", at=at, seq=0)
    server.tick()
    assert [message["error"] for message in ana.take("error")] == ([] if at is None else ["invalid"])
    assert ana.session.delay_after(0) == 0


@pytest.mark.parametrize("pathfinding", [True, False])
def test_a_starting_server_cuts_the_ground_only_for_bots_that_find_their_way(pathfinding):
    beast = {"body": {}, "ai": [{"approach": 1, "target": "hero", "pathfinding": pathfinding}]}
    game = game_of(hero_game(actors={"hero": {"body": {}}, "beast": beast}, space=zigzag(20)))
    FakeServer(game)
    assert list(game.space.pathfinders) == ([0.5] if pathfinding else [])
    for pathfinder in game.space.pathfinders.values():
        costs = []
        for _ in range(2):
            work_before = pathfinder.work
            pathfinder.path(1, 1, 39, 1, False)
            costs.append(pathfinder.work - work_before)
        assert costs[0] == costs[1] > 0
