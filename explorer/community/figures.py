"""The exact figures of sets of vertices, and their leaders."""

import numpy as np

from explorer.community.matrix import is_uniform
from explorer.community.refinement import Layer
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IndexArray
from explorer.core.graph import Adjacency, Graph
from explorer.core.kernels import kernel
from explorer.progress import Progress


def figures(
    graph: Graph, sets: Sets, progress: Progress, ties: IndexArray | None = None
) -> dict[str, np.ndarray]:
    """The columns of the table that describe each set on its own.

    Each member's number of `ties` into its set, if at hand, spares reading an unweighted graph.
    """
    count, sizes = len(sets.sizes), sets.sizes
    if ties is None or not is_uniform(graph.weight):
        ties, held = weights_inside(graph.adjacency, sets, progress)
    else:
        held = ties * graph.weight.max(initial=0)
    edges = np.add.reduceat(ties, sets.start[:-1], dtype=np.int64) // 2
    weight = np.add.reduceat(held / 2, sets.start[:-1])

    # Shares of the total weight, whose products cannot overflow.
    start, total = graph.adjacency.start, graph.total_weight
    share, is_tied = np.zeros(graph.vertex_count), start[1:] > start[:-1]
    share[is_tied] = np.add.reduceat(graph.adjacency.weight, start[:-1][is_tied]) / total
    by_side: dict[str, np.ndarray] = {}
    if graph.sides is None:
        pairs = sizes * (sizes - 1) // 2
        own = share.take(sets.vertex)
        others = sets.totals(share).repeat(sizes) - own
        chance = np.add.reduceat(own * others, sets.start[:-1]) / 4
    else:
        pairs, chance = np.ones(count, np.int64), np.ones(count)
        for side, is_on in (("first", ~graph.sides.is_second), ("second", graph.sides.is_second)):
            by_side[f"{side}_side"] = sets.totals(is_on.astype(np.int64))
            by_side[f"{side}_leader"] = leaders(graph, sets, held * is_on[sets.vertex])
            pairs, chance = pairs * by_side[f"{side}_side"], chance * sets.totals(share * is_on)
    with np.errstate(divide="ignore", invalid="ignore"):  # for weights of a vast range
        times_chance = weight / total / chance
    return {
        "vertices": sizes,
        "edges": edges,
        "weight": weight,
        "density": weight / sizes,
        "share_of_ties": edges / pairs,
        "times_chance": times_chance,
        "leader": leaders(graph, sets, held),
    } | by_side


def leaders(graph: Graph, sets: Sets, held: FloatArray) -> np.ndarray:
    """The id of the member with the most weight inside each set, and then with the most edges."""
    highest = np.repeat(np.maximum.reduceat(held, sets.start[:-1]), sets.sizes)
    degree = np.diff(graph.adjacency.start).take(sets.vertex)
    key = np.where(held >= highest * (1 - 1e-9), degree << 32, 0) - sets.vertex
    return graph.ids.array[-np.maximum.reduceat(key, sets.start[:-1]) & 0xFFFFFFFF]


def edges_inside(layer: Layer, sets: Sets, progress: Progress) -> IndexArray:
    """For each entry of `sets.vertex`, the number of its edges into its set."""
    unweighted = Adjacency(layer.start, layer.neighbour.view(np.int32), np.empty(0))
    return weights_inside(unweighted, sets, progress)[0]


def weights_inside(
    adjacency: Adjacency, sets: Sets, progress: Progress
) -> tuple[IndexArray, FloatArray]:
    """For each entry of `sets.vertex`, the number and the weight of its edges into its set."""
    ties, held = np.empty(len(sets.vertex), np.int32), np.empty(len(sets.vertex))
    is_member = np.zeros(len(adjacency.start) - 1, np.uint8)
    _sum_inside(adjacency, sets, is_member, ties, held, progress.stop)
    progress.check()
    return ties, held


@kernel(_nrt=False, fastmath={"reassoc", "nsz"})
def _sum_inside(
    adjacency: Adjacency,
    sets: Sets,
    is_member: np.ndarray,
    ties: IndexArray,
    held: FloatArray,
    stop: BoolArray,
) -> None:
    start, neighbour, weight = adjacency
    for number in range(len(sets.start) - 1):
        if stop[0]:
            return
        first, end = sets.start[number], sets.start[number + 1]
        for entry in range(first, end):
            is_member[sets.vertex[entry]] = 1
        for entry in range(first, end):
            vertex, count, total = sets.vertex[entry], 0, 0.0
            for arc in range(np.uint64(start[vertex]), np.uint64(start[vertex + 1])):
                is_inside = is_member[np.uint32(neighbour[arc])]
                count += is_inside
                total += is_inside * weight[arc] if len(weight) else 0.0
            ties[entry], held[entry] = count, total
        for entry in range(first, end):
            is_member[sets.vertex[entry]] = 0
