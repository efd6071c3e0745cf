"""The Data tab: what became of every row, and opening uploaded files."""

from dataclasses import replace

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case.demos import points_case
from explorer.errors import InputError
from explorer.viewing.markup import render
from explorer.workspace import open_case


@part("data", needs_case=False)
def data(session: Session) -> str:
    return render("data", question=session.question, view=session.view if session.case else None)


@command
def answer(session: Session, option: str, value: str) -> None:
    if question := session.question:
        options = question.state.options.changed({option: value})
        session.open(question.case, question.state.changed(options=options))


@command
def drop_question(session: Session) -> None:
    session.question = None


@command
def open_uploads(session: Session, keys: list[str], role: str) -> None:
    paths = [session.uploads.path(key) for key in keys]
    if role != "network" and len(paths) > 1:
        raise InputError("Choose one table at a time.")
    if role == "nodes":
        session.change(options=replace(session.state.options, nodes=str(paths[0])))
    else:
        session.add(points_case(paths[0]) if role == "points" else open_case(paths))
