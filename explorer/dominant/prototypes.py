"""One point that stands for each set, and nearest-neighbour classification by such points."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from explorer.core.arrays import FloatArray
from explorer.core.errors import InputError
from explorer.dominant.distances import Metric, checked_points, nearest
from explorer.dominant.points import point_affinities
from explorer.dominant.sets import DominantSets, dominant_sets
from explorer.progress import Progress


class Prototypes(NamedTuple):
    """Each has a row per set; row i is label i + 1."""

    centroid: FloatArray
    mean: FloatArray
    weighted_mean: FloatArray  # by the members' shares


@dataclass(frozen=True, eq=False, repr=False)
class LabelledPrototypes:
    """`purity` is the fraction of each prototype's set that has its class."""

    points: FloatArray
    classes: NDArray[Any]
    purity: FloatArray
    metric: Metric

    def classify(self, points: Any) -> NDArray[Any]:
        """The class of each point's nearest prototype."""
        queries = checked_points(points)
        if queries.shape[1] != self.points.shape[1]:
            raise InputError(
                f"The points have {queries.shape[1]} features and the prototypes "
                f"{self.points.shape[1]}. Give a row per point, with the same columns."
            )
        return self.classes[nearest(queries, self.points, 1, self.metric, Progress())[1][:, 0]]

    def __repr__(self) -> str:
        return f"<LabelledPrototypes: {len(self.points):,} of {len(set(self.classes))} classes>"


def prototypes(points: Any, sets: DominantSets) -> Prototypes:
    """Each set's centroid, mean and share-weighted mean, in the points' own features.

    Parameters
    ----------
    points
        An array or a DataFrame of numbers, with a row for each point.
    sets
        The dominant sets of these points.

    Examples
    --------
    >>> from explorer import affinities, dominant_sets
    >>> points = [0, 1, 2, 50, 51]
    >>> prototypes(points, dominant_sets(affinities(points, sigma=10))).mean.tolist()
    [[1.0], [50.5]]
    """
    array = checked_points(points)
    _require_one_each("points", len(array), sets)

    def sums(weight: FloatArray | float) -> FloatArray:
        return np.column_stack([np.bincount(sets.labels, weight * row)[1:] for row in array.T])

    return Prototypes(array[sets.centroids], sums(1.0) / sets.sizes[:, None], sums(sets.share))


def select_prototypes(
    points: Any,
    classes: ArrayLike,
    sets: DominantSets | None = None,
    *,
    kind: str = "centroid",
    metric: Metric = "euclidean",
) -> LabelledPrototypes:
    """Shrink a training set to one prototype per dominant set, with its members' majority class.

    Parameters
    ----------
    points
        An array or a DataFrame of numbers, with a row for each point.
    classes
        The class of each point.
    sets
        The dominant sets of these points; by default those of `affinities(points)` at α = 0.
        Outliers get no prototype.
    kind
        "centroid", "mean" or "weighted_mean".
    metric
        Any that `scipy.spatial.distance.cdist` takes.

    Examples
    --------
    >>> points = [*range(10), *range(50, 60)]
    >>> chosen = select_prototypes(points, ["low"] * 10 + ["high"] * 10)
    >>> chosen.classify([5, 40]).tolist()
    ['low', 'high']
    """
    if kind not in Prototypes._fields:
        raise InputError(f"There is no prototype {kind!r}. Choose {', '.join(Prototypes._fields)}.")
    if sets is None:
        sets = dominant_sets(point_affinities(points, None, metric, None, None).source)
    kept = ~sets.outliers[sets.centroids]
    if not kept.any():
        raise InputError("Every point is an outlier, so there is no prototype. Try a larger sigma.")
    majority, purity = majority_classes(classes, sets)
    chosen = getattr(prototypes(points, sets), kind)
    return LabelledPrototypes(chosen[kept], majority[kept], purity[kept], metric)


def majority_classes(classes: ArrayLike, sets: DominantSets) -> tuple[NDArray[Any], FloatArray]:
    """Each set's most frequent class, and its fraction. The larger total share breaks a tie."""
    column = pd.Series(classes).reset_index(drop=True)
    _require_one_each("classes", len(column), sets)
    if column.isna().any():
        raise InputError(f"Row {column.isna().argmax()} has no class. Fill it in or leave it out.")
    members = pd.DataFrame({"label": sets.labels, "kind": column, "share": sets.share})
    votes = members[sets.labels > 0].groupby(["label", "kind"])["share"].agg(["size", "sum"])
    ranked = votes.reset_index().sort_values(
        ["label", "size", "sum"], ascending=[True, False, False]
    )
    winners = ranked.drop_duplicates("label")
    return winners["kind"].to_numpy(), winners["size"].to_numpy() / sets.sizes


def _require_one_each(name: str, count: int, sets: DominantSets) -> None:
    if count != len(sets.labels):
        raise InputError(
            f"There are {count:,} {name} for {len(sets.labels):,} vertices. Give one for each."
        )
