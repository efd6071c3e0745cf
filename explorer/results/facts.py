"""How tight any set of vertices is."""

from typing import NamedTuple

import numpy as np

from explorer.community.figures import figures
from explorer.community.sets import Sets
from explorer.core.arrays import IntegerArray
from explorer.core.graph import Graph
from explorer.links.contacts import arcs_from
from explorer.progress import Progress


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
    found = figures(graph, Sets.of(vertices), Progress())
    return SetFacts(*(found[name][0].item() for name in SetFacts._fields[:5]), *leaving)  # type: ignore[call-arg]
