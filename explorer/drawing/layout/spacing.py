"""The guarantee that no two vertices are closer than one unit."""

import math

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.drawing.picture import SingleArray

CLEARANCE = 1.01  # a little over 1, which rounding must not undo when components are moved
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def separate(position: SingleArray, bounds: IntegerArray, stop: BoolArray) -> SingleArray:
    """Within each run between `bounds`, move each vertex in turn to a free spot nearby."""
    # The grid wraps around, so that its size does not depend on the drawing's.
    side = 2 ** math.ceil(math.log2(2 * np.diff(bounds).max()) / 2)
    last, previous = np.full((side, side), -1, np.int32), np.empty(len(position), np.int32)
    _separate(position, np.repeat(bounds[:-1], np.diff(bounds)), last, previous, stop)
    return position


@kernel(_nrt=False)
def _separate(
    position: SingleArray,
    first: IntegerArray,
    last: IndexArray,
    previous: IndexArray,
    stop: BoolArray,
) -> None:
    """Each cell heads a joined list of its vertices. Those before a run's `first` do not count."""
    wrap = len(last) - 1
    for vertex in range(len(position)):
        if stop[0]:
            return
        reach, angle, free = 0.0, float(vertex), False
        while not free:
            x = position[vertex, 0] + reach * math.cos(angle)
            y = position[vertex, 1] + reach * math.sin(angle)
            column, row = math.floor(x / CLEARANCE), math.floor(y / CLEARANCE)
            # The spiral widens geometrically, so that it soon leaves a crowd of any size.
            reach, angle, free = reach * 1.03 + 0.02, angle + GOLDEN_ANGLE, True
            for around in range(9):
                other = last[(column + around // 3 - 1) & wrap, (row + around % 3 - 1) & wrap]
                while other >= first[vertex] and free:
                    dx, dy = position[other, 0] - x, position[other, 1] - y
                    free = not dx * dx + dy * dy < CLEARANCE**2
                    other = previous[other]
        position[vertex, 0], position[vertex, 1] = x, y
        previous[vertex] = last[column & wrap, row & wrap]
        last[column & wrap, row & wrap] = vertex
