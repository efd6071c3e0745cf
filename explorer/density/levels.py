"""Exact levels for whole weights: balance, settle, and repair what balancing got wrong."""

from functools import partial
from itertools import chain

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray
from explorer.core.kernels import in_parallel, kernel
from explorer.density.balance import balance
from explorer.density.block import Block, restrict
from explorer.density.edges import Edges, joined
from explorer.density.flow import drain
from explorer.density.loads import Loads, rank_loads
from explorer.density.paths import augment
from explorer.density.routing import even_out_along_trees, uneven
from explorer.density.tiles import shuffle_into_tiles
from explorer.progress import Progress

PARTED_EDGES = 200_000  # the two sides of a cut this large go to separate threads


def exact_levels(
    count: int, u: IndexArray, v: IndexArray, weight: FloatArray, unit: float, progress: Progress
) -> tuple[IndexArray, FloatArray]:
    """Each vertex's level and each level's load in units. A loop adds to its vertex's load."""
    edges, phases = shuffle_into_tiles(u, v, weight, unit)
    base, tiles = balance(count, phases, progress), list(chain(*phases))
    everyone, free = np.arange(count), joined([tile.free for tile in tiles])
    loads = Loads(np.empty(count, np.int64), np.empty(count, np.int32))
    _settle(Block(everyone, base, free, is_disposable=len(tiles) > 1), loads, progress)
    level, load = rank_loads(loads)

    # The loads are optimal unless a fixed edge is carried by the end that turned out heavier.
    reach = np.zeros(len(load) + 1, np.int32)
    for tile in tiles:
        _mark_misplaced(tile.fixed, level, reach)
    if not reach.any():
        return level, load

    # Settle each stretch of levels that such edges span again, with all its edges free. A boundary
    # between levels that none of them crosses is right, so once is enough.
    farthest, each_level = np.maximum.accumulate(reach), np.arange(len(reach))
    is_spanned, ends_stretch = farthest >= each_level, farthest <= each_level
    stretch = np.append(np.int32(0), ends_stretch.cumsum(dtype=np.int32))
    whole = Block(everyone, np.zeros(count, np.int64), edges)
    _settle(restrict(whole, is_spanned.take(level), stretch.take(level)), loads, progress)
    return rank_loads(loads)


def _settle(block: Block, loads: Loads, progress: Progress) -> None:
    """Cut a block until each connected piece can carry one load, and record these loads."""
    blocks, step = [block], partial(_even_out_or_cut, loads=loads, progress=progress)
    while blocks:
        progress.report("Proving the levels")
        blocks = step(blocks[0]) if len(blocks) == 1 else list(chain(*in_parallel(step, blocks)))


def _even_out_or_cut(block: Block, loads: Loads, progress: Progress) -> list[Block]:
    """Record each piece's mean load, and return the pieces that cannot carry it, cut in two."""
    sharing = even_out_along_trees(block, largest_scale=len(loads.total))
    loads.total[block.vertex], loads.size[block.vertex] = sharing.total, sharing.size
    if not sharing.excess.any():
        return []
    lighter = augment(block.edges, sharing, progress)
    if lighter is None:
        lighter = drain(block.edges, sharing, uneven(sharing), progress)
    if not sharing.excess.any():
        return []
    cut, rank = uneven(sharing), lighter.astype(np.int32)
    if len(block.edges.u) < PARTED_EDGES:
        return [restrict(block, cut, rank)]
    smaller, larger = sorted([cut & lighter, cut & ~lighter], key=np.count_nonzero)
    copied = restrict(block._replace(is_disposable=False), smaller, rank)
    return [copied, restrict(block, larger, rank)]


@kernel(_nrt=False)
def _mark_misplaced(fixed: Edges, level: IndexArray, reach: IndexArray) -> None:
    """For each level, note the lightest level that should carry one of its edges instead."""
    u, v, _, share = fixed
    for edge in range(len(u)):
        one, other = level[u[edge]], level[v[edge]]
        is_on_one = share[edge] > 0
        if (is_on_one & (one < other)) | (~is_on_one & (other < one)):
            reach[min(one, other)] = max(reach[min(one, other)], one, other)
