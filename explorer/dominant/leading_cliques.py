"""The first few sets of a very large graph with equal weights, in a few passes over its edges.

Large cliques lie among the vertices of highest degree, so only those are searched. Outsiders that
are adjacent to a whole clique are then let in, until each clique is maximal in the whole graph.
"""

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray
from explorer.core.kernels import kernel
from explorer.dominant.largest_cliques import peel_largest_cliques
from explorer.dominant.matrix import degrees

SEARCHED_EDGES, SAMPLED_EDGES = 500_000, 20_000


def leading_cliques(
    count: int, u: IndexArray, v: IndexArray, wanted: int, stop: BoolArray
) -> tuple[IndexArray, int]:
    """Each vertex's label, and how many of the first cliques are proved to be largest ones.

    There are fewer than `wanted` if the searched part has no more, or is too hard.
    """
    degree = degrees(count, u, v)
    rank = degree + np.arange(count) / count  # all differ, even in a regular graph
    sample = np.random.default_rng(0).integers(len(u), size=SAMPLED_EDGES)
    lower_end = np.minimum(rank[u[sample]], rank[v[sample]])
    searched = rank >= np.quantile(lower_end, max(1 - SEARCHED_EDGES / len(u), 0))
    labels, finished = peel_largest_cliques(count, *_edges_at(searched, 2, u, v), wanted, stop)
    if not finished:
        return np.zeros_like(labels), 0
    # No clique with a vertex from outside is larger than that vertex's degree + 1.
    proved = int(np.count_nonzero(np.bincount(labels)[1:] > degree[~searched].max(initial=0)))
    searched, settled = labels > proved, np.where(labels > proved, 0, labels)
    while searched.any():
        near = _edges_at(searched, 1, u, v)
        inside = _edges_at(searched, 2, *near)
        labels, finished = peel_largest_cliques(count, *inside, wanted - proved, stop)
        if not finished:
            break
        invaders = _adjacent_to_a_whole_set(labels, *near, ~searched & (settled == 0))
        if not len(invaders):
            return np.where(labels > 0, labels + proved, settled), proved
        searched[invaders] = True
    return settled, proved


def _adjacent_to_a_whole_set(
    labels: IndexArray, u: IndexArray, v: IndexArray, is_outside: BoolArray
) -> IndexArray:
    sizes, tails, heads = np.bincount(labels), np.append(u, v), np.append(v, u)
    label = labels.take(tails)
    # An outsider needs as many edges into all sets as its set has members. Few have, so sort those.
    in_all = np.bincount(heads[label > 0], minlength=len(labels)).astype(np.int32) * is_outside
    leaving = np.flatnonzero(in_all.take(heads) >= sizes.take(label))
    leaving = leaving[label[leaving] > 0]
    pairs = heads[leaving].astype(np.int64) * len(sizes) + label[leaving]
    pairs, edges = np.unique(pairs, return_counts=True)
    return (pairs[edges == sizes[pairs % len(sizes)]] // len(sizes)).astype(np.int32)


def _edges_at(
    is_chosen: BoolArray, ends: int, u: IndexArray, v: IndexArray
) -> tuple[IndexArray, IndexArray]:
    """The edges with at least so many chosen ends."""
    kept_u, kept_v = np.empty_like(u), np.empty_like(v)
    kept = _copy_edges_at(is_chosen, ends, u, v, kept_u, kept_v)
    return kept_u[:kept], kept_v[:kept]


@kernel(_nrt=False)
def _copy_edges_at(
    is_chosen: BoolArray,
    ends: int,
    u: IndexArray,
    v: IndexArray,
    kept_u: IndexArray,
    kept_v: IndexArray,
) -> int:
    kept = 0
    for edge in range(len(u)):
        kept_u[np.uint64(kept)], kept_v[np.uint64(kept)] = u[edge], v[edge]
        kept += is_chosen[np.uint32(u[edge])] + is_chosen[np.uint32(v[edge])] >= ends
    return kept
