"""`dominant_sets` and its result."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.vertices import numbered_in
from explorer.dominant.search import find_sets
from explorer.dominant.validation import (
    Affinities,
    checked_affinities,
    checked_settings,
    default_alpha,
    require_count,
    require_number,
)
from explorer.progress import Progress

SAME_SHARE = 1e-7


class ConvergenceWarning(UserWarning):
    """Some sets are where the dynamics stood at the iteration limit, not equilibria."""


@dataclass(frozen=True, eq=False, repr=False)
class DominantSets:
    """Sets, the best first. In the arrays per set, entry i is label i + 1."""

    labels: IndexArray  # per vertex; 0: in no set
    share: FloatArray  # per vertex; a set's shares sum to 1
    outliers: BoolArray  # per vertex: in no set, or in one below `min_cohesiveness`
    cohesiveness: FloatArray  # xᵀAx, in the affinities' units
    centroids: IndexArray  # the member with the largest share; among equals, of highest degree
    sizes: IntegerArray
    iterations: IntegerArray
    converged: BoolArray
    proved: BoolArray  # no set among the vertices that remained is more cohesive
    complete: bool  # False if the peeling stopped at `max_sets`
    dynamics: str
    alpha: float
    kappa: float
    ids: pd.Index | None  # of the graph's vertices; a matrix has none

    def __len__(self) -> int:
        return len(self.sizes)

    def members(self, label: int) -> IntegerArray:
        """The vertices of one set, ascending."""
        if label not in range(1, len(self) + 1):
            raise InputError(f"There is no set {label!r}. The labels run from 1 to {len(self)}.")
        return numbered_in(self.ids, np.flatnonzero(self.labels == label))

    def _repr_html_(self) -> str:
        columns = {
            "dominant_set": np.arange(1, len(self) + 1),
            "size": self.sizes,
            "cohesiveness": self.cohesiveness,
            "centroid": self.centroids if self.ids is None else self.ids[self.centroids],
        }
        return notebook_html(self, sets=pd.DataFrame(columns))

    def __repr__(self) -> str:
        unfinished = np.count_nonzero(~self.converged)
        return (
            f"<DominantSets: {len(self):,} sets among {len(self.labels):,} vertices, "
            f"{np.count_nonzero(self.outliers):,} outliers"
            + (f", {unfinished:,} not converged>" if unfinished else ">")
        )


def dominant_sets(
    graph_or_matrix: Any,
    dynamics: str = "infection",
    *,
    alpha: float | None = None,
    max_sets: int | None = None,
    min_cohesiveness: float = 0.0,
    start: str | ArrayLike = "neighbourhood",
    tolerance: float = 1e-8,
    max_iterations: int | None = None,
    threshold: float | None = None,
    kappa: float = 10.0,
    repair: bool = True,
    progress: Progress | None = None,
) -> DominantSets:
    """Find a dominant set, remove it, and repeat while an edge is left.

    A dominant set is the support of an equilibrium x of xᵀ(A − αI)x on the simplex, with
    negative curvature within the support (Pavan and Pelillo, 2007). The set with the highest
    such payoff gets the label 1. With equal weights and α = 0, each set is a largest clique of
    what remains for as long as a budget of work lasts, and `proved` says which are.

    Parameters
    ----------
    graph_or_matrix
        A Graph, a dense array or a SciPy sparse matrix. The diagonal is ignored.
    dynamics
        "infection", "replicator" or "exponential".
    alpha
        The granularity, in units of the largest affinity. Sets grow with it. The default is 0,
        but in a two-mode Graph it is half the mean weight, which makes the sets dense blocks.
    max_sets
        Stop after this many sets.
    min_cohesiveness
        Members of less cohesive sets count as outliers.
    start
        "neighbourhood" (of the most promising vertex), "uniform", or a weight per vertex.
        With the last two, as in an asymmetric game, the sets stay in the order of their peeling.
    tolerance
        When the dynamics are at rest, relative to the affinities in play.
    max_iterations
        The limit per set. A set that hits it is marked in `converged`, with a warning.
    threshold
        The share that a member must exceed. By default any share counts after the repair, and
        without the repair 1/10,000 of the set's largest.
    kappa
        The step of the exponential dynamics. It is halved whenever it overshoots.
    repair
        Finish each equilibrium exactly, and move on from saddles.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> from explorer import Graph
    >>> dominant_sets(Graph.from_edges([0, 0, 1, 2, 3], [1, 2, 2, 3, 4])).labels.tolist()
    [1, 1, 1, 2, 2]
    """
    progress = progress or Progress()
    progress.report("Finding dominant sets")
    affinities = checked_affinities(graph_or_matrix)
    count = affinities.vertex_count
    weights = _start_weights(start, count)
    alpha = default_alpha(affinities) if alpha is None else alpha
    settings = checked_settings(
        affinities,
        dynamics,
        alpha,
        kappa=kappa,
        tolerance=tolerance,
        max_iterations=max_iterations,
        threshold=threshold,
        repair=repair,
        local_start=len(weights) == 0,
    )
    require_number("min_cohesiveness", min_cohesiveness)
    if max_sets is not None:
        require_count("max_sets", max_sets)
    most_sets = min(count // 2, max_sets or count)
    result, proved = find_sets(affinities, settings, weights, most_sets, progress)
    cohesiveness, converged, sets = result.cohesiveness, result.converged, len(result.converged)
    if not converged.all():
        warnings.warn(
            f"{np.count_nonzero(~converged):,} of {sets:,} sets did not converge within "
            f"{settings.max_iterations:,} iterations; `converged` says which.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return DominantSets(
        labels=result.labels,
        share=result.share,
        outliers=np.append(True, cohesiveness < min_cohesiveness)[result.labels],
        cohesiveness=cohesiveness,
        centroids=numbered_in(affinities.ids, _centroids(affinities, result.labels, result.share)),
        sizes=np.bincount(result.labels, minlength=1)[1:],
        iterations=result.iterations,
        converged=converged,
        proved=np.arange(sets) < proved,
        complete=sets != max_sets,
        dynamics=dynamics,
        alpha=alpha,
        kappa=kappa,
        ids=affinities.ids,
    )


def _centroids(affinities: Affinities, labels: IndexArray, share: FloatArray) -> IndexArray:
    members = np.flatnonzero(labels)
    top = np.zeros(labels.max(initial=0) + 1)
    np.maximum.at(top, labels[members], share[members])
    equals = members[share[members] >= (1 - SAME_SHARE) * top[labels[members]]]
    equals = equals[np.lexsort((-affinities.degrees_of(equals), labels[equals]))]
    return equals[np.diff(labels[equals], prepend=0) > 0].astype(np.int32)


def _start_weights(start: str | ArrayLike, count: int) -> FloatArray:
    if isinstance(start, str):
        if start not in ("neighbourhood", "uniform"):
            raise InputError(
                f'There is no start {start!r}. Give "neighbourhood", "uniform" or a vector.'
            )
        return np.ones(count if start == "uniform" else 0)
    weights = np.asarray(start)
    if not (
        weights.shape == (count,)
        and weights.dtype.kind in "biuf"
        and (np.isfinite(weights) & (weights >= 0)).all()
        and weights.any()
    ):
        raise InputError(
            f"The start vector must have {count:,} finite numbers, one per vertex, "
            "none negative and not all 0."
        )
    return weights.astype(np.float64) / weights.max()
