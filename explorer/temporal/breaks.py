"""When the structure changed: many ties or ids end for good, or begin, at one time.

In a steady log a row is the more likely to be its tie's last the later it comes, and its tie's
first the earlier it comes. This holds whatever the volume, the bursts and the coming and going.
So a break is a time after which last rows become much rarer, or first rows much more common.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import xlogy

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import in_parallel, kernel
from explorer.progress import Progress
from explorer.temporal.log import DAY, WEEK, Log

CELLS = 480  # the log is cut into this many stretches with equally many rows
WIDTHS = (1, 2, 4, 8, 16, 32, 64)  # of the windows, in cells
WIDEST_SPIKE = 32
LEAST_EVIDENCE = 14.0  # the logarithm of a likelihood ratio
LEAST_RATIO = 2.0
LEAST_RING = 3


class Events(NamedTuple):
    """The last rows, or the first rows, of some ties or ids."""

    row: IntegerArray
    cause: IntegerArray  # events with one cause, such as the ties of one phone, count as one
    is_telling: BoolArray  # whether the silence beside it is more than a usual pause

    def take(self, which: np.ndarray | slice) -> "Events":
        return Events(self.row[which], self.cause[which], self.is_telling[which])

    def telling_rows(self, since: int, until: int) -> IntegerArray:
        return np.sort(self.row[self.is_telling & (self.row >= since) & (self.row < until)])


class Series(NamedTuple):
    stops: Events
    starts: Events
    periods: tuple[float, ...] = ()  # of the rhythms that could explain them
    is_selected: bool = False  # such events thin out towards the ends, so only a spike counts


class Cells(NamedTuple):
    row: IntegerArray  # the bounds
    time: FloatArray
    exposure: FloatArray  # up to each bound, the sum over cells of the recurring ties in them

    def mirrored(self) -> "Cells":
        """The same with time running backwards, which turns first rows into last rows."""
        return Cells(*(bounds[-1] - bounds[::-1] for bounds in self))


class Candidate(NamedTuple):
    score: float
    since: int  # the rows of its window
    until: int
    series: Series  # the events that made it


class Break(NamedTuple):
    time: float
    score: float
    since: int  # the rows around it in which things stopped and started
    until: int
    counts: tuple[int, ...]  # of the ties that stop and start there, and of the ids that do


def find_breaks(log: Log, successors: pd.DataFrame, progress: Progress) -> list[Break]:
    """The breaks, the clearest first. `successors` has the `last` and `first` row of each pair."""
    progress.report("Looking for breaks")
    time, rows = log.time, len(log.time)
    bounds = np.unique([*time.searchsorted(time[np.arange(CELLS) * rows // CELLS]), rows])
    bound_times = time[np.minimum(bounds, rows - 1)]
    series, exposure = _series(log, bounds, bound_times)
    series.append(_replacements(successors))
    cells = Cells(bounds, bound_times, np.append(0, np.cumsum(exposure + 1)))

    progress.check()
    found = [*_ring_changes(log, successors)]
    for kind in series:
        found += _candidates(kind, cells)
    taken: list[Candidate] = []
    for each in sorted(found, key=lambda candidate: -candidate.score):
        if not any(
            _explains(other, each, time, max(series[0].periods, default=0)) for other in taken
        ):
            taken.append(each)
    return [_described(each, log, series[0], series[2]) for each in taken]


def _explains(clearer: Candidate, other: Candidate, time: FloatArray, period: float) -> bool:
    """Whether two windows show one change. A weekly tie ends days before it, or begins after."""
    cuts = [(each.since + each.until) // 2 for each in (clearer, other)]
    reach = max(clearer.until - clearer.since, other.until - other.since) / 2 + len(time) / CELLS
    if abs(cuts[1] - cuts[0]) <= reach:
        return True
    lag = time[cuts[1]] - time[cuts[0]]
    unexplained = other.series.stops if lag > 0 else other.series.starts
    return abs(lag) < period and not len(unexplained.row)


def _described(found: Candidate, log: Log, ties: Series, ids: Series) -> Break:
    """Date a break, and count what stopped and started in its window, or else within a day."""
    moment, reach = (
        _date(found.series, log.time, found.since, found.until),
        min(ties.periods, default=0),
    )
    since = min(found.since, int(log.time.searchsorted(moment - reach)))
    until = max(found.until, int(log.time.searchsorted(moment + reach)))
    events = (ties.stops, ties.starts, ids.stops, ids.starts)
    counts = tuple(len(each.telling_rows(since, until)) for each in events)
    return Break(moment, found.score, since, until, counts)


def _ring_changes(log: Log, successors: pd.DataFrame) -> Iterator[Candidate]:
    """Ids that were tied to each other, and were all replaced at one time."""
    old, score, last, first = (
        successors[name].to_numpy() for name in ("old", "score", "last", "first")
    )
    pair = np.full(log.graph.vertex_count, -1, np.int32)
    pair[old] = np.arange(len(old))
    one, other = pair[log.graph.u], pair[log.graph.v]
    is_tied = (one >= 0) & (other >= 0)
    one, other = one[is_tied], other[is_tied]
    coincide = np.maximum(last[one], last[other]) < np.minimum(first[one], first[other])
    ties = coo_array((coincide[coincide], (one[coincide], other[coincide])), (len(old),) * 2)
    _, ring = connected_components(ties, directed=False)
    for number in np.flatnonzero(np.bincount(ring) >= LEAST_RING):
        members = np.flatnonzero(ring == number)
        stops, starts = np.sort(last[members]), np.sort(first[members])
        cut = stops[np.argmax(np.arange(len(stops)) - starts.searchsorted(stops, "right"))]
        members = members[(last[members] <= cut) & (cut < first[members])]
        if len(members) >= LEAST_RING and (total := score[members].sum()) >= LEAST_EVIDENCE:
            since, until = last[members].min(), first[members].max() + 1
            yield Candidate(total, since, until, _replacements(successors.iloc[members]))


def _replacements(successors: pd.DataFrame) -> Series:
    pair, is_telling = np.arange(len(successors)), np.ones(len(successors), bool)
    last, first = (successors[end].to_numpy() for end in ("last", "first"))
    return Series(Events(last, pair, is_telling), Events(first, pair, is_telling), (), True)


def _series(
    log: Log, bounds: IntegerArray, bound_times: FloatArray
) -> tuple[list[Series], IntegerArray]:
    """The stops and starts of ties and of ids, and the recurring ties in each cell."""
    graph, time, rows = log.graph, log.time, len(log.time)
    cell = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
    periods = _periods(log)
    period = max(periods, default=0.0)
    start, neighbour, _ = graph.adjacency
    degree = np.diff(start)
    by_tie = csr_array((np.ones(rows, bool), (log.edge[:rows], np.arange(rows, dtype=np.int32))))
    (tie_lives, exposure), (vertex_lives, _) = in_parallel(
        lambda grouped: _lives(grouped[0].astype(np.int64), grouped[1], cell, time, period),
        [(by_tie.indptr, by_tie.indices), log.histories[:2]],
    )
    tie_cause = np.where(degree[graph.u] >= degree[graph.v], graph.u, graph.v)
    vertex_cause = np.arange(graph.vertex_count)
    vertex_cause[degree == 1] = neighbour[start[:-1][degree == 1]]

    series = []
    for lives, cause in ((tie_lives, tie_cause), (vertex_lives, vertex_cause)):
        which, first, last = lives[:, :3].T.astype(np.int64, order="C")
        occasions, pause, echo_after, echo_before = lives[:, 3:].T
        cause = cause[which]
        after, before = time[-1] - time[last], time[first] - time[0]
        stops = Events(last, cause, _is_telling(after, pause, echo_after / occasions, period))
        starts = Events(first, cause, _is_telling(before, pause, echo_before / occasions, period))
        # A small ring drowns among all these, but not among the silences that are beyond chance.
        origin = np.interp(time[first] - period, bound_times, bounds)
        horizon = np.interp(time[last] + period, bound_times, bounds)
        origin, horizon = np.minimum(origin, first), np.maximum(horizon, last + 1)
        bar = np.log(len(first) + 1) / (occasions - 1)
        surely_stops = stops.take(np.log((rows - origin) / (last + 1 - origin)) > bar)
        surely_starts = starts.take(np.log(horizon / (horizon - first)) > bar)
        series += [
            Series(stops, starts, periods),
            Series(surely_stops, surely_starts, periods, True),
        ]
    return series, exposure


def _periods(log: Log) -> tuple[float, ...]:
    """The rhythms that the log is long enough to have. Plain numbers are taken for seconds."""
    first, last = log.time[0], log.time[-1]
    if last - first < 1.5 * DAY:
        return ()
    days = np.arange(first // DAY, min(last // DAY + 1, first // DAY + 7)).astype("datetime64[D]")
    has_weekend = log.records.calendar and not np.is_busday(days).all()
    return (float(DAY), float(WEEK)) if has_weekend or last - first > 5 * DAY else (float(DAY),)


def _is_telling(
    silence: FloatArray, pause: FloatArray, echo: FloatArray, period: float
) -> BoolArray:
    """Whether a silence is longer than any pause, and covers times of the week that had rows."""
    return (silence > pause) & (2 * echo * period >= np.minimum(silence, period))


def _candidates(series: Series, cells: Cells) -> Iterator[Candidate]:
    """The windows that stand out."""
    rows, count = cells.row[-1], len(cells.row) - 1
    stops = series.stops.take(np.argsort(series.stops.row))
    starts = series.starts.take(np.argsort(-series.starts.row))
    mirrored = starts._replace(row=rows - 1 - starts.row)
    nothing = stops.take(slice(0))
    for width in WIDTHS:
        if 4 * width > count or (series.is_selected and width > WIDEST_SPIKE):
            break
        stopping = _evidence(stops, cells, width, series)
        starting = _evidence(mirrored, cells.mirrored(), width, series)[::-1]
        total = stopping + starting
        for cut in np.flatnonzero(total >= LEAST_EVIDENCE):
            shown = Series(
                stops if stopping[cut] > 2 else nothing, starts if starting[cut] > 2 else nothing
            )
            since, until = cells.row[np.clip([cut - width, cut + width], 0, count)]
            yield Candidate(float(total[cut]), since, until, shown)


def _evidence(events: Events, cells: Cells, width: int, series: Series) -> FloatArray:
    """For each bound of the cells, the evidence that the events become rarer there."""
    count = len(cells.row) - 1
    cut = np.arange(count + 1)
    low, flank = np.maximum(cut - width, 0), np.minimum(16 * width, (count - cut) // 2)
    before = events.row.searchsorted(cells.row)

    def rate(since: IntegerArray, until: IntegerArray) -> FloatArray:
        exposure = cells.exposure[until] - cells.exposure[since]
        return (before[until] - before[since]) / np.maximum(exposure, 1)

    # The usual rate is the highest of those soon after, long after, and at the same time of the
    # next day and of the weeks on either side.
    usual = np.maximum(rate(cut, cut + flank), rate(cut, cut + np.minimum(2 * width, flank)))
    if series.is_selected:
        usual = np.maximum(usual, rate(np.maximum(low - 4 * width, 0), low))
    for shift in (*series.periods, *(-period for period in series.periods[1:])):
        since = (cells.time.searchsorted(cells.time[low] + shift, "right") - 1).clip(0, count)
        until = cells.time.searchsorted(cells.time[cut] + shift).clip(0, count)
        is_apart = abs(shift) >= 2 * (cells.time[cut] - cells.time[low])
        usual = np.maximum(usual, rate(since, until) * is_apart)

    telling = events.take(events.is_telling)
    first, last = telling.row.searchsorted(cells.row[low]), telling.row.searchsorted(cells.row[cut])
    inside = cells.exposure[cut] - cells.exposure[low]
    outside = cells.exposure[cut + flank] - cells.exposure[cut]
    evidence = np.zeros(count + 1)
    for place in np.flatnonzero((last - first > LEAST_RATIO * usual * inside) & (flank > 0)):
        seen, others = last[place] - first[place], usual[place] * outside[place]
        share, total = inside[place] / (inside[place] + outside[place]), seen + others
        deviance = xlogy(seen, seen / total / share) + xlogy(others, others / total / (1 - share))
        if deviance > 1:
            sizes = np.unique_counts(telling.cause[first[place] : last[place]]).counts
            evidence[place] = deviance * seen / (sizes**2).sum()
    return evidence


def _date(series: Series, time: FloatArray, since: int, until: int) -> float:
    """The time that best parts the stops from the starts among the rows in a range."""
    stops, starts = (
        series.stops.telling_rows(since, until),
        series.starts.telling_rows(since, until),
    )
    cuts = np.unique(np.concatenate([stops + 1, starts]))
    stopped, started = stops.searchsorted(cuts), starts.searchsorted(cuts)
    # Each count is taken against an even spread, which matters when there is only one kind.
    even = (cuts - since) / (until - since) * (len(stops) - len(starts)) / 2
    best = np.argmax(stopped - started - even)
    around = [*stops[: stopped[best]][-1:], *starts[started[best] :][:1]]
    has_only_dates = not (time[around] % DAY).any()  # the change then fell between two days
    return float(time[around[-1]] if has_only_dates else time[around].mean())


@kernel
def _lives(
    start: IntegerArray, position: IndexArray, cell: IndexArray, time: FloatArray, period: float
) -> tuple[FloatArray, IntegerArray]:
    """The life of each tie or id that recurs, and for each cell how many of them it has.

    A life is the tie or id, its first and last row, its occasions, its longest pause and its
    echoes. An occasion is a cell in which it has rows. Its echoes are the occasions which, moved by
    whole periods, fall into the silence after its last row, or into that before its first.
    """
    lives, count = np.empty((len(start) - 1, 7)), 0
    recurring = np.zeros(cell[-1] + 1, np.int64)
    for which in range(len(start) - 1):
        rows = position[start[which] : start[which + 1]]
        if len(rows) < 2 or cell[rows[0]] == cell[rows[-1]]:
            continue
        first, last = time[rows[0]], time[rows[-1]]
        occasions, pause, echo_after, echo_before = 0.0, 0.0, 0.0, 0.0
        previous, previous_cell = first, -1
        for row in rows:
            pause, previous = max(pause, time[row] - previous), time[row]
            if cell[row] != previous_cell:
                previous_cell = cell[row]
                occasions += 1
                recurring[cell[row]] += 1
                if period:
                    ahead = np.floor((last - previous) / period) + 1
                    back = np.floor((previous - first) / period) + 1
                    echo_after += previous + ahead * period <= time[-1]
                    echo_before += previous - back * period >= time[0]
        life = (
            1.0 * which,
            1.0 * rows[0],
            1.0 * rows[-1],
            occasions,
            pause,
            echo_after,
            echo_before,
        )
        for column, value in enumerate(life):
            lives[count, column] = value
        count += 1
    return lives[:count], recurring
