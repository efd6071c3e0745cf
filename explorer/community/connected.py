"""Breadth-first search inside sets of vertices."""

import numpy as np

from explorer.community.matrix import Matrix, UnsignedArray
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, IndexArray
from explorer.core.kernels import kernel


def largest_pieces(matrix: Matrix, sets: Sets) -> BoolArray:
    """Which entries of `sets.vertex` lie in the largest connected piece of their set."""
    return _searched(matrix, sets)[0]


def breadth_first(matrix: Matrix, vertices: IndexArray) -> UnsignedArray:
    """The vertices in the order in which a search along the edges among them meets them."""
    return _searched(matrix, Sets.of(vertices))[1][: len(vertices)]


def _searched(matrix: Matrix, sets: Sets) -> tuple[BoolArray, UnsignedArray]:
    is_kept, is_open = np.zeros(len(sets.vertex), bool), np.zeros(matrix.vertex_count, bool)
    queue = np.empty(matrix.vertex_count + 1, np.uint32)
    _mark_largest(matrix, sets, is_open, queue, is_kept)
    return is_kept, queue


@kernel(_nrt=False)
def _mark_largest(
    matrix: Matrix, sets: Sets, is_open: BoolArray, queue: UnsignedArray, is_kept: BoolArray
) -> None:
    start, neighbour, _ = matrix
    for number in range(len(sets.start) - 1):
        first, end = sets.start[number], sets.start[number + 1]
        for entry in range(first, end):
            is_open[sets.vertex[entry]] = True
        reached = largest_first = largest_end = 0
        for entry in range(first, end):
            if not is_open[sets.vertex[entry]]:
                continue
            queue[reached], is_open[sets.vertex[entry]] = sets.vertex[entry], False
            piece, turn, reached = reached, reached, reached + 1
            # In a dense set, the first few rows reach everyone.
            while turn < reached < end - first:
                for arc in range(np.uint64(start[queue[turn]]), np.uint64(start[queue[turn] + 1])):
                    head = neighbour[arc]
                    queue[np.uint64(reached)] = head
                    reached += is_open[head]
                    is_open[head] = False
                turn += 1
            if reached - piece > largest_end - largest_first:
                largest_first, largest_end = piece, reached
        for turn in range(largest_first, largest_end):
            is_open[queue[turn]] = True
        for entry in range(first, end):
            is_kept[entry], is_open[sets.vertex[entry]] = is_open[sets.vertex[entry]], False
