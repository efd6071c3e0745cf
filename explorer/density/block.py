"""The part of a graph that is being settled, and how it is cut into smaller parts."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.edges import Edges, UnsignedArray, blank_edges


class Block(NamedTuple):
    """Some vertices, numbered from 0, and the edges that they have yet to share out."""

    vertex: IndexArray  # their numbers in the graph
    base: IntegerArray  # what each carries of the edges that are no longer in the block
    edges: Edges


def restrict(block: Block, kept: BoolArray, rank: IndexArray) -> Block:
    """The kept vertices with their edges within one rank; others go to the end ranked later.

    Kept vertices have no edge to one of the same rank that is not kept.
    """
    base, inner = block.base.copy(), np.empty(len(block.edges.u), np.uint32)
    count = _sever(block.edges, kept, rank, base, inner)
    edges = blank_edges(count)
    _renumber(block.edges, inner[:count], kept.cumsum(dtype=np.int32), edges)
    chosen = np.flatnonzero(kept)
    return Block(block.vertex[chosen], base[chosen], edges)


@kernel
def _sever(
    edges: Edges, kept: BoolArray, rank: IndexArray, base: IntegerArray, inner: UnsignedArray
) -> int:
    u, v, weight, _ = edges
    count = 0
    for edge in range(len(u)):
        one, other = u[edge], v[edge]
        if not (kept[one] | kept[other]):
            continue
        step = rank[one] - rank[other]
        base[one if step > 0 else other] += weight[edge] * (step != 0)
        inner[count] = edge  # overwritten unless it counts: a branch would be unpredictable
        count += (step == 0) & kept[one]
    return count


@kernel
def _renumber(old: Edges, inner: UnsignedArray, kept_so_far: IndexArray, new: Edges) -> None:
    for place in range(len(inner)):
        edge = inner[place]
        new.u[place], new.v[place] = kept_so_far[old.u[edge]] - 1, kept_so_far[old.v[edge]] - 1
        new.weight[place], new.share[place] = old.weight[edge], old.share[edge]
