"""The rows behind a view, with their times and directions. Vertex numbers are the whole's."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.case import PageState
from explorer.core.arrays import FloatArray
from explorer.core.memo import cached_property
from explorer.core.options import COUNT, TIES
from explorer.temporal import Log, flows, weight_each_way
from explorer.temporal.direction import amount_column
from explorer.viewmodel.view import View


class PageLog(Log):
    """A log that keeps what the page asks for again and again."""

    @property
    def size(self) -> int:
        return len(self.row)

    @cached_property
    def each_way(self) -> tuple[FloatArray, FloatArray]:
        return weight_each_way(self)

    @cached_property
    def flows(self) -> pd.DataFrame:
        return flows(self)

    @cached_property
    def has_whole_times(self) -> bool:
        return bool((np.floor(self.time) == self.time).all())

    @property
    def has_whole_periods(self) -> bool:
        """Whether periods begin on whole numbers. Dates do, even if the rows have fractions."""
        return self.records.calendar or self.has_whole_times

    @property
    def unit(self) -> str:
        """What the weights in each direction are sums of."""
        return "rows" if self.weighting in (TIES, COUNT) else self.weighting

    @property
    def flow_unit(self) -> str:
        """The same for `flows`, which follows the amounts whatever the weight is."""
        return amount_column(self.records, self.weighting) or self.unit


def has_direction(view: View) -> bool:
    """Between the two sides of a two-mode network all rows go one way, which says nothing."""
    return view.records.directed and view.records.sides is None


def has_amounts(view: View) -> bool:
    """Whether anything can be said to pass through a vertex."""
    return has_direction(view) and bool(amount_column(view.records, view.weighting()))


def at_all_times(state: PageState) -> PageState:
    """The state without its period. Its graph has the same vertices, under the same numbers."""
    return replace(state, filter=replace(state.filter, since=None, until=None))


def log_of(view: View) -> PageLog:
    """The rows that the view's filter keeps."""
    case, state = view.case, view.state

    def make() -> PageLog:
        return PageLog(view.records, state.filter, case.graph(state, view.progress))

    return case.cache.get("log", (case.source, state.options, state.filter), make, view.progress)


def full_log_of(view: View) -> PageLog:
    """The same, with the rows outside the period too."""
    return log_of(view.with_state(at_all_times(view.state)))
