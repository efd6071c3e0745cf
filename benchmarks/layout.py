"""The network layout beside igraph's DrL and Fruchterman-Reingold: time and neighbourhood score.

Run `python -m benchmarks.layout`; add `--large` for our time on bigger networks.
"""

import argparse
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from benchmarks.inputs import as_igraph, heavy_tailed, reference_graph
from benchmarks.timing import best_times, print_table
from explorer import decompose
from explorer.community import communities
from explorer.community.modularity import multilevel_partitions
from explorer.core.graph import Graph
from explorer.drawing.layout import draft_layout, network_layout

SCORED_VERTICES = 10_000


def neighbourhood_score(graph: Graph, position: ArrayLike) -> float:
    """The mean Jaccard index of a vertex's d neighbours and the d vertices drawn nearest to it."""
    start, neighbour, _ = graph.adjacency
    tree = KDTree(position)
    # Not seed 0, whose shuffle would put the hubs of `heavy_tailed` first.
    tied = np.random.default_rng(1).permutation(np.flatnonzero(np.diff(start)))
    scores = []
    for vertex in tied[:SCORED_VERTICES]:
        neighbours = set(neighbour[start[vertex] : start[vertex + 1]])
        nearest = tree.query(tree.data[vertex], len(neighbours) + 1)[1]
        drawn = set(nearest[nearest != vertex][: len(neighbours)])
        scores.append(len(neighbours & drawn) / len(neighbours | drawn))
    return float(np.mean(scores))


def measure(graph: Graph, lay_out: Callable[[], ArrayLike], rounds: int) -> tuple[float, float]:
    pictures = []
    (seconds,) = best_times(lambda: pictures.append(lay_out()), rounds=rounds)
    return seconds, neighbourhood_score(graph, pictures[0])


def compare(name: str, graph: Graph, rivals: bool) -> list[dict[str, object]]:
    """Beside rivals, our time includes the search for the communities that the layout follows."""
    level = decompose(graph).level

    def grouping() -> dict[str, Any]:
        partitions = multilevel_partitions(graph)
        community = communities(graph, partitions=partitions).primary
        return {"partitions": partitions, "community": community}

    known = {} if rivals else grouping()

    def ours(layout: Callable[..., ArrayLike] = network_layout) -> ArrayLike:
        return layout(graph, level, **(known or grouping()))

    results = {"Density Explorer": measure(graph, ours, rounds=3 if rivals else 1)}
    if rivals:
        random.seed(0)  # igraph draws from Python's generator
        other = as_igraph(graph)
        results["igraph DrL"] = measure(graph, lambda: other.layout_drl().coords, rounds=1)
        results["igraph Fruchterman-Reingold"] = measure(
            graph, lambda: other.layout_fruchterman_reingold().coords, rounds=1
        )
    else:
        results["its draft"] = measure(graph, partial(ours, draft_layout), rounds=1)
    return [
        {
            "network": name,
            "edges": graph.edge_count,
            "layout": layout,
            "seconds": seconds,
            "times ours": seconds / results["Density Explorer"][0],
            "score": score,
        }
        for layout, (seconds, score) in results.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="up to 10 million edges, no rivals")
    rows = []
    if parser.parse_args().large:
        compare("warm-up", heavy_tailed(10_000), rivals=False)
        for name in ("email-Enron", "mesh-wing", "actors-20k"):
            rows += compare(name, reference_graph(name), rivals=False)
        for edges in (10**5, 10**6, 10**7):
            rows += compare("heavy-tailed", heavy_tailed(edges), rivals=False)
    else:
        for name in ("lastfm-asia", "ego-facebook"):
            rows += compare(name, reference_graph(name), rivals=True)
    print_table(rows)


if __name__ == "__main__":
    main()
