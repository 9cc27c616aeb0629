"""The rules and the state for a predictor go only to the owner who asks, and hold nothing that is hidden from it."""

import json

import pytest

from castline.cli.check import run as check
from castline.game.prediction.rules import gaps_in
from castline.host.net.link import unframe
from castline.protocol.codecs import MESSAGEPACK
from castline.sim.room import Room
from castline.sim.state.predicting import prediction_state, rules_for
from tests.support.games import do, game_of, hero_game
from tests.support.generators.combat import RandomCombat
from tests.support.generators.games import SEEDS
from tests.support.hosting import FakeServer

SKILLS = {"jab": {"windup": 0.3, "cost": {"mana": 7}}, "secret": {"cost": {"mana": "mana / 1234"}, "windup": 0.2}}
HERO = {"stats": {"mana": 20, "luck": {"private": True}}, "skills": ["jab"], "activators": {"buttons": list(SKILLS)}}


def game(**secret):
    data = hero_game(HERO, skills=SKILLS | {"secret": SKILLS["secret"] | secret})
    data["actors"]["ghost"] = {"stats": {"mana": 1}, "skills": ["secret"]}
    return game_of(data)


def joined(server, **fields):
    """Join, and return the client with the messages that followed its welcome still to be taken."""
    client = server.connect()
    client.send(type="join", **fields)
    server.tick()
    client.welcome = json.loads(unframe(client.frames.pop(0)))
    return client


def after(server, client, *commands):
    """Run a tick with an admin's commands, and return the client's `prediction` messages."""
    for command in commands:
        server.host.rooms.get("arena").inbox.order(command)
    server.tick()
    return client.take("prediction")


def skills_in(messages):
    (message,) = messages
    return [skill["id"] for skill in message["rules"]["skills"]]


def test_the_rules_follow_the_skills_that_the_player_has():
    server = FakeServer(game())
    ana = joined(server, prediction=1)
    actor = ana.welcome["actor"]
    assert "1234" not in json.dumps(ana.welcome)
    assert skills_in(ana.take("prediction")) == ["jab"]
    assert skills_in(after(server, ana, do("add_skill", actor, skill="secret"))) == ["jab", "secret"]
    assert skills_in(after(server, ana, do("apply", actor, effects=[{"become": "ghost"}]))) == ["secret"]
    ana.abort()
    again = joined(server, prediction=1, resume=ana.welcome["resume"])
    assert skills_in(again.take("prediction")) == ["secret"]


def test_only_what_changed_is_sent_and_only_to_the_owner():
    server = FakeServer(game())
    ana, bo = joined(server, prediction=1), joined(server, prediction=1)
    ana.take(), bo.take()
    assert after(server, ana) == []
    ana.send(type="use", skill="jab", seq=1)
    server.tick()
    message, tick = ana.take()
    assert (message["tick"], tick["ack"]) == (tick["tick"], 1)
    assert (list(message["state"]), message["state"]["stats"]) == (["stats", "runs"], {"mana": [13]})
    assert after(server, ana) == []
    server.tick(count=2)
    assert [message["state"] for message in ana.take("prediction")] == [{"runs": {"jab": None}}]
    assert bo.take("prediction") == []


@pytest.mark.parametrize("fields", [{}, {"prediction": 2}, {"prediction": 1, "spectate": True}])
def test_a_client_that_cannot_use_the_rules_is_sent_none(fields):
    server = FakeServer(game())
    client = joined(server, **fields)
    client.send(type="use", skill="jab")
    assert after(server, client) == []


def test_a_walk_into_a_zone_that_the_speed_reads_is_reported():
    space = {"bounds": [[-9, -9], [9, 9]], "zones": {"mud": {"box": [[1, -9], [9, 9]]}}}
    server = FakeServer(game_of(hero_game({"body": {"speed": "4 - 2 * in(mud)", "at": [0, 0]}}, space=space)))
    ana = joined(server, prediction=1)
    ana.send(type="input", input="right", value=1)
    server.tick(count=5)
    sent = [message["state"]["stats"] for message in ana.take("prediction") if "stats" in message["state"]]
    assert sent == [{"self.in(mud)": [0]}, {"self.in(mud)": [1]}]


def test_a_player_who_has_lost_an_actor_is_told_nothing_of_the_next_actor_with_its_id():
    server = FakeServer(game())
    ana = joined(server, prediction=1)
    ana.take()
    actor = ana.welcome["actor"]
    assert after(server, ana, do("despawn", actor), do("spawn", actor, kind="ghost")) == []


def rules_and_state(loaded):
    room = Room(loaded)
    room.step([do("spawn", kind="ghost"), do("spawn", "bo", kind="hero"), do("target", target="bo")])
    room.step([do("set_stats", "bo", stats={"luck": 4321})])
    rules = rules_for(room.actors["ana"])
    return rules.data, prediction_state(room.actors["ana"], rules)


def test_a_skill_that_opts_out_keeps_its_expressions_to_itself():
    assert "1234" in json.dumps(rules_and_state(game()))
    assert "1234" not in json.dumps(rules_and_state(game(predict=False)))


def test_a_targets_public_stat_is_sent_and_its_private_stat_is_left_to_the_servers_blockers():
    rules, state = rules_and_state(game(requires="target.mana > 5"))
    assert (state["stats"]["target.mana"], rules["skills"][0]["server_blockers"]) == ([20], [])
    rules, state = rules_and_state(game(requires="target.luck < 5"))
    assert (state["blockers"], rules["skills"][0]["server_blockers"]) == ({"secret": ["requires"]}, ["requires"])
    assert "4321" not in json.dumps(state)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"predict": False}, "it has 'predict: false'"),
        ({"windup": "random()"}, "its windup reads random()"),
        ({"cooldown": "count(hero)"}, "its cooldown reads count()"),
        ({"requires": "target.luck"}, "its 'requires' reads the private stat target.luck"),
        ({"requires": "room.time > 3"}, "its 'requires' reads room.time"),
        ({"script": [{"wait": 1}], "active": "script"}, "it runs a script"),
        ({"on_end": [{"stat": "mana", "add": 1, "every": 1, "for": 3}]}, "its 'on_end' changes 'mana' periodically"),
        ({"requires": "0 < (" * 14 + "mana" + ") < 2" * 14}, "its 'requires' reads too long an expression"),
        ({"requires": " + ".join(["mana"] * 90)}, "its 'requires' reads too long an expression"),
    ],
)
def test_the_reason_why_a_skill_is_not_predicted_is_given(keys, reason):
    assert gaps_in(game(**keys)) == {"secret": [reason]}


def test_check_names_the_skills_that_are_not_predicted(tmp_path, capsys):
    path = tmp_path / "game.json"
    path.write_text(
        json.dumps(hero_game(HERO | {"skills": list(SKILLS)}, skills=SKILLS | {"jab": {"windup": "random()"}}))
    )
    assert check([path]) == 0
    notes = [line for line in capsys.readouterr().out.splitlines() if ": note: " in line]
    assert notes == [f"{path}: note: clients cannot fully predict the skill 'jab': its windup reads random()"]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_actor_of_any_game_can_be_described_without_changing_the_match(seed):
    random_game = RandomCombat(seed)
    loaded, plan = game_of(random_game.data), random_game.commands(40)
    watched, alone = Room(loaded, seed), Room(loaded, seed)
    gaps_in(loaded)
    for tick, commands in enumerate(plan):
        assert watched.step(commands) == alone.step(commands)
        for actor in list(watched.actors.values())[:2] if tick % 4 == 0 else ():
            rules = rules_for(actor)
            message = [rules.data, prediction_state(actor, rules)]
            assert MESSAGEPACK.decode(MESSAGEPACK.encode(message)) == json.loads(json.dumps(message, allow_nan=False))


def test_a_detour_round_a_statue_tells_nothing_of_a_hidden_body_farther_on():
    def sent(lurker_at):
        fixed = {"body": {"solid": True}}
        actors = {"hero": {"body": {"solid": True, "speed": 4}}, "statue": fixed, "lurker": fixed | {"hidden": True}}
        doorways = [{"line": [[3, low], [3, high]]} for low, high in ((-30, -0.6), (0.6, 8), (10, 30))]
        server = FakeServer(game_of(hero_game(actors=actors, space={"walls": doorways})))
        ana = joined(server, prediction=1)
        after(server, ana, do("spawn", "plug", kind="statue", at=[3, 0]), do("spawn", kind="lurker", at=lurker_at))
        ana.send(type="go_to", at=[20, 0])
        server.tick(count=20)
        return [message["state"].get("actor", {}).get("walk") for message in ana.take("prediction")]

    far_off = sent([-20, 0])
    assert any(walk and len(walk["path"]) > 2 for walk in far_off)
    assert sent([12, 4.3]) == far_off
