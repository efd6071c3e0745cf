"""Cheap guesses at the best sets of a two-mode graph, which decide where the dynamics start.

A biclique of a and b vertices has the mean payoff of about 1/2 − α(1/a + 1/b)/4, so the best one
has the largest ab/(a + b). From a single edge, the dynamics would end in the star of a hub.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.dominant.matrix import IN_PLACE, Matrix, weight_between

# The entries that may be read to compare seeds. A full peeling gets more than a first few sets.
BUDGET, BUDGET_PER_SET = 40_000_000, 2000


class Biclique(NamedTuple):
    """Working space, with an entry per vertex."""

    own: IndexArray  # the members on the seed's side, in the order of their joining
    opposite: IndexArray  # the members on the other side; those who leave move to the back
    candidates: IndexArray
    common: IndexArray  # how many of the `opposite` a vertex is adjacent to; 0 between seeds


def disjoint_bicliques(
    matrix: Matrix, is_second: BoolArray, most_sets: int, stop: BoolArray
) -> IndexArray:
    """Each vertex's label. The bicliques have at least two vertices a side, the best come first."""
    count, degree = len(is_second), np.diff(matrix.start)
    # A seed reads its neighbours' rows, so it is cheaper on the side that has the hubs.
    wedges = np.bincount(is_second, degree.astype(np.float64) ** 2, minlength=2)
    seeds = np.flatnonzero((is_second == wedges.argmax()) & (degree > 1))
    labels, merit = np.zeros(count, np.int32), np.zeros(count)
    space = Biclique(*np.zeros((4, count), np.int32))
    budget = BUDGET + BUDGET_PER_SET * most_sets
    # The first visit only rates the seeds, by falling degree. The second labels, the best first.
    for priority, wanted in ((degree, 0), (merit, most_sets)):
        seeds = seeds[priority[seeds] > 0]
        seeds = seeds[np.argsort(-priority[seeds], kind="stable")]
        _visit(matrix, seeds, space, merit, labels, wanted, budget, stop)
    return labels


@kernel(_nrt=False)
def _visit(
    matrix: Matrix,
    seeds: IntegerArray,
    space: Biclique,
    merit: FloatArray,
    labels: IndexArray,
    wanted: int,
    budget: int,
    stop: BoolArray,
) -> None:
    """Note each seed's `merit`, and label up to `wanted` bicliques."""
    sets, work = 0, 0
    for seed in seeds:
        if work > budget or stop[0] or 0 < wanted == sets:
            return
        if labels[seed]:
            continue
        own, opposite, used = _grow(matrix, seed, space, labels)
        merit[seed], work = own * opposite / max(own + opposite, 1), work + used
        if own and wanted:
            sets += 1
            for i in range(own):
                labels[space.own[i]] = sets
            for i in range(opposite):
                labels[space.opposite[i]] = sets


@kernel(**IN_PLACE)
def _grow(matrix: Matrix, seed: int, space: Biclique, labels: IndexArray) -> tuple[int, int, int]:
    """From the seed's star, add the vertex that keeps most of the opposite side, again and again.

    Returns the sizes of the two sides at their best, and the work done.
    """
    start, neighbour = matrix.start, matrix.neighbour
    own, opposite, candidates, common = space
    width, count, work = 0, 0, 0
    for other in neighbour[start[seed] : start[seed + 1]]:
        if labels[other] == 0:
            opposite[width], width = other, width + 1
            work += 8 + 2 * (start[other + 1] - start[other])
            for vertex in neighbour[start[other] : start[other + 1]]:
                if labels[vertex] == 0 and vertex != seed:
                    candidates[count] = vertex
                    count += common[vertex] == 0
                    common[vertex] += 1
    own[0], size, best, best_size, best_width = seed, 1, 0.0, 0, 0
    while True:
        partner, kept = 0, 0
        for vertex in candidates[:count]:
            if common[vertex] <= max(best, 1.0):  # it cannot beat the best: ab/(a + b) < b
                common[vertex] = 0
                continue
            candidates[kept] = vertex
            partner = kept if common[vertex] > common[candidates[partner]] else partner
            kept += 1
        if kept == 0:
            return best_size, best_width, work
        own[size], count, work = candidates[partner], kept, work + count + width
        common[own[size]] = 0
        for i in range(width - 1, -1, -1):
            other = opposite[i]
            if weight_between(matrix, own[size], other) == 0:
                width -= 1
                opposite[i], opposite[width] = opposite[width], other
                for vertex in neighbour[start[other] : start[other + 1]]:
                    common[vertex] -= common[vertex] > 0
        size += 1
        if size * width / (size + width) > best:
            best, best_size, best_width = size * width / (size + width), size, width
