"""The chart of time with its period, and the comparison that says what changed."""

import math
from dataclasses import replace
from typing import Literal

import pandas as pd

from explorer.app.parts.filters import in_filter_tab, refilter
from explorer.app.parts.picking import pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.case.state import Contrast, PageState
from explorer.case.stored import StoredCase
from explorer.core.errors import InputError, in_words
from explorer.drawing.time_figure import time_figure
from explorer.reading.weighing import period_of
from explorer.temporal import activity_of
from explorer.viewmodel.contrasting import (
    around_break,
    beside_period,
    comparison_of,
    successors_across,
)
from explorer.viewmodel.listing import named_rows
from explorer.viewmodel.logs import full_log_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.playing import active_level, playback_of
from explorer.viewmodel.timeline import axis_of, changes_of, period_fields, typed_period

LISTED = 12  # rows of each list; the drawer's tables have them all


@part("period", is_slow=True, is_shown=in_filter_tab)
def period(session: Session) -> str:
    view, others = session.view, _other_cases(session)
    contrasts = render("contrasts", sides=beside_period(view), others=others)
    if not (axis := axis_of(view)):
        return contrasts
    counts = activity_of(full_log_of(view), None, axis.bounds)
    chosen = period_of(view.state.filter, axis.clock.calendar)
    figure = time_figure(axis.bounds, counts, chosen, axis.clock)
    fields = period_fields(view, session.intended.filter)
    return render("period", view=view, axis=axis, fields=fields, figure=figure) + contrasts


@part("break-marks", is_slow=True, is_shown=in_filter_tab)
def break_marks(session: Session) -> str:
    """Apart from the chart, which must not wait for them."""
    view = session.view
    if not (axis := axis_of(view)) or not len(full_log_of(view).time):
        return ""
    times = [each.time for each in changes_of(view).details]
    marks = zip(times, axis.along(times), map(axis.in_words, times), strict=True)
    return render("break_marks", marks=marks)


def _shows_comparison(state: PageState) -> bool:
    """It has the drawer's place, while no table is open there."""
    return bool(state.contrast and not state.table)


@part("comparison-heading", is_shown=_shows_comparison)
def comparison_heading(session: Session) -> str:
    """It comes at once, so that the camera knows what room is left for the picture."""
    return render("comparison_heading", view=session.view)


@part("comparison", is_slow=True, is_shown=_shows_comparison)
def comparison(session: Session) -> str:
    view = session.view
    try:
        found = comparison_of(view)
    except InputError as error:
        return render("comparison", view=view, problem=in_words(error))
    pairs = successors_across(view)
    listed = pairs.head(LISTED)
    listed = listed.assign(old_name=view.names(listed["old"]), new_name=view.names(listed["new"]))
    return render(
        "comparison",
        view=view,
        problem="",
        pairs={"rows": listed.to_dict("records"), "count": len(pairs)},
        communities={
            "rows": found.communities.head(LISTED).to_dict("records"),
            "count": len(found.communities),
        },
        risers=named_rows(view, found.risers, LISTED),
        fallers=named_rows(view, found.fallers, LISTED),
    )


def _other_cases(session: Session) -> list[StoredCase]:
    cases = (case for case in session.store.own if not case.is_erased)
    return [
        case for case in cases if case is not session.stored and (case.was_opened or case.inputs)
    ]


@command
def set_period(session: Session, since: str, until: str) -> None:
    """The ends as the fields have them."""
    refilter(session, **typed_period(session.view, since, until)._asdict())


@command
def brush_period(session: Session, ends: tuple[str | float, str | float]) -> None:
    """Keep the period between the ends of a brush, no finer than a hand can mean them."""
    axis = axis_of(session.view)
    if axis and axis.clock.calendar:
        first, last = sorted(map(pd.Timestamp, ends))
        spelling = "%Y-%m-%d" if (last - first).days >= 3 else "%Y-%m-%d %H:%M:%S"
        set_period(session, first.strftime(spelling), last.strftime(spelling))
    else:
        low, high = sorted(map(float, ends))
        if high - low >= (3 if axis and axis.clock.in_days else 100):
            low, high = math.floor(low), math.floor(high)
        set_period(session, f"{low:.15g}", f"{high:.15g}")


@command
def show_side(session: Session, side: Literal[0, 1]) -> None:
    """Keep only the earlier or the later of the two periods that are compared."""
    if (contrast := session.state.contrast) and contrast.periods:
        refilter(session, **contrast.periods[side]._asdict())


@command
def keep_window(session: Session, number: int) -> None:
    """Make the window at which Play was stopped the period."""
    playback = playback_of(session.view)
    graph = playback.graph(number)
    if not graph.edge_count:
        raise InputError("Nothing happened in that window, so the period stays as it was.")
    row_filter = replace(session.intended.filter, **playback.period(number)._asdict())
    if row_filter != session.state.filter:
        session.change(filter=row_filter, level=active_level(graph))


@command
def compare_at(session: Session, time: float) -> None:
    session.change(contrast=around_break(session.view, time), table=None)


@command
def compare_period(session: Session, side: str) -> None:
    session.change(contrast=beside_period(session.view).get(side), table=None)


@command
def compare_case(session: Session, identity: str) -> None:
    """The other case counts with the filters that this tab left it with."""
    other = session.store[identity]
    title = f"From {other.name} to this network"
    session.change(contrast=Contrast(title, other=session.state_of(other)), table=None)


@command
def end_comparison(session: Session) -> None:
    session.change(contrast=None)


@command
def pick_changed(session: Session, number: int) -> None:
    """One of the communities that changed, by its place in the comparison."""
    for row in comparison_of(session.view).communities.iloc[number : number + 1].itertuples():
        pick_set(session, VertexSet.of(row.members, f"The community that {row.change}"))
