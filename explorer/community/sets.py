"""Many sets of vertices in two flat arrays, the form in which kernels exchange them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel


class Sets(NamedTuple):
    """Set i is `vertex[start[i] : start[i + 1]]`."""

    start: IntegerArray
    vertex: IndexArray

    @classmethod
    def none(cls) -> "Sets":
        return cls(np.zeros(1, np.int64), np.empty(0, np.int32))

    @classmethod
    def of(cls, vertices: np.ndarray) -> "Sets":
        """One set alone."""
        return cls.of_sizes(np.array([len(vertices)]), vertices)

    @classmethod
    def of_sizes(cls, sizes: IntegerArray, vertex: np.ndarray) -> "Sets":
        start = np.zeros(len(sizes) + 1, np.int64)
        sizes.cumsum(out=start[1:])
        return cls(start, vertex.astype(np.int32, copy=False))

    @classmethod
    def of_runs(cls, source: IndexArray, first: IntegerArray, sizes: IntegerArray) -> "Sets":
        """Set i is the `sizes[i]` entries of `source` from `first[i]` on."""
        new = cls.of_sizes(sizes, np.empty(sizes.sum(), np.int32))
        _copy_runs(source, first, new)
        return new

    @classmethod
    def of_labels(cls, label: IndexArray) -> "Sets":
        """The groups of a partition."""
        return cls(np.arange(len(label) + 1), label).transposed()

    @classmethod
    def joined(cls, parts: Sequence["Sets"]) -> "Sets":
        sizes = np.concatenate([part.sizes for part in parts])
        return cls.of_sizes(sizes, np.concatenate([part.vertex for part in parts]))

    @property
    def sizes(self) -> IntegerArray:
        return self.start[1:] - self.start[:-1]

    @property
    def owner(self) -> IntegerArray:
        """The set of each entry of `vertex`."""
        return np.arange(len(self.start) - 1).repeat(self.sizes)

    def members(self, number: int) -> IndexArray:
        return self.vertex[self.start[number] : self.start[number + 1]]

    def totals(self, amount: np.ndarray) -> np.ndarray:
        """Each set's sum of an amount per vertex. No set may be empty."""
        return np.add.reduceat(amount.take(self.vertex), self.start[:-1])

    def take(self, chosen: np.ndarray) -> "Sets":
        """The sets that a mask or an array of their numbers picks."""
        first = self.start[:-1][chosen]
        return Sets.of_runs(self.vertex, first, self.start[1:][chosen] - first)

    def where(self, is_kept: BoolArray) -> "Sets":
        """The same sets with only the entries of `vertex` that a mask keeps."""
        kept = np.flatnonzero(is_kept)
        return Sets(kept.searchsorted(self.start), self.vertex.take(kept))

    def transposed(self) -> "Sets":
        """For each vertex, the sets that hold it, ascending. Done twice, it sorts each set."""
        new = Sets.of_sizes(np.bincount(self.vertex), np.empty_like(self.vertex))
        _transpose(self, new.start.copy(), new.vertex)
        return new


@kernel(_nrt=False)
def _copy_runs(source: IndexArray, first: IntegerArray, new: Sets) -> None:
    for number in range(len(first)):
        old = np.uint64(first[number])
        for entry in range(np.uint64(new.start[number]), np.uint64(new.start[number + 1])):
            new.vertex[entry] = source[old]
            old += np.uint64(1)


@kernel(_nrt=False)
def _transpose(sets: Sets, cursor: IntegerArray, holders: IndexArray) -> None:
    for number in range(len(sets.start) - 1):
        for entry in range(np.uint64(sets.start[number]), np.uint64(sets.start[number + 1])):
            vertex = np.uint32(sets.vertex[entry])
            holders[cursor[vertex]] = number
            cursor[vertex] += 1
