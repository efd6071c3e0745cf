"""Findings: the few things in a network that are most worth a look."""

from explorer.results.findings.finding import (
    CommunityRef,
    Finding,
    Naming,
    Reference,
    ValueRef,
    VertexRef,
    spelled,
)
from explorer.results.findings.ranking import findings_table, network_findings, part_findings

__all__ = [
    "CommunityRef",
    "Finding",
    "Naming",
    "Reference",
    "ValueRef",
    "VertexRef",
    "findings_table",
    "network_findings",
    "part_findings",
    "spelled",
]
