"""Ties by sharing, beside SciPy and coordination-network-toolkit: python -m benchmarks.sharing

The posts are invented: accounts and links are both heavy-tailed, and a link is posted in a burst.
Without a span of time, everyone starts from the same DataFrame; with one, from a CSV file.
"""

import argparse
import contextlib
import importlib.util
import io
import sqlite3
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.timing import best_times, print_table
from explorer import load
from explorer.core.kernels import CORES
from explorer.core.options import ReadOptions
from explorer.reading import build_graph, read_records

WITHIN = 60


def posts(rows: int, accounts: int, links: int, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    account = (accounts * random.random(rows) ** 2).astype(np.int64)
    link = (links * random.random(rows) ** 1.25).astype(np.int64)
    seconds = random.integers(30 * 86400, size=links)[link] + random.exponential(600, rows)
    return pd.DataFrame(
        {
            "account": "user" + pd.Series(random.permutation(accounts)[account]).astype("str"),
            "url": "https://example.org/" + pd.Series(link).astype("str"),
            "time": 1_930_000_000 + seconds.astype(np.int64),
        }
    )


def incidence(rows: pd.DataFrame) -> sparse.csr_array:
    codes = tuple(pd.factorize(rows[column])[0].astype(np.int32) for column in ("account", "url"))
    matrix = sparse.csr_array((np.ones(len(rows), np.int32), codes))
    matrix.data[:] = 1
    return matrix


def with_scipy(rows: pd.DataFrame) -> sparse.coo_array:
    matrix = incidence(rows)
    return sparse.triu(matrix @ matrix.T, 1)


def beside_scipy(name: str, rows: pd.DataFrame) -> dict[str, object]:
    rows = rows[["account", "url"]]
    matrix = incidence(rows)
    records = read_records(rows, ReadOptions(source="account", shared=("url",)))
    graph, product = build_graph(records), with_scipy(rows)
    assert (graph.edge_count, graph.total_weight) == (product.nnz, product.sum())
    whole, peer, built, bare = best_times(
        lambda: load(rows, source="account", shared="url"),
        lambda: with_scipy(rows),
        lambda: build_graph(records),
        lambda: matrix @ matrix.T,
        rounds=3,
    )
    return {
        "posts": name,
        "edges": graph.edge_count,
        "load": whole,
        "pandas + SciPy": peer,
        "speed-up": peer / whole,
        "build_graph": built,
        "A @ A.T alone": bare,
        "its speed-up": bare / built,
    }


def with_toolkit(path: Path) -> int:
    from coordination_network_toolkit.compute_networks import compute_co_retweet_parallel
    from coordination_network_toolkit.preprocess import preprocess_csv_files

    database = str(path.with_suffix(".db"))
    with contextlib.redirect_stdout(io.StringIO()):
        preprocess_csv_files(database, [str(path)])
        compute_co_retweet_parallel(database, WITHIN, n_threads=CORES)
    with contextlib.closing(sqlite3.connect(database)) as connection:
        query = "select count(*) from co_retweet_network where user_1 < user_2"
        return connection.execute(query).fetchone()[0]


def beside_toolkit(rows: pd.DataFrame, folder: Path) -> None:
    """Both read the file that the toolkit asks for. Its co-retweet network is its quickest."""
    path = folder / "posts.csv"
    columns = {"message_id": rows.index, "user_id": rows["account"], "username": ""}
    columns |= {"repost_id": rows["url"], "reply_id": "", "message": ""}
    pd.DataFrame(columns | {"timestamp": rows["time"], "urls": ""}).to_csv(path, index=False)

    def with_explorer() -> int:
        options = {"source": "user_id", "shared": "repost_id", "time": "timestamp"}
        return load(path, within=WITHIN, **options).edge_count

    edges, (seconds,) = with_explorer(), best_times(with_explorer, rounds=3)
    result = {"within": WITHIN, "edges": edges, "load": seconds}
    if importlib.util.find_spec("coordination_network_toolkit"):
        began = time.perf_counter()
        assert with_toolkit(path) == edges
        peer = time.perf_counter() - began
        result |= {"toolkit": peer, "speed-up": peer / seconds}
    else:
        print("To compare, install coordination-network-toolkit.")
    print_table([result])


def time_a_crowd(rows: pd.DataFrame) -> None:
    everybody = "user" + pd.Series(range(100_000)).astype("str")
    crowded = pd.concat([rows, pd.DataFrame({"account": everybody, "url": "all", "time": 0})])
    (seconds,) = best_times(lambda: load(crowded, source="account", shared="url"), rounds=2)
    print(f"With one more link that 100,000 accounts share: {seconds:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    count = parser.parse_args().rows
    shapes = {
        "small groups": posts(count, count // 5, count // 4),
        "large groups": posts(count, count // 5, count // 25),
        "few accounts": posts(count, count // 500, count // 50),
    }
    print(f"{count:,} rows, in seconds")
    print_table([beside_scipy(name, rows) for name, rows in shapes.items()])
    with tempfile.TemporaryDirectory() as scratch:
        beside_toolkit(shapes["large groups"], Path(scratch))
    time_a_crowd(shapes["small groups"])
