"""From the command to a picture with a working slider, beside the demo and igraph's Leiden.

    python -m benchmarks.opening [EDGES ...]

The networks are invented edge lists of many similar circles. Leiden gets its graph ready-made.
"""

import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import await_picture
from benchmarks.inputs import as_igraph, circles
from benchmarks.timing import print_table
from tests.browser.driver import Tab, launch, serving

RUNS = 2


def seconds_to_picture(browser: Browser, *files: Path) -> float:
    began = time.perf_counter()
    with serving(*files) as app:
        tab = Tab(browser, app.address)
        await_picture(tab)
        seconds = time.perf_counter() - began
        tab.context.close()
    return seconds


def main(sizes: list[int]) -> None:
    rows = []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, path = launch(playwright), Path(folder, "edges.csv")
        demo = min(seconds_to_picture(browser) for _ in range(RUNS))
        for edges in sizes:
            graph = circles(edges * 105 // 100)  # some pairs are drawn twice
            pyarrow.csv.write_csv(pa.table({"source": graph.u, "target": graph.v}), path)
            ours = min(seconds_to_picture(browser, path) for _ in range(RUNS))
            peer, began = as_igraph(graph), time.perf_counter()
            peer.community_leiden("modularity")
            leiden = time.perf_counter() - began
            ratios = {"× demo": ours / demo, "leiden s": leiden, "× leiden": ours / leiden}
            rows.append({"edges": graph.edge_count, "picture s": ours, "demo s": demo} | ratios)
    print_table(rows)


if __name__ == "__main__":
    main([int(edges) for edges in sys.argv[1:]] or [10**6, 10**7])
