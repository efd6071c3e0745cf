"""Where the vertices lie, and their communities' colours. Filters change neither."""

from dataclasses import replace

import numpy as np

from explorer.case import Case, PageState
from explorer.case.case import unfiltered
from explorer.case.sources import Placement
from explorer.core.graph import Graph
from explorer.core.lookup import positions_in
from explorer.drawing.community_colours import CommunityColours, colour_communities
from explorer.drawing.layout import concentric_layout, draft_layout, network_layout, wants_draft
from explorer.drawing.picture import Positions
from explorer.progress import Progress

LAYOUTS = {"network": "network", "rings": "rings by level"}
MOST_EDGES_AWAITED = 250_000
NEARLY_ALL = 0.8


def placement(
    case: Case, state: PageState, progress: Progress, accepts_draft: bool = False
) -> Placement:
    """The network layout ignores all filters. Rings follow the levels, and ignore only periods.

    Who `accepts_draft` gets one for a large network, until somebody has asked for the final one.
    """
    if state.layout == "rings":
        state = _in_period_of_layout(state)
        analysis = case.analysis(state, progress)
        graph, level, order = analysis.graph, analysis.chain.level, analysis.hierarchy.order
        return case.cache.get(
            "rings",
            (case.source, state.options, state.filter, state.scope),
            lambda: Placement(graph.ids, concentric_layout(graph, level, order)),
            progress,
        )
    state = unfiltered(state)
    placements = case.dataset(state, progress).placements_under(state.laid_out_by)
    if saved := placements.get(state.layout_name):
        return saved
    kind = "scope placement" if state.scope else "placement"  # so that scopes displace no whole
    key = case.source, state.options, state.filter, state.scope
    if final := case.cache.peek(kind, key):
        return final
    analysis = case.analysis(state, progress)
    graph = analysis.graph
    # A scope must come at once. For the whole network a short wait is better than a jump.
    is_awaited = not state.scope and graph.edge_count <= MOST_EDGES_AWAITED
    is_draft = accepts_draft and wants_draft(graph) and not is_awaited

    def make() -> Placement:
        community = analysis.communities(progress).primary[analysis.vertices]
        if state.scope and np.bincount(community).max() > NEARLY_ALL * len(community):
            community = np.zeros_like(community)  # so that the groups inside it are drawn apart
        positions = (draft_layout if is_draft else network_layout)(
            graph,
            analysis.chain.level,
            progress,
            partitions=analysis.partitions(progress),
            community=community,
        )
        return Placement(graph.ids, positions, is_draft)

    return case.cache.get(f"draft {kind}" if is_draft else kind, key, make, progress)


def community_colours(case: Case, state: PageState, progress: Progress) -> CommunityColours:
    """A period changes nobody's colour. Under other filters, a community keeps its members'."""

    def make() -> CommunityColours:
        whole = case.whole(state, progress)
        found, always, plain = (
            whole.communities(progress),
            _in_period_of_layout(state),
            unfiltered(state),
        )
        if state.filter == plain.filter:
            return colour_communities(whole.graph, found)
        if state.filter != always.filter:
            return CommunityColours.counted(
                community_colours(case, always, progress).of_vertex, found
            )
        same = positions_in(case.graph(plain, progress).ids, whole.graph.ids)
        earlier = community_colours(case, plain, progress).of_vertex[same]
        return colour_communities(whole.graph, found, earlier)

    key = case.source, state.options, state.filter, state.laid_out_by
    return case.cache.get("colours", key, make, progress)


def _in_period_of_layout(state: PageState) -> PageState:
    """It has the same vertices, under the same numbers."""
    since, until = state.laid_out_by.since, state.laid_out_by.until
    return replace(state, filter=replace(state.filter, since=since, until=until))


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
