"""The division of the whole network into groups, which gives nearly everyone a community."""

import math
from itertools import islice

import numpy as np
from scipy.special import xlogy

from explorer.community.evidence import LEAST_RING_SHARE, possible_pairs
from explorer.community.matrix import Matrix
from explorer.community.modularity import Partitions, local_moving
from explorer.community.refinement import LEAST_SIZE, Candidates
from explorer.community.selection import NEAR_COPY
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray
from explorer.progress import Progress

LEAST_RESOLUTION = 0.5
LABEL_COST = 1.5  # times what it takes to write the labels down; at 1, subgroups often win
MOST_FRINGE_DENSITY = 1.5  # edges for each further member of a group that a ring may leave out
MOST_BY_CHANCE = 0.75  # above it, one group is nearly the whole network


def best_division(matrix: Matrix, partitions: Partitions, progress: Progress) -> Sets:
    """The level of the partitions that describes the network best, with each vertex moved anew.

    The edges and the result number the vertices by their places in `partitions.order`.
    """
    edges, tied = len(matrix.neighbour) / 2, int(np.count_nonzero(matrix.degrees))

    def worth(level: int) -> float:
        """The log-likelihood ratio of a planted partition against chance, less its labels' cost."""
        inside, chance = partitions.inside[level], partitions.by_chance[level]
        if not 0 < chance < min(MOST_BY_CHANCE, inside):
            return -math.inf
        gain = xlogy(inside, inside / chance) + xlogy(1 - inside, (1 - inside) / (1 - chance))
        sizes = partitions.sizes[level]
        return edges * gain - LABEL_COST * (tied * math.log(tied) - xlogy(sizes, sizes).sum())

    levels = sum(resolution >= LEAST_RESOLUTION for resolution in partitions.resolutions)
    level, volume = max(range(levels), key=worth), matrix.volumes()
    start = next(islice(partitions.labels(), level, None)).take(partitions.order)
    chance = partitions.resolutions[level] / (volume.sum() or 1)
    groups = Sets.of_labels(local_moving(matrix, volume, chance, progress, start))
    return groups.take(groups.sizes >= LEAST_SIZE)


def reconcile(
    found: Candidates, groups: Candidates, side: FloatArray
) -> tuple[BoolArray, BoolArray]:
    """Of the sets `found` and then the division's `groups`: which are listed, and which colour.

    Every group does both, and replaces a near copy. But a ring that outscores its group, and ends
    sharply there, gets a colour of its own. If it is most of the group, it replaces that. A set
    that lies mostly in no group gets a colour too.
    """
    sets, count = found.sets, len(found.score)
    main, shared = _main_groups(sets, groups.sets, len(side))
    number = np.flatnonzero((2 * shared > sets.sizes) & (main < len(groups.score)))
    group, is_outside = main[number], (2 * shared > sets.sizes) & (main == len(groups.score))
    shared = shared[number]
    size, group_size = sets.sizes[number], groups.sets.sizes[group]
    edges, group_edges = found.edges[number], groups.edges[group]
    is_copy = shared >= NEAR_COPY * (size + group_size - shared)

    fringe_density = np.minimum(edges / size / 2, MOST_FRINGE_DENSITY)
    falls_off = group_edges - edges <= fringe_density * (group_size - size)
    is_ring = np.where(size <= group_size, falls_off, is_copy & (shared == group_size))
    is_ring &= edges >= LEAST_RING_SHARE * possible_pairs(sets, side)[number]
    is_ring &= found.score[number] > groups.score[group]
    is_listed = np.ones(count + len(groups.score), bool)
    is_listed[count + group[is_ring & (2 * shared > group_size)]] = False

    # A loose group does not replace a set that passes the test.
    is_listed[number[is_copy & is_listed[count + group] & (groups.score[group] > 0)]] = False
    is_coloured = np.append(is_outside, np.ones(len(groups.score), bool))
    is_coloured[number[is_ring]] = True
    return is_listed, is_coloured


def _main_groups(sets: Sets, groups: Sets, vertices: int) -> tuple[np.ndarray, ...]:
    """The group that has most of each set, if one does, and how many members they share.

    The vertices in no group count as one more.
    """
    group_of = np.full(vertices, len(groups.sizes))
    group_of[groups.vertex] = groups.owner
    # Sorted by group, a set has any majority in its middle.
    keys = sets.owner << 32 | group_of.take(sets.vertex)
    keys.sort()
    middle = keys[sets.start[:-1] + sets.sizes // 2]
    shared = keys.searchsorted(middle, "right") - keys.searchsorted(middle)
    return middle & 0xFFFFFFFF, shared
