"""Levels in the user's units, for weights that may span more than 64 bits can hold."""

import math
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray
from explorer.density.levels import exact_levels
from explorer.density.rounding import COARSE, rounded_weights, rounding_error
from explorer.density.units import choose_unit
from explorer.progress import Progress

LEAST_GAIN = 1000  # light levels are solved again if their unit can be about this much finer


class Solution(NamedTuple):
    level: IndexArray  # per vertex
    load: FloatArray  # per level
    rounding_error: float


def solve(
    count: int, u: IndexArray, v: IndexArray, weight: FloatArray, progress: Progress
) -> Solution:
    """Solve in one unit. If that blurs the light levels, solve those again in a finer one."""
    unit = choose_unit(count, u, v, weight)
    rounded = rounded_weights(weight, unit)
    error = rounding_error(weight, rounded)
    level, load = exact_levels(count, u, v, rounded, unit.size, progress)
    heavy = _heavy_levels(load, u, v) if error > COARSE else 0
    if heavy == 0:
        return Solution(level, load * unit.size, error)

    light = level > heavy
    carried = light[u] | light[v]
    error = rounding_error(weight[~carried], rounded[~carried])
    u, v, number = u[carried], v[carried], light.cumsum(dtype=np.int32) - np.int32(1)
    # An edge to a heavy vertex is carried by its light end alone, as a loop is.
    u, v = number[np.where(light[u], u, v)], number[np.where(light[v], v, u)]
    rest = solve(int(light.sum()), u, v, weight[carried], progress)
    level[light] = heavy + rest.level
    load = np.append(load[:heavy] * unit.size, rest.load)
    return Solution(level, load, max(error, rest.rounding_error))


def _heavy_levels(load: FloatArray, u: IndexArray, v: IndexArray) -> int:
    """How many levels to keep: precise ones, down to a gap that rounding cannot have made."""
    # Rounding moves a weight by at most one unit, and so a load by at most the largest degree.
    largest_move = np.bincount(np.append(u, v)).max()
    above, below = load[:-1], load[1:]
    precise = above >= math.sqrt(load[0])
    gaps = precise & (above - below > 2 * largest_move) & (below * LEAST_GAIN < load[0])
    return int(np.flatnonzero(gaps).max(initial=-1)) + 1
