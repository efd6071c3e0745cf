"""Edge balancing in floats: it finds which edges one end carries alone, and roughly the rest.

Nothing here decides a level. A poor guess costs time later, and that is all.
"""

import math
from collections.abc import Callable
from itertools import chain

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.core.kernels import Result, kernel
from explorer.density.edges import Edges, RoughArray, UnsignedArray, for_each, span
from explorer.progress import Progress

# Per stage: its most rounds, and the least relative margin by which one end of an edge must
# then be lighter than the other for the edge to be fixed.
STAGES = ((2, 0.1), (2, 0.04), (120, 1e-5))
TREE_ROUNDS = 8  # long paths never calm down, but one pass along a tree settles them
MARGIN_PER_UNREST = 0.01  # loads that still move need a wider margin
CALM = 0.01  # the unrest at which a stage ends
PATIENCE = 6  # rounds before calm is believed, and rounds to wait for the loads to slow down
OVER_RELAXATION = 1.1
FEW = 0.001  # fixing a smaller share of the edges gains little, and risks a repair of all


def balance(
    count: int, phases: list[list[Edges]], progress: Progress
) -> tuple[list[Edges], list[Edges]]:
    """Return the edges that are still free, and the fixed ones, which one end carries alone."""
    load = np.zeros(count, np.float32)
    for tiles in phases:
        _on_tiles(_share_greedily, tiles, load)
    fixed, treelike = [], sum(len(tile.u) for tile in chain(*phases)) <= count
    for most_rounds, least_margin in STAGES:
        rounds = min(most_rounds, TREE_ROUNDS) if treelike else most_rounds
        margin = max(least_margin, MARGIN_PER_UNREST * _relax(phases, load, rounds, progress))
        for tiles in phases:
            for place, free in enumerate(_on_tiles(_free_edges_first, tiles, load, margin)):
                if free < (1 - FEW) * len(tiles[place].u):
                    fixed.append(span(tiles[place], free, None))
                    tiles[place] = span(tiles[place], 0, free)
    return list(chain(*phases)), fixed


def _relax(phases: list[list[Edges]], load: RoughArray, rounds: int, progress: Progress) -> float:
    """Sweep, with Nesterov's momentum from round to round. Return the unrest that is left."""
    moving = [load, *(tile.share for tile in chain(*phases))]
    previous = [values.copy() for values in moving]
    slowest, slowest_round = np.inf, 0
    for done in range(rounds):
        progress.report("Balancing the edges")
        for values, before in zip(moving, previous, strict=True):
            _coast(values, before, done / (done + 3))
        for tiles in 2 * phases:  # with one sweep a round, momentum would make the loads swing
            _on_tiles(_sweep, tiles, load)
        speed = _relative_speed(load, previous[0])
        unrest = speed * (done + 10) ** 2  # what was slow to calm down has far to go at any speed
        if speed < slowest:
            slowest, slowest_round = speed, done
        if (unrest < CALM and done + 1 >= PATIENCE) or done - slowest_round >= PATIENCE:
            break
    return unrest


def _on_tiles(work: Callable[..., Result], tiles: list[Edges], *more: object) -> list[Result]:
    return for_each(lambda tile: work(*tile, *more), tiles, sum(len(tile.u) for tile in tiles))


@kernel(fastmath=True)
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


@kernel(fastmath=True)
def _sweep(
    u: UnsignedArray, v: UnsignedArray, weight: IntegerArray, share: RoughArray, load: RoughArray
) -> None:
    """Move weight along every edge toward the end with the lower load."""
    for edge in range(len(u)):
        one, other, old = u[edge], v[edge], share[edge]
        one_load, other_load = load[one], load[other]
        wanted = old - np.float32(OVER_RELAXATION / 2) * (one_load - other_load)
        share[edge] = new = min(max(wanted, np.float32(0)), np.float32(weight[edge]))
        load[one], load[other] = one_load + (new - old), other_load - (new - old)


@kernel(fastmath=True)
def _coast(values: RoughArray, before: RoughArray, momentum: float) -> None:
    for place in range(len(values)):
        now = values[place]
        values[place], before[place] = now + np.float32(momentum) * (now - before[place]), now


@kernel(fastmath=True)
def _relative_speed(load: RoughArray, before: RoughArray) -> float:
    """The root mean square of the loads' relative changes. Half a unit is the least true load."""
    squares = np.float32(0)
    for vertex in range(len(load)):
        change = (load[vertex] - before[vertex]) / max(load[vertex], np.float32(0.5))
        squares += change * change
    return math.sqrt(squares / len(load))


@kernel(fastmath=True)
def _free_edges_first(
    u: UnsignedArray,
    v: UnsignedArray,
    weight: IntegerArray,
    share: RoughArray,
    load: RoughArray,
    margin: float,
) -> int:
    """Move to the front, and count, all edges but those that a clearly lighter end carries."""
    free, ratio = np.uint64(0), np.float32(1 - margin)
    for edge in range(len(u)):
        one, other, whole, part = u[edge], v[edge], weight[edge], share[edge]
        on_one = (part >= np.float32(whole)) & (load[one] < ratio * load[other])
        on_other = (part <= 0) & (load[other] < ratio * load[one])
        # Swapping always is faster than a branch that cannot be predicted.
        u[edge], v[edge], weight[edge], share[edge] = u[free], v[free], weight[free], share[free]
        u[free], v[free], weight[free], share[free] = one, other, whole, part
        free += np.uint64(not (on_one | on_other))
    return int(free)
