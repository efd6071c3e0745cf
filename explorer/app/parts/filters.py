"""The filters in the Filter tab, and the chips that show them on the picture."""

from dataclasses import fields, replace
from typing import Any, Literal

from explorer.app.parts.levels import typed_number
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import PageState
from explorer.case.entries import difference, note_entries
from explorer.core.errors import InputError
from explorer.core.options import Condition, RowFilter
from explorer.reading.filtering import FilterColumn, filter_columns, persons
from explorer.viewmodel.listing import filter_list, id_rows, page_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.tables import word_matches
from explorer.viewmodel.view import View

VALUES_PER_PAGE = 24
MOST_CHIPS = 200


@part("filters")
def filters(session: Session) -> str:
    view = session.view
    change = view.change if view.change and view.change.level == view.state.level else None
    return render("filters", view=view, filters=filter_list(view), change=change)


def in_filter_tab(state: PageState) -> bool:
    return state.panel == "filter"


@part("conditions", is_slow=True, is_shown=in_filter_tab)
def conditions(session: Session) -> str:
    view, row_filter = session.view, session.intended.filter
    columns, place = _columns(view), view.state.filter_column
    column = columns[place] if 0 <= place < len(columns) else None
    value_count = 0 if column is None or column.values is None else len(column.values)
    return render(
        "filter",
        view=view,
        row_filter=row_filter,
        excluded=id_rows(view, row_filter.exclude[:MOST_CHIPS]),
        merged=[view.names(pair) for pair in row_filter.merged[:MOST_CHIPS]],
        columns=columns,
        column=column,
        condition=column and _condition_on(row_filter, column),
        page=page_of(view, "value_page", value_count, VALUES_PER_PAGE),
    )


def _columns(view: View) -> list[FilterColumn]:
    key = view.case.source, view.state.options
    return view.case.cache.get("columns", key, lambda: filter_columns(view.records), view.progress)


def _condition_on(row_filter: RowFilter, column: FilterColumn) -> Condition | None:
    about = (each for each in row_filter.where if each.column == column.name)
    return next((each for each in about if each.of in (None, column.of)), None)


def refilter(session: Session, **changes: Any) -> None:
    session.change(filter=replace(session.intended.filter, **changes))


def _column_at(session: Session, place: int) -> FilterColumn:
    columns = _columns(session.view)
    if not 0 <= place < len(columns):
        raise InputError("There is no such column to filter by.")
    return columns[place]


def _set_condition(session: Session, column: FilterColumn, **kept: Any) -> None:
    """With nothing to keep, the column no longer filters."""
    row_filter = session.intended.filter
    where = [each for each in row_filter.where if each != _condition_on(row_filter, column)]
    if any(value is not None for value in kept.values()):
        where.append(Condition(column.name, of=column.of, **kept))
    refilter(session, where=tuple(where))


@command
def keep_value(session: Session, place: int, value: str, kept: bool = True) -> None:
    """Add a value to those that a column is kept for, or take it from them."""
    column = _column_at(session, place)
    if kept and (column.values is None or value not in column.values.index):
        raise InputError(f"{column.name} is never “{value}”. Write it as it stands in the file.")
    condition = _condition_on(session.intended.filter, column)
    others = [each for each in (condition and condition.values) or () if each != value]
    _set_condition(session, column, values=(*others, *[value] * kept) or None)


@command
def keep_range(session: Session, place: int, low: str, high: str) -> None:
    least, most = _signed_number(low), _signed_number(high)
    if least is not None and most is not None and least > most:
        raise InputError(f"The range is empty: {low} is more than {high}.")
    _set_condition(session, _column_at(session, place), low=least, high=most)


def _signed_number(text: str) -> float | None:
    text = text.strip()
    if not text:
        return None
    return -typed_number(text[1:]) if text[0] in "-−" else typed_number(text)


@command
def merge(session: Session, ids: tuple[str, str]) -> None:
    """Treat two ids as one person, under the first, unless only the second is in the scope."""
    view, scope = session.view, session.state.scope
    kept, other = view.persons(ids)
    if kept == other:
        raise InputError("These are one person already.")
    if scope and kept not in scope:
        kept, other = other, kept
    before = session.intended.filter
    after = replace(before, merged=(*before.merged, (kept, other)))
    persons(view.records, after, view.records.sides)  # which refuses vertices of two kinds
    noted = difference(note_entries(view.notes), note_entries(view.notes.with_merge(kept, other)))
    session.change(noted, filter=after)


@command
def keep_words(session: Session, words: str) -> None:
    if words.strip() and not word_matches(session.view, words).lines:
        raise InputError(f"No row holds “{words.strip()}”.")
    refilter(session, words=words.strip())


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


@command
def lift_entry(session: Session, field: Literal["where", "merged"], place: int) -> None:
    """Take back one condition, or one merge."""
    entries = getattr(session.intended.filter, field)
    refilter(session, **{field: entries[:place] + entries[place + 1 :]})


def _exclude(session: Session, ids: list[str], **more: Any) -> None:
    before = session.intended.filter
    excluded = tuple(dict.fromkeys([*before.exclude, *ids]))
    session.change(filter=replace(before, exclude=excluded), **more)


@command
def exclude_picked(session: Session) -> None:
    view = session.view
    if view.picked:
        ids = view.whole.graph.ids[view.present(view.picked)].tolist()
        _exclude(session, ids, picked=None)  # in one change, so that Undo picks them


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
