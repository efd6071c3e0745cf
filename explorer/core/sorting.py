"""A radix sort for keys that pack a few small numbers. It takes a third of `argsort`'s time.

Where the order is not needed, `np.sort` is faster.
"""

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import IntegerArray
from explorer.core.kernels import kernel

DIGIT_BITS = 11  # few enough for the places that a pass writes to stay in the cache
DIGITS = 1 << DIGIT_BITS

Order = NDArray[np.uint32]


def sort_keys(keys: IntegerArray) -> tuple[IntegerArray, Order]:
    """The keys in ascending order, and the place that each had. `keys` is overwritten.

    Equal keys keep their order, and negative ones come last.

    Examples
    --------
    >>> keys, order = sort_keys(np.array([7 << 32, 5, 7 << 32, 2]))
    >>> order.tolist()
    [3, 1, 0, 2]
    """
    order = np.arange(len(keys), dtype=np.uint32)
    new_keys, new_order = np.empty_like(keys), np.empty_like(order)
    unsorted_bits = int(np.bitwise_or.reduce(keys.view(np.uint64)))
    while unsorted_bits:
        shift = (unsorted_bits & -unsorted_bits).bit_length() - 1
        _sort_by_digit(keys, order, shift, np.zeros(DIGITS + 1, np.uint32), new_keys, new_order)
        keys, order, new_keys, new_order = new_keys, new_order, keys, order
        unsorted_bits &= -DIGITS << shift
    return keys, order


def order_by(major: np.ndarray, minor: np.ndarray | int = 0) -> Order:
    """The stable order by one array of numbers from 0 to 2³¹ − 1, and then by another."""
    return sort_keys(major.astype(np.int64) << 32 | minor)[1]


@kernel(_nrt=False)
def _sort_by_digit(
    keys: IntegerArray,
    order: Order,
    shift: int,
    start: Order,
    new_keys: IntegerArray,
    new_order: Order,
) -> None:
    for old in range(len(keys)):
        start[np.uint32((keys[old] >> shift & DIGITS - 1) + 1)] += 1
    for digit in range(DIGITS):
        start[digit + 1] += start[digit]
    for old in range(len(keys)):
        bucket = np.uint32(keys[old] >> shift & DIGITS - 1)
        new = start[bucket]
        start[bucket] += 1
        new_keys[new] = keys[old]
        new_order[new] = order[old]
