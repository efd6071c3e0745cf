"""The centrality of one cluster at any level, quickly enough to follow a slider."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph, Sides
from explorer.core.kernels import in_parallel
from explorer.core.memo import Memo
from explorer.core.sorting import order_by
from explorer.dominant import centrality
from explorer.progress import Progress
from explorer.results.analysis import Analysis

KEPT_SCORES, LEAST_COST = 10e6, 2e4  # numbers in all; and what the smallest entry counts as


class Ranking(NamedTuple):
    """A cluster's vertices, in no order, and their centralities."""

    vertices: IndexArray
    centrality: FloatArray

    def where(self, kept: np.ndarray) -> "Ranking":
        return Ranking(self.vertices[kept], self.centrality[kept])

    def first(self, count: int) -> "Ranking":
        """The most central, in order. Of equals, the lower vertex number comes first."""
        early = self
        if count < len(self.vertices):
            early = self.where(self.centrality >= np.partition(self.centrality, -count)[-count])
        return early.where(np.lexsort((early.vertices, -early.centrality))[:count])

    def place_of(self, vertex: int) -> int | None:
        """How many come before a vertex, if it is in the ranking."""
        own = self.centrality[self.vertices == vertex]
        if not len(own):
            return None
        is_ahead = (self.centrality > own) | ((self.centrality == own) & (self.vertices < vertex))
        return int(np.count_nonzero(is_ahead))


class Rankings:
    """Cuts any cluster at any level out of the graph without a pass over its edges.

    In the hierarchy's order each cluster is a run of vertices, and each edge's later end is the one
    with which it joins the chain. So with the vertices numbered in the reverse of that order, and
    the edges sorted as a `Graph` has them, a cluster's edges are a run as well.
    """

    def __init__(self, analysis: Analysis) -> None:
        graph, self._analysis = analysis.graph, analysis
        self._vertices = analysis.hierarchy.order[::-1].copy()
        self._number = np.empty_like(self._vertices)
        self._number[self._vertices] = np.arange(graph.vertex_count)
        ends = self._number[graph.u], self._number[graph.v]
        u, v = np.minimum(*ends), np.maximum(*ends)
        order = order_by(u, v)
        self._u, self._v, self._weight = u[order], v[order], graph.weight[order]
        self._known = Memo[Ranking](KEPT_SCORES, lambda known: LEAST_COST + len(known.vertices))

    @property
    def size(self) -> int:
        return len(self._u)

    def of(self, cluster: int, level: int, progress: Progress) -> Ranking:
        def make() -> Ranking:
            numbers = self._number[self._analysis.hierarchy.members(cluster, level)]
            run = slice(int(numbers.min()), int(numbers.max()) + 1)
            return Ranking(self._vertices[run], centrality(self._graph_of(run), progress))

        return self._known.get((cluster, level), make, progress)

    def through_levels(self, vertex: int, levels: IntegerArray, progress: Progress) -> FloatArray:
        """A vertex's centrality in its cluster at each of these levels, which must all hold it."""

        def at(level: int) -> float:
            ranking = self.of(self._analysis.cluster_of(vertex, level), level, progress)
            return float(ranking.centrality[ranking.vertices == vertex][0])

        return np.array(in_parallel(at, levels.tolist()))

    def _graph_of(self, run: slice) -> Graph:
        edges = slice(*self._u.searchsorted(np.array([run.start, run.stop], np.int32)))
        u, v = self._u[edges] - run.start, self._v[edges] - run.start
        numbers, sides = pd.RangeIndex(run.stop - run.start), self._analysis.graph.sides
        sides = sides and Sides(sides.names, sides.is_second[self._vertices[run]])
        return Graph(numbers, u, v, self._weight[edges], pd.DataFrame(index=numbers), sides=sides)
