"""All findings of a network, the most telling first."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.community import Communities
from explorer.core.kernels import in_parallel
from explorer.core.lookup import names_of, positions_in
from explorer.density import Chain
from explorer.progress import Progress
from explorer.results.facts import SetFacts, set_facts
from explorer.results.findings.changes import changes_in
from explorer.results.findings.doubts import doubts
from explorer.results.findings.finding import (
    CommunityRef,
    Finding,
    Reference,
    VertexRef,
    overlap,
    spelled,
)
from explorer.results.findings.groups import closed_groups, core, divides, division, first_groups
from explorer.results.findings.hubs import brokers, most_central
from explorer.results.findings.rings import rings
from explorer.results.wording import Noun, about_set, percentage
from explorer.temporal import Changes, Log, find_changes

# The striking findings come first, and then the others, each in this order of kinds.
KINDS = (
    "doubt",
    "change",
    "ring",
    "block",
    "service",
    "central",
    "division",
    "broker",
    "core",
    "group",
)
TIGHT_SETS = ("ring", "block", "core", "group")
SAME_SET = 0.6  # Jaccard index
MOST_FINDINGS = 8


def network_findings(
    chain: Chain,
    found: Communities,
    noun: Noun,
    progress: Progress,
    log: Log | None = None,
    changes: Changes | None = None,
) -> list[Finding]:
    """With a `log` that has times there are changes too. Given `changes` only save time."""
    graph = chain.graph
    progress.report("Looking for findings")

    def in_time() -> Iterable[Finding]:
        if log is None or not len(log.time) or log.records.time_fault or log.records.sharing:
            return []
        return changes_in(log, changes or find_changes(log, progress), noun)

    searches: list[Callable[[], Iterable[Finding]]] = [
        in_time,
        lambda: rings(graph, found, noun, progress),
        lambda: most_central(chain, progress),
        lambda: core(chain, noun),
        lambda: doubts(graph, log, noun),
    ]
    if divides(graph, found):
        searches.insert(0, lambda: brokers(graph, found.primary, progress))  # the slowest
        searches.append(lambda: division(graph, found, noun))
        searches.append(lambda: closed_groups(chain, found, noun))
    else:
        searches.append(lambda: first_groups(graph, found, noun))
    results = in_parallel(lambda search: list(search()), searches if graph.edge_count else [])
    findings = [each for result in results for each in result]
    findings.sort(key=lambda each: (not each.is_striking, KINDS.index(each.kind)))
    findings = _without_repeats(findings)

    if not any(each.kind in ("division", *TIGHT_SETS) for each in findings):
        # Hubs are part of chance here, so only those who dominate are worth a word.
        findings = [each for each in findings if each.is_striking or each.kind != "central"]
        sentence = f"No group of {noun[1]} was found that is tighter than chance would make it."
        whole = percentage(set_facts(graph, np.arange(len(graph))).share_of_ties)
        evidence = (
            f"The network has {whole} of its possible ties. A faint group can escape the search."
        )
        findings.append(Finding("nothing", (sentence,), (), (evidence,)))
    return findings[:MOST_FINDINGS]


def part_findings(chain: Chain, facts: SetFacts, noun: Noun, progress: Progress) -> list[Finding]:
    """For a part of a network, with its own chain: how tight it is, and what leads inside it."""
    leaving = f"Ties that lead out to the rest of the network: {facts.edges_leaving:,}."
    findings = [Finding("group", (about_set(facts, noun),), tuple(chain.graph.ids), (leaving,))]
    if facts.edges:
        findings += [*most_central(chain, progress), *core(chain, noun)]
    return findings


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Tell of each set once. A ring that is also the core keeps the core's figures."""
    kept: list[Finding] = []
    for each in findings:
        for place, earlier in enumerate(kept):
            if _repeats(each, earlier):
                if each.kind == "core" and set(each.members) == set(earlier.members):
                    kept[place] = replace(earlier, evidence=(*earlier.evidence, " ", *each.words))
                break
        else:
            kept.append(each)
    return kept


def _repeats(later: Finding, earlier: Finding) -> bool:
    kinds = {later.kind, earlier.kind}
    if kinds <= set(TIGHT_SETS):
        shared = len(set(later.members) & set(earlier.members))
        is_most_of_it = shared == len(later.members) and 3 * shared >= len(earlier.members)
        return is_most_of_it or overlap(later.members, earlier.members) >= SAME_SET
    # A ring that changed its ids is there twice, on the old and on the new ones.
    is_swapped_ring = earlier.kind == "change" and earlier.is_striking and later.kind == "ring"
    if is_swapped_ring or kinds in ({"central", "broker"}, {"central", "service"}):
        return set(later.members) <= set(earlier.members)
    return False


def findings_table(findings: list[Finding], chain: Chain, found: Communities) -> pd.DataFrame:
    """A row for each finding, with the names that the input gives."""

    def name(reference: Reference) -> str:
        if isinstance(reference, VertexRef):
            return names_of(chain.graph, positions_in(chain.graph.ids, [reference.id]))[0]
        if isinstance(reference, CommunityRef):
            return reference.called(found.names(np.array([reference.number]))[0].label)
        return reference.value

    rows = [
        (each.kind, spelled(each.words, name), list(each.members), spelled(each.evidence, name))
        for each in findings
    ]
    return pd.DataFrame(rows, columns=["kind", "sentence", "members", "evidence"])
