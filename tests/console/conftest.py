"""The console in this process, and one real Chromium for all tests.

page = visit(team.approver, "/intents")   a Playwright page, loaded, as that user
link = launch(team.approver)              only the server; the link holds its token

A test fails if a page throws, or breaks the CSP.
"""

import asyncio
import shutil
from contextlib import ExitStack

import pytest

from tests.console.client import console

# The first draws the same pages as the others, and builds no window around each.
PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


def browser_program():
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


@pytest.fixture
def launch():
    with ExitStack() as consoles:
        yield lambda who: consoles.enter_context(console(who))


@pytest.fixture(scope="session")
def chromium():
    """Playwright's loop counts as running in this thread, which would break a later asyncio.run."""
    if not (program := browser_program()):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield browser, loop
        asyncio._set_running_loop(loop)
        browser.close()


@pytest.fixture
def browser(chromium):
    """While a test has it, the `cli` fixture cannot be used."""
    browser, loop = chromium
    asyncio._set_running_loop(loop)
    yield browser
    for context in browser.contexts:
        context.close()
    asyncio._set_running_loop(None)


@pytest.fixture
def visit(launch, browser):
    """`who` is an Api or a link. Options go to the page: `color_scheme="dark"`, `viewport=...`."""
    faults = []

    def open_page(who, path="/", **options):
        base, _, token = (who if isinstance(who, str) else launch(who)).partition("/#")
        page = browser.new_context(base_url=base, **options).new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(f"{path}#{token}")
        page.wait_for_selector("main:not([aria-busy])")
        return page

    yield open_page
    assert faults == []
