"""An independent proof that levels are exact, by OR-Tools' maximum flow.

Count every edge for the later level of its ends. The levels are the exact chain if and only if
their mean loads fall strictly, and each layer's own edges can be shared out so that all its
vertices carry that mean. It shares no code with `explorer.density`.
"""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from explorer.core.graph import Graph


def flaw(graph: Graph, level: np.ndarray) -> str | None:
    """Why `level` is not the graph's chain, or None."""
    weight, u, v = graph.weight.astype(np.int64), graph.u, graph.v
    if (weight != graph.weight).any():
        raise ValueError("The certificate needs whole weights.")
    size = np.bincount(level, minlength=1)
    if size[0] or not size[1:].all():
        return "the levels are not numbered 1, 2, 3 and so on"
    later = np.where(level[u] > level[v], u, v)
    if (graph.weight * size[level[later]]).sum() >= 2**62:
        raise ValueError("The certificate's flow would not fit 64 bits.")

    carried, total = np.zeros(len(level), np.int64), np.zeros(len(size), np.int64)
    np.add.at(carried, later, weight)
    np.add.at(total, level, carried)
    means = map(Fraction, total[1:].tolist(), size[1:].tolist())
    for number, (mean, next_mean) in enumerate(pairwise(means), start=1):
        if mean <= next_mean:
            return f"level {number} is no denser than the next"

    # Within a layer `v` holds every edge so far, and may hand it to `u`.
    surplus = carried * size[level] - total[level]
    inner = level[u] == level[v]
    givers, takers = np.flatnonzero(surplus > 0), np.flatnonzero(surplus < 0)
    source, sink = len(level), len(level) + 1
    flow = SimpleMaxFlow()
    flow.add_arcs_with_capacity(
        np.concatenate([v[inner], np.full(len(givers), source), takers]),
        np.concatenate([u[inner], givers, np.full(len(takers), sink)]),
        np.concatenate([weight[inner] * size[level[u[inner]]], surplus[givers], -surplus[takers]]),
    )
    if flow.solve(source, sink) != flow.OPTIMAL:
        raise RuntimeError("OR-Tools did not solve the flow.")
    if flow.optimal_flow() < surplus[givers].sum():
        return "a layer has a denser part"
    return None
