"""Time `communities` beside one run of igraph's Leiden and of NetworKit's PLM, and at scale.

    python -m benchmarks.communities [reference] [scale] [--edges N]

Every tool gets its graph ready-made and uses its defaults, with modularity for Leiden. The peers
return one partition; ours is the whole ranked list with its figures.
"""

import argparse
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import networkit
import numpy as np

from benchmarks.inputs import REFERENCE_FOLDER, as_igraph, heavy_tailed, reference_graph
from benchmarks.timing import best_times, print_table
from explorer.community import communities
from explorer.core.graph import Graph

PEERS = ("Leiden", "PLM")


def compare(name: str) -> dict:
    graph = reference_graph(name)
    for_plm = networkit.Graph(graph.vertex_count)
    for_plm.addEdges((graph.u.astype(np.uint64), graph.v.astype(np.uint64)))
    row = {"graph": name, "edges": graph.edge_count, "listed": len(communities(graph))}
    ours, leiden = best_times(
        partial(communities, graph), partial(as_igraph(graph).community_leiden, "modularity")
    )
    # PLM runs apart, since its threads keep the cores busy for a while after it ends.
    (plm,) = best_times(lambda: networkit.community.PLM(for_plm).run())
    return row | {"ms": 1e3 * ours, "Leiden ÷ ours": leiden / ours, "PLM ÷ ours": plm / ours}


def reference() -> None:
    names = [path.name.removesuffix(".txt.gz") for path in REFERENCE_FOLDER.glob("*.txt.gz")]
    if not names:
        raise SystemExit(f"There are no networks in {REFERENCE_FOLDER}.")
    rows = sorted(map(compare, names), key=lambda row: row["edges"])
    print_table(rows)
    for peer in PEERS:
        ratio = geometric_mean(row[f"{peer} ÷ ours"] for row in rows)
        print(f"{peer} takes {ratio:.2f} times as long (geometric mean).")


def circles(edges: int, hub_share: float = 0) -> Graph:
    """An invented network of mean degree 16, with 70% of its ties inside circles of 40.

    One vertex holds `hub_share` of the edges.
    """
    random, count = np.random.default_rng(0), edges // 320 * 40
    hub_ties = int(hub_share * edges)
    u, anyone = random.integers(count, size=(2, edges - hub_ties))
    v = np.where(random.random(len(u)) < 0.7, u // 40 * 40 + anyone % 40, anyone)
    u, v = np.append(u, np.zeros(hub_ties, int)), np.append(v, np.arange(hub_ties))
    number = random.permutation(count)
    return Graph.from_edges(number[u], number[v])


def scale(edges: int) -> None:
    shapes: dict[str, Callable[[int], Graph]] = {
        "heavy-tailed noise": heavy_tailed,
        "circles": circles,
        "circles and a hub": partial(circles, hub_share=0.1),
    }
    rows = []
    for name, make in shapes.items():
        for size in (edges // 10, edges):
            graph = make(size)
            tracemalloc.start()
            listed = len(communities(graph))  # this run also builds the adjacency
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            (seconds,) = best_times(partial(communities, graph), rounds=2)
            rows.append(
                {
                    "graph": name,
                    "edges": graph.edge_count,
                    "listed": listed,
                    "s": seconds,
                    "ns an edge": 1e9 * seconds / graph.edge_count,
                    "bytes an edge": peak / graph.edge_count,
                }
            )
    print_table(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["reference", "scale"])
    parser.add_argument("--edges", type=int, default=10_000_000)
    arguments = parser.parse_args()
    communities(circles(1000))  # loads the kernels
    parts = {"reference": reference, "scale": partial(scale, arguments.edges)}
    for part in arguments.parts:
        parts[part]()
