"""The caller's affinities and options, checked once and put in the form that kernels take."""

import math
import os
import sys
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph, Sides
from explorer.dominant.matrix import Matrix, degrees

DYNAMICS = ("infection", "replicator", "exponential")
INFECTION, REPLICATOR, EXPONENTIAL = range(3)
FINEST_TOLERANCE = 1e-13  # below it, rounding alone would make invaders
BLOCK_ALPHA = 0.5  # in mean weights; any α above 0 favours bicliques over pairs
TILE = 128  # a tile and its mirror image fit the cache
ROUNDING = 1e-12  # a smaller relative difference between Aᵢⱼ and Aⱼᵢ is no asymmetry


class Affinities(NamedTuple):
    source: Graph | Matrix  # a Graph's rows are built only for those who read them
    largest: float  # 1 if there is no edge
    symmetric: bool

    @property
    def matrix(self) -> Matrix:
        source = self.source
        return Matrix(*source.adjacency, False) if isinstance(source, Graph) else source

    @property
    def ids(self) -> pd.Index | None:
        return self.source.ids if isinstance(self.source, Graph) else None

    @property
    def sides(self) -> Sides | None:
        return self.source.sides if isinstance(self.source, Graph) else None

    @property
    def vertex_count(self) -> int:
        source = self.source
        return source.vertex_count if isinstance(source, Graph) else len(source.start) - 1

    def edges(self) -> tuple[IndexArray, IndexArray]:
        """The ends u < v of the pairs of a symmetric matrix, in ascending order."""
        if isinstance(self.source, Graph):
            return self.source.u, self.source.v
        start, neighbour, weight, dense = self.source
        arcs = np.flatnonzero(weight)
        u = np.searchsorted(start, arcs, "right") - 1
        v = arcs - start[u] if dense else neighbour[arcs]
        return u[u < v].astype(np.int32), v[u < v].astype(np.int32)

    def degrees_of(self, vertices: IntegerArray) -> IntegerArray:
        """How many others each of the vertices pays."""
        source = self.source
        if isinstance(source, Graph):
            return degrees(source.vertex_count, source.u, source.v)[vertices].astype(np.int64)
        if source.dense:
            return np.array([len(source.row(vertex)[0]) for vertex in vertices], np.int64)
        return np.diff(source.start)[vertices]


class Settings(NamedTuple):
    dynamics: int
    alpha: float  # in the affinities' own units
    kappa: float
    tolerance: float
    max_iterations: int
    patience: int  # the steps that the dynamics get before the repair takes its turn
    threshold: float
    relative_threshold: float  # as a fraction of the set's largest share
    repair: bool
    symmetric: bool
    largest: float


def checked_affinities(source: Any) -> Affinities:
    if isinstance(source, Graph):
        return Affinities(source, _largest(source.weight), True)
    sparse = sys.modules.get("scipy.sparse")  # whoever has such a matrix has imported it
    return _from_sparse(source) if sparse and sparse.issparse(source) else _from_dense(source)


def default_alpha(affinities: Affinities) -> float:
    """0, except in a two-mode graph. That has no triangle, so at 0 every set would be a pair."""
    weight = affinities.source.weight
    if not (affinities.sides and len(weight)):
        return 0.0
    return BLOCK_ALPHA * float(np.mean(weight / affinities.largest))


def checked_settings(
    affinities: Affinities,
    dynamics: str,
    alpha: float,
    *,
    kappa: float = 10.0,
    tolerance: float = 1e-8,
    max_iterations: int | None = None,
    threshold: float | None = None,
    repair: bool = True,
    local_start: bool = True,
) -> Settings:
    if dynamics not in DYNAMICS:
        raise InputError(f"There are no dynamics {dynamics!r}. Choose {', '.join(DYNAMICS)}.")
    require_number("alpha", alpha)
    require_number("alpha × the largest affinity", alpha * affinities.largest)
    require_number("kappa", kappa, positive=True)
    require_number("tolerance", tolerance, positive=True, below=1)
    if threshold is not None:
        require_number("threshold", threshold, below=1)
    count = affinities.vertex_count
    if max_iterations is None:
        # An infection step removes one vertex at most, so a wide start needs many.
        max_iterations = 100_000 + (0 if local_start and repair else 100 * count)
    require_count("max_iterations", max_iterations)
    patience = 0 if affinities.symmetric else 1000  # a clique is close to the set already
    if not local_start:
        patience = 1000 + 2 * count  # from a wide start, the dynamics should choose the set
    return Settings(
        dynamics=DYNAMICS.index(dynamics),
        alpha=float(alpha * affinities.largest),
        kappa=float(kappa),
        tolerance=max(float(tolerance), FINEST_TOLERANCE),
        max_iterations=int(max_iterations),
        patience=patience if repair else int(max_iterations),
        threshold=float(threshold or 0),
        relative_threshold=1e-4 if threshold is None and not repair else 0.0,
        repair=bool(repair),
        symmetric=affinities.symmetric,
        largest=affinities.largest,
    )


def require_number(name: str, value: Any, positive: bool = False, below: float = math.inf) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < below) or (positive and value == 0):
        least = "above 0" if positive else "of at least 0"
        most = f" and below {below:g}" if below < math.inf else ""
        raise InputError(f"{name} is {value!r}. Give a finite number {least}{most}.")


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not (isinstance(value, Integral) and least <= int(value) < 2**62):
        raise InputError(f"{name} is {value!r}. Give a whole number of at least {least}.")


def has_equal_weights(source: Graph | Matrix) -> bool:
    """Whether all affinities other than 0 are the same. Most weighted inputs fail at once."""
    for weight in (source.weight[:1000], source.weight):
        is_edge = True if isinstance(source, Graph) else weight > 0
        if weight.min(initial=np.inf, where=is_edge) < weight.max(initial=0):
            return False
    return True


def dense_limit() -> int:
    """The most vertices whose dense matrix takes at most a third of this machine's memory."""
    known = hasattr(os, "sysconf")  # not on Windows
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if known else 16 * 2**30
    return int((memory / 3 / 8) ** 0.5)


def require_memory(count: int) -> None:
    if count > dense_limit():
        raise InputError(
            f"A dense matrix of {count:,} × {count:,} affinities takes {8e-9 * count**2:,.1f} GB, "
            f"and this machine's memory allows {dense_limit():,} rows. Use a sparse matrix, "
            "such as that of each point's nearest neighbours."
        )


def _from_dense(source: Any) -> Affinities:
    try:
        array = np.asarray(source)
    except ValueError as error:
        raise InputError("The affinities' rows differ in length. Give a square matrix.") from error
    _require_square_numbers(array)
    count = len(array)
    require_memory(count)
    if array.diagonal().any():
        array = array.astype(np.float64)
        np.fill_diagonal(array, 0)
    array = np.require(array, np.float64, ["ALIGNED", "WRITEABLE"])
    largest = _largest(array)
    if not (array.min(initial=0) >= 0 and largest < np.inf):
        row, column = np.unravel_index(np.argmin(_is_usable(array)), array.shape)
        raise _bad_entry(row, column, array[row, column])
    symmetric = all(
        _agree(array[i : i + TILE, j : j + TILE], array[j : j + TILE, i : i + TILE].T)
        for i in range(0, count, TILE)
        for j in range(i, count, TILE)
    )
    weight = array.ravel("K" if symmetric and array.flags.forc else "F")
    start = np.arange(count + 1, dtype=np.int64) * count
    return Affinities(Matrix(start, np.empty(0, np.int32), weight, True), largest, symmetric)


def _from_sparse(source: Any) -> Affinities:
    from scipy.sparse import csc_array

    _require_square_numbers(source)
    columns = csc_array(source, dtype=np.float64, copy=True)
    columns.sum_duplicates()
    column = np.repeat(np.arange(columns.shape[0]), np.diff(columns.indptr))
    columns.data[columns.indices == column] = 0
    if not (usable := _is_usable(columns.data)).all():
        entry = np.argmin(usable)
        raise _bad_entry(columns.indices[entry], column[entry], columns.data[entry])
    columns.eliminate_zeros()
    rows = columns.tocsr()
    symmetric = (
        np.array_equal(rows.indptr, columns.indptr)
        and np.array_equal(rows.indices, columns.indices)
        and _agree(rows.data, columns.data)
    )
    start, neighbour = columns.indptr.astype(np.int64), columns.indices.astype(np.int32)
    return Affinities(Matrix(start, neighbour, columns.data, False), _largest(rows.data), symmetric)


def _largest(weight: FloatArray) -> float:
    return float(weight.max(initial=0)) or 1.0


def _is_usable(weight: FloatArray) -> Any:
    return (weight >= 0) & (weight < np.inf)


def _agree(left: FloatArray, right: FloatArray) -> bool:
    return np.array_equal(left, right) or np.allclose(left, right, rtol=ROUNDING, atol=0)


def _require_square_numbers(array: Any) -> None:
    if array.dtype.kind not in "biuf" or array.ndim != 2:
        raise InputError(
            "The affinities must be a Graph, or a NumPy or SciPy matrix of real numbers. "
            "explorer.load turns files and other libraries' graphs into a Graph."
        )
    if array.shape[0] != array.shape[1]:
        raise InputError(
            f"The affinities have the shape {array.shape}, which is not square. "
            "For a table of points, compute explorer.dominant.affinities(points) first."
        )


def _bad_entry(row: Any, column: Any, value: float) -> InputError:
    return InputError(
        f"Row {row}, column {column}: the affinity {value:g} is "
        f"{'negative' if value < 0 else 'not finite'}. Use 0 for a pair with no affinity."
    )
