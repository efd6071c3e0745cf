"""Disjoint sets of vertices (union-find). A set's root is its lowest vertex."""

import numpy as np

from explorer.density.edges import UnsignedArray
from explorer.kernels import kernel


def singletons(count: int) -> UnsignedArray:
    """Each vertex links to a lower one of its set, and the root to itself."""
    return np.arange(count, dtype=np.uint32)


@kernel
def root_of(link: UnsignedArray, vertex: np.uint32) -> np.uint32:
    while link[vertex] != vertex:
        link[vertex] = link[link[vertex]]
        vertex = link[vertex]
    return vertex


@kernel
def unite(link: UnsignedArray, one: np.uint32, other: np.uint32) -> int:
    """Join two vertices' sets. Return the root that is one no longer, or -1 if they were one."""
    one, other = root_of(link, one), root_of(link, other)
    if one == other:
        return -1
    link[max(one, other)] = min(one, other)
    return int(max(one, other))
