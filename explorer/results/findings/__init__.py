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
from explorer.results.findings.ranking import findings_of, findings_table

__all__ = [
    "CommunityRef",
    "Finding",
    "Naming",
    "Reference",
    "ValueRef",
    "VertexRef",
    "findings_of",
    "findings_table",
    "spelled",
]
