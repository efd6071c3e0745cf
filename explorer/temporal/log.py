"""The rows behind a graph, in the order of time."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.core.lookup import positions_in
from explorer.core.options import RowFilter
from explorer.core.sorting import order_by, sort_keys
from explorer.reading import Records, build_graph
from explorer.reading.building import shared_edges
from explorer.reading.filtering import events, kept_visits
from explorer.reading.sharing import Visits
from explorer.reading.times import parse_bound
from explorer.reading.weighing import scrambled
from explorer.temporal.clock import Clock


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
        Rows are in the order of time, and those without a time come last. Among rows with equal
        times, the order in the input plays no part.
    time : array
        The times of the rows that have one. Dates are seconds since 1970.
    """

    def __init__(
        self, records: Records, row_filter: RowFilter | None = None, graph: Graph | None = None
    ) -> None:
        row_filter = row_filter or RowFilter()
        self.records = records
        self.graph = graph = build_graph(records, row_filter) if graph is None else graph
        self.row_filter = row_filter
        row, source, target = events(records, row_filter)
        if records.time is not None:
            order = _time_order(records.time[row], source, target)
            row, source, target = row[order], source[order], target[order]
        self._number = np.arange(len(records.ids) + 1, dtype=np.int32)
        if graph.ids is not records.ids:
            self._number[:-1] = positions_in(graph.ids, records.ids)
        self._number[-1] = -1  # for empty ends, whose number is -1
        source, target = self._number[source], self._number[target]
        edge = self._edges(source, target)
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

    def _repr_html_(self) -> str:
        return notebook_html(self, rows=self.records.rows(self.row[:10]))

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(self.time, self.records.calendar)

    @cached_property
    def weight(self) -> FloatArray:
        return self.values_in(self.weighting)

    def values_in(self, name: str) -> FloatArray:
        """Each row's number in a column, or 1 if there is no such column."""
        column = self.records.numbers.get(name)
        share = np.where(self.records.goes_both_ways[self.row], 0.5, 1.0)  # such a row comes twice
        return share if column is None else share * column[self.row]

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

    def shared_weights(self, first: float, last: float) -> FloatArray:
        """What each edge weighs by the things that its ends share in a period."""
        time = self._visits.time
        visits = self._visits.take((first <= time) & (time <= last))
        pairs, weight = shared_edges(visits, self.weighting)
        edge = self._edges(self._number[pairs.source], self._number[pairs.target])
        return np.bincount(edge[edge >= 0], weight[edge >= 0], self.graph.edge_count).astype(float)

    @cached_property
    def _visits(self) -> Visits:
        return kept_visits(self.records, self.row_filter)

    def _edges(self, source: IndexArray, target: IndexArray) -> IndexArray:
        vertices = np.arange(self.graph.vertex_count + 1, dtype=np.int32)
        return _edges_of(self.graph.u.searchsorted(vertices), self.graph.v, source, target)

    def require_times(self) -> None:
        if self.records.time is not None and self.records.time_fault:
            raise InputError(str(self.records.time_fault))
        if self.records.time is not None and not len(self.time):
            raise InputError("No row with a time is left. Widen the period or the filters.")
        if not len(self.time):
            raise InputError(
                f"{self.records.files[0]} has no times, so nothing can be said about when things "
                "happened. If one of its columns holds times, name it as the time column."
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


def _time_order(time: FloatArray, source: IndexArray, target: IndexArray) -> IntegerArray:
    """The order of the rows by time. Rows of one time are shuffled by a hash of their ends.

    Breaks and successors count time in rows. In a log of dates that is sorted by caller, each
    caller would otherwise seem to go quiet just as the next begins.
    """
    order = np.argsort(time, kind="stable")
    repeats_time = np.append(False, time[order[1:]] == time[order[:-1]])
    shared = np.flatnonzero(repeats_time | np.roll(repeats_time, -1))
    if not len(shared):
        return order
    rows, run = order[shared], np.cumsum(~repeats_time[shared])
    ends = source[rows].astype(np.int64) << 32 | target[rows]
    keys, by_key = sort_keys(scrambled(scrambled(ends) + run))
    # Rows with the same ends and time are numbered, so that they spread out too.
    repeat = np.arange(len(keys)) - keys.view(np.uint64).searchsorted(keys.view(np.uint64))
    place = scrambled(keys + repeat) & 0x7FFFFFFF
    order[shared] = rows[by_key[order_by(run[by_key], place)]]
    return order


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
