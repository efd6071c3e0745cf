"""Loads as fractions, ranked into levels without rounding or overflow."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.core.sorting import sort_keys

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
    fraction = _ranks(high_places << 31 | (rest << 31) // size)
    # A load times the number of vertices fits, and there are no more fractions than vertices.
    rank = _ranks(whole * (int(fraction.max()) + 1) + fraction)
    level = rank.max() + 1 - rank
    load = np.empty(level.max())
    load[level - 1] = total / size
    return level.take(kind), load


def _ranks(keys: IntegerArray) -> IndexArray:
    """For each key, how many distinct keys are smaller."""
    ascending, order = sort_keys(keys)
    rank = np.zeros(len(keys), np.int32)
    rank[order[1:]] = np.cumsum(ascending[1:] != ascending[:-1])
    return rank


@kernel(_nrt=False)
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
