"""The tables of the drawer. Each is whole, so that it can be sorted, paged and exported."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.case.state import Invalidates, TableView, VertexSet
from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.lookup import positions_in, vertex_table
from explorer.links import most_similar_to, shared_by
from explorer.results.evidence import WordMatches, contact_table, row_table, rows_of, shared_things
from explorer.viewmodel.contrasting import comparison_of
from explorer.viewmodel.direction import (
    FLOW_COLUMNS,
    exchanges_of,
    flows_of,
    paths_follow,
    picked_paths,
)
from explorer.viewmodel.listing import located_rows
from explorer.viewmodel.logs import has_amounts, has_direction, log_of
from explorer.viewmodel.timeline import changes_of
from explorer.viewmodel.view import View

BROKER = "broker"
MOST_PATHS = 200
MOST_NAMED = 500  # naming thousands of communities would hold up their table
# These tables are about a set: the ids in `about`, so that a click in one does not change it.
OF_A_SET = ("picked", "shared", "paths")
OF_ROWS = ("rows", "words")  # in these, a column called "id" is the input's and names no vertex
OWN_COLUMNS = (
    *("level", "community", "cluster", "centrality", "dominant_set", "share", "ties", "weight"),
    *FLOW_COLUMNS,
    *(BROKER, "load", "alias", "tag", "note"),
)
FIRST_COLUMNS = ("level", "community", "centrality", "ties", "tag")


class DrawerTable(NamedTuple):
    """`rows` has a column `id` if its rows are vertices."""

    title: str
    rows: pd.DataFrame
    remark: str = ""

    @property
    def size(self) -> int:
        return len(self.rows)


def table_of(view: View, wanted: TableView) -> DrawerTable:
    """The table in the wanted order."""
    if wanted.kind not in KINDS:
        raise InputError("There is no such table.")

    about = wanted.about
    if wanted.kind in OF_A_SET and about:
        if not view.picked or view.picked.ids != about:
            view = view.with_state(replace(view.state, picked=VertexSet.of(about), chosen_set=None))
        about = ()

    def make() -> DrawerTable:
        table = KINDS[wanted.kind](view, *about)
        rows = table.rows if wanted.kind in OF_ROWS else _with_aliases(view, table.rows)
        if wanted.sort in rows:
            ascending = not wanted.descending
            rows = rows.sort_values(wanted.sort, ascending=ascending, kind="stable", key=_order)
        return table._replace(rows=rows)

    state = view.state
    shown: tuple[object, ...] = (
        state.level,
        view.cluster,
        view.scoring,
        state.columns,
        state.baseline,
        view.notes.entries,
    )
    shown += (view.notes.watch, state.contrast, state.paths)
    picked = view.picked if wanted.kind in OF_A_SET else None
    key = view.case.source, state.key(Invalidates.LAYOUT), shown, picked, wanted
    return view.case.cache.get("table", key, make, view.progress)


def _with_aliases(view: View, rows: pd.DataFrame) -> pd.DataFrame:
    """Each column of ids is followed by their aliases, if any of them has one."""
    for column in ("id", "leader", "old", "new") if view.notes.aliases else ():
        title = "alias" if column == "id" else f"{column}_alias"
        if column in rows and title not in rows:
            aliases = rows[column].map(view.notes.aliases).astype("str")
            if aliases.notna().any():
                rows = rows.copy(deep=False)
                rows.insert(list(rows).index(column) + 1, title, aliases)
    return rows


def _order(column: pd.Series) -> pd.Series:
    """Text that is all numbers sorts as numbers, and other text regardless of case."""
    if not isinstance(column.dtype, pd.StringDtype | pd.CategoricalDtype):
        return column
    text = column.astype("str").replace("", None)
    is_numeric = text.dropna().str.fullmatch(r"-?\d+(\.\d+)?").all()
    return text.astype(float) if is_numeric else text.str.lower()


def column_choices(view: View) -> list[str]:
    """All that the table of the scope can show beside id and name."""
    is_offered = dict.fromkeys(FLOW_COLUMNS, has_direction(view))
    is_offered["pass_through"] = has_amounts(view)
    own = [name for name in OWN_COLUMNS if is_offered.get(name, True)]
    attributes = [name for name in view.analysis.graph.attributes if name != "name"]
    return own + list(map(_attribute_title, attributes))


def _attribute_title(name: str) -> str:
    return f"{name}_attribute" if name in OWN_COLUMNS else name


def chosen_columns(view: View) -> list[str]:
    choices, attributes = column_choices(view), view.analysis.graph.attributes
    chosen = view.state.columns
    if chosen is None:
        flow = FLOW_COLUMNS if view.state.colour == "flow" else ()
        chosen = (*FIRST_COLUMNS, *flow, *attributes.columns[:4])
    return [name for name in choices if name in chosen]


def _scope(view: View) -> DrawerTable:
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
    rows = analysis.vertex_table(view.scores, **more, **_note_columns(view, analysis.graph.ids))
    # The ranking of the Scores tab, then the other clusters, then those who join later.
    is_elsewhere = rows["cluster"].fillna(0).to_numpy(int) != view.cluster
    rows = rows.iloc[np.lexsort((-rows["centrality"].fillna(-rows["level"]), is_elsewhere))]
    scope = view.state.scope
    return DrawerTable(
        view.title_of(scope) if scope else f"All {view.noun[1]}",
        rows[[name for name in ("id", "name", *columns) if name in rows]],
        f"Scores are those of level {view.state.level}.{remark}",
    )


def _note_columns(view: View, ids: pd.Index) -> dict[str, Any]:
    """What was written about an id holds for the person that it was merged into."""
    return view.notes.columns(ids, view.merged)


def _members(view: View, title: str, ids: Iterable[str]) -> DrawerTable:
    """Their rows of the scope's table. Those who are not in the scope follow, and say why."""
    table, members = table_of(view, TableView("scope")), pd.Index(view.persons(ids), dtype="str")
    rows = table.rows[table.rows["id"].isin(members)]
    vertices = positions_in(view.records.ids, members.unique().difference(rows["id"], sort=False))
    if len(vertices := vertices[vertices >= 0]):
        absent = view.records.ids[vertices]
        attributes = view.records.attributes.iloc[vertices].rename(columns=_attribute_title)
        outside = attributes.assign(id=absent, **_note_columns(view, absent))
        outside = outside[outside.columns.intersection(rows.columns)]
        outside["absent"] = [row["absence"] for row in located_rows(view, absent)]
        whole_numbers = dict.fromkeys(rows.select_dtypes("integer"), "Int64")
        rows = pd.concat([rows.astype(whole_numbers), outside], ignore_index=True)
    return DrawerTable(title, rows, table.remark)


def _picked(view: View) -> DrawerTable:
    if not view.picked:
        return _members(view, "Picked", ())
    return _members(view, view.title_of(view.picked), view.picked.ids)


def _contacts(view: View, vertex_id: str) -> DrawerTable:
    graph = view.whole.graph
    vertex = view.number_of(vertex_id)
    rows = contact_table(graph, view.records, view.state.filter, vertex)
    if has_direction(view) and log_of(view).unit != "rows":
        rows = rows.join(exchanges_of(view, vertex))
    return DrawerTable(f"Contacts of {view.name_of(vertex_id)}", rows)


def _similar(view: View, vertex_id: str) -> DrawerTable:
    rows = most_similar_to(view.whole.graph, view.number_of(vertex_id))
    return DrawerTable(f"Contacts like those of {view.name_of(vertex_id)}", rows)


def _shared(view: View) -> DrawerTable:
    return DrawerTable("Shared contacts", shared_by(view.whole.graph, view.picked_in_whole))


def _paths(view: View) -> DrawerTable:
    found = picked_paths(view, MOST_PATHS)
    link = " – " if paths_follow(view) == "ties" else " → "
    named = [view.names(way) for way in found.listed]
    rows = [(way[0], way[-1], len(way) - 1, link.join(way[1:-1])) for way in named]
    is_cut = (found.table["paths"] > MOST_PATHS).any()
    remark = f"Each pair has its first {MOST_PATHS} here." if is_cut else ""
    return DrawerTable(
        "Shortest paths", pd.DataFrame(rows, columns=["from", "to", "ties", "via"]), remark
    )


def _rows(view: View, *ids: str) -> DrawerTable:
    rows = rows_of(view.records, view.state.filter, *view.persons(ids))
    return _evidence(view, f"Rows of {' and '.join(view.names(ids))}", rows)


def word_matches(view: View, words: str) -> WordMatches:
    def find() -> WordMatches:
        return WordMatches.of(view.records, words)

    key = view.case.source, view.state.options, words
    return view.case.cache.get("words", key, find, view.progress)


def _words(view: View, words: str) -> DrawerTable:
    return _evidence(view, f"Rows with “{words.strip()}”", word_matches(view, words).rows)


def _evidence(view: View, title: str, rows: IntegerArray) -> DrawerTable:
    records = view.records
    table = row_table(view.whole.graph, records, view.state.filter, rows, view.notes.aliases)
    remark = "The times came with a zone, and are shown in UTC." if records.in_utc else ""
    return DrawerTable(title, table, remark)


def _things(view: View, *ids: str) -> DrawerTable:
    if not view.records.sharing or len(ids) != 2:
        raise InputError("Only two people who are tied by sharing have things in common.")
    rows = shared_things(view.records, view.state.filter, *view.persons(ids))
    title = f"What {' and '.join(view.names(ids))} share"
    return DrawerTable(title, rows, "What the fewest people have comes first.")


def tie_between(view: View, *ids: str) -> dict[str, Any]:
    """For Details: how many `rows` tie two ids, and the `things` that they share, if any can be."""
    rows = table_of(view, TableView("rows", ids)).size
    things = table_of(view, TableView("things", ids)).rows if view.records.sharing else None
    return {"ids": ids, "rows": rows, "things": things}


def _movers(view: View) -> DrawerTable:
    entered, left = view.change[1:] if view.change else ([], [])
    change = ["entered"] * len(entered) + ["left"] * len(left)
    vertices = positions_in(view.records.ids, [*entered, *left])
    return DrawerTable("Entered and left", vertex_table(view.records, vertices, change=change))


def _watched(view: View) -> DrawerTable:
    ids = view.records.ids[view.matcher.match_list(view.notes.watch).vertices]
    return _members(view, "Watch list", ids)


def _communities(view: View) -> DrawerTable:
    rows = view.communities.table.copy(deep=False)
    named = rows["community"].head(MOST_NAMED)
    rows.insert(1, "name", pd.Series(view.community_names(named), named.index, dtype="str"))
    remark = f"The first {MOST_NAMED} have their names here." if len(rows) > MOST_NAMED else ""
    return DrawerTable("Communities", rows, remark)


def _clusters(view: View) -> DrawerTable:
    level = view.state.level
    return DrawerTable(f"Clusters at level {level}", view.analysis.hierarchy.clusters_at(level))


def _breaks(view: View) -> DrawerTable:
    return DrawerTable("Breaks", changes_of(view).breaks, "The clearest come first.")


def _successors(view: View) -> DrawerTable:
    rows = changes_of(view).successors.copy()
    if "name" in view.records.attributes:
        for place, end in enumerate(("old", "new")):
            rows.insert(2 * place + 1, f"{end}_name", view.names(rows[end]))
    return DrawerTable(
        "Who replaced whom", rows, "These are leads, not proof. The best come first."
    )


def _risers(view: View) -> DrawerTable:
    return _compared(view, "Risers", comparison_of(view).risers)


def _fallers(view: View) -> DrawerTable:
    return _compared(view, "Fallers", comparison_of(view).fallers)


def _changed(view: View) -> DrawerTable:
    rows = comparison_of(view).communities
    rows = rows.assign(size=rows["members"].map(len), members=rows["members"].map("; ".join))
    listed = rows[["change", "sentence", "size", "ties", "leader", "members"]]
    return _compared(view, "Communities that changed", listed)


def _compared(view: View, title: str, rows: pd.DataFrame) -> DrawerTable:
    assert view.state.contrast
    return DrawerTable(title, rows, f"{view.state.contrast.title}.")


KINDS: dict[str, Callable[..., DrawerTable]] = {
    "scope": _scope,
    "picked": _picked,
    "contacts": _contacts,
    "similar": _similar,
    "shared": _shared,
    "paths": _paths,
    "rows": _rows,
    "words": _words,
    "things": _things,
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
