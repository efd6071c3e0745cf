"""Entering and leaving scopes."""

from dataclasses import replace

from explorer.app.registry import command
from explorer.app.session import Session
from explorer.case import Scope, VertexSet
from explorer.case.case import set_of
from explorer.case.state import LAST_LEVEL
from explorer.core.errors import InputError
from explorer.links import within_hops
from explorer.viewmodel.view import View


def enter(session: Session, members: VertexSet) -> None:
    """Make `members` the scope, under the innermost step of the trail that they lie in."""
    state = session.state
    depth = len(state.scopes)
    while depth and not _lies_in(members, state.scopes[depth - 1].members):
        depth -= 1
    if depth < len(state.scopes):  # the way back stays that of the step which it replaces
        step = replace(state.scopes[depth], members=members)
    else:
        step = Scope(members, state.level, state.camera, session.view.picked, state.anchor)
    scopes = (*state.scopes[:depth], step)
    if scopes != state.scopes:
        session.change(scopes=scopes, level=LAST_LEVEL, anchor=None)
    else:
        session.change(picked=None, chosen_set=None)


def _lies_in(inner: VertexSet, outer: VertexSet) -> bool:
    """Most of it is enough, since a community may reach a little out of its parent."""
    if len(inner.ids) >= len(outer.ids):
        return False
    return 2 * len(set(inner.ids).intersection(outer.ids)) > len(inner.ids)


@command
def go_back(session: Session, depth: int) -> None:
    """Keep only the first `depth` steps of the trail."""
    scopes = session.state.scopes
    if 0 <= depth < len(scopes):
        left = scopes[depth]
        session.change(
            scopes=scopes[:depth],
            level=left.outer_level,
            camera=left.outer_camera,
            picked=left.outer_picked,
            anchor=left.outer_anchor,
        )


@command
def focus(session: Session) -> None:
    """Make what is picked the scope. A single vertex brings its contacts."""
    view = session.view
    if view.picked is None:
        raise InputError("Pick something first.")
    if len(view.picked.ids) == 1:
        enter(session, grown(view, view.picked))
    else:
        view.present(view.picked)  # which says so if the filters have left none of them
        enter(session, view.picked)


@command
def focus_cluster(session: Session) -> None:
    view = session.view
    members = view.analysis.hierarchy.members(view.cluster, view.state.level)
    enter(session, set_of(view.analysis.graph, members, f"Cluster {view.cluster}"))


@command
def grow_scope(session: Session) -> None:
    if scope := session.state.scope:
        enter(session, grown(session.view, scope))


def grown(view: View, members: VertexSet) -> VertexSet:
    """The members and all their contacts, in the whole network."""
    graph = view.whole.graph
    reached = within_hops(graph, view.present(members)).index.to_numpy()
    name = view.title_of(members).removesuffix(" and contacts")
    return set_of(graph, reached, f"{name} and contacts")
