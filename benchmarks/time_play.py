"""Playing through time in Chromium: how many windows reach the screen in a second.

    python -m benchmarks.time_play [EDGES ...]

Each log is invented, has one call for each edge, and is played from its start to its end.
The page paces itself to 15 windows a second, so that is the most that can be measured.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.logs import write_call_log
from benchmarks.timing import print_table
from tests.browser.driver import Tab, launch, serving

# The caption changes with each window, in the task that paints it.
WATCH_WINDOWS = """() => {
  window.shown = [];
  const caption = document.getElementById("window-caption");
  new MutationObserver(() => shown.push([performance.now(), caption.textContent]))
    .observe(caption, { childList: true });
}"""


def measure(browser: Browser, path: Path, edges: int) -> dict[str, object]:
    with serving(path) as app:
        tab = Tab(browser, app.address).settle().open_panel("filter")
        tab.page.wait_for_selector("#stage[data-draft=false]")
        tab.settle().page.evaluate(WATCH_WINDOWS)
        tab.click("#play-time")
        (clicked, _), *windows = tab.page.evaluate("shown")
        tab.context.close()
    times = np.array([time for time, _ in windows])
    ties = [int(caption.split()[-2].replace(",", "")) for _, caption in windows]
    return {
        "edges": edges,
        "edges in a window": int(np.median(ties)),
        "windows": len(times),
        "first (ms)": times[0] - clicked,
        "windows a second": 1000 / np.diff(times).mean(),
        "95% of gaps (ms)": np.quantile(np.diff(times), 0.95),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", nargs="*", type=int, default=[100_000, 700_000])
    sizes = parser.parse_args().edges
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["DENSITY_EXPLORER_HOME"] = str(Path(folder) / "home")
        browser = launch(playwright)
        print_table([measure(browser, write_call_log(Path(folder), n), n) for n in sizes])


if __name__ == "__main__":
    main()
