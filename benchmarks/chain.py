"""Time `decompose`, prove its chains exact, and set it beside its peers.

    python -m benchmarks.chain [reference] [networkx] [shapes] [scale] [--edges N]

Only igraph's coreness and NetworkX are timed in the same run. The C++ solver DS[IBFS] enters
through its recorded time as a multiple of coreness's.
"""

import argparse
import sys
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import geometric_mean

import networkx as nx
import numpy as np

from benchmarks.certificate import flaw
from benchmarks.inputs import REFERENCE_FOLDER, as_igraph, heavy_tailed, reference_graph
from benchmarks.shapes import SHAPES
from benchmarks.timing import best_times, print_table
from explorer.core.graph import Graph
from explorer.density import Chain, decompose
from explorer.density.rounding import rounded_weights
from explorer.density.units import choose_unit

# DS with IBFS (jonas-sauer/MonotoneParametricMinCut), one thread, without building its network.
IBFS_OVER_CORENESS = {
    "lastfm-asia": 52,
    "ego-facebook": 69,
    "ca-HepPh": 61,
    "mesh-wing": 189,
    "email-Enron": 42,
    "deezer-HU": 57,
    "slashdot": 57,
    "actors-20k": 54,
}
MOST_COMPARED_EDGES = 10_000_000  # beyond this, igraph and OR-Tools need too much memory


def prove(name: str, chain: Chain) -> str:
    """Stop the benchmark unless the chain is exact, for rounded weights if it says so."""
    graph = chain.graph
    if chain.rounding_error or (graph.weight % 1).any():
        unit = choose_unit(graph.vertex_count, graph.u, graph.v, graph.weight)
        graph = replace(graph, weight=np.rint(rounded_weights(graph.weight, unit) / unit.size))
    if problem := flaw(graph, chain.level):
        sys.exit(f"{name}: {problem}")
    return f"exact, rounded by {chain.rounding_error:.0e}" if chain.rounding_error else "exact"


def measure(name: str, graph: Graph, rounds: int) -> dict:
    chain = decompose(graph)
    row = {"graph": name, "edges": graph.edge_count, "levels": chain.level_count}
    if graph.edge_count > MOST_COMPARED_EDGES:
        return row | {"ms": 1e3 * best_times(partial(decompose, graph), rounds=rounds)[0]}
    # Coreness takes twice as long right after other work, which would flatter the ratio.
    coreness = as_igraph(graph).coreness
    ours, *theirs = best_times(partial(decompose, graph), coreness, coreness, rounds=rounds)
    return row | {"ms": 1e3 * ours, "× coreness": ours / min(theirs), "proof": prove(name, chain)}


def reference() -> None:
    rows = [measure(name, reference_graph(name), rounds=9) for name in IBFS_OVER_CORENESS]
    for row in rows:
        row["lead over DS[IBFS]"] = IBFS_OVER_CORENESS[row["graph"]] / row["× coreness"]
    print_table(rows)
    leads = [row["lead over DS[IBFS]"] for row in rows]
    print(f"Lead over DS[IBFS]: geometric mean {geometric_mean(leads):.1f}, least {min(leads):.1f}")


def networkx() -> None:
    """NetworkX looks for the densest subgraph alone, which is level 1, and only approximately."""
    rows = []
    for name in ("lastfm-asia", "ego-facebook", "mesh-wing"):
        graph = reference_graph(name)
        densest = decompose(graph).load.max()
        ours = best_times(partial(decompose, graph))[0]
        peer = nx.Graph(zip(graph.u.tolist(), graph.v.tolist(), strict=True))
        for method, iterations in (("fista", 1), ("greedy++", 1), ("fista", 100)):
            seconds, density = _time_networkx(peer, method, iterations)
            rows.append(
                {
                    "graph": name,
                    "densest_subgraph": f"{method}, {iterations} iterations",
                    "ms": 1e3 * seconds,
                    "× decompose": seconds / ours,
                    "% below the densest": 100 * (1 - density / densest),
                }
            )
    print_table(rows)


def _time_networkx(peer: nx.Graph, method: str, iterations: int) -> tuple[float, float]:
    found = []
    search = partial(nx.approximation.densest_subgraph, peer, iterations, method=method)
    return best_times(lambda: found.append(search()), rounds=1)[0], found[0][0]


def shapes(edges: int = 200_000) -> None:
    print_table([measure(name, shape(edges), rounds=1) for name, shape in SHAPES.items()])


def scale(edges: int = 10_000_000) -> None:
    """The peak counts the graph's own edge arrays and all that `decompose` allocates."""
    rows = []
    for size in (edges // 100, edges // 10, edges):
        graph = heavy_tailed(size)
        row = measure("heavy-tailed", graph, rounds=2)
        tracemalloc.start()
        decompose(graph)
        peak = tracemalloc.get_traced_memory()[1] + 2 * graph.u.nbytes + graph.weight.nbytes
        tracemalloc.stop()
        rows.append(row | {"peak GB": peak / 1e9, "bytes per edge": peak / graph.edge_count})
    print_table(rows)


def main() -> None:
    real: dict[str, Callable[[], None]] = {"reference": reference, "networkx": networkx}
    invented: dict[str, Callable[..., None]] = {"shapes": shapes, "scale": scale}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", help="by default all")
    parser.add_argument("--edges", type=int, help="the size of the invented graphs")
    options = parser.parse_args()
    for part in options.parts or [*real, *invented]:
        print(f"\n{part}")
        if part in invented:
            invented[part](options.edges) if options.edges else invented[part]()
        elif part not in real:
            parser.error(f"there is no part called {part}")
        elif REFERENCE_FOLDER.is_dir():
            real[part]()
        else:
            print(f"Skipped: the reference networks are not in {REFERENCE_FOLDER}.")


if __name__ == "__main__":
    main()
