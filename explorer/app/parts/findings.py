"""The findings at the top of the side column."""

from explorer.app.parts.picking import pick_set
from explorer.app.parts.timeline import compare_at
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.core.errors import InputError
from explorer.results.findings import Finding, Reference, spelled
from explorer.viewmodel.findings import changes_in, findings_in, is_followed, name_on_page
from explorer.viewmodel.listing import Row
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

# What the picked members of a finding are called.
TITLES = {"ring": "Ring", "block": "Block", "core": "Core", "broker": "Brokers"}


@part("findings", is_slow=True)
def findings(session: Session) -> str:
    view = session.view
    rows = [_row(view, number, each) for number, each in enumerate(findings_in(view))]
    return render("findings", rows=rows, changes=changes_in(view))


def _row(view: View, number: int, finding: Finding) -> Row:
    def name(reference: Reference) -> str:
        return name_on_page(view, reference)

    return {
        "number": number,
        "kind": finding.kind,
        "words": [
            (each, False) if isinstance(each, str) else (name(each), True) for each in finding.words
        ],
        "evidence": spelled(finding.evidence, name),
        "has_members": bool(finding.members),
        "is_followed": is_followed(view, finding),
    }


@command
def follow_finding(session: Session, number: int) -> None:
    """Show a finding's members, and whatever else bears it out."""
    view = session.view
    if not 0 <= number < len(findings_in(view)):
        raise InputError("There is no such finding.")
    finding = findings_in(view)[number]
    if finding.kind == "division":
        session.change(level=view.analysis.chain.level_count, colour="community", camera=None)
        pick_set(session, None)
        return
    if finding.level:
        session.change(level=finding.level)
    if finding.time is not None:
        compare_at(session, finding.time)
    elif finding.kind == "change":
        session.change(panel="details")
    pick_set(session, VertexSet.of(finding.members, TITLES.get(finding.kind, "")))
