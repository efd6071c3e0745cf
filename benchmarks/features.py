"""Every feature through the API, the command and the browser, at several sizes, with peak memory.

    python -m benchmarks.features [--only api|command|browser|casework] [EDGES ...]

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
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

import explorer
from benchmarks.browser import STOPWATCH, until_settled
from benchmarks.logs import write_call_log
from demo_data.invent import social_network
from explorer.case.workspace import open_case
from explorer.core.lookup import find
from explorer.core.options import RowFilter
from explorer.core.resources import DEMO_DATA
from explorer.drawing.layout import network_layout
from explorer.drawing.layout.network import QUICK_VERTICES
from explorer.export.downloads import write_download
from explorer.export.saving import SUFFIXES
from explorer.progress import Progress
from explorer.viewmodel.frames import frame_of, warm_up
from explorer.viewmodel.view import View
from tests.browser.driver import COMMAND, Tab, launch, serving

Measure = tuple[str, float, float]  # feature, seconds, peak gigabytes
QUERY, SINCE = "000012", "2031-03-08"
GLANCE = 700  # milliseconds; the map that nobody waits for is drawn meanwhile
FRIENDSHIPS_EACH = 6  # at least, on average
MOST_FOR_EXCEL = 8_000_000  # edges; past it the vertices outnumber a sheet's rows


def peak_of(process: int | str) -> float:
    with suppress(OSError):
        status = Path(f"/proc/{process}/status").read_text()
        return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) / 1e6
    return 0.0


def edges_of(log: Path) -> int:
    return int(log.stem.split("-")[1])


def exports(log: Path) -> list[str]:
    fits_excel = edges_of(log) <= MOST_FOR_EXCEL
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
    timed("communities", lambda: explorer.communities(graph))
    timed("centrality", lambda: explorer.centrality(graph))
    timed("dominant sets", lambda: explorer.dominant_sets(graph))
    timed("layout", lambda: network_layout(graph, chain.level))
    timed("search", lambda: find(graph, QUERY))

    case = open_case([log])
    view = View.of(case, case.start.changed(level=chain.level_count))
    viewport, _ = view.picture.fitted(1200, 700), view.scores
    warm_up(view)
    timed("level map", lambda: frame_of(view, viewport, 1))
    later = case.start.changed(filter=RowFilter(since=SINCE))
    timed("filter", lambda: case.analysis(later, Progress()))
    for suffix in exports(log):
        with log.with_name("out" + suffix).open("wb") as file:
            timed(suffix, partial(write_download, view, suffix, file))

    def reopen() -> None:
        saved = open_case([log.with_name("out.density")])
        warm_up(View.of(saved, saved.start))

    timed("reopen", reopen)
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


@contextmanager
def timed_tab() -> Iterator[tuple[Tab, Callable[[str], Measure]]]:
    """A tab, and what measures it from the user's last act to rest. The peak is the server's."""
    with sync_playwright() as playwright, serving() as app:
        tab = Tab(launch(playwright), app.address).settle()
        tab.page.set_default_timeout(600_000)
        tab.page.evaluate(STOPWATCH)
        yield tab, lambda feature: (feature, until_settled(tab) / 1e3, peak_of(app.pid))
        assert not tab.complaints, tab.complaints


def through_browser(log: Path) -> Iterator[Measure]:
    with timed_tab() as (tab, measured):
        tab.drop(log)
        yield measured("upload to picture and scores")
        tab.await_layout().open_panel("hierarchy")
        yield measured("hierarchy")
        tab.page.fill("#search", QUERY)
        yield measured("search")
        tab.press("Escape").open_panel("filter").type("#since", SINCE)
        yield measured("filter")
        tab.open_panel("scores").page.mouse.click(*tab.slider_point(tab.last_level))
        yield measured("scores, last level")
        for suffix in [".png", ".svg", *exports(log)]:
            saved = tab.export(suffix, log.parent)
            yield measured(suffix)
        tab.open_anew(saved)
        yield measured("reopen")


def casework(log: Path) -> Iterator[Measure]:
    """In the browser, on an invented social network of that size, since it has communities."""
    path = log.with_name("friends.csv")
    social_network(edges_of(log) // FRIENDSHIPS_EACH).to_csv(path, index=False)
    with timed_tab() as (tab, measured):
        for file in (DEMO_DATA / "les_miserables.csv", path):  # the first loads the kernels
            tab.open_anew(file).await_layout()
            measures = [measured(feature) for feature in _follow(tab)]
        yield from measures


def _follow(tab: Tab) -> Iterator[str]:
    """Names each act once it is done."""
    tab.click("#communities button.name")
    yield "choose a community"
    tab.click("#back-button")
    yield "back to all"
    sizes = [int(row[1].replace(",", "")) for row in tab.cells("#communities")]
    undrafted = max(range(len(sizes)), key=lambda row: sizes[row] * (sizes[row] <= QUICK_VERTICES))
    tab.page.wait_for_timeout(GLANCE)
    tab.click(f"#communities button.name >> nth={undrafted}")
    yield "choose the largest without a draft"
    tab.click("#back-button").page.mouse.click(*tab.slider_point(tab.last_level))
    yield "go to the last level"
    ends = tab.ids("#ranking")[:2]
    for row, act in enumerate(["pick a vertex, with its first chart", "pick another"]):
        tab.click(f"#ranking tbody tr >> nth={row}")
        yield act
    for panel in ("details", "hierarchy", "scores"):
        tab.open_panel(panel)
        yield f"open {panel}"
    tab.press("Escape").open_sets()
    yield "open the dominant sets"
    tab.click("#sets-button").click("#fit-button")
    tab.stroke([(350, 200), (550, 200), (550, 400), (350, 400)], shift=True)
    yield "lasso"
    tab.press("Escape").open_panel("details")
    for end in ends:
        tab.type("#search", end, then=None).click("#matches tbody tr", modifiers=["Shift"])
    yield "list paths and shared contacts"
    tab.click("#pick-paths")
    yield "show the paths"
    tab.press("Escape").open_panel("scores").click("#ranking tbody tr")
    tab.click("#ranking tbody tr >> nth=1", modifiers=["Shift"]).open_panel("details")
    tab.click("#pick-shared")
    yield "show shared contacts"
    tab.press("Escape").open_panel("scores").click("#fit-button").click("#table-button")
    yield "open the table"
    tab.click("#drawer th button:has-text('ties')")
    yield "sort the table"
    if tab.page.is_visible("#table_page-on"):
        tab.click("#table_page-on")
        yield "a page of the table"


def main() -> None:
    ways = {"api": through_api, "command": through_command, "browser": through_browser}
    ways["casework"] = casework
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", nargs="*", type=int, default=[1000, 100_000, 10**6])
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
