"""Dense ticks expand to the very ticks that `castline.v1.msgpack` sends, in fewer bytes."""

import json
import random

import msgpack
import pytest

from castline.host.net.link import unframe
from castline.protocol.codecs import DENSE, MESSAGEPACK
from castline.protocol.dense import layout
from castline.protocol.dense.forms import Cutter
from castline.protocol.dense.reading import Expander
from castline.protocol.dense.states import KindStart
from castline.protocol.dense.writing import FormTable, head, tick_start
from tests.protocol import dense_frames
from tests.protocol.recording import MATCHES, VECTORS, stored_steps
from tests.support.games import game_of
from tests.support.generators.games import ACTORS
from tests.support.generators.seeds import ALL_SEEDS, game_for
from tests.support.hosting import FakeServer, ticket

NAMES = {"actions": ["attack"], "channels": ["arms"]}


def padded(tick):
    return [*tick, *[None, []][len(tick) - 2 :]]


def welcomed():
    expander = Expander()
    expander.decode(msgpack.packb({"type": "welcome", "tick": 0}))
    return expander


def dense_tick(events, table):
    parts = [tick_start(0, 0, None)]
    for cut in map(Cutter(NAMES, ["bite"]).cut, events):
        number = table.define(parts, cut.form)
        parts += head(number, True), cut.actor, cut.body
    return b"".join(parts)


def test_the_frames_that_were_laid_out_by_hand_expand_as_their_vectors_say():
    assert (VECTORS / "dense.json").read_text(encoding="utf-8") == dense_frames.text()
    expander = Expander()
    for why, frame, packed in dense_frames.CASES:
        message = expander.decode(frame)
        assert packed is None or json.dumps(padded(message)) == json.dumps(packed), why


@pytest.mark.parametrize("match", MATCHES)
def test_a_recorded_match_expands_to_its_packed_frames(match):
    expander = Expander()
    for step in stored_steps(match):
        expanded = [expander.decode(bytes.fromhex(frame)) for frame in step["dense"]]
        assert expanded == [msgpack.unpackb(bytes.fromhex(frame)) for frame in step["msgpack"]]


@pytest.mark.parametrize("seed", ALL_SEEDS[::4])
async def test_a_random_game_expands_to_its_packed_ticks(seed):
    random_game = game_for(seed)
    server = FakeServer(game_of(random_game.data))
    hosted = server.host.rooms.open("arena", seed)
    dense, packed = clients = [server.connect(codec=codec) for codec in (DENSE, MESSAGEPACK)]
    for client in clients:
        client.send(type="join", ticket=ticket(sub=client.codec.subprotocol, spectate=True))
    for commands in random_game.commands(80, ACTORS):
        answers = [hosted.inbox.submit(command) for command in commands]
        server.tick()
        assert all(answer.exception() or answer.result() for answer in answers if hosted.room.tick)
        expanded, expected = ([tick for tick in client.take() if isinstance(tick, list)] for client in (dense, packed))
        assert expanded == expected
        if hosted.is_done:
            break


def test_numbers_beyond_each_short_way_of_writing_them_are_kept_exactly():
    edges = [0, 1, -1, 2**15 - 1, 2**15, -(2**15), -(2**15) - 1, 2**16 - 1, 2**16, 2**23, -(2**23), -(2**23) - 1, 2**40]
    events = [(9, 70_000, *[edge] * 5) for edge in edges]
    events += [(4, 0, 0, value) for value in (0.1, 0.0005, -2.5, 1999999.999, 1e300, 1 / 3, 5e-324)]
    events += [(15, 1, 0, target, why) for target in (None, 0, 300, 1) for why in ("bite", "a reason")]
    events += [*range(-9, 12), {"event": "custom", "actor": None, "name": "bite", "data": {"a": [0.5, None]}}]
    assert welcomed().decode(dense_tick(events, FormTable()))[1] == json.loads(json.dumps(events))


def test_forms_are_numbered_afresh_once_the_numbers_run_out():
    events = [(7, 0, 0, ticks) for ticks in [*range(layout.MOST_FORMS + 50), *range(100)]]
    table = FormTable()
    assert welcomed().decode(dense_tick(events, table))[1] == list(map(list, events))
    assert len(table.numbers) == 150


def test_no_form_holds_an_id_or_text_that_the_game_lacks():
    events = [{"event": "death", "actor": "bite", "source": "bite"}, {"event": "rename", "actor": "a", "name": "bi"}]
    table = FormTable()
    dense_tick([*events, (0, 1, {"event": "spawn", "actor": "bite"})], table)
    assert [form for form in table.numbers if b"bi" in form] == []


def test_any_state_comes_back_from_its_differences():
    dice = random.Random(0)

    def anything(depth):
        choice = dice.randrange(3 if depth else 1)
        if choice == 0:
            return dice.choice([None, 2, 0.5, "a", "is"])
        if choice == 1:
            return [anything(depth - 1) for _ in range(dice.randrange(3))]
        return {key: anything(depth - 1) for key in dice.sample(["a", "is", "uid", "b"], dice.randrange(4))}

    def state():
        return {"actor": "a", "skills": dict.fromkeys(dice.sample("abc", dice.randrange(4))), "free": anything(3)}

    for _ in range(500):
        start, wanted = KindStart(state()), state()
        frame = b"\x00\x7f\x00" + start.form + head(0, False) + start.body_of(wanted)
        (found,) = welcomed().decode(frame)[3]
        assert (found, list(found["skills"])) == (wanted, list(wanted["skills"]))


def test_an_actor_that_appears_takes_a_fraction_of_its_whole_state():
    server = FakeServer()
    clients = [server.join(codec=codec) for codec in (DENSE, MESSAGEPACK)]
    for _ in range(2):
        for client in clients:
            client.frames.clear()
        server.join()
    dense, packed = (len(unframe(client.frames[0])) for client in clients)
    assert dense < packed / 8
