"""The peeling loop: find a dominant set, remove it, and repeat while an edge is left."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.dominant.cliques import TIE, ceiling
from explorer.dominant.equilibrium import Outcome, settle
from explorer.dominant.invasion import SearchState, add_invaders, spread
from explorer.dominant.matrix import IN_PLACE, Matrix, Scratch, head_of, normalise
from explorer.dominant.seeding import Tournament, as_key, best_clique, given_start, set_key, winner
from explorer.dominant.validation import Settings


class Peeled(NamedTuple):
    """The first two have an entry per vertex, the others one per set."""

    labels: IndexArray
    share: FloatArray
    cohesiveness: FloatArray
    iterations: IntegerArray
    converged: BoolArray

    @classmethod
    def empty(cls, count: int, sets: int) -> "Peeled":
        per_set = np.zeros(sets), np.zeros(sets, np.int64), np.zeros(sets, np.bool_)
        return cls(np.zeros(count, np.int32), np.zeros(count), *per_set)

    def reordered(self, order: IntegerArray) -> "Peeled":
        """The sets with these indices, labelled in this order."""
        label = np.zeros(len(self.converged) + 1, np.int32)
        label[order + 1] = np.arange(1, len(order) + 1)
        per_set = self.cohesiveness[order], self.iterations[order], self.converged[order]
        return Peeled(label[self.labels], self.share, *per_set)


class Replay(NamedTuple):
    """Earlier sets or guesses, to start from before any new seed. A set's largest share leads."""

    sets: Peeled
    members: IntegerArray  # those of the set with the index i are members[start[i]:start[i + 1]]
    start: IntegerArray

    @classmethod
    def of(cls, sets: Peeled) -> "Replay":
        members = np.flatnonzero(sets.labels)
        labels = sets.labels[members]
        start = np.cumsum(np.bincount(labels, minlength=1))
        return cls(
            sets, members[np.lexsort((-sets.share[members].astype(np.float32), labels))], start
        )


@kernel(_nrt=False)
def enter_seeds(
    matrix: Matrix,
    largest: float,
    is_two_mode: bool,
    state: SearchState,
    start: FloatArray,
    seeds: Tournament,
    degree: IndexArray,
) -> None:
    """Give each vertex with a neighbour its key. An empty `start` means neighbourhoods."""
    for vertex in range(len(degree)):
        row, count = matrix.weight[matrix.start[vertex] : matrix.start[vertex + 1]], 0
        for i in range(len(row)):
            state.gain[i] = row[i] / largest
            count += row[i] > 0
        degree[vertex] = count
        if count == 0:
            continue
        if len(start):
            key = start[vertex]
        elif is_two_mode:  # there is no triangle, so the best clique is the heaviest pair
            key = 0.0
            for i in range(len(row)):
                key = max(key, state.gain[i] / 2)
        else:
            key = ceiling(state, len(row))
        set_key(seeds, vertex, as_key(key))


@kernel(_nrt=False)
def peel(
    matrix: Matrix,
    settings: Settings,
    state: SearchState,
    scratch: Scratch,
    start: FloatArray,
    seeds: Tournament,
    degree: IndexArray,
    replay: Replay,
    result: Peeled,
) -> int:
    """Fill the result, as far as it has room, and return the number of sets."""
    sets, replayed, work = 0, 0, 0
    while seeds[1] > 0 and sets < len(result.converged) and not state.stop[0]:
        at_rest, spent = False, 0
        if replayed < len(replay.start) - 1:
            size, at_rest = _recall(matrix, replay, int(replayed), state)
            spent, replayed = replay.sets.iterations[replayed], replayed + 1
            if size == 0:
                continue
        elif len(start):
            size = given_start(matrix, settings, state, start, winner(seeds))
        else:
            clique, work = best_clique(matrix, settings.largest, state, seeds, degree, int(work))
            size = clique.size
            # Equal shares on a clique of equal weights leave the dynamics nothing to do.
            even = size == 2 or clique.cohesiveness >= 1 - 1 / size - TIE
            at_rest = even and settings.symmetric and settings.threshold < 1 / size
        if size == 1:  # the seed has nobody left to pay
            set_key(seeds, state.members[0], 0.0)
            continue
        players, cohesiveness = add_invaders(matrix, settings, state, size) if at_rest else (0, 0.0)
        outcome = Outcome(size, cohesiveness, 0, True)
        if players != size:
            outcome = settle(matrix, settings, state, scratch, size)
        if outcome.cohesiveness > 0:
            _record(result, int(sets), state, outcome, spent)
            sets += 1
        for vertex in state.members[: outcome.size]:
            state.remaining[vertex] = False
            _leave(matrix, settings.symmetric, vertex, seeds, degree)
    return sets


@kernel(**IN_PLACE)
def _leave(
    matrix: Matrix, symmetric: bool, vertex: int, seeds: Tournament, degree: IndexArray
) -> None:
    """Take a vertex out of the seeds, and out of its neighbours' degrees."""
    set_key(seeds, vertex, 0.0)
    begin, end = matrix.start[vertex], matrix.start[vertex + 1]
    if matrix.dense:
        row = matrix.weight[begin:end]
        for other in range(len(row)):
            degree[other] -= row[other] > 0
        return
    for other in matrix.neighbour[begin:end]:
        degree[other] -= 1
        if degree[other] == 0 and symmetric:  # which spares trying it as a seed
            set_key(seeds, other, 0.0)


@kernel(**IN_PLACE)
def _recall(matrix: Matrix, replay: Replay, index: int, state: SearchState) -> tuple[int, bool]:
    """Put an earlier set into the state. Returns its size, and whether it is at rest.

    A set that has lost members may have fallen apart. Only its leading member's part goes on.
    """
    former, left = replay.members[replay.start[index] : replay.start[index + 1]], 0
    members, share, unvisited_share = state.members, state.share, state.payoff
    for vertex in former:
        members[left], share[left] = vertex, replay.sets.share[vertex]
        left += state.remaining[vertex]
    if left == len(former) or left == 0:
        return left, replay.sets.converged[index]

    for i in range(1, left):
        unvisited_share[members[i]] = share[i]
    visited, size = 0, 1
    while visited < size < left:
        vertex = members[visited]
        visited += 1
        for arc in range(matrix.start[vertex], matrix.start[vertex + 1]):
            head = head_of(matrix, vertex, arc)
            if unvisited_share[head] > 0 and matrix.weight[arc] > 0:
                members[size], share[size], unvisited_share[head] = head, unvisited_share[head], 0.0
                size += 1
    for vertex in former:
        unvisited_share[vertex] = 0.0
    if size == 1:  # it starts anew among its neighbours
        size = spread(matrix, state, int(size), 2)
        for i in range(size):
            share[i] = 1.0
    normalise(share[:size])
    return size, False


@kernel(**IN_PLACE)
def _record(result: Peeled, index: int, state: SearchState, outcome: Outcome, spent: int) -> None:
    for i in range(outcome.size):
        result.labels[state.members[i]], result.share[state.members[i]] = index + 1, state.share[i]
    result.cohesiveness[index], result.converged[index] = outcome.cohesiveness, outcome.converged
    result.iterations[index] = spent + outcome.iterations
