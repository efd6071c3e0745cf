"""The findings at the top of the side column."""

from typing import Any

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.core.errors import InputError
from explorer.results.findings import Finding, Reference, spelled
from explorer.viewmodel.contrasting import around_break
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
    picked = VertexSet.of(finding.members, TITLES.get(finding.kind, ""))
    changes: dict[str, Any] = {"picked": picked, "chosen_set": None, "contrast": None}
    if finding.kind == "division":
        last = view.analysis.chain.level_count
        changes |= {"picked": None, "level": last, "colour": "community"}
    elif finding.level:
        changes["level"] = finding.level
    elif finding.time is not None:
        changes |= {"contrast": around_break(view, finding.time), "table": None}
    elif finding.kind == "change":  # the two ids' activity, one above the other
        changes["panel"] = "details"
    session.change(**changes)  # at once, so that one Undo takes it back
    session.reveals = True
