"""Many sets of vertices in two flat arrays, the form in which kernels exchange them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import IndexArray, IntegerArray


class Sets(NamedTuple):
    """Set i is `vertex[start[i] : start[i + 1]]`."""

    start: IntegerArray
    vertex: IndexArray

    @classmethod
    def of_sizes(cls, sizes: IntegerArray, vertex: np.ndarray) -> "Sets":
        return cls(np.append(0, np.cumsum(sizes, dtype=np.int64)), vertex.astype(np.int32))

    @classmethod
    def of_labels(cls, label: IndexArray) -> "Sets":
        """The groups of a partition."""
        return cls.of_sizes(np.bincount(label), np.argsort(label, kind="stable"))

    @classmethod
    def joined(cls, parts: Sequence["Sets"]) -> "Sets":
        sizes = np.concatenate([part.sizes for part in parts])
        return cls.of_sizes(sizes, np.concatenate([part.vertex for part in parts]))

    @property
    def sizes(self) -> IntegerArray:
        return np.diff(self.start)

    @property
    def owner(self) -> IntegerArray:
        """The set of each entry of `vertex`."""
        return np.repeat(np.arange(len(self.start) - 1), self.sizes)

    def totals(self, amount: np.ndarray) -> np.ndarray:
        """Each set's sum of an amount per vertex. No set may be empty."""
        return np.add.reduceat(amount[self.vertex], self.start[:-1])

    def take(self, chosen: np.ndarray) -> "Sets":
        """The sets that a mask or an array of their numbers picks."""
        sizes = self.sizes[chosen]
        shift = np.repeat(self.start[1:][chosen] - np.cumsum(sizes), sizes)
        return Sets.of_sizes(sizes, self.vertex[shift + np.arange(len(shift))])

    def ascending(self) -> "Sets":
        """The same sets, each with its vertices in ascending order."""
        return Sets(self.start, np.sort(self.owner << 32 | self.vertex).astype(np.int32))
