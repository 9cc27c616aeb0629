"""Sends every example that the /docs page offers, in the order that the page advises."""

import httpx
import pytest

from castline.client import join
from castline.game.loading import load_game
from tests.support.games import DUEL, ROOT
from tests.support.serving import PATIENCE, TOKEN, serving

pytestmark = pytest.mark.any_build

GAMES = [DUEL, *sorted(ROOT.glob("examples/*/game.yaml")), ROOT / "server/castline/cli/starter/game.yaml"]
FIRST = ["create_room", "give_command"]
LAST = ["kick", "end", "get_result", "close_room"]


def examples_of(document):
    """Yield the step's name, the method, the address and the body of each example."""
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            values = {item["name"]: item["example"] for item in operation.get("parameters", ()) if item["required"]}
            offered = {None: {"value": None}}
            if "requestBody" in operation:
                offered = operation["requestBody"]["content"]["application/json"]["examples"]
            route = operation["summary"].lower().replace(" ", "_")
            for name, example in offered.items():
                yield name if name in LAST else route, method, path.format(**values), example["value"]


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.parent.name)
async def test_every_routes_example_works_in_the_game_that_is_served(path, tmp_path):
    async with (
        serving(load_game(path).game, data_dir=tmp_path, paths=[path]) as server,
        httpx.AsyncClient(base_url=server.http, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=PATIENCE) as http,
    ):
        steps = list(examples_of((await http.get("/openapi.json")).json()))
        order, answers = [*FIRST, None, *LAST], {}
        steps.sort(key=lambda step: order.index(step[0] if step[0] in order else None))
        for name, method, address, body in steps:
            if "/controllers/" in address and not server.host.served_game.game.assets:
                continue  # No request to these routes can work in a game that has no animation.
            if name == "close_room":
                # The end of the match has closed the room, unless the game offers a rematch.
                await http.post("/v1/rooms", json={"room": "example"})
            if name == "kick":
                async with join(server.ws("example"), ticket=answers["sign_ticket"].json()["ticket"]):
                    answers[name] = await http.request(method, address)
            else:
                answers[name] = await http.request(method, address, json=body)
            assert answers[name].is_success, (method, address, body, answers[name].text)
    assert answers["get_result"].json()["outcome"] == "draw"
