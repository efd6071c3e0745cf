"""Which way it flows: along each edge, and into, out of and straight through each vertex."""

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.kernels import kernel
from explorer.core.lookup import vertex_table
from explorer.core.options import COUNT, TIES
from explorer.reading import Records
from explorer.reading.names import named_like
from explorer.temporal.clock import DAY
from explorer.temporal.log import Log

SOON = 2 * DAY
SOON_SHARE = 1 / 15  # of the whole log, if its times are plain numbers of no known unit


def flows(log: Log, *, within: float | None = None) -> pd.DataFrame:
    """Add up what each vertex received and sent, and how much of it passed straight through.

    An amount passes through if it is sent on soon after it arrived. Each unit is counted once,
    the oldest first. Without times, it is the smaller of what came in and what went out.

    Parameters
    ----------
    log : Log
        A row weighs its amount: its number in the weight column, or else in a column that is named
        like an amount. Calls and messages have none, so nothing is said to pass through them.
    within : float, optional
        What "soon" is, in seconds or in the log's own unit of time. The default is two days, or a
        fifteenth of the log if that unit is unknown.

    Returns
    -------
    DataFrame
        For each vertex, in their order: `id`, `weight_in`, `weight_out`, the number of its
        `senders` and `receivers`, the weight `passed_on`, and that as a share of the larger of
        the two weights (`pass_through`).

    Examples
    --------
    >>> from explorer import load_log
    >>> rows = {"from": ["a", "b"], "to": ["b", "c"], "amount": [100, 90], "time": [1, 2]}
    >>> log = load_log(pd.DataFrame(rows), weight="amount")
    >>> flows(log, within=1)["pass_through"].tolist()
    [0.0, 0.9, 0.0]
    """
    log.require_direction()
    if within is not None and not within >= 0:
        raise InputError(f"within must be 0 or more, not {within}.")
    graph, count = log.graph, log.graph.vertex_count
    column = amount_column(log.records, log.weighting)
    amount = np.nan_to_num(log.values_in(column or log.weighting))
    forward, backward = _each_way(log, slice(None), amount)
    tail, head = np.append(graph.u, graph.v), np.append(graph.v, graph.u)
    weight = np.append(forward, backward)
    weight_in, weight_out = np.bincount(head, weight, count), np.bincount(tail, weight, count)
    if column is None:
        passed = np.full(count, np.nan)
    elif not len(log.time):
        passed = np.minimum(weight_in, weight_out)
    else:
        if within is None:
            within = SOON if log.clock.has_days else SOON_SHARE * np.ptp(log.time)
        start, position, _ = log.histories
        passed = _passed_on(start, position, log.source, log.time, amount, float(within))
    larger = np.maximum(weight_in, weight_out)
    return vertex_table(
        graph,
        np.arange(count),
        weight_in=weight_in,
        weight_out=weight_out,
        senders=np.bincount(head[weight > 0], minlength=count),
        receivers=np.bincount(tail[weight > 0], minlength=count),
        passed_on=passed,
        pass_through=np.minimum(passed / np.where(larger > 0, larger, 1), 1),
    )


def amount_column(records: Records, weighting: str) -> str | None:
    """The column of what a row carries from one vertex to the next, if there is one."""
    if weighting not in (TIES, COUNT) and not named_like("duration", [weighting]):
        return weighting
    usable = [name for name in records.numbers if name not in records.faults]
    return next((usable[place] for place in named_like("amount", usable)), None)


def tie_flows(log: Log) -> pd.DataFrame:
    """Give each tie's weight in both directions.

    Parameters
    ----------
    log : Log

    Returns
    -------
    DataFrame
        For each edge, in their order: its `source` and `target` in the heavier direction, the
        `weight` that went that way, and the `weight_back`.

    Examples
    --------
    >>> from explorer import load_log
    >>> calls = pd.DataFrame({"caller": ["a", "b", "b"], "callee": ["b", "a", "a"]})
    >>> tie_flows(load_log(calls)).values.tolist()
    [['b', 'a', 2.0, 1.0]]
    """
    log.require_direction()
    graph, (forward, backward) = log.graph, weight_each_way(log)
    is_forward = forward >= backward
    columns = {
        "source": graph.ids[np.where(is_forward, graph.u, graph.v)],
        "target": graph.ids[np.where(is_forward, graph.v, graph.u)],
        "weight": np.maximum(forward, backward),
        "weight_back": np.minimum(forward, backward),
    }
    return pd.DataFrame(columns)


def weight_each_way(
    log: Log, rows: slice | IntegerArray = slice(None)
) -> tuple[FloatArray, FloatArray]:
    """For each edge, the weight of the rows from `u` to `v`, and of those from `v` to `u`."""
    return _each_way(log, rows, log.weight)


def _each_way(
    log: Log, rows: slice | IntegerArray, weight: FloatArray
) -> tuple[FloatArray, FloatArray]:
    arc = 2 * log.edge[rows].astype(np.int64) + (log.source[rows] > log.target[rows])
    total = np.bincount(arc, weight[rows], 2 * log.graph.edge_count).astype(np.float64)
    return total[::2], total[1::2]


@kernel
def _passed_on(
    start: IntegerArray,
    position: IndexArray,
    source: IndexArray,
    time: FloatArray,
    weight: FloatArray,
    within: float,
) -> FloatArray:
    """Pay each row that a vertex sends out of the oldest rows that it received in time."""
    passed, left = np.zeros(len(start) - 1), weight.copy()
    for vertex in range(len(passed)):
        oldest, end = start[vertex], start[vertex + 1]
        for place in range(oldest, end):
            sent = position[place]
            owed = weight[sent] if source[sent] == vertex else 0.0
            # Rows of one time, as in a log of dates, may have happened in any order.
            while owed > 0 and oldest < end and time[position[oldest]] <= time[sent]:
                received = position[oldest]
                if source[received] != vertex and time[sent] - time[received] <= within:
                    amount = min(owed, left[received])
                    passed[vertex] += amount
                    left[received] -= amount
                    owed -= amount
                if owed > 0:
                    oldest += 1
    return passed
