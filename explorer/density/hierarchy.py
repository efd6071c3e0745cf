"""The hierarchy: how the clusters of a chain are born, grow and merge.

Union-find joins the groups within each layer first. The other edges follow in the order of their
levels, which gives the forest of clusters. The vertices are then ordered so that every cluster, at
every level, is one contiguous run.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.core.sorting import order_by
from explorer.core.vertices import numbered_in
from explorer.density.edges import UnsignedArray
from explorer.density.union_find import link_to_roots, root_of, singletons, unite


class Forest(NamedTuple):
    """Clusters are numbered from 1, children before their parent."""

    branch: IndexArray  # per vertex
    parent: IndexArray  # this and the rest: per cluster
    first_level: IndexArray
    lowest: IndexArray  # its lowest vertex at its first level


class Arrivals(NamedTuple):
    """An edge arrives in the chain with its end of the later level."""

    edges: IntegerArray  # per vertex: how many arrive with it
    weight: FloatArray  # per vertex: their weight
    start: IntegerArray  # per level: where those that come from earlier levels are in `ends`
    ends: UnsignedArray  # a row for each edge between two levels


class Runs(NamedTuple):
    """A cluster's run holds its children's runs, and then its own vertices by level."""

    order: IndexArray
    start: IndexArray  # per cluster
    key: IntegerArray  # branch << 32 | level of every vertex, ascending
    totals: FloatArray  # per key: the cluster's vertices, edges and weight once that vertex is in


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
    _ids: pd.Index

    @property
    def cluster_count(self) -> int:
        return len(self.parent) - 1

    @property
    def order(self) -> IndexArray:
        """The vertices, ordered so that each cluster at each level is one contiguous run."""
        return numbered_in(self._ids, self._runs.order)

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
        steps = np.zeros(len(self.group) + 1, np.int32)
        steps[self._runs.start[cluster]] = cluster
        steps[self._run_end(cluster, level)] -= cluster
        result = np.empty(len(self.group), np.int32)
        result[self._runs.order] = steps[:-1].cumsum(dtype=np.int32)
        return result

    def members(self, cluster: int, level: int) -> IndexArray:
        """The ascending vertices of a cluster at a level; past its last level, as it ended."""
        if not 1 <= cluster <= self.cluster_count or level < self.first_level[cluster]:
            raise InputError(
                f"There is no cluster {cluster} at level {level}. "
                f"Choose one that clusters_at({level}) lists."
            )
        end = self._run_end(np.array([cluster]), level)[0]
        return numbered_in(self._ids, np.sort(self._runs.order[self._runs.start[cluster] : end]))

    def _alive(self, level: int) -> IntegerArray:
        alive = (self.first_level[1:] <= level) & (level <= self.last_level[1:])
        return np.flatnonzero(alive) + 1

    def _totals(self, cluster: IntegerArray, level: int | IndexArray) -> FloatArray:
        arrived = np.searchsorted(self._runs.key, (cluster << 32) + level, side="right")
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

    def _repr_html_(self) -> str:
        return notebook_html(self, clusters=self.clusters)

    def __repr__(self) -> str:
        return (
            f"<Hierarchy: {self.cluster_count:,} clusters and {self.group.max(initial=0):,} groups "
            f"over {self.level_count:,} levels>"
        )


def build_hierarchy(graph: Graph, level: IndexArray, level_count: int) -> Hierarchy:
    by_level, link = order_by(level).view(np.int32), singletons(len(level))
    arrivals = _join_groups(graph, level, level_count, link)
    # Groups are numbered by level, and then by their lowest vertex, which is their root.
    roots, number = by_level[link[by_level] == by_level], np.empty(len(level), np.int32)
    number[roots] = np.arange(1, len(roots) + 1)
    group = number.take(link)

    branch, parent, first_level, _ = forest = _grow_forest(arrivals, level, by_level, link)
    last_level = np.where(parent > 0, first_level[parent] - 1, level_count)
    last_level[0] = 0
    founder = np.arange(len(parent), dtype=np.int32)
    _pass_up_lowest(parent, founder)  # the first-born leaf has the lowest number
    runs = _lay_out_runs(forest, arrivals, level, by_level)
    return Hierarchy(
        level_count, group, branch, parent, first_level, last_level, founder, runs, graph.ids
    )


def _join_groups(
    graph: Graph, level: IndexArray, level_count: int, link: UnsignedArray
) -> Arrivals:
    """Unite the ends of each edge within a layer, and sort the other edges by level."""
    edges, weight = np.zeros(len(level), np.int64), np.zeros(len(level))
    start, ends = np.zeros(level_count + 3, np.int64), np.empty((graph.edge_count, 2), np.uint32)
    arrivals = Arrivals(edges, weight, start, ends)
    _unite_or_list(graph.u, graph.v, graph.weight, level, link, arrivals)
    return arrivals


@kernel(_nrt=False)
def _unite_or_list(
    u: IndexArray,
    v: IndexArray,
    weight: FloatArray,
    level: IndexArray,
    link: UnsignedArray,
    arrivals: Arrivals,
) -> None:
    start = arrivals.start
    for edge in range(len(u)):
        one, other = np.uint32(u[edge]), np.uint32(v[edge])
        later = one if level[one] > level[other] else other
        arrivals.edges[later] += 1
        arrivals.weight[later] += weight[edge]
        if level[one] != level[other]:
            start[level[later] + 2] += 1
        elif link[one] != link[other]:
            unite(link, one, other)
    link_to_roots(link)
    for each_level in range(1, len(start)):
        start[each_level] += start[each_level - 1]
    for edge in range(len(u)):
        one, other = np.uint32(u[edge]), np.uint32(v[edge])
        if level[one] != level[other]:
            cursor = max(level[one], level[other]) + 1  # which ends up as the next level's start
            arrivals.ends[start[cursor], 0], arrivals.ends[start[cursor], 1] = one, other
            start[cursor] += 1


def _grow_forest(
    arrivals: Arrivals, level: IndexArray, by_level: IndexArray, link: UnsignedArray
) -> Forest:
    """Clusters are numbered by their first level, and then by their lowest vertex."""
    # Every cluster is born with a vertex of its own, so there are no more than vertices.
    count = len(level)
    branch, parent, first_level, lowest, cluster_of, absorbed = np.zeros((6, count + 1), np.int32)
    forest = Forest(branch[:count], parent, first_level, lowest)
    born = _add_layers(arrivals, level, by_level, link, cluster_of, absorbed, forest)
    ranked = order_by(first_level[: born + 1], lowest[: born + 1])
    number = np.empty(born + 1, np.int32)
    number[ranked] = np.arange(born + 1)
    branch, parent = number[forest.branch], number[parent[ranked]]
    return Forest(branch, parent, first_level[ranked], lowest[ranked])


@kernel(_nrt=False)
def _add_layers(
    arrivals: Arrivals,
    level: IndexArray,
    by_level: IndexArray,
    link: UnsignedArray,
    cluster_of: IndexArray,
    absorbed: IndexArray,
    forest: Forest,
) -> int:
    """Return the number of clusters. `cluster_of` is kept up to date for the sets' roots."""
    branch, parent, first_level, lowest = forest
    born = place = 0
    for current in range(1, len(arrivals.start) - 2):
        absorbed_count = 0
        for edge in range(arrivals.start[current], arrivals.start[current + 1]):
            former_root = unite(link, arrivals.ends[edge, 0], arrivals.ends[edge, 1])
            if former_root >= 0 and cluster_of[former_root]:
                absorbed[absorbed_count] = former_root
                absorbed_count += 1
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
        while place < len(level) and level[by_level[place]] == current:
            member, place = by_level[place], place + 1
            root = root_of(link, np.uint32(member))
            if cluster_of[root] == 0:  # a leaf is born
                born += 1
                cluster_of[root], first_level[born], lowest[born] = born, current, root
            branch[member] = cluster_of[root]
    return born


@kernel(_nrt=False)
def _pass_up_lowest(parent: IndexArray, values: IndexArray) -> None:
    for cluster in range(1, len(parent)):
        values[parent[cluster]] = min(values[parent[cluster]], values[cluster])


def _lay_out_runs(
    forest: Forest, arrivals: Arrivals, level: IndexArray, by_level: IndexArray
) -> Runs:
    count, parent = len(level), forest.parent
    vertex = by_level[order_by(forest.branch[by_level])]
    branch = forest.branch[vertex]
    totals = np.ones((count, 3))
    totals[:, 1], totals[:, 2] = arrivals.edges[vertex], arrivals.weight[vertex]
    start, order = np.zeros(len(parent), np.int32), np.empty(count, np.int32)
    _accumulate(branch, parent, totals, np.zeros((len(parent), 3)), start)
    order[start[branch] + totals[:, 0].astype(np.int32) - 1] = vertex
    return Runs(order, start, branch.astype(np.int64) << 32 | level[vertex], totals)


@kernel(_nrt=False)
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
