"""Tests the playground in a real Chromium, against real servers."""

import json
import re

import httpx
from playwright.async_api import expect

from castline.client import join
from tests.support.clustering import members
from tests.support.games import ROOT, duel, game_of, kit
from tests.support.playground import BROWSER_MARKS, gauge, holds, live, sign_in
from tests.support.serving import TOKEN, next_event, server_process, serving, until

pytestmark = BROWSER_MARKS

MARKUP = "<img src=x onerror=alert(1)>"


async def test_a_page_that_is_paused_lets_go_of_its_keys_until_it_runs_again(visit, server):
    page = await live(await visit(f"{server.http}/play?room=arena"))
    async with join(server.ws(), spectate=True) as other:
        await page.keyboard.down("k")
        await next_event(other, "action", action="guard", triggered=True)
        # The debugger stops the page's code, while the browser goes on answering WebSocket pings.
        debugger = await page.context.new_cdp_session(page)
        await debugger.send("Debugger.enable")
        await debugger.send("Debugger.pause")
        await next_event(other, "action", action="guard", released=True)
        await debugger.send("Debugger.resume")
        await next_event(other, "action", action="guard", triggered=True)
    assert "silent" not in server.host.metrics.closes


async def test_two_pages_duel_through_an_interrupt_and_a_crash(visit, tmp_path):
    with server_process(cwd=tmp_path, CASTLINE_ADMIN_TOKEN=TOKEN) as server:
        assert f"{server.http}/play" in server.greeting
        ana = await live(await visit(f"{server.http}/play?name=Ana"))
        bo = await live(await visit(await ana.get_by_role("link", name="Invite").get_attribute("href")))
        await bo.get_by_label("Inspected actor").select_option("guest-1")
        await holds(ana, "room.state().target === 'guest-2'")
        for step in (1, 2, 3):
            await ana.keyboard.down("j")  # A tap could lapse on a busy machine, but a held key is pressed again.
            await holds(bo, f"drawn.has('timeline slash{step}')")
            await ana.keyboard.up("j")
        await holds(bo, "drawn.has('arena -8') && drawn.has('arena -20') && drawn.has('timeline slash3')")
        assert await bo.evaluate("Object.values(weights).flat().some((weight) => weight > 0 && weight < 1)")
        await bo.get_by_label("Inspected actor").select_option("guest-2")
        await expect(gauge(bo, "hp")).to_have_text("64")

        smash = bo.locator("[data-skill=smash]")
        await smash.click()
        await expect(smash).to_contain_text("Cooling down")
        await expect(smash).to_have_attribute("style", re.compile(r"--ready: 0\.[5-9]"))
        await expect(smash).to_have_attribute("aria-disabled", "false")

        await ana.keyboard.down("k")
        await holds(bo, "room.state('guest-1').stats.guarding")
        await sign_in(bo)
        await bo.get_by_role("button", name="Interrupt").click()
        await expect(ana.locator("#feed")).to_contain_text("Guard interrupted: admin")
    await expect(ana.locator("#status")).to_have_text("Reconnecting")
    with server_process("--port", server.port, cwd=tmp_path, CASTLINE_ADMIN_TOKEN=TOKEN):
        await live(ana), await live(bo)
        await holds(bo, "room.state('guest-1').skills.guard.phase === 'active'")
        await ana.keyboard.up("k")
        await holds(ana, "!room.state().stats.casting")
        await ana.keyboard.down("j")
        await holds(bo, "room.state().stats.hp === 56")


async def test_with_no_game_named_a_bot_comes_to_fight(visit, tmp_path):
    with server_process(cwd=tmp_path, CASTLINE_GAME="") as server:
        page = await live(await visit(server.http))
        await page.keyboard.down("d")
        await holds(page, "room.pose().x > 0")
        await page.keyboard.up("d")
        await expect(page.locator("#feed")).to_contain_text("hollow hit Player")
        await page.keyboard.down("Shift")
        await expect(page.locator("#statuses")).to_contain_text("guarding")


async def test_keys_and_a_gamepad_steer_through_added_delay_and_are_let_go_with_the_focus(visit):
    async with serving(kit("shooter")) as server:
        page = await live(await visit(f"{server.http}/play?room=arena"))
        inputs = server.host.rooms["arena"].room.actors["guest-1"].actions.inputs
        await page.get_by_label("Delay").fill("150")
        await page.get_by_label("Delay").blur()
        await holds(page, "room.latency >= 0.15")
        await page.keyboard.down("w")
        await until(lambda: inputs["up"].value)
        await page.evaluate("dispatchEvent(new Event('blur'))")
        await until(lambda: not inputs["up"].value)
        pad = "{connected: true, axes: [0.5, -1, 0.05, 0], buttons: [0, 0, 1].map((down) => ({pressed: !!down}))}"
        await page.evaluate(f"navigator.getGamepads = () => [null, {pad}]")
        await until(lambda: [inputs[name].value for name in ("move_x", "move_y", "fire")] == [0.5, 1, 1])
        await page.evaluate("navigator.getGamepads = () => []")
        await until(lambda: not any(held.value for held in inputs.values()))


async def test_an_admin_steers_the_room_and_reviews_its_recording(visit, tmp_path):
    async with serving(data_dir=tmp_path) as server, server.admin() as admin:
        page = await live(await visit(f"{server.http}/play?room=arena"))
        await admin.command("arena", "remove_skill", "guest-1", skill="guard")
        await expect(page.locator("[data-skill]")).to_have_count(3)
        await admin.command("arena", "add_skill", "guest-1", skill="guard")
        await expect(page.locator("[data-skill]").last).to_have_attribute("data-skill", "guard")
        await sign_in(page, "wrong")
        await expect(page.locator("#admin-answer")).to_contain_text("not the admin token")
        await sign_in(page)
        await page.get_by_label("Value").fill("41")
        await page.get_by_role("button", name="Set stat").click()
        await holds(page, "room.state().stats.hp === 41")
        await page.get_by_label("Clip").select_option(label="base · smash")
        await page.get_by_role("button", name="Force clip").click()
        await holds(page, "room.clips()[0].actionclip === 'smash'")
        async with join(server.ws(), name="bo") as bo:
            await page.get_by_role("button", name="Kick bo").click()
            await until(lambda: bo._connection.loss)
        await page.get_by_role("button", name="Review").click()
        scrubber = page.get_by_label("Tick", exact=True)
        await expect(page.locator("#status")).to_have_text("Recording")
        await scrubber.fill(await scrubber.get_attribute("max"))
        await expect(gauge(page, "hp")).to_have_text("41")
        await expect(page.locator("[data-clip=smash]")).to_have_attribute("data-weight", re.compile(r"[1-9]"))
        await scrubber.fill("0")
        await expect(gauge(page, "hp")).to_have_text("100")
        await page.locator("#file").set_input_files(ROOT / "tests" / "stored" / "recording-1.json")
        await expect(page.get_by_label("Inspected actor")).to_contain_text("Ана")
        await page.locator("#file").set_input_files(ROOT / "README.md")
        await expect(page.get_by_role("alert")).to_contain_text("It is not JSON")


async def test_the_page_follows_its_room_to_another_server_and_lists_the_cluster(visit, store):
    async with members(store, None, None) as servers:
        page = await live(await visit(f"{servers[0].http}/play?room=arena"))
        await sign_in(page)
        for server in servers:
            await expect(page.locator("#admin-servers")).to_contain_text(f"127.0.0.1:{server.port}")
        owner, other = sorted(servers, key=lambda server: not server.host.rooms)
        owner.host.drain()
        await until(lambda: other.host.rooms)
        async with other.admin() as admin:
            await admin.set_stats("arena", "guest-1", {"hp": 41})
        await holds(page, "room.state().stats.hp === 41")


async def test_markup_stays_text_under_a_strict_policy(visit):
    data = json.loads(json.dumps(duel().source))
    data["name"] = MARKUP
    data["skills"]["slash"] |= {"name": MARKUP, "description": f"<script>alert(2)</script>{MARKUP}", "icon": MARKUP}
    data["skills"]["dash"]["icon"] = '"><svg onload=alert(3)>.png'
    async with serving(game_of(data)) as server, join(server.ws(), name=MARKUP), httpx.AsyncClient() as client:
        page = await live(await visit(f"{server.http}/play?room=arena"))
        await sign_in(page)
        for place in ("#game", "#inspected", "#admin-players", "[data-skill=slash] .description"):
            await expect(page.locator(place)).to_contain_text(MARKUP)
        await expect(page.locator("img")).to_have_count(1)  # the logo
        policy = (await client.get(f"{server.http}/play")).headers["content-security-policy"]
        assert ("default-src 'none'" in policy, "unsafe" in policy, "*" in policy) == (True, False, False)
        assert (await client.get(f"{server.http}/play/__init__.py")).status_code == 404


async def test_a_server_that_is_full_refusing_or_down_says_so(visit):
    async with serving(max_players=1) as server, join(server.ws()), server.admin() as admin:
        page = await visit(f"{server.http}/play?room=arena")
        notice = page.get_by_role("alert")
        await expect(notice).to_contain_text("The room is full")
        await notice.get_by_role("button", name="Watch").click()
        await live(page)
        server.host.allow_guests = False
        await admin.create_room("private")
        await page.goto(f"{server.http}/play?room=private")
        await expect(notice).to_contain_text("did not let you in")
        await page.get_by_label("Ticket").fill(await admin.ticket("private", "ana"))
        await notice.get_by_role("button", name="Try again").click()
        await live(page)
        await admin.command("private", "end", outcome="draw")
        await expect(notice).to_contain_text("The match is over: draw")
    await notice.get_by_role("button", name="Play again").click()
    await expect(notice).to_contain_text("The server cannot be reached")
