"""Centrality and dominant sets of one level-k subgraph."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.density import Chain, hierarchy
from explorer.dominant import DominantSets, centrality, dominant_sets
from explorer.progress import Progress

PAGE_EDGES, PAGE_SETS = 1_000_000, 100


class Scoring(NamedTuple):
    """How dominant sets are found. The fields are options of `dominant_sets`."""

    dynamics: str = "infection"
    alpha: float | None = None
    max_sets: int | None = None

    def for_page(self, graph: Graph) -> "Scoring":
        """Only the best sets, if finding them all would keep the page waiting."""
        return self._replace(max_sets=PAGE_SETS) if graph.edge_count > PAGE_EDGES else self


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """The arrays follow `graph`, the level-k subgraph; `vertices` are its numbers in the whole."""

    level: int
    graph: Graph
    vertices: IntegerArray
    cluster: IndexArray
    centrality: FloatArray
    sets: DominantSets

    def place_of(self, vertex: int | None) -> int | None:
        """A vertex's number in the subgraph, if it is in it."""
        if vertex is None:
            return None
        place = int(np.searchsorted(self.vertices, vertex))
        return place if place < len(self.vertices) and self.vertices[place] == vertex else None

    def ranking(
        self,
        cluster: int,
        by_set: bool = False,
        *,
        side: int | None = None,
        most: int | None = None,
    ) -> IntegerArray:
        """A cluster's places by centrality, or by their set and their share in it.

        `side` (0 or 1) keeps one side of a two-mode graph, and `most` the first so many places.
        """
        is_listed = self.cluster == cluster
        if side is not None and self.graph.sides:
            is_listed &= self.graph.sides.is_second == side
        places, sets = np.flatnonzero(is_listed), self.sets
        first_key = -np.nan_to_num(self.centrality[places])
        if by_set:  # those in no set come last
            first_key = np.where(
                sets.labels[places], sets.labels[places], len(sets) + 2 + first_key
            )
        if most is not None and most < len(places):
            is_early = first_key <= np.partition(first_key, most)[most]
            places, first_key = places[is_early], first_key[is_early]
        keys: list[np.ndarray] = [first_key]
        if by_set:  # rounding keeps float noise from ordering shares that are equal
            is_centroid = np.isin(places, sets.centroids)
            keys += [~is_centroid, -sets.share[places].round(9), -self.centrality[places]]
        return places[np.lexsort(keys[::-1])[:most]]

    def sets_in(self, cluster: int) -> IntegerArray:
        """The labels of a cluster's sets, the best first."""
        return np.flatnonzero(self.cluster[self.sets.centroids] == cluster) + 1

    def set_table(self) -> pd.DataFrame:
        sets = self.sets
        return pd.DataFrame(
            {
                "dominant_set": np.arange(1, len(sets) + 1),
                "cluster": self.cluster[sets.centroids],
                "size": sets.sizes,
                "cohesiveness": sets.cohesiveness,
                "centroid": self.graph.ids[sets.centroids],
                "converged": sets.converged,
                "proved": sets.proved,
            }
        )

    def __repr__(self) -> str:
        return (
            f"<Scores at level {self.level}: {len(self.vertices):,} vertices, "
            f"{len(self.sets):,} dominant sets>"
        )


def score_level(chain: Chain, level: int, scoring: Scoring, progress: Progress) -> Scores:
    """Find the sets on one core and the centrality on another."""
    cluster = hierarchy(chain).cluster_at(level)
    graph = chain.graph.subgraph(cluster > 0)
    results: list[Any] = in_parallel(
        lambda task: task(),
        [
            lambda: dominant_sets(graph, **scoring._asdict(), progress=progress),
            lambda: centrality(graph, progress),
        ],
    )
    vertices = np.flatnonzero(cluster)
    return Scores(level, graph, vertices, cluster[vertices], results[1], results[0])
