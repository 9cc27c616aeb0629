"""Fixtures that open the playground in a real Chromium. A module that uses them is marked with `BROWSER_MARKS`."""

import re

import pytest
import pytest_asyncio

from tests.support.browsing import chromium
from tests.support.serving import TOKEN, serving

# This script runs in each page and records what passes too quickly for a test to poll. `drawn` collects every text
# drawn on a canvas, and `weights` collects every weight that the inspector has shown for each clip. `said`
# collects every line of the feed and every callout, after its class.
WATCHER = """
    window.drawn = new Set(); window.weights = {}; window.said = new Set();
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        drawn.add(`${this.canvas.id} ${text}`); fillText.call(this, text, ...rest);
    };
    new MutationObserver((changes) => {
        for (const { target } of changes) (weights[target.dataset.clip] ??= []).push(Number(target.dataset.weight));
    }).observe(document, { subtree: true, attributeFilter: ["data-weight"] });
    new MutationObserver(() => {
        for (const line of document.querySelectorAll("#feed li, #callouts p"))
            said.add(`${line.className}: ${line.textContent}`);
    }).observe(document, { subtree: true, childList: true });
"""


@pytest.fixture(autouse=True)
def patient_servers(monkeypatch):
    """Keep this process's servers from dropping a tap of a key that a browser on a busy machine has sent late."""
    monkeypatch.setattr("castline.host.net.session.has_lapsed", lambda command, tick: False)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="module")
async def server():
    """Serve the duel on the event loop that the module's tests share."""
    async with serving() as address:
        yield address


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser):
    """Give a function that opens a page with storage of its own. Its keywords are those of Playwright's `new_context`.

    The test fails if any page throws, breaks its content security policy, shows a dialog, makes a request to another
    host or puts the admin token in a URL.
    """
    faults = []

    def check_console(message):
        if re.search("Policy|Trusted|Error:", message.text):
            faults.append(message.text)

    def check_request(request):
        if TOKEN in request.url or "//127.0.0.1:" not in request.url:
            faults.append(request.url)

    async def open_page(url, **options):
        context = await browser.new_context(**{"viewport": {"width": 1100, "height": 700}, **options})
        page = await context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("console", check_console)
        page.on("request", check_request)
        await page.add_init_script(WATCHER)
        await page.goto(url)
        return page

    yield open_page
    for context in browser.contexts:
        await context.close()
    assert faults == []
