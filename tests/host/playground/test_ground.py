"""Tests the ground in the playground: how its zones, walls and doors are drawn, and walking to a click on it."""

from playwright.async_api import expect

from tests.support.games import PAYLOAD, game_of, hero_game
from tests.support.playground import BROWSER_MARKS, LAPTOP, PHONE, RED, altered, drawn_at, holds, live
from tests.support.serving import serving, until_answered

pytestmark = BROWSER_MARKS

WALL, DOOR = "#39445c", "#c08a4a"
# This function gives the colour of each path that the next whole frame of the arena fills or strokes in full.
NEXT_PATHS = """async () => {
    const pen = document.getElementById("arena").getContext("2d"), paths = [];
    await new Promise(requestAnimationFrame);
    pen.fill = () => paths.push(`fill ${pen.fillStyle}`);
    pen.stroke = () => paths.push(`stroke ${pen.strokeStyle} ${pen.lineWidth}`);
    await new Promise(requestAnimationFrame);
    delete pen.fill; delete pen.stroke;
    return paths;
}"""


async def until_drawn(page, path, times):
    async def is_drawn():
        return (await page.evaluate(NEXT_PATHS)).count(path) == times or None

    await until_answered(is_drawn)


async def test_the_arena_shows_zones_blocks_and_the_walls_that_stand_now(visit):
    lasting = {"barricade": {"on_active": [{"wall": {"length": 4, "radius": 0.25}, "for": 600}]}}
    game = altered(PAYLOAD, room={"bots": "none", "phases": {"setup": {"for": 600}}}, skills=lasting)
    async with serving(game) as server, server.admin() as admin:
        page = await live(await visit(f"{server.http}/play?room=arena", **LAPTOP))
        await page.keyboard.press("Enter")
        await expect(page.locator("#lobby")).to_be_hidden()
        await drawn_at(page, "point")
        await expect(page.locator("#scores")).to_have_css("opacity", "1")
        await admin.command("arena", "place", "guest-1", at=[-22, 7])  # The scoreboard lies over this corner.
        await expect(page.locator("#scores")).to_have_css("opacity", "0.2")
        await until_drawn(page, f"fill {WALL}", 3)
        await until_drawn(page, f"fill {DOOR}", 1)
        await page.keyboard.press("KeyE")
        await until_drawn(page, f"stroke {RED} 0.5", 1)
        await admin.command("arena", "set_variables", variables={"reached": 1})
        await until_drawn(page, f"fill {DOOR}", 0)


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
