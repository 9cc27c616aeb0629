"""Blockers, combos, waiting requests, channels and the activators that use skills."""

import pytest

from tests.support.games import Play, do

HERO = {"stats": {"mana": 10, "stun": 0, "hp": 10, "ward": 0}, "interrupt_stats": ["stun"]}
ARM = {"occupies": ["arm"]}
COMBO = {"active": 0.2, "combo_window": 0.3, "states": [{"id": "one"}, {"id": "two"}]}


def playing(hero=None, **skills):
    return Play({**HERO, **(hero or {})}, channels=["arm", "leg"], skills=skills)


def use(skill, actor="ana", **fields):
    return do("use", actor, skill=skill, **fields)


def starts(play):
    return play.seen("phase", "state", phase="requested")


def refusals(play):
    return play.seen("request", "skill", "reason", outcome="refused")


def test_blockers_are_listed_in_order_and_the_first_refuses():
    play = playing(zap={"cooldown": 9, "cost": {"mana": 6}, "requires": "mana > 5"}).at(1, use("zap"))
    play.at(2, use("zap")).at(3, do("set_stats", stats={"stun": 1}), use("zap"))
    assert play.seen("request", "reason", "cause") == [(2, "cooldown", None), (3, "blocked", "stun")]
    assert play.state()["skills"]["zap"]["blockers"] == ["blocked", "cooldown", "cost", "requires"]


def test_the_first_condition_that_stops_a_skill_gives_its_message():
    requires = [{"condition": "mana > 2", "message": "Rest"}, {"condition": "mana > 4", "message": "Rest more"}]
    play = playing(zap={"requires": requires, "breaks_when": {"condition": "mana == 7", "message": "Unlucky"}})
    for tick, stats in enumerate([{"mana": 1}, {"mana": 3}, {"mana": 7}, {"stun": 1}, {"stun": 0, "mana": 5}], 1):
        play.at(tick, do("set_stats", stats=stats), use("zap"))
    said = [(1, "Rest"), (2, "Rest more"), (3, "Unlucky"), (4, None)]
    assert (play.seen("request", "message"), play.seen("blockers", "message")) == (said, [*said, (5, None)])
    assert starts(play) == [(5, "zap")]


@pytest.mark.parametrize(("base", "bonus"), [(2, 50), (10, -8)])
def test_a_cost_needs_both_the_base_and_the_value(base, bonus):
    play = playing(zap={"cost": {"mana": 3}})
    play.at(1, do("apply", effects=[{"stat": "mana", "set": base}, {"stat": "mana", "add": bonus, "for": 1}]))
    assert play.at(2, use("zap")).seen("request", "reason", "cause") == [(2, "cost", "mana")]


def test_a_run_pays_then_applies_while_casting_then_on_start_and_never_refunds():
    zap = {
        "windup": 1,
        "cost": {"mana": "mana / 2"},
        "while_casting": [{"stat": "ward", "add": "mana"}],
        "on_start": [{"stat": "hp", "set": "ward + casting"}],
        "on_interrupt": [{"stat": "hp", "add": "100 + ward + casting"}],
    }
    play = playing(zap=zap).at(1, use("zap"))
    assert [play.stat(name) for name in ("mana", "ward", "hp")] == [5, 5, 6]
    play.at(2, do("interrupt"))
    assert [play.stat(name) for name in ("mana", "ward", "hp")] == [5, 0, 106]


def test_only_the_first_state_checks_and_begins_the_cooldown():
    play = playing(slash={**COMBO, "cooldown": 2}).at(1, use("slash")).at(4, use("slash")).at(8, use("slash"))
    assert starts(play) == [(1, "one"), (4, "two")]
    assert (play.seen("cooldown", "ends"), refusals(play)) == ([(1, 21)], [(8, "slash", "cooldown")])


@pytest.mark.parametrize(("tick", "state"), [(6, "two"), (7, "one")])
def test_a_combo_window_includes_its_last_tick(tick, state):
    play = playing(slash=COMBO).at(1, use("slash")).at(tick, use("slash"))
    assert play.seen("combo", "state", "ends")[0] == (3, "two", 6)
    assert starts(play)[1] == (tick, state)


def test_an_interrupt_between_two_steps_puts_the_skill_on_its_first_state():
    play = playing(slash=COMBO).at(1, use("slash")).at(4, do("interrupt"), use("slash"))
    assert play.seen("combo", "state", "ends") == [(3, "two", 6), (4, "one", None)]
    assert starts(play)[1] == (4, "one")


def test_a_states_key_replaces_the_skills_whole():
    states = [{"id": "one", "cost": {"hp": 1}}]
    play = playing(slash={"cost": {"mana": 1}, "states": states}).at(1, use("slash"))
    assert (play.stat("mana"), play.stat("hp")) == (10, 9)


def test_a_request_keeps_its_target_until_that_actor_despawns():
    play = playing(hold={**ARM, "active": 0.3}, zap={**ARM, "on_conflict": "queue", "windup": 0.3})
    play.at(1, do("target", target="bo"), use("hold"), use("zap"), do("target", target=None))
    play.at(5, do("despawn", "bo"), do("spawn", "bo", kind="hero")).at(9)
    assert play.seen("phase", "phase", "target", skill="zap")[1:3] == [(4, "windup", "bo"), (7, "active", None)]


def test_a_newer_request_keeps_the_place_in_line_and_opens_a_new_window():
    waits = {**ARM, "on_conflict": "queue", "queue_window": 0.5, "active": 0.1}
    play = playing(hold={**ARM, "active": 0.7}, late=waits, early=waits)
    play.at(1, use("hold"), use("early")).at(4, use("late")).at(5, use("early", target="bo")).at(12)
    assert play.seen("phase", "skill", "target", phase="requested")[1:] == [(8, "early", "bo"), (9, "late", None)]
    assert refusals(play) == []


def test_a_refused_use_leaves_the_waiting_request_alone():
    play = playing(hold={**ARM, "active": 0.3}, zap={**ARM, "on_conflict": "queue", "requires": "target"})
    play.at(1, use("hold"), use("zap", target="bo")).at(2, use("zap")).at(6)
    assert play.seen("request", "outcome", "waiting") == [(1, "queued", "queued"), (2, "refused", "queued")]
    assert starts(play)[1] == (4, "zap")


def test_a_served_request_meets_its_blockers_again():
    play = playing(hold={**ARM, "active": 0.3}, zap={**ARM, "on_conflict": "queue", "cost": {"mana": 1}})
    play.at(1, use("hold"), use("zap")).at(2, do("set_stats", stats={"mana": 0})).at(9)
    assert refusals(play) == [(4, "zap", "cost")]


def test_a_buffered_use_times_out_and_an_unbuffered_one_is_refused():
    play = playing(slow={"active": 2, "input_buffer": 0.2}, plain={"active": 2})
    play.at(1, use("slow"), use("plain")).at(2, use("slow"), use("plain")).at(30)
    assert refusals(play) == [(2, "plain", "running"), (4, "slow", "buffer_timeout")]


def test_preempt_touches_no_holder_unless_it_beats_every_one():
    play = playing(
        weak={**ARM, "active": 1},
        strong={"occupies": ["leg"], "active": 1, "priority": 1},
        smash={"occupies": ["arm", "leg"], "on_conflict": "preempt", "priority": 1},
    )
    play.at(1, use("weak"), use("strong"), use("smash"))
    assert play.seen("request", "reason", "cause") == [(1, "channel_busy", "leg")]
    assert play.seen("phase", phase="interrupted") == []


def test_a_stop_in_windup_is_remembered_and_other_states_ignore_it():
    play = playing(guard={"windup": 0.2, "active": "hold", "recovery": 0.1}, swing={"active": 0.5})
    play.at(1, use("guard"), use("swing")).at(2, do("stop", skill="guard"), do("stop", skill="swing")).at(9)
    assert play.seen("phase", "skill", phase="idle") == [(4, "guard"), (6, "swing")]
    assert play.seen("phase", "ends", skill="guard", phase="active") == [(3, 3)]


def test_a_stop_marks_both_the_run_and_the_waiting_request():
    play = playing(guard={"active": "hold", "recovery": 0.1, "input_buffer": 1})
    play.at(1, use("guard")).at(2, use("guard"), do("stop", skill="guard")).at(9)
    assert play.seen("phase", phase="idle") == [3, 4]


def test_a_skill_that_ignores_a_stat_runs_through_it():
    play = playing(cleanse={"active": 0.5, "ignores": ["stun"]}, swing={"active": 0.5})
    play.at(1, use("cleanse"), use("swing")).at(2, do("set_stats", stats={"stun": 1})).at(7, use("cleanse"))
    assert play.seen("phase", "skill", "reason", phase="interrupted") == [(2, "swing", "stun")]
    assert starts(play)[-1] == (7, "cleanse")


def test_two_attacks_on_one_tick_both_land():
    stuns = [{"to": "target", "stat": "stun", "add": 1, "for": 1}]
    play = playing(bash={"windup": 0.2, "recovery": 1, "on_active": stuns})
    play.at(1, use("bash", target="bo"), use("bash", "bo", target="ana")).at(3)
    assert (play.stat("stun"), play.stat("stun", "bo")) == (1, 1)


@pytest.mark.parametrize(("attacker", "defender"), [("ana", "bo"), ("bo", "ana")])
def test_a_guard_raised_on_the_tick_of_a_blow_stops_it(attacker, defender):
    play = playing(
        slash={"windup": 0.2, "on_active": [{"to": "target", "stat": "hp", "add": -1, "if": "not target.ward"}]},
        guard={"active": "hold", "while_casting": [{"stat": "ward", "add": 1}]},
    )
    play.at(1, use("slash", attacker, target=defender)).at(3, use("guard", defender))
    assert play.stat("hp", defender) == 10
    play.at(4, do("stop", defender, skill="guard"), use("slash", attacker, target=defender)).at(6)
    assert play.stat("hp", defender) == 9


def test_a_cooldown_goes_on_while_its_skill_is_away():
    play = playing(zap={"cooldown": 1}).at(1, use("zap")).at(2, do("remove_skill", skill="zap"))
    play.at(3, use("zap")).at(4, do("add_skill", skill="zap"), use("zap"))
    assert refusals(play) == [(3, "zap", "unknown_skill"), (4, "zap", "cooldown")]
    assert play.seen("cooldown_kept", "started", "ends") == [(4, 1, 11)]


def test_a_skill_stays_while_any_instance_does():
    play = playing(zap={}).at(1, do("add_skill", skill="zap", instance="ring"))
    play.at(2, do("remove_skill", skill="zap", instance="")).at(3, do("remove_skill", skill="zap", instance="ring"))
    assert play.seen("skill", "change") == [(3, "removing")]


def test_a_despawn_drops_the_effects_that_its_interrupts_queue():
    play = playing(zap={"active": 1, "on_interrupt": [{"to": "target", "stat": "hp", "add": -1}]})
    play.at(1, use("zap", target="bo")).at(2, do("despawn"))
    assert [(event["event"], event.get("reason")) for event in play.events if event["tick"] == 2] == [
        ("phase", "despawned"),
        ("despawn", None),
    ]


def test_auto_repeat_starts_whenever_it_can_and_is_never_refused():
    shot = {"auto_repeat": True, "cooldown": 0.3, "cost": {"mana": 3}}
    play = playing({"actions": {"fire": {}}, "activators": {"keys": {"shot": "fire"}}}, shot=shot)
    play.at(1, do("input", input="fire", value=1)).at(40)
    assert (play.seen("phase", phase="requested"), refusals(play)) == ([1, 4, 7], [])
    assert play.at(41, do("set_stats", stats={"mana": 3})).seen("phase", phase="requested")[-1] == 41


def test_a_release_stops_only_what_its_action_started():
    play = playing({"actions": {"block": {}}, "activators": {"keys": {"guard": "block"}}}, guard={"active": "hold"})
    play.at(1, use("guard")).at(2, do("input", input="block", value=1)).at(3, do("input", input="block", value=0))
    assert play.at(9).state()["skills"]["guard"]["phase"] == "active"


def test_a_slot_follows_the_order_of_the_skills():
    play = playing({"actions": {"one": {}}, "activators": {"slots": ["one"]}}, first={}, second={})
    tap = [do("input", input="one", value=value) for value in (1, 0)]
    play.at(1, *tap).at(4, do("remove_skill", skill="first"), do("add_skill", skill="first"), *tap)
    assert starts(play) == [(1, "first"), (4, "second")]


def test_a_repeat_keeps_its_true_rate_and_stops_only_its_own_runs():
    repeat = {"activators": {"repeat": [{"skill": "beam", "every": 0.45, "stop_after": 0.1}]}}
    play = playing(repeat, beam={"active": "hold"}).at(12, use("beam")).at(15)
    assert play.seen("phase", phase="requested") == [5, 9, 12]
    assert (play.seen("phase", phase="idle"), refusals(play)) == ([6, 10], [(14, "beam", "running")])


def test_a_stun_resets_a_combo_that_is_opened_by_a_skill_which_ignores_the_stun():
    skills = {
        "roll": {"active": 0.3, "ignores": ["stun"], "next": {"cut": "second"}, "combo_window": 2},
        "cut": {"states": [{"id": "first"}, {"id": "second"}]},
    }
    play = Play({"stats": {"stun": 0}, "interrupt_stats": ["stun"]}, skills=skills).at(1, do("use", skill="roll"))
    play.at(2, do("apply", effects=[{"stat": "stun", "set": 1}])).at(6)
    assert play.seen("combo", "state", skill="cut") == [(4, "second"), (4, "first")]
