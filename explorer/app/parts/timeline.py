"""Time in the Filter tab: the chart and its period, breaks, successors, and what changed."""

from dataclasses import replace

import pandas as pd

from explorer.app.parts.filters import in_filter_tab, refilter
from explorer.app.parts.picking import pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.case.state import Contrast
from explorer.case.stored import StoredCase
from explorer.core.errors import InputError, in_words
from explorer.drawing.time_figure import time_figure
from explorer.reading.weighing import period_of
from explorer.temporal import activity_of
from explorer.viewmodel.contrasting import around_break, beside_period, comparison_of
from explorer.viewmodel.listing import Row, named_rows
from explorer.viewmodel.logs import full_log_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.playing import active_level, playback_of
from explorer.viewmodel.timeline import axis_of, changes_of, seconds_of
from explorer.viewmodel.view import View

FEW = 3  # rows of each list; the drawer has them all
MOST_SUCCESSORS = 20


@part("period", is_slow=True, is_shown=in_filter_tab)
def period(session: Session) -> str:
    view = session.view
    if not (axis := axis_of(view)):
        return ""
    counts = activity_of(full_log_of(view), None, axis.bounds)
    chosen = period_of(view.state.filter, axis.calendar)
    figure = time_figure(axis.bounds, counts, chosen, axis.calendar)
    return render("period", view=view, row_filter=session.intended.filter, figure=figure)


@part("leads", is_slow=True, is_shown=in_filter_tab)
def leads(session: Session) -> str:
    """Apart from the chart, which must not wait for them."""
    view = session.view
    if not (axis := axis_of(view)) or not len(full_log_of(view).time):
        return ""
    found = changes_of(view)
    times = seconds_of(found.breaks["time"])
    breaks = found.breaks.assign(
        time=times, along=axis.along(times), when=[axis.in_words(time) for time in times]
    )
    pairs = found.successors.head(MOST_SUCCESSORS)
    pairs = pairs.assign(
        old_name=view.names(pairs["old"]),
        new_name=view.names(pairs["new"]),
        began=[axis.in_words(time, False) for time in seconds_of(pairs["began"])],
    )
    return render(
        "leads",
        view=view,
        breaks=breaks.to_dict("records"),
        pairs=pairs.to_dict("records"),
        pair_count=len(found.successors),
    )


@part("comparison", is_slow=True, is_shown=in_filter_tab)
def comparison(session: Session) -> str:
    view = session.view
    if view.state.contrast is None:
        others = _other_cases(session)
        return render("contrasts", sides=beside_period(view), others=others)
    try:
        lists, problem = _comparison_lists(view), ""
    except InputError as error:
        lists, problem = {}, in_words(error)
    return render("comparison", view=view, problem=problem, **lists)


def _comparison_lists(view: View) -> Row:
    found = comparison_of(view)
    return {
        "communities": found.communities.head(FEW).to_dict("records"),
        "community_count": len(found.communities),
        "risers": named_rows(view, found.risers, FEW),
        "fallers": named_rows(view, found.fallers, FEW),
    }


def _other_cases(session: Session) -> list[StoredCase]:
    cases = (case for case in session.store.own if not case.is_erased)
    return [
        case for case in cases if case is not session.stored and (case.was_opened or case.inputs)
    ]


@command
def set_period(session: Session, since: str, until: str) -> None:
    refilter(session, since=since.strip() or None, until=until.strip() or None)


@command
def brush_period(session: Session, ends: tuple[str | float, str | float]) -> None:
    """Keep the period between the ends of a brush, no finer than a hand can mean them."""
    if session.view.records.calendar:
        first, last = sorted(map(pd.Timestamp, ends))
        spelling = "%Y-%m-%d" if (last - first).days >= 3 else "%Y-%m-%d %H:%M:%S"
        set_period(session, first.strftime(spelling), last.strftime(spelling))
    else:
        low, high = sorted(map(float, ends))
        spelling = ".0f" if high - low > 100 else ".15g"
        set_period(session, format(low, spelling), format(high, spelling))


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
    session.change(contrast=around_break(session.view, time), panel="filter")


@command
def compare_period(session: Session, side: str) -> None:
    session.change(contrast=beside_period(session.view).get(side))


@command
def compare_case(session: Session, identity: str) -> None:
    """The other case counts with the filters that this tab left it with."""
    other = session.store[identity]
    title = f"From {other.name} to this network"
    session.change(contrast=Contrast(title, other=session.state_of(other)))


@command
def end_comparison(session: Session) -> None:
    table = session.state.table
    is_about_it = table and table.kind in ("risers", "fallers", "changed")
    session.change(contrast=None, table=None if is_about_it else table)


@command
def pick_changed(session: Session, number: int) -> None:
    """One of the communities that changed, by its place in the comparison."""
    for row in comparison_of(session.view).communities.iloc[number : number + 1].itertuples():
        pick_set(session, VertexSet.of(row.members, f"The community that {row.change}"))
