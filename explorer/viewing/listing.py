"""Rows for the lists of the panels and the report."""

from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import IntegerArray
from explorer.case.core import set_of
from explorer.lookup import positions_in
from explorer.viewing.frames import cluster_colour
from explorer.viewing.view import View

Row = dict[str, Any]


class Page(NamedTuple):
    """One page of a long list. `setting` is the field of `PageState` that holds its number."""

    setting: str
    number: int
    last: int
    items: slice


def page_of(view: View, setting: str, length: int, size: int, wanted: int = 0) -> Page:
    """The chosen page, or else the one that holds item number `wanted`."""
    count, number = max(1, -(-length // size)), getattr(view.state, setting)
    number = min(max(wanted // size if number is None else number, 0), count - 1)
    return Page(setting, number, count - 1, slice(number * size, (number + 1) * size))


def id_rows(view: View, ids: Any) -> list[Row]:
    return [{"id": each, "name": name} for each, name in zip(ids, view.names(ids), strict=True)]


def located_rows(view: View, ids: Any) -> list[Row]:
    """Each id with its level in the scope, or else with why it has none."""
    rows, excluded = id_rows(view, ids), set(view.state.filter.exclude)
    in_whole = positions_in(view.whole.graph.ids, [row["id"] for row in rows])
    for row, whole, place in zip(rows, in_whole, view.analysis.places_of(in_whole), strict=True):
        absence = "excluded" if row["id"] in excluded else "filtered out"
        row["absence"] = "" if place >= 0 else "outside the scope" if whole >= 0 else absence
        row["level"] = int(view.analysis.chain.level[place]) if place >= 0 else None
    return rows


def score_rows(view: View, places: IntegerArray) -> list[Row]:
    """Vertices with their scores, given by their numbers in the level-k subgraph."""
    scores, sets = view.scores, view.scores.sets
    rows = id_rows(view, scores.graph.ids[places])
    for row, place in zip(rows, places, strict=True):
        label, centrality = int(sets.labels[place]), float(scores.centrality[place])
        row["centrality"] = None if np.isnan(centrality) else centrality
        row["set"], row["share"] = label, float(sets.share[place])
        row["is_centroid"] = bool(label and sets.centroids[label - 1] == place)
    return rows


def set_rows(view: View, labels: IntegerArray) -> list[Row]:
    sets = view.scores.sets
    centroids = id_rows(view, view.scores.graph.ids[sets.centroids[labels - 1]])
    return [
        {
            "label": label,
            "size": int(sets.sizes[label - 1]),
            "cohesiveness": float(sets.cohesiveness[label - 1]),
            "converged": bool(sets.converged[label - 1]),
            "proved": bool(sets.proved[label - 1]) and sets.sizes[label - 1] > 2,
            "centroid": centroid,
        }
        for label, centroid in zip(labels.tolist(), centroids, strict=True)
    ]


def cluster_rows(view: View, most: int) -> tuple[list[Row], int]:
    """The first `most` clusters at the level and the scored one; and how many there are."""
    table = view.analysis.hierarchy.clusters_at(view.state.level)
    is_listed = (np.arange(len(table)) < most) | (table["cluster"] == view.cluster)
    rows = table[is_listed].to_dict("records")
    return [row | {"colour": cluster_colour(view, row["cluster"])} for row in rows], len(table)


def community_rows(view: View, items: slice | np.ndarray) -> list[Row]:
    found, graph = view.communities, view.whole.graph
    rows = found.table.iloc[items].to_dict("records")
    # Only a community of the size of the scope or of a named set can be that set.
    known = [*(note.members for note in view.notes.entries), *filter(None, [view.state.scope])]
    sizes = {len(members.ids) for members in known}
    for row, leader in zip(rows, view.names([row["leader"] for row in rows]), strict=True):
        number = row["community"]
        members = row["vertices"] in sizes and set_of(graph, found.members(number))
        row["name"] = (members and view.notes.about(members).alias) or leader
        row["is_scope"] = members == view.state.scope
        row["colour"] = view.colours.of_community(number)
    return rows


def filter_list(view: View) -> list[tuple[str, list[str]]]:
    """Each active filter in words, with its fields."""
    row_filter = view.state.filter
    filters: list[tuple[str, list[str]]] = []
    if excluded := row_filter.exclude:
        many = f"{len(excluded):,} {view.noun[1]}"
        who = " and ".join(view.names(excluded)) if len(excluded) <= 2 else many
        filters.append((f"Without {who}", ["exclude"]))
    if row_filter.since or row_filter.until:
        period = f"From {row_filter.since or 'the start'} to {row_filter.until or 'the end'}"
        filters.append((period, ["since", "until"]))
    if view.weighting() != view.records.default_weight:
        filters.append((f"Weighed by {row_filter.weight}", ["weight", "min_weight"]))
    if row_filter.min_weight:
        filters.append((f"Weight ≥ {row_filter.min_weight:.15g}", ["min_weight"]))
    if row_filter.log_weights:
        filters.append(("log(1 + weight)", ["log_weights"]))
    return filters
