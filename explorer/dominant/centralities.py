"""Each vertex's share when its whole cluster is taken as one dominant set.

One run of Lanczos' method, started from the uniform vector, gives both the largest eigenvalue λ
and the solution of (1.1λI − A)x = 1, because both lie in the space that its vectors span. All
clusters take their steps together, so that a step is one pass over the graph's list of edges.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel, kernel
from explorer.density.union_find import components
from explorer.dominant.matrix import IN_PLACE, VECTORISED
from explorer.dominant.validation import has_equal_weights
from explorer.progress import Progress

MARGIN = 1.1  # α ÷ the largest eigenvalue
PRECISION = 1e-8
SAFE_WEIGHT = 1e50
LARGE_EDGES, LARGE_PRECISION = 2_000_000, 1e-5  # the lower precision saves a third of the steps
EXHAUSTED = 1e-8  # what is left of a Lanczos vector below this is rounding noise
KEPT_VECTORS = 48  # the system's condition number is at most 21, so these always solve it
# The steps are limited: on a mesh or a path, the eigenvalue is close long before it stops moving.
LEAST_STEPS, MOST_STEPS, STEP_WORK = 60, 300, 15_000_000
THREADED_EDGES = 300_000  # from here on, two threads share a step
BAND_BITS = 16  # a band is 2¹⁶ consecutive vertices, whose entries fit a core's own cache


class EdgeList(NamedTuple):
    u: IndexArray
    v: IndexArray
    weight: FloatArray  # empty if all are equal


class ClusterRuns(NamedTuple):
    """Stretches of consecutive vertices in one cluster. Loops over them need no look-ups."""

    start: NDArray[np.uint32]  # unsigned, so that Numba vectorises those loops
    cluster: IndexArray


class Tridiagonals(NamedTuple):
    """Each cluster's Lanczos matrix T. Cluster c has the entries from `start[c]` on."""

    start: IntegerArray
    diagonal: FloatArray
    beside: FloatArray  # entry i joins the rows i − 1 and i
    solution: FloatArray  # of (αI − T)y = e₁: how much of each Lanczos vector the shares hold
    eigenvalue: FloatArray  # per cluster, the latest estimate
    finished: BoolArray  # per cluster


def centrality(graph: Graph, progress: Progress | None = None) -> FloatArray:
    """Each vertex's share when its cluster, a connected component, is taken as one dominant set.

    That is the maximiser of xᵀ(A − αI)x with α = 1.1 × the cluster's largest eigenvalue. It is
    unique, positive and proportional to (αI − A)⁻¹1, which is Katz centrality. Each cluster's
    highest score is 1; in a two-mode graph, the highest on each side of it. A vertex without
    neighbours gets NaN.

    Parameters
    ----------
    graph
        The network. `explorer.load` makes a Graph from files and other libraries' graphs.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> centrality(Graph.from_edges([0, 1], [1, 2], vertices=4)).round(2).tolist()
    [0.72, 1.0, 0.72, nan]
    """
    if not isinstance(graph, Graph):
        raise InputError("Centrality needs a Graph. explorer.load makes one from other objects.")
    progress = progress or Progress()
    progress.report("Scoring centrality")
    cluster, sizes = _clusters(graph)
    precision = LARGE_PRECISION if graph.edge_count > LARGE_EDGES else PRECISION
    share, _ = _lanczos(graph, cluster, sizes, precision, progress)
    share[(sizes == 1)[cluster]] = np.nan
    group = 2 * cluster + graph.sides.is_second if graph.sides else cluster
    highest = np.zeros(2 * len(sizes))
    np.fmax.at(highest, group, share)
    return (share / highest[group]).round(10)  # rounded, so that symmetric vertices tie


def largest_eigenvalue(graph: Graph, progress: Progress) -> float:
    """To about four digits, in units of the largest weight, as α is."""
    relative = np.maximum(graph.weight / graph.weight.max(initial=0), SAFE_WEIGHT**-0.5)
    scaled = replace(graph, weight=relative)
    return float(_lanczos(scaled, *_clusters(graph), 1e-4, progress)[1].max(initial=0))


def _clusters(graph: Graph) -> tuple[IndexArray, IntegerArray]:
    """Each vertex's cluster, and each cluster's size."""
    root = components(graph)
    cluster = (np.cumsum(root == np.arange(len(root)), dtype=np.int32) - np.int32(1)).take(root)
    return cluster, np.bincount(cluster)


def _lanczos(
    graph: Graph, cluster: IndexArray, sizes: IntegerArray, precision: float, progress: Progress
) -> tuple[FloatArray, FloatArray]:
    """Each vertex's share, and each cluster's largest eigenvalue under `_scaled_weights`."""
    most_steps = min(LEAST_STEPS + STEP_WORK // max(graph.edge_count, 1), MOST_STEPS)
    # Without rounding errors, a cluster would need no more steps than it has vertices.
    start = np.append(0, np.cumsum(np.minimum(4 * sizes, most_steps)))
    diagonal, beside, solution = np.zeros((3, start[-1]))
    matrices = Tridiagonals(start, diagonal, beside, solution, np.zeros(len(sizes)), sizes == 1)
    bounds = np.flatnonzero(np.diff(cluster, prepend=-1, append=-1))
    runs = ClusterRuns(bounds.astype(np.uint32), cluster[bounds[:-1]])
    middle, weight = graph.edge_count // 2, _scaled_weights(graph, cluster)
    halves = [EdgeList(graph.u[s], graph.v[s], weight[s]) for s in (np.s_[:middle], np.s_[middle:])]
    for_each: Any = in_parallel if graph.edge_count >= THREADED_EDGES else map
    if len(cluster) > 4 << BAND_BITS:
        halves = list(for_each(partial(_in_bands, len(cluster)), halves))
    vector, previous = (1 / np.sqrt(sizes))[cluster], np.zeros(len(cluster))
    along, norm = np.zeros((2, len(sizes)))
    step, kept = 0, []
    while not matrices.finished.all():
        progress.check()
        if step < KEPT_VECTORS:
            kept.append(vector)
        image, other_half = for_each(partial(_product, vector), halves)
        _orthogonalise(runs, image, other_half, previous, vector, along, norm)
        _extend(matrices, step, along, norm, precision)
        step, previous, vector = step + 1, vector, image
    share = np.zeros(len(cluster))
    for row, vector in enumerate(kept):
        _add_vector(runs, matrices, row, vector, share)
    return share, matrices.eigenvalue


def _scaled_weights(graph: Graph, cluster: IndexArray) -> FloatArray:
    """Weights whose squares neither overflow nor vanish in any cluster. Empty if all are equal."""
    if has_equal_weights(graph):
        return np.empty(0)
    if 1 / SAFE_WEIGHT < graph.weight.min() < graph.weight.max() < SAFE_WEIGHT:
        return graph.weight
    heaviest, owner = np.zeros(len(cluster)), cluster[graph.u]
    np.maximum.at(heaviest, owner, graph.weight)
    return graph.weight / heaviest[owner]


def _in_bands(count: int, edges: EdgeList) -> EdgeList:
    banded = EdgeList(np.empty_like(edges.u), np.empty_like(edges.v), np.empty_like(edges.weight))
    _sort_into_bands(edges, np.zeros((count >> BAND_BITS) + 2, np.int64), banded)
    return banded


def _product(vector: FloatArray, edges: EdgeList) -> FloatArray:
    """Each half of the edges has an image of its own, so two threads never meet."""
    image = np.zeros(len(vector))
    _add_product(edges, vector, image)
    return image


@kernel(_nrt=False)
def _sort_into_bands(edges: EdgeList, cursor: IntegerArray, banded: EdgeList) -> None:
    """Order the edges by the band of their end v. Within a band, u still ascends."""
    (u, v, weight), (new_u, new_v, new_weight) = edges, banded
    for edge in range(len(u)):
        cursor[(np.uint32(v[edge]) >> BAND_BITS) + 1] += 1
    for i in range(1, len(cursor)):
        cursor[i] += cursor[i - 1]
    for edge in range(len(u)):
        band = np.uint32(v[edge]) >> BAND_BITS
        new = np.uint64(cursor[band])
        cursor[band] += 1
        new_u[new], new_v[new] = u[edge], v[edge]
        if len(weight):
            new_weight[new] = weight[edge]


@kernel(_nrt=False)
def _add_product(edges: EdgeList, vector: FloatArray, image: FloatArray) -> None:
    u, v, weight = edges
    for edge in range(len(u)):
        one, other = np.uint32(u[edge]), np.uint32(v[edge])
        factor = weight[edge] if len(weight) else 1.0
        image[one] += factor * vector[other]
        image[other] += factor * vector[one]


@kernel(_nrt=False, fastmath=VECTORISED["fastmath"])
def _orthogonalise(
    runs: ClusterRuns,
    image: FloatArray,
    other_half: FloatArray,
    previous: FloatArray,
    vector: FloatArray,
    along: FloatArray,
    norm: FloatArray,
) -> None:
    """Turn `image` into the next Lanczos vector, and note each cluster's new entries of T."""
    start = runs.start
    for c in range(len(along)):
        along[c] = 0.0
    for run, c in enumerate(runs.cluster):
        factor, total = norm[c], 0.0
        for i in range(start[run], start[run + 1]):
            image[i] += other_half[i] - factor * previous[i]
            total += image[i] * vector[i]
        along[c] += total
    for c in range(len(norm)):
        norm[c] = 0.0
    for run, c in enumerate(runs.cluster):
        factor, total = along[c], 0.0
        for i in range(start[run], start[run + 1]):
            image[i] -= factor * vector[i]
            total += image[i] * image[i]
        norm[c] += total
    for c in range(len(norm)):
        norm[c] = math.sqrt(norm[c])
    for run, c in enumerate(runs.cluster):
        factor = 1 / norm[c] if norm[c] > 0 else 0.0
        for i in range(start[run], start[run + 1]):
            image[i] *= factor


@kernel(_nrt=False)
def _extend(
    matrices: Tridiagonals, step: int, along: FloatArray, norm: FloatArray, precision: float
) -> None:
    """Add a row to each unfinished cluster's T, and solve its system anew."""
    start, diagonal, beside, solution, eigenvalue, finished = matrices
    for c in range(len(finished)):
        if finished[c]:
            continue
        first, last = start[c], start[c] + step
        diagonal[last] = along[c]
        before, eigenvalue[c] = eigenvalue[c], _largest_eigenvalue(diagonal, beside, first, last)
        alpha, end = MARGIN * eigenvalue[c], min(last, first + KEPT_VECTORS - 1)
        # Eliminate from the last row up, keeping the pivots' inverses, and substitute back down.
        below = 0.0
        for i in range(end, first - 1, -1):
            solution[i] = 1 / (alpha - diagonal[i] - below)
            below = beside[i] * beside[i] * solution[i]
        for i in range(first + 1, end + 1):
            solution[i] *= beside[i] * solution[i - 1]
        solved = end < last or norm[c] * solution[last] < precision
        finished[c] = (
            (solved and eigenvalue[c] - before < precision / 100 * before)
            or norm[c] < EXHAUSTED * eigenvalue[c]
            or last + 1 == start[c + 1]
        )
        if not finished[c]:
            beside[last + 1] = norm[c]


@kernel(**IN_PLACE)
def _largest_eigenvalue(diagonal: FloatArray, beside: FloatArray, first: int, last: int) -> float:
    """Newton's method on the characteristic polynomial, which descends to its largest root."""
    root = 0.0
    for i in range(first, last + 1):  # Gershgorin's bound
        root = max(root, diagonal[i] + beside[i] + (beside[i + 1] if i < last else 0.0))
    while True:
        pivot, derivative, ratio = 1.0, 0.0, 0.0  # the polynomial is the product of the pivots
        for i in range(first, last + 1):
            quotient = beside[i] * beside[i] / pivot
            pivot, derivative = root - diagonal[i] - quotient, 1 + quotient * derivative / pivot
            if pivot <= 0:
                return root
            ratio += derivative / pivot
        root -= 1 / ratio
        if ratio * root > 1e14:
            return root


@kernel(_nrt=False)
def _add_vector(
    runs: ClusterRuns, matrices: Tridiagonals, row: int, vector: FloatArray, share: FloatArray
) -> None:
    for run, c in enumerate(runs.cluster):
        if matrices.start[c] + row < matrices.start[c + 1]:
            factor = matrices.solution[matrices.start[c] + row]
            for i in range(runs.start[run], runs.start[run + 1]):
                share[i] += factor * vector[i]
