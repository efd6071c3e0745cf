"""Rows for the lists of the panels and the report."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.case.nouns import counted
from explorer.core.arrays import IntegerArray
from explorer.core.lookup import positions_in
from explorer.core.options import Condition
from explorer.viewmodel.frames import community_swatch
from explorer.viewmodel.timeline import axis_of, period_fields
from explorer.viewmodel.view import View

Row = dict[str, Any]

MOST_NAMED = 2  # in a filter's text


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
    """A row that `has_namesake` among these needs its id to be told apart."""
    names = view.names(ids)
    counts = Counter(names)
    return [
        {"id": each, "name": name, "has_namesake": counts[name] > 1 and name != each}
        for each, name in zip(ids, names, strict=True)
    ]


def named_rows(view: View, table: pd.DataFrame, most: int) -> Row:
    """The first `rows` of a table of vertices, under their aliases, and the `count` of all."""
    first = table.head(most)
    named = zip(first.to_dict("records"), id_rows(view, first["id"]), strict=True)
    return {"count": len(table), "rows": [row | name for row, name in named]}


def located_rows(view: View, ids: Any) -> list[Row]:
    """Each id with its level in the scope, or else with why it has none.

    An id that was merged is where the person is, and its name says so.
    """
    rows, excluded = id_rows(view, ids), set(view.persons(view.state.filter.exclude))
    in_whole = positions_in(view.whole.graph.ids, view.persons(row["id"] for row in rows))
    for row, whole, place in zip(rows, in_whole, view.analysis.places_of(in_whole), strict=True):
        if person := view.merged.get(row["id"]):
            row["name"] += f" = {view.name_of(person)}"
        absence = "excluded" if (person or row["id"]) in excluded else "filtered out"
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
    return table[is_listed].to_dict("records"), len(table)


def community_rows(view: View, numbers: np.ndarray) -> list[Row]:
    rows = view.communities.table.iloc[numbers - 1].to_dict("records")
    scope = view.community_with(view.state.scope)
    for row, name in zip(rows, view.community_names(numbers), strict=True):
        number = row["community"]
        row.update(name=name, is_scope=number == scope, colour=community_swatch(view, number))
    return rows


def filter_list(view: View, names_nobody: bool = False) -> list[tuple[str, Row]]:
    """Each active filter in words, with its fields' `names` and, for one entry, its `place`.

    A text that `names_nobody` also leaves out a column's values, which may be names.
    """
    row_filter = view.state.filter
    filters: list[tuple[str, Row]] = []

    def add(text: str, *names: str, **more: int) -> None:
        filters.append((text, {"names": names, **more}))

    if excluded := row_filter.exclude:
        is_named = len(excluded) <= MOST_NAMED and not names_nobody
        who = " and ".join(view.names(excluded)) if is_named else counted(len(excluded), view.noun)
        add(f"Without {who}", "exclude")
    if len(row_filter.merged) <= MOST_NAMED and not names_nobody:
        for place, pair in enumerate(row_filter.merged):
            add(" = ".join(view.names(pair)), "merged", place=place)
    elif row_filter.merged:
        add(f"{counted(len(view.merged), view.noun)} merged into others", "merged")
    if row_filter.since or row_filter.until:
        axis = axis_of(view)
        unit = "day " if axis and axis.clock.in_days else ""
        since, until = (end and unit + end for end in period_fields(view, row_filter))
        add(f"From {since or 'the start'} to {until or 'the end'}", "since", "until")
    for place, condition in enumerate(row_filter.where):
        kept = "some values" if names_nobody else _kept_by(condition)
        add(f"Only {condition.column}: {kept}", "where", place=place)
    if row_filter.words:
        add("Rows with " + ("some words" if names_nobody else f"“{row_filter.words}”"), "words")
    if view.weighting() != view.records.default_weight:
        add(f"Weighed by {row_filter.weight}", "weight", "min_weight")
    if row_filter.min_weight:
        add(f"Weight ≥ {row_filter.min_weight:.15g}", "min_weight")
    if row_filter.log_weights:
        add("log(1 + weight)", "log_weights")
    return filters


def _kept_by(condition: Condition) -> str:
    values, low, high = condition.values, condition.low, condition.high
    if values is not None:
        return ", ".join(value or "blank" for value in values)
    if low is None or high is None:
        return f"up to {high:.15g}" if low is None else f"{low:.15g} or more"
    return f"{low:.15g} to {high:.15g}"
