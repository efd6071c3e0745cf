"""An order of the vertices that follows from the structure, so that ids decide nothing."""

import numpy as np

from explorer.community.connected import breadth_first
from explorer.community.hints import short_loop
from explorer.community.matrix import Matrix, UnsignedArray
from explorer.core.arrays import IndexArray
from explorer.core.kernels import kernel

SCRAMBLE = np.uint32(0x9E3779B1)
MOST_ROUNDS = 30
FEW = 1 / 5000  # of the vertices; a round that tells no more of them apart is the last


def structural_order(matrix: Matrix) -> IndexArray:
    """The vertices by a hash of their surroundings, which each round widens by one step."""
    count, distinct = matrix.vertex_count, 0
    hashes = matrix.volumes().astype(np.uint32)
    for _ in range(MOST_ROUNDS):
        scrambled = np.bitwise_xor(hashes * hashes * SCRAMBLE >> 7, hashes, dtype=np.uint32)
        _hash_neighbours(matrix, scrambled, hashes)
        ascending = np.sort(hashes)
        is_repeat = ascending[1:] == ascending[:-1]
        gained = count - int(np.count_nonzero(is_repeat)) - distinct
        distinct += gained
        if min(gained, count - distinct) <= FEW * distinct:
            break

    # Equal hashes mean symmetry, as of two like branches. Either may come first, but throughout.
    order = _by_hash(np.arange(count, dtype=np.int32), hashes)
    is_tied = np.zeros(count, bool)
    is_tied[1:] = is_repeat
    is_tied[:-1] |= is_repeat
    order[is_tied] = _by_hash(breadth_first(matrix, order[is_tied]), hashes)
    return order


def _by_hash(vertices: np.ndarray, hashes: UnsignedArray) -> np.ndarray:
    """A stable sort. Keys that hold their own places sort several times as fast as `argsort`."""
    keys = hashes.take(vertices).astype(np.int64) << 31 | np.arange(len(vertices))
    keys.sort()
    return vertices.take(keys & (2**31 - 1))


@kernel(_nrt=False)
def _hash_neighbours(matrix: Matrix, previous: UnsignedArray, hashes: UnsignedArray) -> None:
    start, neighbour, _ = matrix
    for vertex in range(len(hashes)):
        total = np.uint32(previous[vertex] * SCRAMBLE)
        for arc in range(np.uint64(start[vertex]), np.uint64(start[vertex + 1])):
            short_loop()
            total = np.uint32(total + previous[neighbour[arc]])
        hashes[vertex] = total * SCRAMBLE
