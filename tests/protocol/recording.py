"""Writes protocol/vectors/ from the server's own frames: `python -m tests.protocol.recording`."""

import asyncio
import json

from castline.game.loading import load_game
from castline.host.net.link import unframe
from castline.protocol.codecs import DENSE, JSON, MESSAGEPACK
from tests.support.games import ARENA, DUEL, KITS, ROOT, VERSUS, do
from tests.support.hosting import FakeServer
from tests.support.seeing import Sees

VECTORS = ROOT / "protocol" / "vectors"
ME = "guest-1"
JOINS_AFTER = 3  # The player joins after this tick, while the duel's first clips are still blending.
TICKS = 100
DUEL_COMMANDS = {
    1: [do("spawn", kind="knight", name="Ана")],
    2: [do("input", input="run", value=1)],
    7: [do("target", ME, target="ana"), do("input", ME, input="attack", value=1)],
    9: [do("use", ME, skill="slash"), do("use", ME, skill="guard"), do("use", ME, skill="dash")],
    11: [do("use", ME, skill="dash"), do("input", ME, input="attack", value=0)],
    25: [do("use", skill="smash", target=ME)],
    27: [do("remove_skill", ME, skill="dash"), do("add_skill", ME, skill="dash")],
    35: [do("input", input="attack", value=1)],
    37: [do("set_stats", stats={"stunned": 1})],  # The stun releases the held attack.
    38: [do("set_stats", stats={"stunned": 0}), do("input", input="attack", value=0)],
    45: [do("configure", fps=4, speed=1.5), do("set_stats", stats={"hp": 12.5})],
    60: [do("set_state", layer="base", clip="die", playback_time=0.2, transition_time=0.4)],
    72: [do("use", ME, skill="slash"), do("set_controller", asset=None)],
    74: [do("set_controller", asset="humanoid")],
    76: [do("despawn"), do("spawn", "bo", kind="knight")],
    82: [do("interrupt", ME), do("rename", "bo", name="Bö")],
    90: [do("use", "bo", skill="guard"), do("use", "bo", skill="dash")],
}
ARENA_COMMANDS = {
    1: [do("join")],
    5: [do("set_stats", stats={"hp": 0}), do("input", ME, input="revive", value=1)],
    55: [do("respawn", ME)],
    92: [{"do": "end", "outcome": "draw", "data": {"why": "time"}}],
}
MOBA_COMMANDS = {
    1: [do("spawn", f"{team}-bot", kind="champion", team=team, at=[x, 9]) for team, x in (("blue", -29), ("red", 29))],
    2: [do("spawn", kind="champion", team="red", at=[0, 0])],
    5: [
        do("place", ME, at=[-12, 0]),
        do("input", ME, input="right", value=1),
        do("set_stats", ME, stats={"vitality": 12}),
    ],
    6: [do("use", skill="frost", at=[-5, 0])],
    15: [do("target", ME, target="ana"), do("use", skill="barrier")],
    45: [do("input", ME, input="right", value=0), do("use", ME, skill="attack")],
    50: [do("input", input="up", value=1)],
    65: [do("use", skill="vanish"), do("use", ME, skill="purify")],
    70: [do("use", skill="bolt", at=[-6, 0])],
}
SHOOTER_COMMANDS = {
    10: [do("use", ME, skill="dash")],
    30: [do("use", ME, skill="rocket", at=[-20, 0])],
    80: [do("apply", ME, effects=[{"stat": "hp", "set": 0}])],
    90: [do("apply", ME, effects=[{"stat": "hp", "set": 50, "revives": True}])],
}
ANIMATOR_COMMANDS = {
    2: [do("spawn", kind="guard"), do("input", input="walk", value=0.3)],
    8: [do("input", input="walk", value=1), do("input", ME, input="walk", value=0.6)],
    20: [do("use", ME, skill="swing"), do("target", ME, target="ana")],
    25: [do("input", ME, input="block", value=1)],
    50: [do("set_stats", stats={"Pace": -0.5}), do("input", input="kneel", value=1)],
    60: [do("set_stats", stats={"Pace": 0})],
    70: [do("set_stats", stats={"Pace": 2}), do("input", ME, input="block", value=0)],
    80: [do("set_stats", ME, stats={"Hurt": 1})],
}
VERSUS_COMMANDS = {
    1: [do("join", data={"skin": "gold"})],
    6: [do("choose", kind="witch"), do("choose", ME, kind="archer")],
    10: [do("ready")],
    16: [do("ready", ME)],
    24: [{"do": "set_phase", "phase": "fight"}],
    26: [do("use", skill="conjure"), do("use", ME, skill="volley")],
    50: [do("leave")],
    60: [do("apply", effects=[{"stat": "hp", "set": 0}])],
}
CONTENT_COMMANDS = {
    1: [do("spawn", kind="mage"), do("set_stats", stats={"power": 4}), do("apply", effects=[{"area": "embers"}])],
    10: [do("set_stats", ME, stats={"power": 3}), do("use", ME, skill="nova")],
    30: [
        do("spawn", "bo", kind="mage", at=[3, 0]),
        do("apply", ME, effects=[{"hit": {"circle": 1, "chain": {"jumps": 1, "within": 3}}}, {"drop": "gem"}]),
    ],
}
DOORS_COMMANDS = {
    1: [do("spawn", kind="mason", team="red", at=[0, 9]), do("apply", effects=[{"wall": 2, "for": 2.5}])],
    10: [do("input", ME, input="right", value=1), do("use", ME, skill="rampart", at=[6, 0])],
    30: [{"do": "set_variables", "variables": {"opened": 1}}],
    45: [do("place", ME, at=[0, 7])],
    60: [{"do": "set_variables", "variables": {"opened": 0}}, do("place", ME, at=[3.2, 0])],
}
MATCHES = {
    "duel": (DUEL, DUEL_COMMANDS),
    "arena": (ARENA, ARENA_COMMANDS),
    "moba": (KITS["moba"], MOBA_COMMANDS),
    "shooter": (KITS["shooter"], SHOOTER_COMMANDS),
    "versus": (VERSUS, VERSUS_COMMANDS),
    "animator": (ROOT / "examples" / "animator" / "game.yaml", ANIMATOR_COMMANDS),
    "content": (ROOT / "tests" / "protocol" / "content.yaml", CONTENT_COMMANDS),
    "doors": (ROOT / "tests" / "protocol" / "doors.yaml", DOORS_COMMANDS),
}


def stored_steps(name):
    return json.loads((VECTORS / f"{name}.json").read_text(encoding="utf-8"))["steps"]


async def record(name):
    """Play a match. Each step of the result has a tick's frames in each encoding, and any state to expect."""
    runs = [await _watch(codec, *MATCHES[name]) for codec in (JSON, MESSAGEPACK, DENSE)]
    return [
        {"tick": tick, "json": text, "msgpack": _as_hex(packed), "dense": _as_hex(dense), **states}
        for (tick, text, states), (_, packed, _), (_, dense, _) in zip(*runs, strict=True)
        if text or states
    ]


def _as_hex(frames):
    return [frame.hex() for frame in frames]


async def _watch(codec, path, commands):
    server, steps = FakeServer(load_game(path).game), []
    hosted, client = server.host.rooms.open("arena", seed=0), server.connect(codec=codec)
    for tick in range(1, TICKS):
        if tick == JOINS_AFTER + 1:
            client.send(type="join")
        elif tick % 20 == 0:
            client.send(type="input", input=next(iter(hosted.room.game.player.inputs)), value=0, seq=tick)
        for player in hosted.roster.players.values():
            player.key = "fixed"
        answers = [hosted.inbox.submit(command) for command in commands.get(tick, ())]
        server.tick()
        await asyncio.gather(*answers)
        shown = {}
        if tick % 7 == 1 and tick > JOINS_AFTER:
            sees = Sees(hosted.room, [hosted.room.actors[ME].side], ME)
            shown = {"states": list(map(sees.state, sorted(sees.actors))), "objects": sees.object_states()}
            shown |= {"walls": walls} if (walls := sees.wall_states()) else {}
        match = hosted.row.match.encode()  # The id is random, and the vectors must be the same each time.
        steps.append((tick, [unframe(frame.replace(match, b"0" * len(match))) for frame in client.frames], shown))
        client.frames = []
        if hosted.is_done:
            steps[-1][1].pop()  # The last frame is the error that says why the socket is closing.
            break
    return steps


if __name__ == "__main__":
    for match in MATCHES:
        lines = ",\n".join(json.dumps(step, separators=(",", ":")) for step in asyncio.run(record(match)))
        (VECTORS / f"{match}.json").write_text(f'{{"format":1,"steps":[\n{lines}\n]}}\n', encoding="utf-8")
