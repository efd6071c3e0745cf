"""When the structure changed: many edges or ids end for good, or begin, at one time.

Even in a steady log, edges have their last rows mostly near its end and their first rows near
its start, whatever the volume, the bursts and the coming and going. So a break is a time after
which last rows become much rarer, or first rows much more common.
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
from explorer.temporal.clock import DAY, WEEK
from explorer.temporal.log import Log

CELLS = 480  # the log is cut into this many stretches with equally many rows
WIDTHS = (1, 2, 4, 8, 16, 32, 64)  # of the windows, in cells
WIDEST_SPIKE = 32
LEAST_EVIDENCE = 14.0  # the logarithm of a likelihood ratio
LEAST_RATIO = 2.0
LEAST_RING = 3


class Lifespans(NamedTuple):
    """An entry for each edge, or for each vertex. An occasion is a cell in which it has rows."""

    first: IntegerArray  # row
    last: IntegerArray
    occasions: IntegerArray
    longest_pause: FloatArray
    # How many of its occasions would fall into the silence if they came back each day or week.
    missed_before: IntegerArray
    missed_after: IntegerArray


class Events(NamedTuple):
    """The last rows, or the first rows, of some edges or vertices."""

    row: IntegerArray
    owner: IntegerArray  # the edge or the vertex
    cause: IntegerArray  # events with one cause, such as the edges of one phone, count as one
    is_lasting: BoolArray  # whether the silence beside it is more than a usual pause

    def take(self, which: np.ndarray | slice) -> "Events":
        return Events(self.row[which], self.owner[which], self.cause[which], self.is_lasting[which])

    def lasting_in(self, since: int, until: int) -> "Events":
        return self.take(self.is_lasting & (self.row >= since) & (self.row < until))


class Series(NamedTuple):
    stops: Events
    starts: Events
    periods: tuple[float, ...] = ()  # of the rhythms that could explain them
    needs_spike: bool = False  # for events that thin out towards the ends even in a steady log


class Cells(NamedTuple):
    row: IntegerArray  # the bounds
    time: FloatArray
    exposure: FloatArray  # up to each bound, the sum over cells of the recurring edges in them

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
    edges_ended: IntegerArray
    edges_began: IntegerArray
    vertices_ended: IntegerArray
    vertices_began: IntegerArray
    successors: IntegerArray  # places in the table of successors


def find_breaks(log: Log, successors: pd.DataFrame, progress: Progress) -> list[Break]:
    """The breaks, the clearest first. `successors` is what `find_successors` gives."""
    progress.report("Looking for breaks")
    cells, of_edges, of_vertices = _lifespans_by_cell(log)
    start, neighbour, _ = log.graph.adjacency
    degree, u, v = np.diff(start), log.graph.u, log.graph.v
    edge_cause = np.where(degree[u] >= degree[v], u, v)
    vertex_cause = np.arange(len(degree))
    vertex_cause[degree == 1] = neighbour[start[:-1][degree == 1]]
    edges, sure_edges = _series(log, cells, of_edges, edge_cause)
    vertices, sure_vertices = _series(log, cells, of_vertices, vertex_cause)

    progress.check()
    found = list(_replaced_rings(log, successors))
    for series in (edges, sure_edges, vertices, sure_vertices, _replacements(successors)):
        found += _candidates(series, cells)
    taken: list[Candidate] = []
    period = max(edges.periods, default=0)
    for each in sorted(found, key=lambda candidate: -candidate.score):
        if not any(_explains(other, each, log.time, period) for other in taken):
            taken.append(each)
    return [_described(each, log, edges, vertices, successors) for each in taken]


def _explains(clearer: Candidate, other: Candidate, time: FloatArray, period: float) -> bool:
    """Whether two windows show one change. A weekly edge ends days before it, or begins after."""
    cuts = [(each.since + each.until) // 2 for each in (clearer, other)]
    reach = max(clearer.until - clearer.since, other.until - other.since) / 2 + len(time) / CELLS
    if abs(cuts[1] - cuts[0]) <= reach:
        return True
    lag = time[cuts[1]] - time[cuts[0]]
    unexplained = other.series.stops if lag > 0 else other.series.starts
    return abs(lag) < period and not len(unexplained.row)


def _described(
    found: Candidate, log: Log, edges: Series, vertices: Series, successors: pd.DataFrame
) -> Break:
    """Date a break, and list what stopped and started in its window, or else within a day."""
    moment = _date(found, log.time)
    reach = min(edges.periods, default=0)
    since = min(found.since, int(log.time.searchsorted(moment - reach)))
    until = max(found.until, int(log.time.searchsorted(moment + reach)))

    def owners(events: Events) -> IntegerArray:
        return events.lasting_in(since, until).owner

    # A stray row hides that an id went quiet or appeared, but not from the search for successors.
    pairs = successors[(successors["last"] < until) & (successors["first"] >= since)]
    return Break(
        moment,
        found.score,
        edges_ended=owners(edges.stops),
        edges_began=owners(edges.starts),
        vertices_ended=np.union1d(owners(vertices.stops), pairs["old"][~pairs["still_used"]]),
        vertices_began=np.union1d(owners(vertices.starts), pairs["new"]),
        successors=pairs.index.to_numpy(),
    )


def _replaced_rings(log: Log, successors: pd.DataFrame) -> Iterator[Candidate]:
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
    edges = coo_array((coincide[coincide], (one[coincide], other[coincide])), (len(old),) * 2)
    _, ring = connected_components(edges, directed=False)
    for number in np.flatnonzero(np.bincount(ring) >= LEAST_RING):
        members = np.flatnonzero(ring == number)
        # Keep those who are between their two ids at the moment when most are.
        stops, starts = np.sort(last[members]), np.sort(first[members])
        cut = stops[np.argmax(np.arange(len(stops)) - starts.searchsorted(stops, "right"))]
        members = members[(last[members] <= cut) & (cut < first[members])]
        if len(members) >= LEAST_RING and (total := score[members].sum()) >= LEAST_EVIDENCE:
            since, until = last[members].min(), first[members].max() + 1
            yield Candidate(total, since, until, _replacements(successors.iloc[members]))


def _replacements(successors: pd.DataFrame) -> Series:
    pair, is_lasting = np.arange(len(successors)), np.ones(len(successors), bool)
    old, new, last, first = (successors[end].to_numpy() for end in ("old", "new", "last", "first"))
    stops, starts = Events(last, old, pair, is_lasting), Events(first, new, pair, is_lasting)
    return Series(stops, starts, needs_spike=True)


def _lifespans_by_cell(log: Log) -> tuple[Cells, Lifespans, Lifespans]:
    """The cells, and the lifespans of the edges and of the vertices."""
    time, rows = log.time, len(log.time)
    bounds = np.unique([*time.searchsorted(time[np.arange(CELLS) * rows // CELLS]), rows])
    cell = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
    period = max(_periods(log), default=0.0)

    def measured(rows_of: tuple[np.ndarray, IndexArray]) -> tuple[Lifespans, IntegerArray]:
        start, position = rows_of
        first, last, occasions, before, after = np.zeros((5, len(start) - 1), np.int64)
        spans = Lifespans(first, last, occasions, np.zeros(len(first)), before, after)
        return spans, _measure(start.astype(np.int64), position, cell, time, period, spans)

    by_edge = csr_array((np.ones(rows, bool), (log.edge[:rows], np.arange(rows, dtype=np.int32))))
    (of_edges, recurring), (of_vertices, _) = in_parallel(
        measured, [(by_edge.indptr, by_edge.indices), log.histories[:2]]
    )
    exposure = np.append(0, np.cumsum(recurring + 1))
    return Cells(bounds, time[np.minimum(bounds, rows - 1)], exposure), of_edges, of_vertices


def _series(log: Log, cells: Cells, spans: Lifespans, cause: np.ndarray) -> tuple[Series, Series]:
    """The stops and starts of all that recur; and of those, the ones that chance cannot explain.

    The second series shows a small ring, whose few events would be lost among all the others.
    """
    time, periods = log.time, _periods(log)
    period = max(periods, default=0.0)
    owner = np.flatnonzero(spans.occasions)
    first, last, occasions = spans.first[owner], spans.last[owner], spans.occasions[owner]

    def is_lasting(silence: FloatArray, missed: IntegerArray) -> BoolArray:
        """A weekend's silence says nothing about colleagues: it must cover their usual times."""
        covers_usual_times = 2 * missed[owner] / occasions * period >= np.minimum(silence, period)
        return (silence > spans.longest_pause[owner]) & covers_usual_times

    after, before = time[-1] - time[last], time[first] - time[0]
    stops = Events(last, owner, cause[owner], is_lasting(after, spans.missed_after))
    starts = Events(first, owner, cause[owner], is_lasting(before, spans.missed_before))

    # Occasions at a steady rate all fall into a share s of the rows with a chance of sⁿ.
    origin = np.minimum(np.interp(time[first] - period, cells.time, cells.row), first)
    horizon = np.maximum(np.interp(time[last] + period, cells.time, cells.row), last + 1)
    least = np.log(len(owner) + 1) / (occasions - 1)
    sure_stops = stops.take(np.log((len(time) - origin) / (last + 1 - origin)) > least)
    sure_starts = starts.take(np.log(horizon / (horizon - first)) > least)
    return Series(stops, starts, periods), Series(sure_stops, sure_starts, periods, True)


def _periods(log: Log) -> tuple[float, ...]:
    """The rhythms that the log is long enough to have. Plain numbers are taken for seconds."""
    first, last = log.time[0], log.time[-1]
    if last - first < 1.5 * DAY:
        return ()
    days = np.arange(first // DAY, min(last // DAY + 1, first // DAY + 7)).astype("datetime64[D]")
    has_weekend = log.records.calendar and not np.is_busday(days).all()
    return (float(DAY), float(WEEK)) if has_weekend or last - first > 5 * DAY else (float(DAY),)


def _candidates(series: Series, cells: Cells) -> Iterator[Candidate]:
    """The windows that stand out."""
    rows, count = cells.row[-1], len(cells.row) - 1
    stops = series.stops.take(np.argsort(series.stops.row))
    starts = series.starts.take(np.argsort(-series.starts.row))
    mirrored = starts._replace(row=rows - 1 - starts.row)
    nothing = stops.take(slice(0))
    for width in WIDTHS:
        if 4 * width > count or (series.needs_spike and width > WIDEST_SPIKE):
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
    if series.needs_spike:
        usual = np.maximum(usual, rate(np.maximum(low - 4 * width, 0), low))
    for shift in (*series.periods, *(-period for period in series.periods[1:])):
        since = (cells.time.searchsorted(cells.time[low] + shift, "right") - 1).clip(0, count)
        until = cells.time.searchsorted(cells.time[cut] + shift).clip(0, count)
        is_apart = abs(shift) >= 2 * (cells.time[cut] - cells.time[low])
        usual = np.maximum(usual, rate(since, until) * is_apart)

    lasting = events.take(events.is_lasting)
    first, last = lasting.row.searchsorted(cells.row[low]), lasting.row.searchsorted(cells.row[cut])
    inside = cells.exposure[cut] - cells.exposure[low]
    outside = cells.exposure[cut + flank] - cells.exposure[cut]
    evidence = np.zeros(count + 1)
    for place in np.flatnonzero((last - first > LEAST_RATIO * usual * inside) & (flank > 0)):
        seen, others = last[place] - first[place], usual[place] * outside[place]
        share, total = inside[place] / (inside[place] + outside[place]), seen + others
        deviance = xlogy(seen, seen / total / share) + xlogy(others, others / total / (1 - share))
        if deviance > 1:
            # Events with a common cause are not independent, and so count for less.
            sizes = np.unique_counts(lasting.cause[first[place] : last[place]]).counts
            evidence[place] = deviance * seen / (sizes**2).sum()
    return evidence


def _date(found: Candidate, time: FloatArray) -> float:
    """The time in a candidate's window that best parts its stops from its starts."""
    _, since, until, series = found
    stops = np.sort(series.stops.lasting_in(since, until).row)
    starts = np.sort(series.starts.lasting_in(since, until).row)
    cuts = np.unique(np.concatenate([stops + 1, starts]))
    stopped, started = stops.searchsorted(cuts), starts.searchsorted(cuts)
    # Each count is taken against an even spread, which matters when there is only one kind.
    even = (cuts - since) / (until - since) * (len(stops) - len(starts)) / 2
    best = np.argmax(stopped - started - even)
    around = [*stops[: stopped[best]][-1:], *starts[started[best] :][:1]]
    # With only dates, or numbered periods, the change belongs to the later one.
    is_coarse = not (time[around] % (DAY if time[-1] - time[0] > CELLS else 1)).any()
    return float(time[around[-1]] if is_coarse else time[around].mean())


@kernel
def _measure(
    start: IntegerArray,
    position: IndexArray,
    cell: IndexArray,
    time: FloatArray,
    period: float,
    spans: Lifespans,
) -> IntegerArray:
    """Fill in the lifespans of those with rows in several cells, and count them in each cell."""
    recurring = np.zeros(cell[-1] + 1, np.int64)
    for owner in range(len(start) - 1):
        rows = position[start[owner] : start[owner + 1]]
        if len(rows) < 2 or cell[rows[0]] == cell[rows[-1]]:
            continue
        spans.first[owner], spans.last[owner] = rows[0], rows[-1]
        first, last = time[rows[0]], time[rows[-1]]
        previous, previous_cell = first, -1
        for row in rows:
            now = time[row]
            spans.longest_pause[owner] = max(spans.longest_pause[owner], now - previous)
            if cell[row] != previous_cell:
                spans.occasions[owner] += 1
                recurring[cell[row]] += 1
                if period:
                    ahead = np.floor((last - now) / period) + 1
                    back = np.floor((now - first) / period) + 1
                    spans.missed_after[owner] += now + ahead * period <= time[-1]
                    spans.missed_before[owner] += now - back * period >= time[0]
            previous, previous_cell = now, cell[row]
    return recurring
