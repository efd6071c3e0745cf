"""The list of communities, which is a tree."""

import numpy as np

from explorer.app.parts.scopes import enter
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.viewmodel.community_tree import CommunityTree, community_tree
from explorer.viewmodel.listing import community_rows, page_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

PAGE = 50


@part("communities")
def communities(session: Session) -> str:
    view = session.view
    listed = _tree_of(view).rows(view.state.opened)
    numbers = np.array([row.community for row in listed], np.int64)
    page = page_of(view, "community_page", len(listed), PAGE)
    rows = zip(community_rows(view, numbers[page.items]), listed[page.items], strict=True)
    return render("communities", view=view, page=page, rows=list(rows))


def _tree_of(view: View) -> CommunityTree:
    def make() -> CommunityTree:
        return community_tree(view.communities)

    key = view.case.source, view.state.options, view.state.filter
    return view.case.cache.get("community tree", key, make, view.progress)


@command
def toggle_community(session: Session, community: int) -> None:
    """Show or hide the rows of those that lie inside it."""
    session.change(opened=session.state.opened ^ {community})


@command
def choose_community(session: Session, community: int) -> None:
    """Make it the scope, and bring its row and those inside it into the list."""
    members, tree = session.view.community_set(community), _tree_of(session.view)
    opened = session.state.opened.union(tree.path_to(community))
    place = [row.community for row in tree.rows(opened)].index(community)
    session.change(opened=opened, community_page=place // PAGE)
    enter(session, members)
