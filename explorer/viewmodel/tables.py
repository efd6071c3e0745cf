"""The tables of the drawer. Each is whole, so that it can be sorted, paged and exported."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.case.state import Invalidates, TableView, VertexSet
from explorer.core.errors import InputError
from explorer.core.lookup import positions_in, vertex_table
from explorer.links import most_similar_to, shared_by
from explorer.results.evidence import contact_table, rows_of
from explorer.viewmodel.contrasting import comparison_of
from explorer.viewmodel.direction import (
    FLOW_COLUMNS,
    exchanges_of,
    flows_of,
    paths_follow,
    picked_paths,
)
from explorer.viewmodel.logs import has_direction, log_of
from explorer.viewmodel.timeline import changes_of
from explorer.viewmodel.view import View

BROKER = "broker"
MOST_PATHS = 200
FIRST_COLUMNS = ("level", "community", "centrality", "ties", "tag")


class Table(NamedTuple):
    """`rows` has a column `id` if its rows are vertices."""

    title: str
    rows: pd.DataFrame
    remark: str = ""

    @property
    def size(self) -> int:
        return len(self.rows)


def table_of(view: View, wanted: TableView) -> Table:
    """The table in the wanted order."""
    if wanted.kind not in KINDS:
        raise InputError("There is no such table.")

    def make() -> Table:
        table = KINDS[wanted.kind](view, *wanted.about)
        if wanted.sort not in table.rows:
            return table
        ascending = not wanted.descending
        rows = table.rows.sort_values(wanted.sort, ascending=ascending, kind="stable", key=_order)
        return table._replace(rows=rows)

    state = view.state
    shown: tuple[object, ...] = (
        state.level,
        view.scoring,
        state.columns,
        state.baseline,
        view.notes.entries,
    )
    shown += (view.notes.watch, state.contrast, state.paths)
    picked = view.picked if wanted.kind in ("picked", "shared", "paths") else None
    key = view.case.source, state.key(Invalidates.LAYOUT), shown, picked, wanted
    return view.case.cache.get("table", key, make, view.progress)


def _order(column: pd.Series) -> pd.Series:
    """Text that is all numbers sorts as numbers, and other text regardless of case."""
    if not isinstance(column.dtype, pd.StringDtype | pd.CategoricalDtype):
        return column
    text = column.astype("str").replace("", None)
    is_numeric = text.dropna().str.fullmatch(r"-?\d+(\.\d+)?").all()
    return text.astype(float) if is_numeric else text.str.lower()


def column_choices(view: View) -> list[str]:
    """All that the table of the scope can show beside id and name."""
    own = ["level", "community", "cluster", "centrality", "dominant_set", "share", "ties"]
    own += ["weight", *(FLOW_COLUMNS if has_direction(view) else ())]
    own += [BROKER, "load", "alias", "tag", "note"]
    attributes = [name for name in view.analysis.graph.attributes if name != "name"]
    return own + [f"{name}_attribute" if name in own else name for name in attributes]


def chosen_columns(view: View) -> list[str]:
    choices, attributes = column_choices(view), view.analysis.graph.attributes
    chosen = view.state.columns
    if chosen is None:
        flow = FLOW_COLUMNS if view.state.colour == "flow" else ()
        chosen = (*FIRST_COLUMNS, *flow, *attributes.columns[:4])
    return [name for name in choices if name in chosen]


def _scope(view: View) -> Table:
    analysis, columns, remark = view.analysis, chosen_columns(view), ""
    more = {
        "community": analysis.primary_communities(view.progress),
        "ties": np.diff(analysis.graph.adjacency.start),
        "weight": view.picture.degree,
        BROKER: np.nan,
    }
    if BROKER in columns:
        more[BROKER], is_estimate = analysis.betweenness(view.progress)
        remark = " The broker scores are estimated from a sample." if is_estimate.any() else ""
    if has_direction(view) and set(FLOW_COLUMNS) & set(columns):
        more |= {name: flows_of(view)[name].to_numpy() for name in FLOW_COLUMNS}
    rows = analysis.vertex_table(view.scores, **more, **_note_columns(view))
    rows = rows.sort_values(["level", "centrality"], ascending=[True, False], kind="stable")
    scope = view.state.scope
    return Table(
        view.title_of(scope) if scope else f"All {view.noun[1]}",
        rows[[name for name in ("id", "name", *columns) if name in rows]],
        f"Scores are those of level {view.state.level}.{remark}",
    )


def _note_columns(view: View) -> dict[str, Any]:
    """What was written about an id holds for the person that it was merged into."""
    notes = view.notes
    if view.merged:
        entries = (
            replace(n, members=VertexSet.of(view.persons(n.members.ids))) for n in notes.entries
        )
        notes = replace(notes, entries=tuple(entries))
    return notes.columns(view.analysis.graph.ids)


def _picked(view: View) -> Table:
    table = table_of(view, TableView("scope"))
    rows = table.rows[table.rows.index.isin(view.picked_vertices)]
    return Table(view.title_of(view.picked) if view.picked else "Picked", rows, table.remark)


def _contacts(view: View, vertex_id: str) -> Table:
    graph = view.whole.graph
    vertex = view.number_of(vertex_id)
    rows = contact_table(graph, view.records, view.state.filter, vertex)
    if has_direction(view) and log_of(view).unit != "rows":
        rows = rows.join(exchanges_of(view, vertex))
    return Table(f"Contacts of {view.name_of(vertex_id)}", rows)


def _similar(view: View, vertex_id: str) -> Table:
    rows = most_similar_to(view.whole.graph, view.number_of(vertex_id))
    return Table(f"Contacts like those of {view.name_of(vertex_id)}", rows)


def _shared(view: View) -> Table:
    return Table("Shared contacts", shared_by(view.whole.graph, view.picked_in_whole))


def _paths(view: View) -> Table:
    found = picked_paths(view, MOST_PATHS)
    link = " – " if paths_follow(view) == "ties" else " → "
    named = [view.names(way) for way in found.listed]
    rows = [(way[0], way[-1], len(way) - 1, link.join(way[1:-1])) for way in named]
    is_cut = (found.table["paths"] > MOST_PATHS).any()
    remark = f"Each pair has its first {MOST_PATHS} here." if is_cut else ""
    return Table(
        "Shortest paths", pd.DataFrame(rows, columns=["from", "to", "ties", "via"]), remark
    )


def _rows(view: View, *ids: str) -> Table:
    records = view.records
    rows = records.rows(rows_of(records, view.state.filter, *view.persons(ids)))
    remark = "The times came with a zone, and are shown in UTC." if records.in_utc else ""
    return Table(f"Rows of {' and '.join(view.names(ids))}", rows, remark)


def _movers(view: View) -> Table:
    entered, left = view.change[1:] if view.change else ([], [])
    change = ["entered"] * len(entered) + ["left"] * len(left)
    vertices = positions_in(view.records.ids, [*entered, *left])
    return Table("Entered and left", vertex_table(view.records, vertices, change=change))


def _watched(view: View) -> Table:
    table = table_of(view.with_state(replace(view.state, scopes=())).clamped(), TableView("scope"))
    ids = view.records.ids[view.matcher.match_list(view.notes.watch).vertices]
    return Table("Watch list", table.rows[table.rows["id"].isin(view.persons(ids))], table.remark)


def _communities(view: View) -> Table:
    return Table("Communities", view.communities.table)


def _clusters(view: View) -> Table:
    level = view.state.level
    return Table(f"Clusters at level {level}", view.analysis.hierarchy.clusters_at(level))


def _breaks(view: View) -> Table:
    return Table("Breaks", changes_of(view).breaks, "The clearest come first.")


def _successors(view: View) -> Table:
    rows = changes_of(view).successors.copy()
    if "name" in view.records.attributes:
        for place, end in enumerate(("old", "new")):
            rows.insert(2 * place + 1, f"{end}_name", view.names(rows[end]))
    return Table("Who replaced whom", rows, "These are leads, not proof. The best come first.")


def _risers(view: View) -> Table:
    return _compared(view, "Risers", comparison_of(view).risers)


def _fallers(view: View) -> Table:
    return _compared(view, "Fallers", comparison_of(view).fallers)


def _changed(view: View) -> Table:
    rows = comparison_of(view).communities
    rows = rows.assign(size=rows["members"].map(len), members=rows["members"].map("; ".join))
    listed = rows[["change", "sentence", "size", "ties", "leader", "members"]]
    return _compared(view, "Communities that changed", listed)


def _compared(view: View, title: str, rows: pd.DataFrame) -> Table:
    assert view.state.contrast
    return Table(title, rows, f"{view.state.contrast.title}.")


KINDS: dict[str, Callable[..., Table]] = {
    "scope": _scope,
    "picked": _picked,
    "contacts": _contacts,
    "similar": _similar,
    "shared": _shared,
    "paths": _paths,
    "rows": _rows,
    "movers": _movers,
    "watched": _watched,
    "communities": _communities,
    "clusters": _clusters,
    "breaks": _breaks,
    "successors": _successors,
    "risers": _risers,
    "fallers": _fallers,
    "changed": _changed,
}
