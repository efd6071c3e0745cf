"""Rings: tight sets whose members are otherwise strangers.

A large network has thousands of tight communities. In an ordinary one, the members' other contacts
are the same people, or know each other. In a ring they have no more in common than anybody's.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from explorer.community import Communities
from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Adjacency, Graph
from explorer.core.kernels import kernel
from explorer.progress import Progress
from explorer.results.facts import set_facts
from explorer.results.findings.finding import Finding, VertexRef, ids_of, overlap
from explorer.results.findings.groups import divides
from explorer.results.wording import Noun, tightness

LEAST_SIZE, MOST_SIZE = 5, 150
LEAST_FAINT_SIZE = 7  # of a ring whose score is not clear
LEAST_SHARE = 0.35  # of the possible edges
FRINGE = 0.4  # a member with less than this share of the usual edges inside is left out
SHORTLIST = 120
LEAST_EVIDENCE = 2.5  # the logarithm of the odds that the members are strangers
ENOUGH_PARTNERS = 16  # beyond this size a ring's score grows no more
CLEAR_SCORE = 1.0
MOST_RINGS = 3
MOST_COVERED = 0.25  # of a network that divides; beyond that, such sets are its ordinary parts


def rings(graph: Graph, found: Communities, noun: Noun, progress: Progress) -> Iterator[Finding]:
    """The best few. In a two-mode network they are blocks."""
    start, neighbour, _ = graph.adjacency
    matrix = csr_array((np.ones(len(neighbour), np.float32), neighbour, start), (len(graph),) * 2)
    scored = []
    for number in _shortlist(graph, found):
        progress.check()
        refitted = _refitted(matrix, np.asarray(found.members(number)))
        members, share = _without_fringe(graph, matrix, refitted)
        if len(members) >= LEAST_SIZE and share >= LEAST_SHARE:
            evidence = _evidence_of_strangers(matrix, members)
            if evidence >= LEAST_EVIDENCE:
                per_pair = evidence / (len(members) * (len(members) - 1))
                scored.append((per_pair * min(len(members) - 1, ENOUGH_PARTNERS) * share, members))
    scored.sort(key=lambda each: -each[0])

    covered = {vertex for _, members in scored for vertex in members.tolist()}
    if divides(graph, found) and len(covered) > MOST_COVERED * len(graph):
        usual = np.median([score for score, _ in scored])
        scored = [(score, members) for score, members in scored if score >= 2 * usual]

    told: list[IntegerArray] = []
    for score, members in scored:
        is_striking = score >= CLEAR_SCORE or (not told and graph.sides is not None)
        if len(told) >= (MOST_RINGS if is_striking else MOST_RINGS - 1):
            break
        is_worth_a_word = is_striking or len(members) >= LEAST_FAINT_SIZE
        if is_worth_a_word and all(overlap(members, other) < 0.5 for other in told):
            told.append(members)
            yield _described(graph, matrix, members, noun, is_striking)


def _shortlist(graph: Graph, found: Communities) -> IntegerArray:
    """The tight communities in which most members have contacts that no other member has."""
    table = found.table
    is_tight = table["share_of_ties"] >= LEAST_SHARE / 3  # its fringe still counts here
    table = table[is_tight & table["vertices"].between(LEAST_SIZE, MOST_SIZE) & ~table["loose"]]
    numbers = table["community"].to_numpy()
    if len(numbers) <= SHORTLIST:
        return numbers
    community, vertex = found.memberships
    first, end = community.searchsorted(numbers), community.searchsorted(numbers, "right")
    promise, edges_into = np.zeros(len(numbers)), np.zeros(len(graph), np.int32)
    _fill_promise(graph.adjacency, np.asarray(vertex), first, end, edges_into, promise)
    return numbers[np.argsort(-promise, kind="stable")[:SHORTLIST]]


@kernel(_nrt=False)
def _fill_promise(
    arcs: Adjacency,
    vertex: IndexArray,
    first: IntegerArray,
    end: IntegerArray,
    edges_into: IndexArray,
    promise: FloatArray,
) -> None:
    """A quick guess at the score of each set `vertex[first[i] : end[i]]`."""
    start, neighbour, _ = arcs
    for place in range(len(promise)):
        members = vertex[first[place] : end[place]]
        for member in members:
            for other in neighbour[start[member] : start[member + 1]]:
                edges_into[other] += 1
        for member in members:
            edges_into[member] = -1

        # A member's edges inside count as far as its contacts outside are its own.
        inside = counted = 0.0
        for member in members:
            partners = own = 0
            for other in neighbour[start[member] : start[member + 1]]:
                partners += edges_into[other] < 0
                own += edges_into[other] == 1
            inside += partners
            counted += partners * own / max(start[member + 1] - start[member] - partners, 1)
        promise[place] = counted * counted / inside / len(members)

        for member in members:
            edges_into[member] = 0
            for other in neighbour[start[member] : start[member + 1]]:
                edges_into[other] = 0


def _refitted(matrix: csr_array, members: IntegerArray) -> IntegerArray:
    """The members with contacts outside, and whoever is closely tied to those.

    That drops a clique that hangs on one member. It also adds a member that the search missed,
    who would look like a contact that the others share.
    """
    rows = matrix[members]
    members = members[np.diff(rows.indptr) > np.diff(rows[:, members].indptr)]
    rows = matrix[members]
    contact, edges = np.unique_counts(rows.indices)
    by_chance = (matrix.indptr[contact + 1] - matrix.indptr[contact]) * (rows.nnz / matrix.nnz)
    close = contact[edges >= np.maximum(max(3, len(members) / 4), 5 * by_chance)]
    return np.union1d(members, close) if len(close) <= 3 * len(members) else members


def _without_fringe(
    graph: Graph, matrix: csr_array, members: IntegerArray
) -> tuple[IntegerArray, float]:
    """The well-tied members, the best tied first, and their share of the possible edges."""
    inside = matrix[members][:, members].toarray()
    possible = 1 - np.eye(len(members))
    if graph.sides:
        side = graph.sides.is_second[members]
        possible = 1.0 * (side[:, None] != side)
    is_kept = np.ones(len(members), bool)
    while (edges := inside @ is_kept * is_kept).any():
        share = edges / np.maximum(possible @ is_kept, 1)
        weakest = np.where(is_kept, share, np.inf).argmin()
        if edges[weakest] >= 2 and share[weakest] >= FRINGE * np.average(share, weights=edges):
            order = np.argsort(-share, kind="stable")[: is_kept.sum()]
            return members[order], float(edges.sum() / (is_kept @ possible @ is_kept))
        is_kept[weakest] = False
    return members[:0], 0.0


def _evidence_of_strangers(matrix: csr_array, members: IntegerArray) -> float:
    """The logarithm of the odds that the members' outside edges are independent of each other.

    A pair's affinity is how often walks of two or three steps outside the set lead from one to
    the other, over how often they would by chance. In an ordinary circle, half of the pairs are
    taken to be related.
    """
    rows = matrix[members]
    contacts = np.setdiff1d(rows.indices, members)
    if len(contacts) < len(members):  # they keep to themselves, and have no other circles
        return 0.0
    outside = rows[:, contacts].astype(np.float64)
    degree = np.diff(outside.indptr).astype(np.float64)
    by_chance = np.triu(np.outer(degree, degree), 1) / matrix.nnz

    def evidence(walks: csr_array) -> float:
        affinity = walks.toarray()[by_chance > 0] / 2 / by_chance[by_chance > 0]
        return float(-np.log((1 + affinity) / 2).sum())

    steps = outside.multiply(1 / (matrix.indptr[contacts + 1] - matrix.indptr[contacts])).tocsr()
    two_steps = steps @ outside.T
    if evidence(two_steps) < LEAST_EVIDENCE:  # the costly longer walks could only lower it
        return 0.0
    return evidence(two_steps + steps @ matrix[contacts][:, contacts] @ steps.T)


def _described(
    graph: Graph, matrix: csr_array, members: IntegerArray, noun: Noun, is_striking: bool
) -> Finding:
    edges_into = np.bincount(matrix[members].indices, minlength=len(graph))
    edges_into[members] = 0
    shared = f"{(edges_into > 1).sum():,}" if (edges_into > 1).any() else "none"
    evidence = (
        f"They have {tightness(set_facts(graph, members))}. Of their "
        f"{np.count_nonzero(edges_into):,} other contacts, they share {shared}."
    )
    ids = ids_of(graph, members)
    if graph.sides:
        second = int(graph.sides.is_second[members].sum())
        one, other = map(_of_side, (len(members) - second, second), graph.sides.names)
        kind, who, rest = "block", f"{one} and {other}", "have little else in common"
    else:
        kind, who, rest = "ring", f"{len(ids):,} {noun[1]}", "otherwise move in different circles"
    words = f"{who}, among them ", VertexRef(ids[0]), f", form a tight {kind}, though they {rest}."
    return Finding(kind, words, ids, (evidence,), is_striking)


def _of_side(count: int, column: str) -> str:
    """A side has only its column's name, which need not have a plural."""
    is_plain = column.isalpha() and column.islower() and not column.endswith(("s", "y", "h", "x"))
    return f"{count:,} {column}s" if is_plain else f"{count:,} of “{column}”"
