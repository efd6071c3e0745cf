"""The findings of a view, and what the page calls whatever they refer to."""

from explorer.results.findings import CommunityRef, Finding, Reference, VertexRef
from explorer.viewmodel.logs import full_log_of
from explorer.viewmodel.timeline import axis_of, changes_of
from explorer.viewmodel.view import View


def findings_in(view: View) -> list[Finding]:
    """Those of the scope, the most telling first. There is always at least one."""
    state = view.state

    def make() -> list[Finding]:
        if state.scope:
            return view.analysis.findings(view.noun, view.progress)
        log = full_log_of(view) if axis_of(view) else None
        changes = changes_of(view) if log and len(log.time) else None
        return view.analysis.findings(view.noun, view.progress, log, changes)

    key = view.case.source, state.options, state.filter, state.scope
    return view.case.cache.get("findings", key, make, view.progress)


def name_on_page(view: View, reference: Reference) -> str:
    if isinstance(reference, VertexRef):
        return view.name_of(reference.id)
    if isinstance(reference, CommunityRef):
        return reference.called(view.community_names([reference.number])[0])
    return reference.value
