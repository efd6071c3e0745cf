"""The part of a graph that is being settled, and how it is cut into smaller parts."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.edges import Edges, UnsignedArray, blank_edges, span


class Block(NamedTuple):
    """Some vertices, numbered from 0, and the edges that they have yet to share out."""

    vertex: IntegerArray  # their numbers in the graph
    base: IntegerArray  # what each carries of the edges that are no longer in the block
    edges: Edges
    is_disposable: bool = True  # its edges may be overwritten, which saves memory


def restrict(block: Block, kept: BoolArray, rank: IndexArray) -> Block:
    """The kept vertices, and the edges whose two ends have the same rank.

    Each other edge goes to its end of higher rank. A kept vertex must not be adjacent to one of
    the same rank that is not kept.
    """
    listed = np.empty(len(block.edges.u), np.uint32)
    listed = listed[: _list_edges_at(kept, block.edges, listed)]
    inner = block.edges if block.is_disposable else blank_edges(len(listed))
    base, chosen = block.base.copy(), np.flatnonzero(kept)
    number = np.empty(len(kept), np.uint32)
    number[chosen] = np.arange(len(chosen))
    count = _copy_or_assign(block.edges, listed, rank, number, inner, base)
    return Block(block.vertex[chosen], base[chosen], span(inner, 0, count))


@kernel(_nrt=False)
def _list_edges_at(kept: BoolArray, edges: Edges, listed: UnsignedArray) -> int:
    count = np.uint64(0)
    for edge in range(len(edges.u)):
        listed[count] = edge
        count += np.uint64(kept[edges.u[edge]] | kept[edges.v[edge]])
    return int(count)


@kernel(_nrt=False)
def _copy_or_assign(
    edges: Edges,
    listed: UnsignedArray,
    rank: IndexArray,
    number: UnsignedArray,
    inner: Edges,
    base: IntegerArray,
) -> int:
    """Copy the edges within one rank to `inner`, and count them. Add the others to `base`."""
    u, v, weight, share = edges
    count = np.uint64(0)
    for edge in listed:
        one, other = u[edge], v[edge]
        step = rank[one] - rank[other]
        base[other if step < 0 else one] += weight[edge] * (step != 0)
        inner.u[count], inner.v[count] = number[one], number[other]
        inner.weight[count], inner.share[count] = weight[edge], share[edge]
        count += np.uint64(step == 0)
    return int(count)
