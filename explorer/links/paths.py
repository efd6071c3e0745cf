"""All shortest paths between chosen vertices, by a breadth-first search from both ends."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice, permutations
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.core.vertices import numbered_in, vertices_named
from explorer.progress import Progress

MOST_ENDS = 100
LISTED = 10

Node = TypeVar("Node")
Arcs = tuple[IntegerArray, IndexArray]  # in CSR form: each vertex's start, and the neighbours


@dataclass(frozen=True, eq=False)
class Paths:
    """All shortest paths between some vertices.

    Attributes
    ----------
    table : DataFrame
        A row for each pair: `source`, `target`, the length in `hops` (missing if there is no
        path) and the number of shortest `paths`.
    listed : list of list of str
        The first few paths of each pair, as ids.
    listed_vertices : list of list of int
        The same paths as vertex numbers.
    vertices, edges : array
        The numbers of all vertices and edges on any shortest path, listed or not, ascending.
    """

    table: pd.DataFrame
    listed: list[list[str]]
    listed_vertices: list[list[int]]
    vertices: IntegerArray
    edges: IntegerArray

    def __repr__(self) -> str:
        return f"<Paths over {len(self.vertices):,} vertices>\n{self.table}"

    def _repr_html_(self) -> str:
        return notebook_html(self, table=self.table)


class PairPaths(NamedTuple):
    """The shortest paths from one vertex to another."""

    tail: np.ndarray  # with `head`, the arcs on them
    head: np.ndarray
    number: float
    each: Iterator[list[int]]


def shortest_paths(
    graph: Graph,
    ids: Any,
    *,
    listed: int = LISTED,
    progress: Progress | None = None,
) -> Paths:
    """Find all paths with the fewest ties between each pair of the given vertices.

    Parameters
    ----------
    graph : Graph
        Its weights play no part.
    ids
        Two to 100 vertices: ids, names, a mask or a result's members.
    listed : int
        How many paths to spell out for each pair. All are counted.
    progress : Progress, optional
        Lets another thread stop the work.

    Returns
    -------
    Paths

    Examples
    --------
    >>> square = Graph.from_edges([0, 1, 2, 3], [1, 2, 3, 0])
    >>> shortest_paths(square, ["0", "2"]).listed
    [['0', '1', '2'], ['0', '3', '2']]
    """
    return paths_among(graph, vertices_named(graph, ids), listed, progress)


def paths_among(
    graph: Graph, vertices: ArrayLike, listed: int = LISTED, progress: Progress | None = None
) -> Paths:
    """`shortest_paths` for vertex numbers."""
    arcs = graph.adjacency[:2]
    return collect_paths(graph, vertices, pair_search(arcs, arcs), False, listed, progress)


def pair_search(forward: Arcs, backward: Arcs) -> Callable[[int, int], PairPaths]:
    """A search along the given arcs, whose work arrays serve one pair after another."""
    starts, neighbours = (forward[0], backward[0]), (forward[1], backward[1])
    count = len(forward[0]) - 1
    depth, queue = np.zeros((2, 2, count), np.int32)
    routes = np.zeros((2, count))
    tail, head = np.empty((2, len(forward[1])), np.int32)

    def search(source: int, target: int) -> PairPaths:
        arcs, number = _search(starts, neighbours, source, target, depth, queue, routes, tail, head)
        keys = np.sort(tail[:arcs].astype(np.int64) << 32 | head[:arcs])
        tails, heads = keys >> 32, keys & 0xFFFFFFFF

        def following(vertex: int) -> list[int]:
            first, last = tails.searchsorted([vertex, vertex + 1])
            return heads[first:last].tolist()

        return PairPaths(tails, heads, number, walks(source, following) if arcs else iter(()))

    return search


def walks(first: Node, following: Callable[[Node], list[Node]]) -> Iterator[list[Node]]:
    """Every walk through an acyclic graph from `first` to a node that nothing follows."""
    walk, choices = [first], [iter(following(first))]
    while choices:
        node = next(choices[-1], None)
        if node is None:
            walk.pop()
            choices.pop()
        elif onward := following(node):
            walk.append(node)
            choices.append(iter(onward))
        else:
            yield [*walk, node]


def collect_paths(
    graph: Graph,
    vertices: ArrayLike,
    search: Callable[[int, int], PairPaths],
    directed: bool,
    listed: int,
    progress: Progress | None,
) -> Paths:
    """Run a search for each pair of the vertices, and in both directions if it is directed."""
    ends = pd.unique(np.asarray(vertices, np.int64)).tolist()
    if not 2 <= len(ends) <= MOST_ENDS:
        raise InputError(f"Paths need 2 to {MOST_ENDS} different vertices, not {len(ends):,}.")
    if listed < 0:
        raise InputError(f"listed must be 0 or more, not {listed}.")
    pairs = np.array(list((permutations if directed else combinations)(ends, 2)))
    edge_keys = graph.u.astype(np.int64) << 32 | graph.v
    is_used = np.zeros(graph.edge_count, bool)
    hops, numbers, paths = [], [], []
    for done, (source, target) in enumerate(pairs.tolist()):
        if progress:
            progress.report("Finding paths", done / len(pairs))
        found = search(source, target)
        low, high = np.minimum(found.tail, found.head), np.maximum(found.tail, found.head)
        is_used[edge_keys.searchsorted(low.astype(np.int64) << 32 | high)] = True
        first = list(islice(found.each, max(listed, 1)))
        hops.append(len(first[0]) - 1 if first else None)
        numbers.append(found.number)
        paths += first[:listed]
    table = {
        "source": graph.ids[pairs[:, 0]],
        "target": graph.ids[pairs[:, 1]],
        "hops": pd.array(hops, "Int64"),
        # A lattice has more paths than an integer holds.
        "paths": np.array(numbers, np.int64 if max(numbers) < 2**53 else np.float64),
    }
    edges = np.flatnonzero(is_used)
    on_paths = np.flatnonzero(np.bincount(np.concatenate([graph.u[edges], graph.v[edges]])))
    ids = iter(graph.ids.take([vertex for path in paths for vertex in path]).tolist())
    named = [list(islice(ids, len(path))) for path in paths]
    return Paths(pd.DataFrame(table), named, paths, numbered_in(graph.ids, on_paths), edges)


@kernel
def _search(
    starts: tuple[IntegerArray, IntegerArray],
    neighbours: tuple[IndexArray, IndexArray],
    source: int,
    target: int,
    depth: IndexArray,
    queue: IndexArray,
    routes: FloatArray,
    tail: IndexArray,
    head: IndexArray,
) -> tuple[int, float]:
    """Put the arcs of all shortest paths into `tail` and `head`; count them and the paths.

    Side 0 searches from the source and side 1 from the target. Depths count from 1, and are all
    0 again at the end.
    """
    first, last, cost = np.zeros(2, np.int64), np.ones(2, np.int64), np.zeros(2, np.int64)
    for side, end in enumerate((source, target)):
        queue[side, 0], depth[side, end], routes[side, end] = end, 1, 1.0
    paths = 0.0
    while paths == 0 and first[0] < last[0] and first[1] < last[1]:
        side = 0 if cost[0] <= cost[1] else 1  # grow the layer that has fewer arcs
        start, neighbour, layer_end = starts[side], neighbours[side], last[side]
        cost[side] = 0
        for vertex in queue[side, first[side] : layer_end]:
            for other in neighbour[start[vertex] : start[vertex + 1]]:
                if depth[side, other] == 0:
                    depth[side, other], routes[side, other] = depth[side, vertex] + 1, 0.0
                    queue[side, last[side]] = other
                    last[side] += 1
                    cost[side] += start[other + 1] - start[other]
                if depth[side, other] > depth[side, vertex]:
                    routes[side, other] += routes[side, vertex]
                    if depth[1 - side, other]:
                        paths += routes[side, vertex] * routes[1 - side, other]
        first[side] = layer_end

    # Walk back from where the sides met. A negative count of routes marks a vertex on a path.
    arcs = 0
    for side in range(2):
        start, neighbour = starts[1 - side], neighbours[1 - side]
        nearer, farther = (tail, head) if side == 0 else (head, tail)
        for place in range(last[side] - 1, 0, -1):
            vertex = queue[side, place]
            if depth[1 - side, vertex] or routes[side, vertex] < 0:
                for other in neighbour[start[vertex] : start[vertex + 1]]:
                    if depth[side, other] == depth[side, vertex] - 1:
                        nearer[arcs], farther[arcs], routes[side, other] = other, vertex, -1.0
                        arcs += 1
    for side in range(2):
        for vertex in queue[side, : last[side]]:
            depth[side, vertex] = 0
    return arcs, paths
