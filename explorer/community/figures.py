"""The exact figures of sets of vertices, and their most central members."""

import math

import numpy as np

from explorer.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.community.sets import Sets
from explorer.graph import Adjacency, Graph
from explorer.kernels import kernel
from explorer.progress import Progress

MARGIN = 1.1  # as in `explorer.centrality`: α ÷ the largest eigenvalue
STEPS = 6  # walks of up to this length are counted; longer ones are extrapolated


def figures(graph: Graph, sets: Sets, progress: Progress) -> dict[str, np.ndarray]:
    """The columns of the table that describe each set on its own."""
    count, sizes = len(sets.sizes), sets.sizes
    edges, weight, central = np.zeros(count, np.int64), np.zeros(count), np.empty(len(sets.vertex))
    degree = np.diff(graph.adjacency.start)
    arcs, largest = sets.totals(degree).max(initial=0) + 1, sizes.max(initial=0)
    inner = Adjacency(np.zeros(largest + 1, np.int64), np.empty(arcs, np.int32), np.empty(arcs))
    place, walks = np.full(graph.vertex_count, -1, np.int32), np.empty((STEPS + 1, largest))
    _measure(graph.adjacency, sets, place, inner, walks, edges, weight, central, progress.stop)
    progress.check()

    # Shares of the total weight, whose products cannot overflow.
    total, is_tied = graph.total_weight, degree > 0
    share = np.zeros(graph.vertex_count)
    share[is_tied] = np.add.reduceat(graph.adjacency.weight, graph.adjacency.start[:-1][is_tied])
    share /= total or 1
    by_side: dict[str, np.ndarray] = {}
    if graph.sides is None:
        pairs = sizes * (sizes - 1) // 2
        chance = (sets.totals(share) ** 2 - sets.totals(share**2)) / 4
    else:
        pairs, chance = np.ones(count, np.int64), np.ones(count)
        for side, is_on in (("first", ~graph.sides.is_second), ("second", graph.sides.is_second)):
            by_side[f"{side}_side"] = sets.totals(is_on.astype(np.int64))
            by_side[f"{side}_leader"] = _leaders(graph, sets, central * is_on[sets.vertex])
            pairs, chance = pairs * by_side[f"{side}_side"], chance * sets.totals(share * is_on)
    return {
        "vertices": sizes,
        "edges": edges,
        "weight": weight,
        "density": weight / sizes,
        "share_of_ties": edges / pairs,
        "times_chance": weight / total / chance,
        "leader": _leaders(graph, sets, central),
    } | by_side


def _leaders(graph: Graph, sets: Sets, central: FloatArray) -> np.ndarray:
    """The id of each set's most central member. Among equals it has the most ties of all."""
    highest = np.repeat(np.maximum.reduceat(central, sets.start[:-1]), sets.sizes)
    degree = np.diff(graph.adjacency.start)[sets.vertex]
    key = np.where(central >= highest * (1 - 1e-9), degree << 32, 0) - sets.vertex
    return graph.ids.array[-np.maximum.reduceat(key, sets.start[:-1]) & 0xFFFFFFFF]


@kernel(_nrt=False)
def _measure(
    adjacency: Adjacency,
    sets: Sets,
    place: IndexArray,
    inner: Adjacency,
    walks: FloatArray,
    edges: IntegerArray,
    weight: FloatArray,
    central: FloatArray,
    stop: BoolArray,
) -> None:
    """Copy each set's subgraph to `inner`, count its edges, and score its members."""
    for number in range(len(edges)):
        if stop[0]:
            return
        first, size = sets.start[number], sets.start[number + 1] - sets.start[number]
        for i in range(size):
            place[sets.vertex[first + i]] = i
        arcs = 0
        for i in range(size):
            vertex = sets.vertex[first + i]
            for arc in range(adjacency.start[vertex], adjacency.start[vertex + 1]):
                head = place[adjacency.neighbour[arc]]
                inner.neighbour[arcs], inner.weight[arcs] = head, adjacency.weight[arc]
                arcs += head >= 0
            inner.start[i + 1] = arcs
        for i in range(size):
            place[sets.vertex[first + i]] = -1
        total = 0.0
        for arc in range(arcs):
            total += inner.weight[arc] / 2
        edges[number], weight[number] = arcs // 2, total

        # Katz centrality sums the walks that leave a vertex, those of length k divided by α to the k.
        norm, growth, unit = float(size), 1.0, size / total
        for i in range(size):
            walks[0, i] = 1.0
        for step in range(STEPS):
            before, norm = norm, 0.0
            for i in range(size):
                reached = 0.0
                for arc in range(inner.start[i], inner.start[i + 1]):
                    reached += inner.weight[arc] * walks[step, inner.neighbour[arc]]
                walks[step + 1, i] = reached * unit
                norm += walks[step + 1, i] * walks[step + 1, i]
            growth = math.sqrt(norm / before)
        alpha, tail = MARGIN * growth, 1 / (1 - 1 / (MARGIN * MARGIN))
        for i in range(size):
            score = tail * (walks[STEPS - 1, i] + walks[STEPS, i] / alpha)
            for step in range(STEPS - 2, -1, -1):
                score = walks[step, i] + score / alpha
            central[first + i] = score
