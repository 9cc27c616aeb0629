"""Has the clients of a past release play that release's kits on today's server.

Each client must end with the state that the server shows its seat. A field that has been added since the release is
left out of the comparison, because an old client does not keep it up to date.
"""

import json
import sys
from pathlib import Path

import pytest

from castline.game.loading import load_game
from castline.game.read.document import Document, read_document
from tests.release.fights import ENDINGS
from tests.release.releases import game_in, importing_from
from tests.release.surface.clients import build_dotnet
from tests.release.tools import needs_dotnet, needs_node
from tests.support.games import merged
from tests.support.kit_matches import PLAYER, kit_match, output_of

pytestmark = pytest.mark.any_build

ENCODINGS = {"souls": "msgpack", "moba": "msgpack", "shooter": "msgpack", "raid": "json"}
MODERNISED = "moba"  # Every client plays this kit, so it is given features that the clients do not know of.


def modernised(path):
    """Load a kit with interest, a send rate, solid bodies, a zone, pickups, and walls that keep coming and going."""
    data = read_document(path).data
    walls = [*data["space"].get("walls", ())]
    for x in range(-30, 31, 3):
        walls.append(
            {"line": [[x, -30], [x, 30]], "while": f"floor(room.time * 4 + {x}) == 2 * floor(room.time * 2 + {x} / 2)"}
        )
    zones = {"west": {"box": [[-99, -99], [0, 99]], "on_enter": [{"wall": 3, "for": 1}]}}
    spark = {"hit": {"circle": 9, "hits": "everyone", "max_victims": 1, "chain": {"jumps": 2, "within": 30}}}
    more = {
        "send_rate": 10,
        "space": {"walls": walls, "zones": zones, "interest": 8},
        "pickups": {"coin": {"at": [[11, 0], [9, 4], [-20, 0]], "radius": 2, "respawn": 0.5, "effects": [spark]}},
        "actors": {name: {"body": {"solid": True}} for name, kind in data["actors"].items() if "body" in kind},
    }
    return load_game(Document(path, merged(data, more))).game


async def play(release, kit, command, *options, ignores_blanks=False):
    """Run a client's program with the room's address, check the state that it prints, and return what it printed."""
    known = {field for ending in ENDINGS for field in release.facts(kit, ending)["fields"]}

    def is_held(actor):
        """Interest leaves out some actors, but never the player's own."""
        return kit != MODERNISED or actor in (PLAYER, *(state["actor"] for state in printed["states"]))

    def known_part(value):
        if isinstance(value, list):
            return list(map(known_part, value))
        if not isinstance(value, dict):
            return value
        value = value | {key: None for key in ("target", "source") if key in value and not is_held(value[key])}
        kept = {key: item for key, item in value.items() if not (ignores_blanks and item in (None, [], {}))}
        return {key: known_part(item) for key, item in kept.items() if key in known}

    def tidy(shown):
        states, objects = shown
        if kit == MODERNISED:
            objects = [obj for obj in objects if obj["uid"] in [held["uid"] for held in printed["objects"]]]
        return [{actor: known_part(state) for actor, state in states.items() if is_held(actor)}, known_part(objects)]

    path = game_in(release.source, kit)
    async with kit_match(kit, modernised(path) if kit == MODERNISED else load_game(path).game) as (url, check):
        printed = json.loads(await output_of(*command, url, *options))
        check(printed, tidy)
    return printed


@pytest.mark.parametrize("kit", ENCODINGS)
async def test_its_python_client_plays(release, kit):
    path = importing_from(release.source)["PYTHONPATH"]
    command = ["env", f"PYTHONPATH={path}", sys.executable, Path(__file__).with_name("play_kit.py")]
    printed = await play(release, kit, command, ENCODINGS[kit])
    assert Path(printed["client"]).is_relative_to(release.source)


@needs_node
@pytest.mark.parametrize("kit", ENCODINGS)
async def test_its_typescript_client_plays(release, kit):
    program = release.source / "clients" / "typescript" / "test" / "play-a-kit.ts"
    await play(release, kit, ["node", program], ENCODINGS[kit])


@needs_dotnet
async def test_its_csharp_client_plays(release, tmp_path):
    build_dotnet(release.source / "clients" / "csharp" / "Tests~", tmp_path)
    # A C# class has an empty member where the server leaves a field out.
    await play(release, "moba", ["dotnet", tmp_path / "Castline.Tests.dll"], ignores_blanks=True)
