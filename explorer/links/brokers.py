"""Betweenness by Brandes's algorithm: the vertices that lie between the others.

Trees that hang on the graph are counted by formula and folded into the vertex that they hang on.
What is left is searched from every vertex, or from a sample if that would take too long.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel, kernel
from explorer.core.lookup import vertex_table
from explorer.progress import Progress

BUDGET = 500_000_000  # sources times arcs
LEAST_SOURCES = 64
BATCHES = 8  # fixed, so that the sums do not depend on the number of cores


class Betweenness(NamedTuple):
    score: FloatArray
    is_estimate: BoolArray


def betweenness(
    graph: Graph, *, exact: bool = False, progress: Progress | None = None
) -> pd.DataFrame:
    """Score each vertex as a broker: for how many pairs of others it is on the shortest path.

    A pair with several shortest paths is split evenly among them. On a large graph the scores
    are estimated from a fixed sample of sources, so they are the same on every run.

    Parameters
    ----------
    graph : Graph
        Its weights play no part.
    exact : bool
        Never sample. The time then grows with vertices times edges.
    progress : Progress, optional
        Lets another thread stop the work.

    Returns
    -------
    DataFrame
        `id`, `betweenness` and whether that is `estimated`, the highest first.

    References
    ----------
    U. Brandes, "A faster algorithm for betweenness centrality", 2001.

    Examples
    --------
    >>> line = Graph.from_edges([0, 1, 2, 3], [1, 2, 3, 4])
    >>> betweenness(line)["betweenness"].to_dict()
    {2: 4.0, 1: 3.0, 3: 3.0, 0: 0.0, 4: 0.0}
    """
    score, is_estimate = betweenness_scores(graph, progress, graph.vertex_count if exact else None)
    table = vertex_table(graph, np.arange(len(score)), betweenness=score, estimated=is_estimate)
    return table.sort_values("betweenness", ascending=False, kind="stable")


def betweenness_scores(
    graph: Graph, progress: Progress | None = None, sources: int | None = None
) -> Betweenness:
    """The scores by vertex number, from at most `sources` sources in each component."""
    progress = progress or Progress()
    progress.report("Scoring brokers")
    start, neighbour, weight = graph.adjacency
    matrix = csr_array((weight, neighbour, start), shape=(graph.vertex_count,) * 2)
    # The matrix is symmetric, and asking for strong components saves its transposition.
    _, component = connected_components(matrix, connection="strong")
    degree, size = np.diff(start), np.ones(graph.vertex_count)
    score = _fold_trees(start, neighbour, np.bincount(component)[component], degree, size)
    is_estimate = np.zeros(graph.vertex_count, bool)
    core = np.flatnonzero(degree > 0)
    if not len(core):
        return Betweenness(score, is_estimate)

    # Each component becomes a range of numbers. Its hubs come first, which suits the cache.
    core = core[np.lexsort((-degree[core], component[core]))]
    matrix, size = matrix[core][:, core], size[core]
    bounds = np.flatnonzero(np.diff(component[core], prepend=-1, append=-1))
    sources = sources or max(LEAST_SOURCES, BUDGET // matrix.nnz)
    stands_for = size.copy()
    for part in np.flatnonzero(np.diff(bounds) > sources):
        members = slice(bounds[part], bounds[part + 1])
        stands_for[members] = _sample(size[members], sources)
        is_estimate[core[members]] = True
    chosen = np.flatnonzero(stands_for)
    upper = bounds.searchsorted(chosen, "right")
    tasks = np.column_stack([chosen, bounds[upper - 1], bounds[upper]])
    arcs = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32)

    def run(batch: int) -> FloatArray:
        progress.report("Scoring brokers", batch / BATCHES)
        return _dependencies(*arcs, size, stands_for, tasks[batch::BATCHES].copy(), progress.stop)

    score[core] += sum(in_parallel(run, range(BATCHES)))
    progress.check()
    return Betweenness(score, is_estimate)


def _sample(size: FloatArray, count: int) -> FloatArray:
    """Draw sources in proportion to their size, and give the size that each then stands for."""
    step = size.sum() / count
    points = (np.arange(count) + np.random.default_rng(0).random(count)) * step
    return np.bincount(np.cumsum(size).searchsorted(points), minlength=len(size)) * step


@kernel
def _fold_trees(
    start: IntegerArray,
    neighbour: IndexArray,
    component_size: IntegerArray,
    degree: IntegerArray,
    size: FloatArray,
) -> FloatArray:
    """Fold leaves into their parents' `size`, and score the paths that leave each folded branch."""
    score = np.zeros(len(size))
    for leaf in range(len(size)):
        while degree[leaf] == 1:
            arc = start[leaf]
            while degree[neighbour[arc]] == 0:
                arc += 1
            parent = neighbour[arc]
            size[parent] += size[leaf]
            score[parent] += size[leaf] * (component_size[parent] - size[parent])
            degree[leaf] = 0
            degree[parent] -= 1
            leaf = parent
    return score


@kernel
def _dependencies(
    start: np.ndarray,
    neighbour: np.ndarray,
    size: FloatArray,
    stands_for: FloatArray,
    tasks: IntegerArray,
    stop: BoolArray,
) -> FloatArray:
    """Add up Brandes's dependencies. A task is a source and the two bounds of its component.

    A path counts for a vertex in proportion to how far along it the vertex lies. Its two
    directions still add up to one, and a sample no longer overrates the sources' neighbours.
    Indices are unsigned, which spares Numba a test for negative ones in every access.
    """
    count, one = len(size), np.uint64(1)
    score, paths, dependency = np.zeros(count), np.zeros(count), np.zeros(count)
    is_seen, queue = np.zeros(count, np.uint8), np.empty(count, np.uint32)
    parent = np.empty(len(neighbour) // 2 + 1, np.uint32)
    child = np.empty(len(neighbour) // 2 + 1, np.uint32)
    layer_start, arc_start = np.zeros(count + 2, np.int64), np.zeros(count + 2, np.int64)
    scale = np.empty(count + 1)
    for task in range(len(tasks)):
        if stop[0]:
            break
        source, low, high = tasks[task, 0], tasks[task, 1], tasks[task, 2]
        for vertex in range(low, high):
            is_seen[vertex], paths[vertex], dependency[vertex] = 0, 0.0, 0.0
        queue[0], is_seen[source], paths[source] = source, 1, 1.0

        # Search outwards layer by layer, counting the shortest paths to each vertex.
        unseen_arcs = np.int64(start[high] - start[low])
        depth, reached, arcs = 0, 1, np.uint64(0)
        while layer_start[depth] < reached:
            layer = queue[layer_start[depth] : reached]
            layer_start[depth + 1], layer_arcs, most = reached, np.int64(0), 0.0
            for near in layer:
                layer_arcs += np.int64(start[near + one] - start[near])
                paths[near] = max(paths[near], 1e-280)
                most = max(most, paths[near])
            scale[depth] = 1 / most  # or the counts of paths would overflow on a lattice
            unseen_arcs -= layer_arcs
            # List the arcs to the next layer from whichever end has fewer to look through.
            # Each is written down and then kept or not, which is faster than a branch.
            if layer_arcs <= unseen_arcs + high - low:
                for near in layer:
                    for arc in range(start[near], start[near + one]):
                        parent[arcs], child[arcs] = near, neighbour[arc]
                        arcs += one - is_seen[neighbour[arc]]
            else:
                for far in range(low, high):
                    if not is_seen[far]:
                        for arc in range(start[far], start[far + 1]):
                            parent[arcs], child[arcs] = neighbour[arc], far
                            arcs += is_seen[neighbour[arc]]
            arc_start[depth + 1] = arcs
            for arc in range(np.uint64(arc_start[depth]), arcs):
                paths[child[arc]] += paths[parent[arc]] * scale[depth]
                if not is_seen[child[arc]]:
                    is_seen[child[arc]], queue[reached] = 1, child[arc]
                    reached += 1
            depth += 1

        # Walk back from the farthest layer, handing each vertex's dependency to its parents.
        for hops in range(depth - 1, 0, -1):
            for arc in range(np.uint64(arc_start[hops]), np.uint64(arc_start[hops + 1])):
                dependency[parent[arc]] += dependency[child[arc]]
            for near in queue[layer_start[hops] : layer_start[hops + 1]]:
                beyond = dependency[near] * scale[hops]
                score[near] += beyond * paths[near] * hops * stands_for[source]
                dependency[near] = beyond + size[near] / (hops * paths[near])
    return score
