"""Saved views, and showing them one after another as a talk."""

from dataclasses import replace

from explorer.app.registry import command
from explorer.app.session import Session
from explorer.case import SavedView
from explorer.core.errors import InputError


def _saved(session: Session, number: int) -> SavedView:
    views = session.view.notes.views
    if not 0 <= number < len(views):
        raise InputError("There is no such saved view.")
    return views[number]


def _replace(session: Session, number: int, *others: SavedView, edit: object = None) -> None:
    views = session.view.notes.views
    session.annotate(edit, views=(*views[:number], *others, *views[number + 1 :]))


@command
def save_view(session: Session, caption: str) -> None:
    view = session.view
    saved = SavedView.of(caption.strip() or view.finding, view.state)
    session.annotate(views=(*view.notes.views, saved))


@command
def caption_view(session: Session, number: int, caption: str) -> None:
    changed = replace(_saved(session, number), caption=caption)
    _replace(session, number, changed, edit=("caption", number))


@command
def delete_view(session: Session, number: int) -> None:
    _replace(session, number)


@command
def move_view_up(session: Session, number: int) -> None:
    views = list(session.view.notes.views)
    views[number - 1 : number + 1] = _saved(session, number), _saved(session, number - 1)
    session.annotate(views=tuple(views))


@command
def show_view(session: Session, number: int) -> None:
    session.open(session.view.case, _saved(session, number).applied_to(session.state))


@command
def present(session: Session, number: int = 0) -> None:
    state = _saved(session, number).applied_to(session.state)
    session.open(session.view.case, replace(state, step=number, table=None, query=""))


@command
def step_talk(session: Session, by: int) -> None:
    """Past the last step the talk ends."""
    step = session.intended.step
    if step is not None and step + by >= len(session.view.notes.views):
        end_talk(session)
    elif step is not None and step + by >= 0:
        present(session, step + by)


@command
def end_talk(session: Session) -> None:
    session.change(step=None)
