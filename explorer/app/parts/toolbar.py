"""The top bar and the menus: which case, the history, search, exports and the look."""

from collections import Counter
from typing import Any

from explorer.app.registry import TABS, command, part
from explorer.app.session import Session
from explorer.case import Case
from explorer.case.state import TYPED, parse_settings
from explorer.core.errors import InputError
from explorer.viewmodel.listing import located_rows
from explorer.viewmodel.markup import render
from explorer.viewmodel.tables import word_matches

MOST_MATCHES = 8


@part("menus", needs_case=False)
def menus(session: Session) -> str:
    store = session.store
    opened = [case for case in list(store.cases.values()) if case not in store.demos]
    return render(
        "menus",
        session=session,
        view=session.view if session.case else None,
        groups={"Opened": _told_apart(opened), "Demos": _told_apart(store.demos)},
    )


def _told_apart(cases: list[Case]) -> list[tuple[Case, str]]:
    """Each case with its name in the menu. Those of one name are numbered."""
    seen: Counter[str] = Counter()
    named = []
    for case in cases:
        seen[name := case.source.name] += 1
        named.append((case, name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return named


@part("tabs", needs_case=False)
def tabs(session: Session) -> str:
    return render("tabs", tabs=TABS, chosen=session.state.panel)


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


@command
def open_case(session: Session, identity: str) -> None:
    if identity not in session.store.cases:
        raise InputError("That network is no longer open.")
    session.open(session.store.cases[identity])


for _each in (Session.undo, Session.redo, Session.take_back):
    command(_each)
