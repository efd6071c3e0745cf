"""One layout for dense and sparse affinities, so that every kernel is written once."""

import math
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel

# No kernel here allocates, so none needs reference counts, and those that only other kernels
# call need no Python wrapper. Both would cost compile time, and the counts also run time.
IN_PLACE = {"_nrt": False, "no_cpython_wrapper": True}
VECTORISED = {**IN_PLACE, "fastmath": {"reassoc", "nsz"}}

MOST_PIVOTED = 1000  # the largest asymmetric game that is solved exactly


class Matrix(NamedTuple):
    """Row j holds what vertex j pays to the others, which is column j of A. The diagonal is 0.

    Sparse rows are in CSR form. Dense rows have an entry for every vertex and no `neighbour`.
    """

    start: IntegerArray
    neighbour: IndexArray
    weight: FloatArray
    dense: bool

    def row(self, vertex: int) -> tuple[IntegerArray, FloatArray]:
        """The vertex's neighbours and weights, for use outside kernels."""
        arcs = slice(self.start[vertex], self.start[vertex + 1])
        places = np.flatnonzero(self.weight[arcs])
        neighbours = places if self.dense else self.neighbour[arcs][places].astype(np.int64)
        return neighbours, self.weight[arcs][places]


class Scratch(NamedTuple):
    """Space for one game at a time. Only the part in use ever takes memory."""

    matrix: Matrix
    vectors: FloatArray
    tableau: FloatArray


class Game(NamedTuple):
    """The payoffs B = A − αI among a few vertices, scaled so that the largest in size is 1."""

    matrix: Matrix
    alpha: float
    vectors: FloatArray  # working space; each row is at least as long as the game


def scratch_for(matrix: Matrix) -> Scratch:
    start, neighbour, weight, dense = matrix
    copy = Matrix(np.empty_like(start), np.empty_like(neighbour), np.empty_like(weight), dense)
    pivoted = min(len(start), MOST_PIVOTED)
    return Scratch(copy, np.empty((5, len(start))), np.empty((pivoted + 2, pivoted)))


def degrees(count: int, u: IndexArray, v: IndexArray) -> IndexArray:
    degree = np.zeros(count, np.int32)
    _count_ends(u, v, degree)
    return degree


@kernel(_nrt=False)
def _count_ends(u: IndexArray, v: IndexArray, degree: IndexArray) -> None:
    for edge in range(len(u)):
        degree[np.uint32(u[edge])] += 1
        degree[np.uint32(v[edge])] += 1


@kernel(**VECTORISED)
def dot(left: FloatArray, right: FloatArray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@kernel(**VECTORISED)
def normalise(share: FloatArray) -> None:
    total = 0.0
    for i in range(len(share)):
        total += share[i]
    for i in range(len(share)):
        share[i] /= total


@kernel(**IN_PLACE)
def irregular(i: int) -> float:
    """Fixed numbers between −1 and 1 that share no symmetry with any graph."""
    return math.sin((i + 1.0) * (i + 1.0))


@kernel(**IN_PLACE)
def head_of(matrix: Matrix, vertex: int, arc: int) -> int:
    return arc - matrix.start[vertex] if matrix.dense else matrix.neighbour[arc]


@kernel(**IN_PLACE)
def weight_between(matrix: Matrix, vertex: int, other: int) -> float:
    """One entry of a row, found by bisection so that a hub's row need not be read."""
    low, size = matrix.start[vertex], matrix.start[vertex + 1] - matrix.start[vertex]
    if matrix.dense:
        return matrix.weight[low + other]
    while size > 1:
        half = size // 2
        low += half if matrix.neighbour[low + half] <= other else 0
        size -= half
    return matrix.weight[low] if size and matrix.neighbour[low] == other else 0.0


@kernel(**IN_PLACE)
def add_row(matrix: Matrix, vertex: int, factor: float, total: FloatArray) -> None:
    begin, end = matrix.start[vertex], matrix.start[vertex + 1]
    row = matrix.weight[begin:end]
    if matrix.dense:
        for i in range(len(row)):
            total[i] += factor * row[i]
    else:
        heads = matrix.neighbour[begin:end]
        for i in range(len(row)):
            total[np.uint32(heads[i])] += factor * row[i]


@kernel(_nrt=False)
def add_rows(matrix: Matrix, members: IntegerArray, share: FloatArray, total: FloatArray) -> None:
    """Add to `total` what the members pay to every vertex."""
    for i in range(len(members)):
        add_row(matrix, members[i], share[i], total)


@kernel(**IN_PLACE)
def dot_row(matrix: Matrix, vertex: int, vector: FloatArray) -> float:
    begin, end = matrix.start[vertex], matrix.start[vertex + 1]
    row = matrix.weight[begin:end]
    if matrix.dense:
        return dot(row, vector)
    heads, total = matrix.neighbour[begin:end], 0.0
    for i in range(len(row)):
        total += row[i] * vector[np.uint32(heads[i])]
    return total


@kernel(**IN_PLACE)
def pay(game: Game, share: FloatArray, payoff: FloatArray) -> float:
    """Set `payoff` to Bx and return the mean payoff xᵀBx."""
    for i in range(len(share)):
        payoff[i] = -game.alpha * share[i]
    for i in range(len(share)):
        if share[i] != 0:
            add_row(game.matrix, i, share[i], payoff)
    return dot(share, payoff)


@kernel(**IN_PLACE)
def is_long_row(matrix: Matrix, vertex: int, wanted: int) -> bool:
    """Whether looking up `wanted` entries is quicker than reading the row."""
    return matrix.dense or matrix.start[vertex + 1] - matrix.start[vertex] > 12 * wanted


@kernel(**IN_PLACE)
def game_among(
    matrix: Matrix, members: IntegerArray, alpha: float, place: IndexArray, scratch: Scratch
) -> Game:
    """The game restricted to `members`. `place` is all −1 before and after."""
    start, neighbour, weight, _ = scratch.matrix
    size = len(members)
    for i in range(size):
        place[members[i]] = i
    arcs = 0
    for i in range(size):
        vertex, start[i] = members[i], arcs
        if matrix.dense:
            row, copy = matrix.weight[matrix.start[vertex] :], weight[arcs:]
            for j in range(size):
                copy[j] = row[np.uint32(members[j])]
            arcs += size
        elif is_long_row(matrix, vertex, size):
            for j in range(size):
                found = weight_between(matrix, vertex, members[j])
                if found > 0:
                    neighbour[arcs], weight[arcs] = j, found
                    arcs += 1
        else:
            for arc in range(matrix.start[vertex], matrix.start[vertex + 1]):
                if place[matrix.neighbour[arc]] >= 0:
                    neighbour[arcs], weight[arcs] = place[matrix.neighbour[arc]], matrix.weight[arc]
                    arcs += 1
    start[size] = arcs
    for i in range(size):
        place[members[i]] = -1
    return Game(scratch.matrix, _scale_to_one(weight[:arcs], alpha), scratch.vectors)


@kernel(**IN_PLACE, fastmath={"nnan", "nsz"})
def _scale_to_one(weight: FloatArray, alpha: float) -> float:
    unit = max(alpha, 5e-324)
    for arc in range(len(weight)):
        unit = weight[arc] if weight[arc] > unit else unit
    for arc in range(len(weight)):
        weight[arc] /= unit
    return alpha / unit
