"""The input's own rows behind a vertex or a tie."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.core.arrays import IntegerArray
from explorer.core.graph import Graph
from explorer.core.lookup import positions_in
from explorer.core.options import RowFilter
from explorer.links import contacts_of
from explorer.reading import Records
from explorer.reading.filtering import kept_rows, persons


def rows_of(records: Records, row_filter: RowFilter, *ids: str) -> IntegerArray:
    """The rows that the filter keeps and that name all of `ids`, which are one or two."""
    return _rows_naming(records, row_filter, _persons(records, row_filter), ids)


def _rows_naming(
    records: Records, row_filter: RowFilter, person: IntegerArray, ids: Sequence[str]
) -> IntegerArray:
    names_all = np.ones(len(records), bool)
    for vertex in positions_in(records.ids, ids):
        is_named = person == vertex
        names_all &= is_named[records.source] | is_named[records.target]
    rows = kept_rows(records, row_filter)
    return rows[names_all[rows]]


def _persons(records: Records, row_filter: RowFilter) -> IntegerArray:
    """Who stands for each id. The last entry is for -1, an empty end."""
    return np.append(persons(records, row_filter), len(records.ids))


def contact_table(
    graph: Graph, records: Records, row_filter: RowFilter, vertex: int
) -> pd.DataFrame:
    """All of a vertex's contacts, the strongest first, with the rows behind each tie."""
    table = contacts_of(graph, [vertex]).drop(columns="ties")
    others = positions_in(records.ids, table["id"])
    person = _persons(records, row_filter)
    rows = _rows_naming(records, row_filter, person, [graph.ids[vertex]])
    sent, received = (
        np.bincount(person[end[rows]], minlength=len(person))[others]
        for end in (records.target, records.source)
    )
    table["rows"] = sent + received
    if records.directed:
        table["rows_out"], table["rows_in"] = sent, received
    return table.sort_values(["weight", "rows"], ascending=False, kind="stable")
