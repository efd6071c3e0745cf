"""Affinities exp(−d/σ) between the rows of a table of features."""

from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.dominant.distances import Metric, blocks, checked_points, distances, nearest
from explorer.dominant.validation import dense_limit, require_count, require_number
from explorer.progress import Progress

Sigma = float | str | None

SIGMA_IN_MEANS = 6  # near DSLib's σ on the paper's example, but in the points' own units
SIGMA_SAMPLE = 2000
MOST_DENSE, DEFAULT_NEIGHBOURS = 20_000, 30


class PointAffinities(NamedTuple):
    source: FloatArray | Graph
    sigma: float
    neighbours: int | None  # None: all pairs


class Neighbours(NamedTuple):
    """Row i holds the points nearest to point i, the nearest first."""

    distance: FloatArray
    row: IntegerArray

    def first(self, count: int) -> "Neighbours":
        return Neighbours(self.distance[:, :count], self.row[:, :count])


def affinities(
    points: Any,
    sigma: Sigma = None,
    metric: Metric = "euclidean",
    neighbours: int | None = None,
    progress: Progress | None = None,
) -> Any:
    """The symmetric matrix exp(−d/σ) of the distances d between points, with a zero diagonal.

    Parameters
    ----------
    points
        An array or a DataFrame of numbers, with a row for each point.
    sigma
        The σ of exp(−d/σ). By default it is 6 × the mean distance of the pairs that are kept.
        "dslib" is 3 × the variance of all distances, which depends on the points' units.
    metric
        Any that `scipy.spatial.distance.cdist` takes.
    neighbours
        Keep a pair only if one of its points is among this many nearest of the other.
        The result is then a SciPy sparse array. By default all pairs are kept, but past 20,000
        points, or fewer if memory is short, the default is 30.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> affinities([[0, 0], [3, 4]], sigma=5).round(2).tolist()
    [[0.0, 0.37], [0.37, 0.0]]
    """
    source = point_affinities(points, sigma, metric, neighbours, progress).source
    return source.to_scipy() if isinstance(source, Graph) else source


def affinity_graph(
    points: Any,
    sigma: Sigma = None,
    metric: Metric = "euclidean",
    neighbours: int = 10,
    progress: Progress | None = None,
) -> Graph:
    """The graph that joins each point to its nearest, weighted by exp(−d/σ). Vertex i is row i.

    Parameters
    ----------
    points, sigma, metric, neighbours, progress
        As in `affinities`.

    Examples
    --------
    >>> graph = affinity_graph([0, 1, 10, 12], sigma=1, neighbours=1)
    >>> graph.u.tolist(), graph.v.tolist(), graph.weight.round(2).tolist()
    ([0, 2], [1, 3], [0.37, 0.14])
    """
    require_count("neighbours", neighbours)
    graph = point_affinities(points, sigma, metric, neighbours, progress).source
    assert isinstance(graph, Graph)
    return graph


def point_affinities(
    points: Any, sigma: Sigma, metric: Metric, neighbours: int | None, progress: Progress | None
) -> PointAffinities:
    """A dense matrix or a graph of nearest neighbours, with the choices that were made."""
    points, progress = checked_points(points), progress or Progress()
    _require_sigma(sigma)
    if neighbours is None and len(points) > min(MOST_DENSE, dense_limit()):
        neighbours = DEFAULT_NEIGHBOURS
    if neighbours is None:
        progress.report("Measuring distances")
        return _all_pairs(distances(points, metric, progress), sigma)
    close = nearest_others(points, metric, neighbours, progress)
    return PointAffinities(*neighbour_graph(points, close, sigma, metric, progress))


def nearest_others(
    points: FloatArray, metric: Metric, neighbours: int, progress: Progress
) -> Neighbours:
    require_count("neighbours", neighbours)
    count, neighbours = len(points), min(neighbours, len(points) - 1)
    if count * neighbours > dense_limit() ** 2 // 8:
        raise InputError(
            f"{neighbours:,} neighbours for each of {count:,} points do not fit this machine's "
            "memory. Ask for fewer."
        )
    progress.report("Measuring distances")
    distance, found = nearest(points, points, neighbours + 1, metric, progress)
    others = found != np.arange(count)[:, None]
    others[others.all(axis=1), -1] = False  # a point with many copies need not find itself
    shape = count, neighbours
    return Neighbours(distance[others].reshape(shape), found[others].reshape(shape))


def neighbour_graph(
    points: FloatArray,
    close: Neighbours,
    sigma: Sigma,
    metric: Metric,
    progress: Progress,
    sigma_in_means: float = SIGMA_IN_MEANS,
) -> tuple[Graph, float, int]:
    """The graph of the points and their neighbours, its σ, and the number of neighbours."""
    _require_sigma(sigma)
    count, neighbours = close.row.shape
    if sigma == "dslib":
        sample = np.random.default_rng(0).permutation(count)[:SIGMA_SAMPLE]
        sigma = _dslib_sigma(distances(points[sample], metric, progress))
    u, v = np.repeat(np.arange(count), neighbours), close.row.ravel()
    _, once = np.unique(np.minimum(u, v) * count + np.maximum(u, v), return_index=True)
    distance = close.distance.ravel()[once]
    scale = _scale(sigma, sigma_in_means * (distance.sum() / max(len(distance), 1)))
    graph = Graph.from_edges(u[once], v[once], np.exp(distance / -scale), vertices=count)
    return graph, scale, neighbours


def _require_sigma(sigma: Sigma) -> None:
    if isinstance(sigma, str) and sigma != "dslib":
        raise InputError(f'sigma is {sigma!r}. Give a number above 0, or "dslib".')
    if sigma not in (None, "dslib"):
        require_number("sigma", sigma, positive=True)


def _all_pairs(matrix: FloatArray, sigma: Sigma) -> PointAffinities:
    """Turn the distances into affinities in place: there may be no room for a copy."""
    count = len(matrix)
    sigma = _dslib_sigma(matrix) if sigma == "dslib" else sigma
    scale = _scale(sigma, SIGMA_IN_MEANS * (matrix.sum() / max(count * (count - 1), 1)))
    in_parallel(lambda rows: np.exp(matrix[rows] / -scale, out=matrix[rows]), blocks(count, count))
    np.fill_diagonal(matrix, 0)
    return PointAffinities(matrix, scale, None)


def _scale(sigma: Sigma, default: float) -> float:
    """σ. A rule gives 0 only if all distances are equal, and then any σ leads to the same sets."""
    return float(sigma or default or 1)


def _dslib_sigma(matrix: FloatArray) -> float:
    """3 × the sample variance of the distances above the diagonal."""
    pairs = len(matrix) * (len(matrix) - 1) // 2
    if pairs < 2:
        return 0.0
    mean = matrix.sum() / 2 / pairs
    squares = sum(np.square(row[i + 1 :] - mean).sum() for i, row in enumerate(matrix))
    return float(3 * squares / (pairs - 1))
