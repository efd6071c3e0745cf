"""Tables of points, the distances between their rows, and nearest neighbours."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.kernels import CORES, in_parallel
from explorer.progress import Progress

Metric = str | Callable[[FloatArray, FloatArray], float]

BLOCK = 2**20  # distances computed at a time
TREE_NORMS: dict[Metric, float] = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf}
TREE_FEATURES = 16  # with more, a k-d tree visits nearly every point


def checked_points(points: Any) -> FloatArray:
    """A row per point, from an array or a DataFrame. A flat list is one feature."""
    try:
        table = pd.DataFrame(points)
    except ValueError as error:
        raise InputError("The points must be a table with a row for each point.") from error
    if table.empty:
        raise InputError("The table has no points. Give a row of numbers for each point.")
    for name, column in table.infer_objects().items():
        if column.dtype.kind not in "biuf":
            raise InputError(f'Column "{name}" is not numeric. Leave it out of the features.')
    array = np.ascontiguousarray(table.to_numpy(np.float64, na_value=np.nan))
    if not np.isfinite(array).all():
        row, place = np.argwhere(~np.isfinite(array))[0]
        raise InputError(
            f'Row {table.index[row]}, column "{table.columns[place]}": the value is missing or '
            "infinite. Fill it in or leave the row out."
        )
    return array


def blocks(rows: int, row_length: int) -> list[slice]:
    step = max(BLOCK // row_length, 1)
    return [slice(first, min(first + step, rows)) for first in range(0, rows, step)]


def distances(points: FloatArray, metric: Metric, progress: Progress) -> FloatArray:
    """All pairs, as a square matrix with a zero diagonal."""
    matrix, measure = np.empty((len(points), len(points))), _measure_to(points, metric)

    def fill(rows: slice) -> None:
        progress.check()
        matrix[rows] = measure(points[rows])

    in_parallel(fill, blocks(*matrix.shape))
    np.fill_diagonal(matrix, 0)
    return matrix


def nearest(
    queries: FloatArray, points: FloatArray, count: int, metric: Metric, progress: Progress
) -> tuple[FloatArray, IntegerArray]:
    """For each query, the distances to its `count` nearest points, ascending, and their rows."""
    from scipy.spatial import KDTree

    distance, found = np.empty((len(queries), count)), np.empty((len(queries), count), np.int64)
    if metric in TREE_NORMS and points.shape[1] <= TREE_FEATURES:
        tree, ranks = KDTree(points), range(1, count + 1)
        for rows in blocks(len(queries), 8 * count):
            progress.check()
            distance[rows], found[rows] = tree.query(
                queries[rows], ranks, p=TREE_NORMS[metric], workers=CORES
            )
        return _require_finite(distance, metric), found
    measure = _measure_to(points, metric)

    def search(rows: slice) -> None:
        progress.check()
        block = measure(queries[rows])
        close = np.argpartition(block, count - 1)[:, :count]
        order = np.lexsort((close, np.take_along_axis(block, close, 1)))
        found[rows] = np.take_along_axis(close, order, 1)
        distance[rows] = np.take_along_axis(block, found[rows], 1)

    in_parallel(search, blocks(len(queries), len(points)))
    return distance, found


def _measure_to(points: FloatArray, metric: Metric) -> Callable[[FloatArray], FloatArray]:
    from scipy.spatial.distance import cdist

    def measure(queries: FloatArray) -> FloatArray:
        try:
            block = cdist(queries, points, metric, **options)
        except (ValueError, TypeError) as error:
            raise InputError(
                f"The metric {metric!r} cannot be used ({error}). Give one that SciPy's cdist "
                "knows, such as euclidean, cityblock or cosine."
            ) from error
        return _require_finite(block, metric)

    # Left to itself, cdist would estimate the spread anew for each block of queries.
    options = {}
    if metric in ("seuclidean", "se", "s"):
        options["V"] = points.var(axis=0, ddof=1)
    elif metric in ("mahalanobis", "mahal", "mah"):
        options["VI"] = np.linalg.pinv(np.atleast_2d(np.cov(points.T)), hermitian=True)
    return measure


def _require_finite(distance: FloatArray, metric: Metric) -> FloatArray:
    if not np.isfinite(distance).all():
        raise InputError(
            f"The metric {metric!r} has no finite value for some points, as cosine has none for "
            "a row of zeros. Leave out constant rows and columns, or choose another metric."
        )
    return distance
