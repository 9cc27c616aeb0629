"""How a bot picks its skills and targets, and presses its keys."""

from collections import Counter

import pytest

from tests.support.games import Play, do

STATS = {"hp": 10, "stun": 0}


def playing(*rules, skills=None, **bot):
    skills = skills or {"bite": {}, "claw": {}}
    beast = {"stats": STATS, "interrupt_stats": ["stun"], "skills": list(skills), "ai": list(rules), **bot}
    play = Play(actors={"hero": {"stats": STATS}, "beast": beast}, skills=skills)
    return play.at(1, do("spawn", "rex", kind="beast"))


def uses(play):
    return play.seen("phase", "skill", "target", actor="rex", phase="requested")


def test_a_rule_is_tried_once_a_period_and_only_while_its_condition_holds():
    play = playing({"skill": "bite", "target": "self", "when": "hp > 5", "every": 0.3})
    play.at(8, do("set_stats", "rex", stats={"hp": 1})).at(30)
    assert uses(play) == [(4, "bite", "rex"), (7, "bite", "rex")]


def test_a_bot_chooses_among_the_candidates_that_pass():
    play = playing({"skill": "bite", "target": "hero", "when": "target.hp > 0", "prefer": "-target.hp"})
    play.at(2, do("set_stats", "bo", stats={"hp": 3})).at(7, do("set_stats", "bo", stats={"hp": 0}))
    play.at(12, do("despawn")).at(30)
    assert uses(play) == [(6, "bite", "bo"), (11, "bite", "ana")]


def test_weights_set_the_odds_and_ties_are_drawn():
    play = playing(
        *(
            {"skill": skill, "target": "any", "every": 0.1, "weight": weight}
            for skill, weight in (("bite", 3), ("claw", 1))
        )
    )
    chosen = Counter(name for use in uses(play.at(1001)) for name in use[1:])
    assert chosen["bite"] + chosen["claw"] == 1000
    assert (chosen["bite"], chosen["ana"]) == (pytest.approx(750, abs=50), pytest.approx(500, abs=50))


def test_a_bot_presses_the_key_that_a_player_would_and_holds_it():
    keys = {"actions": {"block": {}}, "activators": {"keys": {"guard": "block"}}}
    play = playing({"skill": "guard", "every": 1, "hold": 0.3}, skills={"guard": {"active": "hold"}}, **keys).at(20)
    assert play.seen("action", "pressed", actor="rex") == [(11, True), (14, False)]
    assert play.seen("phase", actor="rex", phase="idle") == [14]


def test_a_bot_asks_for_nothing_that_would_be_refused():
    play = playing({"skill": "bite", "every": 0.1}, skills={"bite": {"cooldown": 1, "active": 0.3}})
    play.at(15, do("set_stats", "rex", stats={"stun": 1})).at(40)
    assert ([tick for tick, *_ in uses(play)], play.seen("request", actor="rex")) == ([2, 12], [])


def test_a_bot_plays_a_combo_through():
    combo = {"cooldown": 5, "active": 0.3, "input_buffer": 0.5, "states": [{"id": "one"}, {"id": "two"}]}
    play = playing({"skill": "slash", "every": 0.2}, skills={"slash": combo}).at(30)
    assert play.seen("phase", "state", actor="rex", phase="requested") == [(3, "one"), (6, "two")]


def test_a_players_actor_is_left_to_its_player():
    play = playing({"skill": "bite"}).at(2, do("join", "cy", kind="beast")).at(30)
    assert (play.seen("phase", actor="cy"), len(uses(play))) == ([], 5)


def test_a_stick_value_from_a_command_gets_its_tick_before_the_bot_steers_again():
    play = playing({"go_to": [0, 0], "every": 0.1}, body={"speed": 1})
    assert play.at(5, do("input", "rex", input="move_x", value=1)).at(9).position("rex") == (0.1, 0)
