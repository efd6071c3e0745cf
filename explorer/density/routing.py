"""The quick proof that a connected piece has one load: even it out along a spanning tree."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.block import Block
from explorer.density.edges import Edges, UnsignedArray
from explorer.density.union_find import singletons, unite

EDGES_PER_STUCK = 100_000


class Sharing(NamedTuple):
    """Exact shares. A piece's are scaled by a multiple of its size, so its mean load is whole."""

    piece: UnsignedArray  # per vertex: the lowest vertex connected to it
    total: IntegerArray  # per vertex: all that its piece carries, not scaled
    size: IndexArray  # per vertex: the number of vertices in its piece
    scale: IndexArray  # per vertex
    excess: IntegerArray  # per vertex: what it carries above its piece's mean
    held: IntegerArray  # per edge: the share of `u`
    parent: UnsignedArray  # per vertex: the next on the way to its tree's root, or itself
    pruned: UnsignedArray  # the vertices of trees with edges; all but roots after their children


def even_out_along_trees(block: Block, largest_scale: int) -> Sharing:
    """Make the rough shares exact, and pass the excess on along the edges with the most slack."""
    count, edges = len(block.base), block.edges
    piece, tree = singletons(count), np.empty(count, np.uint32)
    tree = tree[: _span(edges, piece, tree, np.empty(len(edges.u), np.uint32))]
    total, excess = np.zeros(count, np.int64), np.empty(count, np.int64)
    size, scale = np.zeros(count, np.int32), np.empty(count, np.int32)
    held, pruned = np.empty(len(edges.u), np.int64), np.empty(count + 1, np.uint32)
    sharing = Sharing(piece, total, size, scale, excess, held, singletons(count), pruned)
    _share_exactly(edges, block.base, largest_scale, sharing)
    in_trees = _route(edges, tree, sharing, np.zeros((count, 2), np.uint32))
    # A few vertices that a large tree fails are cheaper to help than a flow network is to build.
    most_stuck = len(edges.u) // EDGES_PER_STUCK
    while 0 < (stuck := int(np.count_nonzero(excess))) <= most_stuck:
        _spill(edges, excess != 0, sharing)
        _route(edges, tree, sharing, np.zeros((count, 2), np.uint32))
        most_stuck = stuck // 2
    return sharing._replace(pruned=pruned[:in_trees])


def uneven(sharing: Sharing) -> BoolArray:
    """Which vertices are in a piece that still has an excess somewhere."""
    marked = np.zeros(len(sharing.piece), np.bool_)
    marked[sharing.piece[sharing.excess > 0]] = True
    return marked.take(sharing.piece)


def number_along_trees(sharing: Sharing, members: UnsignedArray) -> UnsignedArray:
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
    """Each subtree takes the last numbers that its parent's has left."""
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


@kernel
def _span(edges: Edges, link: UnsignedArray, tree: UnsignedArray, listed: UnsignedArray) -> int:
    """Kruskal's spanning forest, on three grades of slack. Leave each vertex linked to its root."""
    u, v, weight, share = edges
    tree_size = 0
    for least, most in ((0.2, 1.0), (0.0, 0.2), (-1.0, 0.0)):
        count = 0
        for edge in range(len(u)):
            whole = np.float32(weight[edge])
            slack = min(share[edge], whole - share[edge])
            listed[count] = edge
            count += (least * whole < slack) & (slack <= most * whole)
        for edge in listed[:count]:
            if link[u[edge]] != link[v[edge]] and unite(link, u[edge], v[edge]) >= 0:
                tree[tree_size] = edge
                tree_size += 1
    for vertex in range(len(link)):
        link[vertex] = link[link[vertex]]
    return tree_size


@kernel
def _share_exactly(edges: Edges, base: IntegerArray, largest_scale: int, sharing: Sharing) -> None:
    u, v, weight, share = edges
    piece, total, size, scale, excess, held, _, _ = sharing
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
        held[edge] = part = min(max(int(fraction * whole + 0.5), 0), whole)
        excess[u[edge]] += part
        excess[v[edge]] += whole - part


@kernel
def _route(edges: Edges, tree: UnsignedArray, sharing: Sharing, left: UnsignedArray) -> int:
    """Prune leaf after leaf; each passes its excess or lack on, as far as its edge allows.

    `left` counts a vertex's tree edges and holds their XOR, which for a leaf is its one edge.
    """
    u, v, weight, _ = edges
    _, _, _, scale, excess, held, parents, leaves = sharing
    for edge in tree:
        for end in (u[edge], v[edge]):
            left[end, 0] += 1
            left[end, 1] ^= edge
    place = count = 0
    for vertex in range(len(excess)):
        leaves[count] = vertex
        count += left[vertex, 0] == 1
    while place < count:
        leaf = leaves[place]
        place += 1
        if left[leaf, 0] == 0:  # the last vertex of its tree
            continue
        edge = left[leaf, 1]
        wanted = excess[leaf] * (2 * (u[edge] == leaf) - 1)
        moved = min(max(wanted, held[edge] - weight[edge] * scale[leaf]), held[edge])
        held[edge] -= moved
        excess[u[edge]] -= moved
        excess[v[edge]] += moved
        leaves[count] = parents[leaf] = parent = u[edge] ^ v[edge] ^ leaf
        left[parent, 0] -= 1
        left[parent, 1] ^= edge
        count += left[parent, 0] == 1
    return count


@kernel(_nrt=False)
def _spill(edges: Edges, is_stuck: BoolArray, sharing: Sharing) -> None:
    """Each stuck vertex passes its excess or lack to its neighbours, over any edge with room."""
    u, v, weight, _ = edges
    excess, held = sharing.excess, sharing.held
    for edge in range(len(u)):
        one, other = u[edge], v[edge]
        if is_stuck[one] != is_stuck[other]:
            wanted = excess[one] if is_stuck[one] else -excess[other]
            moved = min(max(wanted, held[edge] - weight[edge] * sharing.scale[one]), held[edge])
            held[edge] -= moved
            excess[one] -= moved
            excess[other] += moved
