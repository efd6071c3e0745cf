"""A slider step in the example's embedded view, beside the same step on our own page.

python -m benchmarks.embedding
"""

import tempfile
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import STOPWATCH, slider_steps
from tests.browser.driver import Tab, launch, serving
from tests.browser.test_embedding import gunicorn


class Framed:
    """The frame of a page, with that page's mouse."""

    def __init__(self, page: Page) -> None:
        self.mouse = page.mouse
        self._frame = page.wait_for_selector("#net iframe").content_frame()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._frame, name)


def median_step(tab: Tab) -> float:
    tab.page.wait_for_selector("#ranking")
    tab.settle().page.evaluate(STOPWATCH)
    return float(np.median(slider_steps(tab)))


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        browser = launch(playwright)
        with serving() as app:
            print(f"own page: {median_step(tab := Tab(browser, app.address)):.1f} ms")
            tab.context.close()
        with gunicorn("examples.dash_app", home, "--threads", "8") as host:
            tab = Tab(browser, host)
            tab.page = Framed(tab.page)
            print(f"embedded: {median_step(tab):.1f} ms")
            tab.context.close()


if __name__ == "__main__":
    main()
