"""The working copy of the edges: whole weights, and how each is shared so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import IntegerArray

# Numba tests every signed index for being negative, which doubles the time of a tight loop.
UnsignedArray = NDArray[np.uint32]
RoughArray = NDArray[np.float32]  # only ever a hint: no level depends on these values


class Edges(NamedTuple):
    """Edges with whole weights. `u` carries `share` of the weight, and `v` the rest."""

    u: UnsignedArray
    v: UnsignedArray
    weight: IntegerArray
    share: RoughArray


def blank_edges(count: int) -> Edges:
    u, v = np.empty(count, np.uint32), np.empty(count, np.uint32)
    return Edges(u, v, np.empty(count, np.int64), np.empty(count, np.float32))


def span(edges: Edges, begin: int, end: int | None) -> Edges:
    part = slice(begin, end)
    return Edges(edges.u[part], edges.v[part], edges.weight[part], edges.share[part])


def joined(parts: Sequence[Edges]) -> Edges:
    """A single part as it is, and otherwise a copy."""
    return parts[0] if len(parts) == 1 else Edges(*map(np.concatenate, zip(*parts, strict=True)))
