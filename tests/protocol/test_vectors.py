"""The server sends the frames in protocol/vectors, and the Python client reads them as every client must."""

import json

import msgpack
import pytest

from castline.client._mirror import Mirror
from castline.protocol.generated.fields import EVENT_CHOICES
from tests.protocol import promises
from tests.protocol.recording import MATCHES, ME, VECTORS, record, stored_steps
from tests.support.compare import differences

STEPS = {name: stored_steps(name) for name in MATCHES}
NEWER = json.loads((VECTORS / "newer.json").read_text(encoding="utf-8"))
DECODERS = {"json": json.loads, "msgpack": lambda text: msgpack.unpackb(bytes.fromhex(text))}


def welcomed(match, encoding):
    return Mirror(DECODERS[encoding](STEPS[match][0][encoding][0]))


def states_in(mirror, tick):
    return [mirror.actors[actor].state(tick) for actor in sorted(mirror.actors)]


@pytest.mark.parametrize("match", MATCHES)
@pytest.mark.parametrize("encoding", DECODERS)
def test_the_client_makes_the_expected_events_and_states_of_the_frames(encoding, match):
    mirror = welcomed(match, encoding)
    for step in STEPS[match][1:]:
        events = [event for frame in step[encoding] for event in mirror.apply(DECODERS[encoding](frame))]
        assert differences(events, [event for frame in step["json"] for event in json.loads(frame)["events"]]) == []
        if "states" in step:
            assert differences(states_in(mirror, step["tick"]), step["states"]) == []
            assert differences(mirror.objects(step["tick"]), step["objects"]) == []
            assert mirror.walls() == step.get("walls", [])
    assert mirror.ack == 80


@pytest.mark.parametrize("match", MATCHES)
async def test_the_server_sends_these_very_frames(match):
    assert await record(match) == STEPS[match]


@pytest.mark.parametrize("encoding", DECODERS)
def test_free_data_and_emitted_text_reach_the_client(encoding):
    welcome, *ticks = (DECODERS[encoding](frame) for step in STEPS["content"] for frame in step[encoding])
    assert welcome["game"]["kinds"]["mage"]["data"] == {
        "model": "models/mage.glb",
        "scale": 1.5,
        "tints": ["red", "blue"],
    }
    mirror = Mirror(welcome)
    said = [event["data"] for tick in ticks for event in mirror.apply(tick) if event["event"] == "custom"]
    assert said == [{"power": 3, "line": "Brûle !"}]


def test_the_frames_hold_every_event_and_every_packed_code():
    steps = [step for match in STEPS.values() for step in match[1:]]
    ticks = {name: [decode(frame) for step in steps for frame in step[name]] for name, decode in DECODERS.items()}
    names = {event["event"] for tick in ticks["json"] for event in tick["events"]}
    assert names == promises.HEARD_BY_ALL | promises.HEARD_BY_OWNER | promises.HEARD_BY_CHOSEN
    packed = [event for tick in ticks["msgpack"] for event in tick[1]]
    assert {event[0] for event in packed if isinstance(event, list)} == promises.CODES.keys()
    assert {mark < 0 for mark in packed if isinstance(mark, int)} == {True, False}


@pytest.mark.parametrize("case", NEWER["skipped"], ids=lambda case: case["why"])
def test_an_event_with_an_unknown_code_or_value_is_skipped(case):
    mirror = welcomed("moba", "msgpack")
    before = states_in(mirror, 10), mirror.objects(10)
    assert mirror.apply([10, [case["event"]]]) == []
    assert (states_in(mirror, 10), mirror.objects(10)) == before


def test_each_enumerated_field_has_a_skipped_event_that_is_read_once_its_value_is_known():
    covered = set()
    for case in NEWER["skipped"]:
        if "field" in case:
            (event,) = welcomed("moba", "msgpack").apply([10, [case["known"]]])
            covered.add((event["event"], case["field"]))
    assert covered == {(event, field) for event, fields in EVENT_CHOICES.items() for field in fields}


def test_a_state_with_an_unknown_phase_is_still_read():
    mirror = welcomed("moba", "msgpack")
    state = mirror.actors[ME].state(10)
    state["target"], state["skills"]["bolt"]["phase"] = "blue-bot", "charging"
    mirror.apply([10, [], None, [state]])
    held = mirror.actors[ME].state(10)
    assert (held["target"], held["skills"]["bolt"]["phase"]) == ("blue-bot", "charging")


@pytest.mark.parametrize("case", NEWER["extended"], ids=lambda case: case["why"])
def test_an_event_with_an_unknown_item_or_field_is_still_read(case):
    mirror = welcomed("moba", "msgpack")
    assert len(mirror.apply([10, [case["event"]]])) == 1
    assert mirror.actors[ME].state(10)["target"] == case["target"]
