"""Measures the browser playground in Chromium: its frame rate with 50 actors, and its prediction at 150 ms of delay."""

import argparse
import asyncio
import shutil
import statistics
import sys
from typing import Final

from playwright.async_api import Browser, Page, async_playwright

from bench.crowd import crowded
from bench.harness.servers import Castline

ACTORS: Final = 50
SECONDS: Final = 15
WALKS: Final = 40

_FRAME_GAPS_JS: Final = """async (seconds) => {
    const times = [];
    while (!(times.at(-1) - times[0] >= seconds * 1000)) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
}"""
# This script walks left and right, and then attacks. It returns the most frames that a key press took to move the body,
# the total distance by which the server corrected the prediction, and whether the attack showed on the next frame.
_WALKS_JS: Final = """async (walks) => {
    const sleep = (ms) => new Promise((go) => setTimeout(go, ms));
    const frames = [];
    for (let walk = 0; walk < walks; walk++) {
        const [input, sign] = walk % 2 ? ["left", -1] : ["right", 1];
        await new Promise(requestAnimationFrame);
        const { x } = room.pose();
        room.input(input);
        let count = 0;
        do await new Promise(requestAnimationFrame); while (++count < 60 && (room.pose().x - x) * sign < 0.002);
        frames.push(count);
        await sleep(100 + 5 * walk);
        room.input(input, 0);
        await sleep(500);
    }
    room.input("light");
    await new Promise(requestAnimationFrame);
    return [Math.max(...frames), room.corrected, room.clips()[0].actionclip === "slash"];
}"""


async def _open_playground(browser: Browser, server: Castline) -> Page:
    await server.wait_until_up()
    page = await browser.new_page(viewport={"width": 1366, "height": 768})
    await page.goto(f"{server.url}/play")
    await page.get_by_text("Live", exact=True).wait_for()
    return page


async def measure_frame_rate(browser: Browser) -> bool:
    server = Castline(0, game=crowded("souls", ACTORS, ACTORS - 1))
    try:
        page = await _open_playground(browser, server)
        await asyncio.sleep(3)
        gaps, actors = await page.evaluate(_FRAME_GAPS_JS, SECONDS), await page.evaluate("room.actors.length")
        await page.close()
    finally:
        server.stop()
    rate, slow = 1000 / statistics.mean(gaps), statistics.quantiles(gaps, n=100)[-1]
    print(f"{actors} actors: {rate:.1f} frames a second, 99th percentile {slow:.1f} ms; target 60")
    return bool(rate >= 59)


async def measure_prediction(browser: Browser) -> bool:
    game = crowded("souls", 200, 0)
    game["space"]["walls"], game["actors"]["knight"]["body"]["at"] = [], [0, 0]
    server = Castline(0, game=game)
    try:
        page = await _open_playground(browser, server)
        await page.get_by_label("Delay").fill("150")
        await asyncio.sleep(6)
        most_frames, corrected, winds_up = await page.evaluate(_WALKS_JS, WALKS)
        await page.close()
    finally:
        server.stop()
    print(
        f"{WALKS} walks at 150 ms: moving by frame {most_frames}, corrected by {corrected:.3f} in all; target 1 and 0"
    )
    print(f"a wind-up on the next frame: {winds_up}")
    return bool(most_frames == 1 and corrected == 0 and winds_up)


async def main() -> int:
    async with async_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        is_met = all([await measure_frame_rate(browser), await measure_prediction(browser)])
        await browser.close()
    print("met" if is_met else "MISSED")
    return 0 if is_met else 1


if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m bench.page", description=__doc__).parse_args()
    sys.exit(asyncio.run(main()))
