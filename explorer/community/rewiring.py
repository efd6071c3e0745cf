"""The test that a network as a whole divides: its modularity beside that of rewired copies."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.community.evidence import has_two_sides
from explorer.community.matrix import UNWEIGHTED, Matrix, UnsignedArray
from explorer.community.modularity import partitions_of
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.progress import Progress

MANY_COMMUNITIES, MANY_MEMBERS = 10, 1000  # more than a few rings in noise
FEWEST_EDGES, MOST_EDGES = 10, 50_000  # that are rewired; more would delay the picture
OWN_RUNS, FEWEST_COPIES, MOST_COPIES = 2, 3, 20
LEAST_SPREAD = 0.005  # of the modularity; a smaller difference tells nothing of groups
SWAPS = 2  # of each edge, on average
MOST_ROUNDS = 12  # in a dense network, few swaps succeed


def divides_beyond_chance(
    matrix: Matrix, side: FloatArray, found: Sets, is_core: BoolArray, progress: Progress
) -> bool:
    """Whether the vertices that are in none of the communities `found` have groups too."""
    is_member = np.zeros(matrix.vertex_count, bool)
    is_member[found.vertex] = True
    counts = (matrix.degrees > 0) & ~is_core
    share = is_member[counts].mean() if counts.any() else 0
    are_many = len(found.sizes) >= MANY_COMMUNITIES and is_member.sum() >= MANY_MEMBERS
    if share > (1 / 10 if are_many else 1 / 2):
        return True
    if len(matrix.neighbour) > 2 * MOST_EDGES:
        return False

    # Edges among members are left out, so that a few rings do not vouch for the noise around them.
    tail, head = np.arange(matrix.vertex_count).repeat(matrix.degrees), matrix.neighbour
    is_two_mode = has_two_sides(side)
    is_kept = side[tail] == 0 if is_two_mode else tail < head
    is_kept &= ~(is_member[tail] & is_member[head])
    ends = np.stack([tail[is_kept], head[is_kept]])
    if ends.shape[1] < FEWEST_EDGES:
        return False
    random = np.random.default_rng(0)

    def modularity(ends: IntegerArray, strength: UnsignedArray = UNWEIGHTED) -> float:
        copy = Matrix.of_edges(ends, strength, matrix.vertex_count).beyond_chance(is_two_mode)
        turns = random.permutation(copy.vertex_count).astype(np.int32)
        levels = partitions_of(copy, turns, progress)
        return max(np.subtract(levels.inside, levels.by_chance))

    # Where a quarter of the vertices are in communities, the rest is less likely to be noise.
    deviations = 2.5 if share > 1 / 4 else 3.5
    rewired = partial(_rewired, ends, is_two_mode, random)
    if _stands_out(lambda: modularity(ends), lambda: modularity(rewired()), deviations):
        return True
    if not matrix.is_weighted:
        return False
    strength = matrix.strength[is_kept]
    weighted = partial(modularity, ends)
    return _stands_out(
        lambda: weighted(strength), lambda: weighted(random.permutation(strength)), deviations
    )


def _stands_out(own: Callable[[], float], copy: Callable[[], float], deviations: float) -> bool:
    """Whether `own` lies so many standard deviations above the copies. A clear case needs few."""
    observed = np.mean([own() for _ in range(OWN_RUNS)])
    copies = [copy() for _ in range(FEWEST_COPIES - 1)]
    while True:
        copies.append(copy())
        mean = np.mean(copies)
        spread = max(np.std(copies, ddof=1), LEAST_SPREAD * abs(mean))
        doubt = (MOST_COPIES / len(copies)) ** 1.5  # at 1, one of the two answers is given
        if observed - mean <= deviations * spread / doubt:
            return False
        if observed - mean >= deviations * spread * doubt:
            return True


def _rewired(ends: IntegerArray, is_two_mode: bool, random: np.random.Generator) -> IntegerArray:
    """Other edges with the same degrees: pairs of edges swap heads, unless that repeats a pair."""
    count, swaps = ends.shape[1], 0
    half = count // 2
    for _ in range(MOST_ROUNDS):
        ends = ends.take(random.permutation(count), axis=1)
        if not is_two_mode:
            ends = np.where(random.random(count) < 0.5, ends, ends[::-1])
        new = np.stack([ends[0, : 2 * half], np.roll(ends[1, : 2 * half], half)])
        both = np.hstack([new, ends])
        keys = both.min(axis=0) << 32 | both.max(axis=0)
        _, pair, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        is_new = (repeats[pair[: 2 * half]] == 1) & (new[0] != new[1])
        swapped = np.flatnonzero(is_new & np.roll(is_new, half))
        ends[1, swapped] = new[1, swapped]
        if (swaps := swaps + len(swapped)) >= SWAPS * count:
            break
    return ends
