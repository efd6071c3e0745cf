"""Which set lies in which."""

import numpy as np

from explorer.community.matrix import UnsignedArray
from explorer.community.sets import Sets
from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.kernels import kernel

HOLDS = 0.8  # a set lies in another that has this share of its members


def parents(sets: Sets) -> IndexArray:
    """For each set, the smallest larger one that it lies in, counted from 1; or 0."""
    count, slots = len(sets.sizes), np.bincount(sets.vertex)
    first = (slots.cumsum() - slots).astype(np.uint32)
    parent, holder = np.zeros(count, np.int32), np.empty(len(sets.vertex), np.uint32)
    shared, met = np.zeros((2, count + 1), np.uint32)
    by_size = np.argsort(-sets.sizes, kind="stable")
    _find_parents(sets, by_size, first, first.copy(), holder, shared, met, parent)
    return parent


@kernel(_nrt=False)
def _find_parents(
    sets: Sets,
    by_size: IntegerArray,
    first: UnsignedArray,
    end: UnsignedArray,
    holder: UnsignedArray,
    shared: UnsignedArray,
    met: UnsignedArray,
    parent: IndexArray,
) -> None:
    """`holder[first[v] : end[v]]` lists the larger sets that hold v, by their turns."""
    start = sets.start
    for place in range(len(by_size)):
        number, found = by_size[place], np.uint64(0)
        for entry in range(np.uint64(start[number]), np.uint64(start[number + 1])):
            vertex = np.uint32(sets.vertex[entry])
            for slot in range(np.uint64(first[vertex]), np.uint64(end[vertex])):
                other = holder[slot]
                before = shared[other]
                shared[other], met[found] = before + 1, other
                found += np.uint64(before == 0)
            holder[end[vertex]] = place
            end[vertex] += 1
        size, latest = start[number + 1] - start[number], -1
        for i in range(found):
            other = by_size[met[i]]
            is_larger = start[other + 1] - start[other] > size
            if shared[met[i]] >= HOLDS * size and is_larger and met[i] > latest:
                parent[number], latest = other + 1, met[i]
            shared[met[i]] = 0
