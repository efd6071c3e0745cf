"""The peeling loop: find a dominant set, remove it, and repeat while an edge is left."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.dominant.cliques import TIE, ceiling, list_neighbours
from explorer.dominant.equilibrium import Outcome, settle
from explorer.dominant.invasion import SearchState, add_invaders
from explorer.dominant.matrix import IN_PLACE, Matrix, Scratch, head_of
from explorer.dominant.seeding import Tournament, as_key, best_clique, given_start, set_key, winner
from explorer.dominant.validation import Settings
from explorer.kernels import kernel

SAME_SHARE = 1e-7


class PeelResult(NamedTuple):
    """The first two have an entry per vertex, the others one per set that there is room for."""

    labels: IndexArray
    share: FloatArray
    cohesiveness: FloatArray
    centroids: IndexArray
    iterations: IntegerArray
    converged: BoolArray


def empty_result(count: int, most_sets: int) -> PeelResult:
    return PeelResult(
        labels=np.zeros(count, np.int32),
        share=np.zeros(count),
        cohesiveness=np.zeros(most_sets),
        centroids=np.zeros(most_sets, np.int32),
        iterations=np.zeros(most_sets, np.int64),
        converged=np.zeros(most_sets, np.bool_),
    )


@kernel(_nrt=False)
def peel(
    matrix: Matrix,
    settings: Settings,
    state: SearchState,
    scratch: Scratch,
    start: FloatArray,
    seeds: Tournament,
    degree: IndexArray,
    result: PeelResult,
) -> int:
    """Fill the result and return the number of sets. An empty `start` means neighbourhoods."""
    for vertex in range(len(degree)):
        degree[vertex] = count = list_neighbours(matrix, settings.largest, state, vertex)
        if count:
            key = start[vertex] if len(start) else ceiling(state, count)
            set_key(seeds, vertex, as_key(key))
    sets, work = 0, 0
    while seeds[1] > 0 and sets < len(result.centroids) and not state.stop[0]:
        if len(start):
            size, even = given_start(matrix, settings, state, start, winner(seeds)), False
        else:
            clique, work = best_clique(matrix, settings.largest, state, seeds, degree, int(work))
            size = clique.size
            even = size == 2 or clique.cohesiveness >= 1 - 1 / size - TIE
        if size == 1:  # the seed has nobody left to pay
            set_key(seeds, state.members[0], 0.0)
            continue
        # Equal shares on a clique of equal weights leave the dynamics nothing to do.
        players, cohesiveness = 0, 0.0
        if even and settings.symmetric and settings.threshold < 1 / size:
            players, cohesiveness = add_invaders(matrix, settings, state, size)
        outcome = Outcome(size, cohesiveness, 0, True)
        if players != size:
            outcome = settle(matrix, settings, state, scratch, size)
        if outcome.cohesiveness > 0:
            _record(result, int(sets), state, outcome)
            sets += 1
        for i in range(outcome.size):
            vertex = state.members[i]
            state.remaining[vertex] = False
            set_key(seeds, vertex, 0.0)
            for arc in range(matrix.start[vertex], matrix.start[vertex + 1]):
                head = head_of(matrix, vertex, arc)
                degree[head] -= matrix.weight[arc] > 0
                if degree[head] == 0 and settings.symmetric:
                    set_key(seeds, head, 0.0)
    return sets


@kernel(**IN_PLACE)
def _record(result: PeelResult, index: int, state: SearchState, outcome: Outcome) -> None:
    top, centroid = 0.0, len(result.labels)
    for i in range(outcome.size):
        result.labels[state.members[i]], result.share[state.members[i]] = index + 1, state.share[i]
        top = max(top, state.share[i])
    for i in range(outcome.size):
        if state.share[i] >= top * (1 - SAME_SHARE):
            centroid = min(centroid, state.members[i])
    result.cohesiveness[index], result.centroids[index] = outcome.cohesiveness, centroid
    result.iterations[index], result.converged[index] = outcome.iterations, outcome.converged
