"""Starts a real Chromium for the tests that need a browser."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.serving import PATIENCE

# The headless shell is Chromium without its own windows, which take much of a test's time to open.
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs chromium on PATH")
expect.set_options(timeout=PATIENCE * 1000)


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        try:
            yield browser
        finally:
            await browser.close()
