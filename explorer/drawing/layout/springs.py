"""The pull between vertices, in the form that all stages of the layout share."""

from typing import NamedTuple

import numpy as np

from explorer.community.matrix import TOTAL_STRENGTH, Matrix
from explorer.core.arrays import IndexArray, IntegerArray
from explorer.drawing.picture import SingleArray


class Springs(NamedTuple):
    """A symmetric CSR matrix of how strongly two vertices pull at each other."""

    start: IntegerArray
    neighbour: IndexArray
    strength: SingleArray

    @property
    def vertex_count(self) -> int:
        return len(self.start) - 1

    def volumes(self) -> SingleArray:
        """The summed strength of each vertex's springs, of which it must have at least one."""
        return np.add.reduceat(self.strength, self.start[:-1])

    def within(self, first: int, end: int) -> "Springs":
        """The springs of a run of vertices that has no spring to the others."""
        arcs = slice(self.start[first], self.start[end])
        start = self.start[first : end + 1] - arcs.start
        return Springs(start, self.neighbour[arcs] - np.int32(first), self.strength[arcs])

    def in_whole_units(self) -> tuple[Matrix, np.float32]:
        """The springs as the community search takes them, and the strength of one unit."""
        unit = np.float32(self.strength.sum(dtype=np.float64) / TOTAL_STRENGTH)
        strength = np.ceil(self.strength / unit).astype(np.uint32)
        return Matrix(self.start, self.neighbour.view(np.uint32), strength), unit

    def contracted(self, group: IndexArray) -> "Springs":
        """One vertex for each group, with the summed strength of the springs between groups."""
        matrix, unit = self.in_whole_units()
        start, neighbour, strength = matrix.contracted(group)
        return Springs(start, neighbour.view(np.int32), strength.astype(np.float32) * unit)
