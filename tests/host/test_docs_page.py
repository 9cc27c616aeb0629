import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.serving import TOKEN

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs chromium on PATH")
async def test_the_openapi_page_makes_a_room_with_nothing_from_another_host(server):
    async with async_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page, asked = await browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        await page.goto(server.http)
        await page.get_by_role("button", name="Authorize", exact=True).click()
        await page.locator(".auth-container input").fill(TOKEN)
        await page.get_by_role("button", name="Apply credentials").click()
        await page.locator(".btn-done").click()
        await page.get_by_text("Create Room").click()
        await page.get_by_role("button", name="Try it out").click()
        await page.locator("textarea").fill('{"room": "from-the-page"}')
        await page.get_by_role("button", name="Execute").click()
        await expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("201")
        await browser.close()
    assert list(server.host.rooms) == ["from-the-page"]
    assert [url for url in asked if not url.startswith((server.http, "data:"))] == []
