"""The findings at the top of the side column."""

from functools import partial

from explorer.app.parts.picking import pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.results.findings import spelled
from explorer.viewmodel.findings import findings_in, name_on_page
from explorer.viewmodel.markup import render


@part("findings", is_slow=True)
def findings(session: Session) -> str:
    view = session.view
    sentences = [spelled(each.words, partial(name_on_page, view)) for each in findings_in(view)]
    return render("findings", sentences=sentences)


@command
def follow_finding(session: Session, number: int) -> None:
    for finding in findings_in(session.view)[number : number + 1]:
        pick_set(session, VertexSet.of(finding.members))
