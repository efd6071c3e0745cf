"""Weights as whole multiples of one unit, so that integer arithmetic decides every level."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray
from explorer.core.kernels import kernel

ROOM = 2.0**62  # the most that a vertex's weighted degree times the number of vertices may be
FLOAT_NOISE = 2.0**-50  # relative error of a weight that was parsed, then scaled
SUM_NOISE = 2.0**-40  # and of one that was summed from many thousands of rows
MOST_PARTS = 2**26  # in smaller parts of the lightest weight, any two floats seem to fit
ROUNDED_BITS = 30  # finer rounding would let float noise tell equal weights apart


class Unit(NamedTuple):
    """What all weights are whole multiples of: as they are, or only once `rounded`."""

    size: float
    rounded: bool


def choose_unit(count: int, u: IndexArray, v: IndexArray, weight: FloatArray) -> Unit:
    """A common unit of the weights in which flows fit 64 bits, else a unit to round them to."""
    lightest, heaviest = (float(weight.min()), float(weight.max())) if len(weight) else (1.0, 1.0)
    if lightest == heaviest:
        return Unit(lightest, rounded=False)
    finest = heaviest * (_largest_degree(count, u, v, weight, heaviest) * count / ROOM)
    finest = max(finest, math.ulp(0))
    for unit in _common_units(weight, lightest, heaviest):
        if unit.size >= finest:
            return unit
    # A power of two times a weight, so that scaling all weights changes no multiple.
    exponent = max(-ROUNDED_BITS, math.ceil(math.log2(finest) - math.log2(lightest)))
    return Unit(math.ldexp(lightest, exponent), rounded=True)


def _common_units(weight: FloatArray, lightest: float, heaviest: float) -> Iterator[Unit]:
    """Units that fit all weights, the most credible first.

    A fit counts as exact only if what it ignores is the last digits of a float's fraction.
    """
    are_whole = heaviest <= 2**53 and _first_misfit(weight, 1.0, 0.0) < 0
    if are_whole:
        yield Unit(1.0, rounded=False)
    # Each multiple must be far below 1 / noise, or every weight would pass for a whole one.
    yield from _decimal_units(weight, heaviest / 2**42)
    if size := _part_of_lightest(weight, lightest, heaviest / ROOM, FLOAT_NOISE):
        distinct = pd.unique(weight)
        merges_weights = len(pd.unique(np.rint(distinct / size))) < len(distinct)
        yield Unit(size, rounded=are_whole or merges_weights)
    yield from _decimal_units(weight, heaviest / 2**47)  # a few weights can fit these by chance
    if size := _part_of_lightest(weight, lightest, heaviest / 2**32, SUM_NOISE):
        yield Unit(size, rounded=True)


def _decimal_units(weight: FloatArray, least: float) -> Iterator[Unit]:
    for decimal in (10.0**-digits for digits in range(1, 10)):
        if decimal > least and _first_misfit(weight, decimal, FLOAT_NOISE) < 0:
            yield Unit(decimal, rounded=False)


def _part_of_lightest(weight: FloatArray, lightest: float, least: float, noise: float) -> float:
    """The largest part of the lightest weight that fits all weights within `noise`, else 0."""
    parts = 1
    while parts <= MOST_PARTS and 0 < least <= lightest / parts:
        misfit = _first_misfit(weight, lightest / parts, noise)
        if misfit < 0:
            return lightest / parts
        parts *= max(2, _denominator(weight[misfit] / (lightest / parts), noise))
    return 0.0


def _denominator(ratio: float, noise: float) -> int:
    """That of the first continued fraction which is within `noise` of the ratio."""
    exact = rest = Fraction(ratio)
    previous, denominator = 0, 1
    while abs(exact * denominator - round(exact * denominator)) > noise * ratio * denominator:
        rest = 1 / (rest % 1)
        previous, denominator = denominator, int(rest) * denominator + previous
    return denominator


@kernel
def _first_misfit(weight: FloatArray, unit: float, noise: float) -> int:
    for edge in range(len(weight)):
        ratio = weight[edge] / unit
        if abs(np.rint(ratio) - ratio) > noise * ratio:
            return edge
    return -1


@kernel
def _largest_degree(
    count: int, u: IndexArray, v: IndexArray, weight: FloatArray, unit: float
) -> float:
    degree, largest = np.zeros(count, np.float64), 0.0
    for edge in range(len(u)):
        for end in (u[edge], v[edge]):
            degree[end] += weight[edge] / unit
            largest = max(largest, degree[end])
    return largest
