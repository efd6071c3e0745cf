"""Each member's scores inside each of its communities."""

import numpy as np
import pandas as pd

from explorer.community import Memberships
from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.graph import Graph, Sides
from explorer.core.kernels import kernel
from explorer.density import decompose
from explorer.progress import Progress
from explorer.results.scores import Scoring, score_level

COLUMNS = ["community", "id", "level", "centrality", "dominant_set", "share"]


def membership_table(
    graph: Graph, members: Memberships, listed: IntegerArray, scoring: Scoring, progress: Progress
) -> pd.DataFrame:
    """A row for each member of the `listed` communities. Levels and sets count from 1 in each."""
    is_listed = np.isin(members.community, listed)
    community, vertex = members.community[is_listed], members.vertex[is_listed]
    if not len(community):
        return pd.DataFrame(columns=COLUMNS)
    # Parts of a graph that no edge joins do not affect each other's scores, so one run serves all.
    chain = decompose(_side_by_side(graph, community, vertex), progress)
    scores = score_level(chain, chain.level_count, scoring, progress)
    label = np.where(scores.sets.labels > 0, scores.sets.labels, np.nan)
    ranks = pd.DataFrame({"level": chain.level, "set": label}).groupby(community).rank("dense")
    values = [
        community,
        graph.ids[vertex],
        ranks["level"].astype(np.int64),
        scores.centrality,
        ranks["set"].astype("Int64"),
        np.where(scores.sets.labels > 0, scores.sets.share, np.nan),
    ]
    return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)))


def _side_by_side(graph: Graph, community: IndexArray, vertex: IndexArray) -> Graph:
    """A graph with a vertex for each membership, in which every community is a copy of its own."""
    start, neighbour, weight = graph.adjacency
    bounds = np.flatnonzero(np.diff(community, prepend=0, append=0))
    most = int(np.diff(start)[vertex].sum()) // 2 + 1
    u, v, arc = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.int64)
    place = np.full(graph.vertex_count, -1, np.int32)
    count = _copy_edges(start, neighbour, bounds, vertex, place, u, v, arc)
    sides = graph.sides and Sides(graph.sides.names, graph.sides.is_second[vertex])
    nothing = pd.DataFrame(index=range(len(vertex)))
    return Graph(graph.ids[vertex], u[:count], v[:count], weight[arc[:count]], nothing, sides=sides)


@kernel
def _copy_edges(
    start: IntegerArray,
    neighbour: IndexArray,
    bounds: IntegerArray,
    vertex: IndexArray,
    place: IndexArray,
    u: IndexArray,
    v: IndexArray,
    arcs: IntegerArray,
) -> int:
    count = 0
    for community in range(len(bounds) - 1):
        for member in range(bounds[community], bounds[community + 1]):
            place[vertex[member]] = member
        for member in range(bounds[community], bounds[community + 1]):
            for arc in range(start[vertex[member]], start[vertex[member] + 1]):
                # Places left over from earlier communities are lower than any in this one.
                if place[neighbour[arc]] > member:
                    u[count], v[count], arcs[count] = member, place[neighbour[arc]], arc
                    count += 1
    return count
