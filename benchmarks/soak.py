"""Five tabs drag and filter at once and check every answer; then memory is watched over 50 loads.

python -m benchmarks.soak [SECONDS]
"""

import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import explorer
from benchmarks.logs import write_call_log
from explorer.core.resources import DEMO_DATA
from explorer.results import Scoring
from tests.browser.driver import Tab, launch, serving

TABS, LOADS, EDGES = 5, 50, 200_000


def use_a_tab(address: str, seed: int, seconds: float) -> int:
    """The number of times that highlight and panel were found equal to the API's results."""
    random, checks = np.random.default_rng(seed), 0
    with sync_playwright() as playwright:
        tab = Tab(launch(playwright), address).settle()
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            since = f"2031-03-{random.integers(2, 25):02} {seed:02}:{checks % 60:02}"
            tab.open_panel("filter").type("#since", since)
            graph = explorer.load(DEMO_DATA / "calls.csv", since=since)
            analysis = explorer.analyze(graph)
            tab.open_panel("scores")
            for level in random.integers(1, analysis.chain.level_count + 1, 3).tolist():
                tab.drag_to(level)
                assert tab.having("highlighted") == set(graph.ids[analysis.chain.level <= level])
                scores = analysis.scores(level, Scoring())
                leaders = scores.graph.ids[scores.ranking(analysis.cluster_of(None, level))]
                shown = tab.ids("#ranking")
                assert shown and shown == leaders[: len(shown)].tolist()
                checks += 1
        assert not tab.complaints, tab.complaints
    return checks


def resident_gigabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1e6


def main(seconds: float) -> None:
    with serving() as app:
        with ThreadPoolExecutor(TABS) as hands:
            checks = list(
                hands.map(lambda seed: use_a_tab(app.address, seed, seconds), range(TABS))
            )
        print(f"{TABS} tabs for {seconds:.0f} s: {checks} checks, all right")
        with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
            tab, sizes = Tab(launch(playwright), app.address).settle(), []
            for load in range(LOADS):  # each of another size, or it would be the same case
                tab.drop(write_call_log(Path(folder), EDGES + load))
                sizes.append(resident_gigabytes(app.pid))
    print(f"server GB after every tenth load of {EDGES:,} edges:", np.round(sizes[9::10], 2))
    assert max(sizes[-10:]) < 1.1 * max(sizes[20:30]), "memory keeps growing"


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 180)
