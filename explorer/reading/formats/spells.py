"""Spells: the intervals of time in which a vertex or an edge exists."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.core.arrays import IntegerArray
from explorer.reading import limits

Spells = list[tuple[float, float]]  # closed intervals; a bound that is not given is infinite

ALWAYS: Spells = [(-math.inf, math.inf)]


def inherited(
    name: str,
    allowance: float,
    own: Sequence[Spells | None],
    ends: Sequence[tuple[Hashable, Hashable]],
    of_vertices: Mapping[Any, Spells],
) -> list[Spells]:
    """Each edge's spells. An edge without any of its own exists whenever both of its ends do."""
    lifetimes = [[of_vertices.get(end) or ALWAYS for end in pair] for pair in ends]
    edges = list(zip(own, lifetimes, strict=True))
    count = sum(len(spells or ()) or len(first) + len(second) for spells, (first, second) in edges)
    limits.check_declared(name, count, allowance, "intervals of time")
    return [spells or overlap(first, second) or first for spells, (first, second) in edges]


def overlap(spells: Spells, others: Spells) -> Spells:
    """The times that two lists of spells share."""
    ours, theirs, shared = _disjoint(spells), _disjoint(others), []
    while ours and theirs:
        shared.append((max(ours[-1][0], theirs[-1][0]), min(ours[-1][1], theirs[-1][1])))
        (ours if ours[-1] > theirs[-1] else theirs).pop()
    return [(start, end) for start, end in shared[::-1] if start <= end]


def row_per_spell(
    rows: pa.Table, spells: Sequence[Spells], calendar: bool
) -> tuple[pa.Table, IntegerArray]:
    """The rows with three more columns, and for each row the number of its edge."""
    spells = [_disjoint(each) for each in spells]
    edge = np.repeat(np.arange(len(rows)), [len(each) for each in spells])
    rows = rows.take(edge)
    bounds = np.array([spell for each in spells for spell in each]).T
    for title, bound in zip(("start time", "end time"), bounds, strict=True):
        times = pa.array(np.round(bound * 1e6) if calendar else bound, mask=np.isinf(bound))
        if calendar:
            times = times.cast(pa.int64(), safe=False).cast(pa.timestamp("us"))
        rows = rows.append_column(title, times)
    continues = np.where(np.diff(edge, prepend=-1) == 0, "true", "")
    return rows.append_column("further spell", pa.array(continues)), edge


def _disjoint(spells: Spells) -> Spells:
    """The spells in order, with those that meet joined."""
    joined: Spells = []
    for start, end in sorted(spells):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined
