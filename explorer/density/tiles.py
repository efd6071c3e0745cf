"""An order of the edges that suits balancing: shuffled, in tiles that threads can share out."""

import math

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.edges import Edges, blank_edges, for_each, span

TILED_EDGES = 4_000_000  # fewer are one tile
SHUFFLED_EDGES = 65_536  # at a time, so that the loads of their first ends stay in the cache
LANES = 8  # consecutive edges, which share a cache line and mostly a vertex
COLOURS = 4  # classes of vertices; a tile holds the edges between two of them
COLOUR_BITS = 8  # vertices that share a cache line share a colour


def shuffle_into_tiles(
    u: IndexArray, v: IndexArray, weight: FloatArray, unit: float
) -> tuple[Edges, list[list[Edges]]]:
    """Copy the edges, and return them with phases of tiles. A phase's tiles share no vertex.

    In sorted order each step of balancing would wait for the last one's result at the same
    vertex. Shuffled, a pass is much faster and also gets further.
    """
    colours, start = 1, np.array([0, len(u)])
    if len(u) >= TILED_EDGES:
        colours, start = COLOURS, np.zeros(COLOURS**2 + 2, np.int64)
        given = u, v, weight
        u, v, weight = np.empty_like(u), np.empty_like(v), np.empty_like(weight)
        _sort_by_tile(*given, start, u, v, weight)
    edges = blank_edges(len(u))

    def fill(tile: int) -> Edges:
        first, last = start[tile : tile + 2].tolist()
        for begin in range(first, last, SHUFFLED_EDGES):
            end = min(begin + SHUFFLED_EDGES, last)
            stride, target = _golden_stride((end - begin) // LANES), span(edges, begin, end)
            _shuffle(u[begin:end], v[begin:end], weight[begin:end], unit, stride, target)
        return span(edges, first, last)

    tiles = for_each(fill, range(colours**2), len(u))
    return edges, [tiles[first : first + colours] for first in range(0, len(tiles), colours)]


def _golden_stride(count: int) -> int:
    """A step that visits all of `count` places, and scatters them as evenly as can be."""
    stride = round(count * (3 - math.sqrt(5)) / 2)
    while math.gcd(stride, count) > 1:
        stride += 1
    return stride


@kernel
def _tile(u: int, v: int) -> int:
    """The XOR of the ends' colours is the phase, and the lower colour tells the pair in it."""
    one, other = (u >> COLOUR_BITS) % COLOURS, (v >> COLOUR_BITS) % COLOURS
    return (one ^ other) * COLOURS + min(one, other)


@kernel
def _sort_by_tile(
    u: IndexArray,
    v: IndexArray,
    weight: FloatArray,
    start: IntegerArray,
    new_u: IndexArray,
    new_v: IndexArray,
    new_weight: FloatArray,
) -> None:
    for edge in range(len(u)):
        start[_tile(u[edge], v[edge]) + 2] += 1
    for tile in range(2, len(start)):
        start[tile] += start[tile - 1]
    for edge in range(len(u)):
        cursor = _tile(u[edge], v[edge]) + 1  # which ends up as the next tile's start
        new = start[cursor]
        start[cursor] += 1
        new_u[new], new_v[new], new_weight[new] = u[edge], v[edge], weight[edge]


@kernel
def _shuffle(
    u: IndexArray, v: IndexArray, weight: FloatArray, unit: float, stride: int, edges: Edges
) -> None:
    """Visit the runs of consecutive edges `stride` apart, and deal each run out to the lanes."""
    runs, run = len(u) // LANES, 0
    for place in range(runs):
        for lane in range(LANES):
            old, new = np.uint64(run * LANES + lane), np.uint64(lane * runs + place)
            edges.u[new], edges.v[new] = u[old], v[old]
            edges.weight[new] = np.rint(weight[old] / unit)
        run += stride - runs * (run + stride >= runs)
    for left_over in range(runs * LANES, len(u)):
        edges.u[left_over], edges.v[left_over] = u[left_over], v[left_over]
        edges.weight[left_over] = np.rint(weight[left_over] / unit)
