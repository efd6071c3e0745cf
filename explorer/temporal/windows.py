"""Stretches of time: the activity in each of many, and the graph of one."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Account, Graph
from explorer.core.options import TIES
from explorer.core.vertices import vertices_named
from explorer.links.contacts import arcs_from
from explorer.temporal.clock import DAY, HOUR
from explorer.temporal.direction import weight_each_way
from explorer.temporal.log import Log

BINS = 120


def activity(log: Log, ids: Any = None, *, bins: int = BINS) -> pd.Series:
    """Count the rows of a vertex, of a set or of the whole log through time.

    Parameters
    ----------
    log : Log
    ids : optional
        Ids, names, a mask or a result's members. A row between two of them counts once.
    bins : int
        About how many stretches there may be at most. Each is whole days, hours or seconds long.

    Returns
    -------
    Series
        The number of rows, by the time at which each stretch begins.

    Examples
    --------
    >>> from explorer import load_log
    >>> calls = pd.DataFrame({"source": ["a", "a", "b"], "target": "c", "time": [0, 1, 9]})
    >>> activity(load_log(calls), "a", bins=3).tolist()
    [2, 0, 0]
    """
    log.require_times()
    bounds = time_bins(log.time, bins)
    counts = activity_of(log, None if ids is None else vertices_named(log.graph, ids), bounds)
    return pd.Series(counts, log.dated(bounds[:-1]).rename("time"), name="rows")


def window(log: Log, since: Any = None, until: Any = None) -> Graph:
    """The graph of one period, with all of the log's vertices under the same numbers.

    The work follows the rows in the period, so a window can be moved many times a second.

    Parameters
    ----------
    log : Log
    since, until : date, time or number, optional
        Both are included. A number is a time as in `log.time`.

    Returns
    -------
    Graph

    Examples
    --------
    >>> from explorer import load_log
    >>> calls = pd.DataFrame({"source": ["a", "a", "b"], "target": "c", "time": [0, 1, 9]})
    >>> window(load_log(calls, weight="count"), until=5)
    <Graph: 3 vertices, 1 edges, total weight 2>
    """
    log.require_times()
    first = -np.inf if since is None else log.moment(since, "since")
    last = np.inf if until is None else log.moment(until, "until")
    if not first <= last:
        raise InputError(f"The period is empty: {since} is later than {until}.")
    summed = log.shared_weights(first, last) if log.records.sharing else _summed(log, first, last)
    weight = np.sign(summed) if log.weighting == TIES else summed
    edges = np.flatnonzero((weight > 0) & (weight >= log.row_filter.min_weight))
    summed, weight, graph = summed[edges], weight[edges], log.graph
    has_repeats = graph.repeats is not None and len(edges) and summed.min() < summed.max()
    return replace(
        graph,
        u=graph.u[edges],
        v=graph.v[edges],
        weight=np.log1p(weight) if log.row_filter.log_weights else weight,
        repeats=summed if has_repeats else None,
        account=Account(),
    )


def _summed(log: Log, first: float, last: float) -> FloatArray:
    """What the rows of a period weigh, for each edge of the log's graph."""
    end = log.time.searchsorted(last, "right")
    rows: slice | IntegerArray = slice(log.time.searchsorted(first), end)
    if log.records.until is not None:  # a row that began earlier may still last
        rows = np.flatnonzero(np.fmax(log.records.until[log.row[:end]], log.time[:end]) >= first)
    forward, backward = weight_each_way(log, rows)
    return np.maximum(forward, backward) if log.records.mirrored == "once" else forward + backward


def time_bins(times: FloatArray, bins: int = BINS) -> FloatArray:
    """Bounds of equal bins: whole days or hours, or the daily rhythm would beat against them."""
    if bins < 1:
        raise InputError(f"bins must be 1 or more, not {bins}.")
    first, last = times.min(), times.max()
    unit = next((unit for unit in (DAY, HOUR, 1) if last - first > 14 * unit), None)
    if unit is None and last - first < bins and not (times % 1).any():
        unit = 1  # numbered periods, or years
    if unit is None:
        return np.histogram_bin_edges([first, last], bins)
    width = unit * max(np.ceil((last - first) / unit / bins), 1)
    first = first // unit * unit
    return first + width * np.arange((last - first) // width + 2)


def activity_of(log: Log, vertices: ArrayLike | None, bounds: FloatArray) -> IntegerArray:
    """`activity` for vertex numbers, in the bins that `time_bins` gave."""
    if vertices is None:
        return np.histogram(log.time, bounds)[0]
    is_named = np.zeros(len(log.time), bool)
    start, position, _ = log.histories
    is_named[position[arcs_from(start, np.asarray(vertices, np.int64))]] = True
    return np.histogram(log.time[is_named], bounds)[0]


def activity_strips(log: Log, vertices: ArrayLike, bounds: FloatArray) -> IntegerArray:
    """A row of counts for each of some vertices, such as those on a page of a table."""
    start, position, _ = log.histories
    times = (log.time[position[start[each] : start[each + 1]]] for each in np.asarray(vertices))
    strips = [np.histogram(own, bounds)[0] for own in times]
    return np.array(strips, np.int64).reshape(-1, len(bounds) - 1)
