"""The Notes tab: saved views, the watch list, the notes, and what is kept on this machine."""

from dataclasses import replace

from explorer.app.parts.cases import listed
from explorer.app.parts.picking import pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case.store import DAYS_ERASED
from explorer.core.errors import InputError
from explorer.viewmodel.listing import located_rows
from explorer.viewmodel.markup import render

MOST_WATCHED = 200  # the drawer has them all


@part("notes")
def notes(session: Session) -> str:
    view, kept = session.view, [c for c in (*session.store.own, *session.store.demos) if c.has_work]
    matches = view.matcher.match_list(view.notes.watch)
    watched = located_rows(view, view.records.ids[matches.vertices])
    watched.sort(key=lambda row: row["level"] or 0)  # those who are absent come first
    return render(
        "notes",
        view=view,
        missing=matches.missing,
        watched=watched[:MOST_WATCHED],
        watched_count=len(watched),
        kept=listed([case for case in kept if not case.is_erased]),
        erased=listed([case for case in kept if case.is_erased]),
        days_erased=DAYS_ERASED,
    )


@command
def watch(session: Session, text: str) -> None:
    session.annotate(replace(session.view.notes, watch=text), edit="watch")


@command
def watch_picked(session: Session) -> None:
    view = session.view
    if view.picked:
        watched = set(view.records.ids[view.matcher.match_list(view.notes.watch).vertices])
        lines = [view.notes.watch.strip(), *(i for i in view.picked.ids if i not in watched)]
        session.annotate(replace(view.notes, watch="\n".join(filter(None, lines))))


@command
def write_note(
    session: Session,
    alias: str | None = None,
    tag: str | None = None,
    text: str | None = None,
    digest: str | None = None,
) -> None:
    """Change the note on what is picked, or else on the scope.

    `digest` is that of the set whose fields were typed in, for a panel may be out of date.
    """
    view = session.view
    if view.subject is None:
        raise InputError("Pick something to write about first.")
    if digest not in (None, view.subject.digest):
        raise InputError("Something else is picked by now, so that was not noted.")
    given = {"alias": alias, "tag": tag, "text": text}
    changes = {name: value for name, value in given.items() if value is not None}
    note = replace(view.notes.about(view.subject), **changes)  # type: ignore[arg-type]
    session.annotate(view.notes.with_note(note), edit=(view.subject, *changes))


@command
def pick_note(session: Session, digest: str) -> None:
    for note in session.view.notes.entries:
        if note.members.digest == digest:
            pick_set(session, note.members)


@command
def delete_note(session: Session, digest: str) -> None:
    notes = session.view.notes
    kept = tuple(note for note in notes.entries if note.members.digest != digest)
    session.annotate(replace(notes, entries=kept))


@command
def drag(session: Session, vertex: str, x: float, y: float) -> None:
    key = "moved", session.state.layout_name, vertex
    session.edit(session.stored, {key: (x, y)}, edit=key)


@command
def put_back(session: Session, vertex: str | None = None) -> None:
    """One dragged vertex, or else all of this layout."""
    layout = session.state.layout_name
    dragged = [vertex] if vertex else session.view.notes.moved.get(layout, ())
    session.edit(session.stored, {("moved", layout, each): None for each in dragged})
