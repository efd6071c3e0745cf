"""Regions: the sets of vertices that are drawn together, and the order that keeps them in runs."""

from typing import NamedTuple

import numpy as np

from explorer.community.modularity import Partitions
from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.sorting import sort_keys
from explorer.density.union_find import components

CHANCE_MODULARITY = 0.4  # a random graph has groups too, but none that deserve to be drawn
SAMPLED_EDGES = 200_000


class Arrangement(NamedTuple):
    """Components, largest first, are runs of `order`, and so are the regions within them."""

    order: IndexArray
    component_bounds: IntegerArray
    region_bounds: IntegerArray


def arrange(graph: Graph, partitions: Partitions, community: IndexArray) -> Arrangement:
    """Within a region the order is that of the partitions, so neighbours lie close in memory."""
    component, region = components(graph), _regions(graph, partitions.at(1), community)
    size = np.bincount(component)
    lowest = np.flatnonzero(size)
    rank = np.empty_like(size)
    rank[lowest[np.argsort(-size[lowest], kind="stable")]] = np.arange(len(lowest))
    key, by_key = sort_keys((rank[component] << 32 | region)[partitions.order])
    return Arrangement(partitions.order[by_key], _run_bounds(key >> 32), _run_bounds(key))


def _run_bounds(label: np.ndarray) -> IntegerArray:
    """Where each run of equal labels begins, and where the last one ends."""
    return np.concatenate([[0], np.flatnonzero(label[1:] != label[:-1]) + 1, [len(label)]])


def run_numbers(bounds: IntegerArray) -> IndexArray:
    """The run of each place."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def _regions(graph: Graph, group: IndexArray, community: IndexArray) -> IntegerArray:
    """A community is a region, which the rest of a group joins if it holds a third of the group.

    The rest of another group is a region of its own, unless such groups are mere chance.
    """
    size, is_member = np.bincount(group), community > 0
    are_clear = _modularity(graph, group) > CHANCE_MODULARITY
    region = community.max() + 1 + np.arange(len(size)) * are_clear
    pair = group[is_member].astype(np.int64) << 32 | community[is_member]
    pair, shared = np.unique(pair, return_counts=True)
    pair = pair[3 * shared > size[pair >> 32]]
    np.minimum.at(region, pair >> 32, pair & 0xFFFFFFFF)
    return np.where(is_member, community, region[group])


def _modularity(graph: Graph, group: IndexArray) -> float:
    """An estimate from a sample of the edges, without their weights."""
    if not graph.edge_count:
        return 0.0
    sample = slice(None, None, 1 + graph.edge_count // SAMPLED_EDGES)
    ends = np.stack([group[graph.u[sample]], group[graph.v[sample]]])
    return np.mean(ends[0] == ends[1]) - np.square(np.bincount(ends.ravel()) / ends.size).sum()
