"""Cheap guesses at the best set around a vertex, which decide where the dynamics start."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import IndexArray
from explorer.core.kernels import kernel
from explorer.dominant.invasion import SearchState
from explorer.dominant.matrix import (
    IN_PLACE,
    VECTORISED,
    Matrix,
    head_of,
    is_long_row,
    weight_between,
)

TIE = 1e-12  # sums that differ by less, relatively, differ by rounding
NO_PARTNER = -1


class Clique(NamedTuple):
    """The first `size` of the state's members, with equal shares. The seed comes first."""

    size: int
    cohesiveness: float  # in units of the largest affinity
    work: int


@kernel(**IN_PLACE)
def list_neighbours(matrix: Matrix, largest: float, state: SearchState, seed: int) -> int:
    """Make the seed's remaining neighbours the `outsiders`, with their weights as `gain`."""
    count, remaining, outsiders, gain = 0, state.remaining, state.outsiders, state.gain
    for arc in range(matrix.start[seed], matrix.start[seed + 1]):
        head, weight = head_of(matrix, seed, arc), matrix.weight[arc]
        outsiders[count], gain[count] = head, weight / largest
        count += remaining[head] & (weight > 0)
    return count


@kernel(**VECTORISED)
def ceiling(state: SearchState, count: int) -> float:
    """An upper bound on the cohesiveness of a set whose centroid has the weights in `gain`.

    Cohesiveness is the centroid's payoff, and no member has a larger share than the centroid. So
    it is at most the sum of the k heaviest weights ÷ (k + 1), for some k. The loop finds the best
    k, which takes exactly the weights above the bound.
    """
    bound, gain = 0.0, state.gain[:count]
    while True:
        total, heavier = 0.0, 0
        for i in range(len(gain)):
            total += gain[i] if gain[i] > bound else 0.0
            heavier += gain[i] > bound
        if total / (heavier + 1) <= bound:
            return bound
        bound = total / (heavier + 1)


@kernel(**IN_PLACE)
def count_common(matrix: Matrix, state: SearchState, count: int) -> int:
    """Note how many of the `outsiders` each of them is adjacent to. Returns the work done."""
    outsiders, place, work = state.outsiders, state.place, 0
    for i in range(count):
        place[outsiders[i]] = i
    for i in range(count):
        vertex, shared = outsiders[i], 0
        for arc in range(matrix.start[vertex], matrix.start[vertex + 1]):
            shared += (place[head_of(matrix, vertex, arc)] >= 0) & (matrix.weight[arc] > 0)
        state.common[vertex] = shared
        work += matrix.start[vertex + 1] - matrix.start[vertex]
    for i in range(count):
        place[outsiders[i]] = -1
    return work


@kernel(**IN_PLACE)
def grow_clique(
    matrix: Matrix,
    largest: float,
    state: SearchState,
    rank: IndexArray,
    seed: int,
    partner: int,
    count: int,
) -> Clique:
    """Add the common neighbour with the heaviest edges, while that raises the cohesiveness.

    The `partner` joins first. Among equals, the one of higher `rank` joins.
    """
    outsiders, gain = state.outsiders, state.gain
    state.members[0] = seed
    size, total, work = 1, 0.0, 0
    while count:
        best = 0
        for i in range(1, count):
            if gain[i] > gain[best] * (1 + TIE) or (
                gain[i] >= gain[best] * (1 - TIE) and rank[outsiders[i]] > rank[outsiders[best]]
            ):
                best = i
        if size == 1 and partner != NO_PARTNER:
            for i in range(count):
                best = i if outsiders[i] == partner else best
        vertex, added = outsiders[best], gain[best]
        if (total + 2 * added) / ((size + 1) * (size + 1)) < total / (size * size) * (1 + TIE):
            break
        state.members[size] = vertex
        size, total = size + 1, total + 2 * added
        count, used = _keep_adjacent(matrix, largest, state, vertex, count)
        work += used
    for i in range(size):
        state.share[i] = 1 / size
    return Clique(size, total / (size * size), work)


@kernel(**IN_PLACE)
def _keep_adjacent(
    matrix: Matrix, largest: float, state: SearchState, vertex: int, count: int
) -> tuple[int, int]:
    """Keep the `outsiders` adjacent to `vertex`, and add that edge to their `gain`."""
    outsiders, gain, row = state.outsiders, state.gain, state.payoff
    look_up, begin = is_long_row(matrix, vertex, count), matrix.start[vertex]
    end, kept = begin if look_up else matrix.start[vertex + 1], 0
    for arc in range(begin, end):
        row[np.uint32(matrix.neighbour[arc])] = matrix.weight[arc]
    for i in range(count):
        other = outsiders[i]
        weight = weight_between(matrix, vertex, other) if look_up else row[other]
        outsiders[kept], gain[kept] = other, gain[i] + weight / largest
        kept += weight > 0
    for arc in range(begin, end):
        row[np.uint32(matrix.neighbour[arc])] = 0.0
    return kept, 4 * count + end - begin
