"""What changed: between two periods of a case, or from another case to this one."""

import numpy as np
import pandas as pd

from explorer.case.state import Contrast, Period
from explorer.core.errors import InputError
from explorer.reading.weighing import period_of
from explorer.temporal import Comparison, compare, window
from explorer.viewmodel.logs import at_all_times, full_log_of, log_of
from explorer.viewmodel.timeline import (
    axis_of,
    changes_of,
    period_between,
    period_fields,
)
from explorer.viewmodel.view import View


def around_break(view: View, time: float) -> Contrast:
    """Each side reaches to the next break, so that the comparison tells of one change alone."""
    log, axis = full_log_of(view), axis_of(view)
    log.require_times()
    assert axis
    breaks = np.array([each.time for each in changes_of(view).details])
    if len(breaks):  # the tables give times only to the second
        time = breaks[np.abs(breaks - time).argmin()]
    first, end = (
        breaks[breaks < time].max(initial=-np.inf),
        breaks[breaks > time].min(initial=np.inf),
    )
    periods = period_between(log, first, time), period_between(log, time, end)
    return Contrast(f"Before and after {axis.in_words(time)}", periods)


def successors_across(view: View) -> pd.DataFrame:
    """The pairs whose change of id belongs to the break that is being compared, if one is."""
    contrast = view.state.contrast
    if not contrast or contrast.other:
        return pd.DataFrame(columns=["old", "new", "began"])
    found = changes_of(view)
    for each in found.details:
        if around_break(view, each.time) == contrast:
            return found.successors.iloc[each.successors]
    return found.successors.head(0)


def beside_period(view: View) -> dict[str, Contrast]:
    """The chosen period with all time "before" it, and with all "after" it, where there is any."""
    row_filter = view.state.filter
    if not (period := period_of(row_filter, view.records.calendar)):
        return {}
    log, chosen, found = full_log_of(view), Period(row_filter.since, row_filter.until), {}
    since, until = period_fields(view, row_filter)
    title = f"{since or 'The start'} to {until or 'the end'}"
    if len(log.time) and log.time[0] < period[0]:
        earlier = period_between(log, -np.inf, period[0])
        found["before"] = Contrast(f"{title}, and before", (earlier, chosen))
    if len(log.time) and log.time[-1] > period[1]:
        later = period_between(log, np.nextafter(period[1], np.inf), np.inf)
        found["after"] = Contrast(f"{title}, and after", (chosen, later))
    return found


def comparison_of(view: View) -> Comparison:
    """The state's contrast, over the whole network."""
    contrast, progress = view.state.contrast, view.progress
    if contrast is None:
        raise InputError("Nothing is being compared. Click a finding about a change.")
    state = view.state if contrast.other else at_all_times(view.state)

    def make() -> Comparison:
        if contrast.other:
            case, other_state = contrast.other
            graphs = [case.graph(other_state, progress), view.case.graph(state, progress)]
        else:
            log = log_of(view.with_state(state))
            graphs = [window(log, *period) for period in contrast.periods]
        return compare(*graphs, progress=progress)

    key = view.case.source, state.options, state.filter, contrast
    return view.case.cache.get("comparison", key, make, progress)
