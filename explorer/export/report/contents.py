"""The sentences and tables of a report."""

import numpy as np

from explorer.case.case import set_of
from explorer.case.nouns import TIE, counted
from explorer.core.lookup import positions_in
from explorer.export.report.naming import DiscreetView
from explorer.results.finding import about_set, percentage
from explorer.viewmodel.listing import (
    Row,
    cluster_rows,
    filter_list,
    located_rows,
    score_rows,
    set_rows,
)
from explorer.viewmodel.view import View

MOST_CLUSTERS, MOST_ROWS, MOST_SETS = 6, 15, 5
SHARED_BY = 5
FIRST_COMMUNITIES, MOST_COMMUNITIES = 12, 1000  # those after the first have no leader's name


def scored_clusters(view: View) -> tuple[list[Row], int]:
    """The first clusters with their top scores and best sets, and how many clusters there are."""
    scores, sides = view.scores, view.analysis.graph.sides
    clusters, count = cluster_rows(view, MOST_CLUSTERS)
    headings = list(enumerate(sides.names)) if sides else [(None, "name")]
    for row in clusters:
        row["rankings"] = [
            (heading, score_rows(view, scores.ranking(row["cluster"], side=side, most=MOST_ROWS)))
            for side, heading in headings
        ]
        row["sets"] = set_rows(view, scores.sets_in(row["cluster"])[:MOST_SETS])
    return clusters, count


def listed_communities(view: View) -> tuple[list[Row], int]:
    """Those that lie in the scope, and how many do."""
    table = view.analysis.community_table(view.progress)
    rows = table.head(MOST_COMMUNITIES).to_dict("records")
    for row in rows:
        row["colour"] = view.colours.of_community(row["community"])
    return rows, len(table)


def singled_out(view: View) -> list[str]:
    """The ids that the sentences and tables of a report speak of."""
    ids = [row["leader"] for row in listed_communities(view)[0][:FIRST_COMMUNITIES]]
    for cluster in scored_clusters(view)[0]:
        ids += [row["id"] for _, rows in cluster["rankings"] for row in rows]
        ids += [row["centroid"]["id"] for row in cluster["sets"]]
    return ids


def featured_rows(view: View, ids: list[str]) -> list[Row]:
    rows, scores = located_rows(view, ids), view.scores
    community = view.communities.primary[view.analysis.vertices]
    ties = np.diff(view.analysis.graph.adjacency.start)
    vertices = positions_in(view.analysis.graph.ids, view.persons(ids))
    for row, vertex in zip(rows, vertices, strict=True):
        if vertex >= 0:
            place = scores.place_of(vertex)
            row["centrality"] = np.nan if place is None else scores.centrality[place]
            row["community"], row["ties"] = community[vertex], ties[vertex]
    return rows


def scope_title(view: View) -> str:
    """Not the name that the scope came with, which may say whose contacts or list it is."""
    scope, found = view.state.scope, view.communities
    if scope is None:
        return ""
    alike = found.table["community"][found.table["vertices"] == len(scope.ids)]
    same = (n for n in alike if set_of(view.whole.graph, found.members(n)) == scope)
    unnamed = counted(view.analysis.graph.vertex_count, view.noun) + " picked out"
    return view.notes.about(scope).alias or next((f"Community {n}" for n in same), unnamed)


def filters_in_words(view: DiscreetView) -> list[str]:
    """The excluded and the merged are counted. A column's values are given if they name nobody."""
    texts = []
    for text, fields in filter_list(view, names_nobody=True):
        if "where" in fields["names"] and _is_impersonal(view, fields["place"]):
            text = next(full for full, same in filter_list(view) if same == fields)
        texts.append(view.redacted(text))
    return texts


def _is_impersonal(view: View, place: int) -> bool:
    """Whether a condition is a range, or on a column whose values are shared by many."""
    condition, records = view.state.filter.where[place], view.records
    tables = (table for table in (records.columns, records.attributes) if condition.column in table)
    most = len(records.ids) / SHARED_BY
    return condition.values is None or all(t[condition.column].nunique() <= most for t in tables)


def findings(view: View) -> list[str]:
    analysis, noun, level = view.analysis, view.noun, view.state.level
    graph, whole, levels = analysis.graph, view.whole.graph, analysis.chain.levels
    size = f"{counted(graph.vertex_count, noun)} and {counted(graph.edge_count, TIE)}"
    if analysis is view.whole:
        sentences = [f"The network has {size}.", view.finding]
    else:
        facts = analysis.facts
        sentences = [
            f"This report is about {size}, out of a network of {whole.vertex_count:,}.",
            about_set(facts, noun),
            f"{counted(facts.edges_leaving, ('tie leads', 'ties lead'))} out to the rest.",
        ]
    if not graph.edge_count:
        return sentences
    core, core_ties = int(levels["vertices"].iloc[0]), int(levels["edges"].iloc[0])
    if len(levels) == 1:
        sentences.append("No part is denser than the whole, so there is only one level.")
    else:
        sentences.append(
            f"The densest part, level 1 of {len(levels):,}, is {counted(core, noun)} with "
            f"{counted(core_ties, TIE)} among them: "
            f"{percentage(core / graph.vertex_count)} of the {noun[1]} and "
            f"{percentage(core_ties / graph.edge_count)} of the ties."
        )
    rows = score_rows(view, view.scores.ranking(view.cluster, most=4))
    top = [row["name"] for row in rows if (row["centrality"] or 0) > 1 - 1e-9]
    if 0 < len(top) < len(rows):  # among many equals nobody stands out
        is_alone = levels["clusters"].iloc[level - 1] == 1
        where = f"At level {level}" if is_alone else f"In cluster {view.cluster} at level {level}"
        verb = "is" if len(top) == 1 else "are"
        sentences.append(f"{where}, the most central {verb} {' and '.join(top)}.")
    return sentences
