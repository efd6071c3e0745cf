"""The Hierarchy tab: the merge tree, the clusters at this level, and who joins at it."""

from explorer.analysis.explaining import layer_groups
from explorer.app.registry import part
from explorer.app.session import Session
from explorer.viewing.listing import cluster_rows, id_rows
from explorer.viewing.markup import render

MOST_CLUSTERS, MOST_GROUPS, MOST_NAMES = 25, 25, 12


@part("hierarchy")
def hierarchy(session: Session) -> str:
    view = session.view
    ids = view.analysis.graph.ids
    clusters, cluster_count = cluster_rows(view, MOST_CLUSTERS)
    groups, group_count = layer_groups(view.analysis, view.state.level, MOST_GROUPS)
    return render(
        "hierarchy",
        view=view,
        clusters=clusters,
        cluster_count=cluster_count,
        groups=[{"size": len(g), "rows": id_rows(view, ids[g[:MOST_NAMES]])} for g in groups],
        group_count=group_count,
    )
