"""The drawer under the picture, which shows any table whole: sorted, paged and exportable."""

import numpy as np
import pandas as pd

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case.state import TableView
from explorer.core.lookup import positions_in
from explorer.viewmodel.listing import Row, page_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.tables import OF_ROWS, chosen_columns, column_choices, table_of
from explorer.viewmodel.timeline import seconds_of, strips_of

PAGE = 50


@part("drawer", is_slow=True, is_shown=lambda state: state.table)
def drawer(session: Session) -> str:
    view, wanted = session.view, session.state.table
    assert wanted
    table = table_of(view, wanted)
    picked = view.picked.ids if view.picked else ()
    has_ids = "id" in table.rows and wanted.kind not in OF_ROWS
    is_picked = table.rows["id"].isin(picked).to_numpy() if has_ids else np.zeros(table.size, bool)
    first = int(is_picked.argmax()) if len(picked) == 1 and table.size else 0
    page = page_of(view, "table_page", table.size, PAGE, first)
    rows = table.rows.iloc[page.items]
    strips = strips_of(view, positions_in(view.whole.graph.ids, rows["id"])) if has_ids else []
    has_choices = wanted.kind in ("scope", "picked", "watched")
    return render(
        "drawer",
        view=view,
        wanted=wanted,
        table=table,
        page=page,
        rows=zip(
            rows.to_dict("records"),
            _commands(wanted.kind, rows, has_ids),
            is_picked[page.items].tolist(),
            strict=True,
        ),
        strips=strips,
        numeric=set(rows.select_dtypes("number")),
        choices=column_choices(view) if has_choices else [],
        chosen=chosen_columns(view),
    )


def _commands(kind: str, rows: pd.DataFrame, has_ids: bool) -> list[tuple[str, Row] | None]:
    """What a click on each row runs, and with which arguments."""
    if has_ids:
        return [("pick", {"ids": [each]}) for each in rows["id"]]
    if kind == "successors":
        return [("pick", {"ids": pair}) for pair in rows[["old", "new"]].to_numpy().tolist()]
    if kind == "communities":
        return [("choose_community", {"community": each}) for each in rows["community"]]
    if kind == "changed":
        return [("pick_changed", {"number": each}) for each in rows.index]
    if kind == "breaks":
        return [("compare_at", {"time": each}) for each in seconds_of(rows["time"]).tolist()]
    return [None] * len(rows)


@command
def list_picked(session: Session, kind: str) -> None:
    """The table stays with those who are picked now, whatever a click in it picks."""
    if picked := session.view.picked:
        session.change(table=TableView(kind, picked.ids))


@command
def sort_table(session: Session, column: str, descending: bool) -> None:
    if table := session.state.table:
        session.change(table=table._replace(sort=column, descending=descending))


@command
def show_column(session: Session, column: str, shown: bool) -> None:
    others = [name for name in chosen_columns(session.view) if name != column]
    session.change(columns=(*others, column) if shown else tuple(others))
