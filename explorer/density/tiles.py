"""An order of the edges that suits balancing: shuffled, in tiles that threads can share out."""

import math
from itertools import pairwise

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import in_parallel, kernel
from explorer.density.edges import Edges, RoughArray, UnsignedArray, blank_edges, span

TILED_EDGES = 4_000_000  # fewer are one tile
BATCH = 64_000  # shuffled at a time, so that the loads of their first ends stay in the cache
LANES = 8  # consecutive edges, which share a cache line and mostly a vertex
COLOURS = 8  # classes of vertices; a tile holds the edges between two of them


class Tile:
    """Edges that one thread balances. The `free` ones come first, and then the `fixed`."""

    def __init__(self, edges: Edges) -> None:
        self._edges = edges
        self._divide_at(len(edges.u))

    def fix(self, places: UnsignedArray) -> None:
        """Fix the free edges at these ascending places."""
        _gather(*self.free, places, True)
        self._divide_at(len(self.free.u) - len(places))

    def release(self, places: UnsignedArray) -> None:
        """Free the fixed edges at these ascending places."""
        _gather(*self.fixed, places, False)
        self._divide_at(len(self.free.u) + len(places))

    def _divide_at(self, place: int) -> None:
        self.free, self.fixed = span(self._edges, 0, place), span(self._edges, place, None)


Phases = list[list[Tile]]  # the tiles of one phase share no vertex


def shuffle_into_tiles(
    u: IndexArray, v: IndexArray, weight: FloatArray, unit: float
) -> tuple[Edges, Phases]:
    """Copy the edges with their weights in whole units, and return them with their tiles.

    In sorted order each step of balancing would wait for the last one's result at the same
    vertex. Shuffled, a pass is much faster and also gets further.
    """
    edges, batches = blank_edges(len(u)), range(0, len(u), BATCH)

    def shuffle(begin: int, target: Edges) -> None:
        batch, stride = slice(begin, begin + BATCH), _golden_stride(len(target.u) // LANES)
        _shuffle(u[batch], v[batch], weight[batch], unit, stride, target)

    if len(u) < TILED_EDGES:
        for begin in batches:
            shuffle(begin, span(edges, begin, begin + BATCH))
        return edges, [[Tile(edges)]]

    # Each half of a tile holds its edges of the first batch, then those of the second, and so on.
    sizes = np.zeros((len(batches), 2 * COLOURS**2), np.int64)
    _count_by_tile(u, v, BATCH, sizes)
    start = np.append(0, sizes.sum(axis=0).cumsum())
    cursors = start[:-1] + sizes.cumsum(axis=0) - sizes

    def deal(begin: int) -> None:
        shuffle(begin, shuffled := blank_edges(min(BATCH, len(u) - begin)))
        _deal(shuffled, cursors[begin // BATCH].copy(), edges)

    in_parallel(deal, batches)
    tiles = [Tile(span(edges, begin, end)) for begin, end in pairwise(start[::2].tolist())]
    phases = (tiles[first : first + COLOURS] for first in range(0, len(tiles), COLOURS))
    return edges, [[tile for tile in phase if len(tile.free.u)] for phase in phases]


def _golden_stride(count: int) -> int:
    """A step that visits all of `count` places, and scatters them as evenly as can be."""
    stride = round(count * (3 - math.sqrt(5)) / 2)
    while math.gcd(stride, count) > 1:
        stride += 1
    return stride


@kernel(_nrt=False, no_cpython_wrapper=True)
def _half_tile(u: int, v: int) -> np.uint64:
    """The XOR of the ends' colours is the phase, and the lower colour tells the tile in it.

    In each half of a tile the ends `v` have one colour, so their loads fit a core's own cache.
    """
    # Runs of 256 vertices share a colour. Without the higher bits, a colour's loads would all
    # compete for the same few places in the cache.
    one, other = (u >> 8 ^ u >> 14) % COLOURS, (v >> 8 ^ v >> 14) % COLOURS
    return np.uint64(2 * ((one ^ other) * COLOURS + min(one, other)) + (one > other))


@kernel(_nrt=False)
def _count_by_tile(u: IndexArray, v: IndexArray, batch: int, sizes: IntegerArray) -> None:
    for number in range(len(sizes)):
        for edge in range(number * batch, min((number + 1) * batch, len(u))):
            sizes[number, _half_tile(u[edge], v[edge])] += 1


@kernel(_nrt=False)
def _deal(batch: Edges, cursor: IntegerArray, edges: Edges) -> None:
    """Append each edge of the batch to its tile."""
    u, v, weight, _ = batch
    for old in range(len(u)):
        half = _half_tile(u[old], v[old])
        new = np.uint64(cursor[half])
        cursor[half] += 1
        edges.u[new], edges.v[new], edges.weight[new] = u[old], v[old], weight[old]


@kernel(_nrt=False)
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


@kernel(_nrt=False)
def _gather(
    u: UnsignedArray,
    v: UnsignedArray,
    weight: IntegerArray,
    share: RoughArray,
    places: UnsignedArray,
    at_back: bool,
) -> None:
    """Swap the edges at these ascending places to the front, or to the back."""
    for step in range(len(places)):
        old = places[len(places) - 1 - step if at_back else step]
        new = np.uint64(len(u) - 1 - step if at_back else step)
        u[old], u[new] = u[new], u[old]
        v[old], v[new] = v[new], v[old]
        weight[old], weight[new] = weight[new], weight[old]
        share[old], share[new] = share[new], share[old]
