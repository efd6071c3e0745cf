"""Every feature through the API, the command and the browser, at several sizes, with peak memory.

    python -m benchmarks.features [--only api|command|browser] [EDGES ...]

The input is an invented call log with one call to an edge. Peaks are read from Linux's /proc.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from explorer.export.opening import recipe_for
from explorer.viewing.choices import Choices
from explorer.viewing.studio import Studio
from playwright.sync_api import sync_playwright

import explorer
from benchmarks.browser import STOPWATCH, until_settled
from benchmarks.logs import write_call_log
from explorer.drawing.layout import network_layout
from explorer.export.saving import SUFFIXES, write_export
from explorer.lookup import find
from explorer.options import RowFilter
from explorer.progress import Progress
from tests.browser.driver import COMMAND, Tab, launch, serving

Measure = tuple[str, float, float]  # feature, seconds, peak gigabytes
QUERY, SINCE = "000012", "2031-03-08"
MOST_FOR_EXCEL = 8_000_000  # edges; past it the vertices outnumber a sheet's rows


def peak_of(process: int | str) -> float:
    with suppress(OSError):
        status = Path(f"/proc/{process}/status").read_text()
        return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) / 1e6
    return 0.0


def exports(log: Path) -> list[str]:
    fits_excel = int(log.stem.split("-")[1]) <= MOST_FOR_EXCEL
    return [suffix for suffix in SUFFIXES if fits_excel or suffix != ".xlsx"]


def api_features(log: Path) -> list[Measure]:
    """Each feature alone: what it builds on is ready. The peak includes what is held already."""
    measures: list[Measure] = []

    def timed(feature: str, work: Callable[[], object]) -> object:
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # starts the peak anew
        began = time.perf_counter()
        result = work()
        measures.append((feature, time.perf_counter() - began, peak_of("self")))
        return result

    graph = timed("read", lambda: explorer.load(log))
    chain = timed("chain", lambda: explorer.decompose(graph))
    timed("hierarchy", lambda: (explorer.hierarchy(chain), chain.levels))
    timed("centrality", lambda: explorer.centrality(graph))
    timed("dominant sets", lambda: explorer.dominant_sets(graph))
    timed("layout", lambda: network_layout(graph, chain.level))
    timed("search", lambda: find(graph, QUERY))

    studio, recipe = Studio(), recipe_for([log])[0]
    view, last = studio.view(recipe, Progress()), Choices(level=chain.level_count)
    viewport, scores = view.picture.fitted(1200, 700), view.analysis.scores()
    view.warm_up()
    timed("level map", lambda: view.frame(last, viewport, 1, lambda: scores))
    timed("filter", lambda: studio.analysis(recipe, RowFilter(since=SINCE), Progress()))
    for suffix in exports(log):
        with log.with_name("out" + suffix).open("wb") as file:
            timed(suffix, partial(write_export, suffix, studio, recipe, last, file, Progress()))
    timed(
        "reopen", lambda: Studio().view(recipe_for([log.with_name("out.density")])[0], Progress())
    )
    return measures


def warm_api_features(log: Path) -> list[Measure]:
    api_features(write_call_log(log.parent, 2000))  # loads the kernels
    return api_features(log)


def through_api(log: Path) -> list[Measure]:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(warm_api_features, log).result()


def through_command(log: Path) -> Iterator[Measure]:
    """Whole processes, from start to exit."""
    lines = {"--help": ["--help"], "analyze": ["analyze", log]}
    lines["analyze --out"] = ["analyze", log, "--out", log.with_name("tables")]
    lines["analyze --since"] = ["analyze", log, "--since", SINCE]
    lines |= {s: ["export", log, "--out", log.with_name("out" + s)] for s in exports(log)}
    lines["reopen"] = ["analyze", log.with_name("out.density")]
    for feature, line in lines.items():
        began, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(
            [*COMMAND, *line], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            peak = max(peak, peak_of(process.pid))
            time.sleep(0.01)
        assert process.returncode == 0, line
        yield feature, time.perf_counter() - began, peak


def through_browser(log: Path) -> Iterator[Measure]:
    """From the user's act to its result on the page or on disk. The peak is the server's so far."""
    with sync_playwright() as playwright, serving() as app:
        tab = Tab(launch(playwright), app.address).settle()
        page = tab.page
        page.set_default_timeout(600_000)
        page.evaluate(STOPWATCH)

        def opened(act: Callable[[], object]) -> float:
            before = tab.state("view")
            act()
            drawn = "densityExplorer.state.view !== before && stage.dataset.settled === 'true'"
            return (
                page.evaluate(f"async (before) => await until(() => {drawn}) - lastEvent", before)
                / 1e3
            )

        yield "upload to picture", opened(lambda: tab.drop(log)), peak_of(app.pid)
        tab.settle().page.click("#hierarchy-tab")
        drawn = "async () => await until(() => document.querySelector('#tree .point')) - lastEvent"
        yield "hierarchy", page.evaluate(drawn) / 1e3, peak_of(app.pid)

        tab.open_panel("find").page.fill("#search", QUERY)
        listed = "async () => await until(() => document.querySelector('#matches h2')) - lastEvent"
        yield "search", page.evaluate(listed) / 1e3, peak_of(app.pid)

        tab.open_panel("filter").page.wait_for_selector("#time-chart .main-svg")
        page.fill("#since", SINCE)
        yield "filter", opened(lambda: page.keyboard.press("Enter")), peak_of(app.pid)

        tab.open_panel("scores")
        axis = page.locator("#level-axis").bounding_box()
        page.mouse.click(axis["x"] + axis["width"] + 5, axis["y"] + 10)
        yield "scores, last level", until_settled(tab) / 1e3, peak_of(app.pid)

        for suffix in [".png", ".svg", *exports(log)]:
            saved = tab.export(suffix, log.parent)
            yield suffix, page.evaluate("downloadBegan - lastClick") / 1e3, peak_of(app.pid)
        yield "reopen", opened(lambda: tab.drop(saved)), peak_of(app.pid)


def main() -> None:
    ways = {"api": through_api, "command": through_command, "browser": through_browser}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", nargs="*", type=int, default=[1000, 100_000, 10**6, 10**7])
    parser.add_argument("--only", choices=ways)
    given = parser.parse_args()
    tables: dict[str, dict[str, dict[str, str]]] = {
        way: {} for way in ([given.only] if given.only else ways)
    }
    for edges in given.edges:
        with tempfile.TemporaryDirectory() as folder:
            log = write_call_log(Path(folder), edges)
            for way, table in tables.items():
                print(f"{way}, {edges:,} edges", file=sys.stderr)
                table[f"{edges:,}"] = {
                    name: f"{s:.3f} s {peak:.2f} GB" for name, s, peak in ways[way](log)
                }
    for way, table in tables.items():
        print(f"\n{way}\n{pd.DataFrame(table).fillna('').to_string()}")


if __name__ == "__main__":
    main()
