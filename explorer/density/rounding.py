"""Rounding weights that have no common unit, so that as few ties as possible are broken."""

import sys

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.units import FLOAT_NOISE, Unit

COARSE = 1e-6  # a relative error that blurs the levels
MOST_DISTINCT = 2**17  # with more distinct weights, sums of them seldom tie
SUMMANDS = 16  # how many of the lightest weights are tried as a part of each other one


def rounded_weights(weight: FloatArray, unit: Unit) -> FloatArray:
    """Whole multiples of the unit. None is zero, and equal weights stay equal.

    Where the unit is fine, a weight that is the sum of two others stays their sum. Otherwise
    log 9 would differ from 2 log 3, and logarithms of counts would invent levels.
    """
    if not unit.rounded:
        return weight
    distinct = np.unique(weight)
    if len(distinct) > MOST_DISTINCT or unit.size > COARSE * distinct[0]:
        return np.maximum(np.rint(weight / unit.size), 1) * unit.size
    multiple = np.rint(distinct / unit.size)
    _keep_sums(distinct, multiple, np.zeros(SUMMANDS, np.int64))
    return (multiple * unit.size)[pd.Index(distinct).get_indexer(weight)]


def rounding_error(weight: FloatArray, rounded: FloatArray) -> float:
    """The largest relative change, or the largest float if it is beyond that."""
    if rounded is weight:
        return 0.0
    with np.errstate(over="ignore"):
        return min(float((np.abs(rounded - weight) / weight).max(initial=0)), sys.float_info.max)


@kernel
def _keep_sums(distinct: FloatArray, multiple: FloatArray, partner: IntegerArray) -> None:
    """`distinct` ascends, and so does the `partner` that each light part needs to reach a sum."""
    for whole in range(len(distinct)):
        noise = FLOAT_NOISE * distinct[whole]
        for part in range(min(whole, len(partner))):
            missing = distinct[whole] - distinct[part]
            while distinct[partner[part]] < missing - noise:
                partner[part] += 1
            if partner[part] < whole and distinct[partner[part]] <= missing + noise:
                multiple[whole] = multiple[part] + multiple[partner[part]]
                break
