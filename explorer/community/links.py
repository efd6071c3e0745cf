"""A graph as the search sees it: whole-number strengths in place of weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.community.hints import prefetch
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import kernel

# Unsigned indices spare Numba its check for negative ones, which is a third of a pass's time.
UnsignedArray = NDArray[np.uint32]

TOTAL_STRENGTH = 2**30  # so that every sum of strengths fits 32 bits


class Links(NamedTuple):
    """A symmetric CSR matrix of positive strengths, with nothing on its diagonal."""

    start: IntegerArray
    neighbour: UnsignedArray
    strength: UnsignedArray

    @classmethod
    def of(cls, graph: Graph) -> "Links":
        """Strengths are square roots of weights, so that a few heavy ties do not decide all."""
        start, neighbour, weight = graph.adjacency
        strength = np.ones(len(weight), np.uint32)
        if is_weighted(graph):
            # Single precision rounds away the last digits, which depend on the weights' unit.
            root = np.sqrt(np.divide(weight, weight.max(), np.empty(len(weight), np.float32)))
            root *= TOTAL_STRENGTH / root.sum(dtype=np.float64)
            strength += root.astype(np.uint32)
        return cls(start, neighbour.view(np.uint32), strength)

    @classmethod
    def empty(cls, vertices: int, arcs: int) -> "Links":
        """Room for a kernel to fill. Kernels write one arc ahead."""
        neighbour, strength = np.empty(arcs + 1, np.uint32), np.empty(arcs + 1, np.uint32)
        return cls(np.zeros(vertices + 1, np.int64), neighbour, strength)

    @property
    def vertex_count(self) -> int:
        return len(self.start) - 1

    @property
    def degrees(self) -> IntegerArray:
        return self.start[1:] - self.start[:-1]

    def volumes(self) -> FloatArray:
        """The summed strength of each vertex's links."""
        volume, is_linked = np.zeros(self.vertex_count), self.degrees > 0
        volume[is_linked] = np.add.reduceat(self.strength, self.start[:-1][is_linked], dtype="u4")
        return volume

    def where(self, is_kept: BoolArray) -> "Links":
        """The arcs that a mask keeps. It must treat both directions of a link alike."""
        kept = np.flatnonzero(is_kept)
        return Links(kept.searchsorted(self.start), self.neighbour[kept], self.strength[kept])

    def between(self, group: IndexArray) -> "Links":
        """The links whose ends are in different groups, each with a strength of 1."""
        new = Links.empty(self.vertex_count, len(self.neighbour))
        _keep_between(self, group, new)
        return new._trimmed()

    def reordered(self, order: IndexArray) -> "Links":
        """The same links, with vertex `order[i]` as number i."""
        place = np.empty(len(order), np.uint32)
        place[order] = np.arange(len(order), dtype=np.uint32)
        new = Links.empty(len(order), len(self.neighbour))
        _reorder(self, order, place, new)
        return new._trimmed()

    def contracted(self, group: IndexArray) -> "Links":
        """One vertex for each group, with the summed strength of the links between groups."""
        members = Sets.of_labels(group)
        new = Links.empty(len(members.sizes), len(self.neighbour))
        _contract(self, group.view(np.uint32), members, np.zeros(new.vertex_count, np.uint32), new)
        return new._trimmed()

    def _trimmed(self) -> "Links":
        return Links(self.start, self.neighbour[: self.start[-1]], self.strength[: self.start[-1]])


def is_weighted(graph: Graph) -> bool:
    return graph.edge_count > 0 and graph.weight.min() < graph.weight.max()


@kernel(_nrt=False, no_cpython_wrapper=True, forceinline=True)
def _prefetch_rows(links: Links, order: IndexArray, turn: int) -> None:
    """Start to load the links of the vertices whose turn comes soon."""
    prefetch(links.start, order[min(turn + 8, len(order) - 1)])
    first = links.start[order[min(turn + 4, len(order) - 1)]]
    for arc in (first, first + 16):
        prefetch(links.neighbour, arc)
        prefetch(links.strength, arc)


@kernel(_nrt=False)
def _reorder(links: Links, order: IndexArray, place: UnsignedArray, new: Links) -> None:
    start, neighbour, strength = links
    arcs = np.uint64(0)
    for tail in range(len(order)):
        _prefetch_rows(links, order, tail)
        for arc in range(np.uint64(start[order[tail]]), np.uint64(start[order[tail] + 1])):
            new.neighbour[arcs], new.strength[arcs] = neighbour[arc], strength[arc]
            arcs += np.uint64(1)
        new.start[tail + 1] = arcs
    # In a loop of its own, many of these reads from all over memory are under way at once.
    for arc in range(arcs):
        new.neighbour[arc] = place[new.neighbour[arc]]


@kernel(_nrt=False)
def _keep_between(links: Links, group: IndexArray, new: Links) -> None:
    start, neighbour, _ = links
    arcs = np.uint64(0)
    for tail in range(len(group)):
        own = group[tail]
        for arc in range(np.uint64(start[tail]), np.uint64(start[tail + 1])):
            head = neighbour[arc]
            new.neighbour[arcs], new.strength[arcs] = head, 1
            arcs += np.uint64(group[head] != own)
        new.start[tail + 1] = arcs


@kernel(_nrt=False)
def _contract(
    links: Links, group: UnsignedArray, members: Sets, pull: UnsignedArray, new: Links
) -> None:
    start, neighbour, strength = links
    arcs = np.uint64(0)
    for tail in range(len(pull)):
        first = arcs
        pull[tail] = 1  # so that it does not become its own neighbour
        for entry in range(members.start[tail], members.start[tail + 1]):
            _prefetch_rows(links, members.vertex, entry)
            vertex = members.vertex[entry]
            for arc in range(np.uint64(start[vertex]), np.uint64(start[vertex + 1])):
                head = group[neighbour[arc]]
                before = pull[head]
                pull[head], new.neighbour[arcs] = before + strength[arc], head
                arcs += np.uint64(before == 0)
        for arc in range(first, arcs):
            head = new.neighbour[arc]
            new.strength[arc], pull[head] = pull[head], 0
        pull[tail], new.start[tail + 1] = 0, arcs
