"""When things happened: activity on one time axis, the breaks, and who may have replaced whom."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.case.state import Period
from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.options import RowFilter
from explorer.reading.times import parse_bound
from explorer.reading.weighing import period_of
from explorer.temporal import Changes, activity_of, activity_strips, find_changes, time_bins
from explorer.temporal.clock import DAY, WEEK, Clock
from explorer.viewmodel.logs import PageLog, at_all_times, full_log_of
from explorer.viewmodel.view import View

STRIP_HEIGHT = 20
# This share of the rows at either end may lie `FAR` times the span of the others away from them.
FAR_SHARE, FAR, LEAST_ROWS = 0.05, 10, 10


class TimeAxis(NamedTuple):
    """The bounds of the bins that every chart and strip of a case shares."""

    bounds: FloatArray
    clock: Clock
    far_rows: int  # so far before or after all others that the axis leaves them out

    def along(self, times: ArrayLike) -> list[float]:
        """Where times lie, from 0 to 1."""
        return np.interp(np.asarray(times, float), self.bounds[[0, -1]], [0, 1]).round(4).tolist()

    def in_words(self, time: float, is_exact: bool = True) -> str:
        """Unless it `is_exact`, the time of day is given only in a log of a few days."""
        return self.clock.in_words(time, is_exact or bool(np.ptp(self.bounds) < WEEK))

    def span_in_words(self, first: float, end: float, step: float) -> str:
        """The times from `first` to just before `end`, for a span that moves by `step`."""
        is_exact = step < DAY and self.clock.has_days
        last = end if is_exact or step < 1 else end - 1
        return " to ".join(dict.fromkeys(self.in_words(time, is_exact) for time in (first, last)))

    @property
    def ends(self) -> list[str]:
        """The last bound is the first moment that is no longer in the log."""
        first, end = self.bounds[[0, -1]]
        is_whole = self.clock.has_days or not (self.bounds % 1).any()
        return [self.in_words(time, False) for time in (first, end - is_whole)]

    @property
    def can_count_days(self) -> bool:
        """Whether the times are plain numbers that would span some days as seconds."""
        return not self.clock.calendar and bool(np.ptp(self.bounds) >= 2 * DAY)


class Strip(NamedTuple):
    """Activity through time as an SVG path, one unit wide for each bin."""

    path: str
    bins: int
    rows: int
    period: list[float] | None  # where the chosen one begins and ends, from 0 to 1


def axis_of(view: View) -> TimeAxis | None:
    """None if the rows have no times. No filter changes it."""
    records, in_days = view.records, view.state.in_days

    def make() -> TimeAxis | None:
        if records.time is None or records.time_fault:
            return None
        if not len(times := records.time[np.isfinite(records.time)]):
            return None
        near = _without_far_times(times)
        return TimeAxis(time_bins(near), Clock.of(near, records.calendar), len(times) - len(near))

    axis = view.case.cache.get("axis", (view.case.source, view.state.options), make, view.progress)
    if axis and axis.can_count_days and in_days is not None:
        return axis._replace(clock=Clock(False, in_days))
    return axis


def _without_far_times(times: FloatArray) -> FloatArray:
    """A missing date is often saved as 1970 or 9999, and would squeeze all others into one bin."""
    if len(times) < LEAST_ROWS:
        return times
    few = math.ceil(FAR_SHARE * len(times))
    first, last = np.partition(times, [few, -1 - few])[[few, -1 - few]]
    reach = FAR * max(last - first, DAY)
    return times[(times >= first - reach) & (times <= last + reach)]


def period_fields(view: View, row_filter: RowFilter) -> Period:
    """What the fields "from" and "to" show. In days, "to" includes its whole day."""
    axis, (since, until) = axis_of(view), (row_filter.since, row_filter.until)
    if not (axis and axis.clock.in_days and (period := period_of(row_filter, False))):
        return Period(since, until)
    first, last = np.array(period) / DAY
    if until and (period[1] + 1) % DAY == 0:
        last = np.floor(last)
    return Period(since and f"{first:.7g}", until and f"{last:.7g}")


def typed_period(view: View, since: str, until: str) -> Period:
    """The inverse of `period_fields`."""
    axis, ends = axis_of(view), []
    for label, text in (("from", since.strip()), ("to", until.strip())):
        if text and axis:
            time = parse_bound(text, label, axis.clock.calendar)  # its error names the field
            if axis.clock.in_days:
                is_whole_day = label == "to" and time % 1 == 0
                text = f"{(time + 1) * DAY - 1 if is_whole_day else time * DAY:.0f}"
        ends.append(text or None)
    return Period(*ends)


def period_between(log: PageLog, first: float, end: float) -> Period:
    """The filter's texts for the times from `first` to just before `end`. Either may be open."""
    in_days = log.records.calendar and all(math.isinf(t) or t % DAY == 0 for t in (first, end))
    if log.has_whole_periods:
        first, last = np.ceil([first, end - (DAY if in_days else 1)])
    else:
        last = end if math.isinf(end) else np.nextafter(end, first)

    def text(time: float, fraction: str = "") -> str | None:
        if math.isinf(time):
            return None
        if not log.records.calendar:
            return np.format_float_positional(time, trim="-")
        day, clock = str(np.datetime64(int(time), "s")).split("T")
        return day if in_days else f"{day} {clock}{fraction}"

    return Period(text(first), text(last, "" if log.has_whole_times else ".999999"))


def strip_of(view: View, vertices: IntegerArray) -> Strip | None:
    """The rows that name any of some vertices of the whole network."""
    axis = axis_of(view)
    return axis and _strip(view, axis, activity_of(full_log_of(view), vertices, axis.bounds))


def strips_of(view: View, vertices: IntegerArray) -> list[Strip | None]:
    """A strip for each vertex, and None for each -1. The list is empty without times."""
    if not (axis := axis_of(view)):
        return []
    counts = iter(activity_strips(full_log_of(view), vertices[vertices >= 0], axis.bounds))
    return [_strip(view, axis, next(counts)) if vertex >= 0 else None for vertex in vertices]


def _strip(view: View, axis: TimeAxis, counts: IntegerArray) -> Strip:
    heights = np.ceil(STRIP_HEIGHT * counts / max(counts.max(), 1)).astype(int)
    bars = (f"M{at} {STRIP_HEIGHT}v-{heights[at]}h.8V{STRIP_HEIGHT}" for at in counts.nonzero()[0])
    period = period_of(view.state.filter, axis.clock.calendar)
    return Strip("".join(bars), len(counts), int(counts.sum()), period and axis.along(period))


def changes_of(view: View) -> Changes:
    """The breaks and successors of the whole network, whatever the period and the scope."""

    def make() -> Changes:
        return find_changes(full_log_of(view), view.progress)

    return view.case.cache.get("changes", _changes_key(view), make, view.progress)


def changes_at_hand(view: View) -> Changes | None:
    return view.case.cache.peek("changes", _changes_key(view))


def _changes_key(view: View) -> Hashable:
    return view.case.source, view.state.options, at_all_times(view.state).filter


def seconds_of(times: pd.Series) -> FloatArray:
    """A column of `Changes` as times of the log."""
    values = times.to_numpy()
    return (values.astype("datetime64[s]") if values.dtype.kind == "M" else values).astype(float)
