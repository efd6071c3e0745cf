"""Why a vertex or a set stands where it does."""

from collections import defaultdict

import numpy as np
import pandas as pd

from explorer.core.arrays import IntegerArray
from explorer.results.analysis import Analysis


def ties_by_layer(analysis: Analysis, vertex: int) -> dict[str, tuple[int, float]]:
    """The number and weight of a vertex's ties to denser layers, its own, and later ones."""
    (start, neighbour, weight), level = analysis.graph.adjacency, analysis.chain.level
    arcs = slice(start[vertex], start[vertex + 1])
    side = np.sign(level[neighbour[arcs]] - level[vertex])
    return {
        name: (int((side == sign).sum()), float(weight[arcs][side == sign].sum()))
        for name, sign in (("denser levels", -1), ("its own level", 0), ("later levels", 1))
    }


def nesting(communities: pd.DataFrame) -> tuple[IntegerArray, IntegerArray]:
    """The communities' numbers, each followed by those inside it; and how deep each one lies."""
    inside, listed = defaultdict[int, list[int]](list), set(communities["community"])
    for number, parent in zip(communities["community"], communities["parent"], strict=True):
        inside[parent if parent in listed else 0].append(number)
    order, waiting = [], [(number, 0) for number in reversed(inside[0])]
    while waiting:
        order.append(entry := waiting.pop())
        waiting += [(child, entry[1] + 1) for child in reversed(inside[entry[0]])]
    numbers, depths = np.array(order, np.int64).reshape(-1, 2).T
    return numbers, depths
