"""Why a vertex or a set stands where it does."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.core import Analysis
from explorer.arrays import IntegerArray
from explorer.community.figures import figures
from explorer.community.sets import Sets
from explorer.graph import Graph
from explorer.links.contacts import arcs_from
from explorer.progress import Progress


def ties_by_layer(analysis: Analysis, vertex: int) -> dict[str, tuple[int, float]]:
    """The number and weight of a vertex's ties to denser layers, its own, and later ones."""
    (start, neighbour, weight), level = analysis.graph.adjacency, analysis.chain.level
    arcs = slice(start[vertex], start[vertex + 1])
    side = np.sign(level[neighbour[arcs]] - level[vertex])
    return {
        name: (int((side == sign).sum()), float(weight[arcs][side == sign].sum()))
        for name, sign in (("denser levels", -1), ("its own level", 0), ("later levels", 1))
    }


class SetFacts(NamedTuple):
    vertices: int
    edges: int
    density: float
    share_of_ties: float  # of those that are possible
    times_chance: float  # its weight over what random ties with the same degrees would give it
    edges_leaving: int
    weight_leaving: float


def set_facts(graph: Graph, vertices: IntegerArray) -> SetFacts:
    """The measures of any set, as the table of communities gives them for its own."""
    start, neighbour, weight = graph.adjacency
    arcs = arcs_from(start, vertices)
    is_member = np.zeros(graph.vertex_count, bool)
    is_member[vertices] = True
    leaves = ~is_member[neighbour[arcs]]
    leaving = int(leaves.sum()), float(weight[arcs][leaves].sum())
    if leaves.all():
        return SetFacts(len(vertices), 0, 0.0, 0.0, 0.0, *leaving)
    found = figures(graph, Sets.of_sizes(np.array([len(vertices)]), vertices), Progress())
    return SetFacts(*(found[name][0].item() for name in SetFacts._fields[:5]), *leaving)  # type: ignore[call-arg]


def layer_groups(analysis: Analysis, level: int, most: int) -> tuple[list[IntegerArray], int]:
    """The members of the `most` largest groups of a layer, and how many groups it has."""
    layer = np.flatnonzero(analysis.chain.level == level)
    group = analysis.hierarchy.group[layer]
    groups, sizes = np.unique(group, return_counts=True)
    largest = groups[np.argsort(-sizes, kind="stable")[:most]]
    return [layer[group == number] for number in largest], len(groups)
