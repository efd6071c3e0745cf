"""The Notes tab: saved views, the watch list, the notes, and what is kept on this machine."""

from contextlib import suppress
from dataclasses import replace

from explorer.app import autosave
from explorer.app.parts.picking import pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.core.errors import InputError
from explorer.viewmodel.listing import located_rows
from explorer.viewmodel.markup import render

MOST_WATCHED = 200  # the drawer has them all


@part("notes")
def notes(session: Session) -> str:
    view, kept = session.view, []
    with suppress(OSError):  # then nothing is kept, and saving has said so
        kept = autosave.entries()
    matches = view.matcher.match_list(view.notes.watch)
    watched = located_rows(view, view.records.ids[matches.vertices])
    watched.sort(key=lambda row: row["level"] or 0)  # those who are absent come first
    return render(
        "notes",
        view=view,
        missing=matches.missing,
        watched=watched[:MOST_WATCHED],
        watched_count=len(watched),
        kept=kept,
    )


@command
def watch(session: Session, text: str) -> None:
    session.annotate("watch", watch=text)


@command
def watch_picked(session: Session) -> None:
    view = session.view
    if view.picked:
        watched = set(view.records.ids[view.matcher.match_list(view.notes.watch).vertices])
        lines = [view.notes.watch.strip(), *(i for i in view.picked.ids if i not in watched)]
        session.annotate(watch="\n".join(filter(None, lines)))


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
    session.annotate((view.subject, *changes), entries=view.notes.with_note(note).entries)


@command
def pick_note(session: Session, digest: str) -> None:
    for note in session.view.notes.entries:
        if note.members.digest == digest:
            pick_set(session, note.members)


@command
def delete_note(session: Session, digest: str) -> None:
    entries = session.view.notes.entries
    session.annotate(entries=tuple(note for note in entries if note.members.digest != digest))


@command
def erase_work(session: Session, identity: str) -> None:
    case = session.view.case
    if identity == case.source.identity:  # through the history, so that a slip can be undone
        session.annotate(**session.store.notes_as_opened(identity))
    session.store.erase(identity)
