"""Multilevel modularity: ever coarser partitions of a graph, for communities and the layout.

Each level moves vertices between groups as the Louvain method does, and then contracts each group
to one vertex. The resolution falls from level to level, so that the groups grow gradually.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.graph import Graph
from explorer.kernels import kernel
from explorer.progress import Progress

SingleArray = NDArray[np.float32]

FINEST_GROUP = 20  # the first resolution suits groups of about this many vertices
MOST_STEPS = 5  # from the first resolution down to 1
PASSES = 4


class Links(NamedTuple):
    """A symmetric CSR matrix of positive strengths, with nothing on its diagonal."""

    start: IntegerArray
    neighbour: IndexArray
    strength: SingleArray

    @classmethod
    def of(cls, graph: Graph) -> "Links":
        """Strengths are square roots of weights, so that a few heavy ties do not decide all."""
        start, neighbour, weight = graph.adjacency
        # Single precision rounds away the last digits, which depend on the unit of the weights.
        relative = (weight / graph.weight.max(initial=0)).astype(np.float32)
        return cls(start, neighbour, np.sqrt(relative.clip(min=1e-20)))

    @property
    def vertex_count(self) -> int:
        return len(self.start) - 1

    def volumes(self) -> FloatArray:
        """The summed strength of each vertex's links."""
        volume, is_linked = np.zeros(self.vertex_count), np.diff(self.start) > 0
        volume[is_linked] = np.add.reduceat(self.strength, self.start[:-1][is_linked])
        return volume

    def contracted(self, group: IndexArray) -> "Links":
        """One vertex for each group, with the summed strength of the links between groups."""
        count, arcs = int(group.max(initial=-1)) + 1, len(self.neighbour)
        new = Links(np.zeros(count + 1, np.int64), np.empty(arcs, np.int32), np.empty(arcs, "f4"))
        _contract(self, group, np.argsort(group, kind="stable"), np.zeros(count, np.int64), new)
        return Links(new.start, new.neighbour[: new.start[-1]], new.strength[: new.start[-1]])


@dataclass(frozen=True, eq=False)
class Partitions:
    """Nested partitions, finest first. `groups[k]` maps the groups of level k − 1 to level k.

    `groups[0]` maps the vertices. Level k was found at `resolutions[k]`.
    """

    groups: list[IndexArray]
    resolutions: list[float]

    def labels(self) -> Iterator[IndexArray]:
        """Each vertex's group at each level."""
        yield (label := self.groups[0])
        for group in self.groups[1:]:
            yield (label := group[label])

    def at(self, resolution: float) -> IndexArray:
        """Each vertex's group at the last level of at least this resolution, else the first."""
        label = self.groups[0]
        for group, found_at in zip(self.groups[1:], self.resolutions[1:], strict=True):
            if found_at >= resolution:
                label = group[label]
        return label

    @cached_property
    def order(self) -> IntegerArray:
        """The vertices in an order in which every group of every level is one run."""
        place = np.arange(self.groups[-1].max(initial=-1) + 1)
        for group in reversed(self.groups):
            order = np.argsort(place[group], kind="stable")
            place = np.empty_like(order)
            place[order] = np.arange(len(order))
        return order


def multilevel_partitions(graph: Graph, progress: Progress | None = None) -> Partitions:
    """Partition a graph into small groups, then those into larger ones, and so on.

    Parameters
    ----------
    graph : Graph
        The network. A vertex without ties stays a group of its own.
    progress : Progress, optional
        Lets another thread cancel the work.

    Examples
    --------
    >>> two_triangles = Graph.from_edges([0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> multilevel_partitions(two_triangles).at(resolution=1).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    progress = progress or Progress()
    links = Links.of(graph)
    volume, groups, resolutions = links.volumes(), [], []
    for resolution in _resolutions(np.count_nonzero(volume)):
        group = local_moving(links, volume, resolution / (volume.sum() or 1), progress)
        groups.append(group)
        resolutions.append(resolution)
        links, volume = links.contracted(group), np.bincount(group, volume).astype(np.float64)
    return Partitions(groups, resolutions)


def _resolutions(vertices: int) -> list[float]:
    first = max(vertices / FINEST_GROUP, 2)
    steps = min(int(np.ceil(np.log2(first))), MOST_STEPS)
    return [*np.geomspace(first, 1, steps + 1).tolist(), 1, 0.5, 0.25]


def local_moving(links: Links, size: FloatArray, chance: float, progress: Progress) -> IndexArray:
    """Groups, numbered from 0, that hold more strength than chance would give them.

    By chance, two vertices are linked by `chance` times the product of their sizes.
    """
    count = links.vertex_count
    label, held = np.arange(count, dtype=np.int32), size.copy()
    pull, near = np.zeros(count, np.float32), np.empty(count + 1, np.int32)
    is_due = np.ones(count, np.bool_)
    for _ in range(PASSES):
        progress.check()
        if not _move_vertices(links, size, chance, label, held, is_due, pull, near):
            break
    is_used = np.zeros(count, np.bool_)
    is_used[label] = True
    return (np.cumsum(is_used, dtype=np.int32) - np.int32(1))[label]


@kernel(_nrt=False)
def _move_vertices(
    links: Links,
    size: FloatArray,
    chance: float,
    label: IndexArray,
    held: FloatArray,
    is_due: BoolArray,
    pull: SingleArray,
    near: IndexArray,
) -> int:
    """Move each vertex that is due to the adjacent group where it gains most. Count the moves."""
    start, neighbour, strength = links
    moves = 0
    for vertex in range(len(size)):
        if not is_due[vertex]:
            continue
        is_due[vertex], found = False, 0
        for arc in range(start[vertex], start[vertex + 1]):
            other = label[neighbour[arc]]
            near[found] = other
            found += pull[other] == 0
            pull[other] += strength[arc]
        own, share = label[vertex], chance * size[vertex]
        held[own] -= size[vertex]
        best, best_gain = own, pull[own] - share * held[own]
        for i in range(found):
            other = near[i]
            gain = pull[other] - share * held[other]
            if gain > best_gain:
                best, best_gain = other, gain
            pull[other] = 0
        held[best] += size[vertex]
        if best != own:
            label[vertex] = best
            moves += 1
            for arc in range(start[vertex], start[vertex + 1]):
                is_due[neighbour[arc]] = True
    return moves


@kernel(_nrt=False)
def _contract(
    links: Links, group: IndexArray, by_group: IntegerArray, arcs_after: IntegerArray, new: Links
) -> None:
    """`arcs_after` tells how many arcs there were after the latest one to each group."""
    arcs = 0
    for vertex in by_group:
        tail = group[vertex]
        for arc in range(links.start[vertex], links.start[vertex + 1]):
            head = group[links.neighbour[arc]]
            if arcs_after[head] > new.start[tail]:
                new.strength[arcs_after[head] - 1] += links.strength[arc]
            elif head != tail:
                new.neighbour[arcs], new.strength[arcs] = head, links.strength[arc]
                arcs += 1
                arcs_after[head] = arcs
        new.start[tail + 1] = arcs
