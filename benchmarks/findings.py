"""Findings: `python -m benchmarks.findings [PART ...]`. The parts are `rings` and `speed`."""

import sys

import numpy as np
import pandas as pd

from benchmarks.inputs import heavy_tailed, reference_graph, reference_path
from benchmarks.stories import dated, town
from benchmarks.timing import best_times, print_table
from explorer import Analysis, Graph, analyze, findings, load_log
from explorer.results.findings.finding import overlap

RING_NETWORKS = ("ego-facebook", "lastfm-asia", "email-Enron", "deezer-HU", "ca-HepPh", "slashdot")
SEEDS = range(1000, 1020)


def with_planted_ring(network: Graph, seed: int) -> tuple[Graph, list[str]]:
    """Some 8 to 16 random vertices gain 50 to 90% of the possible edges among them."""
    random = np.random.default_rng(seed)
    tied = np.union1d(network.u, network.v)
    ring = random.choice(tied, random.integers(8, 17), replace=False)
    pairs = ring[np.column_stack(np.triu_indices(len(ring), 1))]
    pairs = pairs[random.random(len(pairs)) < random.uniform(0.5, 0.9)]
    edges = np.unique(np.sort(np.vstack([pairs, np.column_stack([network.u, network.v])])), axis=0)
    return Graph.from_edges(*edges.T), list(map(str, ring))


def rings() -> None:
    """How often one planted ring of 8 to 16 is a finding, with a Jaccard index of 0.6 or more."""
    rows = []
    for name in (name for name in RING_NETWORKS if reference_path(name).exists()):
        network, ranks = reference_graph(name), []
        for seed in SEEDS:
            graph, ring = with_planted_ring(network, seed)
            is_ring = [overlap(ring, members) >= 0.6 for members in findings(graph)["members"]]
            ranks.append(is_ring.index(True) + 1 if any(is_ring) else np.inf)
        first, early = np.mean(np.array(ranks) == 1), np.mean(np.array(ranks) <= 5)
        rows.append({"network": name, "first": first, "among the first five": early})
    print_table(rows)


def speed() -> None:
    """The time that findings add to the chain and the communities, at a million edges."""
    log = load_log(dated(town(0, people=300_000, days=10, rate=0.3)))
    cases = {"heavy-tailed": (heavy_tailed(1_000_000), None), "a log": (log.graph, log)}
    if reference_path("actors-20k").exists():
        cases["actors-20k"] = reference_graph("actors-20k"), None
    rows = []
    for name, (graph, its_log) in cases.items():
        analysis = _with_communities(graph)
        before, added = best_times(
            lambda graph=graph: _with_communities(graph),
            lambda analysis=analysis, log=its_log: analysis.findings_table(log),
            rounds=3,
        )
        rows.append(
            {
                "network": name,
                "edges": graph.edge_count,
                "rows": len(its_log.row) if its_log else pd.NA,
                "chain and communities, s": before,
                "findings, s": added,
            }
        )
    print_table(rows)


def _with_communities(graph: Graph) -> Analysis:
    analysis = analyze(graph)
    analysis.communities()
    return analysis


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rings, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
