"""Disjoint sets of vertices (union-find). A set's root is its lowest vertex."""

import numpy as np

from explorer.core.arrays import IndexArray
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.density.edges import UnsignedArray


def singletons(count: int) -> UnsignedArray:
    """Each vertex links to a lower one of its set, and the root to itself."""
    return np.arange(count, dtype=np.uint32)


@kernel(_nrt=False, no_cpython_wrapper=True)
def root_of(link: UnsignedArray, vertex: np.uint32) -> np.uint32:
    while link[vertex] != vertex:
        link[vertex] = link[link[vertex]]
        vertex = link[vertex]
    return vertex


@kernel(_nrt=False, no_cpython_wrapper=True)
def unite(link: UnsignedArray, one: np.uint32, other: np.uint32) -> int:
    """Join two vertices' sets. Return the root that is one no longer, or -1 if they were one."""
    one, other = root_of(link, one), root_of(link, other)
    if one == other:
        return -1
    link[max(one, other)] = min(one, other)
    return int(max(one, other))


@kernel(_nrt=False, no_cpython_wrapper=True)
def link_to_roots(link: UnsignedArray) -> None:
    for vertex in range(len(link)):
        link[vertex] = link[link[vertex]]  # a lower vertex, which links to its root already


def components(graph: Graph) -> IndexArray:
    """The lowest vertex of each vertex's connected component."""
    link = singletons(graph.vertex_count)
    _unite_ends(link, graph.u, graph.v)
    return link.view(np.int32)


@kernel(_nrt=False)
def _unite_ends(link: UnsignedArray, u: IndexArray, v: IndexArray) -> None:
    for edge in range(len(u)):
        one, other = np.uint32(u[edge]), np.uint32(v[edge])
        if link[one] != link[other]:
            unite(link, one, other)
    link_to_roots(link)
