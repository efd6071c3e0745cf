"""The networks that benchmarks run on: reference files, and invented ones of any size."""

import os
from dataclasses import replace
from pathlib import Path

import igraph
import numpy as np
import pandas as pd

from explorer.core.graph import Graph, Sides

NETWORKS = Path(os.environ.get("DENSITY_EXPLORER_NETWORKS", "networks")).resolve()
REFERENCE_FOLDER = NETWORKS / "graphs"


def reference_path(name: str) -> Path:
    return REFERENCE_FOLDER / f"{name}.txt.gz"


def reference_graph(name: str) -> Graph:
    edges = pd.read_csv(reference_path(name), sep=" ", header=None)
    return Graph.from_edges(edges[0], edges[1])


def heavy_tailed(edges: int, seed: int = 0) -> Graph:
    """An invented Chung-Lu graph with mean degree about 16 and degree exponent 2.5."""
    random = np.random.default_rng(seed)
    vertices = max(edges // 8, 16)
    number = random.permutation(vertices).astype(np.int32)
    u, v = (number[(vertices * random.random(edges) ** 3).astype(np.int32)] for _ in range(2))
    return Graph.from_edges(u, v)


def circles(
    edges: int, size: int = 200, outside: float = 0.3, skew: float = 0.6, seed: int = 0
) -> Graph:
    """An invented graph of many similar circles, like a carrier's customers. Mean degree 15.

    An edge's first end is drawn with a probability of (rank + 50)^−skew. The second is from the
    same circle or, in a share `outside` of the edges, drawn like the first.
    """
    random, vertices = np.random.default_rng(seed), max(edges // 8, 16)
    activity = (np.arange(vertices) + 50.0) ** -skew
    draws = random.multinomial(2 * edges, random.permutation(activity / activity.sum()))
    u, anyone = random.permutation(np.repeat(np.arange(vertices), draws)).reshape(2, edges)
    fellow = np.minimum(u // size * size + random.integers(size, size=edges), vertices - 1)
    v = np.where(random.random(edges) < outside, anyone, fellow)
    number = random.permutation(vertices)
    return Graph.from_edges(number[u], number[v])


def reviews(edges: int) -> Graph:
    """An invented two-mode graph, with hubs on both sides and five users for each product."""
    random, users, products = np.random.default_rng(0), edges // 8, edges // 40
    user, product = (
        random.permutation(count)[(count * random.random(edges) ** skew).astype(np.int64)]
        for count, skew in ((users, 2), (products, 3))
    )
    graph = Graph.from_edges(user, users + product)
    return replace(graph, sides=Sides(("user", "product"), np.arange(graph.vertex_count) >= users))


def as_igraph(graph: Graph) -> igraph.Graph:
    return igraph.Graph(n=graph.vertex_count, edges=np.column_stack([graph.u, graph.v]))
