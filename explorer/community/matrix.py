"""A graph as the search sees it: whole-number strengths in place of weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.community.hints import prefetch, short_loop
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import kernel

# Unsigned indices spare Numba its check for negative ones, which is a third of a pass's time.
UnsignedArray = NDArray[np.uint32]

TOTAL_STRENGTH = 2**30  # so that every sum of strengths fits 32 bits
LEAST_KEPT = 0.05  # of the strength of an edge that chance explains
UNWEIGHTED = np.empty(0, np.uint32)


class Matrix(NamedTuple):
    """A symmetric CSR matrix of positive strengths, with nothing on its diagonal.

    If every strength is 1, none is stored.
    """

    start: IntegerArray
    neighbour: UnsignedArray
    strength: UnsignedArray

    @classmethod
    def of(cls, graph: Graph) -> "Matrix":
        """Takes the square roots of the strengths, so that a few heavy edges do not decide all."""
        start, neighbour, strength = graph.strength_adjacency
        if is_uniform(graph.strength):
            return cls(start, neighbour.view(np.uint32), UNWEIGHTED)
        # Single precision rounds away the last digits, which depend on the weights' unit.
        relative = np.divide(strength, strength.max(), np.empty(len(strength), np.float32))
        return cls(start, neighbour.view(np.uint32), _whole_numbers(np.sqrt(relative)))

    @classmethod
    def of_edges(cls, ends: IntegerArray, strength: UnsignedArray, vertices: int) -> "Matrix":
        """`ends` has a column for each edge."""
        arcs = Sets.of_labels(ends.ravel().astype(np.int32))
        start = np.pad(arcs.start, (0, vertices + 1 - len(arcs.start)), "edge")
        head = ends[::-1].astype(np.uint32).ravel()
        return cls(start, head, np.tile(strength, 2))._gathered(start, arcs.vertex)

    @property
    def vertex_count(self) -> int:
        return len(self.start) - 1

    @property
    def degrees(self) -> IntegerArray:
        return self.start[1:] - self.start[:-1]

    @property
    def is_weighted(self) -> bool:
        return len(self.strength) > 0

    def volumes(self) -> FloatArray:
        """The summed strength of each vertex's edges."""
        if not self.is_weighted:
            return self.degrees.astype(np.float64)
        volume, has_edges = np.zeros(self.vertex_count), self.degrees > 0
        volume[has_edges] = np.add.reduceat(self.strength, self.start[:-1][has_edges], dtype="u4")
        return volume

    def beyond_chance(self, is_two_mode: bool) -> "Matrix":
        """Each strength less what the volumes of its ends would give it by chance.

        That takes away what ties everybody to everybody, such as a mail to all staff.
        """
        if not self.is_weighted:
            return self
        volume = self.volumes()
        scaled = (volume * np.sqrt((1 + is_two_mode) / volume.sum())).astype(np.float32)
        strength = self.strength.astype(np.float32)
        excess = strength - scaled.repeat(self.degrees) * scaled.take(self.neighbour)
        return self._replace(strength=_whole_numbers(np.maximum(excess, LEAST_KEPT * strength)))

    def where(self, is_kept: BoolArray) -> "Matrix":
        """The arcs that a mask keeps. It must treat both directions of an edge alike."""
        kept = np.flatnonzero(is_kept)
        return self._gathered(kept.searchsorted(self.start), kept)

    def between(self, group: IndexArray) -> "Matrix":
        """The edges whose ends are in different groups, each with a strength of 1."""
        new = self._room(self.vertex_count)._replace(strength=UNWEIGHTED)
        _keep_between(self, group, new)
        return new._trimmed()

    def reordered(self, order: IndexArray) -> "Matrix":
        """The same edges, with vertex `order[i]` as number i. Neighbours ascend."""
        start, cursor = np.zeros(len(order) + 1, np.int64), np.empty(len(order), np.uint32)
        self.degrees.take(order).cumsum(out=start[1:])
        cursor[order] = start[:-1]
        new = Matrix(start, np.empty_like(self.neighbour), np.empty_like(self.strength))
        _reorder(self, order, cursor, new)
        return new

    def contracted(self, group: IndexArray) -> "Matrix":
        """One vertex for each group, with the summed strength of the edges between groups."""
        members = Sets.of_labels(group)
        new = self._room(len(members.sizes))
        _contract(self, group.view(np.uint32), members, np.zeros(new.vertex_count, np.uint32), new)
        return new._trimmed()

    def _gathered(self, start: IntegerArray, arcs: np.ndarray) -> "Matrix":
        strength = self.strength.take(arcs) if self.is_weighted else UNWEIGHTED
        return Matrix(start, self.neighbour.take(arcs), strength)

    def _room(self, vertices: int) -> "Matrix":
        """For a kernel to fill with at most these arcs. Kernels write one arc ahead."""
        neighbour, strength = np.empty((2, len(self.neighbour) + 1), np.uint32)
        return Matrix(np.zeros(vertices + 1, np.int64), neighbour, strength)

    def _trimmed(self) -> "Matrix":
        return Matrix(self.start, self.neighbour[: self.start[-1]], self.strength[: self.start[-1]])


def is_uniform(values: np.ndarray) -> bool:
    return not len(values) or bool(values[0] == values[-1] and values.min() == values.max())


def _whole_numbers(strength: np.ndarray) -> UnsignedArray:
    """Positive strengths of any unit, scaled to about `TOTAL_STRENGTH`."""
    scale = np.float32(TOTAL_STRENGTH / strength.sum(dtype=np.float64))
    return (strength * scale).astype(np.uint32) + np.uint32(1)


@kernel(_nrt=False, no_cpython_wrapper=True, forceinline=True)
def _prefetch_rows(matrix: Matrix, order: IndexArray, turn: int) -> None:
    """Start to load the edges of the vertices whose turn comes soon."""
    prefetch(matrix.start, order[min(turn + 8, len(order) - 1)])
    first = matrix.start[order[min(turn + 4, len(order) - 1)]]
    for arc in (first, first + 16):
        prefetch(matrix.neighbour, arc)
        prefetch(matrix.strength, arc)


@kernel(_nrt=False)
def _reorder(matrix: Matrix, order: IndexArray, cursor: UnsignedArray, new: Matrix) -> None:
    """Each vertex in turn adds itself to the rows of its neighbours."""
    start, neighbour, strength = matrix
    for head in range(len(order)):
        _prefetch_rows(matrix, order, head)
        for arc in range(np.uint64(start[order[head]]), np.uint64(start[order[head] + 1])):
            short_loop()
            slot = cursor[neighbour[arc]]
            new.neighbour[slot], cursor[neighbour[arc]] = head, slot + 1
            if len(strength):
                new.strength[slot] = strength[arc]


@kernel(_nrt=False)
def _keep_between(matrix: Matrix, group: IndexArray, new: Matrix) -> None:
    start, neighbour, _ = matrix
    arcs = np.uint64(0)
    for tail in range(len(group)):
        own = group[tail]
        for arc in range(np.uint64(start[tail]), np.uint64(start[tail + 1])):
            head = neighbour[arc]
            new.neighbour[arcs] = head
            arcs += np.uint64(group[head] != own)
        new.start[tail + 1] = arcs


@kernel(_nrt=False)
def _contract(
    matrix: Matrix, group: UnsignedArray, members: Sets, pull: UnsignedArray, new: Matrix
) -> None:
    start, neighbour, strength = matrix
    arcs = np.uint64(0)
    for tail in range(len(pull)):
        first = arcs
        pull[tail] = 1  # so that it does not become its own neighbour
        for entry in range(members.start[tail], members.start[tail + 1]):
            _prefetch_rows(matrix, members.vertex, entry)
            vertex = members.vertex[entry]
            for arc in range(np.uint64(start[vertex]), np.uint64(start[vertex + 1])):
                head = group[neighbour[arc]]
                before = pull[head]
                pull[head] = before + (strength[arc] if len(strength) else np.uint32(1))
                new.neighbour[arcs] = head
                arcs += np.uint64(before == 0)
        for arc in range(first, arcs):
            head = new.neighbour[arc]
            new.strength[arc], pull[head] = pull[head], 0
        pull[tail], new.start[tail + 1] = 0, arcs
