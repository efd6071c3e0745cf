"""Why a vertex stands where it does."""

import numpy as np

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
