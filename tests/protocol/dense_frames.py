"""Writes protocol/vectors/dense.json, whose frames are laid out by hand: `python -m tests.protocol.dense_frames`.

They hold the parts of dense ticks that a short match never needs.
"""

import json

from msgpack import packb

from tests.protocol.recording import VECTORS

START = {"actor": None, "name": "Imp", "skills": {"bite": {"phase": "idle"}, "spit": {}}, "cues": [{"uid": 1}]}
WORDS = ["actor", "name", "skills", "bite", "phase", "cues", "uid", "data"]
FORMS = [[3, -1, -10], [0, [9, None, None, None, 0, None], 2, 3, 3, 2, 5, 4], [4, START, WORDS]]
DEATH = {"event": "death", "actor": None, "source": None, "skill": "bite"}
SPAWN = {"event": "spawn", "actor": None, "kind": "imp"}


def define(number, form):
    return b"\x7f" + packb(number) + packb(form)


CASES = [
    ("a welcome has the forms so far", packb({"type": "welcome", "tick": 62, "forms": FORMS}), None),
    ("the tick's low bits wrap", b"\x01", [65, [], None, []]),
    ("the tick repeats, with an ack", b"\x41\xcd\x01\x00", [65, [], 256, []]),
    ("the whole tick comes before the ack", b"\x60" + packb(2**33) + b"\x07", [2**33, [], 7, []]),
    ("the low bits follow a large tick", b"\x1f", [2**33 + 31, [], None, []]),
    ("a packed tick may come between dense ticks", packb([100, [], None, []]), [100, [], None, []]),
    ("the actor stands until another is given", b"\x05\x80\xcc\xc8\x00\x80\x00", [101, [-2001, -2001, -1], None, []]),
    (
        "numbers of a fixed size keep their sign",
        b"\x06\x81\x03\x80\x00\x00\xff\xff\xff\xff\x01\x7f\xff\xff\x7f\xff\x00\x00",
        [102, [[9, 3, -(2**23), -1, 0, 65535], [9, 3, 2**23 - 1, 32767, 0, 0]], None, []],
    ),
    (
        "a whole event leaves the actor as it was",
        b"\x07\x80\x01\x7e" + packb([7, 5, 0, 30]) + b"\x00",
        [103, [-11, [7, 5, 0, 30], -11], None, []],
    ),
    (
        "a form with a high number has a head of two bytes",
        b"\x08" + define(112 + 256 + 5, [0, [4, None, 1, None], 3, 1]) + b"\xf1\x05\x02" + packb(-1250),
        [104, [[4, 2, 1, -1.25]], None, []],
    ),
    (
        "a number is given to another form",
        b"\x09" + define(0, [1, DEATH, "source", 0]) + b"\x80" + packb("ana") + packb("bo"),
        [105, [DEATH | {"actor": "ana", "source": "bo"}], None, []],
    ),
    (
        "a spawn has a number and an id",
        b"\x0a" + define(3, [2, SPAWN, "actor", 0]) + b"\x83\x04" + packb("imp-1"),
        [106, [[0, 4, SPAWN | {"actor": "imp-1"}]], None, []],
    ),
    (
        "a state's keys are changed, removed and added",
        b"\x0b\x02" + packb([0, "a", 2, [3, {}, "claw", [4, None]], 7, ["__proto__", [], "list", {"is": [1]}], 1, {}]),
        [
            107,
            [],
            None,
            [
                {
                    "actor": "a",
                    "skills": {"spit": {}, "claw": {"phase": None}},
                    "cues": [{"uid": 1}],
                    "data": {"__proto__": {}, "list": [1]},
                }
            ],
        ],
    ),
    (
        "a state's list is changed and grows, and the next state starts afresh",
        b"\x0c\x02" + packb([5, [0, [6, 2], 1, [6, 3]], 2, {"is": {}}]) + b"\x02\x90\x7d" + packb({"actor": "b"}),
        [108, [], None, [START | {"cues": [{"uid": 2}, {"uid": 3}], "skills": {}}, START, {"actor": "b"}]],
    ),
]


def text():
    lines = [json.dumps({"why": why, "frame": frame.hex(), "packed": packed}) for why, frame, packed in CASES]
    return '{"format":1,"frames":[\n' + ",\n".join(lines) + "\n]}\n"


if __name__ == "__main__":
    (VECTORS / "dense.json").write_text(text(), encoding="utf-8")
