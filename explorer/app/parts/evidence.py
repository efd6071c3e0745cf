"""The commands that lead from words to their rows, their people and their network."""

from explorer.app.parts.filters import refilter
from explorer.app.parts.picking import pick_set
from explorer.app.registry import command
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.case.state import TableView
from explorer.core.errors import InputError
from explorer.viewmodel.tables import word_matches


@command
def show_words(session: Session, words: str) -> None:
    """List the rows that hold the words, and pick those whom they name."""
    view = session.view
    ids = view.records.ids[word_matches(view, words).vertices].tolist()
    pick_set(session, VertexSet.of(ids, f"In rows with “{words.strip()}”"))
    session.change(table=TableView("words", (words,)))


@command
def keep_words(session: Session, words: str) -> None:
    if words.strip() and not word_matches(session.view, words).lines:
        raise InputError(f"No row holds “{words.strip()}”.")
    refilter(session, words=words.strip())
