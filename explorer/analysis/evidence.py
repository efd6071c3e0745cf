"""The input's own rows: those behind an edge, and their spread over time."""

import numpy as np

from explorer.arrays import FloatArray, IntegerArray
from explorer.options import RowFilter
from explorer.reading import Records
from explorer.reading.weighing import period_of

BINS = 120


def rows_of(records: Records, selection: RowFilter, vertex: int) -> IntegerArray:
    """The selected period's rows that name `vertex`, which is a number into `records.ids`."""
    rows = np.flatnonzero((records.source == vertex) | (records.target == vertex))
    for dropped in records.dropped.values():
        rows = rows[~np.isin(rows, dropped)]
    period = period_of(selection, records.calendar)
    if period and records.time is not None:
        rows = rows[(records.time[rows] >= period[0]) & (records.time[rows] <= period[1])]
    return rows


def time_histogram(records: Records) -> tuple[IntegerArray, FloatArray] | None:
    """The count of rows in each bin and the bins' bounds; None if no row has a time."""
    times = np.empty(0) if records.time is None else records.time[np.isfinite(records.time)]
    if not len(times):
        return None
    first, last = times.min(), times.max()
    # Whole days or hours to a bin, or the daily rhythm would beat against the bins.
    unit = next((unit for unit in (86400, 3600, 1) if last - first > 14 * unit), None)
    if unit is None:
        return np.histogram(times, BINS)
    width = unit * np.ceil((last - first) / unit / BINS)
    first = first // unit * unit
    bins = int((last - first) // width) + 1
    return np.histogram(times, bins, (first, first + bins * width))
