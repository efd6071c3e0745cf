"""From file to `Graph`, beside pandas and NetworkX: python -m benchmarks.reading [--rows N]

The call log is invented: 50 calls for each phone, mostly to a few contacts, with text ids.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.inputs import heavy_tailed
from benchmarks.timing import best_times, print_table
from explorer.api.loading import load
from explorer.core.options import RowFilter
from explorer.reading import build_graph, read_records

CHUNK_ROWS = 1_000_000
SPELLINGS = {
    "ISO": "%Y-%m-%d %H:%M:%S",
    "day first": "%d/%m/%Y %H:%M:%S",
    "AM/PM": "%m/%d/%Y %I:%M:%S %p",
    "mail": "%a, %d %b %Y %H:%M:%S +0000",
}


def write_call_log(path: Path, rows: int, seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    phones = max(rows // 50, 16)
    ids = pa.array([f"+447{number:09d}" for number in random.choice(10**9, phones, replace=False)])
    contacts = random.integers(0, phones, (phones, 16))
    with path.open("wb") as file:
        file.write(b"time,caller,callee,duration\n")
        for start in range(0, rows, CHUNK_ROWS):
            size = min(CHUNK_ROWS, rows - start)
            caller = (phones * random.random(size) ** 1.5).astype(np.int64)
            callee = contacts[caller, (16 * random.random(size) ** 3).astype(np.int64)]
            seconds = 1_930_000_000 + (start + np.arange(size)) * (30 * 86400) // rows
            duration = random.exponential(120, size).astype(np.int64)
            columns = [
                seconds.astype("datetime64[s]"),
                ids.take(caller),
                ids.take(callee),
                duration,
            ]
            plain = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
            pyarrow.csv.write_csv(pa.table(columns, names=list("abcd")), file, plain)


def with_explorer(path: Path, weight: str = "ties") -> int:
    return load(path, weight=weight).edge_count


def with_networkx(path: Path) -> int:
    import networkx

    calls = pd.read_csv(path, dtype={"caller": str, "callee": str})
    graph = networkx.from_pandas_edgelist(calls, "caller", "callee")
    return graph.number_of_edges() - networkx.number_of_selfloops(graph)


def measured(read: Callable[[Path], int], small: Path, path: Path) -> dict[str, object]:
    """Runs in a process of its own, so that the peak of memory is this reader's."""
    import resource

    read(small)  # imports and kernels
    began, cpu_began = time.perf_counter(), time.process_time()
    edges = read(path)
    seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    return {"edges": edges, "seconds": seconds, "CPU seconds": cpu_seconds, "peak GB": gigabytes}


def compare_on_call_log(folder: Path, rows: int) -> None:
    small, path = folder / "small.csv", folder / "calls.csv"
    write_call_log(small, 1000)
    write_call_log(path, rows)
    readers = {
        "pandas + NetworkX": with_networkx,
        "explorer.load": with_explorer,
        "explorer.load, by duration": partial(with_explorer, weight="duration"),
    }
    results: list[dict] = []
    for name, read in readers.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results.append({"reader": name} | process.submit(measured, read, small, path).result())
    assert results[0]["edges"] == results[1]["edges"]
    print(f"A call log of {rows:,} rows, {path.stat().st_size / 1e6:,.0f} MB")
    print_table([row | {"speed-up": results[0]["seconds"] / row["seconds"]} for row in results])


def time_a_million(folder: Path) -> None:
    edges, calls = folder / "edges.txt.gz", folder / "million.csv"
    graph = heavy_tailed(1_000_000)
    pd.DataFrame({"u": graph.u, "v": graph.v}).to_csv(
        edges,
        sep=" ",
        header=False,
        index=False,
        compression={"method": "gzip", "compresslevel": 1},
    )
    write_call_log(calls, 1_000_000)
    records = read_records(calls)
    steps: dict[str, Callable[[], object]] = {
        "load a gzipped edge list": lambda: load(edges),
        "read_records of a call log": lambda: read_records(calls),
        "build_graph by ties": lambda: build_graph(records),
        "build_graph by duration, in a period": lambda: build_graph(
            records, RowFilter("duration", since="2031-03-05")
        ),
    }
    times = best_times(*steps.values(), rounds=3)
    print("\nA million rows")
    print_table([{"step": step, "seconds": t} for step, t in zip(steps, times, strict=True)])


def compare_spellings_of_times(folder: Path, rows: int = 1_000_000) -> None:
    write_call_log(folder / "iso.csv", rows)
    calls = pd.read_csv(folder / "iso.csv", dtype=str)
    times, steps = pa.array(pd.to_datetime(calls["time"]), pa.timestamp("s")), {}
    for name, spelling in SPELLINGS.items():
        path = folder / f"{len(steps)}.csv"
        calls.assign(time=pc.strftime(times, spelling).to_pandas()).to_csv(path, index=False)
        steps[name] = partial(read_records, path)
    assert len({read().time.sum() for read in steps.values()}) == 1
    seconds = best_times(*steps.values(), rounds=5)
    print(f"\nread_records of {rows:,} calls")
    table = zip(steps, seconds, strict=True)
    print_table([{"times": name, "seconds": t, "against ISO": t / seconds[0]} for name, t in table])


def compare_on_workbook(folder: Path, rows: int = 100_000) -> None:
    write_call_log(folder / "sheet.csv", rows)
    calls = pd.read_csv(folder / "sheet.csv", dtype={"caller": str, "callee": str}, parse_dates=[0])
    calls.to_excel(path := folder / "calls.xlsx", index=False, engine="xlsxwriter")
    ours, theirs = best_times(
        lambda: load(path), lambda: pd.read_excel(path, engine="calamine"), rounds=3
    )
    print(f"\nA workbook of {rows:,} calls")
    print_table([{"explorer.load": ours, "pandas.read_excel": theirs, "ratio": ours / theirs}])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        compare_on_call_log(Path(scratch), rows)
        time_a_million(Path(scratch))
        compare_spellings_of_times(Path(scratch))
        compare_on_workbook(Path(scratch))
