"""The findings of a view, and what the page calls whatever they refer to."""

from explorer.results.findings import CommunityRef, Finding, Reference, VertexRef
from explorer.temporal import Changes
from explorer.viewmodel.hovering import lights
from explorer.viewmodel.logs import full_log_of
from explorer.viewmodel.timeline import axis_of, changes_of
from explorer.viewmodel.view import View


def findings_in(view: View) -> list[Finding]:
    """Those of the scope, the most telling first. There is always at least one."""
    state = view.state

    def make() -> list[Finding]:
        changes = changes_in(view)
        log = full_log_of(view) if changes else None
        return view.analysis.findings(view.noun, view.progress, log, changes)

    key = view.case.source, state.options, state.filter, state.scope
    return view.case.cache.get("findings", key, make, view.progress)


def changes_in(view: View) -> Changes | None:
    """None inside a scope, without times, and where the edges come from shared things."""
    if view.state.scope or view.records.sharing or not axis_of(view):
        return None
    return changes_of(view) if len(full_log_of(view).time) else None


def name_on_page(view: View, reference: Reference) -> str:
    if isinstance(reference, VertexRef):
        return view.name_of(reference.id)
    if isinstance(reference, CommunityRef):
        return reference.called(view.community_names([reference.number])[0])
    return reference.value


def is_followed(view: View, found: Finding) -> bool:
    """Whether the page shows what a click on the finding would."""
    if found.kind == "division":
        return not view.picked and view.state.level == view.analysis.chain.level_count
    picked = view.picked.ids if view.picked else ()
    return len(picked) == len(found.members) > 0 and set(picked) == set(found.members)


@lights
def finding(view: View, number: int) -> tuple[str, ...]:
    return next((each.members for each in findings_in(view)[number : number + 1]), ())
