"""Choosing the affinities and the granularity for a table of points from the points themselves."""

import math
from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.dominant.centralities import largest_eigenvalue
from explorer.dominant.distances import Metric, checked_points, distances
from explorer.dominant.points import Neighbours, Sigma, nearest_others, neighbour_graph
from explorer.dominant.sets import dominant_sets
from explorer.progress import Progress

FEW_NEIGHBOURS, MOST_EDGES = 10, 400_000
SIGMA_IN_MEANS = 2  # small enough that a crowded region is denser than a sparse one
# The trials' α ÷ the largest eigenvalue. Above 1, each connected component is one set.
FRACTIONS = (1.1, 0.98, 0.95, 0.9, 0.83, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.15)
# The points on a true border are lonelier than this share of all points. An arbitrary one has 0.5.
SPARSE_BORDER = 0.7
CLEAR_SILHOUETTE = 0.5  # pieces of one round cloud stay below this
MERE_FRINGE = 0.1  # below this silhouette × entropy of the sizes, only a few points are cut off
SILHOUETTE_SAMPLE = 1500


class PointGraph(NamedTuple):
    """`dominant_sets(graph, alpha=alpha)` clusters the points. Vertex i is row i."""

    graph: Graph
    alpha: float
    sigma: float
    neighbours: int


def point_graph(
    features: Any,
    *,
    sigma: Sigma = None,
    metric: Metric = "euclidean",
    neighbours: int | None = None,
    progress: Progress | None = None,
) -> PointGraph:
    """A graph of nearest neighbours, and the granularity at which its sets are the clusters.

    Granularities from coarse to fine are tried on a graph of few neighbours and on one of many.
    Among the trials whose sets part where points are sparse, the best silhouette wins.

    Parameters
    ----------
    features
        An array or a DataFrame of numbers, with a row for each point.
    sigma
        The σ of exp(−d/σ). By default it is twice the mean distance of the pairs that are kept.
    metric
        Any that `scipy.spatial.distance.cdist` takes.
    neighbours
        Join each point to this many nearest. By default a few and about 2√n are tried.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> chosen = point_graph([0, 1, 2, 3, 50, 51, 52])
    >>> dominant_sets(chosen.graph, alpha=chosen.alpha).labels.tolist()
    [1, 1, 1, 1, 2, 2, 2]
    """
    points, progress = checked_points(features), progress or Progress()
    count = len(points)
    few = min(math.isqrt(count) // 2 + 2, FEW_NEIGHBOURS)
    many = max(min(math.isqrt(4 * count), MOST_EDGES // count), few)
    tried = sorted({many, few}, reverse=True) if neighbours is None else [neighbours]
    nearest = nearest_others(points, metric, tried[0], progress)
    rater = _Rater(points, metric, nearest, progress)
    trials: list[tuple[float, PointGraph]] = []
    for kept in tried:
        graph, scale, kept = neighbour_graph(
            points, nearest.first(kept), sigma, metric, progress, SIGMA_IN_MEANS
        )
        progress.report("Choosing the granularity")
        trials += [
            (quality, PointGraph(graph, alpha, scale, kept))
            for quality, alpha in _trials(graph, rater, progress)
        ]
    return max(trials, key=lambda trial: trial[0])[1]


class _Rater:
    """Rates partitions of one table of points."""

    def __init__(
        self, points: FloatArray, metric: Metric, nearest: Neighbours, progress: Progress
    ) -> None:
        from scipy.stats import rankdata

        close = nearest.first(min(FEW_NEIGHBOURS, 1 + len(points) // 10))
        self.close = close.row
        self.sparseness = rankdata(close.distance.sum(axis=1)) / len(points)
        self.sample = np.random.default_rng(0).permutation(len(points))[:SILHOUETTE_SAMPLE]
        self.distance = distances(points[self.sample], metric, progress)

    def quality(self, labels: IndexArray) -> float:
        """The silhouette, with a bonus for detail; −∞ if the sets are only pieces of clusters."""
        width = silhouette(self.distance, labels[self.sample])
        fraction = np.unique_counts(labels).counts / len(labels)
        entropy = -fraction @ np.log(fraction)
        crossings = np.count_nonzero(labels[self.close] != labels[:, None], axis=1)
        if crossings.any() and width < CLEAR_SILHOUETTE:
            border = np.average(self.sparseness, weights=crossings)
            if border < SPARSE_BORDER or width * entropy < MERE_FRINGE:
                return -np.inf
        # Without the bonus, two touching clusters far from a third would do better as one.
        return float(width * np.exp(entropy / 4))


def silhouette(distance: FloatArray, labels: IndexArray) -> float:
    """Rousseeuw's mean of (b − a) ÷ max(a, b).

    a is a point's mean distance to its own set, and b that to the nearest other set. A point
    alone in its set counts 0, and so does every point if there is one set only.
    """
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return 0.0
    everyone = np.arange(len(labels))
    sums = np.add.reduceat(distance[np.argsort(own)], np.cumsum(sizes) - sizes)
    within = sums[own, everyone] / np.maximum(sizes[own] - 1, 1)
    sums[own, everyone] = np.inf
    between = (sums / sizes[:, None]).min(axis=0)
    larger = np.maximum(within, between)
    counted = (sizes[own] > 1) & (larger > 0)
    return float(np.sum((between - within)[counted] / larger[counted]) / len(labels))


def _trials(graph: Graph, rater: _Rater, progress: Progress) -> list[tuple[float, float]]:
    """Each trial's quality and α, until finer ones would only cut the pieces further."""
    eigenvalue, too_fine = largest_eigenvalue(graph, progress), [0.0]

    def trial(fraction: float) -> tuple[float, float]:
        alpha = float(f"{fraction * eigenvalue:.3g}")
        if fraction < max(too_fine):
            return -np.inf, alpha
        sets = dominant_sets(graph, alpha=alpha, progress=progress)
        quality = rater.quality(sets.labels)
        if quality == -np.inf and len(sets) > graph.vertex_count**0.5 / 2:
            too_fine.append(fraction)
        return quality, alpha

    tried = zip(FRACTIONS, in_parallel(trial, FRACTIONS), strict=True)
    # A thread may have begun a trial that turned out too fine. The result must not depend on that.
    return [result for fraction, result in tried if fraction >= max(too_fine)]
