import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Tab, browser_path, launch, serving


@pytest.fixture(scope="module")
def browser():
    if not browser_path():
        reason = "no Chromium or Chrome is on PATH; install one to run the browser tests"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def demo_app():
    with serving() as app:
        yield app


@pytest.fixture
def serve():
    with ExitStack() as running:
        yield lambda *arguments: running.enter_context(serving(*arguments)).address


@pytest.fixture
def open_tab(browser, serve):  # `serve` is named so that its servers outlive the tabs
    """Opens tabs, and holds each to a clean console and to requests for its own server alone."""
    tabs = []

    def opened(address, **options):
        tabs.append((address, Tab(browser, address, **options)))
        return tabs[-1][1].settle()

    yield opened
    for address, tab in tabs:
        tab.context.close()
        own = (address.split("?")[0], "blob:", "data:")
        assert [url for url in tab.requests if not url.startswith(own)] == []
        assert tab.complaints == []


ERASE_ALL_WORK = """async () => {
  const { send } = await import("./assets/connection.js");
  await send("end_talk");
  for (const button of document.querySelectorAll("[data-command=open_case]")) {
    const isSaved = button.lastElementChild.textContent;
    if (isSaved) await send("erase_case", JSON.parse(button.dataset.arguments));
  }
}"""


@pytest.fixture
def tab(open_tab, demo_app):
    """On the first demo. All tabs of a server share its cases, so each test erases its work."""
    yield (tab := open_tab(demo_app.address))
    tab.page.evaluate(ERASE_ALL_WORK)
