"""Checking a set against all remaining vertices, and letting in those that would do better."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.dominant.matrix import IN_PLACE, Game, Matrix, add_rows, dot, head_of, pay
from explorer.dominant.validation import Settings


class SearchState(NamedTuple):
    """Who is still in play, and working space with an entry per vertex.

    The set under study is at the front of `members` and `share`. Between calls `place` is all −1
    and `payoff` all 0, so that no step costs more than the neighbourhood that it looks at.
    """

    remaining: BoolArray
    members: IntegerArray
    share: FloatArray
    place: IndexArray
    payoff: FloatArray
    outsiders: IntegerArray
    gain: FloatArray  # what each of the `outsiders` would get
    common: IndexArray  # how many neighbours a vertex shares with the seed
    stop: BoolArray


def initial_state(count: int, stop: BoolArray) -> SearchState:
    members, outsiders = np.empty(count, np.int64), np.empty(count, np.int64)
    place = np.full(count, -1, np.int32)
    share, payoff, gain = (np.zeros(count) for _ in range(3))
    return SearchState(
        np.ones(count, np.bool_), members, share, place, payoff, outsiders, gain, place.copy(), stop
    )


@kernel(**IN_PLACE)
def drop_losers(state: SearchState, size: int) -> int:
    kept = 0
    for i in range(size):
        if state.share[i] > 0:
            state.members[kept], state.share[kept] = state.members[i], state.share[i]
            kept += 1
    return kept


@kernel(**IN_PLACE)
def spread(matrix: Matrix, state: SearchState, size: int, wanted: int) -> int:
    """Append remaining vertices breadth first, with no share, until there are `wanted`."""
    members, place = state.members, state.place
    for i in range(size):
        place[members[i]] = i
    visited = 0
    while visited < size < wanted:
        vertex = members[visited]
        visited += 1
        for arc in range(matrix.start[vertex], matrix.start[vertex + 1]):
            head = head_of(matrix, vertex, arc)
            if state.remaining[head] and place[head] < 0 and matrix.weight[arc] > 0:
                members[size], state.share[size], place[head] = head, 0.0, size
                size += 1
    for i in range(size):
        place[members[i]] = -1
    return size


@kernel(**IN_PLACE)
def add_invaders(
    matrix: Matrix, settings: Settings, state: SearchState, size: int
) -> tuple[int, float]:
    """Append the outsiders whose payoff beats the mean. Returns the new size, and xᵀAx."""
    members, share, payoff = state.members[:size], state.share[:size], state.payoff
    add_rows(matrix, members, share, payoff)
    cohesiveness = 0.0
    for i in range(size):
        cohesiveness += share[i] * payoff[members[i]]
        payoff[members[i]] = 0.0
    penalty = settings.alpha * dot(share, share)
    bar = max(cohesiveness - penalty + settings.tolerance * (cohesiveness + penalty), 0.0)
    found = 0
    for vertex in members[:1] if matrix.dense else members:  # one dense row names every vertex
        for arc in range(matrix.start[vertex], matrix.start[vertex + 1]):
            head = head_of(matrix, vertex, arc)
            if payoff[head] > bar and state.remaining[head]:
                state.outsiders[found], state.gain[found] = head, payoff[head]
                found += 1
            payoff[head] = 0.0
    found = _keep_strongest(state, int(found), size + 16)
    for i in range(found):
        state.members[size + i], state.share[size + i] = state.outsiders[i], 0.0
    if found and cohesiveness < penalty:
        # The mean is negative, so even vertices with no edge into the set beat it. Doubling the
        # set at once is much quicker than adding one ring of neighbours in each round.
        return spread(matrix, state, size + found, 2 * size), cohesiveness
    return size + found, cohesiveness


@kernel(**IN_PLACE)
def _keep_strongest(state: SearchState, count: int, wanted: int) -> int:
    """Drop the outsiders below their average until about `wanted` are left, or all tie."""
    while count > wanted:
        average, kept = 0.0, 0
        for i in range(count):
            average += state.gain[i] / count
        for i in range(count):
            if state.gain[i] >= average * (1 - 1e-6):
                state.outsiders[kept], state.gain[kept] = state.outsiders[i], state.gain[i]
                kept += 1
        if kept == count:
            break
        count = kept
    return count


@kernel(**IN_PLACE)
def admit(game: Game, share: FloatArray) -> None:
    """Give shares to the vertices that have none and beat the mean, which replicators never do.

    This is an infection step whose invader is their mixture, weighted by their advantage.
    """
    size = len(share)
    payoff, direction = game.vectors[0, :size], game.vectors[1, :size]
    mean, total = pay(game, share, payoff), 0.0
    for i in range(size):
        direction[i] = max(payoff[i] - mean, 0.0) if share[i] == 0 else 0.0
        total += direction[i]
    if total == 0:
        return
    for i in range(size):
        direction[i] = direction[i] / total - share[i]
    slope = dot(direction, payoff)
    curvature = pay(game, direction, payoff)
    length = min(-slope / curvature, 0.5) if curvature < 0 else 0.5
    for i in range(size):
        share[i] += length * direction[i]
