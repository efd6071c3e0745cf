"""The list of communities, and the sentence that states the finding."""

from explorer.app.parts.scopes import enter
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.viewmodel.listing import community_rows, page_of
from explorer.viewmodel.markup import render

PAGE = 50


@part("communities")
def communities(session: Session) -> str:
    view = session.view
    page = page_of(view, "community_page", len(view.communities), PAGE)
    return render("communities", view=view, page=page, rows=community_rows(view, page.items))


@command
def choose_community(session: Session, community: int) -> None:
    enter(session, session.view.community_set(community))
