"""Where the next set's dynamics start: at the most cohesive clique in sight, or at a vector."""

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import FloatArray, IndexArray
from explorer.core.kernels import kernel
from explorer.dominant.cliques import (
    NO_PARTNER,
    Clique,
    ceiling,
    count_common,
    grow_clique,
    list_neighbours,
)
from explorer.dominant.invasion import SearchState, spread
from explorer.dominant.matrix import IN_PLACE, Matrix, normalise
from explorer.dominant.validation import Settings

# The entries that may be read to compare seeds, which keeps peeling near-linear on any graph.
BUDGET, BUDGET_PER_VERTEX = 40_000_000, 4000
THOROUGH = 10_000_000  # until so many are read, cliques grow by common neighbours, not by degree

# The seeds wait in a tournament tree: a binary tree in which each node holds the best key below it.
# Keys have single precision, so that values which differ only by rounding tie. The lowest vertex
# wins a tie. A vertex with the key 0 is out.
Tournament = NDArray[np.float32]
LEAST_KEY = float(np.finfo(np.float32).tiny)


def empty_tournament(count: int) -> Tournament:
    return np.zeros(2 << max(count - 1, 1).bit_length(), np.float32)


@kernel(**IN_PLACE)
def as_key(value: float) -> float:
    """The key of a vertex that is still in, however small its value."""
    return np.float64(np.float32(max(value, LEAST_KEY)))


@kernel(**IN_PLACE)
def set_key(tree: Tournament, vertex: int, key: float) -> None:
    node, best = len(tree) // 2 + vertex, np.float32(key)
    while node and tree[node] != best:
        tree[node] = best
        best = max(best, tree[node ^ 1])
        node //= 2


@kernel(**IN_PLACE)
def winner(tree: Tournament) -> int:
    node, leaves = 1, len(tree) // 2
    while node < leaves:
        node = 2 * node + (tree[2 * node] < tree[node])
    return node - leaves


@kernel(**IN_PLACE)
def best_clique(
    matrix: Matrix,
    largest: float,
    state: SearchState,
    seeds: Tournament,
    degree: IndexArray,
    work: int,
) -> tuple[Clique, int]:
    """Try the seeds with the highest keys, until a clique reaches the highest key. Adds to `work`.

    A seed's key starts as an upper bound. If its clique falls short, the clique's cohesiveness
    becomes its key. Once half of the remaining budget is spent, the best clique so far has to do.
    """
    deadline = (work + BUDGET + BUDGET_PER_VERTEX * len(degree)) // 2
    leader, lead = -1, -1.0
    while True:
        hurried = work >= deadline or state.stop[0]
        seed = leader if hurried and leader >= 0 else winner(seeds)
        count = list_neighbours(matrix, largest, state, seed)
        work += matrix.start[seed + 1] - matrix.start[seed]
        wanted = 0 if hurried or count == 0 else seeds[1]
        reached = ceiling(state, count)
        if as_key(reached) >= wanted:
            rank = degree
            if work < THOROUGH:
                work, rank = work + count_common(matrix, state, count), state.common
            clique = grow_clique(matrix, largest, state, rank, seed, NO_PARTNER, count)
            work, reached = work + clique.work, clique.cohesiveness
            if as_key(reached) >= wanted:
                return clique, work
            if reached > lead:
                leader, lead = seed, reached
        set_key(seeds, seed, as_key(reached))


@kernel(**IN_PLACE)
def given_start(
    matrix: Matrix, settings: Settings, state: SearchState, start: FloatArray, seed: int
) -> int:
    """Spread `start` over what remains: with the repair, over the seed's component only."""
    members = state.members
    members[0], size = seed, 1
    if list_neighbours(matrix, settings.largest, state, seed) == 0:
        return size
    if settings.repair:
        size = spread(matrix, state, int(size), len(start))
    else:
        size = 0
        for vertex in range(len(start)):
            members[size] = vertex
            size += state.remaining[vertex]
    for i in range(size):
        state.share[i] = start[members[i]] if start[seed] > 0 else 1.0
    normalise(state.share[:size])
    return size
