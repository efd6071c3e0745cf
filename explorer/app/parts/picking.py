"""The ways to pick a set, and the bar that says what can be done with it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from explorer.app.parts.scopes import grown
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.case.case import set_of
from explorer.case.state import TableView
from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.dominant import circle
from explorer.links import shared_by
from explorer.viewmodel.direction import picked_paths
from explorer.viewmodel.markup import as_cell, render
from explorer.viewmodel.tables import word_matches


@part("picked", is_slow=True, is_shown=lambda state: state.picked or state.chosen_set)
def picked(session: Session) -> str:
    view = session.view
    return render("picked", view=view) if view.picked else ""


def pick_set(session: Session, members: VertexSet | None, reveals: bool = True) -> None:
    """A single vertex also has its cluster scored."""
    members = members if members and members.ids else None
    anchor = members.ids[0] if members and len(members.ids) == 1 else session.state.anchor
    session.change(picked=members, chosen_set=None, anchor=anchor, query="")
    session.reveals = reveals and members is not None


def _with(session: Session, ids: Iterable[str], adds: bool) -> VertexSet:
    """Adding one that is picked already takes it out."""
    ids, before = set(ids), session.view.picked if adds else None
    if before:
        ids = ids ^ set(before.ids) if len(ids) == 1 else ids | set(before.ids)
    return VertexSet.of(ids)


@command
def pick(session: Session, ids: list[str], adds: bool = False) -> None:
    pick_set(session, _with(session, ids, adds))


@command
def grow(session: Session) -> None:
    if session.view.picked:
        pick_set(session, grown(session.view, session.view.picked))


@command
def pick_searched(session: Session) -> None:
    """Whoever has exactly that id, name or number; if nobody has, all who match."""
    meant = session.view.matcher.match([session.state.query]).vertices
    _pick_found(session, meant if len(meant) else session.view.matcher.search(session.state.query))


@command
def pick_matches(session: Session) -> None:
    _pick_found(session, session.view.matcher.search(session.state.query))


def _pick_found(session: Session, found: IntegerArray) -> None:
    if len(found):
        ids = session.view.records.ids[found].tolist()
        pick_set(session, VertexSet.of(ids, f"“{session.state.query.strip()}”"))
    elif session.state.query.strip():
        pick_words(session, session.state.query)


@command
def pick_words(session: Session, words: str) -> None:
    """Pick those named in the rows that hold the words, and list these rows."""
    view = session.view
    if ids := view.records.ids[word_matches(view, words).vertices].tolist():
        picked = VertexSet.of(ids, f"In rows with “{words.strip()}”")
        session.change(picked=picked, chosen_set=None, table=TableView("words", (words,)))
        session.reveals = True


@command
def pick_watched(session: Session) -> None:
    view = session.view
    found = view.records.ids[view.matcher.match_list(view.notes.watch).vertices]
    pick_set(session, VertexSet.of(found.tolist(), "Watch list"))


@command
def pick_value(session: Session, attribute: str, value: str) -> None:
    """All in the scope whose attribute is shown as `value`."""
    graph = session.view.analysis.graph
    if attribute not in graph.attributes:
        raise InputError(f'There is no attribute "{attribute}".')
    values = graph.attributes[attribute]
    wanted = [each for each in values.dropna().unique() if as_cell(each) == value]
    pick_set(session, set_of(graph, np.flatnonzero(values.isin(wanted)), f"{attribute}: {value}"))


@command
def pick_own_set(session: Session, vertex: str) -> None:
    view = session.view
    graph, dynamics, alpha = view.whole.graph, view.scoring.dynamics, view.scores.sets.alpha
    found = circle(graph, graph.ids[view.number_of(vertex)], dynamics, alpha=alpha)
    kind = "Dominant set of" if found.dominant else "Circle around"
    pick_set(session, set_of(graph, found.members, f"{kind} {view.name_of(vertex)}"))


@command
def pick_shared(session: Session) -> None:
    view = session.view
    graph, ends = view.whole.graph, view.picked_in_whole
    vertices = np.append(ends, shared_by(graph, ends).index)
    pick_set(session, set_of(graph, vertices, "With their shared contacts"))


@command
def pick_paths(session: Session) -> None:
    view = session.view
    vertices = np.append(view.picked_in_whole, picked_paths(view, 0).vertices)
    pick_set(session, set_of(view.whole.graph, vertices, "With the paths between them"))


@command
def pick_movers(session: Session, entered: bool) -> None:
    if change := session.view.change:
        members = VertexSet.of((change.entered if entered else change.left).tolist())
        pick_set(session, replace(members, name="Entered" if entered else "Left"))
