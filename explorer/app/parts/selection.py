"""The level, the pick and the scope, as a host app or a notebook reads and sets them."""

from typing import Any

from explorer.app.parts.picking import pick_set
from explorer.app.registry import command
from explorer.app.session import Session
from explorer.case import Scope, VertexSet
from explorer.case.state import LAST_LEVEL
from explorer.core.vertices import vertices_named


def selection_of(session: Session) -> dict[str, Any]:
    """An empty scope is the whole network."""
    picked, scope = session.view.picked, session.state.scope
    return {
        "level": session.state.level,
        "picked": list(picked.ids) if picked else [],
        "scope": list(scope.ids) if scope else [],
    }


@command
def select(session: Session, name: str, value: Any) -> None:
    """Set one of the three. A level past the last is the last."""
    if name == "level":
        count = session.view.analysis.chain.level_count
        session.change(level=min(max(int(value or 1), 1), count))
        return
    graph = session.view.whole.graph
    vertices = vertices_named(graph, [] if value is None else value)
    members = VertexSet.of(graph.ids[vertices].tolist()) if len(vertices) else None
    if name == "picked":
        pick_set(session, members)
    elif members != session.state.scope:
        scopes, level = ((Scope(members),), LAST_LEVEL) if members else ((), 1)
        session.change(scopes=scopes, level=level, anchor=None)
