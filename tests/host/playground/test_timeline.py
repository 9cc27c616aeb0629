"""Tests that the timeline says why a press did nothing, and can be paused and zoomed."""

from playwright.async_api import expect

from tests.support.games import KITS
from tests.support.playground import BROWSER_MARKS, PHONE, altered, drawn_at, holds, live, texts_on
from tests.support.serving import serving

pytestmark = BROWSER_MARKS


async def ruler_of(page):
    """Return the ticks that are numbered on the timeline."""
    return [int(drawn["text"]) for drawn in await texts_on(page, "timeline") if drawn["text"].isdigit()]


async def test_quick_refusals_each_keep_a_label_and_a_sentence_while_the_timeline_is_paused(visit):
    async with serving(altered(KITS["souls"], room={"spawns": []}, skills={"flask": {"windup": 60}})) as server:
        page = await live(await visit(f"{server.http}/play?room=arena"))
        await page.keyboard.press("r")
        await holds(page, "room.state().skills.flask.phase === 'windup'")
        # The page presses Parry by itself, a quarter of a second after each refusal, and then pauses the timeline.
        ages = await page.evaluate("""async () => {
            const ticks = [];
            room.on("request", ({ tick }) => ticks.push(tick));
            for (let press = 0; press < 7; press++) {
                for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code: "KeyL" }));
                while (!(room.tick >= ticks[press] + 6)) await new Promise((go) => setTimeout(go, 5));
            }
            document.getElementById("timeline-pause").click();
            return ticks.map((tick) => (room.now - tick) / room.tickRate);
        }""")
        await expect(page.locator("#timeline-pause")).to_have_text("Resume")
        paused = await texts_on(page, "timeline")
        # The timeline is nearly four seconds wide. On a busy machine, the first presses may have left it.
        assert sum(drawn["text"].startswith("hands ") for drawn in paused) >= sum(age < 3.5 for age in ages) > 0
        await page.mouse.move(*await drawn_at(page, "hands busy", "timeline"))
        await expect(page.locator("#timeline-tip")).to_contain_text("Parry refused: another skill holds the channel")
        await expect(page.locator("#refusals li")).to_have_count(5)
        await holds(page, f"room.tick > {await page.evaluate('room.tick + 5')}")
        assert await texts_on(page, "timeline") == paused

        before = await ruler_of(page)
        await page.get_by_role("button", name="Zoom the timeline in").click()
        after = await ruler_of(page)
        assert after[1] - after[0] == (before[1] - before[0]) / 2
        await page.get_by_role("button", name="Resume").click()
        await holds(page, f"room.tick > {after[-1] + 30}")
        assert (await ruler_of(page))[-1] > after[-1]


async def test_an_attack_that_is_pressed_during_a_stun_leaves_a_trace_that_a_tap_explains(visit, server):
    page = await live(await visit(f"{server.http}/play?room=arena", **PHONE))
    async with server.admin() as admin:
        await admin.set_stats("arena", "guest-1", {"stunned": 1})
    for _ in range(3):
        await page.get_by_role("button", name="Zoom the timeline out").tap()
    await page.get_by_role("button", name="Slash").tap(force=True)
    await expect(page.locator("#refusals")).to_contain_text("Slash refused: its key does nothing while stunned is on")
    await page.get_by_role("button", name="Pause").tap()
    await page.locator("#timeline").scroll_into_view_if_needed()
    await page.touchscreen.tap(*await drawn_at(page, "stunned", "timeline"))
    await expect(page.locator("#timeline-tip")).to_contain_text("Slash refused")
    await expect(page.locator("#timeline-tip")).to_be_in_viewport(ratio=1)


async def test_a_misprediction_is_marked_and_the_switch_turns_prediction_off(visit):
    async with serving(altered(KITS["souls"], room={"spawns": []})) as server:
        page = await live(await visit(f"{server.http}/play?room=arena"))
        await page.evaluate("""() => {
            window.heard = [];
            room.on("*", ({ event, skill, phase }) => heard.push([event, skill, phase].join(" ").trim()));
            // The client has not measured the new delay yet, so the press arrives on another tick than it expects.
            // On a busy machine its guess can be right by chance, so the press is repeated.
            const delay = document.getElementById("delay");
            const press = () => {
                delay.value = 300 - delay.value;
                room.use("parry");
            };
            press();
            window.pressing = setInterval(press, 3000);
        }""")
        await holds(page, "heard.includes('run_retimed parry') || heard.includes('run_rejected parry')")
        await page.evaluate("clearInterval(pressing)")
        await page.click("#timeline-pause")
        await drawn_at(page, "mispredicted", "timeline")
        await page.get_by_text("Prediction").click()  # A click on the label must leave the keys to the game too.
        await holds(page, "!room.predicts && room.state().skills.parry.phase === 'idle'")
        await page.keyboard.press("Space")
        await holds(page, "heard.includes('own_phase roll active')")
        assert "run_predicted roll" not in await page.evaluate("heard")
