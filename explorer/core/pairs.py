"""Rows added up by their pair of ends, with sums that no order or grouping of rows can change.

Float addition depends on order, so a weight is split into its digits in base 2³². Digits are
added as integers, exactly, and become a float again only when all rows are in.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.sorting import sort_keys

ROWS = "rows"
DIGIT_BITS = 32
MOST_WEIGHT = 1e308  # in all; it leaves room below the largest float for the error of any sum

Totals = dict[int | str, IntegerArray]  # an int key is the binary exponent of a weight's digit


def weight_digits(weight: FloatArray) -> Totals:
    """Split finite, non-negative weights exactly. Whole numbers below 2³² have one digit."""
    digits: Totals = {}
    while (largest := weight.max(initial=0.0)) > 0:
        exponent = (math.frexp(largest)[1] - 1) // DIGIT_BITS * DIGIT_BITS
        digit = np.floor(np.ldexp(weight, -exponent))
        digits[exponent] = digit.astype(np.int64)
        weight = weight - np.ldexp(digit, exponent, out=digit)
    return digits


@dataclass(frozen=True)
class Pairs:
    """Ordered pairs of vertex numbers, each with integer totals over the rows behind it."""

    source: IndexArray
    target: IndexArray
    totals: Totals

    def __len__(self) -> int:
        return len(self.source)

    @property
    def nbytes(self) -> int:
        return 8 * len(self) * (1 + len(self.totals))

    def total(self, name: int | str) -> IntegerArray:
        """A total that is not stored is one row, or nothing of any other kind."""
        return self.totals.get(name, np.broadcast_to(np.int64(name == ROWS), len(self)))

    def weight(self) -> FloatArray:
        weight = np.zeros(len(self))
        with np.errstate(over="ignore"):
            for exponent in sorted(name for name in self.totals if isinstance(name, int)):
                weight += np.ldexp(self.totals[exponent].astype(np.float64), exponent)
            if weight.sum() > MOST_WEIGHT:
                raise InputError("The weights add up to more than 1e308. Scale them down.")
        return weight

    def where(self, keep: BoolArray) -> "Pairs":
        if keep.all():
            return self
        totals = {name: total[keep] for name, total in self.totals.items()}
        return Pairs(self.source[keep], self.target[keep], totals)

    def renumbered(self, source_number: IndexArray, target_number: IndexArray) -> "Pairs":
        return Pairs(source_number[self.source], target_number[self.target], self.totals)

    def undirected(self) -> "Pairs":
        """The same pairs with the lower end first."""
        ends = self.source, self.target
        return Pairs(np.minimum(*ends), np.maximum(*ends), self.totals)

    def merged(self) -> "Pairs":
        """Each pair once, in ascending order, with its totals added up."""
        keys = self.source.astype(np.int64)
        keys <<= 32
        keys |= self.target
        order = np.empty(0, np.uint32)
        if self.totals:
            keys, order = sort_keys(keys)
        else:
            keys.view(np.uint64).sort()  # twice as fast, where no order is needed
        is_first = np.ones(len(keys) + 1, np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:-1])
        keys = keys[is_first[:-1]]
        bounds = np.flatnonzero(is_first)
        totals = {
            name: np.add.reduceat(total.take(order), bounds[:-1])
            for name, total in self.totals.items()
        }
        if ROWS not in totals:
            totals[ROWS] = np.diff(bounds)
        bounds, order = bounds[:0].copy(), order[:0].copy()  # let go before the peak of memory
        target = keys.astype(np.int32)
        keys >>= 32
        return Pairs(keys.astype(np.int32), target, totals)

    @staticmethod
    def joined(parts: Sequence["Pairs"]) -> "Pairs":
        if len(parts) == 1:
            return parts[0]
        nobody = np.empty(0, np.int32)
        names = {name for part in parts for name in part.totals}
        return Pairs(
            np.concatenate([nobody, *(part.source for part in parts)]),
            np.concatenate([nobody, *(part.target for part in parts)]),
            {name: np.concatenate([part.total(name) for part in parts]) for name in names},
        )
