"""The drawer under the picture, which shows any table whole: sorted, paged and exportable."""

import numpy as np

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.viewing.listing import page_of
from explorer.viewing.markup import render
from explorer.viewing.tables import chosen_columns, column_choices, table_of

PAGE = 100


@part("drawer", is_slow=True, is_shown=lambda state: state.table)
def drawer(session: Session) -> str:
    view, wanted = session.view, session.state.table
    assert wanted
    table = table_of(view, wanted)
    picked = view.picked.ids if view.picked else ()
    has_ids = "id" in table.rows and wanted.kind != "rows"  # a row's own id is no vertex
    is_picked = table.rows["id"].isin(picked).to_numpy() if has_ids else np.zeros(table.size, bool)
    first = int(is_picked.argmax()) if len(picked) == 1 and table.size else 0
    page = page_of(view, "table_page", table.size, PAGE, first)
    rows = table.rows.iloc[page.items]
    if has_ids and "name" in rows:
        rows = rows.assign(name=view.names(rows["id"]))
    has_choices = wanted.kind in ("scope", "picked", "watched")
    return render(
        "drawer",
        view=view,
        wanted=wanted,
        has_ids=has_ids,
        table=table,
        page=page,
        rows=zip(rows.to_dict("records"), is_picked[page.items].tolist(), strict=True),
        numeric=set(rows.select_dtypes("number")),
        choices=column_choices(view) if has_choices else [],
        chosen=chosen_columns(view),
    )


@command
def show_column(session: Session, column: str, shown: bool) -> None:
    others = [name for name in chosen_columns(session.view) if name != column]
    session.change(columns=(*others, column) if shown else tuple(others))
