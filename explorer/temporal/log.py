"""The rows behind a graph, in the order of time."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.core.lookup import positions_in
from explorer.core.options import RowFilter
from explorer.reading import Records, build_graph
from explorer.reading.filtering import kept_rows, persons
from explorer.reading.times import parse_bound

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY


class Histories(NamedTuple):
    """Each vertex's rows in CSR form, in the order of time."""

    start: IntegerArray
    position: IndexArray  # in the log
    contact: IndexArray


class Log:
    """A graph with the rows that made it, which keep their direction and their time.

    Parameters
    ----------
    records : Records
    row_filter : RowFilter, optional
    graph : Graph, optional
        The graph of these records and this filter if it is at hand, or any subgraph of it.

    Attributes
    ----------
    graph : Graph
    row, edge, source, target, weight : array
        For each row its number in the records, its edge and its ends in the graph, and its weight.
        Rows are in the order of time, and those without a time come last.
    time : array
        The times of the rows that have one. Dates are seconds since 1970.
    """

    def __init__(
        self, records: Records, row_filter: RowFilter | None = None, graph: Graph | None = None
    ) -> None:
        row_filter = row_filter or RowFilter()
        self.records = records
        self.graph = graph = graph or build_graph(records, row_filter)
        self.row_filter = row_filter
        row = kept_rows(records, row_filter)
        if records.time is not None:
            row = row[np.argsort(records.time[row], kind="stable")]
        number = persons(records, row_filter)
        if graph.ids is not records.ids:
            number = positions_in(graph.ids, records.ids).astype(np.int32)[number]
        number = np.append(number, np.int32(-1))  # for empty ends, whose number is -1
        source, target = number[records.source[row]], number[records.target[row]]
        first_edge = graph.u.searchsorted(np.arange(graph.vertex_count + 1, dtype=np.int32))
        edge = _edges_of(first_edge, graph.v, source, target)
        kept = edge >= 0
        self.row, self.edge = row[kept], edge[kept]
        self.source, self.target = source[kept], target[kept]
        time = np.empty(0) if records.time is None else records.time[self.row]
        self.time: FloatArray = time[: time.searchsorted(np.nan)]
        if records.until is not None and (is_open := np.isneginf(self.time)).any():
            named = np.append(self.time, records.until)  # an open start counts as the first of them
            self.time[is_open] = min(named[np.isfinite(named)], default=0.0)

    def __repr__(self) -> str:
        return f"<Log: {len(self.row):,} rows among {self.graph.vertex_count:,} vertices>"

    @cached_property
    def weight(self) -> FloatArray:
        column = self.records.numbers.get(self.weighting)
        return np.ones(len(self.row)) if column is None else column[self.row]

    @property
    def weighting(self) -> str:
        return self.row_filter.weight or self.records.default_weight

    @cached_property
    def histories(self) -> Histories:
        timed = slice(len(self.time))
        return Histories(
            *_histories(self.graph.vertex_count, self.source[timed], self.target[timed])
        )

    @cached_property
    def ticks(self) -> IntegerArray:
        """For each timed row, how many distinct times are earlier."""
        return np.cumsum(np.diff(self.time, prepend=self.time[:1]) > 0)

    def require_times(self) -> None:
        if self.records.time is not None and self.records.time_fault:
            raise InputError(str(self.records.time_fault))
        if self.records.time is not None and not len(self.time):
            raise InputError("No row with a time is left. Widen the period or the filters.")
        if not len(self.time):
            raise InputError(
                f"{self.records.files[0]} has no times, so nothing can be said about when things "
                "happened. If one of its columns holds times, name it with --time."
            )

    def require_direction(self) -> None:
        if not self.records.directed:
            raise InputError(
                f"{self.records.files[0]} does not say which way its ties go. "
                "Use a file with a sender and a receiver in each row."
            )

    def dated(self, times: ArrayLike) -> pd.Index:
        """Times as users read them: dates to the second, unless the input had plain numbers."""
        times = np.asarray(times, np.float64)
        return pd.Index(np.floor(times).astype("datetime64[s]") if self.records.calendar else times)

    def moment(self, given: Any, bound: str = "since") -> float:
        """The inverse of `dated`. As the bound "until", a date means the end of that day."""
        if isinstance(given, int | float | np.number):
            return float(given)
        return parse_bound(str(given), bound, self.records.calendar)


@kernel
def _histories(
    count: int, source: IndexArray, target: IndexArray
) -> tuple[IntegerArray, IndexArray, IndexArray]:
    start = np.zeros(count + 2, np.int64)
    for row in range(len(source)):
        start[source[row] + 2] += 1
        start[target[row] + 2] += 1
    for vertex in range(count):
        start[vertex + 2] += start[vertex + 1]
    position, contact = np.empty(start[-1], np.int32), np.empty(start[-1], np.int32)
    for row in range(len(source)):
        for vertex, other in ((source[row], target[row]), (target[row], source[row])):
            position[start[vertex + 1]], contact[start[vertex + 1]] = row, other
            start[vertex + 1] += 1
    return start[:-1], position, contact


@kernel
def _edges_of(
    first_edge: IntegerArray, v: IndexArray, source: IndexArray, target: IndexArray
) -> IndexArray:
    """The edge between each source and target, or -1."""
    edge = np.empty(len(source), np.int32)
    for row in range(len(source)):
        low, high = min(source[row], target[row]), max(source[row], target[row])
        edge[row] = -1
        if low >= 0:
            place = bisect(v, first_edge[low], first_edge[low + 1], high)
            if place < first_edge[low + 1] and v[place] == high:
                edge[row] = place
    return edge


@kernel
def bisect(values: IndexArray, low: int, high: int, wanted: int) -> int:
    """The first place in an ascending range whose value is at least `wanted`."""
    while low < high:
        middle = (low + high) // 2
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
