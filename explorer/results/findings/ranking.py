"""All findings of a network, the most telling first."""

import pandas as pd

from explorer.core.lookup import names_of, positions_in
from explorer.progress import Progress
from explorer.results.analysis import Analysis
from explorer.results.findings.finding import (
    CommunityRef,
    Finding,
    Reference,
    VertexRef,
    listed,
    spelled,
)


def findings_of(analysis: Analysis, noun: tuple[str, str], progress: Progress) -> list[Finding]:
    found = analysis.communities(progress)
    if not len(found):
        return [Finding("nothing", ("Nothing was found that chance would not explain.",))]
    first = listed(map(CommunityRef, range(1, min(len(found), 3) + 1)))
    members = tuple(analysis.whole.graph.ids[found.members(1)])
    return [Finding("division", (f"The {noun[1]} form communities: ", *first, "."), members)]


def findings_table(analysis: Analysis, findings: list[Finding]) -> pd.DataFrame:
    """A row for each finding, with the names that the input gives."""
    graph = analysis.whole.graph

    def name(reference: Reference) -> str:
        if isinstance(reference, VertexRef):
            return names_of(graph, positions_in(graph.ids, [reference.id]))[0]
        if isinstance(reference, CommunityRef):
            return f"community {reference.number}"
        return reference.value

    rows = [
        (each.kind, spelled(each.words, name), list(each.members), spelled(each.evidence, name))
        for each in findings
    ]
    return pd.DataFrame(rows, columns=["kind", "sentence", "members", "evidence"])
