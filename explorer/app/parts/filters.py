"""The Filter tab, and the chips that show the filters on the picture."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.analysis.evidence import time_histogram
from explorer.app.parts.levels import typed_number
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.drawing.figures import Figure, time_figure
from explorer.errors import InputError
from explorer.options import RowFilter
from explorer.reading.weighing import period_of
from explorer.viewing.listing import filter_list, id_rows
from explorer.viewing.markup import render
from explorer.viewing.view import View

MOST_CHIPS = 200


@part("filters")
def filters(session: Session) -> str:
    view = session.view
    change = view.change if view.change and view.change.level == view.state.level else None
    return render("filters", view=view, filters=filter_list(view), change=change)


@part("filter")
def filter_tab(session: Session) -> str:
    view, row_filter = session.view, session.intended.filter
    return render(
        "filter",
        view=view,
        row_filter=row_filter,
        excluded=id_rows(view, row_filter.exclude[:MOST_CHIPS]),
        figure=_time_figure(view),
    )


def _time_figure(view: View) -> Figure | None:
    records = view.records
    histogram = time_histogram(records)
    if histogram is None:
        return None
    counts, edges = histogram

    def on_axis(seconds: np.ndarray) -> list[Any]:
        values = seconds.astype("datetime64[s]").astype(str) if records.calendar else seconds
        return values.tolist()

    period = period_of(view.state.filter, records.calendar)
    window = on_axis(np.clip(period, edges[0], edges[-1])) if period else None
    return time_figure(on_axis(edges), counts.tolist(), window)


def refilter(session: Session, **changes: Any) -> None:
    session.change(filter=replace(session.intended.filter, **changes))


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
def weigh(session: Session, weight: str) -> None:
    refilter(session, weight=weight, min_weight=0.0)


@command
def set_least_weight(session: Session, least: str) -> None:
    refilter(session, min_weight=typed_number(least) if least.strip() else 0.0)


@command
def use_logarithm(session: Session, used: bool) -> None:
    refilter(session, log_weights=used)


@command
def lift(session: Session, names: list[str]) -> None:
    """Give those fields of the filter their defaults."""
    defaults = {each.name: each.default for each in fields(RowFilter) if each.name in names}
    refilter(session, **defaults)


def _exclude(session: Session, ids: list[str]) -> None:
    refilter(session, exclude=tuple(dict.fromkeys([*session.intended.filter.exclude, *ids])))


@command
def exclude_picked(session: Session) -> None:
    if picked := session.view.picked:
        _exclude(session, list(picked.ids))
        session.change(picked=None, chosen_set=None)


@command
def exclude_typed(session: Session, text: str) -> None:
    view = session.view
    matches = view.matcher.match_list(text)
    if matches.missing:
        missing = ", ".join(matches.missing[:20])
        raise InputError(f"Not in the network, so nobody was excluded: {missing}")
    _exclude(session, view.records.ids[matches.vertices].tolist())


@command
def readmit(session: Session, vertex: str) -> None:
    excluded = session.intended.filter.exclude
    refilter(session, exclude=tuple(each for each in excluded if each != vertex))
