"""Edge balancing in floats: it finds which edges one end carries alone, and roughly the rest.

Nothing here decides a level. A poor guess costs time later, and that is all.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.core.kernels import Result, in_parallel, kernel
from explorer.density.edges import RoughArray, UnsignedArray
from explorer.density.tiles import Phases, Tile
from explorer.progress import Progress

# The rounds after which edges are fixed, and the least relative margin by which the end that
# carries an edge must then be lighter than the other.
MARGINS = {1: 0.25, 3: 0.05, 19: 0.002, 51: 0.0005}
# After the last round. The more edges there are, the likelier it is that one is fixed wrongly.
LAST_MARGIN, LAST_MARGIN_PER_EDGE = 1e-5, 1e-10
MARGIN_PER_UNREST = 0.005  # loads that still move need a wider margin
FEW = 0.05  # fixing a smaller share of the edges is not worth the loss of momentum
MOST_ROUNDS = 120
TREE_ROUNDS = 11  # long paths never calm down, but one pass along a tree settles them
CALM = 0.022  # the unrest at which balancing ends
# Flows cost the most in small graphs, for Python's overhead, and in large ones, which outgrow the
# cache. So these spend more rounds on a deeper calm: from so many edges, that unrest and rounds.
DEEP_CALM = {0: (0.008, 40), 20_000: (CALM, 0), 1_500_000: (0.008, 40), 4_000_000: (0.002, 80)}
PATIENCE = 6  # rounds to gather momentum, and rounds to wait for the loads to slow down


def balance(count: int, phases: Phases, progress: Progress) -> IntegerArray:
    """Sweep the tiles and fix their edges. Return what each vertex carries of the fixed ones."""
    load = np.zeros(count, np.float32)
    _on_tiles(phases, lambda tile: _share_greedily(*tile.free, load))
    edges = sum(len(tile.free.u) for tile in chain(*phases))
    deep_calm, deep_rounds = DEEP_CALM[max(size for size in DEEP_CALM if size <= edges)]
    rounds, restarted, slowest, slowest_round = _rounds(phases, load, 0), 0, math.inf, 0
    for done in range(1, (TREE_ROUNDS if edges <= count else MOST_ROUNDS) + 1):
        progress.report("Balancing the edges")
        speed = next(rounds)
        unrest = speed * (done + 7) ** 2  # what was slow to calm down has far to go at any speed
        has_momentum = done - restarted >= PATIENCE
        if speed < slowest or not has_momentum:
            slowest, slowest_round = speed, done
        is_calm = unrest < (deep_calm if done < deep_rounds else CALM)
        if has_momentum and (is_calm or done - slowest_round >= PATIENCE):
            break
        if done in MARGINS:
            margin = max(MARGINS[done], MARGIN_PER_UNREST * unrest)
            if _fix(phases, load, margin, FEW):
                if done > PATIENCE:  # the loads are now much better than at the first fixings
                    _review(phases, load, margin)
                rounds, restarted = _rounds(phases, load, done), done
    margin = max(LAST_MARGIN + LAST_MARGIN_PER_EDGE * min(edges, 10**6), MARGIN_PER_UNREST * unrest)
    _fix(phases, load, margin, 0)
    return _review(phases, load, margin)


def _rounds(phases: Phases, load: RoughArray, done: int) -> Iterator[float]:
    """Sweep the free edges with Nesterov's momentum, and yield the loads' speed in each round."""
    previous_load = load.copy()
    previous_share = {tile: tile.free.share.copy() for tile in chain(*phases)}
    momentum = 0.0

    def sweep(tile: Tile) -> None:
        # Overstepping makes dense parts swing, but helps the sparse ones, which need more rounds.
        _sweep(*tile.free, load, min(0.528 + 0.003 * done, 0.625))

    def coast_and_sweep(tile: Tile) -> None:
        _coast(tile.free.share, previous_share[tile], momentum)
        sweep(tile)

    while True:
        _coast(load, previous_load, momentum)
        _on_tiles(phases, coast_and_sweep)
        _on_tiles(phases, sweep)  # with one sweep a round, momentum would make the loads swing
        yield _relative_speed(load, previous_load)
        done += 1
        momentum = done / (done + 3)


def _fix(phases: Phases, load: RoughArray, margin: float, least_share: float) -> bool:
    """Fix each edge that a clearly lighter end carries alone, unless there are too few."""

    def list_fixable(tile: Tile) -> UnsignedArray:
        listed = np.empty(len(tile.free.u), np.uint32)
        return listed[: _list_fixable(*tile.free, load, 1 - margin, listed)]

    fixable = _on_tiles(phases, list_fixable)
    if sum(map(len, fixable.values())) < least_share * sum(len(tile.free.u) for tile in fixable):
        return False
    _on_tiles(phases, lambda tile: tile.fix(fixable[tile]))
    return True


def _review(phases: Phases, load: RoughArray, margin: float) -> IntegerArray:
    """Free each fixed edge whose carrier is no longer clearly lighter. Sum up the others."""
    base = np.zeros(len(load), np.int64)

    def review(tile: Tile) -> None:
        listed = np.empty(len(tile.fixed.u), np.uint32)
        tile.release(listed[: _list_doubtful(*tile.fixed, load, 1 - margin, listed, base)])

    _on_tiles(phases, review)
    return base


def _on_tiles(phases: Phases, work: Callable[[Tile], Result]) -> dict[Tile, Result]:
    if len(phases) == 1:  # most graphs are one tile, and their rounds take mere microseconds
        return {tile: work(tile) for tile in phases[0]}
    return {
        tile: result
        for tiles in phases
        for tile, result in zip(tiles, in_parallel(work, tiles), strict=True)
    }


@kernel(_nrt=False, fastmath=True)
def _share_greedily(
    u: UnsignedArray, v: UnsignedArray, weight: IntegerArray, share: RoughArray, load: RoughArray
) -> None:
    """Share out one edge after another, each so as to even out the loads so far."""
    for edge in range(len(u)):
        one, other, whole = u[edge], v[edge], np.float32(weight[edge])
        even = (whole + load[other] - load[one]) * np.float32(0.5)
        share[edge] = part = min(max(even, np.float32(0)), whole)
        load[one] += part
        load[other] += whole - part


@kernel(_nrt=False, fastmath=True)
def _sweep(
    u: UnsignedArray,
    v: UnsignedArray,
    weight: IntegerArray,
    share: RoughArray,
    load: RoughArray,
    step: float,
) -> None:
    """Move weight along every edge toward the end with the lower load. A step of ½ evens them."""
    for edge in range(len(u)):
        one, other, old = u[edge], v[edge], share[edge]
        one_load, other_load = load[one], load[other]
        wanted = old - np.float32(step) * (one_load - other_load)
        share[edge] = new = min(max(wanted, np.float32(0)), np.float32(weight[edge]))
        load[one], load[other] = one_load + (new - old), other_load - (new - old)


@kernel(_nrt=False, fastmath=True)
def _coast(values: RoughArray, before: RoughArray, momentum: float) -> None:
    for place in range(len(values)):
        now = values[place]
        values[place], before[place] = now + np.float32(momentum) * (now - before[place]), now


@kernel(_nrt=False, fastmath=True)
def _relative_speed(load: RoughArray, before: RoughArray) -> float:
    """The root mean square of the relative changes, weighted by load. No true load is below ½."""
    squares, total = np.float32(0), np.float32(0)
    for vertex in range(len(load)):
        change, size = load[vertex] - before[vertex], max(load[vertex], np.float32(0.5))
        squares += change * (change / size)
        total += size
    return math.sqrt(squares / total)


@kernel(_nrt=False, fastmath=True)
def _list_fixable(
    u: UnsignedArray,
    v: UnsignedArray,
    weight: IntegerArray,
    share: RoughArray,
    load: RoughArray,
    ratio: float,
    listed: UnsignedArray,
) -> int:
    count, most = np.uint64(0), np.float32(ratio)
    for edge in range(len(u)):
        one_load, other_load, part = load[u[edge]], load[v[edge]], share[edge]
        # Each of these is negative unless that end has the whole edge and is clearly lighter.
        on_one = min(part - np.float32(weight[edge]), most * other_load - one_load)
        on_other = min(-part, most * one_load - other_load)
        listed[count] = edge  # overwritten unless it counts: a branch would be unpredictable
        count += np.uint64(max(on_one, on_other) >= 0)
    return int(count)


@kernel(_nrt=False, fastmath=True)
def _list_doubtful(
    u: UnsignedArray,
    v: UnsignedArray,
    weight: IntegerArray,
    share: RoughArray,
    load: RoughArray,
    ratio: float,
    listed: UnsignedArray,
    base: IntegerArray,
) -> int:
    count = 0
    for edge in range(len(u)):
        one, other = u[edge], v[edge]
        carrier = one if share[edge] > 0 else other
        if load[carrier] <= np.float32(ratio) * load[one ^ other ^ carrier]:
            base[carrier] += weight[edge]
        else:
            listed[count] = edge
            count += 1
    return count
