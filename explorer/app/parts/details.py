"""The Details tab: all about what is picked, or else about the scope."""

import numpy as np

from explorer.app.registry import part
from explorer.app.session import Session
from explorer.case.state import TableView
from explorer.community.traits import traits_of
from explorer.core.arrays import IntegerArray
from explorer.core.lookup import vertex_with
from explorer.links.paths import MOST_ENDS
from explorer.results.explaining import ties_by_layer
from explorer.results.facts import set_facts
from explorer.results.wording import about_set
from explorer.viewmodel.direction import path_choices, paths_follow, picked_paths, weight_across
from explorer.viewmodel.listing import Row, community_rows, id_rows, located_rows, named_rows
from explorer.viewmodel.logs import has_amounts, has_direction, log_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.tables import table_of, tie_between
from explorer.viewmodel.timeline import axis_of, changes_at_hand, strip_of, strips_of
from explorer.viewmodel.view import View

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
    return named_rows(view, table_of(view, TableView(kind, about)).rows, FEW)


def _about_vertex(view: View, vertex_id: str) -> str:
    in_records = vertex_with(view.records, vertex_id)
    attributes = {} if in_records is None else view.records.attributes.iloc[in_records].dropna()
    facts: Row = {"communities": [], "ties": {}, "contacts": None, "similar": None}
    facts |= {"strip": None, "flow": None, "axis": axis_of(view), "has_amounts": has_amounts(view)}
    facts["merged"] = id_rows(
        view, [each for each, kept in view.merged.items() if kept == vertex_id]
    )
    if len(view.picked_in_whole):
        numbers = view.communities.of(int(view.picked_in_whole[0]))
        facts["communities"] = community_rows(view, numbers[:FEW])
        facts["contacts"] = _first_rows(view, "contacts", vertex_id)
        facts["similar"] = _first_rows(view, "similar", vertex_id)
        facts["strip"] = strip_of(view, view.picked_in_whole)
        if has_direction(view):
            log = log_of(view)
            facts["flow"] = {"unit": log.flow_unit, **log.flows.iloc[view.picked_in_whole[0]]}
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
    is_few = follows and len(vertices) <= MOST_LISTED_ENDS
    members = id_rows(view, graph.ids[vertices]) if is_few else []
    is_directed = has_direction(view) and len(vertices)
    return render(
        "set",
        view=view,
        title=title,
        facts=facts,
        most_path_ends=MOST_ENDS,
        sentence=about_set(facts, view.noun),
        traits=traits_of(graph.attributes.drop(columns="name", errors="ignore"), inside)[:FEW],
        shared=follows and _first_rows(view, "shared"),
        paths=is_few and _path_rows(view),
        path_choices=path_choices(view),
        paths_follow=paths_follow(view),
        axis=axis_of(view),
        strip=not is_few and strip_of(view, vertices),
        strips=is_few and list(zip(members, strips_of(view, vertices), strict=False)),
        flow=is_directed and {"unit": log_of(view).unit, **weight_across(view, vertices)},
        between=len(members) == 2 and tie_between(view, *graph.ids[vertices]),
        pair=len(members) == 2 and _pair(view, [row["id"] for row in members]),
    )


def _pair(view: View, ids: list[str]) -> Row:
    """Two ids that could be merged, with the evidence if the findings have any."""
    if found := changes_at_hand(view):
        pairs = found.successors
        for pair in pairs[pairs["old"].isin(ids) & pairs["new"].isin(ids)].itertuples():
            return {"ids": [pair.old, pair.new], "sentence": pair.sentence}
    return {"ids": ids, "sentence": ""}


def _path_rows(view: View) -> list[Row]:
    found = picked_paths(view, PATHS_PER_PAIR)
    pairs = found.table.to_dict("records")
    for pair in pairs:
        ids = pair["source"], pair["target"]
        pair["ends"] = view.names(ids)
        pair["listed"] = [id_rows(view, way) for way in found.listed if (way[0], way[-1]) == ids]
    return pairs
