"""Each vertex's share when its whole cluster is taken as one dominant set."""

import math
from typing import NamedTuple

import numpy as np

from explorer.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.dominant.matrix import IN_PLACE, VECTORISED, dot
from explorer.errors import InputError
from explorer.graph import Adjacency, Graph
from explorer.kernels import kernel
from explorer.progress import Progress

MARGIN = 1.1  # α ÷ the largest eigenvalue
PRECISION = 1e-11
EXHAUSTED = 1e-8  # what is left of a Lanczos vector below this is rounding noise
# Meshes and paths have tiny eigengaps. Lanczos' estimate is close long before it stops moving.
LEAST_STEPS, MOST_STEPS, STEP_WORK = 60, 300, 30_000_000


class Cluster(NamedTuple):
    """A connected component. Neighbours are numbered within it, and its largest weight is 1."""

    start: IntegerArray
    neighbour: IndexArray
    weight: FloatArray


def centrality(graph: Graph, progress: Progress | None = None) -> FloatArray:
    """Each vertex's share when its cluster, a connected component, is taken as one dominant set.

    That is the maximiser of xᵀ(A − αI)x with α = 1.1 × the cluster's largest eigenvalue. It is
    unique, positive and proportional to (αI − A)⁻¹1, which is Katz centrality. Each cluster's
    highest score is 1, and a vertex without neighbours gets NaN.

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
    count, arcs = graph.vertex_count, 2 * graph.edge_count
    score, place = np.full(count, np.nan), np.full(count, -1, np.int32)
    scratch = Cluster(np.zeros(count + 1, np.int64), np.empty(arcs, np.int32), np.empty(arcs))
    vectors, tridiagonal = np.empty((4, count)), np.empty((2, MOST_STEPS))
    _score_clusters(
        graph.adjacency, scratch, place, place.copy(), vectors, tridiagonal, score, progress.stop
    )
    progress.check()
    return score.round(10)  # so that symmetric vertices tie


@kernel(_nrt=False)
def _score_clusters(
    adjacency: Adjacency,
    scratch: Cluster,
    place: IndexArray,
    members: IndexArray,
    vectors: FloatArray,
    tridiagonal: FloatArray,
    score: FloatArray,
    stop: BoolArray,
) -> None:
    for root in range(len(score)):
        if place[root] >= 0 or adjacency.start[root] == adjacency.start[root + 1] or stop[0]:
            continue
        size = _copy_cluster(adjacency, root, scratch, place, members)
        a, b, c, share = vectors[0, :size], vectors[1, :size], vectors[2, :size], vectors[3, :size]
        eigenvalue = _largest_eigenvalue(scratch, a, b, c, tridiagonal[0], tridiagonal[1], stop)
        _solve(scratch, MARGIN * eigenvalue, a, b, c, share, stop)
        highest = 0.0
        for i in range(size):
            highest = max(highest, share[i])
        for i in range(size):
            score[members[i]] = share[i] / highest


@kernel(**IN_PLACE)
def _copy_cluster(
    adjacency: Adjacency, root: int, cluster: Cluster, place: IndexArray, members: IndexArray
) -> int:
    """Number the root's component breadth first, which keeps neighbours close in memory."""
    members[0], place[root] = root, 0
    size, visited, arcs, largest = 1, 0, 0, 0.0
    while visited < size:
        vertex = members[visited]
        for arc in range(adjacency.start[vertex], adjacency.start[vertex + 1]):
            head = adjacency.neighbour[arc]
            if place[head] < 0:
                members[size], place[head] = head, size
                size += 1
            cluster.neighbour[arcs], cluster.weight[arcs] = place[head], adjacency.weight[arc]
            largest = max(largest, adjacency.weight[arc])
            arcs += 1
        visited += 1
        cluster.start[visited] = arcs
    for arc in range(arcs):
        cluster.weight[arc] /= largest
    return size


@kernel(**VECTORISED)
def _multiply(cluster: Cluster, vector: FloatArray, image: FloatArray) -> None:
    for i in range(len(vector)):
        total = 0.0
        for arc in range(np.uint64(cluster.start[i]), np.uint64(cluster.start[i + 1])):
            total += cluster.weight[arc] * vector[np.uint32(cluster.neighbour[arc])]
        image[i] = total


@kernel(**IN_PLACE)
def _largest_eigenvalue(
    cluster: Cluster,
    vector: FloatArray,
    previous: FloatArray,
    image: FloatArray,
    diagonal: FloatArray,
    beside: FloatArray,
    stop: BoolArray,
) -> float:
    """Lanczos' method from the uniform vector, which is never orthogonal to the answer."""
    size = len(vector)
    for i in range(size):
        vector[i], previous[i] = 1 / math.sqrt(size), 0.0
    estimate, norm = 0.0, 0.0
    steps = min(LEAST_STEPS + STEP_WORK // cluster.start[size], MOST_STEPS)
    for step in range(steps):
        _multiply(cluster, vector, image)
        along = dot(vector, image)
        for i in range(size):
            image[i] -= along * vector[i] + norm * previous[i]
        diagonal[step], beside[step] = along, norm
        norm = math.sqrt(dot(image, image))
        exhausted = norm < EXHAUSTED * max(along, beside[step])
        if exhausted or step % 4 == 3 or step == steps - 1:
            estimate, before = _top_of_tridiagonal(diagonal[: step + 1], beside), estimate
            if exhausted or estimate - before < PRECISION * estimate or stop[0]:
                break
        for i in range(size):
            vector[i], previous[i] = image[i] / norm, vector[i]
    return estimate


@kernel(**IN_PLACE)
def _top_of_tridiagonal(diagonal: FloatArray, beside: FloatArray) -> float:
    """Newton's method on the characteristic polynomial, which descends to its largest root."""
    root = 0.0
    for i in range(len(diagonal)):  # Gershgorin's bound
        root = max(root, diagonal[i] + beside[i] + (beside[i + 1] if i + 1 < len(diagonal) else 0))
    while True:
        pivot, derivative, ratio = 1.0, 0.0, 0.0  # the polynomial is the product of the pivots
        for i in range(len(diagonal)):
            quotient = beside[i] * beside[i] / pivot
            pivot, derivative = root - diagonal[i] - quotient, 1 + quotient * derivative / pivot
            if pivot <= 0:
                return root
            ratio += derivative / pivot
        root -= 1 / ratio
        if ratio * root > 1e14:
            return root


@kernel(**IN_PLACE)
def _solve(
    cluster: Cluster,
    alpha: float,
    residual: FloatArray,
    direction: FloatArray,
    image: FloatArray,
    share: FloatArray,
    stop: BoolArray,
) -> None:
    """Conjugate gradients for (αI − A)x = 1, whose condition number is at most 21."""
    size = len(share)
    for i in range(size):
        share[i], residual[i], direction[i] = 0.0, 1.0, 1.0
    error = float(size)
    while error > PRECISION * PRECISION * size and not stop[0]:
        _multiply(cluster, direction, image)
        length = error / (alpha * dot(direction, direction) - dot(direction, image))
        for i in range(size):
            share[i] += length * direction[i]
            residual[i] -= length * (alpha * direction[i] - image[i])
        error, previous = dot(residual, residual), error
        for i in range(size):
            direction[i] = residual[i] + error / previous * direction[i]
