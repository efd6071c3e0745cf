"""Saved views, and showing them over the user's own state as the steps of a talk."""

from dataclasses import replace
from functools import partial

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import SavedView
from explorer.case.state import parse_settings
from explorer.core.errors import InputError
from explorer.viewmodel.captions import composed_caption
from explorer.viewmodel.findings import name_on_page
from explorer.viewmodel.markup import render


@part("caption-bar", is_shown=lambda state: state.step is not None)
def caption_bar(session: Session) -> str:
    view, step = session.view, session.state.step or 0
    if step >= len(view.notes.views):  # another tab has deleted it
        return render("talk", view=view, step=step, caption="")
    caption = view.notes.views[step].caption or composed_caption(view, partial(name_on_page, view))
    return render("talk", view=view, step=step, caption=caption)


def _number_of(session: Session, view: str) -> int:
    """By its id, since another tab may have added or deleted views before it."""
    for number, saved in enumerate(session.view.notes.views):
        if saved.id == view:
            return number
    raise InputError("There is no such saved view.")


def _set_views(session: Session, *views: SavedView, edit: object = None) -> None:
    session.annotate(replace(session.view.notes, views=views), edit)


@command
def save_view(session: Session, caption: str) -> None:
    _set_views(session, *session.view.notes.views, SavedView.of(caption.strip(), session.state))


@command
def caption_view(session: Session, view: str, caption: str) -> None:
    views, number = list(session.view.notes.views), _number_of(session, view)
    views[number] = replace(views[number], caption=caption)
    _set_views(session, *views, edit=("caption", view))


@command
def delete_view(session: Session, view: str) -> None:
    _set_views(session, *(each for each in session.view.notes.views if each.id != view))


@command
def move_view_up(session: Session, view: str) -> None:
    views = list(session.view.notes.views)
    if number := _number_of(session, view):
        above, own = views[number - 1 : number + 1]
        views[number - 1] = replace(own, rank=above.rank)
        views[number] = replace(above, rank=own.rank)
        _set_views(session, *views)


@command
def present(session: Session, number: int = 0) -> None:
    views = session.view.notes.views
    if not 0 <= number < len(views):
        raise InputError("There is no such saved view.")
    state = views[number].applied_to(session.before_talk or session.state)
    saved = parse_settings(views[number].settings)
    contrast = saved.get("contrast")
    if contrast and (other := session.store.cases.get(contrast.other)):
        contrast = contrast._replace(other=session.state_of(other))
        state = replace(state, contrast=contrast, table=saved.get("table"))
    session.present(replace(state, step=number, query=""))


@command
def step_talk(session: Session, by: int) -> None:
    """Past the last step the talk ends."""
    step = session.intended.step
    if step is not None and step + by >= len(session.view.notes.views):
        session.end_talk()
    elif step is not None and step + by >= 0:
        present(session, step + by)


command(Session.end_talk)
