"""Opening what was uploaded: as a network, or as the names of the open one."""

from dataclasses import replace
from pathlib import Path

from explorer.app.registry import command
from explorer.app.session import Session
from explorer.case.sources import has_points
from explorer.case.workspace import open_case
from explorer.core.errors import InputError


@command
def open_uploads(session: Session, keys: list[str], role: str) -> None:
    paths, sha256 = session.uploads.gather(keys)
    if not paths:
        raise InputError("There are no files in that folder.")
    if role != "nodes":
        session.add(open_case(paths, sha256=sha256))
    elif len(paths) > 1:
        raise InputError("Choose one table at a time.")
    else:
        _set_names(session, paths[0])


@command
def use_as_names(session: Session) -> None:
    """The file in question describes the open network, and so is no network of its own."""
    if question := session.question:
        _set_names(session, question.case.source.paths[0])
        session.store.cases.pop(question.case.source.identity, None)


@command
def remove_names(session: Session) -> None:
    case, state = session.subject
    session.open(case, state.changed(options=replace(state.options, nodes=None), inspected=None))


def takes_names(session: Session) -> bool:
    """Whether a table of names can be added to the open network."""
    is_readable = bool(session.case and session.case.source.paths)
    return is_readable and not has_points(session.state.options)


def _set_names(session: Session, path: Path) -> None:
    if not takes_names(session):
        raise InputError("Names can be added only to a network that is read from files of ties.")
    session.question = None
    session.change(options=replace(session.intended.options, nodes=str(path)), inspected=None)
