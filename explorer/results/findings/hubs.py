"""Who holds the network together: the most central, and the brokers between communities."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.density import Chain, hierarchy
from explorer.dominant import centrality
from explorer.links import betweenness_scores
from explorer.links.contacts import arcs_from
from explorer.progress import Progress
from explorer.results.findings.finding import (
    Finding,
    VertexRef,
    Words,
    ids_of,
    listed,
    what_edges_weigh,
)
from explorer.results.wording import percentage

FEW = 3
LEAD = 1.25  # in centrality, over the next in the ranking
LEAST_SHARE, STRIKING_SHARE = 0.05, 0.25  # of all weight, or of all shortest paths
BROKER_BUDGET = 30_000_000  # sources times arcs
LEAST_SOURCES = 24
MANY_CONTACTS = 20


def most_central(chain: Chain, progress: Progress) -> Iterator[Finding]:
    """Those of the largest cluster who are well ahead of all others, and carry much weight."""
    graph = chain.graph
    strength = np.bincount(np.append(graph.u, graph.v), np.tile(graph.weight, 2), len(graph))
    if np.sort(strength)[-FEW:].sum() < LEAST_SHARE * graph.total_weight:
        return
    cluster = hierarchy(chain).cluster_at(chain.level_count)
    is_eligible = cluster == np.bincount(cluster).argmax()
    score = np.nan_to_num(centrality(graph, progress)) * is_eligible
    ranking = np.argsort(-score, kind="stable")[: FEW + 1]
    best = score[ranking]
    is_ahead = (best[:-1] >= LEAD * best[1:]) & (best[:-1] >= 1 / 3)
    is_ahead &= strength[ranking[:-1]] >= 2 * strength[is_eligible].mean()
    if not is_ahead.any():
        return
    leaders = ranking[: np.flatnonzero(is_ahead)[-1] + 1]
    is_leader = np.isin(np.arange(len(graph)), leaders)
    held = graph.weight[is_leader[graph.u] | is_leader[graph.v]].sum() / graph.total_weight
    if held < LEAST_SHARE:
        return
    verb, has = ("is", "has") if len(leaders) == 1 else ("are", "have")
    words = (
        *_named(graph, leaders),
        f" {verb} the most central, and {has} a part in {percentage(held)} of all "
        f"{what_edges_weigh(graph)}.",
    )
    scores = ", ".join(f"{each:.2f}" for each in score[leaders])
    evidence = f"Centrality at the last level: {scores}. The next has {best[len(leaders)]:.2f}."
    yield Finding("central", words, ids_of(graph, leaders), (evidence,), held >= STRIKING_SHARE)


def brokers(graph: Graph, primary: IndexArray, progress: Progress) -> Iterator[Finding]:
    """Those with far more betweenness than others, whose contacts lie in several communities."""
    start, neighbour, _ = graph.adjacency
    sources = max(LEAST_SOURCES, BROKER_BUDGET // len(neighbour))
    score, is_estimate = betweenness_scores(graph, progress, sources)
    tied = int(np.count_nonzero(np.diff(start)))
    share = score / ((tied - 1) * (tied - 2) / 2)
    ranking = np.argsort(-share, kind="stable")
    ordinary = share[ranking[min(10, tied // 4)]]
    least = max(LEAST_SHARE, 2 * ordinary, share[ranking[0]] / 5)

    def communities_reached(vertex: int) -> int:
        return len(np.setdiff1d(primary[neighbour[start[vertex] : start[vertex + 1]]], 0))

    chosen = []
    for vertex in ranking[:FEW]:
        if share[vertex] < least or communities_reached(vertex) < 2:
            continue
        if _looks_like_a_service(graph, primary, vertex):
            yield _service(graph, vertex, communities_reached(vertex), share[vertex])
        else:
            chosen.append(vertex)
    if not len(members := np.array(chosen, np.int64)):
        return
    verb = "links" if len(members) == 1 else "link"
    about = "about " if is_estimate[members].any() else ""
    evidence: list[str | VertexRef] = []
    for place, vertex in enumerate(members):
        paths = " of all shortest paths" if place == 0 else ""
        evidence += [
            VertexRef(graph.ids[vertex]),
            f" is on {about}{percentage(share[vertex])}{paths}, and has contacts in "
            f"{communities_reached(vertex):,} communities.{' ' * (place < len(members) - 1)}",
        ]
    words = (*_named(graph, members), f" {verb} the communities.")
    is_striking = share[members[0]] >= STRIKING_SHARE
    yield Finding("broker", words, ids_of(graph, members), tuple(evidence), is_striking)


def _looks_like_a_service(graph: Graph, primary: IndexArray, vertex: int) -> bool:
    """Whether it has many contacts from all over the network, who hardly know each other."""
    start, neighbour, _ = graph.adjacency
    contacts = neighbour[start[vertex] : start[vertex + 1]]
    if graph.sides or len(contacts) < MANY_CONTACTS:
        return False
    edges_among = np.isin(neighbour[arcs_from(start, contacts)], contacts).sum() / 2
    settled = contacts[start[contacts + 1] - start[contacts] > 1]  # the rest just follow it
    is_spread = 2 * np.bincount(primary[settled]).max(initial=0) < len(settled)
    return bool(is_spread and edges_among < len(contacts) / 5)


def _service(graph: Graph, vertex: int, communities: int, share: float) -> Finding:
    contacts = int(np.diff(graph.adjacency.start)[vertex])
    words = (
        VertexRef(graph.ids[vertex]),
        f" has {contacts:,} contacts who hardly know each other, as a shop or a help line would.",
    )
    evidence = (
        f"They lie in {communities:,} communities, which puts it on {percentage(share)} of all "
        "shortest paths. If it is such a service, exclude it to see what else links them."
    )
    return Finding("service", words, (graph.ids[vertex],), (evidence,))


def _named(graph: Graph, vertices: IntegerArray) -> Words:
    return listed(map(VertexRef, ids_of(graph, vertices)))
