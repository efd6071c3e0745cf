"""Which search finds the sets, and how they come to be labelled best first."""

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.dominant.bicliques import disjoint_bicliques
from explorer.dominant.invasion import initial_state
from explorer.dominant.largest_cliques import peel_largest_cliques
from explorer.dominant.leading_cliques import leading_cliques
from explorer.dominant.matrix import scratch_for
from explorer.dominant.peeling import Peeled, Replay, enter_seeds, peel
from explorer.dominant.seeding import empty_tournament
from explorer.dominant.validation import ROUNDING, Affinities, Settings, has_equal_weights
from explorer.progress import Progress

MOST_LISTED = 20_000_000  # a matrix with more entries than this is not copied into a list of edges
LARGE_EDGES, FEW_SETS = 2_000_000, 1000  # so few sets are sought only among the best connected
MOST_ROUNDS = 100


def find_sets(
    affinities: Affinities,
    settings: Settings,
    start: FloatArray,
    most_sets: int,
    progress: Progress,
) -> tuple[Peeled, int]:
    """The sets, and how many of the first are proved to be the best of what remained."""
    sides, count, stop = affinities.sides, affinities.vertex_count, progress.stop
    first, proved = Peeled.empty(count, 0), 0
    if not len(start) and _sets_are_cliques(affinities, settings):
        labels, proved, finished = _cliques(count, *affinities.edges(), most_sets, stop)
        progress.check()
        first = _with_equal_shares(labels, affinities.largest, converged=True)
        if finished:
            return first, proved
    elif not len(start) and settings.alpha > 0 and sides:
        labels = disjoint_bicliques(affinities.matrix, sides.is_second, most_sets, stop)
        first = _with_equal_shares(labels, affinities.largest, converged=False)
    return _peel_in_rounds(affinities, settings, start, first, most_sets, progress), proved


def _sets_are_cliques(affinities: Affinities, settings: Settings) -> bool:
    source = affinities.source
    return (
        settings.symmetric
        and settings.alpha == settings.threshold == 0
        and has_equal_weights(source)
        and (isinstance(source, Graph) or int(np.count_nonzero(source.weight)) <= MOST_LISTED)
    )


def _cliques(
    count: int, u: IndexArray, v: IndexArray, most_sets: int, stop: BoolArray
) -> tuple[IndexArray, int, bool]:
    """The labels, how many cliques are proved, and whether the peeling is finished."""
    if len(u) > LARGE_EDGES and most_sets <= FEW_SETS:
        labels, proved = leading_cliques(count, u, v, most_sets, stop)
        if labels.max() == most_sets:
            return labels, proved, True
    labels, finished = peel_largest_cliques(count, u, v, most_sets, stop)
    return labels, int(labels.max(initial=0)), finished


def _with_equal_shares(labels: IndexArray, weight: float, converged: bool) -> Peeled:
    sizes = np.bincount(labels, minlength=1)[1:]
    share, cohesiveness = np.append(0, 1 / sizes)[labels], weight * (1 - 1 / sizes)
    return Peeled(labels, share, cohesiveness, np.zeros_like(sizes), np.full(len(sizes), converged))


def _peel_in_rounds(
    affinities: Affinities,
    settings: Settings,
    start: FloatArray,
    sets: Peeled,
    most_sets: int,
    progress: Progress,
) -> Peeled:
    """Peel `sets` and then the rest. While a later set beats an earlier one, sort and peel again.

    Sorting alone would not do: members of the sets that one overtakes may be able to invade it.
    It takes them in during the next round, which only raises its payoff.
    """
    matrix, count = affinities.matrix, affinities.vertex_count
    state, scratch = initial_state(count, progress.stop), scratch_for(matrix)
    seeds, degree = empty_tournament(count), np.zeros(count, np.int32)
    enter_seeds(matrix, settings.largest, affinities.sides is not None, state, start, seeds, degree)
    for _ in range(MOST_ROUNDS):
        state.remaining[:] = True
        replay, sets = Replay.of(sets), Peeled.empty(count, most_sets)
        found = peel(
            matrix, settings, state, scratch, start, seeds.copy(), degree.copy(), replay, sets
        )
        progress.check()
        if len(start) or not settings.symmetric:
            return sets.reordered(np.arange(found))
        order = _best_first(sets, found, settings.alpha)
        sets = sets.reordered(order)
        are_equilibria = settings.repair and settings.threshold == 0 and sets.converged.all()
        if (np.diff(order) > 0).all() or not are_equilibria:
            break
    if settings.alpha == 0:  # among equally cohesive sets, rounding must not show as a rise
        np.minimum.accumulate(sets.cohesiveness, out=sets.cohesiveness)
    return sets


def _best_first(sets: Peeled, found: int, alpha: float) -> IntegerArray:
    """The sets' indices by mean payoff. Those that differ only by rounding keep their order."""
    penalty = alpha * np.bincount(sets.labels, sets.share**2, minlength=1)[1:]
    payoff, scale = sets.cohesiveness[:found] - penalty, sets.cohesiveness[:found] + penalty
    order = np.argsort(-payoff, kind="stable")
    steps_down = -np.diff(payoff[order], prepend=np.inf) > ROUNDING * scale[order]
    return order[np.lexsort((order, np.cumsum(steps_down)))]
