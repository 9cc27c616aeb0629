"""Tests that a click or two taps on the playground's floor send the player there."""

from tests.support.games import game_of, hero_game
from tests.support.playground import BROWSER_MARKS, PHONE, drawn_at, holds, live
from tests.support.serving import serving

pytestmark = BROWSER_MARKS

SPACE = {"bounds": [[-10, -10], [10, 10]], "walls": [{"line": [[-1.5, -0.6], [1.5, -0.6]]}]}
IS_BEHIND_THE_WALL = "room.state().body.y < -1 && Math.abs(room.state().body.x) < 1 && room.state().body.vx === 0"


async def test_a_right_click_and_two_taps_walk_round_a_wall(visit):
    async with serving(game_of(hero_game({"body": {"speed": 12}}, space=SPACE))) as server:
        page = await live(await visit(f"{server.http}/play?room=arena&name=Ana"))
        x, y = await drawn_at(page, "Ana")
        await page.mouse.click(x, y + 150, button="right")
        await holds(page, IS_BEHIND_THE_WALL)
        await page.evaluate("room.goTo([8, 8])")
        await holds(page, "room.state().body.x > 7")
        await page.close()

        phone = await live(await visit(f"{server.http}/play?room=arena&name=Bo", **PHONE))
        x, y = await drawn_at(phone, "Bo")
        # Real taps come too far apart on a busy machine, so the page makes both.
        tap = "new PointerEvent('pointerup', {clientX: x, clientY: y, pointerType: 'touch'})"
        await phone.evaluate(
            f"([x, y]) => [1, 2].forEach(() => document.querySelector('#arena').dispatchEvent({tap}))", [x, y + 130]
        )
        await holds(phone, IS_BEHIND_THE_WALL)
