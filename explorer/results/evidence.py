"""The input's own rows behind a vertex, a tie or some words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.lookup import positions_in
from explorer.core.options import RowFilter
from explorer.links import contacts_of
from explorer.reading import Records
from explorer.reading.filtering import events, holding_words, kept_visits, persons, selected
from explorer.reading.sharing import Visits

NAMED_THINGS = 3  # for each contact


def rows_of(records: Records, row_filter: RowFilter, *ids: str) -> IntegerArray:
    """The kept rows of one id, or those that tie two."""
    vertices = positions_in(records.ids, ids)
    if records.sharing and len(ids) == 2:
        return np.unique(_together(kept_visits(records, row_filter), *vertices).row).astype(int)
    person = np.append(persons(records, row_filter), len(records.ids))  # -1 is an empty end
    is_wanted, _ = selected(records, row_filter)
    for vertex in vertices:
        is_named = person == vertex
        is_wanted &= is_named[records.source] | is_named[records.target]
    return np.flatnonzero(is_wanted)


class WordMatches(NamedTuple):
    """The rows that hold some words, whatever the filter."""

    rows: IntegerArray
    lines: int  # how many they are in the input, where one may list several parties
    vertices: IntegerArray  # at their ends, as numbers in the records

    @classmethod
    def of(cls, records: Records, words: str) -> "WordMatches":
        rows = np.flatnonzero(holding_words(records, words))
        return cls(rows, int(_begins_line(records, rows).sum()), _named_in(records, rows))


def row_table(
    graph: Graph,
    records: Records,
    row_filter: RowFilter,
    rows: IntegerArray,
    aliases: Mapping[str, str],
) -> pd.DataFrame:
    """The rows as the input has them. The column "left out" marks those that `graph` lacks."""
    table = records.rows(rows)
    ends = ["person"] if records.sharing else ["source", "target"]
    named = _named_in(records, rows)
    person_ids = records.ids[persons(records, row_filter)[named]]
    absent = records.ids[named[positions_in(graph.ids, person_ids) < 0]]
    mark = pd.Series(np.where(selected(records, row_filter)[0][rows], "", "not used"), dtype="str")
    for end in ends:
        mark = mark.mask(table[end].isin(absent), table[end] + " is excluded")
    added = {f"{end} alias": table[end].map(aliases).astype("str").fillna("") for end in ends}
    added = {
        name: cells for name, cells in (added | {"left out": mark}).items() if cells.ne("").any()
    }
    table = table.rename(columns={name: f"{name} column" for name in added})
    for place, (name, cells) in enumerate(added.items(), list(table).index(ends[-1]) + 1):
        table.insert(place, name, cells)
    return _with_lists_joined(table, _begins_line(records, rows), [*ends, *added])


def _named_in(records: Records, rows: IntegerArray) -> IntegerArray:
    is_named = np.zeros(len(records.ids) + 1, np.bool_)  # the last entry is for -1, an empty end
    is_named[records.source[rows]] = is_named[records.target[rows]] = True
    return np.flatnonzero(is_named[:-1])


def _begins_line(records: Records, rows: IntegerArray) -> BoolArray:
    """False for a row that differs from the one before it only by a party from the same list."""
    begins = np.diff(records.origin[rows], prepend=-1) != 0
    for values in (records.time, *records.numbers.values()):
        if values is not None:
            begins[1:] |= np.diff(values[rows].view(np.int64)) != 0  # by bits, so NaN equals NaN
    for name in records.sharing.columns if records.sharing else ():
        if name in records.columns:
            begins[1:] |= np.diff(pd.factorize(records.columns[name].iloc[rows])[0]) != 0
    return begins


def _with_lists_joined(table: pd.DataFrame, begins: BoolArray, listing: list[str]) -> pd.DataFrame:
    if begins.all():
        return table
    starts, joined = np.flatnonzero(begins), table[begins].reset_index(drop=True)
    for name in listing:
        lists = np.split(table[name].to_numpy(object), starts[1:])
        joined[name] = ["; ".join(filter(None, dict.fromkeys(cells))) for cells in lists]
    return joined


def contact_table(
    graph: Graph, records: Records, row_filter: RowFilter, vertex: int
) -> pd.DataFrame:
    """All of a vertex's contacts, the strongest first, with the rows or things behind each tie."""
    table = contacts_of(graph, [vertex]).drop(columns="ties")
    own = int(positions_in(records.ids, [graph.ids[vertex]])[0])
    others = positions_in(records.ids, table["id"])
    if records.sharing:
        met = _meeting(kept_visits(records, row_filter), own)
        things = _once_each(met).groupby("person")
        table["shared"] = things.size().reindex(others).to_numpy()
        first = things.head(NAMED_THINGS)
        names = records.name_things(met.take(first.index.to_numpy()))["thing"]
        what = names.groupby(first["person"].to_numpy()).agg("; ".join).reindex(others)
        table["what"] = what.to_numpy() + np.where(table["shared"] > NAMED_THINGS, "; …", "")
        return table
    row, source, target = events(records, row_filter)

    def count(
        start: IndexArray, end: IndexArray, is_counted: BoolArray | bool = True
    ) -> np.ndarray:
        is_own = (start == own) & (end >= 0) & is_counted
        return np.bincount(end[is_own], minlength=len(records.ids))[others]

    table["rows"] = count(source, target) + count(target, source, ~records.goes_both_ways[row])
    if records.directed:
        table["rows_out"], table["rows_in"] = count(source, target), count(target, source)
    return table.sort_values(["weight", "rows"], ascending=False, kind="stable")


def shared_things(records: Records, row_filter: RowFilter, one: str, other: str) -> pd.DataFrame:
    """What two people share, the rarest first: `column`, `thing`, `people` who have it, `rows`."""
    visits = kept_visits(records, row_filter)
    together = _together(visits, *positions_in(records.ids, [one, other]))
    things, first, rows = np.unique(together.thing, return_index=True, return_counts=True)
    holders = _once_each(visits.take(np.isin(visits.thing, things)))
    table = records.name_things(together.take(first))
    table = table.assign(people=holders.groupby("thing").size().to_numpy(), rows=rows)
    return table.sort_values("people", kind="stable", ignore_index=True)


def _once_each(visits: Visits) -> pd.DataFrame:
    """Each person's first visit to each thing, indexed by its place."""
    return pd.DataFrame({"person": visits.person, "thing": visits.thing}).drop_duplicates()


def _together(visits: Visits, one: int, other: int) -> Visits:
    """The visits of each of two people that meet one of the other's."""
    visits = visits.take(np.isin(visits.person, [one, other])).in_order_of_time()
    of_one = visits.person == one
    return visits.take(np.where(of_one, visits.meet(~of_one), visits.meet(of_one)))


def _meeting(visits: Visits, person: int) -> Visits:
    """The visits of others that meet one of a person's."""
    visits = visits.take(np.isin(visits.thing, visits.thing[visits.person == person]))
    visits = visits.in_order_of_time()
    is_own = visits.person == person
    return visits.take(visits.meet(is_own) & ~is_own)
