"""The quick proof that a connected piece has one load: even it out along a spanning tree."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.block import Block
from explorer.density.edges import Edges, UnsignedArray
from explorer.density.union_find import link_to_roots, singletons, unite

# Edges enter the tree by grades of slack: the smaller share, as a part of the weight.
GRADES = (0.25, 0.03, 0.001, 0.0, -1.0)


class ExactShares(NamedTuple):
    """A piece's amounts are scaled by a multiple of its size, so that its mean load is whole."""

    piece: UnsignedArray  # per vertex: the lowest vertex connected to it
    total: IntegerArray  # per vertex: all that its piece carries, not scaled
    size: IndexArray  # per vertex: the number of vertices in its piece
    excess: IntegerArray  # per vertex: what it carries above its piece's mean
    room: IntegerArray  # two arcs per edge: what `u` can still pass to `v`, and `v` to `u`
    parent: UnsignedArray  # per vertex: the next on the way to its tree's root, or itself
    pruned: UnsignedArray  # the vertices of trees with edges; all but roots after their children


def even_out_along_trees(block: Block, largest_scale: int) -> ExactShares:
    """Make the rough shares exact, and pass the excess on along the edges with the most slack."""
    count, edges = len(block.base), block.edges
    piece, tree = singletons(count), np.empty(count, np.uint32)
    candidates = np.arange(len(edges.u), dtype=np.uint32)
    tree = tree[: _span(edges, piece, tree, candidates, np.empty_like(candidates))]
    total, excess = np.zeros(count, np.int64), np.empty(count, np.int64)
    size, scale = np.zeros((2, count), np.int32)
    room, pruned = np.empty(2 * len(edges.u), np.int64), np.empty(count + 1, np.uint32)
    sharing = ExactShares(piece, total, size, excess, room, singletons(count), pruned)
    _share_exactly(edges, block.base, largest_scale, scale, sharing)
    in_trees = _route(edges, tree, sharing, np.zeros((count, 3), np.uint32))
    return sharing._replace(pruned=pruned[:in_trees])


def uneven(sharing: ExactShares) -> BoolArray:
    """Which vertices are in a piece that still has an excess somewhere."""
    marked = np.zeros(len(sharing.piece), np.bool_)
    marked[sharing.piece[sharing.excess > 0]] = True
    return marked.take(sharing.piece)


def number_along_trees(sharing: ExactShares, members: UnsignedArray) -> UnsignedArray:
    """Number whole pieces depth first, so that neighbours lie close in memory.

    `members` lists their vertices in the order of `sharing.pruned`.
    """
    number, size = np.empty(len(sharing.parent), np.uint32), np.ones_like(sharing.parent)
    _number_depth_first(sharing.parent, members, size, number)
    return number


@kernel(_nrt=False)
def _number_depth_first(
    parent: UnsignedArray, members: UnsignedArray, size: UnsignedArray, number: UnsignedArray
) -> None:
    """Each subtree takes the highest numbers that are still free in its parent's subtree."""
    for vertex in members:
        size[parent[vertex]] += size[vertex] * (parent[vertex] != vertex)
    taken = 0
    for vertex in members:
        number[vertex] = taken
        taken += size[vertex] * (parent[vertex] == vertex)
    for place in range(len(members) - 1, -1, -1):
        vertex = members[place]
        if parent[vertex] != vertex:
            size[parent[vertex]] -= size[vertex]
            number[vertex] = number[parent[vertex]] + size[parent[vertex]]


@kernel(_nrt=False)
def _span(
    edges: Edges,
    link: UnsignedArray,
    tree: UnsignedArray,
    candidates: UnsignedArray,
    chosen: UnsignedArray,
) -> int:
    """Kruskal's spanning forest, with the most slack first. Link each vertex to its root."""
    u, v, weight, share = edges
    tree_size = 0
    for least_slack in GRADES:
        count = 0
        for edge in candidates:
            whole = np.float32(weight[edge])
            chosen[count] = edge  # overwritten unless it counts
            count += min(share[edge], whole - share[edge]) > np.float32(least_slack) * whole
        for edge in chosen[:count]:
            if link[u[edge]] != link[v[edge]] and unite(link, u[edge], v[edge]) >= 0:
                tree[tree_size] = edge
                tree_size += 1
        link_to_roots(link)
        count = 0  # only edges between two trees are candidates for the next grade
        for edge in candidates:
            candidates[count] = edge
            count += link[u[edge]] != link[v[edge]]
        if count == 0:
            break
        candidates = candidates[:count]
    return tree_size


@kernel(_nrt=False)
def _share_exactly(
    edges: Edges, base: IntegerArray, largest_scale: int, scale: IndexArray, sharing: ExactShares
) -> None:
    u, v, weight, share = edges
    piece, total, size, excess, room, _, _ = sharing
    for vertex in range(len(piece)):
        total[piece[vertex]] += base[vertex]
        size[piece[vertex]] += 1
    for edge in range(len(u)):
        total[piece[u[edge]]] += weight[edge]
    for vertex in range(len(piece)):
        total[vertex], size[vertex] = total[piece[vertex]], size[piece[vertex]]
        fineness = np.uint32(largest_scale) // np.uint32(size[vertex])
        scale[vertex] = fineness * size[vertex]
        excess[vertex] = base[vertex] * scale[vertex] - total[vertex] * fineness
    for edge in range(len(u)):
        whole = weight[edge] * scale[u[edge]]
        fraction = np.float64(share[edge] / np.float32(weight[edge]))
        part = min(max(int(fraction * whole + 0.5), 0), whole)
        room[2 * edge], room[2 * edge + 1] = part, whole - part
        excess[u[edge]] += part
        excess[v[edge]] += whole - part


@kernel(_nrt=False)
def _route(edges: Edges, tree: UnsignedArray, sharing: ExactShares, left: UnsignedArray) -> int:
    """Prune leaf after leaf; each passes its excess or lack on, as far as its edge allows.

    `left` counts a vertex's tree arcs. It also holds the XOR of these arcs and that of their heads,
    which for a leaf are its one arc and its parent.
    """
    u, v = edges.u, edges.v
    excess, room, parents, leaves = sharing.excess, sharing.room, sharing.parent, sharing.pruned
    for edge in tree:
        for backward, end in enumerate((u[edge], v[edge])):
            left[end, 0] += 1
            left[end, 1] ^= 2 * edge + backward
            left[end, 2] ^= u[edge] ^ v[edge] ^ end
    place = count = 0
    for vertex in range(len(excess)):
        leaves[count] = vertex
        count += left[vertex, 0] == 1
    while place < count:
        leaf = leaves[place]
        place += 1
        if left[leaf, 0] == 0:  # the last vertex of its tree
            continue
        upward, parent = left[leaf, 1], left[leaf, 2]
        moved = min(max(excess[leaf], -room[upward ^ 1]), room[upward])
        room[upward] -= moved
        room[upward ^ 1] += moved
        excess[leaf] -= moved
        excess[parent] += moved
        left[parent, 0] -= 1
        left[parent, 1] ^= upward ^ 1
        left[parent, 2] ^= leaf
        leaves[count] = parents[leaf] = parent
        count += left[parent, 0] == 1
    return count
