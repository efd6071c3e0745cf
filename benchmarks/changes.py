"""Breaks, successors and playing through time: `python -m benchmarks.changes [PART ...]`.

The parts are `real`, `invented`, `playing` and `large`.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.inputs import NETWORKS, heavy_tailed
from benchmarks.stories import (
    DAY,
    MONDAY,
    NEW,
    dated,
    is_planted,
    real_log,
    swapped,
    town,
    with_ring,
    with_swaps,
)
from benchmarks.timing import best_times, print_table
from explorer import changes, decompose, load, load_log, window

SEEDS = range(100, 105)
TOWNS = {
    "a month": {},
    "coming and going": {"churn": 0.4},
    "bursts of replies": {"replies": 2},
    "ten days": {"days": 10, "first_day": 3},
    "three months": {"days": 90, "people": 150},
    "few calls": {"rate": 0.05},
}


def real() -> None:
    """Twenty swaps at a time, among the ids with some contacts."""
    rows = []
    for name, least in (
        ("copenhagen_sms.csv", 5),
        ("college-messages.txt.gz", 10),
        ("college-messages.txt.gz", 30),
    ):
        if not (path := NETWORKS / "phone" / name).exists():
            continue
        log, found, clear, ahead = real_log(path), [], 0, 0
        for seed in SEEDS:
            planted, kept = with_swaps(log, seed, least)
            pairs = changes(dated(planted)).successors
            is_right = is_planted(pairs)
            found.append(int(is_right[:20].sum()))
            clear += (kept >= 5).sum()
            ahead += (kept[pairs["old"][is_right.cummin()].astype(int)] >= 5).sum()
        rows.append(
            {
                "log": name,
                "least contacts": least,
                "of 20 in the first 20": found,
                "kept 5 contacts": clear,
                "of those, ahead of any other pair": ahead,
            }
        )
    print_table(rows)


def invented() -> None:
    """A ring of six changes phones at three in the morning, with stray calls every other time."""
    rows = []
    for name, shape in TOWNS.items():
        steady, paired, errors = [], 0, []
        for seed in SEEDS:
            log, ring = with_ring(town(seed, **shape), seed)
            steady.append(changes(dated(log)))
            night = (log["time"].quantile(0.35 + 0.07 * (seed % 5)) // DAY + 1 / 8) * DAY
            found = changes(dated(swapped(log, dict.fromkeys(ring, night), seed % 2 * 2, seed)))
            paired += is_planted(found.successors).sum()
            hours = (found.breaks["time"] - MONDAY).dt.total_seconds().sub(night).abs() / 3600
            errors.append(hours.iloc[0] if len(hours) else np.inf)
        rows.append(
            {
                "town": name,
                f"paired of {6 * len(SEEDS)}": paired,
                "worst date, hours off": max(errors),
                "breaks with nothing planted": sum(len(each.breaks) for each in steady),
                "successors with nothing planted": sum(len(each.successors) for each in steady),
            }
        )
    print_table(rows)


def playing(edges: int = 107_000, frames: int = 20) -> None:
    """A week's window moves through a month. Each frame has its graph and its exact chain."""
    graph, random = heavy_tailed(edges), np.random.default_rng(0)
    rows = []
    for calls in (3, 30):
        edge = np.repeat(np.arange(graph.edge_count), calls)
        table = {"source": graph.u[edge], "target": graph.v[edge]}
        table["time"] = random.integers(28 * DAY, size=len(edge))
        log = load_log(dated(pd.DataFrame(table)), weight="count")
        starts = log.time[0] + np.linspace(0, 21 * DAY, frames)
        alone, with_chain = best_times(
            lambda log=log, starts=starts: [window(log, at, at + 7 * DAY) for at in starts],
            lambda log=log, starts=starts: [
                decompose(window(log, at, at + 7 * DAY)) for at in starts
            ],
            rounds=2,
        )
        rows.append(
            {
                "edges": graph.edge_count,
                "rows": len(edge),
                "windows a second": frames / alone,
                "with the chain": frames / with_chain,
            }
        )
    print_table(rows)


def large(rows: int = 10_000_000) -> None:
    """Each log is measured in a process of its own, so that the peak of memory is its own."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for customers in (0, rows // 10):
            path, context = Path(folder, "calls.csv"), multiprocessing.get_context("spawn")
            with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
                pool.submit(_write_large_log, path, rows, customers).result()
                results.append({"call centre": customers} | pool.submit(_measure, path).result())
    print_table(results)


def _write_large_log(path: Path, rows: int, customers: int) -> None:
    """A town with coming and going and a ring, and customers who each ring one number twice."""
    random = np.random.default_rng(0)
    log, ring = with_ring(town(0, people=(rows - 2 * customers) // 25, churn=0.4), 0)
    log = swapped(log, dict.fromkeys(ring, 14.125 * DAY))
    seconds = random.integers(27 * DAY, size=customers).repeat(2) + random.integers(
        DAY, size=2 * customers
    )
    centre = {
        "time": seconds,
        "source": 3 * NEW + np.arange(customers).repeat(2),
        "target": 2 * NEW,
    }
    log = dated(pd.concat([log, pd.DataFrame(centre)]).sort_values("time"))
    pyarrow.csv.write_csv(pa.Table.from_pandas(log, preserve_index=False), path)


def _measure(path: Path) -> dict[str, object]:
    changes(dated(town(0)))  # loads the kernels
    began = time.perf_counter()
    load(path)
    loaded = time.perf_counter()
    log = load_log(path)
    read = time.perf_counter()
    found = changes(log)
    done = time.perf_counter()
    return {
        "rows": len(log.row),
        "load, s": loaded - began,
        "load_log, s": read - loaded,
        "changes with reading, s": done - loaded,
        "times load": (done - loaded) / (loaded - began),
        "peak, GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
        "ring paired, of 6": is_planted(found.successors).sum(),
        "other pairs": (~is_planted(found.successors)).sum(),
        "breaks": len(found.breaks),
    }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (real, invented, playing, large)}
    for name in sys.argv[1:] or parts:
        parts[name]()
