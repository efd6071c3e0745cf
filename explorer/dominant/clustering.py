"""From a table of points to tables of results, in one call."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import FloatArray
from explorer.core.graph import Graph
from explorer.dominant.distances import Metric
from explorer.dominant.granularity import point_graph
from explorer.dominant.points import Sigma, point_affinities
from explorer.dominant.prototypes import majority_classes, prototypes
from explorer.dominant.sets import DominantSets, dominant_sets
from explorer.progress import Progress


@dataclass(frozen=True, eq=False, repr=False)
class PointClusters:
    """The tables name a point by its `id`, the index of the features.

    points: id, dominant_set (0: in no set), share, outlier
    sets: dominant_set, size, cohesiveness, centroid, converged, and with classes: class, purity
    prototypes: dominant_set, prototype (centroid, mean or weighted_mean), and the features
    """

    points: pd.DataFrame
    sets: pd.DataFrame
    prototypes: pd.DataFrame
    result: DominantSets
    sigma: float
    neighbours: int | None  # None: all pairs

    @property
    def alpha(self) -> float:
        """The granularity that was given or chosen."""
        return float(self.result.alpha)

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "points": len(self.points),
            "sets": len(self.sets),
            "outliers": int(self.result.outliers.sum()),
            "converged": bool(self.result.converged.all()),
            "dynamics": self.result.dynamics,
            "alpha": self.alpha,
            "sigma": self.sigma,
            "neighbours": self.neighbours,
            "sizes": self.result.sizes.tolist(),
            "cohesiveness": self.result.cohesiveness.tolist(),
        }

    def __repr__(self) -> str:
        return f"<PointClusters: σ = {self.sigma:.4g}, α = {self.alpha:g}, {self.result!r}>"


def cluster_points(
    features: Any,
    dynamics: str = "infection",
    *,
    sigma: Sigma = None,
    metric: Metric = "euclidean",
    neighbours: int | None = None,
    classes: ArrayLike | None = None,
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
) -> PointClusters:
    """Cluster a table of points into dominant sets.

    Parameters
    ----------
    features
        An array or a DataFrame of numbers, with a row for each point.
    dynamics
        "infection", "replicator" or "exponential".
    sigma, metric, neighbours
        As in `point_graph`, or as in `affinities` if `alpha` is given.
    classes
        A known class for each point. They are only reported, and steer nothing.
    alpha
        The granularity. By default `point_graph` chooses it from the data; 0 is the paper's method.
        The result's `alpha`, `sigma` and `neighbours` together give the same sets again.
    max_sets, min_cohesiveness, start, tolerance, max_iterations, threshold, kappa, repair
        As in `dominant_sets`.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> cluster_points([0, 1, 2, 50, 51], sigma=10).points["dominant_set"].tolist()
    [1, 1, 1, 2, 2]
    """
    source: FloatArray | Graph
    if alpha is None:
        source, alpha, scale, neighbours = point_graph(
            features, sigma=sigma, metric=metric, neighbours=neighbours, progress=progress
        )
    else:
        source, scale, neighbours = point_affinities(features, sigma, metric, neighbours, progress)
    result = dominant_sets(
        source,
        dynamics,
        alpha=alpha,
        max_sets=max_sets,
        min_cohesiveness=min_cohesiveness,
        start=start,
        tolerance=tolerance,
        max_iterations=max_iterations,
        threshold=threshold,
        kappa=kappa,
        repair=repair,
        progress=progress,
    )
    table, labels = pd.DataFrame(features), np.arange(1, len(result) + 1)
    ids = table.index.to_numpy()
    points = pd.DataFrame(
        {
            "id": ids,
            "dominant_set": result.labels,
            "share": result.share,
            "outlier": result.outliers,
        }
    )
    sets = pd.DataFrame(
        {
            "dominant_set": labels,
            "size": result.sizes,
            "cohesiveness": result.cohesiveness,
            "centroid": ids[result.centroids],
            "converged": result.converged,
        }
    )
    if classes is not None:
        sets["class"], sets["purity"] = majority_classes(classes, result)
    kinds = prototypes(table, result)
    names = pd.MultiIndex.from_product([labels, kinds._fields], names=["dominant_set", "prototype"])
    rows = np.stack(kinds, axis=1).reshape(len(names), table.shape[1])
    standing = pd.DataFrame(rows, names, table.columns).reset_index(allow_duplicates=True)
    return PointClusters(points, sets, standing, result, scale, neighbours)
