"""Breaks and replaced ids as findings."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.results.findings.finding import Finding, VertexRef, ids_of
from explorer.results.wording import Noun
from explorer.temporal import Changes, Log
from explorer.temporal.breaks import LEAST_RING, Break
from explorer.temporal.changes import shared_contacts_in_words, what_changed

MOST_BREAKS = 2
CLEAR_PAIR = 10.0  # the score that chance seldom reaches
MANY_PAIRS = 10  # with more outside the breaks, ids come and go all the time


def changes_in(log: Log, found: Changes, noun: Noun) -> Iterator[Finding]:
    """The clearest breaks, and the best of the replacements that belong to none."""
    is_alone = np.ones(len(found.successors), bool)
    for each in found.details:
        is_alone[each.successors] = False
    for each in found.details[:MOST_BREAKS]:
        yield _break(log, found, each, noun)

    alone = found.successors[is_alone]
    clear = alone[alone["score"] >= CLEAR_PAIR]
    for pair in clear.head(1).itertuples():
        relation = " may be a second id of " if pair.still_used else " may have replaced "
        others = f", the best of {len(alone):,} such leads" if len(alone) > 1 else ""
        words = VertexRef(pair.new), relation, VertexRef(pair.old), f"{others}."
        began = log.clock.in_words(log.moment(pair.began))
        evidence = f"It began at {began}, and {shared_contacts_in_words(pair)}."
        yield Finding("change", words, (pair.old, pair.new), (evidence,), len(alone) <= MANY_PAIRS)


def _break(log: Log, found: Changes, change: Break, noun: Noun) -> Finding:
    when = log.clock.in_words(change.time, with_hour=False)
    pairs = found.successors.iloc[change.successors]
    # In a log with much coming and going, some pairs fall into any break by chance.
    is_swap = len(pairs) >= LEAST_RING and 4 * len(pairs) >= len(change.vertices_ended)
    if is_swap:
        sentence = f"{len(pairs):,} {noun[1]} seem to have been replaced around {when}."
        members = tuple(dict.fromkeys([*pairs["old"], *pairs["new"]]))
    else:
        sentence = f"The pattern of ties changes around {when}."
        members = ids_of(log.graph, _involved(log, change))
    evidence = f"Around {log.clock.in_words(change.time)}, {what_changed(change)}."
    return Finding("change", (sentence,), members, (evidence,), is_swap, time=change.time)


def _involved(log: Log, change: Break) -> IntegerArray:
    """Those who went quiet or appeared, or else those whose edges did."""
    vertices = np.union1d(change.vertices_ended, change.vertices_began)
    if len(vertices) >= LEAST_RING:
        return vertices
    edges = np.append(change.edges_ended, change.edges_began)
    return np.union1d(log.graph.u[edges], log.graph.v[edges])
