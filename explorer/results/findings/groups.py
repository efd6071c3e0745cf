"""How the network divides, its core, and the groups that stand apart from the rest."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from explorer.community import Communities
from explorer.core.arrays import IndexArray
from explorer.core.graph import Graph
from explorer.core.measures import is_measure
from explorer.density import Chain
from explorer.results.facts import set_facts
from explorer.results.findings.finding import (
    CommunityRef,
    Finding,
    ValueRef,
    Words,
    ids_of,
    listed,
    what_edges_weigh,
)
from explorer.results.wording import Noun, multiple, percentage, tightness

MOST_VALUES = 8  # that a sentence lists
LEAST_AGREEMENT = 0.6  # between an attribute and the communities; 0 by chance, and at most 1
LEAST_FALL = 1.5  # of the load, from the core to those a quarter further down the ranking
LEAST_CORE_SHARE = 0.05  # of the possible edges
FEW = 3
MOST_LEAVING = 0.3  # edges that lead out of a closed group, for each one inside


def divides(graph: Graph, found: Communities) -> bool:
    """Whether most of the network lies in two or more communities."""
    sizes = np.bincount(found.primary)[1:]
    tied = np.count_nonzero(np.diff(graph.adjacency.start))
    return bool(np.count_nonzero(sizes) >= 2 and 2 * sizes.sum() > tied)


def division(graph: Graph, found: Communities, noun: Noun) -> Iterator[Finding]:
    primary = found.primary
    sizes = pd.Series(primary[primary > 0]).value_counts().sort_index()
    sizes = sizes.sort_values(ascending=False, kind="stable")
    total = f"{len(graph):,} {noun[1]}"
    who = f"The {total}" if sizes.sum() == len(graph) else f"{sizes.sum():,} of the {total}"
    span = f"{sizes.max():,} each" if sizes.nunique() == 1 else f"up to {sizes.max():,}"
    ending = _by_attribute(graph.attributes, primary) or (f" of {span}.",)

    is_inside = (primary[graph.u] == primary[graph.v]) & (primary[graph.u] > 0)
    inside = percentage(graph.strength[is_inside].sum() / graph.strength.sum())
    weighed = what_edges_weigh(graph) if graph.repeats is None else "rows"
    evidence = (
        f"They keep {inside} of all {weighed} inside. ",
        "The largest are " if len(sizes) > FEW else "They are ",
        *listed(CommunityRef(int(number)) for number in sizes.index[:FEW]),
        ".",
    )
    words = (f"{who} divide into {len(sizes):,} communities", *ending)
    yield Finding("division", words, ids_of(graph, np.flatnonzero(primary)), evidence, True)


def _by_attribute(attributes: pd.DataFrame, primary: IndexArray) -> Words:
    """The end of a sentence about the attribute that the communities follow best, if any does."""
    best: tuple[float, Words] = LEAST_AGREEMENT, ()
    for name, values in attributes.items():
        is_known = (primary > 0) & values.notna().to_numpy()
        if 2 * is_known.sum() < np.count_nonzero(primary) or is_measure(values):
            continue
        value, texts = pd.factorize(values[is_known])
        if not 2 <= len(texts) <= len(value) / 3:
            continue
        counts = pd.DataFrame({"community": primary[is_known], "value": value}).value_counts()
        typical = counts[~counts.index.get_level_values("community").duplicated()]
        # Each community has some most common value anyway, and its first member always agrees.
        matched = (typical.sum() - len(typical)) / max(len(value) - len(typical), 1)
        by_chance = np.bincount(value).max() / len(value)
        agreement = (matched - by_chance) / (1 - by_chance)
        if agreement > best[0]:
            followed = texts[typical.index.get_level_values("value").unique()]
            shown: list[str | ValueRef] = [
                ValueRef(str(name), f"{each:.15g}" if isinstance(each, float) else str(each))
                for each in followed[:MOST_VALUES]
            ]
            if len(followed) > MOST_VALUES:
                shown[FEW:] = [f"{len(followed) - FEW:,} more"]
            best = agreement, (f", which follow their “{name}”: ", *listed(shown), ".")
    return best[1]


def core(chain: Chain, noun: Noun) -> Iterator[Finding]:
    """The levels after which the load falls off most sharply, if it does anywhere."""
    graph, levels = chain.graph, chain.levels
    size, edges, load = (levels[name].to_numpy() for name in ("vertices", "edges", "load"))
    held = levels["weight"].to_numpy() / graph.total_weight
    part = size / np.count_nonzero(chain.load)
    further = load[size.searchsorted(np.ceil(1.25 * size)).clip(max=len(size) - 1)]
    fall = load / np.maximum(further, load[load > 0][-1])
    # Neither a few heavy edges nor the sparse main part of a network is a core.
    is_dense = edges >= np.maximum(1.5 * size, LEAST_CORE_SHARE * size * (size - 1) / 2)
    is_small = part <= np.where(fall >= 2 * LEAST_FALL, 0.5, 0.25)
    is_core = is_dense & is_small & (fall >= LEAST_FALL)
    if not is_core.any():
        return
    last = int(np.flatnonzero(is_core)[np.argmax(np.log(fall[is_core]) * held[is_core] ** 0.25)])

    members = np.flatnonzero(chain.level <= last + 1)
    members = members[np.argsort(chain.level[members], kind="stable")]
    clusters = levels["clusters"].iloc[last]
    pieces = f", in {clusters:,} separate groups," if clusters > 1 else ""
    sentence = (
        f"A core of {len(members):,} {noun[1]}{pieces} holds {percentage(held[last])} of all "
        f"{what_edges_weigh(graph)}. The density falls off after level {last + 1:,}."
    )
    density = levels["density"].iloc[last]
    rest = chain.load[chain.level > last + 1].mean()
    evidence = (
        f"It is {percentage(len(members) / len(graph))} of the {noun[1]}. Its density is "
        f"{multiple(density / rest)} times what each of the others adds on average."
    )
    is_striking = held[last] >= 3 * part[last]
    ids = ids_of(graph, members)
    yield Finding("core", (sentence,), ids, (evidence,), is_striking, level=last + 1)


def first_groups(graph: Graph, found: Communities, noun: Noun) -> Iterator[Finding]:
    """The best communities of a network that does not divide."""
    for number in found.table["community"][~found.table["loose"]].head(FEW):
        members = np.asarray(found.members(number), np.int64)
        words = f"{len(members):,} {noun[1]} form a group: ", CommunityRef(number), "."
        evidence = f"They have {tightness(set_facts(graph, members))}."
        yield Finding("group", words, ids_of(graph, members), (evidence,))


def closed_groups(chain: Chain, found: Communities, noun: Noun) -> Iterator[Finding]:
    """Small, tight communities with hardly an edge to the outside, where those are rare."""
    graph, table, (community, vertex) = chain.graph, found.table, found.memberships
    degree = np.diff(graph.adjacency.start)
    leaving = np.bincount(community, degree[vertex], len(found) + 1)[1:] - 2 * table["edges"]
    is_closed = (leaving <= MOST_LEAVING * table["edges"]) & ~table["loose"]
    is_small = table["vertices"].between(5, min(len(graph) / 10, 50))
    is_tight = (table["share_of_ties"] >= 0.25) & (table["edges"] >= 1.5 * table["vertices"])
    closed = table[is_closed & is_small & is_tight]
    closed = closed[~closed["parent"].isin(closed["community"])]
    if not 0 < len(closed) <= FEW:
        return
    members = np.unique(vertex[np.isin(community, closed["community"])])
    sizes = listed(f"{size:,}" for size in closed["vertices"])
    if len(closed) == 1:
        words = "A tight group of ", *sizes, f" {noun[1]} keeps to itself."
    else:
        words = "Tight groups of ", *sizes, f" {noun[1]} keep to themselves."
    inside, out = closed["edges"].sum(), leaving[closed.index].sum()
    evidence = (f"They have {inside:,} ties inside, and {out:,.0f} that lead out.",)
    is_densest = bool((chain.level[members] == 1).any())
    yield Finding("group", words, ids_of(graph, members), evidence, is_densest)
