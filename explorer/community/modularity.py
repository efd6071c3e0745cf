"""Multilevel modularity: ever coarser partitions of a graph, for communities and the layout.

Each level moves vertices between groups as the Louvain method does, and then contracts each group
to one vertex. The resolution falls from level to level, so that the groups grow gradually.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.community.hints import prefetch
from explorer.community.matrix import Matrix, UnsignedArray
from explorer.community.ordering import structural_order
from explorer.community.sets import Sets
from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.progress import Progress

FINEST_GROUP = 20  # the first resolution suits groups of about this many vertices
MOST_STEPS = 4  # from the first resolution down to the broad ones
BROAD_RESOLUTIONS = (2, 1.4, 1, 0.7, 0.5, 0.25)
CACHED_VERTICES = 100_000  # with more, a pass waits for memory unless it prefetches
LEAD = 32  # arcs between a prefetch and its use
PASSES = 2  # more gain little, since coarser levels and the fits mend what is left


@dataclass(frozen=True, eq=False)
class Partitions:
    """Nested partitions, finest first. `groups[k]` maps the groups of level k − 1 to level k.

    `groups[0]` maps the vertices. Level k was found at `resolutions[k]`, and its groups hold the
    share `inside[k]` of all strength, where chance would give them `by_chance[k]`.
    """

    groups: list[IndexArray]
    resolutions: list[float]
    inside: list[float]
    by_chance: list[float]
    turns: IndexArray  # the order in which the vertices were moved

    def labels(self) -> Iterator[IndexArray]:
        """Each vertex's group at each level."""
        yield (label := self.groups[0])
        for group in self.groups[1:]:
            yield (label := group.take(label))

    def at(self, resolution: float) -> IndexArray:
        """Each vertex's group at the last level of at least this resolution, else the first."""
        label = self.groups[0]
        for group, found_at in zip(self.groups[1:], self.resolutions[1:], strict=True):
            if found_at >= resolution:
                label = group.take(label)
        return label

    @cached_property
    def group_orders(self) -> list[IndexArray]:
        """Each level's groups in an order in which the parts of every coarser group are a run."""
        orders = [np.arange(self.groups[-1].max(initial=-1) + 1, dtype=np.int32)]
        for group in self.groups[:0:-1]:
            orders.append(Sets.of_labels(group).take(orders[-1]).vertex)
        return orders[::-1]

    @cached_property
    def order(self) -> IndexArray:
        """The vertices in the order of their groups."""
        finest = Sets.of_labels(self.groups[0].take(self.turns))
        return self.turns.take(finest.take(self.group_orders[0]).vertex)

    @cached_property
    def sizes(self) -> list[IntegerArray]:
        """The number of vertices in each group of each level."""
        sizes = [np.bincount(self.groups[0])]
        for group in self.groups[1:]:
            sizes.append(np.bincount(group, sizes[-1]).astype(np.int64))
        return sizes


def multilevel_partitions(graph: Graph, progress: Progress | None = None) -> Partitions:
    """Partition a graph into small groups, then those into larger ones, and so on.

    Parameters
    ----------
    graph : Graph
        The network. A vertex without edges stays a group of its own.
    progress : Progress, optional
        Lets another thread cancel the work.

    Examples
    --------
    >>> two_triangles = Graph.from_edges([0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> multilevel_partitions(two_triangles).at(resolution=1).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    matrix = Matrix.of(graph).beyond_chance(graph.sides is not None)
    return partitions_of(matrix, structural_order(matrix), progress or Progress())


def partitions_of(matrix: Matrix, turns: IndexArray, progress: Progress) -> Partitions:
    """The partitions that come of moving the vertices in the order `turns`."""
    matrix = matrix.reordered(turns)
    volume = matrix.volumes()
    total = volume.sum() or 1.0
    found = Partitions([], _resolutions(int(np.count_nonzero(volume))), [], [], turns)
    for resolution in found.resolutions:
        group = local_moving(matrix, volume, resolution / total, progress)
        matrix, volume = matrix.contracted(group), np.bincount(group, volume).astype(np.float64)
        found.groups.append(group)
        found.inside.append(1 - matrix.strength.sum(dtype=np.uint32) / total)
        found.by_chance.append(np.square(volume / total).sum())
    found.groups[0][turns] = found.groups[0].copy()
    return found


def _resolutions(vertices: int) -> list[float]:
    span = max(vertices / FINEST_GROUP / BROAD_RESOLUTIONS[0], 1)
    steps = min(math.ceil(math.log2(span)), MOST_STEPS)
    fine = [BROAD_RESOLUTIONS[0] * span ** (step / steps) for step in range(steps, 0, -1)]
    return [*fine, *BROAD_RESOLUTIONS]


def local_moving(
    matrix: Matrix,
    size: FloatArray,
    chance: float,
    progress: Progress,
    start: IndexArray | None = None,
) -> IndexArray:
    """Groups, numbered from 0, that hold more strength than chance would give them.

    By chance, two vertices are joined by `chance` times the product of their sizes. Each vertex
    begins in its group of `start`, or else alone.
    """
    count = matrix.vertex_count
    if start is None:
        label, held = np.arange(count, dtype=np.uint32), size.copy()
    else:
        label, held = start.astype(np.uint32), np.asarray(np.bincount(start, size), float)
    pull, near = np.zeros(count, np.uint32), np.empty(count + 1, np.uint32)
    for _ in range(PASSES):
        progress.check()
        if not _move_vertices(matrix, size, chance, label, held, pull, near):
            break
    is_used = np.bincount(label) > 0
    return (is_used.cumsum(dtype=np.int32) - np.int32(1)).take(label)


@kernel(_nrt=False)
def _move_vertices(
    matrix: Matrix,
    size: FloatArray,
    chance: float,
    label: UnsignedArray,
    held: FloatArray,
    pull: UnsignedArray,
    near: UnsignedArray,
) -> int:
    """Move each vertex to the adjacent group where it gains most. Count the moves."""
    start, neighbour, strength = matrix
    moves, lead = 0, np.uint64(LEAD)
    hinted = np.uint64(max(len(neighbour) - 2 * LEAD, 0) if len(size) > CACHED_VERTICES else 0)
    for vertex in range(len(size)):
        found = np.uint64(0)
        for arc in range(np.uint64(start[vertex]), np.uint64(start[vertex + 1])):
            if arc < hinted:
                coming = label[neighbour[arc + lead]]
                prefetch(label, neighbour[arc + lead + lead])
                prefetch(pull, coming)
                prefetch(held, coming)
            other = label[neighbour[arc]]
            before = pull[other]
            pull[other] = before + (strength[arc] if len(strength) else np.uint32(1))
            near[found] = other
            found += np.uint64(before == 0)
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
        label[vertex] = best
        moves += best != own
    return moves
