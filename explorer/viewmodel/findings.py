"""The findings of a view, and what the page calls whatever they refer to."""

from explorer.results.findings import CommunityRef, Finding, Reference, VertexRef, findings_of
from explorer.viewmodel.view import View


def findings_in(view: View) -> list[Finding]:
    """Those of the scope, the most telling first. There is always at least one."""
    state = view.state

    def make() -> list[Finding]:
        return findings_of(view.analysis, view.noun, view.progress)

    key = view.case.source, state.options, state.filter, state.scope
    return view.case.cache.get("findings", key, make, view.progress)


def name_on_page(view: View, reference: Reference) -> str:
    if isinstance(reference, VertexRef):
        return view.name_of(reference.id)
    if isinstance(reference, CommunityRef):
        return f"community {reference.number}"
    return reference.value
