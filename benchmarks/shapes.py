"""Invented graphs of about a given number of edges, each hard for the chain in its own way.

    python -m benchmarks.shapes [social] [thin] [--edges N]

That tells how much longer the chain of each takes at N edges than at a tenth of them.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.inputs import circles, heavy_tailed
from benchmarks.timing import best_times, print_table
from explorer.core.graph import Graph
from explorer.density import decompose


def _weighted(graph: Graph, weight: np.ndarray) -> Graph:
    return Graph.from_edges(graph.u, graph.v, weight)


def _random() -> np.random.Generator:
    return np.random.default_rng(1)


def calls(edges: int) -> Graph:
    """Sparse, with whole weights of every size: a level for every few vertices."""
    vertices, random = edges // 2, _random()
    u, v = ((vertices * random.random(edges) ** 2).astype(np.int64) for _ in range(2))
    return Graph.from_edges(u, v, np.ceil(random.lognormal(9, 2, edges)))


def even_circles(edges: int) -> Graph:
    """Small circles with equally active members: nearly all vertices share one level."""
    return circles(edges, size=40, outside=0.1, skew=0)


def log_weights(edges: int) -> Graph:
    graph = heavy_tailed(edges)
    return _weighted(graph, np.log1p(_random().geometric(0.1, graph.edge_count)))


def grid(edges: int, dimensions: int = 2) -> Graph:
    side = round((edges / dimensions) ** (1 / dimensions))
    cell = np.arange(side**dimensions).reshape((side,) * dimensions)
    u, v = ([np.delete(cell, end, axis).ravel() for axis in range(dimensions)] for end in (-1, 0))
    return Graph.from_edges(np.concatenate(u), np.concatenate(v))


def weighted_grid(edges: int) -> Graph:
    graph = grid(edges)
    return _weighted(graph, _random().integers(1, 10, graph.edge_count))


def holed_grid(edges: int) -> Graph:
    graph = grid(edges)
    return _weighted(graph, _random().random(graph.edge_count) < 0.95)


def tree(edges: int) -> Graph:
    child = np.arange(1, edges + 1)
    return Graph.from_edges(_random().integers(child), child)


def path(edges: int) -> Graph:
    return Graph.from_edges(np.arange(edges), np.arange(edges) + 1)


def rising_path(edges: int) -> Graph:
    return _weighted(path(edges), np.arange(edges) + 1)


def wavy_path(edges: int) -> Graph:
    """Nearly equal weights, so that long stretches tie."""
    return _weighted(path(edges), 10**6 + _random().integers(100, size=edges))


def star(edges: int) -> Graph:
    return Graph.from_edges(np.zeros(edges, int), np.arange(edges) + 1)


def cliques(edges: int, size: int = 50) -> Graph:
    """A chain of cliques that each lack a few edges."""
    u, v = np.triu_indices(size, 1)
    first = size * np.arange(max(edges // len(u), 2))
    u, v = (np.append(first[:, None] + end, first[1:] - back) for end, back in ((u, 0), (v, 1)))
    return Graph.from_edges(u, v, _random().random(len(u)) < 0.998)


def random_graph(edges: int, vertices: int) -> Graph:
    return Graph.from_edges(*_random().integers(vertices, size=(2, edges)))


def bipartite(edges: int) -> Graph:
    few, random = round(edges**0.5 / 2), _random()
    return Graph.from_edges(random.integers(few, size=edges), random.integers(few, 20 * few, edges))


def tiny_components(edges: int) -> Graph:
    """Up to three edges among each four vertices."""
    first = 4 * (np.arange(edges) // 3)
    return Graph.from_edges(*(first + _random().integers(4, size=(2, edges))))


def intervals(edges: int) -> Graph:
    """Neighbours on a line, at random positions: long, thin and uneven."""
    vertices = edges // 4 + 12
    position = np.sort(_random().random(vertices)) * vertices
    u = np.repeat(np.arange(vertices - 12), 12)
    v = u + np.tile(np.arange(1, 13), vertices - 12)
    return Graph.from_edges(u, v, position[v] - position[u] < 4)


def strip(edges: int, width: int = 4, around: bool = False) -> Graph:
    """A long, narrow grid. One of width 2 is a ladder, and `around` rolls it into a tube."""
    cell = np.arange(max(edges // (2 * width - 1), 2) * width).reshape(-1, width)
    across = slice(None if around else 1, None)
    u, v = (cell[:-1], cell[:, across]), (cell[1:], np.roll(cell, 1, axis=1)[:, across])
    return Graph.from_edges(np.append(*u), np.append(*v))


def clique_row(edges: int, size: int = 5) -> Graph:
    """Equal cliques, each joined to the next by one edge."""
    u, v = np.triu_indices(size, 1)
    first = size * np.arange(max(edges // (len(u) + 1), 2))
    u, v = (np.append(first[:, None] + end, first[1:] - back) for end, back in ((u, 0), (v, 1)))
    return Graph.from_edges(u, v)


def band(edges: int, reach: int = 3) -> Graph:
    """Vertices on a line, each tied to the next few."""
    u = np.arange(edges)
    return Graph.from_edges(u // reach, u // reach + u % reach + 1)


def necklace(edges: int, size: int = 6) -> Graph:
    """Cycles in a ring, each sharing a vertex with the next."""
    count = max(edges // size, 3)
    bead = np.arange(count * (size - 1)).reshape(count, -1)
    bead = np.insert(bead, size // 2, np.roll(bead[:, 0], -1), axis=1)
    return Graph.from_edges(bead.ravel(), np.roll(bead, 1, axis=1).ravel())


def caterpillar(edges: int) -> Graph:
    """A ladder with legs at random vertices."""
    body = strip(edges // 2, width=2)
    foot = body.vertex_count + np.arange(edges // 2)
    hip = _random().integers(body.vertex_count, size=len(foot))
    return Graph.from_edges(np.append(body.u, hip), np.append(body.v, foot))


def tree_with_cycles(edges: int) -> Graph:
    """Each vertex hangs on one of the five before it, and every other one on a second."""
    child = np.arange(1, 2 * edges // 3)
    child = np.append(child, child[::2])
    return Graph.from_edges(child, np.maximum(child - _random().integers(1, 6, len(child)), 0))


def lollipop(edges: int) -> Graph:
    """A strip with a clique at one end."""
    stick, (u, v) = strip(edges, width=3), np.triu_indices(5, 1)
    return Graph.from_edges(np.append(stick.u, u), np.append(stick.v, v))


def subdivided(graph: Graph) -> Graph:
    middle = graph.vertex_count + np.arange(graph.edge_count)
    return Graph.from_edges(np.append(graph.u, graph.v), np.tile(middle, 2))


def nearly_equal_weights(graph: Graph) -> Graph:
    return _weighted(graph, _random().integers(1000, 1003, graph.edge_count))


def call_counts(graph: Graph) -> Graph:
    return _weighted(graph, _random().geometric(0.3, graph.edge_count))


def durations(graph: Graph) -> Graph:
    return _weighted(graph, np.ceil(_random().lognormal(4, 1.2, graph.edge_count)))


def shuffled(graph: Graph) -> Graph:
    number = _random().permutation(graph.vertex_count)
    return Graph.from_edges(number[graph.u], number[graph.v], graph.weight)


# Most of these have one giant layer, with many small ones close to it.
SOCIAL_SHAPES: dict[str, Callable[[int], Graph]] = {
    "heavy-tailed": heavy_tailed,
    "circles": circles,
    "even-circles": even_circles,
    "loose-circles": partial(circles, size=1000, outside=0.6, skew=0.4),
}

# Flows in these must travel far, through few edges.
THIN_SHAPES: dict[str, Callable[[int], Graph]] = {
    "ladder": partial(strip, width=2),
    "strip": strip,
    "tube": partial(strip, width=10, around=True),
    "clique-row": clique_row,
    "band": band,
    "necklace": necklace,
    "lollipop": lollipop,
    "caterpillar": caterpillar,
    "tree-with-cycles": tree_with_cycles,
    "subdivided-strip": lambda edges: subdivided(strip(edges // 2, width=3)),
}

SHAPES: dict[str, Callable[[int], Graph]] = {
    **SOCIAL_SHAPES,
    "calls": calls,
    "log-weights": log_weights,
    "grid": grid,
    "cube": lambda edges: grid(edges, 3),
    "weighted-grid": weighted_grid,
    "holed-grid": holed_grid,
    "tree": tree,
    "path": path,
    "rising-path": rising_path,
    "wavy-path": wavy_path,
    "star": star,
    "cliques": cliques,
    "sparse-random": lambda edges: random_graph(edges, edges // 3),
    "dense-random": lambda edges: random_graph(edges, round(2 * edges**0.5)),
    "bipartite": bipartite,
    "tiny-components": tiny_components,
    "intervals": intervals,
    **THIN_SHAPES,
    "weighted-ladder": lambda edges: shuffled(nearly_equal_weights(strip(edges, 2))),
}

Forms = dict[str, Callable[[Graph], Graph]]

SOCIAL_FORMS: Forms = {"plain": lambda graph: graph, "counts": call_counts, "durations": durations}
THIN_FORMS: Forms = {
    "plain": lambda graph: graph,
    "weighted": nearly_equal_weights,
    "shuffled": shuffled,
    "both": lambda graph: shuffled(nearly_equal_weights(graph)),
}


def growth(shape: Callable[[int], Graph], forms: Forms, edges: int) -> dict[str, object]:
    row: dict[str, object] = {}
    graphs = [shape(size) for size in (edges // 10, edges)]
    for label, form in forms.items():
        small, large = best_times(*(partial(decompose, form(graph)) for graph in graphs), rounds=2)
        row |= {f"{label}, ms": 1e3 * large, f"{label}, ×": large / small}
    return row


def main() -> None:
    parts = {
        "social": (SOCIAL_SHAPES, SOCIAL_FORMS, 10_000_000),
        "thin": (THIN_SHAPES, THIN_FORMS, 500_000),
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", help="by default both")
    parser.add_argument("--edges", type=int)
    options = parser.parse_args()
    for part in options.parts or parts:
        shapes, forms, edges = parts[part]
        edges = options.edges or edges
        print_table([{"shape": name} | growth(shapes[name], forms, edges) for name in shapes])


if __name__ == "__main__":
    main()
