"""The hierarchy: how the clusters of a chain are born, grow and merge.

One union-find pass over the edges, in the order of their levels, gives the forest of clusters.
The vertices are then ordered so that every cluster, at every level, is one contiguous run.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.core.sorting import order_by
from explorer.density.edges import UnsignedArray
from explorer.density.union_find import root_of, singletons, unite


class Forest(NamedTuple):
    """Clusters are numbered from 1, children before their parent."""

    branch: IndexArray  # per vertex
    parent: IndexArray  # this and the rest: per cluster
    first_level: IndexArray
    lowest: IndexArray  # its lowest vertex at its first level


class Arrivals(NamedTuple):
    """The edges that a vertex brings into the chain, by their other ends, in CSR form."""

    start: IntegerArray
    neighbour: UnsignedArray


class Runs(NamedTuple):
    """A cluster's run holds its children's runs, and then its own vertices by level."""

    order: IndexArray
    start: IndexArray  # per cluster
    arrival: IntegerArray  # branch << 32 | level of every vertex, ascending
    totals: FloatArray  # per arrival: the cluster's vertices, edges and weight with it


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """The forest in which the clusters of a chain are born, grow and merge. See `hierarchy`.

    A cluster is a connected component of a level-k subgraph. One that only grows keeps its
    number; a merge ends the children and starts their parent. Clusters are numbered from 1, by
    first level and then by lowest vertex. Slot 0 of the arrays per cluster is zero.

    Attributes
    ----------
    level_count : int
        The number of levels in the chain.
    group : array of int
        Each vertex's connected piece of its own layer, numbered from 1.
    branch : array of int
        Each vertex's cluster at its own level.
    parent : array of int
        The cluster into which each cluster merges, or 0 if it never does.
    first_level, last_level : array of int
        The levels at which each cluster exists, both included.
    founder : array of int
        The oldest cluster without children that each cluster contains.

    Examples
    --------
    >>> from explorer import decompose, hierarchy
    >>> two_pairs_and_a_bridge = Graph.from_edges([0, 1, 2, 3], [1, 2, 3, 4], [8, 1, 1, 6])
    >>> tree = hierarchy(decompose(two_pairs_and_a_bridge))
    >>> tree.parent.tolist()
    [0, 3, 3, 0]
    >>> tree.members(2, level=2).tolist()
    [3, 4]
    """

    level_count: int
    group: IndexArray
    branch: IndexArray
    parent: IndexArray
    first_level: IndexArray
    last_level: IndexArray
    founder: IndexArray
    _runs: Runs

    @property
    def cluster_count(self) -> int:
        return len(self.parent) - 1

    @property
    def order(self) -> IndexArray:
        """The vertices, ordered so that each cluster at each level is one contiguous run."""
        return self._runs.order

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """A row per cluster, measured at its last level."""
        cluster = np.arange(1, self.cluster_count + 1)
        measures = self._measures(cluster, self.last_level[1:])
        del measures["edges"]
        parent = self.parent[1:].astype(np.int64)
        return pd.DataFrame(
            {
                "cluster": cluster,
                "parent": pd.arrays.IntegerArray(parent, mask=parent == 0),
                "first_level": self.first_level[1:],
                "last_level": self.last_level[1:],
                **measures,
            }
        )

    def clusters_at(self, level: int) -> pd.DataFrame:
        """The clusters of the level-k subgraph; the one that holds the densest part is first."""
        cluster = self._alive(level)
        cluster = cluster[np.argsort(self.founder[cluster], kind="stable")]
        measures = self._measures(cluster, level)
        return pd.DataFrame(
            {"cluster": cluster, **measures, "first_level": self.first_level[cluster]}
        )

    def cluster_at(self, level: int) -> IndexArray:
        """Each vertex's cluster in the level-k subgraph, and 0 outside it."""
        cluster = self._alive(level)
        steps = np.zeros(len(self.order) + 1, np.int32)
        steps[self._runs.start[cluster]] = cluster
        steps[self._run_end(cluster, level)] -= cluster
        result = np.empty(len(self.order), np.int32)
        result[self.order] = steps[:-1].cumsum(dtype=np.int32)
        return result

    def members(self, cluster: int, level: int) -> IndexArray:
        """The ascending vertices of a cluster at a level; past its last level, as it ended."""
        if not 1 <= cluster <= self.cluster_count or level < self.first_level[cluster]:
            raise InputError(
                f"There is no cluster {cluster} at level {level}. "
                f"Choose one that clusters_at({level}) lists."
            )
        end = self._run_end(np.array([cluster]), level)[0]
        return np.sort(self.order[self._runs.start[cluster] : end])

    def _alive(self, level: int) -> IntegerArray:
        alive = (self.first_level[1:] <= level) & (level <= self.last_level[1:])
        return np.flatnonzero(alive) + 1

    def _totals(self, cluster: IntegerArray, level: int | IndexArray) -> FloatArray:
        arrived = np.searchsorted(self._runs.arrival, (cluster << 32) + level, side="right")
        return self._runs.totals[arrived - 1]

    def _run_end(self, cluster: IntegerArray, level: int) -> IndexArray:
        return self._runs.start[cluster] + self._totals(cluster, level)[:, 0].astype(np.int32)

    def _measures(self, cluster: IntegerArray, level: int | IndexArray) -> dict[str, np.ndarray]:
        vertices, edges, weight = self._totals(cluster, level).T
        return {
            "vertices": vertices.astype(np.int64),
            "edges": edges.astype(np.int64),
            "weight": weight,
            "density": weight / vertices,
        }

    def __repr__(self) -> str:
        return (
            f"<Hierarchy: {self.cluster_count:,} clusters and {self.group.max(initial=0):,} groups "
            f"over {self.level_count:,} levels>"
        )


def build_hierarchy(graph: Graph, level: IndexArray, level_count: int) -> Hierarchy:
    by_level, later = order_by(level).view(np.int32), _later_ends(graph, level)
    group, forest = _groups_and_forest(graph, level, by_level, later)
    branch, parent, first_level, _ = forest
    last_level = np.where(parent > 0, first_level[parent] - 1, level_count)
    last_level[0] = 0
    runs = _lay_out_runs(forest, level, by_level, later, graph.weight)
    return Hierarchy(
        level_count, group, branch, parent, first_level, last_level, _founders(parent), runs
    )


def _later_ends(graph: Graph, level: IndexArray) -> IndexArray:
    """For each edge, an end with which it enters the chain."""
    return np.where(level[graph.u] > level[graph.v], graph.u, graph.v)


def _groups_and_forest(
    graph: Graph, level: IndexArray, by_level: IndexArray, later: IndexArray
) -> tuple[IndexArray, Forest]:
    """Groups and clusters are both numbered by their first level, then by their lowest vertex."""
    count = len(level)
    arrivals = Arrivals(np.zeros(count + 1, np.int64), np.empty(len(later), np.uint32))
    np.cumsum(np.bincount(later, minlength=count), out=arrivals.start[1:])
    _list_arrivals(later, graph.u ^ graph.v ^ later, arrivals.start.copy(), arrivals.neighbour)

    group = np.empty(count, np.int32)
    _number_groups(arrivals, level, by_level, singletons(count), group)

    # Every cluster is born with a vertex of its own, so there are no more than vertices.
    branch, parent, first_level, lowest, cluster_of, absorbed = np.zeros((6, count + 1), np.int32)
    forest = Forest(branch[:count], parent, first_level, lowest)
    born = _grow(arrivals, level, by_level, singletons(count), cluster_of, absorbed, forest)
    ranked = np.lexsort((lowest[: born + 1], first_level[: born + 1]))
    number = np.empty(born + 1, np.int32)
    number[ranked] = np.arange(born + 1)
    branch, parent = number[forest.branch], number[parent[ranked]]
    return group, Forest(branch, parent, first_level[ranked], lowest[ranked])


@kernel
def _list_arrivals(
    later: IndexArray, earlier: IndexArray, cursor: IntegerArray, neighbour: UnsignedArray
) -> None:
    for edge in range(len(later)):
        neighbour[cursor[later[edge]]] = earlier[edge]
        cursor[later[edge]] += 1


@kernel
def _number_groups(
    arrivals: Arrivals,
    level: IndexArray,
    by_level: IndexArray,
    link: UnsignedArray,
    group: IndexArray,
) -> None:
    for vertex in range(len(level)):
        for other in arrivals.neighbour[arrivals.start[vertex] : arrivals.start[vertex + 1]]:
            if level[other] == level[vertex]:
                unite(link, np.uint32(vertex), other)
    count = 0
    for vertex in by_level:
        root = root_of(link, np.uint32(vertex))
        count += root == vertex
        group[vertex] = count if root == vertex else group[root]


@kernel
def _grow(
    arrivals: Arrivals,
    level: IndexArray,
    by_level: IndexArray,
    link: UnsignedArray,
    cluster_of: IndexArray,
    absorbed: IndexArray,
    forest: Forest,
) -> int:
    """Add layer after layer, and count the clusters. `cluster_of` is kept for the sets' roots."""
    branch, parent, first_level, lowest = forest
    born = begin = end = 0
    while begin < len(level):
        current, absorbed_count = level[by_level[begin]], 0
        while end < len(level) and level[by_level[end]] == current:
            vertex = np.uint32(by_level[end])
            for other in arrivals.neighbour[arrivals.start[vertex] : arrivals.start[vertex + 1]]:
                former_root = unite(link, vertex, other)
                if former_root >= 0 and cluster_of[former_root]:
                    absorbed[absorbed_count] = former_root
                    absorbed_count += 1
            end += 1
        for former_root in absorbed[:absorbed_count]:
            root = root_of(link, np.uint32(former_root))
            if cluster_of[root] == 0:  # the cluster only grows, so far
                cluster_of[root] = cluster_of[former_root]
                continue
            if first_level[cluster_of[root]] < current:  # two clusters meet
                born += 1
                parent[cluster_of[root]] = born
                cluster_of[root], first_level[born], lowest[born] = born, current, root
            parent[cluster_of[former_root]] = cluster_of[root]
        for member in by_level[begin:end]:
            root = root_of(link, np.uint32(member))
            if cluster_of[root] == 0:  # a leaf is born
                born += 1
                cluster_of[root], first_level[born], lowest[born] = born, current, root
            branch[member] = cluster_of[root]
        begin = end
    return born


def _founders(parent: IndexArray) -> IndexArray:
    """The first-born leaf under each cluster, which has the lowest number there."""
    founder = np.arange(len(parent), dtype=np.int32)
    _pass_up_lowest(parent, founder)
    return founder


@kernel
def _pass_up_lowest(parent: IndexArray, values: IndexArray) -> None:
    for cluster in range(1, len(parent)):
        values[parent[cluster]] = min(values[parent[cluster]], values[cluster])


def _lay_out_runs(
    forest: Forest, level: IndexArray, by_level: IndexArray, later: IndexArray, weight: FloatArray
) -> Runs:
    count, parent = len(level), forest.parent
    vertex = by_level[order_by(forest.branch[by_level])]
    branch = forest.branch[vertex]
    totals = np.ones((count, 3))
    totals[:, 1] = np.bincount(later, minlength=count)[vertex]
    totals[:, 2] = np.bincount(later, weight, minlength=count)[vertex]
    start, order = np.zeros(len(parent), np.int32), np.empty(count, np.int32)
    _accumulate(branch, parent, totals, np.zeros((len(parent), 3)), start)
    order[start[branch] + totals[:, 0].astype(np.int32) - 1] = vertex
    return Runs(order, start, branch.astype(np.int64) << 32 | level[vertex], totals)


@kernel
def _accumulate(
    branch: IndexArray, parent: IndexArray, totals: FloatArray, sums: FloatArray, start: IndexArray
) -> None:
    """Sum up the forest. Differences of one running sum would lose light clusters to rounding."""
    place = 0
    for cluster in range(1, len(parent)):
        while place < len(branch) and branch[place] == cluster:
            for measure in range(3):
                sums[cluster, measure] += totals[place, measure]
                totals[place, measure] = sums[cluster, measure]
            place += 1
        start[cluster] = sums[parent[cluster], 0]  # within the parent's run, for now
        for measure in range(3):
            sums[parent[cluster], measure] += sums[cluster, measure]
    for cluster in range(len(parent) - 1, 0, -1):
        start[cluster] += start[parent[cluster]]
