"""From many significant sets to a list in which each entry tells something new.

Three rules drop a set:

1. It is nearly a copy of a better set.
2. It lies in a better set, and does not stand out when that set is taken as the whole network.
3. Without the edges that other sets account for, it does not stand out in the network or in its
   parent; and either those are most of its edges, or one of its parts is clearly better.

None of them reads an edge: the members' numbers of edges inside each set are enough.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.community.evidence import MARGIN, evidence, log_choose
from explorer.community.matrix import UnsignedArray
from explorer.community.nesting import HOLDS
from explorer.community.refinement import Candidates, Layer
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.progress import Progress

NEAR_COPY = 0.75  # Jaccard index
MOST_MEMBERSHIPS = 6  # per vertex, on average


class Counts(NamedTuple):
    """What the tests need. All but `side` and `score` have a row for each layer."""

    inside: IndexArray  # each member's edges into its set
    degree: IndexArray
    whole: FloatArray  # the layer's numbers of edges and of tied vertices
    part: FloatArray  # the same for each set that has been let in
    side: FloatArray
    score: FloatArray


class Index(NamedTuple):
    """The sets that have been let in, and how they meet the one last looked up."""

    span: UnsignedArray  # each vertex's first slot, and the end of those in use
    slot: UnsignedArray  # a set, and the vertex's edges into it by layer
    is_kept: BoolArray
    met: UnsignedArray  # how many sets it meets, and then those
    shared: UnsignedArray  # with each set, the number of members
    share: FloatArray  # of a shared member's edges into each set, those that it accounts for
    named: FloatArray  # and the part of the cost of naming that member


def select(candidates: Candidates, layers: list[Layer], progress: Progress) -> Candidates:
    """The sets to list, best first."""
    sets, score, inside = candidates
    count, side = len(score), layers[0].side
    degree = np.array([layer.start[1:] - layer.start[:-1] for layer in layers], np.int32)
    whole = np.array([(len(layer.neighbour) / 2, layer.at_least[1]) for layer in layers])
    counts = Counts(inside, degree, whole, np.zeros((len(layers), count, 2)), side, score)

    slots = np.bincount(sets.vertex, minlength=len(side))
    span = (slots.cumsum() - slots).astype(np.uint32).repeat(2).reshape(-1, 2)
    slot = np.empty((len(sets.vertex), 1 + len(layers)), np.uint32)
    met, shared = np.zeros((2, count + 2), np.uint32)
    index = Index(span, slot, np.zeros(count, np.bool_), met, shared, *np.zeros((2, count)))
    ranked = candidates.ranking()
    members = np.empty((sets.sizes.max(initial=0), 3))
    room = (MOST_MEMBERSHIPS - 1) * len(side)  # the division needs the rest
    _select(sets, counts, ranked, room, index, members, np.zeros(count), progress.stop)
    progress.check()
    return candidates.take(ranked[index.is_kept[ranked]])


@kernel(_nrt=False)
def _select(
    sets: Sets,
    counts: Counts,
    ranked: IntegerArray,
    room: int,
    index: Index,
    members: FloatArray,
    added: FloatArray,
    stop: BoolArray,
) -> None:
    start, is_kept = sets.start, index.is_kept
    for number in ranked:
        if stop[0]:
            return
        holder, _, likeness = _look_up(sets, index, number)
        if likeness < NEAR_COPY and (
            holder < 0 or _stands_out_in(sets, counts, index, members, number, holder)
        ):
            is_kept[number] = True
            for entry in range(start[number], start[number + 1]):
                vertex = np.uint32(sets.vertex[entry])
                slot = index.span[vertex, 1]
                index.slot[slot, 0], index.span[vertex, 1] = number, slot + 1
                for layer in range(len(counts.whole)):
                    index.slot[slot, 1 + layer] = ties = counts.inside[layer, entry]
                    counts.part[layer, number, 0] += ties / 2
                    counts.part[layer, number, 1] += ties > 0

    # Worst first: of two sets that account for each other, the better one stays.
    excess = -room
    for number in ranked[::-1]:
        if is_kept[number] and not stop[0]:
            parent = _look_up(sets, index, number)[1]
            added[number] = _added_score(sets, counts, index, members, number, np.int64(-1))
            if parent >= 0 and 0 < added[number] != counts.score[number]:
                there = _added_score(sets, counts, index, members, number, parent)
                added[number] = min(added[number], there - MARGIN)
            is_kept[number] = added[number] > 0
            excess += is_kept[number] * (start[number + 1] - start[number])

    # A list that is too long loses the sets that add least for the root of their size.
    least = 0.1
    while excess > 0:
        for number in ranked[::-1]:
            size = start[number + 1] - start[number]
            if is_kept[number] and excess > 0 and not added[number] > least * math.sqrt(size):
                is_kept[number] = False
                excess -= size
        least *= 1.1


@kernel(_nrt=False, no_cpython_wrapper=True)
def _look_up(sets: Sets, index: Index, number: int) -> tuple[int, int, float]:
    """Count a set's members in every other set.

    Return the smallest kept set that holds it, the smallest larger one that does (−1 for none),
    and its highest Jaccard index with a set that has most of it.
    """
    start, shared, met = sets.start, index.shared, index.met
    for i in range(1, met[0] + 1):
        shared[met[i]] = 0
    found = np.uint64(1)
    for entry in range(np.uint64(start[number]), np.uint64(start[number + 1])):
        vertex = np.uint32(sets.vertex[entry])
        for slot in range(np.uint64(index.span[vertex, 0]), np.uint64(index.span[vertex, 1])):
            other = index.slot[slot, 0]
            before = shared[other]
            shared[other], met[found] = before + 1, other
            found += np.uint64(before == 0)
    met[0] = found - np.uint64(1)

    size, holder, parent, likeness = start[number + 1] - start[number], -1, -1, 0.0
    holder_size = parent_size = len(index.span) + 1
    for i in range(1, met[0] + 1):
        other = met[i]
        if shared[other] >= NEAR_COPY * size and index.is_kept[other] and other != number:
            other_size = start[other + 1] - start[other]
            likeness = max(likeness, shared[other] / (size + other_size - shared[other]))
            if shared[other] >= HOLDS * size and other_size < holder_size:
                holder, holder_size = other, other_size
            if shared[other] >= HOLDS * size and size < other_size < parent_size:
                parent, parent_size = other, other_size
    return holder, parent, likeness


@kernel(_nrt=False, no_cpython_wrapper=True)
def _stands_out_in(
    sets: Sets, counts: Counts, index: Index, members: FloatArray, number: int, holder: int
) -> bool:
    """The test for the part of a set that lies in `holder`, with that as the whole network."""
    # A ring with a fringe scores little more than the ring, which the degrees then give away.
    start = sets.start
    is_small = 2 * (start[number + 1] - start[number]) <= start[holder + 1] - start[holder]
    if is_small and 2 * counts.score[number] >= counts.score[holder]:
        return True
    for layer in range(len(counts.whole)):
        size = np.int64(0)
        for entry in range(sets.start[number], sets.start[number + 1]):
            vertex, degree = np.uint32(sets.vertex[entry]), 0
            for slot in range(np.uint64(index.span[vertex, 0]), np.uint64(index.span[vertex, 1])):
                degree += (index.slot[slot, 0] == holder) * np.int64(index.slot[slot, 1 + layer])
            members[size, 0], members[size, 1] = min(counts.inside[layer, entry], degree), degree
            members[size, 2] = counts.side[vertex]
            size += degree > 0
        total, vertices = counts.part[layer, holder, 0], counts.part[layer, holder, 1]
        if evidence(members, size, total, vertices) > log_choose(vertices, 1.0 * size):
            return True
    return False


@kernel(_nrt=False, no_cpython_wrapper=True)
def _added_score(
    sets: Sets,
    counts: Counts,
    index: Index,
    members: FloatArray,
    number: int,
    parent: int | np.int64,
) -> float:
    """A set's score, with no margin, on the edges that the sets just looked up leave open.

    The `parent` is taken as the whole network, unless it is −1. A set whose edges are mostly its
    own keeps the score that it has.
    """
    first, size = sets.start[number], sets.start[number + 1] - sets.start[number]
    largest_share = best_part = 0.0
    for i in range(1, index.met[0] + 1):
        other = index.met[i]
        shared, other_size = index.shared[other], sets.start[other + 1] - sets.start[other]
        explains = index.is_kept[other] and (shared < HOLDS * size or other_size < size)
        index.share[other] = explains * (shared - 1) / (other_size - 1)
        index.named[other] = index.share[other] * (1 - 1 / shared)
        largest_share = max(largest_share, index.share[other])
        best_part = max(best_part, (index.share[other] >= HOLDS) * counts.score[other])
    if largest_share == 0:
        return counts.score[number]

    added = 0.0
    for layer in range(len(counts.whole)):
        pieces = volume = open_volume = inner = 0.0
        tied = np.int64(0)
        for entry in range(first, first + size):
            vertex, explained, named = np.uint32(sets.vertex[entry]), 0.0, 0.0
            degree = counts.degree[layer, vertex] * (parent < 0)
            for slot in range(np.uint64(index.span[vertex, 0]), np.uint64(index.span[vertex, 1])):
                other = index.slot[slot, 0]
                degree += (other == parent) * np.int64(index.slot[slot, 1 + layer])
                explained = max(explained, index.share[other] * index.slot[slot, 1 + layer])
                named = max(named, index.named[other])
            ties = min(counts.inside[layer, entry], degree)
            explained = min(explained, ties)
            members[tied, 0], members[tied, 1] = ties - explained, degree - explained
            members[tied, 2] = counts.side[vertex]
            volume += degree
            inner += ties
            open_volume += degree - explained
            pieces += (1 - named) * (degree > 0)
            tied += degree > 0
        # Elsewhere, the same share of the edges is taken to be open. A set is named by its pieces.
        host = counts.whole[layer] if parent < 0 else counts.part[layer, parent]
        total, vertices = host[0] * open_volume / volume, host[1]
        naming = log_choose(vertices, 1.0 * tied) * pieces / tied
        if tied > 0:
            added = max(added, evidence(members, tied, total, vertices) + MARGIN - naming)
        has_own_ties = layer == 0 and volume - open_volume < inner / 2
        if has_own_ties and best_part < counts.score[number] + MARGIN:
            return counts.score[number]
    return added
