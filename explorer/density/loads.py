"""Loads as fractions, ranked into levels without rounding or overflow."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel

REMEMBERED = 4096  # a power of two


class Loads(NamedTuple):
    """Each vertex's load is `total / size`."""

    total: IntegerArray
    size: IndexArray


def rank_loads(loads: Loads) -> tuple[IndexArray, FloatArray]:
    """Each vertex's level, and each level's load."""
    kind, example = np.empty((2, len(loads.total)), np.int32)
    example = example[: _skip_repeats(loads, kind, example, np.zeros(REMEMBERED, np.int32))]
    total, size = loads.total[example], loads.size[example]
    # Sizes are below 2³¹, so distinct fractions differ within 62 binary places.
    whole, rest = np.divmod(total, size)
    high_places, rest = np.divmod(rest << 31, size)
    fractions, fraction = np.unique(high_places << 31 | (rest << 31) // size, return_inverse=True)
    # A load times the number of vertices fits, and there are no more fractions than vertices.
    distinct, rank = np.unique(-(whole * len(fractions) + fraction), return_inverse=True)
    load = np.empty(len(distinct))
    load[rank] = total / size
    return (rank + 1).astype(np.int32)[kind], load


@kernel
def _skip_repeats(loads: Loads, kind: IndexArray, example: IndexArray, recent: IndexArray) -> int:
    """Number the kinds of load, to spare sorting them all. A few repeats may go unnoticed."""
    total, size = loads
    example[0], count = 0, 1
    for vertex in range(len(total)):
        slot = (61 * total[vertex] + size[vertex]) & (REMEMBERED - 1)
        known = example[recent[slot]]
        if total[known] != total[vertex] or size[known] != size[vertex]:
            recent[slot], example[count] = count, vertex
            count += 1
        kind[vertex] = recent[slot]
    return count
