"""Playing through time. A window is only painted: it gets no levels, communities or history."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.case.nouns import TIE, counted
from explorer.case.state import Period
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.density import decompose
from explorer.drawing.frame import Frame
from explorer.drawing.picture import Viewport
from explorer.reading.weighing import period_of
from explorer.temporal import window
from explorer.temporal.clock import DAY, HOUR, WEEK
from explorer.viewmodel.frames import ACTIVITY_SLIDER, activity_frame
from explorer.viewmodel.logs import PageLog, at_all_times, full_log_of
from explorer.viewmodel.timeline import TimeAxis, axis_of, period_between
from explorer.viewmodel.view import View

MOST_WINDOWS = 200
WINDOWS_IN_SPAN = 7  # side by side, unless the user has chosen a period
ROUND_STEPS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY)
SHORTEST_PAUSE, LONGEST_PAUSE, LEAST_SECONDS = 1 / 15, 0.6, 8


@dataclass(frozen=True, eq=False)
class Playback:
    """Window number i runs from `first + i * step`, for `length`."""

    log: PageLog  # of the scope
    axis: TimeAxis
    first: float
    step: float
    length: float
    count: int

    @property
    def size(self) -> int:
        return self.log.size

    def ends(self, number: int) -> tuple[float, float]:
        if not 0 <= number < self.count:
            raise InputError("There is no such window.")
        start = self.first + number * self.step
        return start, start + self.length

    def period(self, number: int) -> Period:
        return period_between(self.log, *self.ends(number))

    def graph(self, number: int) -> Graph:
        """Read from the period's texts, so that it is what the filter will keep."""
        return window(self.log, *self.period(number))


def playback_of(view: View) -> Playback:
    """A period of up to half of the log is moved on from where it is."""
    state = view.state

    def make() -> Playback:
        log, axis = _scope_log(view), axis_of(view)
        log.require_times()
        assert axis
        first, end = axis.bounds[[0, -1]].tolist()
        if log.has_whole_periods:
            last = log.time[log.time.searchsorted(end, "right") - 1]  # of the rows on the axis
            first, end = math.floor(first), max(end, math.floor(last) + 1)
        else:
            end += (end - first) / MOST_WINDOWS  # so that the last row lies before the end
        step, length = _pace(end - first, log.has_whole_periods)
        since, until = period_of(state.filter, axis.clock.calendar) or (-np.inf, np.inf)
        if log.has_whole_periods:
            until = np.floor(until) + 1
        if 0 < until - since <= (end - first) / 2:
            length = until - since
            step = min(step, length)  # or some rows would be in no window
            first = since if first <= since < end - length else first
        count = max(math.ceil((end - length - first) / step), 0) + 1
        return Playback(log, axis, first, step, length, count)

    key = view.case.source, state.options, state.filter, state.scope
    return view.case.cache.get("playback", key, make, view.progress)


def _scope_log(view: View) -> PageLog:
    log = full_log_of(view)
    if view.state.scope is None:
        return log
    keep = np.zeros(log.graph.vertex_count, bool)
    keep[view.analysis.vertices] = True
    return PageLog(log.records, log.row_filter, log.graph.subgraph(keep))


def _pace(span: float, is_whole: bool) -> tuple[float, float]:
    """A step and a window's length: whole weeks or days if it can be, so that no rhythm shows."""
    least, length = span / MOST_WINDOWS, span / WINDOWS_IN_SPAN
    if not is_whole:
        return least, length
    step = next((step for step in ROUND_STEPS if step >= least), DAY * math.ceil(least / DAY))
    unit = next((unit for unit in (WEEK, DAY, HOUR) if unit <= length), step)
    return step, unit * max(int(length / unit + 0.4), 1)


def window_frame(view: View, number: int, viewport: Viewport, map_ratio: float) -> Frame:
    """`WindowFrame` in `assets/protocol.d.ts`. Colours, sizes and labels are those of all time."""
    playback = playback_of(view)
    steady = view.with_state(replace(at_all_times(view.state), chosen_set=None)).clamped()
    graph, ends = playback.graph(number), playback.ends(number)
    frame = activity_frame(steady, graph, viewport, map_ratio)
    active = int(np.count_nonzero(np.bincount(np.append(graph.u, graph.v))))
    when = playback.axis.span_in_words(*ends, playback.step)
    frame.header["window"] = {
        "slider": ACTIVITY_SLIDER,
        "along": playback.axis.along(ends),
        "caption": f"{when} · {counted(active, view.noun)} · {counted(graph.edge_count, TIE)}",
        "pause": min(max(LEAST_SECONDS / playback.count, SHORTEST_PAUSE), LONGEST_PAUSE),
        "isLast": number == playback.count - 1,
    }
    return frame


def active_level(graph: Graph) -> int:
    """The level that lights all who have an edge, as a window does while it plays."""
    chain = decompose(graph)
    return int(chain.level[np.append(graph.u, graph.v)].max())
