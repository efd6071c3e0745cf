"""Time `communities` beside one run of igraph's Leiden and of NetworKit's PLM.

    python -m benchmarks.communities [reference] [scale] [--edges N]

Every tool gets its graph ready-made and uses its defaults, with modularity for Leiden. The peers
return one partition; ours is the whole ranked list with its figures.
"""

import argparse
import tracemalloc
from functools import partial
from statistics import geometric_mean

import networkit
import numpy as np

from benchmarks.inputs import REFERENCE_FOLDER, as_igraph, circles, reference_graph
from benchmarks.shapes import SOCIAL_SHAPES
from benchmarks.timing import best_times, print_table
from explorer.community import communities
from explorer.core.graph import Graph

PEERS = ("Leiden", "PLM")


def plm_seconds(graph: Graph, rounds: int) -> float:
    """PLM runs apart from the others, since its threads keep the cores busy for a while after."""
    network = networkit.Graph(graph.vertex_count)
    network.addEdges((graph.u.astype(np.uint64), graph.v.astype(np.uint64)))
    return best_times(lambda: networkit.community.PLM(network).run(), rounds=rounds)[0]


def compare(name: str) -> dict:
    graph = reference_graph(name)
    row = {"graph": name, "edges": graph.edge_count, "listed": len(communities(graph))}
    ours, leiden = best_times(
        partial(communities, graph), partial(as_igraph(graph).community_leiden, "modularity")
    )
    plm = plm_seconds(graph, rounds=5)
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


def scale(edges: int) -> None:
    rows = []
    for name, make in SOCIAL_SHAPES.items():
        graph = make(edges)
        tracemalloc.start()
        row = {"graph": name, "edges": graph.edge_count, "listed": len(communities(graph))}
        peak = tracemalloc.get_traced_memory()[1]  # with the adjacency, which that run built
        tracemalloc.stop()
        (ours,) = best_times(partial(communities, graph), rounds=1)
        row |= {"s": ours, "PLM ÷ ours": plm_seconds(graph, rounds=1) / ours}
        rows.append(row | {"bytes an edge": peak / graph.edge_count})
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
