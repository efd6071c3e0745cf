"""The list of cases: opening, renaming, erasing and restoring them."""

import time
from collections import Counter
from typing import NamedTuple

from explorer.app.registry import command
from explorer.app.session import Session
from explorer.case.choices import as_they_are_now
from explorer.case.entries import ERASED, NAME
from explorer.case.stored import StoredCase
from explorer.core.errors import InputError


class ListedCase(NamedTuple):
    id: str
    name: str  # those of one name are numbered
    saved: str  # when, if ever


def listed(cases: list[StoredCase]) -> list[ListedCase]:
    seen: Counter[str] = Counter()
    rows = []
    for case in cases:
        seen[case.name] += 1
        name = case.name if seen[case.name] == 1 else f"{case.name} ({seen[case.name]})"
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(case.saved_at))
        rows.append(ListedCase(case.id, name, saved if case.revision else ""))
    return rows


@command
def open_case(session: Session, identity: str) -> None:
    stored = session.store[identity]
    session.go_to(stored, as_they_are_now(stored))


@command
def rename_case(session: Session, name: str) -> None:
    if not name.strip():
        raise InputError("A case needs a name.")
    session.edit(session.store[session.subject[0].id], {NAME: name.strip()})


@command
def erase_case(session: Session, identity: str) -> None:
    """It can be restored for some weeks. Tabs that show it go on to a demo."""
    stored = session.store[identity]
    if session.question and session.question.case.id == identity:
        session.question = None
    session.edit(stored, {ERASED: time.time()})
    way_back = "Undo, or the Notes tab, brings" if stored.has_work else "Undo brings"
    session.notice = f"“{stored.name}” is erased. {way_back} it back."
    if session.case:
        session.follow_case()
    else:
        session.go_to(session.store.demos[0])


@command
def restore_case(session: Session, identity: str) -> None:
    session.edit(session.store[identity], {ERASED: None})


@command
def delete_case(session: Session, identity: str) -> None:
    if session.store[identity].is_erased:
        session.store.delete(identity)
