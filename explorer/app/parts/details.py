"""The Details tab: all about what is picked, or else about the scope."""

import numpy as np

from explorer.analysis.explaining import ties_by_layer
from explorer.analysis.facts import set_facts
from explorer.analysis.finding import about_set
from explorer.app.registry import part
from explorer.app.session import Session
from explorer.arrays import IntegerArray
from explorer.case.state import TableView
from explorer.community.traits import traits_of
from explorer.links import paths_among
from explorer.links.paths import MOST_ENDS
from explorer.lookup import vertex_with
from explorer.viewing.listing import Row, community_rows, id_rows, located_rows
from explorer.viewing.markup import render
from explorer.viewing.tables import table_of
from explorer.viewing.view import View

FEW = 6  # rows of each list; the drawer has them all
MOST_LISTED_ENDS, PATHS_PER_PAIR = 6, 3


@part("details")
def details(session: Session) -> str:
    view = session.view
    if view.picked and len(view.picked.ids) == 1:
        return _about_vertex(view, view.picked.ids[0])
    if view.picked:
        return _about_set(view, view.title_of(view.picked), view.picked_in_whole)
    if view.state.scope:
        return _about_set(view, view.title_of(view.state.scope), view.analysis.vertices)
    members = view.analysis.hierarchy.members(view.cluster, view.state.level).astype(np.int64)
    return _about_set(view, f"Cluster {view.cluster} at level {view.state.level}", np.sort(members))


def _first_rows(view: View, kind: str, *about: str) -> Row:
    rows = table_of(view, TableView(kind, about)).rows
    first = rows.head(FEW)
    named = zip(first.to_dict("records"), id_rows(view, first["id"]), strict=True)
    return {"count": len(rows), "rows": [row | name for row, name in named]}


def _about_vertex(view: View, vertex_id: str) -> str:
    in_records = vertex_with(view.records, vertex_id)
    attributes = {} if in_records is None else view.records.attributes.iloc[in_records].dropna()
    facts: Row = {"communities": [], "ties": {}, "contacts": None, "similar": None}
    if len(view.picked_in_whole):
        numbers = view.communities.of(int(view.picked_in_whole[0]))
        facts["communities"] = community_rows(view, numbers[:FEW] - 1)
        facts["contacts"] = _first_rows(view, "contacts", vertex_id)
        facts["similar"] = _first_rows(view, "similar", vertex_id)
    if len(view.picked_vertices):
        facts["ties"] = ties_by_layer(view.analysis, int(view.picked_vertices[0]))
    vertex = located_rows(view, [vertex_id])[0]
    return render("vertex", view=view, vertex=vertex, attributes=dict(attributes), **facts)


def _about_set(view: View, title: str, vertices: IntegerArray) -> str:
    """`vertices` are numbers in the whole network."""
    graph = view.whole.graph
    inside = np.zeros(graph.vertex_count, bool)
    inside[vertices] = True
    facts = set_facts(graph, vertices)
    follows = view.picked and len(vertices) >= 2
    return render(
        "set",
        view=view,
        title=title,
        facts=facts,
        most_path_ends=MOST_ENDS,
        sentence=about_set(facts, view.noun),
        traits=traits_of(graph.attributes.drop(columns="name", errors="ignore"), inside)[:FEW],
        shared=follows and _first_rows(view, "shared"),
        paths=follows and len(vertices) <= MOST_LISTED_ENDS and _path_rows(view, vertices),
    )


def _path_rows(view: View, ends: IntegerArray) -> list[Row]:
    found = paths_among(view.whole.graph, ends, PATHS_PER_PAIR, view.progress)
    pairs = found.table.to_dict("records")
    for pair in pairs:
        ids = pair["source"], pair["target"]
        pair["ends"] = view.names(ids)
        pair["listed"] = [id_rows(view, way) for way in found.listed if (way[0], way[-1]) == ids]
    return pairs
