"""The top bar and the menus: which case, the history, search and exports."""

from typing import Any

from explorer.app.parts.cases import listed
from explorer.app.registry import TABS, command, part
from explorer.app.session import Session
from explorer.case.state import TYPED, parse_settings
from explorer.viewmodel.listing import located_rows
from explorer.viewmodel.markup import render
from explorer.viewmodel.tables import word_matches

MOST_MATCHES = 8
EMBEDDED_TABS = ("scores", "details")


@part("menus", needs_case=False)
def menus(session: Session) -> str:
    store, history = session.store, session.history
    return render(
        "menus",
        session=session,
        view=session.view if session.case else None,
        cases=listed([case for case in store.own if not case.is_erased]),
        demos=listed(store.demos),
        undone=history.undoable[-1].words if history.undoable else "",
        redone=history.redoable[-1].words if history.redoable else "",
    )


@part("unsaved", needs_case=False)
def unsaved(session: Session) -> str:
    problems = session.store.problems
    return render("unsaved", problems=problems) if problems else ""


@part("tabs", needs_case=False)
def tabs(session: Session) -> str:
    shown = [tab for tab in TABS if session.uploads or tab in EMBEDDED_TABS]
    return render("tabs", tabs=shown, chosen=session.state.panel)


@part("matches", is_slow=True, is_shown=lambda state: state.query.strip())
def matches(session: Session) -> str:
    view = session.view
    found = view.matcher.search(view.state.query)
    rows = located_rows(view, view.records.ids[found[:MOST_MATCHES]])
    words = word_matches(view, view.state.query)
    return render("matches", view=view, rows=rows, count=len(found), words=words)


@command
def refresh(session: Session) -> None:
    """Nothing but the place, which every command brings, and a new reply."""


@command
def change(session: Session, **settings: Any) -> None:
    """Set any of the settings that are declared as `typed`."""
    session.change(**parse_settings(settings, TYPED))


for _each in (Session.undo, Session.redo, Session.take_back):
    command(_each)
