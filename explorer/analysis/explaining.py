"""Why a vertex or a set stands where it does."""

import numpy as np

from explorer.analysis.core import Analysis
from explorer.arrays import IntegerArray


def ties_by_layer(analysis: Analysis, vertex: int) -> dict[str, tuple[int, float]]:
    """The number and weight of a vertex's ties to denser layers, its own, and later ones."""
    (start, neighbour, weight), level = analysis.graph.adjacency, analysis.chain.level
    arcs = slice(start[vertex], start[vertex + 1])
    side = np.sign(level[neighbour[arcs]] - level[vertex])
    return {
        name: (int((side == sign).sum()), float(weight[arcs][side == sign].sum()))
        for name, sign in (("denser levels", -1), ("its own level", 0), ("later levels", 1))
    }


def layer_groups(analysis: Analysis, level: int, most: int) -> tuple[list[IntegerArray], int]:
    """The members of the `most` largest groups of a layer, and how many groups it has."""
    layer = np.flatnonzero(analysis.chain.level == level)
    group = analysis.hierarchy.group[layer]
    groups, sizes = np.unique(group, return_counts=True)
    largest = groups[np.argsort(-sizes, kind="stable")[:most]]
    return [layer[group == number] for number in largest], len(groups)
