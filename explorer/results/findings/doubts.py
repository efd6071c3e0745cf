"""Doubts about the data that would change the picture."""

from collections.abc import Iterator

import numpy as np

from explorer.core.graph import Graph
from explorer.reading.weighing import DAMAGED, EMPTY
from explorer.results.findings.finding import Finding, VertexRef, ids_of
from explorer.results.wording import Noun, multiple, percentage
from explorer.temporal import Log

MANY_ROWS = 0.2
LEAST_EDGES = 20
OUTLIER = 10  # times the next heaviest edge


def doubts(graph: Graph, log: Log | None, noun: Noun) -> Iterator[Finding]:
    if graph.edge_count < LEAST_EDGES:
        return
    account = graph.account
    lost = {
        "are damaged": account.skipped.get(DAMAGED, 0),
        "lack one of their two ends": account.skipped.get(EMPTY, 0),
        "have the same id at both ends": account.skipped.get("loop", 0),
    }
    for fault, rows in lost.items():
        if rows > MANY_ROWS * account.read > 0:
            sentence = f"{percentage(rows / account.read)} of the rows {fault}, and make no tie."
            evidence = f"That is {rows:,} of {account.read:,}. Check which columns are the ends."
            yield Finding("doubt", (sentence,), (), (evidence,), 2 * rows > account.read)
    yield from _outlier(graph)
    if log is not None and len(log.records.files) > 1:
        yield from _separate_files(log, noun)


def _outlier(graph: Graph) -> Iterator[Finding]:
    second, first = np.partition(graph.weight, -2)[-2:]
    if first >= OUTLIER * second and 2 * first >= graph.total_weight:
        edge = graph.weight.argmax()
        ends = ids_of(graph, np.array([graph.u[edge], graph.v[edge]]))
        held = f", holds {percentage(first / graph.total_weight)} of all weight."
        words = "One tie, between ", VertexRef(ends[0]), " and ", VertexRef(ends[1]), held
        evidence = (
            f"It weighs {multiple(first / second)} times as much as the next, and so decides the "
            "first level and the centrality. Check its rows for a slip."
        )
        yield Finding("doubt", words, ends, (evidence,), True)


def _separate_files(log: Log, noun: Noun) -> Iterator[Finding]:
    """Files that share no vertex often spell the same ids in two ways."""
    file = log.records.file[log.row]
    file_of = np.zeros(len(log.graph), file.dtype)
    file_of[log.source] = file
    file_of[log.target] = file
    is_apart = (file_of[log.source] == file).all() and (file_of[log.target] == file).all()
    if is_apart and (files := np.count_nonzero(np.bincount(file))) > 1:
        sentence = f"The {files:,} files have no {noun[0]} in common, so no tie joins their parts."
        evidence = "If they should have, check whether they write their ids in the same way."
        yield Finding("doubt", (sentence,), (), (evidence,), True)
