"""Where the vertices of a scope lie."""

from dataclasses import replace

import numpy as np

from explorer.case import Case, PageState
from explorer.case.core import unfiltered
from explorer.case.sources import Placement
from explorer.drawing.layout import concentric_layout, network_layout
from explorer.drawing.picture import Positions
from explorer.graph import Graph
from explorer.lookup import positions_in
from explorer.progress import Progress

LAYOUTS = {"network": "network", "rings": "rings by level"}
MOST_EDGES_LAID_OUT_ANEW = 30_000  # a larger scope keeps its places in the whole network


def placement(case: Case, state: PageState, progress: Progress) -> Placement:
    """Rings follow the levels. The network layout ignores the filters, so that they move nobody."""
    is_rings = state.layout == "rings"
    state = state if is_rings else unfiltered(state)

    def make() -> Placement:
        analysis = case.analysis(state, progress)
        graph, level = analysis.graph, analysis.chain.level
        if is_rings:
            return Placement(graph.ids, concentric_layout(graph, level, analysis.hierarchy.order))
        if saved := case.dataset(state, progress).placements.get(state.layout_name):
            return saved
        if state.scope and graph.edge_count > MOST_EDGES_LAID_OUT_ANEW:
            return placement(case, replace(state, scopes=()), progress)
        return Placement(graph.ids, network_layout(graph, level, progress))

    key = case.source, state.options, state.filter, state.scope, state.layout
    return case.cache.get("scope placement" if state.scope else "placement", key, make, progress)


def positions_of(
    graph: Graph, placed: Placement, moved: dict[str, tuple[float, float]]
) -> Positions:
    """The positions of a graph's vertices, after the user has dragged some of them."""
    is_same = graph.ids.equals(placed.ids)
    positions = placed.positions[slice(None) if is_same else positions_in(placed.ids, graph.ids)]
    if moved:
        vertices, positions = positions_in(graph.ids, list(moved)), positions.copy()
        positions[vertices[vertices >= 0]] = np.array(list(moved.values()))[vertices >= 0]
    return positions
